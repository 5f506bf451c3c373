"""The Gaussian mechanism."""

import numpy as np

from adaproof.reference.budget import Budget
from adaproof.reference.parameters import require_positive
from adaproof.reference.queries import QueryLike
from adaproof.reference.randomness import Seed
from adaproof.reference.requirements import as_numeric_query
from adaproof.reference.samples import Sample


class GaussianOracle:
    """Answers at most `k` queries with the sample value plus N(0, sigma²).

    For Δ-sensitive queries the transcript is μ-Gaussian private, with μ = Δ√k / sigma.
    """

    def __init__(self, sample: Sample, *, k: int, sigma: float, rng: Seed = None) -> None:
        require_positive(sigma=sigma)
        self._sample, self._budget, self._sigma = sample, Budget(k), float(sigma)
        self._rng = np.random.default_rng(rng)

    def answer(self, query: QueryLike) -> float:
        value = as_numeric_query(query)(self._sample)
        self._budget.spend()
        return value + self._rng.normal(scale=self._sigma)
