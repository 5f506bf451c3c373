import math
from fractions import Fraction
from itertools import count

import numpy as np
import pytest

from adaproof.reference import (
    AmplifiedOracle,
    BoundedCensor,
    BudgetExhaustedError,
    FiniteMinimizationQuery,
    FinitePopulation,
    OracleHaltedError,
    SensitiveQuery,
    StatisticalQuery,
)

N, C, K = 2000, 4, 6
COIN = FinitePopulation(np.array([0, 1]), [0.2, 0.8])


@pytest.mark.parametrize(
    ("alpha", "c", "values", "verdicts"),
    [
        (
            "2/5",
            2,
            "0 3/10 -3/10 301/1000 1/5 -2/5 0 1",
            "bottom bottom bottom top bottom top star star",
        ),
        ("1/10", 1, "3/40 19/250 0", "bottom top star"),
    ],
)
def test_censor_traces_with_exact_ties(alpha, c, values, verdicts):
    sample = [Fraction(value) for value in values.split()]
    censor = BoundedCensor(sample, alpha=Fraction(alpha), c=c, k=len(sample))
    said = [censor.answer(lambda x, j=j: x[j]).value for j in range(len(sample))]
    assert said == verdicts.split()
    with pytest.raises(BudgetExhaustedError):
        censor.answer(min)


class Unreliable:
    """Answers exactly, except that its `bad_from`-th and later answers are `wrong()`."""

    def __init__(self, sample, bad_from, wrong):
        self._sample, self._asked, self._bad_from, self._wrong = sample, count(1), bad_from, wrong

    def answer(self, query):
        bad = next(self._asked) >= self._bad_from
        return self._wrong() if bad else query.empirical_answer(self._sample)


def amplify(bad_from, wrong, sample=None, censor_n=2 * N):
    parts = []

    def start(part, rng):
        parts.append(part)
        return Unreliable(part, bad_from, wrong)

    sample = COIN.draw(C * N + censor_n, rng=1) if sample is None else sample
    oracle = AmplifiedOracle(sample, start, k=K, alpha=0.3, n=N, c=C, censor_n=censor_n, rng=2)
    return oracle, parts


def halt():
    raise OracleHaltedError("out of updates")


QUERIES = {
    "statistical": (StatisticalQuery(lambda rows: rows), 0.8),
    "sensitive": (SensitiveQuery(lambda x: abs(x.mean() - 0.2), n=N, sensitivity=1 / N), 0.6),
    "minimization": (
        FiniteMinimizationQuery(lambda x, bit: np.mean(x != bit), [0, 1], n=N, sensitivity=1 / N),
        1,
    ),
}


@pytest.mark.false_alarm(1e-15)  # no mean of 2,000 bits strays by 0.11, by Hoeffding
@pytest.mark.parametrize("wrong", [lambda: 0, lambda: math.nan, lambda: None, halt])
@pytest.mark.parametrize("kind", QUERIES)
def test_it_restarts_an_unreliable_oracle_and_stays_accurate(kind, wrong):
    query, truth = QUERIES[kind]
    oracle, parts = amplify(bad_from=3, wrong=wrong)
    assert [oracle.answer(query) for _ in range(K)] == pytest.approx([truth] * K, abs=0.11)
    assert (oracle.rejections, len(parts)) == (2, 3)


@pytest.mark.parametrize("kind", QUERIES)
def test_it_halts_for_good_at_the_last_of_c_samples(kind):
    oracle, parts = amplify(bad_from=1, wrong=lambda: -5)
    for _ in range(K + 2):
        with pytest.raises(OracleHaltedError, match="rejected 4 answers"):
            oracle.answer(QUERIES[kind][0])
    assert len(parts) == C


def test_the_censor_and_every_restart_have_rows_of_their_own():
    censored = set()
    oracle, parts = amplify(bad_from=1, wrong=lambda: 5, sample=np.arange((C + 2) * N))
    with pytest.raises(OracleHaltedError):
        oracle.answer(lambda rows: censored.update(rows) or rows > 0)
    assert len(censored) == 2 * N
    assert len(censored.union(*parts)) == (C + 2) * N


def test_the_censor_averages_signed_errors_over_the_same_blocks_each_time():
    blocks = []

    def opposite_on_the_two_blocks(rows):
        blocks.append(frozenset(rows))
        return (-1) ** len(blocks)

    oracle, _ = amplify(bad_from=1, wrong=lambda: 0, sample=np.arange((C + 2) * N))
    query = SensitiveQuery(opposite_on_the_two_blocks, n=N, sensitivity=2)
    assert [oracle.answer(query), oracle.answer(query)] == [0, 0]
    assert blocks[:2] == blocks[2:]
    assert len(blocks[0] | blocks[1]) == 2 * N


def test_a_censor_with_a_partial_block_refuses_whole_sample_queries():
    oracle, _ = amplify(bad_from=9, wrong=halt, censor_n=N + 1)
    with pytest.raises(ValueError, match="up to a multiple of n"):
        oracle.answer(QUERIES["sensitive"][0])


def test_too_few_rows_are_named():
    with pytest.raises(ValueError, match="12,000 rows, but has 5"):
        amplify(bad_from=9, wrong=halt, sample=np.arange(5))


@pytest.mark.parametrize("name", ["n", "c", "censor_n"])
def test_a_size_that_is_not_whole_is_named(name):
    sizes = {"n": 2, "c": 2, "censor_n": 2, name: 2.5}
    with pytest.raises(ValueError, match=f"^{name} must be a whole number"):
        AmplifiedOracle(np.arange(99), Unreliable, k=K, alpha=0.3, **sizes)
