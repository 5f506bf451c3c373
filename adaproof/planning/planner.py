"""`plan`: read the question, compare the methods, and return the best as a `Study`."""

from collections.abc import Sequence
from typing import Any, Literal, overload

from adaproof._checks import Number
from adaproof.catalogue import Gate, kind_of
from adaproof.errors import NoGuaranteeError
from adaproof.planning.advice import no_guarantee
from adaproof.planning.arguments import is_list
from adaproof.planning.gate import GatePlan, plan_gate
from adaproof.planning.problem import read_problem
from adaproof.planning.solve import recommend
from adaproof.planning.study import Study, make_study


@overload
def plan(*, kind: Literal["gate"], **options: Any) -> GatePlan: ...
@overload
def plan(*, kind: str | None = None, **options: Any) -> Study: ...
def plan(  # type: ignore[misc]
    *,
    rows: Number | None = None,
    tolerance: Number | None = None,
    queries: Number | None = None,
    confidence: Number | None = None,
    effect: Number | None = None,
    power: Number | None = None,
    subgroup: Number | None = None,
    mean_error: bool = False,
    rounds: Number | None = None,
    kind: str | None = None,
    bounds: Sequence[Number] | None = None,
    error_rate: Number | None = None,
    sd: Number | None = None,
    disagreement: Number | None = None,
    lower_is_better: bool = False,
    positives: Number | None = None,
    negatives: Number | None = None,
    delta_n: Number | None = None,
    sensitivity: Number | None = None,
    candidates: Number | None = None,
    dimension: Number | None = None,
    lipschitz: Number | None = None,
    radius: Number | None = None,
    strong_convexity: Number | None = None,
    universe: Number | None = None,
    passes: Number | None = None,
    gain: Number | None = None,
    noise: Number | None = None,
    method: str | None = None,
    oracle: str | Sequence[str] | None = None,
    private: bool = False,
    published_only: bool = False,
    formal_only: bool = False,
) -> Study | GatePlan:
    """Solve for whichever of `rows`, `tolerance` and `queries` is left out.

    Rows and tolerance are rounded up, and queries down. Numbers are read exactly, and may be
    strings such as "5%". docs/planning.md explains each kind of query, and `plan_table` takes lists
    of values.

    Parameters
    ----------
    rows, tolerance, queries
        The sample size, the half-width of every answer's interval, and the number of queries,
        each of which may depend on the earlier answers.
    confidence, mean_error
        The chance that all answers are within the tolerance, by default 0.95. With `mean_error`
        the tolerance bounds the mean of the largest error instead.
    effect, power
        In place of the tolerance: the distance from a null value that a test must detect, and its
        chance of doing so, by default 0.8. With only `power`, the plan solves for the effect.
    subgroup
        The share of the population in the smallest of some disjoint subgroups. The plan then holds
        within each of them, and `rows` is the total.
    rounds
        The queries come in at most this many batches.
    kind
        "mean", "difference", "best", "auc", "sensitive" or "minimization". By default, the first
        that takes the options given. "gate" plans a holdout's gate, and returns a `GatePlan`.
    bounds
        The range of one row's value, by default (0, 1). The tolerance is in the same units.
    error_rate, sd, disagreement
        What is known in advance of every query: its mean is within this share of an end of its
        range, its standard deviation is at most this, or two models differ on at most this share.
    lower_is_better
        For "best": the scores are losses.
    positives, negatives
        For "auc": the class counts, in place of `rows`.
    delta_n, sensitivity
        One row moves a query by at most `delta_n / rows`, or by `sensitivity` at the given rows.
    candidates, dimension, lipschitz, radius, strong_convexity
        For "minimization": the size of a finite set, or the shape of a convex loss on a ball.
    universe
        How many different rows are possible, which lets multiplicative weights compete.
    passes, gain
        For "gate": the most tries that pass before the last (by default any number), and the gain
        in accuracy to show with this `power`. Give `rows` instead to solve for the gain. `queries`
        counts the tries, and `disagreement` is the share of rows on which just one model is right.
    noise
        A sigma that is already chosen. The plan then solves for the tolerance.
    method, oracle
        Use this method, or this oracle (or one of these), even if another is better.
    private, published_only
        Keep to differentially private oracles, or leave out this project's own theorems.
    formal_only
        Keep to plans that have a certificate: a theorem in Rocq about their very oracle.

    Raises
    ------
    ValueError
        For bad input. Its subclass `NoGuaranteeError` means that no method gives a useful bound.

    References
    ----------
    docs/methods.md gives the source and the proof of every method that is compared.

    Examples
    --------
    >>> study = plan(tolerance=0.05, queries=1000)
    >>> study.rows, study.method
    (48507, 'forecaster')
    >>> plan(tolerance=0.05, queries=1000, rounds=5).method
    'splitting'
    >>> plan(effect=0.1, power=0.8, queries=100).rows
    13013
    >>> plan(kind="gate", queries=10, passes=3, gain=0.02, disagreement=0.05).rows
    3141
    """
    arguments = dict(locals())
    for name, value in arguments.items():
        if is_list(name, value):
            raise ValueError(f"{name} must be one value. For a list of values, use plan_table")
    if kind_of(arguments) is Gate:
        return plan_gate(arguments)
    problem = read_problem(arguments)
    if best := recommend(problem):
        return make_study(best, arguments)
    raise NoGuaranteeError(no_guarantee(problem.capped))
