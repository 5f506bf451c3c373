"""The scenario that `simulate` plays with an oracle of the catalogue. The planner sizes it."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache, partial
from inspect import signature
from typing import Any

from adaproof._text import as_decimal, float_above, format_number
from adaproof.bench.game import AccuracyClaim
from adaproof.bounds.bisection import least_count
from adaproof.bounds.oracles import guess_and_check
from adaproof.catalogue import OWN_THEOREM, Kind, OracleType, Query
from adaproof.errors import NoGuaranteeError
from adaproof.guard.build import OraclePlan, build_oracle
from adaproof.planning.candidate import Parameters
from adaproof.planning.methods.private_oracles import DISAGREEMENTS
from adaproof.planning.methods.tail_monitor import size_oracle
from adaproof.planning.planner import plan
from adaproof.planning.spec import QuerySpec
from adaproof.planning.statements import privacy_spent
from adaproof.simulation.scenario import (
    MAX_ROWS,
    Request,
    Scenario,
    attack_sizes,
    default_sizes,
    listed_setup,
    statistical_setup,
)
from adaproof.simulation.whole_sample import whole_sample_game

# Parameters that set the time of one answer: the largest allowed, and what they count.
_WORK = {"steps": (100_000, "gradient steps"), "resolution": (100, "steps in its histograms")}
_TRAINING_ROWS = 1000  # few enough to overfit, so that the holdout has something to catch


@dataclass(frozen=True)
class _Sized:
    """An oracle's `parameters`, as in a plan, and the error that is proved for them, if any."""

    parameters: Parameters
    bound: float | None = None
    basis: str = ""
    planned: float | None = None  # the tolerance of its plan, if it has one


def scenario_for(oracle: OracleType, request: Request) -> Scenario:
    """Fill in what `request` leaves open from the oracle's `demo`, and size the oracle."""
    demo, domain, own_game = oracle.demo, None, oracle.demo.query is not Query.STATISTICAL
    if oracle.noise is None:
        request.refuse("noise")
    if own_game:
        request.refuse("attack", "table", "label")
    request = replace(request, attack=request.attack or demo.attack)
    rows, k = attack_sizes(request, queries=demo.queries)
    if oracle.name == "splitting" and rows and rows < k and not request.rows:
        rows *= k  # the attack's own size suits one block
    if oracle.name == "thresholdout" and rows and not (request.rows or request.noise):
        # At an attack's own small size the proved noise would drown every answer.
        request = replace(request, noise=Fraction(1, 10 * math.isqrt(rows)))

    kind: Kind = oracle.kind()
    if own_game:
        kind, make_setup = whole_sample_game(oracle)
    elif "universe" in oracle.requires:
        _, domain = listed_setup(request, rows=rows or 1, queries=k)
        kind = replace(kind, universe=len(domain))

    sized = _size(oracle, kind, request, rows or demo.rows, k)
    parameters = {"oracle": oracle.name, "queries": k, **sized.parameters}
    n = parameters["rows"] if own_game else rows or parameters["rows"]
    _require_within_limits(n, parameters)
    if own_game:
        setup = make_setup(n)
    elif domain is not None:
        setup, domain = listed_setup(request, rows=n, queries=k)
    else:
        setup = statistical_setup(request, rows=n, queries=k)
    make_oracle = partial(build_oracle, OraclePlan(parameters, kind), domain=domain)
    if "training" in signature(oracle.load()).parameters:
        training = setup.training  # these rows are public, so they are the same in every trial
        if training is None:
            training = setup.population.draw(_TRAINING_ROWS, rng=0)
        make_oracle = partial(oracle.load(), k=k, training=training, **oracle.arguments(parameters))
    shown = {**parameters.get("inner", {}), **parameters}
    claim = AccuracyClaim(
        n,
        k,
        float(request.tolerance or sized.planned or demo.tolerance),
        float(request.confidence),
        kind="highest" if kind.best_so_far else "statistical",
        may_halt_after=0 if oracle.may_halt else None,
    )
    return Scenario(
        setup=setup,
        make_oracle=make_oracle,
        claim=claim,
        parameters={
            name: value
            for name, value in shown.items()
            if type(value) in (int, float) and name not in ("rows", "queries", "query_rows")
        },
        guarantee=_guarantee(oracle, sized, request.confidence),
        trials=demo.trials,
        bound=sized.bound,
    )


def _size(oracle: OracleType, kind: Kind, request: Request, rows: int | None, k: int) -> _Sized:
    """The plan's oracle where there is a plan, and else the nearest thing to it."""
    tolerance, noise = request.tolerance or Fraction(oracle.demo.tolerance), request.noise
    spec = QuerySpec(kind, 1 - request.confidence)
    if noise and oracle.takes_sigma:
        rows = rows or default_sizes(request)[0]
    # On many rows, a convex oracle's least tolerance would take too many steps to play.
    keeps_tolerance = rows and (request.tolerance or kind.query is Query.CONVEX)
    imposed = (noise and not oracle.takes_sigma) or (oracle.sizing and keeps_tolerance)
    if oracle.serves(kind) and not (oracle.demo.rows or imposed):
        try:
            sizes = {"rows": rows, "tolerance": None if rows else tolerance, "queries": k}
            return _planned(
                kind, oracle=oracle.name, confidence=request.confidence, noise=noise, **sizes
            )
        except NoGuaranteeError:
            if not (oracle.sizing or oracle.rule_of_thumb):
                raise
    if oracle.sizing:
        parameters, error = size_oracle(spec, oracle, tolerance, k, rows, noise)
        bound = float_above(error) if error < 1 else None
        return _Sized(parameters, bound, f"method: tail-monitor, {OWN_THEOREM}")
    if not oracle.rule_of_thumb:
        return _guess_and_check(rows, tolerance, k, spec.beta)
    n = rows or default_sizes(request)[0]
    chosen = {oracle.noise: float(noise)} if oracle.noise and noise else {}
    return _Sized({"rows": n, **oracle.rule_of_thumb(n, k), **chosen})


@lru_cache(maxsize=32)  # every attack of one run gets the same plan
def _planned(kind: Kind, **question: Any) -> _Sized:
    options = {name: getattr(kind, name) for name in kind.options if name != "delta_n"}
    study = plan(kind=kind.name, **options, **question)
    basis = f"method: {study.method}{'' if study.published else f', {OWN_THEOREM}'}"
    bound = study.tolerance if study.tolerance < 1 else None
    return _Sized(dict(study.parameters), bound, basis, bound)


def _guess_and_check(rows: int | None, tolerance: Fraction, k: int, beta: Fraction) -> _Sized:
    """Its guarantee holds on any rows. More of them only put off its halt."""

    def lasts(n: int) -> bool:
        found = guess_and_check(n=n, k=k, beta=beta, failures=DISAGREEMENTS)
        return bool(found.parameters["tolerance"] <= tolerance)

    n = rows or least_count(lasts, limit=MAX_ROWS) or MAX_ROWS + 1
    parameters = {"rows": n, "tolerance": float(tolerance), "beta": float(beta)}
    return _Sized(parameters, float_above(tolerance), "Rogers et al. 2020")


def _require_within_limits(rows: int, parameters: dict[str, Any]) -> None:
    if rows > MAX_ROWS:
        raise ValueError(
            f"the guarantee needs more than {MAX_ROWS:,} rows, the limit of a simulation: "
            "ask for a wider tolerance or a lower confidence, or set the rows"
        )
    for name, (limit, what) in _WORK.items():
        if parameters.get(name, 0) > limit:
            raise ValueError(
                f"this tolerance needs {parameters[name]:,} {what} for an answer, and the limit "
                f"is {limit:,}: ask for a wider tolerance"
            )


def _guarantee(oracle: OracleType, sized: _Sized, confidence: Fraction) -> str:
    if oracle.demo.rows:
        return oracle.guarantee
    spent = privacy_spent(sized.parameters)
    privacy = f" Private, with {spent}." if spent else ""
    if sized.bound is None:
        return f"At these sizes nothing useful is proved about errors.{privacy}"
    return (
        f"With confidence {format_number(100 * confidence, 40)}%, every answer"
        f"{' before a halt' if oracle.may_halt else ''} has an error of at most "
        f"{format_number(as_decimal(sized.bound), 3)} on the population ({sized.basis}).{privacy}"
    )
