"""A population too large to list, on which votes have the true value 1/2 by symmetry."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.parameters import require_whole
from adaproof.reference.populations import FinitePopulation, Population
from adaproof.reference.queries import StatisticalQuery
from adaproof.reference.randomness import Seed
from adaproof.reference.samples import Rows, Sample

MOST_COLUMNS_ENUMERATED = 16


class FairSigns(Population):
    """Rows of `columns` independent fair signs, each -1 or +1."""

    def __init__(self, columns: int) -> None:
        require_whole(least=0, columns=columns)
        self.columns = columns

    def draw(self, n: int, rng: Seed = None) -> NDArray[np.int8]:
        signs = np.random.default_rng(rng).integers(2, size=(self.columns, n), dtype=np.int8)
        signs *= 2
        signs -= 1
        return signs.T  # queries read whole columns, so those are kept contiguous

    def mean_over_rows(self, values: Callable[[Rows], NDArray[Any]]) -> float:
        return self._listed().mean_over_rows(values)

    def mean_over_samples(
        self, function: Callable[[Sample], float], n: int, *, symmetric: bool = False
    ) -> float:
        return self._listed().mean_over_samples(function, n, symmetric=symmetric)

    def _listed(self) -> FinitePopulation:
        if self.columns > MOST_COLUMNS_ENUMERATED:
            raise ValueError(
                f"with {self.columns:,} columns, more than {MOST_COLUMNS_ENUMERATED}, "
                "only a Vote has a known true value"
            )
        return FinitePopulation(np.array(list(product((-1, 1), repeat=self.columns)), np.int8))


class Vote(StatisticalQuery):
    """1 where the weighted sum of a row is positive, 0 where it is negative, and 1/2 on a tie.

    The weights apply to the columns from `first` on.

    >>> Vote([0.3, -2.0], first=40).population_value(FairSigns(100))
    0.5
    """

    def __init__(self, weights: Any, *, first: int = 0) -> None:
        require_whole(least=0, first=first)
        super().__init__(self._outcomes)
        self._weights = np.array(weights, dtype=np.float64)
        self._columns = slice(first, first + len(self._weights))
        self._is_one_column = self._weights.tolist() == [1]
        if not (self._is_one_column or np.isfinite(self._weights).all()):
            raise ValueError("the weights of a vote must be finite")

    def values(self, rows: Rows) -> NDArray[Any]:
        # The attacks' usual query, one column of signs, needs no arithmetic and cannot fail.
        if self._is_one_column and getattr(rows, "dtype", None) == np.int8 and rows.ndim == 2:
            signs: NDArray[Any] = rows[:, self._columns].ravel()
            if np.count_nonzero(signs) == len(rows):
                return signs > 0
        return super().values(rows)

    def _outcomes(self, rows: Rows) -> Any:
        # Unlike @, einsum does not first copy the whole table into floats.
        return (1 + np.sign(np.einsum("ij,j->i", rows[:, self._columns], self._weights))) / 2

    def population_value(self, population: Population) -> float:
        if isinstance(population, FairSigns) and self._columns.stop <= population.columns:
            return 0.5  # a row and its negative are equally likely, and their values add up to 1
        return super().population_value(population)
