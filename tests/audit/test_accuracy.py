import json
import math
from functools import partial
from itertools import count

import numpy as np
import pytest

import adaproof
from adaproof.audit import (
    TargetError,
    Verdict,
    accuracy,
    adapt,
    audit_accuracy,
    audit_conformance,
    fixed_seeds,
    replay,
)
from adaproof.bench.game import AccuracyClaim
from adaproof.bench.runner import Runner
from adaproof.reference import BoundedCensor, EmpiricalOracle, LadderOracle
from tests.audit import holdouts

SURE = {"audit_confidence": "0.999999999", "rng": 0}
# Exact answers to a fixed list of 16 queries on 400 rows are within 0.1 with chance 98.9%.
CLAIM = {"rows": 400, "queries": 16, "tolerance": 0.1, "trials": 30}
LOOSE = {"rows": 2000, "queries": 4, "tolerance": 0.45, "trials": 20}


def exact(sample):
    return lambda query: query(sample).mean()


def stopping(how):
    def make(sample):
        turns = count()
        return lambda query: query(sample).mean() if next(turns) < 3 else how()

    return make


@pytest.fixture(scope="module")
def refuted():
    return audit_accuracy(exact, **CLAIM, **SURE)


def test_exact_answers_fail_by_overfitting_and_not_by_noise(refuted):
    assert refuted.verdict is Verdict.VIOLATION
    assert min(refuted.mean_overfitting, refuted.tolerance_lower_bound) > 0.1
    assert refuted.mean_noise < 1e-12
    assert refuted.answered_share == 1
    assert json.loads(json.dumps(refuted.to_json(), allow_nan=False))["trials"] == 30


def test_loud_noise_fails_by_noise_and_not_by_overfitting():
    def loud(sample, rng):
        return lambda query: query(sample).mean() + rng.normal(0, 0.2)

    report = audit_accuracy(loud, **CLAIM, **SURE)
    assert report.violation
    assert report.mean_noise > 0.2 > 0.1 > report.mean_overfitting


def test_a_claim_of_mean_error_is_refuted():
    report = audit_accuracy(exact, **CLAIM | {"tolerance": 0.08}, mean_error=True, **SURE)
    assert report.violation
    assert report.tolerance_lower_bound < report.mean_worst_error
    assert "mean of the largest error is at least" in str(report)


def test_an_oracle_that_ignores_its_sample_is_refuted():
    assert audit_accuracy(lambda sample: lambda query: 0.5, **CLAIM, **SURE).violation


@pytest.mark.false_alarm(1e-9)
def test_repeats_expose_a_value_pair_that_the_textbook_attack_does_not():
    def make(rng):
        """It goes wrong only once it has seen one value seven times."""
        seen = []
        return lambda train, holdout: (
            seen.append(holdout) or holdout + rng.normal(0, 0.001) + (seen.count(holdout) > 6)
        )

    target, claim = adapt(make, "value-pair"), LOOSE | {"queries": 12}
    assert audit_accuracy(target, **claim, **SURE).violation
    assert not audit_accuracy(target, **claim, attack="boosting", **SURE).violation


@pytest.mark.slow
def test_averaging_defeats_a_thresholdout_with_no_budget():
    claim = {"rows": 200, "queries": 200, "tolerance": 0.15, "trials": 15}
    target = adapt(holdouts.science, "value-pair")
    report = audit_accuracy(target, **claim, attack="averaging", **SURE)
    assert report.violation
    assert report.mean_overfitting > 3 * report.mean_noise


@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize(
    "options",
    [
        {"method": "forecaster"},
        {"method": "splitting"},
        {"method": "tail-monitor"},
        {"mean_error": True},
        {"method": "ladder", "lower_is_better": True},
        {"kind": "sensitive", "delta_n": 1},
        {"kind": "minimization", "delta_n": 1, "candidates": 7},
    ],
    ids=str,
)
@pytest.mark.slow
def test_a_certified_oracle_at_its_planned_rows_is_not_flagged(options):
    study = adaproof.plan(tolerance=0.2, queries=8, **options)
    report = audit_accuracy(
        study.make_oracle,
        rows=study.rows,
        queries=8,
        tolerance=0.2,
        mean_error="mean_error" in options,
        kind="lowest" if study.method == "ladder" else options.get("kind", "statistical"),
        query_rows=study.parameters.get("query_rows"),
        trials=30,
        **SURE,
    )
    assert report.verdict is Verdict.NOTHING_FOUND, str(report)
    assert report.answered_share == 1
    assert "could not have seen" in str(report)


@pytest.mark.parametrize(("kind", "tolerance"), [("sensitive", 0.08), ("minimization", 0.02)])
@pytest.mark.slow
def test_exact_answers_to_other_kinds_of_query_are_refuted(kind, tolerance):
    claim = CLAIM | {"tolerance": tolerance}
    assert audit_accuracy(partial(EmpiricalOracle, k=16), **claim, kind=kind, **SURE).violation


def test_an_answer_that_is_no_candidate_fails():
    report = audit_accuracy(lambda sample: lambda query: 7, **LOOSE, kind="minimization", **SURE)
    assert "is no candidate" in report.witness.body["example"]


@pytest.mark.false_alarm(1e-9)
@pytest.mark.slow
def test_a_leaderboard_is_held_to_the_best_so_far():
    study = adaproof.plan(method="ladder", tolerance=0.2, queries=8)
    ladder = partial(LadderOracle, k=8, levels=study.parameters["levels"], maximize=True)
    claim = {"rows": study.rows, "queries": 8, "tolerance": 0.2, "trials": 20}
    assert not audit_accuracy(ladder, **claim, kind="highest", **SURE).violation
    assert audit_accuracy(ladder, **claim, kind="lowest", **SURE).violation


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["lowest", "highest"])
def test_the_staircase_overfits_a_leaderboard_with_no_step(kind):
    stairs = "falling-staircase" if kind == "lowest" else "rising-staircase"
    exact_board = {"sign": 1 if kind == "lowest" else -1, "margin": 0, "rounded": float}
    target = adapt(holdouts.Board, "score", arguments=exact_board)
    claim = {"rows": 200, "queries": 100, "tolerance": 0.15, "trials": 15}
    assert audit_accuracy(target, **claim, kind=kind, attack=stairs, **SURE).violation


@pytest.mark.parametrize("how", [lambda: None, lambda: math.nan, lambda: math.inf, lambda: 1 / 0])
def test_no_answer_before_the_last_query_fails_the_game(how):
    report = audit_accuracy(stopping(how), **LOOSE, **SURE)
    assert (report.violation, report.failures, report.answered_share) == (True, 20, 3 / 4)
    assert "--may-halt-after" in str(report)
    json.dumps(report.to_json(), allow_nan=False)


@pytest.mark.false_alarm(1e-9)
def test_a_halting_rule_excuses_only_the_halts_that_it_allows():
    target = stopping(lambda: None)
    assert not audit_accuracy(target, **LOOSE, may_halt_after=3, **SURE).violation
    assert audit_accuracy(target, **LOOSE, may_halt_after=4, **SURE).violation


def censor(sample, cut=0.75, c=2, size=abs, stars=True):
    tops = 0

    def answer(query):
        nonlocal tops
        if stars and tops >= c:
            return None
        far = bool(size(query(sample)) > cut * 0.4)
        tops += far
        return far

    return answer


# Theorem 3.7 asks for 8 / 0.4^2 * (log(2 / 0.05) + 3 log(9)) = 514.04 rows.
CENSOR = {"kind": "censor", "rows": 515, "queries": 8, "tolerance": 0.4, "tops": 2, "trials": 30}


@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize("target", [censor, partial(BoundedCensor, alpha=0.4, c=2, k=8)])
def test_a_sound_censor_is_not_flagged(target):
    assert audit_accuracy(target, **CENSOR, **SURE).verdict is Verdict.NOTHING_FOUND


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "account"),
    [
        ({"cut": 0.5}, "within half the threshold"),
        ({"cut": 1}, "beyond the threshold"),
        ({"size": float}, "beyond the threshold"),
        ({"c": 1}, "before the last top"),
        ({"stars": False}, "after the last top"),
    ],
)
def test_each_clause_of_a_censor_is_checked(fault, account):
    report = audit_accuracy(partial(censor, **fault), **CENSOR, **SURE)
    assert account in report.witness.body["example"]
    assert replay(report.witness.to_json(), partial(censor, **fault), **SURE).violation


@pytest.mark.false_alarm(1e-9)
def test_a_witness_replays_on_the_fault_and_not_on_a_repair(refuted, tmp_path):
    refuted.witness.save(path := tmp_path / "witness.json")
    again = replay(path, exact, calls=20, **SURE | {"rng": 1})
    assert (again.violation, again.trials, again.adversary) == (True, 20, refuted.adversary)

    domain = np.arange(refuted.witness.body["adversary"]["domain"])
    weights = (domain + 1.0) ** -refuted.witness.body["adversary"].get("skew", 0)

    def all_knowing(sample, rng):
        return lambda query: np.average(query(domain), weights=weights) + rng.uniform(0, 0.01)

    assert replay(path, all_knowing, **SURE).verdict is Verdict.NOTHING_FOUND


@pytest.mark.parametrize(
    "damage",
    [
        {"adversary": {"type": "attack", "name": "os.system", "domain": 2}},
        {"adversary": {"type": "attack", "name": "sweep", "domain": 10**12}},
        {"adversary": {"type": "censor-attack", "probes_at": 1, "votes_at": 1}},
        {"adversary": []},
        {"claim": {"rows": 1}},
        {"trials": -1},
    ],
)
def test_a_damaged_witness_is_refused(refuted, damage):
    with pytest.raises(ValueError, match="damaged"):
        replay(refuted.witness.to_json() | damage, exact)


def test_the_games_that_are_judged_are_new(monkeypatch):
    samples, judge = [], accuracy._Audit.judge

    def remembering(sample):
        samples.append(sample.tobytes())
        return exact(sample)

    monkeypatch.setattr(
        accuracy._Audit, "judge", lambda *given: samples.append(None) or judge(*given)
    )
    audit_accuracy(remembering, **LOOSE, rng=0)
    judged = samples[samples.index(None) + 1 :]
    assert len(set(judged) - set(samples[: -len(judged)])) == len(judged) == 20


@pytest.mark.parametrize("per_query", [False, True])
def test_a_replayed_seed_never_gets_nothing_found(per_query):
    def seeded(sample):
        kept = np.random.default_rng(1)
        noise = lambda: (np.random.default_rng(1) if per_query else kept).normal(0, 0.01)  # noqa: E731
        return lambda query: query(sample).mean() + noise()

    with pytest.raises(TargetError, match="replays one seed"):
        audit_accuracy(seeded, **LOOSE, **SURE)


@pytest.mark.parametrize(
    ("claim", "answer", "by_rule"),
    [
        ({"kind": "minimization"}, lambda query, rng: rng.choice(query.candidates), range(6)),
        (
            {"kind": "censor", "tops": 4},
            lambda query, rng: rng.random() < 0.5,
            [True] + [False] * 5,
        ),
    ],
)
def test_a_replayed_seed_shows_in_how_ties_are_broken(claim, answer, by_rule):
    def oracle(sample, rng):
        return partial(answer, rng=rng)

    def seeded(sample):
        return oracle(sample, np.random.default_rng(1))

    def deterministic(sample):
        answers = iter(by_rule)
        return lambda query: next(answers)

    sizes = {"rows": 100, "queries": 6, "tolerance": 0.2, "confidence": 0.95}
    for target in (oracle, seeded, deterministic):
        with Runner(target, fixed_seeds.GAMES, rng=0) as runner:
            replays = fixed_seeds.replays_noise(runner, AccuracyClaim(**sizes | claim))
        assert replays == (target is seeded)


def test_a_budget_shared_between_games_gets_no_verdict():
    turns = count()

    def shared(sample):
        return lambda query: query(sample).mean() if next(turns) < 4 else None

    with pytest.raises(TargetError, match="start afresh"):
        audit_accuracy(shared, **LOOSE, **SURE)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tolerance": 0}, "tolerance must be at least"),
        ({"confidence": 95}, "did you mean 0.95"),
        ({"confidence": 0.9, "mean_error": True}, "leave one of them out"),
        ({"rows": "1e9"}, "at a smaller size"),
        ({"kind": "mean"}, "kind must be one of"),
        ({"kind": "censor"}, "go together"),
        ({"attack": "guess"}, "attack must be one of"),
        ({"attack": "boosting", "kind": "sensitive"}, "choose one of correlation, digits"),
        ({"attack": "boosting", "kind": "censor", "tops": 2}, "attacks of its own"),
        ({"query_rows": 5}, "only to sensitive"),
        ({"trials": 2, "confidence": 0.5}, "no target, however bad"),
    ],
)
def test_bad_claims_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        audit_accuracy(exact, **CLAIM | options)


@pytest.mark.slow
@pytest.mark.parametrize(("seed", "scale"), [(7, 0.01), (None, 0.01), (7, 0)])
def test_a_seed_fixed_on_import_gets_a_note_if_it_makes_noise(seed, scale, tmp_path):
    (file := tmp_path / "target.py").write_text(
        f"import numpy as np\nRNG = np.random.default_rng({seed})\n"
        f"def f(train, holdout): return holdout + RNG.normal(0, {scale})"
    )
    target = adapt(f"{file}:f", "value-pair")
    sizes = {"rows": 50, "queries": 3, "tolerance": 0.9, "attack": "sweep", "trials": 5}
    for report in (
        audit_accuracy(target, **sizes, rng=0),
        audit_conformance(target, "science", threshold=0.04, scale=0.01, trials=500, rng=0),
    ):
        assert ("seed is fixed on import" in str(report)) == bool(seed and scale)
