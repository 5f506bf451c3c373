"""Read a table into a DataFrame, as people and spreadsheets really save it."""

import io
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

import pandas as pd

from adaproof._text import printable
from adaproof.tables.cells import (
    as_categories,
    integers_if_possible,
    stripped,
    typed,
    whole_if_possible,
)
from adaproof.tables.columns import find_column, row_label_columns
from adaproof.tables.decoding import read_text
from adaproof.tables.layout import Record, filled_rows, find_header
from adaproof.tables.records import holds_records, record_cells

# From 3.1, pandas reads every float exactly, and deprecates the option that asked for it.
_PANDAS_VERSION = tuple(map(int, pd.__version__.split(".")[:2]))
_FLOAT_PRECISION = {"float_precision": "round_trip"} if _PANDAS_VERSION < (3, 1) else {}


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] = (),
    keys: Sequence[str] = (),
    text: Sequence[str] = (),
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a table with a header. The index holds each row's line in the file.

    A name that ends in `.parquet` or `.jsonl` is read as such, and any other as CSV. For Parquet
    the index holds the row's number. Cells lose their padding, and empty ones are NaN.
    Each float is the one nearest to its text.

    Parameters
    ----------
    columns
        The columns to keep, in any letter case; they get the names given here. Default: all but
        the row numbers that pandas and R write.
    keys
        Those of `columns` that identify something. They are int64 or text, never floats.
    text
        Those of `columns` to keep as they are written. They are categorical, of strings.
    decimal
        "." or ",". It is needed only if the file does not show what `1,234` means.

    Raises
    ------
    ValueError
        For every file that cannot be read, naming the file, the place and the fix.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"the decimal mark must be '.' or ',', not {decimal!r}")
    try:
        if holds_records(Path(path)):
            table, delimiter = record_cells(Path(path), columns, keys, text), ","
        else:
            table, delimiter = _csv_cells(Path(path), columns, keys, text, decimal)
        for name, cells in table.items():
            table[name] = as_categories(cells) if name in text else stripped(cells)
        table |= {name: integers_if_possible(table[name]) for name in keys}
        values = {name: cells for name, cells in table.items() if name not in (*keys, *text)}
        frame = pd.DataFrame(table | typed(values, delimiter, decimal), copy=False)
        if not columns:  # a row of nothing but placeholders, such as "-", is as good as empty
            frame = frame.dropna(how="all").apply(whole_if_possible)
        if frame.empty:
            raise ValueError("every row is empty, or holds only placeholders such as '-'")
    except ValueError as error:
        raise ValueError(printable(f"{path}: {error}")) from None
    return frame


def _csv_cells(
    path: Path,
    columns: Sequence[str],
    keys: Sequence[str],
    text: Sequence[str],
    decimal: str | None,
) -> tuple[dict[str, pd.Series], str]:
    """Each column as text, or as numbers where that loses nothing; and the delimiter."""
    content = read_text(path)
    delimiter, header = find_header(content, columns)
    places = _places(header, columns)
    body, lines = filled_rows(content, delimiter, header)
    if not lines:
        raise ValueError(f"there are no rows below the header on line {header.line}")
    # A header of our own numbers the columns and fixes the width.
    source = f"{delimiter.join(map(str, range(header.extent)))}\n".encode() + body
    # Where a point may group thousands, pandas' own reading of a number could be wrong.
    guessed = keys if delimiter != "," or decimal == "," else set(places) - set(text)
    as_text = [place for name, place in places.items() if name not in guessed]
    grid = _parse(source, delimiter, places.values(), as_text)
    # pandas guesses the other types. Rarely a guess loses something, and we ask again for text.
    if lost := [places[name] for name in guessed if _lost_text(grid[places[name]], name in keys)]:
        grid[lost] = _parse(source, delimiter, lost, lost)[lost]
    grid.index = pd.Index(lines, name="line")
    return {
        name: grid[place]
        for name, place in places.items()
        if header.cells[place] or stripped(grid[place]).notna().any()
    }, delimiter


def _places(header: Record, columns: Sequence[str]) -> dict[str, int]:
    """The position of each column to keep, by the name that it will have."""
    cells = header.cells[: header.extent]
    names = [cell or f"column {place}" for place, cell in enumerate(cells, 1)]
    kept = {name: find_column(names, name) for name in columns}
    kept = kept or {name: name for name in names[row_label_columns(cells) :]}
    for name, uses in Counter(names).items():
        if uses > 1 and name in kept.values():
            raise ValueError(f"line {header.line}: two columns are named {name!r}; rename one")
    return {name: names.index(found) for name, found in kept.items()}


def _lost_text(cells: pd.Series, is_key: bool) -> bool:
    """Whether pandas made a column of mixed types, or a float of a key such as 1.10."""
    suspect = cells.dtype != "int64" if is_key else cells.dtype == object
    return bool(suspect and pd.api.types.infer_dtype(cells) != "string")


def _parse(
    source: bytes, delimiter: str, places: Iterable[int], as_text: Iterable[int]
) -> pd.DataFrame:
    """The columns at `places`, under those numbers. An empty cell is NaN."""
    try:
        with warnings.catch_warnings(action="ignore"):  # about extra cells and mixed types
            grid = pd.read_csv(
                io.BytesIO(source),
                sep=delimiter,
                usecols=list(places),
                index_col=False,
                # Not "category", which is faster but in pandas 3.1 makes 1.10 and 1.1 one class.
                dtype=dict.fromkeys(map(str, as_text), object),
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=b" " in source,  # it slows pandas by half
                **_FLOAT_PRECISION,
            )
    except pd.errors.ParserError as error:
        if "Calling read(nbytes)" in str(error):  # how pandas 2 reports Ctrl-C
            raise KeyboardInterrupt from None
        raise
    return grid.rename(columns=int)
