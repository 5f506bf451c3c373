"""Which signs an expression can take, given what is known. Every answer errs towards more signs."""

import itertools
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from typing import TypeAlias

import sympy

from adaproof.bounds.kernel.axioms import elementary
from adaproof.bounds.kernel.balls import UndefinedError, possible_signs
from adaproof.bounds.kernel.claims import BINDERS, Claim, domain, ge, le
from adaproof.bounds.kernel.functions import Ceil, Expr, Floor, Greatest, Least, Log2
from adaproof.bounds.kernel.rounding import refine
from adaproof.bounds.kernel.terms import (
    as_fraction,
    expanded,
    factored,
    free_symbols,
    monomials,
    nesting,
)

Signs: TypeAlias = frozenset[int]
ANY, POSITIVE, ZERO = frozenset({-1, 0, 1}), frozenset({1}), frozenset({0})
NONNEGATIVE, NONZERO = POSITIVE | ZERO, ANY - ZERO


def plus(left: Signs, right: Signs) -> Signs:
    pairs = itertools.product(left, right)
    return frozenset().union(*(ANY if a * b < 0 else {a or b} for a, b in pairs))


def times(left: Signs, right: Signs) -> Signs:
    return frozenset(a * b for a in left for b in right)


class Known:
    """Claims that are taken as true. `signs` presumes that its argument is `defined`."""

    def __init__(self, claims: Iterable[Claim] = ()) -> None:
        self.claims = tuple(claims)
        self._signs: dict[tuple[Expr, int, Signs], Signs] = {}
        self._normal: dict[Expr, Expr] = {}

    def also(self, *claims: Claim) -> "Known":
        return _known((*self.claims, *claims))

    def apart_from(self, *variables: Expr) -> "Known":
        return Known(claim for claim in self.claims if claim.symbols.isdisjoint(variables))

    def shows(self, claim: Claim, depth: int = 2) -> bool:
        return claim in self.claims or self.signs(claim.margin, depth, claim.signs) <= claim.signs

    def inside(self, binder: Expr) -> "Known":
        """What is known within a sum or an integral."""
        ((variable, low, high),) = binder.limits
        outer = (c for c in self.apart_from(variable).claims if not c.margin.has(*BINDERS))
        return Known((*outer, ge(variable, low), le(variable, high)))

    def signs(self, term: Expr, depth: int = 2, enough: Signs = ZERO) -> Signs:
        """Narrow the signs down until they are within `enough`, or the `depth` is used up."""
        question = (term, depth, enough)
        if question not in self._signs:
            self._signs[question] = found = ANY  # so that a circular question gets no answer
            for signs in self._attempts(term, depth, enough):
                self._signs[question] = found = found & signs
                if len(found) <= 1 or found <= enough:
                    break
        return self._signs[question]

    def _attempts(self, term: Expr, depth: int, enough: Signs) -> Iterator[Signs]:
        """Read the signs off the form of `term`, then off its normal and factored forms."""
        yield self._by_form(term, -1)
        if depth < 0:
            return
        if not term.is_Add:
            yield self._by_form(term, depth)
        elif expanded(term) != term:
            yield self._by_form(expanded(term), -1)
        normal = self.normal(term)
        for effort in range(depth + 1):
            yield self._by_elimination(normal, effort, enough)
        yield self._by_form(term, depth)
        if depth > 0 and normal.has(sympy.Add):
            top, bottom = as_fraction(normal)
            if top == 0:
                yield ZERO
            below = self.signs(bottom, depth - 1)
            yield times(self._by_elimination(top, depth, times(enough, below)), below)
            product = factored(top)
            if not product.is_Add:
                yield times(self._by_form(product, depth - 1), below)

    def _by_form(self, term: Expr, depth: int) -> Signs:
        if term.is_Symbol:
            return POSITIVE if term.is_positive else NONNEGATIVE if term.is_nonnegative else ANY
        if not free_symbols(term):
            try:
                return possible_signs(refine(term, {}, lambda at: len(possible_signs(at)) == 1))
            except UndefinedError:
                return ANY
        if isinstance(term, BINDERS):
            ((variable, low, high),) = term.limits
            if low.is_infinite or high.is_infinite:
                return ANY
            ordered = all(map(self.shows, [le(low, high), *domain(variable, low)]))
            each = self.inside(term).signs(term.function, depth)
            return plus(each, each) | ZERO if ordered else ANY
        if isinstance(term, sympy.exp | sympy.erfc | sympy.cosh | sympy.factorial):
            return POSITIVE
        if isinstance(term, sympy.binomial | sympy.harmonic):
            return NONNEGATIVE
        if isinstance(term, sympy.log | Log2):
            return self.signs(term.args[0] - 1, depth)
        if isinstance(term, sympy.erfcinv):
            return self.signs(1 - term.args[0], depth)
        inner = [self.signs(argument, depth) for argument in term.args]
        if term.is_Add or term.is_Mul:
            return reduce(plus if term.is_Add else times, inner)
        if isinstance(term, Least | Greatest):
            return frozenset(
                map(min if isinstance(term, Least) else max, itertools.product(*inner))
            )
        if isinstance(term, sympy.erf | sympy.erfinv | sympy.sinh | sympy.tanh):
            return inner[0]
        if isinstance(term, Ceil | Floor):
            return (
                inner[0] | ZERO if (-1 if isinstance(term, Ceil) else 1) in inner[0] else inner[0]
            )
        if term.is_Pow and term.exp.is_Integer and term.exp.is_odd:
            return inner[0]
        if isinstance(term, sympy.Abs) or (term.is_Pow and term.exp.is_Integer):
            return frozenset(map(abs, inner[0]))
        if term.is_Pow and inner[0] <= NONNEGATIVE:
            return inner[0] | POSITIVE
        return ANY

    def _by_elimination(self, term: Expr, depth: int, enough: Signs) -> Signs:
        """Subtract a multiple of a known margin, chosen to cancel one product, and look again."""
        parts = monomials(term)
        each = (
            times(self.signs(c, -1), self.signs(p, -1 if p == term else depth - 1))
            for p, c in parts.items()
        )
        found = reduce(plus, each)
        if depth <= 0 or len(found) == 1 or found <= enough:
            return found
        for margin, signs in self._margins(term):
            for product, number in monomials(margin).items():
                if product == 1 or product not in parts or not self.signs(number, -1) <= NONZERO:
                    continue
                ratio = parts[product] / number
                taken = times(self.signs(ratio, -1), signs)
                if ZERO in (enough, taken) or taken & enough:
                    rest = expanded(term - ratio * margin)
                    found &= plus(taken, self._by_elimination(rest, depth - 1, enough))
                if len(found) <= 1 or found <= enough:
                    return found
        return found

    def _margins(self, term: Expr) -> Iterator[tuple[Expr, Signs]]:
        for claim in (*self.claims, *elementary(term, self.shows)):
            if not claim.symbols.isdisjoint(free_symbols(term)):
                margin = self.normal(claim.margin)
                yield margin, claim.signs
                top, bottom = as_fraction(margin)
                if free_symbols(bottom) and self.signs(bottom, -1) == POSITIVE:
                    yield top, claim.signs

    def normal(self, term: Expr) -> Expr:
        """An equal expression, in which logarithms and roots of positive factors are split."""
        if term not in self._normal:
            self._normal[term] = self._rewrite(term)
        return self._normal[term]

    def _rewrite(self, term: Expr) -> Expr:
        if not term.args or isinstance(term, BINDERS):
            return term
        inner = [self.normal(argument) for argument in term.args]
        if term.is_Add or term.is_Mul or (term.is_Pow and term.exp.is_Integer):
            return term.func(*inner)
        # Splitting asks for signs, which must not ask for this normal form in turn.
        simpler = _known(tuple(c for c in self.claims if nesting(c.margin) < nesting(term)))
        if isinstance(term, sympy.log | Log2):
            logarithm = sum(power * sympy.log(base) for base, power in simpler._factors(inner[0]))
            return logarithm / sympy.log(2) if isinstance(term, Log2) else logarithm
        if term.is_Pow and simpler.signs(term.base) == POSITIVE:
            factors = simpler._factors(inner[0])
            if term.exp.is_Rational:
                return sympy.Mul(*(base ** (power * term.exp) for base, power in factors))
            return sympy.exp(sympy.expand(inner[1] * sum(p * sympy.log(b) for b, p in factors)))
        inner = [expanded(factored(argument)) for argument in inner]
        return 1 - sympy.erf(*inner) if isinstance(term, sympy.erfc) else term.func(*inner)

    def _factors(self, positive: Expr) -> list[tuple[Expr, Expr]]:
        """Positive bases and their exponents, whose product is the given positive number."""
        factors = []
        for factor in sympy.Mul.make_args(factored(positive)):
            if factor.is_Rational:
                primes = sympy.factorrat(abs(factor), limit=1000).items()
                factors += [(sympy.Integer(prime), sympy.Integer(power)) for prime, power in primes]
                continue
            base, power = factor.as_base_exp()
            if len(signs := self.signs(base)) != 1 or signs == ZERO:
                return [(positive, sympy.S.One)]
            # A positive number is the product of the sizes of its factors.
            factors.append((base if signs == POSITIVE else -base, power))
        return factors or [(sympy.S.One, sympy.S.One)]


_known = cache(Known)
