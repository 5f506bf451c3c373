"""Learn a mechanism's domain from what it rejects, and propose pairs at its edges and beyond.

An input is rejected if every run on it raises. But arithmetic that fails on finite numbers is a
crash and no rejection: it is an output like any other.
"""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, combinations, product, zip_longest

import numpy as np

from adaproof.audit.privacy.change_points import centre, find_change_points
from adaproof.audit.privacy.neighbours import (
    ADD_REMOVE,
    LEVELS,
    ONE,
    REPLACE,
    UNBOUNDED,
    Domain,
    Pair,
    PairFinder,
)
from adaproof.audit.privacy.output_events import Views
from adaproof.audit.privacy.outputs import Outputs
from adaproof.audit.privacy.sampling import Sampler
from adaproof.bench.targets import TargetError

_CRASH = re.compile(
    r"raises (ZeroDivisionError|OverflowError|FloatingPointError"
    r"|ValueError: (zero-size array|m(ax|in)\(\)|cannot convert float NaN|math domain error))"
)
_FIRST_LENGTHS = (1, 2, 3, 4, 5, 6, 8, 10, 20, 100)
_OTHER_LENGTHS = (2, 3, 5, 10, 30, 100, 300, 1000)
_FIRST_LEVELS = (1, 0, 50, 1000, 10)
_MAX_CATEGORIES = 32
_HUGE = 1.7e308
# Just above these, integers wrap round, and single-precision floats skip whole numbers.
_LANDMARKS = (
    2**15 - 1,
    2**16 - 1,
    2**20,
    2**24 + 1,
    2**27,
    2**30 + 64,
    2**31 - 1,
    2**32 - 1,
    2**42,
    2**53 - 2,
)


class InputDomain:
    """The inputs that a mechanism accepts. What the user has stated is not second-guessed."""

    def __init__(
        self, sampler: Sampler, length: int | None, neighbours: str | None, stated: Domain | None
    ) -> None:
        self._sampler = sampler
        self._stated_length, self._stated_neighbours, self._stated = length, neighbours, stated
        self.notes: list[str] = []
        self.blind_spots: list[str] = []
        self._width_follows_length = False
        domain, levels = stated or UNBOUNDED, stated or LEVELS
        self.finder = PairFinder(length or 1, neighbours or ONE, domain, levels)

    def learn_shape(self) -> None:
        """Find a length and a type that the target takes: floats if it can, else integers."""
        self._sampler.time_runs([self.finder.at(self.finder.centre)])
        if self._sampler.runner.tally.answers and not self._needs_more_values():
            return
        lengths = [self._stated_length] if self._stated_length else _FIRST_LENGTHS
        if self._sampler.runner.tally.answers:
            lengths = [5]
        low, high = self.finder.levels
        levels = dict.fromkeys(min(max(level, low), high) for level in _FIRST_LEVELS)
        for level, length, input_type in product(levels, lengths, ("float", "int")):
            finder = replace(self.finder, length=length, input_type=input_type, start=level)
            if self._accepts(finder.filled(level), 2):
                if length != self.finder.length or input_type == "int":
                    taken = "integers" if input_type == "int" else "floats"
                    self.notes.append(
                        f"to suit the target, its inputs are {taken}, of length {length}."
                    )
                self.finder = finder
                return
        self._sampler.runner.require_answers()

    def _needs_more_values(self) -> bool:
        """Whether one value always gives the same output, as it does to a noisy maximum."""
        if self._stated_length or self._sampler.saw_randomness:
            return False
        drawn = self._sampler.draw_first(self.finder.first_probes(), 8)
        return len({form for one in drawn if one for form in Views(one)["whole"].flat}) == 1

    def learn_range(self) -> None:
        """Narrow the search to the values that the target takes."""
        finder = self.finder
        if self._stated is None:
            grid = sorted({*finder.grid(), int(finder.centre)})
            least, most = self._last_accepted(grid), self._last_accepted(grid[::-1])
            if least is None or most is None or least >= most:
                return
            low = -math.inf if least == finder.low and self._takes(-1) else least
            high = math.inf if most == finder.high and self._takes(most + 1) else most
            if (least, most) != LEVELS:
                self.notes.append(
                    f"of the values from 0 to 1000, the target raises an error on all but "
                    f"{least} to {most}, so those were taken as its domain. If your claim "
                    "covers the others, the error is a leak: give --domain."
                )
            finder = replace(finder, domain=(low, high))
        middle = min(finder.centre, finder.high - 1) + 0.5
        whole = finder.input_type == "int" or (
            finder.high - finder.low > 1 and not self._takes(middle)
        )
        self.finder = replace(finder, whole=whole)
        self.finder = replace(self.finder, categories=self._count_categories())

    def _last_accepted(self, grid: Sequence[int]) -> int | None:
        """The accepted whole number nearest to the grid's start, by bisection."""
        outside = None
        for inside in grid:
            if self._accepts(self.finder.filled(inside)) is not False:
                break
            outside = inside
        else:
            return None
        while outside is not None and abs(inside - outside) > 1:
            middle = (inside + outside) // 2
            if self._accepts(self.finder.filled(middle)) is False:
                outside = middle
            else:
                inside = middle
        return inside

    def _count_categories(self) -> int:
        """How many values may be categories: so it seems if both ends give the same few outputs."""
        finder = self.finder
        if finder.length > 1 or self._sampler.saw_fractions or self._sampler.calls < 3000:
            return 0
        if finder.high - finder.low < _MAX_CATEGORIES:
            return int(finder.high - finder.low) + 1
        ends = self._sampler.draw_first([finder.filled(finder.low), finder.filled(finder.high)], 60)
        low, high = (set(Views(one)["whole"].flat) if one else set() for one in ends)
        alike = len(low | high) <= min(_MAX_CATEGORIES, 2 * len(low & high))
        return len(low | high) + 1 if alike else 0

    def _accepts(self, pair: Pair, runs: int = 6) -> bool | None:
        """Whether the target takes the pair's first input. None if it is too slow on it."""
        outputs = self._sampler.probe(pair, runs)
        return None if outputs is None else not _rejects(outputs, pair)

    def _takes(self, level: float) -> bool:
        return self._survives(self.finder.filled(level)) is not None

    def _survives(self, pair: Pair, runs: int = 4, name: str = "") -> Outputs | None:
        """Runs on an odd input, unless the target rejects it, is slow on it or breaks down."""
        try:
            outputs = self._sampler.probe(pair, runs)
        except (TargetError, MemoryError) as error:
            self.notes.append(f"on {pair.show(0)}, {str(error) or 'the target ran out of memory'}.")
            return None
        if outputs is not None and _rejects(outputs, pair):
            if name and (spot := f"a leak through its errors on {name}") not in self.blind_spots:
                self.blind_spots.append(spot)
            return None
        return outputs

    def beyond(self) -> dict[str, Callable[[], list[Pair]]]:
        """For each kind of separate finding that the stated claim leaves open, its pairs."""
        any_value, any_length = self._stated is None, self._stated_length is None
        any_change, floats = self._stated_neighbours is None, self.finder.input_type == "float"
        kinds = {
            "not-finite": (any_value and floats, self._not_finite),
            "add-remove": (any_length and any_change, self.added),
            "replace": (any_change, self._replaced),
            "length": (any_length and self.finder.neighbours != ADD_REMOVE, self._other_lengths),
            "extreme": (any_value, self._extreme),
            "fraction": (any_value and not self.finder.whole, self._fractions),
        }
        return {kind: propose for kind, (open_, propose) in kinds.items() if open_}

    def _not_finite(self) -> list[Pair]:
        odd = {"NaN": math.nan, "infinity": math.inf, "minus infinity": -math.inf}
        pairs = {
            name: self.finder.replacing(value, self.finder.centre) for name, value in odd.items()
        }
        return [pair for name, pair in pairs.items() if self._survives(pair, name=name)]

    @cached_property
    def _lengths(self) -> list[int]:
        """The accepted lengths. If the output grows with the input, only short ones."""
        lengths = []
        for length in (0, *dict.fromkeys(sorted((1, self.finder.length, *_OTHER_LENGTHS)))):
            pair = replace(self.finder, length=length).filled(self.finder.centre)
            outputs = self._survives(pair, name="other lengths" if length else "the empty input")
            if outputs is not None:
                lengths.append(length)
                self._width_follows_length = outputs.width >= length > 5
            if (outputs is None and length > 10) or (outputs and self._width_follows_length):
                break
        return lengths

    def added(self) -> list[Pair]:
        """Data sets of several sizes, with and without one more record."""
        if len(self._lengths) < 2 or (self._width_follows_length and not self._stated_neighbours):
            return []  # an output for each value gives the size away by design
        finder = self.finder

        def adding(length: int, record: float = finder.centre) -> Pair:
            return replace(finder, length=length).adding(record)

        shorter = [min(length, self._lengths[-1] - 1) for length in self._lengths]
        calls = self._sampler.calls // 80
        changes = find_change_points(self._sampler, adding, self._lengths, calls, jumps=True)
        records = dict.fromkeys([finder.centre, finder.low, *self._ends])
        pairs = [adding(shorter[0]), *map(adding, changes)]
        pairs += [adding(length, record) for length in shorter[:2] for record in records]
        pairs += [adding(length, record) for length in shorter[4::3] for record in records]
        return self._surviving(dict.fromkeys(pairs))

    def _surviving(self, pairs: Iterable[Pair]) -> list[Pair]:
        both = ((pair, replace(pair, inputs=pair.inputs[::-1])) for pair in pairs)
        return [pair for pair, back in both if self._survives(pair, 2) and self._survives(back, 2)]

    @cached_property
    def _ends(self) -> list[float]:
        """Values at or beyond the ends of a range that errors or clipping enforce."""
        low, high = self.finder.domain
        if self.finder.categories and high == math.inf:
            return [self.finder.low, self.finder.low + self.finder.categories - 1]
        top = high if high < math.inf else self._clipped(2.0**16)
        bottom = low if low > -math.inf else self._clipped(-(2.0**16))
        return [] if top is None else [self.finder.low if bottom is None else bottom, top]

    def _clipped(self, level: float) -> float | None:
        """`level`, if the outputs there are like those far beyond it."""
        near = self._survives(self.finder.filled(level), 12)
        far = near and self._survives(self.finder.filled(16 * level), 12)
        if not near or not far:
            return None
        (here, spread), (there, _) = centre(near), centre(far)
        return level if abs(here - there) <= 3 * spread else None

    def _replaced(self) -> list[Pair]:
        """A target that limits one value's influence may mean any two values to be neighbours."""
        finder = self.finder
        if not self._ends:
            return []
        values = [*self._ends, *(finder.low + step for step in range(finder.categories or 1))]
        apart = (two for two in combinations(dict.fromkeys(values), 2) if abs(two[0] - two[1]) > 1)
        pairs = [finder.replacing(*two) for two in apart][:_MAX_CATEGORIES]
        if self._stated is None and finder.input_type == "float":  # it may overflow before the clip
            pairs += [finder.replacing(sign * _HUGE, finder.low) for sign in (1, -1)]
        return self._surviving(pairs)

    def _other_lengths(self) -> list[Pair]:
        lengths = [length for length in self._lengths if length not in (0, self.finder.length)]
        chosen = [*lengths[:1], *lengths[3::2], *lengths[-1:]]
        pairs = []
        for finder in (replace(self.finder, length=length) for length in dict.fromkeys(chosen)):
            pairs += [finder.at(finder.centre), finder.at(finder.low, finder.unit(-1))]
            pairs.append(finder.at(finder.centre, -finder.unit(0)))
        return list(dict.fromkeys(pairs))

    def _extreme(self) -> list[Pair]:
        finder = replace(self.finder, levels=(-(2**53), 2**53))
        pairs = []
        for name, landmarks in (
            ("negative values", [-1, -2, -129, -1001, *(-level - 2 for level in _LANDMARKS)]),
            ("very large values", [1000, *_LANDMARKS]),
        ):
            levels = []
            for level in landmarks:  # outwards, so that a cost that grows with it is seen in time
                if not self._survives(finder.filled(level + (level > 0)), name=name):
                    break
                levels.append(level)
            near = sorted([level for level in levels if abs(level) <= 2**20])
            calls = self._sampler.calls // 100
            changes = find_change_points(self._sampler, finder.at, near, calls, jumps=True)
            useful = [level for level in levels if abs(level) // 2**10 not in (2**10, 2**17, 2**32)]
            pairs.append([finder.at(level) for level in (*changes, *useful)])
        return list(dict.fromkeys(filter(None, chain(*zip_longest(*pairs)))))  # in turn

    def _fractions(self) -> list[Pair]:
        finder = self.finder
        if finder.neighbours in (REPLACE, ADD_REMOVE):
            return []
        steps = (finder.low, 0.5), (finder.centre, 0.3), (finder.low, 2.0**-20)
        return self._surviving(finder.at(level, step * finder.unit(0)) for level, step in steps)


def _rejects(outputs: Outputs, pair: Pair) -> bool:
    labels = [outputs.labels.get(kind, "") for kind in np.unique(outputs.kinds).tolist()]
    crash = np.isfinite(pair.inputs[0]).all() and any(map(_CRASH.match, labels))
    return not crash and all(label.startswith("raises ") for label in labels)
