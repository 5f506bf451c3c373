"""Lemma 3.1: a privately chosen query has nearly the same mean on the sample and the population."""

from sympy import exp

from adaproof.bounds.kernel.claims import le
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.symbols import delta, delta_n, epsilon, local, n
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems import tested_in
from adaproof.bounds.theorems.sources import PAPER

bias = local("bias", "nonnegative")
larger, smaller = local("B_high", "nonnegative"), local("B_low", "nonnegative")


@theorem(
    "3.1",
    title="Privacy limits the expected bias of a query",
    source=PAPER,
    covers=("Lemma 3.1",),
    note="proofs_notes/lemma_3_1.md",
    code=("bounds/small_worlds/monitor.py::hybrid_means",),
    tests=(
        tested_in.PAPER_STEPS + "the_hybrid_argument_of_lemma_3_1",
        tested_in.WORST_MECHANISM + "lemma_3_1_bounds_the_worst_mechanism",
        tested_in.BIAS + "the_monitor_finds_little_bias_unless_the_oracle_is_empirical",
    ),
    defaults={"delta_n": 1},
    example={"epsilon": "1/10", "delta": "1/100", "n": 10},
)
def expected_bias(proof: Proof, *, factor: Expr = 2) -> None:
    """If an (ε, δ)-private algorithm picks a Δ-sensitive query q from the sample x, then the
    means of q(x) and q(P) differ by at most `bias_bound`."""
    growth = exp(epsilon) - 1
    bound = proof.result(
        "bias_bound", factor * delta_n * (growth + delta), "the most that the two means differ"
    )
    width = 2 * delta_n / n
    proof.assume("The query is chosen by an (ε, δ)-private algorithm.")
    hybrid = proof.prose(
        "Redraw the rows one at a time. The bias is at most n times the largest change in the "
        "mean of a shifted difference B, whose two means are B_low and B_high.",
        le(bias, n * (larger - smaller)),
    )
    bounded = proof.prose("B lies between 0 and 2Δ.", le(smaller, width), label="bounded")
    private = proof.prose(
        "Swapping the two samples turns that change into a change of one row of the algorithm's "
        "input. Integrate the privacy inequality over the levels of B.",
        le(larger, exp(epsilon) * smaller + width * delta),
    )
    proof.algebra(
        "Add the three bounds.",
        le(bias, bound),
        using=[(1, hybrid), (n, private), (n * growth, bounded)],
        label="conclusion",
    )
