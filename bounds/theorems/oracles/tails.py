"""From one tail bound, valid at every level, to a quantile, a tail mean (CVaR) and a mean."""

from sympy import Integral, S, diff, exp, log, oo

from adaproof.bounds.kernel.claims import Claim, eq, ge, le
from adaproof.bounds.kernel.functions import Expr, Greatest, Least
from adaproof.bounds.proof import Proof
from adaproof.bounds.symbols import beta, local, population_error, sample_error, x
from adaproof.bounds.theorem import Theorem, theorem
from adaproof.bounds.theorems.oracles import TESTS
from adaproof.bounds.theorems.oracles.symbols import error_range, t, u
from adaproof.bounds.theorems.sources import STANDARD


@theorem(
    "tail-to-mean",
    title="From a tail bound to a tail mean",
    source=STANDARD,
    note="proofs_notes/tail_to_mean.md",
    code=("bounds/oracles/guarantee.py",),
    tests=TESTS,
    example={"events": 10, "beta": "1/20", "intercept": 0, "slope": 1},
)
def tail_to_mean(proof: Proof, *, offset: Expr = S.One) -> None:
    """If an error exceeds `intercept` + `slope` · u with probability at most `events` · exp(−u),
    for every u ≥ 0, then the mean of its worst β-fraction is at most `cvar`. A concave bound lies
    below its tangent at `mean_level`, so its tail mean is at most its value there."""
    events, tail_mean = local("events"), local("tail_mean", "nonnegative")
    intercept, slope = local("intercept", "nonnegative"), local("slope", "nonnegative")
    proof.require(le(beta, events), "The tail bound must reach β.")
    start = log(events / beta)
    middle = proof.result("mean_level", offset + start, "the level whose bound is the tail mean")
    bound = proof.result("cvar", intercept + slope * middle, "the bound on the tail mean")
    proof.algebra(
        "At the level ln(events/β) + x, the tail bound is a fraction exp(−x) of β.",
        eq(events * exp(-(start + x)), beta * exp(-x)),
    )
    average = Integral((intercept + slope * (start + x)) * exp(-x), (x, 0, oo))
    value = intercept + slope * (start + 1)
    proof.integral(
        "Average the bound over those runs.",
        eq(average, value),
        -(intercept + slope * (start + x + 1)) * exp(-x),
    )
    quantiles = proof.prose(
        "The tail mean is the average of the quantiles above β.",
        le(tail_mean, value),
    )
    proof.algebra("Combine.", le(tail_mean, bound), using=[quantiles], label="conclusion")


def upper_bound(source: Theorem, label: str) -> Expr:
    """The right side of a labelled step, so that another proof uses the very same formula."""
    claim = source.step(label).claim
    if claim is None:
        raise TypeError(f"step {label!r} of {source.name} has no formula")
    return claim.right


def rare_beyond(proof: Proof, text: str, chance: Expr, beyond: Claim, events: Expr = 1) -> None:
    """Check that a union bound's `chance` of exceeding t is small for every t that is `beyond`."""
    proof.monotone(text, le(chance, events * exp(-u)), for_all=[t], when=[beyond])


def publish_accuracy(
    proof: Proof,
    bound: Expr,
    *,
    events: Expr,
    halt: Expr | None = None,
    charge: Expr = error_range,
    exact_mean: Expr | None = None,
    on_population: bool = False,
) -> None:
    """Close an oracle's proof, once it has shown P(error > bound) ≤ events · exp(−u) for all u.

    `halt` bounds the chance of a halt, which is charged the error `charge`.
    """
    if all(step.claim != le(beta, 1) for step in proof.steps):
        proof.require(le(beta, 1), "β is a probability.")
    for text, claim in (
        ("The bound's slope in the level u is not negative.", ge(diff(bound, u), 0)),
        ("Its second derivative is not positive.", le(diff(bound, u, 2), 0)),
    ):
        proof.algebra(text, claim)

    def start(chance: Expr) -> Expr:
        ratio = log(S(events) / chance)
        return ratio if S(events).is_integer else Greatest(0, ratio)

    def at(level: Expr) -> Expr:
        return bound.xreplace({u: level})

    where = "population" if on_population else "sample"
    proof.result(
        "tail",
        at(start(beta)),
        f"the largest {where} error, with probability 1 − β"
        + ("" if halt is None else "; it covers halts when β ≥ halt"),
    )
    cvar, mean = at(1 + start(beta)), at(1 + start(1)) if exact_mean is None else exact_mean
    if halt is not None:
        proof.result("halt", halt, "a bound on the chance of a halt")
        cvar, mean = cvar + charge * Least(1, halt / beta), mean + charge * halt
    proof.result("cvar", cvar, "the mean of that error over the worst β-fraction of runs")
    proof.result("mean", mean, "its mean over all runs")
    proof.prose(
        "The mean and the tail mean follow by tail-to-mean."
        if exact_mean is None
        else "The mean is exact, and the tail mean follows by tail-to-mean.",
        le(population_error if on_population else sample_error, mean),
        label="conclusion",
    )
