"""One conformance audit under way: it runs scripts on new oracles, and collects deviations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.random import Generator

from adaproof.bench.runner import Runner
from adaproof.bench.shapes import ValuePair
from adaproof.bench.targets import SHARED_STATE, LoadedTarget, Refusal, TargetError, as_number

Result = TypeVar("Result")
_CHUNK = 500


@dataclass(frozen=True)
class Oracle:
    """A new oracle, whose holdout has the rows 1 to n and whose training rows are all 0."""

    ask: Callable[[Any], Any]

    def values(self, train: float, holdout: float) -> float | Refusal:
        """The answer to a query with these two values."""
        return as_number(self.ask(ValuePair(train, holdout)))

    def batch(self, train: float, holdout: float, size: int) -> Any:
        """The answers to `size` such queries at once, with NaN for a refusal; or None."""
        raw = self.ask(ValuePair(np.full(size, train), np.full(size, holdout)))
        try:
            answers = np.asarray(raw, dtype=np.float64).ravel()
        except (TypeError, ValueError):  # it refused the whole batch, or gave no numbers
            return None
        return answers if answers.size > 1 else None


Script: TypeAlias = Callable[[Oracle], Result]
"""Questions one oracle. Unlike a game it may go on after a refusal, to see what follows."""


@dataclass
class Session:
    """Runs scripts on new oracles. `error` is the chance of a false alarm over all checks."""

    runner: Runner
    rows: int
    trials: int
    error: float
    in_range_only: bool = False
    deviations: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    blind_spots: list[str] = field(default_factory=list)

    def play(self, *scripts: Script[Result], times: int = 1) -> list[Result]:
        """Run each script on `times` new oracles, and return what each run returned."""
        games = scripts * times
        size = len(games) if len(games) < _CHUNK / 2 else min(len(games) // 2, _CHUNK)
        chunks = (games[start : start + size] for start in range(0, len(games), size))
        tasks = [(partial(_play_each, chunk, self.rows), len(chunk)) for chunk in chunks]
        return [result for part in self.runner.map(tasks) for result in part]

    def require_fresh_oracles(self, answered_share: float) -> None:
        """Stop if under half of the new oracles answered their first query."""
        self.runner.require_answers()
        if not answered_share:
            raise TargetError("no oracle answered its first query with a number: check the target")
        if answered_share < 1 / 2:
            raise TargetError(SHARED_STATE)

    def differs(self, name: str, account: str) -> None:
        self.deviations.setdefault(name, account)


def _play_each(
    scripts: Sequence[Script[Result]], rows: int, target: LoadedTarget, size: int, rng: Generator
) -> list[Result]:
    sample = np.arange(1, rows + 1)
    return [script(Oracle(target.oracle(sample, rng))) for script in scripts]
