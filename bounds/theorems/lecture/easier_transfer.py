"""The lecture's Theorem 3: transfer on average, for statistical queries."""

from adaproof.bounds.kernel.claims import le
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.symbols import alpha, population_error, sample_error
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems import tested_in
from adaproof.bounds.theorems.lecture.counting_bias import counting_bias, on_population, on_sample
from adaproof.bounds.theorems.sources import LECTURE


@theorem(
    "lecture-theorem-3",
    title="The easier transfer theorem",
    source=LECTURE,
    covers=("Lecture Theorem 3",),
    note="proofs_notes/lecture_theorem_3.md",
    tests=(
        tested_in.LECTURE_STEPS + "theorem_3",
        tested_in.TRANSFER + "no_generated_analyst_breaks_the_theorem",
    ),
    example={"alpha": "1/10", "epsilon": "1/10", "delta": "1/100"},
)
def easier_transfer(proof: Proof, *, bias_weight: Expr = 1) -> None:
    """If an (ε, δ)-private oracle for statistical queries has mean largest error at most α on its
    sample, then it has mean largest error at most `population_alpha` on the population."""
    lemma = proof.use(counting_bias)
    bound = proof.result(
        "population_alpha", alpha + bias_weight * lemma["bias_bound"], "the mean largest error"
    )
    accurate = proof.assume(
        "The oracle is accurate on its sample.", le(sample_error, alpha), label="accurate"
    )
    monitor = proof.prose(
        "The monitor outputs the query with the largest error on the population, or its complement "
        "if the answer was high. That is post-processing, so it is as private as the oracle.",
        le(population_error, sample_error + on_population - on_sample),
    )
    proof.algebra(
        "Add up.",
        le(population_error, bound),
        using=[(1, monitor), (1, accurate), (1, lemma.fact("below"))],
        label="conclusion",
    )
