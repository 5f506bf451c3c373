"""What a calibration returns: an oracle's parameters, and what is proved of it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Literal, Protocol

from adaproof.bounds.bisection import least_count
from adaproof.bounds.privacy import Budget
from adaproof.bounds.privacy.arguments import positive
from adaproof.bounds.theorem import Input, Theorem

_MAX_ROWS = 2**100  # just over 1e30


class Accuracy(Protocol):
    """Bounds on the largest error of all the answers, for every analyst. All are rounded up.

    Against the sample, they hold for every sample. A halt is charged the whole range of the error.
    """

    @property
    def against(self) -> Literal["sample", "population"]: ...

    @property
    def halt_probability(self) -> float: ...

    def mean(self) -> float: ...

    def tail(self, beta: Input) -> float:
        """An error that is exceeded with probability at most `beta`."""

    def cvar(self, beta: Input) -> float:
        """The mean over the worst `beta`-fraction of runs, as the tail monitor needs it."""


def probability(beta: Input) -> Fraction:
    return positive(beta, "beta", most=1)


@dataclass(frozen=True)
class ProvedAccuracy:
    """The results of an oracle's theorem, at the parameters that the oracle really gets."""

    theorem: Theorem = field(repr=False)
    inputs: Mapping[str, Input]
    error_range: float = 0.0  # what a halt is charged
    bounded: bool = False  # whether no error can exceed that range
    against: Literal["sample", "population"] = "sample"

    @property
    def halt_probability(self) -> float:
        return min(1.0, self._result("halt", 1)) if "halt" in self.theorem.formulas else 0.0

    def mean(self) -> float:
        return self._capped(self._result("mean", 1))

    def tail(self, beta: Input) -> float:
        halts = probability(beta) < self.halt_probability or self.halt_probability == 1
        return self._capped(max(self._result("tail", beta), halts * self.error_range))

    def cvar(self, beta: Input) -> float:
        return self._capped(self._result("cvar", beta))

    def until_halt(self) -> "ProvedAccuracy":
        """The bounds for the answers that are given, with nothing charged for a halt."""
        return replace(self, inputs={**self.inputs, "error_range": 0}, error_range=0.0)

    def _result(self, name: str, beta: Input) -> float:
        return self.theorem.at(**self.inputs, beta=probability(beta))[name].up()

    def _capped(self, bound: float) -> float:
        return min(bound, self.error_range) if self.bounded else bound


@dataclass(frozen=True)
class NoAccuracy:
    """Too few rows to exclude a halt: all that is known is the range of the error."""

    error_range: float
    against: Literal["sample", "population"] = "sample"
    halt_probability: float = 1.0

    def mean(self) -> float:
        return self.error_range

    def tail(self, beta: Input) -> float:
        probability(beta)
        return self.error_range

    def cvar(self, beta: Input) -> float:
        return self.tail(beta)


@dataclass(frozen=True)
class Calibration:
    """`parameters` are the oracle's keyword arguments, with the noise rounded up.

    The whole transcript meets `privacy`, and is `mu`-Gaussian private if that is given. An oracle
    that may halt by design also has `until_halt`, the accuracy of the answers that it does give.
    """

    parameters: Mapping[str, float]
    accuracy: Accuracy
    privacy: Budget | None = None
    mu: float | None = None
    until_halt: Accuracy | None = None


def least_rows(
    calibrate: Callable[[int], Calibration], *, alpha: Input, beta: Input | None = None
) -> int:
    """The least n, by bisection, at which the error is at most `alpha` except with probability
    `beta`, or else on average. The n that it returns has been checked."""
    target = positive(alpha, "alpha")

    def enough(n: int) -> bool:
        accuracy = calibrate(n).accuracy
        return (accuracy.mean() if beta is None else accuracy.tail(beta)) <= target

    rows = least_count(enough, limit=_MAX_ROWS)
    if rows is None:
        raise ValueError(
            f"no number of rows up to 1e30 reaches alpha = {alpha} with these settings: "
            "part of this oracle's error, or its chance of a halt, does not fall with the rows"
        )
    return rows
