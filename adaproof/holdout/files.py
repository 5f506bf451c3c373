"""A holdout whose labels and predictions are CSV files, matched by id.

The ledger records where the labels are and a hash of them, never the labels themselves.
"""

import hashlib
import os
import warnings
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adaproof.holdout.ids import Ids, as_ids
from adaproof.holdout.keeper import Data, Keeper, start_ledger, status_of
from adaproof.holdout.labels import (
    class_codes,
    declared_classes,
    observed_classes,
    require_present,
    widened,
)
from adaproof.holdout.ledger import Ledger
from adaproof.holdout.metrics import TypedBounds, find_metric
from adaproof.holdout.predictions import as_numbers, prepared, require_classes
from adaproof.holdout.results import Estimate, Status
from adaproof.holdout.terms import Request, Terms
from adaproof.holdout.units import Place, group_codes
from adaproof.numbers import Number, count
from adaproof.tables import read_table

File: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class _Source:
    """Where the labels are, from the ledger's folder and absolutely, and how to read them."""

    paths: list[str]
    id_column: str
    label_column: str
    group_column: str | None
    numeric: bool
    decimal: str | None


def create_ledger(
    labels: File,
    *,
    ledger: File,
    queries: Number,
    confidence: Number | None = None,
    classes: Iterable[object] | None = None,
    numeric: bool = False,
    auc: bool = False,
    method: str | None = None,
    id_column: str = "id",
    label_column: str = "label",
    group_column: str | None = None,
    decimal: str | None = None,
) -> Status:
    """Start a ledger for a CSV file of labels. A file that is already there is never replaced.

    `numeric` says that the labels are measurements. The other options are those of `Holdout`.
    """
    path, labels_path = Path(ledger).expanduser(), Path(labels).resolve()
    if path.exists():
        raise ValueError(
            f"{path} already exists, and starting again would refill its budget. "
            "See it with `adaproof holdout status`, or name a new ledger for a new holdout"
        )
    if numeric and classes is not None:
        raise ValueError("labels are either measurements (--numeric) or classes, not both")
    paths = [str(labels_path)]
    if labels_path.drive == path.resolve().drive:
        paths.insert(0, os.path.relpath(labels_path, path.resolve().parent))
    source = _Source(paths, id_column, label_column, group_column, numeric, decimal)
    *_, data = _read_labels(labels, source, None if classes is None else declared_classes(classes))
    if not labels_path.is_file():
        raise ValueError(f"{labels} must be a lasting file, as each score reads it again")
    request = Request(count(queries, "queries"), confidence, method, auc)
    return status_of(start_ledger(path, data, request, examples=0, source=asdict(source)))


def score_file(
    predictions: File,
    *,
    ledger: File,
    metric: str = "accuracy",
    baseline: File | None = None,
    bounds: TypedBounds | None = None,
    positive: object | None = None,
    classes: Iterable[object] | None = None,
    name: str | None = None,
    labels: File | None = None,
    id_column: str | None = None,
    prediction_column: str = "prediction",
    decimal: str | None = None,
) -> Estimate:
    """Spend one query on a CSV file of predictions, or on its difference from `baseline`.

    `labels` is needed only if that file has moved. `id_column` defaults to that of the labels.
    A file that is refused spends nothing. The other options are those of `Holdout.score`.
    """
    book = Ledger(Path(ledger))
    terms = Terms.from_json(book.terms)
    if terms.source is None:
        raise ValueError(f"the ledger {book.path} belongs to a Holdout in Python; use it there")
    source, chosen = _Source(**terms.source), find_metric(metric, bounds)
    if source.numeric and chosen.reads != "number":
        raise ValueError(
            f"the labels are measurements, so {chosen.name} does not apply. "
            "Use --metric absolute_error or squared_error, with --bounds"
        )
    known = require_classes(chosen, widened(terms.classes, classes))
    files = [predictions] if baseline is None else [predictions, baseline]
    columns = id_column or source.id_column, prediction_column
    labels = labels or _locate(source, book)

    def read(file: File) -> tuple[Ids, NDArray[Any]]:
        keys = columns if chosen.reads == "class" else columns[:1]
        table, place = _read(file, list(columns), list(keys), decimal)
        ids = Ids(table[columns[0]], place)
        return ids, prepared(table[columns[1]], chosen, known, positive, place)[ids.order]

    # Parsing, sorting and hashing release the interpreter's lock. Each read changes the warning
    # filters, which threads share, so they are restored once more at the end.
    with warnings.catch_warnings(action="ignore"), ThreadPoolExecutor(1) as beside:
        pending = [beside.submit(read, file) for file in files]
        ids, targets, data = _read_labels(labels, source, terms.classes)
    keeper = Keeper(book, data)
    keeper.admit(chosen)
    if chosen.reads == "number" and terms.classes is not None:
        targets = as_numbers(terms.classes, "class", lambda _: chosen.name)[targets]

    values = []
    for file, reading in zip(files, pending, strict=True):
        their_ids, given = reading.result()
        ids.require_same(their_ids, str(file))
        with np.errstate(all="ignore"):  # a warning about log(0) would reveal a label
            values.append(chosen.per_row(targets, given)[keeper.units.answering_rows])
    return keeper.answer(chosen, values, name or " minus ".join(map(str, files)))


def _locate(source: _Source, ledger: Ledger) -> Path:
    for path in source.paths:
        if (ledger.path.parent / path).is_file():
            return ledger.path.parent / path
    raise ValueError(
        f"the labels are no longer at {source.paths[-1]}; say where they are with --labels"
    )


def _read(
    file: File, columns: list[str], keys: list[str], decimal: str | None
) -> tuple[pd.DataFrame, Place]:
    if len({column.casefold() for column in columns}) < len(columns):
        raise ValueError(f"the options must name different columns, not {', '.join(columns)}")
    table = read_table(file, columns=columns, keys=keys, decimal=decimal)
    return table, lambda position: f"{file}, line {table.index[position]}"


def _read_labels(
    file: File, source: _Source, classes: list[str] | None
) -> tuple[Ids, NDArray[Any], Data]:
    """The ids, and in their order each row's measurement or class code."""
    keys = [source.id_column, *filter(None, [source.group_column])]
    columns = [*keys, source.label_column]
    table, place = _read(file, columns, keys if source.numeric else columns, source.decimal)
    ids = Ids(table[source.id_column], place)
    order, cells = ids.order, table[source.label_column]
    require_present(cells, "label", place)
    targets: NDArray[Any]
    codes = None
    if source.numeric:
        targets = as_numbers(cells, "label", place)[order]
    else:
        classes = classes or observed_classes(cells, place)
        targets = codes = class_codes(cells, classes, "label", place)[order]
    groups = None
    if source.group_column:
        groups = group_codes(as_ids(table[source.group_column], "group", place)[order], place)
    digest = _fingerprint(ids.sorted_keys, targets, groups)
    return ids, targets, Data(digest, len(order), groups, classes, codes)


def _fingerprint(*columns: NDArray[Any] | None) -> str:
    """SHA-256 of what the file means, so that sorting it or saving it again changes nothing."""
    digest = hashlib.sha256()
    for column in columns:
        if column is not None:
            # Adding zero turns -0.0 into 0.0.
            values, stored = (column + 0, "<f8") if column.dtype.kind == "f" else (column, "<i8")
            digest.update(np.ascontiguousarray(values, dtype=stored).data)
    return digest.hexdigest()
