"""A holdout whose labels and predictions are files, matched by id.

The ledger records where the labels are and a hash of them, never the labels themselves.
"""

import os
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Unpack

import numpy as np

from adaproof._checks import Number, read_flag
from adaproof.guard.units import Positions
from adaproof.holdout.binding import other_data, rebind, wrong_kind
from adaproof.holdout.labelled_file import File, LabelledFile, Reading, Source
from adaproof.holdout.labels import declared_classes, require_no_marker, widened
from adaproof.holdout.ledger import Ledger
from adaproof.holdout.metrics import Metric, TypedBounds, find_metric, find_metrics
from adaproof.holdout.noisy import NoisyLedger
from adaproof.holdout.options import LedgerOptions
from adaproof.holdout.predictions import require_classes
from adaproof.holdout.results import (
    Confirmation,
    Estimate,
    Exploration,
    GateAnswer,
    SealedStatus,
    Status,
)
from adaproof.holdout.scoring import Claim, Scoring
from adaproof.holdout.sealed import SealedLedger, Subgroups
from adaproof.holdout.status import status_of


def create_ledger(
    labels: File,
    *,
    ledger: File,
    open: Number | None = None,
    reserve: Number | None = None,
    seed: Number | None = None,
    confidence: Number | None = None,
    classes: Iterable[object] | None = None,
    numeric: bool = False,
    pass_fail: bool = False,
    queries: Number | None = None,
    auc: bool = False,
    method: str | None = None,
    id_column: str = "id",
    label_column: str = "label",
    group_column: str | None = None,
    decimal: str | None = None,
) -> Status | SealedStatus:
    """Start a ledger for a file of labels. A file that is already there is never replaced.

    Parameters
    ----------
    labels
        A CSV, Parquet or JSON lines file with an id and a label for each row.
    ledger, open, reserve, seed, confidence, classes, queries, auc, method
        As in `Holdout`. With `queries` the ledger is a noisy one, for `score_file`.
    numeric
        The labels are measurements, not classes.
    pass_fail
        The file lists items and needs no labels. A prediction then says whether its item passed,
        and accuracy is the share that did.
    id_column, label_column, group_column
        The columns' names. Rows that share a group are not independent.
    decimal
        The decimal mark, "." or ",", if the file does not show it.

    Examples
    --------
    >>> getfixture("monkeypatch").chdir(getfixture("tmp_path"))
    >>> import pandas as pd
    >>> table = pd.DataFrame({"id": range(2000), "label": [0, 1] * 1000})
    >>> table.assign(prediction=table.label.where(table.id > 99, 1)).to_csv("test.csv")
    >>> create_ledger("test.csv", ledger="test.ledger", seed=0).sealed_rows
    1000
    >>> print(explore_file("test.csv", ledger="test.ledger", metric="recall"))
    recall 1 on 1,000 open rows
    >>> gate_file("test.csv", ledger="test.ledger", above=0.9).passed
    True
    >>> confirm_files("test.csv", ledger="test.ledger").rows
    500
    """
    path = Path(ledger).expanduser()
    if path.exists():
        raise ValueError(
            f"{path} already exists, and starting again would refill its budget. "
            "See it with `adaproof holdout status`, or name a new ledger for a new holdout"
        )
    numeric, pass_fail = read_flag(numeric, "numeric"), read_flag(pass_fail, "pass_fail")
    if numeric and classes is not None:
        raise ValueError("labels are either measurements (--numeric) or classes, not both")
    if pass_fail and (numeric or classes is not None):
        raise ValueError("with --pass-fail there are no labels: leave out --numeric and --classes")
    options = LedgerOptions(queries, confidence, method, auc, open, reserve, seed)
    options.require_one_kind()
    source = Source(
        [], id_column, None if pass_fail else label_column, group_column, numeric, decimal
    )
    table = LabelledFile(labels, source)
    stored = asdict(replace(source, paths=_paths(labels, path)))
    data = table.for_new_ledger(None if classes is None else declared_classes(classes))
    return status_of(options.create(path, data, examples=0, source=stored))


def explore_file(
    predictions: File,
    *,
    ledger: File,
    metric: str = "accuracy",
    baseline: File | None = None,
    bounds: TypedBounds | None = None,
    **reading: Unpack[Reading],
) -> Exploration:
    """Score a file of predictions on the open rows, which are all that it needs to cover.

    The options are those of `Holdout.explore` and `score_file`. `create_ledger` has an example.
    """
    chosen = find_metric(metric, bounds, noisy=False, unbounded=True)
    files = _Files(ledger, "explore", reading)
    sealed = SealedLedger(files.ledger, files.data)
    units = sealed.units_to_explore()
    return sealed.explore(files.scoring(chosen, [predictions], baseline, units.rows), units)


def gate_file(
    predictions: File,
    *,
    ledger: File,
    metric: str = "accuracy",
    baseline: File | None = None,
    margin: Number | None = None,
    above: Number | None = None,
    below: Number | None = None,
    stake: Number | None = None,
    bounds: TypedBounds | None = None,
    name: str | None = None,
    **reading: Unpack[Reading],
) -> GateAnswer:
    """Test one claim about a file of predictions, and learn only whether it is shown.

    The same claim about the same predictions gets the stored answer, and spends nothing. The
    options are those of `Holdout.gate` and `score_file`. `create_ledger` has an example.
    """
    chosen = find_metric(metric, bounds, noisy=False)
    files = _Files(ledger, "gate", reading)
    claim = Claim.checked(files.scoring(chosen, [predictions], baseline), margin, above, below)
    return SealedLedger(files.ledger, files.data).gate(claim, stake, name)


def confirm_files(
    predictions: File | Iterable[File],
    *,
    ledger: File,
    metrics: str | Iterable[str] = "accuracy",
    baseline: File | None = None,
    by: str | None = None,
    rows: Number | None = None,
    bounds: TypedBounds | None = None,
    score_column: str | None = None,
    **reading: Unpack[Reading],
) -> Confirmation:
    """Give exact intervals for files of predictions from sealed rows, which then become open.

    `by` names a column of the labels' file. `score_column` holds the scores or probabilities, if
    the predictions' column holds classes. The other options are those of `Holdout.confirm` and
    `score_file`. `create_ledger` has an example.
    """
    paths = [predictions] if isinstance(predictions, str | os.PathLike) else list(predictions)
    if not paths:
        raise ValueError("give at least one file of predictions")
    chosen = find_metrics(metrics, bounds)
    files = _Files(ledger, "confirm", reading)
    scorings = [files.scoring(each, paths, baseline, None, score_column) for each in chosen]
    subgroups = None if by is None else Subgroups(files.table.column(by), by)
    return SealedLedger(files.ledger, files.data).confirm(scorings, rows, subgroups)


def open_ids(*, ledger: File, labels: File | None = None) -> list[int | str]:
    """The ids of the open rows, which you may read and use freely, in the order of their file."""
    files = _Files(ledger, "open-ids", Reading(labels=labels))
    opened = SealedLedger(files.ledger, files.data).open_units().rows
    return list(files.table.ids.values[np.sort(files.table.order[opened])].tolist())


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
    """Spend one query of a noisy ledger on a file of predictions. A refusal spends nothing.

    Parameters
    ----------
    predictions
        A CSV, Parquet or JSON lines file with an id and a prediction for each row, in any order.
    ledger
        One that `create_ledger` made with `queries`.
    metric, bounds, positive, name
        As in `Holdout.score`.
    baseline
        Another such file, to give the paired difference from.
    classes
        Classes that predictions may use, beyond the ledger's.
    labels
        Where the labels are, if they have moved without the ledger.
    id_column, prediction_column, decimal
        How to read the predictions. `id_column` defaults to that of the labels.
    """
    reading = Reading(positive=positive, classes=classes, labels=labels, decimal=decimal)
    reading |= {"id_column": id_column, "prediction_column": prediction_column}
    files, chosen = _Files(ledger, "score", reading), find_metric(metric, bounds)
    noisy, table = NoisyLedger(files.ledger, files.data), files.table
    known = files.classes_for(chosen)
    noisy.validate(chosen)
    if known:  # format 1 took NA for a class, and 1.1 and 1.10 for one
        if noisy.header.format == 1 and classes is None:
            require_no_marker(table.cells, "label", table.place, only_if_sure=True)
        table.use_classes(known)
    return noisy.score(files.scoring(chosen, [predictions], baseline), name)


def rebind_ledger(labels: File, *, ledger: File, reason: str) -> Status | SealedStatus:
    """Tie a ledger to its file of labels again, when it no longer recognises or finds it.

    You vouch that it is the same holdout, with the same ids. What is spent stays spent, and
    `reason` goes into the history. The file is read with the ledger's own options.
    """
    book, source = _open(ledger)
    data = LabelledFile(labels, source).for_ledger(book.header)
    rebind(book, data, asdict(replace(source, paths=_paths(labels, book.path))), reason)
    return status_of(book)


class _Files:
    """A `ledger` of the kind that `action` needs, its `table` of labels, and their `data`."""

    def __init__(self, ledger: File, action: str, reading: Reading) -> None:
        if unknown := reading.keys() - Reading.__optional_keys__:
            raise TypeError(f"{action} got an unexpected keyword argument {min(unknown)!r}")
        self.ledger, source = _open(ledger)
        header = self.ledger.header
        if header.is_sealed == (action == "score"):
            raise wrong_kind(self.ledger, action)
        self._reading, self._classes = reading, widened(header.classes, reading.get("classes"))
        self.table = LabelledFile(reading.get("labels") or _locate(source, self.ledger), source)
        try:
            self.data = self.table.for_ledger(header)
        except ValueError:
            if header.is_sealed:  # the message would quote a label, which may be sealed
                raise other_data(self.ledger, len(self.table.cells)) from None
            raise
        if not self.data.belongs_to(header):
            raise other_data(self.ledger, self.data.rows)

    def classes_for(self, metric: Metric) -> list[str]:
        """The classes that predictions may use, if `metric` suits the labels."""
        source = self.table.source
        if source.numeric and metric.reads != "number":
            raise ValueError(
                f"the labels are measurements, so {metric.name} does not apply. "
                "Use --metric absolute_error or squared_error, with --bounds"
            )
        if source.label_column is None and not (metric.reads == "class" and metric.is_mean):
            raise ValueError(
                f"the items only pass or fail, so {metric.name} does not apply. "
                "Use accuracy, the share that pass, or error_rate"
            )
        return require_classes(metric, self._classes, noisy=not self.ledger.header.is_sealed)

    def scoring(
        self,
        metric: Metric,
        files: list[File],
        baseline: File | None,
        needed: Positions | None = None,
        score_column: str | None = None,
    ) -> Scoring:
        reading, classes = self._reading, self.classes_for(metric)
        if score_column and metric.reads in ("score", "probability"):
            reading = reading | {"prediction_column": score_column}
        named = [(str(file), file) for file in files]
        return self.table.scoring(metric, classes, named, baseline, reading, needed)


def _open(ledger: File) -> tuple[Ledger, Source]:
    book = Ledger(Path(ledger))
    if book.header.source is None:
        raise ValueError(f"the ledger {book.path} belongs to a Holdout in Python; use it there")
    return book, Source(**book.header.source)


def _paths(labels: File, ledger: Path) -> list[str]:
    path, folder = Path(labels).resolve(), ledger.resolve().parent
    if not path.is_file():
        raise ValueError(f"{labels} must be a lasting file, as each score reads it again")
    return [os.path.relpath(path, folder), str(path)] if path.drive == folder.drive else [str(path)]


def _locate(source: Source, ledger: Ledger) -> Path:
    for path in source.paths:
        if (ledger.path.parent / path).is_file():
            return ledger.path.parent / path
    raise ValueError(
        f"the labels are no longer at {source.paths[-1]}; say where they are with --labels"
    )
