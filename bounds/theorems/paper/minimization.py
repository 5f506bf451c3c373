"""Theorem 4.1: transfer on average, for minimization queries."""

from sympy import S

from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems import tested_in
from adaproof.bounds.theorems.paper.error_sensitivity import error_sensitivity
from adaproof.bounds.theorems.paper.transfer import bound_the_monitor
from adaproof.bounds.theorems.sources import PAPER


@theorem(
    "4.1",
    title="Transfer on average, for minimization queries",
    source=PAPER,
    covers=("Theorem 4.1", "Claim 4.2", "Claim 4.3", "Claim 4.4", "Claim 4.6"),
    note="proofs_notes/theorem_4_1.md",
    code=("reference/monitors.py::minimization_monitor",),
    tests=(
        tested_in.VECTORS + "transfer_on_average",
        tested_in.ERRATA + "e1_the_printed_chord_ends_near_0_4308",
        tested_in.TRANSFER + "no_generated_analyst_breaks_the_theorem",
    ),
    defaults={"delta_n": 1},
    example={"alpha": "1/10"},
)
def minimization_on_average(
    proof: Proof, *, divisor: Expr = 20, largest_epsilon: Expr = S.Half, slope: Expr = None
) -> None:
    """An oracle for Δ-sensitive minimization queries that is (`epsilon`, `delta`)-private, and
    `sample_alpha`-accurate on average on its sample, is α-accurate on average on the population."""
    monitor = (
        "The monitor outputs the loss and the answer with the worst population error (Claim 4.3). "
        "It is private, by Lemma 2.7 (Claim 4.2). That error, as a query, has a mean on the "
        "sample of at most the sample error (Claim 4.4), and the rest is its bias (Claim 4.6)."
    )
    monitored = proof.use(error_sensitivity)["error_delta_n"]
    bound_the_monitor(proof, monitor, monitored, divisor, largest_epsilon, slope)
