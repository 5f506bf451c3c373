"""Choose the event whose final test is forecast to give the highest bound.

Approximations are fine here: the bound that is reported comes from exact limits on fresh runs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from adaproof.audit.leaks.events import Event, Score, evaluate
from adaproof.audit.leaks.learners import Learner, Runs
from adaproof.audit.leaks.outputs import Floats, Outputs

_MASSES = np.concatenate([[0.97, 0.9, 0.8, 0.7, 0.6], 0.5 * 0.8 ** np.arange(50)])
_TINY = 1e-300


def _wilson(hits: Any, runs: Any, z: float) -> Any:
    """An approximate binomial limit: the upper one for z > 0, and the lower for z < 0."""
    runs = np.maximum(runs, _TINY)
    spread = np.sqrt(np.maximum(hits * (1 - hits / runs), 0) + z * z / 4)
    return np.clip((hits + z * z / 2 + z * spread) / (runs + z * z), _TINY, 1)


@dataclass(frozen=True)
class FinalTest:
    """The test that the search prepares for."""

    runs: int
    delta: float
    error: float
    caution: float = 1.5
    """Standard errors by which the counts seen in the search are made less favourable."""

    def forecast(self, hits: Floats, runs: float, stretch: float) -> Floats:
        """The bound to expect. `hits` is [input, ...], the likelier first, in `runs` of each."""
        likelier = np.log(_wilson(hits[0], runs, -self.caution))
        rarer = np.log(_wilson(hits[1] + 0.5, runs, self.caution))
        # The true pair lies midway between the stretched inputs: interpolate the logarithms.
        middle, half = (likelier + rarer) / 2, (likelier - rarer) / (2 * stretch)
        side = self.runs / 2
        first, second = side * np.exp(middle + half), side * np.exp(middle - half)
        if self.delta == 0:
            share = _wilson(first, first + second, ndtri(self.error))
            return np.asarray(np.log(share) - np.log1p(-share))
        z = ndtri(self.error / 2)
        excess = np.maximum(_wilson(first, side, z) - self.delta, _TINY)
        return np.asarray(np.log(excess / _wilson(second, side, -z)))


@dataclass(frozen=True)
class Choice:
    """An event, the input (0 or 1) that makes it likelier, and the bound that it promises."""

    event: Event
    likelier: int
    promise: float


def _varies(outputs: Outputs) -> bool:
    first = outputs.values[:1]
    return bool(
        (outputs.kinds != outputs.kinds[:1]).any() or (abs(outputs.values - first) > 0).any()
    )


def _cuts(scores: Floats, second: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Thresholds [tail, mass] that cut off each mass, and the hits [input, tail, mass]."""
    known = ~np.isnan(scores)
    pooled = np.sort(scores.compress(known))
    if not len(pooled):
        return np.zeros((2, len(_MASSES))), np.zeros((2, 2, len(_MASSES)))
    depths = np.minimum((_MASSES * len(scores)).astype(int), len(pooled) - 1)
    thresholds = np.array([pooled[depths], pooled[-1 - depths]])

    def within(ordered: Floats) -> Floats:
        lower = np.searchsorted(ordered, thresholds[0], "right")
        return np.array([lower, len(ordered) - np.searchsorted(ordered, thresholds[1])], float)

    of_second = within(np.sort(scores.compress(known & second)))
    return thresholds, np.array([within(pooled) - of_second, of_second])


def _either_way(hits: Floats, runs: int, test: FinalTest, stretch: float) -> Floats:
    """Forecasts [likelier input, ...] from hits [input, ...]."""
    both = np.stack([hits, hits[::-1]], axis=1)
    return test.forecast(both, runs / 2, stretch)


@dataclass(frozen=True)
class Assessment:
    """The learners, best first on runs they have not seen, and the mass of the best's event."""

    promise: float
    learners: list[Learner]
    mass: float


def assess(
    runs: Runs, candidates: Sequence[Learner], test: FinalTest, stretch: float
) -> Assessment:
    """Learn on each half of the runs, and count hits on the other."""
    if not _varies(runs.outputs):  # its sure bound of 0 must not beat a doubtful leak
        return Assessment(-np.inf, list(candidates), 0)
    middle = len(runs) // 4 * 2
    halves = [Runs(runs.outputs[part]) for part in np.s_[:middle, middle:]]
    hits = np.zeros((2, len(candidates), 2, len(_MASSES)))
    for seen, unseen in (halves, halves[::-1]):
        for place, learner in enumerate(candidates):
            if score := learner(seen):
                hits[:, place] += _cuts(evaluate(score, unseen), unseen.second)[1]
    forecasts = _either_way(hits, len(runs), test, stretch)
    order = np.argsort(-forecasts.max(axis=(0, 2, 3)), kind="stable")
    best = forecasts[:, order[0]].max(axis=0)
    share = hits[:, order[0]].sum(axis=0).flat[np.argmax(best)] / len(runs)
    return Assessment(float(best.max()), [candidates[at] for at in order], float(share))


def cut(score: Score, runs: Runs, test: FinalTest, stretch: float, least_mass: float = 0) -> Choice:
    """The best threshold, tail and direction for a score."""
    scores = evaluate(score, runs)
    thresholds, hits = _cuts(scores, runs.second)
    forecasts = _either_way(hits, len(runs), test, stretch)
    forecasts[:, hits.sum(axis=0) < least_mass * len(runs)] = -np.inf
    likelier, tail, mass = best = np.unravel_index(np.argmax(forecasts), forecasts.shape)
    threshold = float(np.nan_to_num(thresholds[tail, mass]))
    return Choice(Event(score, threshold, bool(tail)), int(likelier), float(forecasts[best]))


def choose(runs: Runs, assessment: Assessment, test: FinalTest, stretch: float) -> Choice:
    """Learn again on all the runs. Smaller events than the assessed one would be overfitted."""
    choice = cut(assessment.learners[0](runs), runs, test, stretch, assessment.mass / 1.5)
    return Choice(choice.event, choice.likelier, assessment.promise)


def reassess(choice: Choice, runs: Runs, test: FinalTest) -> float:
    """A promise made on stretched inputs, held within what runs of the true pair allow."""
    holds = choice.event.holds(runs)
    likelier = runs.second == choice.likelier
    hits = np.array([(holds & likelier).sum(), (holds & ~likelier).sum()], float)
    hopeful = replace(test, caution=-test.caution)
    low, high = (one.forecast(hits, len(runs) / 2, 1) for one in (test, hopeful))
    return float(np.clip(choice.promise, low, high))
