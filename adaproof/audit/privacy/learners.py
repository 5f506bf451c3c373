"""Cheap ways to learn a score that tells two inputs apart. None of them affects validity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from adaproof.audit.privacy.output_events import (
    SUMMARIES,
    Curve,
    Reading,
    Score,
    Table,
    Term,
    Views,
    interpolate,
    zero_for_nan,
)
from adaproof.audit.privacy.outputs import Floats, Outputs, whole_numbers

_PREVIEW = 1000
_SCREENED_CELLS = 200_000
_BLOCK_CELLS = 300_000
_MAX_LISTED = 2000
_MAX_INDICATORS = 8
_QUANTILES = np.array([0.002, 0.04, 0.2, 0.5, 0.8, 0.96, 0.998])
# Weights are shrunk as if this many runs had shown no difference.
_PRIOR_RUNS = 30
MODULI = (2, 3, 4, 5, 7, 8, 10, 16)


class Runs(Views):
    """Equally many outputs of two inputs, alternately, and any scores known in advance."""

    def __init__(self, outputs: Outputs, guesses: Sequence[Score] = ()) -> None:
        super().__init__(outputs)
        self.guesses = guesses
        self.second = np.tile([False, True], len(outputs) // 2)
        self.signs = self.second - 0.5

    @cached_property
    def informative_slots(self) -> list[int]:
        """The slots, starting with those whose level, spread or presence differs the most."""
        if self.outputs.width == 1:
            return [0]
        values = self.outputs.values[: _SCREENED_CELLS // self.outputs.width]
        signs = self.signs[: len(values)]
        present = (~np.isnan(values)).astype(float)
        filled = zero_for_nan(values).clip(-1e100, 1e100)
        level = (filled - filled.sum(axis=0) / np.maximum(present.sum(axis=0), 1)) * present
        kinds = self.outputs.kinds[: len(values)]
        evidence = np.zeros(self.outputs.width)
        for feature in (level, np.abs(level), present, (kinds == kinds[0]).astype(float)):
            feature -= feature.mean(axis=0)
            evidence += (signs @ feature) ** 2 / (np.vecdot(feature.T, feature.T) + 1e-300)
        return [int(slot) for slot in np.argsort(-evidence, kind="stable")]


Learner: TypeAlias = Callable[[Runs], Score]


def value_learners(runs: Runs) -> list[Learner]:
    """The learners that suit these runs, simplest first."""
    learners: list[Learner] = [_best_slot, partial(_lookup, "whole")]
    learners += [partial(_fixed, guess) for guess in runs.guesses]
    preview = Views(runs.outputs[:_PREVIEW])
    slot = f"value[{runs.informative_slots[0]}]"
    if len(np.unique(preview[slot])) > len(MODULI) and whole_numbers(preview[slot]):
        learners += [partial(_residues, 1), partial(_residues, -1)]
    if len(np.unique(preview["whole"])) <= len(preview) / 50:  # few outputs: weigh each one
        return learners
    if runs.outputs.width > 1:
        learners += [partial(_fixed, (Reading(view),)) for view in SUMMARIES]
        learners += [partial(_lookup, "pattern"), _linear, _exchangeable]
    return [*learners, _piecewise]


def bit_learners(runs: Runs) -> list[Learner]:
    """The learners that read exponents and low bits."""
    lowest_bit = partial(_fixed, (Reading("lowest bit"),))
    return [lowest_bit, _bits_by_slot, partial(_lookup, "each bits")]


def _fixed(score: Score, runs: Runs) -> Score:
    return score


def _best_slot(runs: Runs) -> Score:
    return (Reading(f"value[{runs.informative_slots[0]}]"),)


def _lookup(view: str, runs: Runs) -> Score:
    """A table of counts: each value weighs by how much more often the second input gave it."""
    seen = runs[view]
    known = ~np.isnan(seen)
    points, places, counts = np.unique(seen[known], return_inverse=True, return_counts=True)
    leads = np.bincount(places, np.broadcast_to(runs.signs[:, None], seen.shape)[known])
    listed = np.sort(np.argsort(-counts, kind="stable")[:_MAX_LISTED])
    listed = listed[counts[listed] > 1]
    if not len(listed):
        return ()
    return (Table(view, points[listed], leads[listed] / (counts[listed] + _PRIOR_RUNS)),)


def _residues(side: int, runs: Runs) -> Score:
    """A table of remainders, above (1) or below (-1) the median: integer samplers err in cycles."""
    slot = f"value[{runs.informative_slots[0]}]"
    if not len(seen := _preview(slot, runs)):
        return ()
    middle = np.quantile(seen, 0.5, method="nearest")
    beyond = side * runs[slot][:, 0] > side * middle
    if not beyond.any() or abs(middle) >= 2**52:
        return ()
    signs = runs.signs[beyond]

    def fit(modulus: int) -> tuple[float, Table]:
        view = f"{slot} mod {modulus}"
        cells = runs[view][beyond, 0].astype(int) % modulus
        counts = np.bincount(cells, minlength=modulus) + _PRIOR_RUNS
        leads = np.bincount(cells, signs - signs.mean(), modulus)
        evidence = 4 * (leads**2 / counts).sum() - 2.5 * modulus  # chi-squared, less a penalty
        return evidence, Table(view, np.arange(modulus, dtype=float), leads / counts + signs.mean())

    table = max(map(fit, MODULI), key=lambda fitted: fitted[0])[1]
    points, heights = np.array([middle, middle + side]), np.array([-np.sign(signs.mean()), 0])
    return Curve(slot, points[::side], heights[::side]), table


def _bits_by_slot(runs: Runs) -> Score:
    slots = range(min(runs.outputs.width, 32))
    return tuple(term for slot in slots for term in _lookup(f"bits[{slot}]", runs))


def _linear(runs: Runs) -> Score:
    """Almost unshrunk, so that it finds a combination in which shared noise cancels."""
    slots = sorted(runs.informative_slots[: min(64, max(2, len(runs) // 4))])
    bases = [basis for slot in slots for basis in _line(f"value[{slot}]", runs)]
    return _regress(bases, runs, shrinkage=1e-10)


def _piecewise(runs: Runs) -> Score:
    """A curve for each slot, and a weight for each of its frequent values and kinds."""
    bases: list[_Basis] = []
    for slot in sorted(runs.informative_slots[: min(12, 1 + len(runs) // 400)]):
        bases += _shape(f"value[{slot}]", runs)
        kinds = runs.outputs.kinds[:_PREVIEW, slot]
        numeric = ~np.isnan(runs.outputs.values[:_PREVIEW, slot])
        # The curve already tells a number from anything else.
        if any(part.size and (part != part[0]).any() for part in (kinds[numeric], kinds[~numeric])):
            bases += _frequent(f"kind[{slot}]", *np.unique(kinds.astype(float), return_counts=True))
    return _regress(bases, runs, shrinkage=_PRIOR_RUNS)


def _exchangeable(runs: Runs) -> Score:
    """One curve for all slots, one for the gaps between them, and one for each extreme."""
    views = ("each value", "each gap", "largest", "smallest")
    return _regress([basis for view in views for basis in _shape(view, runs)], runs, _PRIOR_RUNS)


@dataclass(frozen=True)
class _Basis:
    """A term whose weights are yet to be fitted."""

    term: type[Curve] | type[Table]
    view: str
    points: Floats

    def write_features(self, seen: Floats, features: Floats) -> None:
        """Fill in a row for each point, from a view with a column for each run."""
        if self.term is Table:
            features[:] = (seen == self.points[:, None, None]).sum(axis=1, dtype=np.uint16)
            return
        features[0] = (~np.isnan(seen)).sum(axis=0, dtype=np.uint16)
        ranks = np.arange(len(self.points), dtype=float)
        rank = interpolate(seen, self.points, ranks)
        # Each step is off by a constant, which the regression's centring removes.
        if len(seen) == 1:
            rank.clip(ranks[:-1, None], ranks[1:, None], out=features[1:])
        else:
            for step in range(1, len(ranks)):
                rank.clip(step - 1, step).sum(axis=0, out=features[step])

    def fitted(self, weights: Floats) -> Term:
        # A curve's features are steps, so that shrinking them makes it smooth.
        heights = np.cumsum(weights) if self.term is Curve else weights
        return self.term(self.view, self.points, heights)


def _preview(view: str, runs: Runs) -> Floats:
    seen = runs[view]
    seen = seen[:: max(1, seen.size // (2 * _PREVIEW)) | 1].ravel()
    return seen.compress(np.abs(seen) < 1e300)


def _line(view: str, runs: Runs) -> list[_Basis]:
    seen = _preview(view, runs)
    if not len(seen):
        return []
    low, high = seen.min(), seen.max()
    return [_Basis(Curve, view, np.unique([low - (high - low), high + (high - low)]))]


def _shape(view: str, runs: Runs) -> list[_Basis]:
    seen = _preview(view, runs)
    if not len(seen):
        return []
    distinct, counts = np.unique(seen, return_counts=True)
    # Quantiles of the distinct values, or one frequent value would take all the points.
    curve = _Basis(Curve, view, np.unique(distinct[(_QUANTILES * len(distinct)).astype(int)]))
    return [curve, *_frequent(view, distinct, counts)] if len(distinct) > 2 else [curve]


def _frequent(view: str, distinct: Floats, counts: NDArray[np.intp]) -> list[_Basis]:
    frequent = np.flatnonzero((counts > 2) & (counts < counts.sum()))
    commonest = frequent[np.argsort(-counts[frequent], kind="stable")[:_MAX_INDICATORS]]
    return [_Basis(Table, view, distinct[np.sort(commonest)])] if len(commonest) else []


def _regress(bases: Sequence[_Basis], runs: Runs, shrinkage: float) -> Score:
    """Ridge regression of the input on the features, built up a block of runs at a time."""
    if not bases:
        return ()
    ends = np.cumsum([len(basis.points) for basis in bases])
    size = int(ends[-1])
    block = max(1, _BLOCK_CELLS // max(size, runs.outputs.width))
    moments = np.zeros((size + 2, size + 2))
    for start in range(0, len(runs), block):
        part = np.s_[start : start + block]
        rows = np.empty((size + 2, len(runs.signs[part])))
        for basis, end in zip(bases, ends, strict=True):
            basis.write_features(runs[basis.view][part].T, rows[end - len(basis.points) : end])
        rows[-2], rows[-1] = 1, runs.signs[part]
        moments += rows @ rows.T
    products, sums, leads = moments[:size, :size], moments[-2, :size], moments[-1, :size]
    scatter = products - np.outer(sums, sums) / len(runs)
    ridge = shrinkage + 1e-12 * products.diagonal()
    weights = np.linalg.solve(scatter + np.diag(ridge), leads)
    return tuple(map(_Basis.fitted, bases, np.split(weights, ends[:-1])))
