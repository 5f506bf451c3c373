"""The gate's planner, against direct sums, the derivation and the gate itself."""

import json
import math
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from scipy.stats import binom

from adaproof import NoGuaranteeError, plan, plan_table
from adaproof.bounds.theorems.oracles.gate import gate_level
from adaproof.cli import main
from adaproof.holdout.inference import LabelledSample, Scored
from adaproof.holdout.metrics import find_metric
from adaproof.intervals.binomial import log_of, log_tail
from adaproof.intervals.sign_test import SignTest, smallest_gain, wins_needed
from adaproof.planning.gate import lowest_level
from adaproof.reference import GateOracle, Wallet
from tests.statistical.harness import FALSE_ALARM, verdicts

BETA, ACCURACY = Fraction(1, 20), find_metric("accuracy", None)


# From a separate calculation: the level, the points shown on 10,000 rows, and the rows that show
# 2 points, with the gate and with fresh blocks.
@pytest.mark.parametrize(
    ("tries", "passes", "level", "points", "rows", "fresh_rows"),
    [
        (1, 0, "2.5e-02", 0.64, 1035, 833),
        (10, 3, "1.5e-05", 1.13, 3141, 15_020),
        (100, 5, "5.5e-13", 1.77, 7761, 215_300),
        (1000, 10, "6.4e-30", 2.65, 18_000, 2_797_000),
    ],
)
def test_known_plans(tries, passes, level, points, rows, fresh_rows):
    given = {"queries": tries, "passes": passes, "disagreement": "5%"}
    found = plan(kind="gate", gain=0.02, **given)
    assert f"{float(found.level):.1e}" == level
    assert (found.rows, found.fresh_rows) == pytest.approx((rows, fresh_rows), rel=0.01)
    assert 100 * plan(kind="gate", rows=10_000, **given).gain == pytest.approx(points, rel=0.01)


@pytest.mark.parametrize(("tries", "passes"), [(1, 0), (10, 3), (1000, 10)])
def test_the_level_is_that_of_the_derivation(tries, passes):
    derived = gate_level.at(beta=BETA, k=tries, passes=passes)["level"].upper
    assert 0 <= 1 - Fraction(lowest_level(BETA, tries, passes)) / derived < 1e-11


@pytest.mark.parametrize("passes", range(8))
def test_no_try_is_tested_below_the_planned_level(passes):
    levels = []
    for answers in product((False, True), repeat=6):
        wallet = Wallet.holding(BETA)
        for passed in (*answers, False):
            if wallet.passes <= passes:
                levels.append(wallet.level())
            wallet = wallet.after(passed)
    assert 0 <= 1 - lowest_level(BETA, 7, passes) / min(levels) < 1e-11


@pytest.mark.parametrize("level", ["0.025", "1e-30", "1e-400"])
def test_the_wins_needed_are_those_of_the_real_test(level):
    log_level = log_of(Decimal(level))
    first = math.ceil(-log_level / math.log(2))
    for count, wins in enumerate(wins_needed(first, 1500, log_level).tolist(), first):
        assert log_tail(wins, count, 0.5) <= log_level < log_tail(wins - 1, count, 0.5)


@pytest.mark.parametrize(("disagreement", "gain"), [(0.3, 0.2), (1.0, 0.3), (0.1, 0.1)])
def test_the_power_is_the_sum_over_all_samples(disagreement, gain):
    counts, wins = np.ogrid[:81, :81]
    chances = binom.pmf(counts, 80, disagreement)
    chances = chances * binom.pmf(wins, counts, (1 + gain / disagreement) / 2)
    expected = chances[binom.sf(wins - 1, counts, 0.5) <= 0.01].sum()
    assert SignTest(80, disagreement, math.log(0.01)).power(gain) == pytest.approx(expected)


def better(rows, level):
    return Scored(ACCURACY, LabelledSample(np.ones(len(rows))), *rows.T).shows(0, level)


def passes_of_the_last_try(rows, games):
    """Three claims pass and six fail, and the tenth model is better by 2 points."""
    rng, kinds, passed = np.random.default_rng(0), np.array([(1, 0), (0, 1), (1, 1)]), 0
    for _ in range(games):
        sample = kinds[rng.choice(3, rows, p=[0.035, 0.015, 0.95])]
        gate = GateOracle(sample, wallet=Wallet.holding(BETA))
        for shown in rng.permutation(9) < 3:
            gate.answer(lambda rows, level, shown=shown: shown)
        passed += gate.answer(better)
    return passed


@pytest.mark.slow
@verdicts(1)
def test_the_gate_has_the_planned_power():
    rows, games = plan(kind="gate", queries=10, passes=3, gain=0.02, disagreement=0.05).rows, 2500
    low, high = binom.interval(1 - FALSE_ALARM, games, 0.8)
    assert low <= passes_of_the_last_try(rows, games) <= high
    assert passes_of_the_last_try(round(0.8 * rows), games) < low, "too few rows are noticed"


def test_solving_for_the_gain_inverts_solving_for_the_rows():
    given = {"queries": 30, "passes": 4, "disagreement": 0.2, "power": 0.9, "confidence": 0.99}
    gain = plan(kind="gate", rows=5000, **given).gain
    assert 4990 <= plan(kind="gate", gain=gain, **given).rows <= 5000


def test_a_level_below_the_smallest_float_is_kept():
    found = plan(kind="gate", queries=2000, gain=0.02, disagreement=0.05)
    assert 0 < Decimal(json.loads(json.dumps(found.as_dict()))["level"]) < Decimal("1e-600")
    assert "7.76e-606" in str(found)


@pytest.mark.parametrize("rows", [0, 1, 100])
def test_too_few_rows_show_no_gain(rows):
    assert smallest_gain(rows, 0.025) is None


@pytest.mark.parametrize(
    ("changes", "error", "message"),
    [
        ({"gain": None}, ValueError, "exactly one of rows and gain"),
        ({"rows": 100}, ValueError, "exactly one of rows and gain"),
        ({"disagreement": None}, ValueError, "needs queries.*and disagreement"),
        ({"gain": 2}, ValueError, "as a share such as 0.02"),
        ({"gain": 0.1}, NoGuaranteeError, "at most the disagreement"),
        ({"tolerance": 0.1}, ValueError, "tolerance does not apply to a gate"),
        (
            {"kind": "mean", "disagreement": None},
            ValueError,
            "gain does not apply to the kind 'mean'",
        ),
        ({"kind": "difference"}, ValueError, "gain does not apply to the kind 'difference'"),
        ({"sd": 0.1}, ValueError, "sd does not apply to a gate"),
        ({"power": 80}, ValueError, "power must be"),
        ({"queries": "1e9"}, ValueError, "at most 100,000"),
        ({"gain": "1e-7"}, NoGuaranteeError, "over 100 million rows"),
        ({"gain": None, "rows": 100}, NoGuaranteeError, "100 rows can show no gain.*needs 4"),
    ],
)
def test_bad_requests_are_refused(changes, error, message):
    with pytest.raises(error, match=message):
        plan(**{"kind": "gate", "queries": 10, "gain": 0.02, "disagreement": 0.05, **changes})


def test_the_command_solves_for_either():
    asked = "plan --kind gate --queries 1 --passes 0 --disagreement 5% --json"
    for given, solved in [("--gain 0.02", {"rows": 1035}), ("--rows 1e4", {"gain": 0.006355})]:
        printed = json.loads(CliRunner().invoke(main, f"{asked} {given}").stdout)
        assert printed.items() >= {"level": 0.025, **solved}.items()


def test_one_odd_cell_does_not_spoil_a_table():
    table = plan_table(queries=[3, 50], passes=5, gain=[0.02, 0.1], disagreement=0.05).to_frame()
    assert table["feasible"].tolist() == [True, False, True, False]
    assert table["passes"][[0, 2]].tolist() == [2, 5]
    assert "at most the disagreement" in table["reason"][1]


def test_the_paragraph_gives_the_stakes_and_the_limits_of_the_power():
    found = plan(queries=10, gain=0.02, disagreement=0.05)
    assert "(earlier passes + 1/2) / (earlier tests + 1)" in found.methods()
    assert "fixed in advance" in found.methods()
    assert "not steered" in " ".join(str(found).split())
