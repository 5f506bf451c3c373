import math
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from adaproof.reference import (
    EmpiricalOracle,
    FiniteMinimizationQuery,
    accuracy_game,
    minimization_monitor,
    monitor,
    sample_accuracy_game,
)
from tests.reference.coins import FAIR_BIT


def scripted(*answers):
    def start(sample, rng):
        remaining = iter(answers)
        return SimpleNamespace(answer=lambda query: next(remaining))

    return start


def asks_the_mean(heard=None):
    while True:
        answer = yield lambda rows: rows
        if heard is not None:
            heard.append(answer)


def test_the_two_games_measure_against_population_and_sample():
    oracle, heard = scripted(0.5, 1.0, 0.25), []
    on_population = accuracy_game(oracle, asks_the_mean(heard), FAIR_BIT, n=4, k=3)
    on_sample = sample_accuracy_game(oracle, asks_the_mean(), np.ones(4), k=3)
    assert (on_population.errors, on_population.worst_error) == ((0, 0.5, -0.25), 0.5)
    assert (on_sample.errors, on_sample.worst_error) == ((-0.5, 0, -0.75), 0.75)
    assert heard == [0.5, 1.0]


@pytest.mark.parametrize(
    "oracle", [scripted(0.5, None), scripted(0.5, math.nan), partial(EmpiricalOracle, k=1)]
)
def test_a_refusal_loses_the_game(oracle):
    game = accuracy_game(oracle, asks_the_mean(), FAIR_BIT, n=4, k=3, rng=0)
    assert (len(game.errors), game.worst_error) == (1, math.inf)


@pytest.mark.parametrize(("worst", "sign"), [(0.875, 1), (0.125, -1)])
def test_the_monitor_signs_the_worst_query_so_that_its_answer_is_too_high(worst, sign):
    sample = np.ones(4)
    query, answer = monitor(scripted(0.75, worst, 0.25), asks_the_mean(), FAIR_BIT, sample, k=3)
    assert (query(sample), answer) == (sign, sign * worst)
    assert query.population_error(FAIR_BIT, answer) == 0.375


def test_the_minimization_monitor_outputs_the_worst_pair():
    query = FiniteMinimizationQuery(
        lambda x, theta: np.mean(abs(x - theta)), [0, 1, 3], n=2, sensitivity=1 / 2
    )
    analyst = (query for _ in range(3))
    chosen = minimization_monitor(scripted(0, 3, 1), analyst, FAIR_BIT, np.ones(2), k=3)
    assert chosen == (query, 3)
