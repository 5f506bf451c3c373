"""Theorem 4.8: transfer with high confidence for minimization, from Theorems 4.1, 4.7 and 3.7."""

from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems import tested_in
from adaproof.bounds.theorems.paper.high_probability import combine
from adaproof.bounds.theorems.paper.minimization import minimization_on_average
from adaproof.bounds.theorems.paper.minimization_amplification import minimization_amplification
from adaproof.bounds.theorems.sources import PAPER


@theorem(
    "4.8",
    title="Transfer with high confidence, for minimization queries",
    source=PAPER,
    covers=("Theorem 4.8",),
    note="proofs_notes/theorem_4_8.md",
    code=("reference/oracles/amplified.py::AmplifiedOracle",),
    tests=(
        tested_in.VECTORS + "transfer_with_confidence",
        tested_in.MECHANISMS + "the_planned_oracle_is_accurate",
    ),
    defaults={"delta_n": 1},
    example={"alpha": "1/10", "beta": "1/20", "k": 100, "n": 10_000},
)
def minimization_with_confidence(
    proof: Proof, *, divisor: Expr = None, censor_factor: Expr = None
) -> None:
    """Take an oracle for k Δ-sensitive minimization queries on n rows that is (`epsilon`,
    `delta`)-private, and `sample_alpha`-accurate on average on its sample. Amplified, it is
    (α, β)-accurate on the population with `total_n` rows."""
    combine(proof, minimization_on_average, minimization_amplification, divisor, censor_factor)
