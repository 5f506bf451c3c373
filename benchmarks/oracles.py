"""Each oracle's scenario, the cost of rows held as counts, and two experiments on overfitting."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from adaproof.attacks import GaussianFeatures, correlation, freedman
from adaproof.reference import (
    FinitePopulation,
    HeuristicThresholdoutOracle,
    PMWOracle,
    accuracy_game,
)
from adaproof.simulation import oracles, simulate
from benchmarks.harness import Measurement, best_seconds, python_seconds


def measurements() -> Iterator[Measurement]:
    for oracle in oracles():
        command = "-m", "adaproof", "simulate", "--oracle", oracle.name, "--seed", "0"
        seconds = python_seconds(*command, repeats=1)
        yield Measurement(f"simulate --oracle {oracle.name}", seconds, "s", at_most=20)
    few, many = (best_seconds(partial(_counted_game, n), repeats=5) for n in (10**3, 10**9))
    yield Measurement(
        "time for 1e9 rows as counts, over that for 1e3",
        many / few,
        "",
        at_most=1.5,
        baseline=f"{few:.2f} s for 2,000 pmw queries on 1,000 distinct rows",
    )
    yield Measurement("one Science 2015 game, n = d = 10,000", best_seconds(_science_game), "s")
    yield from _on_a_real_table()


def _on_a_real_table() -> Iterator[Measurement]:
    from statsmodels.datasets import randhie

    play = partial(simulate, data=randhie.load_pandas().data, rows=2000, queries=500, rng=1)
    plain, noisy = play("empirical").mean_last_error, play("gaussian", noise=0.03).mean_last_error
    yield Measurement("last error of plain answers on randhie", plain, "", at_least=0.08)
    yield Measurement(
        "the same with Gaussian noise 0.03", noisy, "", at_most=plain / 2, baseline="half of that"
    )


def _counted_game(n: int) -> None:
    population, k = FinitePopulation(np.arange(1000), as_counts=True), 2000
    oracle = partial(PMWOracle, k=k, threshold=0.075, scale=1e-4, updates=k, learning_rate=0.2)
    accuracy_game(oracle, correlation(population, k=k, rng=0), population, n=n, k=k, rng=1)


def _science_game() -> None:
    population, k = GaussianFeatures(10_000), 10_001
    training = population.draw(10_000, rng=0)
    oracle = partial(
        HeuristicThresholdoutOracle, k=k, training=training, threshold=0.04, sigma=0.01
    )
    analyst = freedman(population, training, sizes=[500])
    accuracy_game(oracle, analyst, population, n=10_000, k=k, rng=1)
