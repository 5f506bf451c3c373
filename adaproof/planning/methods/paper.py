"""The paper's own theorems: 3.9 and 4.8 with a confidence, and 3.2 and 4.1 for the mean error."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

from scipy.optimize import brentq

from adaproof._text import float_below, round_down
from adaproof.bounds.largest_normal import largest_normal_ball
from adaproof.bounds.privacy import DP
from adaproof.bounds.theorem import Input, Values
from adaproof.bounds.theorems.paper.high_probability import transfer_with_confidence
from adaproof.bounds.theorems.paper.minimization import minimization_on_average
from adaproof.bounds.theorems.paper.minimization_with_confidence import minimization_with_confidence
from adaproof.bounds.theorems.paper.transfer import transfer_on_average
from adaproof.catalogue import Kind, OracleType
from adaproof.planning.candidate import UNREACHABLE, Candidate, Parameters, TunedOracle
from adaproof.planning.methods.noise import certified_delta
from adaproof.planning.methods.private_oracles import (
    SizedOracle,
    privacy_as_data,
    private_oracles,
)
from adaproof.planning.optimize import gaussian_delta
from adaproof.planning.spec import QuerySpec

_THEOREMS = {
    (1, True): transfer_on_average,
    (1, False): transfer_with_confidence,
    (2, True): minimization_on_average,
    (2, False): minimization_with_confidence,
}

# Sizes the inner oracle for k queries, epsilon, delta and a mean sample error.
Inner = Callable[[int, Fraction, Fraction, Fraction], TunedOracle]


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    if spec.whole_sample and not spec.mean_error:
        return
    heading = _THEOREMS[spec.r, spec.mean_error].heading
    form = f"{heading} of Bassily, Smith, Steinke and Ullman (2015)"

    def candidate(name: str, inner: Inner, *, slow: bool = False) -> Candidate:
        tune = partial(_tuned, spec, name, inner)
        # The censor reads its own rows without noise, so the amplified oracle is not private.
        outer = name if spec.mean_error else "amplified"
        return Candidate("paper", outer, tune, form=form, slow=slow)

    if spec.numeric:
        yield candidate("gaussian", partial(_gaussian, spec))
    for oracle, sizing in private_oracles(spec.kind):
        if oracle.name != "linf" and not sizing.on_request:  # the oracles of Corollaries 5.3 to 5.8
            yield candidate(oracle.name, partial(_calibrated, oracle, spec.kind), slow=sizing.slow)


def _tuned(spec: QuerySpec, name: str, size_inner: Inner, alpha: Fraction, k: int) -> TunedOracle:
    inputs: dict[str, Input] = {} if spec.mean_error else {"beta": spec.beta, "k": k}
    values = _THEOREMS[spec.r, spec.mean_error].at(alpha=alpha, delta_n=spec.delta_n, **inputs)
    needs = (values[need].lower for need in ("epsilon", "delta", "sample_alpha"))
    inner = size_inner(k, *needs)
    if spec.mean_error or inner.estimate >= UNREACHABLE:
        return inner
    return _amplified(spec, name, inner, values, alpha)


def _gaussian(
    spec: QuerySpec, k: int, epsilon: Fraction, delta: Fraction, error: Fraction
) -> TunedOracle:
    largest = Fraction(float(largest_normal_ball(k, Fraction(1)).upper())) * (
        1 + Fraction(1, 10**15)
    )
    sigma = round_down(error / largest, digits=9)
    slack = float(epsilon)
    ratio = brentq(lambda x: gaussian_delta(x * slack, slack) / float(delta) - 1, 1, 10)
    estimate = math.sqrt(k) * float(spec.delta_n / sigma) / (ratio * slack)
    return TunedOracle(
        estimate,
        lambda n: certified_delta(n, k, sigma / spec.delta_n, epsilon) <= delta,
        lambda n: {
            "rows": n,
            "sigma": float(sigma),
            "privacy": privacy_as_data(DP(epsilon, delta)),
        },
    )


def _calibrated(
    oracle: OracleType, kind: Kind, k: int, epsilon: Fraction, delta: Fraction, error: Fraction
) -> TunedOracle:
    sized = SizedOracle(oracle, kind, k, DP(epsilon, delta), error, Fraction(1))
    return TunedOracle(sized.estimate(), lambda n: sized.error(n) <= error, sized.parameters)


def _amplified(
    spec: QuerySpec, name: str, inner: TunedOracle, values: Values, alpha: Fraction
) -> TunedOracle:
    copies, censor_needs = values["c"].ceil(), values["censor_n"].ceil()
    least = max(math.ceil(inner.estimate), 1)
    if spec.statistical:
        blocks, total = 0, copies * least + censor_needs
    else:
        # Other queries are defined only on n rows, so the censor holds whole blocks of that size.
        def total_with(blocks: int) -> int:
            return (copies + blocks) * max(least, -(-censor_needs // blocks))

        enough = -(-censor_needs // least)
        blocks = min({enough, max(enough - 1, 1)}, key=total_with)
        total = total_with(blocks)

    def shares(rows: int) -> tuple[int, int]:
        n = (rows - censor_needs) // copies if spec.statistical else rows // (copies + blocks)
        return n, blocks * n if blocks else censor_needs

    def holds(rows: int) -> bool:
        n, censor_n = shares(rows)
        return n >= 1 and censor_n >= censor_needs and inner.holds(n)

    def parameters(rows: int) -> Parameters:
        n, censor_n = shares(rows)
        sizes = {"rows": copies * n + censor_n, "n": n, "c": copies, "censor_n": censor_n}
        return {
            **sizes,
            "alpha": float_below(alpha),
            "inner": {"oracle": name, **inner.parameters(n)},
        }

    return TunedOracle(total - 0.5, holds, parameters)
