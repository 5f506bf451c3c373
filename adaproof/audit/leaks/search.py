"""Race experiments against one another, to find the one that leaks most, and its event."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from adaproof.audit.leaks.events import Score
from adaproof.audit.leaks.forecast import (
    Assessment,
    Choice,
    FinalTest,
    assess,
    choose,
    cut,
    reassess,
)
from adaproof.audit.leaks.learners import Learner, Runs
from adaproof.audit.leaks.outputs import Outputs, join
from adaproof.audit.leaks.sampling import Experiment, Sampler

_FEWEST_RUNS = 12
_SURVIVING = 3
_ENOUGH_FOR_TWO_RACES = 1500
# Once it has been assessed and has this many runs, an entrant keeps only so many learners.
_LEARNERS_KEPT = {3000: 4, 8000: 2}
_ENOUGH_TO_SETTLE_ON_A_LEARNER = 30_000
# The privacy loss at which a leak is easy to learn, yet still shaped like the true pair's.
_LEGIBLE_LOSS = 1.2
# Shares of the search. What is not spent goes to the final test.
_STRETCHED_RACE, _TRUE_RACE, _REFINING, _PLAYOFF = 0.55, 0.15, 0.18, 0.12
_WARY = 2.3


def stretch_for(epsilon: float, delta: float) -> int:
    """How many times further apart to push the inputs while learning: an odd number."""
    wanted = _LEGIBLE_LOSS * (3 if delta else 1) / max(epsilon, delta, 1e-3)
    return 2 * int(wanted / 2) + 1


@dataclass
class _Entrant:
    experiment: Experiment
    played: Experiment
    drawn: Outputs | None = None
    assessment: Assessment | None = None

    @property
    def promise(self) -> float:
        return -math.inf if self.assessment is None else self.assessment.promise

    def add(self, more: Outputs) -> Runs:
        self.drawn = more if self.drawn is None else join([self.drawn, more])
        return Runs(self.drawn)


@dataclass(frozen=True)
class Search:
    """One search for one kind of leak."""

    sampler: Sampler
    learners: Callable[[Runs, Sequence[Score]], list[Learner]]
    test: FinalTest

    def best(
        self, experiments: Sequence[Experiment], calls: int, stretch: int
    ) -> tuple[Experiment, Choice]:
        """Spend at most `calls`. The first experiments are those to keep when calls are few.

        A faint leak is easier to learn on inputs that are further apart than neighbours. That
        misleads when the leak is not smooth in the input, so the true pairs race too.
        """
        true = [_Entrant(one, one) for one in experiments]
        far = [(one, one.stretched(stretch)) for one in experiments if stretch > 1]
        stretched = [_Entrant(one, played) for one, played in far if played is not None]
        if not stretched or calls < _ENOUGH_FOR_TWO_RACES:
            plain, choice = self._race(true, calls, 1)
            return plain.experiment, choice

        plain, plain_choice = self._race(true, int(_TRUE_RACE * calls), 1)
        smooth, smooth_choice = self._race(stretched, int(_STRETCHED_RACE * calls), stretch)
        smooth_choice = self._refine(smooth.experiment, smooth_choice, calls, stretch)

        finalists = [smooth.experiment, plain.experiment]
        drawn = self.sampler.draw(finalists, int(_PLAYOFF * calls) // 4)
        smooth_runs, plain_runs = map(Runs, drawn)
        # Runs of true pairs are faint evidence, so a challenger's must be surer than usual.
        wary = replace(self.test, caution=_WARY)
        checked = replace(smooth_choice, promise=reassess(smooth_choice, smooth_runs, self.test))
        options = [
            (smooth.experiment, checked),
            (smooth.experiment, cut(smooth_choice.event.score, smooth_runs, wary, 1)),
            (plain.experiment, cut(plain_choice.event.score, plain_runs, wary, 1)),
        ]
        return max(options, key=lambda option: option[1].promise)

    def _refine(self, experiment: Experiment, choice: Choice, calls: int, stretch: int) -> Choice:
        """Set the threshold again with less stretch, if the leak is large enough to allow it."""
        less = stretch_for(choice.promise, self.test.delta)
        closer = experiment.stretched(less)
        if closer is None or not 1 < less < stretch / 2:
            return choice
        (both,) = self.sampler.draw([closer], int(_REFINING * calls) // 2)
        refined = cut(choice.event.score, Runs(both), self.test, less)
        return max(choice, refined, key=lambda one: one.promise)

    def _race(self, entrants: list[_Entrant], calls: int, stretch: int) -> tuple[_Entrant, Choice]:
        """Give each round the same calls, and keep the best third with the runs they have."""
        while len(entrants) > 1 and calls < 2 * _FEWEST_RUNS * len(entrants) * _rounds(entrants):
            entrants = entrants[:-1]
        per_round = calls // _rounds(entrants)
        while True:
            each = per_round // (2 * len(entrants))
            drawn = self.sampler.draw([entrant.played for entrant in entrants], each)
            if len(entrants) == 1:
                winner = entrants[0]
                runs = winner.add(drawn.pop())
                if winner.assessment is None or len(runs) < _ENOUGH_TO_SETTLE_ON_A_LEARNER:
                    winner.assessment = self._assess(winner, runs, stretch)
                return winner, choose(runs, winner.assessment, self.test, stretch)
            for entrant in entrants:
                entrant.assessment = self._assess(entrant, entrant.add(drawn.pop(0)), stretch)
            entrants.sort(key=lambda entrant: -entrant.promise)
            del entrants[_survivors(len(entrants)) :]

    def _assess(self, entrant: _Entrant, runs: Runs, stretch: int) -> Assessment:
        kept = [number for enough, number in _LEARNERS_KEPT.items() if len(runs) >= enough]
        if entrant.assessment is None or not kept:
            learners = self.learners(runs, entrant.experiment.guessed_scores())
        else:
            learners = entrant.assessment.learners[: min(kept)]
        return assess(runs, learners, self.test, stretch)


def _survivors(entrants: int) -> int:
    return math.ceil(entrants / _SURVIVING)


def _rounds(entrants: Sequence[_Entrant]) -> int:
    left, rounds = len(entrants), 1
    while left > 1:
        left, rounds = _survivors(left), rounds + 1
    return rounds
