"""A file of labels, and files of predictions that are matched to it by id."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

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
    observed_classes,
    require_no_marker,
    require_present,
    spelling,
)
from adaproof.holdout.ledger import FORMAT, LedgerHeader
from adaproof.holdout.metrics import Metric
from adaproof.holdout.predictions import as_numbers, class_probabilities, prepared, reads_matrix
from adaproof.tables import read_table
from adaproof.tables.columns import plain_name

File: TypeAlias = str | os.PathLike[str]
_OUTCOMES = {
    "1": "pass",
    "yes": "pass",
    "passed": "pass",
    "0": "fail",
    "no": "fail",
    "failed": "fail",
}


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


def _read(
    file: File, keys: list[str], values: list[str], as_text: bool, decimal: str | None
) -> tuple[pd.DataFrame, Place]:
    columns = [*keys, *values]
    if len({name.casefold() for name in columns}) < len(columns):
        raise ValueError(f"the options must name different columns, not {', '.join(columns)}")
    text = values if as_text else []
    table = read_table(file, columns=columns, keys=keys, text=text, decimal=decimal)
    return table, lambda position: f"{file}, {table.index.name} {table.index[position]}"


def _outcome(cell: str) -> str:
    return _OUTCOMES.get(spelling(cell).casefold(), cell)


def _outcomes(file: File, cells: pd.Series, classes: list[str]) -> NDArray[Any]:
    """Class codes for pass and fail. A refusal names no row, as its result may be sealed."""
    try:
        return class_codes(cells.map(_outcome, na_action="ignore"), classes, "prediction", str)
    except ValueError:
        raise ValueError(
            f"{file}: every prediction must be pass, true, yes or 1, or the opposite, and some are "
            "not. Turn a grade into one of those, and count an error or an empty cell as a fail"
        ) from None


class LabelledFile:
    """A file of labels. Its fingerprints are of its meaning, so it may be sorted or saved anew."""

    def __init__(self, file: File, source: Source) -> None:
        keys = [source.id_column, *filter(None, [source.group_column])]
        columns = [] if source.label_column is None else [source.label_column]
        self._read = partial(_read, file, keys, columns, decimal=source.decimal)
        table, self.place = self._read(as_text=not source.numeric)
        self._file, self._source, self._id_cells = file, source, table[source.id_column]
        self.ids = Ids(self._id_cells, self.place)
        self.cells = table[columns[0]] if columns else pd.Series("pass", table.index)
        require_present(self.cells, "label", self.place)
        self.group_names = None
        if source.group_column:
            self.group_names = as_ids(table[source.group_column], "group", self.place)

    def targets(self, classes: list[str] | None, *, merge: bool) -> NDArray[Any]:
        """Each row's class code, or with no classes its measurement, in the file's order."""
        if classes is None:
            return as_numbers(self.cells, "label", self.place)
        return class_codes(self.cells, classes, "label", self.place, merge=merge)

    def predictions(
        self,
        file: File,
        metric: Metric,
        classes: list[str],
        positive: object | None,
        id_column: str | None = None,
        column: str = "prediction",
        decimal: str | None = None,
        needed: Positions | None = None,
    ) -> NDArray[Any]:
        """A file's predictions as `metric` reads them, in the order of this file's rows.

        Probabilities of more than two classes stand in a column for each, named for the class.
        If only some rows are `needed`, the file may lack the others, whose entries mean nothing.
        """
        key = id_column or self._source.id_column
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
            if self._source.label_column is None:
                given = _outcomes(file, rows[column], classes)
            else:
                given = prepared(rows[column], metric, classes, positive, place)
        return given[self.ids.positions_in(Ids(rows[key], place), str(file), needed)]

    def column(self, name: str) -> NDArray[Any]:
        """Another column of this file, as it is written."""
        key = self._source.id_column
        keys = [] if plain_name(name) == plain_name(key) else [key]  # a row with an id is not empty
        return np.asarray(_read(self._file, keys, [name], True, None)[0][name], dtype=object)

    def for_new_ledger(self, classes: list[str] | None) -> HoldoutData:
        """Check the file, and read its classes unless they are declared."""
        if self.group_names is not None:
            require_no_marker(self.group_names, "group", self.place)
        if self._source.label_column is None:
            classes = ["fail", "pass"]
        if not self._source.numeric:
            classes = classes or observed_classes(self.cells, self.place)
            self.targets(classes, merge=False)
        return next(self.arrangements(classes, FORMAT))[1]

    def recognised_by(self, header: LedgerHeader) -> tuple[Positions, HoldoutData] | None:
        """The order of the rows in the ledger, and the data, if the ledger is for this file."""
        arrangements = self.arrangements(header.classes, header.format)
        return next((found for found in arrangements if found[1].belongs_to(header)), None)

    def arrangements(
        self, classes: list[str] | None, ledger_format: int
    ) -> Iterator[tuple[Positions, HoldoutData]]:
        """Each order that a ledger created in this format may give the rows, with its data."""
        targets = self.targets(classes, merge=True)
        orders: Iterable[tuple[Positions, NDArray[Any]]] = [(self.ids.order, self.ids.sorted_keys)]
        if ledger_format == 1:
            orders = format_1.orders(self.ids.values, np.asarray(self._id_cells))
        for order, keys in orders:
            ordered = targets[order]
            groups = (
                None
                if self.group_names is None
                else group_codes(self.group_names[order], self.place)
            )
            of_labels = Fingerprint.of_table if classes is None else Fingerprint.of_integers
            fingerprints = {
                "rows": Fingerprint.of_integers(keys),
                "labels": of_labels(ordered),
                "groups": Fingerprint.of_integers(groups),
            }
            old = partial(self._format_1_fingerprints, order, keys, ordered, groups)
            codes = None if classes is None else ordered
            yield order, HoldoutData(fingerprints, old, len(order), groups, classes, codes)

    def _format_1_fingerprints(
        self, order: Positions, keys: NDArray[Any], targets: NDArray[Any], groups: Positions | None
    ) -> Iterator[str]:
        yield format_1.file_fingerprint(keys, targets, groups)
        if self._source.numeric:
            texts = self._read(as_text=True)[0][self._source.label_column].to_numpy()[order]
            old = np.array(list(map(format_1.as_pandas_2_read, texts, targets.tolist())))
            yield format_1.file_fingerprint(keys, old, groups)
