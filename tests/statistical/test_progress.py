"""The step that each proof of accuracy turns on: every update makes progress, so few can occur."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.special import rel_entr

from adaproof import reference
from adaproof.bounds.privacy import ZCDP
from adaproof.reference import Counts
from adaproof.reference.convex import ConvexQuery
from adaproof.reference.queries import lookup
from adaproof.testing import Probe, Program, Repeat, Spend
from tests.statistical.harness import Game, games, scaled, skewed, tightest
from tests.statistical.minimization_kinds import LinearLoss
from tests.statistical.private_oracles import SUBJECTS, calibrated

# So many rows that the noise, about 1e-9, can change no verdict but a tie.
N, K, PRIVACY = 10**12, 10, ZCDP(1)


def updates(game, make_oracle, measure):
    """`measure(oracle, sample)` before and after each query that cost an update."""
    rng = np.random.default_rng(0)
    sample = game.population.draw(game.n, rng)
    oracle, analyst, answer = make_oracle(sample, rng=rng), game.analyst(rng), None
    for _ in range(game.k):
        before, left = measure(oracle, sample), oracle._sparse_vector.updates_left
        try:
            answer = oracle.answer(analyst.send(answer))
        except StopIteration:
            return
        if oracle._sparse_vector.updates_left < left:
            yield before, measure(oracle, sample)


def divergence(oracle, sample):
    return rel_entr(sample.counts / len(sample), oracle.estimate).sum()


def starts(domain, kind=None):
    plain = [Game(N, K, Program(domain, (Spend(move),)), kind) for move in (Probe(), Repeat())]
    return [skewed(game) for game in plain]


def least_progress(name, **options):
    """The drop in KL divergence that the cap on updates counts on, and the least that is seen."""
    subject, (calibration, make_oracle) = SUBJECTS[name], calibrated(name, N, K, PRIVACY, **options)
    needed = math.log(subject.domain) / calibration.parameters["updates"]
    seen = []

    def sides(game):
        drops = [before - after for before, after in updates(game, make_oracle, divergence)]
        seen.extend(drops)
        return max(min(drops, default=1), 1e-300), needed

    cases = games([(N, K)], domains=subject.domains, kind=subject.kind)
    nearest = tightest(cases, sides, starts=starts(subject.domain, subject.kind), depth=0.15)
    assert seen, "no game caused an update, so nothing was checked"
    return nearest


def test_each_pmw_update_lowers_the_divergence(report):
    report(
        "Progress, pmw: KL needed per update",
        "each update",
        *least_progress("pmw", alpha=0.2),
    )


@pytest.mark.parametrize(
    ("name", "options"),
    [("pmw-convex", {"alpha": 0.8, "steps": 40}), ("pmw-strongly-convex", {"alpha": 0.02})],
    ids=["pmw-convex", "pmw-strongly-convex"],
)
def test_each_convex_update_lowers_the_divergence(name, options, report):
    nearest = least_progress(name, **options)
    report(f"Progress, {name}: KL needed per update", "each update", *nearest)


def test_the_convex_update_follows_the_gradients_at_the_guess():
    """Differences of losses, or gradients at the answer, agree with it on linear losses."""
    curvature, centres = np.array([1, 0.2, 0.6]), np.array([0.5, -0.5, 0])
    query = ConvexQuery(
        lambda rows, theta: curvature[rows] * (theta - centres[rows]) ** 2 / 2,
        lambda rows, theta: (curvature[rows] * (theta - centres[rows]))[:, None],
        n=N,
        dimension=1,
        radius=0.5,
        strong_convexity=0.2,
    )
    options = {"threshold": 0.01, "scale": 1e-9, "updates": 1, "sigma": 1e-9, "steps": 20}
    sample = Counts(np.arange(3), np.array([0, N, 0]))
    oracle = reference.PMWStronglyConvexOracle(sample, k=1, learning_rate=0.1, rng=0, **options)
    answer, guess = oracle.answer(query)[0], np.average(centres, weights=curvature)
    witness = (guess - answer) * curvature * (guess - centres)
    tilt = np.exp(0.1 * witness / np.ptp(witness) ** 2)
    assert oracle.estimate == pytest.approx(tilt / tilt.sum(), rel=1e-5)


def always_updating(oracle, **options):
    sample = Counts(np.arange(2), np.array([N, 0]))
    return oracle(sample, k=9, threshold=-1, scale=1e-9, updates=9, rng=0, **options)


DESCENT = {"learning_rate": 1, "sigma": 1, "steps": 2, "step_size": 1}


def test_a_loss_that_is_the_same_on_every_row_teaches_nothing():
    oracle = always_updating(reference.PMWConvexOracle, **DESCENT)
    with np.errstate(all="ignore"):
        oracle.answer(LinearLoss(np.ones((2, 1)), N))
    assert list(oracle.estimate) == [0.5, 0.5]


def test_a_loss_with_corners_is_refused():
    hinge = reference.HingeLoss(np.ones_like, np.ones_like, n=N, dimension=1)
    with pytest.raises(ValueError, match="differentiable"):
        always_updating(reference.PMWConvexOracle, **DESCENT).answer(hinge)


def test_a_row_whose_weight_underflowed_can_recover():
    sample = Counts(np.arange(2), np.array([N // 4, 3 * N // 4]))
    options = {"threshold": 0.1, "scale": 1e-9, "updates": 2, "learning_rate": 800}
    oracle = reference.PMWOracle(sample, k=2, rng=0, **options)
    for share_of_first_row in (0, 0.5):
        with np.errstate(all="ignore"):
            oracle.answer(lookup(np.array([1.0, 0.0])))
        assert oracle.estimate[0] == share_of_first_row


@scaled(0.2)
@example(starts(2)[0])
@example(starts(2)[1])
@given(games([(N, K)], ["statistical", "sensitive"], domains=[2]))
def test_each_median_update_halves_the_candidates(game):
    """Of the 11 candidates, one is a median and 5 lie to either side."""
    make_oracle = calibrated("median", N, K, PRIVACY)[1]
    for before, after in updates(game, make_oracle, lambda oracle, _: oracle.candidates_left):
        assert 1 <= after <= before / 2


@given(st.integers(0, 99))
@scaled(0.1)
def test_large_gaussian_errors_are_corrected(seed):
    options = {"sigma": 1, "threshold": 0.5, "scale": 1e-12, "updates": 50}
    oracle = reference.CorrectedGaussianOracle(np.zeros(1), k=50, rng=seed, **options)
    assert max(abs(oracle.answer(lambda rows: rows)) for _ in range(50)) <= 0.5 + 1e-9
