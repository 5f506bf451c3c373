"""The binomial tail, and the Clopper-Pearson bounds that invert it.

A level is passed as its logarithm, since the gate's levels fall below the smallest float.
"""

import math
from decimal import Context, Decimal
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainccinv, betaincinv

from adaproof.bounds.bisection import boundary

Level: TypeAlias = Decimal | Fraction | float

_SAFETY = 1e-9  # far above the quantile routines' rounding error, and far below sampling error
_ROUNDING = 1e-14  # 45 units in the last place
_MIN_LOG_FOR_SCIPY = -70


def log_of(level: Level) -> float:
    """The natural logarithm of a level, rounded down far enough to split the level later.

    >>> round(log_of(Decimal("1e-1000")), 3)
    -2302.585
    """
    if not 0 < level < 1:
        raise ValueError(f"a level must be above 0 and below 1, not {level}")
    if isinstance(level, Decimal):
        log = size = float(level.ln(Context(prec=20)))
    else:
        top, bottom = map(math.log, level.as_integer_ratio())
        log, size = top - bottom, bottom
    return log - 100 * _ROUNDING * (1 + abs(size))


def clopper_pearson_lower(hits: ArrayLike, runs: ArrayLike, error: float) -> NDArray[np.float64]:
    """A bound that is above the binomial's probability with chance at most `error`.

    It takes arrays, and errors down to about 1e-30. `proportion_lower` takes any level.

    >>> print(f"{clopper_pearson_lower(10, 10, 0.05):.4f}")  # 0.05 ** (1 / 10)
    0.7411
    """
    hits, runs = np.asarray(hits, float), np.asarray(runs, float)
    bound = betaincinv(np.maximum(hits, _SAFETY), runs - hits + 1, error)
    return np.where(hits > 0, bound * (1 - _SAFETY), 0.0)


def clopper_pearson_upper(hits: ArrayLike, runs: ArrayLike, error: float) -> NDArray[np.float64]:
    """A bound that is below the binomial's probability with chance at most `error`."""
    hits, runs = np.asarray(hits, float), np.asarray(runs, float)
    bound = betainccinv(hits + 1, np.maximum(runs - hits, _SAFETY), error)
    return np.where(hits < runs, np.minimum(bound * (1 + _SAFETY), 1.0), 1.0)


def log_tail(hits: int, trials: int, rate: float) -> float:
    """An upper bound on log P(Binomial(trials, rate) >= hits), tight if hits exceed their mean.

    >>> round(log_tail(2000, 2000, 0.5) / math.log(2), 6)
    -2000.0
    """
    if hits <= trials * rate or hits == 0:
        return 0.0
    if rate <= 0:
        return -math.inf
    misses = trials - hits
    parts = (
        math.lgamma(trials + 1),
        -math.lgamma(hits + 1),
        -math.lgamma(misses + 1),
        hits * math.log(rate),
        misses * math.log1p(-rate),
    )
    # Each term is a falling fraction of the one before, so a geometric series covers the rest.
    steps = np.arange(min(misses, 6 * math.isqrt(trials) + 20) + 1)
    ratios = (misses - steps) / (hits + steps + 1) * (rate / (1 - rate))
    terms = np.cumprod(ratios)
    total = 1 + terms[:-1].sum() + terms[-1] / (1 - ratios[-1])
    return sum(parts) + math.log(total) + _ROUNDING * (sum(map(abs, parts)) + len(steps))


def proportion_lower(hits: int, trials: int, log_level: float) -> float:
    """The Clopper-Pearson lower bound at any level, checked against `log_tail`.

    >>> print(f"{proportion_lower(2000, 2000, -2000 * math.log(2)):.6f}")
    0.500000
    """
    if hits == 0:
        return 0.0
    if log_level > _MIN_LOG_FOR_SCIPY:
        bound = float(clopper_pearson_lower(hits, trials, math.exp(log_level)))
        if bound >= 0 and log_tail(hits, trials, bound) <= log_level:
            return bound
    return boundary(lambda rate: log_tail(hits, trials, rate) <= log_level, 0.0, hits / trials)


def proportion_upper(hits: int, trials: int, log_level: float) -> float:
    """The Clopper-Pearson upper bound at any level."""
    return min(math.nextafter(1 - proportion_lower(trials - hits, trials, log_level), 2), 1.0)


def proportion_interval(hits: int, trials: int, level: Level) -> tuple[float, float]:
    """The Clopper-Pearson interval, which misses with probability at most `level`.

    >>> print("%.4f %.4f" % proportion_interval(4400, 5000, 0.05))
    0.8707 0.8889
    """
    side = log_of(level) - math.log(2)
    return proportion_lower(hits, trials, side), proportion_upper(hits, trials, side)
