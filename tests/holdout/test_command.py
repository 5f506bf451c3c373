import json
import re
import shutil
import threading
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from adaproof.cli import main
from adaproof.holdout import Holdout, files, labelled_file

ROWS = range(1, 601)
LABELS = "id,label\n" + "".join(f"{row},{row % 2}\n" for row in ROWS)
# Wrong on the odd multiples of 5, a tenth of the rows, and in the opposite order.
PREDICTIONS = "id,prediction\n" + "".join(
    f"{row},{int(row % 2 and row % 5 > 0)}\n" for row in ROWS[::-1]
)
CREATE = "create labels.csv --queries 10 --ledger test.ledger"
SCORE = "score predictions.csv --ledger test.ledger"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(labels=LABELS, predictions=PREDICTIONS)


def write(**files):
    for name, text in files.items():
        Path(f"{name}.csv").write_bytes(text.encode())


def run(line, status=0):
    result = CliRunner().invoke(main, ["holdout", *line.split()], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join((result.stderr if status else result.stdout).split())


def document(line):
    return json.loads(run(f"{line} --json"))


def column(name, values, ids=ROWS):
    return f"id,{name}\n" + "".join(f"{i},{value}\n" for i, value in zip(ids, values, strict=True))


def test_create_score_and_status_until_the_budget_is_spent():
    created = document(CREATE)
    assert (created["rows"], created["queries_left"]) == (600, 10)
    answers = [document(SCORE) for _ in range(10)]
    assert [answer["queries_left"] for answer in answers] == list(range(9, -1, -1))
    assert answers[0]["value"] - answers[0]["low"] == pytest.approx(created["tolerance"])
    assert "all 10 queries" in run(SCORE, status=1)
    assert "would refill its budget" in run(CREATE, status=2)
    assert document("status --ledger test.ledger")["history"] == answers
    assert run("status --ledger test.ledger").count("predictions.csv") == 10


def test_create_says_what_it_guards_against():
    output = run(CREATE)
    for phrase in ("honest team", "features included", "reading the labels", "pseudo-labels"):
        assert phrase in output


def test_create_says_what_auc_costs_the_other_metrics():
    without = document(CREATE)["tolerance"]
    stated = re.search(r"other metrics would get ±(0\.\d+)", run(f"{CREATE}2 --auc"))
    assert without <= float(stated[1]) < without + 1e-4


def words(text):
    return text.replace(",0\n", ",no\n").replace(",1\n", ",yes\n")


SAVED = {
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ",0;").replace("id,0;", "id;"),
    "mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "upper case": str.upper,
    "empty rows": lambda text: text.replace("\n", "\n,\n"),
    "title": lambda text: "Exported,today\n" + text,
    "1.0 for 1": lambda text: text.replace(",0\n", ",0.0\n").replace(",1\n", ",1.0\n"),
    "truth values": lambda text: text.replace(",0\n", ",FALSE\n").replace(",1\n", ",True\n"),
    "padding": lambda text: text.replace(",", " , "),
    "sorted as text": lambda text: "\n".join(sorted(text.splitlines(), reverse=True)),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_spreadsheets_save_them_give_the_same_value(noiseless, form):
    write(labels=SAVED[form](LABELS))
    run(CREATE)
    assert document(SCORE)["value"] == pytest.approx(0.9)
    write(labels=LABELS, predictions=SAVED[form](PREDICTIONS))
    assert document(SCORE)["value"] == pytest.approx(0.9)


def test_text_ids_and_classes_in_another_case(noiseless):
    labels, predictions = (words(text).replace("\n", "\np")[:-1] for text in (LABELS, PREDICTIONS))
    write(labels=labels, predictions=predictions.replace("yes", "YES"))
    run(CREATE)
    assert document(SCORE)["value"] == pytest.approx(0.9)
    assert document(f"{SCORE} --classes YES,NO,maybe")["value"] == pytest.approx(0.9)
    write(predictions=predictions.replace("p600", "P600"))
    assert "line 2: the id 'P600' is not in the holdout; the holdout spells it 'p600'" in run(
        SCORE, 2
    )
    write(predictions=predictions.replace("p600", "p1"))
    assert "line 601: the id 'p1' is repeated" in run(SCORE, 2)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "predictions.csv: 1 of the holdout's 600 ids has no prediction: '598'"),
        ("598,0\n601,0", "predictions.csv, line 5: the id '601' is not in the holdout"),
        ("x598,0", "line 4: the id 'x598' is not in the holdout"),
        ("600,0", "line 4: the id '600' is repeated (first at predictions.csv, line 2)"),
        (",0", "line 4: the id is empty"),
        ("598,", "line 4: the prediction is empty or NaN"),
        ("598,NaN", "line 4: the prediction 'NaN' is not one of the classes (0, 1)"),
        ("598,cat", "line 4: the prediction 'cat' is not one of the classes (0, 1)"),
        ("598,0.7", "choose another metric"),
        ("598,0,7", "line 4 has 3 cells"),
    ],
)
def test_a_refused_file_is_named_and_spends_nothing(line, message):
    run(CREATE)
    write(predictions=PREDICTIONS.replace("598,0", line))
    assert message in run(SCORE, status=2)
    assert document("status --ledger test.ledger")["queries_left"] == 10


@pytest.mark.parametrize(
    ("line", "options", "message"),
    [
        ("2,yes", "", "labels.csv, line 4: the id '2' is repeated"),
        ("3,", "", "line 4: the label is empty or NaN"),
        ("3,nan", "", "line 4: the label 'nan' stands for a missing value"),
        ("3,yse", "", "line 4: the label 'yse' occurs only once"),
        ("3,Yes", "", "line 4: the label 'Yes' differs from 'yes' only in letter case"),
        ("3,maybe", "--classes yes,no", "line 4: the label 'maybe' is not one of the classes"),
        ("3,yes", "--label y", "no column 'y'; the columns are 'id', 'label'"),
        ("3,yes", "--group id", "must name different columns"),
        ("3,yes", "--numeric", "line 2: the label 'yes' is not a finite number"),
    ],
)
def test_bad_labels_make_no_ledger(line, options, message):
    write(labels=words(LABELS).replace("\n3,yes\n", f"\n{line}\n"))
    assert message in run(f"{CREATE} {options}", status=2)
    assert not Path("test.ledger").exists()


def test_the_labels_may_move_but_not_change():
    Path("project").mkdir()
    run(CREATE)
    for name in ("labels.csv", "test.ledger"):
        shutil.move(name, "project")
    moved = "score predictions.csv --ledger project/test.ledger"
    run(moved)
    shutil.move("project/labels.csv", "other.csv")
    assert "say where they are with --labels" in run(moved, status=2)
    run(f"{moved} --labels other.csv")
    write(other=LABELS.replace("\n3,1\n", "\n3,0\n"))
    assert "belongs to other data" in run(f"{moved} --labels other.csv", status=2)


def test_auc_brier_and_a_baseline(noiseless):
    run(f"{CREATE} --auc")
    write(chances=column("prediction", [0.2 + 0.6 * (row % 2) for row in ROWS]))
    write(constant=column("prediction", [0.5] * 600))
    chances = "score chances.csv --ledger test.ledger --metric"
    assert document(f"{chances} roc_auc")["value"] == pytest.approx(1)
    assert document(f"{chances} roc_auc --positive 0")["value"] == pytest.approx(0)
    assert document(f"{chances} brier --baseline constant.csv")["value"] == pytest.approx(-0.21)
    assert "f1 is refused" in run(f"{chances} f1", status=2)


def test_measurements_in_groups_with_other_column_names(noiseless):
    rows = "".join(f"{row};{max(row, 301)};{int(row > 301)},5\n" for row in ROWS)
    write(labels="Visit;Patient;Days\n" + rows)
    write(predictions=column("Guess", [0.5] * 600).replace("id", "visit"))
    created = document(f"{CREATE} --id visit --label days --group patient --numeric")
    assert (created["rows"], created["groups"]) == (600, 300)
    assert "Use --metric absolute_error" in run(SCORE, status=2)
    answer = document(f"{SCORE} --prediction guess --metric absolute_error --bounds 0 2")
    assert answer["value"] == pytest.approx(299 / 300)


@pytest.mark.parametrize("create", [CREATE, "create labels.csv --ledger test.ledger"])
def test_measurements_get_no_advice_about_accuracy(create):
    printed = run(f"{create} --numeric")
    assert "--bounds" in printed
    assert "accuracy" not in printed + run("status --ledger test.ledger")


def test_an_infinite_loss_is_clipped_without_a_warning(noiseless, recwarn):
    run(CREATE)
    assert document(f"{SCORE} --metric log_loss --bounds 0 5")["value"] == pytest.approx(0.5)
    assert not recwarn


def test_ledgers_of_files_and_of_arrays_do_not_mix():
    y = np.array(ROWS) % 2
    run(CREATE)
    with pytest.raises(ValueError, match="belongs to a file of labels"):
        Holdout(None, y, ledger="test.ledger")
    Holdout(None, y, queries=10, ledger="python.ledger")
    assert "Holdout in Python" in run("score predictions.csv --ledger python.ledger", status=2)
    assert "10 of 10 left" in run("status --ledger python.ledger")
    assert "there is no ledger at" in run("status --ledger absent", status=2)


@pytest.mark.slow
@pytest.mark.parametrize("first", [10**18, 2**63 - 300, 10**25, -(10**18) - 600])
@pytest.mark.parametrize("gap_in", ["labels", "predictions"])
def test_long_ids_match_with_an_empty_line_in_one_file(noiseless, first, gap_in):
    ids, values = [first + row for row in ROWS], [row % 3 for row in ROWS]
    texts = {
        "labels": column("label", values, ids),
        "predictions": column("prediction", values[::-1], ids[::-1]),
    }
    write(**texts | {gap_in: texts[gap_in].replace(",1\n", ",1\n\n", 1)})
    run(CREATE)
    assert document(SCORE)["value"] == 1
    write(**texts)
    assert document(SCORE)["value"] == 1


@pytest.mark.parametrize(
    ("first", "second"), [("1.1", "1.10"), ("7", "007"), ("1000", "1e3"), ("m2", "m²")]
)
def test_texts_with_one_value_are_two_classes_once_declared(noiseless, first, second):
    write(labels=column("label", [first, second, "21"] * 200))
    write(predictions=column("prediction", [second, first, "21"] * 200))
    assert f"line 3: the label {second!r} may be a class of its own" in run(CREATE, status=2)
    assert "these two included" in run(f"{CREATE} --classes {first},21", status=2)
    run(f"{CREATE} --classes {first},{second},21")
    assert document(SCORE)["value"] == pytest.approx(1 / 3)


def test_a_predicted_class_is_not_merged_into_its_twin(noiseless):
    write(labels=column("label", ["1.10", "2.1"] * 300))
    write(predictions=column("prediction", ["1.1", "2.1", "1.10", "2.1"] * 150))
    run(CREATE)
    assert "may be a class of its own" in run(SCORE, status=2)
    assert document(f"{SCORE} --classes 1.1,1.10,2.1")["value"] == pytest.approx(0.75)


def test_a_number_may_be_written_as_an_integer_and_as_a_float(noiseless):
    write(labels=column("label", ["1", "0", "1.0", "-0.0", "TRUE", "０"] * 100))
    run(CREATE)
    assert document(SCORE)["value"] == pytest.approx(0.9)


@pytest.mark.parametrize(
    "labels", ["0 1 NA", "0 1 None", "TRUE FALSE NA", "yes no -", "cat dog NA", "M F NA", "a b ?"]
)
def test_a_marker_of_missing_labels_is_no_class(labels):
    write(labels=column("label", labels.split() * 200))
    assert f"line 4: the label {labels.split()[2]!r} stands for a missing" in run(CREATE, status=2)
    assert len(document(f"{CREATE} --classes {labels.replace(' ', ',')}")["classes"]) == 3


@pytest.mark.parametrize("labels", ["AS EU NA", "None mild severe", "+ - o"])
def test_a_word_that_looks_like_a_marker_is_a_class(labels):
    write(labels=column("label", labels.split() * 200))
    assert document(CREATE)["classes"] == labels.split()


def test_a_marker_of_missing_groups_is_no_group():
    rows = "".join(f"{row},{row % 2},{row if row % 5 else 'NA'}\n" for row in ROWS)
    write(labels="id,label,ward\n" + rows)
    assert "line 6: the group 'NA' stands for a missing" in run(f"{CREATE} --group ward", status=2)


def test_a_name_keeps_its_joiners_and_no_escape_code_is_shown():
    run(CREATE)
    assert document(f"{SCORE} --name می\u200cروم")["subject"] == "می\u200cروم"
    shutil.copy("predictions.csv", "a\x1b[2Jb.csv")
    run("score a\x1b[2Jb.csv --ledger test.ledger")
    assert "a?[2Jb.csv" in run("status --ledger test.ledger")


def test_corrected_labels_are_rebound_and_keep_what_was_spent(noiseless):
    run(CREATE)
    run(SCORE)
    write(labels=LABELS.replace("\n3,1\n", "\n3,0\n"))
    assert "adaproof holdout rebind" in run(SCORE, status=2)
    shutil.move("labels.csv", "corrected.csv")
    assert "after 1 answer: typo" in run("rebind corrected.csv --ledger test.ledger --reason typo")
    answer = document(SCORE)
    assert (answer["number"], answer["value"]) == (2, pytest.approx(0.9 - 1 / 600))
    assert document("status --ledger test.ledger")["rebindings"][0]["reason"] == "typo"
    write(other=column("label", [0, 0, 1] * 200, range(600)))
    refusal = run("rebind other.csv --ledger test.ledger --reason new", status=2)
    assert "the ids differ" in refusal


def test_ctrl_c_while_a_file_is_read_leaves_no_thread_and_spends_nothing(monkeypatch):
    run(CREATE)
    read_table, threads = labelled_file.read_table, set()

    def interrupted(file, **options):
        threads.add(threading.current_thread())
        if file == "predictions.csv":
            raise KeyboardInterrupt
        return read_table(file, **options)

    monkeypatch.setattr(labelled_file, "read_table", interrupted)
    with pytest.raises(KeyboardInterrupt):
        files.score_file("predictions.csv", ledger="test.ledger")
    assert threads == {threading.current_thread()}  # only that one receives the signal
    assert document("status --ledger test.ledger")["queries_left"] == 10


@pytest.mark.parametrize("flag", ["numeric", "pass_fail"])
def test_a_flag_given_as_text_makes_no_ledger(flag):
    with pytest.raises(ValueError, match=f"{flag} must be True or False, not 'no'"):
        files.create_ledger("labels.csv", ledger="test.ledger", **{flag: "no"})
    assert not Path("test.ledger").exists()
