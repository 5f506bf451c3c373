"""Match predictions to the holdout's rows by id."""

import re
from typing import Any, NoReturn, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adaproof.holdout.labels import require_present, spelling
from adaproof.holdout.units import Place, Positions
from adaproof.tables.cells import is_text

_WHOLE = re.compile(r"-?\d{1,18}")
_HASHED_AT_A_TIME = 4096  # pandas copies them all, and so many stay in the cache


def as_ids(cells: Any, what: str, place: Place) -> NDArray[Any]:
    """Integers if every cell is a whole number, however written; otherwise the cells' text."""
    values = np.asarray(cells)
    all_text = is_text(values)
    if not all_text:
        require_present(cells, what, place)
    if values.dtype.kind == "i":
        return values.astype(np.int64, copy=False)
    numbers = []
    for cell in values:
        if not _WHOLE.fullmatch(digits := spelling(cell)):
            return np.asarray(values if all_text else list(map(str, values)), dtype=object)
        numbers.append(int(digits))
    return np.array(numbers, dtype=np.int64)


class Ids:
    """Distinct ids, with an `order` that depends on the ids alone and not on where they stand."""

    def __init__(self, cells: Any, place: Place) -> None:
        self._place, self._ids = place, as_ids(cells, "id", place)
        keys = _hashes(self._ids) if self._ids.dtype == object else self._ids
        self.order, self.sorted_keys = _sort(keys)
        if (self.sorted_keys[1:] == self.sorted_keys[:-1]).any():
            self._require_distinct()
            self.order = np.lexsort((self._ids, keys))  # two texts share a hash

    def require_same(self, given: Self, source: str) -> None:
        """Raise unless `given` has the same ids, so that the two orders pair up their rows."""
        if not np.array_equal(self.sorted_keys, given.sorted_keys):
            ours, theirs = self._ids, given._ids
            if ours.dtype != theirs.dtype:
                ours, theirs = map(np.vectorize(spelling, otypes=[object]), (ours, theirs))
            _refuse_mismatch(pd.Index(ours), pd.Index(theirs), given._place, source)

    def _require_distinct(self) -> None:
        repeated = pd.Index(self._ids).duplicated()
        if repeated.any():
            again = int(repeated.argmax())
            first = int((self._ids == self._ids[again]).argmax())
            raise ValueError(
                f"{self._place(again)}: the id {str(self._ids[again])!r} is repeated "
                f"(first at {self._place(first)}); give each row its own id"
            )


def _hashes(texts: NDArray[Any]) -> NDArray[np.int64]:
    """These sort many times faster than text. A ledger's fingerprint depends on their values."""
    blocks = np.array_split(texts, 1 + len(texts) // _HASHED_AT_A_TIME)
    hashes = [pd.util.hash_array(block, categorize=False) for block in blocks]
    return np.concatenate(hashes).view(np.int64)


def _sort(keys: NDArray[np.int64]) -> tuple[Positions, NDArray[np.int64]]:
    """The order that sorts `keys`, and the sorted keys."""
    bits = len(keys).bit_length()
    dropped = max(max(int(keys.max()), -int(keys.min())).bit_length() + bits - 63, 0)
    # With each position packed below its key, a plain sort is several times faster than argsort.
    packed = keys >> dropped
    packed <<= bits
    packed |= np.arange(len(keys))
    packed.sort()
    order = packed & ((1 << bits) - 1)
    if not dropped:
        packed >>= bits
        return order, packed
    nearly_sorted = keys[order]  # only keys that agree in the bits kept can be out of place
    correction = np.argsort(nearly_sorted, kind="stable")
    return order[correction], nearly_sorted[correction]


def _refuse_mismatch(expected: pd.Index, given: pd.Index, place: Place, source: str) -> NoReturn:
    extra, absent = np.flatnonzero(~given.isin(expected)), expected[~expected.isin(given)]
    if len(extra):
        name = str(given[extra[0]])
        folded = spelling(name).casefold()
        twin = next((str(other) for other in absent if spelling(other).casefold() == folded), None)
        raise ValueError(
            f"{place(int(extra[0]))}: the id {name!r} is not in the holdout"
            + (f", nor are {len(extra) - 1:,} more" if len(extra) > 1 else "")
            + (f"; the holdout spells it {twin!r}" if twin else "; give only the holdout's ids")
        )
    examples = ", ".join(repr(str(name)) for name in absent[:5])
    raise ValueError(
        f"{source}: {len(absent):,} of the holdout's {len(expected):,} ids "
        f"{'has' if len(absent) == 1 else 'have'} no prediction: {examples}"
        f"{', ...' * (len(absent) > 5)}; every row needs one"
    )
