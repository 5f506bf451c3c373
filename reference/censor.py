"""The bounded censor of Figure 5."""

from collections.abc import Callable
from enum import Enum
from fractions import Fraction

from adaproof.reference.budget import Budget
from adaproof.reference.parameters import require_positive, require_whole
from adaproof.reference.samples import Sample


class Verdict(Enum):
    """The answers of Definition 3.5."""

    TOP = "top"  # |q(P)| > alpha/2
    BOTTOM = "bottom"  # |q(P)| <= alpha
    STAR = "star"  # TOP has been said c times


class BoundedCensor:
    """Says whether each of `k` queries is far from 0, until it has said so `c` times.

    It uses no noise: so few transcripts are possible that a union bound covers them all
    (Theorem 3.7). A query is any function from the whole sample to a number.

    >>> censor = BoundedCensor([3, 4], alpha=4, c=1, k=3)
    >>> [censor.answer(query).value for query in (min, max, min)]
    ['bottom', 'top', 'star']
    """

    def __init__(self, sample: Sample, *, alpha: Fraction | float, c: int, k: int) -> None:
        require_positive(alpha=alpha)
        require_whole(c=c)
        self._sample, self._c, self._budget = sample, c, Budget(k)
        self._cut = 3 * Fraction(alpha) / 4
        self._tops = 0

    def answer(self, query: Callable[[Sample], Fraction | float]) -> Verdict:
        self._budget.spend()
        if self._tops >= self._c:
            return Verdict.STAR
        if -self._cut <= query(self._sample) <= self._cut:  # NaN fails this too
            return Verdict.BOTTOM
        self._tops += 1
        return Verdict.TOP
