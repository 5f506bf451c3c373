"""The lecture's probability steps, enumerated."""

import random
from fractions import Fraction

import pytest

from adaproof.bounds.small_worlds import (
    World,
    hybrid_means,
    least_delta,
    post_process,
    randomized_response,
    worst_query,
)
from adaproof.bounds.theorems.lecture.confident_transfer import confident_transfer
from adaproof.bounds.theorems.lecture.counting_bias import counting_bias
from adaproof.bounds.theorems.lecture.easier_transfer import easier_transfer
from tests.bounds.small_worlds.examples import FAIR_BIT, HALF, WORLDS, agreement, random_mechanism
from tests.bounds.small_worlds.formulas import exact, holds, prose_claims
from tests.bounds.small_worlds.games import after_randomized_response, answer_error, error_laws
from tests.bounds.small_worlds.tail_means import cvar


def statistical_query(world, rng):
    values = [Fraction(rng.randint(0, 4), 4) for _ in world.rows[0]]
    return lambda x: sum(values[z] for z in x) / len(x)


@pytest.mark.parametrize("name", WORLDS)
def test_both_privacy_steps_of_lemma_2(name):
    world, rng = WORLDS[name], random.Random(0)
    for odds in (Fraction(1), Fraction(21, 20), Fraction(2)):
        mechanism = random_mechanism(world, [statistical_query(world, rng) for _ in range(3)], rng)
        on_sample, *_, on_population = hybrid_means(world, mechanism)
        means = {"on_sample": on_sample, "on_population": on_population}
        for step in prose_claims(counting_bias):
            assert holds(step, odds=odds, delta=least_delta(world, mechanism, odds), **means)


def test_lemma_2_catches_a_mechanism_that_is_not_private():
    mechanism = post_process(randomized_response(FAIR_BIT, Fraction(3)), agreement)
    on_sample, on_population = hybrid_means(FAIR_BIT, mechanism)
    claimed = {"odds": Fraction(5, 4), "delta": 0}
    means = {"on_sample": on_sample, "on_population": on_population}
    assert not all(holds(step, **claimed, **means) for step in prose_claims(counting_bias))


@pytest.mark.parametrize("odds", [Fraction(101, 100), Fraction(3, 2)], ids=str)
@pytest.mark.parametrize("name", WORLDS)
def test_theorem_3(name, odds):
    world = WORLDS[name]

    def share_of_first_report(report):
        return answer_error(agreement(report[:1] * world.n), 1)

    mechanism = after_randomized_response(world, odds, share_of_first_report)
    on_sample, on_population = (cvar(law, Fraction(1)) for law in error_laws(world, mechanism))
    point = {"odds": odds, "delta": 0, "alpha": on_sample}
    assert on_population <= exact(easier_transfer, "population_alpha", **point)
    planted = easier_transfer.variant(bias_weight=Fraction(1, 100))
    assert on_population > exact(planted, "population_alpha", **point)


def test_a_monitor_that_reads_the_sample_is_not_private():
    """The proof of Theorem 3 needs the query that is worst on the population, not on the sample."""
    transcript = [(agreement((0,)), Fraction(1)), (agreement((1,)), Fraction(1))]
    reading = {
        x: {max(transcript, key=lambda pair, x=x: abs(pair[1] - pair[0](x))): Fraction(1)}
        for x in FAIR_BIT.samples
    }
    blind = {x: {worst_query(FAIR_BIT, transcript): Fraction(1)} for x in FAIR_BIT.samples}
    assert least_delta(FAIR_BIT, reading, Fraction(1)) == 1
    assert least_delta(FAIR_BIT, blind, Fraction(1)) == 0


@pytest.mark.parametrize("beta", [HALF, Fraction(1, 20)], ids=str)
def test_theorem_1_on_an_oracle_that_uses_both_allowances(beta):
    """Rows are 1 with probability alpha * beta. The answer alpha is right unless the row is 1."""
    alpha = Fraction(1, 10)
    rate = confident_transfer.at(alpha=alpha, beta=beta)["sample_beta"].exact
    world = World.iid([1 - rate, rate], 1)
    transcript = (answer_error(agreement((1,)), alpha),)
    on_sample, on_population = error_laws(world, {x: {transcript: 1} for x in world.samples})
    assert sum(chance for error, chance in on_sample.items() if error > alpha) == rate
    (tail,) = prose_claims(confident_transfer)
    quantities = {"odds": 1, "sample_cvar": cvar(on_sample, beta), "alpha": alpha, "beta": beta}
    assert holds(tail, **quantities, failure=rate)
    assert not holds(tail, **quantities, failure=rate / 2)
    assert max(on_population) <= exact(confident_transfer, "population_alpha", alpha=alpha)
