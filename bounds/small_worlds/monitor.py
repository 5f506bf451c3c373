"""The monitor and the hybrid argument, enumerated."""

from collections.abc import Sequence
from fractions import Fraction

from adaproof.bounds.small_worlds.mechanisms import Mechanism
from adaproof.bounds.small_worlds.world import Query, World


def worst_query(world: World, transcript: Sequence[tuple[Query, Fraction]]) -> Query:
    """The monitor: the query answered worst for the population, negated if its answer was low."""
    errors = [(answer - world.population_value(query), query) for query, answer in transcript]
    error, query = max(errors, key=lambda pair: abs(pair[0]))
    return query if error >= 0 else lambda x: -query(x)


def hybrid_means(world: World, mechanism: Mechanism[Query]) -> list[Fraction]:
    """E q(x^l) for l = 0..n, where q = M(x) and x^l is x with its first l rows drawn afresh.

    The first is the mean on the sample, and the last the mean on the population.

    >>> from adaproof.bounds.small_worlds import post_process, randomized_response
    >>> world = World.iid([Fraction(1, 2)] * 2, n=2)
    >>> def agreement(report):
    ...     return lambda x: Fraction(sum(z == said for z, said in zip(x, report)), 2)
    >>> mechanism = post_process(randomized_response(world, Fraction(2)), agreement)
    >>> [str(mean) for mean in hybrid_means(world, mechanism)]
    ['2/3', '7/12', '1/2']
    """
    means = [Fraction(0)] * (world.n + 1)
    for x, chance_of_sample in world.samples.items():
        for query, chance in mechanism[x].items():
            for fresh, chance_of_fresh in world.samples.items():
                weight = chance_of_sample * chance * chance_of_fresh
                for cut in range(world.n + 1):
                    means[cut] += weight * query(fresh[:cut] + x[cut:])
    return means
