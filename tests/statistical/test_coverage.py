"""Each kind of interval misses the population's value no more often than its level allows."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import binom, multinomial

from adaproof.holdout import inference
from adaproof.holdout.metrics import find_metric
from adaproof.intervals import betting, binomial, quantities
from tests.intervals.populations import TRUTH, Population
from tests.statistical.faults.in_intervals import FAULTS, SUMMED
from tests.statistical.harness import FALSE_ALARM, verdicts

LEVEL, UNITS, RUNS = 0.05, 600, 200

# Three kinds of row, each a label and predictions, and the metric in terms of their shares.
SUMMABLE = {
    "accuracy": ([(1, 1), (1, 0), (0, 0)], lambda a, b, c: a + c),
    "precision": ([(1, 1), (0, 1), (0, 0)], lambda a, b, c: a / (a + b)),
    "f1": ([(1, 1), (1, 0), (0, 0)], lambda a, b, c: 2 * a / (2 * a + b)),
    "accuracy-paired": ([(1, 1, 0), (1, 0, 1), (1, 1, 1)], lambda a, b, c: a - b),
}
CASES = [
    name + paired + grouped
    for name, paired, grouped in product(TRUTH, ("", "-paired"), ("", "-grouped"))
]


def worst_chance_of_a_miss(case, rows=20):
    """Sum over every sample, for a grid of populations."""
    kinds, truth = SUMMABLE[case]
    metric = find_metric(case.removesuffix("-paired"), None, noisy=False)
    counts = [(a, b, rows - a - b) for a in range(rows + 1) for b in range(rows + 1 - a)]
    samples = (np.repeat(kinds, count, axis=0).T for count in counts)
    scored = (inference.Scored(metric, inference.LabelledSample(y), *rest) for y, *rest in samples)
    _, low, high = np.transpose([each.interval(LEVEL) for each in scored])
    grid = np.linspace(0.01, 0.99, 15)
    populations = [(d * share, d * (1 - share), 1 - d) for d in grid for share in grid]
    return max(
        multinomial.pmf(counts, rows, shares) @ ((low > truth(*shares)) | (high < truth(*shares)))
        for shares in populations
    )


def misses_too_often(case):
    population = Population(case.split("-")[0], "paired" in case, "grouped" in case)
    rng = np.random.default_rng(0)
    found = (population.sample(UNITS, rng).interval(LEVEL) for _ in range(RUNS))
    misses = sum(not low <= population.truth <= high for _, low, high in found)
    return binom.sf(misses - 1, RUNS, LEVEL) <= FALSE_ALARM


@pytest.mark.slow
@pytest.mark.parametrize("case", SUMMABLE)
def test_the_exact_chance_of_a_miss_is_within_the_level(case):
    assert worst_chance_of_a_miss(case) <= LEVEL


@pytest.mark.slow
@verdicts(1)
@pytest.mark.parametrize("case", CASES)
def test_intervals_seldom_miss(case):
    assert not misses_too_often(case)


def rejections_of_the_true_mean(rare, rows=11):
    """The exact chance that a bet refutes the mean of values that are 1 with chance `rare`."""
    chance = 0.0
    for values in product((0.0, 1.0), repeat=rows):
        ratio = quantities.Ratio.mean_of(np.array(values))
        if ratio.exceeds(rare, np.log(LEVEL)):
            chance += rare ** sum(values) * (1 - rare) ** (rows - sum(values))
    return chance


@pytest.mark.parametrize("rare", [0.02, 0.3, 0.6])
def test_the_exact_chance_that_a_bet_wins_is_within_the_level(rare):
    assert 0 < rejections_of_the_true_mean(rare) <= LEVEL


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_faulty_interval_is_caught(fault, monkeypatch):
    faulty = fault.copy_of(fault.module)
    for module, (name, value) in product(
        (binomial, betting, quantities, inference), vars(faulty).items()
    ):
        if getattr(value, "__module__", None) == faulty.__name__ and hasattr(module, name):
            monkeypatch.setattr(module, name, value)
    test, _, case = fault.test.removesuffix("]").partition("[")
    assert worst_chance_of_a_miss(case) > LEVEL if test == SUMMED else misses_too_often(case)
