"""Turn an event's counts on fresh runs into a lower bound on epsilon, and a verdict.

The audits and `assert_private` all end here.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof._checks import Number, read_number
from adaproof.audit.privacy.outputs import Outputs
from adaproof.bench.verdict import Finding
from adaproof.intervals.binomial import clopper_pearson_lower, clopper_pearson_upper

Sides = NDArray[np.int_]
"""For each run, its input: 0 or 1."""


@dataclass(frozen=True)
class PrivacyClaim:
    """(epsilon, delta)-differential privacy."""

    epsilon: float
    delta: float

    @classmethod
    def read(cls, epsilon: Number, delta: Number) -> "PrivacyClaim":
        return cls(
            float(read_number(epsilon, "epsilon", 0, 1000)),
            float(read_number(delta, "delta", 0, 1, open_high=True)),
        )

    def __str__(self) -> str:
        return f"epsilon = {self.epsilon:g}, delta = {self.delta:g}"


def epsilon_lower_bound(
    hits: Any, runs: Any, delta: float, error: float, *, tossed: bool = False
) -> float:
    """A bound that is above the true epsilon with chance at most `error`. It may be below 0.

    `hits` and `runs` are an event's counts on two inputs. The event and its likelier input, the
    first, must be fixed before the runs. Each of its probabilities gets a bound at half the error.

    One bound is enough if delta is 0 and a fair coin was `tossed` for each run's input. Given the
    number of hits, those of the first input are then binomial, with odds of at most exp(epsilon).
    """
    if tossed and delta == 0:
        likelier = float(clopper_pearson_lower(hits[0], hits[0] + hits[1], error))
        rarer = 1 - likelier
    else:
        likelier = float(clopper_pearson_lower(hits[0], runs[0], error / 2)) - delta
        rarer = float(clopper_pearson_upper(hits[1], runs[1], error / 2))
    return math.log(likelier / rarer) if likelier > 0 else -math.inf


@dataclass(frozen=True, eq=False)
class Counts:
    """An event's hits and the runs, on each input, and one output in the event."""

    hits: NDArray[Any]
    runs: NDArray[Any]
    tossed: bool
    """Whether a fair coin chose each run's input."""
    example: str = ""
    kept: tuple[tuple[Outputs, Sides], ...] = ()
    """The first runs, from which a violation is explained."""

    @classmethod
    def of(cls, holds: NDArray[np.bool_], outputs: Outputs, sides: Sides, tossed: bool) -> "Counts":
        example = outputs.show(int(np.argmax(holds))) if holds.any() else ""
        hits, runs = np.bincount(sides[holds], minlength=2), np.bincount(sides, minlength=2)
        return cls(hits, runs, tossed, example)

    def __add__(self, more: "Counts") -> "Counts":
        hits, runs = self.hits + more.hits, self.runs + more.runs
        example = self.example or more.example
        return Counts(hits, runs, self.tossed and more.tossed, example, self.kept + more.kept)

    def judge(self, likelier: int, claim: PrivacyClaim, error: float, steps: int = 1) -> Finding:
        """The verdict on a claim, for inputs that are `steps` apart. Its runs are per input.

        Group privacy: over d steps, pure epsilon-privacy allows a loss of d epsilon.
        """
        hits, runs = np.roll(self.hits, likelier), np.roll(self.runs, likelier)
        shown = max(epsilon_lower_bound(hits, runs, claim.delta, error, tossed=self.tossed), 0.0)
        runs = runs.clip(1)  # the estimate divides by them
        ratio = (hits[0] - claim.delta * runs[0]) / max(hits[1], 1) * (runs[1] / runs[0])
        estimate = math.log(max(ratio, 1))
        each = max(int(self.runs.sum()) // 2, 1)
        return Finding(None, claim.epsilon, estimate / steps, shown / steps, each)


NO_RUNS = Counts(np.zeros(2, int), np.zeros(2, int), tossed=True)
