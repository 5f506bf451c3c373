"""The public samples among which the median mechanism searches."""

import math
from collections.abc import Callable
from functools import partial
from itertools import combinations, product
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.parameters import require_listable, require_whole
from adaproof.reference.samples import Counts, Rows, Sample, take

MOST_CANDIDATE_SAMPLES = 200_000
MOST_CELLS = 20_000_000

Candidate: TypeAlias = Callable[[], Sample]
"""Builds its sample when called, as all the samples together might not fit in memory."""


def all_samples(domain: Rows, n: int) -> list[Candidate]:
    """Every sequence of n rows of the domain."""
    size = len(domain)
    if n * math.log2(size) > math.log2(MOST_CANDIDATE_SAMPLES):  # size**n may be vast
        raise _too_many(f"{size:,}^{n:,}", "give a resolution, to search a grid of histograms")
    return [partial(take, domain, np.array(rows)) for rows in product(range(size), repeat=n)]


def histogram_grid(domain: Rows, n: int, resolution: int, *, as_counts: bool) -> list[Candidate]:
    """Every histogram of n rows whose shares are multiples of 1 / resolution."""
    require_whole(resolution=resolution)
    if n % resolution:
        raise ValueError(f"the resolution must divide n = {n:,}, which {resolution:,} does not")
    _require_small_grid(len(domain), resolution)
    # Stars and bars: the gaps between the bars are the counts.
    slots = resolution + len(domain) - 1
    bars = np.array(list(combinations(range(slots), len(domain) - 1)), dtype=np.int64)
    histograms = (np.diff(bars, prepend=-1, append=slots) - 1) * (n // resolution)
    build = Counts if as_counts else _repeat_rows
    return [partial(build, domain, counts) for counts in histograms]


def _repeat_rows(domain: Rows, counts: NDArray[np.int64]) -> Rows:
    return take(domain, np.repeat(np.arange(len(domain)), counts))


def _require_small_grid(size: int, resolution: int) -> None:
    fix = "use a lower resolution or a smaller domain"
    slots, chosen = resolution + size - 1, min(size - 1, resolution)
    if chosen > 20:  # far past the limit, and slow even to count
        raise _too_many(f"binomial({slots:,}, {chosen:,})", fix)
    histograms = math.comb(slots, chosen)
    require_listable(histograms, MOST_CANDIDATE_SAMPLES, "candidate samples", fix)
    require_listable(histograms * size, MOST_CELLS, "histogram cells", fix)


def _too_many(size: str, fix: str) -> ValueError:
    return ValueError(
        f"{size} candidate samples are too many to list; "
        f"the limit is {MOST_CANDIDATE_SAMPLES:,}: {fix}"
    )
