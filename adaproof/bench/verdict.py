"""Exact confidence bounds, and the verdict that they give on a claim from fresh runs."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtr, ndtri

from adaproof._text import as_decimal, format_lower_bound, round_nearest
from adaproof.intervals.binomial import clopper_pearson_lower

_STAKES = np.array([0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 0.95])
_BISECTIONS = 50
_FIRST_LOOK = 16
_POWER = 0.9
_MAX_RUNS_SUGGESTED = 10**9


def quantile_lower_bound(values: NDArray[np.float64], beta: float, error: float) -> float:
    """An order statistic that is below the 1 - beta quantile, except with chance `error`."""
    ranks = np.arange(1, len(values) + 1)
    too_many = clopper_pearson_lower(ranks, len(values), error) > beta
    return float(np.sort(values)[::-1][too_many].max(initial=0))


def mean_lower_bound(values: NDArray[np.float64], error: float) -> float:
    """A lower confidence bound on the mean of independent, non-negative values.

    If the mean is at most m, a bet that multiplies one's wealth by 1 + stake * (value / m - 1)
    is at best fair. By Markov's inequality, wealth reaches 1 / error with chance at most `error`.

    >>> print(f"{mean_lower_bound(np.full(200, 0.1), 0.05):.3f}")
    0.098
    """
    low, high = 0.0, float(values.mean())
    for _ in range(_BISECTIONS if high > 0 else 0):
        mean = (low + high) / 2
        low, high = (mean, high) if _bet_wins(values / mean, len(values), error) else (low, mean)
    return low


def _bet_wins(ratios: NDArray[np.float64], runs: int, error: float) -> bool:
    """Whether `runs` values distributed as `ratios` refute that their mean is at most 1."""
    log_wealths = runs * np.log1p(np.outer(_STAKES, ratios - 1)).mean(axis=1)
    return bool(np.logaddexp.reduce(log_wealths) - math.log(len(_STAKES)) >= -math.log(error))


def runs_to_decide(refutes: Callable[[int, float], Any], runs: int, error: float) -> int | None:
    """About how many runs would refute a claim, if the excess seen in `runs` is real.

    `refutes(runs, error)` is the test's verdict on that many runs with the frequencies seen. Its
    error is lowered to give 90% power, by the normal approximation. None stands for over 1e9.
    """
    stricter = float(ndtr(ndtri(error) - ndtri(_POWER)))
    while runs <= _MAX_RUNS_SUGGESTED:
        runs = int(round_nearest(1.1 * runs + 1, 2))
        if refutes(runs, stricter):
            return runs
    return None


def would_decide(runs: int | None, unit: str) -> str:
    """Word a result of `runs_to_decide`. `unit` is the option that counts the runs."""
    return f"About {runs:,} {unit} would decide" if runs else f"Over a billion {unit} would decide"


class Verdict(StrEnum):
    """A test can refute a claim. It cannot confirm one, so there is no verdict "correct".

    An audit's report is never `INCONCLUSIVE`: it has an attribute `inconclusive` for that.
    """

    VIOLATION = "violation shown"
    DEVIATION = "differs from the specification"
    INCONCLUSIVE = "inconclusive"
    NOTHING_FOUND = "nothing found"


@dataclass(frozen=True)
class Finding:
    """How near the strongest adversary came to a bound, on runs that played no part in the search.

    Attributes
    ----------
    worst, shown
        An estimate of the quantity that `bound` limits, and a lower confidence bound on it.
    runs_to_decide
        If the result is `inconclusive`, about how many runs would show an excess of this size.
        None otherwise, or if that is over 1e9.

    Examples
    --------
    >>> finding = Finding(None, bound=0.125, worst=0.137, shown=0.11, runs=200)
    >>> finding.violation, finding.inconclusive
    (False, True)
    """

    adversary: Any
    bound: float
    worst: float
    shown: float
    runs: int
    runs_to_decide: int | None = None

    @property
    def violation(self) -> bool:
        return self.shown > self.bound

    @property
    def inconclusive(self) -> bool:
        """The estimate breaks the bound, but the runs are too few to rule out chance."""
        return self.worst > self.bound and not self.violation

    @property
    def verdict(self) -> Verdict:
        if self.violation:
            return Verdict.VIOLATION
        return Verdict.INCONCLUSIVE if self.inconclusive else Verdict.NOTHING_FOUND

    @property
    def ratio(self) -> float:
        """`worst / bound`. If it is near 0, the search could not have caught a small mistake."""
        return self.worst / self.bound if self.bound else math.nan

    def advice(self, unit: str) -> str:
        """What to do about an inconclusive result."""
        return (
            f"The estimate, {self.worst:.3g}, is above the claimed {self.bound:.3g}, but chance "
            f"could explain that. {would_decide(self.runs_to_decide, unit)}, if the excess is as "
            "estimated."
        )

    def __str__(self) -> str:
        summary = (
            f"{self.verdict.capitalize()} in {self.runs:,} fresh runs: about {self.worst:.3g}, "
            f"at least {format_lower_bound(self.shown)}, against a bound of {self.bound:.3g}."
        )
        advice = [self.advice("runs")] if self.inconclusive else []
        return "\n".join([summary, *advice, repr(self.adversary)])


def looks(runs: int, false_alarm: float) -> Iterator[tuple[int, float]]:
    """When to test the runs so far, so that a gross fault ends early, and at what error rate.

    The rates add up to `false_alarm`, and the last look has half of it.
    """
    early = [_FIRST_LOOK * 2**i for i in range(runs.bit_length()) if _FIRST_LOOK * 2**i < runs]
    for size in early:
        yield size, false_alarm / (2 * len(early))
    yield runs, false_alarm / 2


@dataclass(frozen=True)
class Bound:
    """A value exceeds `limit` with chance at most `beta`, or without `beta` has at most that mean.

    A value that is averaged is never below `span[0]`, and counts as no more than `span[1]`.
    """

    limit: float
    beta: float | None = None
    span: tuple[float, float] = (0, math.inf)

    def test(self, adversary: Any, values: ArrayLike, error: float) -> Finding:
        """The verdict on independent values, with a false-alarm chance of at most `error`."""
        values = np.asarray(values, float)
        if self.beta is None:
            low, high = self.span
            capped = np.clip(values, low, high)
            worst, shown = float(capped.mean()), low + mean_lower_bound(capped - low, error)
        else:
            worst = float(np.sort(values)[::-1][int(as_decimal(self.beta) * len(values))])
            shown = quantile_lower_bound(values, self.beta, error)
        needed = None
        if shown <= self.limit < worst:
            needed = runs_to_decide(lambda *test: self._refuted(values, *test), len(values), error)
        return Finding(adversary, self.limit, worst, shown, len(values), needed)

    def test_sequentially(
        self,
        adversary: Any,
        measure: Callable[[np.random.Generator], float],
        *,
        runs: int,
        false_alarm: float,
        rng: np.random.Generator,
    ) -> Finding:
        """As `test`, on up to `runs` values of `measure`. It stops early at a violation."""
        values: list[float] = []
        for size, error in looks(runs, false_alarm):
            values += [measure(stream) for stream in rng.spawn(size - len(values))]
            if (finding := self.test(adversary, values, error)).violation:
                break
        return finding

    def require_power(self, runs: int, error: float, worst: float, fix: str) -> None:
        """Raise if the bound would stand even with the `worst` value in every run."""
        if not self._refuted(np.array([worst]), runs, error):
            raise ValueError(f"no target, however bad, could fail this claim in {runs:,} {fix}")

    def _refuted(self, values: NDArray[np.float64], runs: int, error: float) -> bool:
        """Whether `runs` values distributed as `values` would refute the bound."""
        if self.beta is None:
            low, high = self.span
            return _bet_wins((np.clip(values, low, high) - low) / (self.limit - low), runs, error)
        failures = runs * np.mean(values > self.limit)
        return bool(clopper_pearson_lower(failures, runs, error) > self.beta)
