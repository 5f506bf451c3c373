"""`compare`, from Python and from the command."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.stats import binom, binomtest, norm
from sklearn.dummy import DummyClassifier

from adaproof import compare
from adaproof.cli import main
from adaproof.holdout import comparison
from tests.intervals.populations import CLIP, TRUTH, Population
from tests.statistical.faults.planting import Fault
from tests.statistical.harness import FALSE_ALARM, verdicts


def contest(accuracies, rows, rng):
    labels = rng.integers(2, size=rows)
    return labels, {f"m{at}": labels ^ (rng.random(rows) > p) for at, p in enumerate(accuracies)}


@pytest.fixture
def data():
    return contest([0.7, 0.9, 0.895], 2000, np.random.default_rng(0))


@pytest.fixture
def files(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    labels, models = data
    pd.DataFrame({"label": labels, "site": np.arange(2000) // 4}).to_csv("y.csv", index_label="id")
    for name, guesses in models.items():
        pd.Series(guesses, name="prediction")[::-1].to_csv(f"{name}.csv", index_label="id")
    return ["y.csv", *(f"{name}.csv" for name in models)]


def run(*arguments):
    return CliRunner().invoke(main, ["compare", *arguments])


def test_the_intervals_are_clopper_and_pearsons_with_the_level_shared(data):
    labels, models = data
    found = compare(labels, models)
    assert (set(found.best), found.results[-1].name) == ({"m1", "m2"}, "m0")
    for each in found.results:
        right = int((labels == models[each.name]).sum())
        expected = binomtest(right, 2000).proportion_ci(1 - 0.05 / 3)
        assert (each.low, each.high) == pytest.approx(expected, abs=1e-8)
        assert each.difference == pytest.approx(each.value - found.results[0].value)


def test_the_lowest_loss_wins(data):
    right, wrong = compare(*data, rng=0), compare(*data, "error_rate", rng=0)
    assert wrong.best == right.best
    assert wrong.inflation == pytest.approx(right.inflation)


@pytest.mark.slow
@pytest.mark.parametrize("grouped", [False, True])
@pytest.mark.parametrize("metric", ["accuracy", "f1", "roc_auc", "brier"])
def test_files_and_arrays_agree(data, files, metric, grouped):
    printed = run(*files, "--metric", metric, "--json", *["--group", "site"] * grouped).stdout
    groups = np.arange(2000) // 4 if grouped else None
    named = pd.DataFrame(data[1]).add_suffix(".csv")
    expected = compare(
        data[0], named, metric, groups=groups, rng=json.loads(printed)["seed"]
    ).as_dict()
    assert json.loads(printed) == json.loads(json.dumps(expected))
    assert expected["groups"] == (500 if grouped else None)


def test_the_order_of_a_file_does_not_matter(files):
    before = run(*files, "--metric", "roc_auc", "--seed", "5").stdout
    pd.read_csv("y.csv").sort_values("label").to_csv("y.csv", index=False)
    assert run(*files, "--metric", "roc_auc", "--seed", "5").stdout == before
    assert "Valid if" in before
    assert "--seed 5." in " ".join(before.split())


def test_each_run_draws_its_own_shuffle(data):
    assert len({compare(*data).seed for _ in range(4)}) > 1
    for bad in -1, 2**32, 0.5:
        with pytest.raises(ValueError, match="the seed must be"):
            compare(*data, rng=bad)


def misses_too_often_on_sorted_rows(seed, runs=400):
    """Each class is sorted by score, so one fixed shuffle would always pair the same ranks."""
    rng, labels, misses = np.random.default_rng(0), np.repeat([0, 1], 201), 0
    for _ in range(runs):
        scores = np.sort(rng.normal([[0], [0.5]], size=(2, 201))).ravel()
        (found,) = compare(labels, {"a": scores}, "roc_auc", rng=seed(rng)).results
        misses += not found.low <= norm.cdf(0.5 / np.sqrt(2)) <= found.high
    return binom.sf(misses - 1, runs, 0.05) <= FALSE_ALARM


@pytest.mark.slow
@verdicts(1)
def test_the_auc_of_a_sorted_file_is_covered():
    assert not misses_too_often_on_sorted_rows(lambda rng: rng)


@pytest.mark.slow
def test_a_fixed_shuffle_of_a_sorted_file_is_caught():
    assert misses_too_often_on_sorted_rows(lambda _: 0)


def test_sorted_rows_do_not_mislead_the_bets():
    losses = np.sort(np.random.default_rng(0).random(4000))
    given = np.zeros(4000), {"a": losses}, "absolute_error"
    (found,) = compare(*given, bounds=(0, 1), rng=0).results
    assert 0.48 < found.low < found.value < found.high < 0.52
    assert (found.low + found.high) / 2 == pytest.approx(found.value, abs=0.003)


def test_log_loss_of_three_classes(tmp_path):
    population = Population("log_loss")
    labels, (chances,) = population.labels, population.models
    pd.Series(labels, name="label").to_csv(tmp_path / "y.csv", index_label="id")
    pd.DataFrame(chances).to_csv(tmp_path / "p.csv", index_label="id")
    for given in (labels, {"a": chances}), (tmp_path / "y.csv", tmp_path / "p.csv"):
        found = compare(*given, "log_loss", bounds=(0, CLIP))
        assert found.results[0].value == pytest.approx(population.truth)
    with pytest.raises(ValueError, match="cannot score '2' alone"):
        compare(*given, "brier", positive=2, prediction_column="2")


def test_a_lone_or_certain_winner_has_no_inflation(data):
    labels, models = data
    for names in ["m1"], ["m1", "m0"]:
        found = compare(labels, {name: models[name] for name in names}, rng=0)
        assert (found.best, found.inflation) == (("m1",), 0)
        assert ("better than every other" in str(found)) == (len(names) == 2)


def test_copies_of_a_model_do_not_add_to_the_inflation(data):
    labels, models = data
    copies = {f"copy {at}": models["m1"] for at in range(10)}
    alone = compare(*data, rng=0).inflation
    assert compare(labels, models | copies, rng=0).inflation == pytest.approx(alone)


def test_two_models_with_one_score_have_the_known_inflation():
    # The larger of two normals with one mean exceeds it by sd(their difference) / sqrt(2 pi).
    rows = np.arange(1000)
    found = compare(np.ones(1000), {"a": rows >= 50, "b": rows < 950}, classes=[0, 1], rng=0)
    assert found.inflation == pytest.approx(0.01 / np.sqrt(2 * np.pi), rel=0.15)


@pytest.mark.parametrize("name", TRUTH)
def test_an_influence_is_the_effect_of_repeating_a_row(name):
    scored = Population(name).sample(3000, np.random.default_rng(0))
    base = scored.estimate()
    for row, influence in enumerate(scored.influences()[:20]):
        moved = scored.where(np.append(np.arange(3000), row)).estimate()
        assert moved - base == pytest.approx(influence, rel=0.01)


def test_an_undefined_score_ranks_last_and_is_null(data):
    labels, models = data
    found = compare(labels, {"never": 0 * labels, **models}, "precision")
    last = json.loads(json.dumps(found.as_dict(), allow_nan=False))["results"][-1]
    assert (last["name"], last["value"], last["low"], last["high"]) == ("never", None, 0, 1)
    assert "never" in found.best
    assert "The score is undefined for never, so a star" in " ".join(str(found).split())
    with pytest.raises(ValueError, match="undefined for every model"):
        compare(labels, {"never": 0 * labels}, "precision")


def errs_too_often(module, runs=30):
    """With 25 equal models, no interval should miss and none should be called worse."""
    rng, misses, dropped = np.random.default_rng(0), 0, 0
    for _ in range(runs):
        found = module.compare(*contest([0.6] * 25, 400, rng), rng=rng)
        misses += any(not each.low <= 0.6 <= each.high for each in found.results)
        dropped += len(found.best) < 25
        if binom.sf(max(misses, dropped) - 1, runs, 0.05) <= FALSE_ALARM:
            return True
    return False


@pytest.mark.slow
@verdicts(2)
def test_everything_holds_together():
    assert not errs_too_often(comparison)


@pytest.mark.slow
@pytest.mark.parametrize("shared", ["beta / count", "beta / max(math.comb(count, 2), 1)"])
def test_a_level_that_is_not_shared_is_caught(shared):
    fault = Fault("unshared", "holdout.comparison", shared, "beta", "")
    assert errs_too_often(fault.copy_of(fault.module))


@pytest.mark.parametrize(
    ("predictions", "message"),
    [
        ({}, "from 1 to 1,000 models"),
        ([[0, 1]], "a dict or DataFrame that names"),
        (np.zeros(4), "a dict or DataFrame that names"),
        (["a.csv"], "as files, or all as arrays"),
        ({"short": [0, 1]}, "short: there are 2 predictions"),
        ({"odd": [0, 1, 2, 0]}, "odd: .*not one of the classes"),
        ({"fitted": DummyClassifier()}, "pass its predictions"),
    ],
)
def test_bad_arrays_are_refused(predictions, message):
    with pytest.raises(ValueError, match=message):
        compare([0, 1, 0, 1], predictions)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (["m0.csv"], "given twice"),
        (["absent.csv"], "absent.csv"),
        (["y.csv"], "prediction"),
        (["--metric", "r2"], "no exact interval"),
        (["--metric", "log_loss"], "--bounds"),
        (["--metric", "f1", "--metric", "accuracy"], "--metric is given 2 times"),
        (["--confidence", "95"], "did you mean 0.95"),
    ],
)
def test_bad_files_and_options_are_refused(files, more, message):
    result = run(*files, *more)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
