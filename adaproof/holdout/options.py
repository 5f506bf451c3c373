"""The options that a ledger fixes: check them, create it, and refuse to change them later."""

import math
import secrets
from collections.abc import Callable
from dataclasses import asdict
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from adaproof._checks import Number, exact, read_confidence, read_count, read_number
from adaproof._text import format_number
from adaproof.catalogue import RESUMABLE_METHODS, RESUMABLE_ORACLES
from adaproof.errors import NoGuaranteeError
from adaproof.guard.units import MAX_SEED
from adaproof.holdout.binding import HoldoutData, wrong_kind
from adaproof.holdout.ledger import Ledger, LedgerHeader, Pile
from adaproof.holdout.noisy import NoisePlan

_DEFAULTS = {"confidence": "0.95", "open": "0.5", "reserve": "0.5"}
_READERS: dict[str, Callable[[Number, str], int | Fraction]] = {
    "queries": read_count,
    "confidence": read_confidence,
    "open": partial(read_number, low=0, high=1, open_high=True),
    "reserve": partial(read_number, low=0, high=1),
    "seed": partial(read_count, least=0, most=MAX_SEED),
}
_ONLY_NOISY, _ONLY_SEALED = ("queries", "auc", "method"), ("open", "reserve", "seed")
# An AUC ledger gives this part of its failure probability to the sample's class shares.
_CLASS_SHARE_RISK = Fraction(1, 10)


class LedgerOptions(NamedTuple):
    """What the user asked for, as in `Holdout`. None accepts the ledger's value or the default."""

    queries: Number | None = None
    confidence: Number | None = None
    method: str | None = None
    auc: bool = False
    open: Number | None = None
    reserve: Number | None = None
    seed: Number | None = None

    def given(self) -> dict[str, Any]:
        """The options that were given, with each number checked and exact."""
        typed = self._asdict() | {"auc": True if self.auc else None}
        return {
            name: _READERS[name](value, name) if name in _READERS else value
            for name, value in typed.items()
            if value is not None
        }

    def require_one_kind(self) -> None:
        """Refuse a mix of the options of the two kinds of new ledger."""
        if self.queries is not None and (name := self._first_given(_ONLY_SEALED)):
            raise ValueError(
                f"{name}= (--{name}) is for a ledger with open and sealed rows, and queries= "
                "(--queries) makes a noisy one. Leave out one of them"
            )
        if self.queries is None and (name := self._first_given(_ONLY_NOISY)):
            raise ValueError(
                f"{name}= (--{name}) is for a noisy ledger, which needs queries= (--queries). "
                "Open and sealed rows serve every metric without it"
            )

    def create(
        self, path: Path, data: HoldoutData, *, examples: int, source: dict[str, Any] | None
    ) -> Ledger:
        """Split `data` at random in a new ledger, which reveals at least `examples` units."""
        given = self.given()
        seed = given.pop("seed", secrets.randbits(32))
        if self.queries is None:
            plan: dict[str, Any] = _DEFAULTS | {name: str(value) for name, value in given.items()}
            opened = max(math.floor(Fraction(plan["open"]) * data.unit_count), examples)
            plan["rows"] = len(data.order(seed).units(opened).rows)
            piles = [Pile("open", opened), Pile("sealed", data.unit_count - opened, plan)]
        else:
            units = data.unit_count - examples
            positives = data.count_positives(data.order(seed).units(examples)) if self.auc else None
            plan = asdict(plan_noise(self, units, positives))
            piles = [Pile("examples", examples), Pile("noisy", units, plan)]
        header = LedgerHeader(
            data.stored(), data.rows, data.group_count, data.classes, source, seed, piles
        )
        return Ledger.create(path, header)

    def require_same(self, ledger: Ledger) -> None:
        """Refuse to reopen a ledger on other terms, which would refill or reinterpret it."""
        header = ledger.header
        if header.is_sealed and self._first_given(_ONLY_NOISY):
            raise wrong_kind(ledger, "queries=, method= or auc=")
        if not header.is_sealed and (foreign := self._first_given(_ONLY_SEALED)):
            raise wrong_kind(ledger, f"{foreign}=")
        has_auc = header.plan.get("auc_tolerance") is not None
        stored: dict[str, Any] = header.plan | {"seed": header.order_seed, "auc": has_auc}
        # Open rows may have been read, so a new split is not safe even before the first answer.
        anew = ". Only a ledger that has given no answer can safely be deleted and made anew"
        for name, value in self.given().items():
            is_fraction = isinstance(value, Fraction)
            if value != (fixed := Fraction(stored[name]) if is_fraction else stored[name]):
                shown = format_number(fixed, 16) if is_fraction else repr(fixed)
                raise ValueError(
                    f"the ledger {ledger.path} was created with {name}={shown}, which cannot "
                    f"change. Pass that value or leave it out{'' if header.is_sealed else anew}"
                )

    def _first_given(self, names: tuple[str, ...]) -> str | None:
        return next((name for name in names if name in self.given()), None)


def plan_noise(options: LedgerOptions, units: int, positives: int | None = None) -> NoisePlan:
    """Plan for `units` independent rows or groups, of which AUC needs the number of `positives`."""
    # Only a new ledger needs the planner, which takes longer to load than a score takes.
    from adaproof.planning.planner import plan

    if options.method not in (None, *RESUMABLE_METHODS):
        raise ValueError(
            f"a holdout's method must be one of {', '.join(RESUMABLE_METHODS)}, "
            f"not {options.method!r}"
        )
    asked: dict[str, Any] = {
        "queries": options.queries,
        "method": options.method,
        "oracle": RESUMABLE_ORACLES,
    }
    confidence = Fraction((_DEFAULTS | options.given())["confidence"])
    try:
        study = plan(rows=units, confidence=confidence, **asked)
        tolerance, auc_tolerance = study.tolerance, None
        if positives is not None:
            risk = (1 - confidence) * _CLASS_SHARE_RISK
            asked |= {"positives": positives, "negatives": units - positives}
            study = plan(confidence=confidence + risk, **asked)
            auc_tolerance = study.tolerance
            tolerance = auc_tolerance + class_share_margin(units, risk)
    except NoGuaranteeError as error:
        if "rounds" not in str(error):
            raise
        raise NoGuaranteeError(f"{error} (Rounds need `plan`; a holdout has none.)") from None
    parameters = dict(study.parameters)
    return NoisePlan(
        study.queries, str(confidence), study.method, parameters, tolerance, auc_tolerance
    )


def class_share_margin(rows: int, failure: Number) -> float:
    """What `ClassUnits.means` adds to the tolerance, except with probability `failure`."""
    from adaproof.bounds.theorems.planning.auc import auc  # scoring a holdout never loads sympy

    return auc.at(positives=1, negatives=rows - 1, beta=exact(failure, "failure"))["margin"].up()
