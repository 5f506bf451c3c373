"""Pairs of neighbouring vectors on which to run a mechanism."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from adaproof.audit.leaks.events import numbers
from adaproof.audit.leaks.outputs import Floats, Outputs, encode_batch, flatten, join
from adaproof.audit.leaks.sampling import Experiment, Sides, one_by_one
from adaproof.audit.subject import Refusal, Subject
from adaproof.audit.targets import TargetError

ONE, ALL, REPLACE, GIVEN = "one", "all", "replace", "given"
Domain = tuple[float, float]

_CONFIRMATIONS = 30


@dataclass(frozen=True)
class Pair(Experiment):
    """Two inputs of a mechanism. No stretched input leaves the `domain`, if there is one."""

    kind = "mechanism"
    inputs: tuple[tuple[float, ...], tuple[float, ...]]
    neighbours: str
    domain: Domain | None = None

    def run(self, subject: Subject, sides: Sides, rng: np.random.Generator) -> Outputs:
        if isinstance(subject.function, type):  # its objects would be blamed for storing the input
            raise TargetError(
                f"{subject.function.__name__} is a class, but a mechanism is f(values): write a "
                "function that makes an object and returns what that releases. For an "
                "oracle, use `audit privacy`"
            )
        inputs = [np.array(values) for values in self.inputs]
        if not subject.takes_size:
            return one_by_one(lambda side: _single(subject, inputs[side], rng), sides)
        sizes = np.bincount(sides, minlength=2).tolist()
        batches = [
            _batch(subject, inputs[side], sizes[side], rng) for side in (0, 1) if sizes[side]
        ]
        places = np.where(sides, sizes[0] + np.cumsum(sides), np.cumsum(1 - sides)) - 1
        return join(batches)[places]

    def stretched(self, factor: int) -> "Pair | None":
        first, second = map(np.array, self.inputs)
        if first.shape != second.shape:
            return None
        push = (second - first) * (factor // 2)
        pair = self.between(first - push, second + push)
        return pair if pair.within_domain() else None

    def between(self, first: Floats, second: Floats) -> "Pair":
        return replace(self, inputs=(tuple(first.tolist()), tuple(second.tolist())))

    def within_domain(self) -> bool:
        low, high = self.domain or (-np.inf, np.inf)
        return all(low <= value <= high for values in self.inputs for value in values)

    def require_neighbours(self) -> None:
        if self.neighbours == GIVEN:
            return
        first, second = map(np.array, self.inputs)
        # The allowance lets decimals such as 1.2 and 2.2 count as 1 apart.
        reach = np.inf if self.neighbours == REPLACE else 1 + 1e-12
        if first.shape != second.shape or np.abs(first - second).max() > reach:
            raise ValueError(
                "neighbours have the same length and differ by at most 1 in each coordinate. "
                "If your claim covers this pair all the same, pass --neighbours replace or given"
            )
        if self.neighbours != ALL and np.count_nonzero(first != second) > 1:
            raise ValueError(
                "the pair differs in several coordinates: pass --neighbours all or given"
            )

    def describe(self) -> list[str]:
        first, second = (_show(values) for values in self.inputs)
        lines = [f"Inputs: {first} and {second}"]
        if len(self.inputs[0]) == len(self.inputs[1]) > 12:
            places = np.flatnonzero(np.subtract(*self.inputs)).tolist()
            lines[0] += f", which differ at the indices {_show(places)}"
        return lines

    def to_json(self) -> dict[str, Any]:
        return {"neighbours": self.neighbours, "inputs": [list(values) for values in self.inputs]}

    @classmethod
    def read(cls, inputs: Sequence[Any], neighbours: str) -> "Pair":
        if neighbours not in (ONE, ALL, REPLACE, GIVEN):
            raise ValueError(f"neighbours must be one, all, replace or given, not {neighbours!r}")
        try:
            first, second = (
                tuple(
                    numbers(
                        np.atleast_1d(json.loads(one) if isinstance(one, str) else one)
                    ).tolist()
                )
                for one in inputs
            )
        except (TypeError, ValueError, OverflowError, RecursionError):
            raise ValueError(
                "a pair is two lists of finite numbers, such as [0, 1] and [1, 1], "
                f"not {str(inputs)[:80]}"
            ) from None
        if first == second:
            raise ValueError("the two inputs of a pair must differ")
        pair = cls((first, second), neighbours)
        pair.require_neighbours()
        return pair


def _single(subject: Subject, values: Floats, rng: np.random.Generator) -> list[Any]:
    output = subject.call(values.copy(), rng=rng)
    if callable(getattr(output, "answer", output)):
        raise TargetError(
            "the target returned a function or an oracle, and a mechanism returns its output. "
            "For make_oracle(sample), use `audit privacy`"
        )
    return flatten(output)


def _batch(subject: Subject, values: Floats, size: int, rng: np.random.Generator) -> Outputs:
    batch = subject.call(values.copy(), rng=rng, size=size)
    if isinstance(batch, Refusal):  # it stands for every run only if each would be refused alone
        for _ in range(min(size - 1, _CONFIRMATIONS)):
            if not isinstance(subject.call(values.copy(), rng=rng, size=1), Refusal):
                raise TargetError(
                    f"the target refused a whole batch ({batch}) but not each run of it. "
                    "Remove its argument size, so that every refusal is one output"
                )
    return encode_batch(batch, size)


def _show(values: Sequence[float]) -> str:
    items = [f"{value:.12g}" for value in values]
    return f"[{', '.join(items if len(items) <= 12 else [*items[:9], '...', *items[-2:]])}]"
