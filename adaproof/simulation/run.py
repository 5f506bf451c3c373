"""Play an oracle against an analyst many times, and measure its errors."""

import math
import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from statistics import fmean
from typing import TYPE_CHECKING, Any

from adaproof._checks import (
    Number,
    read_choice,
    read_confidence,
    read_count,
    read_number,
    read_positive,
)
from adaproof._text import as_decimal
from adaproof.attacks.registry import ATTACKS
from adaproof.bench.game import MAX_ARRAY_ROWS, AccuracyClaim, Outcome, Results, play_games
from adaproof.bench.runner import TIMEOUT_SECONDS, Runner, RunOptions
from adaproof.bench.targets import Function, Target, TargetLike, as_target, parameters_of
from adaproof.catalogue import ORACLES
from adaproof.parallel import Progress
from adaproof.reference.randomness import Seed
from adaproof.simulation.our_oracles import scenario_for
from adaproof.simulation.result import Simulation
from adaproof.simulation.scenario import (
    MAX_ROWS,
    NoNoiseError,
    Request,
    Scenario,
    default_sizes,
    numbered_setup,
)

if TYPE_CHECKING:
    from adaproof.simulation.table_population import TablePopulation

_MAX_QUERIES = _MAX_TRIALS = 10**6
_MAX_CHUNKS = 200
_MAX_CELLS_UNSUITED = 5 * 10**7  # queries times distinct rows, for an attack that will hardly work
_FALSE_ALARM = 0.05
_ONLY_MEASURED = "These errors are measured, against {}. An attack that fails proves nothing."


def simulate(
    oracle: TargetLike,
    *,
    attack: str | None = None,
    rows: Number | None = None,
    queries: Number | None = None,
    tolerance: Number | None = None,
    confidence: Number = 0.95,
    noise: Number | None = None,
    data: Any = None,
    label: str | None = None,
    numbered_rows: bool = False,
    trials: Number | None = None,
    rng: Seed = None,
    jobs: int = 1,
    timeout: Number = TIMEOUT_SECONDS,
    progress: Progress | None = None,
) -> Simulation:
    """Measure an oracle's errors on a population whose true values are known.

    Each trial is the game of Figure 2 in Bassily, Smith, Steinke and Ullman (2015).

    Parameters
    ----------
    oracle
        A name from `adaproof.oracles()`. Or your own, as for the audits: `make_oracle(sample)`,
        its name as `file.py:name`, or a result of `adapt` or `json_lines`.
    attack
        The name of an attack, or "all" to play every one and report the worst.
    rows, queries, tolerance, trials
        Those left out are filled in by a small scenario that suits the oracle.
    confidence
        The level of the guarantee that is shown beside the errors.
    noise
        The standard deviation of Gaussian noise, or the scale of Laplace noise. Your own oracle
        gets it as the keyword `noise`.
    data
        A DataFrame, an array or the path of a CSV file, to treat as the population.
    label
        The column that the `tuning` analyst predicts: by default `label`, or else the first that
        is not `id`.
    numbered_rows
        Play on the rows 0, 1, 2, ..., as your own oracle always does, and never on fair signs.
    rng, jobs, timeout, progress
        A seed; a number of processes, which does not affect the result; the seconds allowed for
        one call of your own oracle; and a callback that is given the trials done and their total.

    Examples
    --------
    >>> run = simulate("empirical", attack="reconstruction", trials=2, rng=0)
    >>> run.failures, run.mean_last_error > 0.9
    (2, True)
    >>> exact = lambda sample: lambda query: query(sample).mean()
    >>> simulate(exact, attack="all", rows=100, queries=10, trials=3, rng=0).attack
    'digits'
    """
    read_tolerance = partial(read_number, low="1e-30", high=1, open_high=True)
    is_ours = isinstance(oracle, str) and not {":", "."} & set(oracle)
    target = None if is_ours else as_target(oracle)
    request = Request(
        oracle=read_choice(oracle, "oracle", ORACLES) if target is None else target.name,
        attack=None if attack is None else read_choice(attack, "attack", [*ATTACKS, "all"]),
        rows=None if rows is None else read_count(rows, "rows", most=MAX_ROWS),
        queries=None if queries is None else read_count(queries, "queries", most=_MAX_QUERIES),
        tolerance=None if tolerance is None else read_tolerance(tolerance, "tolerance"),
        confidence=read_confidence(confidence),
        noise=None if noise is None else read_positive(noise, "noise"),
        table=None if data is None else _table_population(data),
        label=label,
        numbered_rows=numbered_rows,
    )
    wanted = None if trials is None else read_count(trials, "trials", most=_MAX_TRIALS)
    options = RunOptions(rng=rng, jobs=jobs, timeout=timeout, ignore_prints=True)
    if target is None:
        make_scenario = partial(scenario_for, ORACLES[request.oracle])
    else:
        if request.noise is not None:
            target = target.adapted(partial(_with_noise, float(request.noise)))
        make_scenario = partial(_users_scenario, target)

    scenarios, skipped = _scenarios(request, make_scenario)
    runs = []
    for number, scenario in enumerate(scenarios):
        options["progress"] = share_of(progress, number, len(scenarios))
        outcomes = _play_trials(scenario, wanted or scenario.trials, options)
        runs.append(_summary(request, scenario, outcomes, _FALSE_ALARM / len(scenarios)))
    if request.attack != "all":
        against = "one analyst" + (" (see --attack all)" if runs[0].attack in ATTACKS else "")
        return replace(runs[0], notes=(*runs[0].notes, _ONLY_MEASURED.format(against)))
    runs.sort(key=lambda run: (run.failures, run.mean_worst_error or 0), reverse=True)
    notes = (*runs[0].notes, *skipped, _ONLY_MEASURED.format("these analysts"))
    return replace(runs[0], notes=notes, attacks=tuple(runs))


def share_of(progress: Progress | None, part: int, parts: int) -> Progress | None:
    """The callback for one of several equal parts of the work."""
    return progress and (lambda done, total: progress(part * total + done, parts * total))


def _scenarios(
    request: Request, make_scenario: Callable[[Request], Scenario]
) -> tuple[list[Scenario], list[str]]:
    """The games to play, and a note for each attack that is left out."""
    if request.attack != "all":
        return [make_scenario(request)], []
    usual = make_scenario(replace(request, attack=None, label=None)).claim
    n, k = usual.rows, usual.queries
    sized = replace(request, rows=n, queries=k, tolerance=as_decimal(usual.tolerance))
    scenarios, skipped = [], []
    for name, attack in ATTACKS.items():
        label = request.label if name == "tuning" else None
        try:
            if (
                not attack.suits(n, k, "statistical")
                and attack.domain(n, k) * k > _MAX_CELLS_UNSUITED
            ):
                raise ValueError("it is slow and weak at this size, so it runs only when named")
            for repeats in attack.repeats(k):
                variant = replace(sized, attack=name, label=label, repeats=repeats)
                scenarios.append(make_scenario(variant))
        except ValueError as error:
            if not scenarios or label is not None:  # the request is at fault, and not the attack
                raise
            skipped.append(f"The {name} attack was not played: {error}.")
    return scenarios, skipped


def _users_scenario(target: Target, request: Request) -> Scenario:
    rows, queries = default_sizes(request)
    read_count(rows, "rows", most=MAX_ARRAY_ROWS, fix="your own oracle gets them as an array")
    return Scenario(
        numbered_setup(request, rows=rows, queries=queries, counts=False),
        target,
        AccuracyClaim(rows, queries, float(request.tolerance or 0.1), float(request.confidence)),
        {} if request.noise is None else {"noise": float(request.noise)},
        "None is known for your own oracle.",
    )


def _with_noise(noise: float, make_oracle: Function) -> Function:
    if "noise" not in parameters_of(make_oracle):
        raise NoNoiseError(
            "your oracle takes no keyword `noise`, or --shape, --method or --arguments hides it: "
            "write make_oracle(sample, rng, noise) and use none of those, or leave the noise out"
        )
    return partial(make_oracle, noise=noise)


def _play_trials(scenario: Scenario, trials: int, options: RunOptions) -> list[Outcome]:
    target = make_oracle = scenario.make_oracle
    if callable(make_oracle):
        target = Target("our oracle", lambda: make_oracle, native=True)
    work = partial(play_games, scenario.claim, scenario.setup)
    with Runner(target, trials, **options) as runner:
        return list(chain(*runner.repeat(work, trials, chunk=math.ceil(trials / _MAX_CHUNKS))))


def _summary(
    request: Request, scenario: Scenario, games: list[Outcome], error: float
) -> Simulation:
    claim, setup, results = scenario.claim, scenario.setup, Results(scenario.claim, games)
    finding = results.finding(None, error)
    last_errors = [outcome.last_error for outcome in games if outcome.answered]
    notes = [*setup.notes, *results.refusal_note()]
    notes += [f"In the first, {game.account}." for game in games if game.refused][:1]
    if finding.violation and request.tolerance is None:
        notes.append(
            f"The verdict is on the default tolerance, {claim.tolerance:g}: give --tolerance to "
            "test a claim of your own."
        )
    return Simulation(
        oracle=request.oracle,
        attack=setup.attack,
        population=setup.description,
        parameters=scenario.parameters,
        rows=claim.rows,
        queries=claim.queries,
        tolerance=claim.tolerance,
        trials=finding.runs,
        failures=results.failures,
        mean_worst_error=results.mean("finite_error") if last_errors else None,
        mean_last_error=fmean(last_errors) if last_errors else None,
        answered=results.answered_share,
        guarantee=scenario.guarantee,
        may_halt=claim.may_halt_after is not None,
        notes=tuple(notes),
        repeats=setup.repeats,
        confidence=float(request.confidence),
        error_quantile=finding.worst,
        bound=scenario.bound,
        verdict=finding.verdict,
        trials_to_decide=finding.runs_to_decide,
    )


def _table_population(data: Any) -> "TablePopulation":
    # These load pandas, which runs without data do not need.
    from adaproof.simulation.table_population import TablePopulation
    from adaproof.tables import read_table

    return TablePopulation(read_table(data) if isinstance(data, str | os.PathLike) else data)
