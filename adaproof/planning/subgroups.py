"""Plans that hold within every subgroup. See proofs_notes/subgroups.md.

The theorems' rows become units, each of which holds one row of every subgroup.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from adaproof._checks import MIN_SHARE, Number, read_number
from adaproof._text import format_number, pluralize
from adaproof.bounds.theorems.planning.subgroups import subgroups
from adaproof.catalogue import Kind
from adaproof.errors import NoGuaranteeError
from adaproof.guard.intake import require_other_rows

RISK = Fraction(1, 100)  # that some subgroup has too few rows, so that more must be collected
REDUCTION = (
    "a subgroup's mean is a mean over independent units, which are the theorem's rows "
    "(proofs_notes/subgroups.md)"
)


@dataclass(frozen=True)
class Subgroups:
    """Disjoint subgroups that each hold at least `share`. `rows` is the user's total, if given."""

    share: Fraction
    rows: int | None

    def units(self, rows: int) -> int:
        """The rows that every subgroup gets, out of `rows` in all."""
        return subgroups.at(rows=rows, share=self.share, risk=RISK)["units"].floor()

    def total_rows(self, n: int) -> int:
        """The fewest rows in all that give every subgroup `n`, or else the user's own total."""
        if self.rows is not None and self.units(self.rows) == n:
            return self.rows
        half = -math.log(self.share * RISK) / 2
        rows = math.ceil((math.sqrt(n + half) + math.sqrt(half)) ** 2 / self.share)
        while self.units(rows) < n:  # the float was a hair too low
            rows += max(rows >> 50, 1)
        return rows

    def __str__(self) -> str:
        return (
            f"every subgroup with at least {format_number(100 * self.share, 3)}% of the population"
        )


def read_subgroups(share: Number, kind: Kind, rows: int | None) -> Subgroups:
    """Check the share of the smallest subgroup against the rest of the question."""
    if kind.value_range is None or kind.unit != "row" or kind.universe:
        raise ValueError(
            "subgroup applies to means over rows, with no universe. For anything else, plan for "
            "the rows of the one subgroup"
        )
    try:
        found = Subgroups(read_number(share, "subgroup", MIN_SHARE, 1, open_high=True), rows)
    except ValueError as error:
        raise ValueError(f"{error}. It is a share of the rows, such as 0.1 or 10%") from None
    if rows is not None and found.units(rows) < 1:
        raise NoGuaranteeError(
            f"{pluralize(rows, 'row')} may hold none of a subgroup with a share of "
            f"{format_number(found.share)}: collect more, or merge the small subgroups"
        )
    return found


def side_by_side(
    data: Any, examples: Any, column: str | None, needed: int, rng: np.random.Generator
) -> tuple[Any, Any]:
    """The data and any examples as units. Each subgroup of the data must have `needed` rows."""
    units = _as_units(data, column, needed, rng)
    if examples is None:
        return units, None
    tried = _as_units(examples, column, 1, rng)
    require_other_rows(examples, data)  # once shuffled into units, a copy would not show
    if set(tried.columns) != set(units.columns):
        raise ValueError("examples must have the same columns and subgroups as the data")
    return units, tried[units.columns]


def _as_units(table: Any, column: str | None, needed: int, rng: np.random.Generator) -> Any:
    """A DataFrame whose row i holds a random row of each subgroup, under the subgroup's name."""
    import pandas as pd  # planning alone never needs it

    if not isinstance(table, pd.DataFrame) or not isinstance(column, str) or column not in table:
        raise ValueError(
            "a plan with subgroups needs a DataFrame, and subgroups= the name of the column that "
            "says which subgroup each row is in"
        )
    shuffled = table.iloc[rng.permutation(len(table))]
    groups = dict(iter(shuffled.groupby(column, observed=True)))
    if not groups:
        raise ValueError(f"the column {column!r} names no subgroup")
    smallest = min(groups, key=lambda name: len(groups[name]))
    if (count := len(groups[smallest])) < needed:
        raise ValueError(
            f"the plan needs {pluralize(needed, 'row')} of each subgroup, but {str(smallest)!r} "
            f"has {count:,}. Collect more, or leave out the subgroups that do not matter"
        )
    return pd.concat(
        {name: rows.iloc[:count].reset_index(drop=True) for name, rows in groups.items()}, axis=1
    )
