"""Bounded noise and subsampling have the distributions that their theorems are about."""

import itertools
from functools import partial

import numpy as np
import pytest
from scipy.integrate import cumulative_trapezoid
from scipy.stats import binom

from adaproof.bench.verdict import Bound
from adaproof.catalogue import ORACLES
from adaproof.reference import BudgetExhaustedError, Counts, StatisticalQuery, TrimmedMean
from adaproof.reference.oracles import bounded_noise, subsampling
from adaproof.reference.oracles.bounded_noise import BoundedNoiseOracle
from adaproof.reference.oracles.subsampling import SubsamplingOracle
from adaproof.testing import Combine, Probe, Program
from tests.planning.solving import solve
from tests.statistical.faults.in_rivals import FAULTS
from tests.statistical.harness import (
    Game,
    assert_distributed,
    assert_frequencies,
    judge,
    known_games,
    verdicts,
)


@pytest.mark.slow
@verdicts(6)
@pytest.mark.parametrize("module", [bounded_noise], ids=["real"])
def test_bounded_noise_has_its_stated_distribution(module):
    game, u = Game(20, 2, Program(4, (Probe(), Combine()))), np.linspace(-1, 1, 20_001)[1:-1]
    for power in (1, 2):
        make_oracle = partial(module.BoundedNoiseOracle, k=2, radius=0.1, power=power)
        streams = np.random.default_rng(0).spawn(2000)
        errors = np.array([game.on_sample(make_oracle, rng).errors for rng in streams])
        assert np.abs(errors).max() < 0.1
        below = cumulative_trapezoid(np.exp(-((1 - u * u) ** -power)), initial=0)
        uniforms = np.interp(errors / 0.1, u, below / below[-1])
        sizes = np.abs(2 * uniforms - 1)
        assert_distributed(uniforms.ravel(), lambda t: t)
        assert_distributed(sizes.ravel(), lambda t: t)
        assert_distributed(sizes.prod(axis=1), lambda t: t - t * np.log(t))  # independence


@verdicts(1)
@pytest.mark.parametrize("module", [subsampling], ids=["real"])
def test_votes_are_fresh_bits(module):
    """Two answers of three votes are independent binomials, though no value is at a bound."""
    sample, runs, rng = np.array([-0.9, -0.9, 2.5, 2.9]), 4000, np.random.default_rng(0)
    query = StatisticalQuery(lambda rows: rows, bounds=(-1, 3))
    oracles = (module.SubsamplingOracle(sample, k=2, votes=3, rng=rng) for _ in range(runs))
    answers = np.array([[oracle.answer(query), oracle.answer(query)] for oracle in oracles])
    pairs = np.array(list(itertools.product(range(4), repeat=2)))
    hits = [np.isclose(answers, -1 + 4 * pair / 3).all(axis=1).sum() for pair in pairs]
    assert_frequencies(hits, runs, binom.pmf(pairs, 3, (sample.mean() + 1) / 4).prod(axis=1))


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_planted_fault_is_caught(fault):
    faulty = fault.copy_of(fault.module)
    with pytest.raises(AssertionError):
        globals()[fault.test.partition("::")[2]](faulty)


@verdicts(1)
@pytest.mark.parametrize(("method", "louder"), [("dagan-kur", "radius"), ("blanc", "votes")])
def test_a_planned_oracle_is_accurate_and_a_louder_one_is_not(method, louder):
    found = solve(method, alpha="0.2", k=10, beta="0.1")
    oracle = ORACLES[found.oracle]
    settings = oracle.arguments(found.parameters)

    def verdict(**changes):
        make_oracle = partial(oracle.load(), k=10, **settings | changes)
        return judge(
            known_games(found.rows, 10)[0],
            lambda game, rng: game.on_population(make_oracle, rng).worst_error,
            Bound(0.2, 0.1),
            runs=100,
        )

    assert not verdict().violation
    assert verdict(**{louder: {"radius": 0.5, "votes": 10}[louder]}).violation


@pytest.mark.parametrize(
    "make_oracle",
    [partial(BoundedNoiseOracle, radius=1e-4, power=1), partial(SubsamplingOracle, votes=10**12)],
)
def test_counts_are_answered_until_the_budget_is_spent(make_oracle):
    oracle = make_oracle(Counts(np.arange(2), np.array([10**9, 3 * 10**9])), k=1, rng=0)
    assert oracle.answer(lambda rows: rows) == pytest.approx(0.75, abs=1e-4)
    with pytest.raises(BudgetExhaustedError):
        oracle.answer(lambda rows: rows)


def test_subsampling_refuses_other_queries_for_free():
    oracle = SubsamplingOracle(np.ones(10), k=1, votes=5, rng=0)
    with pytest.raises(ValueError, match="only statistical queries"):
        oracle.answer(TrimmedMean(lambda rows: rows, n=10, trim=1))
    assert oracle.answer(lambda rows: rows) == 1


@pytest.mark.parametrize(
    ("oracle", "settings", "message"),
    [
        (BoundedNoiseOracle, {"radius": 0, "power": 1}, "radius must be"),
        (BoundedNoiseOracle, {"radius": 1, "power": 1.5}, "power must be a whole"),
        (SubsamplingOracle, {"votes": 0}, "votes must be a whole"),
        (SubsamplingOracle, {"votes": 10**19}, "votes must be at most"),
    ],
)
def test_bad_settings_are_named(oracle, settings, message):
    with pytest.raises(ValueError, match=message):
        oracle(np.ones(10), k=1, **settings)
