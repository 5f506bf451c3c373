"""A plan in words: its claim, test, oracle and assumptions, and the paragraph for a paper."""

from typing import Any

from adaproof._text import format_confidence, format_number, pluralize, round_nearest
from adaproof.catalogue import METHODS, find_oracle, references
from adaproof.catalogue.references import Reference
from adaproof.planning import proved
from adaproof.planning.arguments import provenance
from adaproof.planning.candidate import Parameters
from adaproof.planning.certified import CertifiedPlan
from adaproof.planning.subgroups import RISK

_EXACT = 12  # digits, for a number that the user typed
_DIGITS = 3  # in the paragraph


def headline(plan: CertifiedPlan) -> list[str]:
    """The answer, and the guarantee that comes with it."""
    spec, first = plan.spec, _size(plan, "for")
    if spec.power is not None:
        first += f", to detect {_effect(plan)} with {format_confidence(spec.power)} power"
    if spec.subgroups is not None:
        first += f": {plan.n:,} in {spec.subgroups}"
    return [f"{first}.", f"{capitalized(_claim(plan))}."]


def capitalized(text: str) -> str:
    return text[0].upper() + text[1:]


def _size(plan: CertifiedPlan, link: str) -> str:
    """The rows and the queries, with these words between them."""
    spec = plan.spec
    rows = spec.describe_size(plan.n) if spec.subgroups else spec.kind.describe_sample(plan.n)
    rounds = f" in {pluralize(spec.rounds, 'round')}" if spec.rounds else ""
    return f"{rows} {link} {pluralize(plan.k, spec.kind.noun)}{rounds}"


def _effect(plan: CertifiedPlan, digits: int = 4) -> str:
    return plan.spec.describe_target(plan.target, digits if plan.unknown == "effect" else _EXACT)


def _claim(plan: CertifiedPlan, digits: int = 4) -> str:
    """The guarantee. A tolerance that was solved for is rounded up to `digits`."""
    spec, kind = plan.spec, plan.spec.kind
    width = kind.describe_tolerance(plan.alpha, digits if plan.unknown == "tolerance" else _EXACT)
    if spec.mean_error:
        error = kind.error.format(truth=kind.truth)
        return f"the largest {error} is at most {width.removeprefix(kind.sign)} on average"
    level = f"with {format_confidence(1 - spec.beta)} confidence for all answers together"
    return f"{kind.guarantee.format(tolerance=width, truth=kind.truth)}, {level}"


def the_test(plan: CertifiedPlan, digits: int = 4) -> str:
    """Which test has the plan's power. Empty for a plan without one."""
    spec = plan.spec
    if spec.power is None:
        return ""
    return (
        f"A null value is rejected if the answer is more than {format_number(plan.alpha)} from it. "
        f"This two-sided test has a family-wise error rate of at most "
        f"{format_number(100 * spec.beta, 3)}%, and at least {format_confidence(spec.power)} power "
        f"to detect {_effect(plan, digits)} or more."
    )


def outside_the_certificate(plan: CertifiedPlan) -> str:
    """What the plan claims beyond the theorem for its oracle."""
    parts = (
        plan.spec.kind.reduction and f"the step from means to the kind {plan.spec.kind.name!r}",
        plan.spec.subgroups and "the step to subgroups",
        plan.spec.power and "the power",
    )
    return " and ".join(str(part) for part in parts if part)


def privacy_spent(parameters: Parameters) -> str:
    """Such as "epsilon = 0.1, delta = 0", rounded up. Empty if the oracle states none."""
    spent = parameters.get("privacy", {})
    return ", ".join(f"{name} = {format_number(value, 3)}" for name, value in spent.items())


def privacy_in_words(plan: CertifiedPlan) -> str:
    if not plan.private:
        return "Not differentially private."
    spent = plan.parameters.get("privacy", {})
    sense = "Gaussian, " if "mu" in spent else "zero-concentrated, " if "rho" in spent else ""
    amount = f" ({sense}{privacy_spent(plan.parameters)})" if spent else ""
    kind, units = plan.spec.kind, plan.parameters["rows"]
    covered = kind.protected.format(f"the {pluralize(units, kind.unit)} drawn to answer")
    if plan.spec.subgroups is not None:
        covered += " in each subgroup, given which rows are in which"
    examples = "" if plan.problem.selection.private else ", as left-over rows are by default,"
    return (
        f"Differentially private{amount} for {covered}. Rows used as examples{examples} are not "
        "protected."
    )


def oracle_action(plan: CertifiedPlan, digits: int | None = None) -> str:
    """What the oracle does, with its settings in full or rounded to `digits`."""
    kind, oracle = plan.spec.kind, find_oracle(plan.oracle)
    parameters = plan.parameters if digits is None else _rounded(plan.parameters, digits)
    return kind.action.format(oracle.describe(parameters, kind.unit))


def _rounded(value: Any, digits: int) -> Any:
    if isinstance(value, dict):
        return {name: _rounded(each, digits) for name, each in value.items()}
    return round_nearest(value, digits) if isinstance(value, float) else value


def promise(plan: CertifiedPlan) -> str:
    return f"every query that might be asked has {' and '.join(plan.spec.kind.promises)}"


def query_assumptions(plan: CertifiedPlan) -> list[str]:
    """What the queries must be like, for this kind and this oracle."""
    found = [plan.spec.kind.assumption(plan.parameters.get("query_rows", plan.n))]
    if plan.parameters.get("blocks", plan.k) < plan.k:
        found.append("All the queries of a round are chosen before any of them is answered.")
    oracle = find_oracle(plan.parameters.get("inner", plan.parameters)["oracle"])
    return [*found, *oracle.assumptions]


def assumptions(plan: CertifiedPlan) -> list[str]:
    population = plan.spec.kind.population
    found = [
        f"Rows are independent draws from {population}. Several rows of one person are not.",
        "The analyst learns of these rows only from this one oracle, before and during the study.",
        *query_assumptions(plan),
    ]
    if plan.uses_spread:
        found.append(f"It is known, without looking at these rows, that {promise(plan)}.")
    if plan.spec.subgroups is not None:
        found.append(
            "The subgroups are disjoint and fixed in advance. The queries are counted over all of "
            "them, and a population value is that of the subgroup asked about."
        )
    if plan.parameters.get("coin_flips"):
        found.append("The random rounding is secret: the analyst does not know its seed.")
    if "grid" in plan.parameters:
        found.append("The noise is secret.")
    elif plan.method not in ("splitting", "ladder", "trivial"):
        found.append("The noise is secret, and floating point is treated as exact.")
    return found


def methods_paragraph(plan: CertifiedPlan, command: str) -> str:
    """One paragraph, without its list of references."""
    sentences = [
        "The study is planned as an adaptive analysis, in which each query of the data may depend "
        "on the answers to earlier ones (Bassily et al., 2015).",
        f"It uses {_size(plan, 'for at most')}.",
        *query_assumptions(plan),
        _subgroups(plan),
        "Analysts see the rows only through a mechanism that "
        f"{oracle_action(plan, digits=_DIGITS)}.",
        _guarantee(plan),
        _standing(plan),
        the_test(plan, _DIGITS),
        _machine_checked(plan),
        provenance(command),
    ]
    return " ".join(filter(None, sentences))


def cited_works(plan: CertifiedPlan) -> list[Reference]:
    """What the paragraph cites, in alphabetical order."""
    works = {references.BASSILY_2015, references.software(), *_sources(plan)}
    return sorted(works, key=str)


def _sources(plan: CertifiedPlan) -> list[Reference]:
    """A method may have several forms, and the plan's `source` names the authors of its own."""
    works = () if plan.method == "trivial" else METHODS[plan.method].references
    return [work for work in works if work.first_author in plan.source]


def _subgroups(plan: CertifiedPlan) -> str:
    if plan.spec.subgroups is None:
        return ""
    return (
        "The subgroups are disjoint and fixed in advance, and the queries are counted over all of "
        f"them. With probability {format_confidence(1 - RISK)}, {plan.spec.subgroups} has the "
        f"{pluralize(plan.n, 'row')} that it needs; otherwise more are collected."
    )


def _guarantee(plan: CertifiedPlan) -> str:
    given = f" and {promise(plan)}" if plan.uses_spread else ""
    return (
        f"Provided that the rows are independent draws from {plan.spec.kind.population}{given}, "
        f"{_claim(plan, _DIGITS)}."
    )


def _standing(plan: CertifiedPlan) -> str:
    if not plan.published:
        return f"This follows from {plan.source}, adaproof's own theorem, not peer reviewed."
    unnamed = (work for work in _sources(plan) if str(work.year) not in plan.source)
    citations = "".join(f" ({work.first_author}, {work.year})" for work in unnamed)
    return (
        f"This follows from {plan.source}{citations}, in the explicit form that adaproof derives."
    )


def _machine_checked(plan: CertifiedPlan) -> str:
    status = proved.what_is_proved(plan)
    if not status.kernel:
        return ""
    if status.certificate:
        outside = outside_the_certificate(plan)
        checked = (
            "The theorem is machine-checked for this mechanism in the Rocq proof assistant, for "
            "any finite population" + (f"; that proof leaves out {outside}" if outside else "")
        )
    else:
        checked = (
            "The bound's algebra is machine-checked by adaproof's own proof checker, but its "
            "argument as a whole is not: it rests on written proofs"
        )
    return f"{checked}. That the software implements the mechanism is tested, not proved."
