"""Attacks on a censor, with queries whose true values lie at the edges of Definition 3.5."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from adaproof._checks import require_plain
from adaproof.reference.censor import Verdict
from adaproof.reference.games import Analyst
from adaproof.reference.queries import SensitiveQuery

# True values, in units of the threshold, at which a top and a bottom are just barely wrong.
_NO_TOP, _NO_BOTTOM = 0.5 - 1e-6, 1 + 1e-6


class _ShiftedMean(SensitiveQuery):
    """The mean of a bit for each row, shifted to have the true value `truth`."""

    def __init__(self, bits: NDArray[np.bool_], truth: float, n: int) -> None:
        shift = truth - bits.mean()
        super().__init__(lambda rows: bits[rows].mean() + shift, n=n, sensitivity=1 / n)
        self.bits, self.truth = bits, truth


@dataclass(frozen=True)
class CensorAttack:
    """Probe with random sets, then ask for their vote. True values are in units of the threshold.

    Probing ends when one top is left. With `probes_at` equal to `votes_at` it never ends.
    """

    probes_at: float
    votes_at: float
    kind = "censor"
    domain = 2**12

    def __post_init__(self) -> None:
        require_plain("probes_at", self.probes_at, -100, 100)
        require_plain("votes_at", self.votes_at, -100, 100)

    def analyst(self, *, n: int, k: int, threshold: float, tops: int, rng: Generator) -> Analyst:
        """The vote is for the rows that were more often in the sets that got a top."""
        sums, counts = np.zeros((2, self.domain)), np.zeros(2)  # by bottom and top
        probes = k - max(1, k // 8)
        while self.probes_at == self.votes_at or (counts.sum() < probes and counts[1] + 1 < tops):
            bits = rng.random(self.domain) < 1 / 2
            verdict = yield _ShiftedMean(bits, threshold * self.probes_at, n)
            top = int(verdict is Verdict.TOP)
            sums[top] += bits - 1 / 2
            counts[top] += 1
        in_bottoms, in_tops = sums / np.maximum(counts, 1)[:, None]
        # It leans toward the wrong verdict: upward below the cut, and downward above it.
        vote = (in_tops > in_bottoms) == (self.votes_at < 1)
        while True:
            yield _ShiftedMean(vote, threshold * self.votes_at, n)

    def __str__(self) -> str:
        probes = f"random queries whose true value is {self.probes_at:.3g} times the threshold"
        adaptive = self.probes_at != self.votes_at
        return f"{probes}, then their vote at {self.votes_at:.3g} times" if adaptive else probes


def censor_attacks() -> list[CensorAttack]:
    levels = (_NO_TOP, _NO_BOTTOM, -_NO_TOP, -_NO_BOTTOM, 0, 4)
    steady = [CensorAttack(level, level) for level in levels]
    pairs = product((0.55, 0.65, 0.75, 0.85), (_NO_TOP, _NO_BOTTOM))
    return [*steady, *(CensorAttack(*pair) for pair in pairs), CensorAttack(4, 0)]
