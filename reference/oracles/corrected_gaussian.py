"""Steinke and Ullman's Gaussian noise with its few large errors corrected, for Corollary 5.1."""

import numpy as np

from adaproof.reference.budget import Budget
from adaproof.reference.parameters import require_positive
from adaproof.reference.queries import QueryLike
from adaproof.reference.randomness import Seed
from adaproof.reference.requirements import as_numeric_query
from adaproof.reference.samples import Sample
from adaproof.reference.sparse_vector import SparseVector


class CorrectedGaussianOracle:
    """Answers at most `k` queries with Gaussian noise, unless the sparse vector finds it large.

    This is the oracle behind the rate √(k log log k). Its constants are so large that
    `GaussianOracle` is more accurate at any practical k.
    """

    def __init__(
        self,
        sample: Sample,
        *,
        k: int,
        sigma: float,
        threshold: float,
        scale: float,
        updates: int,
        rng: Seed = None,
    ) -> None:
        require_positive(sigma=sigma)
        self._sample, self._budget, self._sigma = sample, Budget(k), float(sigma)
        self._rng = np.random.default_rng(rng)
        self._sparse_vector = SparseVector(
            threshold=threshold, scale=scale, updates=updates, rng=self._rng
        )

    def answer(self, query: QueryLike) -> float:
        value = as_numeric_query(query)(self._sample)
        self._budget.spend()
        return self._sparse_vector.check(value, guess=value + self._rng.normal(scale=self._sigma))
