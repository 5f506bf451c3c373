"""Deal the rows into the independent units that the theorems count: rows, or groups of rows."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Positions: TypeAlias = NDArray[np.intp]
Codes: TypeAlias = NDArray[np.signedinteger[Any]]
Values: TypeAlias = NDArray[np.float64]
Place: TypeAlias = Callable[[int], str]
"""Names the row at a position for an error message, such as 'labels.csv, line 7'."""


def group_codes(groups: Any, place: Place) -> Positions:
    """Number the groups from 0, in the order in which they first appear."""
    codes: Positions = pd.factorize(pd.Series(groups))[0]
    if codes.min() < 0:
        raise ValueError(f"{place(int(codes.argmin()))}: the group is missing; every row needs one")
    return codes


class Units:
    """The units in a random order that `seed` fixes for ever, the first `examples` set aside.

    The order protects sample splitting from a sorted file. It is independent of the data and of
    the noise, so it need not be secret. With no seed, the units stay in the order given.
    """

    def __init__(
        self, rows: int, groups: Positions | None, examples: int, seed: int | None
    ) -> None:
        total = rows if groups is None else int(groups.max()) + 1
        self.count = total - examples
        # NumPy promises never to change the stream of RandomState, unlike that of Generator.
        order = np.arange(total) if seed is None else np.random.RandomState(seed).permutation(total)
        self._unit_of_row: Positions | None = None
        if groups is None:
            self.example_rows, self.answering_rows = order[:examples], order[examples:]
            self.one_row_per_example = self.example_rows
        else:
            ranks = order[groups]
            self.example_rows = np.flatnonzero(ranks < examples)
            self.answering_rows = np.flatnonzero(ranks >= examples)
            self._unit_of_row = ranks[self.answering_rows] - examples
            firsts = np.unique(ranks[self.example_rows], return_index=True)[1]
            self.one_row_per_example = self.example_rows[firsts]

    def means(self, values: Values) -> Values:
        """One value per unit, from one per answering row. A group gives the mean of its rows."""
        if self._unit_of_row is None:
            return values
        return np.bincount(self._unit_of_row, values) / np.bincount(self._unit_of_row)
