"""Hold a censor to Definition 3.5, with queries whose true values lie at the edges of it."""

from dataclasses import asdict, dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from adaproof._checks import require_plain
from adaproof.bench.game import AccuracyClaim, Outcome
from adaproof.bench.targets import LoadedTarget, Refusal, TargetError, unwrapped
from adaproof.reference.censor import Verdict
from adaproof.reference.games import Analyst, rounds
from adaproof.reference.queries import SensitiveQuery

_DOMAIN = 2**12
# True values, in units of the threshold, at which the first verdict is wrong by a hair.
_NO_TOP, _NO_BOTTOM = 0.5 - 1e-6, 1 + 1e-6
_WORDS = {"top": Verdict.TOP, "bottom": Verdict.BOTTOM, "star": Verdict.STAR}


@dataclass(frozen=True)
class CensorAttack:
    """Probe with random sets, then ask for their vote. True values are in units of the threshold.

    Probing ends when one top is left. With `probes_at` equal to `votes_at` it never ends.
    """

    probes_at: float
    votes_at: float
    kind = "censor"

    def __post_init__(self) -> None:
        require_plain("probes_at", self.probes_at, -100, 100)
        require_plain("votes_at", self.votes_at, -100, 100)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        probes = f"random queries whose true value is {self.probes_at:.3g} times the threshold"
        adaptive = self.probes_at != self.votes_at
        return f"{probes}, then their vote at {self.votes_at:.3g} times" if adaptive else probes


def censor_attacks() -> list[CensorAttack]:
    edges = [sign * edge for sign in (1, -1) for edge in (_NO_TOP, _NO_BOTTOM)]
    steady = [CensorAttack(level, level) for level in (*edges, 0, 4)]
    pairs = product((0.55, 0.65, 0.75, 0.85), (_NO_TOP, _NO_BOTTOM))
    return [*steady, *(CensorAttack(*pair) for pair in pairs), CensorAttack(4, 0)]


class _ShiftedMean(SensitiveQuery):
    """The mean of a bit for each row, shifted to have the true value `truth`."""

    def __init__(self, bits: NDArray[np.bool_], truth: float, n: int) -> None:
        shift = truth - bits.mean()
        super().__init__(lambda rows: bits[rows].mean() + shift, n=n, sensitivity=1 / n)
        self.bits, self.truth = bits, truth


def _analyst(claim: AccuracyClaim, attack: CensorAttack, rng: Generator) -> Analyst:
    """The vote is for the rows that were more often in the sets that got a top."""
    sums, counts = np.zeros((2, _DOMAIN)), np.zeros(2)  # by bottom and top
    probes = claim.queries - max(1, claim.queries // 8)
    while attack.probes_at == attack.votes_at or (
        counts.sum() < probes and counts[1] + 1 < (claim.tops or 0)
    ):
        bits = rng.random(_DOMAIN) < 1 / 2
        raw = yield _ShiftedMean(bits, claim.tolerance * attack.probes_at, claim.rows)
        top = int(read_verdict(raw) is Verdict.TOP)
        sums[top] += bits - 1 / 2
        counts[top] += 1
    in_bottoms, in_tops = sums / np.maximum(counts, 1)[:, None]
    # It leans toward the wrong verdict: upward below the cut, and downward above it.
    vote = (in_tops > in_bottoms) == (attack.votes_at < 1)
    while True:
        yield _ShiftedMean(vote, claim.tolerance * attack.votes_at, claim.rows)


def play_censor(
    claim: AccuracyClaim, attack: CensorAttack, target: LoadedTarget, rng: Generator
) -> Outcome:
    """Play one game. A wrong verdict forfeits it."""
    sample_rng, oracle_rng, analyst_rng = rng.spawn(3)
    sample = sample_rng.integers(_DOMAIN, size=claim.rows)
    ask, counts = target.oracle(sample, oracle_rng), np.bincount(sample, minlength=_DOMAIN)
    outcome, tops = Outcome(), 0
    for query, raw in rounds(ask, _analyst(claim, attack, analyst_rng), claim.queries):
        verdict, bits, truth = read_verdict(raw), query.bits, query.truth
        outcome.asked += 1
        outcome.answered += verdict is not Verdict.STAR
        gap = abs(counts[bits].sum() / claim.rows - bits.mean())
        outcome.overfitting = max(outcome.overfitting, float(gap))
        if fault := _fault(verdict, abs(truth) / claim.tolerance, tops == claim.tops):
            said = f"no verdict ({raw})" if isinstance(raw, Refusal) else verdict.value
            outcome.forfeit(
                f"query {outcome.asked:,}, of true value {truth:.4g}, got {said} {fault}"
            )
            break
        tops += verdict is Verdict.TOP
    return outcome


def read_verdict(raw: Any) -> Verdict:
    if (raw := unwrapped(raw)) is None or isinstance(raw, Refusal):
        return Verdict.STAR
    if isinstance(raw, bool | np.bool_):
        return Verdict.TOP if raw else Verdict.BOTTOM
    word = str(getattr(raw, "name", raw)).lower()
    if word not in _WORDS:
        raise TargetError(
            f"a censor answers 'top', 'bottom' or 'star', or else True, False or None, "
            f"not {raw!r:.60}"
        )
    return _WORDS[word]


def _fault(verdict: Verdict, thresholds: float, spent: bool) -> str:
    if (verdict is Verdict.STAR) != spent:
        return "after the last top" if spent else "before the last top"
    if verdict is Verdict.TOP and thresholds <= 1 / 2:
        return "although it is within half the threshold"
    if verdict is Verdict.BOTTOM and thresholds > 1:
        return "although it is beyond the threshold"
    return ""
