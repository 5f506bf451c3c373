"""What the bounds for Gaussian noise, plain or truncated, have in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, TypeAlias

from adaproof._text import float_above, round_up
from adaproof.bounds.kernel.balls import UndefinedError
from adaproof.bounds.kernel.rounding import Enclosure
from adaproof.bounds.theorem import ConditionError
from adaproof.bounds.theorems.oracles.gaussian import gaussian
from adaproof.bounds.theorems.privacy.gaussian_curve import gaussian_curve
from adaproof.planning.candidate import INFEASIBLE, UNREACHABLE, Parameters, TunedOracle, Tuner
from adaproof.planning.spec import QuerySpec

Free: TypeAlias = dict[str, float]  # a theorem's free parameters, any choice of which is valid

_ROW_DIGITS = 9


@dataclass(frozen=True)
class NoiseBound(ABC):
    """A theorem about an oracle with noise sigma. Its methods work on the scale Δn = 1."""

    spec: QuerySpec

    @abstractmethod
    def optimize(self, alpha: float, k: int) -> tuple[float, float, Free]:
        """The fewest rows, with the sigma and free parameters that reach them."""

    @abstractmethod
    def optimize_for_noise(self, n: int, k: int, sigma: float) -> Free:
        """The free parameters that give the least error."""

    @abstractmethod
    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        """The theorem's tolerance, evaluated in interval arithmetic and rounded up."""

    def margin(self, n: int, k: int, sigma: Fraction, free: Free, gamma: Fraction) -> Fraction:
        """How far one answer falls short, except with probability gamma."""
        return replace(self, spec=replace(self.spec, beta=gamma)).error(n, k, sigma, free)

    def other_parameters(self, n: int, k: int, sigma: Fraction, free: Free) -> Parameters:
        """What describes the oracle besides sigma."""
        return {"privacy": {"mu": _certified_mu(n, k, sigma).up()}}

    def tune(self, alpha: Fraction, k: int) -> TunedOracle:
        rows, sigma, free = self.optimize(float(alpha / self.spec.delta_n), k)
        if not rows < UNREACHABLE:
            return INFEASIBLE
        # A short decimal, so that the sigma that a reader copies is the one that was certified.
        return self._tuned(rows, alpha, k, round_up(sigma * self.spec.delta_n), free)

    def tune_for_noise(self, n: int, k: int, sigma: Fraction) -> Tuner:
        """With the noise given too, an estimate says only whether alpha is within reach at n."""
        free = self.optimize_for_noise(n, k, float(sigma / self.spec.delta_n))
        error = float(min(self._certified(self.error, n, k, sigma, free), UNREACHABLE))
        return lambda alpha, _: self._tuned(n * (error / alpha), alpha, k, sigma, free)

    def tuner(self) -> Tuner:
        return self.tune if self.spec.noise is None else self.tune_for_noise(*self.spec.noise)

    def _certified(
        self, bound: Callable[..., Fraction], n: int, k: int, sigma: Fraction, *more: Any
    ) -> Fraction | float:
        """`error` or `margin` on the values' own scale, or `UNREACHABLE` where it is undefined."""
        try:
            return self.spec.delta_n * bound(n, k, sigma / self.spec.delta_n, *more)
        except (ConditionError, UndefinedError):
            return UNREACHABLE

    def _tuned(
        self, rows: float, alpha: Fraction, k: int, sigma: Fraction, free: Free
    ) -> TunedOracle:
        def parameters(n: int) -> Parameters:
            others = self.other_parameters(n, k, sigma / self.spec.delta_n, free)
            return {"rows": n, "sigma": float_above(sigma), **others, "proof": free}

        return TunedOracle(
            rows,
            lambda n: self._certified(self.error, n, k, sigma, free) <= alpha,
            parameters,
            margin=lambda n, gamma: self._certified(self.margin, n, k, sigma, free, gamma),
        )


def in_round_rows(tuned: TunedOracle) -> TunedOracle:
    """Use only the first nine digits of the rows, as each further one costs three certificates.

    Rounding the noise can save a few rows by luck. They are refused too, or the solver, which goes
    by the estimate, would find one query fewer on those rows.
    """
    if not tuned.estimate < UNREACHABLE:
        return tuned
    unit = 10 ** max(len(str(int(tuned.estimate))) - _ROW_DIGITS, 0)
    margin = tuned.margin
    return replace(
        tuned,
        holds=lambda n: n - n % unit >= tuned.estimate and tuned.holds(n - n % unit),
        parameters=lambda n: tuned.parameters(n - n % unit),
        unit=unit,
        margin=margin and (lambda n, gamma: margin(n - n % unit, gamma)),
    )


class QuickNoiseBound(NoiseBound):
    """A bound for the Gaussian oracle that is solved in round rows."""

    def tune(self, alpha: Fraction, k: int) -> TunedOracle:
        return in_round_rows(super().tune(alpha, k))


def rough_mu(n: float, k: int, sigma: float, limit: float = 10) -> float:
    """The Gaussian oracle's privacy in floats, cut off at a `limit` that keeps searches finite."""
    return min(math.sqrt(k) / (n * sigma), limit)


def _certified_mu(n: int, k: int, sigma: Fraction) -> Enclosure:
    """The Gaussian oracle's privacy, for Δn = 1."""
    return gaussian.at(n=n, k=k, sigma=sigma, beta=1)["mu"]


def certified_delta(n: int, k: int, sigma: Fraction, epsilon: Fraction | float) -> Fraction:
    """Its delta at `epsilon`, rounded up."""
    return gaussian_curve.at(mu=_certified_mu(n, k, sigma).upper, epsilon=epsilon)["delta"].upper
