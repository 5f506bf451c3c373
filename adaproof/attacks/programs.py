"""Generated adversaries: a population, a kind of query and a list of moves, as plain data.

Hypothesis and NumPy draw them from the one grammar here. Every choice in it is from a short list,
simplest first, so that programs shrink to round numbers.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from adaproof._checks import read_choice, require_plain
from adaproof.attacks.moves import (
    MOVES,
    Combine,
    Memory,
    Move,
    Negate,
    Probe,
    ReadDigits,
    Repeat,
    Spend,
    Threshold,
    short_repr,
)
from adaproof.attacks.query_kinds import KINDS, Statistical
from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation
from adaproof.reference.randomness import Seed

Choose: TypeAlias = Callable[[Sequence[Any]], Any]

MAX_MOVES = 6
SKEWS = (0, 0.5, 1, 4)
MAX_SEARCHED_DOMAIN = 2**16
_MAX_DOMAIN = 10**7


@dataclass(frozen=True, repr=False)
class Program:
    """An adaptive analyst, and the population that it attacks. Its repr can be pasted back.

    Parameters
    ----------
    domain, skew
        The rows are the numbers below `domain`, and row i has weight (i + 1) ** -skew.
    moves
        What it asks, in order.
    kind
        Of its queries: "statistical", "sensitive" or "minimization".

    Examples
    --------
    >>> from adaproof.reference import EmpiricalOracle, accuracy_game
    >>> from adaproof.testing import Combine, Probe, Threshold
    >>> program = Program(domain=1000, moves=(Probe(times=98), Combine(), Threshold()))
    >>> make_oracle = lambda sample, rng: EmpiricalOracle(sample, k=100)
    >>> analyst = program.analyst(n=100, k=100, rng=1)
    >>> game = accuracy_game(make_oracle, analyst, program.population(), n=100, k=100, rng=2)
    >>> game.errors[-1] > 0.25
    True
    """

    domain: int
    moves: tuple[Move, ...]
    skew: float = 0
    kind: str = "statistical"

    def __post_init__(self) -> None:
        require_plain("domain", self.domain, 2, _MAX_DOMAIN, whole=True)
        require_plain("skew", self.skew, 0, 10)
        object.__setattr__(self, "kind", read_choice(self.kind, "kind", KINDS))
        object.__setattr__(self, "moves", tuple(self.moves))
        if not self.moves or not all(isinstance(move, Move) for move in self.moves):
            raise ValueError(f"moves must be one or more, such as (Probe(),), not {self.moves}")

    def __repr__(self) -> str:
        return short_repr(self)

    def population(self, *, as_counts: bool = False) -> FinitePopulation:
        """With `as_counts`, its samples are `Counts`, whose cost does not grow with n."""
        return numbered_population(self.domain, self.skew, as_counts)

    def analyst(self, *, n: int, k: int, rng: Seed = None) -> Analyst:
        """A fresh analyst for samples of n rows. It stops after its last move or its k-th query."""
        kind = _kind(self.kind, self.domain, self.skew, n)
        return self.play(Memory(kind, k, np.random.default_rng(rng)))

    def play(self, memory: Memory) -> Analyst:
        """A move is cut short where it would leave a later move without a query."""
        for played, move in enumerate(self.moves, start=1):
            if memory.left > 0:
                memory.reserved = min(len(self.moves) - played, memory.left - 1)
                yield from move.play(memory)

    def to_json(self) -> dict[str, Any]:
        moves = [_move_to_json(move) for move in self.moves]
        return {"domain": self.domain, "skew": self.skew, "kind": self.kind, "moves": moves}

    @classmethod
    def from_json(cls, document: Any) -> "Program":
        """The inverse of `to_json`. It runs no code from the document."""
        try:
            return cls(**{**document, "moves": tuple(map(_move_from_json, document["moves"]))})
        except (KeyError, TypeError, RecursionError) as error:
            raise ValueError(f"this is not a program as to_json writes it: {error!r}") from None


def _move_to_json(move: Any) -> dict[str, Any]:
    options = {field.name: getattr(move, field.name) for field in fields(move)}
    if "move" in options:
        options["move"] = _move_to_json(options["move"])
    return {"name": type(move).__name__, **options}


def _move_from_json(document: Any) -> Move:
    options = {**document}
    if "move" in options:
        options["move"] = _move_from_json(options["move"])
    return MOVES[options.pop("name")](**options)


@lru_cache(maxsize=8)
def numbered_population(domain: int, skew: float = 0, as_counts: bool = False) -> FinitePopulation:
    """The rows below `domain`, of which row i has the weight (i + 1) ** -skew."""
    rows = np.arange(domain)
    return FinitePopulation(rows, (rows + 1.0) ** -skew, as_counts=as_counts)


@lru_cache(maxsize=8)
def _kind(name: str, domain: int, skew: float, n: int) -> Statistical:
    return KINDS[name](numbered_population(domain, skew), n)


def domains(k: int) -> list[int]:
    """Powers of 2, up to about as many rows as k exact answers can reveal."""
    return [2**power for power in range(1, 17) if 2**power <= min(48 * k, MAX_SEARCHED_DOMAIN)]


def choose_move(choose: Choose, k: int) -> Move:
    def times() -> int:
        return int(choose(sorted({max(1, k * eighths // 8) for eighths in (0, 1, 2, 4, 8)})))

    def leave() -> int:
        return int(choose(sorted({0, 2, 3, k // 8, k // 3})))

    def single(times: Callable[[], int]) -> list[Callable[[], Move]]:
        return [
            lambda: Probe(times(), choose((0.5, 0.05))),
            lambda: Combine(choose(("size", "sign"))),
            lambda: Threshold(choose((0, 1, -1))),
            lambda: Repeat(times()),
            Negate,
            lambda: ReadDigits(times(), choose((48, 4, 1))),
        ]

    def spend() -> Move:
        return Spend(choose(single(lambda: 1))(), leave())

    move: Move = choose([*single(times), spend])()
    return move


def _chooser(rng: Seed) -> Choose:
    generator = np.random.default_rng(rng)
    return lambda options: options[int(generator.integers(len(options)))]


def random_program(*, k: int, kind: str = "statistical", rng: Seed = None) -> Program:
    """A program for k queries, drawn without Hypothesis."""
    choose = _chooser(rng)
    moves = tuple(choose_move(choose, k) for _ in range(choose(range(1, MAX_MOVES + 1))))
    return Program(choose(domains(k)), moves, choose(SKEWS), kind)


def mutated(program: Program, *, k: int, rng: Seed = None) -> Program:
    """The program with another population, or with one move added, replaced or dropped."""
    choose = _chooser(rng)
    place = choose(range(len(program.moves) + 1))
    before, after, new = program.moves[:place], program.moves[place:], (choose_move(choose, k),)
    changes = [
        {"domain": choose(domains(k))},
        {"skew": choose(SKEWS)},
        {"moves": (before + new + after)[:MAX_MOVES]},
        {"moves": (before + new + after[1:])[:MAX_MOVES]},
        {"moves": before + after[1:] or new},
    ]
    variants = [replace(program, **change) for change in changes]
    different: Program = choose([other for other in variants if other != program] or variants)
    return different
