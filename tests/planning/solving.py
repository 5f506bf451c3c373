"""Solve one method alone, without the alternatives that `plan` adds."""

from dataclasses import replace
from fractions import Fraction

from adaproof.catalogue import read_kind
from adaproof.planning.methods import candidates_for
from adaproof.planning.problem import Problem, Selection
from adaproof.planning.solve import Comparison, best_plan
from adaproof.planning.spec import QuerySpec


def solve(
    method, *, rows=None, alpha=None, k=None, beta="1/20", oracle=None, sigma=None, **options
):
    kind, rounds = options.pop("kind", None), options.pop("rounds", None)
    spec = QuerySpec(read_kind(kind, rows, **options), Fraction(beta), rounds)
    if sigma is not None:
        spec = replace(spec, noise=(rows, k, Fraction(sigma)))
    selection = Selection(method, (oracle,) if oracle else ())
    return best_plan(Problem(spec, rows, None if alpha is None else Fraction(alpha), k, selection))


def candidate_of(found):
    """The candidate that gave this plan."""
    alike = (
        each
        for each in candidates_for(found.spec)
        if (each.method, each.oracle, each.form) == (found.method, found.oracle, found.form)
    )
    return next(each for each in alike if Comparison(found.problem).best([each]) == found)
