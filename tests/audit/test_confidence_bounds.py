"""The chance of a false alarm, summed exactly over every outcome of a small final test."""

import itertools
import math
from functools import partial

import pytest
from scipy.stats import binom, multinomial

from adaproof.audit.privacy.counts import epsilon_lower_bound
from adaproof.audit.reports import error_rate

EPSILON, ERROR = 0.5, 0.05
epsilon_bound = partial(epsilon_lower_bound, tossed=True)


def overconfident(hits, runs, delta, error):
    return epsilon_bound(hits, runs, delta, 6 * error)


def false_alarms_with_a_coin(bound, rarer, runs=60):
    shares = [math.exp(EPSILON) * rarer / 2, rarer / 2]
    outcomes = [
        (first, second, runs - first - second)
        for first, second in itertools.product(range(runs + 1), repeat=2)
        if first + second <= runs and bound((first, second), (runs, runs), 0, ERROR) > EPSILON
    ]
    return multinomial.pmf(outcomes, runs, [*shares, 1 - sum(shares)]).sum()


def false_alarms_with_delta(bound, rarer, runs=40, delta=0.1, error=ERROR):
    likelier = math.exp(EPSILON) * rarer + delta
    return sum(
        binom.pmf(first, runs, likelier) * binom.pmf(second, runs, rarer)
        for first, second in itertools.product(range(runs + 1), repeat=2)
        if bound((first, second), (runs, runs), delta, error) > EPSILON
    )


@pytest.mark.parametrize("rarer", [0.1, 0.3, 0.5])
def test_a_tight_claim_is_refuted_no_more_often_than_stated(rarer):
    assert 0.005 < false_alarms_with_a_coin(epsilon_bound, rarer) <= ERROR
    assert false_alarms_with_delta(epsilon_bound, rarer) <= ERROR


def test_faulty_bounds_would_be_caught():
    def without_delta(hits, runs, delta, error):
        return epsilon_bound(hits, runs, 1e-12, error)

    assert false_alarms_with_a_coin(overconfident, 0.3) > ERROR
    assert false_alarms_with_delta(without_delta, 0.02, delta=0.4) > ERROR


def test_zero_counts_give_a_finite_bound_or_none():
    share = ERROR ** (1 / 1000)
    expected = math.log(share / (1 - share))
    assert expected - 1e-5 < epsilon_bound((1000, 0), (1000, 1000), 0, ERROR) <= expected
    assert epsilon_bound((0, 0), (10, 10), 0, ERROR) == -math.inf
    assert epsilon_bound((1, 0), (10, 10), 0.5, ERROR) == -math.inf


@pytest.mark.parametrize("confidence", [0.05, 95, 1, "nan"])
def test_an_impossible_confidence_is_refused(confidence):
    with pytest.raises(ValueError, match="audit confidence"):
        error_rate(confidence)
