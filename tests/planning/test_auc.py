from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, norm
from sklearn.metrics import roc_auc_score

from adaproof import plan
from adaproof.guard.units import ClassUnits
from adaproof.holdout.options import class_share_margin


def units_of(labels):
    return ClassUnits(np.arange(len(labels)), np.array(labels) == 1)


@pytest.mark.parametrize("labels", [[1, 1, 0, 0, 0, 0, 0], [1, 1, 1, 1, 0, 0], [1, 0, 1, 0]])
def test_over_all_dealings_the_units_give_the_auc_and_the_mean(labels):
    labels = np.array(labels)
    scores = np.array([3, 1, 1, 0, 2, 4, 3])[: len(labels)] / 4
    aucs, means = [], []
    deal = cache(units_of)
    for order in map(list, permutations(range(len(labels)))):
        units = deal(tuple(labels[order]))
        aucs.append(units.aucs(scores[order]).mean())
        means.append(units.means(scores[order]).mean())
    assert np.mean(aucs) == pytest.approx(roc_auc_score(labels, scores))
    assert np.mean(means) == pytest.approx(scores.mean())


def test_no_row_is_in_two_units():
    units = units_of(np.arange(1000) < 90)
    assert units.members.shape == (90, 11)
    assert len(np.unique(units.members)) == units.members.size


def test_a_sorted_table_is_shuffled():
    study, seen = plan(positives=500, negatives=500, queries=1), set()
    oracle = study.oracle(np.arange(5000), -np.ones(50), labels=np.arange(5000) < 2500, rng=0)
    oracle.answer(lambda rows: seen.update(rows) or rows)
    assert max(seen) > 3000  # without a shuffle, the first 500 of each class would answer


@pytest.mark.parametrize("labels", [[1, 0, 0], [1, 1, 0]])
def test_a_nan_score_loses_its_pairs_in_either_class(labels):
    labels, units = np.array(labels), units_of(labels)
    for failing in (0, 1):
        assert units.aucs(np.where(labels == failing, np.nan, labels)).tolist() == [0]


@pytest.mark.false_alarm(1e-9)
def test_labels_pair_with_shuffled_rows_by_index():
    study = plan(positives=2000, negatives=2000, queries=1, confidence="0.999999999")
    table = pd.DataFrame({"score": np.arange(4100), "y": np.arange(4100) >= 2050})
    shuffled = table.sample(frac=1, random_state=0)
    for data, labels in (
        (shuffled, table.y),
        (shuffled[["score"]], table.y),
        (table, shuffled.y),
        (shuffled, shuffled.y.reset_index(drop=True)),  # the table's own column shows the order
        (shuffled, shuffled.y.to_numpy()),
    ):
        oracle = study.oracle(data, labels=labels, rng=0)
        assert oracle.answer(lambda rows: rows.score) >= 1 - study.tolerance > 0.8
    repeated = table.set_axis(table.index // 2)
    for data, labels in (
        (shuffled[["score"]], pd.Series(shuffled.y.to_numpy())),
        (shuffled[["score"]].reset_index(drop=True), shuffled.y),
        (repeated.sample(frac=1, random_state=0), repeated.y),
    ):
        with pytest.raises(ValueError, match="same index in different orders"):
            study.oracle(data, labels=labels)


def test_the_class_share_margin_covers_every_prevalence():
    def failure(margin):
        p = np.linspace(0, 1, 201)
        return (binom.cdf(500 * (p - margin), 500, p) + binom.sf(500 * (p + margin), 500, p)).max()

    margin = class_share_margin(500, "0.005")
    assert failure(margin) <= 0.005 < failure(margin / 2)


def test_the_rarer_class_decides():
    study = plan(positives=3000, negatives=70_000, queries=20)
    assert (study.rows, study.tolerance) == (73_000, plan(rows=3000, queries=20).tolerance)
    assert study.tolerance < plan(rows=73_000, queries=20, sensitivity="1/3000").tolerance
    assert plan(kind="auc", tolerance=0.05, queries=100).rows == 2 * 15_746


@pytest.mark.false_alarm(1e-9)
def test_the_oracle_answers_the_auc():
    study = plan(positives=20_000, negatives=45_000, queries=20, confidence="0.999999999")
    labels = np.arange(65_000) < 20_000
    scores = np.random.default_rng(0).normal(size=65_000) + labels
    oracle = study.oracle(scores, labels=labels, rng=1)
    truth = norm.cdf(1 / np.sqrt(2))
    assert abs(oracle.answer(lambda rows: 100 * rows) - truth) <= study.tolerance < 0.05
    assert abs(oracle.answer(lambda rows: -rows) - (1 - truth)) <= study.tolerance
    with pytest.raises(ValueError, match="mixes rows"):
        oracle.answer(lambda rows: rows - rows.mean())
    assert oracle.queries_left == 18


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (None, "needs labels="),
        (np.ones(400), "both classes"),
        (np.arange(400) < 50, "rarer class has 50"),
        (np.arange(399) < 200, "each of the 399 labels"),
        (np.arange(400) % 3, "True or False"),
        (np.where(np.arange(400) < 200, 1, np.nan), "none missing"),
        (np.ma.masked_equal(np.arange(400) % 2, 1), "none missing"),
        (["yes", "no"] * 200, "labels == 'yes'"),
    ],
)
def test_bad_labels_are_named(labels, message):
    study = plan(positives=200, negatives=200, queries=2)
    with pytest.raises(ValueError, match=message):
        study.oracle(np.zeros(400), labels=labels)
