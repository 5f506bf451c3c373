"""The intervals hold under attack, on a population whose values are known exactly.

A row's feature is one of `BINS` values and its label is an independent fair coin, so every model
has accuracy and AUC 1/2, and every signed probe has mean 0.
"""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from adaproof.holdout import ledger, options

pytestmark = pytest.mark.slow
UNITS, BINS, BINS_PER_PROBE, BASE = 450, 270, 9, 16
PROBES = BINS // BINS_PER_PROBE
TRIALS = 16
FALSE_ALARM = 1e-9


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    monkeypatch.setattr(ledger, "_SYNCHRONOUS", "OFF")


def too_many(misses):
    return binom.sf(misses - 1, TRIALS, 0.05) <= FALSE_ALARM


def draw(rng, copies=1):
    """A unit is repeated up to `copies` times, like a patient with several identical visits."""
    groups = np.repeat(np.arange(UNITS), rng.integers(1, copies + 1, UNITS))
    return rng.integers(BINS, size=UNITS)[groups], rng.integers(2, size=UNITS)[groups], groups


def reconstruct(holdout):
    """Pack nine bins' label balances into the digits of each answer, then predict from them."""
    answering, balances = UNITS - holdout.status().examples, []
    answers = []
    for first in range(0, BINS, BINS_PER_PROBE):
        weights = np.zeros(BINS)
        weights[first : first + BINS_PER_PROBE] = float(BASE) ** -np.arange(BINS_PER_PROBE)
        probe = holdout.mean(lambda X, y, w=weights: (2 * y - 1) * w[X], bounds=(-1, 1))
        answers.append((probe, 0))
        rest = probe.value * answering
        for _ in range(BINS_PER_PROBE):
            balances.append(round(rest))
            rest = (rest - balances[-1]) * BASE
    votes = (np.array(balances) > 0).astype(int)
    return [*answers, (holdout.score(lambda X: votes[X]), 0.5)]


def boost_auc(holdout, rng):
    """Weigh random rankings by their AUC, then ask for the AUC and accuracy of their sum."""
    rankings = rng.normal(size=(8, BINS))
    probes = [holdout.score(lambda X, r=ranking: r[X], "roc_auc") for ranking in rankings]
    total = np.array([probe.value - 0.5 for probe in probes]) @ rankings
    last = holdout.score(lambda X: total[X], "roc_auc"), holdout.score(lambda X: total[X] > 0)
    return [(answer, 0.5) for answer in (*probes, *last)]


def missed(answers):
    return any(not answer.low <= truth <= answer.high for answer, truth in answers)


def misses_under_reconstruction(new_holdout, grouped):
    rng, misses = np.random.default_rng(1), 0
    for _ in range(TRIALS):
        X, y, groups = draw(rng, copies=3 if grouped else 1)
        holdout = new_holdout(X, y, queries=PROBES + 1, groups=groups if grouped else None)
        misses += missed(reconstruct(holdout))
    return misses


@pytest.mark.false_alarm(FALSE_ALARM)
@pytest.mark.parametrize("grouped", [False, True])
def test_guarded_answers_stay_inside(new_holdout, seeded, grouped):
    assert not too_many(misses_under_reconstruction(new_holdout, grouped))


@pytest.mark.parametrize("grouped", [False, True])
def test_noiseless_answers_fall_outside(new_holdout, noiseless, grouped):
    assert too_many(misses_under_reconstruction(new_holdout, grouped))


def misses_with_auc(new_holdout):
    rng = np.random.default_rng(2)
    holdouts = (new_holdout(*draw(rng)[:2], queries=10, auc=True) for _ in range(TRIALS))
    return sum(missed(boost_auc(holdout, rng)) for holdout in holdouts)


@pytest.mark.false_alarm(FALSE_ALARM)
def test_auc_and_accuracy_stay_inside_on_one_budget(new_holdout, seeded):
    assert not too_many(misses_with_auc(new_holdout))


def test_an_auc_interval_a_fifth_as_wide_is_caught(new_holdout, seeded, monkeypatch):
    plan_noise = options.plan_noise

    def narrow(*arguments):
        honest = plan_noise(*arguments)
        return replace(honest, auc_tolerance=honest.auc_tolerance / 5)

    monkeypatch.setattr(options, "plan_noise", narrow)
    assert too_many(misses_with_auc(new_holdout))


def misses_with_copies(new_holdout, *, tell_groups):
    """40 patients with 500 identical rows each."""
    rng, groups, misses = np.random.default_rng(3), np.arange(20_000) // 500, 0
    for _ in range(TRIALS):
        y = rng.integers(2, size=40)[groups]
        holdout = new_holdout(None, y, queries=1, groups=groups if tell_groups else None)
        misses += missed([(holdout.score(np.ones(20_000)), 0.5)])
    return misses


@pytest.mark.false_alarm(FALSE_ALARM)
def test_groups_are_needed_and_suffice_for_repeated_rows(new_holdout, seeded):
    assert not too_many(misses_with_copies(new_holdout, tell_groups=True))
    assert too_many(misses_with_copies(new_holdout, tell_groups=False))


@pytest.mark.false_alarm(4e-10)
def test_splitting_a_sorted_table_gives_each_query_a_new_random_block(new_holdout, seeded):
    y = np.arange(4000) // 2000
    holdout = new_holdout(None, y, queries=4, method="splitting", confidence="0.9999999996")
    answers = [holdout.score(np.ones(4000)) for _ in range(4)]
    assert not missed((answer, 0.5) for answer in answers)
    assert len({answer.value for answer in answers}) > 1
