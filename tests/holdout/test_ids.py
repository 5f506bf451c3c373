import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from adaproof.holdout.ids import Ids
from adaproof.holdout.labels import class_codes

# Clusters at each size, so that large ids differ in their lowest bits alone.
whole_ids = st.builds(
    lambda centre, offset: centre + offset,
    st.sampled_from([0, 2**58, -(2**58), 2**63 - 41, 40 - 2**63]),
    st.integers(-40, 40),
)


@given(st.lists(whole_ids, min_size=1, unique=True))
def test_whole_ids_of_any_size_come_out_sorted(numbers):
    ids = Ids(np.array(numbers), str)
    assert [numbers[position] for position in ids.order] == sorted(numbers)
    assert ids.sorted_keys.tolist() == sorted(numbers)


def test_many_text_ids_come_out_in_the_order_of_their_hashes():
    texts = np.array([f"row-{row}" for row in range(10_000)], dtype=object)
    hashes, ids = pd.util.hash_array(texts).view(np.int64), Ids(texts, str)
    assert ids.sorted_keys.tolist() == hashes[ids.order].tolist() == sorted(hashes)


def test_every_class_keeps_its_own_code_where_the_type_widens():
    for size in (127, 128, 129, 32_768, 32_769):
        classes = [f"c{code}" for code in range(size)]
        codes = class_codes([classes[-1], classes[0]], classes, "label", str)
        assert codes.tolist() == [size - 1, 0]
