"""The tail monitor for an oracle whose sample error has one known quantile."""

from adaproof.bounds.kernel.claims import ge, le, lt
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.proof import Proof
from adaproof.bounds.symbols import beta, delta_n, local, population_error
from adaproof.bounds.theorem import theorem
from adaproof.bounds.theorems.sources import OURS
from adaproof.bounds.theorems.tail_monitor import ORACLES_NOTE
from adaproof.bounds.theorems.tail_monitor.lemma import d, tail_monitor_lemma
from adaproof.bounds.theorems.tail_monitor.transfer import DEFAULTS, r

sample_alpha, sample_beta = (
    local("sample_alpha", "nonnegative"),
    local("sample_beta", "nonnegative"),
)
excess, bad = local("excess", "nonnegative"), local("bad", "nonnegative")


@theorem(
    "tail-monitor-quantile",
    title="The tail monitor from one quantile of the sample error",
    source=OURS,
    note=ORACLES_NOTE,
    tests=("tests/bounds/small_worlds/test_tail_monitor_steps.py",),
    defaults=DEFAULTS,
    example={
        **{"beta": "1/20", "epsilon": "1/10", "delta": "1/1000"},
        **{"sample_alpha": "1/20", "sample_beta": "1/1000"},
    },
)
def tail_monitor_quantile(proof: Proof, *, charge: Expr = 1) -> None:
    """An (ε, δ)-private oracle that is (`sample_alpha`, `sample_beta`)-accurate on its sample is
    (`alpha`, β)-accurate on the population. When it fails it may halt, or be off by any amount."""
    proof.require(lt(sample_beta, beta), "Sample failures are rarer than β.", label="rarer")
    lemma = proof.use(tail_monitor_lemma)
    reach, room = r * delta_n, beta - sample_beta

    def tolerance(bias: Expr) -> Expr:
        return sample_alpha + reach * (beta * bias + charge * sample_beta) / room

    alpha = proof.result("alpha", tolerance(lemma["bias"]), "the tolerance")
    proof.assume("The error of an answer is (rΔ)-sensitive as a function of the sample.")
    rare = proof.assume("The oracle is accurate on its sample.", le(bad, sample_beta), label="rare")
    quantile = proof.prose(
        "The upper β-quantile of the population error passes sample_alpha by `excess`, or by 0.",
        le(population_error, sample_alpha + excess),
    )
    monitor = proof.prose(
        "In the worst β-fraction of runs the worst query overfits by at least that excess, except "
        "in a mass `bad` of sample failures. There it underfits by at most rΔn.",
        ge(reach * d, (beta - bad) * excess - bad * reach),
    )
    solved = proof.algebra(
        "Solve for the excess.",
        le(population_error, tolerance(d / beta)),
        using=[(1, quantile), (1 / room, monitor), ((excess + reach) / room, rare)],
    )
    proof.algebra(
        "The lemma bounds every step.",
        le(population_error, alpha),
        using=[(1, solved), (reach * beta / room, lemma.fact("conclusion"))],
        label="conclusion",
    )
