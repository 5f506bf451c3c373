import copy
import os
import pickle
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from adaproof import BudgetExhaustedError
from adaproof.holdout import Holdout, read_status
from adaproof.holdout import ledger as ledger_module

ONES = np.ones(4000, dtype=int)


@pytest.fixture
def holdout(data, ledger):
    return Holdout(*data, queries=20, ledger=ledger)


def run_sql(ledger, script):
    with closing(sqlite3.connect(ledger)) as database:
        database.executescript(script)


def test_restarts_copies_and_pickles_share_the_budget_and_not_the_noise(holdout, data, ledger):
    twins = [
        holdout,
        Holdout(*data, queries=20, ledger=ledger),
        Holdout(*data, ledger=ledger),
        copy.deepcopy(holdout),
        pickle.loads(pickle.dumps(holdout)),
    ]
    answers = [twin.score(ONES) for twin in twins * 4]
    assert [answer.queries_left for answer in answers] == list(range(19, -1, -1))
    assert len({answer.value for answer in answers}) == 20
    for twin in twins:
        with pytest.raises(BudgetExhaustedError, match="all 20 queries"):
            twin.score(ONES)
    assert read_status(ledger).history == tuple(answers)


def test_threads_share_one_object(holdout):
    with ThreadPoolExecutor(4) as pool:
        numbers = pool.map(lambda _: holdout.score(ONES).number, range(20))
    assert sorted(numbers) == list(range(1, 21))


def test_a_copy_of_the_file_does_not_replay_noise(holdout, data, ledger, tmp_path):
    twin = Holdout(*data, ledger=shutil.copy(ledger, tmp_path / "copy"))
    assert twin.score(ONES).value != holdout.score(ONES).value


def test_changing_folder_does_not_start_another_ledger(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    holdout = Holdout(*data, queries=20, ledger="odd name?#%20.ledger")
    monkeypatch.chdir(tmp_path.parent)
    holdout.score(ONES)
    assert read_status(tmp_path / "odd name?#%20.ledger").queries_left == 19


def test_a_deleted_or_replaced_ledger_does_not_refill_a_live_object(holdout, data, ledger):
    older = ledger.read_bytes()
    holdout.score(ONES)
    real, pickled = ledger.read_bytes(), pickle.dumps(holdout)

    def assert_refused(message):
        for live in (holdout, pickle.loads(pickled)):
            with pytest.raises(ValueError, match=message):
                live.score(ONES)

    ledger.unlink()
    assert_refused("is gone")
    assert not ledger.exists()
    Holdout(*data, queries=20, ledger=ledger).score(ONES)
    assert_refused("was replaced")
    ledger.write_bytes(older)
    assert_refused("was replaced")
    Holdout(*data, ledger=ledger).score(ONES)  # the copy catches up, with another history
    assert_refused("was replaced")
    ledger.write_bytes(real)
    assert holdout.score(ONES).number == 2


@pytest.mark.parametrize(
    ("options", "fixed"),
    [
        ({"queries": 21}, "queries=20"),
        ({"confidence": 0.9}, "confidence=0.95"),
        ({"method": "splitting"}, "method='forecaster'"),
        ({"auc": True}, "auc=False"),
    ],
)
def test_terms_cannot_change(holdout, data, ledger, options, fixed):
    with pytest.raises(ValueError, match=f"created with {fixed}, which cannot change"):
        Holdout(*data, ledger=ledger, **options)


def test_other_data_is_refused(holdout, data, ledger):
    X, y = data
    moved, flipped = X.copy(), y.copy()
    moved[-1, -1] += 1e-9
    flipped[5] ^= 1
    for other in ((moved, y), (X, flipped), (X[::-1], y[::-1]), (X[1:], y[1:]), (None, y)):
        with pytest.raises(ValueError, match="belongs to other data"):
            Holdout(*other, ledger=ledger)
    with pytest.raises(ValueError, match="belongs to other data"):
        Holdout(X, y, groups=np.arange(4000) // 2, ledger=ledger)


def test_the_same_values_in_another_container_are_the_same_data(holdout, data, ledger):
    X, y = data
    holdout.score(ONES)
    for same in ((pd.DataFrame(X), pd.Series(y * 1.0)), (X.tolist(), y.astype(bool)[:, None])):
        assert Holdout(*same, ledger=ledger).queries_left == 19


@pytest.mark.parametrize(
    "build",
    [
        lambda codes: sparse.coo_array(np.eye(3)[codes]),
        lambda codes: [f"text {code}" for code in codes],
        lambda codes: pd.DataFrame({"n": codes, "kind": pd.Categorical(codes.astype(str))}),
        lambda codes: pd.DataFrame({"day": pd.to_datetime(codes, unit="D")}),
        lambda codes: pd.Series([{"code": int(code)} for code in codes]),
    ],
    ids=["sparse", "texts", "categories", "dates", "objects"],
)
def test_every_kind_of_feature_is_hashed_by_value(build, ledger):
    codes, y = np.arange(450) % 3, np.arange(450) % 2
    Holdout(build(codes), y, queries=20, ledger=ledger)
    assert Holdout(build(codes), y, ledger=ledger).queries_left == 20
    codes[7] += 1
    with pytest.raises(ValueError, match="other data"):
        Holdout(build(codes), y, ledger=ledger)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("DELETE FROM events WHERE number = 2", "event 2 is missing"),
        ("DELETE FROM events WHERE number = 3", "counts 3 events, but lists 2"),
        ("UPDATE events SET body = replace(body, '0.', '1.') WHERE number = 2", "event 2 was chan"),
        ("UPDATE events SET kind = 'rebinding' WHERE number = 2", "in event 2 was changed"),
        ("UPDATE events SET body = '{' WHERE number = 2", "in event 2 was changed"),
        ("UPDATE events SET body = x'00' WHERE number = 3", "event 3 holds values of the wrong"),
        ("UPDATE ledger SET events = 0", "counts 0 events, but lists 3"),
        ("UPDATE ledger SET terms = replace(terms, ': 20,', ': 99,')", "the terms or event 1"),
        ("DELETE FROM events; UPDATE ledger SET events = 0", "table 'ledger' was changed"),
        ("DELETE FROM ledger", "table 'ledger' gives the format"),
        ("DROP TABLE events", "no such table: events"),
        ("UPDATE ledger SET format = 1", "no such table: answers"),
        ("UPDATE ledger SET format = 3", "has format 3, .* upgrade adaproof"),
    ],
)
def test_damage_is_named(holdout, data, ledger, script, message):
    for _ in range(3):
        holdout.score(ONES)
    run_sql(ledger, script)
    with pytest.raises(ValueError, match=f"test.ledger .*{message}"):
        Holdout(*data, queries=20, ledger=ledger)


def test_a_cut_or_foreign_file_is_refused_and_left_alone(holdout, data, ledger, monkeypatch):
    monkeypatch.setattr(ledger_module, "_CREATION_SECONDS", 0)
    for content in (b"", ledger.read_bytes()[:5000], b"id,label\n1,0\n"):
        ledger.write_bytes(content)
        with pytest.raises(ValueError, match="is damaged, or is not a ledger"):
            Holdout(*data, queries=20, ledger=ledger)
        assert ledger.read_bytes() == content


@pytest.mark.slow
def test_no_changed_byte_alters_the_history_in_silence(holdout, ledger):
    holdout.score(ONES)
    whole, expected = ledger.read_bytes(), str(read_status(ledger))
    for position in np.flatnonzero(np.frombuffer(whole, np.uint8))[::3]:
        ledger.write_bytes(
            whole[:position] + bytes([whole[position] ^ 132]) + whole[position + 1 :]
        )
        try:
            status = str(read_status(ledger))
        except (ValueError, OSError) as error:
            status = expected if "test.ledger" in str(error) else error
        assert status == expected


def test_a_locked_ledger_gives_no_answer(holdout, ledger, monkeypatch):
    monkeypatch.setattr(ledger_module, "_LOCK_SECONDS", 0.01)
    with closing(sqlite3.connect(ledger, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM ledger").fetchall()  # lets the spend start, but not commit
        with pytest.raises(OSError, match=r"locked\. No answer was given"):
            holdout.score(ONES)
    assert holdout.score(ONES).number == 1


def test_a_name_stays_text(holdout, ledger):
    holdout.score(ONES, name="x'); DROP TABLE answers; --\n\x1b[2J\udc80")
    assert read_status(ledger).history[0].subject == "x'); DROP TABLE answers; -- ?[2J?"


def test_a_missing_ledger_or_folder_is_named(data, ledger, tmp_path):
    with pytest.raises(ValueError, match="no ledger at"):
        read_status(ledger)
    with pytest.raises(ValueError, match=r"folder .*absent does not exist"):
        Holdout(*data, queries=20, ledger=tmp_path / "absent" / "test.ledger")


def test_an_event_or_a_pile_of_a_later_release_is_not_passed_over(holdout, ledger, tmp_path):
    book = ledger_module.Ledger(ledger)
    piles = [ledger_module.Pile("later", 32), book.header.piles[1]]
    with pytest.raises(ValueError, match="upgrade adaproof"):  # when it opens what it has written
        ledger_module.Ledger.create(tmp_path / "piles", replace(book.header, piles=piles))
    book.append(lambda events: [("later", {})])
    for path in (ledger, tmp_path / "piles"):
        with pytest.raises(ValueError, match=r"'later'.* upgrade adaproof"):
            read_status(path)


def test_a_disk_without_hard_links_takes_a_ledger_and_never_replaces_one(data, ledger, monkeypatch):
    def link(*paths):
        raise PermissionError

    monkeypatch.setattr(os, "link", link)
    Holdout(*data, queries=20, ledger=ledger).score(ONES)
    with pytest.raises(FileExistsError):
        ledger_module.Ledger.create(ledger, ledger_module.Ledger(ledger).header)
    assert read_status(ledger).queries_left == 19
    assert list(ledger.parent.iterdir()) == [ledger]


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (r"\\server\share\a b.ledger", "file:////server/share/a%20b.ledger?mode=rw"),
        (r"C:\data\a.ledger", "file:///C:/data/a.ledger?mode=rw"),
    ],
)
def test_a_network_drive_has_an_address_with_no_host(path, address):
    assert ledger_module._address(PureWindowsPath(path)) == address


def test_a_commit_asks_macos_for_a_full_sync(holdout, ledger):
    with ledger_module._transaction(ledger, "IMMEDIATE") as database:
        assert database.execute("PRAGMA fullfsync").fetchone() == (1,)


def test_rebinding_keeps_what_was_spent_and_retires_the_old_data(holdout, data, ledger):
    X, y = data
    first = holdout.score(ONES)
    with pytest.raises(ValueError, match=r"Holdout\.rebind"):
        Holdout(2 * X, y, ledger=ledger)
    status = Holdout.rebind(2 * X, y, ledger=ledger, reason="other units")
    assert status.history == (first,)
    assert [(r.answers, r.reason) for r in status.rebindings] == [(1, "other units")]
    assert Holdout(2 * X, y, ledger=ledger).score(ONES).queries_left == 18
    for stale in (lambda: holdout.score(ONES), lambda: Holdout(X, y, ledger=ledger)):
        with pytest.raises(ValueError, match="belongs to other data"):
            stale()


def test_rebinding_refuses_what_cannot_be_the_same_holdout(data, ledger):
    X, y = data
    Holdout(X, y, queries=20, ledger=ledger, auc=True)
    before = ledger.read_bytes()
    for cause, rows, options in (
        ("4,000 rows, not 3,999", (X[1:], y[1:]), {}),
        ("another order", (X[::-1], y[::-1]), {}),
        ("the groups differ", (X, y), {"groups": np.arange(4000) // 2}),
        ("a plan for AUC holds only", (X, y | (np.arange(4000) < 9)), {}),
        ("not one of the classes", (X, 2 * y), {}),
        ("give a reason", (X, y), {"reason": " "}),
    ):
        with pytest.raises(ValueError, match=cause):
            Holdout.rebind(*rows, ledger=ledger, **{"reason": "a test"} | options)
    assert ledger.read_bytes() == before


def test_no_temporary_file_is_left(holdout, ledger):
    holdout.score(ONES)
    assert list(Path(ledger).parent.iterdir()) == [ledger]
