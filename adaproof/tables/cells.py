"""Turn columns of text into numbers, however a spreadsheet spelled them."""

import re
from collections.abc import Mapping
from contextlib import suppress

import numpy as np
import pandas as pd

_MISSING = ("na", "n/a", "#n/a", "nan", "null", "none", "<na>", "-", "–", "—", ".", "?")
_SPACES = "[ \u00a0\u202f'’]"
_ACCOUNTANTS_MINUS = r"\(\d[\d.,]*\)|\d[\d.,]*-"
_INTEGER = re.compile(r"[-+]?[0-9]{1,40}")
_EXACT_FLOATS = 2**53


def _number_pattern(decimal: str) -> str:
    mark, other = re.escape(decimal), re.escape("," if decimal == "." else ".")
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:(?:{other}|{_SPACES})\d{{3}})+)"
    return rf"[-+−]?(?:(?:{whole}(?:{mark}\d*)?|{mark}\d+)(?:e[-+]?\d+)?\s?%?|inf|infinity)"


_PATTERNS = {decimal: _number_pattern(decimal) for decimal in ".,"}


def stripped(cells: pd.Series) -> pd.Series:
    """Remove the padding of text cells. A cell with nothing else becomes missing."""
    if pd.api.types.is_numeric_dtype(cells):
        return cells
    cells = cells.str.strip()
    return cells.mask(cells.isna() | (cells == ""))


def as_categories(cells: pd.Series) -> pd.Series:
    """As `stripped`, for a column of few distinct texts."""
    codes, texts = pd.factorize(cells)
    names = pd.Categorical(stripped(pd.Series(texts, dtype=object)))
    return pd.Series(names.take(codes, allow_fill=True), index=cells.index)


def integers_if_possible(cells: pd.Series) -> pd.Series:
    """Read text as int64 if every cell is an integer that fits."""
    if cells.dtype.kind == "O" and all(_INTEGER.fullmatch(str(cell)) for cell in cells):
        with suppress(OverflowError):
            return cells.astype(object).astype(np.int64)
    return cells


def typed(
    table: Mapping[str, pd.Series], delimiter: str, decimal: str | None
) -> dict[str, pd.Series]:
    """Give each column its type. One decimal mark serves the columns that could take either."""
    # As objects, texts are matched by Python's regular expressions even if pyarrow is installed.
    texts = {
        name: cells.astype(object).rename(name)
        for name, cells in table.items()
        if cells.dtype.kind == "O"
    }
    fits = {name: _marks_that_fit(cells) for name, cells in texts.items()}
    shown = {marks for marks in fits.values() if len(marks) == 1}
    if any(cells.dtype.kind == "f" and (cells % 1 > 0).any() for cells in table.values()):
        shown.add(".")
    if decimal is None and len(shown) == 1:
        decimal = shown.pop()
    for name, cells in texts.items():
        if len(fits[name]) == 2:
            texts[name] = _numbers(cells, decimal or _only_reading(cells, delimiter))
        elif fits[name]:
            texts[name] = _numbers(cells, fits[name])
        elif len(present := _present(cells)) and set(present) <= {"true", "false"}:
            texts[name] = (present == "true").astype(float).reindex(cells.index)
    return {name: whole_if_possible(cells) for name, cells in {**table, **texts}.items()}


def _present(cells: pd.Series) -> pd.Series:
    lowered = cells.dropna().str.lower()
    return lowered[~lowered.isin(_MISSING)]


def _marks_that_fit(cells: pd.Series) -> str:
    """The decimal marks with which every cell is a number: none for a column of text."""
    present = _present(cells)
    if present.empty:
        return ""
    fit = {mark: present.str.fullmatch(pattern) for mark, pattern in _PATTERNS.items()}
    if marks := "".join(mark for mark in fit if fit[mark].all()):
        return marks
    # A stray cell would otherwise turn a column of numbers into categories, in silence.
    strays = present.index[~max(fit.values(), key=lambda matches: matches.sum())]
    if len(strays) < len(present) and present[strays].str.fullmatch(_ACCOUNTANTS_MINUS).all():
        raise ValueError(
            f"line {strays[0]}: {cells[strays[0]]!r} in column {cells.name!r} may be a negative "
            "number; write each of those with a minus sign in front"
        )
    few = len(strays) <= min(max(2, len(present) // 100), len(present) // 4)
    if few or (fit["."] | fit[","]).all():
        raise ValueError(
            f"line {strays[0]}: {cells[strays[0]]!r} is not a number like the others in column "
            f"{cells.name!r}; correct the cell, or delete the line if it is not a row of data"
        )
    return ""


def _only_reading(cells: pd.Series, delimiter: str) -> str:
    """The decimal mark of a column that fits both, when nothing else in the file shows it."""
    present = _present(cells)
    # Only a semicolon suggests a country where a point may group thousands.
    unclear = present.index[present.str.contains("[.,]" if delimiter == ";" else ",")]
    if len(unclear):
        raise ValueError(
            f"line {unclear[0]}: {cells[unclear[0]]!r} in column {cells.name!r} could hold a "
            "decimal mark or a thousands separator; name the decimal mark with "
            "--decimal . or --decimal ,"
        )
    return "."


def _numbers(cells: pd.Series, decimal: str) -> pd.Series:
    present = _present(cells)
    grouping = "," if decimal == "." else "."
    digits = present.str.replace(f"{_SPACES}|[{grouping}%]", "", regex=True)
    values = digits.str.replace(",", ".").str.replace("−", "-").map(float)
    percent = present.str.endswith("%")
    if percent.any():
        values = values / np.where(percent, 100, 1)
    return values.reindex(cells.index)


def whole_if_possible(cells: pd.Series) -> pd.Series:
    """Make `1.0` and `1` the same."""
    if cells.dtype.kind != "f":
        return cells
    values = cells.to_numpy()
    whole = (np.abs(values) < _EXACT_FLOATS).all() and (values == np.rint(values)).all()
    return cells.astype(np.int64) if whole else cells
