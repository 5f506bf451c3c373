"""A robust statistic, in which each row's part depends on the other rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.parameters import require_whole
from adaproof.reference.populations import FinitePopulation, Population
from adaproof.reference.queries import Bounds, SensitiveQuery, StatisticalQuery
from adaproof.reference.samples import Counts, Rows, Sample


class TrimmedMean(SensitiveQuery):
    """The mean of `function(rows)`, clipped to `bounds`, without its `trim` least and greatest.

    The sensitivity is the width of the bounds over n - 2 · trim.

    >>> TrimmedMean(lambda rows: rows, n=4, trim=1, bounds=(0, 100))(np.array([90, 2, 0, 4]))
    3.0
    """

    def __init__(
        self,
        function: Callable[[Rows], Any],
        *,
        n: int,
        trim: int,
        bounds: Bounds = (0, 1),
        default: float | None = None,
    ) -> None:
        require_whole(least=0, n=n, trim=trim)
        if 2 * trim >= n:
            raise ValueError(f"trimming {trim:,} rows from each end of {n:,} leaves none")
        self._per_row = StatisticalQuery(function, bounds=bounds, default=default)
        self._trim, self._kept = trim, n - 2 * trim
        super().__init__(
            self._mean_of_middle,
            n=n,
            sensitivity=(bounds[1] - bounds[0]) / self._kept,
            bounds=bounds,
            default=default,
            symmetric=True,
        )

    def _mean_of_middle(self, sample: Sample) -> float:
        as_counts = isinstance(sample, Counts)
        values = self._per_row.values(sample.domain if as_counts else sample)
        order = np.argsort(values)
        ranks = np.cumsum(sample.counts[order]) if as_counts else np.arange(1, self.n + 1)
        kept = np.diff(np.clip(ranks - self._trim, 0, self._kept), prepend=0)
        return float(kept @ values[order]) / self._kept

    def population_value(self, population: Population) -> float:
        """Exact at any n, because the number of rows above any level is binomial."""
        if not isinstance(population, FinitePopulation):
            return super().population_value(population)
        values = self._per_row.values(population.domain).astype(np.float64)
        order = np.argsort(values)
        above = np.clip(1 - np.cumsum(population.probabilities[order])[:-1], 0, 1)
        kept_above = self._mean_excess(above, self._trim) - self._mean_excess(
            above, self.n - self._trim
        )
        return float(values.min() + np.diff(values[order]) @ kept_above / self._kept)

    def _mean_excess(self, p: NDArray[np.float64], t: int) -> Any:
        """E max(B - t, 0), where B is Binomial(n, p)."""
        from scipy.special import betainc  # slow to load, and no oracle needs it

        n = self.n
        if t in (0, n):
            return (n - t) * p
        return n * p * betainc(t, n - t, p) - t * betainc(t + 1, n - t, p)
