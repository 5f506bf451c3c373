"""Make models in Python safe to run on secret rows, and score them freely on open ones."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from adaproof.guard.dry_run import as_bounded, dry_run
from adaproof.guard.units import Positions
from adaproof.holdout.binding import OpenLedger
from adaproof.holdout.metrics import Metric
from adaproof.holdout.predictions import describe, is_model, reads_matrix, require_classes
from adaproof.holdout.rows import RowFunction, Rows
from adaproof.holdout.scoring import Model, Scoring
from adaproof.reference.evaluation import as_numbers, silenced, value_per_row
from adaproof.reference.queries import StatisticalQuery

_MAX_OPEN_ROWS_TRIED = 1000


def named_models(models: Any, rows: int) -> list[tuple[str, Any]]:
    """Each model with its name, from one model, a list, or a mapping of names to models."""
    if isinstance(models, Mapping):
        named = [(str(name), model) for name, model in models.items()]
    elif isinstance(models, list | tuple) and not _are_predictions(models, rows):
        named = [(describe(model), model) for model in models]
    else:
        named = [(describe(models), models)]
    if not named:
        raise ValueError("give at least one model")
    return named


def _are_predictions(items: Any, rows: int) -> bool:
    if not items or is_model(items[0]):
        return False
    return len(items) == rows or np.ndim(items[0]) == 0


def guarded_scoring(
    opened: OpenLedger,
    rows: Rows,
    metric: Metric,
    positive: object | None,
    models: list[tuple[str, Any]],
    baseline: Any,
) -> Scoring:
    """Try each model on the ledger's examples. A secret row that fails gets the worst value."""
    noisy = not opened.header.is_sealed
    classes = require_classes(metric, rows.classes_for(metric), noisy=noisy)
    tried = opened.examples.rows if noisy else opened.examples.rows[:_MAX_OPEN_ROWS_TRIED]

    def guarded(name: str, model: Any) -> Model:
        if not len(tried) and (is_model(model) or metric.reads == "anything"):
            raise ValueError(
                "models and losses are first tried on open rows, and none is open. "
                "Pass plain predictions, and a metric by name"
            )
        if metric.reads == "anything":
            loss = rows.scored(model, metric, positive)
            dry_run(StatisticalQuery(loss, bounds=metric.bounds), tried)
            if not noisy and _is_pass_or_fail(loss, metric, tried):
                return Model(name, lambda at: value_per_row(loss, at) != 0)
            return Model(name, lambda at: value_per_row(loss, at).astype(np.float64))
        predict = rows.predicted(model, metric, positive)
        if not is_model(model):
            return Model.of_predictions(name, predict(np.arange(rows.count)))
        shape = (len(classes),) if reads_matrix(metric, classes) else ()
        # Our own metrics clip on purpose, and scores have no range to keep to.
        if noisy:
            dry_run(as_bounded(rows.scored(model, metric, positive)), tried)
        elif shape:
            dry_run(as_bounded(lambda at: predict(at) @ np.arange(len(classes))), tried)
        else:
            dry_run(as_bounded(predict), tried)
        return Model(name, partial(value_per_row, predict, shape=shape))

    return _scoring(rows, metric, positive, guarded, models, baseline)


def open_scoring(
    rows: Rows, metric: Metric, positive: object | None, model: Any, baseline: Any, at: Positions
) -> Scoring:
    """Run the models on the open rows `at`. Those are no secret, so errors are raised."""

    def plain(name: str, model: Any) -> Model:
        function = rows.scored if metric.reads == "anything" else rows.predicted
        values = function(model, metric, positive, at)(at)
        if metric.reads == "anything":
            if np.shape(values) not in ((), at.shape):
                raise ValueError(f"{metric.name} must give one number, or one for each row")
            values = np.broadcast_to(as_numbers(values), at.shape)
        return Model(name, lambda _: values)

    return _scoring(rows, metric, positive, plain, [(describe(model), model)], baseline)


def _scoring(
    rows: Rows,
    metric: Metric,
    positive: object | None,
    as_model: Callable[[str, Any], Model],
    models: list[tuple[str, Any]],
    baseline: Any,
) -> Scoring:
    labels, classes = rows.targets(metric), rows.label_classes(metric)
    if metric.reads == "anything":  # the models give the values of the user's loss
        labels, metric = np.zeros(rows.count), replace(metric, per_row=lambda _, values: values)
    other = None if baseline is None else as_model(describe(baseline), baseline)
    return Scoring(metric, labels, classes, positive, [as_model(*each) for each in models], other)


def _is_pass_or_fail(loss: RowFunction, metric: Metric, tried: Positions) -> bool:
    """Whether a loss gives Booleans on open rows. It picks the test, so sealed rows have no say."""
    with silenced():
        return as_numbers(loss(tried)).dtype == bool and metric.bounds == (0, 1)
