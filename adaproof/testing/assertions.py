"""Assertions for a user's own tests."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from adaproof._checks import read_choice, read_confidence, read_count, read_number, read_positive
from adaproof._text import float_below, format_lower_bound
from adaproof.attacks.programs import Program
from adaproof.attacks.query_kinds import KINDS
from adaproof.attacks.registry import ATTACKS, Adversary, known_adversaries
from adaproof.audit.privacy.counts import epsilon_lower_bound
from adaproof.bench.game import AccuracyClaim, play_games
from adaproof.bench.search import search_for_excess
from adaproof.bench.targets import LoadedTarget, TargetLike, as_target
from adaproof.bench.verdict import Finding
from adaproof.reference.randomness import Seed
from adaproof.testing.leaks import Neighbours, known_neighbours, search_for_leak, transcripts
from adaproof.testing.strategies import neighbours, programs

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

_MAX_ROWS, _MAX_QUERIES, _MAX_QUERIES_FOR_PRIVACY, _MAX_RUNS = 10**8, 10**6, 1000, 10**7
_MORE_POWER = "runs: raise runs or false_alarm, or test a stricter setting"


def assert_accurate(
    make_oracle: TargetLike,
    *,
    rows: int,
    queries: int,
    tolerance: float,
    confidence: float = 0.95,
    kind: str = "statistical",
    adversary: "Program | SearchStrategy[Program] | str | None" = None,
    refusals: tuple[type[Exception], ...] = (),
    runs: int = 200,
    false_alarm: float = 1e-9,
    rng: Seed = 0,
) -> Finding:
    """Fail if some answer misses the population by over `tolerance` more often than allowed.

    The claim is Definition 2.1 of Bassily, Smith, Steinke and Ullman (2015). Not failing proves
    nothing. If the runs were worse than claimed, but too few to show it, a warning says so.

    Parameters
    ----------
    make_oracle
        `make_oracle(sample)` gets an array of whole numbers, and `rng=` if it takes that. It
        returns a function of a query, or an object with a method `answer(query)`.
    rows, queries, tolerance, confidence
        The claim. A refusal within the first `queries` queries is a miss.
    kind
        A "statistical" query maps rows to one value in [0, 1] per row. A "sensitive" or
        "minimization" query is an object of `adaproof.reference`.
    adversary
        By default, the attacks that are programs, and then `programs(queries=, kind=)`. Or else a
        strategy, one `Program` to replay, the name of an attack, or "all" for every attack.
    refusals
        Exceptions that mean no answer, as None, NaN, infinity and `RefusalError` do.
    runs, false_alarm, rng
        The fresh games to judge, the chance that a true claim fails, and a seed.

    Examples
    --------
    >>> exact = lambda sample: lambda query: query(sample).mean()
    >>> assert_accurate(exact, rows=100, queries=100, tolerance=0.15, adversary="boosting")
    Traceback (most recent call last):
    AssertionError: the largest error at confidence 0.95 ... but the claim is 0.15 ...
    """
    __tracebackhide__ = True
    n, k, runs, false_alarm = _read_sizes(rows, queries, runs, false_alarm, _MAX_QUERIES)
    level = float_below(read_confidence(confidence, any_level=True))
    claim = AccuracyClaim(n, k, float(read_positive(tolerance, "tolerance")), level)
    claim.bound.require_power(runs, false_alarm / 2, np.inf, _MORE_POWER)
    kind = read_choice(kind, "kind", KINDS)
    target = LoadedTarget(as_target(make_oracle).load(), refusals=refusals)

    strategy: Any = None
    starts: list[Adversary]
    if adversary is None:
        strategy = programs(queries=k, kind=kind)
        starts = [one for one in known_adversaries(n, k, kind) if isinstance(one, Program)]
    elif isinstance(adversary, str):
        name = read_choice(adversary, "an adversary that is no Program", ["all", *ATTACKS])
        starts = known_adversaries(n, k, kind, name)
    else:
        strategy, starts = _strategy_and_starts(adversary, Program)

    def worst_error(case: Adversary, rng: np.random.Generator) -> float:
        return play_games(claim, case, target, 1, rng)[0].error

    options: Any = {"starts": starts, "runs": runs, "false_alarm": false_alarm, "rng": rng}
    finding = search_for_excess(strategy, worst_error, lambda _: claim.bound, **options)
    refusal = f", such as {target.tally.first_refusal}" if target.tally.first_refusal else ""
    quantity = f"the largest error at confidence {level:g} (inf is a refusal{refusal})"
    return _asserted(finding, quantity)


def assert_private(
    make_oracle: TargetLike,
    *,
    rows: int,
    queries: int,
    epsilon: float,
    delta: float = 0,
    kind: str = "statistical",
    adversary: "Neighbours | SearchStrategy[Neighbours] | None" = None,
    refusals: tuple[type[Exception], ...] = (),
    enforces_budget: bool = False,
    runs: int = 2000,
    false_alarm: float = 1e-9,
    rng: Seed = 0,
) -> Finding:
    """Fail if whole transcripts, refusals included, are not (epsilon, delta)-private.

    Parameters
    ----------
    rows, queries, epsilon, delta
        The claim. Neighbouring samples differ by replacing one row.
    adversary
        By default, known pairs and then `neighbours(queries=, kind=)`. Or else a strategy, or one
        `Neighbours` to replay.
    enforces_budget
        Let analysts try one query more than `queries`.
    runs
        The fresh games to judge on each sample. The rest is as for `assert_accurate`.

    Examples
    --------
    >>> exact = lambda sample: lambda query: query(sample).mean()
    >>> pair = known_neighbours("statistical")[0]
    >>> assert_private(exact, rows=10, queries=1, epsilon=1, adversary=pair, runs=200)
    Traceback (most recent call last):
    AssertionError: epsilon at delta = 0 is at least ...
    """
    __tracebackhide__ = True
    n, k, runs, false_alarm = _read_sizes(
        rows, queries, runs, false_alarm, _MAX_QUERIES_FOR_PRIVACY
    )
    epsilon = float(read_number(epsilon, "epsilon", 0, 10**30))
    delta = float(read_number(delta, "delta", 0, 1, open_high=True))
    if epsilon_lower_bound((runs, 0), (runs, runs), delta, false_alarm / 2) <= epsilon:
        raise ValueError(f"no target, however bad, could fail this claim in {runs:,} {_MORE_POWER}")
    k, kind = k + enforces_budget, read_choice(kind, "kind", KINDS)
    if adversary is None:
        strategy, starts = neighbours(queries=k, kind=kind), known_neighbours(kind)
    else:
        strategy, starts = _strategy_and_starts(adversary, Neighbours)
    target = LoadedTarget(as_target(make_oracle).load(), refusals=refusals)
    options: Any = {"starts": starts, "runs": runs, "false_alarm": false_alarm, "rng": rng}
    observe = transcripts(target, n=n, k=k)
    finding = search_for_leak(strategy, observe, epsilon=epsilon, delta=delta, **options)
    if not finding.violation and not target.tally.answers:
        raise ValueError(
            "the oracle refused every query, so nothing was tested: check how it is called"
        )
    return _asserted(finding, f"epsilon at delta = {delta:g}")


def _read_sizes(
    rows: int, queries: int, runs: int, false_alarm: float, max_queries: int
) -> tuple[int, int, int, float]:
    return (
        read_count(rows, "rows", most=_MAX_ROWS),
        read_count(queries, "queries", most=max_queries),
        read_count(runs, "runs", most=_MAX_RUNS),
        float(read_number(false_alarm, "false_alarm", 1e-30, 0.5)),
    )


def _strategy_and_starts(adversary: Any, single: type) -> tuple[Any, list[Any]]:
    if isinstance(adversary, single):
        return None, [adversary]
    if not hasattr(adversary, "flatmap"):
        raise ValueError(
            f"adversary must be a {single.__name__} or a strategy for one, not {adversary!r}"
        )
    return adversary, []


def _asserted(finding: Finding, quantity: str) -> Finding:
    __tracebackhide__ = True
    if finding.violation:
        replay = getattr(finding.adversary, "name", finding.adversary)
        raise AssertionError(
            f"{quantity} is at least {format_lower_bound(finding.shown)}, but the claim is "
            f"{finding.bound:.3g} ({finding.runs:,} fresh runs). To replay, pass\n"
            f"adversary={replay!r}"
        )
    if finding.inconclusive:
        try:
            warnings.warn(str(finding), stacklevel=3)
        except UserWarning as warning:  # as an error, it would be a false alarm of unknown rate
            warnings.showwarning(warning, UserWarning, __file__, 0)
    return finding
