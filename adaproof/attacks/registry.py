"""Every attack by name. `simulate`, the audit, the assertions and the manual all read this list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from numpy.random import Generator

from adaproof._checks import require_plain
from adaproof.attacks import honest, membership, voting
from adaproof.attacks.censors import CensorAttack, censor_attacks
from adaproof.attacks.moves import (
    MAX_TIMES,
    Combine,
    Memory,
    Move,
    Probe,
    ReadDigits,
    Repeat,
    Spend,
    Threshold,
)
from adaproof.attacks.programs import MAX_SEARCHED_DOMAIN, Program, numbered_population
from adaproof.attacks.query_kinds import Statistical
from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation, Population
from adaproof.reference.samples import Sample

NUMERIC_KINDS = ("statistical", "lowest", "highest")
"""Claims about statistical queries. A leaderboard answers with the lowest or highest so far."""


class Game(NamedTuple):
    """What an analyst is told: a population on the rows 0, 1, 2, ..., and the game's sizes."""

    population: FinitePopulation
    n: int
    k: int
    repeats: int
    rng: Generator


@dataclass(frozen=True)
class Attack:
    """An entry of the registry. It needs an `analyst`, or `moves`, or both.

    Attributes
    ----------
    analyst
        Starts the attack on statistical queries.
    moves
        The attack as a program for k queries, which can ask every kind of query.
    domain
        The number of equally likely rows that suits a game with n rows and k queries.
    repeats
        The variants to try with k queries. The first is the default.
    sizes
        The rows and queries at which `simulate` shows the attack, if the usual ones do not.
    suits
        Whether a search should try it, given n, k and the kind of claim.
    """

    name: str
    summary: str
    source: str = ""
    analyst: Callable[[Game], Analyst] | None = None
    moves: Callable[[int], tuple[Move, ...]] | None = None
    domain: Callable[[int, int], int] = lambda n, k: min(8 * k, MAX_SEARCHED_DOMAIN)
    repeats: Callable[[int], Sequence[int]] = lambda k: [1]
    sizes: tuple[int, int] | None = None
    suits: Callable[[int, int, str], bool] = lambda n, k, kind: True

    def start(self, game: Game) -> Analyst:
        if self.analyst is not None:
            return self.analyst(game._replace(repeats=min(game.repeats, game.k)))
        assert self.moves is not None
        memory = Memory(Statistical(game.population, game.n), game.k, game.rng)
        return Program(2, self.moves(game.k)).play(memory)

    def variants(self, n: int, k: int, kind: str) -> list["Adversary"]:
        """The attack as plain data, in each form that fits this kind of claim."""
        domain = min(max(self.domain(n, k), 2), MAX_SEARCHED_DOMAIN)
        found: list[Adversary] = []
        if self.analyst is not None and kind in NUMERIC_KINDS:
            found += [NamedAttack(self.name, domain, repeats) for repeats in self.repeats(k)]
        if self.moves is not None:
            found.append(Program(domain, self.moves(k), kind=query_kind(kind)))
        return found


_VOTE = (Combine(), Threshold(), Spend(Repeat()))
_ENTRIES = [
    Attack(
        "correlation",
        "Asks about random sets of rows, then for their weighted vote, once or many times.",
        analyst=lambda g: voting.correlation(g.population, k=g.k, repeats=g.repeats, rng=g.rng),
        moves=lambda k: (Spend(Probe(), leave=2 + k // 8), *_VOTE),
        repeats=lambda k: sorted({1, max(1, k // 8)}),
    ),
    Attack(
        "boosting",
        "Submits random guesses, then the majority of those that scored above chance.",
        "Blum and Hardt 2015",
        lambda g: voting.boosting(g.population, k=g.k, rng=g.rng),
    ),
    Attack(
        "averaging",
        "The correlation attack, with each query repeated to average the noise away.",
        analyst=lambda g: voting.averaging(g.population, k=g.k, repeats=g.repeats, rng=g.rng),
        repeats=lambda k: [2, *(repeats for repeats in (8, 100) if 4 * repeats <= k)],
    ),
    Attack(
        "rising-staircase",
        "Makes each submission truly better, so that a leaderboard shows its score.",
        analyst=lambda g: voting.staircase(g.population, n=g.n, k=g.k, rising=True, rng=g.rng),
        suits=lambda n, k, kind: kind == "highest",
    ),
    Attack(
        "falling-staircase",
        "The same, where lower scores are better.",
        analyst=lambda g: voting.staircase(g.population, n=g.n, k=g.k, rising=False, rng=g.rng),
        suits=lambda n, k, kind: kind == "lowest",
    ),
    Attack(
        "reconstruction",
        "Learns the sample row by row, then asks for it.",
        "the lecture",
        lambda g: membership.reconstruction(g.population, n=g.n, k=g.k),
        domain=lambda n, k: max(k - 1, 1),
        sizes=(100, 2001),
        suits=lambda n, k, kind: k > n,
    ),
    Attack(
        "digits",
        "Reads the counts of up to 48 rows from the digits of each exact answer.",
        moves=lambda k: (Spend(ReadDigits(), leave=2), *_VOTE),
        domain=lambda n, k: min(16 * k, MAX_SEARCHED_DOMAIN),
    ),
    Attack(
        "fingerprinting",
        "Finds the sample's rows through any noise, given enough queries.",
        "Steinke and Ullman",
        lambda g: membership.fingerprinting(g.population, k=g.k, rng=g.rng),
        domain=lambda n, k: 20 * n,
        sizes=(100, 2000),
        suits=lambda n, k, kind: k > n,
    ),
    Attack(
        "tuning",
        "Hill-climbs a classifier, and overfits without meaning to.",
        analyst=lambda g: honest.tuning(
            *honest.synthetic_task(len(g.population.domain)), k=g.k, rng=g.rng
        ),
        domain=lambda n, k: 20_000,
    ),
    Attack(
        "freedman",
        "Selects features on the holdout, then measures the model there.",
        "Dwork et al. 2015",
        lambda g: honest.freedman_on_numbered_rows(g.population, n=g.n, k=g.k, rng=g.rng),
        sizes=(2000, 1001),
    ),
    Attack(
        "sweep",
        "Asks for constants all over [0, 1], ever farther from their training value.",
        analyst=lambda g: voting.constants(g.population, k=g.k, rng=g.rng),
    ),
    Attack(
        "repetition",
        "Asks one query every time, which measures the noise alone.",
        moves=lambda k: (Spend(Repeat()),),
        domain=lambda n, k: 2,
    ),
]
ATTACKS = {attack.name: attack for attack in _ENTRIES}


@dataclass(frozen=True)
class NamedAttack:
    """An attack on `domain` equally likely rows, as plain data with the interface of `Program`."""

    name: str
    domain: int
    repeats: int = 1
    kind = "statistical"

    def __post_init__(self) -> None:
        if self.name not in ATTACKS:
            raise ValueError(f"there is no attack called {self.name!r:.40}")
        require_plain("domain", self.domain, 2, MAX_SEARCHED_DOMAIN, whole=True)
        require_plain("repeats", self.repeats, 1, MAX_TIMES, whole=True)

    def population(self) -> FinitePopulation:
        return numbered_population(self.domain)

    def analyst(self, *, n: int, k: int, rng: Generator) -> Analyst:
        return ATTACKS[self.name].start(Game(self.population(), n, k, self.repeats, rng))

    def __str__(self) -> str:
        repeats = f", with {self.repeats} repeats," if self.repeats > 1 else ""
        return f"the {self.name} attack{repeats} on {self.domain:,} equally likely rows"


Adversary: TypeAlias = NamedAttack | Program | CensorAttack


@dataclass(frozen=True)
class AttackSetup:
    """A population with known true values, and an analyst, who may own `training` rows."""

    attack: str
    population: Population
    make_analyst: Callable[[Generator], Analyst]
    description: str = ""
    notes: tuple[str, ...] = ()
    training: Sample = None
    repeats: int = 1

    @classmethod
    def of(cls, adversary: NamedAttack | Program, *, n: int, k: int) -> "AttackSetup":
        population = adversary.population()
        return cls(str(adversary), population, lambda rng: adversary.analyst(n=n, k=k, rng=rng))


def query_kind(claim_kind: str) -> str:
    return "statistical" if claim_kind in NUMERIC_KINDS else claim_kind


def known_adversaries(n: int, k: int, kind: str, name: str = "all") -> list[Adversary]:
    """The variants of the named attack, or of all attacks that suit such a game."""
    if kind == "censor":
        if name != "all":
            raise ValueError("a censor is tested by attacks of its own: leave out the attack")
        return list(censor_attacks())
    attacks = (
        [one for one in _ENTRIES if one.suits(n, k, kind)] if name == "all" else [ATTACKS[name]]
    )
    found = [variant for attack in attacks for variant in attack.variants(n, k, kind)]
    if not found:
        able = ", ".join(attack.name for attack in _ENTRIES if attack.moves)
        raise ValueError(f"the {name} attack asks no {kind} queries: choose one of {able}")
    return found
