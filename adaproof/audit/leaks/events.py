"""An event is a score of the output, and a threshold. A score is a sum of simple terms."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from adaproof.audit.leaks.outputs import Floats
from adaproof.audit.leaks.views import Views, checked, total, zero_for_nan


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
class Curve:
    """Straight lines through (points, weights), flat beyond them, and 0 for no number."""

    view: str
    points: Floats
    weights: Floats

    def __call__(self, views: Views) -> Floats:
        return total(interpolate(views[self.view].T, self.points, self.weights).T)

    def to_json(self) -> dict[str, Any]:
        return _weighted_json("curve", self)


@dataclass(frozen=True, eq=False)
class Table:
    """A weight for each of the points, and 0 for anything else."""

    view: str
    points: Floats
    weights: Floats

    def __call__(self, views: Views) -> Floats:
        seen = views[self.view].T
        if len(self.points) == 1:
            return total(((seen == self.points[0]) * self.weights[0]).T)
        places = np.minimum(np.searchsorted(self.points, seen), len(self.points) - 1)
        return total(((self.points[places] == seen) * self.weights[places]).T)

    def to_json(self) -> dict[str, Any]:
        return _weighted_json("table", self)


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


def _weighted_json(name: str, term: Curve | Table) -> dict[str, Any]:
    points, weights = term.points.tolist(), term.weights.tolist()
    return {"term": name, "view": term.view, "points": points, "weights": weights}


def _read_term(document: dict[str, Any]) -> Term:
    name, view = document["term"], checked(document["view"])
    if name == "reading" and not view.startswith("each"):
        return Reading(view)
    if name not in ("curve", "table"):
        raise ValueError(f"{name!r} of {view!r} is not a term of a score")
    points, weights = numbers(document["points"]), numbers(document["weights"])
    if len(points) != len(weights) or (points[1:] <= points[:-1]).any():
        raise ValueError("a term needs rising points, and a weight for each")
    return (Curve if name == "curve" else Table)(view, points, weights)
