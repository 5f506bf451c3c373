"""Exact (Clopper-Pearson) binomial limits, and the limit on epsilon that follows from them."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import betainccinv, betaincinv

# Far above the quantile routines' rounding error, and far below any sampling error.
_SAFETY = 1e-9


def lower_limit(hits: ArrayLike, runs: ArrayLike, error: float) -> NDArray[np.float64]:
    """A limit that is above the true probability with chance at most `error`.

    >>> print(f"{lower_limit(10, 10, 0.05):.4f}")  # 0.05 ** (1 / 10)
    0.7411
    """
    hits, runs = np.asarray(hits, float), np.asarray(runs, float)
    limit = betaincinv(np.maximum(hits, _SAFETY), runs - hits + 1, error)
    return np.where(hits > 0, limit * (1 - _SAFETY), 0.0)


def upper_limit(hits: ArrayLike, runs: ArrayLike, error: float) -> NDArray[np.float64]:
    """A limit that is below the true probability with chance at most `error`."""
    hits, runs = np.asarray(hits, float), np.asarray(runs, float)
    limit = betainccinv(hits + 1, np.maximum(runs - hits, _SAFETY), error)
    return np.where(hits < runs, np.minimum(limit * (1 + _SAFETY), 1.0), 1.0)


def epsilon_limit(
    hits: ArrayLike, runs: ArrayLike, delta: float, error: float
) -> NDArray[np.float64]:
    """A limit that is above the true epsilon at this delta with chance at most `error`.

    `hits` and `runs` are pairs: an event's counts on the input that it favours, and on the other.
    Both must be chosen before the runs. The limit is -inf if the hits do not exceed delta.
    """
    hits, runs = np.asarray(hits), np.asarray(runs)
    excess = np.maximum(lower_limit(hits[0], runs[0], error / 2) - delta, 0)
    with np.errstate(divide="ignore"):
        return np.log(excess / upper_limit(hits[1], runs[1], error / 2))
