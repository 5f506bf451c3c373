"""The power of the sign test, summed over the binomial counts."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.special import betainc, gammaln, xlog1py, xlogy

from adaproof._checks import MIN_SHARE
from adaproof._text import round_up
from adaproof.bounds.bisection import boundary, least_count
from adaproof.intervals.binomial import Level, log_of, log_tail

_SEVEN_DIGITS = 2**29  # floats this many apart agree to about seven digits
_SPREADS = 5  # counts of disagreements further from their mean are taken to fail


class SignTest:
    """The test of "the new model is better" on `rows` rows, of which a share `disagreement` are
    expected to be right for one model only.

    >>> print(f"{SignTest(1035, 0.05, math.log(0.025)).power(0.02):.3f}")
    0.800
    """

    def __init__(self, rows: int, disagreement: float, log_level: float) -> None:
        mean = rows * disagreement
        reach = _SPREADS * (math.sqrt(mean * (1 - disagreement)) + 2)
        fewest = max(math.floor(mean - reach), math.floor(-log_level / math.log(2) + 1e-6) + 1)
        counts = np.arange(fewest, min(math.ceil(mean + reach), rows) + 1)
        others = rows - counts
        self._chances = np.exp(
            gammaln(rows + 1)
            - gammaln(counts + 1)
            - gammaln(others + 1)
            + xlogy(counts, disagreement)
            + xlog1py(others, -disagreement)
        )
        self._disagreement, self._counts = disagreement, counts
        self._needed = wins_needed(fewest, len(counts), log_level)

    def power(self, gain: float) -> float:
        """The chance of a pass, if the new model's accuracy is higher by `gain`."""
        share = min((1 + gain / self._disagreement) / 2, 1.0)
        passes = betainc(self._needed, self._counts - self._needed + 1, share)
        return min(float(self._chances @ passes), 1.0)


def smallest_gain(
    rows: int, level: Level, disagreement: float = 0.05, power: float = 0.8
) -> float | None:
    """The least gain in accuracy that passes with this power, rounded up. None if none does.

    >>> smallest_gain(10_000, 0.025), smallest_gain(100, 0.025)
    (0.006355, None)
    """
    test = SignTest(rows, disagreement, log_of(level))
    if test.power(disagreement) < power:
        return None
    least = boundary(
        lambda gain: test.power(gain) >= power, disagreement, float(MIN_SHARE), gap=_SEVEN_DIGITS
    )
    return min(float(round_up(least, 4)), disagreement)


def wins_needed(first: int, length: int, log_level: float) -> NDArray[np.int64]:
    """The fewest wins that pass, for `length` counts of disagreements from `first` on.

    Winning all of `first` must pass. One more disagreement needs at most one more win, so the tail
    and its first term follow by Pascal's rule. They are kept as multiples of the level.
    """
    needed = np.empty(length, np.int64)
    if length == 0:
        return needed
    wins = least_count(lambda w: log_tail(w, first, 0.5) <= log_level, limit=first) or first
    tail = math.exp(log_tail(wins, first, 0.5) - log_level)
    ways = math.lgamma(first + 1) - math.lgamma(wins + 1) - math.lgamma(first - wins + 1)
    term = math.exp(ways - first * math.log(2) - log_level)
    for count in range(first, first + length):
        needed[count - first] = wins
        tail += term * wins / (count - wins + 1) / 2
        term *= (count + 1) / (count + 1 - wins) / 2
        if tail > 1:
            tail -= term
            term *= (count + 1 - wins) / (wins + 1)
            wins += 1
    return needed
