"""The forecaster bound under a promise of low variance.

See proofs_notes/forecaster_low_variance.md for the letters. Values here are scaled to [0, 1].
The tuning is in floats and is not trusted: `forecaster_low_variance` certifies what it proposes.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from scipy.optimize import brentq
from scipy.special import ndtri

from adaproof._text import round_up
from adaproof.bounds.theorem import Input, Values
from adaproof.bounds.theorems.forecaster.low_variance import forecaster_low_variance
from adaproof.planning.attack_floor import Floor, attack_floor
from adaproof.planning.candidate import Candidate, Parameters
from adaproof.planning.methods.grid import (
    MAX_CUTOFF,
    GridNoise,
    float_bounds,
    float_error,
    log_cost,
    tilt_at,
)
from adaproof.planning.methods.noise import Free
from adaproof.planning.optimize import nelder_mead
from adaproof.planning.spec import QuerySpec

_PRECISION = 1e-7  # of a tuned tolerance, relative to it
_MARGIN = 1 + 1e-6  # keeps the condition on the noise clear of rounding errors
_FEWEST_ERRORS = 10  # in a sample, for the attack's normal approximation


@dataclass(frozen=True)
class Promise:
    """What is known of every query that might be asked, on the population.

    "error_rate": its mean is within `limit` of 0 or of 1. "disagreement": its values lie
    `limit`/2 from 1/2 on average, or nearer. "sd": its standard deviation is at most `limit`.
    """

    kind: str
    limit: Fraction

    @property
    def variance(self) -> Fraction:
        """The mean squared distance from a centre: 1/2 for a disagreement, or else the mean."""
        limit = self.limit
        variances = {"error_rate": limit * (1 - limit), "disagreement": limit / 4, "sd": limit**2}
        return variances[self.kind]

    @property
    def reach(self) -> Fraction:
        """The largest distance from that centre."""
        return Fraction(1, 2) if self.kind == "disagreement" else Fraction(1)

    def inputs(self, width: Fraction) -> dict[str, Fraction]:
        """The promise as the theorem takes it, for values whose range has this width."""
        return {"variance": self.variance * width**2, "reach": self.reach * width}

    def floor(self, alpha: float, k: int, beta: float) -> Floor | None:
        """The rows below which an attack that keeps the promise beats every truncated noise.

        The attack does about as well as the one on fair bits of some smaller variance, so this is
        that floor, scaled. Like it, it is a normal approximation, and None where that is poor.
        """
        variance = min(float(self.variance), 1 / 4)
        if self.kind == "error_rate":
            share = min(1.0, 4 * float(self.limit))  # of the rows, on which the probes are not 0
            variance = share * math.exp(-(ndtri(float(self.limit) / share) ** 2)) / 4
        elif self.kind == "disagreement":
            variance *= 0.9  # in simulations, sparse signs do a little worse than fair bits
        scale = 2 * math.sqrt(variance)
        floor = attack_floor(alpha / scale, k, beta, truncated=True)
        if floor is None:
            return None
        sparse = floor.rows * self.limit < _FEWEST_ERRORS or alpha > 2 * self.limit
        return None if sparse and self.kind != "sd" else replace(floor, sigma=floor.sigma * scale)


def promises(spec: QuerySpec) -> list[Promise]:
    """What the user has promised of every query."""
    limits = {name: getattr(spec.kind, name) for name in ("error_rate", "disagreement", "sd")}
    return [
        Promise(name, limit / spec.delta_n if name == "sd" else limit)
        for name, limit in limits.items()
        if limit is not None
    ]


def certified_limit(spec: QuerySpec, name: str) -> Fraction:
    """The user's limit as the theorem takes it, on the range that `float_bounds` may widen."""
    low, high = float_bounds(spec)
    limit: Fraction = getattr(spec.kind, name)
    if name == "error_rate" and high - low > spec.delta_n:  # it counts from the ends of the range
        return min(round_up(limit + 1 - spec.delta_n / (high - low), 18), Fraction(1, 2))
    return limit


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    for promise in promises(spec):
        if promise.variance < Fraction(1, 4):  # which every query has
            yield Candidate(
                "forecaster",
                "truncated-gaussian",
                _LowVariance(spec, promise).tuner(),
                form="the low-variance form of the forecaster bound",
                uses_spread=True,
                formal=forecaster_low_variance.name,
            )


@dataclass(frozen=True)
class _LowVariance(GridNoise):
    promise: Promise

    def optimize(self, alpha: float, k: int) -> tuple[float, float, Free]:
        search, alpha = self._search(k), alpha - float_error(self.spec) / self.spec.delta_n
        # The best parameters hardly depend on the rows, so nearby tolerances share one search.
        rough = search.rows(alpha, search.unpack(search.start))
        free = search.rounded(_best_point(search, 2 ** (round(4 * math.log2(rough)) / 4)))
        rows = search.rows(alpha, free)
        return rows, search.least_sigma(rows, free), free.named()

    def optimize_for_noise(self, n: int, k: int, sigma: float) -> Free:
        search = self._search(k)

        def feasible(point: Sequence[float]) -> _Free:
            """With the least s that this noise allows. Hoeffding's lemma allows `enough`."""
            s, enough = search.variance / (n * sigma**2), _MARGIN / (4 * n * sigma**2)
            for _ in range(50):
                free = search.unpack([math.log(min(s, enough)), *point])
                needed = search.proxy(n, free, sigma) / (n * sigma**2)
                if s >= min(_MARGIN * needed, enough):
                    return free
                s = 1.0001 * needed
            return search.unpack([math.log(enough), *point])

        def cost(point: Sequence[float]) -> float:
            return math.log(search.tolerance(n, feasible(point), sigma))

        # With still less noise floats fail, and the bound is of no use anyway.
        sigma = max(sigma, 1e-5 / math.sqrt(n))
        return feasible(nelder_mead(cost, search.start[1:], _PRECISION)).named()

    def evaluate(self, **inputs: Input) -> Values:
        (low, high), name = float_bounds(self.spec), self.promise.kind
        limit = certified_limit(self.spec, name) / (high - low if name == "sd" else 1)
        promised = Promise(name, limit).inputs(high - low)
        return forecaster_low_variance.at(beta=self.spec.beta, **promised, **inputs)

    def other_parameters(self, n: int, k: int, sigma: Fraction, free: Free) -> Parameters:
        return {**super().other_parameters(n, k, sigma, free), "promise": self.promise.kind}

    def _search(self, k: int) -> "_Search":
        promise = self.promise
        return _Search(float(promise.variance), float(promise.reach), k, float(self.spec.beta))


class _Free(NamedTuple):
    """The proof's free parameters, and the `budget` that the bets must gain on all rows."""

    s: float
    c: float
    a: float
    b: float
    tilt: float
    budget: float

    def named(self) -> Free:
        return {"c": self.c, "s": self.s, "A": self.a, "B": self.b, "L": self.tilt}


@lru_cache(maxsize=256)
def _best_point(search: "_Search", n: float) -> list[float]:
    def cost(point: Sequence[float]) -> float:
        free = search.unpack(point)
        return math.log(search.tolerance(n, free, search.least_sigma(n, free)))

    return nelder_mead(cost, search.start, _PRECISION)


@dataclass(frozen=True)
class _Search:
    """Minimizes the tolerance over ln s, ln c, ln A, the root of ln(B/A), and an offset for L."""

    variance: float
    reach: float
    k: int
    beta: float

    @property
    def start(self) -> list[float]:
        k, surprise = self.k, -math.log(self.beta)
        s, a = min(0.5, 3 / math.sqrt(k)), min(2.0, 1.6 * k**-0.25)
        cut, ratio = max(1.5, math.sqrt(math.log(k))), 1 + surprise / math.sqrt(k + 10)
        return [math.log(s), math.log(cut), math.log(a), math.sqrt(math.log(ratio)), 0.0]

    def unpack(self, point: Sequence[float]) -> _Free:
        s, c, a = math.exp(point[0]), min(math.exp(point[1]), MAX_CUTOFF), math.exp(point[2])
        b = a * math.exp(point[3] ** 2)
        return self._with_budget(s, c, a, b, tilt_at(s, a, b, point[4]))

    def rounded(self, point: Sequence[float]) -> _Free:
        """With a short decimal for the cutoff, so that what a reader copies is certified."""
        s, c, a, b, tilt, _ = self.unpack(point)
        return self._with_budget(s, float(round_up(c)), a, b, tilt)

    def tolerance(self, n: float, free: _Free, sigma: float) -> float:
        return free.c * sigma + self._deviation(self.variance, free.budget / (n * free.b))

    def proxy(self, n: float, free: _Free, sigma: float) -> float:
        """What s n sigma² must reach for Bernstein's lemma."""
        fixed, slope = self._proxy_line(n, free)
        return fixed + slope * sigma

    def least_sigma(self, n: float, free: _Free) -> float:
        """The least noise that Bernstein's lemma allows, or else Hoeffding's."""
        fixed, slope = self._proxy_line(n, free)
        bernstein = (slope + math.sqrt(slope**2 + 4 * free.s * n * fixed)) / (2 * free.s * n)
        return _MARGIN * min(bernstein, 1 / (2 * math.sqrt(free.s * n)))

    def rows(self, alpha: float, free: _Free) -> float:
        def excess(log_n: float) -> float:
            n = math.exp(log_n)
            return math.log(self.tolerance(n, free, self.least_sigma(n, free)) / alpha)

        return math.exp(brentq(excess, -100, 300, xtol=1e-12))

    def _proxy_line(self, n: float, free: _Free) -> tuple[float, float]:
        s, c, a, b, tilt, budget = free
        believed = (math.sqrt(self.variance) + self.reach * math.sqrt(budget / (n * a))) ** 2
        miss = self._deviation(believed, (budget + (a + b) * math.log(200 * self.k)) / (n * a))
        weight = s * tilt * self.reach / (3 * a)
        return believed + weight * miss, weight * c

    def _deviation(self, variance: float, evidence: float) -> float:
        return math.sqrt(2 * variance * evidence) + self.reach * evidence / 3

    def _with_budget(self, s: float, c: float, a: float, b: float, tilt: float) -> _Free:
        budget = self.k * log_cost(s, c, a, b, tilt) - (1 + a + b) * math.log(0.99 * self.beta)
        return _Free(s, c, a, b, tilt, budget)
