from hypothesis import given
from hypothesis import strategies as st

from adaproof.bounds.bisection import least_count

COUNTS = st.integers(1, 200) | st.integers(1, 10**40)


@given(least=COUNTS, limit=COUNTS, start=COUNTS, step=COUNTS)
def test_the_least_count_is_found_from_any_guess(least, limit, start, step):
    def holds(count):
        assert 1 <= count <= limit
        return count >= least

    found = least_count(holds, limit=limit, start=start, step=step)
    assert found == (least if least <= limit else None)


@given(passing=st.sets(st.integers(1, 39)), start=st.integers(1, 50), step=st.integers(1, 9))
def test_a_count_has_passed_even_if_larger_ones_can_fail(passing, start, step):
    passing.add(40)
    found = least_count(passing.__contains__, limit=40, start=start, step=step)
    assert found in passing
    assert found - 1 not in passing
