"""The SQLite file that makes a budget last: a header, and a log of events that only grows.

It holds no row, no label and no state of the noise. Each event is sealed with a hash of itself
and of the seal before it. That shows damage, and lets a live `Ledger` notice that its file was
swapped. It does not stop someone who means to cheat. docs/ledger.md defines the format.
"""

import hashlib
import json
import os
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any, NamedTuple, Self, TypeAlias

FORMAT = 2
_KINDS = ("answer", "rebinding", "gate_pile", "gate", "confirmation")
_LAYOUTS = (["open", "sealed"], ["examples", "noisy"])
_HEAD_TABLE = (
    "CREATE TABLE ledger (format INTEGER NOT NULL, terms TEXT NOT NULL, "
    "events INTEGER NOT NULL, seal TEXT NOT NULL)"
)
_EVENTS_TABLE = (
    "CREATE TABLE events (number INTEGER PRIMARY KEY, time TEXT NOT NULL, kind TEXT NOT NULL, "
    "body TEXT NOT NULL, seal TEXT NOT NULL)"
)
# The types in a row of each table of events. Format 1 kept its events in `answers`.
_COLUMNS = {
    "events": [int, str, str, str, str],
    "answers": [int, str, str, str, float, float, float, str],
}
_SYNCHRONOUS = "EXTRA"  # a commit outlasts a power cut
_LOCK_SECONDS = 120
_CREATION_SECONDS = 3
_SYSTEM_FAULTS = ("BUSY", "LOCKED", "READONLY", "IOERR", "FULL", "CANTOPEN", "PERM")

Draft: TypeAlias = tuple[str, dict[str, Any]]
"""The kind and the body of an event that is yet to be recorded."""


class Event(NamedTuple):
    """Something that happened to a ledger. Events of all kinds are numbered together, from 1."""

    number: int
    time: str
    kind: str
    body: dict[str, Any]
    seal: str


Log: TypeAlias = tuple[Event, ...]


class _Head(NamedTuple):
    """The one row of the table `ledger`."""

    format: int
    terms: str
    events: int
    seal: str


def _now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


@dataclass(frozen=True)
class Pile:
    """A run of `units` units in the ledger's order, what they are for, and the plan for that."""

    use: str
    units: int
    plan: dict[str, Any] | None = None


@dataclass(frozen=True)
class LedgerHeader:
    """The column `terms` of a ledger. Its fields are part of the stored format.

    `fingerprint` has an entry each for the rows, the labels and the groups; in format 1 it was
    one text. `piles` are the open and the sealed units, or the examples and the noisy ones.
    `format` is the one that the ledger was created in.
    """

    fingerprint: dict[str, Any] | str
    rows: int
    groups: int | None
    classes: list[str] | None
    source: dict[str, Any] | None
    order_seed: int | None
    piles: list[Pile]
    format: int = FORMAT
    created: str = field(default_factory=_now)
    identity: str = field(default_factory=lambda: secrets.token_hex(16))

    @classmethod
    def from_json(cls, terms: str) -> Self:
        fields = json.loads(terms)
        if "piles" in fields:
            return cls(**fields | {"piles": [Pile(**pile) for pile in fields["piles"]]})
        units, examples = fields["groups"] or fields["rows"], fields.pop("examples")
        noisy = Pile("noisy", units - examples, fields.pop("certificate"))
        return cls(**fields, piles=[Pile("examples", examples), noisy], format=1)

    @property
    def is_sealed(self) -> bool:
        """Whether the ledger has open and sealed rows, rather than noisy answers."""
        return self.piles[1].use == "sealed"

    @property
    def open_units(self) -> int:
        """How many units are open from the start, or set aside as a noisy ledger's examples."""
        return self.piles[0].units

    @property
    def unit_count(self) -> int:
        return self.groups or self.rows

    @property
    def plan(self) -> dict[str, Any]:
        """The plan for all the other units."""
        return self.piles[1].plan or {}

    def after(self, events: Sequence[Event]) -> Self:
        """This header, with the data that the last rebinding among `events` names."""
        last = next((event.body for event in reversed(events) if event.kind == "rebinding"), None)
        if last is None:
            return self
        return replace(self, fingerprint=last["fingerprint"], source=last["source"])


class Ledger:
    """An existing ledger. It keeps no connection open, so it can be pickled and forked.

    `header` is as it stood when the ledger was opened, after any rebindings.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().resolve()
        if self.path.is_dir():
            raise ValueError(f"{self.path} is a folder, and a ledger is a file; name a file in it")
        if not self.path.is_file():
            raise ValueError(f"there is no ledger at {self.path}; check the path, or create one")
        self._await_creation()
        with _transaction(self.path) as database:
            self._terms = self._head(database).terms
        self._seen: Log = ()
        events = self.events()  # this checks the header's seal, so it comes before the parsing
        self.header = LedgerHeader.from_json(self._terms).after(events)
        if (uses := [pile.use for pile in self.header.piles]) not in _LAYOUTS:
            piles = " and ".join(f"a pile of {use!r} rows" for use in uses)
            raise _too_new(self.path, f"has {piles}")

    @classmethod
    def create(cls, path: Path, header: LedgerHeader) -> Self:
        """Start a ledger. Raises `FileExistsError` rather than touch a file that is there.

        It is written under another name first, so it appears whole or not at all.
        """
        terms = json.dumps(asdict(header), allow_nan=False)
        draft = path.resolve().with_name(f".{secrets.token_hex(8)}.new")
        try:
            draft.touch(exist_ok=False)
            with _transaction(draft, "IMMEDIATE") as database:
                database.execute(_HEAD_TABLE)
                database.execute(_EVENTS_TABLE)
                head = _Head(FORMAT, terms, 0, _digest(terms))
                database.execute("INSERT INTO ledger VALUES (?, ?, ?, ?)", head)
            _publish(draft, path.resolve())
        except FileExistsError:
            raise FileExistsError(f"{path} already exists, and is left as it is") from None
        except FileNotFoundError:
            raise ValueError(f"the ledger's folder {path.parent} does not exist") from None
        except OSError as error:
            cause = error.strerror or error.__cause__
            raise OSError(f"cannot create the ledger {path}: {cause}") from None
        finally:
            for leftover in (draft, Path(f"{draft}-journal")):
                with suppress(OSError):
                    leftover.unlink()
        return cls(path)

    def events(self, *, recheck: bool = False) -> Log:
        """Every event, of every process. Each is checked once, or again with `recheck`."""
        with _transaction(self.path) as database:
            return self._read(database, recheck=recheck)

    def append(self, decide: Callable[[Log], Sequence[Draft]]) -> Log:
        """Record `decide(events so far)` under a lock, and return the log once it is on the disk.

        All of the new events are recorded or none is, as when `decide` raises.
        """
        with _transaction(self.path, "IMMEDIATE") as database:
            events = self._read(database)
            drafts = decide(events)
            if self._head(database).format == 1:  # its answers stay where they are, seals and all
                database.execute("ALTER TABLE ledger RENAME COLUMN spent TO events")
                database.execute(_EVENTS_TABLE)
            for kind, body in drafts:
                row = len(events) + 1, _now(), kind, json.dumps(body, allow_nan=False)
                event = _sealed_event("events", row, self._seal(events))
                database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", (*row, event.seal))
                events += (event,)
            head = FORMAT, len(events), self._seal(events)
            database.execute("UPDATE ledger SET format = ?, events = ?, seal = ?", head)
        self._seen = max(self._seen, events, key=len)
        return events

    def _await_creation(self) -> None:
        """Wait while the file is empty, as another process may be creating it."""
        deadline = time.monotonic() + _CREATION_SECONDS
        while self.path.stat().st_size == 0:
            if time.monotonic() > deadline:
                raise _damaged(self.path, "the file is empty")
            time.sleep(0.02)

    def _head(self, database: sqlite3.Connection) -> _Head:
        # Every format keeps this column, so that an old release can say what is wrong.
        formats = [row[0] for row in database.execute("SELECT format FROM ledger")]
        if len(formats) == 1 and isinstance(formats[0], int) and formats[0] > FORMAT:
            raise _too_new(self.path, f"has format {formats[0]}")
        if formats not in ([1], [FORMAT]):
            raise _damaged(self.path, f"the table 'ledger' gives the format as {formats}")
        row = database.execute("SELECT * FROM ledger").fetchone()
        if list(map(type, row)) != [int, str, int, str]:
            raise _damaged(self.path, "the table 'ledger' holds values of the wrong type")
        return _Head(*row)

    def _seal(self, events: Sequence[Event]) -> str:
        """The last seal after these events."""
        return events[-1].seal if events else _digest(self._terms)

    def _read(self, database: sqlite3.Connection, *, recheck: bool = False) -> Log:
        """The file's events, which must continue those that this object has seen."""
        seen = self._seen  # read before the file, as another thread may move it on
        head = self._head(database)
        _, last = next(_rows(database, head, after=len(seen) - 1), ("", ()))
        if head.terms != self._terms or (seen and last[-1:] != (seen[-1].seal,)):
            raise ValueError(
                f"the ledger {self.path} was replaced by another ledger or by an older copy, "
                f"after {len(seen):,} events. Put the real one back"
            )
        events = [] if recheck else list(seen)
        for table, row in _rows(database, head, after=len(events)):
            events.append(self._checked(table, row, len(events) + 1, self._seal(events)))
        if head.events != len(events):
            raise _damaged(self.path, f"it counts {head.events} events, but lists {len(events)}")
        if head.seal != self._seal(events):
            raise _damaged(self.path, "something in the table 'ledger' was changed")
        self._seen = max(self._seen, tuple(events), key=len)
        return tuple(events)

    def _checked(self, table: str, row: Sequence[Any], number: int, previous: str) -> Event:
        """The event in a stored row, which must have this number and follow the seal `previous`."""
        name, event = f"{table.removesuffix('s')} {number}", None
        if list(map(type, row)) != _COLUMNS[table]:
            raise _damaged(self.path, f"{name} holds values of the wrong type")
        if row[0] != number:
            raise _damaged(self.path, f"{name} is missing")
        with suppress(json.JSONDecodeError):
            event = _sealed_event(table, row[:-1], previous)
        if event is None or event.seal != row[-1]:
            changed = f"the terms or {name}" if number == 1 else name
            raise _damaged(self.path, f"something in {changed} was changed")
        if event.kind not in _KINDS:  # passing over it could forget something that is spent
            raise _too_new(self.path, f"has an event of the kind {event.kind!r}")
        return event


def _rows(database: sqlite3.Connection, head: _Head, after: int) -> Iterator[tuple[str, Any]]:
    """Each row of an event past that number, and its table."""
    tables = ["answers"]
    if head.format > 1:
        upgraded = database.execute("SELECT 1 FROM sqlite_master WHERE name = 'answers'")
        tables = ["answers", "events"] if upgraded.fetchall() else ["events"]
    for table in tables:
        query = f"SELECT * FROM {table} WHERE number > ? ORDER BY number"
        yield from ((table, row) for row in database.execute(query, (after,)).fetchall())


def _sealed_event(table: str, row: Sequence[Any], previous: str) -> Event:
    """The event in a row without its seal, with the seal that it must have after `previous`."""
    if table == "events":
        number, when, kind, text = row
        return Event(number, when, kind, json.loads(text), _digest(json.dumps([previous, *row])))
    body = dict(zip(("metric", "subject", "value", "low", "high"), row[2:], strict=True))
    # Twelve digits survive a dump to SQL text and back, whichever SQLite does it.
    sealed = [previous, *row[:4], *(f"{figure + 0.0:.11e}" for figure in row[4:])]
    return Event(row[0], row[1], "answer", body, _digest(json.dumps(sealed)))


def _publish(draft: Path, path: Path) -> None:
    """Give the draft its name, unless that is taken."""
    try:
        os.link(draft, path)
    except FileExistsError:
        raise
    except OSError:  # FAT and some network drives have no hard links
        path.touch(exist_ok=False)
        try:
            draft.replace(path)
        except OSError:
            path.unlink()
            raise


def _address(path: PurePath) -> str:
    """A URI for SQLite, which takes no host: a network drive's server goes into the path.

    `mode=rw` keeps SQLite from making a missing file.
    """
    location = path.as_uri().removeprefix("file://")
    return f"file://{location if location.startswith('/') else '//' + location}?mode=rw"


@contextmanager
def _transaction(path: Path, kind: str = "DEFERRED") -> Iterator[sqlite3.Connection]:
    """Commit if the block ends normally."""
    if not path.exists():
        raise ValueError(
            f"the ledger {path} is gone. Put it back: a new one would forget what is spent"
        )
    try:
        with closing(
            sqlite3.connect(_address(path), uri=True, timeout=_LOCK_SECONDS, isolation_level=None)
        ) as database:
            database.execute(f"PRAGMA synchronous = {_SYNCHRONOUS}")
            database.execute("PRAGMA fullfsync = ON")  # on macOS, fsync stops at the disk's cache
            database.execute(f"BEGIN {kind}")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        if any(fault in getattr(error, "sqlite_errorname", "") for fault in _SYSTEM_FAULTS):
            raise OSError(f"cannot use the ledger {path}: {error}. No answer was given") from error
        raise _damaged(path, str(error)) from None
    except UnicodeDecodeError:
        raise _damaged(path, "its schema is not text") from None


def _too_new(path: Path, what: str) -> ValueError:
    """The error for a ledger that a later release has written to."""
    return ValueError(f"the ledger {path} {what}, which this release cannot read; upgrade adaproof")


def _damaged(path: Path, cause: str) -> ValueError:
    return ValueError(
        f"{path} is damaged, or is not a ledger: {cause}. Check the path, or restore a copy that "
        "holds every answer given; a new ledger would forget what is spent"
    )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
