"""Find the experiment and the event whose final test is predicted to give the highest bound.

Experiments are compared by successive halving. Approximations are fine here: the bound that is
reported comes from exact confidence bounds on fresh runs.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from adaproof.audit.privacy.learners import Learner, Runs, value_learners
from adaproof.audit.privacy.output_events import Event, Score, evaluate
from adaproof.audit.privacy.outputs import Floats, Outputs, join
from adaproof.audit.privacy.sampling import Experiment, Sampler
from adaproof.bench.search import successive_halving

_MASSES = np.concatenate([[0.97, 0.9, 0.8, 0.7, 0.6], 0.5 * 0.8 ** np.arange(50)])
_TINY = 1e-300
_MIN_RUNS = 12
_SURVIVING = 3
_ENOUGH_FOR_TWO_RACES = 1500
# Once it has been validated and has this many runs, a candidate keeps only so many learners.
_LEARNERS_KEPT = {3000: 4, 8000: 2}
_ENOUGH_FOR_CAUTION = 8000  # runs after which a race that has no playoff ranks as one does
_ENOUGH_TO_SETTLE = 30_000  # runs after which the winner keeps its learner
# The privacy loss at which a leak is easy to learn, yet still shaped like the true pair's.
_LEARNABLE_LOSS = 1.2
# Shares of the search. What is not spent goes to the final test.
_STRETCHED_RACE, _PER_STRETCHED = (0.12, 0.55), 0.04
_TRUE_RACE, _BOTH_RACES, _REFINING, _PLAYOFF = 0.1, 0.7, 0.18, 0.12
_SLIGHT_CAUTION, _CHALLENGER_CAUTION = 0.3, 2.3


def _wilson(hits: Any, runs: Any, z: float) -> Any:
    """Wilson's binomial confidence bound: the upper one for z > 0, and the lower for z < 0."""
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
    distance: int = 1
    stretch: int = 1
    """The tested inputs are `distance` steps apart, and those seen in the search `stretch`."""

    def on(self, experiment: Experiment, stretch: int) -> "FinalTest":
        return replace(self, distance=experiment.distance, stretch=stretch)

    def predict(self, hits: Floats, runs: int) -> Floats:
        """The bound to expect, from hits [input, ...], the likelier first, in `runs` of both."""
        likelier = np.log(_wilson(hits[0], runs / 2, -self.caution))
        rarer = np.log(_wilson(hits[1] + 0.5, runs / 2, self.caution))
        # The tested inputs lie midway between the stretched ones: interpolate the logarithms.
        half = (likelier - rarer) * self.distance / (2 * self.stretch)
        middle, side = (likelier + rarer) / 2, self.runs / 2
        first, second = side * np.exp(middle + half), side * np.exp(middle - half)
        if self.delta == 0:
            share = _wilson(first, first + second, ndtri(self.error))
            return np.asarray((np.log(share) - np.log1p(-share)) / self.distance)
        z = ndtri(self.error / 2)
        excess = np.maximum(_wilson(first, side, z) - self.delta, _TINY)
        return np.asarray(np.log(excess / _wilson(second, side, -z)))

    def predict_both_ways(self, hits: Floats, runs: int) -> Floats:
        """Predicted bounds [likelier input, ...] from hits [input, ...]."""
        return self.predict(np.stack([hits, hits[::-1]], axis=1), runs)


@dataclass(frozen=True)
class Selection:
    """An event, the input (0 or 1) that makes it likelier, and the bound that it should give."""

    experiment: Experiment
    event: Event
    likelier: int
    predicted: float = -math.inf
    """With caution."""
    expected: float = -math.inf
    """With hardly any."""


def _varies(outputs: Outputs) -> bool:
    values, first = outputs.values, outputs.values[:1]
    return bool(
        (outputs.kinds != outputs.kinds[:1]).any() or ((values > first) | (values < first)).any()
    )


def _tail_counts(scores: Floats, second: NDArray[np.bool_]) -> tuple[Floats, Floats]:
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


@dataclass(frozen=True)
class CrossValidation:
    """The learners, best first on runs they have not seen, and the mass of the best's event."""

    predicted: float
    expected: float
    learners: list[Learner]
    mass: float

    def select(self, runs: Runs, test: FinalTest) -> tuple[Event, int, float]:
        """Learn again on all the runs. An event rarer than the validated one would overfit."""
        event, likelier, _ = _best_threshold(self.learners[0](runs), runs, test, self.mass / 1.5)
        return event, likelier, self.predicted


def _cross_validate(runs: Runs, learners: Sequence[Learner], test: FinalTest) -> CrossValidation:
    """Two-fold cross-validation: learn on each half of the runs, and count hits on the other."""
    if not _varies(runs.outputs):  # its sure bound of 0 must not beat a doubtful leak
        return CrossValidation(-np.inf, -np.inf, list(learners), 0)
    middle = len(runs) // 4 * 2
    halves = [Runs(runs.outputs[part]) for part in np.s_[:middle, middle:]]
    hits = np.zeros((2, len(learners), 2, len(_MASSES)))
    for seen, unseen in (halves, halves[::-1]):
        for place, learner in enumerate(learners):
            if score := learner(seen):
                hits[:, place] += _tail_counts(evaluate(score, unseen), unseen.second)[1]
    predictions = test.predict_both_ways(hits, len(runs))
    order = np.argsort(-predictions.max(axis=(0, 2, 3)), kind="stable")
    hits, predictions = hits[:, order[0]], predictions[:, order[0]]
    best = np.unravel_index(np.argmax(predictions), predictions.shape)
    expected = replace(test, caution=_SLIGHT_CAUTION).predict_both_ways(hits, len(runs))
    mass = float(hits.sum(axis=0)[best[1:]] / len(runs))
    ranked = [learners[at] for at in order]
    return CrossValidation(float(predictions[best]), float(expected[best]), ranked, mass)


def _best_threshold(
    score: Score, runs: Runs, test: FinalTest, min_mass: float = 0
) -> tuple[Event, int, float]:
    """The best event for a score, its likelier input, and the predicted bound."""
    thresholds, hits = _tail_counts(evaluate(score, runs), runs.second)
    predictions = test.predict_both_ways(hits, len(runs))
    predictions[:, hits.sum(axis=0) < min_mass * len(runs)] = -np.inf
    likelier, tail, mass = best = np.unravel_index(np.argmax(predictions), predictions.shape)
    event = Event(score, float(np.nan_to_num(thresholds[tail, mass])), bool(tail))
    return event, int(likelier), float(predictions[best])


def best_event(outputs: Outputs, test: FinalTest) -> tuple[Event, int, float]:
    """From runs of two inputs, alternately: an event, its likelier input, and its prediction."""
    runs = Runs(outputs)
    return _cross_validate(runs, value_learners(runs), test).select(runs, test)


def _checked(selection: Selection, runs: Runs, test: FinalTest, trusted: bool) -> Selection:
    """Clip a selection's predictions to what new runs of its inputs allow, or else show."""
    holds = selection.event.holds(runs)
    likelier = runs.second == selection.likelier
    hits = np.array([(holds & likelier).sum(), (holds & ~likelier).sum()], float)
    low, middle, high = (
        float(replace(test, caution=sign * test.caution).predict(hits, len(runs)))
        for sign in (1, 0, -1)
    )
    if not trusted:
        return replace(selection, predicted=low, expected=(low + middle) / 2)
    return replace(
        selection,
        predicted=min(max(selection.predicted, low), high),
        expected=min(selection.expected, (selection.expected + middle) / 2),
    )


def stretch_for(epsilon: float, delta: float) -> int:
    """How many times further apart to push the inputs while learning: an odd number."""
    wanted = _LEARNABLE_LOSS * (3 if delta else 1) / max(epsilon, delta, 1e-3)
    return 2 * int(wanted / 2) + 1


@dataclass(eq=False)
class _Candidate:
    """An experiment to test, the one that is `played` to learn about it, and the runs so far."""

    experiment: Experiment
    played: Experiment
    drawn: Outputs | None = None
    validation: CrossValidation | None = None

    def add(self, more: Outputs) -> Runs:
        self.drawn = more if self.drawn is None else join([self.drawn, more])
        return Runs(self.drawn, self.experiment.guessed_scores())


@dataclass(frozen=True)
class EventSearch:
    """One search for one kind of leak."""

    sampler: Sampler
    learners: Callable[[Runs], list[Learner]]
    test: FinalTest
    epsilon: float
    """The claim."""

    def best(self, experiments: Sequence[Experiment], calls: int, stretch: int) -> Selection | None:
        """Spend at most `calls`. The first experiments are those to keep when calls are few.

        A faint leak is easier to learn on inputs that are further apart than neighbours. That
        misleads when the leak is not smooth in the input, so the true pairs race too. There is no
        selection if every experiment is too slow.
        """
        experiments = [one for one in experiments if one not in self.sampler.dropped]
        true = [_Candidate(one, one) for one in experiments]
        far = [self._stretched(one, stretch) for one in experiments if stretch > 1]
        stretched = list({one.played: one for one in far if one is not None}.values())
        if not stretched or calls < _ENOUGH_FOR_TWO_RACES:
            return self._race(true, calls, 1, alone=True)

        share = float(np.clip(_PER_STRETCHED * len(stretched), *_STRETCHED_RACE))
        smooth = self._race(stretched, int(share * calls), stretch)
        if smooth is None:
            return self._race(true, int((1 - share) * calls), 1, alone=True)
        # Once the stretched inputs promise a violation, the true pairs are only a safeguard.
        refutes = smooth.predicted > self.epsilon
        rest = _TRUE_RACE if refutes else max(_BOTH_RACES - share, _TRUE_RACE)
        plain = self._race(true, int(rest * calls), 1)
        chained = smooth.experiment.distance > 1
        return self._playoff(self._refine(smooth, calls, stretch), plain, calls, chained)

    def _stretched(self, experiment: Experiment, stretch: int) -> _Candidate | None:
        """If delta is 0, a chain can itself be tested. Other stretched inputs only guide."""
        if self.test.delta == 0 and (chain := experiment.chain(stretch)):
            return _Candidate(chain, chain)
        played = experiment.stretched(stretch)
        return None if played is None else _Candidate(experiment, played)

    def _refine(self, selection: Selection, calls: int, stretch: int) -> Selection:
        """Set the threshold again with less stretch, if the leak is large enough to allow it."""
        less = stretch_for(selection.predicted, self.test.delta)
        closer = self._stretched(selection.experiment, less) if less < stretch / 2 else None
        if closer is None or closer.played == selection.experiment:
            return selection
        (both,) = self.sampler.draw([closer.played], int(_REFINING * calls) // 2)
        if both is None:
            return selection
        test = self.test.on(closer.experiment, less)
        cut = _best_threshold(selection.event.score, Runs(both), test)
        refined = Selection(closer.experiment, *cut, selection.expected)
        return max(selection, refined, key=lambda one: one.predicted)

    def _playoff(
        self, smooth: Selection, plain: Selection | None, calls: int, chained: bool
    ) -> Selection | None:
        """Choose between the two races' winners, on new runs of the inputs to be tested."""
        each, options = int(_PLAYOFF * calls) // 4, []
        for finalist in filter(None, (smooth, plain)):
            test = self.test.on(finalist.experiment, finalist.experiment.distance)
            # These runs are faint evidence, so a challenger's must be surer than usual.
            wary = replace(test, caution=_CHALLENGER_CAUTION)
            for runs in map(Runs, filter(None, self.sampler.draw([finalist.experiment], each))):
                cut = _best_threshold(finalist.event.score, runs, wary)
                options.append(Selection(finalist.experiment, *cut, expected=cut[2]))
                # Beside a chain's, a single step's figures are noisy, and its winner was lucky.
                trusted = test.distance > 1 or not chained
                options.append(_checked(finalist, runs, test, trusted))
        return max(options, key=self._merit, default=None)

    def _merit(self, one: Selection | CrossValidation) -> tuple[bool, float]:
        """A higher bound that is sure to fall short is worth less than a chance to refute."""
        return max(one.predicted, one.expected) > self.epsilon, one.predicted

    def _race(
        self, field: list[_Candidate], calls: int, stretch: int, alone: bool = False
    ) -> Selection | None:
        """Give each round the same calls, and keep the best third, until one is left.

        Ranking with caution favours common events, and the worst leaks are in rare ones. But
        without it a rare event that was lucky wins, so a race that decides `alone` ends with it.
        """
        size = len(field)
        while size > 1 and calls < 2 * _MIN_RUNS * size * len(_round_sizes(size)):
            size -= 1
        sizes = _round_sizes(size)
        rounds = [(size, max(calls // len(sizes) // (2 * size), 2)) for size in sizes]

        def rank(candidate: _Candidate, more: Outputs) -> Any:
            validation = self._validate(candidate, runs := candidate.add(more), stretch)
            cautious = alone and len(runs) >= _ENOUGH_FOR_CAUTION
            return self._merit(validation) if cautious else validation.expected

        def score(candidates: Sequence[_Candidate], each: int) -> list[Any]:
            drawn = self.sampler.draw([one.played for one in candidates], each)
            return [more and rank(one, more) for one, more in zip(candidates, drawn, strict=True)]

        if not (finalists := successive_halving(field, score, rounds)):
            return None
        winner = finalists[0]
        (more,) = self.sampler.draw([winner.played], rounds[-1][1])
        if more is None:
            return None
        runs, validation = winner.add(more), winner.validation
        if validation is None or len(runs) < _ENOUGH_TO_SETTLE:
            validation = self._validate(winner, runs, stretch)
        chosen = validation.select(runs, self.test.on(winner.experiment, stretch))
        return Selection(winner.experiment, *chosen, validation.expected)

    def _validate(self, candidate: _Candidate, runs: Runs, stretch: int) -> CrossValidation:
        kept = [number for enough, number in _LEARNERS_KEPT.items() if len(runs) >= enough]
        if candidate.validation is None or not kept:
            learners = self.learners(runs)
        else:
            learners = candidate.validation.learners[: min(kept)]
        test = self.test.on(candidate.experiment, stretch)
        candidate.validation = _cross_validate(runs, learners, test)
        return candidate.validation


def _round_sizes(field: int) -> list[int]:
    return [field, *_round_sizes(math.ceil(field / _SURVIVING))] if field > 1 else [1]
