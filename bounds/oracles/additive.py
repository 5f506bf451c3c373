"""Calibrate the oracles that add noise to each answer."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from flint import arb

from adaproof.bounds.kernel.rounding import to_fraction
from adaproof.bounds.largest_normal import largest_normal_ball, largest_normal_quantile
from adaproof.bounds.oracles.guarantee import Calibration, ProvedAccuracy, probability
from adaproof.bounds.oracles.setting import budget, float_above, pure_scale, study
from adaproof.bounds.privacy import Budget
from adaproof.bounds.privacy.invert import formula_at, least_noise
from adaproof.bounds.theorem import Input
from adaproof.bounds.theorems.oracles.gaussian import gaussian as gaussian_theorem
from adaproof.bounds.theorems.oracles.laplace import laplace as laplace_theorem
from adaproof.bounds.theorems.oracles.linf import linf as linf_theorem


def laplace(*, n: int, k: int, privacy: Budget, sensitivity: Input | None = None) -> Calibration:
    """The `scale` of Laplace noise for k queries."""
    inputs = study(n, k, sensitivity)
    parameters = {"scale": pure_scale(laplace_theorem, inputs, privacy, k)}
    return Calibration(parameters, ProvedAccuracy(laplace_theorem, inputs | parameters), privacy)


def linf(*, n: int, k: int, privacy: Budget, sensitivity: Input | None = None) -> Calibration:
    """The `scale` of the L∞ oracle, whose whole transcript is one purely private step."""
    inputs, allowed = study(n, k, sensitivity), budget(privacy).allowed_step(1)
    parameters = {"scale": least_noise(linf_theorem, inputs, "scale", "epsilon", allowed)}
    return Calibration(parameters, ProvedAccuracy(linf_theorem, inputs | parameters), privacy)


def gaussian(*, n: int, k: int, privacy: Budget, sensitivity: Input | None = None) -> Calibration:
    """The `sigma` of Gaussian noise for k queries. Its privacy and its accuracy are both exact.

    >>> from adaproof.bounds.privacy import DP
    >>> oracle = gaussian(n=10_000, k=100, privacy=DP(1, 1e-6))
    >>> round(oracle.parameters["sigma"], 6), round(oracle.accuracy.tail(0.05), 4)
    (0.004225, 0.0147)
    """
    inputs, allowed = study(n, k, sensitivity), budget(privacy).allowed_mu()
    sigma = least_noise(gaussian_theorem, inputs, "sigma", "mu", allowed)
    mu = formula_at(gaussian_theorem, "mu", inputs | {"sigma": sigma}).up()
    return Calibration({"sigma": sigma}, _LargestNormal(sigma, int(k)), privacy, mu)


@dataclass(frozen=True)
class _LargestNormal:
    """σ times the largest of k absolute standard normals."""

    sigma: float
    k: int
    against: Literal["sample", "population"] = "sample"
    halt_probability: float = 0.0

    def mean(self) -> float:
        return self.cvar(1)

    def tail(self, beta: Input) -> float:
        return self._scaled(largest_normal_quantile(self.k, probability(beta)))

    def cvar(self, beta: Input) -> float:
        return self._scaled(largest_normal_ball(self.k, probability(beta)))

    def _scaled(self, standard: arb) -> float:
        return float_above(Fraction(self.sigma) * to_fraction(standard.upper()))
