"""Search for an adversary on one set of runs, and judge the winner once, on fresh ones.

However many adversaries are tried, one verdict decides, so the false-alarm chance needs no
correction for the search. Shrinking starts only after that verdict.
"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from adaproof.bench.verdict import Bound, Finding
from adaproof.errors import require_extra
from adaproof.reference.randomness import Seed

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

Case = TypeVar("Case")

_DRAWN_FINALISTS, _FINAL_EFFORT = 2, 4
_MAX_SCORE = 10.0


def successive_halving(
    field: Sequence[Case],
    score: Callable[[Sequence[Case], int], Sequence[Any]],
    rounds: Sequence[tuple[int, int]],
    mutate: Callable[[Sequence[Case]], list[Case]] = lambda ranked: [],
) -> list[Case]:
    """Rank ever fewer cases on ever more runs. Return the last round's cases, the best first.

    Each of the `rounds` is how many cases take part, and the effort spent on each.
    `score(cases, effort)` gives each case a value to sort by, or None to remove it. From the first
    round's ranking, `mutate` makes new cases that replace the weakest of the second.
    """
    for number, (size, effort) in enumerate(rounds):
        mutants = mutate(field) if number == 1 else []
        field = list(dict.fromkeys([*field[: size - len(mutants)], *mutants]))
        if len(field) > 1:
            scores = zip(field, score(field, effort), strict=True)
            field = _ranked({case: value for case, value in scores if value is not None})
    return list(field)


def _ranked(scores: dict[Case, Any]) -> list[Case]:
    return sorted(scores, key=scores.__getitem__, reverse=True)


def search_and_judge(
    strategy: "SearchStrategy[Case] | None",
    score: Callable[[Case, int, Sequence[int]], float],
    judge: Callable[[Case, np.random.Generator], Finding],
    *,
    starts: Sequence[Case] = (),
    depth: float = 1,
    rng: Seed = None,
) -> Finding:
    """Judge the case with the best score. If it breaks the claim, look for a simpler one.

    The `starts` compete with the best two cases that Hypothesis draws from the strategy, in `depth`
    times its profile's `max_examples`. `score(case, effort, seed)` is above 1 if the claim seems
    broken, in runs in proportion to `effort`. Cases share a seed, so that luck favours none.
    """
    choosing, fresh = np.random.default_rng(rng).spawn(2)
    seed = int(choosing.integers(2**63))
    drawn: dict[Case, float] = {}

    def quick_score(case: Case) -> float:
        if case not in drawn:
            drawn[case] = min(score(case, 1, [seed, 0]), _MAX_SCORE)
        return drawn[case]

    def final_scores(cases: Sequence[Case], effort: int) -> list[float]:
        return [score(case, effort, [seed, 1]) for case in cases]

    if strategy is not None:
        _draw(strategy, quick_score, seed, depth, enough=np.inf)
    field = [*starts, *_ranked(drawn)[:_DRAWN_FINALISTS]]
    best = successive_halving(field, final_scores, [(len(field), _FINAL_EFFORT)])[0]
    finding = judge(best, fresh)
    if not finding.violation or strategy is None:
        return finding
    from hypothesis import Phase, settings

    if Phase.shrink in settings().phases:
        enough = min(0.9 * quick_score(best), (1 + quick_score(best)) / 2)
        try:  # the same draws again, from stored scores, now with a score to beat
            _draw(strategy, quick_score, seed, depth, enough)
        except _StrongEnoughError as found:
            simpler = judge(found.args[0], fresh)
            return simpler if simpler.violation else finding
    return finding


class _StrongEnoughError(Exception):
    """Makes Hypothesis shrink the adversary that it carries."""


def _draw(
    strategy: "SearchStrategy[Case]",
    score: Callable[[Case], float],
    seed: int,
    depth: float,
    enough: float,
) -> None:
    """Let Hypothesis maximize `score`. If that reaches `enough`, raise the simplest such case."""
    require_extra("testing", "hypothesis")
    import hypothesis
    from hypothesis import HealthCheck, Phase, Verbosity, settings

    @hypothesis.seed(seed)
    @settings(
        max_examples=max(1, round(depth * settings().max_examples)),
        phases=[Phase.generate, Phase.target, Phase.shrink],
        database=None,
        deadline=None,
        derandomize=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def try_adversary(case: Case) -> None:
        if hypothesis.target(score(case)) >= enough:
            raise _StrongEnoughError(case)

    try_adversary()


def search_for_excess(
    strategy: "SearchStrategy[Case] | None",
    measure: Callable[[Case, np.random.Generator], float],
    bound: Callable[[Case], Bound],
    *,
    runs: int,
    false_alarm: float,
    **options: Any,
) -> Finding:
    """Search for a case whose `measure`, such as a game's largest error, breaks its `bound`."""
    bound = cache(bound)

    def score(case: Case, effort: int, seed: Sequence[int]) -> float:
        streams = np.random.default_rng(seed).spawn(2 * effort)
        ratios = [measure(case, stream) / bound(case).limit for stream in streams]
        return float(np.minimum(ratios, _MAX_SCORE).mean())

    def judge(case: Case, rng: np.random.Generator) -> Finding:
        return bound(case).test_sequentially(
            case, lambda stream: measure(case, stream), runs=runs, false_alarm=false_alarm, rng=rng
        )

    return search_and_judge(strategy, score, judge, **options)
