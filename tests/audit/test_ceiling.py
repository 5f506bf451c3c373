"""The benchmark's ceiling on what a valid test can certify."""

import math

import numpy as np
import pytest

from adaproof.audit.privacy.counts import epsilon_lower_bound
from benchmarks.audit_ceiling import ceiling, distribution
from tests.audit.mechanisms import THIRTEEN


@pytest.mark.false_alarm(1e-9)
def test_the_quadrature_agrees_with_the_mechanism_and_not_with_another():
    mechanism, values, runs = THIRTEEN["sparse vector 4"].mechanism, np.arange(10.0), 100_000
    noes = (mechanism(values, np.random.default_rng(0), runs) == 0).sum(axis=1)
    seen = np.bincount(noes) / runs
    allowed = math.sqrt(math.log(2 * len(seen) / 1e-9) / (2 * runs))  # Hoeffding
    assert np.abs(seen - distribution(values, 40, 40 / 3)).max() < allowed
    assert np.abs(seen - distribution(values, 20, 40)).max() > allowed


@pytest.mark.parametrize("calls", [10**3, 10**6])
def test_the_ceiling_lies_between_an_informed_test_and_the_truth(calls):
    first = np.array([0.6, 0.4])
    informed = epsilon_lower_bound(first * calls / 2, [calls / 2] * 2, 0, 0.05, tossed=True)
    # The informed test uses only the runs in its event, which are half of them.
    assert informed < ceiling(first, first[::-1], calls) < math.log(1.5)
