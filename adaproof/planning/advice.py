"""What to change when a guarantee is too wide to help. Every number in it is certified."""

from dataclasses import replace

from adaproof._text import format_number, pluralize
from adaproof.planning.problem import ANY_CANDIDATE, Problem
from adaproof.planning.solve import best_plan

_FEW_ROUNDS = 3


def no_guarantee(problem: Problem) -> str:
    """Why no method solves `problem`, and what would help."""
    spec = problem.spec
    subject = "no method" if problem.selection == ANY_CANDIDATE else "no allowed method"
    if problem.rows is None:
        return f"{subject} reaches this {spec.target_name} with any number of rows: try a wider one"
    rows = spec.describe_size(problem.rows)
    if spec.power is not None:
        asked = spec.describe_target(problem.alpha or spec.trivial_tolerance)
        cause = (
            f"detects {asked} with that power, for {pluralize(problem.k or 1, 'query')} on {rows}"
        )
    elif problem.alpha is None:
        trivial = spec.describe_target(spec.trivial_tolerance)
        cause = (
            f"gives a useful guarantee for {pluralize(problem.k or 1, 'query')} on {rows}: no "
            f"bound is below {trivial}, which holds whatever the data"
        )
    else:
        cause = f"answers even one query within {spec.describe_target(problem.alpha)} on {rows}"
    return f"{subject} {cause}. {what_to_change(problem)}"


def what_to_change(problem: Problem) -> str:
    """A sentence of advice, for a problem whose rows are given."""
    spec = replace(problem.spec, noise=None)
    problem = replace(problem, spec=spec)
    k, alpha = problem.k or 1, problem.alpha or spec.delta_n / 10
    target, ways = spec.describe_target(alpha), []
    if problem.selection != ANY_CANDIDATE and (
        free := best_plan(replace(problem, selection=ANY_CANDIDATE))
    ):
        ways.append(f"let the planner choose ({free.method} gives {free.answer})")
    if not spec.whole_sample and (more := best_plan(replace(problem, rows=None, alpha=alpha, k=k))):
        ways.append(f"collect {more.answer} for {target}")
    if problem.alpha is not None:
        if wider := best_plan(replace(problem, alpha=None, k=1)):
            ways.append(f"accept {wider.answer} for one query")
    elif fewer := best_plan(replace(problem, alpha=alpha, k=None)):
        ways.append(f"ask only {fewer.answer} for {target}")
    if problem.alpha is None and (spec.rounds or k) > _FEW_ROUNDS:
        batched = best_plan(replace(problem, spec=replace(spec, rounds=_FEW_ROUNDS)))
        if batched and batched.method == "splitting":
            ways.append(f"ask in {_FEW_ROUNDS} rounds for {batched.answer}")
    if not ways:
        sensitivity = format_number(spec.delta_n, 3)
        return f"Collect more rows, or ask queries less sensitive than {sensitivity}/rows."
    return f"You could {', or '.join(ways)}."
