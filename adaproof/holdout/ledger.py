"""The SQLite file that makes a budget last. It holds no row, no label and no state of the noise.

Each answer is sealed with a hash of itself and of the seal before it. That shows damage, and lets
a live `Ledger` notice that its file was swapped. It does not stop someone who means to cheat.
"""

import hashlib
import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

from adaproof.reference.errors import BudgetExhaustedError

FORMAT = 1
_TABLES = (
    "CREATE TABLE ledger (format INTEGER NOT NULL, terms TEXT NOT NULL, "
    "spent INTEGER NOT NULL, seal TEXT NOT NULL)",
    "CREATE TABLE answers (number INTEGER PRIMARY KEY, time TEXT NOT NULL, metric TEXT NOT NULL, "
    "subject TEXT NOT NULL, value REAL NOT NULL, low REAL NOT NULL, high REAL NOT NULL, "
    "seal TEXT NOT NULL)",
)
_SYNCHRONOUS = "EXTRA"  # a commit outlasts a power cut
_LOCK_SECONDS = 120
_CREATION_SECONDS = 3
_SYSTEM_FAULTS = ("BUSY", "LOCKED", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM")


class Entry(NamedTuple):
    """A row of the table `answers`, without its seal."""

    number: int
    time: str
    metric: str
    subject: str
    value: float
    low: float
    high: float

    def sealed_after(self, seal: str) -> str:
        # Twelve digits survive a dump to SQL text and back, whichever SQLite does it.
        numbers = [f"{number + 0.0:.11e}" for number in (self.value, self.low, self.high)]
        return _digest(json.dumps([seal, self.number, *self[1:4], *numbers]))


class _Mark(NamedTuple):
    """A point in the history: the number of answers so far, and the seal of the last."""

    spent: int
    seal: str


class Ledger:
    """An existing ledger. It keeps no connection open, so it can be pickled and forked."""

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        if self.path.is_dir():
            raise ValueError(f"{self.path} is a folder, and a ledger is a file; name a file in it")
        if not self.path.is_file():
            raise ValueError(f"there is no ledger at {self.path}; check the path, or create one")
        self._await_creation()
        with self._transaction() as database:
            self.terms, _ = self._head(database)
        self._start = self._seen = _Mark(0, _digest(self.terms))
        self.history()

    @classmethod
    def create(cls, path: Path, terms: str) -> Self:
        """Start a ledger. Raises `FileExistsError` rather than touch a file that is there."""
        try:
            path.touch(exist_ok=False)
        except FileNotFoundError:
            raise ValueError(f"the ledger's folder {path.parent} does not exist") from None
        with _transaction(path.resolve(), "IMMEDIATE") as database:
            for table in _TABLES:
                database.execute(table)
            database.execute(
                "INSERT INTO ledger VALUES (?, ?, 0, ?)", (FORMAT, terms, _digest(terms))
            )
        return cls(path)

    def history(self) -> list[Entry]:
        """Every answer, each checked against its seal."""
        with self._transaction() as database:
            self._catch_up(database)
            return self._entries_after(database, self._start)

    def spent(self) -> int:
        """The number of answers given so far, by every process."""
        with self._transaction() as database:
            return self._catch_up(database).spent

    def require_budget(self, budget: int, spent: int) -> None:
        """Raise if `spent` answers have used up the budget."""
        if spent >= budget:
            raise BudgetExhaustedError(
                f"all {budget:,} queries of the ledger {self.path} are spent. The guarantee "
                "covers no more answers on these rows: further queries need a fresh holdout"
            )

    def spend(self, budget: int, answer: Callable[[int], Entry]) -> Entry:
        """Record `answer(number)` under the next number, and return it once it is on the disk."""
        with self._transaction("IMMEDIATE") as database:
            last = self._catch_up(database)
            self.require_budget(budget, last.spent)
            entry = answer(last.spent + 1)
            mark = _Mark(entry.number, entry.sealed_after(last.seal))
            database.execute(
                "INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?)", (*entry, mark.seal)
            )
            database.execute("UPDATE ledger SET spent = ?, seal = ?", mark)
        self._seen = max(self._seen, mark)
        return entry

    @contextmanager
    def _transaction(self, kind: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
        if not self.path.exists():
            raise ValueError(
                f"the ledger {self.path} is gone. Put it back: a new one would forget what is spent"
            )
        with _transaction(self.path, kind) as database:
            yield database

    def _await_creation(self) -> None:
        """An empty file is being created by another process, or else has lost its contents."""
        deadline = time.monotonic() + _CREATION_SECONDS
        while self.path.stat().st_size == 0:
            if time.monotonic() > deadline:
                raise _damaged(self.path, "the file is empty")
            time.sleep(0.02)

    def _head(self, database: sqlite3.Connection) -> tuple[str, _Mark]:
        # Every later format keeps this column, so that an old release can say what is wrong.
        formats = [row[0] for row in database.execute("SELECT format FROM ledger")]
        if len(formats) == 1 and isinstance(formats[0], int) and formats[0] > FORMAT:
            raise ValueError(
                f"the ledger {self.path} has format {formats[0]}, and this release of adaproof "
                f"reads format {FORMAT}; upgrade adaproof"
            )
        if formats != [FORMAT]:
            raise _damaged(self.path, f"the table 'ledger' gives the format as {formats}")
        terms, spent, seal = database.execute("SELECT terms, spent, seal FROM ledger").fetchone()
        if not (isinstance(terms, str) and isinstance(spent, int)):
            raise _damaged(self.path, "the table 'ledger' holds values of the wrong type")
        return terms, _Mark(spent, seal)

    def _catch_up(self, database: sqlite3.Connection) -> _Mark:
        """Check that the file continues the history that this object has seen."""
        seen = self._seen  # read before the file, as another thread may move it on
        terms, head = self._head(database)
        row = database.execute("SELECT seal FROM answers WHERE number = ?", seen[:1]).fetchone()
        if terms != self.terms or (seen.spent and row != (seen.seal,)):
            raise ValueError(
                f"the ledger {self.path} was replaced by another ledger or by an older copy, "
                f"after {seen.spent:,} answers. Put the real one back"
            )
        self._entries_after(database, seen)
        self._seen = max(self._seen, head)
        return head

    def _entries_after(self, database: sqlite3.Connection, mark: _Mark) -> list[Entry]:
        entries = []
        rows = database.execute("SELECT * FROM answers WHERE number > ? ORDER BY number", mark[:1])
        for *fields, seal in rows.fetchall():
            mark = _Mark(mark.spent + 1, mark.seal)
            if [type(field) for field in fields] != [int, str, str, str, float, float, float]:
                raise _damaged(self.path, f"answer {mark.spent} holds values of the wrong type")
            entry = Entry(*fields)
            if entry.number != mark.spent:
                raise _damaged(self.path, f"answer {mark.spent} is missing")
            if entry.sealed_after(mark.seal) != seal:
                changed = "the terms or answer 1" if mark.spent == 1 else f"answer {mark.spent}"
                raise _damaged(self.path, f"something in {changed} was changed")
            entries.append(entry)
            mark = _Mark(mark.spent, seal)
        _, head = self._head(database)
        if head.spent != mark.spent:
            raise _damaged(self.path, f"it counts {head.spent} answers, but lists {mark.spent}")
        if head.seal != mark.seal:
            raise _damaged(self.path, "something in the table 'ledger' was changed")
        return entries


@contextmanager
def _transaction(path: Path, kind: str) -> Iterator[sqlite3.Connection]:
    """Commit if the block ends normally. `mode=rw` keeps SQLite from making a missing file."""
    address = f"{path.as_uri()}?mode=rw"
    try:
        with closing(
            sqlite3.connect(address, uri=True, timeout=_LOCK_SECONDS, isolation_level=None)
        ) as database:
            database.execute(f"PRAGMA synchronous = {_SYNCHRONOUS}")
            database.execute(f"BEGIN {kind}")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        if any(fault in getattr(error, "sqlite_errorname", "") for fault in _SYSTEM_FAULTS):
            raise OSError(f"cannot use the ledger {path}: {error}. No answer was given") from None
        raise _damaged(path, str(error)) from None
    except UnicodeDecodeError:
        raise _damaged(path, "its schema is not text") from None


def _damaged(path: Path, cause: str) -> ValueError:
    return ValueError(
        f"{path} is damaged, or is not a ledger: {cause}. Check the path, or restore a copy that "
        "holds every answer given; a new ledger would forget what is spent"
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
