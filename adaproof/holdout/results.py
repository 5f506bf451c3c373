"""What either kind of holdout returns, and how it reads."""

import math
import textwrap
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from adaproof._text import (
    as_decimal,
    columns,
    format_confidence,
    format_fixed,
    format_level,
    pluralize,
    printable,
    wrap,
)
from adaproof.catalogue import METHODS, OWN_THEOREM

_LONGEST_SUBJECT = 300
_WITH_GROUPS = ", as a rough guide with groups"


def one_line(text: str) -> str:
    """One line of bounded length, with `?` for each code that a terminal would act on."""
    line = textwrap.shorten(text, 10 * _LONGEST_SUBJECT)[:_LONGEST_SUBJECT]
    return "".join(letter if printable(letter) == letter else "?" for letter in line)


@dataclass(frozen=True)
class Estimate:
    """An answer. With probability `confidence`, all of a ledger's intervals hold together.

    >>> print(Estimate(0.81234, 0.76239, 0.86221, 99, 0.95, 1, "", "accuracy", "model"))
    accuracy 0.8123, between 0.7623 and 0.8623; 99 queries left
    """

    value: float
    low: float
    high: float
    queries_left: int
    confidence: float
    number: int
    time: str
    metric: str
    subject: str

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        value, low, high = figures(self.value, self.low, self.high)
        left = pluralize(self.queries_left, "query")
        return f"{self.metric} {value}, between {low} and {high}; {left} left"


@dataclass(frozen=True)
class Rebinding:
    """A record that the ledger was tied to its data again, after `answers` answers, and why."""

    time: str
    answers: int
    reason: str


@dataclass(frozen=True)
class Status:
    """A ledger's plan and history.

    `tolerance` is the half-width for a metric on [0, 1]. `examples` counts the rows, or groups,
    that are set aside to try functions on. `classes` is given for a ledger made from a file.
    """

    ledger: str
    created: str
    rows: int
    groups: int | None
    examples: int
    classes: tuple[str, ...] | None
    queries: int
    queries_left: int
    tolerance: float
    auc_tolerance: float | None
    confidence: float
    method: str
    parameters: dict[str, Any]
    history: tuple[Estimate, ...]
    rebindings: tuple[Rebinding, ...] = ()

    def __str__(self) -> str:
        aside = ""
        if self.examples:
            unit = "rows" if self.groups is None else "groups"
            aside = f"; {self.examples} {unit} are set aside to try functions on"
        tolerance = f"±{half_width(self.tolerance)} for a metric on [0, 1]"
        if self.auc_tolerance is not None:
            tolerance += f", ±{half_width(self.auc_tolerance)} for AUC"
        confidence = format_confidence(as_decimal(self.confidence))
        origin = "" if METHODS[self.method].published else f" ({OWN_THEOREM})"
        facts = {
            "Classes": listed(self.classes or ()),
            "Queries": f"{self.queries_left:,} of {self.queries:,} left",
            "Tolerance": f"{tolerance}, at {confidence} confidence for all queries together",
            "Method": f"{self.method}{origin}, with the {self.parameters['oracle']} oracle",
        }
        lines = _fact_lines(self, facts, aside)
        if self.history:
            table = [("#", "time", "metric", "value", "low", "high", "subject")]
            table += [
                (str(e.number), e.time, e.metric, *figures(e.value, e.low, e.high), e.subject)
                for e in self.history
            ]
            lines += ["", *columns(table)]
        return "\n".join(lines)


def _fact_lines(status: Any, facts: dict[str, str], about_rows: str = "") -> list[str]:
    """The head of either kind of status: its file and rows, the `facts`, and its rebindings."""
    rows = f"{status.rows:,}, assumed to be independent"
    if status.groups is not None:
        rows = (
            f"{status.rows:,} in {status.groups:,} groups, which are assumed to be independent. "
            "Each group counts equally, whatever its size"
        )
    every = [("Rows", rows + about_rows), *facts.items()]
    for each in status.rebindings:
        answers = pluralize(each.answers, "answer")
        every.append(("Rebound", f"{each.time}, after {answers}: {each.reason}"))
    lines = [wrap(text, f"{label:12}") for label, text in every if text]
    return [f"{'Ledger':12}{one_line(status.ledger)}", *lines]


def listed(classes: tuple[str, ...] | list[str], limit: int = 12) -> str:
    """The first few classes, for a message."""
    more = f" and {len(classes) - limit:,} more" if len(classes) > limit else ""
    return ", ".join(one_line(name) for name in classes[:limit]) + more


def figures(value: float | None, low: float, high: float) -> tuple[str, str, str]:
    """A value and its interval as text, with the interval rounded outwards."""
    places = max(4, 2 - math.floor(math.log10(high - low))) if high > low else 4
    shown = "undefined" if value is None else format_fixed(value, places, "nearest")
    return shown, format_fixed(low, places, "down"), format_fixed(high, places, "up")


def half_width(tolerance: float) -> str:
    """A tolerance as text, rounded up."""
    return format_fixed(tolerance, max(4, 2 - math.floor(math.log10(tolerance))), "up")


@dataclass(frozen=True, order=True)
class Exploration:
    """An exact score on the open `rows`, with no guarantee. It is NaN if it is undefined there.

    >>> print(Exploration(0.88123, 5000, "accuracy", "model.csv"))
    accuracy 0.8812 on 5,000 open rows
    """

    value: float
    rows: int
    metric: str
    name: str

    def __float__(self) -> float:
        return self.value

    def __str__(self) -> str:
        value = "is undefined" if math.isnan(self.value) else f"{self.value:.4g}"
        return f"{self.metric} {value} on {pluralize(self.rows, 'open row')}"


@dataclass(frozen=True)
class GateAnswer:
    """Whether a claim was shown on the gate's `rows`. It is true in an `if` only if it `passed`.

    `level` is that of the test, rounded down. Below 1e-300 it is a `Decimal`, and text in JSON.
    `repeated` marks a stored answer, for which nothing more was spent.
    """

    passed: bool
    level: float | Decimal
    rows: int
    claim: str
    name: str | None
    time: str
    repeated: bool = False

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        rows = pluralize(self.rows, "sealed row")
        lines = [
            f"{_verdict(self).capitalize()}: {self.claim}",
            f"Tested on {rows} at level {format_level(self.level)}.",
        ]
        if not self.passed:
            lines[1] += " This does not show that the claim is false."
        if self.repeated:
            lines.append(f"This is the stored answer of {self.time}, and nothing was spent.")
        return "\n".join(lines)


@dataclass(frozen=True)
class Result:
    """One metric of one model, with its interval, on the `rows` of a `subgroup` or on all.

    `value` is None if it is undefined there, as precision is with no positive prediction.
    """

    name: str
    metric: str
    value: float | None
    low: float
    high: float
    subgroup: str | None
    rows: int


@dataclass(frozen=True)
class Confirmation:
    """Intervals from sealed `rows`. The chance that any of them misses is at most `level`."""

    rows: int
    level: float
    results: tuple[Result, ...]
    time: str

    def __str__(self) -> str:
        table = [("name", "metric", "value", "low", "high", "rows")]
        table += [
            (r.name, r.metric, *figures(r.value, r.low, r.high), f"{r.rows:,}")
            for r in self.results
        ]
        rows, level = pluralize(self.rows, "sealed row"), format_level(self.level, "up")
        heading = f"Confirmed on {rows} at level {level}. Those rows are now open."
        return "\n".join([heading, *columns(table, right=range(2, 6))])


@dataclass(frozen=True)
class SealedStatus:
    """The piles of a ledger with open and sealed rows, what they can show, and its history.

    Attributes
    ----------
    open_rows, sealed_rows, gate_rows
        The rows to explore, those left to confirm on, and the gate's. They add up to `rows`.
    confirm_units, confirm_level, half_width
        The sealed rows or groups, the level of a `confirm` on them all, rounded up, and the
        half-width that it gives one accuracy at worst, if each unit is one row.
    gate_units, next_level
        The rows or groups that the next gate reads, and its level at the default stake, as in
        `GateAnswer`. The level is None if there can be no gate.
    smallest_gain, disagreement
        The least gain in accuracy that the next gate shows with 80% power, if each unit is one
        row, between two models that differ on that share of the rows. The share is the first of
        5%, 20% and 50% at which a gain can be shown. If there is none, the gain is None.
    numeric
        Whether the ledger was created for measurements, to which no figure for accuracy applies.
    """

    ledger: str
    created: str
    rows: int
    groups: int | None
    classes: tuple[str, ...] | None
    confidence: float
    open_rows: int
    sealed_rows: int
    gate_rows: int
    confirm_units: int
    confirm_level: float
    half_width: float | None
    gate_units: int
    tries: int
    passes: int
    next_level: float | Decimal | None
    smallest_gain: float | None
    disagreement: float
    history: tuple[GateAnswer | Confirmation, ...]
    rebindings: tuple[Rebinding, ...]
    numeric: bool

    def __str__(self) -> str:
        piles = f"{self.open_rows:,} open, {self.sealed_rows:,} sealed"
        if self.gate_rows:
            piles += f" for confirm, {self.gate_rows:,} sealed for the gate"
        confidence = format_confidence(as_decimal(self.confidence))
        facts = {
            "Piles": piles,
            "Classes": listed(self.classes or ()),
            "Confidence": f"{confidence} that no interval misses and no false claim passes",
            "Confirm": self._confirm(),
            "Gate": self._gate(),
        }
        lines = _fact_lines(self, facts)
        if gates := [each for each in self.history if isinstance(each, GateAnswer)]:
            table = [("time", "answer", "level", "claim")]
            table += [(g.time, _verdict(g), format_level(g.level), _named(g)) for g in gates]
            lines += ["", *columns(table)]
        lines += [f"\n{c.time}\n{c}" for c in self.history if isinstance(c, Confirmation)]
        return "\n".join(lines)

    def _units(self, count: int) -> str:
        return pluralize(count, "row" if self.groups is None else "group")

    def _confirm(self) -> str:
        if self.half_width is None:
            return "no sealed rows are left"
        level = format_level(self.confirm_level, "up")
        start = f"{self._units(self.confirm_units)} at level {level}"
        if self.numeric:
            return f"{start}. An interval's width depends on the loss and its --bounds"
        qualifier = " or better" if self.groups is None else _WITH_GROUPS
        return f"{start} give one accuracy to ±{half_width(self.half_width)}{qualifier}"

    def _gate(self) -> str:
        if self.next_level is None:
            return "no sealed rows are left for it"
        start = f"the first takes {self._units(self.gate_units)} of the sealed ones, and tests"
        if self.tries:
            start = f"{self.passes:,} of {self.tries:,} passed. The next tests"
        start += f" at level {format_level(self.next_level)}."
        if self.numeric:
            return start.removesuffix(".")
        if self.smallest_gain is None:
            return f"{start} It is too weak to show that one model beats another"
        return (
            f"{start} With 80% power it shows a gain in accuracy of "
            f"{half_width(self.smallest_gain)}, between models that differ on "
            f"{self.disagreement:.0%} of the rows{'' if self.groups is None else _WITH_GROUPS}"
        )


def _verdict(answer: GateAnswer) -> str:
    return "passed" if answer.passed else "not shown"


def _named(answer: GateAnswer) -> str:
    return f"{answer.name}: {answer.claim}" if answer.name else answer.claim
