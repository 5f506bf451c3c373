"""A result that is worse than claimed, but within chance, says so and says what would decide."""

import warnings
from itertools import count

import pytest

from adaproof import simulate
from adaproof.audit import audit_accuracy
from adaproof.testing import Finding, assert_accurate

CLAIM = {"rows": 1, "queries": 1, "tolerance": 0.125}


def off_in_one_game_of(games):
    """The attack `sweep` asks for constants, so the error is exactly 0.137 or nearly 0."""
    made = count()

    def make_oracle(sample):
        error = 0.137 if next(made) % games == 0 else 0
        return lambda query: query(sample).mean() + error

    return make_oracle


def test_an_assertion_warns_and_the_runs_that_it_names_do_decide():
    with pytest.warns(UserWarning, match=r"(?s)^Inconclusive.*0\.137.*0\.125.*runs would decide"):
        finding = assert_accurate(off_in_one_game_of(8), adversary="sweep", **CLAIM)
    assert finding.inconclusive
    assert 200 < finding.runs_to_decide < 1000
    with pytest.raises(AssertionError, match=r"at least 0\.13"):
        assert_accurate(
            off_in_one_game_of(8), adversary="sweep", runs=finding.runs_to_decide, **CLAIM
        )


def test_a_result_within_the_claim_is_not_called_inconclusive():
    with warnings.catch_warnings(record=True) as caught:
        finding = assert_accurate(off_in_one_game_of(40), adversary="sweep", **CLAIM)
    assert (finding.inconclusive, finding.runs_to_decide, caught) == (False, None, [])


def test_the_warning_fails_no_test_where_warnings_are_errors():
    with warnings.catch_warnings(record=True, action="error") as caught:
        assert assert_accurate(off_in_one_game_of(8), adversary="sweep", **CLAIM).inconclusive
    assert "Inconclusive" in str(caught[0].message)


@pytest.mark.parametrize("front", [audit_accuracy, simulate])
def test_the_audit_and_the_simulation_say_the_same(front):
    result = front(off_in_one_game_of(8), attack="sweep", trials=16, rng=0, **CLAIM)
    assert "Inconclusive" in str(result)
    decided = front(off_in_one_game_of(8), attack="sweep", trials=result.trials_to_decide, **CLAIM)
    assert "Violation shown" in str(decided)


@pytest.mark.parametrize(("games", "confidence"), [(10, 0.9), (5, 0.8)])
def test_failing_exactly_as_often_as_allowed_is_not_inconclusive(games, confidence):
    """In floats, 1 - 0.9 is below 0.1."""
    options = {"attack": "sweep", "confidence": confidence, "trials": 20, "rng": 0}
    run = simulate(off_in_one_game_of(games), **options, **CLAIM)
    assert (run.failures, run.verdict) == (20 // games, "nothing found")
    assert run.error_quantile < run.tolerance


def test_a_lower_bound_is_printed_rounded_down():
    def off(sample):
        return lambda query: query(sample).mean() + 0.1379

    with pytest.raises(AssertionError, match=r"at least 0\.137,"):
        assert_accurate(off, adversary="sweep", **CLAIM)
    assert "at least 0.137," in str(Finding(None, bound=0.125, worst=0.2, shown=0.1379, runs=9))
