"""Everything that a study knows about itself, as plain data that can be pickled."""

from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any

from adaproof._text import float_above, float_below, pluralize
from adaproof.bounds.reading import Read
from adaproof.catalogue import Auc
from adaproof.planning.candidate import Basis, Parameters
from adaproof.planning.problem import Problem
from adaproof.planning.spec import QuerySpec


@dataclass(frozen=True)
class CertifiedPlan(Basis):
    """A basis whose theorem holds for k queries within `alpha` on n rows, or n units.

    `target` is the problem's `alpha`, as given or as solved for. In a plan with a power it is the
    effect, and `alpha` is the threshold of the test. In any other the two are equal.
    """

    problem: Problem
    n: int
    alpha: Fraction
    k: int
    target: Fraction
    parameters: Parameters = field(hash=False)
    read: tuple[Read, ...]  # the results that the guarantee rests on
    alternatives: tuple["CertifiedPlan", ...] = ()  # the best of every other method
    best_private: "CertifiedPlan | None" = None
    infeasible: tuple[str, ...] = ()  # the methods that certify nothing

    @property
    def spec(self) -> QuerySpec:
        return self.problem.spec

    @property
    def unknown(self) -> str:
        return self.problem.unknown

    @property
    def rows(self) -> int:
        return (self.spec.subgroups or self.spec.kind).total_rows(self.n)

    @property
    def best_published(self) -> "CertifiedPlan | None":
        """This plan if its bound is published, or else the best alternative that is."""
        return next((each for each in (self, *self.alternatives) if each.published), None)

    @property
    def answer(self) -> str:
        """What the plan solved for, in words."""
        if self.unknown == "rows":
            return self.spec.describe_size(self.n)
        if self.unknown == "queries":
            return pluralize(self.k, "query")
        return self.spec.describe_target(self.target)

    @property
    def rank(self) -> tuple[int, Fraction, int]:
        """Less is better."""
        return self.n, self.target, -self.k

    def summary(self) -> dict[str, Any]:
        """The public attributes of its `Study`, with each number rounded to the safe side."""
        spec = self.spec
        return {
            "rows": self.rows,
            "tolerance": float_above(self.alpha),
            "queries": self.k,
            "confidence": None if spec.mean_error else float_below(1 - spec.beta),
            "method": self.method,
            "private": self.private,
            "published": self.published,
            "effect": None if spec.power is None else float_above(self.target),
            "power": None if spec.power is None else float_below(spec.power),
            "subgroup_rows": None if spec.subgroups is None else self.n,
        }


def certified_plan(
    basis: Basis,
    problem: Problem,
    n: int,
    alpha: Fraction,
    k: int,
    settings: Parameters,
    read: frozenset[Read] = frozenset(),
) -> CertifiedPlan:
    """The plan for an oracle with these `settings`, certified by the results that it `read`."""
    spec = problem.spec
    parameters = {"oracle": basis.oracle, "queries": k, **settings}
    target = problem.alpha or alpha
    tolerance = parameters.pop("tolerance", target)  # see planning/power.py
    if not spec.statistical:
        counts = (parameters.get(name) for name in ("block_rows", "n", "rows"))
        parameters["query_rows"] = next(filter(None, counts))
    if read and isinstance(spec.kind, Auc):
        read |= {("auc", "units")}
    if read and spec.subgroups is not None:
        read |= {("subgroups", "units")}
    return CertifiedPlan(
        **{each.name: getattr(basis, each.name) for each in fields(Basis)},
        problem=problem,
        n=n,
        alpha=tolerance,
        k=k,
        target=target,
        parameters=parameters,
        read=tuple(sorted(read)),
    )
