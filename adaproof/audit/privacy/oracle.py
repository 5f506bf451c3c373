"""Audit a stateful oracle over whole transcripts."""

from typing import Any, Unpack

from adaproof._checks import Number, read_count
from adaproof.audit.privacy.certification import Audit, Scope, read_calls, replayer
from adaproof.audit.privacy.counts import PrivacyClaim
from adaproof.audit.privacy.event_search import stretch_for
from adaproof.audit.privacy.findings import FLOATS, VALUES, PrivacyReport
from adaproof.audit.privacy.sampling import Sampler
from adaproof.audit.privacy.transcripts import MAX_ROWS, Game, GameFinder
from adaproof.audit.reports import Replay, error_rate
from adaproof.bench.runner import RunOptions
from adaproof.bench.targets import TargetLike

_MAX_QUERIES = 1000


def audit_privacy(
    target: TargetLike,
    *,
    rows: Number,
    queries: Number,
    epsilon: Number,
    delta: Number = 0,
    out_of_range: bool = False,
    floats: bool = False,
    calls: Number | None = None,
    time: Number | None = None,
    audit_confidence: Number = 0.95,
    **options: Unpack[RunOptions],
) -> PrivacyReport:
    """Try to refute that all that an oracle says is (epsilon, delta)-differentially private.

    Parameters
    ----------
    target
        `make_oracle(sample)`, or its name as `file.py:name` or `package.module:name`. The oracle
        is a function of a query, or has `answer(query)`. None or an exception is a refusal.
    rows
        The sample's size. Neighbouring samples differ by replacing one row.
    queries
        The oracle's budget. The audit also asks more than this, as any analyst could.
    out_of_range
        Also ask queries that, on one row, leave [0, 1], give NaN or raise.
    floats
        Look harder for leaks in the low bits, and count them in the verdict.
    calls
        How many games to play in all, each with a new oracle. By default, enough for a million
        queries, but from 5,000 to 100,000.
    time
        A limit in seconds. The audit plans fewer calls if it must, and its verdict stays valid.
    **options
        `rng`, `jobs`, `cluster`, `timeout`, `ignore_prints` and `progress`.

    Returns
    -------
    PrivacyReport
        The verdict, a lower confidence bound on epsilon, and the witness of a violation.

    Raises
    ------
    KeyboardInterrupt
        On Ctrl-C. If the target has answered, its attribute `report` has a valid verdict.

    References
    ----------
    The test is that of `audit_mechanism`. See there for its sources.

    Examples
    --------
    >>> def no_budget(sample, rng):
    ...     return lambda query: query(sample).mean() + rng.laplace(scale=1 / len(sample))
    >>> audit_privacy(no_budget, rows=50, queries=1, epsilon=1, calls=2000, rng=0).violation
    True
    """
    claim, error = PrivacyClaim.read(epsilon, delta), error_rate(audit_confidence)
    fix = "audit the same code at a smaller size, where its faults are also far easier to see"
    n = read_count(rows, "rows", most=MAX_ROWS, fix=fix)
    k = read_count(queries, "queries", most=_MAX_QUERIES, fix=fix)
    calls = min(max(10**6 // k, 5000), 100_000) if calls is None else read_calls(calls)
    finder = GameFinder(n, k, stretch_for(claim.epsilon, claim.delta))

    def explore(sampler: Sampler) -> Scope:
        sampler.check_target(finder.first_probes())
        scope = Scope(finder.find(sampler, out_of_range), finder.stretch)
        if k < finder.max_answers <= finder.longest:
            scope.notes.append(
                f"asked {finder.longest:,} queries, the oracle gave {finder.max_answers:,} "
                f"numbers, and its budget is {k:,}. That breaks the claim only if the further "
                "answers leak."
            )
        scope.blind_spots += [
            f"a leak that needs rows other than 0, 1 and 2, or over {finder.longest:,} queries",
            "a leak through timing",
        ]
        if not out_of_range:
            scope.blind_spots.append(
                "a leak to queries that leave [0, 1] or fail (see --out-of-range)"
            )
        return scope

    audit = Audit(claim, error, [VALUES, FLOATS] if floats else [VALUES])
    return audit.run(target, calls, time, options, explore)


def read_witness(body: dict[str, Any]) -> Replay:
    return replayer(Game.from_json(body), body)
