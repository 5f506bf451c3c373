"""What of a plan's guarantee is proved, and how. All of it follows from the results it read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction

from adaproof._text import pluralize
from adaproof.bounds.catalogue import find
from adaproof.bounds.rocq.formulas import formal_results, formal_theorems, is_stale
from adaproof.bounds.standing import rests_on_prose
from adaproof.bounds.theorem import Theorem
from adaproof.errors import NoGuaranteeError
from adaproof.planning.certified import CertifiedPlan
from adaproof.planning.methods.grid import exact_inputs, float_bounds
from adaproof.planning.methods.low_variance import certified_limit
from adaproof.planning.problem import Selection
from adaproof.planning.solve import best_plan


@dataclass(frozen=True)
class Proved:
    """The derivations under a plan, by how they are proved. One can be in several lists.

    `certificate` says that Rocq covers this very oracle. It then replaces the prose and the
    citations of the derivation that it proves.
    """

    certificate: bool
    rocq: list[str]
    kernel: list[str]
    prose: list[str]
    resting_on_prose: list[str]
    cited: list[str]


def what_is_proved(plan: CertifiedPlan) -> Proved:
    read = [find(name) for name in dict.fromkeys(name for name, _ in plan.read)]
    every = _with_all_they_use(read)
    certified = any(theorem.name == plan.formal and _in_rocq(theorem, plan) for theorem in every)
    informal = _with_all_they_use(t for t in read if not (certified and t.name == plan.formal))
    steps = [(theorem, step) for theorem in informal for step in theorem.proof.steps]
    return Proved(
        certificate=certified,
        rocq=[plan.formal] if certified else [t.name for t in every if _in_rocq(t, plan)],
        kernel=[theorem.name for theorem in every],
        prose=list(dict.fromkeys(theorem.name for theorem, step in steps if step.kind == "prose")),
        resting_on_prose=[
            f"{name}.{result}"
            for name, result in plan.read
            if find(name) in informal and rests_on_prose(find(name), result)
        ],
        cited=sorted({step.source for _, step in steps if step.kind == "cited"}),
    )


def _with_all_they_use(theorems: Iterable[Theorem]) -> list[Theorem]:
    found = list(theorems)
    for theorem in found:
        found += [used for used in theorem.proof.used if used not in found]
    return found


def _in_rocq(theorem: Theorem, plan: CertifiedPlan) -> bool:
    """Whether a Rocq theorem states today's formula for each result that the plan read of it."""
    if theorem.name not in formal_theorems():
        return False
    read = {result for name, result in plan.read if name == theorem.name}
    return read <= set(formal_results(theorem)) and not is_stale(theorem)


def in_words(plan: CertifiedPlan) -> list[str]:
    """A few sentences for the report."""
    proved = what_is_proved(plan)
    if not proved.kernel:
        return []
    reduction = plan.spec.reduction
    prose = [
        proved.prose and f"some steps of {pluralize(len(proved.prose), 'derivation')}",
        proved.resting_on_prose and f"the formula of {', '.join(proved.resting_on_prose)}",
        reduction,
    ]
    parts = {
        "Proved in Rocq": _rocq_in_words(plan, proved),
        "Checked by the kernel": _kernel_in_words(plan, proved),
        "Proved in prose": "; ".join(map(str, filter(None, prose))),
        "Cited": "; ".join(proved.cited),
        "Still trusted": trusted(plan, proved),
    }
    return [f"{heading}: {text}." for heading, text in parts.items() if text]


def trusted(plan: CertifiedPlan, proved: Proved) -> str:
    """What no proof covers."""
    parts = [
        "Rocq, rocq/Definitions.v" if proved.certificate else "the kernel, the planner's code",
        *([] if "grid" in plan.parameters else ["floating point"]),
        "the random bits",
        "and that the Python oracle is the one in the theorem, which is only tested",
    ]
    return ", ".join(parts)


def _rocq_in_words(plan: CertifiedPlan, proved: Proved) -> str:
    if proved.certificate:
        scope = ", for means over rows" if plan.spec.reduction else ""
        return (
            f"the theorem for this oracle{scope}, on any finite population. --certificate FILE.v "
            "writes it out with these numbers, for Rocq to check"
            + (". It covers the tolerance, and not the power" if plan.spec.power else "")
        )
    part = "nothing here"
    if proved.rocq:
        part = f"{_headings(proved.rocq)}, on finite distributions, but not this plan as a whole"
    return f"{part}, so there is no certificate. {_plan_with_one(plan)}"


def _kernel_in_words(plan: CertifiedPlan, proved: Proved) -> str:
    read = list(dict.fromkeys(name for name, _ in plan.read))
    others = len(proved.kernel) - len(read)
    beneath = f", and of {pluralize(others, 'derivation')} beneath" if others else ""
    return f"the algebra of {_headings(read)}{beneath} (see adaproof derive)"


def _headings(names: list[str]) -> str:
    return ", ".join(find(name).heading for name in names)


def _plan_with_one(plan: CertifiedPlan) -> str:
    if plan.formal:
        return f"{plan.formal} differs from what Rocq proved: run adaproof verify --rocq"
    if not plan.spec.statistical:
        return "Only plans for means over rows have one, such as --tolerance 0.05 --queries 1000"
    best = best_plan(replace(plan.problem, selection=Selection(formal_only=True)))
    if best is None:
        return "With --formal-only, a plan for more rows or fewer queries has one"
    selection = plan.problem.selection
    in_the_way = {
        "--method": selection.method not in (None, best.method),
        "--oracle": bool(selection.oracles) and best.oracle not in selection.oracles,
        "--private": selection.private,
        "--published-only": selection.published_only and not best.published,
    }
    dropped = " or ".join(option for option, blocks in in_the_way.items() if blocks)
    return f"With --formal-only{dropped and f' and no {dropped}'}, a plan has one: {best.answer}"


def certificate(plan: CertifiedPlan) -> str:
    """The plan's guarantee as a Rocq file. Raises `NoGuaranteeError` if no theorem covers it."""
    from adaproof.bounds.rocq.certificates import Certificate  # a report does not need it

    spec, parameters = plan.spec, plan.parameters
    if plan.method == "trivial":
        raise NoGuaranteeError(
            "this plan has no certificate, as its tolerance holds without any data: ask for less "
            "than half the range"
        )
    if not what_is_proved(plan).certificate:
        raise NoGuaranteeError(
            f"this plan has no certificate, as no formal theorem covers {plan.source} (the "
            f"oracle {plan.oracle}). {_plan_with_one(plan)}"
        )
    if "grid" in parameters:
        bounds, numbers = float_bounds(spec), exact_inputs(spec, parameters)
        if promise := parameters.get("promise"):
            numbers[promise] = certified_limit(spec, promise)
    else:
        assert spec.kind.value_range is not None
        bounds = spec.kind.value_range
        numbers = {name: Fraction(parameters[name]) for name in ("blocks", "block_rows")}
    confidence = None if spec.mean_error else 1 - spec.beta
    claim = Certificate(plan.formal, plan.n, plan.k, plan.alpha, confidence, bounds, numbers)
    reduction = spec.reduction
    return claim.text(remarks=[f"that {reduction}."] if reduction else [])
