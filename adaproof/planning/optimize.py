"""Floating-point tools for tuning. Nothing that they return is trusted."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import erfc, erfcx, ndtri

from adaproof.planning.candidate import UNREACHABLE

_STEPS = (0.5, 0.25, 0.1)
_LONGEST_MOVE = 1.5

_SPACING = 0.01
_LOG_BELOW = np.log1p(-erfc(np.arange(_SPACING, 17, _SPACING) / math.sqrt(2)))


def nelder_mead(
    cost: Callable[[Sequence[float]], float], start: Sequence[float], precision: float = 1e-9
) -> list[float]:
    """Nelder-Mead. `cost` is a logarithm, and may overflow far from the optimum."""

    def finite_cost(point: Any) -> float:
        try:
            return cost(point.tolist())
        except (OverflowError, ValueError, ZeroDivisionError):
            return UNREACHABLE

    corners = [[x + 0.3 * (i == j) for j, x in enumerate(start)] for i in range(-1, len(start))]
    options = {"initial_simplex": corners, "xatol": math.inf, "fatol": precision, "maxfev": 3000}
    best: list[float] = minimize(
        finite_cost, start, method="Nelder-Mead", options=options
    ).x.tolist()
    return best


def argmin(cost: Callable[[float], float], low: float, high: float) -> float:
    """Where on [low, high] a function with one valley is least."""
    options = {"xatol": 1e-5}
    return float(minimize_scalar(cost, bounds=(low, high), method="bounded", options=options).x)


def best_whole(cost: Callable[[float], float], near: float) -> int:
    """The cheaper of the two whole numbers beside `near`."""
    return min(math.floor(near), math.ceil(near), key=cost)


def gaussian_delta(mu: float, epsilon: float) -> float:
    """The Gaussian privacy curve in floats, without cancellation when mu is tiny."""
    low, step = (epsilon / mu - mu / 2) / math.sqrt(2), mu / math.sqrt(2)
    if step > 1e-4:
        drop = erfcx(low) - erfcx(low + step)
    else:
        middle = low + step / 2
        drop = step * (2 / math.sqrt(math.pi) - 2 * middle * erfcx(middle))
    return math.exp(-low * low) * float(drop) / 2


def logistic(x: float) -> float:
    return 1 / (1 + math.exp(-x))


def normal_cut(tail: float) -> float:
    """The z with P(|N| > z) = tail."""
    return -float(ndtri(tail / 2))


def coordinate_descent(
    cost: Callable[[Sequence[float]], float], start: Sequence[float]
) -> list[float]:
    """Move each coordinate in turn to the vertex of a parabola through three costs.

    The coordinates must be offsets from a good guess, and nearly independent. The work is fixed, so
    the result moves smoothly with the problem, which the solver's search relies on.
    """
    point = list(start)
    for step in _STEPS:
        for i, value in enumerate(point):
            down, here, up = (
                cost([*point[:i], value + offset, *point[i + 1 :]]) for offset in (-step, 0, step)
            )
            move = step * (down - up) / (2 * max(down + up - 2 * here, 1e-12 * here))
            point[i] += min(max(move, -_LONGEST_MOVE), _LONGEST_MOVE)
    return point


def largest_cut(k: int, chance: float) -> float:
    """The point that the largest of k absolute standard normals passes with this chance."""
    return normal_cut(-math.expm1(math.log1p(-chance) / k))


def largest_mean(k: float) -> float:
    """The mean of the largest of k absolute standard normals, by the trapezoid rule."""
    return _SPACING * (0.5 - float(np.expm1(k * _LOG_BELOW).sum()))
