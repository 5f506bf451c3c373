"""Games on which to run an oracle, each aimed at a way in which a whole transcript can leak.

One run is a new oracle and a fixed list of queries. Rows are the whole numbers 0, 1 and 2. The two
samples differ in one row, which is 0 or 1.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import groupby
from pprint import pformat
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from adaproof._checks import read_count
from adaproof.audit.privacy.change_points import find_change_points
from adaproof.audit.privacy.counts import Sides
from adaproof.audit.privacy.output_events import Curve, Score, Views
from adaproof.audit.privacy.outputs import (
    MAX_ITEMS,
    Floats,
    Outputs,
    encode,
    flatten,
    require_within_limit,
)
from adaproof.audit.privacy.sampling import Experiment, Sampler
from adaproof.bench.targets import LoadedTarget, Refusal
from adaproof.reference.games import rounds

Query: TypeAlias = tuple[float, float | str, float]
"""Its values on a row 0, a row 1 and any other row. The second may be one of `INVALID_VALUES`."""

INVALID_VALUES = ("nan", "inf", "raise")
_OUT_OF_RANGE: tuple[float | str, ...] = (1e6, -1e6, *INVALID_VALUES)
MAX_ROWS = 10**6
_PATIENCE = 3
_ANSWERS = np.array([-100.0, 100.0])  # wide enough for any noise that still lets a leak show
Queries = tuple[Query, ...]

# Enough to make two queries differ, for a cache, and too little to weaken them.
_NUDGE = 1e-6
_STEPS_PER_ROW = 4
_SURVEY_CHUNK = 500
_ENOUGH_NOES = 7
_RUN_SOURCE = f"""def as_function(values):
    def function(rows):
        if "raise" in values and 1 in np.asarray(rows):
            raise ArithmeticError("this query fails on one row")
        zero, one, other = (nan if value == "raise" else float(value) for value in values)
        return np.select([np.equal(rows, 0), np.equal(rows, 1)], [zero, one], other)

    return function

def run(side, runs):
    functions = {{query: as_function(query) for query in queries}}
    for _ in range(runs):
        oracle, out, refusals = call(np.insert(others, row, side)), [], 0
        for query in queries:
            ask = getattr(oracle, "answer", oracle)
            answer = attempt(ask, functions[query]) if callable(ask) else oracle
            out += items(answer)
            refusals = refusals + 1 if answer is None or isinstance(answer, Exception) else 0
            if refusals == {_PATIENCE}:
                break
        yield out
"""


def as_function(query: Query) -> Callable[[Any], NDArray[np.float64]]:
    raises = query[1] == "raise"
    on_zero, on_one, elsewhere = (math.nan if value == "raise" else float(value) for value in query)

    def function(rows: Any) -> NDArray[np.float64]:
        rows = np.asarray(rows)
        ones = rows == 1
        if raises and ones.any():
            raise ArithmeticError("this query fails on one row")
        return np.where(ones, on_one, np.where(rows == 0, on_zero, elsewhere))

    return function


@dataclass(frozen=True)
class Game(Experiment):
    """`others` counts the zeros, ones and twos, in that order, among which `row` is inserted."""

    kind = "privacy"
    others: tuple[int, int, int]
    row: int
    queries: Queries
    push: int = 0
    """How many more rows change along with that one, in each direction."""

    def sample(self, side: int) -> NDArray[np.int64]:
        zeros, ones, twos = self.others
        gained = self.push if side else -self.push
        others = np.repeat(np.arange(3, dtype=np.int64), [zeros - gained, ones + gained, twos])
        return np.insert(others, self.row, side)

    def play(self, target: LoadedTarget, samples: Iterable[Any], rng: Generator) -> Outputs:
        """A transcript for each sample. The analyst gives up after three refusals in a row."""
        # A repeated query is the very same object, as a cache might expect.
        functions = list(map(cache(as_function), self.queries))

        def transcript(sample: Any) -> list[Any]:
            items: list[Any] = []
            refusals, analyst = 0, (function for function in functions)
            for _, answer in rounds(target.oracle(sample, rng), analyst, len(functions)):
                items += flatten(answer)
                require_within_limit(len(items))
                refusals = refusals + 1 if isinstance(answer, Refusal) else 0
                if refusals == _PATIENCE:
                    break
            return items

        return encode(list(map(transcript, samples)))

    def run(self, target: LoadedTarget, sides: Sides, rng: Generator) -> Outputs:
        samples = self.sample(0), self.sample(1)
        return self.play(target, (samples[side] for side in sides), rng)

    @property
    def steps(self) -> int:
        return 1 + len(self.queries)

    def stretched(self, factor: int) -> "Game | None":
        return replace(self, push=factor // 2) if min(self.others[:2]) >= factor // 2 else None

    def guessed_scores(self) -> list[Score]:
        """The answers to rising queries, less those to falling ones: shared noise cancels."""
        moves = [
            0 if isinstance(one, str) else np.sign(one - zero) for zero, one, _ in self.queries
        ]
        if len(set(moves)) == 1:  # the view "sum" covers it
            return []
        signed = enumerate(moves)
        return [tuple(Curve(f"value[{at}]", _ANSWERS, move * _ANSWERS) for at, move in signed)]

    def describe(self) -> list[str]:
        counts = [f"{number:,} of {row}" for row, number in enumerate(self.others) if number]
        shown = [
            f"({', '.join(value if isinstance(value, str) else f'{value:.6g}' for value in query)})"
            for query in self.queries
        ]
        runs = [(text, len(list(same))) for text, same in groupby(shown)]
        listed = [text + (f" x {times}" if times > 1 else "") for text, times in runs[:4]]
        return [
            f"Samples: row {self.row} is 0 in the first and 1 in the second. "
            f"The other rows are {', then '.join(counts) or 'none'}.",
            f"Queries ({len(shown)}), by their values on rows 0, 1 and 2: "
            + ", ".join(listed + ["..."] * (len(runs) > 4)),
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "neighbours": "replace one row",
            "other_rows": list(self.others),
            "row": self.row,
            "analyst": [list(query) for query in self.queries],
        }

    def source(self) -> str:
        return (
            f"others, row = np.repeat([0, 1, 2], {list(self.others)}), {self.row}\n"
            f"queries = {pformat(list(self.queries), compact=True)}\n\n{_RUN_SOURCE}"
        )

    @classmethod
    def from_json(cls, body: dict[str, Any]) -> "Game":
        zeros, ones, twos = (
            read_count(number, "a count", least=0) for number in body["other_rows"]
        )
        row = read_count(body["row"], "row", least=0)
        queries = tuple(map(_read_query, body["analyst"]))
        if not row <= zeros + ones + twos < MAX_ROWS or not 0 < len(queries) <= MAX_ITEMS:
            raise ValueError("its row, or its number of rows or of queries, is out of range")
        return cls((zeros, ones, twos), row, queries)


def _read_query(values: Sequence[Any]) -> Query:
    on_zero, on_one, elsewhere = values
    query = float(on_zero), on_one if on_one in INVALID_VALUES else float(on_one), float(elsewhere)
    if not all(isinstance(value, str) or math.isfinite(value) for value in query):
        raise ValueError(f"{values} is not a query")
    return query


def _queries(rising: Iterable[bool], level: float | None = None, *, nudge: bool = True) -> Queries:
    """Queries that rise, or fall, with the row that differs. Other rows have the value `level`."""
    queries: list[Query] = []
    for turn, rises in enumerate(rising):
        top = 1 - nudge * turn * _NUDGE
        rest = level if level is not None else float(not rises)
        queries.append((0.0, top, rest) if rises else (top, 0.0, rest))
    return tuple(queries)


class GameFinder:
    """Proposes games for an oracle with a budget of `k`, starting with those most often useful."""

    def __init__(self, n: int, k: int, stretch: int) -> None:
        self._n, self._k = n, k
        self._padding = min(stretch // 2, (n - 1) // 4)
        self.stretch = 2 * self._padding + 1
        self.longest = k + min(max(3 * k, 30), 1000)
        self.max_answers = 0
        """The most numbers that a game of `longest` queries gave, once `find` has run."""
        # Every analyst asks one query too many, which costs little if it is refused.
        self._turns = np.arange(k + 1)
        self._rising = _queries([True] * (k + 1))
        self._half = (n - 1) // 2

    def counted(self, ones: int, queries: Queries, row: int = -1) -> Game:
        """A game on zeros and ones."""
        return Game((self._n - 1 - ones, ones, 0), row % self._n, queries)

    def levelled(self, level: float, rising: Iterable[bool]) -> Game:
        """A game on twos, where rising and falling queries have the same mean."""
        others = self._padding, self._padding, self._n - 1 - 2 * self._padding
        return Game(others, self._n - 1, _queries(rising, level))

    def first_probes(self) -> list[Game]:
        return [self.counted(ones, self._rising) for ones in (self._half, 0, self._n - 1)]

    def find(self, sampler: Sampler, out_of_range: bool) -> list[Game]:
        """Each game thins the evidence for the others, so some are left out where they are moot."""
        half, turns = self._half, self._turns
        overspending = self.counted(half, _queries([True] * self.longest))
        (probe,) = sampler.draw_first([overspending], 8)
        self.max_answers = int(Views(probe)["count of numbers"].max()) if probe else 0
        counts, levels = self._change_points(sampler)
        if not levels and probe and (probe.values[1:] == probe.values[:-1]).any():
            levels = [0.5]  # answers that recur may come from a threshold

        repeated = _queries([True] * len(turns), nudge=False)
        flat: Query = (0.0, 0.0, 0.0)
        games = [
            *([overspending] if self.max_answers > self._k else []),
            self.counted(half, self._rising),
            self.counted(0, repeated, row=0),  # clipping, and answers that are exact at an edge
            self.counted(half, _queries(turns % 2 == 0), row=0),  # shared noise cancels
            *(self.counted(0, ((0.5, value, 0.5),) * 2) for value in _OUT_OF_RANGE if out_of_range),
            *(self.counted(ones, self._rising) for ones in counts),
            self.counted(half, self._rising, row=self._influential_row(sampler)),
            self.counted(self._n - 1, self._rising, row=half),
            # Two queries whose values agree on one sample only, for a cache keyed by the value.
            self.counted(0, tuple(repeated[0] if turn % 2 else flat for turn in turns)),
            self.counted(half, _queries([True] * self.longest, nudge=False)),
            # Signs that follow no cycle, for noise that does.
            self.counted(half, _queries(np.bitwise_count(turns) % 2 == 0), row=half),
        ]
        games += [
            self.levelled(level, rising)
            for rising in self._sparse_vector_patterns()
            for level in levels
        ]
        return list(dict.fromkeys(games))

    def _sparse_vector_patterns(self) -> Iterator[Iterable[bool]]:
        """A sparse vector leaks most on some noes, and then a yes that moves against them.

        Each no makes a high threshold likelier, and about seven bring the loss near its limit.
        Such a game ends at its yes: a later one leaks a little less, and would dilute the event.
        """
        yield np.arange(self.longest) % 2 == 0
        for wanted in (0, self._k - 1, max(self._k // 2, _ENOUGH_NOES), 3):
            noes = min(wanted, self._k - 1)
            yield (self._turns >= noes)[: noes + 1 if noes >= _ENOUGH_NOES else None]

    def _change_points(self, sampler: Sampler) -> tuple[list[int], list[float]]:
        """The numbers of ones, and the levels of a query, at which the oracle changes its ways."""
        calls = max(sampler.calls // 40, min(sampler.calls // 12, 300))
        steps = _STEPS_PER_ROW * self._n
        counts = find_change_points(
            sampler, partial(self.counted, queries=self._rising), _grid(self._n - 1), calls
        )
        rising = self._turns >= 0
        points = find_change_points(
            sampler, lambda point: self.levelled(point / steps, rising), _grid(steps), calls
        )
        return counts, [point / steps for point in points]

    def _influential_row(self, sampler: Sampler) -> int:
        """Shuffle one sample again and again, and see whether the answers follow some row."""
        survey = partial(_survey, self.counted(self._half, self._rising))
        correlations = sum(sampler.runner.repeat(survey, sampler.calls // 25, chunk=_SURVEY_CHUNK))
        return int(np.argmax(np.abs(correlations).max(axis=0)))


def _grid(top: int) -> list[int]:
    return sorted({round(top * eighth / 8) for eighth in range(9)})


def _survey(game: Game, target: LoadedTarget, size: int, rng: Generator) -> Floats:
    """For some traits of a transcript, and each row, how strongly the two go together."""
    sample, seeds = game.sample(0), rng.integers(2**63, size=size)

    def shuffled(seed: int) -> Floats:  # made twice, as keeping them all could fill the memory
        return np.random.default_rng(seed).permutation(sample)

    views = Views(game.play(target, map(shuffled, seeds), rng))
    names = ("sum", "value[0]", "largest", "smallest", "count of numbers")
    traits = np.array([_standard_ranks(views[name][:, 0]) for name in names])
    correlations = np.zeros((len(names), len(sample)))
    for seed, trait in zip(seeds, traits.T, strict=True):
        correlations += np.outer(trait, shuffled(seed))
    return correlations


def _standard_ranks(values: Floats) -> Floats:
    ordered = np.sort(values)
    ranks = np.searchsorted(ordered, values, "left") + np.searchsorted(ordered, values, "right")
    return np.asarray((ranks - ranks.mean()) / (ranks.std() or 1))
