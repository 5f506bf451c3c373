import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from adaproof import NoGuaranteeError, plan
from adaproof.guard.units import UnitOrder
from adaproof.holdout import Estimate, Holdout

ANSWERING = UnitOrder(4000, None, seed=7).units(32).rows
NAMES = np.array(["legit", "fraud"])


@pytest.fixture
def model():
    rng = np.random.default_rng(1)
    y = rng.integers(2, size=200)
    return LogisticRegression().fit(rng.normal(size=(200, 3)) + np.outer(y, [1, 0, 0]), y)


def test_metrics_agree_with_scikit_learn(new_holdout, noiseless, data, model):
    holdout = new_holdout(*data)
    X, y = (part[ANSWERING] for part in data)
    classes, chances = model.predict(X), model.predict_proba(X)[:, 1]
    line = LinearRegression().fit(X[:50], y[:50])
    cases = [
        (model, "accuracy", None, metrics.accuracy_score(y, classes)),
        (model, metrics.zero_one_loss, None, metrics.zero_one_loss(y, classes)),
        (model, "brier", None, metrics.brier_score_loss(y, chances)),
        (model, "log_loss", (0, 20), metrics.log_loss(y, chances)),
        (line, "MAE", (0, 9), metrics.mean_absolute_error(y, line.predict(X))),
        (line, "squared_error", (0, 0.1), np.minimum((y - line.predict(X)) ** 2, 0.1).mean()),
        (model, lambda y, guess: 5 * (y > guess), (0, 5), 5 * np.mean(y > classes)),
    ]
    for candidate, metric, bounds, expected in cases:
        assert holdout.score(candidate, metric, bounds=bounds).value == pytest.approx(expected)


def test_widths_follow_the_plan_and_the_range(new_holdout, noiseless, data, model):
    holdout, (X, y) = new_holdout(*data), data
    assert holdout.tolerance == plan(rows=4000 - 32, queries=20).tolerance
    difference = holdout.compare(model, np.ones(4000))
    assert difference.value == pytest.approx(np.mean(((model.predict(X) == y) * 1 - y)[ANSWERING]))
    mean = holdout.mean(lambda X, y: 10 + 50 * y, bounds=(10, 87))
    assert mean.value == pytest.approx(10 + 50 * y[ANSWERING].mean())
    for answer, span in ((holdout.score(model), 1), (difference, 2), (mean, 77)):
        for side in (answer.high - answer.value, answer.value - answer.low):
            assert span * holdout.tolerance <= side <= span * holdout.tolerance + 1e-9
    perfect = holdout.score(y)
    assert (perfect.value, perfect.high) == (1, 1)


def test_a_pipeline_on_a_dataframe_equals_its_predictions(new_holdout, noiseless, data):
    X = pd.DataFrame({"size": data[0][:, 0], "kind": np.where(data[0][:, 1] > 0, "a", "b")})
    X.index = X.index[::-1] * 3
    y = pd.Series(NAMES[data[1]], index=X.index)
    columns = make_column_transformer((StandardScaler(), ["size"]), (OneHotEncoder(), ["kind"]))
    pipeline = make_pipeline(columns, LogisticRegression()).fit(X[:300], y[:300])
    holdout, predictions = new_holdout(X, y), pipeline.predict(X)
    shuffled = pd.Series(predictions, index=X.index).sample(frac=1, random_state=0)
    forms = (pipeline, pipeline.predict, predictions, pd.Series(predictions), shuffled)
    assert {holdout.score(form).value for form in (*forms, [p.upper() for p in predictions])} == {
        np.mean((predictions == y).iloc[ANSWERING])
    }
    assert "StandardScaler" in holdout.status().history[0].subject
    assert holdout.mean(lambda rows: rows["kind"] == "a").value == pytest.approx(0.5, abs=0.05)
    with pytest.raises(ValueError, match="1 of the holdout's 4,000 ids has no prediction"):
        holdout.score(shuffled.iloc[1:])


def test_auc_follows_the_positive_class(new_holdout, noiseless, data, model):
    X, y = data
    holdout = new_holdout(X, NAMES[y], auc=True)
    named = LogisticRegression().fit(X[:300], NAMES[y[:300]])
    scores = -named.decision_function(X)  # scikit-learn scores "legit", which sorts last
    answer = holdout.score(named, "roc_auc")
    assert answer.value == pytest.approx(metrics.roc_auc_score(y, scores), abs=0.04)
    assert answer.high - answer.value == pytest.approx(holdout.status().auc_tolerance)
    assert holdout.score(scores, "auc", positive="Fraud").value == pytest.approx(answer.value)
    assert holdout.score(np.ones(4000), "auc", positive="fraud").value == pytest.approx(0.5)
    gain = holdout.compare(named, np.ones(4000), "auc", positive="fraud")
    assert gain.value == pytest.approx(answer.value - 0.5)
    assert holdout.score(np.full(4000, "fraud")).value == pytest.approx(y[ANSWERING].mean())
    assert holdout.tolerance > holdout.status().auc_tolerance
    with pytest.raises(ValueError, match="say which class the predictions are for"):
        holdout.score(scores, "auc")


def test_each_group_counts_once_whatever_its_size(new_holdout, noiseless):
    groups = np.r_[np.arange(1000), np.repeat(np.arange(1000, 2000), 9)]
    y = (groups < 1000).astype(int)
    holdout = new_holdout(None, y, groups=[f"patient {group}" for group in groups])
    assert holdout.score(np.ones(10_000)).value == pytest.approx(0.5, abs=32 / 2000)
    assert holdout.tolerance == plan(rows=2000 - 32, queries=20).tolerance


def test_one_group_moves_one_unit_only():
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat(np.arange(50), rng.integers(1, 40, 50)))
    order, values = UnitOrder(len(groups), groups, seed=1), rng.random(len(groups))
    units = order.units(5)
    assert not set(groups[order.units(0, 5).rows]) & set(groups[units.rows])
    before = units.means(values[units.rows])
    for group in range(50):
        after = units.means(np.where(groups == group, 1, values)[units.rows])
        assert np.count_nonzero(after != before) == (group in groups[units.rows])
        assert after.shape == (45,)
        assert after.max() <= 1


def with_cell(values, cell):
    changed = np.array(values, dtype=object)
    changed[17] = cell
    return changed


REFUSALS = {
    "no proved sensitivity: it divides": lambda h, y: h.score(y, "f1"),
    "recall_score is refused": lambda h, y: h.score(y, metrics.recall_score),
    "Choose from accuracy": lambda h, y: h.score(y, "acuracy"),
    "log_loss is unbounded": lambda h, y: h.score(y, "log_loss"),
    "needs its range": lambda h, y: h.score(y, np.not_equal),
    "leave out the bounds": lambda h, y: h.score(y, bounds=(0, 2)),
    "low < high": lambda h, y: h.mean(np.abs, bounds=(1, 0)),
    "each end of the bounds must be a number": lambda h, y: h.mean(np.abs, bounds=(0, np.inf)),
    "not planned for AUC": lambda h, y: h.score(y, "roc_auc"),
    "3,999 predictions, but the holdout has 4,000": lambda h, y: h.score(y[1:]),
    "one value per row, but has shape": lambda h, y: h.score(np.c_[y, y]),
    "position 17: the prediction is empty or NaN": lambda h, y: h.score(with_cell(y, np.nan)),
    "position 17: the prediction '2' is not one": lambda h, y: h.compare(y, with_cell(y, 2)),
    "choose another metric": lambda h, y: h.score(y * 0.5),
    "position 17: brier needs a probability": lambda h, y: h.score(with_cell(y, 2), "brier"),
    "NotFittedError": lambda h, y: h.score(LogisticRegression()),
    "needs a model with predict_proba": lambda h, y: h.score(LinearRegression(), "brier"),
    "classes_: the class 'a' is not one": lambda h, y: h.score(
        LogisticRegression().fit(np.eye(2, 3), ["a", "b"])
    ),
    "it mixes rows": lambda h, y: h.score(lambda X: X[:, 0] > X[:, 0].mean()),
    "outside the range": lambda h, y: h.mean(lambda X, y: 77 * y),
    "must return one value per row": lambda h, y: h.score(y, lambda y, p: 0.5, bounds=(0, 1)),
    "IndexError": lambda h, y: h.mean(lambda X: X[:, 9]),
    "has its own X and y": lambda h, y: h.score(np.c_[y, y, y], y),
    "ask for log_loss, not neg_log_loss": lambda h, y: h.score(y, "neg_log_loss"),
    "Pass one column": lambda h, y: h.score(np.c_[1 - y, y], "brier"),
    "return only the column for '0'": lambda h, y: h.score(
        lambda X: np.full((len(X), 2), 0.5), "brier", positive=0
    ),
    "mean needs a function": lambda h, y: h.mean(y),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_a_refusal_names_its_cause_and_spends_nothing(new_holdout, seeded, data, message):
    holdout = new_holdout(*data)
    with pytest.raises(ValueError, match=message):
        REFUSALS[message](holdout, data[1])
    assert holdout.queries_left == 20


def test_bad_data_is_refused_before_a_ledger_exists(data, ledger):
    X, y = data
    create = partial(Holdout, queries=20, ledger=ledger)
    cases = {
        "y, position 17: the label is empty": lambda: create(X, with_cell(y, None)),
        "position 17: the group is missing": lambda: create(X, y, groups=with_cell(y, None)),
        "position 17: the label '2' is not": lambda: create(X, with_cell(y, 2), classes=[0, 1]),
        "X has 3,999 rows": lambda: create(X[1:], y),
        "y is empty": lambda: create([], []),
        "far more than 2 independent": lambda: create(X, y, groups=y),
        "cannot be combined with groups": lambda: create(X, y, groups=range(4000), auc=True),
        "exactly two classes": lambda: create(X, np.arange(4000) % 3, auc=True),
        "rows of both classes": lambda: create(X, 0 * y, classes=[0, 1], auc=True),
        "method must be one of .*forecaster": lambda: create(X, y, method="ladder"),
        "0.95": lambda: create(X, y, confidence=95),
    }
    for message, case in cases.items():
        with pytest.raises(ValueError, match=message):
            case()
    with pytest.raises(NoGuaranteeError):
        create(X[:20], y[:20])
    assert not ledger.exists()


def test_classes_can_be_widened_but_measurements_have_none(new_holdout, data, ledger):
    X, y = data
    Holdout(X, y, queries=20, ledger=ledger)
    assert Holdout(X, y, classes=[-1, 0, 1], ledger=ledger).score(y * 0 - 1).low == 0
    with pytest.raises(ValueError, match="accuracy needs classes"):
        new_holdout(X, X[:, 0]).score(y)


@pytest.mark.parametrize("fault", ["raise", "warn", "nan", "huge"])
def test_one_row_shows_only_through_the_value(new_holdout, noiseless, data, fault):
    """Neighbouring holdouts give no error and no warning, and differ by at most one row's worth."""
    X, y = data
    marked = X.copy()
    marked[ANSWERING[0], 2] = 99

    def function(X):
        if fault == "raise" and (X[:, 2] == 99).any():
            raise RuntimeError("the row's secret")
        if fault == "warn" and (X[:, 2] == 99).any():
            warnings.warn("the row's secret", stacklevel=1)
        return np.where(X[:, 2] == 99, np.nan if fault == "nan" else 1e9, X[:, 0] > 0)

    def values(features):
        holdout = new_holdout(features, y)
        loss = holdout.score(function, absolute, bounds=(0, 1))
        return np.array([loss.value, holdout.mean(function).value, holdout.score(function).value])

    with warnings.catch_warnings(record=True, action="always") as caught:
        assert np.abs(values(X) - values(marked)).max() <= 1 / len(ANSWERING) + 1e-12
    assert not caught


def absolute(y, predictions):
    return np.abs(y - predictions)


def test_nobody_can_change_the_rows_afterwards(new_holdout, noiseless, data):
    X, y = data
    holdout = new_holdout(X, y)
    before = holdout.mean(lambda X, y: y * (X[:, 0] > 0)).value

    def overwrite(X, y):
        X[:], y[:] = 0, 0
        return y

    holdout.mean(overwrite)
    overwrite(X, y)
    assert holdout.mean(lambda X, y: y * (X[:, 0] > 0)).value == before > 0


def test_printed_intervals_are_rounded_outwards():
    answer = Estimate(-1e-9, -0.00001231, 0.00001231, 1, 0.95, 1, "", "mean", "")
    assert str(answer) == "mean 0.0000000, between -0.0000124 and 0.0000124; 1 query left"


def test_a_shuffled_index_is_never_paired_by_guess(new_holdout, noiseless, data):
    X, y = pd.DataFrame(data[0]).sample(frac=1, random_state=0), pd.Series(data[1])
    with pytest.raises(ValueError, match="X and y have the same index in different orders"):
        new_holdout(X, y)
    holdout = new_holdout(X, y.loc[X.index])
    with pytest.raises(ValueError, match="by position or by index"):
        holdout.score(y)
    assert holdout.score(y.loc[X.index]).value == 1


def test_a_method_of_a_model_has_its_classes(new_holdout, noiseless, data, model):
    holdout = new_holdout(*data)
    expected = holdout.score(model, "brier").value
    assert holdout.score(model.predict_proba, "brier", positive=0).value == expected


def test_a_ledger_may_be_under_the_home_folder_but_is_no_folder(data, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    Holdout(*data, queries=20, ledger="~/test.ledger")
    assert (tmp_path / "test.ledger").is_file()
    with pytest.raises(ValueError, match="is a folder"):
        Holdout(*data, queries=20, ledger=tmp_path)


@pytest.mark.parametrize(
    "labels",
    [pd.to_datetime(["2020-01-01", "2021-01-01"] * 300), np.array([0.1, 0.2] * 300, np.float32)],
    ids=["dates", "float32"],
)
def test_labels_of_any_type_match_themselves(labels, ledger, noiseless):
    assert Holdout(None, labels, queries=5, ledger=ledger).score(labels).value == pytest.approx(1)
