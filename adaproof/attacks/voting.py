"""Attacks that ask random queries, and then let the errors of the answers vote."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from adaproof.attacks.membership import require_numbered_rows
from adaproof.reference.fair_signs import FairSigns, Vote
from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation, Population
from adaproof.reference.queries import StatisticalQuery, lookup
from adaproof.reference.randomness import Seed


def correlation(
    population: FairSigns | FinitePopulation, *, k: int, repeats: int = 1, rng: Seed = None
) -> Analyst:
    """Ask k - `repeats` random bits, then their vote, weighted by how high each answer was.

    Rows of the sample win that vote more often than fresh rows do. It is `boosting` with weights.

    Parameters
    ----------
    population
        On `FairSigns` the bits are the columns. A `FinitePopulation` must have the rows 0, 1, 2,
        ..., and each bit is a coin tossed per row.
    k, rng
        The queries to ask, and a seed.
    repeats
        How often to ask the vote. The largest of several noise draws then adds to the bias.

    Examples
    --------
    >>> from adaproof import simulate
    >>> simulate("empirical", attack="correlation", trials=1, rng=0).mean_last_error > 0.15
    True
    """
    if not 1 <= repeats <= k:
        raise ValueError(f"repeats must be between 1 and k = {k}, not {repeats}")
    if isinstance(population, FairSigns):
        if population.columns < k - repeats:
            raise ValueError(f"the attack needs {k - repeats} columns, not {population.columns}")
        return _on_columns(k - repeats, repeats)
    require_numbered_rows(population)
    return _probe_and_vote(population, k - repeats, repeats, lambda error: error, rng)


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


def _probe_and_vote(
    population: FinitePopulation,
    probes: int,
    repeats: int,
    weight: Callable[[float], float],
    rng: Seed,
) -> Analyst:
    """Ask for random bits, and then for their vote. Each counts with the `weight` of its error."""
    generator, votes = np.random.default_rng(rng), np.zeros(len(population.domain))
    for _ in range(probes):
        bits = generator.integers(2, size=len(votes), dtype=bool)
        probe = _Probe(bits, population)
        answer = yield probe
        votes += weight(probe.population_error(population, answer)) * (bits - 1 / 2)
    vote = lookup(votes > 0)
    for _ in range(repeats):
        yield vote


def boosting(population: FinitePopulation, *, k: int, rng: Seed = None) -> Analyst:
    """Submit k - 1 random guesses, then the majority vote of those that scored above chance.

    It follows the attack on a leaderboard of Blum and Hardt ("The Ladder", 2015). A query is 1 on
    the rows whose label the guess has right.

    Parameters
    ----------
    population
        Its rows must be the numbers 0, 1, 2, ...
    k, rng
        The queries to ask, and a seed.

    Examples
    --------
    >>> from adaproof import simulate
    >>> simulate("empirical", attack="boosting", trials=1, rng=0).mean_last_error > 0.07
    True
    """
    require_numbered_rows(population)
    return _probe_and_vote(population, k - 1, 1, lambda error: error > 0, rng)


def averaging(population: FinitePopulation, *, k: int, repeats: int, rng: Seed = None) -> Analyst:
    """The correlation attack, with each query asked `repeats` times and its answers averaged."""
    inner, mean = correlation(population, k=math.ceil(k / repeats), rng=rng), None
    for asked in range(0, k, repeats):
        query, answers = inner.send(mean), []
        for _ in range(min(repeats, k - asked)):
            answers.append((yield query))
        mean = sum(answers) / len(answers)


def staircase(
    population: FinitePopulation, *, n: int, k: int, rising: bool, rng: np.random.Generator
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


def constants(population: FinitePopulation, *, k: int, rng: np.random.Generator) -> Analyst:
    """Constants from all over [0, 1], ever farther from their value on the training row, 0."""
    for gap in np.geomspace(1 / 500, 1 / 2, k):
        table = np.full(len(population.domain), rng.random())
        table[0] += gap if table[0] < 1 / 2 else -gap
        yield lookup(table)
