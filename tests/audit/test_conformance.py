import json
import math
from functools import partial

import numpy as np
import pytest
from scipy.stats import binom

from adaproof.audit import TargetError, Verdict, adapt, audit_conformance, replay
from adaproof.audit.conformance import noise
from adaproof.audit.conformance.session import Session
from adaproof.audit.conformance.specifications import EXACT_POINTS, Comparison, Thresholdout
from adaproof.reference import HeuristicThresholdoutOracle, LadderOracle, ThresholdoutOracle
from tests.audit import holdouts as own
from tests.audit.holdouts import BUDGET, SIGMA, STEP, T

SURE = {"audit_confidence": "0.999999999", "rng": 0}
PROVED = {"threshold": T, "scale": SIGMA, "budget": BUDGET}
SCIENCE = {"specification": "science", "threshold": T, "scale": SIGMA}
LADDER = {"specification": "ladder", "step": STEP}
FEW = {"trials": 500}


def pair(code=own.Holdout, **faults):
    return adapt(code, "value-pair", arguments=faults)


def vectors(code, **faults):
    return adapt(code, "value-vectors", arguments=faults)


def board(**faults):
    return adapt(own.Board, "score", arguments=faults)


def reference(oracle, **parameters):
    def make(training, holdout, rng):
        return oracle(holdout, k=10**6, training=training, threshold=T, rng=rng, **parameters)

    return adapt(make)


FAITHFUL = {
    "twin": (pair(), PROVED),
    "twin-with-budget-1": (pair(budget=1), PROVED | FEW | {"budget": 1}),
    "twin-that-clips": (
        pair(own.Clipping, scales=(0.1, 0.2, 0.05)),
        PROVED | {"scale": 0.05, "trials": 2000},
    ),
    "twin-with-batches": (vectors(own.Batching), PROVED | FEW),
    "twin-of-science": (pair(own.science), SCIENCE | {"trials": 2000}),
    "unchecked-but-in-range": (pair(checks_range=False), PROVED | FEW | {"in_range_only": True}),
    "reference": (
        reference(ThresholdoutOracle, scale=SIGMA, updates=BUDGET),
        PROVED | {"trials": 1000},
    ),
    "reference-heuristic": (reference(HeuristicThresholdoutOracle, sigma=SIGMA), SCIENCE | FEW),
    "ladder": (board(), LADDER),
    "ladder-uneven-step": (
        board(step=0.03, sign=-1),
        LADDER | {"step": 0.03, "higher_is_better": True},
    ),
    "leaderboard": (adapt(own.leaderboard, "leaderboard"), LADDER | {"rows": 1000}),
    "accuracy-leaderboard": (
        adapt(own.leaderboard, "accuracy-leaderboard", arguments={"accuracy": True, "sign": -1}),
        LADDER | {"higher_is_better": True},
    ),
    "reference-ladder": (partial(LadderOracle, k=100, levels=50), LADDER),
    "reference-ladder-of-scores": (
        partial(LadderOracle, k=100, levels=7, maximize=True),
        LADDER | {"step": "1/7", "higher_is_better": True},
    ),
}

GAUSSIAN = "answer-noise-family comparison-noise-family"
AS_IN_SCIENCE = f"{GAUSSIAN} comparison-noise-scale no-threshold-noise no-budget"

# Rewrites of what public implementations do.
PUBLIC = {
    "science-supplement": (
        pair(own.unchecked_science),
        PROVED | {"trials": 2000},
        f"{AS_IN_SCIENCE} nan unbounded-values",
    ),
    "arrays-overwritten": (
        vectors(own.overwriting_a_copy),
        SCIENCE | FEW,
        "integer-inputs nan unbounded-values",
    ),
    "default-threshold-of-1": (
        vectors(own.overwriting_a_copy, width=1),
        SCIENCE | {"trials": 4000, "in_range_only": True},
        "threshold answer-noise-scale integer-inputs",
    ),
    "state-with-scales-over-root-2": (
        adapt(own.counting_state, "state", state=0),
        PROVED,
        "answer-noise-scale comparison-noise-scale no-threshold-noise no-budget",
    ),
    "budget-checked-per-batch": (
        vectors(own.CheckingOncePerBatch),
        PROVED,
        "threshold-redrawn-every-query batch-budget",
    ),
    "noise-recycled": (vectors(own.recycling_noise), SCIENCE | FEW, "batch-noise-reused"),
    "batch-padded": (
        vectors(own.recycling_noise, samples=300, pads=True),
        SCIENCE | FEW,
        "batch-size",
    ),
    "nan-becomes-0": (pair(own.ZeroForNan), PROVED | FEW, "nan"),
    "seeded-by-name": (pair(own.Seeded), PROVED | FEW, "replayed-seed"),
    "stateless": (
        pair(redraw="query", budget=math.inf),
        PROVED,
        "threshold-redrawn-every-query no-budget",
    ),
    "one-crossing-too-many": (pair(budget=BUDGET + 1), PROVED | FEW, "budget-edge"),
    "multiplied": (pair(own.Multiplying), PROVED | FEW, "answer-noise-multiplied"),
    "gaussian-slides": (pair(family="normal"), PROVED, GAUSSIAN),
    "ladder-in-digits": (board(rounded=lambda score: round(score, 3)), LADDER, "rounding"),
    "ladder-upward-unrounded": (board(sign=-1, rounded=float), LADDER, "direction rounding"),
}

SINGLE = {
    "no-threshold-noise": (pair(scales=(0, 4 * SIGMA, SIGMA)), PROVED),
    "threshold-never-redrawn": (pair(redraw="never"), PROVED),
    "threshold-noise-scale": (pair(scales=(4 * SIGMA, 4 * SIGMA, SIGMA)), PROVED),
    "comparison-noise-scale": (pair(scales=(2 * SIGMA, 3 * SIGMA, SIGMA)), PROVED),
    "threshold-noise-added": (
        pair(family="normal", scales=(SIGMA,) * 3, budget=math.inf),
        SCIENCE | {"trials": 2000},
    ),
    "threshold": (pair(threshold=0.06), PROVED | {"trials": 2000}),
    "answer-noise-scale": (pair(scales=(2 * SIGMA, 4 * SIGMA, 4 * SIGMA)), PROVED | FEW),
    "no-answer-noise": (pair(scales=(2 * SIGMA, 4 * SIGMA, 0)), PROVED | FEW),
    "answer-centre": (pair(own.Biased), PROVED | FEW),
    "answer-noise-reused": (pair(own.ReusingNoise, budget=9), PROVED | FEW | {"budget": 9}),
    "direction": (pair(own.OneSided), PROVED | FEW),
    "budget-edge": (pair(own.FallingBackOnTraining), PROVED | FEW),
    "budget-counts-queries": (pair(own.ChargingEveryQuery), PROVED | FEW),
    "budget-refilled": (pair(own.Refilling), PROVED | FEW),
    "early-refusal": (pair(family="normal", scales=(0, SIGMA, SIGMA)), SCIENCE | FEW),
    "training-value": (
        pair(own.NoisyTraining, family="normal", scales=(0, SIGMA, SIGMA), budget=math.inf),
        SCIENCE | FEW,
    ),
    "step": (board(step=0.05), LADDER),
    "margin": (board(margin=0), LADDER),
    "rounding": (board(rounded=lambda score: math.floor(score / STEP) * STEP), LADDER),
    "unrounded-best": (board(remembers_rounded=False), LADDER),
    "rejected-score-shown": (board(shows_rejected=True), LADDER),
    "first-score": (board(best=1), LADDER),
    "update-rule": (board(margin=1.3), LADDER),
    "not-deterministic": (board(rounded=lambda score: score + np.random.normal(0, 0.01)), LADDER),
    "unbounded-values": (board(checks_range=False), LADDER),
}
FAULTY = PUBLIC | {name: (*case, name) for name, case in SINGLE.items()}
FAULTY["one-crossing-too-few"] = (pair(budget=1), PROVED | FEW | {"budget": 2}, "budget-edge")
FAULTY["accuracy-for-loss"] = (
    adapt(own.leaderboard, "leaderboard", arguments={"accuracy": True, "sign": -1}),
    LADDER,
    "direction",
)
FAULTY["board-poisoned"] = (
    adapt(lambda: (lambda seen: lambda score: seen.append(score) or np.min(seen))([]), "score"),
    LADDER,
    "rounding margin nan unbounded-values",
)


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize("name", FAITHFUL)
def test_a_faithful_implementation_is_not_flagged(name):
    target, specification = FAITHFUL[name]
    report = audit_conformance(target, **specification, **SURE)
    assert report.verdict is Verdict.NOTHING_FOUND, report
    assert "could not have seen" in str(report)


@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize("name", FAULTY)
@pytest.mark.slow
def test_each_deviation_is_named_and_no_other(name):
    target, specification, names = FAULTY[name]
    report = audit_conformance(target, **specification, **SURE)
    assert set(report.deviations) == set(names.split()), report
    assert report.verdict is Verdict.DEVIATION
    assert not report.violation


@pytest.mark.slow
@pytest.mark.false_alarm(2e-9)
def test_a_witness_replays_on_the_fault_and_not_on_its_repair(tmp_path):
    report = audit_conformance(pair(budget=4), **PROVED, **FEW, **SURE)
    assert json.loads(json.dumps(report.to_json(), allow_nan=False))["false_alarm_rate"] == 1e-9
    report.witness.save(path := tmp_path / "witness.json")
    assert list(replay(path, pair(budget=4), **SURE).deviations) == ["budget-edge"]
    assert replay(path, pair(), **SURE).verdict is Verdict.NOTHING_FOUND
    damaged = report.witness.to_json() | {"specification": {"name": "ladder", "step": 7}}
    with pytest.raises(ValueError, match="damaged: step must be"):
        replay(damaged, pair())


def test_the_distribution_of_runs_agrees_with_a_closed_form():
    # For Laplace noises of scales 4 and 2, P(sum > x) = (16 exp(-x/4) - 4 exp(-x/2)) / 24, and at
    # the threshold itself two queries both stay below with chance 1/4 + 1/24.
    comparison = Comparison("Laplace", 10, 4, 2, "crossing")
    assert comparison.crossing_probability(6) == pytest.approx(
        (16 / math.e - 4 / math.e**2) / 24, abs=1e-6
    )
    (probabilities,) = comparison.run_probabilities(np.array([10.0]), 1, EXACT_POINTS)
    assert probabilities[2:].sum() == pytest.approx(1 / 4 + 1 / 24, abs=1e-6)


def test_the_test_of_fit_keeps_its_level_exactly():
    probabilities, alternatives = (
        np.array([[0.3, 0.7]]),
        [np.array([[p, 1 - p]]) for p in (0.2, 0.4)],
    )
    refuted = [
        hits
        for hits in range(101)
        if noise.rejects_fit(np.array([[hits, 100 - hits]]), probabilities, alternatives, 0.05)
    ]
    assert binom.pmf(refuted, 100, 0.3).sum() <= 0.05
    assert binom.pmf(refuted, 100, 0.55).sum() > 0.95


@pytest.mark.parametrize("clipped", [False, True])
def test_each_set_of_bins_gets_half_of_the_error(monkeypatch, clipped):
    levels = []
    monkeypatch.setattr(noise, "rejects_fit", lambda *arguments: levels.append(arguments[-1]))
    answers = [[one] for one in np.linspace(0.9, 1 if clipped else 0.99, 100)]
    session = Session(runner=None, rows=100, trials=500, error=0.05)
    noise.check_noise(session, Thresholdout(T, SIGMA, BUDGET, 100), {noise.UP: answers}, 0.02)
    assert (levels, bool(session.notes)) == ([0.01], clipped)


@pytest.mark.parametrize("in_range_only", [False, True])
def test_the_false_alarm_rate_states_its_condition(in_range_only):
    report = audit_conformance(board(step=2 * STEP), **LADDER, in_range_only=in_range_only)
    assert "never differs" in str(report)
    assert ("refuses or clips" in str(report)) != in_range_only


def test_a_witness_whose_flag_became_text_is_refused():
    document = audit_conformance(board(step=2 * STEP), **LADDER).witness.to_json()
    with pytest.raises(ValueError, match="damaged: in_range_only must be True or False"):
        replay(document | {"in_range_only": "false"}, board())


def test_one_object_shared_by_all_games_gets_no_verdict():
    shared = own.Holdout(np.random.default_rng(0))
    with pytest.raises(TargetError, match="start afresh"):
        audit_conformance(pair(shared.query), **PROVED, **FEW)


@pytest.mark.slow
def test_code_that_cannot_run_gets_no_verdict(tmp_path):
    with pytest.raises(TargetError, match=r"no answer.*unexpected keyword argument 'limit'"):
        audit_conformance(pair(limit=3), **PROVED, **FEW)
    (old := tmp_path / "old.py").write_text('print "Python 2"\n')
    with pytest.raises(TargetError, match=r"cannot import.*SyntaxError"):
        audit_conformance(pair(f"{old}:thresholdout"), **PROVED, **FEW)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"threshold": T, "scale": SIGMA}, "give budget"),
        (SCIENCE | {"budget": 3}, "leave out budget"),
        (PROVED | {"higher_is_better": True}, "leave out higher is better"),
        (PROVED | {"specification": "sparse"}, "must be one of"),
        (PROVED | {"scale": 0}, "scale must be at least"),
        (PROVED | {"threshold": 1}, "seldom cross"),
        (PROVED | {"budget": "1e9"}, "at most 100,000"),
        (PROVED | {"trials": 10}, "at least 500"),
        (LADDER | {"rows": 50}, "at least 200 rows"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        audit_conformance(pair(), **options)
