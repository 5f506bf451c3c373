"""The search with no hints, its separate findings, and how a finding is explained."""

import json
import math
import runpy
from functools import partial
from pathlib import Path

import pytest
from scipy.stats import binom

from adaproof.audit import audit_mechanism, audit_privacy, replay
from adaproof.audit.privacy import pytest_case
from adaproof.audit.privacy.counts import Counts
from adaproof.audit.privacy.findings import EventTest
from tests.audit import blind_set, corner_cases
from tests.audit.corner_cases import KINDS, geometric
from tests.audit.mechanisms import laplace

SURE = "0.999999999"
audit = partial(audit_mechanism, epsilon=1, calls=30_000, rng=0)


def kinds(report):
    return {found["kind"] for found in report.findings}


@pytest.mark.slow
@pytest.mark.false_alarm(2e-9)
@pytest.mark.parametrize("mechanism", KINDS, ids=lambda mechanism: mechanism.__name__)
def test_a_corner_case_is_found_as_its_own_kind_and_not_in_the_twin(mechanism):
    kind, sure = KINDS[mechanism], partial(audit, calls=1e5, audit_confidence=SURE)
    faulty = partial(mechanism, faulty=True)
    report = sure(faulty)
    assert report.violation == (kind == "values")
    (found,) = (one for one in report.findings if one["kind"] == kind)
    assert replay(
        json.loads(json.dumps(found["witness"], allow_nan=False)), faulty, rng=1
    ).violation
    # Two ages that are far apart can be told apart: that finding is true.
    allowed = {"replace"} if mechanism is corner_cases.exact_at_the_top else set()
    assert kinds(sure(partial(mechanism, faulty=False), calls=2e4)) <= allowed


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
def test_the_domain_is_learnt_from_errors_unless_it_is_stated():
    def ages(values, rng, size):
        if not 18 <= values[0] <= 65:
            raise ValueError("not a working age")
        return int(values[0]) + geometric(rng, size, 0.5)

    learnt = audit(ages, neighbours="one", length=1, calls=5000, audit_confidence=SURE)
    assert not learnt.violation
    assert "all but 18 to 65" in learnt.notes[0]
    assert "raises ValueError" in str(audit(ages, domain=(0, 65), calls=10_000))


def test_a_target_that_needs_integers_and_a_length_gets_them():
    def table(values, rng):
        _, second, _ = values
        return range(10**9)[second] + rng.laplace(scale=0.2)

    report = audit(table, calls=2900, neighbours="all")
    assert report.violation
    assert "integers, of length 3" in report.notes[0]


@pytest.mark.parametrize(
    ("pair", "relation"),
    [
        (("[]", "[1]"), "add-remove"),
        (("[NaN]", "[0]"), "replace"),
        (("[-inf]", "[0]"), "replace"),
        (('["a"]', '["b"]'), "replace"),
        (([2**63 - 2], [2**63 - 1]), "replace"),
    ],
)
def test_an_odd_pair_reaches_the_target_and_its_witness_replays(pair, relation, tmp_path):
    def reveals(values):
        return repr(values.tolist())

    report = audit(reveals, pair=pair, neighbours=relation, calls=1000)
    assert report.witness.version == 2
    report.witness.save(tmp_path / "witness.json")
    again = replay(tmp_path / "witness.json", reveals)
    assert again.witness.body["inputs"] == report.witness.body["inputs"]


@pytest.mark.slow
def test_the_shares_of_the_chance_of_a_false_alarm_add_up(monkeypatch):
    """Every test that an audit could ever report is counted, each early look included."""
    errors, create = {}, EventTest.__init__

    def recording(self, kind, claim, selection, counts, error, audit_error):
        errors[id(selection), *counts.runs, error] = selection  # kept, so that no id is reused
        create(self, kind, claim, selection, counts, error, audit_error)

    monkeypatch.setattr(EventTest, "__init__", recording)
    audit(partial(laplace, scale=0.3), floats=True, calls=1e5)
    spent = sum(error for *_, error in errors)
    assert 0.9 * 0.05 < spent <= 0.05


def false_alarms(audits):
    """On a mechanism that is exactly tight along a chain, where a bound has no slack."""

    def tight(values, rng, size):
        return math.floor(values[0]) + geometric(rng, size, 0.1)

    found = audit(tight, epsilon=0.09, domain=(0, 99), length=1, neighbours="one", calls=1e5)
    assert found.witness.body["distance"] == 13
    witness = found.witness.to_json() | {"epsilon": 0.1}
    again = partial(replay, witness, tight, calls=500, audit_confidence=0.8)
    return sum(again(rng=seed).violation for seed in range(audits))


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
def test_a_chain_keeps_the_stated_rate_and_a_miscounted_one_would_not(monkeypatch):
    allowed = binom.isf(1e-9, 60, 0.2)
    assert false_alarms(60) <= allowed
    judge = Counts.judge  # the fault: 13 steps are counted as 9
    monkeypatch.setattr(Counts, "judge", lambda *given: judge(*given[:4], steps=9))
    assert false_alarms(60) > allowed


@pytest.mark.parametrize("change", [{"distance": 4}, {"delta": 0.1}, {"neighbours": "given"}])
def test_a_chain_that_group_privacy_does_not_cover_is_refused(change):
    document = json.loads((Path(__file__).parent / "format_2" / "chain.json").read_text())
    with pytest.raises(ValueError, match="a distance must be odd"):
        replay(document | change, laplace)


TARGETS = """
import os
import numpy as np

def noise(rng, scale, size=None):
    return rng.laplace(scale=10 if os.environ.get("FIXED") else scale, size=size)

def gives_nan(values, rng):
    return np.nan if values[0] + noise(rng, 0.2) > 1.5 else rng.random()

def sets_the_top_bit(values, rng):
    return int(rng.integers(128)) + 128 * bool(values[0] + noise(rng, 0.1) > 1.5)

def quotes(values, rng):
    return "$x$ '\\"\\n" if values[0] + noise(rng, 0.2) > 1.5 else "no"

def shares_noise(values, rng):
    return np.array([values[0] + noise(rng, 0.01), 0]) + rng.laplace(scale=100)

def batch(values, rng, size):
    return values[0] + noise(rng, 0.2, size)

def oracle(sample, rng):
    return lambda query: query(sample).sum() + noise(rng, 0.2)
"""


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("gives_nan", "the output is NaN"),
        ("sets_the_top_bit", "the top bit of the output, bit 7, is set"),
        ("quotes", "the output is "),
        ("shares_noise", "learnt score"),
        ("batch", "the output is at "),
        ("oracle", ""),
    ],
)
def test_a_finding_is_explained_drawn_and_tested(name, event, tmp_path, monkeypatch):
    (file := tmp_path / "targets.py").write_text(TARGETS)
    target, options = runpy.run_path(str(file))[name], {"epsilon": 1, "calls": 2900, "rng": 0}
    if name == "oracle":
        report = audit_privacy(target, rows=5, queries=1, **options)
    else:
        report = audit_mechanism(target, pair=([2], [1]), **options)
    assert event in report.findings[0]["event"]

    figure = report.plot()
    figure.savefig(tmp_path / "plot.png", dpi=20)
    assert len(figure.axes[0].containers) == 4

    monkeypatch.setattr(pytest_case, "_FALSE_ALARM", 1e-9)
    report.write_pytest(case := tmp_path / "test_case.py", f"{file}:{name}")
    assert "import adaproof" not in case.read_text()
    monkeypatch.syspath_prepend(tmp_path)
    test = runpy.run_path(str(case))["test_values"]
    with pytest.raises(AssertionError):
        test()
    monkeypatch.setenv("FIXED", "1")
    test()


def test_a_pytest_case_overwrites_no_other_file(tmp_path):
    report = audit(lambda values: values[0], calls=1000)
    (mine := tmp_path / "test_mine.py").write_text("import numpy")
    with pytest.raises(ValueError, match="choose another name"):
        report.write_pytest(mine, "module:name")
    assert mine.read_text() == "import numpy"


def test_ties_that_round_to_even_are_tried():
    report = audit(blind_set.rounded_count, length=1, domain=(0, 99), neighbours="one", calls=9000)
    assert report.witness.body["inputs"] == [[0.5], [1.5]]
