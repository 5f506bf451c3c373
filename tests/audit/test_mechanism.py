"""The tests of power are seeded regression tests, on faults far above what the calls can show."""

import math
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from adaproof.audit import Verdict, audit_mechanism, replay
from adaproof.audit.privacy import event_search
from adaproof.audit.privacy.learners import value_learners
from adaproof.audit.privacy.neighbours import Pair
from adaproof.audit.privacy.output_events import SUMMARIES, Curve, Table, Views, evaluate
from adaproof.audit.privacy.outputs import encode, encode_batch, flatten
from tests.audit.mechanisms import EPSILON, THIRTEEN, laplace

SURE = "0.999999999"
audit = partial(audit_mechanism, epsilon=1, calls=6000, rng=0)


def audit_case(case, **options):
    shape = {"length": case.length, "neighbours": case.neighbours}
    return audit(case.mechanism, epsilon=EPSILON, **shape, **options)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("histogram 2", 5000),
        ("noisy max 4", 3e5),
        ("sparse vector 5", 5000),
        ("sparse vector 6", 3e5),
    ],
)
def test_faulty_mechanisms_are_refuted(name, calls):
    report = audit_case(THIRTEEN[name], calls=calls)
    assert report.violation
    assert np.abs(np.subtract(*report.witness.body["inputs"])).max() == 1


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize("name", [name for name, case in THIRTEEN.items() if not case.faulty])
def test_correct_mechanisms_are_not(name):
    report = audit_case(THIRTEEN[name], calls=50_000, audit_confidence=SURE)
    assert (report.verdict, report.witness) == (Verdict.NOTHING_FOUND, None)
    assert "Nothing found in 50,000 calls" in str(report)
    assert "could not have seen" in str(report)


@pytest.mark.false_alarm(1e-9)
def test_the_bound_rests_on_fresh_runs_alone():
    """This target leaks everything while the search lasts, and nothing afterwards."""
    made = []

    def reformed(values, rng):
        made.append(values)
        return rng.random() + (100 * values[0] if len(made) < 2400 else 0)

    report = audit(reformed, pair=([0], [1]), audit_confidence=SURE)
    assert report.epsilon_lower_bound == 0
    assert report.calls == len(made) == 6000


def test_a_race_is_won_by_a_sure_leak_and_not_by_a_lucky_rare_event(monkeypatch):
    lucky, sure = Pair.read([[0], [1]], None), Pair.read([[1], [2]], None)
    periods = {lucky: [1000, 10_000], sure: [15, 50]}  # between two hits, on each input

    def draw(pairs, each):
        hits = (np.arange(1, each + 1)[:, None] % periods[pair] == 0 for pair in pairs)
        return [encode_batch(one.ravel(), 2 * each) for one in hits]

    sampler, test = SimpleNamespace(draw=draw, dropped=[]), event_search.FinalTest(10**6, 0, 0.05)
    search = event_search.EventSearch(sampler, value_learners, test, epsilon=1)
    assert search.best([lucky, sure], 80_000, 1).experiment == sure
    monkeypatch.setattr(event_search, "_ENOUGH_FOR_CAUTION", math.inf)
    assert search.best([lucky, sure], 80_000, 1).experiment == lucky


def gaussian(values, rng, size, sigma):
    return values[0] + rng.normal(scale=sigma, size=size)


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
def test_delta_is_allowed_for():
    """Sigma = 1 is just enough for (1, 0.127)."""
    sure = partial(audit, calls=1e5, audit_confidence=SURE)
    assert sure(partial(gaussian, sigma=1), delta=1e-5).violation
    assert not sure(partial(gaussian, sigma=1), delta=0.127).violation


def reveals_after_noes(values, rng):
    answers = []
    for value in values:
        if (noisy := value + rng.laplace(scale=0.3)) > 1.5:
            return [*answers, noisy]
        answers.append(False)
    return answers


def thin(values, rng):
    return values[0] + rng.laplace(scale=0.25)


def yields_then_raises(values, rng):
    yield 1
    yield 1 / int(thin(values, rng) > 1.5)


OUTPUTS = {
    "ragged": reveals_after_noes,
    "text": lambda values, rng: "high" if thin(values, rng) > 1.5 else "low",
    "number as text": lambda values, rng: f"{thin(values, rng)}",
    "nested": lambda values, rng: {"result": [None, (thin(values, rng),)]},
    "set": lambda values, rng: {"a", "b"} if thin(values, rng) > 1.5 else set(),
    "nan": lambda values, rng: math.nan if thin(values, rng) > 1.5 else math.inf,
    "type": lambda values, rng: 0 if thin(values, rng) > 1.5 else 0.0,
    "huge": lambda values, rng: 10**400 if thin(values, rng) > 1.5 else rng.random() * 1e308,
    "largest": lambda values, rng: np.finfo(float).max * (1 if thin(values, rng) > 1.5 else -1),
    "tiny": lambda values, rng: 5e-324 * (thin(values, rng) > 1.5),
    "generator": yields_then_raises,
    "spread": lambda values, rng: rng.normal(scale=10 ** values[0] if values[0] < 5 else 1e5),
    "shared noise": lambda values, rng: np.array([values[0], 0]) + rng.laplace(scale=100),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", OUTPUTS)
def test_a_leak_is_seen_in_any_kind_of_output(name):
    report = audit(OUTPUTS[name], length=2, calls=3000)
    assert report.violation
    assert "Event: " in str(report)
    assert report.plot().axes


def test_a_reused_buffer_and_a_changed_input_do_no_harm():
    buffer = np.zeros(1)

    def in_place(values, rng):
        values += rng.laplace(scale=0.25)
        buffer[:] = values
        return buffer

    assert audit(in_place, calls=3000).violation


@pytest.mark.parametrize(
    "view", [*SUMMARIES, "whole", "pattern", "each value", "each gap", "kind[20]", "bits[1]"]
)
def test_an_event_does_not_depend_on_the_other_runs(view):
    run = flatten([False, *np.random.default_rng(0).laplace(size=12), "end"])
    alone, padded = Views(encode([run])), Views(encode([run, [1.5] * 40]))
    points = np.unique(np.nan_to_num(alone[view]))
    score = tuple(term(view, points, np.sin(points) + 2) for term in (Curve, Table))
    assert evaluate(score, alone)[0] == evaluate(score, padded)[0] > 0


@pytest.mark.slow
def test_a_threshold_far_from_the_stock_inputs_is_found():
    def hides_small_counts(values, rng):
        return values[0] + rng.laplace() if values[0] >= 437 else None

    report = audit(hides_small_counts, calls=10_000)
    assert sorted(report.witness.body["inputs"]) == [[436], [437]]


def test_a_direction_outside_the_stock_pairs_is_learnt():
    weights = np.array([1, -1, -1, 1, 1, 1, -1, 1, -1, -1, 1, -1])

    def contrast(values, rng, size):
        return weights @ values + rng.laplace(scale=6, size=size)

    report = audit(contrast, length=12, neighbours="all", calls=50_000)
    assert abs(weights @ np.subtract(*report.witness.body["inputs"])) == 12


@pytest.mark.slow
def test_one_thin_coordinate_among_many_is_found():
    scales = np.where(np.arange(40) == 23, 0.3, 1)
    report = audit(partial(laplace, scale=scales), length=40, calls=30_000)
    assert np.flatnonzero(np.subtract(*report.witness.body["inputs"])).tolist() == [23]


@pytest.mark.false_alarm(1e-9)
def test_no_input_leaves_the_domain():
    seen = set()

    def randomized_response(values, rng):
        seen.update(values)
        return int(values[0]) ^ (rng.random() < 1 / (1 + math.exp(EPSILON)))

    report = audit(randomized_response, epsilon=EPSILON, domain=(0, 1), audit_confidence=SURE)
    assert seen == {0, 1}
    assert not report.violation


@pytest.mark.slow
@pytest.mark.false_alarm(2e-9)
def test_leaks_in_the_low_bits_are_reported_apart():
    """Off the low bits, the first mechanism is private up to rounding; the second is so anyway."""
    sure = partial(audit, epsilon=EPSILON, floats=True, calls=200_000, audit_confidence=SURE)
    report = sure(laplace)
    assert report.values_lower_bound <= EPSILON < 2 < report.floats_lower_bound
    assert report.witness.body["level"] == "floats"
    assert "in the low bits" in str(report)
    assert not sure(lambda values, rng, size: np.round(laplace(values, rng, size)) + 0.0).violation


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
def test_a_replaced_value_may_cross_the_whole_domain():
    def mean_age(values, rng, size):  # enough noise for a change of 1, and not of 100
        return values.mean() + rng.laplace(scale=2 / len(values), size=size)

    ages = partial(audit, mean_age, length=10, domain=(0, 100), audit_confidence=SURE)
    assert not ages().violation
    report = ages(neighbours="replace")
    assert sorted(np.abs(np.subtract(*report.witness.body["inputs"]))) == [0] * 9 + [100]
    assert replay(report.to_json(), mean_age, rng=1).violation


def test_a_violation_outside_the_unit_range_suggests_a_domain():
    def flips_a_bit(values, rng):
        return values[0] if rng.random() < 0.7 else 1 - values[0]

    assert "--domain" in audit(flips_a_bit, calls=2000).notes[0]
    assert not audit(flips_a_bit, epsilon=0.1, domain=(0, 1), calls=2000).notes


def test_a_given_pair_is_held_to_the_default_neighbours():
    pair = [0, 0], [1, 1]
    with pytest.raises(ValueError, match="pass --neighbours all"):
        audit(laplace, pair=pair)
    assert audit(lambda values: values[1], pair=pair, neighbours="all", calls=1000).violation


def test_a_witness_chosen_from_two_tests_states_the_rate_of_both():
    report = audit(partial(laplace, scale=0.1), floats=True, calls=2000)
    assert report.witness.body["false_alarm_rate"] == 0.05


def test_a_claim_beyond_the_reach_of_the_calls_is_said_to_be():
    assert "cannot show an epsilon above" in str(audit(thin, epsilon=20, calls=1000))


def test_progress_reaches_the_total():
    seen = []
    audit(thin, calls=1000, progress=lambda done, total: seen.append((done, total)))
    assert seen == sorted(seen)
    assert seen[-1] == (1000, 1000)


def test_a_pair_of_any_shape_can_be_declared_neighbours():
    report = audit(lambda values, rng: len(values), pair=([5], [5, 9]), neighbours="given")
    assert report.witness.body["inputs"] == [[5], [5, 9]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epsilon": -1}, "epsilon must be"),
        ({"epsilon": math.nan}, "epsilon must be"),
        ({"delta": 1}, "delta must be"),
        ({"calls": 10}, "at least 1000"),
        ({"calls": 1e30}, "at most 10,000,000,000"),
        ({"length": 10**9}, "length must be at most"),
        ({"neighbours": "given"}, "without a pair"),
        ({"pair": ([0], [2])}, "--neighbours replace or given"),
        ({"neighbours": "replace"}, "give --domain"),
        ({"pair": ([0, 0], [5, 5]), "neighbours": "replace"}, "several coordinates"),
        ({"pair": ([0, 0], [1, 1]), "neighbours": "one"}, "--neighbours all"),
        ({"pair": ("[0", "[1]")}, "two lists of finite numbers"),
        ({"pair": ([1], [1])}, "must differ"),
        ({"pair": ([0], [1]), "length": 3}, "the length is 3"),
        ({"domain": (1, 0)}, "low < high"),
        ({"timeout": 0}, "timeout must be"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        audit(thin, **options)
