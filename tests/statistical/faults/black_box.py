"""The faults that break privacy, each as a black box beside its correct twin.

A box is `make_oracle(sample, rng=None)`. Its oracle takes a function from rows to one value in
[0, 1] per row. The twin meets the claim, and the faulty box does not.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from importlib import import_module

from scipy.special import ndtr

from adaproof import reference
from tests.statistical.faults import box_makers as makers
from tests.statistical.faults.calibrating import parameters
from tests.statistical.faults.every import FAULTS


@dataclass(frozen=True)
class Box:
    """A fault in the oracle's own code. `start` is a maker, and `module` is what it is handed."""

    fault: str
    module: str
    start: Callable
    rows: int
    queries: int
    epsilon: float
    delta: float = 0

    @property
    def claim(self):
        return {name: getattr(self, name) for name in ("rows", "queries", "epsilon", "delta")}

    @cached_property
    def faulty(self):
        return self._box(FAULTS[self.fault].copy_of(self.module))

    @cached_property
    def correct(self):
        return self._box(import_module(f"adaproof.{self.module}"))

    def _box(self, module, **options):
        start = partial(self.start, module, k=self.queries, **options)
        return lambda sample, rng=None: start(sample, rng=rng)


@dataclass(frozen=True)
class MiscalibratedBox(Box):
    """A correct oracle, with the noise that a faulty calibration, named by `module`, gives it."""

    study: dict = field(default_factory=dict, compare=False)

    @cached_property
    def faulty(self):
        return self._calibrated(self.fault)

    @cached_property
    def correct(self):
        return self._calibrated(None)

    def _calibrated(self, fault):
        sizes = {"n": self.rows, "k": self.queries, "epsilon": self.epsilon, "delta": self.delta}
        return self._box(reference, **parameters(self.module, fault, **sizes, **self.study))


def _gaussian_claim(mu, epsilon=0.5):
    delta = ndtr(mu / 2 - epsilon / mu) - math.exp(epsilon) * ndtr(-mu / 2 - epsilon / mu)
    return epsilon, math.ceil(1000 * delta) / 1000


def _oracle(name):
    return f"reference.oracles.{name}", getattr(makers, name)


ABOVE_THRESHOLD = "reference.sparse_vector", makers.above_threshold
OVERFLOWING = "reference.oracles.exponential", makers.exponential_near_overflow
GOOD_GUESSES = "reference.oracles.thresholdout", makers.thresholdout_with_good_guesses
STEEP = "reference.oracles.convex", makers.convex_on_steep_losses
MU_ONE, ONE_GRADIENT = _gaussian_claim(1), _gaussian_claim(math.sqrt(1 / 2))

BOXES = [
    Box("gaussian-noise-20%-small", *_oracle("gaussian"), 10, 2, *MU_ONE),
    Box("gaussian-noise-drawn-once", *_oracle("gaussian"), 10, 2, *MU_ONE),
    Box("gaussian-noise-made-uniform", *_oracle("gaussian"), 10, 1, *_gaussian_claim(1, 2)),
    Box("corrected-gaussian-noise-20%-small", *_oracle("corrected_gaussian"), 10, 1, *MU_ONE),
    Box("laplace-noise-20%-small", *_oracle("laplace"), 10, 1, 1),
    Box("laplace-scale-taken-for-deviation", *_oracle("laplace"), 10, 2, 1),
    Box("budget-off-by-one", *_oracle("laplace"), 10, 1, 1),
    Box("values-not-clipped-per-row", "reference.queries", makers.laplace_on_query, 10, 1, 1),
    Box("linf-shape-k", *_oracle("linf"), 10, 1, 1),
    Box("linf-radius-redrawn", *_oracle("linf"), 10, 3, 1),
    Box("exponential-without-factor-2", *_oracle("exponential"), 4, 1, 1),
    Box("exponential-gumbel-sign", *_oracle("exponential"), 4, 1, 1),
    Box("exponential-weights-underflow", *OVERFLOWING, 10, 1, 1),
    Box("test-noise-20%-small", *ABOVE_THRESHOLD, 2, 10, 1),
    Box("tested-noise-released", *GOOD_GUESSES, 10, 1, 1),
    Box("no-threshold-noise", *ABOVE_THRESHOLD, 2, 10, 1),
    Box("no-test-noise", *ABOVE_THRESHOLD, 2, 2, 1),
    Box("threshold-redrawn-for-every-test", *ABOVE_THRESHOLD, 2, 10, 1),
    Box("no-cap-on-updates", *ABOVE_THRESHOLD, 2, 24, 1),
    Box("thresholdout-guesses-from-holdout", *_oracle("thresholdout"), 10, 2, 1),
    Box("median-prunes-by-exact-value", *_oracle("median"), 3, 1, 1),
    Box("pmw-sign-from-exact-value", *_oracle("pmw"), 3, 2, 1),
    Box("gradient-noise-for-add-or-remove", *_oracle("convex"), 10, 1, *ONE_GRADIENT),
    Box("descent-stops-on-true-loss", *_oracle("convex"), 10, 1, *ONE_GRADIENT),
    Box("pmw-convex-answers-exactly", *_oracle("pmw_convex"), 10, 1, *ONE_GRADIENT),
    Box("mean-gradient-clipped-not-each-row", *STEEP, 10, 1, *ONE_GRADIENT),
    Box("inexact-minimizer", "reference.losses", makers.pmw_convex_on_means, 1024, 1, 1, 1e-6),
]


def _miscalibrated(fault, name, rows, queries, epsilon, delta=0, start=None, **study):
    start = start or getattr(makers, name)
    return MiscalibratedBox(fault, name, start, rows, queries, epsilon, delta, study)


DESCENT = {"dimension": 1, "steps": 2}
MISCALIBRATED = [
    _miscalibrated("gaussian-curve-shifted", "gaussian", 10, 1, 0.5, 0.7),
    _miscalibrated("textbook-gaussian-sigma", "gaussian", 10, 1, 6, 0.7),
    _miscalibrated("pinsker-constant-doubled", "gaussian", 10, 1, 0.01, 0.3, through_rho=True),
    _miscalibrated("laplace-calibrated-20%-small", "laplace", 10, 1, 1),
    _miscalibrated("composition-of-half-the-steps", "laplace", 10, 2, 1, 1e-6),
    _miscalibrated(
        "range-of-values-ignored", "laplace", 10, 1, 1, 0, makers.laplace_up_to_two, sensitivity=0.2
    ),
    _miscalibrated("linf-calibrated-20%-small", "linf", 10, 1, 1),
    _miscalibrated("exponential-calibrated-without-factor-2", "exponential", 4, 1, 1, candidates=8),
    _miscalibrated(
        "sparse-vector-releases-are-free", "thresholdout", 10, 2, 1, threshold=0.25, updates=1
    ),
    _miscalibrated(
        "pmw-noise-sized-for-fewer-updates",
        *("pmw", 10, 2, 1, 0, makers.calibrated_pmw),
        alpha=0.9,
        domain_size=2,
    ),
    _miscalibrated("add-or-remove-sensitivity", "convex", 10, 1, *MU_ONE, **DESCENT),
    _miscalibrated(
        "add-or-remove-sensitivity-strongly-convex", "strongly_convex", 10, 1, *MU_ONE, **DESCENT
    ),
]
