"""The sparse vector technique, which every oracle that checks a guess shares."""

import math

import numpy as np

from adaproof.reference.errors import OracleHaltedError
from adaproof.reference.parameters import require_positive, require_whole
from adaproof.reference.randomness import Seed


class SparseVector:
    """Says whether values exceed a threshold, and halts once `updates` of them have.

    For Δ-sensitive values, each run of tests that ends in a yes is (Δ / scale, 0)-private, however
    long it is. So is each release.

    >>> vector = SparseVector(threshold=0.1, scale=1e-9, updates=1, rng=0)
    >>> vector.check(0.55, guess=0.5), round(vector.check(0.9, guess=0.5), 3), vector.updates_left
    (0.5, 0.9, 0)
    """

    def __init__(self, *, threshold: float, scale: float, updates: int, rng: Seed = None) -> None:
        require_positive(scale=scale)
        require_whole(updates=updates)
        if not math.isfinite(threshold):
            raise ValueError(f"threshold must be a finite number, not {threshold}")
        self._threshold, self._scale = float(threshold), float(scale)
        self._updates = self.updates_left = updates
        self._rng = np.random.default_rng(rng)
        self._noisy_threshold = self._draw_threshold()

    def exceeds(self, value: float) -> bool:
        if self.updates_left == 0:
            raise OracleHaltedError(
                f"all {self._updates:,} updates are spent; more answers need a fresh sample"
            )
        if value + self._rng.laplace(scale=4 * self._scale) <= self._noisy_threshold:
            return False
        self.updates_left -= 1
        self._noisy_threshold = self._draw_threshold()
        return True

    def release(self, value: float) -> float:
        """The value with fresh noise. Releasing the noisy value that was tested is not private."""
        return value + self._rng.laplace(scale=self._scale)

    def check(self, value: float, guess: float) -> float:
        """A public guess if it is near the value, and otherwise a release of the value."""
        return self.release(value) if self.exceeds(abs(value - guess)) else guess

    def _draw_threshold(self) -> float:
        return self._threshold + self._rng.laplace(scale=2 * self._scale)
