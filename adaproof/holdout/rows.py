"""The rows of a `Holdout`, and each query as a function of their positions."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from adaproof.holdout import labels
from adaproof.holdout.features import fingerprint, private_copy
from adaproof.holdout.ids import Ids
from adaproof.holdout.keeper import Data
from adaproof.holdout.metrics import Metric
from adaproof.holdout.models import is_model, predictor
from adaproof.holdout.predictions import prepared, require_classes
from adaproof.holdout.units import Codes, Place, Positions, group_codes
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
        _require_same_order(X=self.features, y=self.labels, groups=groups)
        self.groups = None if groups is None else group_codes(groups, _place_in("groups"))
        self.fingerprint = fingerprint(self.features, self.labels, self.groups)
        indexed = self.labels if hasattr(self.labels, "iloc") else X
        self._index: Any = indexed.index if hasattr(indexed, "iloc") else None
        self._classes: list[str] | None = None
        self._codes: Codes | None = None

    def observed_classes(self) -> list[str] | None:
        """None for measurements. A metric that needs classes will ask for them."""
        with suppress(ValueError):
            return labels.observed_classes(self.labels, _place_in("y"))
        return None

    def classify(self, classes: list[str] | None, more: Iterable[object] | None = None) -> Data:
        """Fix the classes, and return what the keeper needs."""
        self._classes = labels.widened(classes, more)
        if self._classes is not None:
            self._codes = labels.class_codes(self.labels, self._classes, "label", _place_in("y"))
        return Data(self.fingerprint, self.count, self.groups, self._classes, self._codes)

    def scored(self, model: Any, metric: Metric, positive: object | None) -> RowFunction:
        """The metric's value on each row, for a model or for its predictions."""
        classes = require_classes(metric, self._classes)
        targets = self._codes if classes else self.labels
        if metric.reads == "number":
            if self.labels.dtype.kind not in "biuf":
                raise ValueError(f"{metric.name} needs numbers, and y holds {self.labels.dtype}")
            targets = np.asarray(self.labels, dtype=np.float64)
        if is_model(model):
            predict, features = predictor(model, metric, classes, positive), self.require_features()
            return lambda at: metric.per_row(take(targets, at), predict(take(features, at)))
        given = prepared(self._aligned(model), metric, classes, positive, _place_in("predictions"))
        return lambda at: metric.per_row(take(targets, at), given[at])

    def applied(self, function: Callable[..., Any]) -> RowFunction:
        """The value of `function(X, y)`, or of `function(X)`, on each row."""
        if not callable(function):
            raise ValueError(
                "mean needs a function of the rows, such as lambda X, y: y == 1, "
                f"not a {type(function).__name__}"
            )
        if _takes_one_argument(function):
            features = self.require_features()
            return lambda at: function(take(features, at))
        if self.features is None:
            return lambda at: function(None, take(self.labels, at))
        return lambda at: function(take(self.features, at), take(self.labels, at))

    def require_features(self) -> Any:
        if self.features is None:
            raise ValueError("this holdout has no features (X is None), so pass plain predictions")
        return self.features

    def _aligned(self, predictions: Any) -> Any:
        """Match by position, unless both sides have an index and the predictions' is their own."""
        if getattr(predictions, "shape", ())[1:] == (2,):
            raise ValueError(
                f"predictions must hold one value per row, but has shape {predictions.shape}. "
                "Pass the model itself, or one column, such as predict_proba(X)[:, 1]"
            )
        column = _column(predictions, "predictions")
        index: Any = getattr(column, "index", None)
        if _is_reordered(index, self._index) and index.equals(pd.RangeIndex(len(index))):
            raise ValueError(
                "the predictions' index is 0, 1, 2, ... and the holdout's is those numbers in "
                "another order, so they could match by position or by index. Pass "
                "predictions.to_numpy() for the first, or predictions.loc[X.index] for the second"
            )
        by_position = (
            index is None
            or self._index is None
            or index.equals(self._index)
            or index.equals(pd.RangeIndex(len(index)))
        )
        if not by_position:
            ours = Ids(self._index.to_flat_index(), _place_in("the holdout's index"))
            theirs = Ids(index.to_flat_index(), _place_in("the predictions' index"))
            ours.require_same(theirs, "predictions")
            return column.iloc[theirs.order[np.argsort(ours.order)]]
        if len(column) != self.count:
            raise ValueError(
                f"there are {len(column):,} predictions, but the holdout has {self.count:,} rows"
            )
        return column


def _is_reordered(index: Any, other: Any) -> bool:
    """Whether two pandas indexes name the same rows in different orders."""
    return (
        isinstance(index, pd.Index)
        and isinstance(other, pd.Index)
        and len(index) == len(other)
        and index.nlevels == other.nlevels
        and not index.equals(other)
        and index.is_unique
        and bool(index.isin(other).all())
    )


def _require_same_order(**tables: Any) -> None:
    """Tables pair up by position, which is a likely slip if only one of them was shuffled."""
    for (name, table), (other_name, other) in combinations(tables.items(), 2):
        if _is_reordered(getattr(table, "index", None), getattr(other, "index", None)):
            raise ValueError(
                f"{name} and {other_name} have the same index in different orders. Pass "
                f"{other_name}.loc[{name}.index] to pair their rows by index, or "
                f"{other_name}.to_numpy() to pair them by position"
            )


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
