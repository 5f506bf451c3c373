"""Whole games on a small world: a transcript is one error function for each query asked."""

from collections import defaultdict
from fractions import Fraction

from adaproof.bounds.small_worlds import post_process, randomized_response
from tests.bounds.small_worlds.examples import random_mechanism, random_query


def answer_error(query, answer):
    return lambda x: answer - query(x)


def excess_loss(losses, chosen):
    """`losses` holds one query for each candidate."""
    return lambda x: losses[chosen](x) - min(loss(x) for loss in losses)


def output_law(world, mechanism):
    """The probability of each output, over the sample and the mechanism's coins together."""
    law = defaultdict(Fraction)
    for x, chance_of_sample in world.samples.items():
        for output, chance in mechanism[x].items():
            law[output] += chance_of_sample * chance
    return law


def error_laws(world, mechanism):
    """The laws of the largest sample error and of the largest population error."""
    on_sample, on_population = defaultdict(Fraction), defaultdict(Fraction)
    for x, chance_of_sample in world.samples.items():
        for errors, chance in mechanism[x].items():
            mass = chance_of_sample * chance
            on_sample[max(abs(error(x)) for error in errors)] += mass
            on_population[max(abs(world.population_value(error)) for error in errors)] += mass
    return on_sample, on_population


def random_game(world, rng, minimization=False):
    """A mechanism over transcripts of two queries, and the largest sensitivity among them."""
    queries = [random_query(world, rng) for _ in range(3)]

    def error():
        if minimization:
            return excess_loss(rng.sample(queries, 2), 0)
        return answer_error(rng.choice(queries), Fraction(rng.randint(-12, 12), 4))

    transcripts = [(error(), error()) for _ in range(4)]
    return random_mechanism(world, transcripts, rng), max(map(world.sensitivity, queries))


def after_randomized_response(world, odds, error_for_report):
    """The analyst sees randomized response, and then asks one query."""
    return post_process(randomized_response(world, odds), lambda said: (error_for_report(said),))
