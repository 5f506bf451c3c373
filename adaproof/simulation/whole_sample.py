"""Analysts who ask nonlinear and minimization queries, each built from the answer before.

They are not in the list of attacks, as each suits only the oracles for its own kind of query. Their
populations are small and skewed, and their samples are counts, so rows cost nothing.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof._text import format_number
from adaproof.attacks.registry import AttackSetup
from adaproof.catalogue import KINDS, Kind, OracleType, Query, read_kind
from adaproof.reference import (
    ConvexQuery,
    EstimatedPopulation,
    FinitePopulation,
    LogisticLoss,
    ModelSelection,
    SquaredDistance,
    TrimmedMean,
    UStatistic,
)
from adaproof.reference.games import Analyst
from adaproof.reference.samples import Rows
from adaproof.simulation.scenario import mechanism_only

_NONLINEAR_DOMAIN = np.arange(3)
_DOMAIN = np.arange(16)
_MODELS = 20
_DIMENSION = 3

_IS_COMMON = _DOMAIN < 3
_SKEWED = FinitePopulation(_DOMAIN, np.where(_IS_COMMON, 100, 1), as_counts=True)
_MAX_FRESH_SAMPLES = 10
_ENOUGH_FRESH_ROWS = 4 * 10**6  # for a standard error of 0.001


def whole_sample_game(oracle: OracleType) -> tuple[Kind, Callable[[int], AttackSetup]]:
    """The kind of query that the oracle's own analyst asks, and the game on any number of rows."""
    if oracle.demo.query is Query.SENSITIVE:  # a U-statistic has Δn = 2
        kind = KINDS["sensitive"](delta_n=Fraction(2), universe=len(_NONLINEAR_DOMAIN))
        return kind, _nonlinear_setup
    if oracle.demo.query is Query.FINITE:
        name = f"selection among {_MODELS} models"
        return read_kind(candidates=_MODELS), partial(_skewed_setup, name, _selector)
    universe = len(_DOMAIN) if "universe" in oracle.requires else None
    convex = partial(read_kind, dimension=_DIMENSION, universe=universe)
    if "strong_convexity" in oracle.requires:
        name = f"squared distances in {_DIMENSION} dimensions"
        setup = partial(_skewed_setup, name, partial(_fitter, SquaredDistance), exact=True)
        return convex(strong_convexity=1, radius=0.5), setup
    name = f"logistic losses in {_DIMENSION} dimensions"
    logistic = partial(LogisticLoss, labels=np.ones_like)
    return convex(), partial(_skewed_setup, name, partial(_fitter, logistic))


def _nonlinear_setup(rows: int) -> AttackSetup:
    population = FinitePopulation(_NONLINEAR_DOMAIN, [0.07, 0.82, 0.11], as_counts=True)
    return AttackSetup(
        "trimmed means and U-statistics",
        population,
        partial(_nonlinear_analyst, rows),
        "3 rows, one of which has 82% of the mass",
        mechanism_only(len(_NONLINEAR_DOMAIN), rows),
    )


def _skewed_setup(
    name: str, analyst: Callable[..., Analyst], rows: int, *, exact: bool = False
) -> AttackSetup:
    """The game of `analyst(rows, rng)`. Unless true errors are `exact`, they are estimated."""
    text, notes = "16 rows, 3 of which have 96% of the mass", mechanism_only(len(_DOMAIN), rows)
    if exact:
        return AttackSetup(name, _SKEWED, partial(analyst, rows), text, notes)
    # Each sample costs a minimization for every query, so large ones are few.
    samples = min(math.ceil(_ENOUGH_FRESH_ROWS / rows), _MAX_FRESH_SAMPLES)
    population = EstimatedPopulation(_SKEWED, samples=samples, rng=0)
    standard_error = 2 / math.sqrt(samples * rows)  # one row moves an error by at most 4 / rows
    note = (
        "Population errors have no closed form here. They are estimated from fresh samples, with a "
        f"standard error of at most {format_number(standard_error, 3)}."
    )
    return AttackSetup(name, population, partial(analyst, rows), text, (*notes, note))


def _nonlinear_analyst(n: int, rng: np.random.Generator) -> Analyst:
    while True:
        values = rng.random(len(_NONLINEAR_DOMAIN))
        centre = yield TrimmedMean(values.__getitem__, n=n, trim=n // 20)
        yield UStatistic(partial(_on_different_sides, values > centre), n=n)


def _on_different_sides(above: NDArray[np.bool_], first: Rows, second: Rows) -> Any:
    return above[first] != above[second]


def _selector(n: int, rng: np.random.Generator) -> Analyst:
    """A model is its loss on each row. Each round keeps the winner among fresh rivals."""
    winner = rng.random(len(_DOMAIN))
    while True:
        rivals = rng.random((_MODELS - 1, len(_DOMAIN)))
        winner = yield ModelSelection(lambda rows, model: model[rows], [*rivals, winner], n=n)


def _fitter(loss: Callable[..., ConvexQuery], n: int, rng: np.random.Generator) -> Analyst:
    """Each loss pulls the common rows away from the last answer, and the rare rows toward it."""
    answer = np.zeros(_DIMENSION)
    while True:
        pull = rng.normal(size=_DIMENSION) - 4 * answer
        sides = np.outer(np.where(_IS_COMMON, 1, -1), pull / np.linalg.norm(pull))
        points = 1.5 * sides + rng.normal(scale=0.3, size=sides.shape)
        answer = yield loss(points.__getitem__, n=n, dimension=_DIMENSION)
