"""An adversary as plain data: a population, a kind of query and a list of moves."""

from dataclasses import dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np

from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation
from adaproof.reference.randomness import Seed
from adaproof.testing.kinds import KINDS, Statistical
from adaproof.testing.memory import Memory
from adaproof.testing.moves import MOVES, Move
from adaproof.testing.plain_data import require_number, short_repr

LARGEST_DOMAIN = 10**7


@dataclass(frozen=True, repr=False)
class Program:
    """An adaptive analyst, and the population that it attacks.

    The rows are the numbers below `domain`, and row i has weight (i + 1) ** -skew. The `kind` of
    query is "statistical", "sensitive" or "minimization". The repr, pasted back, is the program.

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
        require_number("domain", self.domain, 2, LARGEST_DOMAIN, whole=True)
        require_number("skew", self.skew, 0, 10)
        require_kind(self.kind)
        object.__setattr__(self, "moves", tuple(self.moves))
        if not self.moves or not all(isinstance(move, Move) for move in self.moves):
            raise ValueError(f"moves must be one or more, such as (Probe(),), not {self.moves}")

    def __repr__(self) -> str:
        return short_repr(self)

    def population(self, *, as_counts: bool = False) -> FinitePopulation:
        """With `as_counts`, its samples are `Counts`, whose cost does not grow with n."""
        return _population(self.domain, self.skew, as_counts)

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


def require_kind(kind: str) -> None:
    if kind not in KINDS:
        raise ValueError(f"kind must be one of {', '.join(KINDS)}, not {kind!r}")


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
def _population(domain: int, skew: float, as_counts: bool) -> FinitePopulation:
    rows = np.arange(domain)
    return FinitePopulation(rows, (rows + 1.0) ** -skew, as_counts=as_counts)


@lru_cache(maxsize=8)
def _kind(name: str, domain: int, skew: float, n: int) -> Statistical:
    return KINDS[name](_population(domain, skew, False), n)
