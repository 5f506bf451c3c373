"""Population errors of nonlinear and minimization queries, at sizes too large to enumerate."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.parameters import require_whole
from adaproof.reference.populations import Population
from adaproof.reference.randomness import Seed
from adaproof.reference.samples import Rows, Sample


class EstimatedPopulation(Population):
    """A population whose means over samples are estimates, from `samples` fresh ones.

    Every query meets the same fresh samples. For a Δ-sensitive function the standard error is at
    most Δ√(n / (4 · samples)); the error of a minimization query is 2Δ-sensitive. Means over
    rows stay exact.
    """

    def __init__(self, population: Population, *, samples: int = 200, rng: Seed = None) -> None:
        require_whole(samples=samples)
        self._population, self._samples = population, samples
        self._seed = int(np.random.default_rng(rng).integers(2**63))

    def draw(self, n: int, rng: Seed = None) -> Sample:
        return self._population.draw(n, rng)

    def mean_over_rows(self, values: Callable[[Rows], NDArray[Any]]) -> float:
        return self._population.mean_over_rows(values)

    def mean_over_samples(
        self, function: Callable[[Sample], float], n: int, *, symmetric: bool = False
    ) -> float:
        generator = np.random.default_rng(self._seed)
        return fmean(function(self.draw(n, generator)) for _ in range(self._samples))
