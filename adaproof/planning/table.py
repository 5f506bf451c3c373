"""`plan_table`: a plan for every combination of some values."""

import csv
import io
import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from typing import Any

from adaproof._checks import exact, is_flag
from adaproof._text import SCREEN_WIDTH, columns, pluralize, wrap
from adaproof.catalogue import OWN_THEOREM, Gate, kind_of
from adaproof.errors import NoGuaranteeError
from adaproof.planning.arguments import (
    DEFAULT_CONFIDENCE,
    DEFAULT_POWER,
    NAMES,
    SEQUENCES,
    command_line,
    exact_text,
    is_list,
)
from adaproof.planning.gate import GatePlan
from adaproof.planning.planner import plan
from adaproof.planning.plot import cell_text, scenario_lines
from adaproof.planning.study import Study

MAX_SCENARIOS = 500


@dataclass(frozen=True)
class Scenario:
    """The arguments of one plan, with its `study`, or else None and the `reason`."""

    arguments: dict[str, Any]
    study: Study | GatePlan | None
    reason: str = ""


@dataclass(frozen=True)
class PlanTable:
    """The result of `plan_table`. `str(table)` is what `adaproof plan` prints for lists of values.

    Attributes
    ----------
    varied
        The arguments that were given as lists.
    scenarios
        Each has the `arguments` of one plan, and its `study`. If it is infeasible, `study` is None
        and `reason` says what to change.
    """

    varied: tuple[str, ...]
    scenarios: tuple[Scenario, ...]

    def as_dict(self) -> dict[str, Any]:
        """What `adaproof plan --json` prints for lists of values."""
        return {"varied": list(self.varied), "scenarios": self._records()}

    def to_frame(self) -> Any:
        """A pandas `DataFrame` with one row for each scenario. An infeasible result is missing."""
        import pandas as pd

        return pd.DataFrame(self._records(), dtype=object).convert_dtypes()

    def to_csv(self) -> str:
        """The same table as CSV text."""
        records, text = self._records(), io.StringIO()
        writer = csv.DictWriter(text, list(records[0]), lineterminator="\n")
        writer.writeheader()
        # R, pandas and spreadsheets all read TRUE and FALSE.
        writer.writerows(
            {name: str(cell).upper() if isinstance(cell, bool) else cell for name, cell in row}
            for row in map(dict.items, records)
        )
        return text.getvalue()

    def plot(self) -> Any:
        """A matplotlib `Figure` of the result against the argument that has the most values."""
        if self._unknown is None:
            raise NoGuaranteeError("there is nothing to plot, as no scenario is feasible")
        if not self.varied:
            raise ValueError("a table's plot needs a list of values, such as queries 10,100,1000")
        return scenario_lines(self._records(), self.varied, self._unknown, self._title)

    def _records(self) -> list[dict[str, Any]]:
        rows = [_row(scenario) for scenario in self.scenarios]
        names = dict.fromkeys([*self.varied, *(name for row in rows for name in row)])
        return [
            {name: row.get(name) for name in names}
            | {
                "feasible": scenario.study is not None,
                "reason": scenario.reason,
                "command": command_line(scenario.arguments),
            }
            for scenario, row in zip(self.scenarios, rows, strict=True)
        ]

    @property
    def _unknown(self) -> str | None:
        return next((each.study.solved_for for each in self.scenarios if each.study), None)

    @property
    def _is_gate(self) -> bool:
        return kind_of(self.scenarios[0].arguments) is Gate

    @property
    def _title(self) -> str:
        arguments = self.scenarios[0].arguments
        fixed = {name: value for name, value in arguments.items() if name not in self.varied}
        if "confidence" not in arguments and not arguments.get("mean_error"):
            fixed["confidence"] = DEFAULT_CONFIDENCE
        if ("effect" in arguments or self._is_gate) and "power" not in arguments:
            fixed["power"] = DEFAULT_POWER
        options = ", ".join(command_line(fixed).split(" --")[1:])
        return pluralize(len(self.scenarios), "scenario") + (options and f" with {options}")

    def __str__(self) -> str:
        more = ["ledger_rows", "fresh_rows"] if self._is_gate else ["method", "best_published"]
        results = [self._unknown or "result", *more]
        cells = [[name.replace("_", " ") for name in (*self.varied, *results)]]
        for scenario in self.scenarios:
            inputs = [_shown(name, scenario.arguments[name]) for name in self.varied]
            cells.append(inputs + _results(scenario.study, results))
        table = columns(cells, right=[at for at, name in enumerate(cells[0]) if name != "method"])
        notes = [wrap(note, width=SCREEN_WIDTH) for note in self._notes()]
        return "\n".join([wrap(f"{self._title}.", width=SCREEN_WIDTH), "", *table, "", *notes])

    def _notes(self) -> Iterator[str]:
        rows = [each.study.as_row() for each in self.scenarios if each.study]
        if not all(row.get("published", True) for row in rows):
            yield f"* {OWN_THEOREM}"
        if any(row.get("method") == "trivial" for row in rows):
            yield "trivial: so wide a tolerance holds whatever the data. 5% is typed as 0.05."
        if self._unknown == "rows" and self.scenarios[0].arguments.get("kind") == "auc":
            yield "Half of the rows are of each class."
        if any(isinstance(each.study, GatePlan) for each in self.scenarios):
            yield "The last two are the rows in all: in a default ledger, and if no row is reused."
        if reasons := [scenario.reason for scenario in self.scenarios if scenario.reason]:
            which = f"The first of {len(reasons)} infeasible" if reasons[1:] else "Infeasible"
            yield f"{which}: {reasons[0]}"
        yield "Give single values to see what one plan assumes, and what of it is proved."


def _row(scenario: Scenario) -> dict[str, Any]:
    """A scenario's arguments and results, in plain JSON data."""
    arguments = scenario.arguments.items()
    inputs = {name: _plain(name, value) for name, value in arguments if name not in SEQUENCES}
    return inputs | (scenario.study.as_row() if scenario.study else {})


def _results(study: Study | GatePlan | None, names: list[str]) -> list[str]:
    if study is None:
        return ["infeasible", "", ""]
    row = study.as_row()
    if not row.get("published", True):
        row["method"] += "*"
    return [cell_text(row[name], 4) for name in names]


def _plain(name: str, value: Any) -> Any:
    if name in NAMES:
        return value
    if is_flag(value):
        return bool(value)
    number = exact(value, name)
    return int(number) if number.denominator == 1 else float(number)


def _shown(name: str, value: Any) -> str:
    plain = _plain(name, value)
    if isinstance(plain, str | bool):
        return str(plain)
    return f"{plain:,}" if isinstance(plain, int) else exact_text(exact(value, name))


def plan_table(**arguments: Any) -> PlanTable:
    """Plan every combination of the values given as lists.

    Parameters
    ----------
    **arguments
        Those of `plan`. Any but `bounds` and `oracle` may be a list, a range or an array. The
        first list varies slowest.

    Raises
    ------
    ValueError
        For bad input, or more than 500 scenarios. An infeasible scenario stays in the table.

    Examples
    --------
    >>> table = plan_table(queries=[10, 1000], tolerance=0.05)
    >>> table.to_frame()[["queries", "rows"]]
       queries   rows
    0       10   4934
    1     1000  48507
    """
    given = {name: value for name, value in arguments.items() if value is not None}
    lists = {
        name: list(islice(value, MAX_SCENARIOS + 1))
        for name, value in given.items()
        if is_list(name, value)
    }
    for name, values in lists.items():
        if not values or any(value is None for value in values):
            raise ValueError(f"the list for {name} must have a value, and none may be None")
    if math.prod(map(len, lists.values())) > MAX_SCENARIOS:
        raise ValueError(f"a table has at most {MAX_SCENARIOS} scenarios: shorten the lists")
    combinations = (dict(zip(lists, values, strict=True)) for values in product(*lists.values()))
    return PlanTable(tuple(lists), tuple(_scenario(given | each) for each in combinations))


def _scenario(arguments: dict[str, Any]) -> Scenario:
    try:
        return Scenario(arguments, plan(**arguments))
    except NoGuaranteeError as error:
        return Scenario(arguments, None, str(error))
