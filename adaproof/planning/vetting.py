"""Catch a mistaken query on rows that never answer queries.

The oracle itself must clip and default in silence, since an error there would reveal its sample.
These checks can refute what a query declares. They cannot prove it.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.evaluation import as_numbers, read_only, silenced
from adaproof.reference.queries import (
    FiniteMinimizationQuery,
    Query,
    SensitiveQuery,
    StatisticalQuery,
    WholeSampleQuery,
)
from adaproof.reference.samples import Counts, Rows, Sample, take

# Single-precision models round differently from one batch size to the next.
_ROUNDING = 1e-5
_MOST_ROWS_RESAMPLED = 1_000_000
_CANDIDATES_TRIED = 3
_NEIGHBOURS_TRIED = 3


def vet(query: Query, spare: Sample, rng: np.random.Generator) -> None:
    """Raise `ValueError` if `query` misbehaves on the spare rows, of which there may be none."""
    if isinstance(query, StatisticalQuery):
        (_vet_on_rows if len(spare) else _vet_on_columns)(query, listed(spare))
    elif isinstance(query, WholeSampleQuery) and len(spare) and query.n <= _MOST_ROWS_RESAMPLED:
        for function in _functions_of_the_sample(query):
            _vet_on_samples(query, function, spare, rng)


def as_bounded(score: Callable[[Rows], Any]) -> StatisticalQuery:
    """A score has no range, so it is vetted through a bounded function that keeps its order."""
    return StatisticalQuery(
        lambda rows: np.arctan(np.asarray(score(rows), dtype=np.float64)), bounds=(-2, 2)
    )


def listed(sample: Sample) -> Rows:
    if isinstance(sample, Counts):
        return take(sample.domain, np.repeat(np.arange(len(sample.domain)), sample.counts))
    return sample


def tallied(sample: Sample, domain: Rows) -> Counts:
    """The sample as counts over `domain`, less any rows that the domain rules out."""
    if isinstance(sample, Counts) and sample.domain is domain:
        return sample
    places = {row: place for place, row in enumerate(_as_tuples(domain))}
    found = [places[row] for row in _as_tuples(listed(sample)) if row in places]
    return Counts(domain, np.bincount(np.array(found, dtype=np.int64), minlength=len(domain)))


def _as_tuples(rows: Rows) -> Iterator[tuple[Any, ...]]:
    return (tuple(np.ravel(row).tolist()) for row in np.asarray(rows))


def _refusal(cause: str) -> ValueError:
    return ValueError(f"query refused, and nothing spent: {cause}")


def _run(function: Callable[[Rows], Any], rows: Rows, shape: tuple[int, ...]) -> NDArray[Any]:
    try:
        with silenced():
            values = as_numbers(function(read_only(rows))).astype(np.float64)
    except Exception as error:
        cause = f"it fails on {len(rows):,} example rows with {type(error).__name__}: {error}"
        if "truth value" in str(error):
            cause = cause.rstrip(".") + (
                ". A function is given all the rows at once: in place of `if`, write a comparison "
                "such as rows['v'] > 3, or use np.where"
            )
        raise _refusal(cause) from error
    if values.shape != shape:
        wanted = "one value per row (the oracle takes the mean)" if shape else "one number"
        raise _refusal(
            f"it returns shape {values.shape} for {len(rows):,} rows, and must return {wanted}"
        )
    return values


def _require_range(query: Query, values: NDArray[Any]) -> None:
    missing = np.isnan(values)
    if missing.any() and not query.declares_default:
        raise _refusal(
            "it returns NaN on the example rows. Fill those values in the function, "
            "or give the query a default="
        )
    low, high = query.bounds
    known = values[~missing]
    if known.size and (known.min() < low or known.max() > high):
        raise _refusal(
            f"its values run from {known.min():.12g} to {known.max():.12g} on the example rows, "
            f"outside the range [{low:g}, {high:g}]. Rescale or clip them in the function, "
            "or give wider bounds"
        )


def _vet_on_rows(query: StatisticalQuery, rows: Rows) -> None:
    values = _run(query.function, rows, (len(rows),))
    _require_range(query, values)
    filled = np.nan_to_num(values, nan=query.default)
    # A row that is extreme among the others is the likeliest to change when it stands alone.
    subsets = np.arange(len(rows))[::-2], filled.argmax(keepdims=True), filled.argmin(keepdims=True)
    slack = _ROUNDING * (query.bounds[1] - query.bounds[0])
    for positions in subsets:
        again = _run(query.function, take(rows, positions), positions.shape)
        if not np.allclose(again, values[positions], rtol=0, atol=slack, equal_nan=True):
            raise _refusal(
                "it mixes rows, as x > x.mean() does, or is random: a row's value changed with "
                "the rows around it. Ask for such a statistic first, and use the answer as a "
                "constant"
            )


def _vet_on_columns(query: StatisticalQuery, no_rows: Rows) -> None:
    """The columns are public, so even an empty table shows a mistyped name or a stray mean."""
    try:
        with silenced():
            dimensions = np.ndim(query.function(read_only(no_rows)))
    except (KeyError, AttributeError, NameError) as error:
        raise _refusal(
            f"it fails on the table's columns with {type(error).__name__}: {error}. "
            "If it only needs some rows to run, pass examples= to study.oracle"
        ) from error
    except Exception:
        return  # many sound functions, such as a model's predict, reject an empty table
    if dimensions == 0:
        raise _refusal(
            "it returns a single value, and must return one value per row (the oracle takes "
            "the mean)"
        )


def _functions_of_the_sample(query: WholeSampleQuery) -> list[Callable[[Rows], Any]]:
    if isinstance(query, SensitiveQuery):
        return [query.function]
    if isinstance(query, FiniteMinimizationQuery):
        tried = query.candidates[:_CANDIDATES_TRIED]
        return [partial(lambda theta, rows: query.function(rows, theta), theta) for theta in tried]
    return []


def _neighbours(spare: Sample, n: int, rng: np.random.Generator) -> Iterator[Sample]:
    """Samples of `n` spare rows, held as `spare` is, each one row away from the last."""
    if isinstance(spare, Counts):
        shares = spare.counts / len(spare)
        counts = rng.multinomial(n, shares)
        while True:
            yield Counts(spare.domain, counts)
            counts = counts - rng.multinomial(1, counts / n) + rng.multinomial(1, shares)
    positions = rng.integers(len(spare), size=n)
    while True:
        yield take(spare, positions)
        positions[rng.integers(n)] = rng.integers(len(spare))


def _vet_on_samples(
    query: WholeSampleQuery,
    function: Callable[[Sample], Any],
    spare: Sample,
    rng: np.random.Generator,
) -> None:
    values: list[NDArray[Any]] = []
    for sample in islice(_neighbours(spare, query.n, rng), _NEIGHBOURS_TRIED + 1):
        if not values and isinstance(query, SensitiveQuery):
            query(sample)  # refuses a sample too large for it, where its bare function would hang
        values.append(_run(function, sample, ()))
    _require_range(query, np.array(values))
    moved = np.abs(np.diff(np.nan_to_num(values, nan=query.default))).max()
    if moved > query.sensitivity * (1 + _ROUNDING):
        raise _refusal(
            f"replacing one example row moved it by {moved:g}, more than its declared "
            f"sensitivity {query.sensitivity:g}"
        )
