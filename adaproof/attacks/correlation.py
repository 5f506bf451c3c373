"""The correlation attack: ask random questions, then let their errors vote."""

import numpy as np
from numpy.typing import NDArray

from adaproof.attacks.numbered_rows import require_numbered_rows
from adaproof.reference.fair_signs import FairSigns, Vote
from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation, Population
from adaproof.reference.queries import StatisticalQuery, lookup
from adaproof.reference.randomness import Seed


def correlation(
    population: FairSigns | FinitePopulation, *, k: int, repeats: int = 1, rng: Seed = None
) -> Analyst:
    """Ask k - `repeats` random bits, then their vote, weighted by how high each answer was.

    Rows of the sample win that vote more often than fresh rows do. Repeating it lets the largest
    of several noise draws add to the bias. On `FairSigns` the bits are the columns. A
    `FinitePopulation` must have the rows 0, 1, 2, ..., and each bit is a coin tossed per row.
    """
    if not 1 <= repeats <= k:
        raise ValueError(f"repeats must be between 1 and k = {k}, not {repeats}")
    if isinstance(population, FairSigns):
        if population.columns < k - repeats:
            raise ValueError(f"the attack needs {k - repeats} columns, not {population.columns}")
        return _on_columns(k - repeats, repeats)
    require_numbered_rows(population)
    return _on_numbered_rows(population, k - repeats, repeats, np.random.default_rng(rng))


def _on_columns(probes: int, repeats: int) -> Analyst:
    weights = []
    for column in range(probes):
        answer = yield Vote([1], first=column)
        weights.append(answer - 1 / 2)
    vote = Vote(weights)
    for _ in range(repeats):
        yield vote


class _Probe(StatisticalQuery):
    """Keeps the true value that the analyst needs, as finding it is half the cost of a game."""

    def __init__(self, bits: NDArray[np.bool_], population: FinitePopulation) -> None:
        super().__init__(bits.take)
        self._population, self._truth = population, float((population.probabilities * bits).sum())

    def population_value(self, population: Population) -> float:
        if population is self._population:
            return self._truth
        return super().population_value(population)


def _on_numbered_rows(
    population: FinitePopulation, probes: int, repeats: int, rng: np.random.Generator
) -> Analyst:
    scores = np.zeros(len(population.domain))
    for _ in range(probes):
        bits = rng.integers(2, size=len(scores), dtype=bool)
        probe = _Probe(bits, population)
        answer = yield probe
        scores += probe.population_error(population, answer) * (bits - 1 / 2)
    vote = lookup(scores > 0)
    for _ in range(repeats):
        yield vote
