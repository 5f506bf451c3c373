"""What the forms of the forecaster bound share: the grid of the noise, and a query's cost.

See proofs_notes/forecaster.md for the letters.
"""

import math
from abc import abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from adaproof._text import as_decimal, float_above, round_down, round_up
from adaproof.bounds.theorem import Input, Values
from adaproof.planning.candidate import Parameters
from adaproof.planning.methods.noise import Free, NoiseBound
from adaproof.planning.spec import QuerySpec

# The grid costs a share of about k · cutoff / points of the rows, and k is at most 1e15.
_POINTS = 10**30
MAX_CUTOFF = 40.0  # a larger one gains nothing, and slows the exact sampler


class GridNoise(NoiseBound):
    """Truncated noise, tuned as if continuous, and certified on the grid that it runs on."""

    @abstractmethod
    def evaluate(self, **inputs: Input) -> Values:
        """The theorem, given the rows, the queries, the range's width and `exact_inputs`."""

    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        return self.evaluate(**self.inputs(n, k, sigma, free))["alpha"].upper / self.spec.delta_n

    def inputs(self, n: int, k: int, sigma: Fraction, free: Free) -> dict[str, Fraction]:
        """The oracle as a theorem takes it, on the values' own scale."""
        spec, (low, high) = self.spec, float_bounds(self.spec)
        noise = {"sigma": float_above(sigma * spec.delta_n), "proof": free}
        inputs = exact_inputs(spec, noise | self.other_parameters(n, k, sigma, free))
        return {"n": Fraction(n), "k": Fraction(k), "delta_n": high - low, **inputs}

    def other_parameters(self, n: int, k: int, sigma: Fraction, free: Free) -> Parameters:
        grid = choose_grid(self.spec, sigma * self.spec.delta_n, free["c"])
        return {"cutoff": free["c"], "grid": grid}


def choose_grid(spec: QuerySpec, sigma: Fraction, cutoff: float) -> Parameters:
    """The arguments of `GridGaussianOracle` besides sigma, on the values' own scale."""
    radius, width = sigma * as_decimal(cutoff), spec.delta_n
    # Finer than 2^-40 of the range only for tiny tolerances, and never too fine for a float.
    resolution = max(min(width / 2**40, radius / 2**20), width / 2**51)
    return {
        "step": float(radius / _POINTS),
        "points": _POINTS,
        "resolution": 2.0 ** math.floor(math.log2(resolution)),
    }


def float_bounds(spec: QuerySpec) -> tuple[Fraction, Fraction]:
    """The spec's bounds, widened to hold the floats that a query's values are clipped to."""
    assert spec.kind.value_range is not None
    low, high = spec.kind.value_range
    return (
        low if low <= float(low) else round_down(float(low), 18),
        high if high >= float(high) else round_up(float(high), 18),
    )


def float_error(spec: QuerySpec) -> Fraction:
    """The most that a float moves an answer, whose noise is less than the width of the range."""
    return Fraction(math.ulp(max(map(abs, spec.kind.value_range or ())) + spec.delta_n)) / 2


def exact_inputs(spec: QuerySpec, parameters: Mapping[str, Any]) -> dict[str, Fraction]:
    """A plan's parameters as the oracle reads them, for the theorem and for its certificate."""
    grid = parameters["grid"]
    return {
        "sigma": as_decimal(parameters["sigma"]),
        "step": as_decimal(grid["step"]),
        "points": Fraction(grid["points"]),
        "resolution": Fraction(grid["resolution"]),
        "float_error": float_error(spec),
        **{name: as_decimal(value) for name, value in parameters["proof"].items() if name != "c"},
    }


def tilt_at(s: float, a: float, b: float, offset: float) -> float:
    """The parameter L, at an `offset` from a good guess."""
    # The valley in L is very narrow for large k. Without the cut, its floor solves a quadratic.
    total, p = a + b, 1 + a + b
    curvature = 1 + s * p / a
    linear = total * (1 + curvature) + 2
    floor = 2 * total * p / (linear + math.sqrt(linear**2 - 4 * curvature * total * p))
    return floor * math.exp(0.3 * offset * total / p)


def log_cost(s: float, c: float, a: float, b: float, tilt: float) -> float:
    """ln G in floats. Written around w - 1 and d - (A + B), as it is as small as 1e-11."""
    total, p = a + b, 1 + a + b
    widening = total / (math.sqrt(p) + 1) - tilt / math.sqrt(p)
    shortfall = widening * (2 + widening) + s * tilt**2 / a
    log_g = -total / 2 * math.log1p(-shortfall / total) - math.log1p(widening)
    return log_g + (log_mass(c * (1 + widening)) - p * log_mass(c))


def log_mass(c: float) -> float:
    """ln P(|N| ≤ c), for a standard normal N."""
    x = c / math.sqrt(2)
    return math.log1p(-math.erfc(x)) if c > 1 else math.log(math.erf(x))
