"""Named ways to read an output, on which events are built. Witnesses store these names.

A view gives one or more numbers per run, and NaN for none. It reads each run alone, and is
blind to the empty slots that pad a run to the width of the longest.
"""

import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from adaproof.audit.leaks.outputs import ABSENT, Floats, Outputs

_OF_ONE_SLOT = re.compile(r"(value|kind|bits)\[(\d{1,4})\]")
_MANTISSA_BITS = 52
_MOST_TRAILING_ZEROS = 12


def zero_for_nan(values: Floats) -> Floats:
    """Masks the bits, as `np.where` is four times slower when the NaN fall at random."""
    missing = np.isnan(values)
    if not missing.any():
        return values
    return np.asarray(values.view(np.int64) & (missing.view(np.int8) - 1)).view(float)


def _mix(words: NDArray[np.uint64]) -> NDArray[np.uint64]:
    words = (words ^ (words >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15)
    return words ^ (words >> np.uint64(29))


def _fingerprint(outputs: Outputs, values: Floats) -> Floats:
    """A hash of each run, short enough to be exact as a float."""
    kinds = outputs.kinds.astype(np.uint64)
    words = _mix(zero_for_nan(values).view(np.uint64) + kinds)
    words *= _mix(np.arange(1, outputs.width + 1, dtype=np.uint64)) | np.uint64(1)
    return (_mix(words.sum(axis=1)) >> np.uint64(11)).astype(float)


def _pattern(outputs: Outputs) -> Floats:
    """The output with every number but 0 and 1 blanked out."""
    return _fingerprint(outputs, (outputs.values == 0) + 2.0 * (outputs.values == 1))


def _bits(values: Floats) -> Floats:
    """Sign, exponent and trailing zeros: a sum rounds off low bits that noise alone keeps."""
    words = np.ascontiguousarray(values).view(np.int64)
    capped = words | (1 << _MOST_TRAILING_ZEROS)
    zeros = np.bitwise_count((capped & -capped) - 1)
    return np.where(np.isnan(values), np.nan, ((words >> _MANTISSA_BITS) & 0xFFF) * 16 + zeros)


def _finest_bit(outputs: Outputs) -> Floats:
    """The place of the lowest bit that is set in any number, up to a constant."""
    exponents, zeros = np.divmod(_bits(np.abs(outputs.values)), 16)
    places = np.where(outputs.values == 0, np.nan, exponents + zeros)
    return np.asarray(np.fmin.reduce(places, axis=1))


def _distinct(outputs: Outputs) -> Floats:
    steps = np.diff(np.sort(outputs.values, axis=1), axis=1)
    return np.asarray((steps > 0).sum(axis=1) + ~np.isnan(outputs.values).all(axis=1), float)


def total(parts: Floats) -> Floats:
    """Each row's sum, added in order: NumPy's pairwise sum would round as the padding varies."""
    return parts[:, 0] if parts.shape[1] == 1 else sum(parts.T, np.zeros(len(parts)))


_OF_THE_WHOLE: dict[str, Callable[[Outputs], Floats]] = {
    "sum": lambda outputs: total(zero_for_nan(outputs.values)),
    "largest": lambda outputs: np.fmax.reduce(outputs.values, axis=1),
    "smallest": lambda outputs: np.fmin.reduce(outputs.values, axis=1),
    "count of numbers": lambda outputs: (~np.isnan(outputs.values)).sum(axis=1, dtype=float),
    "count of distinct numbers": _distinct,
    "length": lambda outputs: (outputs.kinds != ABSENT).sum(axis=1, dtype=float),
    "finest bit": _finest_bit,
    "whole": lambda outputs: _fingerprint(outputs, outputs.values),
    "pattern": _pattern,
    "each value": lambda outputs: outputs.values,
    "each gap": lambda outputs: np.abs(np.diff(outputs.values, axis=1)),
    "each bits": lambda outputs: _bits(outputs.values),
}
SUMMARIES = ("sum", "largest", "smallest", "count of numbers", "count of distinct numbers")


def checked(name: object) -> str:
    if not isinstance(name, str) or not (name in _OF_THE_WHOLE or _OF_ONE_SLOT.fullmatch(name)):
        raise ValueError(f"{name!r} is not a view of an output")
    return name


class Views:
    """The views of some runs, each computed once, as a matrix with a row per run."""

    def __init__(self, outputs: Outputs) -> None:
        self.outputs = outputs
        self._known: dict[str, Floats] = {}

    def __len__(self) -> int:
        return len(self.outputs)

    def __getitem__(self, name: str) -> Floats:
        if name not in self._known:
            with np.errstate(all="ignore"):
                view = self._compute(name)
            self._known[name] = view if view.ndim == 2 else view[:, None]
        return self._known[name]

    def _compute(self, name: str) -> Floats:
        match = _OF_ONE_SLOT.fullmatch(name)
        if match is None:
            return _OF_THE_WHOLE[name](self.outputs)
        aspect, slot = match[1], int(match[2])
        if slot >= self.outputs.width:
            return np.full(len(self), float(ABSENT) if aspect == "kind" else np.nan)
        if aspect == "kind":
            return self.outputs.kinds[:, slot].astype(float)
        values = np.ascontiguousarray(self.outputs.values[:, slot])
        return values if aspect == "value" else _bits(values)
