"""Plan a gate: the rows that show a gain in accuracy, or the gain that given rows can show."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from adaproof._checks import MIN_SHARE, read_confidence, read_count, read_number
from adaproof._text import (
    SCREEN_WIDTH,
    float_below,
    format_confidence,
    format_number,
    labelled,
    level_below,
    pluralize,
    round_level,
    wrap,
)
from adaproof.bounds.bisection import least_count
from adaproof.catalogue import Gate, given_arguments, read_kind
from adaproof.catalogue.references import software
from adaproof.errors import NoGuaranteeError
from adaproof.intervals.binomial import Level, log_of
from adaproof.intervals.sign_test import SignTest, smallest_gain
from adaproof.planning.arguments import DEFAULT_CONFIDENCE, DEFAULT_POWER, command_line, provenance
from adaproof.planning.report import with_methods
from adaproof.reference.oracles.gate import Wallet

MAX_ROWS, MAX_TRIES = 10**8, 10**5
_TAKEN = ("queries", "passes", "disagreement", "rows", "gain", "power", "confidence")


@dataclass(frozen=True)
class GatePlan:
    """What `plan(kind="gate")` returns. Printing it gives a report.

    Attributes
    ----------
    rows, gain
        On this many gate rows, a try passes with probability at least `power` if the new model's
        accuracy is higher by `gain`, and just one model is right on a share `disagreement`.
    queries, passes
        That holds for each of this many tries that comes after at most this many passes.
    level
        The lowest level at which the default stakes test such a try.
    confidence
        The chance that no false claim ever passes.
    ledger_rows, fresh_rows
        The rows that do the same in a ledger with the default shares, and with a fresh block of
        rows for each try. None stands for over 100 million in the gate or in one block.
    solved_for, command
        The attribute that was left out of the question, and the command that reproduces the plan.
    """

    rows: int
    gain: float
    level: Decimal
    queries: int
    passes: int
    disagreement: float
    power: float
    confidence: Fraction
    ledger_rows: int | None
    fresh_rows: int | None
    solved_for: str = field(compare=False)
    command: str = field(compare=False)

    def as_dict(self) -> dict[str, Any]:
        """The fields, for JSON. A level too small for a float is given as text."""
        level = level_below(self.level)
        return {
            "kind": Gate.name,
            **vars(self),
            "level": f"{level:e}" if isinstance(level, Decimal) else level,
            "confidence": float_below(self.confidence),
        }

    def as_row(self) -> dict[str, Any]:
        """The plan's row in a table."""
        left_out = ("kind", "solved_for", "command")
        return {name: value for name, value in self.as_dict().items() if name not in left_out}

    def methods(self) -> str:
        """A paragraph for a paper's methods section, and its reference."""
        sentences = [
            f"On {pluralize(self.rows, 'held-out row')}, each new model is compared with its "
            "baseline by an exact one-sided sign test. Analysts learn only whether it passed.",
            "Each test's level is the share (earlier passes + 1/2) / (earlier tests + 1) of an "
            f"error budget that starts at {format_number(1 - self.confidence, 3)}. After a pass "
            "the budget becomes that level, and otherwise it falls by that level.",
            "Provided that the rows are independent draws from one population, with probability at "
            f"least {format_confidence(self.confidence)} no model that is no better than its "
            "baseline ever passes, however adaptively the models are chosen.",
            "For two models that are fixed in advance, of which just one is right on "
            f"{_percent(self.disagreement)}% of rows, the test has {_percent(self.power)}% power "
            f"to detect a gain in accuracy of {_percent(self.gain)} percentage points, "
            f"in {self._tries}.",
            "The error control is machine-checked in the Rocq proof assistant, for any finite "
            "population. The power is a numerical sum of binomial probabilities, and that the "
            "software implements the procedure is tested, not proved.",
            provenance(self.command),
        ]
        return f"{' '.join(sentences)}\n\n{software()}"

    def bibtex(self) -> str:
        """The reference of `methods()`, for a `.bib` file."""
        return software().bibtex()

    def report(self) -> str:
        """The report, and the methods paragraph."""
        return with_methods(str(self), self.methods())

    @property
    def _tries(self) -> str:
        if self.queries == 1:
            return "one try"
        passes = pluralize(self.passes, "pass")
        return f"each of {pluralize(self.queries, 'try')}, after at most {passes}"

    def __str__(self) -> str:
        def rows(count: int | None) -> str:
            return "over 100 million rows" if count is None else pluralize(count, "row")

        facts = {
            "Guarantee": f"With probability {format_confidence(self.confidence)}, no model that is "
            "no better than its baseline ever passes, however many are tried.",
            "Level": f"{round_level(self.level, 3):g} at the lowest, for the "
            "sign test with the default stakes.",
            "Assumes": "Independent rows. The power, but not the guarantee, also assumes two "
            "models that were not steered by the gate's answers, of which just one is right on "
            f"{_percent(self.disagreement)}% of rows.",
            "Ledger": "To give the gate every row: adaproof holdout create --open 0 --reserve 0. "
            "The defaults also keep rows to explore and to confirm, and need "
            f"{rows(self.ledger_rows)} in all.",
            "Proved": "The guarantee, in Rocq. Trusted: Rocq, rocq/Definitions.v, the sums that "
            "give the power, and that the Python gate is the one in the theorem, which is only "
            "tested.",
            "Instead": f"Fresh rows for each try would take {rows(self.fresh_rows)} in all.",
        }
        headline = (
            f"A gate on {rows(self.rows)} shows a gain of {_percent(self.gain)} points of accuracy "
            f"with {_percent(self.power)}% power, in {self._tries}."
        )
        return "\n".join([wrap(headline, width=SCREEN_WIDTH), "", *labelled(facts, SCREEN_WIDTH)])


def _percent(share: float) -> str:
    return format_number(100 * Fraction(str(share)))


def plan_gate(arguments: Mapping[str, Any]) -> GatePlan:
    """`plan(**arguments)`, for a gate. It solves for whichever of `rows` and `gain` is left out."""
    if extra := [name for name in given_arguments(arguments) if name not in ("kind", *_TAKEN)]:
        raise ValueError(f"{extra[0]} does not apply to a gate, which takes: {', '.join(_TAKEN)}")
    given = {name: arguments[name] for name in _TAKEN if arguments[name] is not None}
    kind = read_kind(Gate.name, **{name: arguments[name] for name in Gate.options})
    if "queries" not in given or kind.disagreement is None:
        raise ValueError(
            "a gate needs queries, the number of tries, and disagreement, the share of rows on "
            "which just one of two models is right, such as 0.05"
        )
    if ("rows" in given) == (kind.gain is not None):
        raise ValueError("give exactly one of rows and gain, and the plan solves for the other")
    tries = read_count(given["queries"], "queries", most=MAX_TRIES)
    passes = tries - 1 if kind.passes is None else min(kind.passes, tries - 1)
    disagreement = float(read_number(kind.disagreement, "disagreement", MIN_SHARE, 1))
    power = float(read_number(given.get("power", DEFAULT_POWER), "power", "0.5", "0.9999"))
    beta = 1 - read_confidence(given.get("confidence", DEFAULT_CONFIDENCE))
    level = lowest_level(beta, tries, passes)
    rows_for = partial(rows_for_gain, disagreement=disagreement, power=power)

    if kind.gain is None:
        rows = read_count(given["rows"], "rows", most=MAX_ROWS)
        if not (gain := smallest_gain(rows, level, disagreement, power)):
            needed = rows_for(disagreement, level)
            raise NoGuaranteeError(
                f"{pluralize(rows, 'row')} can show no gain: even a model that wins every "
                f"disagreement needs {f'{needed:,}' if needed else 'over 100 million'}. "
                "Add rows, or plan for fewer queries or passes"
            )
    else:
        gain = float(read_number(kind.gain, "gain, as a share such as 0.02 or 2%,", MIN_SHARE, 1))
        if gain > disagreement:
            raise NoGuaranteeError(
                f"gain must be at most the disagreement, {format_number(disagreement)}: a model "
                "gains only on rows where the two differ"
            )
        if not (rows := rows_for(gain, level) or 0):
            raise NoGuaranteeError("that gain needs over 100 million rows; plan for a larger one")

    # By default the gate gets a quarter of a ledger's rows, and half of its chance of error.
    quarter, block = rows_for(gain, Fraction(level) / 2), rows_for(gain, beta / tries)
    return GatePlan(
        rows,
        gain,
        level,
        tries,
        passes,
        disagreement,
        power,
        confidence=1 - beta,
        ledger_rows=quarter and 4 * quarter,
        fresh_rows=block and tries * block,
        solved_for="gain" if kind.gain is None else "rows",
        command=command_line({"kind": Gate.name, **given}),
    )


def lowest_level(beta: Fraction, tries: int, passes: int) -> Decimal:
    """The lowest level of the default stakes in `tries` tries, after at most `passes` passes.

    >>> lowest_level(Fraction(1, 20), 2, 1)
    Decimal('0.00625')
    """
    # Once more than half the tries pass, passes are the forecast, and the level rises again.
    worst = min(passes, (tries - 1) // 2)
    wallet = Wallet.holding(beta)
    for earlier in range(tries - 1):
        wallet = wallet.after(earlier < worst)
    return round_level(wallet.level(), 12)


def rows_for_gain(gain: float, level: Level, disagreement: float, power: float) -> int | None:
    """Rows with this power, of which one fewer lack it. None if that takes over 100 million.

    Power is not quite monotone in the rows, so a slightly smaller number may have it too.
    """
    log_level = log_of(level)

    def suffice(rows: int) -> bool:
        return SignTest(rows, disagreement, log_level).power(gain) >= power

    guess = math.ceil(-log_level * disagreement / gain**2)
    return least_count(suffice, limit=MAX_ROWS, start=guess, step=guess)
