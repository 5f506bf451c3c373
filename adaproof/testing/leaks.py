"""Search for neighbours and an event that break P[event | x] <= e^epsilon P[event | x'] + delta."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from adaproof._checks import require_plain
from adaproof.attacks.moves import Memory, Negate, Repeat, Spend, short_repr
from adaproof.attacks.programs import Program
from adaproof.attacks.query_kinds import KINDS, Statistical
from adaproof.audit.privacy.counts import NO_RUNS, Counts, PrivacyClaim
from adaproof.audit.privacy.event_search import FinalTest, best_event
from adaproof.audit.privacy.output_events import Views
from adaproof.audit.privacy.outputs import Outputs, encode
from adaproof.bench.search import search_and_judge
from adaproof.bench.targets import LoadedTarget, Refusal
from adaproof.bench.verdict import Finding, looks, runs_to_decide
from adaproof.reference.games import rounds

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_QUICK_RUNS = 24


@dataclass(frozen=True, repr=False)
class Neighbours:
    """Two samples in which one row is `old` and `new`, and the other rows cycle through `others`.

    The analyst `program` tries to tell them apart. The row that differs is the first, or the
    `last`.

    Examples
    --------
    >>> [x.tolist() for x in Neighbours(Program(3, (Repeat(),)), others=(2, 0)).samples(4)]
    [[0, 2, 0, 2], [1, 2, 0, 2]]
    """

    program: Program
    old: int = 0
    new: int = 1
    others: tuple[int, ...] = (0, 1)
    last: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "others", tuple(self.others))
        for row in (self.old, self.new, *self.others):
            require_plain("each row", row, 0, self.program.domain - 1, whole=True)
        if self.old == self.new or not self.others:
            raise ValueError("old and new must differ, and others must hold at least one row")

    def __repr__(self) -> str:
        return short_repr(self)

    def samples(self, n: int) -> list[NDArray[np.int64]]:
        shared = np.resize(self.others, n - 1)
        return [np.insert(shared, n - 1 if self.last else 0, row) for row in (self.old, self.new)]


def known_neighbours(kind: str) -> list[Neighbours]:
    """The worst case for added noise, and a case that cancels noise which is used twice."""
    return [
        Neighbours(Program(2, (Spend(Repeat()),), kind=kind), others=(1, 0, 1)),
        Neighbours(Program(2, (Spend(Negate()),), kind=kind), others=(1, 0, 1)),
    ]


Observe: TypeAlias = Callable[[Neighbours, int, np.random.Generator], Outputs]
"""The transcripts of so many games on each of the two samples, alternately."""


def transcripts(
    target: LoadedTarget, *, n: int, k: int, kind: type[Statistical] | None = None
) -> Observe:
    """The analyst's coins are the same in every game, so only the oracle's coins vary."""

    def observe(pair: Neighbours, runs: int, rng: np.random.Generator) -> Outputs:
        asking = (kind or KINDS[pair.program.kind])(pair.program.population(), n)

        def transcript(sample: Any) -> list[float]:
            analyst = pair.program.play(Memory(asking, k, np.random.default_rng(0)))
            answers = (answer for _, answer in rounds(target.answerer(sample, rng), analyst, k))
            given = takewhile(lambda answer: not isinstance(answer, Refusal), answers)
            return list(map(asking.read, given))

        return encode([transcript(sample) for sample in pair.samples(n) * runs])

    return observe


def search_for_leak(
    strategy: "SearchStrategy[Neighbours] | None",
    observe: Observe,
    *,
    epsilon: float,
    delta: float,
    runs: int,
    false_alarm: float,
    **options: Any,
) -> Finding:
    """The finding's values are epsilons at this `delta`. `runs` counts the games on each sample."""
    claim, test = PrivacyClaim(epsilon, delta), FinalTest(2 * runs, delta, false_alarm / 2)

    def score(pair: Neighbours, effort: int, seed: Sequence[int]) -> float:
        outputs = observe(pair, _QUICK_RUNS * effort, np.random.default_rng(seed))
        return math.exp(best_event(outputs, test)[2] - epsilon)

    def judge(pair: Neighbours, rng: np.random.Generator) -> Finding:
        event, likelier, _ = best_event(observe(pair, max(runs // 2, _QUICK_RUNS), rng), test)
        counts = NO_RUNS
        for size, error in looks(runs, false_alarm):
            outputs = observe(pair, size - int(counts.runs[0]), rng)
            sides = np.arange(len(outputs)) % 2
            counts += Counts.of(event.holds(Views(outputs)), outputs, sides, tossed=False)
            if (finding := counts.judge(likelier, claim, error)).violation:
                break

        def refutes(size: int, error: float) -> bool:
            scaled = replace(counts, hits=counts.hits * size / runs, runs=np.full(2, size))
            return scaled.judge(likelier, claim, error).violation

        needed = runs_to_decide(refutes, runs, error) if finding.inconclusive else None
        return replace(finding, adversary=pair, runs_to_decide=needed)

    return search_and_judge(strategy, score, judge, **options)
