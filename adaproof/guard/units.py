"""Split rows into the independent units that the theorems count.

A unit is a row, a group of rows, or for AUC a set of rows of both classes. Stored ledgers depend
on which rows fall into which unit, so that must never change.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Positions: TypeAlias = NDArray[np.intp]
Values: TypeAlias = NDArray[np.float64]

MAX_SEED = 2**32 - 1  # of a `UnitOrder`


def group_means(values: NDArray[Any], group_of_row: Positions) -> Values:
    """The mean of each group that has a row, in the order of the groups' numbers."""
    sizes = np.bincount(group_of_row)
    means: Values = np.bincount(group_of_row, values)[sizes > 0] / sizes[sizes > 0]
    return means


class Units:
    """The positions of some `rows`, and the unit of each. By default each row is a unit."""

    def __init__(self, rows: Positions, unit_of_row: Positions | None = None) -> None:
        self.rows, self.unit_of_row = rows, unit_of_row

    def __len__(self) -> int:
        if self.unit_of_row is None:
            return len(self.rows)
        return int(self.unit_of_row.max(initial=-1)) + 1

    def means(self, values: Values) -> Values:
        """One value per unit, from one for each of `rows`. A group gives the mean of its rows."""
        return values if self.unit_of_row is None else group_means(values, self.unit_of_row)

    def first_rows(self) -> Positions:
        """One row of each unit."""
        if self.unit_of_row is None:
            return self.rows
        return self.rows[np.unique(self.unit_of_row, return_index=True)[1]]


class UnitOrder:
    """So many `rows`, or their `groups` (numbered from 0), in a random order that `seed` fixes.

    The order protects a split from a sorted file. It is independent of the data and of the noise,
    so it need not be secret. With no seed, the units stay in the order given.

    >>> order = UnitOrder(5, groups=np.array([0, 1, 1, 2, 0]), seed=None)
    >>> order.units(1).rows.tolist(), order.units(1).means(np.array([1, 0, 1])).tolist()
    ([1, 2, 3], [0.5, 1.0])
    """

    def __init__(self, rows: int, groups: Positions | None, seed: int | None) -> None:
        count = rows if groups is None else int(groups.max()) + 1
        # NumPy promises never to change the stream of RandomState, unlike that of Generator.
        order = np.arange(count) if seed is None else np.random.RandomState(seed).permutation(count)
        self._order, self._rank_of_row = order, None if groups is None else order[groups]

    def units(self, start: int, stop: int | None = None) -> Units:
        """The units from `start` up to `stop`, or to the end."""
        if self._rank_of_row is None:
            return Units(self._order[start:stop])
        stop = len(self._order) if stop is None else stop
        inside = (start <= self._rank_of_row) & (self._rank_of_row < stop)
        return Units(np.flatnonzero(inside), self._rank_of_row[inside] - start)


class ClassUnits(Units):
    """Units that make AUC a mean: a row of the rarer class, with an equal share of the other.

    `rows` must be in a random order, and `is_positive` has an entry for each. `members` lists each
    unit's places in `rows`. See proofs_notes/auc.md.

    >>> units = ClassUnits(np.arange(7), np.array([1, 0, 0, 1, 0, 0, 0]) == 1)
    >>> units.members.tolist()
    [[0, 1, 2], [3, 4, 5]]
    >>> units.aucs([0.9, 0.1, 0.2, 0.5, 0.5, 0.7, 0.0]).tolist()
    [1.0, 0.25]
    """

    def __init__(self, rows: Positions, is_positive: NDArray[np.bool_]) -> None:
        super().__init__(rows)
        positives, negatives = np.flatnonzero(is_positive), np.flatnonzero(~is_positive)
        self._rare_is_positive = len(positives) <= len(negatives)
        rare, common = (positives, negatives) if self._rare_is_positive else (negatives, positives)
        if len(rare) == 0:
            raise ValueError("AUC needs rows of both classes, but all the labels are the same")
        share = len(common) // len(rare)
        self.members = np.column_stack([rare, common[: share * len(rare)].reshape(-1, share)])

    def __len__(self) -> int:
        return len(self.members)

    def means(self, values: Values) -> Values:
        """Each unit's mean of values in [0, 1], with the classes weighted as in the sample."""
        rare, common = values[self.members[:, 0]], values[self.members[:, 1:]].mean(axis=1)
        means: Values = np.clip(common + len(self) / len(self.rows) * (rare - common), 0, 1)
        return means

    def aucs(self, scores: ArrayLike) -> Values:
        """Each unit's share of correctly ordered pairs, from a score for each of `rows`."""
        return self.aucs_of_members(np.asarray(scores, dtype=np.float64)[self.members])

    def aucs_of_members(self, scores: NDArray[Any]) -> Values:
        """The same for scores laid out as `members` is. A tie counts half, and NaN loses."""
        rare, common = scores[:, :1], scores[:, 1:]
        positive, negative = (rare, common) if self._rare_is_positive else (common, rare)
        aucs: Values = (positive > negative).mean(axis=1) + (positive == negative).mean(axis=1) / 2
        return aucs
