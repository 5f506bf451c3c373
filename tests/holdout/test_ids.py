import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaproof.holdout.ids import Ids

# Clusters at each size, so that large ids differ in their lowest bits alone.
whole_ids = st.builds(
    lambda centre, offset: centre + offset,
    st.sampled_from([0, 2**58, -(2**58), 2**63, -(2**63), 10**30]),
    st.integers(-40, 40),
)


@given(st.lists(whole_ids, min_size=1, unique=True), st.randoms())
def test_whole_ids_of_any_size_match_however_they_are_written(numbers, random):
    shuffled = random.sample(numbers, len(numbers))
    ours = Ids(np.array(numbers, dtype=object), str)
    theirs = Ids(np.array([f"{number}.0" for number in shuffled], dtype=object), str)
    positions = ours.positions_in(theirs, "predictions")
    assert [shuffled[position] for position in positions] == numbers


def test_texts_that_share_a_hash_still_match(monkeypatch):
    monkeypatch.setattr("adaproof.holdout.ids._hashes", lambda texts: np.zeros(3, np.int64))
    ours, theirs = (Ids(np.array(list(texts), dtype=object), str) for texts in ("abc", "cab"))
    assert ours.positions_in(theirs, "predictions").tolist() == [1, 2, 0]


def test_text_ids_are_ordered_by_the_documented_hash():
    """Stored ledgers depend on these values of XXH3, so no upgrade may move them."""
    ids = Ids(np.array(["row-12345", "é1", "x" * 300], dtype=object), str)
    hashes = [10046264056614376185 - 2**64, 11948529612910769492 - 2**64, 379743992933649007]
    assert (ids.sorted_keys.tolist(), ids.order.tolist()) == (hashes, [1, 2, 0])


def test_ids_that_look_alike_are_shown_by_their_codes():
    ours, theirs = (Ids(np.array([text], dtype=object), str) for text in ("P\xe9", "Pe\u0301"))
    with pytest.raises(ValueError, match=r"'Pe\\u0301' is not in .* spells it 'P\\xe9'"):
        ours.positions_in(theirs, "predictions")
