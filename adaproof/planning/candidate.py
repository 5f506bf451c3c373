"""A candidate is one theorem applied to one oracle. The planner tunes each and keeps the best."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

from adaproof.bounds.bisection import least_count
from adaproof.bounds.theorem import ConditionError
from adaproof.catalogue import OWN_METHODS, find_oracle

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
class Candidate:
    """A method and an oracle, by their names in the catalogue, and how to tune them.

    Attributes
    ----------
    tune
        Takes the tolerance and the number of queries.
    bound, source
        A label and a citation for this form of the theorem, if the method has several.
    uses_spread
        It relies on the user's promise of low variance.
    on_request, slow
        It competes only if its oracle is named; it is solved only if one trial shows it could win.
    formal
        The derivation, if any, whose Rocq theorem is about this very oracle.
    """

    method: str
    oracle: str
    tune: Tuner
    bound: str = ""
    source: str = ""
    uses_spread: bool = False
    on_request: bool = False
    slow: bool = False
    formal: str = ""

    @property
    def private(self) -> bool:
        return find_oracle(self.oracle).private

    @property
    def published(self) -> bool:
        return self.method not in OWN_METHODS

    def estimate(self, alpha: Fraction, k: int) -> float:
        return self.tune(alpha, k).estimate
