"""Data that is easily misread gets the right value or a refusal, never a wrong interval."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from adaproof import BudgetExhaustedError
from adaproof.guard.units import UnitOrder
from adaproof.holdout import Holdout, noisy

ANSWERING = UnitOrder(4000, None, seed=7).units(32).rows
IS_ANSWERING = np.isin(np.arange(4000), ANSWERING)


def test_texts_with_one_value_are_two_classes_once_declared(new_holdout, noiseless):
    y, swapped = np.resize(["1.1", "1.10", "2.1"], 4000), np.resize(["1.10", "1.1", "2.1"], 4000)
    with pytest.raises(ValueError, match="spelled in two ways"):
        new_holdout(None, y).score(swapped)
    holdout = new_holdout(None, y, classes=["1.1", "1.10", "2.1"])
    assert holdout.score(swapped).value == np.mean((y == swapped)[ANSWERING])
    with pytest.raises(ValueError, match=r"could be any of the classes 1\.1, 1\.10"):
        holdout.score(swapped.astype(float))


def test_a_marker_of_missing_values_is_refused_with_its_place(ledger):
    marked = np.resize(["0", "1", "0", "1", "NA"], 4000)
    with pytest.raises(ValueError, match="y, position 4: the label 'NA' stands for a missing"):
        Holdout(None, marked, queries=5, ledger=ledger)
    with pytest.raises(ValueError, match="groups, position 4: the group 'NA' stands"):
        Holdout(None, np.arange(4000) % 2, groups=marked, queries=5, ledger=ledger)
    assert not ledger.exists()


@pytest.mark.parametrize("classes", [(5, 10), (-2, -1), ("a", "b"), ("Yes", "no")])
def test_two_unnamed_columns_are_in_the_order_of_the_labels(new_holdout, noiseless, data, classes):
    X, y = data[0], np.array(classes)[data[1]]
    holdout, model = new_holdout(X, y, auc=True), LogisticRegression().fit(X, y)
    answer = holdout.score(lambda X: model.predict_proba(X), "roc_auc", positive=classes[1])
    assert answer.value == pytest.approx(roc_auc_score(y, model.decision_function(X)), abs=0.04)
    with pytest.raises(ValueError, match=f"return only the column for '{classes[0]}'"):
        holdout.score(lambda X: model.predict_proba(X), "roc_auc", positive=classes[0])


@pytest.mark.parametrize("positive", ["5", "10"])
def test_two_unnamed_columns_are_refused_if_the_order_is_unclear(new_holdout, data, positive):
    holdout = new_holdout(data[0], np.array(["5", "10"])[data[1]])
    with pytest.raises(ValueError, match="return only the column"):
        holdout.score(lambda X: np.full((len(X), 2), 0.5), "brier", positive=positive)


@pytest.mark.slow
@pytest.mark.parametrize("failing", [0, 1])
def test_a_row_with_no_score_loses_its_pairs(new_holdout, noiseless, data, failing):
    y = data[1]
    scores = np.where(IS_ANSWERING & (y == failing), np.nan, y)
    holdout = new_holdout(np.arange(4000), y, auc=True)
    assert holdout.score(lambda rows: scores[rows], "roc_auc").value == 0


def test_a_mask_means_missing(new_holdout, noiseless, data):
    X, y = data
    mask = np.arange(4000) % 5 == 4
    masked = np.ma.array(y, mask=mask)
    holdout = new_holdout(np.ma.array(np.ones(4000), mask=mask), np.ma.array(y))
    for what, call in {
        "label": lambda: new_holdout(X, masked),
        "group": lambda: new_holdout(X, y, groups=np.ma.array(np.arange(4000), mask=mask)),
        "prediction": lambda: holdout.score(masked),
    }.items():
        with pytest.raises(ValueError, match=f"position 4: the {what} is"):
            call()
    assert holdout.mean(lambda X: np.isnan(X)).value == pytest.approx(mask[ANSWERING].mean())
    assert holdout.mean(lambda X, y: np.ma.masked_equal(y, 0), default=1).value == 1
    with pytest.raises(ValueError, match="the prediction is empty"):
        holdout.score(lambda X: np.ma.array(X, mask=True))


@pytest.mark.parametrize("dtype", ["uint8", "int8", "UInt8", "uint64"])
def test_arithmetic_on_small_integers_does_not_wrap_around(new_holdout, noiseless, dtype):
    y = pd.Series(np.arange(4000) % 2, dtype=dtype)
    holdout, wide = new_holdout(pd.DataFrame({"p": y + 16}), y), {"bounds": (0, 300)}
    for model in (y + 16, lambda X: X["p"]):
        assert holdout.score(model, lambda y, p: (y - p) ** 2, **wide).value == pytest.approx(256)
        assert holdout.score(model, lambda y, p: abs(y - p), **wide).value == pytest.approx(16)
    assert holdout.mean(lambda X, y: (y - X["p"]) ** 2, **wide).value == pytest.approx(256)


def test_a_model_gets_its_features_in_their_own_type(new_holdout, noiseless):
    y = np.arange(4000) % 2
    holdout = new_holdout(y.astype(np.uint8)[:, None], y)
    assert holdout.score(lambda X: np.unpackbits(X, axis=1)[:, -1]).value == 1


def test_labels_from_a_table_pair_with_its_shuffled_rows(new_holdout, noiseless):
    table = pd.DataFrame({"x": np.arange(4000) // 2000, "ward": np.arange(4000) // 2})
    shuffled = table.sample(frac=1, random_state=0)
    holdout = new_holdout(shuffled[["x"]], table.x.rename("y"), groups=table.ward)
    assert holdout.score(lambda X: X["x"]).value == 1


@pytest.mark.parametrize("container", [np.array, pd.Series, lambda c: pd.DataFrame({"tags": c})])
def test_a_function_cannot_edit_the_cells(new_holdout, noiseless, container):
    holdout = new_holdout(container([{"a": 1} for _ in range(4000)]), np.arange(4000) % 2)
    for _ in range(2):
        assert holdout.mean(lambda X: [c.pop("a", 0) for c in np.ravel(X)]).value == 1


@pytest.mark.parametrize("dtype", ["float64", "Float64"])
@pytest.mark.parametrize("in_examples", [False, True])
def test_missing_values_get_one_outcome_wherever_they_fall(
    new_holdout, noiseless, in_examples, dtype
):
    missing = (np.arange(4000) % 25 == 0) & IS_ANSWERING
    missing[np.flatnonzero(~IS_ANSWERING)[0]] = in_examples
    ages = pd.Series(np.where(missing, np.nan, 60), dtype=dtype)
    holdout, present = new_holdout(ages, np.arange(4000) % 2), 1 - missing[ANSWERING].mean()
    filled = holdout.mean(lambda X: X, bounds=(0, 100))
    assert (filled.metric, filled.value) == ("mean (NaN as 0)", pytest.approx(60 * present))
    rest = holdout.mean(lambda X: X, bounds=(0, 100), skipna=True)
    assert (rest.value, rest.queries_left) == (pytest.approx(60), 17)
    assert holdout.status().history[1].value == pytest.approx(present)
    assert holdout.mean(lambda X: X > 1).value == pytest.approx(present)
    assert holdout.mean(lambda X, y: y == 1).metric == "mean"
    with pytest.raises(ValueError, match="NaN on every example row"):
        holdout.mean(lambda X: X * np.nan)


def misses_at_the_edges(new_holdout, monkeypatch, error):
    """Count intervals for the mean of the rest that miss, when both answers are off by `error`."""
    rows, misses = np.arange(4000), 0
    holdout = new_holdout(rows, rows % 2, queries=100)
    for every, value in ((1, 10), (2, 12), (2, 29), (5, 20), (50, 30), (3, 25)):
        for signs in ((1, 1), (1, -1), (-1, 1), (-1, -1)):

            def off(plan, queries, budget, signs=signs):
                errors = np.multiply(signs, error(holdout))
                return np.clip(np.mean(queries, axis=1) + errors, 0, 1).tolist()

            monkeypatch.setattr(noisy, "noisy_means", off)
            values = np.where(rows % every, np.nan, value)
            answer = holdout.mean(lambda X, v=values: v[X], bounds=(10, 30), skipna=True)
            assert 10 <= answer.low <= answer.value <= answer.high <= 30
            misses += not answer.low <= value <= answer.high
    return misses


def test_the_mean_of_the_rest_is_covered_whenever_both_answers_are(new_holdout, monkeypatch):
    assert not misses_at_the_edges(new_holdout, monkeypatch, lambda h: h.tolerance)
    assert misses_at_the_edges(new_holdout, monkeypatch, lambda h: 1.01 * h.tolerance)


def test_the_mean_of_the_rest_spends_both_queries_or_neither(new_holdout, data):
    holdout = new_holdout(*data, queries=1)
    with pytest.raises(BudgetExhaustedError, match="needs 2 queries"):
        holdout.mean(lambda X, y: y, skipna=True)
    assert holdout.queries_left == 1


def test_a_loss_that_is_boolean_on_the_examples_keeps_its_fractions(new_holdout, noiseless):
    def loss(y, answering):
        return np.array([0.5 if row else False for row in answering])

    holdout = new_holdout(None, np.arange(4000) % 2)
    assert holdout.score(IS_ANSWERING, loss, bounds=(0, 1)).value == 0.5


def test_a_comparison_with_no_baseline_is_not_taken_for_a_score(new_holdout, data):
    holdout = new_holdout(*data)
    with pytest.raises(ValueError, match="needs a baseline"):
        holdout.compare(data[1], None)
    assert holdout.queries_left == 20


def test_the_mean_of_the_rest_takes_two_blocks_of_a_split(new_holdout, seeded):
    rows = np.arange(4000)
    holdout = new_holdout(rows, rows % 2, queries=3, method="splitting")
    size = holdout.status().parameters["block_rows"]
    in_second_block = np.isin(rows, ANSWERING[size : 2 * size])
    holdout.mean(lambda X: in_second_block[X], skipna=True)
    holdout.mean(lambda X: in_second_block[X])
    assert [answer.value for answer in holdout.status().history] == [1, 1, 0]
