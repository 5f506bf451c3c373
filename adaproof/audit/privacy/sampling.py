"""Run experiments on the target within the calls and time allowed, and check their independence."""

import math
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate, starmap
from statistics import median_low
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.random import Generator
from scipy.special import gammaln

from adaproof.audit.privacy.counts import NO_RUNS, Counts, Sides
from adaproof.audit.privacy.output_events import Event, Score, Views
from adaproof.audit.privacy.outputs import Floats, Outputs, join, whole_numbers
from adaproof.bench.runner import Runner
from adaproof.bench.targets import LoadedTarget, TargetError
from adaproof.bench.watchdog import Chunk
from adaproof.parallel import chunk_sizes

_MAX_CHUNK, _CELLS_PER_CHUNK = 20_000, 400_000
_MAX_RUNS_KEPT, _MAX_CELLS_KEPT = 400_000, 4_000_000
_SLOWDOWN, _HARMLESS_SECONDS, _SLACK_SECONDS = 10, 60, 2
_SPARE_TIME = 0.85  # the share of the time left that a plan may fill
_MAX_SEARCH_RATE = 50_000  # runs a second that the learners keep up with
_FINGERPRINTED = 1000
_HEAD = 128
# Chance coincidences between two chunks are rarer than 2 ** -_SURPRISE.
_SURPRISE = 60
_Job = tuple[Sequence["Experiment"], int]


class Experiment(ABC):
    """Two neighbouring inputs, and a way to get the target's output on either."""

    kind: ClassVar[str]
    distance: int = 1
    """The steps between neighbours that join the inputs. Only a `chain` has more than one."""

    @abstractmethod
    def run(self, target: LoadedTarget, sides: Sides, rng: Generator) -> Outputs:
        """One output for each of `sides`, which names an input by 0 or 1."""

    @abstractmethod
    def stretched(self, factor: int) -> Self | None:
        """The inputs pushed `factor` (an odd number) times further apart, if they can be."""

    def chain(self, distance: int) -> Self | None:
        """Inputs `distance` (an odd number) steps apart, if the claim covers every step."""
        return None

    def guessed_scores(self) -> list[Score]:
        """Scores that follow from the design, and so need no runs to learn."""
        return []

    @abstractmethod
    def describe(self) -> list[str]:
        """Lines for a person."""

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """The witness's fields."""

    @property
    def steps(self) -> int:
        """How many times one run may call the target's code."""
        return 1

    @property
    def witness_version(self) -> int:
        return 1

    @abstractmethod
    def source(self) -> str:
        """Python that defines `run(side, runs)`, for the helpers of `pytest_case`."""


class Sampler:
    """Spends an audit's calls. Until the final test, it drops experiments that cost too much."""

    def __init__(self, runner: Runner, calls: int) -> None:
        self.runner, self.calls, self._max_calls = runner, calls, calls
        self.width = 1
        """The most items that an output has had."""
        self.saw_randomness = self.saw_fractions = False
        self.dropped: list[Experiment] = []
        self._usual_seconds = math.inf

    @property
    def left(self) -> int:
        return max(self.calls - self.runner.calls, 0)

    def draw(self, experiments: Sequence[Experiment], each: int) -> list[Outputs | None]:
        """For every experiment, `each` runs of both inputs, alternately; or None, if dropped."""
        sizes = [2 * size for size in chunk_sizes(each, self.chunk // 2)]
        parts: dict[Experiment, list[Outputs]] = {one: [] for one in experiments}
        for stage in (sizes[:1], sizes[1:]):  # so that a slow experiment wastes only one chunk
            jobs = [([one], size) for one in parts if one not in self.dropped for size in stage]
            for chunk, ((one,), _) in zip(self._run(jobs, inputs=2), jobs, strict=True):
                parts[one] += chunk.result or []
        return [
            None if one in self.dropped else self._note(join(parts[one]), step=2)
            for one in experiments
        ]

    def draw_first(self, experiments: Sequence[Experiment], each: int) -> list[Outputs | None]:
        """`each` runs of the first input of every experiment; or None, if it is dropped."""
        together = 1 + len(experiments) // 32
        groups = [experiments[at : at + together] for at in range(0, len(experiments), together)]
        chunks = self._run([(group, each * len(group)) for group in groups])
        return [
            outputs and self._note(outputs)
            for chunk, group in zip(chunks, groups, strict=True)
            for outputs in chunk.result or [None] * len(group)
        ]

    def probe(self, experiment: Experiment, each: int) -> Outputs | None:
        """A few runs of a first input; or None if it is slow, or if a larger one might well be."""
        (chunk,) = self._run([([experiment], each)])
        if chunk.cpu_seconds > _SLACK_SECONDS / 10 + _SLOWDOWN * each * self._usual_seconds:
            self.dropped.append(experiment)
        return None if experiment in self.dropped else cast(Outputs, chunk.result[0])

    def time_runs(self, experiments: Sequence[Experiment]) -> None:
        """Learn what a run usually costs, from two runs of the first input of each experiment.

        So no large batch is asked for before an output's size is known.
        """
        seconds = []
        for one in experiments:
            (chunk,) = self._run([([one], 2)])
            if chunk.timed_out and self._usual_seconds == math.inf:
                raise chunk.timed_out
            for outputs in chunk.result or []:
                self._note(outputs)
            if chunk.tally.answers and not chunk.timed_out:
                seconds.append(chunk.seconds / (2 * one.steps))
                self._usual_seconds = median_low(seconds)

    def plan(self, experiments: Sequence[Experiment], max_rate: float = math.inf) -> None:
        """If there is a deadline, time the first affordable experiment, and fit `calls` to it."""
        if (seconds := self.runner.seconds_left) == math.inf:
            return
        self.calls, each, rate = self._max_calls, 2, 0.0
        for experiment in experiments:
            while 20 * each < self.left:
                start = time.monotonic()
                if self.draw([experiment], each) == [None]:
                    break
                took = time.monotonic() - start
                rate, each = 2 * each / max(took, 1e-6), 4 * each
                if took > seconds / 200 or rate > max_rate or each > 2 * _MAX_CHUNK:
                    break
            if experiment not in self.dropped:
                break
        if rate:
            affordable = int(_SPARE_TIME * min(rate, max_rate) * self.runner.seconds_left)
            self.calls = min(self.calls, self.runner.calls + max(affordable, 2))
        self.runner.planned = self.calls

    def check_target(self, experiments: Sequence[Experiment]) -> None:
        """Stop within a few hundred calls if the target repeats its noise or never answers."""
        self.time_runs(experiments)
        self.plan(experiments, _MAX_SEARCH_RATE)
        each = min(128, max(self.calls // 40, 2))
        for one in experiments:  # two batches of the first affordable input
            marks: list[Floats] = []
            for _ in range(2 * (one not in self.dropped)):
                (chunk,) = self._run([([one], each)])
                if chunk.timed_out:
                    break
                marks.append(_fingerprints(self._note(chunk.result[0])))
                _require_independent(marks[-1], marks[:-1])
                if chunk.tally.answers:  # a better estimate than two runs gave
                    seconds = chunk.seconds / (each * one.steps)
                    self._usual_seconds = min(self._usual_seconds, seconds)
            if one not in self.dropped:
                break
        if not self.runner.tally.answers:
            self.draw(experiments, 4)
        self.runner.require_answers()

    def seed_is_fixed(self, experiment: Experiment, each: int) -> bool | None:
        """Whether two new processes give the same outputs. None if that cannot be tried."""
        drawn = self.runner.as_imported(partial(_alternate, [experiment], 1), each)
        if len(drawn) < 2:
            return None
        return _same_order(*(_fingerprints(outputs) for (outputs,) in drawn))

    def count(self, experiment: Experiment, event: Event, sizes: Sequence[int]) -> Iterator[Counts]:
        """The counts so far, after each chunk of runs. A fair coin chooses each run's input."""
        counts, recent = NO_RUNS, deque[Floats](maxlen=4)
        room = min(_MAX_RUNS_KEPT, _MAX_CELLS_KEPT // self.width)
        tasks = [
            (partial(_toss_and_count, experiment, event, end <= max(room, sizes[0])), size)
            for size, end in zip(sizes, accumulate(sizes), strict=True)
        ]
        for more, marks in self.runner.map(tasks):
            _require_independent(marks[0], recent)
            recent.append(marks[0])
            self.saw_randomness |= any(len(np.unique(one)) > 1 for one in marks)
            counts += more
            yield counts

    @property
    def chunk(self) -> int:
        """The most runs in one task."""
        return max(2, min(_MAX_CHUNK, _CELLS_PER_CHUNK // self.width, max(self.calls // 80, 100)))

    def _run(self, jobs: Sequence[_Job], inputs: int = 1) -> list[Chunk]:
        """Make each job's runs of its experiments, and drop those that cost too much.

        They must be both far slower than usual, and slow enough to hold up the whole audit.
        """

        def allowance(group: Sequence[Experiment], size: int) -> float:
            usual = _SLOWDOWN * self._usual_seconds * group[0].steps
            return _SLACK_SECONDS + size * max(usual, _HARMLESS_SECONDS / self.calls)

        tasks = [(partial(_alternate, group, inputs), size) for group, size in jobs]
        chunks = list(self.runner.chunks(tasks, list(starmap(allowance, jobs))))
        for chunk, (group, _) in zip(chunks, jobs, strict=True):
            self.dropped += group if chunk.timed_out else []
        return chunks

    def _note(self, outputs: Outputs, step: int = 1) -> Outputs:
        self.width = max(self.width, outputs.width)
        self.saw_fractions |= not whole_numbers(outputs.values[:_HEAD])
        if not self.saw_randomness:
            marks = _fingerprints(outputs)
            self.saw_randomness = bool((marks[step:] != marks[:-step]).any())
        return outputs


def _fingerprints(outputs: Outputs) -> Floats:
    return Views(outputs[:_FINGERPRINTED])["whole"][:, 0]


def _alternate(
    group: Sequence[Experiment], inputs: int, target: LoadedTarget, size: int, rng: Generator
) -> list[Outputs]:
    """For each experiment, an equal part of `size` runs, in turn on its first `inputs` inputs."""
    return [one.run(target, np.arange(size // len(group)) % inputs, rng) for one in group]


def _toss_and_count(
    one: Experiment, event: Event, keep: bool, target: LoadedTarget, size: int, rng: Generator
) -> tuple[Counts, list[Floats]]:
    """The counts, and the fingerprints of each input's first runs."""
    sides = rng.integers(2, size=size)
    outputs = one.run(target, sides, rng)
    counts = Counts.of(event.holds(Views(outputs)), outputs, sides, tossed=True)
    firsts = (np.flatnonzero(sides == side)[:_FINGERPRINTED] for side in (0, 1))
    marks = [_fingerprints(outputs[runs]) for runs in firsts]
    return replace(counts, kept=((outputs, sides),) if keep else ()), marks


def _require_independent(marks: Floats, earlier: Sequence[Floats]) -> None:
    """Compare chunks of runs of one input. Repeated noise would void the confidence bounds."""
    if any(_same_order(marks, old) or _same_draws(marks, old) for old in earlier):
        raise TargetError(
            "the target replays one seed: separate batches of runs gave the same outputs. "
            "Remove the fixed seed, or accept an argument rng and draw all noise from it"
        )
    if any(_stuck_apart(marks, old) for old in earlier):
        raise TargetError(
            "the target's runs are not independent: a batch of them shares one seed or one "
            "draw of the noise. Draw fresh noise for each run"
        )


def _same_order(new: Floats, old: Floats) -> bool:
    """Independent runs would take each of the possible orders equally often."""
    size = min(len(new), len(old), _HEAD)
    if not np.array_equal(new[:size], old[:size]):
        return False
    counts = np.unique(new[:size], return_counts=True)[1]
    return bool(gammaln(size + 1) - gammaln(counts + 1).sum() > _SURPRISE * np.log(2))


def _stuck_apart(new: Floats, old: Floats) -> bool:
    """Independent runs would not give one output throughout a chunk, and another in the next."""
    stuck = all(len(one) > _SURPRISE / 2 and (one == one[0]).all() for one in (new, old))
    return stuck and bool(new[0] != old[0])


def _same_draws(new: Floats, old: Floats) -> bool:
    """Independent runs would repeat within a chunk about as often as between two."""
    shared = len(np.intersect1d(new, old))
    return shared > 2 * _SURPRISE and all(len(np.unique(one)) == len(one) for one in (new, old))
