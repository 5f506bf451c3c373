"""The rows that the project's own two bounds reach, at 95% confidence."""

import pytest

from adaproof import plan
from tests.planning.solving import solve

QUERIES = (10, 100, 1000, 10**4, 10**6)
TRUNCATED = {
    "0.1": (1_234, 3_937, 12_127, 38_825, 421_745),
    "0.05": (4_934, 15_746, 48_507, 155_298, 1_686_980),
    "0.01": (123_350, 393_643, 1_212_652, 3_882_431, 42_174_488),
}
PRIVATE = {
    "0.1": (1_664, 5_408, 16_563, 52_764, 570_813),
    "0.05": (6_655, 21_632, 66_249, 211_054, 2_283_250),
    "0.01": (166_353, 540_778, 1_656_218, 5_276_328, 57_081_232),
}
TAIL_MONITOR = {
    "0.1": (2_641, 10_044, 36_408, 128_278, 1_513_766),
    "0.05": (10_366, 39_428, 142_925, 503_576, 5_942_535),
    "0.01": (254_928, 969_720, 3_515_228, 12_385_445, 146_156_805),
}


@pytest.mark.parametrize("alpha", TRUNCATED)
@pytest.mark.parametrize(
    ("method", "oracle", "table"),
    [
        ("forecaster", "truncated-gaussian", TRUNCATED),
        ("forecaster", "gaussian", PRIVATE),
        ("tail-monitor", "gaussian", TAIL_MONITOR),
    ],
)
def test_each_bound_reaches_its_table(method, oracle, table, alpha):
    rows = [solve(method, oracle=oracle, alpha=alpha, k=k).rows for k in QUERIES]
    assert rows == pytest.approx(table[alpha], rel=1e-3)


@pytest.mark.slow
@pytest.mark.parametrize("column", range(len(QUERIES)))
@pytest.mark.parametrize(
    ("options", "table"),
    [({}, TRUNCATED), ({"private": True}, PRIVATE), ({"method": "tail-monitor"}, TAIL_MONITOR)],
)
def test_the_plan_needs_no_more(options, table, column):
    study = plan(tolerance=0.05, queries=QUERIES[column], **options)
    assert study.rows <= table["0.05"][column]


@pytest.mark.parametrize(
    ("alpha", "k", "rows"),
    [("0.1", 10, 807), ("0.1", 1000, 11_118), ("0.05", 1000, 38_807), ("0.01", 10**4, 2_954_275)],
)
def test_the_spread_form(alpha, k, rows):
    found = solve("tail-monitor", oracle="gaussian", alpha=alpha, k=k, error_rate="0.05")
    assert found.rows == pytest.approx(rows, rel=1e-3)


@pytest.mark.slow
def test_the_tail_monitor_helps_the_other_private_oracles():
    def gain(**options):
        ours, papers = (solve(m, alpha="0.1", **options) for m in ("tail-monitor", "paper"))
        return ours.oracle, papers.rows > 100 * ours.rows

    assert gain(k=10) == ("linf", True)
    assert gain(k=100, candidates=50) == ("exponential", True)
    assert gain(k=100, dimension=5) == ("convex", True)
    assert gain(k=10**12, universe=256) == ("pmw", True)
