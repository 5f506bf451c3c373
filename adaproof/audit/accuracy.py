"""Attack an oracle, and test its claim of accuracy on the population."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from itertools import chain, product
from typing import Any, Unpack

import numpy as np
from numpy.random import Generator

from adaproof._checks import Number, read_choice, read_confidence, read_count, read_number
from adaproof._text import float_below
from adaproof.attacks.censors import CensorAttack
from adaproof.attacks.programs import Program, mutated, random_program
from adaproof.attacks.registry import (
    ATTACKS,
    NUMERIC_KINDS,
    Adversary,
    NamedAttack,
    known_adversaries,
    query_kind,
)
from adaproof.audit.fixed_seeds import GAMES, import_seed_notes, replays_noise
from adaproof.audit.reports import Replay, Report, Witness, error_rate, rounded_down
from adaproof.bench.game import (
    MAX_ARRAY_ROWS,
    REFUSAL_ERROR,
    AccuracyClaim,
    Outcome,
    Results,
    play_games,
)
from adaproof.bench.runner import Runner, RunOptions
from adaproof.bench.search import successive_halving
from adaproof.bench.targets import SHARED_STATE, TargetError, TargetLike
from adaproof.bench.verdict import Verdict
from adaproof.intervals.binomial import clopper_pearson_lower
from adaproof.parallel import chunk_sizes

_TYPES: dict[str, Any] = {"attack": NamedAttack, "censor-attack": CensorAttack, "program": Program}
_KINDS = (*NUMERIC_KINDS, "sensitive", "minimization", "censor")
_MAX_QUERIES, _MAX_TRIALS = 10**5, 10**6
_FIRST_ROUND, _MUTANTS = 23, 5
_ROUNDS = ((_FIRST_ROUND, 60), (10, 30), (3, 10))  # adversaries, and trials for each of their games
_QUERIES_PER_CHUNK, _MAX_GAMES_PER_CHUNK = 10_000, 25
_ONE_SEED = "the target replays one seed: new oracles gave the same noisy answers"


@dataclass(frozen=True, kw_only=True)
class AccuracyReport(Report):
    """The result of `audit_accuracy`, or of a replay of its witness.

    Attributes
    ----------
    tolerance_lower_bound
        No smaller tolerance can be claimed, at the audit's confidence. None for a censor.
    failure_rate_lower_bound
        A lower confidence bound on the chance that a game fails. None for a mean error.
    trials, failures, games
        The fresh games that were judged, those that failed, and all games with the search's.
    mean_worst_error, mean_overfitting, mean_noise
        Means over the trials of a game's largest distance: of answers from the population, of the
        sample from the population, and of answers from the sample. None where undefined.
    answered_share
        The share of queries that were answered. All that follow a refusal count as unanswered.
    inconclusive, trials_to_decide
        Whether the games were worse than claimed, but too few to show it; and then about how many
        would decide. The verdict is still "nothing found".
    """

    tolerance_lower_bound: float | None
    failure_rate_lower_bound: float | None
    trials: int
    failures: int
    games: int
    mean_worst_error: float | None
    mean_overfitting: float | None
    mean_noise: float | None
    answered_share: float
    adversary: str
    audit_confidence: float
    inconclusive: bool
    trials_to_decide: int | None
    _claim: AccuracyClaim
    _remark: str

    def _figures(self) -> dict[str, Any]:
        names = (name for name in AccuracyReport.__annotations__ if not name.startswith("_"))
        return {**{name: getattr(self, name) for name in names}, **asdict(self._claim)}

    def _summary(self) -> list[str]:
        verdict = Verdict.INCONCLUSIVE if self.inconclusive else self.verdict
        lines = [
            f"{verdict.capitalize()} in {self.trials:,} fresh games. The claim: {self._claim}.",
            f"Adversary: {self.adversary}.",
            self._bound(),
        ]
        if self.violation or self.inconclusive:
            lines.append(self._remark)
        parts = {
            "Largest error in a game, on average": self.mean_worst_error,
            "  overfitting (sample against population)": self.mean_overfitting,
            "  noise (answer against sample)": self.mean_noise,
        }
        for name, value in parts.items():
            if value is not None:
                shown = name if self.mean_worst_error is not None else name.strip().capitalize()
                lines.append(f"{shown}: {value:.4f}")
        return [*lines, f"Queries answered: {rounded_down(100 * self.answered_share, 1)}%"]

    def _bound(self) -> str:
        sure = f"With {100 * self.audit_confidence:.12g}% confidence,"
        tolerance = rounded_down(self.tolerance_lower_bound or 0)
        if self.failure_rate_lower_bound is None:
            return f"{sure} the mean of the largest error is at least {tolerance}."
        bound = f"the true tolerance is at least {tolerance}"
        if self.tolerance_lower_bound is None or self.tolerance_lower_bound >= 1 - 1e-9:
            rate = rounded_down(self.failure_rate_lower_bound)
            bound = f"a game fails with probability at least {rate}"
        return f"{self.failures:,} of the games failed. {sure} {bound}."


def audit_accuracy(
    target: TargetLike,
    *,
    rows: Number,
    queries: Number,
    tolerance: Number,
    confidence: Number | None = None,
    mean_error: bool = False,
    kind: str = "statistical",
    query_rows: Number | None = None,
    may_halt_after: Number | None = None,
    tops: Number | None = None,
    attack: str | None = None,
    trials: Number = 200,
    audit_confidence: Number = 0.95,
    **options: Unpack[RunOptions],
) -> AccuracyReport:
    """Try to refute that every answer is within `tolerance` of the population's value.

    Parameters
    ----------
    target
        `make_oracle(sample)`, its name as `file.py:name`, or a result of `adapt` or `json_lines`.
    rows, queries, tolerance
        The claim: on a sample of so many rows, no answer to so many queries has a larger error.
    confidence, mean_error
        The claim holds with this probability, 0.95 by default; or else, with `mean_error`, it
        bounds the mean of a game's largest error.
    kind
        "statistical", "sensitive" or "minimization" queries; "lowest" or "highest" for a
        leaderboard, which answers with the best value so far; or "censor" for Definition 3.5.
    query_rows
        The rows on which a sensitive or minimization query is defined, if not all of them.
    may_halt_after
        The claim's halting rule: the oracle may stop once it has given this many answers.
        Otherwise a refusal, NaN or infinity fails the game.
    tops
        For a censor, how many times it says top before it says only star.
    attack
        One of the attacks that `simulate` takes. By default, the search tries all that suit the
        claim, and generated programs.
    trials, audit_confidence
        The fresh games to judge, and one minus the chance of a false alarm. The search plays
        about as many games before them.
    **options
        `rng`, `jobs`, `cluster`, `timeout`, `ignore_prints` and `progress`.

    References
    ----------
    Bassily, Smith, Steinke and Ullman (2015): the game is their Figure 2, and the claims are their
    Definitions 2.1, 2.2 and 3.5.

    Examples
    --------
    >>> def exact(sample):
    ...     return lambda query: query(sample).mean()
    >>> report = audit_accuracy(exact, rows=200, queries=20, tolerance=0.2, trials=20, rng=0)
    >>> report.violation, report.mean_overfitting > 0.2, report.mean_noise < 1e-9
    (True, True, True)
    """
    if mean_error and confidence is not None:
        raise ValueError("a claim has a confidence or is of mean error: leave one of them out")
    level = 0.95 if confidence is None and not mean_error else confidence
    claim = _read_claim(rows, queries, tolerance, level, kind, query_rows, may_halt_after, tops)
    name = "all" if attack is None else read_choice(attack, "attack", ["all", *ATTACKS])
    error = error_rate(audit_confidence)
    trials = _read_trials(claim, trials, error)
    schedule = [(size, max(1, trials // share)) for size, share in _ROUNDS]
    planned = GAMES + sum(size * games for size, games in schedule) + trials
    with Runner(target, planned, **options) as runner:
        starts = _first_round(claim, runner.rng, name)
        audit = _Audit(runner, claim)
        adversary, tried = audit.search(starts, schedule, mutates=name == "all")
        unseen = f"an adversary stronger than the {tried} that were tried"
        return audit.judge(adversary, trials, error, unseen)


def read_witness(body: dict[str, Any]) -> Replay:
    claim, fields = _read_claim(**body["claim"]), {**body["adversary"]}
    kind = _TYPES[fields.pop("type")]
    adversary = Program.from_json(fields) if kind is Program else kind(**fields)
    if adversary.kind != query_kind(claim.kind):
        raise ValueError(
            f"its adversary asks {adversary.kind} queries, but its kind is {claim.kind}"
        )
    recorded = read_count(body["trials"], "trials")

    def run(target: TargetLike, calls: int | None, error: float, options: RunOptions) -> Report:
        trials = _read_trials(claim, calls or recorded, error)
        with Runner(target, GAMES + trials, **options) as runner:
            unseen = "any adversary but the witness's own: a replay does not search, so audit again"
            return _Audit(runner, claim).judge(adversary, trials, error, unseen)

    return run


def _read_claim(
    rows: Number,
    queries: Number,
    tolerance: Number,
    confidence: Number | None,
    kind: str,
    query_rows: Number | None,
    may_halt_after: Number | None,
    tops: Number | None,
) -> AccuracyClaim:
    read_size = partial(
        read_count, most=MAX_ARRAY_ROWS, fix="audit the same code at a smaller size"
    )
    n, kind = read_size(rows, "rows"), read_choice(kind, "kind", _KINDS)
    per_query = n if query_rows is None else read_size(query_rows, "query rows")
    if per_query != n and kind not in ("sensitive", "minimization"):
        raise ValueError("query rows apply only to sensitive and minimization queries")
    if (kind == "censor") != (tops is not None):
        raise ValueError("tops, the c of Definition 3.5, and the kind censor go together")
    if kind == "censor" and (confidence is None or may_halt_after is not None):
        raise ValueError("a censor's claim has a confidence, and tops is its only halting rule")
    return AccuracyClaim(
        n,
        read_size(queries, "queries", most=_MAX_QUERIES),
        float(read_number(tolerance, "tolerance", "1e-300", 1, open_high=True)),
        None if confidence is None else float_below(read_confidence(confidence, any_level=True)),
        kind,
        per_query,
        None if may_halt_after is None else read_count(may_halt_after, "may halt after"),
        None if tops is None else read_count(tops, "tops"),
    )


def _read_trials(claim: AccuracyClaim, trials: Number, error: float) -> int:
    number = read_count(trials, "trials", most=_MAX_TRIALS)
    fix = "trials: raise the trials, or lower the audit's confidence"
    claim.bound.require_power(number, error, REFUSAL_ERROR, fix)
    return number


def _first_round(claim: AccuracyClaim, rng: Generator, attack: str = "all") -> list[Adversary]:
    """The known attacks and, unless one is named, random programs in the places that are left."""
    k, kind = claim.queries, query_kind(claim.kind)
    known = known_adversaries(claim.rows, k, claim.kind, attack)
    places = _FIRST_ROUND - len(known) if attack == "all" and kind != "censor" else 0
    return [*known, *(random_program(k=k, kind=kind, rng=rng) for _ in range(places))]


class _Audit:
    """The games of one audit or replay. The first ones look for a fixed seed."""

    def __init__(self, runner: Runner, claim: AccuracyClaim) -> None:
        self._runner, self._claim = runner, claim
        self._one_seed = replays_noise(runner, claim)

    def search(
        self, starts: Sequence[Adversary], schedule: Sequence[tuple[int, int]], mutates: bool
    ) -> tuple[Adversary, int]:
        """The strongest adversary, and how many were tried. Nothing seen here is evidence."""
        games: dict[Adversary, list[Outcome]] = {adversary: [] for adversary in starts}
        claim, rng = self._claim, self._runner.rng

        def score(field: Sequence[Adversary], each: int) -> list[tuple[float, ...]]:
            for adversary, outcomes in zip(field, self._play(field, each), strict=True):
                games.setdefault(adversary, []).extend(outcomes)
            return [Results(claim, games[adversary]).strength for adversary in field]

        def mutate(ranked: Sequence[Adversary]) -> list[Adversary]:
            best = [one for one in ranked if mutates and isinstance(one, Program)][:1]
            return [mutated(parent, k=claim.queries, rng=rng) for parent in best * _MUTANTS]

        rounds = [(len(starts), schedule[0][1]), *schedule[1:]]
        return successive_halving(starts, score, rounds, mutate)[0], len(games)

    def judge(self, adversary: Adversary, trials: int, error: float, unseen: str) -> AccuracyReport:
        """The only step on which validity rests: the adversary is fixed before these games."""
        runner, claim = self._runner, self._claim
        results = Results(claim, *self._play([adversary], trials))
        if not results.answered_share and not self._still_answers():
            raise TargetError(SHARED_STATE)
        finding = results.finding(adversary, error)
        if self._one_seed and not finding.violation:
            raise TargetError(f"{_ONE_SEED}. No verdict is possible: remove any fixed seed")

        example = max(results.outcomes, key=lambda outcome: outcome.error).account
        stored = adversary.to_json() if isinstance(adversary, Program) else asdict(adversary)
        (type_name,) = (name for name, kind in _TYPES.items() if isinstance(adversary, kind))
        evidence = {
            "target": runner.target.name,
            "claim": asdict(claim),
            "adversary": {"type": type_name, **stored},
            "trials": trials,
            "failures": results.failures,
            "false_alarm_rate": error,
            "example": example,
        }
        hint = "" if claim.may_halt_after else " If the claim lets it halt, give --may-halt-after."
        notes = [f"{_ONE_SEED}."] if self._one_seed else import_seed_notes(runner, claim)
        failure_rate = float(clopper_pearson_lower(results.failures, trials, error))
        numeric, splits = claim.kind != "censor", claim.query_rows == claim.rows
        return AccuracyReport(
            verdict=Verdict.VIOLATION if finding.violation else Verdict.NOTHING_FOUND,
            witness=Witness("accuracy", evidence) if finding.violation else None,
            blind_spots=(unseen, *_blind_spots(claim, trials, error)),
            notes=(*notes, *(note + hint for note in results.refusal_note())),
            tolerance_lower_bound=finding.shown if numeric else None,
            failure_rate_lower_bound=None if claim.confidence is None else failure_rate,
            trials=trials,
            failures=results.failures,
            games=runner.calls,
            mean_worst_error=results.mean("finite_error") if numeric else None,
            mean_overfitting=results.mean("overfitting") if splits else None,
            mean_noise=results.mean("noise") if splits and numeric else None,
            answered_share=results.answered_share,
            adversary=str(adversary),
            audit_confidence=1 - error,
            inconclusive=finding.inconclusive,
            trials_to_decide=finding.runs_to_decide,
            _claim=claim,
            _remark=f"In one game, {example}." if finding.violation else finding.advice("trials"),
        )

    def _play(self, field: Sequence[Adversary], each: int) -> list[list[Outcome]]:
        """`each` new games for every adversary."""
        chunk = min(max(_QUERIES_PER_CHUNK // self._claim.queries, 1), _MAX_GAMES_PER_CHUNK)
        works = [partial(play_games, self._claim, adversary, diagnose=True) for adversary in field]
        played = list(chain(*self._runner.map(list(product(works, chunk_sizes(each, chunk))))))
        self._runner.require_answers()
        return [played[start : start + each] for start in range(0, len(played), each)]

    def _still_answers(self) -> bool:
        """Tell a target that refuses one adversary's queries from one that has stopped for good."""
        before = self._runner.tally.answers
        self._play(_first_round(self._claim, self._runner.rng), 1)
        return self._runner.tally.answers > before


def _blind_spots(claim: AccuracyClaim, trials: int, error: float) -> list[str]:
    spots = ["a failure that needs another population: rows here are whole numbers below 65,536"]
    if (beta := claim.bound.beta) is None:
        spots.append(f"large errors that occur in fewer than about 1 in {trials:,} games")
    else:
        bounds = clopper_pearson_lower(np.arange(trials + 1), trials, error)
        needed = int(np.argmax(bounds > beta))
        spots.append(
            f"a failure rate below about {needed / trials:.2g}: "
            f"it takes {needed:,} failed games of {trials:,} to refute the claim"
        )
    if claim.may_halt_after is not None:
        spots.append(f"whether a halt after {claim.may_halt_after:,} answers was justified")
    if claim.kind in ("minimization", "censor"):
        spots.append("noise that is the same in every game, unless it shows in how ties are broken")
    return spots
