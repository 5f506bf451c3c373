"""The named attacks, as plain data with the interface of a generated `Program`."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from numpy.random import Generator

from adaproof.attacks import correlation, fingerprinting, reconstruction
from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation
from adaproof.reference.queries import lookup
from adaproof.testing.plain_data import require_number

LARGEST_DOMAIN = 2**16
_OUTSIDERS = 20  # rows of the population for each row of the sample, in fingerprinting


@dataclass(frozen=True)
class Attack:
    """An analyst for statistical queries on `domain` equally likely rows."""

    name: str
    domain: int
    repeats: int = 1

    def __post_init__(self) -> None:
        if self.name not in _ANALYSTS:
            raise ValueError(f"there is no attack called {self.name!r:.40}")
        require_number("domain", self.domain, 2, LARGEST_DOMAIN, whole=True)
        require_number("repeats", self.repeats, 1, 10**9, whole=True)

    def population(self) -> FinitePopulation:
        return FinitePopulation(np.arange(self.domain))

    def analyst(self, *, n: int, k: int, rng: Generator) -> Analyst:
        return _ANALYSTS[self.name](self.population(), n, k, min(self.repeats, k), rng)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        repeats = f", with {self.repeats} repeats," if self.repeats > 1 else ""
        return f"the {self.name} attack{repeats} on {self.domain:,} equally likely rows"


def _averaging(
    population: FinitePopulation, n: int, k: int, repeats: int, rng: Generator
) -> Analyst:
    """The correlation attack, with each query repeated and its answers averaged."""
    inner, mean = correlation(population, k=math.ceil(k / repeats), rng=rng), None
    for asked in range(0, k, repeats):
        query, answers = inner.send(mean), []
        for _ in range(min(repeats, k - asked)):
            answers.append((yield query))
        mean = sum(answers) / len(answers)


def _sweep(population: FinitePopulation, n: int, k: int, repeats: int, rng: Generator) -> Analyst:
    """Constants from all over [0, 1], ever farther from their value on the training row, 0."""
    for gap in np.geomspace(1 / 500, 1 / 2, k):
        table = np.full(len(population.domain), rng.random())
        table[0] += gap if table[0] < 1 / 2 else -gap
        yield lookup(table)


def _staircase(
    population: FinitePopulation, n: int, k: int, repeats: int, rng: Generator, *, rising: bool
) -> Analyst:
    """Make each submission truly a little better, so that a leaderboard shows its score."""
    scores = np.zeros(len(population.domain))
    # Two standard errors of a probe fit in one step of the stairs.
    height = min(0.2, 0.4 * math.sqrt(n) / k)
    for level in np.linspace(0.9, 0.5, k)[:-1]:
        coins = rng.permutation(len(scores)) % 2 - 1 / 2
        probe = lookup((1 - level if rising else level) + height * coins)
        scores += probe.population_error(population, (yield probe)) * coins
    yield lookup((scores > np.median(scores)) == rising)


_ANALYSTS: dict[str, Callable[[FinitePopulation, int, int, int, Generator], Analyst]] = {
    "correlation": lambda rows, n, k, repeats, rng: correlation(
        rows, k=k, repeats=repeats, rng=rng
    ),
    "averaging": _averaging,
    "sweep": _sweep,
    "reconstruction": lambda rows, n, k, repeats, rng: reconstruction(rows, n=n, k=k),
    "fingerprinting": lambda rows, n, k, repeats, rng: fingerprinting(rows, k=k, rng=rng),
    "falling-staircase": lambda *given: _staircase(*given, rising=False),
    "rising-staircase": lambda *given: _staircase(*given, rising=True),
}


def named_attacks(kind: str, n: int, k: int) -> list[Attack]:
    """Those that suit a game of this kind and size."""
    if kind in ("sensitive", "minimization"):
        return []
    wide = min(8 * k, LARGEST_DOMAIN)
    attacks = [
        Attack("correlation", wide),
        Attack("correlation", wide, max(1, k // 8)),
        *(Attack("averaging", wide, repeats) for repeats in (2, 8, 100) if 4 * repeats <= k),
        Attack("sweep", wide),
    ]
    if kind != "statistical":
        attacks.append(Attack(f"{'rising' if kind == 'highest' else 'falling'}-staircase", wide))
    if k > n:
        attacks.append(Attack("reconstruction", min(max(k - 1, 2), LARGEST_DOMAIN)))
        attacks.append(Attack("fingerprinting", min(_OUTSIDERS * n, LARGEST_DOMAIN)))
    return list(dict.fromkeys(attacks))
