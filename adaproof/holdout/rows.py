"""The rows of a `Holdout`, and each query as a function of their positions."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from adaproof.guard.intake import (
    is_counting,
    is_reordered,
    paired,
    private_copy,
    with_wide_integers,
)
from adaproof.guard.units import Positions
from adaproof.holdout import format_1, labels
from adaproof.holdout.binding import HoldoutData
from adaproof.holdout.fingerprints import Fingerprint
from adaproof.holdout.ids import Ids, group_codes
from adaproof.holdout.labels import Codes, Place
from adaproof.holdout.ledger import LedgerHeader
from adaproof.holdout.metrics import Metric
from adaproof.holdout.predictions import (
    is_model,
    predictor,
    prepared,
    probability_matrix,
    reads_matrix,
    require_classes,
)
from adaproof.reference.evaluation import with_copied_cells
from adaproof.reference.samples import take

RowFunction: TypeAlias = Callable[[Positions], Any]


def _place_in(name: str) -> Place:
    return lambda position: f"{name}, position {position}"


class Rows:
    """A private copy of the features, labels and groups."""

    def __init__(self, X: Any, y: Any, groups: Any) -> None:
        self.labels = _column(y, "y")
        self.features = None if X is None else private_copy(X, "X")
        groups = None if groups is None else _column(groups, "groups")
        self.count = len(self.labels)
        if self.count == 0:
            raise ValueError("y is empty; a holdout needs rows")
        for name, table in (("X", self.features), ("groups", groups)):
            if table is not None and table.shape[0] != self.count:
                raise ValueError(f"{name} has {table.shape[0]:,} rows, but y has {self.count:,}")
        labels.require_present(self.labels, "label", _place_in("y"))
        self.labels = with_wide_integers(paired(self.labels, self.features, "y", "X"))
        self.groups: Positions | None = None
        if groups is not None:
            groups = paired(
                paired(groups, self.features, "groups", "X"), self.labels, "groups", "y"
            )
            self.groups = group_codes(groups, _place_in("groups"))
        self._group_names = groups
        # Format 1 hashed the values under a mask.
        self._hashed_in_format_1 = X.data if isinstance(X, np.ma.MaskedArray) else self.features
        self._fingerprints = {
            "rows": Fingerprint.of_table(self.features),
            "labels": Fingerprint.of_table(self.labels),
            "groups": Fingerprint.of_integers(self.groups),
        }
        indexed = self.labels if hasattr(self.labels, "iloc") else X
        self._index: Any = indexed.index if hasattr(indexed, "iloc") else None
        self._classes: list[str] | None = None
        self._label_classes: list[str] = []
        self._codes: Codes | None = None

    def for_new_ledger(self, declared: list[str] | None) -> HoldoutData:
        """Check the rows, and read their classes unless declared. Measurements have none."""
        if self.groups is not None:
            labels.require_no_marker(self._group_names, "group", _place_in("groups"))
        with suppress(labels.UnclearClassesError):  # a metric that needs classes will ask for them
            declared = declared or labels.observed_classes(self.labels, _place_in("y"))
        return self.data(declared)

    def data(self, classes: list[str] | None) -> HoldoutData:
        """What the ledger needs to know."""
        codes = None
        if classes is not None:
            codes = labels.class_codes(self.labels, classes, "label", _place_in("y"), merge=True)
        old = partial(
            format_1.table_fingerprints, self._hashed_in_format_1, self.labels, self.groups
        )
        return HoldoutData(self._fingerprints, old, self.count, self.groups, classes, codes)

    def classify(self, header: LedgerHeader, more: Iterable[object] | None) -> None:
        """Fix the classes that predictions may use: the ledger's, and any `more`."""
        self._classes = labels.widened(header.classes, more)
        if self._classes is None:
            return
        if header.format == 1 and more is None:  # it took NA for a class
            labels.require_no_marker(self.labels, "label", _place_in("y"), only_if_sure=True)
        self._label_classes = (header.is_sealed and header.classes) or self._classes
        try:
            self._codes = labels.class_codes(
                self.labels, self._label_classes, "label", _place_in("y")
            )
        except ValueError:
            if not header.is_sealed:
                raise
            # The usual message would give a row's label.
            raise ValueError("classes= must list every class in y, each once") from None

    def use_classes(self, declared: list[str] | None) -> None:
        """Check the rows and fix their classes, for use with no ledger."""
        data = self.for_new_ledger(declared)
        self._classes, self._label_classes = data.classes, data.classes or []
        self._codes = data.class_codes

    def classes_for(self, metric: Metric) -> list[str]:
        """The classes that predictions may use, or none if `metric` reads numbers."""
        return require_classes(metric, self._classes)

    def label_classes(self, metric: Metric) -> list[str]:
        """Those of them that labels may have."""
        return self.classes_for(metric) and self._label_classes

    def targets(self, metric: Metric) -> Any:
        """The labels as `metric` reads them."""
        if metric.reads != "number":
            return self._codes if self.classes_for(metric) else self.labels
        if self.labels.dtype.kind not in "biuf":
            raise ValueError(f"{metric.name} needs numbers, and y holds {self.labels.dtype}")
        return np.asarray(self.labels, dtype=np.float64)

    def predicted(
        self, model: Any, metric: Metric, positive: object | None, needed: Positions | None = None
    ) -> RowFunction:
        """Each row's prediction as `metric` reads it, from a model or from plain predictions.

        Those may be for the `needed` rows alone.
        """
        classes, place = self.classes_for(metric), _place_in("predictions")
        if is_model(model):
            predict = predictor(model, metric, classes, positive, self.labels)
            features = self.require_features()
            return lambda at: predict(_copy(features, at))
        if reads_matrix(metric, classes):
            table = private_copy(model, "predictions")
            given = probability_matrix(table, None, classes, self.labels, "predictions", place)
        elif getattr(model, "shape", ())[1:] == (2,):
            raise ValueError(
                f"predictions must hold one value per row, but has shape {model.shape}. "
                "Pass one column of predict_proba(X): that of the positive class, by the order of "
                "the model's classes_"
            )
        else:
            table = _column(model, "predictions")
            given = prepared(table, metric, classes, positive, place)
        positions = self._positions_in(table, needed)
        return lambda at: _copy(given, positions[at])

    def scored(
        self, model: Any, metric: Metric, positive: object | None, needed: Positions | None = None
    ) -> RowFunction:
        """The metric's value on each row, for a model or for its predictions."""
        targets, predict = self.targets(metric), self.predicted(model, metric, positive, needed)
        return lambda at: metric.per_row(_copy(targets, at), predict(at))

    def column(self, by: Any) -> tuple[Any, str | None]:
        """The cells and the name of a column of `X`, or of a column with a value for each row."""
        if isinstance(by, str):
            if by not in getattr(self.features, "columns", ()):
                raise ValueError(f"X has no column {by!r}; pass by= a value for each row")
            return np.asarray(self.require_features()[by], dtype=object), by
        column = _column(by, "by")
        name = getattr(column, "name", None)
        cells = np.asarray(column, dtype=object)[self._positions_in(column, None, "values of by")]
        return cells, None if name is None else str(name)

    def applied(self, function: Callable[..., Any]) -> RowFunction:
        """The value of `function(X, y)`, or of `function(X)`, on each row."""
        if not callable(function):
            raise ValueError(
                "mean needs a function of the rows, such as lambda X, y: y == 1, "
                f"not a {type(function).__name__}"
            )

        def features(at: Positions) -> Any:
            return None if self.features is None else with_wide_integers(_copy(self.features, at))

        if _takes_one_argument(function):
            self.require_features()
            return lambda at: function(features(at))
        return lambda at: function(features(at), _copy(self.labels, at))

    def require_features(self) -> Any:
        if self.features is None:
            raise ValueError("this holdout has no features (X is None), so pass plain predictions")
        return self.features

    def _positions_in(
        self, column: Any, needed: Positions | None, name: str = "predictions"
    ) -> Positions:
        """Match by position, unless both sides have an index and the column's is its own."""
        index: Any = getattr(column, "index", None)
        if is_reordered(index, self._index) and is_counting(index):
            raise ValueError(
                f"the index of the {name} is 0, 1, 2, ... and the holdout's is those numbers in "
                "another order, so they could match by position or by index. Pass their "
                ".to_numpy() for the first, or their .loc[X.index] for the second"
            )
        by_position = (
            index is None or self._index is None or index.equals(self._index) or is_counting(index)
        )
        if not by_position:
            ours = Ids(self._index.to_flat_index(), _place_in("the holdout's index"))
            theirs = Ids(index.to_flat_index(), _place_in(f"the index of the {name}"))
            return ours.positions_in(theirs, name, needed)
        if len(column) == self.count:
            return np.arange(self.count)
        if needed is None or len(column) != len(needed):
            some = "" if needed is None else f", of which {len(needed):,} are open"
            raise ValueError(
                f"there are {len(column):,} {name}, but the holdout has {self.count:,} rows{some}"
            )
        return np.searchsorted(np.sort(needed), np.arange(self.count))


def _copy(table: Any, positions: Positions) -> Any:
    """Rows that a user's function may edit."""
    return with_copied_cells(take(table, positions))


def _column(values: Any, name: str) -> Any:
    """A Series or a one-dimensional array."""
    column = private_copy(values, name)
    if column.ndim == 2 and column.shape[1] == 1:
        column = column.iloc[:, 0] if hasattr(column, "iloc") else column[:, 0]
    if column.ndim != 1:
        raise ValueError(f"{name} must hold one value per row, but has shape {column.shape}")
    return column


def _takes_one_argument(function: Callable[..., Any]) -> bool:
    try:
        inspect.signature(function).bind("X")
    except (TypeError, ValueError):
        return False
    return True
