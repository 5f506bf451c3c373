"""Tuning under a promise of low variance: what it certifies, its floor, and its warning."""

import warnings
from dataclasses import replace
from fractions import Fraction
from functools import cache
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import binom

from adaproof import plan
from adaproof.bounds.rocq import certificates, running
from adaproof.bounds.theorem import ConditionError
from adaproof.bounds.theorems.forecaster.low_variance import forecaster_low_variance
from adaproof.catalogue import read_kind
from adaproof.planning.methods.grid import exact_inputs
from adaproof.planning.methods.low_variance import Promise, candidates
from adaproof.planning.problem import Problem
from adaproof.planning.solve import Comparison
from adaproof.planning.spec import QuerySpec
from tests.planning.solving import candidate_of
from tests.planning.sparse_attack import largest_errors

ERROR_RATE = Promise("error_rate", Fraction("0.05"))
DISAGREEMENT = Promise("disagreement", Fraction("0.05"))
TRIALS = 300
TOO_MANY = binom.isf(1e-9, TRIALS, 0.05)  # a sound oracle fails more often with chance 1e-9
attacked = pytest.mark.parametrize("promise", [ERROR_RATE, DISAGREEMENT], ids=lambda p: p.kind)


def solve(promise, *, rows=None, alpha=None, k=100, beta="0.05", sigma=None):
    """With this bound alone, on the scale [0, 1]."""
    bounds = (0, Fraction(1, 2)) if promise.kind == "disagreement" else None
    kind = read_kind(None, rows, bounds=bounds, **{promise.kind: promise.limit})
    spec = QuerySpec(kind, Fraction(beta))
    if sigma is not None:
        spec = replace(spec, noise=(rows, k, sigma))
    problem = Problem(spec, rows, alpha and Fraction(alpha), k)
    return Comparison(problem).best(candidates(spec))


@pytest.mark.slow
@pytest.mark.parametrize("promise", ["error_rate", "disagreement"])
def test_half_the_rows_match_the_tail_monitor_on_ten_thousand(promise):
    options = {"queries": 100, promise: 0.05}
    other = plan(rows=10_000, method="tail-monitor", **options)
    study = plan(tolerance=other.tolerance, **options)
    assert study.rows <= 5000
    assert "low-variance" in study.as_dict()["methods_sentence"]


@pytest.mark.slow
@pytest.mark.parametrize("k", [1, 1000, 10**15])
@pytest.mark.parametrize(
    ("kind", "limit", "alpha", "beta"),
    [
        ("error_rate", "0.05", "0.02", "0.05"),
        ("error_rate", "0.49", "0.3", "0.5"),
        ("error_rate", "1e-9", "1e-3", "1e-12"),
        ("disagreement", "0.9", "1e-6", "0.05"),
        ("sd", "0.01", "0.05", "0.5"),
        ("sd", "1e-30", "1e-9", "1e-30"),
    ],
)
def test_the_theorem_certifies_what_the_floats_propose(k, kind, limit, alpha, beta):
    promise = Promise(kind, Fraction(limit))
    found = solve(promise, alpha=alpha, k=k, beta=beta)
    assert found.rows <= 1.01 * candidate_of(found).estimate(Fraction(alpha), k) + 1
    assert solve(promise, rows=found.rows, k=k, beta=beta).alpha <= 1.01 * Fraction(alpha)


def test_less_noise_than_the_tuned_one_is_refused():
    """With fewer rows, the same noise hides less."""
    found = solve(ERROR_RATE, alpha="0.03")
    inputs = exact_inputs(QuerySpec(read_kind(), Fraction(1, 20)), found.parameters)
    inputs |= {"k": 100, "beta": Fraction(1, 20), **ERROR_RATE.inputs(Fraction(1))}
    assert forecaster_low_variance.at(n=found.rows, **inputs)["alpha"].upper <= Fraction("0.03")
    with pytest.raises(ConditionError, match="noise is large enough"):
        forecaster_low_variance.at(n=int(0.999 * found.rows), **inputs)


@pytest.mark.parametrize("factor", ["0.5", "1", "3"])
def test_a_given_noise_is_certified_and_the_tuned_one_is_best(factor):
    best = solve(ERROR_RATE, rows=10_000)
    sigma = Fraction(str(best.parameters["sigma"])) * Fraction(factor)
    ratio = float(solve(ERROR_RATE, rows=10_000, sigma=sigma).alpha / best.alpha)
    assert ratio == pytest.approx(1, abs=1e-3) if factor == "1" else ratio > 1


@pytest.mark.parametrize("sigma", ["1e-30", "1e30"])
def test_an_extreme_noise_gives_no_solution(sigma):
    assert solve(ERROR_RATE, rows=10_000, sigma=Fraction(sigma)) is None


@pytest.mark.slow
@pytest.mark.parametrize("k", [2, 100, 10**6, 10**15])
@pytest.mark.parametrize("kind", ["error_rate", "disagreement", "sd"])
@pytest.mark.parametrize("limit", ["0.02", "0.45"])
def test_the_floor_is_below_the_bound(k, kind, limit):
    promise = Promise(kind, Fraction(limit))
    assert promise.floor(0.004, k, 0.05).rows < solve(promise, alpha="0.004", k=k).rows


def test_the_report_shows_the_floor_of_the_promise():
    floor = ERROR_RATE.floor(0.03, 100, 0.05).rows
    report = " ".join(str(plan(tolerance=0.03, queries=100, error_rate=0.05)).split())
    assert f"about {int(float(f'{floor:.2g}')):,} rows" in report


def test_there_is_no_floor_where_a_sample_holds_few_errors():
    assert Promise("error_rate", Fraction("0.001")).floor(0.005, 100, 0.05) is None


def failures(promise, rows, noise, alpha):
    oracle = float(noise.sigma), float(noise.cutoff)
    errors = largest_errors(promise, rows, 100, *oracle, 15, TRIALS, np.random.default_rng(0))
    return (errors > alpha).sum()


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
@attacked
def test_the_attack_fails_at_the_tuned_rows(promise):
    found = solve(promise, alpha="0.03")
    assert failures(promise, found.rows, SimpleNamespace(**found.parameters), 0.03) <= TOO_MANY


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)  # given a true rate above 0.4
@attacked
def test_the_attack_succeeds_at_half_the_floor(promise):
    floor = promise.floor(0.03, 100, 0.05)
    assert failures(promise, int(floor.rows / 2), floor, 0.03) > TOO_MANY


@pytest.mark.parametrize(
    ("options", "means"),
    [
        ({"error_rate": 0.05, "bounds": (1, 3)}, [1, 1.1, 2.9, 3]),
        ({"disagreement": 0.05, "bounds": (1, 3)}, [-0.1, 0, 0.1]),
    ],
)
def test_a_warning_needs_an_answer_that_is_wrong_for_every_allowed_mean(options, means):
    kind = read_kind(**options)
    for answer in np.linspace(*map(float, kind.value_range), 998).tolist():
        wrong = all(abs(answer - mean) > 0.07 for mean in means)
        assert bool(kind.broken_promise(answer, 0.07)) == wrong


def test_no_answer_shows_a_standard_deviation():
    assert not any(read_kind(sd=0.01).broken_promise(a, 0.001) for a in (0, 0.3, 0.5, 1))


def test_the_oracle_warns_once_of_a_broken_promise():
    """The noise is bounded, so neither outcome depends on the seed."""
    oracle = plan(rows=10_000, queries=100, error_rate=0.05).oracle(np.arange(10_100), rng=0)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        oracle.answer(lambda rows: rows % 20 == 0)
        oracle.answer(lambda rows: rows % 20 != 0)
        with pytest.warns(UserWarning, match="contradicts the promise error_rate=0.05") as caught:
            oracle.answer(lambda rows: rows % 5 == 0)
        oracle.answer(lambda rows: rows % 2 == 0)
    assert caught[0].filename == __file__


@cache
def certificate(**options):
    return plan(**options).certificate()


CERTIFIED = [
    {"rows": 10_000, "queries": 100, "error_rate": 0.05},
    {"tolerance": 0.001, "queries": 10**9, "disagreement": 0.05},
    {"rows": 5000, "queries": 30, "sd": 1.5, "bounds": (10, 87)},
    {"rows": 5000, "queries": 30, "error_rate": 0.1, "bounds": ("-0.1", "0.1")},
]


@pytest.mark.slow
@pytest.mark.parametrize("options", CERTIFIED)
def test_a_certificate_states_the_promise(options, tmp_path):
    (tmp_path / "plan.v").write_text(certificate(**options))
    claim = certificates.read_certificate(tmp_path / "plan.v")
    promised = Fraction(str(options[claim.promise]))
    assert promised <= claim.parameters[claim.promise] <= promised * (1 + Fraction(1, 10**12))
    assert "of every query that might be asked" in str(claim)


@pytest.mark.slow
@pytest.mark.skipif(not running.is_installed(), reason="Rocq is not installed")
def test_rocq_accepts_each_promise_and_refuses_a_weaker_one(tmp_path):
    path = tmp_path / "plan.v"
    for options in CERTIFIED[1:]:
        path.write_text(certificate(**options))
        assert certificates.check_certificate(path).derivation == "forecaster-low-variance"
    path.write_text(certificate(**CERTIFIED[0]).replace("rate := 0.05 ", "rate := 0.0501 "))
    with pytest.raises(running.RocqRejectedError, match="do not give the guarantee"):
        certificates.check_certificate(path)
