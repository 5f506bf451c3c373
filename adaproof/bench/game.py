"""The accuracy game of Figure 2 against anyone's oracle or censor, scored as it is played.

There is one rule for refusals. A refusal ends the game, and unless the claim lets the oracle halt
there, the game's error is infinite. Where a finite figure is needed it counts as 1, the range.
A censor's refusal is its star, which it must say from its last top on, and never before.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import numpy as np
from numpy.random import Generator

from adaproof._text import as_decimal, float_above
from adaproof.attacks.censors import CensorAttack
from adaproof.attacks.registry import Adversary, AttackSetup
from adaproof.bench.targets import LoadedTarget, Refusal, read_verdict
from adaproof.bench.verdict import Bound, Finding
from adaproof.reference.censor import Verdict
from adaproof.reference.games import rounds
from adaproof.reference.queries import MinimizationQuery, Query, as_query
from adaproof.reference.samples import Counts

MAX_ARRAY_ROWS = 10**7
"""In the array that a user's oracle is given."""
REFUSAL_ERROR = 1.0
_ROUNDING = 1e-12  # true values are sums of floats, so an excess this small does not count


@dataclass(frozen=True)
class AccuracyClaim:
    """Definition 2.1; or 2.2 if `confidence` is None; or 3.5 if the kind is "censor".

    The fields are the parameters of `audit_accuracy`.
    """

    rows: int
    queries: int
    tolerance: float
    confidence: float | None
    kind: str = "statistical"
    query_rows: int | None = None
    may_halt_after: int | None = None
    tops: int | None = None

    @property
    def bound(self) -> Bound:
        if self.confidence is None:
            return Bound(self.tolerance)
        return Bound(self.tolerance, beta=float_above(1 - as_decimal(self.confidence)))

    def __str__(self) -> str:
        size = f"{self.queries:,} queries on {self.rows:,} rows"
        if self.confidence is None:
            return f"over {size}, the largest error is at most {self.tolerance:g} on average"
        promise = f"every answer is within {self.tolerance:g}"
        if self.kind == "censor":
            promise = f"every verdict is sound at threshold {self.tolerance:g} and c = {self.tops}"
        return f"over {size}, {promise} with probability {self.confidence:.12g}"


@dataclass
class Outcome:
    """One game's largest error, and its last. Only this is kept, as queries are large.

    `overfitting` is the largest distance of the sample from the population, and `noise` that of an
    answer from the sample. `account` describes the worst answer.
    """

    error: float = 0
    last_error: float = 0
    overfitting: float = 0
    noise: float = 0
    asked: int = 0
    answered: int = 0
    refused: bool = False
    account: str = ""

    def forfeit(self, account: str) -> None:
        self.error, self.account = math.inf, account

    @property
    def finite_error(self) -> float:
        return self.error if self.error < math.inf else REFUSAL_ERROR


def play_games(
    claim: AccuracyClaim,
    adversary: Adversary | AttackSetup,
    target: LoadedTarget,
    size: int,
    rng: Generator,
    *,
    diagnose: bool = False,
) -> list[Outcome]:
    """Play `size` independent games. `diagnose` also finds overfitting, noise and an account."""
    if isinstance(adversary, CensorAttack):
        return [_play_censor(claim, adversary, target, rng) for _ in range(size)]
    if not isinstance(adversary, AttackSetup):
        adversary = AttackSetup.of(adversary, n=claim.query_rows or claim.rows, k=claim.queries)
    return [_play(claim, adversary, target, rng, diagnose) for _ in range(size)]


def _play(
    claim: AccuracyClaim, setup: AttackSetup, target: LoadedTarget, rng: Generator, diagnose: bool
) -> Outcome:
    analyst_rng, game_rng = rng.spawn(2)
    sample_rng, oracle_rng = game_rng.spawn(2)
    sample = setup.population.draw(claim.rows, sample_rng)
    ask, analyst = target.answerer(sample, oracle_rng), setup.make_analyst(analyst_rng)
    scorer = _Scorer(claim, setup.population, sample, diagnose)
    outcome = scorer.outcome
    for query, answer in rounds(ask, analyst, claim.queries):
        outcome.asked += 1
        if isinstance(answer, Refusal):
            if claim.may_halt_after is None or outcome.answered < claim.may_halt_after:
                outcome.refused = True
                outcome.forfeit(f"query {outcome.asked:,} got no answer ({answer})")
            outcome.asked = claim.queries
            break
        outcome.answered += 1
        scorer.score(as_query(query), answer)
        if outcome.error == math.inf:
            outcome.forfeit(f"the answer to query {outcome.asked:,}, {answer}, is no candidate")
            break
    if claim.tolerance < outcome.error <= claim.tolerance + _ROUNDING:
        outcome.error = claim.tolerance
    return outcome


class _Scorer:
    """Measures each answer against the population, or a leaderboard's against the best so far."""

    def __init__(self, claim: AccuracyClaim, population: Any, sample: Any, diagnose: bool) -> None:
        self.outcome = Outcome()
        self._population, self._sample, self._diagnose = population, sample, diagnose
        # A query for fewer rows than the sample has no value on it.
        self._finds_noise = diagnose and claim.query_rows in (None, claim.rows)
        if self._finds_noise and claim.rows > len(domain := population.domain):
            self._sample = Counts(domain, np.bincount(sample, minlength=len(domain)))
        self._best = {"lowest": min, "highest": max}.get(claim.kind)
        self._records: tuple[float, float] | None = None

    def score(self, query: Query, answer: Any) -> None:
        outcome, error = self.outcome, query.population_error(self._population, answer)
        noise = query.sample_error(self._sample, answer) if self._finds_noise else 0.0
        if self._best is not None:
            values = answer - error, answer - noise  # on the population, and on the sample
            true, seen = map(self._best, self._records or values, values)
            self._records, error, noise = (true, seen), answer - true, answer - seen
        if error < math.inf:
            outcome.last_error = float(abs(error))
            if self._diagnose:
                outcome.noise = max(outcome.noise, abs(noise))
                outcome.overfitting = max(outcome.overfitting, abs(error - noise))
        if abs(error) > outcome.error:
            outcome.error = float(abs(error))
            if self._diagnose:
                outcome.account = f"query {outcome.asked:,} got the answer {answer:.4g}, " + (
                    f"whose excess loss is {error:.4g}"
                    if isinstance(query, MinimizationQuery)
                    else f"and the truth is {answer - error:.4g}"
                )


def _play_censor(
    claim: AccuracyClaim, attack: CensorAttack, target: LoadedTarget, rng: Generator
) -> Outcome:
    """A wrong verdict forfeits the game."""
    sample_rng, oracle_rng, analyst_rng = rng.spawn(3)
    sample = sample_rng.integers(attack.domain, size=claim.rows)
    censor, counts = target.oracle(sample, oracle_rng), np.bincount(sample, minlength=attack.domain)
    analyst = attack.analyst(
        n=claim.rows,
        k=claim.queries,
        threshold=claim.tolerance,
        tops=claim.tops or 0,
        rng=analyst_rng,
    )

    def ask(query: Query) -> Verdict | Refusal:
        return raw if isinstance(raw := censor(query), Refusal) else read_verdict(raw)

    outcome, tops = Outcome(), 0
    for query, answer in rounds(ask, analyst, claim.queries):
        verdict = read_verdict(answer)
        outcome.asked += 1
        outcome.answered += verdict is not Verdict.STAR
        gap = abs(counts[query.bits].sum() / claim.rows - query.bits.mean())
        outcome.overfitting = max(outcome.overfitting, float(gap))
        if fault := _fault(verdict, abs(query.truth) / claim.tolerance, tops == claim.tops):
            said = f"no verdict ({answer})" if isinstance(answer, Refusal) else verdict.value
            outcome.forfeit(
                f"query {outcome.asked:,}, of true value {query.truth:.4g}, got {said} {fault}"
            )
            break
        tops += verdict is Verdict.TOP
    return outcome


def _fault(verdict: Verdict, size: float, spent: bool) -> str:
    """How a verdict breaks Definition 3.5, if it does. `size` is in units of the threshold."""
    if (verdict is Verdict.STAR) != spent:
        return "after the last top" if spent else "before the last top"
    if verdict is Verdict.TOP and size <= 1 / 2:
        return "although it is within half the threshold"
    if verdict is Verdict.BOTTOM and size > 1:
        return "although it is beyond the threshold"
    return ""


@dataclass(frozen=True)
class Results:
    """Independent games of one adversary, and what they show about the claim."""

    claim: AccuracyClaim
    outcomes: Sequence[Outcome]

    def finding(self, adversary: Any, false_alarm: float) -> Finding:
        errors = [outcome.finite_error for outcome in self.outcomes]
        return self.claim.bound.test(adversary, errors, false_alarm)

    def mean(self, field: str) -> float:
        return fmean(getattr(outcome, field) for outcome in self.outcomes)

    @property
    def failures(self) -> int:
        return sum(outcome.error > self.claim.tolerance for outcome in self.outcomes)

    @property
    def answered_share(self) -> float:
        """All queries that follow a refusal count as unanswered."""
        return self.mean("answered") / (self.mean("asked") or 1)

    @property
    def strength(self) -> tuple[float, ...]:
        """Ranks adversaries: by their rate of failed games, and then by their errors."""
        rate = 0 if self.claim.confidence is None else self.failures / len(self.outcomes)
        return rate, self.mean("finite_error"), self.mean("overfitting")

    def refusal_note(self) -> list[str]:
        refused = sum(outcome.refused for outcome in self.outcomes)
        note = f"{refused:,} of the games ended in a refusal, which counts as an error of 1."
        return [note] if refused else []
