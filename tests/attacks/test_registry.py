"""Every registered attack plays through each front of the bench."""

import pytest

from adaproof import simulate
from adaproof.attacks.registry import ATTACKS
from adaproof.audit import audit_accuracy
from adaproof.testing import assert_accurate

SIZES = {"rows": 20, "queries": 6, "tolerance": 0.5, "rng": 0}


def far_off(sample):
    return lambda query: 2 + query(sample).mean() // 2


@pytest.mark.slow
@pytest.mark.parametrize("name", ATTACKS)
def test_every_front_plays_the_attack_and_refutes_a_wrong_oracle(name):
    run = simulate(far_off, attack=name, trials=3, **SIZES)
    assert (run.attack, run.answered, run.verdict) == (name, 1, "violation shown")
    assert audit_accuracy(far_off, attack=name, trials=3, **SIZES).violation
    with pytest.raises(AssertionError, match="adversary="):
        assert_accurate(far_off, adversary=name, **SIZES)
