"""The rewriting that the kernel leaves to sympy, cached."""

from functools import cache

import sympy
from sympy.core.random import rng as sympy_rng

from adaproof.bounds.kernel.claims import BINDERS
from adaproof.bounds.kernel.functions import Expr, Inert, Log2, is_whole

_MAX_DEGREE = 8


@cache
def factored(term: Expr) -> Expr:
    """Factor. sympy reads exp(p/q) as a polynomial of degree p, so it is masked if p is large."""
    powers = (call for call in subterms(term) if isinstance(call, sympy.exp))
    masks = {e: _mask(e) for e in powers if e.exp.is_Rational and abs(e.exp.p) > _MAX_DEGREE}
    # sympy factors by way of random points, and a rare draw takes over half an hour. The factors do
    # not depend on the points, so fixed ones only make every run take the same path.
    state = sympy_rng.getstate()
    sympy_rng.seed(0)
    try:
        product = sympy.factor(term.xreplace(masks))
    finally:
        sympy_rng.setstate(state)
    return product.xreplace({mask: e for e, mask in masks.items()})


@cache
def expanded(term: Expr) -> Expr:
    """Multiply out. The arguments of the kernel's own functions can be long, so they are masked."""
    if term.is_Add:  # sums share most of their summands, which are then in the cache
        return sympy.Add(*map(expanded, term.args))
    masks = {call: _mask(call) for call in subterms(term) if isinstance(call, Inert)}
    return sympy.expand(term.xreplace(masks)).xreplace({mask: call for call, mask in masks.items()})


@cache
def _mask(call: Expr) -> Expr:
    return sympy.Dummy(real=True, integer=is_whole(call) or None)


@cache
def subterms(term: Expr) -> frozenset[Expr]:
    """The subexpressions of `term`, apart from those inside a sum or an integral."""
    return frozenset({term}).union(*(() if isinstance(term, BINDERS) else map(subterms, term.args)))


@cache
def free_symbols(term: Expr) -> frozenset[Expr]:
    return frozenset(term.free_symbols)


@cache
def monomials(term: Expr) -> dict[Expr, Expr]:
    """Write `term` as a sum of numbers times products, and map each product to its number."""
    parts: dict[Expr, Expr] = {}
    for summand in sympy.Add.make_args(expanded(term)):
        number, product = _number_and_product(summand)
        parts[product] = parts.get(product, 0) + number
    return parts


@cache
def _number_and_product(summand: Expr) -> tuple[Expr, Expr]:
    if not summand.free_symbols:
        return summand, sympy.S.One
    number, product = summand.as_independent(*summand.free_symbols, as_Add=False)
    return number, product


@cache
def nesting(term: Expr) -> int:
    """The size of the largest logarithm or root in `term`."""
    splits = isinstance(term, sympy.log | Log2) or (term.is_Pow and not term.exp.is_Integer)
    return len(subterms(term)) if splits else max(map(nesting, term.args), default=0)


@cache
def as_fraction(term: Expr) -> tuple[Expr, Expr]:
    top, bottom = sympy.together(term).as_numer_denom()
    return expanded(top), bottom
