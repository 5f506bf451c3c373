"""Read a ledger's status, and advise someone who has just created one."""

from copy import copy
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Any

from adaproof._text import as_decimal, float_above, float_below, level_below
from adaproof.holdout.ledger import Event, Ledger, LedgerHeader
from adaproof.holdout.noisy import NoisePlan
from adaproof.holdout.options import LedgerOptions, plan_noise
from adaproof.holdout.results import Rebinding, SealedStatus, Status, half_width
from adaproof.holdout.sealed import Piles, confirmation, gate_answer
from adaproof.intervals.binomial import proportion_interval
from adaproof.intervals.sign_test import smallest_gain

_DISAGREEMENTS = (0.05, 0.2, 0.5)  # the shares of the rows on which a status lets models differ
# With a wider tolerance, a comparison misses gains of 4 points, and most real ones are smaller.
_TOO_WIDE = 0.02
_SCOPE = (
    "This guards against an honest team fooling itself, not against someone who cheats. The "
    "guarantee holds only if the {} rows, features included, reach your models through "
    "these answers alone. The usual breaches are reading the labels, and fitting scalers or "
    "pseudo-labels on the holdout."
)


def read_status(ledger: str | PathLike[str]) -> Status | SealedStatus:
    """Return a ledger's plan and history. This needs no data and spends nothing.

    Parameters
    ----------
    ledger
        The file of a `Holdout`, or one from `create_ledger`. A noisy one gives a `Status`.

    Examples
    --------
    >>> from adaproof import Holdout
    >>> path = getfixture("tmp_path") / "test.ledger"
    >>> _ = Holdout(None, [0, 1] * 5000, ledger=path)
    >>> read_status(path).sealed_rows
    5000
    """
    return status_of(Ledger(Path(ledger)))


def status_of(ledger: Ledger) -> Status | SealedStatus:
    """The status of an open ledger, with every event checked against its seal again."""
    header, events = ledger.header, ledger.events(recheck=True)
    answers: list[Event] = []
    rebindings = []
    for event in events:
        if event.kind == "rebinding":
            rebindings.append(Rebinding(event.time, len(answers), event.body["reason"]))
        elif event.kind != "gate_pile":
            answers.append(event)
    shared: dict[str, Any] = {
        "ledger": str(ledger.path),
        "created": header.created,
        "rows": header.rows,
        "groups": header.groups,
        "classes": tuple(header.classes) if header.classes and header.source else None,
        "confidence": float_below(Fraction(header.plan["confidence"])),
        "rebindings": tuple(rebindings),
    }
    if header.is_sealed:
        return _sealed_status(header, Piles(header, events), answers, shared)
    plan = NoisePlan(**header.plan)
    return Status(
        **vars(plan) | shared,
        examples=header.open_units,
        queries_left=plan.queries - len(answers),
        history=tuple(plan.estimate(answer, number) for number, answer in enumerate(answers, 1)),
    )


def _sealed_status(
    header: LedgerHeader, piles: Piles, answers: list[Event], shared: dict[str, Any]
) -> SealedStatus:
    ahead = copy(piles)  # as they will stand at the next gate
    if not piles.wallet and (body := piles.gate_pile()):
        ahead.apply("gate_pile", body | {"rows": 0})
    gate_units = header.unit_count - ahead.stop
    level = ahead.wallet and ahead.wallet.level()
    for disagreement in _DISAGREEMENTS:
        if (gain := smallest_gain(gate_units, level, disagreement) if level else None) is not None:
            break
    return SealedStatus(
        **shared,
        open_rows=header.rows - piles.sealed_rows - piles.gate_rows,
        sealed_rows=piles.sealed_rows,
        gate_rows=piles.gate_rows,
        confirm_units=piles.sealed,
        confirm_level=float_above(piles.beta),
        half_width=_half_width_at_worst(piles.sealed, piles.beta) if piles.sealed else None,
        gate_units=gate_units,
        tries=piles.wallet.tries if piles.wallet else 0,
        passes=piles.wallet.passes if piles.wallet else 0,
        next_level=level_below(level) if level else None,
        smallest_gain=gain,
        disagreement=disagreement,
        history=tuple(gate_answer(e) if e.kind == "gate" else confirmation(e) for e in answers),
        numeric=bool(header.source and header.source["numeric"]),
    )


def _half_width_at_worst(units: int, level: Fraction) -> float:
    """Half the width of the interval for an accuracy near 1/2, where it is widest."""
    low, high = proportion_interval(units // 2, units, level)
    return float(high - low) / 2


def width_advice(started: Status) -> str:
    """What a noisy ledger's rows can show, and the way out if that is too little."""
    shows = (
        f"Each accuracy is known to ±{half_width(started.tolerance)}, so a comparison shows only "
        f"gains above about {half_width(2 * started.tolerance)}."
    )
    beta: Fraction = 1 - as_decimal(started.confidence)
    sealed = _half_width_at_worst(((started.groups or started.rows) + 1) // 2, beta)
    if started.tolerance <= max(_TOO_WIDE, sealed):
        return shows
    return (
        f"{shows} That is too wide to help with most tuning. With open and sealed rows, the same "
        f"holdout would explore without limit, gate changes, and confirm an accuracy to "
        f"±{half_width(sealed)}. For that, delete this ledger before its first answer, and create "
        "it without queries= (--queries)."
    )


def notes_on_creation(
    started: Status | SealedStatus, *, method: str | None, classes_declared: bool, numeric: bool
) -> list[str]:
    """What to tell someone who has just created a ledger, while it can still be made anew."""
    notes = [_SCOPE.format("sealed")]
    if isinstance(started, Status):
        advice = width_advice(started)
        if numeric:
            advice = (
                f"With --bounds LOW HIGH, each mean loss is known to "
                f"±{half_width(started.tolerance)} times HIGH − LOW."
            )
        notes = [advice, _SCOPE.format("holdout's")]
    if started.classes and not classes_declared:
        notes.append(
            "The classes were read from the labels. If the population has others, delete this "
            "ledger before its first answer and list them all with --classes."
        )
    if isinstance(started, Status) and started.auc_tolerance is not None:
        without = plan_noise(
            LedgerOptions(started.queries, started.confidence, method), started.rows
        )
        notes.append(
            f"Without --auc, the other metrics would get ±{half_width(without.tolerance)}. If you "
            "need no AUC, delete this ledger before its first answer and create it without."
        )
    return notes
