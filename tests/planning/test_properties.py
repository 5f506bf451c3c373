"""Over the whole supported range: monotone rows, directions that agree, and no row to spare."""

from fractions import Fraction
from functools import cache

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from adaproof._checks import MIN_FAILURE
from adaproof._text import round_up
from adaproof.catalogue import MAX_QUERIES, METHODS
from adaproof.planning.spec import MIN_TOLERANCE
from tests.planning.solving import candidate_of, solve

PRECISION = 1e-4  # stated in docs/planning.md

CASES = {
    **{name: {"method": name, "kind": "best" if name == "ladder" else None} for name in METHODS},
    "splitting in rounds": {"method": "splitting", "rounds": 5, "error_rate": "0.1"},
    "forecaster, low variance": {"method": "forecaster", "error_rate": "0.01"},
    "forecaster, private": {"method": "forecaster", "oracle": "gaussian"},
    "tail monitor, spread": {"method": "tail-monitor", "error_rate": "0.01"},
    "tail monitor, minimization": {"method": "tail-monitor", "candidates": 100},
    "paper, sensitive": {"method": "paper", "delta_n": 1},
}


def spanning(low, high):
    """Evenly in the logarithm."""
    ratio = float(Fraction(high) / low)
    return st.integers(0, 1000).map(lambda i: min(round_up(low * ratio ** (i / 1000), 3), high))


tolerances = spanning(MIN_TOLERANCE, Fraction(45, 100))
failures = spanning(MIN_FAILURE, Fraction(1, 2))
queries = spanning(1, MAX_QUERIES).map(int)
steps = st.sampled_from([Fraction(1001, 1000), Fraction(11, 10), Fraction(3)])


def over_the_range(test):
    corners = [
        (MIN_TOLERANCE, MAX_QUERIES, MIN_FAILURE),
        (Fraction(1, 5), 1, Fraction(1, 2)),
    ]
    for alpha, k, beta in corners:
        test = example(alpha=alpha, k=k, beta=beta, step=Fraction(1001, 1000))(test)
    test = given(alpha=tolerances, k=queries, beta=failures, step=steps)(test)
    phases = (Phase.explicit, Phase.generate)
    test = settings(max_examples=4, phases=phases)(test)
    return pytest.mark.parametrize("case", CASES)(test)


@pytest.mark.slow
@over_the_range
def test_rows_are_monotone_and_the_directions_agree(case, alpha, k, beta, step):
    solve_once = cache(solve)

    def solved(**changes):
        return solve_once(**CASES[case], **{"alpha": alpha, "k": k, "beta": beta, **changes})

    found = solved()
    tuned = candidate_of(found).tune(alpha, k)
    assert tuned.certifies(found.rows)
    assert found.rows == 1 or not tuned.certifies(found.rows - 1)

    most = found.rows * (1 + PRECISION)
    assert solved(alpha=min(alpha * step, Fraction(49, 100))).rows <= most
    assert solved(k=max(int(k / step), 1)).rows <= most
    assert solved(beta=min(beta * step, Fraction(1, 2))).rows <= most

    if found.rows > 10**40:
        return
    narrowest = solved(rows=found.rows, alpha=None)
    assert narrowest.alpha <= alpha * (1 + PRECISION)
    assert solved(alpha=narrowest.alpha).rows <= most
    if (tighter := narrowest.alpha * (1 - Fraction(PRECISION))) >= MIN_TOLERANCE:
        assert solved(alpha=tighter).rows > found.rows

    longest = solved(rows=found.rows, k=None)
    assert solved(k=longest.k).rows <= most
    assert longest.k == MAX_QUERIES or solved(k=longest.k + 1).rows > found.rows * (1 - PRECISION)
    assert longest.k >= k or solved(k=longest.k).rows >= found.rows * (1 - PRECISION)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "easier", "harder"),
    [
        ("splitting", {"rounds": 4}, {"rounds": 5}),
        ("splitting", {"rounds": 99}, {}),
        ("splitting", {"error_rate": "0.01"}, {"error_rate": "0.02"}),
        ("splitting", {"candidates": 10}, {"candidates": 11}),
        ("forecaster", {"bounds": (0, 2)}, {"bounds": (0, "2.1")}),
        ("forecaster", {"beta": 1}, {}),
        ("tail-monitor", {"sd": "0.1"}, {"sd": "0.11"}),
        ("tail-monitor", {"disagreement": "0.1"}, {"disagreement": "0.11"}),
        ("tail-monitor", {"delta_n": 2}, {"delta_n": "2.1"}),
        ("tail-monitor", {"candidates": 10}, {"candidates": 11}),
        ("tail-monitor", {"dimension": 5}, {"dimension": 6}),
        ("tail-monitor", {"dimension": 5}, {"dimension": 5, "lipschitz": "1.1"}),
        ("tail-monitor", {"dimension": 5}, {"dimension": 5, "radius": "1.1"}),
        ("tail-monitor", {"dimension": 5, "strong_convexity": 1}, {"dimension": 5}),
        ("tail-monitor", {"universe": 8, "oracle": "pmw"}, {"universe": 9, "oracle": "pmw"}),
    ],
)
def test_every_other_argument_moves_the_rows(method, easier, harder):
    fewer, more = (solve(method, alpha="0.05", k=100, **options) for options in (easier, harder))
    assert fewer.rows < more.rows
