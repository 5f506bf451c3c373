"""The Ladder, the two Thresholdouts, and Guess and Check."""

import math
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from adaproof.reference import (
    GaussianOracle,
    GuessAndCheckOracle,
    HeuristicThresholdoutOracle,
    LadderOracle,
    OracleHaltedError,
    ThresholdoutOracle,
)
from adaproof.reference.oracles.guess_and_check import passes
from tests.reference.coins import BITS, coin, constant, identity


@given(st.lists(st.floats(-2, 6), min_size=1, max_size=12), st.integers(1, 30), st.booleans())
def test_the_ladder_follows_the_best_score_on_its_grid(scores, levels, maximize):
    ladder = LadderOracle(BITS, k=len(scores), levels=levels, maximize=maximize)
    answers = np.array([ladder.answer(constant(score, bounds=(-2, 6))) for score in scores])
    best = (np.maximum if maximize else np.minimum).accumulate(scores)
    rungs = (answers + 2) / 8 * levels
    assert abs(answers - best).max() <= 8 / levels + 1e-12
    assert rungs == pytest.approx(rungs.round())
    assert list(answers) == sorted(answers, reverse=not maximize)


def test_the_ladder_keeps_to_one_scale():
    ladder = LadderOracle(BITS, k=2, levels=10)
    ladder.answer(identity)
    with pytest.raises(ValueError, match="bounds of the first"):
        ladder.answer(constant(1, bounds=(0, 5)))


@pytest.mark.parametrize(
    "make_oracle",
    [
        partial(ThresholdoutOracle, scale=1e-9, updates=1),
        partial(HeuristicThresholdoutOracle, sigma=1e-9),
    ],
)
def test_thresholdout_reveals_the_holdout_only_where_training_disagrees(make_oracle):
    oracle = make_oracle(coin(600), k=51, training=coin(500), threshold=0.04, rng=0)
    assert {oracle.answer(lambda rows: rows / 4) for _ in range(50)} == {0.125}
    answer = oracle.answer(identity)
    assert 0 < abs(answer - 0.6) < 1e-6


def chance_of_passing(check, truth, rows=1000):
    return sum(
        stats.binom.pmf(heads, rows, truth) for heads in range(rows + 1) if check(heads / rows)
    )


@pytest.mark.parametrize(("guess", "truth"), [(0.85, 0.7499), (0.15, 0.2501), (0.85, 0.9501)])
def test_a_wrong_guess_passes_within_its_share_of_beta(guess, truth):
    check = partial(passes, guess=guess, tolerance=0.1, divergence=math.log(2 / 0.01) / 1000)
    assert 0 < chance_of_passing(check, truth) <= 0.01 / 2
    assert chance_of_passing(check, guess) > 0.999


def test_checking_only_the_far_end_would_pass_a_wrong_guess_too_often():
    def divergence_from_far_end(gap):
        return stats.entropy([0.95 - gap, 0.05 + gap], [0.95, 0.05]) - math.log(2 / 0.01) / 1000

    margin = optimize.brentq(divergence_from_far_end, 0, 0.1)
    assert chance_of_passing(lambda value: abs(value - 0.85) <= 0.1 - margin, 0.7499) > 3 * 0.01


def test_the_shares_of_beta_over_all_histories_add_up_to_less_than_beta():
    def total(history, depth):
        """Sum the shares below a history, which lists the holdout value that each query met."""
        oracle = GuessAndCheckOracle(coin(0, 10**4), k=9, training=BITS, tolerance=0.3, beta=0.05)
        for value in history:
            oracle._check(value, guess=0.0)
            oracle._answered += 1
        share = math.exp(oracle._log_share_of_beta())
        if depth == 0:
            return share
        step = 0.3 - math.sqrt(math.log(2 / share) / 2e4)
        outputs = {round(value / step) for value in np.linspace(0, 1, 101)}
        return (
            share + total([*history, 0], depth - 1) + len(outputs) * total([*history, 1], depth - 1)
        )

    assert 0.05 / 2 < total([], 7) <= 0.05


def test_guess_and_check_corrects_wrong_guesses_until_it_halts_for_good():
    oracle = GuessAndCheckOracle(coin(700), k=99, training=coin(100), tolerance=0.1, beta=0.05)
    assert oracle.answer(constant(0.3)) == pytest.approx(0.3)
    answers = [oracle.answer(identity) for _ in range(3)]
    assert answers == pytest.approx([0.7] * 3, abs=0.02)
    for query in identity, constant(0.3):
        with pytest.raises(OracleHaltedError, match="after 3 corrections"):
            oracle.answer(query)


def test_guesses_can_come_from_any_oracle_on_the_training_rows():
    guesser = partial(GaussianOracle, k=1, sigma=1e-4)
    oracle = GuessAndCheckOracle(
        coin(500), k=1, training=coin(510), tolerance=0.1, beta=0.05, make_guesser=guesser, rng=3
    )
    assert oracle.answer(identity) == guesser(coin(510), rng=3).answer(identity)
