"""Tie a ledger to its holdout's rows, and refuse any others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from adaproof.guard.units import Positions, UnitOrder, Units
from adaproof.holdout.fingerprints import Fingerprint
from adaproof.holdout.labels import Codes
from adaproof.holdout.ledger import Draft, Ledger, LedgerHeader, Log
from adaproof.holdout.results import one_line

_RECOGNISED = "the data matched its fingerprint of format 1"


@dataclass(frozen=True)
class HoldoutData:
    """What a ledger needs to know of a holdout's rows.

    `fingerprints` are those of the rows (features or ids), the labels and the groups. `format_1`
    lists the fingerprints that a ledger of that format may have for the same data.
    """

    fingerprints: dict[str, Fingerprint]
    format_1: Callable[[], Iterable[str]]
    rows: int
    groups: Positions | None
    classes: list[str] | None
    class_codes: Codes | None

    @property
    def group_count(self) -> int | None:
        return None if self.groups is None else int(self.groups.max()) + 1

    @property
    def unit_count(self) -> int:
        return self.group_count or self.rows

    def order(self, seed: int | None) -> UnitOrder:
        return UnitOrder(self.rows, self.groups, seed)

    def belongs_to(self, header: LedgerHeader) -> bool:
        if isinstance(header.fingerprint, str):
            return self.rows == header.rows and header.fingerprint in self.format_1()
        return not self.changed_parts(header.fingerprint)

    def changed_parts(self, stored: dict[str, Any]) -> list[str]:
        return [part for part, ours in self.fingerprints.items() if not ours.matches(stored[part])]

    def stored(self) -> dict[str, Any]:
        return {part: found.stored() for part, found in self.fingerprints.items()}

    def rebinding(self, source: dict[str, Any] | None, reason: str) -> Draft:
        return "rebinding", {"fingerprint": self.stored(), "source": source, "reason": reason}

    def count_positives(self, units: Units) -> int:
        """The number of rows of the second class among `units`, if they suit a plan for AUC."""
        if self.groups is not None:
            raise ValueError(
                "AUC cannot be combined with groups: it compares rows across groups, and we have "
                "no bound on how far one group moves it. Keep one row per group, or use the Brier "
                "score"
            )
        if self.classes is None or self.class_codes is None or len(self.classes) != 2:
            raise ValueError("AUC needs labels of exactly two classes, each on several rows")
        positives = int(self.class_codes[units.rows].sum())
        if positives in (0, len(units)):
            raise ValueError("AUC needs rows of both classes, and the holdout has only one of them")
        return positives


class OpenLedger:
    """A ledger together with its rows, which the caller has checked by `belongs_to`.

    `examples` are the units that were never secret, on which functions are tried first.
    """

    def __init__(self, ledger: Ledger, data: HoldoutData) -> None:
        self.ledger, self.header, self.data = ledger, ledger.header, data
        self.order = data.order(self.header.order_seed)
        self.examples = self.order.units(0, self.header.open_units)

    def record(self, decide: Callable[[Log], Sequence[Draft]]) -> Log:
        """As `Ledger.append`, unless another process has tied the ledger to other data."""

        def checked(events: Log) -> Sequence[Draft]:
            header = self.header.after(events)
            if isinstance(header.fingerprint, str):  # while the old fingerprint still matches
                return [self.data.rebinding(header.source, _RECOGNISED), *decide(events)]
            if self.data.changed_parts(header.fingerprint):
                raise other_data(self.ledger, header.rows)
            return decide(events)

        return self.ledger.append(checked)


def rebind(ledger: Ledger, data: HoldoutData, source: dict[str, Any] | None, reason: str) -> None:
    """Record that `data` is the ledger's holdout, on the user's word. What is spent stays spent."""
    if not isinstance(reason, str) or not reason.strip():
        raise ValueError("give a reason, for the ledger's history, why the data no longer matches")
    header = ledger.header
    changed = [] if isinstance(header.fingerprint, str) else data.changed_parts(header.fingerprint)
    # Rows in another order would move between the piles, or into a block that was used.
    if data.rows != header.rows:
        cause = f"it has {header.rows:,} rows, not {data.rows:,}"
    elif data.group_count != header.groups or "groups" in changed:
        cause = "the groups differ"
    elif header.source and "rows" in changed:
        cause = "the ids differ, and they decide which rows are used for what. Put the old ids back"
    elif len(changed) == 2:
        cause = "both the features and the labels differ, as for other rows or another order"
    elif _breaks_plan_for_auc(data, header, changed):
        cause = "the labels differ, and a plan for AUC holds only for those that it was made for"
    else:
        ledger.append(lambda _: [data.rebinding(source, one_line(reason))])
        return
    raise ValueError(f"the ledger {ledger.path} cannot be tied to this data: {cause}")


def _breaks_plan_for_auc(data: HoldoutData, header: LedgerHeader, changed: list[str]) -> bool:
    """Whether the ledger was planned for AUC on other labels than those of `data`."""
    if not header.plan.get("auc_tolerance"):
        return False
    if "labels" in changed:
        return True
    # In format 1, the only sign of other labels is a rarer class that is too small.
    units = data.order(header.order_seed).units(header.open_units)
    positives = data.count_positives(units)
    return bool(min(positives, len(units) - positives) < header.plan["parameters"]["rows"])


def wrong_kind(ledger: Ledger, action: str) -> ValueError:
    """The error for an action or an option that belongs to the other kind of ledger."""
    if ledger.header.is_sealed:
        return ValueError(
            f"{action} is for a noisy ledger, and {ledger.path} has open and sealed rows. "
            "Use explore, gate and confirm"
        )
    return ValueError(
        f"{action} is for a ledger with open and sealed rows, and {ledger.path} is a noisy one, "
        "as it was created with a number of queries. Use score"
    )


def other_data(ledger: Ledger, rows: int) -> ValueError:
    """The error for rows that are not the ledger's. It does not say where they differ."""
    header, start = ledger.header, f"the ledger {ledger.path} belongs to other data"
    if rows != header.rows:
        return ValueError(
            f"{start}: it has {header.rows:,} rows, not {rows:,}. Use the data that it was created "
            "with, or a new ledger for a new holdout"
        )
    differences, way = (
        ("the ids, labels or groups differ", "`adaproof holdout rebind`")
        if header.source
        else ("the features, labels, groups or the order of the rows differ", "Holdout.rebind")
    )
    return ValueError(
        f"{start}: {differences}. Use the data that it was created with. If this is the same "
        f"holdout, as after an upgrade or a corrected label, tie the ledger to it with {way}, "
        "which keeps what is spent. A new ledger is only for a new holdout"
    )
