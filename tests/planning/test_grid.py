"""Truncated noise runs on the grid that was certified, over the planner's whole range."""

import json
import math
from fractions import Fraction

import numpy as np
import pytest

from adaproof import plan
from adaproof._text import as_decimal
from adaproof.bounds.theorems.forecaster.grid import forecaster_grid
from adaproof.bounds.theorems.forecaster.mean import forecaster_mean
from adaproof.bounds.theorems.forecaster.truncated import forecaster
from adaproof.catalogue import read_kind
from adaproof.guard.build import OraclePlan, build_oracle
from adaproof.planning.methods.grid import float_bounds
from adaproof.planning.spec import QuerySpec
from adaproof.reference import GridGaussianOracle, StatisticalQuery, TruncatedGaussianOracle
from tests.planning.solving import solve
from tests.reference.coins import identity

CORNERS = [
    ("0.05", 1000, "0.05", (0, 1)),
    ("0.05", 1000, 1, (0, 1)),
    ("0.4", 1, "0.5", (0, 1)),
    ("1e-9", 1, "1e-30", (0, 1)),
    ("1e-9", 10**15, "0.05", (0, 1)),
    ("0.1", 100, "0.05", ("-0.1", "77.7")),
    ("1e-32", 10, "0.05", (0, "1e-30")),
    ("1e28", 10, "0.05", ("-1e30", "1e30")),
    ("0.01", 10, "0.05", (999_999, 10**6)),
]


def solved(alpha, k, beta, bounds):
    options = {"alpha": alpha, "k": k, "beta": beta, "bounds": bounds}
    return solve("forecaster", oracle="truncated-gaussian", **options)


@pytest.mark.slow
@pytest.mark.parametrize(("alpha", "k", "beta", "bounds"), CORNERS)
def test_continuous_noise_keeps_the_guarantee_and_would_save_next_to_nothing(
    alpha, k, beta, bounds
):
    found, width = solved(alpha, k, beta, bounds), Fraction(bounds[1]) - Fraction(bounds[0])
    sigma, cutoff = found.parameters["sigma"], found.parameters["cutoff"]
    inputs = {**found.parameters["proof"], "k": k, "sigma": Fraction(sigma) / width, "c": cutoff}

    def tolerance(n):
        if beta == 1:
            return width * forecaster_mean.at(n=n, **inputs)["alpha"].upper
        return width * forecaster.at(n=n, beta=Fraction(beta), **inputs)["alpha"].upper

    assert (type(sigma), type(cutoff)) == (float, float)
    assert tolerance(found.rows) <= Fraction(alpha) < tolerance(found.rows * 99_999 // 100_000 - 1)


@pytest.mark.parametrize(("alpha", "k", "beta", "bounds"), CORNERS)
def test_the_oracle_can_run_every_grid_that_is_planned(alpha, k, beta, bounds):
    stored = json.loads(json.dumps(solved(alpha, k, beta, bounds).parameters))
    low, high = map(float, bounds)
    rows = np.array([low, high, high])
    oracle = GridGaussianOracle(rows, k=1, sigma=stored["sigma"], rng=0, **stored["grid"])
    answer = oracle.answer(StatisticalQuery(identity, bounds=(low, high)))
    assert abs(answer - rows.mean()) < float(alpha)


@pytest.mark.parametrize(
    ("k", "rows"),
    [(10, 4_934), (100, 15_746), (1000, 48_507), (10**4, 155_298), (10**6, 1_686_980)],
)
def test_the_grid_costs_the_default_plans_no_row(k, rows):
    assert solved("0.05", k, "0.05", (0, 1)).rows == rows


@pytest.mark.parametrize("bounds", [(0, 1), (999_999, 10**6)])
def test_the_tolerance_counts_the_rounding_of_the_rows_and_of_the_answer(bounds):
    """At ±1e-9 both cost rows: floats near a million are a tenth of that apart."""
    found = solved("1e-9", 10, "0.05", bounds)
    grid, proof = found.parameters["grid"], found.parameters["proof"]
    inputs = {
        **{"n": found.rows, "k": 10, "beta": Fraction(1, 20), "points": grid["points"]},
        **{"sigma": as_decimal(found.parameters["sigma"]), "step": as_decimal(grid["step"])},
        **{"resolution": grid["resolution"], "float_error": math.ulp(bounds[1]) / 2},
        **{name: as_decimal(proof[name]) for name in "ABL"},
    }
    assert forecaster_grid.at(**inputs)["alpha"].upper <= Fraction("1e-9")


def test_bounds_hold_the_floats_that_stand_for_them():
    low, high = float_bounds(QuerySpec(read_kind(bounds=("-0.1", "0.1")), Fraction(1)))
    assert low <= -0.1 < Fraction("-0.1") < Fraction("0.1") < 0.1 <= high < 0.1 + 1e-16


def test_a_given_noise_is_run_as_it_was_certified():
    study = plan(rows=10**4, queries=10, noise="1/300", oracle="truncated-gaussian")
    sigma, cutoff, grid = (study.parameters[name] for name in ("sigma", "cutoff", "grid"))
    assert grid["points"] * grid["step"] == pytest.approx(cutoff * sigma, rel=1e-14)
    assert isinstance(study.make_oracle(np.ones(10**4)), GridGaussianOracle)


def test_a_stored_plan_answers_on_its_grid_or_as_before_if_it_has_none():
    stored = json.loads(json.dumps(plan(tolerance=0.2, queries=50).parameters))
    values = np.linspace(0, 1, stored["rows"])
    noise = {"k": 1, "sigma": stored["sigma"], "rng": 7}
    exact = GridGaussianOracle(values, **noise, **stored["grid"]).answer(identity)
    before = TruncatedGaussianOracle(values, **noise, cutoff=stored["cutoff"]).answer(identity)
    assert build_oracle(OraclePlan(stored), values, 7, spent=0).answer(identity) == exact != before
    del stored["grid"]
    assert build_oracle(OraclePlan(stored), values, 7, spent=0).answer(identity) == before
