"""A low-sensitivity query that is not a mean over rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.parameters import require_listable, require_whole
from adaproof.reference.populations import FinitePopulation, Population
from adaproof.reference.queries import Bounds, SensitiveQuery, StatisticalQuery
from adaproof.reference.samples import Counts, Rows, Sample, take

MOST_PAIRS = 10**8
_PAIRS_AT_ONCE = 2**18


class UStatistic(SensitiveQuery):
    """The mean of `kernel(first, second)` over all ordered pairs of different rows.

    The kernel gets two tables of equal length, and gives one value within `bounds` per pair. The
    sensitivity is twice the width of the bounds over n. Variance and Kendall's tau are examples.

    >>> variance = UStatistic(lambda x, y: (x - y) ** 2 / 2, n=3, bounds=(0, 0.5))
    >>> round(variance(np.array([0.0, 0.3, 0.6])), 6)
    0.09
    """

    def __init__(
        self,
        kernel: Callable[[Rows, Rows], Any],
        *,
        n: int,
        bounds: Bounds = (0, 1),
        default: float | None = None,
    ) -> None:
        require_whole(least=2, n=n)
        super().__init__(
            self._mean_over_pairs,
            n=n,
            sensitivity=2 * (bounds[1] - bounds[0]) / n,
            bounds=bounds,
            default=default,
            symmetric=True,
        )
        self.kernel = kernel

    def __call__(self, sample: Sample) -> float:
        _require_few_pairs(sample.domain if isinstance(sample, Counts) else sample)
        return super().__call__(sample)

    def population_value(self, population: Population) -> float:
        """The kernel's mean on two independent rows, whatever n is."""
        if not isinstance(population, FinitePopulation):
            return super().population_value(population)
        _require_few_pairs(population.domain)
        return self._weighted_sum(population.domain, population.probabilities)

    def _mean_over_pairs(self, sample: Sample) -> float:
        as_counts = isinstance(sample, Counts)
        rows = sample.domain if as_counts else sample
        counts = sample.counts.astype(np.float64) if as_counts else np.ones(self.n)
        with_itself = self._values(rows, np.arange(len(rows)) * (len(rows) + 1))
        total = self._weighted_sum(rows, counts) - float(counts @ with_itself)
        return total / (self.n * (self.n - 1))

    def _weighted_sum(self, rows: Rows, weights: NDArray[np.float64]) -> float:
        size, total = len(rows), 0.0
        for start in range(0, size**2, _PAIRS_AT_ONCE):
            pairs = np.arange(start, min(start + _PAIRS_AT_ONCE, size**2))
            total += (weights[pairs // size] * weights[pairs % size]) @ self._values(rows, pairs)
        return float(total)

    def _values(self, rows: Rows, pairs: NDArray[np.int64]) -> NDArray[Any]:
        """The kernel on each pair, where rows i and j make pair number i · len(rows) + j."""

        def kernel_at(numbers: NDArray[np.int64]) -> Any:
            return self.kernel(*(_renumbered(take(rows, at)) for at in divmod(numbers, len(rows))))

        return StatisticalQuery(kernel_at, bounds=self.bounds, default=self.default).values(pairs)


def _renumbered(rows: Rows) -> Rows:
    """pandas would otherwise pair rows by their labels, not by their positions."""
    return rows.reset_index(drop=True) if hasattr(rows, "iloc") else rows


def _require_few_pairs(rows: Rows) -> None:
    require_listable(len(rows) ** 2, MOST_PAIRS, "pairs", "use Counts over a smaller domain")
