"""Explore, gate and confirm in Python. Expected values come from scipy and scikit-learn."""

import pickle
import sqlite3
import warnings
from contextlib import closing
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.base import BaseEstimator
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV

from adaproof import BudgetExhaustedError
from adaproof.holdout import Holdout, SearchStopped, read_status

ROWS = np.arange(4000)
ORDER = np.random.RandomState(7).permutation(4000)
OPEN, RESERVE, GATE = ORDER[:2000], ORDER[2000:3000], ORDER[3000:]
Y = ROWS % 2


@pytest.fixture
def holdout(data, ledger):
    return Holdout(*data, ledger=ledger, seed=7)


@pytest.fixture
def model(data):
    return LogisticRegression().fit(data[0][:50] + 0.1, data[1][:50])


def wrong_on(rows, y=Y):
    return np.where(np.isin(np.arange(len(y)), rows), 1 - y, y)


def clopper_pearson(hits, trials, level):
    return pytest.approx(tuple(binomtest(hits, trials).proportion_ci(1 - level)), abs=1e-8)


def test_explore_and_one_confirm_are_the_classical_split(ledger):
    y = np.arange(10_000) % 2
    predictions = wrong_on(np.arange(1200), y)
    holdout = Holdout(None, y, ledger=ledger, seed=0)
    right, opened = predictions == y, holdout.open_positions
    assert (holdout.explore(predictions).value, len(opened)) == (right[opened].mean(), 5000)
    confirmed = holdout.confirm(predictions)
    (found,), hits = confirmed.results, int(8800 - right[opened].sum())
    assert (confirmed.rows, confirmed.level, found.value) == (5000, 0.05, hits / 5000)
    assert (found.low, found.high) == clopper_pearson(hits, 5000, 0.05)
    assert (found.high - found.low) / 2 == pytest.approx(0.009, abs=0.0004)
    assert holdout.explore(predictions).value == 0.88
    for again in (lambda: holdout.confirm(y), lambda: holdout.gate(y, above=0.5)):
        with pytest.raises(BudgetExhaustedError, match="no sealed rows"):
            again()


@pytest.mark.parametrize(
    "name",
    [
        "accuracy",
        "precision",
        "recall",
        "f1",
        "balanced_accuracy",
        "f1_macro",
        "roc_auc",
        "neg_log_loss",
        "neg_brier_score",
        "matthews_corrcoef",
        "average_precision",
    ],
)
def test_the_scorer_is_scikit_learns_on_the_open_rows(holdout, data, model, name):
    expected = metrics.get_scorer(name)(model, data[0][OPEN], data[1][OPEN])
    assert holdout.scorer(name)(model, np.zeros((5, 3))) == pytest.approx(expected)
    assert holdout.status().history == ()


def test_explore_takes_any_function_and_predictions_for_the_open_rows(holdout, data, model):
    (X, y), opened = data, holdout.open_positions
    guess = model.predict(X)
    kappa = metrics.cohen_kappa_score(y[OPEN], guess[OPEN])
    for given_ in (model, guess, guess[opened]):
        assert holdout.explore(given_, metrics.cohen_kappa_score).value == pytest.approx(kappa)
    assert holdout.explore(guess, lambda y, p: (y + p).max()).value == 2
    errors = holdout.explore(guess, lambda y, p: 3.0 * (y != p), baseline=y)
    assert errors.value == pytest.approx(3 * (guess != y)[OPEN].mean())
    assert max([1 - y, y, guess], key=holdout.explore) is y


def test_a_search_explores_and_is_stopped_if_it_is_given_the_holdout(holdout, data):
    scorer, rng = holdout.scorer("f1"), np.random.default_rng(1)
    search = GridSearchCV(LogisticRegression(), {"C": [1e-6, 1]}, scoring=scorer, cv=scorer.cv)
    scorer = search.scoring = pickle.loads(pickle.dumps(scorer))  # as for n_jobs
    search.fit(data[0] + rng.normal(size=(4000, 3)) / 9, data[1])
    assert search.best_params_ == {"C": 1}
    assert search.best_score_ == holdout.explore(search.best_estimator_, "f1").value
    with pytest.raises(SearchStopped, match="given rows of the holdout"):
        search.fit(*data)


def test_the_gate_tests_at_the_levels_of_its_rule_across_restarts(ledger):
    answers = [
        Holdout(None, Y, ledger=ledger, reserve=0).gate(Y, above=above)
        for above in ("0.9999", "0.99991", "0.5", "0.99992", "0.6", "0.7")
    ]
    assert list(map(bool, answers)) == [False, False, True, False, True, True]
    levels = [0.025, 0.00625, 0.003125, 0.001171875, 0.0005859375, 0.000244140625]
    assert [answer.level for answer in answers] == levels
    assert read_status(ledger).history == tuple(answers)


@pytest.mark.parametrize(("wins", "losses"), [(6, 0), (7, 0), (30, 14), (31, 14), (32, 14)])
def test_beating_a_baseline_is_the_sign_test_on_the_gate_pile(ledger, wins, losses):
    holdout = Holdout(None, Y, ledger=ledger, seed=7)
    new, old = wrong_on([*GATE[:losses], *OPEN, *RESERVE]), wrong_on(GATE[losses:][:wins])
    answer = holdout.gate(new, baseline=old)
    assert (answer.level, answer.rows) == (0.0125, 1000)
    assert answer.passed == (binomtest(wins, wins + losses, alternative="greater").pvalue <= 0.0125)


def test_margins_and_losses_point_the_right_way(ledger):
    holdout, new, old = Holdout(None, Y, ledger=ledger), wrong_on(ROWS[:400]), wrong_on(ROWS[:1200])
    assert holdout.gate(new, baseline=old, margin=0.1)
    assert not holdout.gate(new, baseline=old, margin=0.3)
    assert holdout.gate(old, baseline=new, margin=-0.3)
    assert holdout.gate(new, "error_rate", below=0.2)
    assert not holdout.gate(old, "error_rate", baseline=new)
    assert holdout.gate(new, lambda y, p: y != p, bounds=(0, 1), baseline=old)
    assert holdout.gate(new, "absolute_error", bounds=(0, 1), baseline=old)


def test_levels_below_the_range_of_a_float_are_kept(ledger):
    holdout = Holdout(None, Y, ledger=ledger, open=0, reserve=0)
    answers = [holdout.gate(Y, above=f"0.1{step}", stake="1e-200") for step in range(3)]
    assert all(answers)
    assert [answer.level for answer in answers] == [5e-202, Decimal("5e-402"), Decimal("5e-602")]
    assert "at level 5e-602" in str(answers[-1])
    assert not holdout.gate(Y, above=0.9)  # 0.9 ** 4000 is only 1e-183


def test_the_same_claim_gets_the_stored_answer(holdout, data, model, ledger):
    y, guesses = data[1], model.predict(data[0])
    first = holdout.gate(guesses, above=0.6), holdout.gate(y, baseline=guesses)
    stored = ledger.read_bytes()
    copy = list(guesses)
    again = holdout.gate(copy, above="3/5", stake=0.9), holdout.gate(y * 1.0, baseline=guesses)
    assert [(a.passed, a.level, a.repeated) for a in again] == [
        (True, a.level, True) for a in first
    ]
    assert ledger.read_bytes() == stored
    others = [
        holdout.gate(guesses, above=0.61),
        holdout.gate(guesses, "recall", above=0.6),
        holdout.gate(guesses, "recall", above=0.6, positive=0),
        holdout.gate(guesses, baseline=y),
        holdout.gate(wrong_on([0], y), baseline=guesses),
        *(holdout.gate(y, baseline=model) for _ in range(2)),
    ]
    assert not any(answer.repeated for answer in others)


class Rule(BaseEstimator):
    """An estimator whose code can change while its pickle stays the same."""

    wrong = ()

    def predict(self, X):
        return (X % 2) ^ np.isin(X, self.wrong)


def test_an_edited_estimator_does_not_inherit_a_pass(ledger, monkeypatch):
    holdout = Holdout(ROWS, Y, ledger=ledger, open=0, reserve=0)
    sealed = np.setdiff1d(ROWS, holdout.open_positions)
    old = wrong_on(sealed[:80])
    assert holdout.gate(Rule(), baseline=old).passed
    monkeypatch.setattr(Rule, "wrong", sealed[:200])  # the open rows show no change
    answer = holdout.gate(Rule(), baseline=old)
    assert (answer.passed, answer.repeated) == (False, False)


def test_whether_an_answer_is_stored_says_nothing_of_the_sealed_rows(ledger):
    """Were answers known by the labels or a model's output, a repeat would be a free probe."""
    holdout = Holdout(ROWS, ROWS % 3, ledger=ledger, seed=7)
    assert not any(holdout.gate(lambda X: X % 3, above=0.5).repeated for _ in range(2))
    equally_wrong = [np.where(GATE[0] == ROWS, (ROWS + step) % 3, ROWS % 3) for step in (1, 2)]
    assert not any(holdout.gate(each, above=0.5).repeated for each in equally_wrong)


def everything_shown(ledger, X, y):
    """All that a user sees and that the ledger records, short of a confirmation."""
    holdout, shown = Holdout(X, y, ledger=ledger, seed=7, classes=[0, 1]), []

    def fussy(X):
        warnings.warn(f"saw {X.max()}", stacklevel=1)
        if X.max() > 9000:
            raise KeyError(X.max())
        return X % 2

    def loss(y, predictions):
        return np.log(1.0 * (y == predictions)).clip(0, 1)

    actions = [
        lambda: holdout.gate(fussy, above=0.999),
        lambda: holdout.gate(Y * 1.0, "log_loss", bounds=(0, 9), below=1e-9),
        lambda: holdout.gate(Y, loss, bounds=(0, 1), below=1e-9),
        lambda: holdout.gate(0 * Y, "precision", above=0.5),
        lambda: holdout.gate(Y, "roc_auc", above=0.9999),
        lambda: holdout.gate(Y + 1, above=0.5),
        lambda: holdout.confirm(Y, by=X),
        lambda: holdout.confirm(Y, rows=1001),
        lambda: holdout.explore(Y, "f1"),
    ]
    for action in actions:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                shown.append(str(action()))
            except ValueError as error:
                shown.append(str(error))
        shown += [str(warning.message) for warning in caught]
    with closing(sqlite3.connect(ledger)) as database:
        bodies = database.execute("SELECT json_remove(body, '$.identity') FROM events").fetchall()
    status = holdout.status()
    return shown, bodies, status.smallest_gain, status.half_width


def test_with_the_same_bits_other_sealed_rows_show_the_same(tmp_path):
    X, y = ROWS.copy(), Y.copy()
    X[GATE[:3]], y[GATE], y[RESERVE] = 10_000, 0, 1
    assert everything_shown(tmp_path / "a", ROWS, Y) == everything_shown(tmp_path / "b", X, y)


def test_a_sealed_row_that_fails_is_wrong_and_the_others_count(ledger):
    def fussy(X):
        if np.isin(X, RESERVE[:10]).any():
            raise KeyError
        return X % 2

    def fussy_loss(y, predictions):
        return fussy(predictions) != y

    holdout = Holdout(ROWS, Y, ledger=ledger, seed=7)
    assert holdout.confirm(fussy, rows=5).results[0].value == 0
    (found,) = holdout.confirm(ROWS, fussy_loss, bounds=(0, 1), rows=100).results
    assert (found.low, found.high) == clopper_pearson(5, 100, 0.05 * 100 / 2000)


def test_one_level_is_shared_by_models_metrics_and_subgroups(ledger):
    X = pd.DataFrame({"ward": np.where(ROWS % 5, "east", None)})
    holdout, guess = Holdout(X, Y, ledger=ledger, seed=7), wrong_on(ROWS[::7])
    holdout.gate(Y, above=0.5)
    confirmed = holdout.confirm({"a": guess, "b": Y}, ["accuracy", "precision"], by="ward")
    assert (confirmed.rows, confirmed.level, len(confirmed.results)) == (1000, 0.025, 12)
    found = {(r.name, r.metric): r for r in confirmed.results}["a, ward = (missing)", "precision"]
    rows = RESERVE[RESERVE % 5 == 0]
    flagged = Y[rows][guess[rows] == 1]
    assert (found.rows, found.value) == (len(rows), pytest.approx(flagged.mean()))
    assert (found.low, found.high) == clopper_pearson(flagged.sum(), len(flagged), 0.025 / 12)


def test_a_subgroup_that_only_sealed_rows_have_takes_no_level_from_the_whole(ledger):
    by = np.where(np.isin(ROWS, GATE[:50]), "rare", np.where(Y, "Süd", "Su\u0308d"))
    whole, _, rare = Holdout(None, Y, ledger=ledger, seed=7).confirm(Y, by=by).results
    assert (whole.low, whole.high) == clopper_pearson(2000, 2000, 0.025)
    assert (rare.low, rare.high) == clopper_pearson(50, 50, 0.0125)


def test_an_undefined_metric_has_no_value_and_the_whole_range(ledger):
    confirmed = Holdout(None, Y, ledger=ledger).confirm([0 * Y, list(Y)], "precision")
    first, second = confirmed.results
    assert (first.value, first.low, first.high, second.value) == (None, 0, 1, 1)
    assert "predictions (1)  precision  undefined" in str(confirmed)


def test_probabilities_of_many_classes_follow_their_classes(ledger):
    rng = np.random.default_rng(0)
    y = np.array([2, 10, 33])[ROWS % 3]  # as text, 10 sorts first
    X = rng.normal(size=(4000, 3)) + np.eye(3)[ROWS % 3]
    model, holdout = LogisticRegression().fit(X + 0.1, y), Holdout(X, y, ledger=ledger, seed=7)
    table = model.predict_proba(X)
    frame = pd.DataFrame(table, columns=model.classes_).iloc[:, ::-1]
    forms = [model, table, frame, lambda X: model.predict_proba(X)]
    confirmed = holdout.confirm(forms, "log_loss", bounds=(0, 20))
    expected = metrics.log_loss(y[ORDER[2000:]], table[ORDER[2000:]])
    assert [r.value for r in confirmed.results] == pytest.approx([expected] * 4)
    with pytest.raises(ValueError, match="must add up to 1"):
        holdout.explore(table * 2, "log_loss")
    with pytest.raises(ValueError, match="say which class recall is for"):
        holdout.explore(model, "recall")


def test_a_regression_is_confirmed_against_its_baseline(data, ledger):
    X, y = data[0], data[0][:, 0] * 2 + data[1]
    model, holdout = LinearRegression().fit(X[:9], y[:9]), Holdout(X, y, ledger=ledger, seed=7)
    assert holdout.explore(model, "r2").value == pytest.approx(model.score(X[OPEN], y[OPEN]))
    (found,) = holdout.confirm(model, "absolute_error", baseline=0 * y, bounds=(0, 20)).results
    gain = (abs(model.predict(X) - y) - abs(y))[ORDER[2000:]].mean()
    assert found.low < gain == pytest.approx(found.value)
    assert found.high < 0


def test_groups_stay_whole_and_weigh_the_same(ledger):
    groups = np.r_[np.arange(400), np.repeat(np.arange(400, 800), 9)]
    holdout, guess = Holdout(None, Y, ledger=ledger, groups=groups), wrong_on(ROWS[400:])
    opened = set(groups[holdout.open_positions])
    assert len(holdout.open_positions) == np.isin(groups, list(opened)).sum()
    holdout.gate(Y, above=0.5)
    confirmed = holdout.confirm(guess, rows=100, by=Y)
    used = np.array(list(set(groups[holdout.open_positions]) - opened))
    assert (len(used), confirmed.rows) == (100, np.isin(groups, used).sum())
    assert confirmed.results[0].value == pytest.approx((used < 400).mean())
    status = holdout.status()
    assert status.open_rows == len(holdout.open_positions)
    assert (status.confirm_units, status.gate_units) == (100, 200)


STEPS = st.lists(st.integers(1, 90) | st.tuples(st.booleans(), st.integers(1, 99)), max_size=8)


@pytest.mark.slow
@settings(max_examples=20)
@given(steps=STEPS, reserve=st.integers(0, 10))
def test_no_row_and_no_level_is_spent_twice(tmp_path_factory, steps, reserve):
    """A number confirms on that many rows, and a pair is a gate's outcome and stake."""
    ledger, read = tmp_path_factory.mktemp("steps") / "ledger", []
    holdout = Holdout(ROWS[:600], Y[:600], ledger=ledger, reserve=Fraction(reserve, 10))
    first_open = set(holdout.open_positions)
    sealed, beta, wallet, confirmed, gated = 300, Fraction(1, 20), None, set(), set()
    for step in steps:
        read.clear()

        wrong = isinstance(step, tuple) and not step[0]

        def model(X, wrong=wrong):
            read.extend(X)
            return (X + wrong) % 2

        if isinstance(step, int) and step <= sealed:
            assert holdout.confirm(model, rows=step).level == pytest.approx(beta * step / sealed)
            rows = set(read) - first_open
            assert (len(rows), rows & confirmed) == (step, set())
            sealed, beta, confirmed = (
                sealed - step,
                beta * (1 - Fraction(step, sealed)),
                confirmed | rows,
            )
        elif isinstance(step, tuple) and (wallet or (sealed and reserve < 10)):
            if wallet is None:
                sealed, wallet = sealed * reserve // 10, beta * (10 - reserve) / 10
                beta -= wallet
            answer, level = (
                holdout.gate(model, above=0.01, stake=f"{step[1]}%"),
                wallet * step[1] / 100,
            )
            assert level * (1 - Fraction(1, 10**14)) <= Fraction(str(answer.level)) <= level
            wallet, gated = (
                level if answer.passed else wallet - level,
                gated | set(read) - first_open,
            )
            assert len(gated) == answer.rows
    assert not gated & confirmed
    assert set(holdout.open_positions) == first_open | confirmed


REFUSALS = {
    "either baseline= .* or above=": lambda h, y: h.gate(y),
    "give either": lambda h, y: h.gate(y, baseline=y, above=0.5),
    "the same on every row": lambda h, y: h.gate(y, baseline=y * 1.0),
    "baseline=old": lambda h, y: h.gate(y, LogisticRegression()),
    "takes one metric": lambda h, y: h.explore(y, ["accuracy", "f1"]),
    "apply only to the metrics": lambda h, y: h.explore(y, metrics.jaccard_score, positive=0),
    "that of the positive class": lambda h, y: h.confirm(np.eye(2)[y], "roc_auc"),
    "needs a score, not a class": lambda h, y: h.confirm(np.where(y, "yes", "no"), "roc_auc"),
    "a margin is a lead": lambda h, y: h.gate(y, above=0.5, margin=0.1),
    "better when lower: use below=": lambda h, y: h.gate(y, "error_rate", above=0.1),
    "threshold for accuracy must be above 0 and below 1": lambda h, y: h.gate(y, above=90),
    "stake must be above 0 and below 1": lambda h, y: h.gate(y, above=0.5, stake=1),
    "no exact interval": lambda h, y: h.confirm(y, ["accuracy", "r2"]),
    "is unbounded": lambda h, y: h.confirm(y, "log_loss"),
    "leave out the bounds": lambda h, y: h.confirm(y, bounds=(0, 5)),
    "NotFittedError": lambda h, y: h.confirm([y, LogisticRegression()]),
    "mixes rows": lambda h, y: h.gate(lambda X: X[:, 0] > X[:, 0].mean(), above=0.5),
    "outside the range": lambda h, y: h.gate(y, lambda y, p: y + 5, bounds=(0, 1), below=0.5),
    "3,999 predictions": lambda h, y: h.gate(y, baseline=y[1:]),
    "is not one of the classes": lambda h, y: h.confirm(y + 1),
    "only 2,000 sealed rows": lambda h, y: h.confirm(y, rows=2001),
    "rows must be a whole number": lambda h, y: h.confirm(y, rows=0),
    "more than 100 subgroups": lambda h, y: h.confirm(y, by=ROWS),
    "no column 'sex'": lambda h, y: h.confirm(y, by="sex"),
    "3 values of by": lambda h, y: h.confirm(y, by=[1, 2, 3]),
    "at least one model": lambda h, y: h.confirm([]),
    "at least one metric": lambda h, y: h.confirm(y, []),
    "score is for a noisy ledger": lambda h, y: h.score(y),
    "not a valid scoring|must be a str among": lambda h, y: h.scorer("acuracy"),
}


@pytest.mark.parametrize("message", REFUSALS)
def test_bad_input_is_refused_and_spends_nothing(holdout, data, ledger, message):
    stored = ledger.read_bytes()
    with pytest.raises(ValueError, match=message):
        REFUSALS[message](holdout, data[1])
    assert ledger.read_bytes() == stored


@pytest.mark.parametrize(
    ("created", "opened", "message"),
    [
        ({}, {"open": 0.3}, "created with open=0.5"),
        ({"seed": 1}, {"seed": 2}, "created with seed=1"),
        ({}, {"confidence": 0.9}, "created with confidence=0.95"),
        ({}, {"queries": 20}, "queries=.* is for a noisy ledger"),
        ({"queries": 20}, {"reserve": 0.5}, "reserve= is for a ledger with open and sealed rows"),
        (None, {"queries": 20, "open": 0.5}, "Leave out one of them"),
        (None, {"auc": True}, "needs queries="),
        (None, {"open": 1}, "open must be at least 0 and below 1"),
        (None, {"reserve": 50}, "reserve must be at least 0 and at most 1"),
    ],
)
def test_options_that_do_not_fit_are_refused(ledger, created, opened, message):
    if created is not None:
        Holdout(None, Y, ledger=ledger, **created)
    with pytest.raises(ValueError, match=message):
        Holdout(None, Y, ledger=ledger, **opened)
    assert ledger.exists() == (created is not None)


def test_with_no_open_rows_nothing_is_tried_on_sealed_ones(tmp_path):
    assert len(Holdout(ROWS, Y, ledger=tmp_path / "features", open=0).open_positions) == 32
    holdout = Holdout(None, Y, ledger=tmp_path / "labels", open=0)
    with pytest.raises(ValueError, match="none is open"):
        holdout.gate(Y, lambda y, p: y != p, bounds=(0, 1), below=0.5)


def test_a_rebinding_keeps_what_is_spent_and_tests_a_claim_anew(ledger):
    holdout, corrected = Holdout(None, Y, ledger=ledger), wrong_on([0])
    holdout.gate(Y, above=0.5)
    Holdout.rebind(None, corrected, ledger=ledger, reason="a typo")
    with pytest.raises(ValueError, match="belongs to other data"):
        holdout.confirm(Y)
    answer = Holdout(None, corrected, ledger=ledger).gate(Y, above=0.5)
    assert (answer.repeated, answer.level) == (False, 0.009375)


def test_a_weak_gate_says_what_it_can_still_show(ledger):
    holdout = Holdout(None, Y[:400], ledger=ledger)
    assert "between models that differ on 20% of the rows" in " ".join(str(holdout).split())
    holdout.gate(Y[:400], above=0.01, stake="1e-50")
    assert holdout.status().smallest_gain is None


def test_a_copy_of_the_baseline_may_be_shown_to_be_no_worse(ledger):
    assert Holdout(None, Y, ledger=ledger).gate(Y, baseline=Y, margin=-0.02).passed


def test_a_long_name_leaves_room_for_the_claim(holdout):
    def model(X):
        return X[:, 0] > 0.5

    model.__name__ = "long " * 200
    assert holdout.gate(model, baseline=model, margin=0.1).claim.endswith("by more than 0.1")


def test_a_new_ledger_says_what_its_rows_can_show(tmp_path, caplog):
    for name, options in (("sealed", {}), ("noisy", {"queries": 100}), ("sealed", {})):
        Holdout(None, np.arange(10_000) % 2, ledger=tmp_path / name, **options)
    sealed, noisy = (" ".join(message.split()) for message in caplog.messages)
    assert "give one accuracy to ±0.0140" in sealed
    assert "shows a gain in accuracy of 0.01" in sealed
    assert "too wide to help" in noisy
    assert "confirm an accuracy to ±0.0140" in noisy


def test_levels_are_rounded_to_the_safe_side(ledger):
    """A gate's level is never overstated, and a confirmation's chance of a miss never less."""
    labels = np.arange(1200) % 2
    holdout = Holdout(None, labels, ledger=ledger)
    answer = holdout.gate(labels, above=0.5, stake="2/3")
    assert Fraction(repr(answer.level)) < Fraction(1, 60)
    assert "at level 0.01666." in str(answer)
    confirmed = holdout.confirm(labels, rows=100)
    assert Fraction(repr(confirmed.level)) > Fraction(1, 120)
    assert "at level 0.008334." in str(confirmed)


def test_bounds_pass_over_a_bounded_metric_that_is_given_as_a_function(ledger):
    labels = np.arange(1200) % 2
    holdout = Holdout(None, labels, ledger=ledger)
    confirmed = holdout.confirm(labels, [metrics.f1_score, "mse"], bounds=(0, 4))
    assert [each.metric for each in confirmed.results] == ["f1", "squared_error clipped to [0, 4]"]
