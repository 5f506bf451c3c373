"""Every front of the bench treats None, NaN and infinity alike."""

import math

import pytest

from adaproof import simulate
from adaproof.audit import TargetError, audit_accuracy, audit_conformance
from adaproof.testing import Neighbours, Program, Repeat, assert_accurate, assert_private
from tests.audit.test_accuracy import stopping

SIZES = {"rows": 400, "queries": 6, "tolerance": 0.5, "attack": "sweep", "trials": 5, "rng": 0}
NO_ANSWERS = {"None": None, "NaN": math.nan, "infinity": math.inf}


def always(answer):
    return lambda sample: lambda query: answer


@pytest.mark.parametrize("name", NO_ANSWERS)
@pytest.mark.parametrize("front", [simulate, audit_accuracy])
def test_an_oracle_that_never_answers_gets_no_verdict(front, name):
    with pytest.raises(TargetError, match=f"no answer in .* First it returned {name}$"):
        front(always(NO_ANSWERS[name]), **SIZES)


@pytest.mark.parametrize("name", NO_ANSWERS)
def test_an_oracle_that_never_answers_does_not_pass_as_private(name):
    pair = Neighbours(Program(2, (Repeat(),)))
    with pytest.raises(ValueError, match="nothing was tested"):
        assert_private(always(NO_ANSWERS[name]), rows=5, queries=1, epsilon=1, adversary=pair)


@pytest.mark.parametrize("name", NO_ANSWERS)
def test_an_allowed_halt_is_not_taken_for_a_fixed_seed(name):
    report = audit_accuracy(stopping(lambda: NO_ANSWERS[name]), may_halt_after=3, **SIZES)
    assert (report.failures, report.answered_share, report.notes) == (0, 1 / 2, ())


def test_answers_of_nan_are_not_blamed_on_shared_state():
    with pytest.raises(TargetError, match="no oracle answered its first query"):
        audit_conformance(always(math.nan), "ladder", step=0.02, rng=0)


def test_a_mistake_in_the_oracle_is_named_beside_the_verdict_that_it_causes():
    def late(sample):
        answers = iter([0.5, 0.5])
        return lambda query: next(answers, None) or 1 / 0

    sizes = SIZES | {"tolerance": None}
    notes = " ".join(simulate(late, **sizes).notes)
    assert "query 3 got no answer (ZeroDivisionError: division by zero)" in notes
    assert "the default tolerance, 0.1" in notes
    assert "default tolerance" not in " ".join(simulate(late, **SIZES).notes)
    with pytest.raises(AssertionError, match="inf is a refusal, such as None"):
        assert_accurate(always(None), rows=10, queries=2, tolerance=0.5, adversary="sweep")
