"""The splitting bounds, against binomial sums that share no code with them."""

import math
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import binom

from adaproof import plan
from adaproof.bounds.binomial_blocks import MOST_BLOCK_ROWS, block_suffices
from adaproof.bounds.theorems.planning import rounds
from adaproof.bounds.theorems.planning.binomial import splitting_binomial
from adaproof.planning.methods.splitting import least_block
from tests.planning.solving import solve


def worst_miss(m, alpha):
    """Over a grid of true values, and both sides of every point at which a count starts to miss."""
    edges = np.arange(m + 1) / m
    nudged = [edges + side * float(alpha) + nudge for side in (-1, 1) for nudge in (-1e-10, 1e-10)]
    p = np.clip(np.concatenate([*nudged, np.linspace(0, 1, 1001) + math.pi * 1e-7]), 0, 1)
    lowest, highest = np.ceil(m * (p - float(alpha))), np.floor(m * (p + float(alpha)))
    return (binom.cdf(lowest - 1, m, p) + binom.sf(highest, m, p)).max()


BLOCKS = [
    (m, Fraction(alpha))
    for alpha, sizes in {
        "0.45": (2, 7, 40),
        "0.3": (3, 10, 11, 150),
        "0.1": (5, 49, 200, 204, 3000),
        "0.037": (14, 500, 1351),
    }.items()
    for m in sizes
]


@pytest.mark.parametrize(("m", "alpha"), BLOCKS)
def test_the_exact_certificate_is_sound_and_tight(m, alpha):
    miss = worst_miss(m, alpha)
    assert block_suffices(m, alpha, Fraction(miss * (1 + 1e-5)))
    assert not block_suffices(m, alpha, Fraction(miss * (1 - 1e-5)))


def test_the_closed_form_is_sound_and_needs_its_correction():
    uncorrected_fails = 0
    for m, alpha in BLOCKS:
        if m * alpha > 1:
            miss = worst_miss(m, alpha)
            assert miss <= splitting_binomial.at(block_rows=m, alpha=alpha, beta=0.5)["miss"].lower
            uncorrected_fails += miss > math.erfc(math.sqrt(2 * m) * alpha)
    assert uncorrected_fails


@pytest.mark.parametrize(
    ("alpha", "level"),
    [("0.1", 0.3), ("0.1", 0.005), ("0.25", 1e-9), ("0.49", 1e-12), ("0.4", 0.5)],
)
def test_the_search_finds_the_least_block(alpha, level):
    least = next(m for m in range(1, 1000) if worst_miss(m, Fraction(alpha)) <= level)
    assert least_block(Fraction(alpha), level) == least


def test_a_larger_block_can_fail_so_the_oracle_keeps_the_certified_one():
    assert worst_miss(390, Fraction(1, 20)) <= 0.05 < worst_miss(399, Fraction(1, 20))
    study = plan(rows=399, tolerance=0.05)
    assert (study.queries, study.parameters["block_rows"]) == (1, 390)
    assert study.parameters["coin_flips"]


def test_the_closed_form_takes_over_at_the_limit():
    exact, beyond = (solve("splitting", alpha=alpha, k=10) for alpha in ("0.00991", "0.0098"))
    assert exact.label == "exact binomial"
    assert 19_900 < exact.parameters["block_rows"] <= MOST_BLOCK_ROWS
    assert beyond.label == "closed-form binomial"
    assert beyond.rows < 1.04 * exact.rows


def test_queries_that_share_a_block_are_not_treated_as_independent():
    """At 50% confidence the two levels differ enough to change the block."""
    alone, shared = (
        solve("splitting", alpha="0.05", k=10, beta="1/2", rounds=r).parameters["block_rows"]
        for r in (10, 9)
    )
    assert worst_miss(alone, Fraction(1, 20)) <= 1 - 0.5**0.1
    assert worst_miss(shared, Fraction(1, 20)) <= 0.5 / 10 < worst_miss(alone, Fraction(1, 20))


def test_bennetts_block_covers_rare_errors_but_not_common_ones():
    given = {"alpha": Fraction(1, 50), "beta": Fraction(1, 20), "k": 100}
    m = rounds.splitting_variance.at(variance=Fraction(19, 400), **given)["block_rows"].ceil()

    def failure(p):
        return 100 * (binom.cdf(m * (p - 0.02), m, p) + binom.sf(m * (p + 0.02) - 1, m, p))

    assert max(map(failure, np.linspace(0, 0.05, 51))) <= 0.05 < failure(0.2)


def test_the_block_for_minimization_finds_a_good_candidate():
    """One candidate has loss 0.4, and 99 are just over the tolerance behind it."""
    given = {"alpha": Fraction(1, 10), "beta": Fraction(1, 20), "k": 10, "candidates": 100}

    def failure(m):
        best = np.arange(m + 1)
        beaten = 1 - binom.sf(best, m, 0.501) ** 99
        return 10 * binom.pmf(best, m, 0.4) @ beaten

    m = rounds.splitting_minimization.at(**given)["block_rows"].ceil()
    assert failure(m) <= 0.05 < failure(m // 4)


def test_the_search_finds_the_higher_of_two_peaks():
    """At 222 rows the chance of a miss has a lower peak, which is within the level."""
    found = solve("splitting", alpha="0.3332", k=4, beta="3.27e-23")
    assert (found.label, found.rows) == ("exact binomial", 4 * 223)
