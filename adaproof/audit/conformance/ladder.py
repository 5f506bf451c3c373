"""Check a Ladder, which is deterministic, and name its faults by the variant that it matches."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator

from adaproof.audit.conformance.session import Oracle, Session
from adaproof.audit.conformance.specifications import Ladder
from adaproof.bench.shapes import ValuePair
from adaproof.bench.targets import Refusal, as_number

GAMES, SUBMISSIONS = 40, 24
Answers = list[float | Refusal]
_TOLERANCE = 1e-6  # wide enough for 32-bit floats
_ROUNDINGS = ("nearest", "none", "down", "up", *range(1, 6))


@dataclass(frozen=True)
class _Variant:
    """A Ladder, perhaps faulty. With the claimed step and sign, the defaults are the specification.

    `sign` is 1 if lower scores are better, and -1 if higher ones are.
    """

    step: float
    sign: int
    complement: bool = False
    rounding: str | int = "nearest"
    margin: float = 1
    remembers_rounded: bool = True
    repeats_best: bool = True
    starts_open: bool = True

    def answers(self, scores: Sequence[float]) -> Iterator[float]:
        best = math.inf if self.starts_open else max(self.sign, 0)
        shown = self.sign * best
        for given in scores:
            score = 1 - given if self.complement else given
            improves = self.sign * score < best - self.margin * self.step
            if improves:
                shown = self._rounded(score)
                best = self.sign * (shown if self.remembers_rounded else score)
            yield shown if improves or self.repeats_best else self._rounded(score)

    def _rounded(self, score: float) -> float:
        if isinstance(self.rounding, int):
            return round(score, self.rounding)
        whole: Any = {"nearest": round, "down": math.floor, "up": math.ceil}.get(self.rounding)
        return score if whole is None else self.step * whole(score / self.step)

    def changes(self, other: "_Variant") -> list[str]:
        return [name for name, value in vars(self).items() if value != getattr(other, name)]

    def matches(self, scores: Sequence[float], answers: Answers) -> bool:
        return all(map(_close, self.answers(scores), answers))


def _close(expected: float, answer: float | Refusal) -> bool:
    return not isinstance(answer, Refusal) and abs(answer - expected) <= _TOLERANCE


def _scores(spec: Ladder, expected: _Variant, rng: Generator) -> list[float]:
    """Scores around the margin of the best so far, and none so near a tie that floats matter."""
    scores: list[float] = []
    worst = (1 + expected.sign) / 2
    best = worst - expected.sign * rng.choice([0, rng.random() / 2])
    for _ in range(10 * SUBMISSIONS):
        wanted = best + expected.sign * spec.step * rng.uniform(-2.5, 1)
        score = round(wanted * spec.rows) / spec.rows
        half_steps = 2 * score / spec.step
        if len(scores) == SUBMISSIONS:
            break
        if 0 < score < 1 and abs(half_steps - round(half_steps)) * spec.step > 2 * _TOLERANCE:
            scores.append(score)
            *_, best = expected.answers(scores)
    return scores


def _query(score: float, rows: int) -> Any:
    """1 on this share of the holdout, whose rows are 1 to n."""
    return partial(np.greater_equal, round(score * rows))


def _submit(queries: Sequence[Any], oracle: Oracle) -> Answers:
    return [as_number(oracle.ask(query)) for query in queries]


def check_ladder(session: Session, spec: Ladder) -> None:
    expected = _Variant(spec.step, -1 if spec.higher_is_better else 1)
    plans = [plan for _ in range(GAMES) if (plan := _scores(spec, expected, session.runner.rng))]
    scripts = [partial(_submit, [_query(score, spec.rows) for score in plan]) for plan in plans]
    played, again = session.play(*scripts), session.play(*scripts)
    session.require_fresh_oracles(fmean(not isinstance(game[0], Refusal) for game in played))

    games = list(zip(plans, played, strict=True))
    if refusals := [answer for game in played for answer in game if isinstance(answer, Refusal)]:
        account = f"it refused ({refusals[0]}) within {SUBMISSIONS} submissions"
        session.differs("early-refusal", account)
    elif played != again:
        session.differs(
            "not-deterministic", "two new boards gave the same scores different answers"
        )
    elif wrong := next((game for game in games if not expected.matches(*game)), None):
        _name_deviations(session, expected, games)
        session.notes.append(_example(expected, *wrong))
    _check_inputs(session)
    session.blind_spots.append(f"a fault on exact ties, or after {SUBMISSIONS} submissions")


def _example(expected: _Variant, scores: Sequence[float], answers: Answers) -> str:
    pairs = list(zip(expected.answers(scores), answers, strict=True))
    turn = next(turn for turn, pair in enumerate(pairs) if not _close(*pair))
    before = f" when the best was {pairs[turn - 1][0]:.6g}" if turn else " as the first"
    return (
        f"the score {scores[turn]:.6g}{before} got the answer {pairs[turn][1]:.6g}, "
        f"and the specification gives {pairs[turn][0]:.6g}."
    )


def _name_deviations(
    session: Session, expected: _Variant, games: Sequence[tuple[list[float], Answers]]
) -> None:
    levels = np.unique(np.clip([a for _, answers in games for a in answers], -1, 2).round(9))
    steps = {expected.step, float(np.diff(levels).min(initial=1).round(9))}
    both = (True, False)
    variants = (
        _Variant(*choice)
        for choice in product(steps, (1, -1), both, _ROUNDINGS, (1, 0, 0.5, 2), both, both, both)
    )
    matching = [one for one in variants if all(one.matches(*game) for game in games)]
    if not matching:
        session.differs(
            "update-rule", "its answers match no variant of the Ladder that is known here"
        )
        return
    found = min(matching, key=lambda one: (len(one.changes(expected)), one.step != expected.step))
    if found.complement:  # the sign then follows from it
        found = replace(found, sign=expected.sign)
    rounds = {"none": "not rounded", "down": "rounded down", "up": "rounded up"}
    accounts = {
        "step": ("step", f"its step is {found.step:g}"),
        "sign": ("direction", f"it keeps the {'lowest' if found.sign > 0 else 'highest'} score"),
        "complement": ("direction", "it reports one minus the score"),
        "rounding": (
            "rounding",
            f"scores are {rounds.get(str(found.rounding), f'rounded to {found.rounding} decimals')}"
            ", where the specification takes the nearest multiple of the step",
        ),
        "margin": ("margin", f"a score must improve by {found.margin:g} steps, and not by 1"),
        "remembers_rounded": ("unrounded-best", "it compares scores with the unrounded best"),
        "repeats_best": (
            "rejected-score-shown",
            "it shows scores that did not improve on the best",
        ),
        "starts_open": ("first-score", "the first score must beat the worst possible by a step"),
    }
    for change in found.changes(expected):
        session.differs(*accounts[change])


def _check_inputs(session: Session) -> None:
    def answers(*queries: Any) -> Answers:
        return session.play(partial(_submit, queries))[0]

    low, high = _query(0.37, session.rows), _query(0.63, session.rows)
    for end in () if "not-deterministic" in session.deviations else (0, 1):
        whole, real = ValuePair(end, end), ValuePair(float(end), float(end))
        if answers(whole, low) != answers(real, low):
            session.differs(
                "integer-inputs", f"the first score {end} has another effect than {end}.0"
            )
    for value in () if session.in_range_only else (math.nan, 1e6, -1e6):
        invalid = ValuePair(value, value)
        for *_, last in (answers(invalid, low), answers(high, invalid, low)):
            if isinstance(last, Refusal) or abs(last) > 2:
                name = "nan" if math.isnan(value) else "unbounded-values"
                session.differs(name, f"after the score {value:g}, the score 0.37 gets {last}")
