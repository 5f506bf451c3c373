"""Solve the candidates for whichever of rows, tolerance and queries is missing.

Every direction inverts the same function, rows(tolerance, queries), so the three agree.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache

from scipy.optimize import brentq

from adaproof._text import round_up
from adaproof.bounds.reading import results_read
from adaproof.catalogue import MAX_QUERIES
from adaproof.planning.candidate import UNREACHABLE, Basis, Candidate
from adaproof.planning.certified import CertifiedPlan, certified_plan
from adaproof.planning.methods import candidates_for
from adaproof.planning.problem import Problem

# How far to back off from a float's answer, in turn, until the certificate holds.
_RETREATS = (0.0, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3)
_ROOT_PRECISION = 1e-7
_FLOAT_DOUBT = 1 + 1e-8  # so that an estimate a hair too high cannot cost a whole query
_NEARLY = 1.01  # far more than the search can be off by


def best_plan(problem: Problem) -> CertifiedPlan | None:
    """The best plan that the problem's selection allows, or None."""
    return Comparison(problem).best(problem.selection.chosen(candidates_for(problem.spec)))


def recommend(problem: Problem) -> CertifiedPlan | None:
    """As `best_plan`, with the best of every other method beside it."""
    spec, selection, candidates = problem.spec, problem.selection, candidates_for(problem.spec)
    chosen = selection.chosen(candidates)
    if problem.alpha is not None and problem.alpha >= spec.trivial_tolerance:
        # So loose a tolerance holds whatever the data, for any number of queries.
        oracle = "midpoint" if spec.statistical else "empirical"
        trivial = Basis("trivial", oracle, form="their range alone")
        allowed = not selection.formal_only and (trivial.private or not selection.private)
        if allowed and not selection.forced:
            n, k = problem.rows or 1, problem.k or MAX_QUERIES
            return certified_plan(trivial, problem, n, problem.alpha, k, {"rows": n})
    comparison = Comparison(problem)
    best = comparison.best(chosen)
    if best is None:
        return None

    if spec.noise is not None:
        candidates = [each for each in candidates if each.oracle == best.oracle]
    compared = selection.compared(candidates)
    others = comparison.best_by_method([each for each in compared if each.method != best.method])
    return replace(
        best,
        alternatives=tuple(sorted(filter(None, others.values()), key=lambda other: other.rank)),
        best_private=comparison.best(each for each in compared if each.private),
        infeasible=tuple(method for method, other in others.items() if other is None),
    )


class Comparison:
    """Finds the best of any candidates for one problem, and solves each candidate only once."""

    def __init__(self, problem: Problem) -> None:
        self._capped = problem.capped
        self._guess = cache(lambda candidate: _guess(candidate, self._capped))
        self._plan: Callable[[Candidate], CertifiedPlan | None] = cache(
            lambda candidate: _certify(candidate, problem, self._guess(candidate))
        )

    def best(self, candidates: Iterable[Candidate]) -> CertifiedPlan | None:
        """The best certified plan, or None. A published theorem wins a tie."""
        every = list(candidates)
        bar = min((self._guess(each) for each in every if not each.slow), default=math.inf)
        hopeful = [each for each in every if not each.slow or _may_reach(each, self._capped, bar)]
        hopeful.sort(key=lambda each: (self._guess(each), not each.published))
        return next(filter(None, map(self._plan, hopeful)), None)

    def best_by_method(self, candidates: Sequence[Candidate]) -> dict[str, CertifiedPlan | None]:
        methods = dict.fromkeys(each.method for each in candidates)
        return {name: self.best(c for c in candidates if c.method == name) for name in methods}


def _guess(candidate: Candidate, problem: Problem) -> float:
    """The unknown according to floats, signed so that less is better. Infinite if there is none."""
    estimate = candidate.estimate
    match problem.rows, problem.alpha, problem.k:
        case None, Fraction() as alpha, int() as k:
            rows = estimate(alpha, k)
            return rows if rows < UNREACHABLE else math.inf
        case int() as n, None, int() as k:
            ends = float(problem.spec.trivial_tolerance), float(problem.spec.min_tolerance)
            found = _feasible_boundary(lambda alpha: estimate(Fraction(alpha), k) / n, *ends)
            return math.inf if found is None else found
        case int() as n, Fraction() as alpha, None:
            rows_for = cache(lambda k: estimate(alpha, k))
            found = _feasible_boundary(
                lambda k: rows_for(int(k)) / (n * _FLOAT_DOUBT), 1, MAX_QUERIES
            )
            return math.inf if found is None else -int(found)
    raise TypeError("a problem has exactly one unknown")


def _may_reach(candidate: Candidate, problem: Problem, bar: float) -> bool:
    """Whether `_guess` could be `bar` or better, from at most one estimate."""
    if problem.rows is None or bar == math.inf:
        return True
    alpha, k = problem.alpha or Fraction(bar), problem.k or int(-bar)
    return candidate.estimate(alpha, k) <= problem.rows * _NEARLY


def _feasible_boundary(load: Callable[[float], float], easy: float, hard: float) -> float | None:
    """The point nearest to `hard` at which `load` is at most 1, or None. It may have steps."""
    ends = {math.log(easy): easy, math.log(hard): hard}
    passed: list[float] = []

    @cache
    def excess(logarithm: float) -> float:
        point = ends.get(logarithm, math.exp(logarithm))
        share = load(point)
        if share <= 1:
            passed.append(point)
        # Never 0, or the search would stop in the middle of a step.
        return min(math.log(share), 100) if share > 1 else math.log(share + 1e-300) - 1e-12

    if excess(math.log(easy)) > 0:
        return None
    if excess(math.log(hard)) > 0:
        brentq(excess, *ends, xtol=_ROOT_PRECISION, maxiter=500)
    return max(passed) if hard > easy else min(passed)


def _certify(candidate: Candidate, problem: Problem, guessed: float) -> CertifiedPlan | None:
    """Turn a guess into numbers at which the certificate holds."""
    if guessed == math.inf:
        return None
    for alpha, k in _near(problem.capped, guessed):
        with results_read() as read:
            tuned = candidate.tune(alpha, k)
            rows = tuned.least_rows() if problem.rows is None else problem.rows
            if rows is not None and (problem.rows is None or tuned.certifies(rows)):
                settings = tuned.parameters(rows)
                return certified_plan(candidate, problem, rows, alpha, k, settings, frozenset(read))
    return None


def _near(problem: Problem, guessed: float) -> list[tuple[Fraction, int]]:
    """The tolerances and numbers of queries to try, in turn, for a guess of the unknown."""
    if problem.k is None:
        assert problem.alpha is not None
        counts = [int(-guessed * (1 - retreat)) for retreat in _RETREATS]
        return [(problem.alpha, k) for k in dict.fromkeys(counts) if k >= 1]
    if problem.alpha is not None:
        return [(problem.alpha, problem.k)]
    # The root may be a short decimal itself, as where an exact binomial bound takes a step.
    just_below = guessed * (1 - 3 * _ROOT_PRECISION)
    widths = [just_below, *(guessed * (1 + retreat) for retreat in _RETREATS)]
    rounded = dict.fromkeys(max(round_up(width), problem.spec.min_tolerance) for width in widths)
    return [(alpha, problem.k) for alpha in rounded if alpha < problem.spec.trivial_tolerance]
