"""Pairs of neighbouring vectors on which to run a mechanism, and the search's candidates."""

import json
import math
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.audit.privacy.change_points import find_change_points
from adaproof.audit.privacy.counts import Sides
from adaproof.audit.privacy.output_events import Views
from adaproof.audit.privacy.outputs import Floats, Outputs, encode, encode_batch, flatten, join
from adaproof.audit.privacy.sampling import Experiment, Sampler
from adaproof.bench.targets import LoadedTarget, Refusal, TargetError

ONE, ALL, REPLACE, ADD_REMOVE, GIVEN = RELATIONS = "one", "all", "replace", "add-remove", "given"
Domain = tuple[float, float]
Values = tuple[Any, ...]

LEVELS: Domain = (0, 1000)
"""The values that the search tries, unless a domain is stated."""
UNBOUNDED: Domain = (-math.inf, math.inf)

_GRID = (*range(11), 30, 50, 100, 128, 256, 500)
_CONFIRMATIONS = 30
_PROPOSALS = 3
_PERTURBATION = 0.7  # times the stretch
_NOT_FINITE = re.compile(r"\b(nan|inf|infinity)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Pair(Experiment):
    """Two inputs of a mechanism. No stretched input leaves the `domain`."""

    kind = "mechanism"
    inputs: tuple[Values, Values]
    neighbours: str
    domain: Domain = UNBOUNDED
    input_type: str = "float"
    """The target is handed an array of "float", "int" or "str"."""
    span: Domain | None = None
    """The values through which a chain may pass."""
    distance: int = 1
    """In a chain, `inputs` are the middle step, and the target runs on the two ends."""

    def array(self, side: int) -> NDArray[Any]:
        values = self.inputs[side]
        if push := self.distance // 2:
            others = self.inputs[1 - side]
            values = tuple(x + push * (x - y) for x, y in zip(values, others, strict=True))
        if self.input_type == "int" and values:  # NumPy finds a type that holds them
            return np.array([int(value) for value in values])
        return np.array(values, self.input_type)

    def run(self, target: LoadedTarget, sides: Sides, rng: np.random.Generator) -> Outputs:
        if isinstance(target.function, type):  # its objects would be blamed for storing the input
            raise TargetError(
                f"{target.function.__name__} is a class, but a mechanism is f(values): write a "
                "function that makes an object and returns what that releases. For an "
                "oracle, use `audit privacy`"
            )
        inputs = self.array(0), self.array(1)
        if not target.takes_size:
            return encode([_single(target, inputs[side], rng) for side in sides.tolist()])
        sizes = np.bincount(sides, minlength=2).tolist()
        batches = [_batch(target, inputs[side], sizes[side], rng) for side in (0, 1) if sizes[side]]
        places = np.where(sides, sizes[0] + np.cumsum(sides), np.cumsum(1 - sides)) - 1
        return join(batches)[places]

    @property
    def _can_stretch(self) -> bool:
        return len(self.inputs[0]) == len(self.inputs[1]) and self.is_within((-(2**50), 2**50))

    def chain(self, distance: int) -> "Pair | None":
        if self.span is None or self.neighbours not in (ONE, ALL) or not self._can_stretch:
            return None
        (low, high), (first, second) = self.span, np.array(self.inputs, float)
        push = np.abs(second - first) * (distance // 2)
        room_below = np.minimum(first, second) - push - low
        room_above = high - np.maximum(first, second) - push
        if (room_below + room_above < 0).any():
            return None
        shift = np.clip(0, -room_below, room_above)
        return replace(self.between(first + shift, second + shift), distance=distance)

    def stretched(self, factor: int) -> "Pair | None":
        if not self._can_stretch:
            return None
        first, second = (np.array(values, float) for values in self.inputs)
        push = (second - first) * (factor // 2)
        pair = self.between(first - push, second + push)
        return pair if pair.is_within(self.domain) else None

    def between(self, first: Floats, second: Floats) -> "Pair":
        return replace(self, inputs=(tuple(first.tolist()), tuple(second.tolist())))

    def is_within(self, domain: Domain) -> bool:
        values = chain(*self.inputs)
        return self.input_type != "str" and all(domain[0] <= one <= domain[1] for one in values)

    @property
    def _is_finite(self) -> bool:
        return self.is_within((-sys.float_info.max, sys.float_info.max))

    def require_neighbours(self) -> None:
        first, second = sorted(self.inputs, key=len)
        changed = [two for two in zip(first, second, strict=False) if repr(two[0]) != repr(two[1])]
        if self.neighbours == GIVEN:
            return
        if self.neighbours == ADD_REMOVE:
            without = (second[:place] + second[place + 1 :] for place in range(len(second)))
            if repr(first) not in map(repr, without):
                raise ValueError(
                    "to add or remove a record, one input must be the other with one more value. "
                    "If your claim covers this pair all the same, pass --neighbours given"
                )
            return
        # The allowance lets decimals such as 1.2 and 2.2 count as 1 apart.
        near = self.input_type != "str" and all(abs(a - b) <= 1 + 1e-12 for a, b in changed)
        if len(first) != len(second) or not (near or self.neighbours == REPLACE):
            raise ValueError(
                "neighbours have the same length and differ by at most 1 in each coordinate. "
                "If your claim covers this pair all the same, pass --neighbours replace or given"
            )
        if self.neighbours != ALL and len(changed) > 1:
            raise ValueError(
                "the pair differs in several coordinates: pass --neighbours all or given"
            )

    def show(self, side: int) -> str:
        return _show(self.array(side).tolist())

    def describe(self) -> list[str]:
        first, second = self.inputs
        line = f"Inputs: {self.show(0)} and {self.show(1)}"
        if len(first) == len(second) > 12:
            places = [at for at in range(len(first)) if repr(first[at]) != repr(second[at])]
            line += f", of length {len(first):,}, which differ at the indices {_show(places)}"
        elif max(len(first), len(second)) > 12:
            line += f", of lengths {len(first):,} and {len(second):,}"
        lines = [line + (", as integers" if self.input_type == "int" else "")]
        if self.distance > 1:
            lines.append(
                f"They are {self.distance} steps between neighbours apart, so the claim allows a "
                f"ratio of exp({self.distance} epsilon)."
            )
        return lines

    @property
    def witness_version(self) -> int:
        plain = self.input_type == "float" and self._is_finite and all(self.inputs)
        return 1 if plain and self.neighbours != ADD_REMOVE and self.distance == 1 else 2

    def to_json(self) -> dict[str, Any]:
        inputs = [replace(self, distance=1).array(side).tolist() for side in (0, 1)]
        if self.input_type == "float":  # JSON has no NaN or infinity
            inputs = [[x if math.isfinite(x) else json.dumps(x) for x in one] for one in inputs]
        fields = {"neighbours": self.neighbours, "inputs": inputs}
        added = {"input_type": self.input_type, "distance": self.distance}
        return fields if self.witness_version == 1 else fields | added

    def source(self) -> str:
        arrays = [self.array(side) for side in (0, 1)]
        inputs = "".join(f"    np.array({one.tolist()!r}, {one.dtype.str!r}),\n" for one in arrays)
        return f"inputs = [\n{inputs}]\n\n{_RUN_SOURCE}"

    @classmethod
    def read(cls, inputs: Any, neighbours: str | None, input_type: str | None = None) -> "Pair":
        """Read two lists, or their JSON. If they are not given, infer the relation and the type."""
        if neighbours not in (None, *RELATIONS):
            raise ValueError(f"neighbours must be {', '.join(RELATIONS)}, not {neighbours!r}")
        try:
            lists = list(map(_read_values, inputs))
            input_type = input_type or _narrowest_type(list(chain(*lists)))
            convert = {"float": float, "int": int, "str": str}[input_type]
            first, second = (tuple(map(convert, values)) for values in lists)
        except (TypeError, ValueError, KeyError, OverflowError, RecursionError):
            raise ValueError(
                "a pair is two lists of finite numbers, NaN and Infinity, or of quoted text, such "
                f"""as [0, 1] and [1, 1], [] and [NaN], '["a"]' and '["b"]': not {inputs!s:.60}"""
            ) from None
        if repr(first) == repr(second):
            raise ValueError("the two inputs of a pair must differ")
        pair = cls((first, second), neighbours or ONE, input_type=input_type)
        if neighbours is None and (len(first) != len(second) or not pair._is_finite):
            pair = replace(pair, neighbours=REPLACE if len(first) == len(second) else ADD_REMOVE)
        pair.require_neighbours()
        return pair


_RUN_SOURCE = """def run(side, runs):
    if "size" not in PARAMETERS:
        return (items(call(inputs[side])) for _ in range(runs))
    batches = (call(inputs[side], size=100) for _ in range(runs // 100))
    batches = (one.tolist() if isinstance(one, np.ndarray) else one for one in batches)
    batches = (one if isinstance(one, Iterable) else [one] * 100 for one in batches)
    return (items(output) for batch in batches for output in batch)
"""


def _read_values(values: Any) -> list[Any]:
    if isinstance(values, str):
        if '"' not in values:  # as Python and R print them
            values = _NOT_FINITE.sub(lambda word: json.dumps(float(word[0])), values)
        values = json.loads(values)
    if (array := np.atleast_1d(np.array(values, object))).ndim != 1:
        raise ValueError
    return list(array)


def _narrowest_type(values: Sequence[Any]) -> str:
    """Floats, unless the values are text, or whole numbers that a float would round."""
    if values and all(isinstance(value, str) for value in values):
        return "str"
    whole = all(isinstance(value, Integral) for value in values)
    return "int" if whole and any(float(value) != int(value) for value in values) else "float"


def _single(target: LoadedTarget, values: Floats, rng: np.random.Generator) -> list[Any]:
    output = target.call(values.copy(), rng=rng)
    if callable(getattr(output, "answer", output)):
        raise TargetError(
            "the target returned a function or an oracle, and a mechanism returns its output. "
            "For make_oracle(sample), use `audit privacy`"
        )
    return flatten(output)


def _batch(target: LoadedTarget, values: Floats, size: int, rng: np.random.Generator) -> Outputs:
    batch = target.call(values.copy(), rng=rng, size=size)
    if isinstance(batch, Refusal):  # it stands for every run only if each would be refused alone
        for _ in range(min(size - 1, _CONFIRMATIONS)):
            if not isinstance(target.call(values.copy(), rng=rng, size=1), Refusal):
                raise TargetError(
                    f"the target refused a whole batch ({batch}) but not each run of it. "
                    "Remove its argument size, so that every refusal is one output"
                )
    return encode_batch(batch, size)


def _show(values: Sequence[Any]) -> str:
    items = [repr(value).removesuffix(".0")[:40] for value in values]
    return f"[{', '.join(items if len(items) <= 12 else [*items[:6], '...', *items[-2:]])}]"


@dataclass(frozen=True)
class PairFinder:
    """Proposes pairs of a given length, starting with those most often useful."""

    length: int
    neighbours: str
    domain: Domain
    levels: Domain = LEVELS
    """Pairs lie within both these and the domain."""
    input_type: str = "float"
    start: float = 1
    whole: bool = False
    categories: int = 0
    """How many of the lowest whole numbers may stand for categories."""

    @property
    def low(self) -> float:
        return max(self.levels[0], self.domain[0])

    @property
    def high(self) -> float:
        return min(self.levels[1], self.domain[1])

    @property
    def centre(self) -> float:
        return float(min(max(self.start, self.low), self.high))

    @property
    def _every(self) -> bool:
        return self.neighbours == ALL and self.length > 1

    @property
    def _blank(self) -> Pair:
        return Pair(((), ()), self.neighbours, self.domain, self.input_type, (self.low, self.high))

    def filled(self, level: float) -> Pair:
        """One input, twice, with all coordinates at `level`."""
        return self._blank.between(*[np.full(self.length, float(level))] * 2)

    def replacing(self, value: float, other: float) -> Pair:
        """One input whose first coordinate is `value`, and one where it is `other`."""
        first, second = np.full((2, self.length), self.centre)
        first[0], second[0] = value, other
        return replace(self._blank, neighbours=REPLACE).between(first, second)

    def adding(self, record: float) -> Pair:
        """One input, and the same with a further record."""
        first = np.full(self.length, self.centre)
        return replace(self._blank, neighbours=ADD_REMOVE).between(first, np.append(first, record))

    def at(self, level: float, step: Floats | None = None) -> Pair:
        """All coordinates at `level`, and the same moved by `step`, turned to fit the domain."""
        if self.neighbours == ADD_REMOVE:
            return self.adding(min(max(level, self.low), self.high))
        if step is None:
            step = np.ones(self.length) if self._every else self.unit(0)
        step = step * (self.high - self.low if self.neighbours == REPLACE else 1)
        first = np.clip(np.full(self.length, float(level)), self.low, self.high)
        first = np.clip(np.clip(first + step, self.low, self.high) - step, self.low, self.high)
        return self._blank.between(first, np.clip(first + step, self.low, self.high))

    def first_probes(self) -> list[Pair]:
        return [self.at(level) for level in (self.centre, self.low, self.high)]

    def grid(self) -> list[int]:
        """Steps up from the lowest value, at which to look for a change of behaviour."""
        top = int(self.high - self.low)
        return sorted({top, *(min(point, top) for point in _GRID)})

    def find(self, sampler: Sampler, stretch: int) -> list[Pair]:
        grid, calls = self.grid(), sampler.calls // 40
        changes = find_change_points(
            sampler, lambda point: self.at(self.low + point), grid, calls, jumps=True
        )
        levels = [self.low + point for point in changes]
        learnt, steps = self._learn_steps(sampler, stretch), [*self._stock_steps()]
        pairs = [self.at(level) for level in (self.centre, *levels)]
        pairs += [self.at(self.centre, step) for step in [*learnt, *steps]]
        pairs += [self.at(self.low), self.at(self.high)]
        pairs += [self.at(self.low + step) for step in range(self.categories)]
        if not self.whole:  # rounding ties to even sends 0.5 and 1.5 two apart
            pairs.append(self.at(2 * math.ceil(self.low / 2) + 0.5))
        if stretch > 1 and pairs[0].stretched(stretch) is None:  # move away from the edge
            inside = min(self.low + stretch, (self.low + self.high) // 2)
            pairs += [self.at(inside, step) for step in [None, *learnt, *steps[2:]]]
        if self._every:
            pairs += [self.at(level, step) for level in levels for step in steps[2:6]]
        return list(dict.fromkeys(pairs))

    def unit(self, place: int) -> Floats:
        return np.eye(1, self.length, place % self.length).ravel()

    def _stock_steps(self) -> Iterator[Floats]:
        yield from (self.unit(0), self.unit(-1))
        if not self._every:
            yield from (self.unit(place) for place in range(1, min(self.length, 4)))
            return
        places = np.arange(self.length)
        for rising in (1, self.length // 2, (3 * self.length + 2) // 4, self.length - 1):
            yield np.where(places < rising, 1.0, -1.0)
        yield np.where(places % 2, -1.0, 1.0)

    def _learn_steps(self, sampler: Sampler, stretch: int) -> list[Floats]:
        """Move all coordinates at random, and see which way each one shifts some plain events."""
        corners = 2 * min(max(16, 2 * self.length), 256)
        calls = min(sampler.calls // 20, 2_000_000 // sampler.width)
        if self.length == 1 or self.neighbours == ADD_REMOVE or (each := calls // corners) < 1:
            return []
        half = sampler.runner.rng.choice([-1.0, 1.0], (corners // 2, self.length))
        signs = np.concatenate([half, -half])
        inputs = np.clip(self.centre + max(1, round(_PERTURBATION * stretch)) * signs, *self.domain)
        drawn = sampler.draw_first([self._blank.between(one, one) for one in inputs], each)
        if None in drawn:
            return []
        events = _plain_events(list(filter(None, drawn)))
        hits = np.array([event.reshape(corners, each).sum(axis=1) for event in events])
        totals = hits.sum(axis=1, keepdims=True)
        centred = hits - totals / corners
        if corners >= 4 * self.length:  # enough to tell the coordinates apart exactly
            slopes = corners * np.linalg.lstsq(signs, centred.T)[0].T
        else:
            slopes = centred @ signs
        # How surely each coordinate shifts each event's logarithm, net of chance.
        strengths = (np.abs(slopes) - np.sqrt(totals)) / (totals + 30)
        merits = strengths.sum(axis=1) if self._every else strengths.max(axis=1)
        steps: dict[tuple[float, ...], Floats] = {}
        for event in np.argsort(-merits, kind="stable"):
            step = np.where(slopes[event] < 0, -1.0, 1.0)
            step = step * step[0] if self._every else self.unit(int(np.argmax(strengths[event])))
            steps.setdefault(tuple(step), step)
        return list(steps.values())[:_PROPOSALS]


def _plain_events(drawn: Sequence[Outputs]) -> Iterator[Any]:
    views = Views(join(drawn))
    for name in ("whole", "pattern"):
        forms, counts = np.unique(views[name], return_counts=True)
        yield from (views[name] == form for form in forms[np.argsort(-counts)[:32]])
    slots = [f"value[{slot}]" for slot in range(min(views.outputs.width, 1000))]
    for name in ("sum", "largest", "smallest", *slots):
        seen = views[name]
        if (known := seen[np.isfinite(seen)]).size:
            low, high = np.quantile(known, [0.25, 0.75], method="nearest")
            yield from (seen <= low, seen >= high)
