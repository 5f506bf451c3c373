import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn import metrics

from adaproof.cli import main
from adaproof.intervals.sign_test import smallest_gain

ROWS = np.arange(4000)
ORDER = np.random.RandomState(7).permutation(4000)
Y = ROWS % 2
TABLE = pd.DataFrame({"id": ROWS, "label": Y, "sex": np.where(ROWS % 3, "f", "m")})
NEW, OLD = (TABLE[["id"]].assign(prediction=Y ^ (wrong > ROWS % 25)) for wrong in (2, 4))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, table in (("labels", TABLE), ("new", NEW), ("old", OLD)):
        table[::-1].to_csv(f"{name}.csv", index=False)


def run(line, status=0):
    arguments = ["holdout", *line.split(), "--ledger", "test.ledger"]
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


def document(line, status=0):
    return json.loads(run(f"{line} --json", status))


def test_the_whole_job():
    created = document("create labels.csv --seed 7")
    assert [created[key] for key in ("rows", "open_rows", "sealed_rows")] == [4000, 2000, 2000]
    explored, right = document("explore new.csv"), NEW["prediction"].to_numpy() == Y
    assert (explored["value"], explored["rows"]) == (right[ORDER[:2000]].mean(), 2000)
    passed = document("gate new.csv --baseline old.csv")
    assert (passed["passed"], passed["level"], passed["rows"]) == (True, 0.0125, 1000)
    assert "does not show that the claim is false" in run("gate old.csv --above 0.9", status=1)
    status = document("status")
    assert status["next_level"] == 0.0125 / 4 / 2
    assert status["smallest_gain"] == smallest_gain(1000, 0.0125 / 8)
    confirmed = document(
        "confirm new.csv old.csv --metric accuracy --metric f1 --by SEX --rows 400"
    )
    assert (confirmed["rows"], confirmed["level"], len(confirmed["results"])) == (400, 0.01, 12)
    rows = ORDER[2000:2400]
    men = next(r for r in confirmed["results"] if r["name"] == "new.csv, SEX = m")
    assert men["low"] < men["value"] == pytest.approx(right[rows[rows % 3 == 0]].mean())
    assert document("open-ids")["ids"] == sorted(ORDER[:2400], reverse=True)
    assert "new.csv minus old.csv difference in accuracy 0.0" in run(
        "confirm new.csv --baseline old.csv"
    )
    assert "no sealed rows left" in run("confirm new.csv", status=1)
    assert "3,000 open, 0 sealed for confirm, 1,000 sealed for the gate" in run("status")
    run("gate new.csv --above 0.8")


@pytest.mark.parametrize(("claim", "status"), [("--baseline old.csv", 0), ("--above 0.99", 1)])
def test_the_same_predictions_in_any_form_get_the_stored_answer(claim, status):
    run("create labels.csv")
    first, stored = document(f"gate new.csv {claim}", status), Path("test.ledger").read_bytes()
    NEW.sample(frac=1, random_state=0).to_parquet("new.parquet")
    NEW.astype({"prediction": bool}).to_json("new.jsonl", orient="records", lines=True)
    for file in ("new.csv", "new.parquet", "new.jsonl"):
        assert document(f"gate {file} {claim}", status) == first | {"repeated": True}
    assert Path("test.ledger").read_bytes() == stored


def test_json_has_a_tiny_level_as_text_and_an_undefined_score_as_null():
    run("create labels.csv")
    assert document("gate new.csv --above 0.01 --stake 1e-400")["level"] == "2.5e-402"
    assert document("status")["next_level"] == "1.875e-402"
    NEW.assign(prediction=0).to_csv("never.csv")
    assert document("explore never.csv --metric precision")["value"] is None


def test_exploring_needs_only_the_open_rows():
    TABLE.to_parquet("labels.parquet")
    run("create labels.parquet --open 25% --seed 7")
    some = NEW.iloc[list(map(int, run("open-ids").split()))]
    some[::-1].to_csv("some.csv", index=False)
    some[1:].to_csv("fewer.csv", index=False)
    assert document("explore some.csv")["value"] == document("explore new.csv")["value"]
    assert "1 of the holdout's 1,000 open ids has no" in run("explore fewer.csv", status=2)
    assert "3,000 of the holdout's 4,000 ids" in run("gate some.csv --above 0.5", status=2)


def test_items_that_pass_or_fail_need_no_labels():
    TABLE[["id", "sex"]].to_json("items.jsonl", orient="records", lines=True)
    run("create items.jsonl --pass-fail --open 0 --reserve 1")
    words = np.where(ROWS % 4, np.array(["PASS", "true", "1"])[ROWS % 3], "Failed")
    NEW.assign(prediction=words).to_csv("run.csv", index=False)
    assert "only pass or fail" in run("confirm run.csv --metric f1", status=2)
    assert "no row is open" in run("explore run.csv", status=2)
    assert "keeps them all for confirm" in run("gate run.csv --above 0.5", status=1)
    assert document("confirm run.csv")["results"][0]["value"] == 0.75


@pytest.mark.parametrize("odd", ["0.51", "timeout", None])
def test_a_refusal_shows_no_sealed_result(odd):
    run("create labels.csv --pass-fail --seed 7")
    messages = set()
    for row in ORDER[-2:]:
        NEW.assign(prediction=np.where(row == ROWS, odd, "pass")).to_csv("run.csv", index=False)
        messages.add(run("gate run.csv --above 0.5", status=2))
    (message,) = messages
    assert "count an error or an empty cell as a fail" in message
    assert str(odd) not in message


def test_one_further_class_may_be_allowed():
    run("create labels.csv --seed 7")
    NEW.assign(prediction=np.where(ROWS % 4, Y.astype(str), "unparsed")).to_csv("run.csv")
    assert "not one of the classes" in run("explore run.csv", status=2)
    explored = document("explore run.csv --classes unparsed")
    assert explored["value"] == np.mean(ORDER[:2000] % 4 > 0)


def test_classes_and_probabilities_are_confirmed_together():
    y, rng = np.array(["ant", "bee", "cow"])[ROWS % 3], np.random.default_rng(0)
    table = pd.DataFrame(rng.dirichlet([9, 9, 9], 4000), columns=["ant", "bee", "cow"])
    TABLE.assign(label=y).to_csv("labels.csv", index=False)
    table.iloc[:, ::-1].assign(id=ROWS, prediction=table.idxmax(axis=1)).to_csv("new.csv")
    run("create labels.csv --seed 7")
    found = document("confirm new.csv --metric log_loss --metric macro_f1 --bounds 0 9")["results"]
    y, table = y[ORDER[2000:]], table.iloc[ORDER[2000:]]
    expected = (
        metrics.log_loss(y, table),
        metrics.f1_score(y, table.idxmax(axis=1), average="macro"),
    )
    assert [result["value"] for result in found] == pytest.approx(expected)


def test_scores_may_have_a_column_of_their_own():
    NEW.assign(p=ROWS % 7 + Y).to_csv("new.csv", index=False)
    run("create labels.csv --seed 7")
    found = document("confirm new.csv --metric accuracy --metric auc --score p")["results"][1]
    rows = ORDER[2000:]
    assert found["value"] == pytest.approx(metrics.roc_auc_score(Y[rows], (ROWS % 7 + Y)[rows]))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gate new.csv", "give either baseline"),
        ("gate new.csv --baseline absent.csv", "absent.csv: cannot read the file"),
        ("gate labels.csv --above 0.5", "there is no column 'prediction'"),
        ("gate new.csv --above 0.5 --stake 0", "stake must be above 0"),
        ("gate new.csv --above 0.5 --metric f1 --positive cat", "'cat' is not one of the classes"),
        ("gate new.csv --above 0.5 --labels edited.csv", "belongs to other data"),
        ("gate new.csv --baseline new.csv", "the same on every row"),
        ("gate new.csv --above 0.5 --metric precision --metric recall", "--metric is given 2"),
        ("gate new.csv --baseline labels.csv --baseline old.csv", "--baseline is given 2"),
        ("explore new.csv --metric f1 --metric recall", "--metric is given 2"),
        ("confirm new.csv --by label --by sex", "--by is given 2"),
        ("confirm new.csv --by age", "there is no column 'age'"),
        ("confirm new.csv --by id", "more than 100 subgroups"),
        ("confirm new.csv --rows 1e6", "only 2,000 sealed rows"),
        ("score new.csv", "Use explore, gate and confirm"),
    ],
)
def test_bad_input_has_status_2_and_spends_nothing(line, message):
    run("create labels.csv")
    TABLE.assign(label=np.where(ROWS, Y, "secret")).to_csv("edited.csv", index=False)
    stored, output = Path("test.ledger").read_bytes(), run(line, status=2)
    assert message in output
    assert "secret" not in output
    assert Path("test.ledger").read_bytes() == stored


def test_a_noisy_ledger_says_when_it_is_too_wide_and_has_no_gate():
    assert "too wide to help" in run("create labels.csv --queries 100")
    assert "is a noisy one" in run("gate new.csv --above 0.5", status=2)
    Path("test.ledger").unlink()
    pd.DataFrame({"id": range(40_000), "label": [0, 1] * 20_000}).to_csv("labels.csv")
    assert "too wide" not in run("create labels.csv --queries 5")


def test_a_changed_id_is_not_rebound_even_if_the_labels_look_the_same():
    """The rows after it would shift by one place, and so half of the open rows would be sealed."""
    run("create labels.csv --pass-fail")
    opened = document("open-ids")
    TABLE.replace({"id": {0: 9999}}).to_csv("renamed.csv", index=False)
    assert "the ids differ" in run("rebind renamed.csv --reason typo", status=2)
    assert document("open-ids") == opened


def test_a_stored_ledger_with_gates_continues():
    """Never regenerate the SQL file: a failure means that users' ledgers would be misread."""
    with closing(sqlite3.connect("test.ledger")) as database:
        database.executescript(Path(__file__).with_name("format_2_gates.sql").read_text())
    status = document("status")
    assert [status[key] for key in ("open_rows", "sealed_rows", "gate_rows")] == [2400, 800, 800]
    assert [each.get("passed") for each in status["history"]] == [None, True, False]
    assert document("gate new.csv --baseline old.csv")["repeated"]
    assert document("gate new.csv --above 0.8")["level"] == 0.01 / 10 / 2
    confirmed, right = document("confirm new.csv"), NEW["prediction"].to_numpy() == Y
    assert confirmed["level"] == 0.02
    assert confirmed["results"][0]["value"] == right[ORDER[2400:3200]].mean()
