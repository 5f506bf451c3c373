from functools import partial

import numpy as np
import pytest

from adaproof.attacks import correlation, fingerprinting, reconstruction
from adaproof.reference import FinitePopulation


@pytest.mark.parametrize("attack", [correlation, fingerprinting, partial(reconstruction, n=5)])
@pytest.mark.parametrize("rows", [np.arange(18, 80), np.arange(9.0), np.eye(3, dtype=int)])
def test_an_attack_refuses_rows_that_it_could_not_look_up(attack, rows):
    with pytest.raises(ValueError, match="rows are the numbers 0, 1, 2"):
        next(attack(FinitePopulation(rows), k=3))
