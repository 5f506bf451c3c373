"""What a user asks to simulate, and the game that this becomes."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from adaproof.attacks import correlation, freedman, tuning
from adaproof.attacks.honest import SYNTHETIC_FEATURES
from adaproof.attacks.registry import ATTACKS, AttackSetup, Game
from adaproof.bench.game import AccuracyClaim
from adaproof.bench.targets import Target, TargetError
from adaproof.reference import FairSigns, FinitePopulation
from adaproof.reference.games import Analyst, OracleFactory

if TYPE_CHECKING:
    from adaproof.simulation.table_population import TablePopulation

MAX_ROWS = 10**15
_USUAL_SIZES = (2000, 500)
_MAX_CELLS = 2 * 10**9  # queries times distinct rows, to which a game's time is proportional
_MAX_SIGNS = 2 * 10**8
_LIGHT_ROWS = 20_000
_OVERFITTING_RATIO = 10  # with this many rows for each distinct row, hardly anything overfits


class NoNoiseError(TargetError):
    """A noise was given for an oracle that takes none."""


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
    repeats: int | None = None
    numbered_rows: bool = False

    def refuse(self, *options: str) -> None:
        """Raise if the user set an option that this oracle's scenario would ignore."""
        for option in options:
            if getattr(self, option) is not None:
                name = "data" if option == "table" else option
                error = NoNoiseError if option == "noise" else ValueError
                raise error(f"{name} does not apply to the {self.oracle} oracle: leave it out")


@dataclass(frozen=True)
class Scenario:
    """One accuracy game, ready to be played many times.

    `bound` is the proved bound on the population error, if there is one below 1.
    """

    setup: AttackSetup
    make_oracle: OracleFactory | Target
    claim: AccuracyClaim
    parameters: dict[str, float]
    guarantee: str
    trials: int = 20
    bound: float | None = None


def default_sizes(request: Request) -> tuple[int, int]:
    """The rows and queries at which the attack shows something, unless the user set them."""
    rows, queries = ATTACKS[request.attack or "correlation"].sizes or _USUAL_SIZES
    return request.rows or rows, request.queries or queries


def attack_sizes(request: Request, *, queries: int) -> tuple[int | None, int]:
    """As `default_sizes`, but the rows are None where the oracle's guarantee can choose them."""
    if ATTACKS[request.attack or "correlation"].sizes:
        return default_sizes(request)
    return request.rows, request.queries or queries


def statistical_setup(request: Request, *, rows: int, queries: int) -> AttackSetup:
    """The requested attack: on fair signs if it is defined there, and else on numbered rows."""
    name, signs = request.attack, FairSigns(queries - 1)
    numbered = request.numbered_rows or request.table or request.label is not None
    if not numbered and rows * queries <= _MAX_SIGNS:
        if name == "correlation":
            text, repeats = f"{signs.columns:,} fair signs per row", request.repeats or 1
            vote = partial(correlation, signs, k=queries, repeats=repeats)
            return AttackSetup(name, signs, lambda _: vote(), text, repeats=repeats)
        if name == "freedman" and signs.columns:
            text = f"{signs.columns:,} binary features per row, none related to the label"
            training = signs.draw(rows, rng=0)
            select = partial(freedman, signs, training, sizes=[signs.columns])
            return AttackSetup(name, signs, lambda _: select(), text, training=training)
    return numbered_setup(request, rows=rows, queries=queries)


def listed_setup(request: Request, *, rows: int, queries: int) -> tuple[AttackSetup, NDArray[Any]]:
    """The requested attack and its domain, for an oracle that must list it."""
    if request.attack == "correlation":  # a uniform population would be the oracle's first guess
        request = replace(request, attack=None)
    setup: Any = numbered_setup(request, rows=rows, queries=queries)
    return setup, setup.population.domain


def numbered_setup(
    request: Request, *, rows: int, queries: int, counts: bool = True
) -> AttackSetup:
    """The requested attack on the rows 0, 1, 2, .... Large samples are `counts`, if allowed."""
    attack, table, task = ATTACKS[request.attack or "correlation"], request.table, None
    if request.label is not None and (attack.name != "tuning" or table is None):
        raise ValueError(
            "label applies only to the tuning attack on your own data: give both "
            "(--attack tuning --data FILE), or leave it out"
        )
    if table is not None:
        weights, text = table.weights, table.description
        if attack.name == "tuning":
            *task, target = table.prediction_task(request.label)
            text += f", predicting whether {target}"
    elif request.attack is None:
        # The heavy row moves true values away from 1/2, so that guessing 1/2 does not work.
        weights = np.append(np.ones(_LIGHT_ROWS), _LIGHT_ROWS)
        text = f"{len(weights):,} rows, one of which has half the mass"
    else:
        weights = np.broadcast_to(1.0, attack.domain(rows, queries))  # a view, as it may be huge
        features = f"rows of {SYNTHETIC_FEATURES} features, one with signal"
        text = f"{len(weights):,} {features if attack.name == 'tuning' else 'equally likely rows'}"
    if (size := len(weights)) * queries > _MAX_CELLS:
        raise ValueError(
            f"{queries:,} queries on {size:,} distinct rows is more than the limit of "
            f"{_MAX_CELLS:,} for their product: use fewer queries, fewer rows or a smaller table"
        )
    population = FinitePopulation(np.arange(size), weights, as_counts=counts and rows > size)
    repeats = request.repeats or attack.repeats(queries)[0]

    def analyst(rng: np.random.Generator) -> Analyst:
        if task is not None:
            return tuning(*task, k=queries, rng=rng)
        return attack.start(Game(population, rows, queries, repeats, rng))

    notes = mechanism_only(size, rows)
    return AttackSetup(attack.name, population, analyst, text, notes, repeats=repeats)


def mechanism_only(distinct: int, rows: int) -> tuple[str, ...]:
    """The note for a run in which the sample is almost the population."""
    if rows < _OVERFITTING_RATIO * distinct:
        return ()
    return (
        f"With {rows:,} rows drawn from {distinct:,} distinct ones, hardly anything can overfit: "
        "this run tests the mechanism only.",
    )
