"""The report that `adaproof plan` prints: one screen, or everything."""

import math
from fractions import Fraction

from adaproof._text import (
    SCREEN_HEIGHT,
    SCREEN_WIDTH,
    columns,
    format_number,
    labelled,
    round_nearest,
    wrap,
)
from adaproof.bounds.theorems.planning.rounds import splitting_rounds
from adaproof.catalogue import MAX_QUERIES, OWN_METHODS, OWN_THEOREM
from adaproof.planning import proved, statements
from adaproof.planning.advice import what_to_change
from adaproof.planning.attack_floor import Floor, attack_floor
from adaproof.planning.certified import CertifiedPlan
from adaproof.planning.methods.low_variance import promises

_WIDE = Fraction(1, 5)  # of the range
_PRIVATE = "Differentially private for the rows that answer, not for examples."
# When the short report would overflow the screen, these go first. The full one has them all.
_EXPENDABLE = ("Privacy", "For scale", "Published")


def short_report(plan: CertifiedPlan) -> str:
    """The answer, what to do next, and how far to trust it, within one screen."""
    opening = _opening(plan)
    if plan.method == "trivial":
        return "\n".join(opening)
    status = proved.what_is_proved(plan)
    facts = {
        "Next": _next_step(plan),
        "Assumes": _assumes(plan),
        "Bound": _bound(plan),
        "Published": _published(plan),
        "Proved": _proved(plan, status),
        "Trusted": f"{statements.capitalized(proved.trusted(plan, status))}.",
        "For scale": " ".join(_for_scale(plan)),
        "Privacy": _PRIVATE if plan.private else _privacy(plan),
    }
    closing = ["--full shows everything, and --methods writes the paragraph for a paper."]
    for dropped in range(len(_EXPENDABLE) + 1):
        kept = {label: text for label, text in facts.items() if label not in _EXPENDABLE[:dropped]}
        text = _joined([opening, labelled(kept, SCREEN_WIDTH), closing])
        if text.count("\n") < SCREEN_HEIGHT - 1:  # a line is left for the prompt
            return text
    return "\n".join([*opening, *labelled(kept, SCREEN_WIDTH), *closing])


def full_report(plan: CertifiedPlan, methods: str) -> str:
    """Everything about the plan. `methods` is its paragraph, with the references."""
    if plan.method == "trivial":
        return short_report(plan)
    facts = {
        "Next": _next_step(plan),
        "Test": statements.the_test(plan),
        "Oracle": f"{plan.oracle}: {statements.oracle_action(plan)}.",
        "Privacy": _privacy(plan),
        "Bound": _bound(plan),
        "Published": _published(plan),
    }
    sections = [
        _opening(plan),
        labelled(facts, SCREEN_WIDTH),
        _table(plan),
        _titled("For scale", _for_scale(plan)),
        _titled("What is proved", proved.in_words(plan)),
        _titled("Assumptions", statements.assumptions(plan)),
    ]
    return with_methods(_joined(sections), methods)


def with_methods(report: str, methods: str) -> str:
    """A report, followed by its methods paragraph and the references."""
    paragraphs = (_wrap(text, "  ") for text in methods.split("\n\n"))
    return f"{report}\n\nFor a methods section\n" + "\n\n".join(paragraphs)


def notes(plan: CertifiedPlan) -> list[str]:
    """What a reader must not miss."""
    spec, problem, found = plan.spec, plan.problem, []
    if plan.alpha >= spec.trivial_tolerance:
        how = "answering the middle of the range" if spec.statistical else "any sample"
        always = spec.kind.describe_tolerance(spec.trivial_tolerance)
        found.append(
            f"This says nothing: {how} is always within {always}. The tolerance is a half-width "
            "in the values' own units, so 5% is typed as 0.05."
        )
    elif problem.alpha is None and plan.alpha >= _WIDE * spec.delta_n:
        found.append(f"That is too wide to be of much use. {what_to_change(problem)}")
    if problem.k is None and plan.k == MAX_QUERIES:
        found.append("That is the most queries that the planner supports; more may be possible.")
    if problem.alpha is None and plan.target == spec.min_tolerance:
        found.append(
            f"That is the least {plan.unknown} that the planner supports; less may be possible."
        )
    if problem.k is not None and (spec.rounds or 0) > problem.k:
        found.append("There are more rounds than queries: were the two numbers swapped?")
    rival = next(iter(plan.alternatives), None)
    if rival is not None and rival.rank < plan.rank:
        found.append(f"The method {rival.method} does better: {rival.answer}.")
    elif plan.method == "splitting" and (rival is None or plan.rank < rival.rank):
        found.append("Plain splitting wins here: no bound for reusing rows with noise is as good.")
    return found


def _opening(plan: CertifiedPlan) -> list[str]:
    """The headline and the notes. A trivial plan is most likely a typo, so its note comes first."""
    headline, warnings = statements.headline(plan), notes(plan)
    lines = warnings + headline if plan.method == "trivial" else headline + warnings
    return [_wrap(line) for line in lines]


def _next_step(plan: CertifiedPlan) -> str:
    spec = plan.spec
    start = "Collect the rows" if plan.unknown == "rows" else "Keep the rows unseen"
    labels = "" if spec.kind.unit == "row" else ", labels=y"
    more = ", subgroups=COLUMN" if spec.subgroups else labels
    step = f"{start}, and query them only through adaproof.plan(...).oracle(data{more}) in Python."
    if spec.power is not None:
        step += f" Reject a null value more than {format_number(plan.alpha)} from its answer."
    return step


def _assumes(plan: CertifiedPlan) -> str:
    subgroups = "; disjoint subgroups, fixed in advance" if plan.spec.subgroups else ""
    promise = f"; {statements.promise(plan)}" if plan.uses_spread else ""
    return f"Independent rows{subgroups}{promise}. {statements.query_assumptions(plan)[0]}"


def _bound(plan: CertifiedPlan) -> str:
    return statements.capitalized(plan.source) + ("." if plan.published else f": {OWN_THEOREM}.")


def _published(plan: CertifiedPlan) -> str:
    best = plan.best_published
    if best is None:
        return "No published bound that we implement gives a guarantee here."
    if best is plan:
        return ""
    return f"The best published bound that we implement is {best.method}: {best.answer}."


def _proved(plan: CertifiedPlan, status: proved.Proved) -> str:
    if status.certificate:
        outside = statements.outside_the_certificate(plan)
        return (
            "In Rocq, for this oracle and any finite population"
            + (f", except {outside}" if outside else "")
            + ". --certificate FILE.v writes the theorem out."
        )
    share = "only parts are" if status.rocq else "nothing is"
    return f"In prose, with its algebra checked by the kernel; {share} in Rocq."


def _privacy(plan: CertifiedPlan) -> str:
    text = statements.privacy_in_words(plan)
    if not plan.private and plan.best_private is not None:
        text += f" With --private: {plan.best_private.answer}."
    return text


def _table(plan: CertifiedPlan) -> list[str]:
    ranked = sorted((plan, *plan.alternatives), key=lambda other: other.rank)
    heading = plan.spec.kind.size_label if plan.unknown == "rows" else plan.unknown
    cells: list[tuple[str, ...]] = [("method", heading, "oracle")]
    for other in ranked:
        label = other.label and f" ({other.label})"
        figure = other.answer.removeprefix("an effect of ").split()[0]
        cells.append((other.method, figure, other.oracle + label))
    cells += [(method, "none", "") for method in plan.infeasible]
    cells = [(f"{name}*" if name in OWN_METHODS else name, *rest) for name, *rest in cells]
    lines = [f"  {line}" for line in columns(cells, right=[1])]
    if any(name.endswith("*") for name, _, _ in cells):
        lines.append(f"  * {OWN_THEOREM}")
    return lines


def _for_scale(plan: CertifiedPlan) -> list[str]:
    spec = plan.spec
    # Both figures below are rows for a tolerance, and would mislead beside any other question.
    other_question = not spec.numeric or spec.mean_error or spec.power or spec.subgroups
    if other_question or plan.alpha >= spec.trivial_tolerance:
        return []

    def cost(rows: float, words: str) -> str:
        """For a bound that needs `rows`: these words, or else its tolerance on the plan's rows."""
        width = plan.alpha * Fraction(math.sqrt(rows / plan.n))
        return spec.kind.describe_tolerance(width, 2) if by_width else words

    lines, by_width = [], plan.unknown == "tolerance" or spec.whole_sample
    fixed = splitting_rounds.at(alpha=plan.alpha, beta=spec.beta, k=plan.k, delta_n=spec.delta_n)
    if (rows := fixed["block_rows"].ceil()) < plan.n:
        would = f"{'get' if by_width else 'need'} {cost(rows, spec.describe_size(rows))}"
        lines.append(f"Queries fixed in advance would {would}, by Hoeffding's inequality.")
    truncated = plan.oracle == "truncated-gaussian"
    if floor := _floor(plan, truncated):
        about = cost(floor.rows, f"{int(round_nearest(floor.rows, 2)):,} rows")
        lines.append(
            f"A known attack breaks {'truncated' if truncated else 'Gaussian'} noise below about "
            f"{about} (measured, not proved)."
        )
    return lines


def _floor(plan: CertifiedPlan, truncated: bool) -> Floor | None:
    """The rows below which a known attack, which keeps the user's promise, breaks noise."""
    spec = plan.spec
    if not spec.kind.has_floor or spec.rounds:
        return None
    sizes = float(plan.alpha / spec.delta_n), plan.k, float(spec.beta)
    match promises(spec):
        case []:
            return attack_floor(*sizes, truncated=truncated)
        case [promise] if truncated:
            return promise.floor(*sizes)
    return None


def _wrap(text: str, lead: str = "") -> str:
    return wrap(text, lead, width=SCREEN_WIDTH)


def _titled(title: str, lines: list[str]) -> list[str]:
    return [title, *(_wrap(line, "  - ") for line in lines)] if lines else []


def _joined(sections: list[list[str]]) -> str:
    return "\n\n".join("\n".join(lines) for lines in sections if lines)
