"""Scores, confidence intervals and one-sided tests of a metric on rows that are read once.

Every interval and test is exact: it holds at any number of rows and any level. The proofs are in
proofs_notes/intervals.md.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri_exp

from adaproof._checks import Number, exact, read_number
from adaproof._text import as_decimal
from adaproof.guard.units import Values, group_means
from adaproof.holdout.metrics import Metric
from adaproof.intervals import quantities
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
class LabelledSample:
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

    def per_unit(self, values: Array) -> Values:
        """Each group's mean of its rows' values, or with no groups the values themselves."""
        if self.units is None:
            return np.asarray(values, dtype=np.float64)
        return group_means(values, self.units)

    def weights(self) -> Values:
        """Each row's share of its unit."""
        if self.units is None:
            return np.ones(len(self.labels))
        return 1 / np.bincount(self.units)[self.units]

    def one_row_per_unit(self) -> NDArray[np.intp]:
        """A random row of each unit, in the units' order."""
        if self.units is None:
            return np.arange(len(self.labels))
        shuffled = np.random.RandomState([self.seed, 1]).permutation(len(self.units))
        return shuffled[np.unique(self.units[shuffled], return_index=True)[1]]


@dataclass(frozen=True)
class Scored:
    """A metric of `predictions` on `sample`, or that of `predictions` minus that of `baseline`.

    >>> from adaproof.holdout.metrics import find_metric
    >>> right = np.arange(5000) < 4400
    >>> scored = Scored(find_metric("accuracy", None), LabelledSample(np.ones(5000)), right)
    >>> print("%.4f [%.4f, %.4f]" % scored.interval(0.05))
    0.8800 [0.8707, 0.8889]
    """

    metric: Metric
    sample: LabelledSample
    predictions: Array
    baseline: Array | None = None

    def where(self, mask: NDArray[np.bool_]) -> Self:
        """The same on the rows of a subgroup."""
        units = None if self.sample.units is None else self.sample.units[mask]
        sample = replace(self.sample, labels=self.sample.labels[mask], units=units)
        baseline = None if self.baseline is None else self.baseline[mask]
        return type(self)(self.metric, sample, self.predictions[mask], baseline)

    def outcomes(self) -> list[Array]:
        """What each row adds to the metric: an array for the model, and one for any baseline."""
        models = [self.predictions] if self.baseline is None else [self.predictions, self.baseline]
        return [_outcomes(self.metric, self.sample, model) for model in models]

    def estimate(self) -> float:
        """The value on the sample, or NaN if it is undefined there."""
        return _value(self.metric, self.sample, self.outcomes())

    def interval(self, level: Level) -> Interval:
        """`estimate`, with bounds that miss the population's value with chance at most `level`."""
        metric, outcomes, paired = self.metric, self.outcomes(), self.baseline is not None
        side = log_of(level) - math.log(2)
        quantity = _quantity(metric, self.sample, outcomes, side)
        bottom, top = metric.range(paired=paired)
        _, width = metric.range(paired=True)
        # A difference runs from -1 to 1, so its distance from either end is 1 more than its bound.
        rise, fall = (
            max(Fraction(each.lower(side) - _ROUNDING) + paired, Fraction(0)) * width
            for each in (quantity, quantity.mirrored())
        )
        low = max(math.nextafter(float(bottom + rise), -math.inf), float(bottom))
        high = min(math.nextafter(float(top - fall), math.inf), float(top))
        value = _value(metric, self.sample, outcomes)
        if math.isnan(value):
            return Interval(value, float(bottom), float(top))
        return Interval(value, min(low, value), max(high, value))

    def shows(self, threshold: Number, level: Level) -> bool:
        """Test a claim, so that a false one passes with probability at most `level`.

        The claim is that the population's metric is better than `threshold`, or with a baseline
        that it is better than the baseline's by more than that. For a loss, better means lower.
        """
        metric, log_level, cut = self.metric, log_of(level), exact(threshold, "the threshold")
        quantity = _quantity(metric, self.sample, self.outcomes(), log_level)
        bottom, top = metric.range(paired=False)
        if self.baseline is None:
            cut = top - cut if metric.is_loss else cut - bottom
        if metric.is_loss:
            quantity = quantity.mirrored()
        scaled = float(cut / (top - bottom))
        is_sign_test = cut == 0 and isinstance(quantity, quantities.PairedProportions)
        return bool(quantity.exceeds(scaled if is_sign_test else scaled + _ROUNDING, log_level))

    def influences(self) -> Values:
        """How far the model's own score moves, to first order, if a row is counted once more."""
        metric, sample, outcomes = self.metric, self.sample, self.outcomes()[0]
        weights, is_auc = sample.weights(), metric.is_auc
        total, defined = np.zeros(len(weights)), 0
        parts = _placements(sample, outcomes) if is_auc else _parts(metric, sample, outcomes)
        for tops, bottoms in parts:
            counted = weights if bottoms is None else weights * bottoms
            if size := counted.sum():
                total += (weights * tops - weights @ tops / size * counted) / size
                defined += 1
        return total if is_auc else total / max(defined, 1)


def check_threshold(metric: Metric, threshold: Number, paired: bool) -> Fraction:
    """Read the threshold of a claim, which must lie inside the range of what it is about."""
    name = f"the {'margin' if paired else 'threshold'} for {metric.name}"
    low, high = (as_decimal(float(end)) for end in metric.range(paired=paired))
    return read_number(threshold, name, low, high, open_low=True, open_high=True)


def _outcomes(metric: Metric, sample: LabelledSample, predictions: Any) -> Array:
    """Each row's score for AUC, its predicted class for a ratio, and else its bounded value.

    Values are Booleans for pass or fail. The class -1 and NaN mark a failure, which counts against
    the model.
    """
    labels = np.asarray(sample.labels)
    if metric.is_auc:
        return np.where(np.isnan(predictions), np.where(labels == 1, -np.inf, np.inf), predictions)
    if metric.ratio:
        return np.where(predictions < 0, 1 - labels if sample.classes == 2 else -1, predictions)
    with np.errstate(all="ignore"):  # a warning about log(0) would reveal a label
        values = np.asarray(metric.per_row(sample.labels, predictions))
    if values.shape != (len(labels),):
        raise ValueError(f"{metric.name} must give one number for each row")
    if values.dtype == bool and metric.bounds == (0, 1):
        return values
    clipped: Values = np.clip(values.astype(np.float64, copy=False), *metric.bounds)
    clipped[np.isnan(clipped)] = metric.bounds[metric.is_loss]
    return clipped


def _parts(metric: Metric, sample: LabelledSample, outcomes: Array) -> Iterator[Part]:
    """The ratios whose average is the metric, unless that is AUC."""
    if metric.is_mean:
        yield outcomes, None
        return
    assert metric.ratio is not None
    codes = {
        "positive": [sample.positive],
        "negative": [1 - sample.positive],
        "every": range(sample.classes),
    }
    for code in codes[metric.of_class]:
        actual, predicted = np.asarray(sample.labels) == code, outcomes == code
        if metric.ratio == "f1":
            yield actual & predicted, np.add(actual, predicted, dtype=np.float64) / 2
        else:
            yield actual & predicted, actual if metric.ratio == "recall" else predicted


def _value(metric: Metric, sample: LabelledSample, outcomes: list[Array]) -> float:
    first, *others = (_score(metric, sample, each) for each in outcomes)
    return first - sum(others)


def _score(metric: Metric, sample: LabelledSample, outcomes: Array) -> float:
    ratios = []
    parts = _placements(sample, outcomes)[:1] if metric.is_auc else _parts(metric, sample, outcomes)
    for tops, bottoms in parts:
        per_unit = sample.per_unit(tops)
        if total := len(per_unit) if bottoms is None else sample.per_unit(bottoms).sum():
            ratios.append(per_unit.sum() / total)
    return float(np.clip(np.mean(ratios), *metric.bounds)) if ratios else math.nan


def _placements(sample: LabelledSample, scores: Array) -> list[Part]:
    """AUC as a ratio over each class, of the share of the other class that a row is right about."""
    positive = np.asarray(sample.labels) == 1
    if positive.all() or not positive.any():
        return []
    ranks, weights = np.unique(scores, return_inverse=True)[1], sample.weights()

    def share_below(rows: Array) -> Array:
        at_rank = np.bincount(ranks, weights * rows)
        shares: Array = (np.cumsum(at_rank) - at_rank / 2) / at_rank.sum()
        return shares[ranks]

    return [
        (positive * share_below(~positive), positive),
        (~positive * (1 - share_below(positive)), ~positive),
    ]


def _quantity(
    metric: Metric, sample: LabelledSample, outcomes: list[Array], log_level: float
) -> Quantity:
    """One model's metric, rescaled to [0, 1], or the difference between two models'.

    The method may depend on the labels' counts, on which its proof conditions, but on no outcome.
    """
    if metric.is_auc:
        rows = sample.one_row_per_unit()
        positive = np.asarray(sample.labels)[rows] == 1
        high, low = rows[positive], rows[~positive]
        return _shared([quantities.area_under_curve(s[high], s[low], log_level) for s in outcomes])
    if metric.is_mean and outcomes[0].dtype != bool:
        bottom, top = metric.bounds
        outcomes = [(values - bottom) / (top - bottom) for values in outcomes]
    if (metric.ratio, metric.of_class) == ("recall", "every") and sample.units is None:
        labels = np.asarray(sample.labels)
        counts = np.bincount(labels, minlength=sample.classes)
        if _suits_strata(counts, log_level):
            strata = np.split(np.argsort(labels, kind="stable"), np.cumsum(counts)[:-1])
            right = [each == labels for each in outcomes]
            return _shared([quantities.stratified_mean([r[at] for at in strata]) for r in right])
    by_class = zip(*(_parts(metric, sample, each) for each in outcomes), strict=True)
    found = [_of_parts(metric, sample, models) for models in by_class]
    return found[0] if len(found) == 1 else quantities.Average(found)


def _of_parts(metric: Metric, sample: LabelledSample, models: tuple[Part, ...]) -> Quantity:
    """One ratio, or the difference between two models' ratios."""
    same_denominator = len(models) == 1 or metric.ratio in (None, "recall")
    if same_denominator and sample.units is None and all(top.dtype == bool for top, _ in models):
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
        return _shared([Ratio.mean_of(sample.per_unit(values)) for values, _ in models])
    pairs = [(sample.per_unit(top), sample.per_unit(np.asarray(bottom))) for top, bottom in models]
    counted = np.any([bottom > 0 for _, bottom in pairs], axis=0)
    ratios = [Ratio(top[counted], bottom[counted]) for top, bottom in pairs]
    if same_denominator:
        return _shared(ratios)
    alone = [_of_parts(metric, sample, (model,)) for model in models]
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
