"""The monitors in the proofs of Theorems 3.2 and 4.1, which output the worst-answered query.

A monitor is handed the sample and does not draw it (erratum E7). It reads the sample only
through the oracle, so it is as private as the oracle is (Claims 3.3 and 4.2).
"""

from typing import Any

from adaproof.reference.errors import OracleHaltedError
from adaproof.reference.games import Analyst, OracleFactory, interact
from adaproof.reference.populations import Population
from adaproof.reference.queries import NumericQuery, Query
from adaproof.reference.randomness import Seed
from adaproof.reference.requirements import as_numeric_query
from adaproof.reference.samples import Sample


class _Negated(NumericQuery):
    def __init__(self, query: NumericQuery) -> None:
        super().__init__((-query.bounds[1], -query.bounds[0]), -query.default)
        self._query = query

    def __call__(self, sample: Sample) -> float:
        return -self._query(sample)

    def population_value(self, population: Population) -> float:
        return -self._query.population_value(population)


def minimization_monitor(
    make_oracle: OracleFactory,
    analyst: Analyst,
    population: Population,
    sample: Sample,
    *,
    k: int,
    rng: Seed = None,
) -> tuple[Query, Any]:
    """Theorem 4.1: the query and answer with the largest population error."""
    transcript = interact(make_oracle(sample, rng=rng), analyst, k)
    if not transcript.queries:
        raise OracleHaltedError("no query was answered, so the monitor has none to choose")
    errors = transcript.population_errors(population)
    worst = max(range(len(errors)), key=lambda j: abs(errors[j]))
    return transcript.queries[worst], transcript.answers[worst]


def monitor(
    make_oracle: OracleFactory,
    analyst: Analyst,
    population: Population,
    sample: Sample,
    *,
    k: int,
    rng: Seed = None,
) -> tuple[NumericQuery, float]:
    """Theorem 3.2: the same, with both negated if need be so that the answer is too high."""
    worst, answer = minimization_monitor(make_oracle, analyst, population, sample, k=k, rng=rng)
    query = as_numeric_query(worst)
    if query.population_error(population, answer) >= 0:
        return query, answer
    return _Negated(query), -answer
