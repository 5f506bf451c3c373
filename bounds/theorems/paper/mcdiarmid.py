"""Lemma 3.8: McDiarmid's inequality, of which Hoeffding's is the case of a mean."""

from sympy import Rational, exp, log

from adaproof.bounds.kernel.claims import le
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.symbols import delta_n, local, n
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems import tested_in

deviation = local("deviation")
tail = local("tail", "nonnegative")
tilt, mean = local("t"), local("u", "real")


@theorem(
    "3.8",
    title="McDiarmid's inequality",
    source="McDiarmid (1989)",
    covers=("Lemma 3.8",),
    note="proofs_notes/lemma_3_8.md",
    tests=(tested_in.CONCENTRATION + "mcdiarmid", tested_in.CONCENTRATION + "hoeffding"),
    defaults={"delta_n": 1},
    example={"deviation": "1/10", "n": 100},
)
def mcdiarmid(proof: Proof, *, factor: Expr = 2) -> None:
    """A fixed Δ-sensitive function of n independent rows exceeds its mean by more than
    `deviation` with probability at most `tail_bound`."""
    bound = proof.result(
        "tail_bound", exp(-factor * deviation**2 * n / delta_n**2), "the chance of such an excess"
    )
    proof.assume("The rows are independent, and the function does not depend on them.")
    proof.algebra(
        "A variable in [0, 1] with mean u has variance at most u(1 − u), and so at most 1/4.",
        le(mean * (1 - mean), Rational(1, 4)),
        squares=[(1, mean - Rational(1, 2))],
        for_all=[mean],
    )
    chernoff = proof.prose(
        "Reveal the rows one at a time. By that variance bound, each multiplies the moment "
        "generating function by at most exp(t²Δ²/8). Then apply Markov's inequality.",
        le(tail, exp(tilt**2 * delta_n**2 / (8 * n) - tilt * deviation)),
        for_all=[tilt],
    )
    best = proof.at(
        "Take the t that minimizes the exponent.", chernoff, {tilt: 4 * n * deviation / delta_n**2}
    )
    proof.algebra("Simplify.", le(tail, bound), using=[best], label="conclusion")


def tail_exponent(values: dict[Expr, Expr]) -> Expr:
    """Minus the logarithm of the tail bound, for later theorems to solve for the rows."""
    return -log(mcdiarmid.formula("tail_bound", values))
