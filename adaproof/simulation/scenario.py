"""What a user asks to simulate, and the game that this becomes."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TYPE_CHECKING

import numpy as np

from adaproof.reference.games import Analyst, OracleFactory
from adaproof.reference.populations import Population
from adaproof.reference.samples import Sample

if TYPE_CHECKING:
    from adaproof.simulation.table_population import TablePopulation

OWN_THEOREM = "this project's own theorem, not peer reviewed"


@dataclass(frozen=True)
class Request:
    """The user's choices. A scenario fills in those that are None."""

    oracle: str
    attack: str | None
    rows: int | None
    queries: int | None
    tolerance: Fraction | None
    confidence: Fraction
    noise: Fraction | None
    table: "TablePopulation | None"
    label: str | None

    def refuse(self, *options: str) -> None:
        """Raise if the user set an option that this oracle's scenario would ignore."""
        for option in options:
            if getattr(self, option) is not None:
                name = "data" if option == "table" else option
                raise ValueError(f"{name} does not apply to the {self.oracle} oracle: leave it out")

    def with_default_attack(self, attack: str) -> "Request":
        return replace(self, attack=self.attack or attack)


@dataclass(frozen=True)
class Arena:
    """A population with known true values, and an analyst, who may own `training` rows."""

    attack: str
    population: Population
    make_analyst: Callable[[np.random.Generator], Analyst]
    description: str
    notes: tuple[str, ...] = ()
    training: Sample = None


@dataclass(frozen=True)
class Scenario:
    """One accuracy game, ready to be played many times.

    If the guarantee says that the oracle `may_halt`, a halt is no failure. With `best_so_far`, an
    answer is compared with the greatest true value so far, not with that of its own query.
    """

    arena: Arena
    make_oracle: OracleFactory
    rows: int
    queries: int
    tolerance: float
    parameters: dict[str, float]
    guarantee: str
    trials: int = 20
    may_halt: bool = False
    best_so_far: bool = False
