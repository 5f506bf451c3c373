"""Events: sets of outputs, each given by a threshold on a score.

A score is a sum of terms, and a term is a function of one view: a named statistic of an output,
such as `value[2]` or `sum`. Witnesses store these names. A view gives one or more numbers per run,
and NaN for none. It reads each run alone, and ignores the padding of a run to the longest's width.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from adaproof.audit.privacy.outputs import ABSENT, Floats, Outputs

OF_ONE_SLOT = re.compile(r"(value|kind|bits)\[(\d{1,4})\](?: mod ([1-9]\d{0,19}))?")
_MANTISSA_BITS = 52
_MAX_TRAILING_ZEROS = 12


def zero_for_nan(values: Floats) -> Floats:
    """Masks the bits, as `np.where` is four times slower when the NaN fall at random."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    return np.asarray(values.view(np.int64) & (missing.view(np.int8) - 1)).view(float)


def _mix(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    words = (words ^ (words >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return words ^ (words >> np.uint64(29))


def _fingerprint(outputs: Outputs, values: Floats) -> Floats:
    """A hash of each run, short enough to be exact as a float."""
    kinds = outputs.kinds.astype(np.uint64)
    words = _mix(zero_for_nan(values).view(np.uint64) + kinds)
    words *= _mix(np.arange(1, outputs.width + 1, dtype=np.uint64)) | np.uint64(1)
    return (_mix(words.sum(axis=1)) >> np.uint64(11)).astype(float)


def _pattern(outputs: Outputs) -> Floats:
    """The output with every number but 0 and 1 blanked out."""
    return _fingerprint(outputs, (outputs.values == 0) + 2.0 * (outputs.values == 1))


def _bits(values: Floats) -> Floats:
    """Sign, exponent and trailing zeros: a sum rounds off low bits that noise alone keeps."""
    words = np.ascontiguousarray(values).view(np.int64)
    capped = words | (1 << _MAX_TRAILING_ZEROS)
    zeros = np.bitwise_count((capped & -capped) - 1)
    return np.where(np.isnan(values), np.nan, ((words >> _MANTISSA_BITS) & 0xFFF) * 16 + zeros)


def _finest_bit(outputs: Outputs) -> Floats:
    """A coarser `_lowest_bit`, which witnesses of format 1 use."""
    exponents, zeros = np.divmod(_bits(np.abs(outputs.values)), 16)
    places = np.where(outputs.values == 0, np.nan, exponents + zeros)
    return np.asarray(np.fmin.reduce(places, axis=1))


def _lowest_bit(outputs: Outputs) -> Floats:
    """The greatest k such that every number is a multiple of 2 ** k."""
    fractions, exponents = np.frexp(zero_for_nan(outputs.values))
    digits = np.ldexp(np.abs(fractions), _MANTISSA_BITS + 1).astype(np.int64)
    places = exponents + np.bitwise_count((digits & -digits) - 1) - (_MANTISSA_BITS + 1)
    return np.asarray(np.fmin.reduce(np.where(digits, places, np.nan), axis=1))


def _distinct(outputs: Outputs) -> Floats:
    steps = np.diff(np.sort(outputs.values, axis=1), axis=1)
    return np.asarray((steps > 0).sum(axis=1) + ~np.isnan(outputs.values).all(axis=1), float)


def total(parts: Floats) -> Floats:
    """Each row's sum, added in order: NumPy's pairwise sum would round as the padding varies."""
    return parts[:, 0] if parts.shape[1] == 1 else sum(parts.T, np.zeros(len(parts)))


_OF_THE_WHOLE: dict[str, Callable[[Outputs], Floats]] = {
    "sum": lambda outputs: total(zero_for_nan(outputs.values)),
    "largest": lambda outputs: np.fmax.reduce(outputs.values, axis=1),
    "smallest": lambda outputs: np.fmin.reduce(outputs.values, axis=1),
    "count of numbers": lambda outputs: (~np.isnan(outputs.values)).sum(axis=1, dtype=float),
    "count of distinct numbers": _distinct,
    "length": lambda outputs: (outputs.kinds != ABSENT).sum(axis=1, dtype=float),
    "finest bit": _finest_bit,
    "lowest bit": _lowest_bit,
    "whole": lambda outputs: _fingerprint(outputs, outputs.values),
    "pattern": _pattern,
    "each value": lambda outputs: outputs.values,
    "each gap": lambda outputs: np.abs(np.diff(outputs.values, axis=1)),
    "each bits": lambda outputs: _bits(outputs.values),
}
SUMMARIES = ("sum", "largest", "smallest", "count of numbers", "count of distinct numbers")


class Views:
    """The views of some runs, each computed once, as a matrix with a row per run."""

    def __init__(self, outputs: Outputs) -> None:
        self.outputs = outputs
        self._known: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self.outputs)

    def __getitem__(self, name: str) -> Floats:
        if name not in self._known:
            with np.errstate(all="ignore"):
                view = self._compute(name)
            self._known[name] = view if view.ndim == 2 else view[:, None]
        return self._known[name]

    def _compute(self, name: str) -> Floats:
        match = OF_ONE_SLOT.fullmatch(name)
        if match is None:
            return _OF_THE_WHOLE[name](self.outputs)
        aspect, slot = match[1], int(match[2])
        if slot >= self.outputs.width:
            return np.full(len(self), float(ABSENT) if aspect == "kind" else np.nan)
        if aspect == "kind":
            return self.outputs.kinds[:, slot].astype(float)
        values = np.ascontiguousarray(self.outputs.values[:, slot])
        if match[3]:
            values = values % float(match[3])
        return values if aspect == "value" else _bits(values)


@dataclass(frozen=True)
class Reading:
    """A view as it is. A run in which it is no number belongs to no event."""

    view: str

    def __call__(self, views: Views) -> Floats:
        return views[self.view][:, 0]

    def to_json(self) -> dict[str, Any]:
        return {"term": "reading", "view": self.view}


def interpolate(seen: Floats, points: Floats, heights: Floats) -> Floats:
    """`np.interp`, but 0 for NaN. A single line is spared the slow search among points."""
    if len(points) > 2:
        return zero_for_nan(np.interp(seen, points, heights))
    share = (seen.clip(points[0], points[-1]) - points[0]) / (points[-1] - points[0] or 1)
    return zero_for_nan(heights[0] + (heights[-1] - heights[0]) * share)


@dataclass(frozen=True, eq=False)
class _Weighted:
    view: str
    points: Floats
    weights: Floats

    def to_json(self) -> dict[str, Any]:
        name, points = type(self).__name__.lower(), self.points.tolist()
        return {"term": name, "view": self.view, "points": points, "weights": self.weights.tolist()}


class Curve(_Weighted):
    """Straight lines through (points, weights), flat beyond them, and 0 for no number."""

    def __call__(self, views: Views) -> Floats:
        return total(interpolate(views[self.view].T, self.points, self.weights).T)


class Table(_Weighted):
    """A weight for each of the points, and 0 for anything else."""

    def __call__(self, views: Views) -> Floats:
        seen = views[self.view].T
        if len(self.points) == 1:
            return total(((seen == self.points[0]) * self.weights[0]).T)
        places = np.minimum(np.searchsorted(self.points, seen), len(self.points) - 1)
        return total(((self.points[places] == seen) * self.weights[places]).T)


Term: TypeAlias = Reading | Curve | Table
Score: TypeAlias = tuple[Term, ...]


def evaluate(score: Score, views: Views) -> Floats:
    return sum((term(views) for term in score), np.zeros(len(views)))


@dataclass(frozen=True)
class Event:
    """The outputs whose score is at least `threshold`, or at most that if not `upper`."""

    score: Score
    threshold: float
    upper: bool

    def holds(self, views: Views) -> NDArray[np.bool_]:
        scores = evaluate(self.score, views)
        return scores >= self.threshold if self.upper else scores <= self.threshold

    @property
    def witness_version(self) -> int:
        return 1 + any(" mod " in term.view or term.view == "lowest bit" for term in self.score)

    def __str__(self) -> str:
        side = f"at {'least' if self.upper else 'most'} {self.threshold:.6g}"
        if any("bit" in term.view for term in self.score):
            return f"a score of the output's exponents and low bits is {side}"
        match self.score:
            case (Reading("value[0]"),):
                return f"the output, or its first item, is {side}"
            case (Reading(view),):
                return f"the output's {view} is {side}"
            case (Table("whole" | "pattern"),):
                return "the output is one of a learnt set"
        return f"a learnt score of the output is {side}"

    def to_json(self) -> dict[str, Any]:
        return {
            "description": str(self),
            "score": [term.to_json() for term in self.score],
            "tail": "upper" if self.upper else "lower",
            "threshold": self.threshold,
        }

    @classmethod
    def from_json(cls, document: dict[str, Any]) -> "Event":
        if document["tail"] not in ("upper", "lower"):
            raise ValueError(f"a tail is upper or lower, not {document['tail']!r}")
        score = tuple(map(_read_term, document["score"]))
        if not score:
            raise ValueError("its event's score has no terms")
        return cls(score, float(numbers([document["threshold"]])[0]), document["tail"] == "upper")


def numbers(document: object) -> Floats:
    """Read a list of finite numbers."""
    array = np.array(document, float)
    if array.ndim != 1 or not array.size or not np.isfinite(array).all():
        raise ValueError(f"expected a list of finite numbers, not {str(document)[:60]}")
    return array


def _read_term(document: dict[str, Any]) -> Term:
    name, view = document["term"], document["view"]
    if not isinstance(view, str) or not (view in _OF_THE_WHOLE or OF_ONE_SLOT.fullmatch(view)):
        raise ValueError(f"{view!r} is not a view of an output")
    if name == "reading" and not view.startswith("each"):
        return Reading(view)
    if name not in ("curve", "table"):
        raise ValueError(f"{name!r} of {view!r} is not a term of a score")
    points, weights = numbers(document["points"]), numbers(document["weights"])
    if len(points) != len(weights) or (points[1:] <= points[:-1]).any():
        raise ValueError("a term needs rising points, and a weight for each")
    return (Curve if name == "curve" else Table)(view, points, weights)
