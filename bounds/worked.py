"""A theorem's formulas, worked out as far as the given numbers allow, and written down safely."""

import decimal
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import sympy

from adaproof._text import to_digits
from adaproof.bounds import standing
from adaproof.bounds.kernel.balls import UndefinedError
from adaproof.bounds.kernel.functions import Expr
from adaproof.bounds.kernel.rounding import Enclosure, evaluate
from adaproof.bounds.outline import Printer, outline_of
from adaproof.bounds.proof import Side
from adaproof.bounds.theorem import Theorem

_DIGITS = 12
_LONGEST_EXACT = 10**60
_LONGEST_PARTIAL_FORMULA = 12  # operations


@dataclass(frozen=True)
class Written:
    """A number as text, and the side to which it was rounded, unless it is exact."""

    text: str
    rounded: Side | None


def write(value: Enclosure, safe: Side) -> Written:
    end = value.upper if safe == "up" else value.lower
    if value.lower == value.upper and max(abs(end.numerator), end.denominator) < _LONGEST_EXACT:
        return Written(str(end), None)
    return Written(f"{to_digits(end, _DIGITS, safe):g}", safe)


def write_input(value: Fraction) -> str:
    """A search's choice is a float, and 1e-300 a fraction, that would fill the line."""
    if max(abs(value.numerator), value.denominator) < 10**15:
        return str(value)
    return f"{decimal.Context(17).divide(value.numerator, value.denominator).normalize():g}"


class Worked:
    """The values of a proved theorem's formulas. The inputs must meet its side conditions."""

    def __init__(self, theorem: Theorem, given: Mapping[str, Fraction]) -> None:
        self._theorem = theorem
        proved = not standing.problems(theorem)
        self.inputs = dict(sorted(theorem.at(**given).inputs.items())) if given and proved else {}
        self.numbers: dict[str, Written] = {}
        self.remarks: list[str] = []
        point = {theorem.inputs[name]: value for name, value in self.inputs.items()}
        for name, result in theorem.proof.results.items():
            if proved and result.formula.free_symbols <= set(point):
                try:
                    self.numbers[name] = write(evaluate(result.formula, point), result.safe)
                except UndefinedError as error:
                    self.remarks.append(f"`{name}` has no value: {error}.")

    def rows(self, show: Printer) -> Iterator[tuple[str, str, str]]:
        """Name, value and remark. A formula that lacks an input shows the values that it has."""
        theorem = self._theorem
        known = {theorem.inputs[name]: sympy.Rational(at) for name, at in self.inputs.items()}
        known = {symbol: at for symbol, at in known.items() if max(abs(at.p), at.q) < 10**15}
        for name, number in self.numbers.items():
            if not number.rounded:
                known[theorem.formulas[name]] = sympy.Rational(number.text)
        for name, result in theorem.proof.results.items():
            missing = sorted(
                {symbol.name for symbol in result.formula.free_symbols} - set(self.inputs)
            )
            if written := self.numbers.get(name):
                value = f"{int(written.text):,}" if written.text.isdigit() else written.text
                yield (
                    name,
                    value,
                    result.meaning + (f"; rounded {written.rounded}" if written.rounded else ""),
                )
            elif missing and self.inputs:
                partial = None if _may_explode(result.formula) else result.formula.xreplace(known)
                short = partial is not None and sympy.count_ops(partial) <= _LONGEST_PARTIAL_FORMULA
                formula = outline_of(theorem).names.definitions[name].formula
                text = show(partial if short else formula)
                yield name, text, f"needs {', '.join(missing)}"


def _may_explode(formula: Expr) -> bool:
    """sympy would write out a number such as 0.95^(10^9) in full."""
    counts = formula.has(sympy.binomial, sympy.factorial, sympy.harmonic, sympy.loggamma)
    return counts or any(not power.exp.is_Rational for power in formula.atoms(sympy.Pow))
