"""Scores, confidence intervals and one-sided tests of a metric on rows that are read once.

Every interval and test is exact: it holds at any number of rows and any level. The proofs are in
proofs_notes/intervals.md.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri_exp

from adaproof._checks import Number, exact, read_number
from adaproof._text import as_decimal
from adaproof.holdout.metrics import Metric
from adaproof.intervals import quantities
from adaproof.intervals.betting import Values
from adaproof.intervals.binomial import Level, log_of
from adaproof.intervals.quantities import Quantity, Ratio

Array: TypeAlias = NDArray[Any]
# Each row's numerator and denominator. No denominators means that every row counts once.
Part: TypeAlias = tuple[Array, Array | None]

_ROUNDING = 1e-12  # on a range of 1, far above what the arithmetic around a bound can add


class Interval(NamedTuple):
    """A score on the sample, and bounds on the population's. An undefined score is NaN."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Pile:
    """The labels of some rows, which must stand in a random order unless they have `units`.

    `units` gives each row's group as its rank in a random order of the groups. Every group then
    weighs the same. `classes` counts the class codes, and `positive` is one of them. `seed` picks
    the row that stands for each group in an AUC.
    """

    labels: Any
    units: NDArray[np.intp] | None = None
    classes: int = 2
    positive: int = 1
    seed: int = 0

    def where(self, mask: NDArray[np.bool_]) -> Self:
        """The rows of a subgroup."""
        units = None if self.units is None else self.units[mask]
        return replace(self, labels=self.labels[mask], units=units)

    def per_unit(self, values: Array) -> Values:
        """Each group's mean of its rows' values, or with no groups the values themselves."""
        if self.units is None:
            return np.asarray(values, dtype=np.float64)
        sizes = self._sizes
        return np.bincount(self.units, values)[sizes > 0] / sizes[sizes > 0]

    def weights(self) -> Values:
        """Each row's share of its unit."""
        return np.ones(len(self.labels)) if self.units is None else 1 / self._sizes[self.units]

    def one_row_per_unit(self) -> NDArray[np.intp]:
        """A random row of each unit, in the units' order."""
        if self.units is None:
            return np.arange(len(self.labels))
        shuffled = np.random.RandomState([self.seed, 1]).permutation(len(self.units))
        return shuffled[np.unique(self.units[shuffled], return_index=True)[1]]

    @cached_property
    def _sizes(self) -> NDArray[np.intp]:
        assert self.units is not None
        return np.bincount(self.units)


def estimate(metric: Metric, pile: Pile, predictions: Any, baseline: Any = None) -> float:
    """The metric on these rows, or that of `predictions` minus that of `baseline`."""
    return _value(metric, pile, row_outcomes(metric, pile, predictions, baseline))


def interval(
    metric: Metric, pile: Pile, predictions: Any, baseline: Any = None, *, level: Level
) -> Interval:
    """`estimate`, with bounds that miss the population's value with probability at most `level`.

    >>> from adaproof.holdout.metrics import find_metric
    >>> right = np.arange(5000) < 4400
    >>> found = interval(find_metric("accuracy", None), Pile(np.ones(5000)), right, level=0.05)
    >>> print("%.4f [%.4f, %.4f]" % found)
    0.8800 [0.8707, 0.8889]
    """
    outcomes = row_outcomes(metric, pile, predictions, baseline)
    side = log_of(level) - math.log(2)
    quantity = _quantity(metric, pile, outcomes, side)
    bottom, top = metric_range(metric, paired=baseline is not None)
    # A difference runs from -1 to 1, so its distance from either end is 1 more than its bound.
    rise, fall = (
        max(Fraction(each.lower(side) - _ROUNDING) + (baseline is not None), Fraction(0))
        * _width(metric)
        for each in (quantity, quantity.mirrored())
    )
    low = max(math.nextafter(float(bottom + rise), -math.inf), float(bottom))
    high = min(math.nextafter(float(top - fall), math.inf), float(top))
    value = _value(metric, pile, outcomes)
    if math.isnan(value):
        return Interval(value, float(bottom), float(top))
    return Interval(value, min(low, value), max(high, value))


def shows(
    metric: Metric,
    pile: Pile,
    predictions: Any,
    baseline: Any = None,
    *,
    threshold: Number,
    level: Level,
) -> bool:
    """Test a claim, so that a false one passes with probability at most `level`.

    The claim is that the population's metric is better than `threshold`, or with a baseline that
    it is better than the baseline's by more than `threshold`. For a loss, better means lower.
    """
    log_level, cut = log_of(level), exact(threshold, "the threshold")
    quantity = _quantity(metric, pile, row_outcomes(metric, pile, predictions, baseline), log_level)
    if baseline is None:
        bottom, top = metric_range(metric, paired=False)
        cut = top - cut if metric.is_loss else cut - bottom
    if metric.is_loss:
        quantity = quantity.mirrored()
    scaled = float(cut / _width(metric))
    is_sign_test = cut == 0 and isinstance(quantity, quantities.PairedProportions)
    return bool(quantity.exceeds(scaled if is_sign_test else scaled + _ROUNDING, log_level))


def influences(metric: Metric, pile: Pile, predictions: Any) -> Values:
    """How far `estimate` moves, to first order, if a row is counted once more."""
    outcomes, weights = _outcomes_of(metric, pile, predictions), pile.weights()
    total, defined = np.zeros(len(weights)), 0
    parts = _placements(pile, outcomes) if metric.is_auc else _parts(metric, pile, outcomes)
    for tops, bottoms in parts:
        counted = weights if bottoms is None else weights * bottoms
        if size := counted.sum():
            total += (weights * tops - weights @ tops / size * counted) / size
            defined += 1
    return total if metric.is_auc else total / max(defined, 1)


def check_threshold(metric: Metric, threshold: Number, paired: bool) -> Fraction:
    """Read the threshold of a claim, which must lie inside the range of what it is about."""
    name = f"the {'margin' if paired else 'threshold'} for {metric.name}"
    low, high = (as_decimal(float(end)) for end in metric_range(metric, paired=paired))
    return read_number(threshold, name, low, high, open_low=True, open_high=True)


def metric_range(metric: Metric, *, paired: bool) -> tuple[Fraction, Fraction]:
    """The range of the metric, or of a difference between two of its values."""
    low, high = map(Fraction, metric.bounds)
    return (low - high, high - low) if paired else (low, high)


def _width(metric: Metric) -> Fraction:
    return metric_range(metric, paired=True)[1]


def row_outcomes(metric: Metric, pile: Pile, predictions: Any, baseline: Any) -> list[Array]:
    """What each row adds to the metric: an array for `predictions`, and one for any `baseline`."""
    models = [predictions] if baseline is None else [predictions, baseline]
    return [_outcomes_of(metric, pile, model) for model in models]


def _outcomes_of(metric: Metric, pile: Pile, predictions: Any) -> Array:
    """Each row's score for AUC, its predicted class for a ratio, and else its bounded value.

    Values are Booleans for pass or fail. The class -1 and NaN mark a failure, which counts against
    the model.
    """
    labels = np.asarray(pile.labels)
    if metric.is_auc:
        return np.where(np.isnan(predictions), np.where(labels == 1, -np.inf, np.inf), predictions)
    if metric.ratio:
        return np.where(predictions < 0, 1 - labels if pile.classes == 2 else -1, predictions)
    with np.errstate(all="ignore"):  # a warning about log(0) would reveal a label
        values = np.asarray(metric.per_row(pile.labels, predictions))
    if values.shape != (len(labels),):
        raise ValueError(f"{metric.name} must give one number for each row")
    if values.dtype == bool and metric.bounds == (0, 1):
        return values
    clipped: Values = np.clip(values.astype(np.float64, copy=False), *metric.bounds)
    clipped[np.isnan(clipped)] = metric.bounds[metric.is_loss]
    return clipped


def _parts(metric: Metric, pile: Pile, outcomes: Array) -> Iterator[Part]:
    """The ratios whose average is the metric, unless that is AUC."""
    if metric.is_mean:
        yield outcomes, None
        return
    assert metric.ratio is not None
    codes = {
        "positive": [pile.positive],
        "negative": [1 - pile.positive],
        "every": range(pile.classes),
    }
    for code in codes[metric.of_class]:
        actual, predicted = np.asarray(pile.labels) == code, outcomes == code
        if metric.ratio == "f1":
            yield actual & predicted, np.add(actual, predicted, dtype=np.float64) / 2
        else:
            yield actual & predicted, actual if metric.ratio == "recall" else predicted


def _value(metric: Metric, pile: Pile, outcomes: list[Array]) -> float:
    first, *others = (_score(metric, pile, each) for each in outcomes)
    return first - sum(others)


def _score(metric: Metric, pile: Pile, outcomes: Array) -> float:
    ratios = []
    parts = _placements(pile, outcomes)[:1] if metric.is_auc else _parts(metric, pile, outcomes)
    for tops, bottoms in parts:
        per_unit = pile.per_unit(tops)
        if total := len(per_unit) if bottoms is None else pile.per_unit(bottoms).sum():
            ratios.append(per_unit.sum() / total)
    return float(np.clip(np.mean(ratios), *metric.bounds)) if ratios else math.nan


def _placements(pile: Pile, scores: Array) -> list[Part]:
    """AUC as a ratio over each class, of the share of the other class that a row is right about."""
    positive = np.asarray(pile.labels) == 1
    if positive.all() or not positive.any():
        return []
    ranks, weights = np.unique(scores, return_inverse=True)[1], pile.weights()

    def share_below(rows: Array) -> Array:
        at_rank = np.bincount(ranks, weights * rows)
        shares: Array = (np.cumsum(at_rank) - at_rank / 2) / at_rank.sum()
        return shares[ranks]

    return [
        (positive * share_below(~positive), positive),
        (~positive * (1 - share_below(positive)), ~positive),
    ]


def _quantity(metric: Metric, pile: Pile, outcomes: list[Array], log_level: float) -> Quantity:
    """One model's metric, rescaled to [0, 1], or the difference between two models'.

    The method may depend on the labels' counts, on which its proof conditions, but on no outcome.
    """
    if metric.is_auc:
        rows = pile.one_row_per_unit()
        positive = np.asarray(pile.labels)[rows] == 1
        high, low = rows[positive], rows[~positive]
        return _shared([quantities.area_under_curve(s[high], s[low], log_level) for s in outcomes])
    if metric.is_mean and outcomes[0].dtype != bool:
        bottom, top = metric.bounds
        outcomes = [(values - bottom) / (top - bottom) for values in outcomes]
    if (metric.ratio, metric.of_class) == ("recall", "every") and pile.units is None:
        labels = np.asarray(pile.labels)
        counts = np.bincount(labels, minlength=pile.classes)
        if _suits_strata(counts, log_level):
            strata = np.split(np.argsort(labels, kind="stable"), np.cumsum(counts)[:-1])
            right = [each == labels for each in outcomes]
            return _shared([quantities.stratified_mean([r[at] for at in strata]) for r in right])
    by_class = zip(*(_parts(metric, pile, each) for each in outcomes), strict=True)
    found = [_of_parts(metric, pile, models) for models in by_class]
    return found[0] if len(found) == 1 else quantities.Average(found)


def _of_parts(metric: Metric, pile: Pile, models: tuple[Part, ...]) -> Quantity:
    """One ratio, or the difference between two models' ratios."""
    same_denominator = len(models) == 1 or metric.ratio in (None, "recall")
    if same_denominator and pile.units is None and all(top.dtype == bool for top, _ in models):
        first, bottoms = models[0]
        hits, trials = int(np.count_nonzero(first)), len(first)
        if bottoms is not None:
            trials = int(np.count_nonzero(bottoms))
        if len(models) == 1:
            return quantities.Proportion(hits, trials - hits, 2 if metric.ratio == "f1" else 1)
        second = models[1][0]
        wins, losses = int(np.count_nonzero(first > second)), int(np.count_nonzero(first < second))
        return quantities.PairedProportions(wins, losses, trials)
    if metric.is_mean:
        return _shared([Ratio.mean_of(pile.per_unit(values)) for values, _ in models])
    pairs = [(pile.per_unit(top), pile.per_unit(np.asarray(bottom))) for top, bottom in models]
    counted = np.any([bottom > 0 for _, bottom in pairs], axis=0)
    ratios = [Ratio(top[counted], bottom[counted]) for top, bottom in pairs]
    if same_denominator:
        return _shared(ratios)
    alone = [_of_parts(metric, pile, (model,)) for model in models]
    return quantities.PairedRatios(ratios[0], ratios[1], alone)


def _shared(ratios: list[Ratio]) -> Quantity:
    return ratios[0] if len(ratios) == 1 else quantities.SharedDenominator.of(*ratios)


def _suits_strata(counts: NDArray[np.intp], log_level: float) -> bool:
    """Whether one bet on all the classes is likely to be narrower than an interval for each."""
    if counts.min() == 0:
        return False
    apart = -ndtri_exp(log_level - math.log(len(counts))) * np.mean(0.5 / np.sqrt(counts))
    together = math.sqrt(-2 * log_level * np.sum(0.25 / counts)) / len(counts)
    return bool(max(together, -log_level / counts.min()) < apart)
