"""The population of the experiment by Dwork et al. (Science, 2015), drawn only where it is read."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.parameters import require_whole
from adaproof.reference.populations import Population
from adaproof.reference.queries import StatisticalQuery
from adaproof.reference.randomness import Seed
from adaproof.reference.samples import Rows, Sample

# Clipping here changes nothing: a normal passes 40 with a chance below the least positive float.
_BOUNDS = (-40, 40)
_MAX_CELLS_KEPT = 10**7
_UNKNOWN = "on Gaussian features, only the queries of `freedman` have known true values"


class GaussianFeatures(Population):
    """Rows of `columns` standard normal features and a fair sign as their label.

    Only the products of feature and label matter to `freedman`, so those are what a row holds.

    Parameters
    ----------
    informative, shift
        The first `informative` features are moved by `shift` times the label.

    Examples
    --------
    >>> population = GaussianFeatures(10_000, informative=20, shift=0.06)
    >>> round(population.accuracy(dict.fromkeys(range(20), 1)).population_value(population), 3)
    0.606
    """

    def __init__(self, columns: int, *, informative: int = 0, shift: float = 0) -> None:
        require_whole(columns=columns)
        if not (0 <= informative <= columns and abs(shift) <= 1):
            raise ValueError(
                f"need 0 <= informative <= {columns:,} and |shift| <= 1, not {informative}, {shift}"
            )
        self.columns = columns
        self.means = np.where(np.arange(columns) < informative, float(shift), 0.0)

    def draw(self, n: int, rng: Seed = None) -> "_Table":
        generator = np.random.default_rng(rng)
        means = generator.normal(self.means, 1 / math.sqrt(n))
        return _Table(n, means, int(generator.integers(2**63)))

    def correlation(self, column: int) -> StatisticalQuery:
        """The mean of this feature times the label."""
        return _Correlation(column)

    def accuracy(self, signs: Mapping[int, int]) -> StatisticalQuery:
        """How often the label is the sign of the sum of these features, each with its sign."""
        return _Accuracy(signs)

    def mean_over_rows(self, values: Callable[[Rows], NDArray[Any]]) -> float:
        raise ValueError(_UNKNOWN)

    def mean_over_samples(
        self, function: Callable[[Sample], float], n: int, *, symmetric: bool = False
    ) -> float:
        raise ValueError(_UNKNOWN)


@dataclass(frozen=True, eq=False)
class _Table:
    """A sample whose column means are drawn first, and each column, given its mean, when read.

    Normal residuals are independent of their mean, so this is exactly the distribution of the
    full table, which at 10,000 by 10,000 would take 800 MB. An oracle that splits its sample gets
    a table with only the rows in `part`.
    """

    n: int
    means: NDArray[np.float64]
    seed: int
    part: NDArray[np.int64] | None = None
    kept: dict[int, NDArray[np.float64]] = field(default_factory=dict)

    def __len__(self) -> int:
        return self.n if self.part is None else len(self.part)

    def __getitem__(self, positions: Any) -> "_Table":
        rows = np.arange(self.n) if self.part is None else self.part
        return replace(self, part=rows[positions])

    def column(self, index: int) -> NDArray[np.float64]:
        if (column := self.kept.get(index)) is None:
            noise = np.random.default_rng([self.seed, index]).standard_normal(self.n)
            column = noise + (self.means[index] - noise.mean())
            if len(self.kept) * self.n < _MAX_CELLS_KEPT:
                self.kept[index] = column
        return column if self.part is None else column[self.part]


class _Correlation(StatisticalQuery):
    def __init__(self, column: int) -> None:
        super().__init__(lambda rows: rows.column(column), bounds=_BOUNDS)
        self._column = column

    def __call__(self, sample: Sample) -> float:
        if isinstance(sample, _Table) and sample.part is None:
            return float(sample.means[self._column])
        return super().__call__(sample)

    def population_value(self, population: Population) -> float:
        if isinstance(population, GaussianFeatures):
            return float(population.means[self._column])
        return super().population_value(population)


class _Accuracy(StatisticalQuery):
    def __init__(self, signs: Mapping[int, int]) -> None:
        super().__init__(self._correct)
        self._signs = dict(signs)

    def _correct(self, rows: Rows) -> Any:
        margins = np.zeros(len(rows))
        for column, sign in self._signs.items():
            margins += sign * rows.column(column)
        return (1 + np.sign(margins)) / 2  # with no features, a coin is tossed

    def population_value(self, population: Population) -> float:
        if not isinstance(population, GaussianFeatures):
            return super().population_value(population)
        mean = sum(sign * population.means[column] for column, sign in self._signs.items())
        return NormalDist().cdf(mean / math.sqrt(len(self._signs) or 1))
