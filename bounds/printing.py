"""Formulas as text, for people and for programs (what `sympy.sympify` reads)."""

from collections.abc import Mapping

from sympy.printing.str import StrPrinter

from adaproof._text import wrap
from adaproof.bounds.kernel.claims import Claim
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.notation import GREEK

_TEXT_RELATIONS = {"<=": "≤", ">=": "≥"}


class _Printer(StrPrinter):  # type: ignore[misc]
    """Prints each function that is named in `forms` through its template."""

    forms: Mapping[str, str] = {
        "Ceil": "ceiling({})",
        "Floor": "floor({})",
        "Log2": "log({}, 2)",
        "Least": "Min({})",
        "Greatest": "Max({})",
    }

    def _print_Function(self, term: Expr) -> str:
        name = type(term).__name__
        return self.forms.get(name, name + "({})").format(self.stringify(term.args, ", "))


class _TextPrinter(_Printer):
    forms: Mapping[str, str] = {
        "Ceil": "⌈{}⌉",
        "Floor": "⌊{}⌋",
        "Log2": "log₂({})",
        "Least": "min({})",
        "Greatest": "max({})",
        "log": "ln({})",
        "Abs": "|{}|",
    }

    def _print_Symbol(self, symbol: Expr) -> str:
        return symbol_text(symbol.name)

    _print_Dummy = _print_Symbol

    def _as_ordered_terms(self, total: Expr, order: str | None = None) -> list[Expr]:
        return summands(total)


def summands(total: Expr) -> list[Expr]:
    """The terms of a sum, with those that are subtracted last."""
    return sorted(total.as_ordered_terms(), key=lambda term: term.could_extract_minus_sign())


def symbol_text(name: str) -> str:
    return "Δn" if name == "delta_n" else GREEK.get(name, name)


def as_text(term: Expr | Claim) -> str:
    """
    >>> from adaproof.bounds.symbols import alpha, delta_n
    >>> as_text(8 * delta_n**2 / alpha**2)
    '8·(Δn)^2/α^2'
    """
    if isinstance(term, Claim):
        relation = _TEXT_RELATIONS.get(term.relation, term.relation)
        return f"{as_text(term.left)} {relation} {as_text(term.right)}"
    text: str = _TextPrinter().doprint(term)
    return text.replace("Δn**", "(Δn)**").replace("**", "^").replace("*", "·")


def as_code(term: Expr | Claim) -> str:
    if isinstance(term, Claim):
        return f"{as_code(term.left)} {term.relation} {as_code(term.right)}"
    text: str = _Printer().doprint(term)
    return text


def wrapped(text: str, indent: int = 0) -> str:
    """A paragraph of a report. Lines after the first are indented."""
    return wrap(text, indent=" " * indent, width=100)
