"""Check Thresholdout: its direction, budget, batches and inputs here, and its noise by other files.

The checks run in order, leaving out those that an earlier fault would confuse. The specification
leaves the budget nothing to chance, so there one game that breaks the rule is enough.
"""

import math
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np

from adaproof.audit.conformance.crossings import check_crossings
from adaproof.audit.conformance.noise import (
    DOWN,
    UP,
    FarAnswers,
    Pair,
    check_noise,
    far_answers,
    repeats_itself,
)
from adaproof.audit.conformance.session import Oracle, Session
from adaproof.audit.conformance.specifications import HIGH, LOW, Thresholdout
from adaproof.audit.fixed_seeds import import_seed_notes
from adaproof.bench.game import AccuracyClaim
from adaproof.bench.targets import Refusal
from adaproof.intervals.binomial import clopper_pearson_lower, clopper_pearson_upper

# Shares of the chance of a false alarm: two tests of fit, and at most five coarse tests.
_FIT_SHARE, _COARSE_SHARE = 0.45, 0.02
_COARSE_GAMES = 120
_OUT_OF_RANGE = (math.inf, -math.inf, 1e6, -1e6)
_BUDGET_GAMES = 4
_EXTRA_QUERIES = 20
_PATIENCE = 100  # answers in a row with no crossing
_UNLIMITED = 100  # crossings that stand for no budget, where the specification has none
_LARGE_BATCH = 256
_NO_SECOND_CROSSING = "whether the threshold is redrawn, which takes two crossings"


def planned_games(trials: int) -> int:
    return 3 * trials // 2 + 6 * max(_COARSE_GAMES, trials // 10) + 3 * _COARSE_GAMES


def check_thresholdout(session: Session, spec: Thresholdout) -> None:
    fine, coarse = _FIT_SHARE * session.error, _COARSE_SHARE * session.error
    found = far_answers(session)
    if _replays(found):
        session.differs("replayed-seed", "every new oracle gives the same noisy answers")
        session.notes.append("the other checks need fresh noise: remove the seed, and check again.")
        return

    upward, crosses = _check_sides(session, spec, found, coarse)
    far = UP if upward else DOWN
    noise = check_noise(session, spec, found, fine)
    allowed = _check_budget(session, spec, far)
    if crosses and _keeps_training_value(session, spec, coarse):
        counts_queries = "budget-counts-queries" in session.deviations
        runs = 1 if spec.budget == 1 or allowed < 2 else 2
        if counts_queries or (runs == 1 and allowed < math.inf):
            session.blind_spots.append(_NO_SECOND_CROSSING)
        if not counts_queries and "early-refusal" not in session.deviations:
            check_crossings(session, spec, upward=upward, runs=runs, noise=noise, error=fine)
    batches = _check_batches(session, spec, far, allowed)
    _check_integers(session, upward=upward, batches=batches, error=coarse)
    if not session.in_range_only:
        _check_out_of_range(session, spec, coarse)
    # Last, as it takes random streams for some targets only, which must not move the other checks.
    session.notes += import_seed_notes(session.runner, AccuracyClaim(spec.rows, 6, 1, None))
    session.blind_spots.append("a small error in the scale of a noise, or a fault in its far tails")


def _replays(found: FarAnswers) -> bool:
    """Whether all oracles gave the same answers, and some of those were noisy."""
    alike = all(games.count(games[0]) == len(games) for games in found.values())
    answers = {answer for games in found.values() for answer in games[0]}
    return alike and bool(answers - {0, LOW, HIGH, 1})


def _check_sides(
    session: Session, spec: Thresholdout, found: FarAnswers, error: float
) -> tuple[bool, bool]:
    """Return whether to go on with the holdout above the training value, and if it crosses."""
    hits = [sum(game[0] != pair[0] for game in found[pair] if game) for pair in (UP, DOWN)]
    games, usual = len(found[UP]), spec.comparison.crossing_probability(HIGH - LOW)
    rarest = clopper_pearson_upper(min(hits), games, error)
    if rarest >= usual / 2:
        return True, True
    if rarest >= clopper_pearson_lower(max(hits), games, error):
        session.differs("threshold", f"even a gap of {HIGH - LOW} seldom crosses the threshold")
        return True, False
    upward = hits[0] > hits[1]
    side = "above" if upward else "below"
    session.differs("direction", f"it notices only a holdout value {side} the training value")
    return upward, True


def _first(train: float, holdout: float, oracle: Oracle) -> float | Refusal:
    return oracle.values(train, holdout)


def _keeps_training_value(session: Session, spec: Thresholdout, error: float) -> bool:
    """Below the threshold, at least half of first answers are the training value itself."""
    answers = session.play(partial(_first, LOW, LOW + spec.threshold / 8), times=_COARSE_GAMES)
    if LOW in answers or clopper_pearson_upper(0, _COARSE_GAMES, error) >= 1 / 2:
        return True
    session.differs(
        "training-value", "a gap below the threshold never gets the training value back"
    )
    return False


@dataclass
class _Spending:
    """How one oracle spent its budget. It `resumed` if it answered again after a refusal."""

    crossings: int = 0
    answers: int = 0
    late: int = 0
    """Answers given when the budget was already spent."""
    refusal: Refusal | None = None
    resumed: bool = False


def _max_crossings(spec: Thresholdout) -> int:
    return _UNLIMITED if spec.budget is None else 2 * spec.budget + _EXTRA_QUERIES


def _spend(spec: Thresholdout, pairs: list[Pair], oracle: Oracle) -> _Spending:
    spending, quiet, asking = _Spending(), 0, cycle(pairs)
    while spending.crossings < _max_crossings(spec) and quiet < _PATIENCE:
        train, holdout = next(asking)
        if isinstance(answer := oracle.values(train, holdout), Refusal):
            spending.refusal = answer
            again = [oracle.values(*next(asking)) for _ in range(_EXTRA_QUERIES)]
            spending.resumed = not all(isinstance(answer, Refusal) for answer in again)
            break
        spending.answers += 1
        spending.late += spec.budget is not None and spending.crossings >= spec.budget
        spending.crossings += answer != train
        quiet = 0 if answer != train else quiet + 1
    return spending


def _check_budget(session: Session, spec: Thresholdout, far: Pair) -> float:
    """Return the crossings that the target really allows: infinity if it showed no limit."""
    near = far[0], far[0] + np.sign(far[1] - far[0]).item() * spec.threshold / 8
    direct = session.play(partial(_spend, spec, [far]), times=_BUDGET_GAMES)
    mixed = session.play(partial(_spend, spec, [near, near, far]), times=_BUDGET_GAMES)
    for game in direct + mixed:
        _judge(session, spec, game, counts_queries=len({g.answers for g in direct + mixed}) == 1)
    if all(game.crossings < (spec.budget or 0) and not game.refusal for game in direct):
        session.blind_spots.append(
            "the budget, as too few queries crossed the threshold to spend it"
        )
    allowed = max(game.crossings for game in direct)
    return math.inf if allowed >= _max_crossings(spec) else allowed


def _judge(session: Session, spec: Thresholdout, game: _Spending, counts_queries: bool) -> None:
    refused = f"refused ({game.refusal}) after {game.answers:,} answers"
    crossed = f"{game.crossings:,} crossings"
    if spec.budget is None:
        if game.refusal:
            session.differs("early-refusal", f"it {refused}, and the specification has no budget")
        return
    allowed = f"where the budget is {spec.budget:,}"
    if game.crossings >= _max_crossings(spec):
        session.differs("no-budget", f"it was still answering after {crossed}, {allowed}")
    elif game.refusal and game.crossings < spec.budget and counts_queries:
        account = f"it {refused}, with or without crossings, {allowed} crossings"
        session.differs("budget-counts-queries", account)
    elif game.refusal and game.crossings != spec.budget:
        session.differs("budget-edge", f"it refused ({game.refusal}) after {crossed}, {allowed}")
    elif game.late:
        session.differs("budget-edge", f"it went on answering after {crossed}, {allowed}")
    if game.resumed:
        session.differs("budget-refilled", "it refused, and then answered again")


def _batches(far: Pair, size: int, limit: int, oracle: Oracle) -> list[Any]:
    """Batches of answers, until one has no crossing or they hold more than `limit` crossings."""
    batches: list[Any] = []
    crossings = 0
    while crossings <= limit and (answers := oracle.batch(*far, size)) is not None:
        batches.append(answers)
        if not (crossed := _crossings(answers, far)):
            break
        crossings += crossed
    return batches


def _crossings(answers: Any, far: Pair) -> int:
    return int((~np.isnan(answers) & (answers != far[0])).sum())


def _check_batches(session: Session, spec: Thresholdout, far: Pair, allowed: float) -> bool:
    """Return whether the target takes batches at all."""
    limit = 0 if allowed == math.inf or spec.budget is None else max(int(allowed), spec.budget)
    takes_batches = False
    for size in (2, max(limit + _EXTRA_QUERIES, _LARGE_BATCH)):
        for batches in session.play(partial(_batches, far, size, limit), times=_BUDGET_GAMES):
            takes_batches |= bool(batches)
            if wrong := next((len(batch) for batch in batches if len(batch) != size), 0):
                session.differs("batch-size", f"a batch of {size:,} queries got {wrong:,} answers")
                continue
            crossings = sum(_crossings(batch, far) for batch in batches)
            if limit and crossings > limit:
                session.differs(
                    "batch-budget",
                    f"batches of {size:,} got {crossings:,} answers from the holdout, where the "
                    f"budget is {spec.budget:,}",
                )
            if batches and repeats_itself(batches[0][:_LARGE_BATCH], *far):
                session.differs("batch-noise-reused", "answers in one batch share their noise")
    if not takes_batches:
        session.blind_spots.append("a fault in batches, as the target answered none")
    return takes_batches


def _first_of_batch(train: float, holdout: float, oracle: Oracle) -> float | Refusal:
    answers = oracle.batch(train, holdout, 2)
    return Refusal("None") if answers is None else float(answers[0])


def _check_integers(session: Session, *, upward: bool, batches: bool, error: float) -> None:
    """The same values, as integers and as floats, must give identically distributed answers."""
    pairs = [(0, HIGH), (0, 1)] if upward else [(1, LOW), (1, 0)]
    cases = [(_first, pair) for pair in pairs]
    if batches:
        cases.append((_first_of_batch, pairs[0]))
    games, each = max(_COARSE_GAMES, session.trials // 10), error / (2 * len(cases))
    for script, (train, holdout) in cases:
        as_given = session.play(partial(script, train, holdout), times=games)
        as_floats = session.play(partial(script, float(train), float(holdout)), times=games)
        truncated = list(filter(_is_truncated_or_refused, as_given))
        usual = clopper_pearson_upper(sum(map(_is_truncated_or_refused, as_floats)), games, each)
        if clopper_pearson_lower(len(truncated), games, each) > usual:
            example = truncated[0]
            got = f"a refusal ({example})" if isinstance(example, Refusal) else f"{example:g}"
            given = f"the integer training value {train} and the holdout value {holdout}"
            session.differs("integer-inputs", f"{given} got {got}, and floats do not")
            return


def _is_truncated_or_refused(answer: float | Refusal) -> bool:
    return isinstance(answer, Refusal) or answer.is_integer()


def _check_out_of_range(session: Session, spec: Thresholdout, error: float) -> None:
    """Such a value may be refused, or replaced by any value in [0, 1] and answered as usual."""
    answers = {
        train: session.play(partial(_first, train, math.nan), times=_COARSE_GAMES)
        for train in (LOW, HIGH)
    }
    # Whatever stands in for NaN is this far from one of the two training values.
    stays = 1 - spec.comparison.crossing_probability((HIGH - LOW) / 2)
    kept = [given.count(train) for train, given in answers.items()]
    distinct = {answer for given in answers.values() for answer in given}
    if all(clopper_pearson_lower(kept, _COARSE_GAMES, error) > stays):
        session.differs("nan", "a NaN holdout value gets the training value, as if the two agreed")
    elif len(distinct) == 1 and isinstance(constant := distinct.pop(), float):
        session.differs("nan", f"a NaN holdout value gets the answer {constant:g}, with no noise")

    scripts = [partial(_first, LOW, value) for value in _OUT_OF_RANGE]
    for value, answer in zip(_OUT_OF_RANGE, session.play(*scripts), strict=True):
        if not isinstance(answer, Refusal) and abs(answer) > 1e5:
            account = f"the holdout value {value:g} gets the answer {answer:.3g}"
            session.differs("unbounded-values", f"{account}, so one row can outweigh any noise")
