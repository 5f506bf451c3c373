"""Bisection over floats and whole numbers. Each returns only a point that has passed the test."""

import struct
from collections.abc import Callable
from functools import cache


def _rank(value: float) -> int:
    """Nonnegative floats are in the order of their bit patterns."""
    rank: int = struct.unpack("<q", struct.pack("<d", value))[0]
    return rank


def _unrank(rank: int) -> float:
    value: float = struct.unpack("<d", struct.pack("<q", rank))[0]
    return value


def boundary(holds: Callable[[float], bool], safe: float, unsafe: float, *, gap: int = 1) -> float:
    """Move from `safe` towards `unsafe` while `holds`, to within `gap` floats of where it fails.

    Both ends are nonnegative, and the caller vouches for `safe`. It takes at most 63 tests.

    >>> boundary(lambda root: root * root >= 9, 1e300, 0.0)
    3.0
    """
    good, bad = _rank(safe), _rank(unsafe)
    while abs(good - bad) > gap:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if holds(_unrank(middle)) else (good, middle)
    return _unrank(good)


def least_count(
    holds: Callable[[int], bool], *, limit: int, start: int = 1, step: int = 1
) -> int | None:
    """A count from 1 to `limit` that `holds`, while one less does not. None if `limit` fails.

    It is the least, if every count above one that holds does too. The search moves out from the
    guess `start`, by a `step` that doubles each time, and then bisects.

    >>> least_count(lambda n: n * n >= 50, limit=100), least_count(lambda n: n > 100, limit=100)
    (8, None)
    """
    passes = cache(lambda count: count > 0 and holds(count))
    high = min(start, limit)
    low = max(high - step, 0)
    while not passes(high):
        if high == limit:
            return None
        low, high, step = high, min(high + step, limit), 2 * step
    while passes(low):
        low, high, step = max(low - 2 * step, 0), low, 2 * step
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle + 1, high)
    return high
