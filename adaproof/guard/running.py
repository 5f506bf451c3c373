"""A planned oracle that refuses what its plan or its budget does not cover.

The budget's count is kept in memory or in a ledger.
"""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adaproof._text import format_number, pluralize
from adaproof.guard.build import OraclePlan, build_oracle
from adaproof.guard.dry_run import refusal
from adaproof.reference.convex import ConvexQuery
from adaproof.reference.errors import BudgetExhaustedError
from adaproof.reference.queries import (
    FiniteMinimizationQuery,
    NumericQuery,
    Query,
    QueryLike,
    SensitiveQuery,
    StatisticalQuery,
    WholeSampleQuery,
    as_query,
)
from adaproof.reference.randomness import Seed
from adaproof.reference.samples import Rows, Sample

_ROUNDING = 1 + 1e-12  # 1/n is seldom a float


@dataclass
class Budget:
    """The queries and rounds that a plan allows, and those spent, by any `ledger`'s count."""

    queries: int
    rounds: int | None = None
    spent: int = 0
    rounds_spent: int = 0
    ledger: Path | None = None

    @property
    def left(self) -> int:
        return self.queries - self.spent

    def require(self, queries: int) -> None:
        """Raise `BudgetExhaustedError` unless one more round of this many queries is covered."""
        whose = f" of the ledger {self.ledger}" if self.ledger else ""
        if self.left <= 0:
            cause = f"all {self.queries:,} queries{whose} are spent"
        elif self.rounds_spent == self.rounds:
            cause = f"all {self.rounds:,} rounds are spent, one for each call"
        elif queries > self.left:
            cause = f"this needs {pluralize(queries, 'query')}, with {self.left:,}{whose} left"
        else:
            return
        raise BudgetExhaustedError(f"{cause}; more answers need a fresh sample")


class RunningOracle:
    """Answers the queries that `plan` covers, on `sample`, until `budget` is spent.

    If the budget is a ledger's, the oracle answers the one query that comes next in it.
    """

    def __init__(
        self, plan: OraclePlan, sample: Sample, budget: Budget, rng: Seed, domain: Rows = None
    ) -> None:
        budget.require(1)
        self._plan, self._budget = plan, budget
        spent = budget.spent if budget.ledger else None
        self._oracle: Any = build_oracle(plan, sample, rng, domain, spent)
        self._best: float | None = None
        self._warned = False

    def answer_batch(self, asked: Sequence[QueryLike]) -> list[Any]:
        """Spend one round. If the plan or the budget does not cover it all, spend nothing."""
        queries = [self._on_one_scale(validate(self._plan, query)) for query in asked]
        self._budget.require(len(queries))
        # With a block for every query, the guarantee counts on no two of them sharing one.
        if self._plan.parameters.get("blocks", self._budget.queries) < self._budget.queries:
            answers = self._oracle.answer_batch(queries)
        else:
            answers = [self._oracle.answer(query) for query in queries]
        self._budget.spent += len(queries)
        self._budget.rounds_spent += 1
        reported = list(map(self._reported, queries, answers))
        for answer in reported:
            self._check_promise(answer)
        return reported

    def _check_promise(self, answer: float) -> None:
        """Warn once if an answer refutes the promise of low variance.

        A false alarm needs a wrong answer, so it is no likelier than one.
        """
        kind, tolerance = self._plan.kind, self._plan.promised_tolerance
        if tolerance and not self._warned and (name := kind.broken_promise(answer, tolerance)):
            self._warned = True
            warnings.warn(
                f"the answer {answer:.4g} contradicts the promise {name}="
                f"{format_number(getattr(kind, name))} by more than the tolerance. The guarantee "
                "rests on that promise, so trust no interval of this study. Plan again with a "
                f"larger {name}, or none, on fresh rows",
                stacklevel=5,
            )

    def _on_one_scale(self, query: Query) -> Query:
        """A ladder compares scores with each other, so each gets the plan's whole range."""
        if self._plan.parameters["oracle"] != "ladder" or not isinstance(query, StatisticalQuery):
            return query
        low, high = map(float, self._plan.kind.value_range or ())
        return StatisticalQuery(query.values, bounds=(low, high), default=query.default)

    def _reported(self, query: Query, answer: Any) -> Any:
        if not isinstance(query, NumericQuery):
            return answer
        low, high = query.bounds  # the true value lies between, so clipping only helps
        value = min(max(float(answer), low), high)
        if not self._plan.kind.best_so_far:
            return value
        better = min if self._plan.kind.lower_is_better else max
        self._best = value if self._best is None else better(self._best, value)
        return self._best


def validate(plan: OraclePlan, asked: QueryLike) -> Query:
    """Return `asked` as a query that `plan` covers, or raise `ValueError`. It reads no rows."""
    if plan.kind.value_range is not None:
        return _statistical(asked, *map(float, plan.kind.value_range))
    if plan.kind.name == "sensitive":
        query = as_query(asked)
        if isinstance(query, StatisticalQuery):
            _require_delta_n(plan, query.bounds[1] - query.bounds[0])
            return query
        if not isinstance(query, SensitiveQuery):
            raise refusal("the plan covers numbers. Plan with kind='minimization' for this query")
        whole: WholeSampleQuery = query
    else:
        whole = _finite(plan, asked) if plan.kind.candidates else _convex(plan, asked)
    whole.require_size(plan.parameters["query_rows"])
    _require_delta_n(plan, whole.sensitivity * whole.n)
    return whole


def _statistical(asked: QueryLike, low: float, high: float) -> StatisticalQuery:
    query = as_query(asked)
    if not isinstance(query, StatisticalQuery):
        raise refusal(
            f"the plan covers only means over rows, not a {type(query).__name__}. Plan with "
            "kind='sensitive' or kind='minimization'"
        )
    if query is asked and (query.bounds[0] < low or query.bounds[1] > high):
        raise refusal(
            f"the plan covers values in [{low:g}, {high:g}], but this query's bounds are "
            f"{query.bounds}. Rescale the query, or plan with these bounds"
        )
    return query if query is asked else StatisticalQuery(query.function, bounds=(low, high))


def _finite(plan: OraclePlan, query: Any) -> WholeSampleQuery:
    if not isinstance(query, FiniteMinimizationQuery):
        raise refusal("for this plan, ask a FiniteMinimizationQuery, such as a ModelSelection")
    if len(query.candidates) > (limit := plan.kind.candidates or 0):
        raise refusal(f"the plan covers {limit:,} candidates, not {len(query.candidates):,}")
    return query


def _convex(plan: OraclePlan, query: Any) -> WholeSampleQuery:
    if not isinstance(query, ConvexQuery):
        raise refusal("for this plan, ask a ConvexQuery, such as a LogisticLoss")
    for name in ("dimension", "lipschitz", "radius"):
        if getattr(query, name) > (limit := float(getattr(plan.kind, name))) * _ROUNDING:
            raise refusal(f"the plan covers {name} up to {limit:g}, not {getattr(query, name):g}")
    if query.strong_convexity * _ROUNDING < (least := plan.kind.strong_convexity or 0):
        raise refusal(
            f"the plan needs strong_convexity {float(least):g}, not {query.strong_convexity:g}"
        )
    return query


def _require_delta_n(plan: OraclePlan, declared: float) -> None:
    if declared > (limit := float(plan.kind.scale)) * _ROUNDING:
        raise refusal(
            f"the plan covers a sensitivity of {limit:g}/rows, but this query's is "
            f"{declared:g}/rows. Rescale the query, or plan with delta_n={declared:g}"
        )
