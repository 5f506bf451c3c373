"""A ledger with open and sealed rows: explore, gate and confirm.

In the ledger's random order the units are open, then sealed, then the gate's. A confirmation opens
the first sealed units, and the first gate takes the last. proofs_notes/holdout.md argues that this
plays the game that proofs_notes/gate.md proves.
"""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import asdict, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adaproof._checks import Number, read_count, read_number
from adaproof._text import float_above, level_below
from adaproof.guard.units import Positions, Units
from adaproof.holdout.binding import OpenLedger
from adaproof.holdout.inference import Scored
from adaproof.holdout.ledger import Draft, Event, LedgerHeader, Log
from adaproof.holdout.results import Confirmation, Exploration, GateAnswer, Result, one_line
from adaproof.holdout.scoring import Claim, Scoring
from adaproof.reference.errors import BudgetExhaustedError
from adaproof.reference.oracles.gate import GateOracle, Wallet

_MAX_SUBGROUPS = 100


class Piles:
    """Where a ledger stands. It follows from the header and the events, which hold no secret.

    The units from `start` up to `stop` are sealed, and may be confirmed on at the level `beta` in
    all. Those before are open. Those after are the gate's, which has the `wallet`.
    """

    def __init__(self, header: LedgerHeader, events: Log) -> None:
        self.start, self.stop = header.open_units, header.unit_count
        self.beta = 1 - Fraction(header.plan["confidence"])
        self.reserve = Fraction(header.plan["reserve"])
        self.sealed_rows, self.gate_rows = header.plan["rows"], 0
        self.wallet: Wallet | None = None
        for event in events:
            self.apply(event.kind, event.body)

    def apply(self, kind: str, body: dict[str, Any]) -> None:
        """Move on by one event."""
        if kind in ("confirmation", "gate_pile"):
            self.beta -= Fraction(body["level"])
            self.sealed_rows -= body["rows"]
        if kind == "confirmation":
            self.start += body["units"]
        elif kind == "gate_pile":
            self.stop -= body["units"]
            self.gate_rows, self.wallet = body["rows"], Wallet.holding(Fraction(body["level"]))
        elif kind == "gate" and self.wallet:
            tries, passes = self.wallet.tries + 1, self.wallet.passes + body["passed"]
            self.wallet = Wallet(Decimal(body["wallet"]), tries, passes)

    @property
    def sealed(self) -> int:
        return self.stop - self.start

    def gate_pile(self) -> dict[str, Any] | None:
        """The units and the level that a first gate would take now, or None if there are none."""
        units = self.sealed - math.floor(self.reserve * self.sealed)
        return {"units": units, "level": str(self.beta * (1 - self.reserve))} if units else None


class SealedLedger(OpenLedger):
    """Scores models on the piles, and records whatever is spent before it is shown."""

    def open_units(self) -> Units:
        return self.order.units(0, Piles(self.header, self.ledger.events()).start)

    def units_to_explore(self) -> Units:
        if not len(units := self.open_units()):
            raise ValueError("no row is open, as the ledger was created with open=0 (--open 0)")
        return units

    def explore(self, scoring: Scoring, units: Units) -> Exploration:
        (scored,) = scoring.on(units, self.header.order_seed)
        name = one_line(scoring.names()[0])
        return Exploration(scored.estimate(), len(units.rows), scoring.metric_name, name)

    def gate(self, claim: Claim, stake: Number | None, name: str | None) -> GateAnswer:
        """Test the claim on the gate pile, unless the ledger already has its answer."""
        if stake is not None:
            stake = read_number(stake, "stake", 0, 1, open_low=True, open_high=True)
        assert isinstance(self.header.fingerprint, dict)
        labels = self.header.fingerprint["labels"]["sha256"]
        identity = claim.identity(labels)
        stored: list[GateAnswer] = []

        @cache
        def scored(start: int) -> Scored:
            return claim.scoring.on(self.order.units(start), self.header.order_seed)[0]

        def decide(events: Log) -> list[Draft]:
            if (found := _stored_answer(events, identity)) is not None:
                stored.append(found)
                return []
            piles, drafts = self._with_gate_pile(events)
            assert piles.wallet
            oracle = GateOracle(scored(piles.stop), wallet=piles.wallet)
            passed = oracle.answer(lambda pile, at: pile.shows(claim.threshold, at), stake=stake)
            body = {
                "claim": one_line(str(claim)),
                "name": name and one_line(name),
                "identity": identity,
                "passed": passed,
                "level": str(piles.wallet.level(stake)),
                "wallet": str(oracle.wallet.balance),
                "rows": piles.gate_rows,
            }
            return [*drafts, ("gate", body)]

        events = self.ledger.events()
        if (found := _stored_answer(events, identity)) is not None:
            return found
        # Models can be slow, so they run before the ledger is locked, and again only after a race.
        scored(self._with_gate_pile(events)[0].stop)
        events = self.record(decide)
        return stored[0] if stored else gate_answer(events[-1])

    def _with_gate_pile(self, events: Log) -> tuple[Piles, list[Draft]]:
        """The piles, and the event that makes the gate's if there is none yet."""
        piles = Piles(self.header, events)
        if piles.wallet:
            return piles, []
        if not (body := piles.gate_pile()):
            cause = (
                "reserve=1 keeps them all for confirm" if piles.sealed else "all are confirmed on"
            )
            raise BudgetExhaustedError(
                f"the ledger {self.ledger.path} has no sealed rows for a gate: {cause}. "
                "A gate needs fresh rows"
            )
        body["rows"] = len(self.order.units(piles.stop - body["units"]).rows)
        piles.apply("gate_pile", body)
        return piles, [("gate_pile", body)]

    def confirm(
        self, scorings: list[Scoring], count: Number | None, by: "Subgroups | None"
    ) -> Confirmation:
        """Open `count` sealed units, or all, and give intervals that share their level."""
        wanted = None if count is None else read_count(count, "rows")

        @cache
        def confirmed(start: int, stop: int, level: Fraction) -> dict[str, Any]:
            units = self.order.units(start, stop)
            share = level / sum(len(scoring.models) for scoring in scorings)
            known, subgroups = by.among(units, self.order.units(0, start).rows) if by else (0, {})
            # The level for all the rows must not depend on which subgroups turn up among them.
            overall = share / (1 + max(known, 1)) if by else share
            each = (share - overall) / max(len(subgroups), 1)
            results: list[Result] = []
            for scoring in scorings:
                models = scoring.on(units, self.header.order_seed)
                results += _results(scoring, models, None, overall)
                for subgroup, chosen in subgroups.items():
                    inside = [model.where(chosen) for model in models]
                    results += _results(scoring, inside, subgroup, each)
            sizes = {"units": stop - start, "rows": len(units.rows)}
            return sizes | {"level": str(level), "results": list(map(asdict, results))}

        def decide(events: Log) -> list[Draft]:
            piles = Piles(self.header, events)
            if not piles.sealed:
                raise BudgetExhaustedError(
                    f"the ledger {self.ledger.path} has no sealed rows left to confirm on. Its "
                    "status shows the intervals so far, and new ones need fresh rows"
                )
            if (units := wanted or piles.sealed) > piles.sealed:
                unit = "rows" if self.header.groups is None else "groups"
                raise ValueError(
                    f"only {piles.sealed:,} sealed {unit} are left to confirm on, not {units:,}"
                )
            level = piles.beta * units / piles.sealed
            return [("confirmation", confirmed(piles.start, piles.start + units, level))]

        decide(self.ledger.events())  # as in `gate`, the slow part runs before the lock
        return confirmation(self.record(decide)[-1])


class Subgroups(NamedTuple):
    """A column that sorts the holdout's rows into subgroups, and its name if it has one."""

    cells: NDArray[Any]
    name: str | None

    def among(self, units: Units, open_rows: Positions) -> tuple[int, dict[str, NDArray[np.bool_]]]:
        """The number of subgroups among the open rows, and which rows of `units` are in each.

        Only open rows can cause a refusal.
        """
        found, texts = set(self._texts(open_rows)), self._texts(units.rows)
        if (known := len(found)) > _MAX_SUBGROUPS:
            raise ValueError(
                f"by= (--by) gives more than {_MAX_SUBGROUPS} subgroups, which would each get a "
                "wide interval; choose a column with a few values, or bin this one"
            )
        if units.unit_of_row is None:  # given each row's subgroup, the rows are still independent
            found |= set(texts.value_counts().index[:_MAX_SUBGROUPS])
        elif not found:
            raise ValueError("with groups, the subgroups are read from open rows, and none is open")
        lead = f"{self.name} = " if self.name else ""
        return known, {lead + text: (texts == text).to_numpy() for text in sorted(found)}

    def _texts(self, rows: Positions) -> Any:
        cells = pd.Series(self.cells[rows], dtype=object)
        texts = cells.map(lambda cell: unicodedata.normalize("NFKC", str(cell)))
        return texts.where(cells.notna(), "(missing)")


def _results(
    scoring: Scoring, models: list[Scored], subgroup: str | None, level: Fraction
) -> Iterator[Result]:
    for name, model in zip(scoring.names(), models, strict=True):
        value, low, high = model.interval(level)
        yield Result(
            name=one_line(name) + (f", {one_line(subgroup)}" if subgroup else ""),
            metric=scoring.metric_name,
            value=None if math.isnan(value) else value,
            low=low,
            high=high,
            subgroup=subgroup and one_line(subgroup),
            rows=len(model.predictions),
        )


def _stored_answer(events: Log, identity: str | None) -> GateAnswer | None:
    for event in events if identity else ():
        if event.kind == "gate" and event.body["identity"] == identity:
            return replace(gate_answer(event), repeated=True)
    return None


def gate_answer(event: Event) -> GateAnswer:
    """What an event of the kind "gate" records."""
    body = event.body
    level = level_below(Decimal(body["level"]))
    return GateAnswer(body["passed"], level, body["rows"], body["claim"], body["name"], event.time)


def confirmation(event: Event) -> Confirmation:
    """What an event of the kind "confirmation" records."""
    body = event.body
    results = tuple(Result(**result) for result in body["results"])
    return Confirmation(body["rows"], float_above(Fraction(body["level"])), results, event.time)
