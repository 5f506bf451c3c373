"""Plans for an effect and a power. proofs_notes/power.md says which test has that power.

The effect is shared between the tolerance, which an answer must clear, and a margin by which the
answer may fall short. A candidate that takes the effect in place of the tolerance is then solved
like any other, in all three directions.
"""

import math
from dataclasses import replace
from fractions import Fraction

from adaproof._text import round_down
from adaproof.bounds.reading import remembered
from adaproof.bounds.theorems.planning.power import detectable_effect
from adaproof.planning.candidate import INFEASIBLE, UNREACHABLE, Candidate, TunedOracle
from adaproof.planning.spec import QuerySpec

# The tolerance is the test's threshold, so a paper must be able to quote it exactly.
_THRESHOLD_DIGITS = 3
_MAX_STEPS = 12


def with_power(candidate: Candidate, spec: QuerySpec) -> Candidate:
    """The same candidate, tuned for an effect. Its parameters gain the `tolerance`."""
    assert spec.power is not None
    gamma = 1 - spec.power

    def margin(tuned: TunedOracle, tolerance: Fraction, n: int) -> Fraction:
        limit = tolerance if spec.beta <= gamma else Fraction(UNREACHABLE)
        return limit if tuned.margin is None else Fraction(min(limit, tuned.margin(n, gamma)))

    @remembered
    def trial(tolerance: Fraction, k: int) -> tuple[TunedOracle, Fraction]:
        """The oracle for this tolerance, and about the least effect that it detects."""
        tuned = candidate.tune(tolerance, k)
        if tuned.estimate >= UNREACHABLE:
            return tuned, Fraction(UNREACHABLE)
        rows = tuned.unit * max(math.ceil(tuned.estimate / tuned.unit), 1)
        return tuned, tolerance + margin(tuned, tolerance, rows)

    def widest_tolerance(effect: Fraction, k: int) -> Fraction | None:
        """The margin is nearly proportional to the tolerance, so rescaling soon settles."""
        tolerance = _just_below(effect / 2)
        tried: dict[Fraction, Fraction] = {}
        while tolerance not in tried and len(tried) < _MAX_STEPS:
            tried[tolerance] = detected = trial(tolerance, k)[1]
            if detected > UNREACHABLE / 2:
                break
            tolerance = _just_below(tolerance * effect / detected)
        return max((each for each in tried if tried[each] < effect), default=None)

    def tune(effect: Fraction, k: int) -> TunedOracle:
        tolerance = widest_tolerance(effect, k)
        if tolerance is None:
            return INFEASIBLE
        tuned = trial(tolerance, k)[0]

        def holds(n: int) -> bool:
            if not tuned.holds(n):
                return False
            short = margin(tuned, tolerance, n)
            values = detectable_effect.at(effect=effect, alpha=tolerance, margin=short)
            return values["least_effect"].upper <= effect

        return replace(
            tuned, holds=holds, parameters=lambda n: {**tuned.parameters(n), "tolerance": tolerance}
        )

    return replace(candidate, tune=tune)


def _just_below(value: Fraction) -> Fraction:
    return round_down(value * (1 - Fraction(1, 10**12)), _THRESHOLD_DIGITS)
