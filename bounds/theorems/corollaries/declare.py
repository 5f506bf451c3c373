"""Declare a corollary whose oracle's parameters are chosen one after another.

Each parameter x is an input that a side condition limits. The result `least_x` or `largest_x`
gives that limit from the earlier ones. Left out, x takes its limit, rounded to the safe side. The
side conditions then check the very numbers that the oracle gets.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property

from adaproof.bounds.kernel.rounding import evaluate
from adaproof.bounds.theorem import Input, Theorem, theorem
from adaproof.bounds.theorems import tested_in
from adaproof.bounds.theorems.sources import PAPER

_TESTS = (
    "tests/bounds/test_corollaries.py::test_exponents",
    tested_in.MECHANISMS + "the_planned_rows_pay_for_the_planned_noise",
    tested_in.MECHANISMS + "the_planned_oracle_is_accurate",
)


def _choose(source: Theorem, inputs: Mapping[str, Fraction]) -> dict[str, Fraction]:
    values = dict(inputs)
    for published, result in source.proof.results.items():
        name = published.removeprefix("least_").removeprefix("largest_")
        if name in source.inputs and name not in values:
            limit = evaluate(result.formula, source.point(values, result.formula.free_symbols))
            if source.inputs[name].is_integer:
                values[name] = Fraction(limit.ceil())
            else:
                values |= source.read({name: limit.up() if result.safe == "up" else limit.down()})
    return values


class _Example(Mapping[str, Input]):
    """Computed on first use, so that importing a corollary derives nothing."""

    def __init__(self, compute: Callable[[], Mapping[str, Input]]) -> None:
        self._compute = compute

    @cached_property
    def _values(self) -> Mapping[str, Input]:
        return self._compute()

    def __getitem__(self, name: str) -> Input:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def corollary(
    number: str, title: str, *, oracle: str, suffix: str = "", **sizes: int
) -> Callable[[Callable[..., None]], Theorem]:
    """`oracle` names a file in `reference/oracles/`, and `sizes` complete the example."""
    defaults = {} if oracle == "pmw" else {"delta_n": 1}
    example: dict[str, Input] = {
        "alpha": Fraction(1, 10),
        "beta": Fraction(1, 20),
        "k": 100,
        **defaults,
        **sizes,
    }

    def decorate(build: Callable[..., None]) -> Theorem:
        declared: Theorem = theorem(
            number + suffix,
            title=title,
            source=PAPER,
            covers=() if suffix else (f"Corollary {number}",),
            note=f"proofs_notes/corollary_{number.replace('.', '_')}.md",
            code=(f"reference/oracles/{oracle}.py", "reference/oracles/amplified.py"),
            tests=_TESTS,
            defaults=defaults,
            example=_Example(lambda: _choose(declared, declared.read(example))),
            search=lambda inputs: _choose(declared, inputs),
        )(build)
        return declared

    return decorate
