"""Compare several models on one test set, with no ledger."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from adaproof._checks import Number, read_confidence, read_count
from adaproof._text import (
    as_decimal,
    columns,
    float_below,
    format_confidence,
    labelled,
    pluralize,
    wrap,
)
from adaproof.guard.units import MAX_SEED, Positions, UnitOrder
from adaproof.holdout.inference import Array, Interval, Scored
from adaproof.holdout.labelled_file import LabelledFile, Reading, Source
from adaproof.holdout.labels import declared_classes
from adaproof.holdout.metrics import Loss, Metric, TypedBounds, find_metric
from adaproof.holdout.predictions import is_model, require_classes
from adaproof.holdout.results import figures, listed, one_line
from adaproof.holdout.rows import Rows
from adaproof.holdout.scoring import Model, Scoring
from adaproof.reference.randomness import Seed

MAX_MODELS = 1000
_RESAMPLES, _BLOCKS = 2000, 1000


@dataclass(frozen=True)
class ModelScore:
    """One model's `value` with its interval, and its `difference` from the winner's with another.

    A value is None if it is undefined, as precision is with no positive prediction.
    """

    name: str
    metric: str
    value: float | None
    low: float
    high: float
    difference: float | None
    difference_low: float
    difference_high: float


@dataclass(frozen=True)
class Comparison:
    """What `compare` returns. Printing it gives a report.

    Attributes
    ----------
    results
        A `ModelScore` for each model, with the winner first. With probability `confidence` all the
        values' intervals hold together. With that probability, so do all the differences'.
    best
        The names of the models that cannot be told from the best: the winner, and each model whose
        difference from it may be 0.
    inflation
        An estimate, with no guarantee, of how much the winner's score flatters it for having won.
    rows, groups
        The size of the test set.
    seed
        That of the shuffle of the rows. Passing it as `rng` repeats the result.
    """

    results: tuple[ModelScore, ...]
    best: tuple[str, ...]
    inflation: float
    rows: int
    groups: int | None
    confidence: float
    seed: int

    def as_dict(self) -> dict[str, Any]:
        """The fields, for JSON."""
        return asdict(self)

    def __str__(self) -> str:
        winner, several = self.results[0], len(self.results) > 1
        table = [("", "name", "value", "low", "high", "minus winner", "low", "high")]
        blank = "", "", ""
        for each in self.results:
            gap = figures(each.difference, each.difference_low, each.difference_high)
            cells = figures(each.value, each.low, each.high) + (blank if each is winner else gap)
            table.append(("*" if each.name in self.best else "", one_line(each.name), *cells))
        size = pluralize(self.rows, "row")
        if self.groups:
            size += f" in {pluralize(self.groups, 'group')}"
        confidence = format_confidence(as_decimal(self.confidence))
        together = " for all together" if several else ""
        heading = f"{winner.metric} of {pluralize(len(self.results), 'model')} on {size}"
        shown = table if several else [row[1:5] for row in table]
        return "\n".join(
            [
                wrap(f"{heading}, at {confidence} confidence{together}"),
                "",
                *columns(shown, right=range(1 + several, 8)),
                "",
                *labelled(self._facts()),
            ]
        )

    def _facts(self) -> dict[str, str]:
        name, rivals = one_line(self.results[0].name), self.best[1:]
        best = f"{name} is better than every other model."
        if rivals:
            best = f"{name} has the best score, but cannot be told from {listed(rivals, 5)} (*)."
        if undefined := [each.name for each in self.results if each.value is None]:
            best += (
                f" The score is undefined for {listed(undefined, 5)}, so a star there means only "
                "that these rows cannot rule the model out."
            )
        luck = f"by about {self.inflation:.2g}" if self.inflation else "by next to nothing"
        ranking = {
            "Best": best,
            "Inflation": f"Being picked from {len(self.results):,} flatters the winner's score "
            f"{luck}. This is an estimate; the intervals need no correction.",
        }
        always = {
            "Valid if": f"The {'groups' if self.groups else 'rows'} are independent, every model "
            "that you scored on them is listed, and none was trained, tuned or chosen with their "
            "labels or scores. Otherwise use adaproof holdout, on new rows.",
            "Seed": f"{self.seed} shuffled the rows. To repeat this result, add --seed "
            f"{self.seed}.",
        }
        return ranking | always if len(self.results) > 1 else always


def compare(
    labels: Any,
    predictions: Any,
    metric: str | Loss = "accuracy",
    *,
    confidence: Number = 0.95,
    bounds: TypedBounds | None = None,
    positive: object | None = None,
    classes: Iterable[object] | None = None,
    groups: Any = None,
    id_column: str = "id",
    label_column: str = "label",
    prediction_column: str = "prediction",
    decimal: str | None = None,
    rng: Seed = None,
) -> Comparison:
    """Give exact simultaneous intervals for several models, and say which may be the best.

    It is valid if all the models were fixed before any of them was scored on these rows. See
    docs/comparing.md, and proofs_notes/intervals.md for the proof.

    Parameters
    ----------
    labels, predictions
        A file of labels and a list of files of predictions, which are matched by id. Or an array
        or Series of labels, and a dict or DataFrame with each model's predictions under its name.
    metric, bounds, positive
        As for `Holdout.confirm`: a name or a loss of your own, the range to clip an unbounded loss
        to, and the class that precision, recall, F1 or a score is for.
    confidence
        The chance that all the models' intervals hold together.
    classes
        Every class that can occur, if the labels do not show them.
    groups
        Each row's group, or the name of that column in the file of labels, if rows of one group
        are not independent. Every group then weighs the same.
    id_column, label_column, prediction_column, decimal
        The files' columns, and their decimal mark if it is ambiguous.
    rng
        Seeds the shuffle that undoes any sorting of the rows. The guarantee is over a random one,
        so pass only the `seed` of an earlier result, to repeat it.

    Examples
    --------
    >>> y = np.arange(2000) % 2
    >>> wrong = {"a": slice(0, 200), "b": slice(100, 310), "c": slice(0, 300)}
    >>> guesses = {name: y.copy() for name in wrong}
    >>> for name, rows in wrong.items():
    ...     guesses[name][rows] ^= 1
    >>> compare(y, guesses).best
    ('a', 'b')
    """
    if not (isinstance(metric, str) or callable(metric)):
        raise ValueError("compare ranks by one metric: give its name, or a loss of your own")
    beta, chosen = 1 - read_confidence(confidence), find_metric(metric, bounds, noisy=False)
    declared = None if classes is None else declared_classes(classes)
    named, seed = _named(predictions), _seed(rng)
    if _is_file(labels) != all(map(_is_file, named.values())):
        raise ValueError("give the labels and all the predictions as files, or all as arrays")
    if _is_file(labels):
        if not isinstance(groups, str | None):
            raise ValueError("with a file of labels, groups must name one of its columns")
        numeric = chosen.reads in ("number", "anything")
        table = LabelledFile(labels, Source([], id_column, label_column, groups, numeric, decimal))
        data = table.for_new_ledger(declared)
        reading = Reading(positive=positive, prediction_column=prediction_column, decimal=decimal)
        known, group_codes = require_classes(chosen, data.classes), data.groups
        scoring = table.scoring(chosen, known, named.items(), None, reading)
    else:
        scoring, group_codes = _from_arrays(labels, groups, named, chosen, declared, positive)
    rows = len(scoring.labels)
    units = UnitOrder(rows, group_codes, seed).units(0)
    results, best, inflation = _compared(scoring.on(units, seed), list(named), beta)
    count = None if group_codes is None else len(units)
    return Comparison(results, best, inflation, rows, count, float_below(1 - beta), seed)


def _seed(rng: Seed) -> int:
    if isinstance(rng, np.random.Generator | np.random.SeedSequence | None):
        return int(np.random.default_rng(rng).integers(MAX_SEED + 1))
    return read_count(rng, "the seed", least=0, most=MAX_SEED)


def _is_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def _named(predictions: Any) -> dict[str, Any]:
    if isinstance(predictions, Mapping) or hasattr(predictions, "columns"):
        pairs = [(str(name), each) for name, each in predictions.items()]
    else:
        many = isinstance(predictions, Iterable) and not _is_file(predictions)
        pairs = [(each, each) for each in (predictions if many else [predictions])]
        if not all(_is_file(name) for name, _ in pairs):
            raise ValueError(
                "predictions must be a list of files, or a dict or DataFrame that names each "
                "model's predictions, such as {'forest': forest.predict(X)}"
            )
    if not 1 <= len(pairs) <= MAX_MODELS:
        raise ValueError(f"give from 1 to {MAX_MODELS:,} models, not {len(pairs):,}")
    names = [str(name) for name, _ in pairs]
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"{repeated[0]} is given twice; list each model once")
    return {str(name): each for name, each in pairs}


def _from_arrays(
    labels: Any,
    groups: Any,
    named: dict[str, Any],
    metric: Metric,
    declared: list[str] | None,
    positive: object | None,
) -> tuple[Scoring, Positions | None]:
    rows = Rows(None, labels, groups)
    rows.use_classes(declared)
    known, models = rows.classes_for(metric), []
    for name, given in named.items():
        if is_model(given):
            raise ValueError(f"{name} is a model; pass its predictions, such as model.predict(X)")
        try:
            predict = rows.predicted(given, metric, positive)
        except ValueError as error:
            raise ValueError(f"{name}: {error}") from None
        models.append(Model(name, predict))
    return Scoring(metric, np.asarray(rows.targets(metric)), known, positive, models), rows.groups


def _compared(
    models: list[Scored], names: list[str], beta: Fraction
) -> tuple[tuple[ModelScore, ...], tuple[str, ...], float]:
    metric, count = models[0].metric, len(models)
    own = [model.interval(beta / count) for model in models]
    if all(math.isnan(each.value) for each in own):
        raise ValueError(
            f"{metric.name} is undefined for every model, as a class that it needs does not occur; "
            "choose another metric"
        )
    sign = -1 if metric.is_loss else 1
    merits = np.nan_to_num([sign * each.value for each in own], nan=-np.inf)
    winner, *others = np.argsort(-merits, kind="stable").tolist()
    # The sample picks the winner, so every pair of models has its share of the level.
    level = beta / max(math.comb(count, 2), 1)
    gaps = {winner: Interval(0.0, 0.0, 0.0)}
    for at in others:
        gaps[at] = replace(models[at], baseline=models[winner].predictions).interval(level)
    results = tuple(
        ModelScore(names[at], metric.name, *_defined(own[at]), *_defined(gap))
        for at, gap in gaps.items()
    )
    best = tuple(names[at] for at, gap in gaps.items() if gap.low <= 0 <= gap.high)
    return results, best, _inflation(models, merits)


def _defined(found: Interval) -> tuple[float | None, float, float]:
    return None if math.isnan(found.value) else found.value, found.low, found.high


def _inflation(models: list[Scored], merits: Array) -> float:
    """The mean luck of the winner of a resample: the bootstrap's estimate of optimism.

    A resample gives normal weights to blocks of units, which is far cheaper than scoring again.
    """
    if len(models) == 1:
        return 0.0
    sample = models[0].sample
    blocks = (np.arange(len(sample.labels)) if sample.units is None else sample.units) % _BLOCKS
    effects = [np.bincount(blocks, model.influences(), _BLOCKS) for model in models]
    weights = np.random.RandomState([sample.seed, 2]).standard_normal((_RESAMPLES // 2, _BLOCKS))
    luck = weights @ np.transpose(effects)
    luck = np.vstack([luck, -luck])  # so that a certain winner's luck cancels exactly
    winners = np.argmax(merits + luck, axis=1)
    return max(math.fsum(luck[np.arange(_RESAMPLES), winners]) / _RESAMPLES, 0.0)
