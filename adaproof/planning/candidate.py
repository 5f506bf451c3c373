"""A candidate is one theorem applied to one oracle. The planner tunes each and keeps the best."""

import math
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from adaproof.bounds.bisection import least_count
from adaproof.bounds.theorem import ConditionError
from adaproof.catalogue import METHODS, OWN_METHODS, find_oracle

Parameters: TypeAlias = dict[str, Any]

UNREACHABLE = 1e300  # finite, so that the optimisers can subtract it


@dataclass(frozen=True)
class TunedOracle:
    """An oracle tuned for one tolerance and one number of queries.

    `estimate` comes from floats and only guides the search. `holds(n)` is the certificate: it is
    true only if the theorem, in interval arithmetic, covers the oracle `parameters(n)` on n rows.
    The least such n is a multiple of `unit`. For a plan with a power, `margin(n, gamma)` bounds how
    far one answer of that same oracle falls short, except with probability gamma.
    """

    estimate: float
    holds: Callable[[int], bool]
    parameters: Callable[[int], Parameters]
    unit: int = 1
    margin: Callable[[int, Fraction], Fraction | float] | None = None

    def certifies(self, n: int) -> bool:
        """As `holds`, but false where n rows miss one of the theorem's side conditions."""
        try:
            return self.holds(n)
        except ConditionError:
            return False

    def least_rows(self) -> int | None:
        """An n at which the certificate holds, while it fails one unit below."""
        guess = max(math.ceil(self.estimate / self.unit), 1)
        units = least_count(
            lambda units: self.certifies(units * self.unit),
            limit=10 * guess,
            start=guess,
            step=max(guess >> 34, 1),  # an estimate has about ten good digits
        )
        return units and units * self.unit


Tuner: TypeAlias = Callable[[Fraction, int], TunedOracle]
INFEASIBLE = TunedOracle(UNREACHABLE, lambda n: False, lambda n: {})


@dataclass(frozen=True)
class Basis:
    """What a guarantee rests on: a method and an oracle, by their names in the catalogue."""

    method: str
    oracle: str
    _: KW_ONLY
    form: str = ""  # how a sentence cites it, if the method has several forms
    label: str = ""  # that form's name in the report's table
    uses_spread: bool = False  # it relies on the user's promise of low variance
    formal: str = ""  # the derivation, if any, whose Rocq theorem is about this very oracle

    @property
    def source(self) -> str:
        return self.form or METHODS[self.method].source

    @property
    def private(self) -> bool:
        return find_oracle(self.oracle).private

    @property
    def published(self) -> bool:
        return self.method not in OWN_METHODS


@dataclass(frozen=True)
class Candidate(Basis):
    """A basis, and how to `tune` its oracle for a tolerance and a number of queries.

    A `slow` one is solved only if one trial shows that it could win.
    """

    tune: Tuner
    slow: bool = False

    def estimate(self, alpha: Fraction, k: int) -> float:
        return self.tune(alpha, k).estimate
