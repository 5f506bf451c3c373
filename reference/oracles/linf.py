"""The L∞ mechanism of Steinke and Ullman, for Corollary 5.1."""

import numpy as np

from adaproof.reference.budget import Budget
from adaproof.reference.parameters import require_positive
from adaproof.reference.queries import QueryLike
from adaproof.reference.randomness import Seed
from adaproof.reference.requirements import as_numeric_query
from adaproof.reference.samples import Sample


class LinfOracle:
    """Answers at most `k` queries with noise y whose joint density is ∝ exp(-max |y| / scale).

    That noise is uniform in a cube whose radius is drawn once and kept secret. For Δ-sensitive
    queries the whole transcript is (Δ / scale, 0)-private. The largest error is Gamma(k, scale).
    """

    def __init__(self, sample: Sample, *, k: int, scale: float, rng: Seed = None) -> None:
        require_positive(scale=scale)
        self._sample, self._budget = sample, Budget(k)
        self._rng = np.random.default_rng(rng)
        self._radius = self._rng.gamma(shape=k + 1, scale=float(scale))

    def answer(self, query: QueryLike) -> float:
        value = as_numeric_query(query)(self._sample)
        self._budget.spend()
        return value + self._rng.uniform(-self._radius, self._radius)
