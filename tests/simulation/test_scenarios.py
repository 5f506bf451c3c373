import json
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pytest
from click.testing import CliRunner

from adaproof import plan
from adaproof.bench import game
from adaproof.bench.targets import LoadedTarget
from adaproof.catalogue import ORACLES
from adaproof.cli import main
from adaproof.reference import (
    ConvexQuery,
    Counts,
    EmpiricalOracle,
    FiniteMinimizationQuery,
    OracleHaltedError,
)
from adaproof.simulation import simulate
from adaproof.simulation.our_oracles import scenario_for
from adaproof.simulation.scenario import Request

PROMISED = """empirical splitting laplace gaussian truncated-gaussian amplified linf
corrected-gaussian pmw median exponential convex strongly-convex pmw-convex pmw-strongly-convex
thresholdout ladder guess-and-check"""
PROVED = [name for name in ORACLES if name not in ("empirical", "heuristic-thresholdout")]


def timed(names):
    """The oracles that learn or descend take seconds to plan and to play."""
    slow = [name for name in names if ORACLES[name].requires or "convex" in name]
    return [pytest.param(name, marks=[pytest.mark.slow] * (name in slow)) for name in names]


@cache
def scenario(name):
    """The oracle's own scenario, with the rows for a failure chance of 1e-9."""
    unset = dict.fromkeys(["attack", "rows", "queries", "tolerance", "noise", "table", "label"])
    return scenario_for(ORACLES[name], Request(name, confidence=1 - Fraction(1, 10**9), **unset))


def play(name, queries=None, **changes):
    played = replace(scenario(name), **changes)
    target = LoadedTarget(played.make_oracle, refusals=(), native=True)
    claim = replace(played.claim, queries=queries or played.claim.queries)
    (outcome,) = game.play_games(claim, played.setup, target, 1, np.random.default_rng(0))
    outcome.failed = outcome.error > claim.tolerance
    return outcome


class Middling:
    """Answers 1/2, the first candidate, or the centre of the ball."""

    def __init__(self, sample, rng):
        pass

    def answer(self, query):
        if isinstance(query, FiniteMinimizationQuery):
            return query.candidates[0]
        return np.zeros(query.dimension) if isinstance(query, ConvexQuery) else 1 / 2


def test_the_command_lists_every_oracle():
    listed = json.loads(CliRunner().invoke(main, ["oracles", "--json"]).stdout)
    assert {entry["name"] for entry in listed} >= set(PROMISED.split())
    assert all(entry["queries"] and entry["source"] and entry["guarantee"] for entry in listed)


@pytest.mark.parametrize("name", ["linf", "laplace", "gaussian", "subsampling", "ladder"])
def test_a_simulation_has_the_rows_of_the_plan(name):
    sizes = {"tolerance": 0.1, "queries": 10}
    assert simulate(name, trials=1, rng=0, **sizes).rows == plan(oracle=name, **sizes).rows


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize("name", timed(PROVED))
def test_each_oracle_meets_the_guarantee_that_it_shows(name):
    trial = play(name)
    assert "With confidence 99.9999999%" in scenario(name).guarantee
    assert "on the population" in scenario(name).guarantee
    assert not trial.failed
    assert trial.answered > (100 if ORACLES[name].may_halt else scenario(name).claim.queries - 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", timed(ORACLES))
def test_an_oracle_that_ignores_the_data_fails(name):
    queries = 4 if "convex" in name else None  # their errors are slow to estimate
    assert play(name, make_oracle=Middling, queries=queries).failed


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in ORACLES if "median" in name or "pmw" in name])
def test_an_oracle_that_never_leaves_its_uniform_guess_fails(name):
    def uniform(sample, rng):
        counts = np.diff(np.linspace(0, len(sample), len(sample.domain) + 1).astype(int))
        return EmpiricalOracle(Counts(sample.domain, counts), k=scenario(name).claim.queries)

    assert play(name, make_oracle=uniform, queries=4).failed


@pytest.mark.slow
@pytest.mark.parametrize("name", ["thresholdout", "heuristic-thresholdout", "guess-and-check"])
def test_an_oracle_that_trusts_its_training_rows_fails(name):
    def trusting(sample, rng):
        options = scenario(name).make_oracle.keywords
        return EmpiricalOracle(options["training"], k=options["k"])

    assert play(name, make_oracle=trusting).failed


@pytest.mark.slow
def test_a_halt_fails_the_trial_unless_the_guarantee_allows_it():
    class Halting(Middling):
        def answer(self, query):
            raise OracleHaltedError

    assert play("pmw", make_oracle=Halting).failed
    assert not play("thresholdout", make_oracle=Halting).failed


@pytest.mark.slow
def test_a_run_says_what_it_cannot_show():
    run = simulate("exponential", queries=2, rows="1e9", trials=1, rng=0)
    assert "tests the mechanism only" in " ".join(run.notes)
    assert "standard error of at most 0.0000633" in " ".join(run.notes)
    assert "nothing useful" in simulate("pmw", rows=100, queries=5, trials=1, rng=0).guarantee


def test_less_noise_is_reported_as_less_privacy():
    run = partial(simulate, "linf", rows=10_000, queries=10, trials=1, rng=0)
    quiet = run(noise="1e-4")
    assert quiet.parameters["scale"] == pytest.approx(1e-4)
    assert "epsilon = 1" in quiet.guarantee  # 1 / (rows * scale)
    silent = run(noise="1e-20")
    assert (silent.parameters["scale"], silent.bound) == (1e-20, None)
    assert "Private" not in silent.guarantee


@pytest.mark.false_alarm(1e-9)  # each mean is over 6 standard errors above its floor
@pytest.mark.parametrize(("attack", "least"), [("freedman", 0.04), ("fingerprinting", 0.3)])
def test_the_attack_overfits_plain_answers(attack, least):
    assert simulate("empirical", attack=attack, trials=3, rng=0).mean_last_error > least


def test_thresholdout_is_given_noise_at_which_freedmans_analyst_gets_answers():
    run = simulate("thresholdout", attack="freedman", trials=1, rng=0)
    assert run.parameters["scale"] < 0.01
    assert run.answered > 0.5
    assert "nothing useful" in run.guarantee


def test_a_guarantee_says_when_its_theorem_is_our_own():
    for oracle, is_ours in [("gaussian", True), ("laplace", True), ("splitting", False)]:
        run = simulate(oracle, queries=2, trials=1, rng=0)
        assert ("not peer reviewed" in run.guarantee) == is_ours
