from fractions import Fraction

import pytest

from adaproof.bounds.small_worlds import World, least_delta, randomized_response
from tests.bounds.small_worlds.examples import HALF, UNLIKE_ROWS


def test_samples_and_neighbours_are_complete():
    assert sum(UNLIKE_ROWS.samples.values()) == 1
    assert [len(list(UNLIKE_ROWS.neighbours(row))) for row in (0, 1, None)] == [6, 12, 18]


def test_randomized_response_is_exactly_as_private_as_it_says():
    mechanism = randomized_response(UNLIKE_ROWS, Fraction(3))
    assert all(sum(law.values()) == 1 for law in mechanism.values())
    assert least_delta(UNLIKE_ROWS, mechanism, Fraction(3)) == 0
    assert least_delta(UNLIKE_ROWS, mechanism, Fraction(299, 100)) > 0


@pytest.mark.parametrize(
    ("population", "n", "message"),
    [
        ([HALF], 1, "sum to 1"),
        ([Fraction(3, 2), -HALF], 1, "sum to 1"),
        ([HALF, HALF], 0, "at least one row"),
        ([HALF, HALF], 13, "at most 4096"),
    ],
)
def test_a_world_must_be_small_and_exact(population, n, message):
    with pytest.raises(ValueError, match=message):
        World.iid(population, n)
