import json

import pytest
from click.testing import CliRunner

from adaproof.cli import main
from adaproof.simulation import simulate, sweep

SIZES = {"rows": 100, "queries": 10, "trials": 3, "rng": 0}


def noisy(sample, rng, noise=0.01):
    return lambda query: query(sample).mean() + rng.normal(0, noise)


def exact(sample):
    return lambda query: query(sample).mean()


def invoke(*arguments):
    return CliRunner().invoke(main, ["simulate", *arguments])


def test_each_point_is_the_simulation_at_that_setting():
    result = sweep({"$mine": noisy, "_plain": exact}, "noise", ["30%", 0.01], **SIZES)
    assert result.values == (0.01, 0.3)
    assert result.runs["$mine"][1] == simulate(noisy, noise=0.3, **SIZES)
    assert result.runs["_plain"] == (simulate(exact, **SIZES),) * 2
    assert str(result).count("_plain") == 1
    legend = [text.get_text() for text in result.plot().legends[0].get_texts()]
    assert legend == [r"\$mine: measured", "_plain: measured"]


def test_the_plot_shows_the_quantile_and_the_bound_on_it():
    result = sweep("splitting", "rows", [10, 4000], queries=10, trials=3, rng=0)
    small, large = result.runs["splitting"]
    measured, proved = (list(line.get_ydata()) for line in result.plot().axes[0].lines)
    assert measured == [small.error_quantile, large.error_quantile]
    assert proved == [None, large.bound]
    assert large.bound == pytest.approx(2.81 * 0.025, rel=0.05)  # the 0.05 / 10 tail of 400 coins


def test_all_oracles_meet_the_sizes_of_the_first():
    result = sweep(["empirical", "ladder"], "queries", [4], trials=1, rng=0)
    assert result.runs["ladder"][0].rows == result.runs["empirical"][0].rows


def test_our_oracle_and_a_users_meet_the_same_population():
    (ours,), (own,) = sweep(
        ["empirical", exact], "rows", [50], attack="correlation", queries=20, trials=3, rng=0
    ).runs.values()
    assert ours.population == own.population


def test_the_worst_of_all_attacks_is_reported():
    run = simulate(exact, attack="all", **SIZES)
    assert {"boosting", "digits", "correlation"} < {one.attack for one in run.attacks}
    assert run.mean_worst_error == max(one.mean_worst_error for one in run.attacks)


@pytest.mark.slow
def test_the_command_sweeps_a_users_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("def f(holdout, by): return holdout + by")
    own = ["--oracle", "mine.py:f", "--shape", "score", "--arguments", '{"by": 0.4}']
    span = "--sweep rows 100 10000 --points 3 --queries 3 --trials 2 --plot errors.svg --json"
    result = json.loads(invoke(*own, "--oracle", "empirical", *span.split()).stdout)
    assert result["values"] == [100, 1000, 10000]
    assert result["runs"]["mine.py:f"][2]["mean_worst_error"] == pytest.approx(0.4, abs=0.05)
    assert "mine.py:f: measured" in (tmp_path / "errors.svg").read_text()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--oracle laplace", "go with a sweep"),
        ("--plot errors.png", "go with a sweep"),
        ("--sweep rows 10 100 --plot errors.txt", "end its name in"),
        ("--sweep rows 10 100 --rows 5", "the sweep sets the rows"),
        ("--sweep rows 0 100", "rows must be positive"),
        ("--sweep noise 0.01 0.1", "noise does not apply"),
        ("--shape score", "for your own oracle only"),
    ],
)
def test_a_mistaken_sweep_is_explained(arguments, message):
    result = invoke("--oracle", "empirical", *arguments.split())
    assert result.exit_code == 2
    assert message in result.stderr


def test_a_fixed_noise_is_compared_with_an_oracle_that_takes_none():
    sizes = {"rows": 100, "trials": 3, "rng": 0}
    result = sweep([noisy, exact], "queries", [5, 10], noise=0.5, **sizes)
    assert [run.parameters for run in result.runs["noisy"]] == [{"noise": 0.5}] * 2
    assert result.runs["exact"] == tuple(simulate(exact, queries=k, **sizes) for k in (5, 10))
    with pytest.raises(ValueError, match="takes no keyword"):
        sweep([exact], "queries", [5, 10], noise=0.5, **sizes)
