"""Numbers that leave the kernel, each rounded in a stated direction."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction

import sympy
from flint import arb

from adaproof.bounds.kernel.balls import UndefinedError, Value, enclose
from adaproof.bounds.kernel.functions import Expr

_PRECISIONS = (128, 512, 2048, 8192)
_LARGEST_EXPONENT = 100_000


@dataclass(frozen=True)
class Enclosure:
    """Two fractions with a real number between them. They are equal when it is known exactly."""

    lower: Fraction
    upper: Fraction

    @property
    def exact(self) -> Fraction:
        if self.lower != self.upper:
            raise ValueError("this value is not known exactly: round it up or down")
        return self.lower

    def ceil(self) -> int:
        """An integer that is at least the number."""
        return math.ceil(self.upper)

    def floor(self) -> int:
        """An integer that is at most the number."""
        return math.floor(self.lower)

    def up(self) -> float:
        """A float that is at least the number."""
        return _float_above(self.upper)

    def down(self) -> float:
        """A float that is at most the number."""
        return 0.0 - _float_above(-self.lower)


def _float_above(value: Fraction) -> float:
    try:
        nearest = float(value)
    except OverflowError:
        return math.inf if value > 0 else math.nextafter(-math.inf, 0)
    return nearest if nearest >= value else math.nextafter(nearest, math.inf)


def to_fraction(exact: arb) -> Fraction:
    """The value of a ball of radius 0, such as another's midpoint or end."""
    mantissa, exponent = map(int, exact.man_exp())
    return mantissa * Fraction(2) ** exponent


def _ends(value: Value) -> Enclosure:
    if isinstance(value, Fraction):
        return Enclosure(value, value)
    # Writing out a number such as exp(-10^15) as a fraction would exhaust the memory.
    huge, tiny = arb(2) ** _LARGEST_EXPONENT, arb(2) ** -_LARGEST_EXPONENT
    if not abs(value) < huge:
        raise UndefinedError("the value is too large to write down")
    if abs(value) < tiny:
        edge = to_fraction(tiny)
        return Enclosure(Fraction(0) if value >= 0 else -edge, Fraction(0) if value <= 0 else edge)
    middle = Fraction(0) if abs(value.mid()) < tiny else to_fraction(value.mid())
    radius = 2 * to_fraction(tiny) if value.rad() < tiny else to_fraction(value.rad())
    radius += 0 if middle else to_fraction(tiny)
    return Enclosure(middle - radius, middle + radius)


def refine(term: Expr, point: Mapping[Expr, Fraction], enough: Callable[[Value], bool]) -> Value:
    """Raise the precision until the enclosure is good `enough`, or else return the last one."""
    *lower, highest = _PRECISIONS[:2] if term.has(sympy.Integral) else _PRECISIONS
    for bits in lower:
        try:
            value = enclose(term, point, bits)
        except UndefinedError:
            continue
        if enough(value):
            return value
    return enclose(term, point, highest)


def evaluate(term: Expr, point: Mapping[Expr, Fraction] | None = None) -> Enclosure:
    """Enclose `term`, to 64 bits where possible. No side condition is checked.

    >>> evaluate(sympy.exp(sympy.Rational(1, 4))).up()
    1.2840254166877416
    """

    def tight(value: Value) -> bool:
        return isinstance(value, Fraction) or value.rel_accuracy_bits() >= 64

    return _ends(refine(term, point or {}, tight))
