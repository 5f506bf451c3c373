"""Generate `rocq/Formulas.v` from the derivations: `python -m adaproof.bounds.rocq.formulas`.

A line `(* derivation: NAME *)` directly above a Rocq theorem makes it the formal proof of that
derivation. The derivation then gets a module in `Formulas.v`, named as in `Theorem_3_2` or
`Tail_monitor`. It defines each result that the proofs mention, and `conditions`, which are the
side conditions and the inputs' signs. Arguments are real, and in alphabetical order.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import sympy
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.str import StrPrinter

from adaproof.bounds.kernel.claims import Claim, domain
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.rocq import SOURCES

if TYPE_CHECKING:
    from adaproof.bounds.theorem import Theorem

GENERATED = SOURCES / "Formulas.v"
_HEADER = """\
(* Generated from the derivations in bounds/theorems/ by
   python -m adaproof.bounds.rocq.formulas. Do not edit. *)
From Coq Require Import Reals.
From Adaproof Require Export Functions.
Open Scope R_scope.
"""
_TAGGED = re.compile(
    r"^\(\* derivation: (?P<names>[^*]+) \*\)\nTheorem (?P<theorem>\w+)(?P<statement>.*?)^Proof",
    re.MULTILINE | re.DOTALL,
)
_COMMENT = re.compile(r"\(\*.*?\*\)", re.DOTALL)
_FUNCTIONS = {
    **{"exp": "exp", "log": "ln", "Log2": "log2", "erf": "erf", "Abs": "Rabs"},
    **{"Ceil": "ceil", "Floor": "floor", "binomial": "binomial"},
    **{"Least": "Rmin", "Greatest": "Rmax"},
}


@dataclass(frozen=True)
class FormalTheorem:
    """A Rocq theorem, its file in `rocq/` without the suffix, and its statement's text."""

    name: str
    file: str
    statement: str


@cache
def formal_theorems() -> Mapping[str, tuple[FormalTheorem, ...]]:
    """The Rocq theorems of each derivation that has any, by the derivation's name."""
    found: dict[str, tuple[FormalTheorem, ...]] = {}
    for file, text in _handwritten().items():
        for match in _TAGGED.finditer(text):
            formal = FormalTheorem(match["theorem"], file, _COMMENT.sub("", match["statement"]))
            for name in match["names"].split(", "):
                found[name] = (*found.get(name, ()), formal)
    return found


def formal_results(theorem: "Theorem") -> list[str]:
    """The results of a derivation that stand in the statement of one of its Rocq theorems."""
    statements = (formal.statement for formal in formal_theorems().get(theorem.name, ()))
    return _mentioned(theorem, statements)


def is_stale(theorem: "Theorem") -> bool:
    """Whether the derivation has a Rocq theorem, and its formulas differ from those proved."""
    return theorem.name in formal_theorems() and module(theorem) not in GENERATED.read_text("utf-8")


def module_name(theorem: "Theorem") -> str:
    """`Theorem_3_2` for the derivation "3.2", and `Tail_monitor` for "tail-monitor"."""
    numbered = theorem.name[0].isdigit()
    name = f"{theorem.heading.split()[0]} {theorem.name}" if numbered else theorem.name
    return re.sub(r"\W", "_", name).capitalize()


def module(theorem: "Theorem") -> str:
    """The Rocq module that holds a derivation's side conditions and the results in use."""
    lines = [f"Module {module_name(theorem)}."]
    for name in _mentioned(theorem, _handwritten().values()):
        formula = theorem.formulas[name]
        lines.append(_definition(name, formula.free_symbols, "R", [as_rocq(formula)]))
    signs = [claim for symbol in theorem.inputs.values() for claim in domain(symbol, symbol)]
    claims = [*signs, *(step.claim for step in theorem.conditions if step.claim is not None)]
    symbols = set().union(*(claim.symbols for claim in claims))
    lines.append(_definition("conditions", symbols, "Prop", [*map(as_rocq, claims)] or ["True"]))
    return "\n".join([*lines, f"End {module_name(theorem)}.\n"])


def generated() -> str:
    """The text that `Formulas.v` should have."""
    from adaproof.bounds.catalogue import find

    return "\n".join([_HEADER, *(module(find(name)) for name in sorted(formal_theorems()))])


def as_rocq(term: Expr | Claim) -> str:
    """A formula or a claim, in Rocq's notation for real numbers."""
    if isinstance(term, Claim):
        return f"{as_rocq(term.left)} {term.relation} {as_rocq(term.right)}"
    return re.sub(r"\s*([*/])\s*", r" \1 ", _Printer().doprint(term))


@cache
def _handwritten() -> Mapping[str, str]:
    paths = sorted(path for path in SOURCES.glob("*.v") if path != GENERATED)
    return {path.stem: path.read_text("utf-8") for path in paths}


def _mentioned(theorem: "Theorem", texts: Iterable[str]) -> list[str]:
    used = set().union(*map(_qualified_names, texts))
    return [name for name in theorem.formulas if f"{module_name(theorem)}.{name}" in used]


@cache
def _qualified_names(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b(?=(\w+\.\w+))", text))


def _definition(name: str, symbols: set[Expr], sort: str, parts: list[str]) -> str:
    names = sorted((symbol.name for symbol in symbols), key=lambda text: (text.lower(), text))
    arguments = f" ({' '.join(names)} : R)" if names else ""
    return f"Definition {name}{arguments} : {sort} :=\n  " + " /\\\n  ".join(parts) + "."


class _Printer(StrPrinter):  # type: ignore[misc]
    """sympy's own rules for sums, products and brackets, which Rocq reads alike."""

    def _print_Pow(self, power: Expr, rational: bool = False) -> str:
        base, exponent = power.args
        if exponent.is_Rational and exponent < 0:
            positive = sympy.Pow(base, -exponent, evaluate=False) if exponent != -1 else base
            return f"(1/{self.parenthesize(positive, PRECEDENCE['Mul'])})"
        if exponent.is_Integer:
            return f"{self.parenthesize(base, PRECEDENCE['Pow'])} ^ {exponent}"
        if exponent.is_Rational and exponent.q == 2:
            root = self._call("sqrt", base)
            return root if exponent.p == 1 else f"{root} ^ {exponent.p}"
        return self._call("Rpower", base, exponent)

    def _print_Function(self, call: Expr) -> str:
        name = type(call).__name__
        if name == "erfc":
            return f"(1 - {self._call('erf', *call.args)})"
        if name not in _FUNCTIONS:
            raise TypeError(f"Rocq has no counterpart of {name}: add one to rocq/Functions.v")
        first, *others = call.args
        if len(others) > 1:  # Rmin and Rmax take two arguments
            others = [type(call)(*others)]
        return self._call(_FUNCTIONS[name], first, *others)

    def _print_Sum(self, total: Expr) -> str:
        ((index, first, last),) = total.limits
        return (
            f"{self._call('sum_over', first, last)} (fun {index} => {self._print(total.function)})"
        )

    def _print_Integral(self, integral: Expr) -> str:
        raise TypeError(f"Rocq has no counterpart of {integral}: add one to rocq/Functions.v")

    def _print_Pi(self, pi: Expr) -> str:
        return "PI"

    def _print_Exp1(self, e: Expr) -> str:
        return "exp 1"

    def _call(self, name: str, *arguments: Expr) -> str:
        texts = (self._print(a) if a.is_Symbol else f"({self._print(a)})" for a in arguments)
        return " ".join([name, *texts])


if __name__ == "__main__":
    GENERATED.write_text(generated(), encoding="utf-8")
