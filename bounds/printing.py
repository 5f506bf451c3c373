"""Formulas for people (text and LaTeX) and for programs (what `sympy.sympify` reads)."""

import textwrap
from collections.abc import Mapping
from typing import Any

import sympy
from sympy.printing.conventions import split_super_sub
from sympy.printing.latex import LatexPrinter, greek_letters_set
from sympy.printing.str import StrPrinter

from adaproof.bounds.kernel.claims import Claim
from adaproof.bounds.kernel.functions import Expr

_GREEK_NAMES = "alpha beta gamma delta epsilon eta theta kappa lambda mu nu xi rho sigma tau"
GREEK = dict(zip(_GREEK_NAMES.split(), "αβγδεηθκλμνξρστ", strict=True))
_TEXT_RELATIONS = {"<=": "≤", ">=": "≥"}
_LATEX_RELATIONS = {"<=": r"\le", ">=": r"\ge"}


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


class _LatexPrinter(LatexPrinter):  # type: ignore[misc]
    def _print_Symbol(self, symbol: Expr, style: str = "plain") -> Any:
        if symbol.name == "delta_n":
            return r"(\Delta n)"
        if _is_word(symbol.name):
            return r"\mathrm{" + symbol.name.replace("_", r"\_") + "}"
        return super()._print_Symbol(symbol).replace(r"\epsilon", r"\varepsilon")

    _print_Dummy = _print_Symbol


def _is_word(name: str) -> bool:
    """Whether the name is more than a letter with a subscript."""
    stem, _, below = split_super_sub(name)
    return not (len(stem) == 1 or stem in greek_letters_set) or len("".join(below)) > 1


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


def as_latex(term: Expr | Claim) -> str:
    if isinstance(term, Claim):
        relation = _LATEX_RELATIONS.get(term.relation, term.relation)
        return f"{as_latex(term.left)} {relation} {as_latex(term.right)}"
    # Names that are words would run together. A line may also break at a dot.
    times = "dot" if any(_is_word(symbol.name) for symbol in term.atoms(sympy.Symbol)) else r"\,"
    text: str = _LatexPrinter({"ln_notation": True, "mul_symbol": times}).doprint(term)
    return text


def as_code(term: Expr | Claim) -> str:
    if isinstance(term, Claim):
        return f"{as_code(term.left)} {term.relation} {as_code(term.right)}"
    text: str = _Printer().doprint(term)
    return text


def wrapped(text: str, indent: int = 0) -> str:
    """A paragraph of a report. Lines after the first are indented."""
    return textwrap.fill(
        text, 100, subsequent_indent=" " * indent, break_long_words=False, break_on_hyphens=False
    )


def abbreviate(term: Expr, formulas: Mapping[str, Expr]) -> Expr:
    """Write the name of a long formula in place of the formula."""
    names = {
        formula: sympy.Symbol(name, real=True)
        for name, formula in reversed(list(formulas.items()))
        if formula.free_symbols and (formula.is_Function or sympy.count_ops(formula) > 5)
    }
    return term.xreplace(names)
