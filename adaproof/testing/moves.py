"""The moves from which analysts are composed. Each is plain data and knows how to play itself."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from adaproof.testing.memory import Asking, Memory
from adaproof.testing.plain_data import require_number, short_repr

# A float64 has 53 bits. The rest absorb the rounding of the mean.
READABLE_BITS = 48
MOST_TIMES = 10**9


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
        require_number("times", self.times, 1, MOST_TIMES, whole=True)
        require_number("share", self.share, 0, 1)

    def play(self, memory: Memory) -> Asking:
        for _ in memory.turns(self.times):
            chosen = memory.rng.random(memory.size) < self.share
            yield from memory.study(chosen.astype(np.float64))


@dataclass(frozen=True, repr=False)
class Repeat(Move):
    """Ask the last query again. Before any query, that is "is it row 0?"."""

    times: int = 1

    def __post_init__(self) -> None:
        require_number("times", self.times, 1, MOST_TIMES, whole=True)

    def play(self, memory: Memory) -> Asking:
        for _ in memory.turns(self.times):
            yield from memory.study(memory.last)


@dataclass(frozen=True, repr=False)
class Negate(Move):
    """Ask for 1 minus the last query."""

    def play(self, memory: Memory) -> Asking:
        yield from memory.study(1 - memory.last)


@dataclass(frozen=True, repr=False)
class Combine(Move):
    """Ask the sum of the earlier queries, weighted `by` the "size" or "sign" of their errors."""

    by: str = "size"

    def __post_init__(self) -> None:
        if self.by not in ("size", "sign"):
            raise ValueError(f"by must be 'size' or 'sign', not {self.by!r}")

    def play(self, memory: Memory) -> Asking:
        evidence = memory.evidence[self.by]
        yield from memory.study(1 / 2 + evidence / (2 * np.abs(evidence).max() or 1))


@dataclass(frozen=True, repr=False)
class Threshold(Move):
    """Ask whether the last query is more than `cut` standard deviations above its mean."""

    cut: float = 0

    def __post_init__(self) -> None:
        require_number("cut", self.cut, -10, 10)

    def play(self, memory: Memory) -> Asking:
        centred, spread = memory.centred_last()
        yield from memory.study((centred > self.cut * spread).astype(np.float64))


@dataclass(frozen=True, repr=False)
class ReadDigits(Move):
    """Give each of the next `rows` rows its own digit of one query, and read off their counts.

    It takes fewer rows if their digits do not fit in a float. With `rows=1` this is the lecture's
    reconstruction attack.
    """

    times: int = 1
    rows: int = READABLE_BITS

    def __post_init__(self) -> None:
        require_number("times", self.times, 1, MOST_TIMES, whole=True)
        require_number("rows", self.rows, 1, READABLE_BITS, whole=True)

    def play(self, memory: Memory) -> Asking:
        for _ in memory.turns(self.times):
            first = memory.next_row
            bits = max(1, int(memory.kind.most_copies[first]).bit_length())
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
        require_number("leave", self.leave, 0, MOST_TIMES, whole=True)

    def play(self, memory: Memory) -> Asking:
        memory.reserved = max(memory.reserved, self.leave)
        while memory.left > memory.reserved:
            yield from self.move.play(memory)


MOVES: dict[str, type[Move]] = {
    move.__name__: move for move in (Probe, Repeat, Negate, Combine, Threshold, ReadDigits, Spend)
}
