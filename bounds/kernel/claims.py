"""What can be claimed, and what the kernel can answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

import sympy

from adaproof.bounds.kernel.functions import Ceil, Expr, Floor, Greatest, Least, Log2, Special

Relation: TypeAlias = Literal["<", "<=", "=", ">=", ">"]

SMOOTH = (
    *(sympy.Add, sympy.Mul, sympy.Pow, sympy.exp, sympy.log),
    *(sympy.erf, sympy.erfc, sympy.erfinv, sympy.erfcinv, sympy.sinh, sympy.cosh, sympy.tanh),
)
LEAVES = (sympy.Symbol, sympy.Rational, type(sympy.pi), type(sympy.E))
BINDERS = (sympy.Sum, sympy.Integral)
_OTHERS = (Ceil, Floor, Log2, Least, Greatest, Special, sympy.Abs, sympy.loggamma)
COUNTS = (sympy.binomial, sympy.factorial, sympy.harmonic)

DOMAINS = {
    "real": {"real": True},
    "nonnegative": {"nonnegative": True},
    "positive": {"positive": True},
    "integer": {"integer": True},
    "natural": {"integer": True, "nonnegative": True},
    "count": {"integer": True, "positive": True},
}
_DOMAINS = [sympy.Dummy(**assumptions).assumptions0 for assumptions in DOMAINS.values()]


class LanguageError(TypeError):
    """An expression is not in the kernel's language."""


def expression(value: object) -> Expr:
    """Return `value` as an expression of the kernel's language, which has no floats."""
    if not isinstance(value, int | Fraction | sympy.Expr) or isinstance(value, bool):
        raise LanguageError(f"{value!r} is not exact: use an int, a Fraction or a sympy expression")
    return _in_language(sympy.sympify(value, strict=True))


@lru_cache(maxsize=2**16)
def _in_language(term: Expr) -> Expr:
    if isinstance(term, BINDERS):
        if len(term.limits) != 1 or len(term.limits[0]) != 3:
            raise LanguageError(f"{term} must have one variable and both of its limits")
        variable, low, high = term.limits[0]
        require_symbols(variable)
        if low.has(variable) or high.has(variable):
            raise LanguageError(f"the limits of {term} mention its variable")
        if isinstance(term, sympy.Sum) != bool(variable.is_integer):
            raise LanguageError(f"in {term}: a sum takes a whole variable, an integral a real one")
        ends = [end for end in term.limits[0] if end not in (sympy.oo, -sympy.oo)]
        parts = [term.function, *(ends if isinstance(term, sympy.Integral) else term.limits[0])]
    elif isinstance(term, sympy.Symbol) and term.assumptions0 not in _DOMAINS:
        raise LanguageError(f"the symbol {term} has no known domain: make it with `symbols.local`")
    elif isinstance(term, (*SMOOTH, *LEAVES, *_OTHERS, *COUNTS)):
        parts = term.args
    else:
        raise LanguageError(
            f"the kernel does not accept {type(term).__name__}, as in {term}. Write rationals "
            "for floats, and Ceil, Floor, Least and Greatest for ceiling, floor, Min and Max"
        )
    for part in parts:
        expression(part)
    return term


def require_symbols(*variables: Expr) -> None:
    """What is known of k and n says something about k/n, so only a symbol may range freely."""
    for variable in variables:
        if not isinstance(variable, sympy.Symbol):
            raise LanguageError(f"{variable} is not a symbol, so it cannot be a variable")


def substitute(term: Expr, values: Mapping[Expr, Expr]) -> Expr:
    """Replace symbols, all at once, and never capture the variable of a sum or an integral."""
    require_symbols(*values)
    touched = set(values).union(*(value.free_symbols for value in values.values()))
    if any(binder.limits[0][0] in touched for binder in term.atoms(*BINDERS)):
        raise LanguageError(
            f"a substitution in {term} touches the variable of a sum or an integral"
        )
    return term.xreplace(values)


@dataclass(frozen=True)
class Claim:
    """Both sides are defined, and they stand in the relation.

    sympy's own `a <= b` is not used, since it may turn into True or False unchecked.
    """

    left: Expr
    relation: Relation
    right: Expr

    def __post_init__(self) -> None:
        object.__setattr__(self, "left", expression(self.left))
        object.__setattr__(self, "right", expression(self.right))

    @property
    def sides(self) -> tuple[Expr, Expr]:
        """The smaller side and the larger."""
        return (self.right, self.left) if ">" in self.relation else (self.left, self.right)

    @cached_property
    def margin(self) -> Expr:
        small, large = self.sides
        return large - small

    @property
    def signs(self) -> frozenset[int]:
        """The signs of the margin for which the claim is true."""
        return frozenset({"=": [0], "<": [1], ">": [1]}.get(self.relation, [0, 1]))

    @cached_property
    def symbols(self) -> frozenset[Expr]:
        return frozenset(self.left.free_symbols | self.right.free_symbols)

    def at(self, values: Mapping[Expr, Expr]) -> "Claim":
        return Claim(substitute(self.left, values), self.relation, substitute(self.right, values))

    def __bool__(self) -> bool:
        raise TypeError("a claim has no truth value until the kernel has checked it")

    def __str__(self) -> str:
        return f"{self.left} {self.relation} {self.right}"


def le(left: Expr, right: Expr) -> Claim:
    return Claim(left, "<=", right)


def lt(left: Expr, right: Expr) -> Claim:
    return Claim(left, "<", right)


def eq(left: Expr, right: Expr) -> Claim:
    return Claim(left, "=", right)


def ge(left: Expr, right: Expr) -> Claim:
    return Claim(left, ">=", right)


def gt(left: Expr, right: Expr) -> Claim:
    return Claim(left, ">", right)


def domain(symbol: Expr, value: Expr) -> list[Claim]:
    """What `value` must satisfy to stand for `symbol`, apart from being whole."""
    if symbol.is_positive:
        return [gt(value, 0)]
    return [ge(value, 0)] if symbol.is_nonnegative else []


@dataclass(frozen=True)
class Verdict:
    """The kernel's answer. Only "proved" passes; "refuted" comes with a certified witness."""

    status: Literal["proved", "refuted", "unknown"]
    reason: str = ""
    witness: Mapping[str, Fraction] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __str__(self) -> str:
        point = ", ".join(f"{name} = {value}" for name, value in sorted(self.witness.items()))
        return (
            self.status + (f" at {point}" if point else "") + (self.reason and f": {self.reason}")
        )


PROVED = Verdict("proved")
