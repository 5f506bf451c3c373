"""Catch a mistaken query by a dry run on example rows, which never answer queries.

The oracle itself must clip and default in silence, since an error there would reveal its sample.
These checks can refute what a query declares. They cannot prove it. With no example rows, they
use rows made up from the columns' types, which are public.
"""

import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.evaluation import as_numbers, read_only, silenced
from adaproof.reference.model_selection import ModelSelection
from adaproof.reference.queries import (
    FiniteMinimizationQuery,
    Query,
    SensitiveQuery,
    StatisticalQuery,
    WholeSampleQuery,
)
from adaproof.reference.randomness import Seed
from adaproof.reference.samples import Counts, Rows, Sample, take

# Single-precision models round differently from one batch size to the next.
_ROUNDING = 1e-5
_MAX_ROWS_RESAMPLED = 1_000_000
_CANDIDATES_TRIED = 3
_NEIGHBOURS_TRIED = 3
_COPIES = 7  # of a made-up row
_PASS_EXAMPLES = "If it only needs real rows to run, pass examples= to study.oracle"


def dry_run(query: Query, examples: Sample, rng: Seed = None) -> None:
    """Raise `ValueError` if `query` misbehaves on the example rows, of which there may be none."""
    if isinstance(query, StatisticalQuery):
        if len(examples):
            _try_on_rows(query, as_rows(examples))
        else:
            _try_without_rows(query.function, examples)
    if isinstance(query, ModelSelection):  # it hides its loss's failures from the checks below
        for loss in _for_candidates(query.row_loss, query):
            if not len(examples):
                _try_without_rows(loss, examples)
            elif not query.declares_default:
                _run(loss, as_rows(examples), (len(examples),))
    if not isinstance(query, WholeSampleQuery) or query.n > _MAX_ROWS_RESAMPLED:
        return
    functions = [query.function] if isinstance(query, SensitiveQuery) else []
    if isinstance(query, FiniteMinimizationQuery):
        functions = _for_candidates(query.function, query)
    try_function = _try_on_samples if len(examples) else _try_without_samples
    rng = np.random.default_rng(rng)
    for function in functions:
        try_function(query, function, examples, rng)


def _for_candidates(
    loss: Callable[[Rows, Any], Any], query: FiniteMinimizationQuery
) -> list[Callable[[Rows], Any]]:
    """The loss of each of the first few candidates, as a function of the rows alone."""
    tried = query.candidates[:_CANDIDATES_TRIED]
    return [partial(lambda theta, rows: loss(rows, theta), theta) for theta in tried]


def check_blank_answer(query: Query, no_rows: Sample) -> None:
    """Raise or warn about an answer that a function would get by failing on every row.

    This reads only made-up rows, and the caller only the noisy answer, so no row is revealed.
    """
    if not isinstance(query, StatisticalQuery) or query.declares_default:
        return
    failures = _made_up_failures(query.function, no_rows)
    if all(failures):
        cause = (
            "the answer is what a function gets by failing on every row, and this one fails on "
            f"made-up rows with {failures[0]}. {_PASS_EXAMPLES}"
        )
        if _are_alike(failures):
            raise ValueError(f"query spent, and no answer given: {cause}")
        warnings.warn(cause, stacklevel=4)  # a sound model may reject a made-up category


def as_bounded(score: Callable[[Rows], Any]) -> StatisticalQuery:
    """The arctangent of an unbounded score, as a query that a dry run can check."""
    return StatisticalQuery(
        lambda rows: np.arctan(as_numbers(score(rows)).astype(np.float64)), bounds=(-2, 2)
    )


def as_rows(sample: Sample) -> Rows:
    """The sample as a table, even if it is held as counts."""
    if isinstance(sample, Counts):
        return take(sample.domain, np.repeat(np.arange(len(sample.domain)), sample.counts))
    return sample


def as_counts(sample: Sample, domain: Rows) -> Counts:
    """The sample as counts over `domain`, less any rows that the domain rules out."""
    if isinstance(sample, Counts) and sample.domain is domain:
        return sample
    places = {row: place for place, row in enumerate(_as_tuples(domain))}
    found = [places[row] for row in _as_tuples(as_rows(sample)) if row in places]
    return Counts(domain, np.bincount(np.array(found, dtype=np.int64), minlength=len(domain)))


def _as_tuples(rows: Rows) -> Iterator[tuple[Any, ...]]:
    return (tuple(np.ravel(row).tolist()) for row in np.asarray(rows))


def refusal(cause: str) -> ValueError:
    """The error for a query that is turned away before it is asked."""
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
        raise refusal(cause) from error
    if values.shape != shape:
        wanted = "one value per row (the oracle takes the mean)" if shape else "one number"
        raise refusal(
            f"it returns shape {values.shape} for {len(rows):,} rows, and must return {wanted}"
        )
    return values


def _require_range(query: Query, values: NDArray[Any]) -> None:
    missing = np.isnan(values)
    if missing.any() and not query.declares_default:
        raise refusal(
            "it returns NaN on the example rows. Fill those values in the function, "
            "or give the query a default="
        )
    low, high = query.bounds
    known = values[~missing]
    if known.size and (known.min() < low or known.max() > high):
        raise refusal(
            f"its values run from {known.min():.12g} to {known.max():.12g} on the example rows, "
            f"outside the range [{low:g}, {high:g}]. Rescale or clip them in the function, "
            "or give wider bounds"
        )


def _try_on_rows(query: StatisticalQuery, rows: Rows) -> None:
    values = _run(query.function, rows, (len(rows),))
    _require_range(query, values)
    filled = np.nan_to_num(values, nan=query.default)
    # A row that is extreme among the others is the likeliest to change when it stands alone.
    subsets = np.arange(len(rows))[::-2], filled.argmax(keepdims=True), filled.argmin(keepdims=True)
    slack = _ROUNDING * (query.bounds[1] - query.bounds[0])
    for positions in subsets:
        again = _run(query.function, take(rows, positions), positions.shape)
        if not np.allclose(again, values[positions], rtol=0, atol=slack, equal_nan=True):
            raise refusal(
                "it mixes rows, as x > x.mean() does, or is random: a row's value changed with "
                "the rows around it. Ask for such a statistic first, and use the answer as a "
                "constant"
            )


def _try_without_rows(function: Callable[[Rows], Any], no_rows: Sample) -> None:
    """Try a function on an empty table, and if it fails there, on made-up rows.

    A sound function may reject such rows, so it is refused only if they all give the same error.
    """
    try:
        with silenced():
            shape = np.shape(function(read_only(as_rows(no_rows))))
    except (KeyError, AttributeError, NameError) as error:
        cause = f"it fails on the table's columns with {_described(error)}"
        raise refusal(f"{cause}. {_PASS_EXAMPLES}") from error
    except Exception as error:
        if _are_alike(failures := _made_up_failures(function, no_rows)):
            raise refusal(
                f"it fails on {_COPIES} made-up rows, whatever they hold, with {failures[0]}. It "
                "gets some of the rows, in a random order, so it must read everything from them, "
                f"labels included. {_PASS_EXAMPLES}"
            ) from error
        return
    if shape[:1] != (0,):
        returned = f"{shape[0]:,} values for no rows" if shape else "a single value"
        raise refusal(
            f"it returns {returned}, and must return one value per row (the oracle takes the mean)"
        )


def _try_without_samples(
    query: WholeSampleQuery,
    function: Callable[[Sample], Any],
    no_rows: Sample,
    rng: np.random.Generator,
) -> None:
    if failure := _failure(function, no_rows, ()):
        rows = _made_up_rows(no_rows)
        examples = as_counts(rows, no_rows.domain) if isinstance(no_rows, Counts) else rows
        if len(examples) and failure == _failure(
            function, next(_neighbours(examples, query.n, rng)), ()
        ):
            raise refusal(f"it fails on made-up rows with {failure}. {_PASS_EXAMPLES}")


def _made_up_rows(no_rows: Sample) -> Rows:
    """Three different rows of the same types as the empty table's, or from its public domain."""
    if isinstance(no_rows, Counts):
        return take(no_rows.domain, np.linspace(0, len(no_rows.domain) - 1, 3).astype(int))
    if hasattr(no_rows, "iloc"):
        import pandas as pd  # the user has loaded it

        if no_rows.ndim == 1:
            return pd.Series(_made_up_cells(no_rows.dtype, 0), name=no_rows.name)
        columns = [pd.Series(_made_up_cells(kind, at)) for at, kind in enumerate(no_rows.dtypes)]
        return pd.DataFrame(dict(enumerate(columns))).set_axis(no_rows.columns, axis="columns")
    rows = np.empty((3, *no_rows.shape[1:]), no_rows.dtype)
    cells = rows.reshape(3, -1)
    for place in range(cells.shape[1]):
        cells[:, place] = _made_up_cells(no_rows.dtype, place)
    return rows


def _made_up_cells(dtype: Any, place: int) -> Any:
    numbers = np.array([0, 1, 100 + place % 20])
    if isinstance(dtype, np.dtype):
        return (numbers.astype(str) if dtype.kind == "O" else numbers).astype(dtype)
    import pandas as pd  # the type is one of its own

    if isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories):
        return pd.Categorical.from_codes(np.arange(3) % len(dtype.categories), dtype=dtype)
    try:
        return pd.array(numbers).astype(dtype)
    except (TypeError, ValueError):
        return pd.array([], dtype=dtype).take([-1] * 3, allow_fill=True)


def _made_up_failures(function: Callable[[Rows], Any], no_rows: Sample) -> list[str | None]:
    rows = _made_up_rows(no_rows)
    return [_failure(function, take(rows, np.full(_COPIES, row)), (_COPIES,)) for row in range(3)]


def _are_alike(failures: list[str | None]) -> bool:
    return all(failures) and len(set(failures)) == 1


def _failure(function: Callable[[Sample], Any], rows: Sample, shape: tuple[int, ...]) -> str | None:
    try:
        with silenced():
            found = as_numbers(function(read_only(rows))).shape
    except Exception as error:
        return _described(error)
    return None if found == shape else f"a result of shape {found}"


def _described(error: Exception) -> str:
    return f"{type(error).__name__}: {str(error).strip().rstrip('.')}"


def _neighbours(examples: Sample, n: int, rng: np.random.Generator) -> Iterator[Sample]:
    """Samples of `n` example rows, held as `examples` is, each one row away from the last."""
    if isinstance(examples, Counts):
        shares = examples.counts / len(examples)
        counts = rng.multinomial(n, shares)
        while True:
            yield Counts(examples.domain, counts)
            counts = counts - rng.multinomial(1, counts / n) + rng.multinomial(1, shares)
    positions = rng.integers(len(examples), size=n)
    while True:
        yield take(examples, positions)
        positions[rng.integers(n)] = rng.integers(len(examples))


def _try_on_samples(
    query: WholeSampleQuery,
    function: Callable[[Sample], Any],
    examples: Sample,
    rng: np.random.Generator,
) -> None:
    values: list[NDArray[Any]] = []
    for sample in islice(_neighbours(examples, query.n, rng), _NEIGHBOURS_TRIED + 1):
        if not values and isinstance(query, SensitiveQuery):
            query(sample)  # refuses a sample too large for it, where its bare function would hang
        values.append(_run(function, sample, ()))
    _require_range(query, np.array(values))
    moved = np.abs(np.diff(np.nan_to_num(values, nan=query.default))).max()
    if moved > query.sensitivity * (1 + _ROUNDING):
        raise refusal(
            f"replacing one example row moved it by {moved:g}, more than its declared "
            f"sensitivity {query.sensitivity:g}"
        )
