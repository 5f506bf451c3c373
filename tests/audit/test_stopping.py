"""Slow and noisy targets, and audits that stop early."""

import math
import time
import warnings
from functools import partial

import pytest
from scipy.stats import binom

from adaproof.audit import TargetError, audit_mechanism
from adaproof.audit.privacy import certification
from tests.audit.corner_cases import geometric

audit = partial(audit_mechanism, epsilon=1, rng=0)


def thin(values, rng):
    return values[0] + rng.laplace(scale=0.2)


def interrupted(target, after, **options):
    def press_ctrl_c(done, total):
        if done >= after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt) as stop:
        audit(target, progress=press_ctrl_c, **options)
    return stop.value.report


def test_ctrl_c_gives_the_verdict_of_the_calls_so_far():
    report = interrupted(thin, 2000)
    assert (report.violation, report.stopped) == (True, "interrupted")
    assert report.calls < 5000


def test_ctrl_c_before_any_test_shows_nothing():
    report = interrupted(thin, 10)
    assert (report.violation, report.epsilon_lower_bound) == (False, 0)
    assert "no test had ended" in str(report)
    assert "strongest test" not in str(report)


def alarms_of_a_peeking_user(audits, monkeypatch):
    """The user stops as soon as the counts show a violation of a claim that is true and tight."""
    running, create = [], certification.Audit.__init__

    def recording(self, *arguments):
        create(self, *arguments)
        running.append(self)

    def peek(done, total):
        if any(test.finding.violation for test in running[-1]._tests):
            raise KeyboardInterrupt

    def tight(values, rng, size):
        return math.floor(values[0]) + geometric(rng, size)

    alarms, options = 0, {"pair": ([0], [1]), "calls": 2900, "audit_confidence": 0.8}
    with monkeypatch.context() as patch:
        patch.setattr(certification.Audit, "__init__", recording)
        for seed in range(audits):
            try:
                alarms += audit(tight, rng=seed, progress=peek, **options).violation
            except KeyboardInterrupt as stop:
                alarms += stop.report.violation
    return alarms


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
def test_stopping_at_will_keeps_the_stated_rate(monkeypatch):
    allowed = binom.isf(1e-9, 50, 0.2)
    assert alarms_of_a_peeking_user(50, monkeypatch) <= allowed
    monkeypatch.setattr(certification, "_EARLY_STOP", 36)  # twice the whole error, at every look
    assert alarms_of_a_peeking_user(50, monkeypatch) > allowed


@pytest.mark.slow
def test_a_time_limit_cuts_the_calls_and_keeps_the_verdict():
    report = audit(lambda values, rng: time.sleep(0.001) or thin(values, rng), time=10)
    assert (report.violation, report.stopped) == (True, "out of time")
    assert report.calls <= 10_000


def test_too_little_time_for_any_test_is_no_verdict():
    with pytest.raises(TargetError, match="Raise --time"):
        audit(lambda values, rng: time.sleep(0.05) or thin(values, rng), time=0.2)


@pytest.mark.slow
def test_a_costly_input_is_dropped():
    def slow_at_the_top(values, rng):
        time.sleep(1.5 * (values.max(initial=0) >= 1000))
        return thin(values, rng)

    report = audit(slow_at_the_top, domain=(0, 1000), calls=2900)
    assert report.violation
    assert "took too long" in report.notes[0]


@pytest.mark.filterwarnings("always")
def test_repeated_warnings_are_folded(capsys):
    def warns(values, rng):
        warnings.warn(f"spent {rng.random()} of the budget", stacklevel=1)
        return thin(values, rng)

    audit(warns, calls=1000)
    (line,) = capsys.readouterr().err.splitlines()
    assert line == "The target warned at least 1,000 times: UserWarning: spent # of the budget"


@pytest.mark.slow
@pytest.mark.false_alarm(1e-9)
@pytest.mark.parametrize("seed", [7, None])
def test_a_seed_fixed_on_import_is_a_separate_finding(seed, tmp_path):
    (file := tmp_path / "target.py").write_text(
        f"import numpy as np\nRNG = np.random.default_rng({seed})\n"
        "def f(values): return values[0] + RNG.laplace(scale=9)"
    )
    report = audit(f"{file}:f", pair=([0], [1]), calls=3000, audit_confidence="0.999999999")
    assert not report.violation
    assert any(found["kind"] == "seed" for found in report.findings) == (seed is not None)
