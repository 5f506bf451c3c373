"""Check an implementation against a published algorithm, and report."""

from dataclasses import dataclass
from typing import Any, Unpack

from adaproof._checks import Number, read_count, read_flag
from adaproof._text import format_level
from adaproof.audit.conformance import ladder, thresholdout
from adaproof.audit.conformance.session import Session
from adaproof.audit.conformance.specifications import Ladder, Specification, read_specification
from adaproof.audit.reports import Replay, Report, Witness, error_rate
from adaproof.bench.runner import Runner, RunOptions
from adaproof.bench.targets import TargetLike
from adaproof.bench.verdict import Verdict


@dataclass(frozen=True, kw_only=True)
class ConformanceReport(Report):
    """The result of `audit_conformance`, or of a replay of its witness.

    Attributes
    ----------
    deviations
        The name of each difference from the specification, and what was seen.
    false_alarm_rate
        The chance, at most, that a faithful implementation is said to differ, provided that it
        refuses or clips values outside [0, 1] where those are tried. It covers the verdict. The
        names of differences in noise are those that fit best.
    games
        How many new oracles were questioned.
    """

    deviations: dict[str, str]
    false_alarm_rate: float
    games: int
    _specification: Specification
    _in_range_only: bool

    def _figures(self) -> dict[str, Any]:
        return {
            "specification": self._specification.to_json(),
            "deviations": dict(self.deviations),
            "false_alarm_rate": self.false_alarm_rate,
            "games": self.games,
        }

    def _summary(self) -> list[str]:
        if not self.deviations:
            return [f"Nothing found in {self.games:,} games against {self._specification}."]
        rate = format_level(self.false_alarm_rate, "up")
        chance = f"gets this verdict with probability at most {rate}"
        faithful = "A faithful implementation"
        if not self._in_range_only:  # the papers say nothing about such values
            faithful += " that also refuses or clips values outside [0, 1]"
        return [
            f"Differs from the specification: {self._specification}.",
            *(f"  {name}: {account}." for name, account in self.deviations.items()),
            f"{faithful} {chance if self.false_alarm_rate else 'never differs'}.",
            "Whether a guarantee breaks is for `audit privacy` and `audit accuracy` to test.",
        ]


def audit_conformance(
    target: TargetLike,
    specification: str = "thresholdout",
    *,
    threshold: Number | None = None,
    scale: Number | None = None,
    budget: Number | None = None,
    step: Number | None = None,
    higher_is_better: bool = False,
    rows: Number | None = None,
    in_range_only: bool = False,
    trials: Number = 6000,
    audit_confidence: Number = 0.95,
    **options: Unpack[RunOptions],
) -> ConformanceReport:
    """Name each way in which an implementation differs from Thresholdout or the Ladder.

    Parameters
    ----------
    target
        A result of `adapt` or `json_lines`, or `make_oracle(holdout)` with training rows of 0.
    specification
        "thresholdout", the proved algorithm, takes `threshold`, `scale` and `budget`. "science",
        the experiment's, takes `threshold` and `scale`. "ladder" takes `step`, and perhaps
        `higher_is_better`.
    rows
        The size of the holdout, for a target whose parameters depend on it.
    in_range_only
        Do not try NaN, or other values outside [0, 1].
    trials
        The new oracles on which Thresholdout's comparison is tested. Other checks add as many.
    **options
        `rng`, `jobs`, `cluster`, `timeout`, `ignore_prints` and `progress`.

    References
    ----------
    Dwork, Feldman, Hardt, Pitassi, Reingold and Roth, arXiv 1506.02629, and Science, 2015, for
    Thresholdout. Blum and Hardt, "The Ladder", 2015.

    Examples
    --------
    >>> from adaproof.audit import adapt
    >>> def board():
    ...     scores = []
    ...     return lambda score: scores.append(score) or min(scores)
    >>> report = audit_conformance(adapt(board, "score"), "ladder", step=0.02, in_range_only=True)
    >>> list(report.deviations)
    ['rounding', 'margin']
    """
    spec = read_specification(
        specification,
        threshold=threshold,
        scale=scale,
        budget=budget,
        step=step,
        higher_is_better=higher_is_better,
        rows=rows,
    )
    return _check(target, spec, bool(in_range_only), trials, error_rate(audit_confidence), options)


def read_witness(body: dict[str, Any]) -> Replay:
    spec, recorded = read_specification(**body["specification"]), _read_trials(body["trials"])
    in_range_only = read_flag(body["in_range_only"], "in_range_only")
    return lambda target, calls, error, options: _check(
        target, spec, in_range_only, calls or recorded, error, options
    )


def _read_trials(trials: Number) -> int:
    return read_count(trials, "trials", least=500, most=10**6)


def _check(
    target: TargetLike,
    spec: Specification,
    in_range_only: bool,
    trials: Number,
    error: float,
    options: RunOptions,
) -> ConformanceReport:
    trials = _read_trials(trials)
    planned = 2 * ladder.GAMES if isinstance(spec, Ladder) else thresholdout.planned_games(trials)
    with Runner(target, planned, **options) as runner:
        session = Session(runner, spec.rows, trials, error, in_range_only)
        if isinstance(spec, Ladder):
            ladder.check_ladder(session, spec)
            error = 0  # its checks are exact
        else:
            thresholdout.check_thresholdout(session, spec)

    if in_range_only:
        session.blind_spots.append("what it does with NaN, or other values outside [0, 1]")
    evidence = {
        "target": runner.target.name,
        "specification": spec.to_json(),
        "in_range_only": in_range_only,
        "trials": trials,
        "false_alarm_rate": error,
        "deviations": dict(session.deviations),
    }
    return ConformanceReport(
        verdict=Verdict.DEVIATION if session.deviations else Verdict.NOTHING_FOUND,
        witness=Witness("conformance", evidence) if session.deviations else None,
        blind_spots=(*session.blind_spots, "any use of the holdout that bypasses this interface"),
        notes=tuple(session.notes),
        deviations=session.deviations,
        false_alarm_rate=error,
        games=runner.calls,
        _specification=spec,
        _in_range_only=in_range_only,
    )
