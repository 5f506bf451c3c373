"""The mutual information bound for the Gaussian oracle, with the whole Gaussian tail."""

from sympy import exp, log, sqrt

from adaproof.bounds.kernel.claims import le, lt
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.symbols import beta, delta_n, failure, k, local, n
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems.oracles.symbols import sigma

tilt = local("tilt")


@theorem(
    "mutual-information",
    title="Transfer through mutual information, for the Gaussian oracle",
    source="Russo and Zou 2016, in the form of Rogers et al. 2020; proved in the note",
    note="proofs_notes/mutual_information.md",
    code=("adaproof/planning/methods/mutual_information.py",),
    tests=("tests/planning/test_published.py",),
    defaults={"delta_n": 1},
    example={"beta": "1/20", "k": 1000, "n": 800_000, "sigma": "0.005", "tilt": "0.9"},
)
def mutual_information(proof: Proof, *, noise_term: Expr = 2) -> None:
    """The Gaussian oracle's k answers to Δ-sensitive queries are within `alpha` with probability
    1 - β, and their largest error has a mean of at most `mean_alpha`. Any `tilt` is valid."""
    proof.require(le(beta, 1), "β is a probability.")
    proof.require(lt(tilt, 1), "A squared sub-Gaussian variable has this exponential moment.")
    information = k * delta_n**2 / (2 * n * sigma**2)
    proof.prose("The transcript holds at most nμ²/2 nats about the sample.")
    second_moment = delta_n**2 * (2 * information - log(1 - tilt)) / (4 * n * tilt)
    proof.require(lt(0, second_moment), "As ln(1 - tilt) is negative.")

    bias_squared, cut_squared = 2 * second_moment / beta, noise_term * log(4 * k / beta)
    proof.require(lt(0, cut_squared), "As β is at most 1.")
    noise_tail = 2 * k * exp(-cut_squared / 2)
    rare = proof.prose(
        "Chebyshev's inequality for the worst query's bias, and a union bound for the noise.",
        le(failure, second_moment / bias_squared + noise_tail),
    )
    half = proof.monotone("The noise takes half of β.", le(noise_tail, beta / 2))
    proof.algebra(
        "The bias takes the rest.", le(failure, beta), using=[rare, half], label="conclusion"
    )
    proof.result("alpha", sqrt(bias_squared) + sigma * sqrt(cut_squared), "the tolerance")

    proof.prose("The mean bias is at most Δn·μ/2, and the mean largest noise σ√(2 ln 2k).")
    mean = delta_n * sqrt(information / (2 * n)) + sigma * sqrt(2 * log(2 * k))
    proof.result("mean_alpha", mean, "the mean of the largest error")
