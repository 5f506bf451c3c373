"""The claims about the monitors of Theorems 3.2 and 4.1, on arbitrary games, enumerated."""

import random
from fractions import Fraction
from functools import cache

import pytest

from adaproof.bounds.small_worlds import hybrid_means, least_delta, post_process
from adaproof.bounds.theorems.paper.error_sensitivity import error_sensitivity
from adaproof.bounds.theorems.paper.expected_bias import expected_bias
from adaproof.bounds.theorems.paper.minimization import minimization_on_average
from adaproof.bounds.theorems.paper.transfer import transfer_on_average
from tests.bounds.small_worlds.examples import FAIR_BIT, WORLDS, agreement
from tests.bounds.small_worlds.formulas import exact, holds, prose_claims
from tests.bounds.small_worlds.games import (
    after_randomized_response,
    answer_error,
    error_laws,
    random_game,
)
from tests.bounds.small_worlds.tail_means import cvar

ODDS = Fraction(21, 20)
THEOREMS = {"3.2": transfer_on_average, "4.1": minimization_on_average}
both = pytest.mark.parametrize("name", THEOREMS)


def monitored(world, oracle, choose=max):
    """The monitor's output: the worst answer's error as a query, positive on the population."""

    @cache
    def signed(error):
        return error if world.population_value(error) >= 0 else lambda x: -error(x)

    return post_process(
        oracle, lambda errors: choose(map(signed, errors), key=world.population_value)
    )


def games(name):
    """What is checked on these holds for every game, so the seed cannot raise a false alarm."""
    rng = random.Random(0)
    for world in WORLDS.values():
        oracle, sensitivity = random_game(world, rng, minimization=name == "4.1")
        yield world, oracle, sensitivity * world.n


def mean_worst_errors(world, oracle):
    return [cvar(law, Fraction(1)) for law in error_laws(world, oracle)]


def splits(name, world, oracle, monitor):
    """Whether the theorem's one inequality in prose holds."""
    on_sample, on_population = mean_worst_errors(world, oracle)
    first, *_, last = hybrid_means(world, monitor)
    (step,) = prose_claims(THEOREMS[name])
    errors = {"sample_error": on_sample, "population_error": on_population}
    return holds(step, odds=ODDS, bias=abs(last - first), **errors)


@both
def test_the_monitor_is_as_private_as_the_oracle(name):
    for world, oracle, _ in games(name):
        assert least_delta(world, monitored(world, oracle), ODDS) <= least_delta(
            world, oracle, ODDS
        )


@both
def test_the_monitored_query_has_the_worst_error(name):
    for world, oracle, _ in games(name):
        on_sample, on_population = mean_worst_errors(world, oracle)
        first, *_, last = hybrid_means(world, monitored(world, oracle))
        assert first <= on_sample
        assert last == on_population


@both
def test_the_worst_error_is_at_most_sample_error_plus_bias(name):
    for world, oracle, _ in games(name):
        assert splits(name, world, oracle, monitored(world, oracle))


@both
def test_the_monitored_query_has_little_bias(name):
    for world, oracle, delta_n in games(name):
        if name == "4.1":
            delta_n = exact(error_sensitivity, "error_delta_n", delta_n=delta_n)
        first, *_, last = hybrid_means(world, monitored(world, oracle))
        privacy = {"odds": ODDS, "delta": least_delta(world, oracle, ODDS)}
        assert abs(last - first) <= exact(expected_bias, "bias_bound", **privacy, delta_n=delta_n)


def test_a_monitor_that_names_the_best_answer_is_caught():
    played = after_randomized_response(
        FAIR_BIT, ODDS, lambda said: answer_error(agreement(said), 1)
    )
    exactly_right = answer_error(lambda x: Fraction(0), 0)
    oracle = post_process(played, lambda errors: (*errors, exactly_right))
    assert splits("3.2", FAIR_BIT, oracle, monitored(FAIR_BIT, oracle))
    assert not splits("3.2", FAIR_BIT, oracle, monitored(FAIR_BIT, oracle, choose=min))
