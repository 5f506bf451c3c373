"""Turn exact values into a recorded, noisy answer. Every answer of a holdout passes through here.

Whatever the metric, the oracle sees one value in [0, 1] per independent unit, so all the queries
of a ledger are statistical queries on the same units. `proofs_notes/holdout.md` has the argument.
"""

import math
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from adaproof.holdout.ledger import Entry, Ledger
from adaproof.holdout.metrics import Metric
from adaproof.holdout.results import Estimate, Status, printable
from adaproof.holdout.terms import Request, Terms, certify, now
from adaproof.holdout.units import Codes, Positions, Units, Values
from adaproof.planning.resumable import answer_values

# Far more than floating-point arithmetic loses in rescaling and averaging.
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Data:
    """What the keeper needs to know of a holdout's rows."""

    fingerprint: str
    rows: int
    groups: Positions | None
    classes: list[str] | None
    class_codes: Codes | None


def start_ledger(
    path: Path, data: Data, request: Request, *, examples: int, source: dict[str, Any] | None
) -> Ledger:
    """Plan for `data` and write the plan to a new ledger."""
    seed = secrets.randbits(32)
    units = Units(data.rows, data.groups, examples, seed)
    positives = _count_positives(data, units) if request.auc else None
    certificate = certify(request, units.count, positives)
    # Noise added to the mean of all units is blind to their order, and shuffling is slow.
    plan = certificate.parameters
    uses_all_alike = plan["oracle"] != "splitting" and plan["rows"] == units.count
    terms = Terms(
        fingerprint=data.fingerprint,
        rows=data.rows,
        groups=None if data.groups is None else units.count + examples,
        examples=examples,
        classes=data.classes,
        source=source,
        order_seed=None if uses_all_alike and not examples and not request.auc else seed,
        certificate=certificate,
    )
    return Ledger.create(path, terms.to_json())


def _count_positives(data: Data, units: Units) -> int:
    if data.groups is not None:
        raise ValueError(
            "AUC cannot be combined with groups: it compares rows across groups, and we have no "
            "bound on how far one group moves it. Keep one row per group, or use the Brier score"
        )
    if data.classes is None or data.class_codes is None or len(data.classes) != 2:
        raise ValueError("AUC needs labels of exactly two classes, each on several rows")
    positives = int(data.class_codes[units.answering_rows].sum())
    if positives in (0, units.count):
        raise ValueError("AUC needs rows of both classes, and the holdout has only one of them")
    return positives


class Keeper:
    """A ledger together with the rows that it was created for."""

    def __init__(self, ledger: Ledger, data: Data) -> None:
        self.ledger, self.terms = ledger, Terms.from_json(ledger.terms)
        if data.fingerprint != self.terms.fingerprint:
            raise other_data(ledger, self.terms, data.rows)
        self._certificate = self.terms.certificate
        self.units = Units(data.rows, data.groups, self.terms.examples, self.terms.order_seed)
        self._class_units = None
        if self._certificate.auc_tolerance is not None and data.class_codes is not None:
            from adaproof.planning.auc import ClassUnits

            is_positive = data.class_codes[self.units.answering_rows] == 1
            self._class_units = ClassUnits(is_positive, shuffle=False)

    def queries_left(self) -> int:
        return self._certificate.queries - self.ledger.spent()

    def admit(self, metric: Metric) -> None:
        """Refuse, before any model runs, a query that the plan or the budget does not cover."""
        if metric.is_auc and self._class_units is None:
            raise ValueError(
                "this ledger was not planned for AUC, which is not a mean over rows and needs "
                "more noise. Create the ledger with auc=True (--auc). If this one has given no "
                "answer yet, you can safely delete it and do so"
            )
        self.ledger.require_budget(self._certificate.queries, self.ledger.spent())

    def answer(self, metric: Metric, per_model: Sequence[Values], subject: str) -> Estimate:
        """Spend one query on one model's values, or on the first of two minus the second.

        Each array holds, for every answering row, the metric's value or for AUC the score.
        """
        values = [self._per_unit(metric, row_values) for row_values in per_model]
        low, high = metric.bounds
        name = metric.name
        if len(values) == 2:
            values = [(values[0] - values[1] + 1) / 2]
            low, high, name = low - high, high - low, f"difference in {name}"
        certificate = self._certificate
        tolerance = (metric.is_auc and certificate.auc_tolerance) or certificate.tolerance
        half_width = tolerance * (high - low) + _ROUNDING * max(abs(low), abs(high))

        def entry(number: int) -> Entry:
            share = answer_values(certificate.parameters, values[0], number - 1, _fresh_noise())
            value = min(max(low + share * (high - low), low), high)
            interval = max(value - half_width, low), min(value + half_width, high)
            return Entry(number, now(), name, printable(subject), value, *interval)

        return _estimate(self.ledger.spend(certificate.queries, entry), self.terms)

    def _per_unit(self, metric: Metric, row_values: Values) -> Values:
        if metric.is_auc and self._class_units is not None:
            return self._class_units.auc_values(row_values)
        low, high = metric.bounds
        shares = (np.clip(row_values, low, high) - low) / (high - low)
        if self._class_units is not None:
            return self._class_units.mean_values(shares)
        return self.units.means(shares)


def _fresh_noise() -> np.random.Generator:
    """Entropy from the system for each answer, so that no file, copy or fork can replay it."""
    return np.random.default_rng()


def other_data(ledger: Ledger, terms: Terms, rows: int) -> ValueError:
    """The error for rows that are not the ledger's. It does not say where they differ."""
    differences = (
        f"it has {terms.rows:,} rows, not {rows:,}"
        if rows != terms.rows
        else "the ids, labels or groups differ"
        if terms.source
        else "the features, labels, groups or the order of the rows differ"
    )
    return ValueError(
        f"the ledger {ledger.path} belongs to other data: {differences}. Use the data that it "
        "was created with, or a new ledger for a new holdout"
    )


def read_status(ledger: str | PathLike[str]) -> Status:
    """Return a ledger's plan and history. This needs no data and spends nothing."""
    return status_of(Ledger(Path(ledger)))


def status_of(ledger: Ledger) -> Status:
    terms = Terms.from_json(ledger.terms)
    certificate = terms.certificate
    history = tuple(_estimate(entry, terms) for entry in ledger.history())
    return Status(
        ledger=str(ledger.path),
        created=terms.created,
        rows=terms.rows,
        groups=terms.groups,
        examples=terms.examples,
        classes=tuple(terms.classes) if terms.classes and terms.source else None,
        queries=certificate.queries,
        queries_left=certificate.queries - len(history),
        tolerance=certificate.tolerance,
        auc_tolerance=certificate.auc_tolerance,
        confidence=_confidence(terms),
        method=certificate.method,
        parameters=certificate.parameters,
        history=history,
    )


def _estimate(entry: Entry, terms: Terms) -> Estimate:
    queries_left = terms.certificate.queries - entry.number
    return Estimate(**entry._asdict(), queries_left=queries_left, confidence=_confidence(terms))


def _confidence(terms: Terms) -> float:
    return min(float(Fraction(terms.certificate.confidence)), math.nextafter(1, 0))
