from functools import partial

import numpy as np

from adaproof.attacks import tuning
from adaproof.reference import (
    EmpiricalOracle,
    FinitePopulation,
    accuracy_game,
)


def test_tuning_learns_a_signal_and_ends_on_its_best_classifier():
    features = np.random.default_rng(0).normal(size=(500, 3))
    oracle = partial(EmpiricalOracle, k=200)
    analyst = tuning(features, features[:, 1] < 0, k=200, rng=1)
    game = accuracy_game(oracle, analyst, FinitePopulation(np.arange(500)), n=500, k=200, rng=2)
    answers = game.transcript.answers
    assert answers[-1] == max(answers) > 0.9
