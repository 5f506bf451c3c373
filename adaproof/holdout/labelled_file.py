"""A file of labels, and files of predictions that are matched to it by id."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adaproof.guard.units import Positions
from adaproof.holdout import format_1
from adaproof.holdout.binding import HoldoutData
from adaproof.holdout.fingerprints import Fingerprint
from adaproof.holdout.ids import Ids, as_ids, group_codes
from adaproof.holdout.labels import (
    Place,
    class_codes,
    folded,
    observed_classes,
    require_no_marker,
    require_present,
)
from adaproof.holdout.ledger import LedgerHeader
from adaproof.holdout.metrics import Metric
from adaproof.holdout.predictions import as_numbers, class_probabilities, prepared, reads_matrix
from adaproof.holdout.scoring import Model, Scoring
from adaproof.tables import read_table
from adaproof.tables.columns import plain_name

File: TypeAlias = str | os.PathLike[str]
_PASSES, _FAILS = ("pass", "passed", "yes", "1"), ("fail", "failed", "no", "0")


@dataclass(frozen=True)
class Source:
    """Where the labels are, from the ledger's folder and absolutely, and how to read them.

    With no `label_column`, the rows are items that should all pass.
    """

    paths: list[str]
    id_column: str
    label_column: str | None
    group_column: str | None
    numeric: bool
    decimal: str | None


class Reading(TypedDict, total=False):
    """The options of `score_file` that say how to read the files."""

    positive: object | None
    classes: Iterable[object] | None
    labels: File | None
    id_column: str | None
    prediction_column: str
    decimal: str | None


def _read(
    file: File, keys: list[str], values: list[str], as_text: bool, decimal: str | None
) -> tuple[pd.DataFrame, Place]:
    columns = [*keys, *values]
    if len({name.casefold() for name in columns}) < len(columns):
        raise ValueError(f"the options must name different columns, not {', '.join(columns)}")
    text = values if as_text else []
    table = read_table(file, columns=columns, keys=keys, text=text, decimal=decimal)
    return table, lambda position: f"{file}, {table.index.name} {table.index[position]}"


def _outcomes(file: File, cells: pd.Series) -> NDArray[Any]:
    """1 for a pass and 0 for a fail. A refusal names no row, as its result may be sealed."""
    words = cells.map(folded, na_action="ignore")
    if not words.isin(_PASSES + _FAILS).all():
        raise ValueError(
            f"{file}: every prediction must be pass, true, yes or 1, or the opposite, and some are "
            "not. Turn a grade into one of those, and count an error or an empty cell as a fail"
        )
    return np.asarray(words.isin(_PASSES), np.intp)


class LabelledFile:
    """A file of labels. Its fingerprints are of its meaning, so it may be sorted or saved anew.

    `order` lists its rows in the ledger's order. Call `for_new_ledger` or `for_ledger` first.
    """

    def __init__(self, file: File, source: Source) -> None:
        keys = [source.id_column, *filter(None, [source.group_column])]
        columns = [] if source.label_column is None else [source.label_column]
        self._read = partial(_read, file, keys, columns, decimal=source.decimal)
        table, self.place = self._read(as_text=not source.numeric)
        self._file, self.source, self._id_cells = file, source, table[source.id_column]
        self.ids = Ids(self._id_cells, self.place)
        self.order = self.ids.order
        self.cells = table[columns[0]] if columns else pd.Series("pass", table.index)
        require_present(self.cells, "label", self.place)
        self._groups = None
        if source.group_column:
            self._groups = as_ids(table[source.group_column], "group", self.place)

    def for_new_ledger(self, declared: list[str] | None) -> HoldoutData:
        """Check the file, and read its classes unless they are declared."""
        if self._groups is not None:
            require_no_marker(self._groups, "group", self.place)
        if self.source.label_column is None:
            self.use_classes(["fail", "pass"])
        elif self.source.numeric:
            self.use_classes(None)
        else:
            self.use_classes(declared or observed_classes(self.cells, self.place))
        return self._data(self.order, self.ids.sorted_keys)

    def for_ledger(self, header: LedgerHeader) -> HoldoutData:
        """The data, read as that ledger read its own. It may yet be other data."""
        self.use_classes(header.classes, merge=True)
        if header.format > 1:
            return self._data(self.order, self.ids.sorted_keys)
        orders = format_1.orders(self.ids.values, np.asarray(self._id_cells))
        found = [(order, self._data(order, keys)) for order, keys in orders]
        if len(found) > 1:  # only to choose an order, as the check may read the file again
            found = [each for each in found if each[1].belongs_to(header)] or found
        self.order, data = found[0]
        return data

    def use_classes(self, classes: list[str] | None, *, merge: bool = False) -> None:
        """Read the labels as codes of `classes`, or with None as measurements."""
        self._classes = classes
        self._targets: NDArray[Any] = (
            as_numbers(self.cells, "label", self.place)
            if classes is None
            else class_codes(self.cells, classes, "label", self.place, merge=merge)
        )

    def column(self, name: str) -> NDArray[Any]:
        """Another column of this file, as it is written, in the ledger's order."""
        key = self.source.id_column
        keys = [] if plain_name(name) == plain_name(key) else [key]  # a row with an id is not empty
        table, _ = _read(self._file, keys, [name], True, None)
        return np.asarray(table[name], dtype=object)[self.order]

    def scoring(
        self,
        metric: Metric,
        classes: list[str],
        files: Iterable[tuple[str, File]],
        baseline: File | None,
        reading: Reading,
        needed: Positions | None = None,
    ) -> Scoring:
        """Read named files of predictions, which may use `classes`, in the ledger's order.

        If only some rows are `needed`, the files may lack the others, whose entries mean nothing.
        """
        wanted = None if needed is None else self.order[needed]

        def model(name: str, file: File) -> Model:
            given, ids = self._predictions(file, metric, classes, reading)
            positions = self.ids.positions_in(ids, str(file), wanted)
            return Model.of_predictions(name, given[positions[self.order]])

        labels = self._targets[self.order]
        if self._classes and metric.reads == "number":
            labels = as_numbers(self._classes, "class", lambda _: metric.name)[labels]
        models = [model(name, file) for name, file in files]
        other = None if baseline is None else model(str(baseline), baseline)
        label_classes = classes and (self._classes or [])
        return Scoring(metric, labels, label_classes, reading.get("positive"), models, other)

    def _predictions(
        self, file: File, metric: Metric, classes: list[str], reading: Reading
    ) -> tuple[NDArray[Any], Ids]:
        """A file's predictions as `metric` reads them, and their ids.

        Probabilities of more than two classes stand in a column for each, named for the class.
        """
        key, decimal = reading.get("id_column") or self.source.id_column, reading.get("decimal")
        column = reading.get("prediction_column", "prediction")
        if reads_matrix(metric, classes):
            if plain_name(column) in map(plain_name, classes):
                raise ValueError(
                    f"with {len(classes):,} classes, {metric.name} reads a column for each, and "
                    f"cannot score {column!r} alone. Leave out that option, or recode the labels "
                    "as two classes"
                )
            rows, place = _read(file, [key], classes, False, decimal)
            given = class_probabilities(rows[classes], range(len(classes)), len(classes), place)
        else:
            rows, place = _read(file, [key], [column], metric.reads == "class", decimal)
            if self.source.label_column is None:
                given = _outcomes(file, rows[column])
            else:
                given = prepared(rows[column], metric, classes, reading.get("positive"), place)
        return given, Ids(rows[key], place)

    def _data(self, order: Positions, keys: NDArray[Any]) -> HoldoutData:
        """The rows in `order`, which sorts the ids' `keys`."""
        targets, numeric = self._targets[order], self._classes is None
        groups = None if self._groups is None else group_codes(self._groups[order], self.place)
        fingerprints = {
            "rows": Fingerprint.of_integers(keys),
            "labels": (Fingerprint.of_table if numeric else Fingerprint.of_integers)(targets),
            "groups": Fingerprint.of_integers(groups),
        }

        def in_format_1() -> Iterator[str]:
            yield format_1.file_fingerprint(keys, targets, groups)
            if numeric:
                texts = self._read(as_text=True)[0][self.source.label_column].to_numpy()[order]
                old = np.array(list(map(format_1.as_pandas_2_read, texts, targets.tolist())))
                yield format_1.file_fingerprint(keys, old, groups)

        codes = None if numeric else targets
        return HoldoutData(fingerprints, in_format_1, len(order), groups, self._classes, codes)
