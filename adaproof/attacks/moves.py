"""The moves from which analysts are composed. Each is plain data and knows how to play itself."""

from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np

from adaproof._checks import require_plain
from adaproof.attacks.query_kinds import Statistical, Table
from adaproof.reference.queries import Query

# A float64 has 53 bits. The rest absorb the rounding of the mean.
READABLE_BITS = 48
MAX_TIMES = 10**9

Asking: TypeAlias = Generator[Query, float, None]


def short_repr(instance: Any) -> str:
    """A dataclass as it would be typed, leaving out the fields that have their default."""
    pairs = ((field, getattr(instance, field.name)) for field in fields(instance))
    shown = (f"{field.name}={value!r}" for field, value in pairs if value != field.default)
    return f"{type(instance).__name__}({', '.join(shown)})"


class Memory:
    """An analyst's state: its last query, and how over-represented each row seems so far.

    `evidence["size"]` weighs each table by how far its answer was from the population value, and
    `evidence["sign"]` only by the side on which it fell.
    """

    def __init__(self, kind: Statistical, k: int, rng: np.random.Generator) -> None:
        self.kind, self.left, self.rng = kind, k, rng
        self.size = len(kind.shares)
        self.last: Table = np.eye(1, self.size)[0]
        self.evidence = {"size": np.zeros(self.size), "sign": np.zeros(self.size)}
        self.next_row = self.reserved = 0

    def turns(self, wanted: int) -> range:
        """As many of the queries wanted as are not reserved for later moves."""
        return range(min(wanted, self.left - self.reserved))

    def ask(self, table: Table) -> Generator[Query, float, float]:
        """Spend one query. Answers far outside [0, 1] are cut short, so sums cannot overflow."""
        self.last = self.kind.nearest(table)
        self.left -= 1
        answer = yield self.kind.query(self.last)
        return min(max(self.kind.read(answer), -1e6), 1e6)

    def probe(self, table: Table) -> Asking:
        """Ask, and credit each row with its part in the answer's surprise."""
        answer = yield from self.ask(table)
        surprise = answer - float(self.kind.shares @ self.last)
        centred, spread = self.centred_last()
        if spread > 0:
            self.evidence["size"] += surprise / spread**2 * centred
            self.evidence["sign"] += np.sign(surprise) / spread * centred

    def centred_last(self) -> tuple[Table, float]:
        """The last table less its population mean, and its standard deviation (0 if constant)."""
        chances = self.kind.population.probabilities
        centred = self.last - chances @ self.last
        spread = float(chances @ centred**2) ** 0.5
        return centred, spread if spread > 1e-12 else 0.0

    def credit_rows(self, rows: slice, copies: list[int]) -> None:
        """Record that these rows seem to occur this many times in the sample."""
        shares = self.kind.shares[rows]
        excess = np.array(copies, dtype=np.float64) / self.kind.n - shares
        self.evidence["size"][rows] += excess / shares
        self.evidence["sign"][rows] += np.sign(excess) / np.sqrt(shares)


class Move(ABC):
    """One step of a program."""

    @abstractmethod
    def play(self, memory: Memory) -> Asking:
        """Ask this move's queries."""

    def __repr__(self) -> str:
        return short_repr(self)


@dataclass(frozen=True, repr=False)
class Probe(Move):
    """Ask about `times` random sets of rows, each holding about this `share` of them."""

    times: int = 1
    share: float = 0.5

    def __post_init__(self) -> None:
        require_plain("times", self.times, 1, MAX_TIMES, whole=True)
        require_plain("share", self.share, 0, 1)

    def play(self, memory: Memory) -> Asking:
        for _ in memory.turns(self.times):
            chosen = memory.rng.random(memory.size) < self.share
            yield from memory.probe(chosen.astype(np.float64))


@dataclass(frozen=True, repr=False)
class Repeat(Move):
    """Ask the last query again. Before any query, that is "is it row 0?"."""

    times: int = 1

    def __post_init__(self) -> None:
        require_plain("times", self.times, 1, MAX_TIMES, whole=True)

    def play(self, memory: Memory) -> Asking:
        for _ in memory.turns(self.times):
            yield from memory.probe(memory.last)


@dataclass(frozen=True, repr=False)
class Negate(Move):
    """Ask for 1 minus the last query."""

    def play(self, memory: Memory) -> Asking:
        yield from memory.probe(1 - memory.last)


@dataclass(frozen=True, repr=False)
class Combine(Move):
    """Ask the sum of the earlier queries, weighted `by` the "size" or "sign" of their errors."""

    by: str = "size"

    def __post_init__(self) -> None:
        if self.by not in ("size", "sign"):
            raise ValueError(f"by must be 'size' or 'sign', not {self.by!r}")

    def play(self, memory: Memory) -> Asking:
        evidence = memory.evidence[self.by]
        yield from memory.probe(1 / 2 + evidence / (2 * np.abs(evidence).max() or 1))


@dataclass(frozen=True, repr=False)
class Threshold(Move):
    """Ask whether the last query is more than `cut` standard deviations above its mean."""

    cut: float = 0

    def __post_init__(self) -> None:
        require_plain("cut", self.cut, -10, 10)

    def play(self, memory: Memory) -> Asking:
        centred, spread = memory.centred_last()
        yield from memory.probe((centred > self.cut * spread).astype(np.float64))


@dataclass(frozen=True, repr=False)
class ReadDigits(Move):
    """Give each of the next `rows` rows its own digit of one query, and read off their counts.

    It takes fewer rows if their digits do not fit in a float. With `rows=1` this is the lecture's
    reconstruction attack.
    """

    times: int = 1
    rows: int = READABLE_BITS

    def __post_init__(self) -> None:
        require_plain("times", self.times, 1, MAX_TIMES, whole=True)
        require_plain("rows", self.rows, 1, READABLE_BITS, whole=True)

    def play(self, memory: Memory) -> Asking:
        for _ in memory.turns(self.times):
            first = memory.next_row
            bits = max(1, int(memory.kind.max_copies[first]).bit_length())
            width = max(1, min(self.rows, READABLE_BITS // bits, memory.size - first))
            rows = slice(first, first + width)
            table = np.zeros(memory.size)
            table[rows] = 2.0 ** (-bits * np.arange(width))
            answer = yield from memory.ask(table)
            total = round(answer * memory.kind.n * 2 ** (bits * (width - 1)))
            memory.credit_rows(rows, _digits(total, 2**bits, width))
            memory.next_row = rows.stop % memory.size


def _digits(total: int, base: int, width: int) -> list[int]:
    """The digits of `total`, highest first. The highest takes whatever does not fit."""
    low = []
    for _ in range(width - 1):
        total, digit = divmod(total, base)
        low.append(digit)
    return [total, *reversed(low)]


@dataclass(frozen=True, repr=False)
class Spend(Move):
    """Spend the budget early: play `move` over and over until only `leave` queries are left."""

    move: Move
    leave: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.move, Move) or isinstance(self.move, Spend):
            raise ValueError(f"Spend takes any other move, such as Probe(), not {self.move!r}")
        require_plain("leave", self.leave, 0, MAX_TIMES, whole=True)

    def play(self, memory: Memory) -> Asking:
        memory.reserved = max(memory.reserved, self.leave)
        while memory.left > memory.reserved:
            yield from self.move.play(memory)


MOVES: dict[str, type[Move]] = {
    move.__name__: move for move in (Probe, Repeat, Negate, Combine, Threshold, ReadDigits, Spend)
}
