"""Scores, intervals and tests of every metric. Their coverage is in tests/statistical."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import brier_score_loss, f1_score

from adaproof.holdout.inference import LabelledSample, Scored, check_threshold
from adaproof.holdout.metrics import find_metric
from tests.intervals.populations import TRUTH, Population

ACCURACY = find_metric("accuracy", None)


@pytest.fixture(
    scope="module",
    params=[(name, paired, grouped) for name in TRUTH for paired in (0, 1) for grouped in (0, 1)],
    ids=lambda case: case[0] + "-paired" * case[1] + "-grouped" * case[2],
)
def population(request):
    return Population(*request.param)


def test_a_score_is_scikit_learns(population):
    everyone = population.take(np.arange(population.size))
    assert everyone.estimate() == pytest.approx(population.truth, abs=1e-12)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("level", [0.5, Decimal("1e-5000")])
@pytest.mark.parametrize("count", [0, 1, 2, 40])
def test_no_interval_leaves_its_range(population, count, level):
    sample = population.sample(count, np.random.default_rng(0))
    value, low, high = sample.interval(level=level)
    bottom, top = population.metric.range(paired=population.paired)
    assert bottom <= low <= high <= top
    assert (low, high) == (bottom, top) if math.isnan(value) else low <= value <= high
    assert not sample.shows(threshold=(bottom + top) / 2, level=Decimal("1e-5000"))


def test_a_claim_passes_just_where_the_interval_excludes_it(population):
    sample = population.sample(2000, np.random.default_rng(0))
    _, low, high = sample.interval(level=Fraction(1, 20))
    assert high - low < 0.2 * population.metric.bounds[1]
    end, harder = low, 1e-6
    if population.metric.is_loss:
        end, harder = (-high, 1e-6) if population.paired else (high, -1e-6)
    assert sample.shows(threshold=end - harder, level=Fraction(1, 40))
    assert not sample.shows(threshold=end + harder, level=Fraction(1, 40))


@pytest.mark.parametrize(("wins", "losses"), [(6, 0), (60, 35), (2000, 0)])
def test_better_than_a_baseline_is_the_sign_test(wins, losses):
    new = np.repeat([1, 0, 1], [wins, losses, 50])
    old = np.repeat([0, 1, 1], [wins, losses, 50])
    count = wins + losses
    p_value = Fraction(sum(math.comb(count, j) for j in range(wins, count + 1)), 2**count)

    def passes(level):
        return Scored(ACCURACY, LabelledSample(np.ones(len(new))), new, old).shows(0, level)

    assert passes(p_value * Fraction("1.000001"))
    assert not passes(p_value * (1 - Fraction(1, 10**30)))


def test_a_subgroup_has_the_interval_of_its_own_rows():
    rng = np.random.default_rng(0)
    labels, predictions, inside = rng.integers(2, size=(3, 900))
    inside = inside == 1
    found = Scored(ACCURACY, LabelledSample(labels), predictions).where(inside).interval(0.05)
    expected = binomtest(int((labels == predictions)[inside].sum()), int(inside.sum()))
    assert found[1:] == pytest.approx(expected.proportion_ci(), abs=1e-8)


def test_a_loss_that_returns_booleans_has_the_exact_binomial_interval():
    labels, predictions = np.zeros(100), np.arange(100) < 12
    own = find_metric(lambda actual, guess: actual != guess, (0, 1))
    found = Scored(own, LabelledSample(labels), predictions).interval(0.05)
    assert found[1:] == pytest.approx(binomtest(12, 100).proportion_ci(), abs=1e-8)


def test_a_shifted_range_shifts_the_interval():
    values = np.random.default_rng(0).random(500)
    unit, shifted = (
        Scored(find_metric(lambda _, own: own, bounds), LabelledSample(values), given).interval(
            0.05
        )
        for bounds, given in [((0, 1), values), ((-30, -10), 20 * values - 30)]
    )
    assert shifted == pytest.approx(20 * np.array(unit) - 30)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TRUTH)
def test_a_model_that_fails_on_every_row_gets_the_worst_score(name):
    scored = Population(name).sample(200, np.random.default_rng(0))
    metric = scored.metric
    failed = np.full(scored.predictions.shape, -1 if metric.reads == "class" else np.nan)
    assert (
        Scored(metric, scored.sample, failed).interval(0.05).value == metric.bounds[metric.is_loss]
    )


def test_brier_on_many_classes_is_halved_to_agree_with_that_on_two():
    labels, chances = np.array([0, 1, 1]), np.array([0.2, 0.9, 0.4])
    columns = np.column_stack([1 - chances, chances])
    found = Scored(find_metric("brier", None), LabelledSample(labels), columns).estimate()
    assert found == pytest.approx(brier_score_loss(labels, chances))


def test_either_class_may_be_the_positive_one():
    labels, predictions = np.random.default_rng(0).integers(2, size=(2, 50))
    metric = find_metric(f1_score, None, noisy=False)
    found = Scored(metric, LabelledSample(labels, positive=0), predictions).estimate()
    assert found == pytest.approx(f1_score(labels, predictions, pos_label=0))


def test_a_score_with_no_guarantee_needs_no_bounds():
    metric = find_metric("mse", None, noisy=False, unbounded=True)
    assert Scored(metric, LabelledSample(np.zeros(2)), np.array([1e3, 0.0])).estimate() == 5e5


def test_bad_requests_are_refused():
    with pytest.raises(ValueError, match="threshold for accuracy must be above 0 and below 1"):
        check_threshold(ACCURACY, 90, paired=False)
    assert check_threshold(ACCURACY, "-1%", paired=True) == Fraction(-1, 100)
    with pytest.raises(ValueError, match=r"no exact interval. Choose from .*macro_f1"):
        find_metric("r2", None, noisy=False)
    with pytest.raises(ValueError, match="no proved sensitivity"):
        find_metric("f1", None)
