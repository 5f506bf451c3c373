"""What a derivation writes on: the kernel's steps, named results, and other theorems."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias

from adaproof.bounds.kernel.algebra import Weighted
from adaproof.bounds.kernel.claims import Claim, Verdict, expression
from adaproof.bounds.kernel.definedness import lost_domains
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.kernel.proof import Step, Steps, Using, admissible
from adaproof.bounds.kernel.signs import Known

if TYPE_CHECKING:
    from adaproof.bounds.theorem import Theorem

Side: TypeAlias = Literal["up", "down"]


@dataclass(frozen=True)
class Result:
    """A formula that a theorem delivers, and the side to which it is safe to round it."""

    formula: Expr
    meaning: str
    safe: Side


class Proof(Steps):
    """The steps of one theorem, with its results and the theorems that it uses."""

    def __init__(self) -> None:
        super().__init__()
        self.results: dict[str, Result] = {}
        self.uses: dict[Step, Instance] = {}
        self.arbitrary: list[str] = []

    @property
    def used(self) -> "list[Theorem]":
        return list(dict.fromkeys(instance.theorem for instance in self.uses.values()))

    def result(self, name: str, formula: Expr, meaning: str, *, safe: Side = "up") -> Expr:
        """Publish `formula` under `name`, and return it for the steps to reason about."""
        if name in self.results:
            raise TypeError(f"two results are named {name}")
        self.declare(formula := expression(formula))
        self.results[name] = Result(formula, meaning, safe)
        return formula

    def for_any(self, name: str) -> None:
        """The note proves the trusted steps for any value of this result: a variant may move it."""
        self.arbitrary.append(name)

    def use(
        self,
        theorem: "Theorem",
        values: Mapping[Expr, Expr] | None = None,
        *,
        given: Using | None = None,
        prove_conditions: bool = False,
        why: str = "",
    ) -> "Instance":
        """Apply `theorem` with `values` for some of its symbols.

        Its side conditions become this theorem's, unless `prove_conditions` has them proved
        here. So do its assumptions, unless they are to be proved from the steps `given`; those in
        words alone then become steps in prose, since the kernel cannot meet them.
        """
        exact = {symbol: expression(value) for symbol, value in (values or {}).items()}
        if strangers := set(exact) - set(theorem.proof.symbols.values()):
            raise TypeError(f"{theorem.name} has no symbol {strangers.pop()}")
        self.declare(*exact.values())
        facts = list(given or ())

        inherited = []
        for step in _hypotheses(theorem, exact):
            claim = step.claim
            proved = prove_conditions if step.kind == "condition" else given is not None
            text = f"For {theorem.heading}: {step.text}"
            if claim is not None and (proved or not claim.symbols):
                self._meet(text, claim, facts)
                continue
            inherited += [] if claim is None else [claim]
            if self._has(step):
                continue
            if proved:
                self.prose(text)
            else:
                label = step.label if all(step.label != own.label for own in self.steps) else ""
                self.add(Step(step.kind, step.text, claim, label, theorem.name))

        def rule(known: Known, using: Sequence[Weighted]) -> Verdict:
            lost = [claim for claim in inherited if claim not in known.claims]  # in a variant
            return admissible(exact, lost, known, using)

        text = f"Apply {theorem.heading}. {why}".strip()
        step = self.add(Step("theorem", text, source=theorem.name, rule=rule), facts)
        self.uses[step] = Instance(self, theorem, exact)
        return self.uses[step]

    def _meet(self, text: str, claim: Claim, facts: Using) -> None:
        def rule(known: Known, using: Sequence[Weighted]) -> Verdict:
            return admissible({}, [claim], known, using)

        self.add(Step("checked", text, claim, rule=rule), facts)

    def _has(self, step: Step) -> bool:
        return any(
            own.kind == step.kind
            and own.claim == step.claim
            and (step.claim is not None or own.text == step.text)
            for own in self.steps
        )


def _hypotheses(theorem: "Theorem", values: Mapping[Expr, Expr]) -> Iterator[Step]:
    """The side conditions and assumptions at `values`, with all that they say by being defined."""
    for step in theorem.proof.steps:
        if step.kind not in ("condition", "assumption"):
            continue
        if step.claim is None:
            yield step
            continue
        for need in lost_domains(step.claim, values):
            yield Step(step.kind, "Its terms must be defined.", need)
        yield Step(step.kind, step.text, step.claim.at(values), step.label)


@dataclass(frozen=True)
class Instance:
    """A theorem as another proof applies it."""

    proof: Proof
    theorem: "Theorem"
    values: Mapping[Expr, Expr]

    def __getitem__(self, name: str) -> Expr:
        """The formula of a result."""
        return self.theorem.formula(name, self.values)

    def fact(self, label: str, *, relabel: str = "") -> Step:
        """Bring the step with this label into the applying proof."""
        step = self.theorem.step(label)
        values = {old: new for old, new in self.values.items() if old not in step.for_all}
        if any(value.has(*step.for_all) for value in values.values() if step.for_all):
            raise TypeError(
                f"the values given to {self.theorem.name} mention a variable of {label}"
            )
        claim = None if step.claim is None else step.claim.at(values)
        text = "Its conclusion." if label == "conclusion" else step.text
        when = tuple(condition.at(values) for condition in step.when)
        return self.proof.add(
            Step("theorem", text, claim, relabel, self.theorem.name, step.for_all, when)
        )
