"""Build exactly the reference oracle that a plan's parameters describe."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from adaproof import reference
from adaproof.catalogue import RESUMABLE_ORACLES, Kind, Mean, find_oracle
from adaproof.reference.budget import Budget
from adaproof.reference.games import Oracle
from adaproof.reference.queries import QueryLike, StatisticalQuery
from adaproof.reference.randomness import Seed
from adaproof.reference.requirements import as_statistical_query, public_domain
from adaproof.reference.samples import Rows, Sample, deal


@dataclass(frozen=True)
class OraclePlan:
    """What a running oracle needs of a plan: its `parameters`, and the queries that it covers.

    `promised_tolerance` is the tolerance, if it holds at a confidence and rests on a promise of
    low variance. Answers are then checked against that promise.
    """

    parameters: Mapping[str, Any]
    kind: Kind = field(default_factory=Mean)
    promised_tolerance: float | None = None


def build_oracle(
    plan: OraclePlan,
    sample: Sample,
    rng: Seed = None,
    domain: Rows = None,
    spent: int | None = None,
) -> Oracle:
    """Build the plan's oracle on random rows of `sample`.

    With `spent`, build it for the one query after that many, as a ledger does. The rows must then
    come in the same random order each time, and the oracle must have no state but that count.
    """
    parameters = plan.parameters
    name, rows, k = parameters["oracle"], parameters["rows"], parameters["queries"]
    if len(sample) < rows:
        raise ValueError(f"this oracle was planned for {rows:,} rows, but has {len(sample):,}")
    generator = np.random.default_rng(rng)
    entry = find_oracle(name)
    settings = entry.arguments(parameters)
    if spent is not None:
        if not entry.resumable or parameters.get("blocks", k) != k:
            raise ValueError(
                f"only {', '.join(RESUMABLE_ORACLES)} can be resumed, and not in rounds"
            )
        sample, k = sample[:rows], 1
        if name == "splitting":  # the blocks come in order, so any process can find the next
            size = settings["block_rows"]
            sample, settings["rounds"] = sample[spent * size : (spent + 1) * size], 1
    elif len(sample) > rows:
        (sample,) = deal(sample, [rows], generator)
    low, high = plan.kind.value_range or (0, 1)
    if name == "midpoint":
        return _Midpoint(float(low + high) / 2, k)
    if name == "amplified":
        inner_plan = replace(plan, parameters={"queries": k, **parameters["inner"]})
        inner = partial(build_oracle, inner_plan, domain=domain)
        return reference.AmplifiedOracle(sample, inner, k=k, rng=generator, **settings)
    if "universe" in entry.requires:
        settings["domain"] = _checked_domain(plan.kind.universe or 0, sample, domain)
    oracle: Oracle = entry.load(parameters)(sample, k=k, rng=generator, **settings)
    if entry.unit_range and (low, high) != (0, 1):
        return _OnUnitRange(oracle, float(low), float(high))
    return oracle


def _checked_domain(universe: int, sample: Sample, domain: Rows) -> Rows:
    listed = public_domain(sample, domain)
    if len(listed) > universe:
        raise ValueError(
            f"the domain has {len(listed):,} rows, but the plan's universe is "
            f"{universe:,}: plan with universe={len(listed)}"
        )
    return listed


class _Midpoint:
    """Answers every query with the middle of the range."""

    def __init__(self, middle: float, k: int) -> None:
        self._middle, self._budget = middle, Budget(k)

    def answer(self, query: QueryLike) -> float:
        self._budget.spend()
        return self._middle


class _OnUnitRange:
    """Puts queries on [low, high] to an oracle that works on [0, 1]."""

    def __init__(self, oracle: Oracle, low: float, high: float) -> None:
        self._oracle, self._low, self._width = oracle, low, high - low

    def answer(self, query: QueryLike) -> float:
        values = as_statistical_query(query).values
        scaled = StatisticalQuery(lambda rows: (values(rows) - self._low) / self._width)
        return self._low + self._width * float(self._oracle.answer(scaled))
