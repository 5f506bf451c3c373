"""The five published rivals, through the planner's solver."""

import math
from fractions import Fraction

import numpy as np
import pytest

from adaproof import plan
from adaproof.bounds.catalogue import find
from adaproof.planning.methods import bassily, blanc, steinke
from adaproof.planning.optimize import largest_mean, nelder_mead
from adaproof.reference import BudgetExhaustedError, Counts
from tests.planning.solving import candidate_of, solve

PRECISION = 1e-4
RIVALS = ("steinke", "dagan-kur", "bassily", "blanc", "dwork")
GAUSSIAN = ("steinke", "bassily", "dwork")
every_rival = pytest.mark.parametrize("method", RIVALS)

# Tolerance and queries; then Steinke et al. with exact binomial sums, and Dwork et al. with the
# exact Gaussian curve. They were computed apart from the planner, at 95% confidence.
SIZES = [
    ("0.1", 10, 18_977, 432_492),
    ("0.1", 10**4, 332_026, 2.11e7),
    ("0.05", 100, 169_561, 9.45e6),
    ("0.05", 10**3, 446_824, 3.43e7),
    ("0.05", 10**6, 1.39e7, 1.42e9),
    ("0.01", 10**3, 1.12e7, 1.93e9),
    ("0.01", 10**5, 1.05e8, 2.35e10),
]
CORNERS = [
    ("0.05", 1000, "0.05"),
    ("0.49", 1, "0.5"),
    ("0.45", 10**15, "1e-30"),
    ("2e-9", 1, "0.5"),
    ("2e-9", 30, "1e-30"),
    ("1e-9", 10**15, "1e-30"),
]


@pytest.mark.parametrize(("alpha", "k", "by_steinke", "by_dwork"), SIZES)
def test_sizes_match(alpha, k, by_steinke, by_dwork):
    rows = [solve(method, alpha=alpha, k=k).rows for method in ("steinke", "dwork")]
    assert rows == pytest.approx([by_steinke, by_dwork], rel=0.01)


@pytest.mark.parametrize(
    ("rows", "k", "their_bassily", "their_dwork"),
    [
        (10**5, 10, 0.07489, 0.09871),
        (10**6, 1000, 0.08097, 0.10636),
        (10**7, 10**4, 0.04848, 0.07027),
    ],
)
def test_against_the_code_of_rogers_et_al(rows, k, their_bassily, their_dwork):
    """Widths from omthkkr/empirical_adaptive_data_analysis. The notes explain both ratios."""
    assert 0.44 < solve("bassily", rows=rows, k=k).alpha / their_bassily < 0.5
    assert 1.8 < solve("dwork", rows=rows, k=k).alpha / their_dwork < 1.95


def test_bounded_noise_answers_more_than_its_authors_plot():
    """Their Figure 2 ends at about 125,000 queries. Our sharper δ and the cut give the rest."""
    assert 1.3 < solve("dagan-kur", rows=1_600_000, alpha="0.1").k / 125_000 < 1.45


@pytest.mark.slow
@every_rival
@pytest.mark.parametrize(("alpha", "k", "beta"), CORNERS)
def test_no_row_is_spare_and_the_directions_agree(method, alpha, k, beta):
    found = solve(method, alpha=alpha, k=k, beta=beta)
    tuned = candidate_of(found).tune(Fraction(alpha), k)
    assert tuned.certifies(found.rows)
    assert not tuned.certifies(found.rows - 1)
    assert found.rows <= tuned.estimate * (1 + PRECISION) + 1

    harder = {"alpha": Fraction(alpha) * Fraction("0.9"), "k": 2 * k, "beta": Fraction(beta) / 2}
    for name, value in harder.items():
        assert (
            solve(method, **{"alpha": alpha, "k": k, "beta": beta, name: value}).rows > found.rows
        )

    assert solve(method, rows=found.rows, k=k, beta=beta).alpha <= Fraction(alpha) * (1 + PRECISION)
    assert solve(method, rows=found.rows, alpha=alpha, beta=beta).k >= k * (1 - PRECISION)


@every_rival
@pytest.mark.parametrize("width", [1, 77])
def test_the_printed_settings_meet_the_theorem(method, width):
    found = solve(method, alpha=Fraction(width, 20), k=1000, bounds=(0, width))
    assert found.rows == pytest.approx(solve(method, alpha="0.05", k=1000).rows, rel=PRECISION)
    settings = {name: found.parameters.get(name) for name in ("votes", "power")}
    for name in found.parameters.keys() & {"sigma", "radius"}:
        settings[name] = Fraction(str(found.parameters[name])) / width
    given = {name: value for name, value in settings.items() if value is not None}
    values = find(method).at(
        n=found.rows, k=1000, beta=Fraction(1, 20), **given, **found.parameters["proof"]
    )
    assert 0.04999 < values["alpha"].upper <= Fraction(1, 20)


@pytest.mark.parametrize("module", [steinke, bassily, blanc], ids=lambda module: module.__name__)
@pytest.mark.parametrize(("alpha", "k", "beta"), CORNERS)
def test_a_thorough_search_saves_little(module, alpha, k, beta, monkeypatch):
    def thorough(cost, start):
        return nelder_mead(lambda point: math.log(cost(point)), start)

    candidate = candidate_of(solve(module.__name__.rpartition(".")[2], alpha=alpha, k=k, beta=beta))
    quickly = candidate.estimate(Fraction(alpha), k)
    monkeypatch.setattr(module, "coordinate_descent", thorough)
    assert quickly == pytest.approx(candidate.estimate(Fraction(alpha), k), rel=0.005)


@pytest.mark.parametrize("method", GAUSSIAN)
def test_given_noise_gives_the_tolerance_that_it_was_tuned_for(method):
    found = solve(method, alpha="0.05", k=1000)
    sigma = Fraction(str(found.parameters["sigma"]))
    assert float(solve(method, rows=found.rows, k=1000, sigma=sigma).alpha) == pytest.approx(
        0.05, rel=1e-3
    )
    for extreme in ("1e-30", "1e30"):
        assert solve(method, rows=found.rows, k=1000, sigma=extreme) is None


@every_rival
def test_too_few_rows_give_no_solution(method):
    assert solve(method, rows=10, k=1000) is None
    assert solve(method, rows=10, alpha="0.05") is None


@pytest.mark.parametrize(
    ("options", "methods"),
    [
        ({"kind": "difference"}, set(RIVALS)),
        ({"delta_n": 1}, {"bassily"}),
        ({"kind": "auc"}, set(RIVALS)),
        ({"candidates": 10}, set()),
        ({"mean_error": True}, {"blanc"}),
    ],
)
def test_a_bound_drops_out_where_it_does_not_apply(options, methods):
    study = plan(tolerance=0.05, queries=100, **options)
    assert {other.method for other in (study, *study.alternatives)} & set(RIVALS) == methods


def test_sensitive_queries_cost_the_monitor_twice_the_rows():
    statistical, sensitive = (
        solve("bassily", alpha="0.05", k=100, **o) for o in ({}, {"delta_n": 1})
    )
    assert sensitive.rows == pytest.approx(2 * statistical.rows, rel=0.01)


def test_subsampling_bounds_the_mean_error():
    """The largest of 100 absolute normals has the mean 2.74696."""
    rows = solve("blanc", alpha="0.01", k=100, beta=1).rows
    assert rows == pytest.approx(2 * 2.74696 * math.sqrt(200) / 0.01**2, rel=0.005)
    assert largest_mean(100) == pytest.approx(2.74696, abs=1e-5)


def test_published_only_gives_the_best_of_every_published_bound():
    ours, published = (plan(tolerance=0.05, queries=1000, published_only=p) for p in (False, True))
    best = next(other for other in ours.alternatives if other.published)
    assert (published.method, published.rows) == (best.method, best.rows)
    assert all(other.published for other in published.alternatives)
    assert published.rows < plan(tolerance=0.05, queries=1000, method="jung").rows * 0.61


@pytest.mark.false_alarm(1e-9)
@every_rival
def test_a_study_runs_the_planned_oracle(method):
    study = plan(tolerance=0.2, queries=2, confidence=1 - 1e-9, method=method, bounds=(0, 2))
    data = Counts(np.arange(3), np.array([1, 1, 2]) * 10**9)
    oracle = study.oracle(data, rng=0)
    first, second = (oracle.answer(lambda rows: rows) for _ in range(2))
    assert max(abs(first - 1.25), abs(second - 1.25)) <= 0.2
    with pytest.raises(BudgetExhaustedError):
        oracle.answer(lambda rows: rows)
