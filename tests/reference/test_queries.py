import math
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adaproof.reference import (
    Counts,
    FairSigns,
    FiniteMinimizationQuery,
    FinitePopulation,
    GaussianOracle,
    LaplaceOracle,
    SensitiveQuery,
    StatisticalQuery,
    Vote,
)
from tests.reference.coins import FAIR_BIT


def raises_on_negative(rows):
    if (rows < 0).any():
        raise ArithmeticError(rows.min())
    return rows


def warns_on_negative(rows):
    if (rows < 0).any():
        warnings.warn("negative", stacklevel=1)
    return rows


def overwrites(rows):
    rows[:] = 1
    return rows


AWKWARD = [
    raises_on_negative,
    warns_on_negative,
    overwrites,
    np.log,
    lambda rows: 1 / rows,
    lambda rows: rows[rows > 0],
    lambda rows: [row if row > 0 else "missing" for row in rows],
    lambda rows: [row if row > 0 else None for row in rows],
]
CELLS = st.floats() | st.sampled_from([0.0, -1.0, 0.5, 77.0])


@pytest.mark.filterwarnings("error")
@given(st.lists(CELLS, min_size=1, max_size=9), CELLS, st.sampled_from(AWKWARD))
def test_one_row_moves_any_row_function_by_one_nth_at_most(rows, other, function):
    query = StatisticalQuery(function, bounds=(-1, 2), default=0.25)
    moved = query(np.array(rows)) - query(np.array([other, *rows[1:]]))
    assert abs(moved) <= 3 / len(rows) + 1e-12


def outcomes(oracle, queries):
    """Everything but the noisy numbers that the analyst can see."""
    seen = []
    for query in queries:
        with warnings.catch_warnings(record=True, action="always") as caught:
            try:
                answer = oracle.answer(query)
                seen.append((type(answer), math.isfinite(answer), len(caught)))
            except Exception as error:
                seen.append((type(error), str(error), len(caught)))
    return seen


@pytest.mark.parametrize("odd_row", [-1.0, 0.0, math.nan, math.inf, 77.0])
@pytest.mark.parametrize(
    "make_oracle", [partial(GaussianOracle, sigma=0.1), partial(LaplaceOracle, scale=0.1)]
)
def test_neighbouring_samples_raise_the_same_errors(make_oracle, odd_row):
    whole = [
        SensitiveQuery(lambda rows, f=f: np.mean(f(rows)), n=n, sensitivity=1)
        for f in AWKWARD
        for n in (3, 4)
    ]
    queries = [*AWKWARD, "not a function", *whole, np.log]
    first, second = (
        outcomes(make_oracle(np.array([0.5, 0.5, last]), k=16, rng=0), queries)
        for last in (0.5, odd_row)
    )
    assert first == second
    assert {kind.__name__ for kind, *_ in first} == {"float", "ValueError", "BudgetExhaustedError"}


@pytest.mark.parametrize("function", [raises_on_negative, warns_on_negative, np.log])
def test_an_oracle_that_calls_the_function_itself_is_told_apart(function):
    class Unshielded:
        def __init__(self, sample):
            self.answer = lambda query: float(np.mean(query(sample)))

    first, second = (outcomes(Unshielded(np.array([1.0, last])), [function]) for last in (1, -1))
    assert first != second


@pytest.mark.parametrize("table", [np.zeros(3), pd.DataFrame({"x": np.zeros(3)})])
def test_a_function_cannot_change_the_sample(table):
    def add_column(rows):
        rows["y"] = 1

    StatisticalQuery(overwrites if table.ndim == 1 else add_column)(table)
    assert np.ravel(table).tolist() == [0, 0, 0]


def test_missing_cells_of_a_data_frame_take_the_default():
    table = pd.DataFrame({"flag": pd.array([True, None, False, False], dtype="boolean")})
    assert StatisticalQuery(lambda rows: rows["flag"], default=0.5)(table) == 1.5 / 4


def test_counts_and_rows_agree():
    query = StatisticalQuery(lambda rows: rows / 4)
    counts = Counts(np.array([1, 2, 9]), np.array([3, 0, 1]))
    assert query(counts) == query(np.array([1, 1, 9, 1])) == 1.75 / 4


def test_errors_are_the_answer_minus_the_value():
    query = StatisticalQuery(lambda rows: rows)
    assert query.sample_error(np.array([1, 1, 1, 0]), 1.0) == 0.25
    assert query.population_error(FinitePopulation(np.array([0, 1]), [7, 1]), 0.0) == -0.125


@pytest.mark.parametrize("symmetric", [False, True])
def test_a_sensitive_query_has_its_mean_over_samples_as_its_true_value(symmetric):
    squared = SensitiveQuery(lambda x: x.mean() ** 2, n=5, sensitivity=0.4, symmetric=symmetric)
    coin = FinitePopulation(np.array([0, 1]), [0.7, 0.3])
    assert squared.population_value(coin) == pytest.approx(0.3**2 + 0.3 * 0.7 / 5)


def mismatch(n):
    return FiniteMinimizationQuery(lambda x, bit: np.mean(x != bit), [0, 1], n=n, sensitivity=1 / n)


@pytest.mark.parametrize(("n", "error"), [(1, 1 / 2), (2, 1 / 4), (4, 3 / 16)])
def test_the_population_error_of_minimization_depends_on_n(n, error):
    assert mismatch(n).population_error(FAIR_BIT, 0) == pytest.approx(error)


def test_an_answer_outside_the_candidates_is_infinitely_wrong():
    assert mismatch(2).sample_error(np.array([0, 1]), 7) == math.inf
    assert mismatch(2).population_error(FAIR_BIT, 7) == math.inf


def test_enumeration_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="limit is 200,000 samples"):
        SensitiveQuery(np.mean, n=10**9, sensitivity=1e-9).population_value(FAIR_BIT)


@given(st.lists(st.integers(-3, 3), min_size=1, max_size=5))
def test_every_vote_has_true_value_one_half_by_enumeration(weights):
    assert FairSigns(6).mean_over_rows(Vote(weights, first=1).values) == pytest.approx(1 / 2)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"bounds": (1, 0)}, "low < high"),
        ({"bounds": (0, math.inf)}, "finite bounds"),
        ({"default": 2}, "within the bounds"),
        ({"default": math.nan}, "within the bounds"),
    ],
)
def test_bad_declarations_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        StatisticalQuery(np.abs, **options)


@given(st.lists(st.integers(-2, 2), min_size=1, max_size=5), st.integers(0, 1))
def test_a_vote_of_one_column_does_not_depend_on_the_type_of_the_rows(column, first):
    rows, vote = np.array(column)[:, None], Vote([1], first=first)
    assert vote(rows.astype(np.int8)) == vote(rows.astype(float))


def test_a_vote_cannot_count_columns_from_the_end():
    with pytest.raises(ValueError, match="first must be a whole number, at least 0"):
        Vote([1], first=-1)
