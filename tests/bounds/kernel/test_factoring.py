import sympy
from sympy.core.random import rng

from adaproof.bounds.kernel.terms import factored


def test_factoring_starts_from_one_random_state_and_leaves_the_callers(monkeypatch):
    x, y = sympy.symbols("x y")
    factor, states = sympy.factor, []
    monkeypatch.setattr(sympy, "factor", lambda term: states.append(rng.getstate()) or factor(term))
    for _ in range(2):
        rng.random()
        before = rng.getstate()
        assert factored.__wrapped__(x**2 - y**2) == (x - y) * (x + y)
        assert rng.getstate() == before
    assert states[0] == states[1]
