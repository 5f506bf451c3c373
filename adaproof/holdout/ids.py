"""Match predictions to the holdout's rows by id, and number the groups."""

import re
from itertools import takewhile
from typing import Any, Self
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from adaproof.guard.units import Positions
from adaproof.holdout.labels import Place, folded, require_present, spelling

_WHOLE = re.compile(r"-?\d+")


def as_ids(cells: Any, what: str, place: Place) -> NDArray[Any]:
    """The cells' text, unless all are whole numbers, however written.

    Those come as int64, or as their plain digits if one is too large.
    """
    require_present(cells, what, place)
    values = np.asarray(cells)
    if values.dtype.kind == "i":
        return values.astype(np.int64, copy=False)
    numbers = list(takewhile(_WHOLE.fullmatch, map(spelling, values)))
    if len(numbers) < len(values):
        is_text = pd.api.types.infer_dtype(values) == "string"
        return np.asarray(values if is_text else list(map(str, values)), dtype=object)
    try:
        return np.array(list(map(int, numbers)), dtype=np.int64)
    except (OverflowError, ValueError):
        return np.array(numbers, dtype=object)


def group_codes(groups: Any, place: Place) -> Positions:
    """Number the groups from 0, in the order in which they first appear."""
    codes: Positions = pd.factorize(pd.Series(groups))[0]
    if codes.min() < 0:
        raise ValueError(f"{place(int(codes.argmin()))}: the group is missing; every row needs one")
    return codes


class Ids:
    """Distinct ids, with an `order` that depends on the ids alone and not on where they stand.

    `sorted_keys` are the ids, or hashes of their text. Both are part of the stored format.
    """

    def __init__(self, cells: Any, place: Place) -> None:
        self._place, self.values = place, as_ids(cells, "id", place)
        keys = _hashes(self.values) if self.values.dtype == object else self.values
        self.order, self.sorted_keys = np.argsort(keys), np.sort(keys)
        if (self.sorted_keys[1:] == self.sorted_keys[:-1]).any():
            self._require_distinct()
            self.order = np.lexsort((self.values, keys))  # two texts share a hash

    def positions_in(self, given: Self, source: str, needed: Positions | None = None) -> Positions:
        """Where each of these ids stands in `given`, which must have no others.

        If only some are `needed`, the others may be absent, and then stand at -1.
        """
        if np.array_equal(self.sorted_keys, given.sorted_keys):
            positions = np.empty_like(self.order)
            positions[self.order] = given.order
            return positions
        ours, theirs = pd.Index(self.values), pd.Index(given.values)
        if self.values.dtype != given.values.dtype:
            ours, theirs = ours.map(spelling), theirs.map(spelling)
        _require_known(theirs, ours, given._place)
        if needed is None or not ours.is_unique:
            _require_all(ours, theirs, source, "ids")
        else:
            _require_all(ours[np.sort(needed)], theirs, source, "open ids")
        return np.asarray(theirs.get_indexer(ours))

    def _require_distinct(self) -> None:
        repeated = pd.Index(self.values).duplicated()
        if repeated.any():
            again = int(repeated.argmax())
            first = int((self.values == self.values[again]).argmax())
            raise ValueError(
                f"{self._place(again)}: the id {str(self.values[again])!r} is repeated "
                f"(first at {self._place(first)}); give each row its own id"
            )


def _hashes(texts: NDArray[Any]) -> NDArray[np.int64]:
    """These sort many times faster than text."""
    digests = map(xxh3_64_intdigest, map(str.encode, texts))
    return np.fromiter(digests, np.uint64, len(texts)).view(np.int64)


def _require_known(given: pd.Index, expected: pd.Index, place: Place) -> None:
    if len(extra := np.flatnonzero(~given.isin(expected))):
        name, absent = str(given[extra[0]]), expected[~expected.isin(given)]
        twin = next((str(other) for other in absent if folded(other) == folded(name)), None)
        # An accent can be one character or two, which only their codes tell apart.
        show = ascii if twin and normalize("NFC", twin) == normalize("NFC", name) else repr
        raise ValueError(
            f"{place(int(extra[0]))}: the id {show(name)} is not in the holdout"
            + (f", nor are {len(extra) - 1:,} more" if len(extra) > 1 else "")
            + (f"; the holdout spells it {show(twin)}" if twin else "; give only the holdout's ids")
        )


def _require_all(expected: pd.Index, given: pd.Index, source: str, what: str) -> None:
    if len(absent := expected[~expected.isin(given)]):
        examples = ", ".join(repr(str(name)) for name in absent[:5])
        raise ValueError(
            f"{source}: {len(absent):,} of the holdout's {len(expected):,} {what} "
            f"{'has' if len(absent) == 1 else 'have'} no prediction: {examples}"
            f"{', ...' if len(absent) > 5 else ''}; every row needs one"
        )
