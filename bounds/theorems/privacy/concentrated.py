"""From zero-concentrated privacy (zCDP) to (ε, δ)-privacy."""

from collections.abc import Mapping
from fractions import Fraction
from math import log1p

from sympy import exp, log, sqrt

from adaproof.bounds.bisection import boundary
from adaproof.bounds.kernel.claims import eq, ge, le
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.symbols import epsilon, local, x
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems.privacy.symbols import rho, true_delta, true_rho
from adaproof.bounds.theorems.sources import HOEFFDING

order = local("order")  # the Rényi order, less 1
distance = local("distance", "nonnegative")  # total variation: the true δ at ε = 0


def _best_order(inputs: Mapping[str, Fraction]) -> dict[str, float]:
    """log δ is convex in the order, and this is where its slope changes sign."""
    spent, allowed = float(inputs["rho"]), float(inputs["epsilon"])
    best = boundary(lambda at: (1 + 2 * at) * spent < allowed + log1p(1 / at), 1e-300, 1e300)
    return {"order": best}


@theorem(
    "zcdp",
    title="From zCDP to (ε, δ)-privacy",
    source="Canonne, Kamath and Steinke (2020)",
    note="proofs_notes/zcdp.md",
    code=("bounds/privacy/concentrated.py",),
    tests=("tests/bounds/test_privacy.py",),
    example={"rho": "1/50", "epsilon": 1, "order": 25},
    search=_best_order,
)
def zcdp(proof: Proof, *, divisor: Expr = 1) -> None:
    """A ρ-zCDP transcript is (ε, `delta`)-private, for every positive `order`."""
    shift = log(1 + 1 / order)
    log_moment = order * (1 + order) * rho
    bound = proof.result(
        "delta",
        exp(log_moment - order * (epsilon + shift)) / (divisor * (1 + order)),
        "the δ at this ε",
    )
    moment = local("moment", "nonnegative")
    concentrated = proof.assume(
        "The privacy loss Z has E exp(order · Z) = moment, and the transcript is ρ-zCDP.",
        le(moment, exp(log_moment)),
        label="concentrated",
    )
    rising = proof.algebra("exp lies above its tangent.", ge(exp(order * x), 1 + order * x))
    falling = proof.algebra("Likewise.", ge(exp(-x), 1 - x))
    proof.algebra(
        "At x = Z − ε − log(1 + 1/order), the left side is 1 − exp(ε − Z).",
        le(1 - exp(-x) * order / (1 + order), exp(order * x) / (1 + order)),
        using=[(1 / (1 + order), rising), (order / (1 + order), falling)],
    )
    proof.algebra("As claimed.", eq(exp(-x - shift), exp(-x) * order / (1 + order)))
    factor = exp(-order * (epsilon + shift)) / (1 + order)
    mean = proof.prose(
        "δ is the mean of the positive part of 1 − exp(ε − Z).", le(true_delta, factor * moment)
    )
    proof.algebra(
        "Put in the bound on the moment.",
        le(true_delta, bound),
        using=[(1, mean), (factor, concentrated)],
        label="conclusion",
    )


@theorem(
    "zcdp-distance",
    title="From zCDP to total variation",
    source="Pinsker's inequality",
    note="proofs_notes/zcdp.md",
    code=("bounds/privacy/concentrated.py",),
    tests=("tests/bounds/test_privacy.py",),
    example={"rho": "1/50"},
)
def zcdp_distance(proof: Proof, *, divisor: Expr = 2) -> None:
    """A ρ-zCDP transcript is (0, `delta`)-private, and so (ε, `delta`)-private for every ε."""
    bound = proof.result("delta", sqrt(rho / divisor), "the δ at ε = 0")
    concentrated = proof.assume("The transcript is ρ-zCDP.", le(true_rho, rho))
    tilt = 4 * distance
    divergence = proof.cite(
        HOEFFDING,
        "The KL divergence is at most ρ. By Hoeffding's lemma it is at least t · distance − t²/8. "
        "Take t = 4 · distance.",
        ge(true_rho, tilt * distance - tilt**2 / 8),
    )
    proof.monotone(
        "Compare squares.",
        le(distance, bound),
        using=[concentrated, divergence],
        label="conclusion",
    )
