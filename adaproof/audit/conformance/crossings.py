"""Check when Thresholdout turns to the holdout, by how long a gap near the threshold survives.

Noise on the threshold lasts until a crossing, so it makes both very short and very long runs more
common. If it lasts longer still, a run's length foretells the next one's.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, product

import numpy as np
from scipy.optimize import minimize

from adaproof.audit.conformance.noise import Noise, log_likelihood, rejects_fit
from adaproof.audit.conformance.session import Oracle, Session
from adaproof.audit.conformance.specifications import (
    EXACT_POINTS,
    HIGH,
    LOW,
    ROUGH_POINTS,
    RUN_EDGES,
    Comparison,
    Floats,
    Thresholdout,
)
from adaproof.bench.targets import Refusal

_OFFSETS = np.array([-1, -0.4, 0, 0.4, 1.2])  # from the threshold, in scales of the comparison
_LENGTHS = len(RUN_EDGES)
_NUMBERS = ("threshold", "scale", "threshold_scale")
_MIN_PENALTY = 6
_REDRAWS = {
    "absent": (
        "no-threshold-noise",
        "the threshold has no noise that lasts from one query to the next",
    ),
    "query": (
        "threshold-redrawn-every-query",
        "the threshold's noise is redrawn for every query, and not only after a crossing",
    ),
    "never": ("threshold-never-redrawn", "the threshold's noise is not redrawn after a crossing"),
}


def _cell(train: float, holdout: float, runs: int, oracle: Oracle) -> int | None:
    """The cell of `Comparison.run_probabilities` for this oracle. None after a refusal."""
    cell = 0
    for run in range(runs):
        length = 1
        while length <= RUN_EDGES[-1]:
            if isinstance(answer := oracle.values(train, holdout), Refusal):
                return None
            if answer != train:
                break
            length += 1
        if run == 0 and length > RUN_EDGES[-1]:
            return int((_LENGTHS - 1) * _LENGTHS ** (runs - 1))
        cell = cell * _LENGTHS + int((length > RUN_EDGES[1:]).sum())
    return cell


def check_crossings(
    session: Session, spec: Thresholdout, *, upward: bool, runs: int, noise: Noise, error: float
) -> None:
    expected = spec.comparison
    gaps = np.clip(spec.threshold + expected.scale * _OFFSETS, spec.threshold / 8, HIGH - LOW)
    probabilities = expected.run_probabilities(gaps, runs, EXACT_POINTS)
    counts = np.zeros_like(probabilities)
    for row, gap in zip(counts, gaps.tolist(), strict=True):
        pair = (LOW, LOW + gap) if upward else (HIGH, HIGH - gap)
        cells = session.play(partial(_cell, *pair, runs), times=session.trials // len(gaps))
        if None in cells:
            session.differs("early-refusal", f"a new oracle refused before crossing {runs} time(s)")
            return
        row += np.bincount(np.array(cells), minlength=len(row))

    hint = _with_same_faults(spec, noise)  # from earlier games, so it is fixed before these
    alternatives = (
        one.run_probabilities(gaps, runs, ROUGH_POINTS) for one in [hint, *_alternatives(expected)]
    )
    if rejects_fit(counts, probabilities, alternatives, error):
        penalty = max(_MIN_PENALTY, -math.log(error))
        fitted = _Fit(counts, gaps, runs, penalty).simplest(expected, hint)
        _name_deviations(session, expected, fitted)


def _other_redraws(expected: Comparison, runs: int = 2) -> list[Comparison]:
    if expected.redrawn == "absent":
        return [replace(expected, threshold_scale=expected.scale / 2, redrawn="crossing")]
    return [replace(expected, redrawn=when) for when in _REDRAWS if runs > 1 or when != "never"]


def _alternatives(expected: Comparison) -> Iterator[Comparison]:
    yield from _other_redraws(expected)
    for factor in (0.5, 0.8, 1.25, 2):
        yield replace(expected, scale=factor * expected.scale)
        yield replace(expected, threshold_scale=factor * expected.threshold_scale)
        yield replace(
            expected, threshold=expected.threshold + expected.scale * math.log(factor) / 2
        )


def _with_same_faults(spec: Thresholdout, noise: Noise) -> Comparison:
    """The comparison if it shares the faults of the noise on answers, as it often does."""
    factor, expected = noise.scale / spec.scale, spec.comparison
    factor = 1 if abs(math.log(factor)) < 0.05 else factor
    return replace(
        expected,
        family=noise.family if noise.family != "uniform" else expected.family,
        scale=factor * expected.scale,
        threshold_scale=factor * expected.threshold_scale,
    )


def _as_if_absent(variant: Comparison) -> bool:
    """Noise on the threshold that is this faint cannot be told from none."""
    return variant.redrawn != "absent" and variant.threshold_scale < variant.scale / 5


class _Fit:
    """Finds the likeliest variant, after a `penalty` for each change that it needs."""

    def __init__(self, counts: Floats, gaps: Floats, runs: int, penalty: float) -> None:
        self._counts, self._gaps, self._runs, self._penalty = counts, gaps, runs, penalty

    def simplest(self, expected: Comparison, hint: Comparison) -> Comparison:
        other = replace(expected, family="Laplace" if expected.family != "Laplace" else "Gaussian")
        bases = {other: self._penalty, hint: 1.0, expected: 0.0}
        starts = [(cost, base) for base, cost in bases.items()]
        for base, cost in bases.items():
            # With Gaussians, noise redrawn for every query is just more noise on the comparison.
            starts += [
                (cost + self._penalty + (start.redrawn == "query"), start)
                for start in _other_redraws(base, self._runs)
            ]
        best, lowest = expected, math.inf
        for cost, start in sorted(
            starts, key=lambda pair: pair[0] + self._negative_log_likelihood(pair[1])
        ):
            numbers = _NUMBERS[:2] if start.redrawn == "absent" else _NUMBERS
            floor = cost + self._negative_log_likelihood(self._fitted(start, numbers))
            subsets = (combinations(numbers, size) for size in range(len(numbers) + 1))
            for free in (free for group in subsets for free in group):
                if floor + self._penalty * len(free) < lowest:
                    fitted = self._fitted(start, free)
                    total = cost + self._penalty * len(free) + self._negative_log_likelihood(fitted)
                    if total < lowest and fitted != expected and not _as_if_absent(fitted):
                        best, lowest = fitted, total
        return best

    def _negative_log_likelihood(self, variant: Comparison) -> float:
        probabilities = variant.run_probabilities(self._gaps, self._runs, ROUGH_POINTS)
        return -log_likelihood(self._counts, probabilities)

    def _fitted(self, start: Comparison, free: tuple[str, ...]) -> Comparison:
        def variant(logs: Floats) -> Comparison:
            changes = zip(free, np.exp(logs).tolist(), strict=True)
            return replace(start, **{name: getattr(start, name) * by for name, by in changes})

        if not free:
            return start
        found = minimize(
            lambda logs: self._negative_log_likelihood(variant(logs)) / self._counts.sum(),
            min(
                map(np.array, product((-1, 0, 1), repeat=len(free))),
                key=lambda logs: self._negative_log_likelihood(variant(logs)),
            ),
            method="L-BFGS-B",
            bounds=[(-6, 6)] * len(free),
        )
        return variant(found.x)


def _name_deviations(session: Session, expected: Comparison, fitted: Comparison) -> None:
    if fitted.family != expected.family:
        account = f"comparisons fit {fitted.family} noise, not {expected.family}"
        session.differs("comparison-noise-family", account)
    if fitted.scale != expected.scale:
        account = f"comparisons fit noise of scale {fitted.scale:.3g}, not {expected.scale:g}"
        session.differs("comparison-noise-scale", account)
    if fitted.threshold != expected.threshold:
        account = f"crossings fit a threshold of {fitted.threshold:.3g}, not {expected.threshold:g}"
        session.differs("threshold", account)
    scale = f"noise of scale {fitted.threshold_scale:.3g}"
    if expected.redrawn == "absent":
        if fitted.redrawn != "absent":
            session.differs(
                "threshold-noise-added", f"the threshold has {scale}, and should have none"
            )
        return
    if fitted.redrawn != expected.redrawn:
        session.differs(*_REDRAWS[fitted.redrawn])
    if fitted.redrawn != "absent" and fitted.threshold_scale != expected.threshold_scale:
        account = f"the threshold fits {scale}, not {expected.threshold_scale:g}"
        session.differs("threshold-noise-scale", account)
