"""The exact intervals: their cost, their width, and the estimate of a winner's inflation."""

from collections.abc import Iterator
from decimal import Decimal
from functools import partial

import numpy as np
from scipy.special import ndtr

from adaproof import compare
from benchmarks.harness import Measurement, best_seconds
from tests.intervals.populations import Population

METRICS = "accuracy", "precision", "f1", "balanced_accuracy", "macro_f1", "roc_auc", "log_loss"
# The true accuracies of the models in each contest.
CONTESTS = {
    "20 equal models": np.full(20, 0.88),
    "20 models from 86% to 88%": np.linspace(0.86, 0.88, 20),
    "20 models from 78% to 88%": np.linspace(0.78, 0.88, 20),
    "one model 2 points ahead of 19": np.append(np.full(19, 0.86), 0.88),
}


def measurements() -> Iterator[Measurement]:
    yield from costs()
    yield from widths()
    yield from inflations()


def costs(rows: int = 10**6) -> Iterator[Measurement]:
    for name in METRICS:
        sample = Population(name, paired=True).sample(rows, np.random.default_rng(0))
        test = partial(sample.shows, threshold=0, level=Decimal("1e-400"))
        yield Measurement(f"A paired test of {name} on {rows:,} rows", best_seconds(test), "s")


def widths(runs: int = 1000) -> Iterator[Measurement]:
    """The mean width at 95%, over that of the normal interval with the true standard error."""
    for name in METRICS:
        for paired, grouped in (False, False), (True, False), (False, True), (True, True):
            population, rng = Population(name, paired, grouped, 3000), np.random.default_rng(0)
            draw = partial(population.sample, 500 if grouped else 5000, rng)
            normal = 2 * 1.96 * np.std([draw().estimate() for _ in range(runs)])
            _, low, high = np.mean([draw().interval(0.05) for _ in range(runs // 20)], 0)
            what = f"{'paired ' * paired}{name} on {'500 groups' if grouped else '5,000 rows'}"
            yield Measurement(f"Width of {what}", (high - low) / normal, "times the normal")


def contest(accuracies: np.ndarray, rows: int, rng: np.random.Generator) -> dict[str, np.ndarray]:
    """Whether each model is right on each row. Hard rows are hard for all, as with real models."""
    hardness = 0.9 * rng.normal(size=rows) + 0.19**0.5 * rng.normal(size=(len(accuracies), rows))
    return {str(at): ndtr(own) < accuracies[at] for at, own in enumerate(hardness)}


def inflations(runs: int = 200, rows: int = 2000) -> Iterator[Measurement]:
    """The estimate beside the truth: the winner's score less its own true accuracy."""
    for name, accuracies in CONTESTS.items():
        rng, points = np.random.default_rng(0), []
        for _ in range(runs):
            found = compare(np.ones(rows), contest(accuracies, rows, rng), classes=[0, 1], rng=0)
            winner = found.results[0]
            points.append((found.inflation, winner.value - accuracies[int(winner.name)]))
        estimated, true = 100 * np.transpose(points)
        before, after = (np.sqrt(np.mean(np.square(each))) for each in (true, true - estimated))
        beside = f"truly {true.mean():.2f}; RMS error {before:.2f} before, {after:.2f} after"
        yield Measurement(f"Inflation, {name}", estimated.mean(), "points", baseline=beside)
