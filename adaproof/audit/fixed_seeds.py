"""Notice an oracle whose noise is the same in every game or process, and so can be subtracted."""

from fractions import Fraction
from functools import partial
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator

from adaproof.bench.game import AccuracyClaim
from adaproof.bench.runner import Runner
from adaproof.bench.targets import LoadedTarget, Refusal, read_verdict
from adaproof.reference.censor import Verdict
from adaproof.reference.queries import FiniteMinimizationQuery, SensitiveQuery

Transcript: TypeAlias = tuple[float | Refusal, ...]

GAMES = 32
_ON_IMPORT = (
    "a seed is fixed on import: two new processes gave the same noisy answers, so an analyst could "
    "subtract the noise. The audit reseeded it, but real use would not: remove the seed."
)
_QUERIES = 6
_TIED_CANDIDATES = 16
_ROUND_DENOMINATOR = 10**4
_AS_NUMBER: dict[Verdict, Any] = {Verdict.BOTTOM: 0, Verdict.TOP: 1, Verdict.STAR: Refusal("star")}


def replays_noise(runner: Runner, claim: AccuracyClaim) -> bool:
    """Whether new oracles all give the same noisy answers to one query, asked again and again."""
    games = runner.repeat(partial(_transcripts, claim), GAMES, chunk=GAMES // 2)
    first, *others = set().union(*games)
    runner.require_answers()
    return not others and _look_noisy(first, claim.kind)


def import_seed_notes(runner: Runner, claim: AccuracyClaim) -> list[str]:
    """A note if two new processes repeat each other's noise. It takes a target with a name."""
    played = runner.as_imported(partial(_transcripts, claim), GAMES // 2)
    repeated = played[0] if len(played) == 2 and played[0] == played[1] else []
    return [_ON_IMPORT] if any(_look_noisy(one, claim.kind) for one in repeated) else []


def _look_noisy(transcript: Transcript, kind: str) -> bool:
    """An oracle may be deterministic, as the Ladder is. Its answers then follow a plain rule."""
    answers = [answer for answer in transcript if not isinstance(answer, Refusal)]
    steps = np.diff(answers)
    if kind == "minimization":  # it may rotate among the ties
        return len(set(steps % _TIED_CANDIDATES)) > 1
    if kind == "censor":  # its cut may drift past the value
        return bool(np.count_nonzero(steps) > 1)
    return len(set(answers)) > 1 or not all(map(_is_round, answers))


def _is_round(answer: float) -> bool:
    return abs(Fraction(answer).limit_denominator(_ROUND_DENOMINATOR) - answer) < 1e-13


def _half_on_ones(rows: Any) -> Any:
    return (np.asarray(rows) == 1) / 2  # and 0 on the training row, so that a holdout must answer


def _undecided_query(claim: AccuracyClaim) -> Any:
    """A query on which only noise can move the answer."""
    n = claim.query_rows or claim.rows
    size = {"n": n, "sensitivity": 1 / n}
    match claim.kind:
        case "sensitive":
            return SensitiveQuery(lambda rows: _half_on_ones(rows).mean(), **size)
        case "minimization":
            return FiniteMinimizationQuery(lambda rows, theta: 0, range(_TIED_CANDIDATES), **size)
        case "censor":  # midway through the range in which either verdict is right
            return SensitiveQuery(lambda rows: 3 / 4 * claim.tolerance, **size)
    return _half_on_ones


def _transcripts(
    claim: AccuracyClaim, target: LoadedTarget, size: int, rng: Generator
) -> list[Transcript]:
    query, turns = _undecided_query(claim), range(min(claim.queries, _QUERIES))
    sample = np.ones(claim.rows, dtype=np.int64)

    def transcript() -> Transcript:
        if claim.kind == "censor":
            censor = target.oracle(sample, rng)
            return tuple(_AS_NUMBER[read_verdict(censor(query))] for _ in turns)
        ask = target.answerer(sample, rng)
        return tuple(ask(query) for _ in turns)

    return [transcript() for _ in range(size)]
