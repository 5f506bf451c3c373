"""A ledger with a budget of queries, each of which gets a noisy answer.

Whatever the metric, the oracle sees one value in [0, 1] per independent unit, so all the queries
of a ledger are statistical queries on the same units. `proofs_notes/holdout.md` has the argument.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof._text import float_below
from adaproof.guard.build import OraclePlan
from adaproof.guard.dry_run import dry_run, refusal
from adaproof.guard.running import Budget, RunningOracle
from adaproof.guard.units import ClassUnits, Positions, Values
from adaproof.holdout.binding import HoldoutData, OpenLedger
from adaproof.holdout.ledger import Draft, Event, Ledger, Log
from adaproof.holdout.metrics import Metric
from adaproof.holdout.results import Estimate, one_line
from adaproof.holdout.scoring import Scoring
from adaproof.reference.evaluation import as_numbers, silenced, value_per_row
from adaproof.reference.queries import Bounds, StatisticalQuery, lookup

# Far more than floating-point arithmetic loses in rescaling and averaging.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class NoisePlan:
    """The planner's result, kept so that no later release can change the noise midway."""

    queries: int
    confidence: str
    method: str
    parameters: dict[str, Any]
    tolerance: float
    auc_tolerance: float | None

    def estimate(self, answer: Event, number: int) -> Estimate:
        """The recorded `answer`. Its `number` counts answers alone."""
        return Estimate(
            **answer.body,
            number=number,
            time=answer.time,
            queries_left=self.queries - number,
            confidence=float_below(Fraction(self.confidence)),
        )


class NoisyLedger(OpenLedger):
    """Turns exact values on the `units` that answer into recorded, noisy answers."""

    def __init__(self, ledger: Ledger, data: HoldoutData) -> None:
        super().__init__(ledger, data)
        self.plan = NoisePlan(**self.header.plan)
        self.units = self.order.units(self.header.open_units)
        if self.plan.auc_tolerance is not None and data.class_codes is not None:
            self.units = ClassUnits(self.units.rows, data.class_codes[self.units.rows] == 1)

    def budget(self, events: Log | None = None) -> Budget:
        """The budget after these events, or as it stands now."""
        events = self.ledger.events() if events is None else events
        spent = sum(event.kind == "answer" for event in events)
        return Budget(self.plan.queries, spent=spent, ledger=self.ledger.path)

    def validate(self, metric: Metric) -> None:
        """Refuse, before any model runs, a query that the plan or the budget does not cover."""
        if metric.is_auc and not isinstance(self.units, ClassUnits):
            raise ValueError(
                "this ledger was not planned for AUC, which is not a mean over rows and needs "
                "more noise. Create the ledger with auc=True (--auc). If this one has given no "
                "answer yet, you can safely delete it and do so"
            )
        self.budget().require(1)

    def score(self, scoring: Scoring, name: str | None) -> Estimate:
        """Spend one query on the one model of `scoring`, or on its difference from the baseline."""
        metric, (scored,) = scoring.metric, scoring.on(self.units, self.header.order_seed)
        if metric.is_auc:
            assert isinstance(self.units, ClassUnits)  # by `validate`
            values = list(map(self.units.aucs, scored.outcomes()))
        else:
            values = [self._per_unit(each, metric.bounds) for each in scored.outcomes()]
        per_unit = (values[0] - values[1] + 1) / 2 if scoring.baseline else values[0]
        low, high = map(float, metric.range(paired=scoring.baseline is not None))
        subject = name or " minus ".join(model.name for model in scoring.all_models)
        tolerance = (metric.is_auc and self.plan.auc_tolerance) or self.plan.tolerance
        return self._mean(per_unit, scoring.metric_name, subject, (low, high), tolerance)

    def mean(
        self,
        function: Callable[[Positions], Any],
        bounds: Bounds,
        default: float | None,
        skipna: bool,
        subject: str,
    ) -> Estimate:
        """As `Holdout.mean`, for a function of the positions of rows."""
        # With a default declared, the outcome does not hang on whether an example row is NaN.
        fill = StatisticalQuery(function, bounds=bounds, default=default).default
        query = StatisticalQuery(function, bounds=bounds, default=fill)
        self.budget().require(2 if skipna else 1)
        dry_run(query, self.examples.rows)
        if skipna:
            values = value_per_row(function, self.units.rows)
            return self._mean_without_nan(values, subject, bounds)
        name = "mean"
        if default is None and _can_give_nan(function, self.examples.rows):
            name = f"mean (NaN as {fill:g})"
        values = self._per_unit(query.values(self.units.rows), bounds)
        return self._mean(values, name, subject, bounds, self.plan.tolerance)

    def _mean(
        self, per_unit: Values, name: str, subject: str, bounds: Bounds, tolerance: float
    ) -> Estimate:
        """Spend one query on the mean of values in [0, 1], and map the answer to `bounds`."""

        def report(share: float) -> list[dict[str, Any]]:
            return [_answer(name, subject, bounds, share, share - tolerance, share + tolerance)]

        return self._spend([per_unit], report)

    def _mean_without_nan(self, row_values: Values, subject: str, bounds: Bounds) -> Estimate:
        """Spend two queries on the mean of the values that are not NaN, a ratio of two means."""
        tolerance = self.plan.tolerance + _ROUNDING
        present = ~np.isnan(row_values)
        filled = np.where(present, row_values, sum(bounds) / 2)

        def report(share: float, mean: float) -> list[dict[str, Any]]:
            # On [0, 1], mean - 1/2 is the share times the distance of the estimand from 1/2.
            least, greatest = max(share - tolerance, _ROUNDING**2), min(share + tolerance, 1)
            corners = [
                0.5 + (mean - 0.5 + error) / divisor
                for error in (-tolerance, tolerance)
                for divisor in (least, greatest)
            ]
            ratio = 0.5 + (mean - 0.5) / max(share, least)
            return [
                _answer("share that is not NaN", subject, (0, 1), share, least, greatest),
                _answer("mean without NaN", subject, bounds, ratio, min(corners), max(corners)),
            ]

        queries = [self._per_unit(present, (0, 1)), self._per_unit(filled, bounds)]
        return self._spend(queries, report)

    def _spend(
        self, queries: list[Values], report: Callable[..., list[dict[str, Any]]]
    ) -> Estimate:
        """Record `report(*noisy means)`, one answer for each query, and return the last."""

        def decide(events: Log) -> list[Draft]:
            budget = self.budget(events)
            budget.require(len(queries))
            shares = noisy_means(self.plan.parameters, queries, budget)
            return [("answer", body) for body in report(*shares)]

        events = self.record(decide)
        return self.plan.estimate(events[-1], self.budget(events).spent)

    def _per_unit(self, row_values: NDArray[Any], bounds: Bounds) -> Values:
        """Each unit's mean of the values, clipped to `bounds` and rescaled to [0, 1]."""
        low, high = bounds
        return self.units.means((np.clip(row_values.astype(float), low, high) - low) / (high - low))


def _answer(
    metric: str, subject: str, bounds: Bounds, share: float, lower: float, upper: float
) -> dict[str, Any]:
    """The body of an answer, from its value and interval on [0, 1]. The ends are moved outwards."""
    low, high = bounds
    slack = _ROUNDING * max(abs(low), abs(high))

    def rescaled(point: float, shift: float) -> float:
        return float(min(max(low + min(max(point, 0), 1) * (high - low) + shift, low), high))

    return {
        "metric": one_line(metric),
        "subject": one_line(subject),
        "value": rescaled(share, 0),
        "low": rescaled(lower, -slack),
        "high": rescaled(upper, slack),
    }


def noisy_means(parameters: dict[str, Any], queries: list[Values], budget: Budget) -> list[float]:
    """The noisy mean of each array, from the planned oracle, resumed where `budget` stands."""
    plan, units = OraclePlan(parameters), np.arange(len(queries[0]))
    return [
        RunningOracle(plan, units, budget, _fresh_noise()).answer_batch([lookup(values)])[0]
        for values in queries
    ]


def _fresh_noise() -> np.random.Generator:
    """Entropy from the system for each answer, so that no file, copy or fork can replay it."""
    return np.random.default_rng()


def _can_give_nan(function: Callable[[Positions], Any], examples: Positions) -> bool:
    """Whether the values' type has a NaN. Looking for one would reveal the rows that answer."""
    with silenced():
        values = function(examples)
    if np.isnan(as_numbers(values)).all():
        raise refusal(
            "it returns NaN on every example row. If that is as it should be, pass skipna=True "
            "or default="
        )
    dtype = values.dtype if hasattr(values, "iloc") else np.asarray(values).dtype
    return np.ma.isMaskedArray(values) or not (isinstance(dtype, np.dtype) and dtype.kind in "biu")
