from functools import partial

import numpy as np

from adaproof.attacks import reconstruction
from adaproof.reference import (
    EmpiricalOracle,
    FinitePopulation,
    accuracy_game,
)


def test_reconstruction_recovers_the_sample_exactly():
    population = FinitePopulation(np.arange(400))
    analyst = reconstruction(population, n=20, k=401)
    game = accuracy_game(partial(EmpiricalOracle, k=401), analyst, population, n=20, k=401, rng=0)
    assert game.transcript.answers[-1] == 1
    assert game.errors[-1] >= 1 - 20 / 400
