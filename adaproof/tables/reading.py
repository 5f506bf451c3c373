"""Read a CSV file into a DataFrame, as people and spreadsheets really save it."""

import io
import warnings
from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from adaproof.tables.cells import stripped, typed, whole_if_possible
from adaproof.tables.columns import find_column
from adaproof.tables.layout import Record, find_header, records

_TAIL = 1 << 20
_BLOCK = 1 << 18
_SAVE_AGAIN = "save it from the spreadsheet as 'CSV UTF-8'"


def read_table(
    path: str | PathLike[str],
    *,
    columns: Sequence[str] = (),
    keys: Sequence[str] = (),
    decimal: str | None = None,
) -> pd.DataFrame:
    """Read a UTF-8 table with a header. The index holds each row's line in the file.

    Parameters
    ----------
    columns
        The columns to keep, in any letter case; they get the names given here. Default: all.
    keys
        Those of `columns` that identify something. They are integers or text, never floats.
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
        return _parse(_text(Path(path)), columns, keys, decimal)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _text(path: Path) -> str:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise ValueError(f"cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not UTF-8 text; {_SAVE_AGAIN}") from None
    if "\0" in text:
        raise ValueError(f"the file is not UTF-8 text; {_SAVE_AGAIN}")
    return text if text.endswith("\n") else text + "\n"


def _parse(
    text: str, columns: Sequence[str], keys: Sequence[str], decimal: str | None
) -> pd.DataFrame:
    delimiter, header = find_header(text, columns)
    names = [cell or f"column {place}" for place, cell in enumerate(header.cells, 1)]
    names = names[: header.extent]
    kept = {name: find_column(names, name) for name in columns} or {name: name for name in names}
    for name, uses in Counter(names).items():
        if uses > 1 and name in kept.values():
            raise ValueError(f"line {header.line}: two columns are named {name!r}; rename one")
    places = {name: names.index(found) for name, found in kept.items()}

    body = _body(text, delimiter, header)
    grid = _grid(body, delimiter, header)
    # Where pandas' own reading of a number may be wrong, start again from the cell's text.
    trust_floats = delimiter == "," and decimal != ","
    for name, place in places.items():
        cells = grid[place]
        mixed = cells.dtype == object and pd.api.types.infer_dtype(cells) != "string"
        if mixed or (cells.dtype.kind == "f" and (name in keys or not trust_floats)):
            grid[place] = _cells(body, delimiter, [place], dtype=str)[place].to_numpy()
    for place, cells in grid.items():
        if not pd.api.types.is_numeric_dtype(cells):
            grid[place] = stripped(cells)
    if not any(dtype.kind == "i" for dtype in grid.dtypes):  # integers leave no row empty
        grid = grid.dropna(how="all")
    if grid.empty:
        raise ValueError(f"there are no rows below the header on line {header.line}")

    used = {
        name: grid[place]
        for name, place in places.items()
        if header.cells[place] or grid[place].notna().any()
    }
    values = pd.DataFrame({name: cells for name, cells in used.items() if name not in keys})
    values = typed(values, delimiter, decimal)
    final = {name: used[name] if name in keys else values[name] for name in used}
    table = pd.DataFrame(final, copy=False)
    # A row of nothing but placeholders, such as "-", is as empty as a blank one.
    if not columns and table.isna().all(axis="columns").any():
        return table.dropna(how="all").apply(whole_if_possible)
    return table


def _body(text: str, delimiter: str, header: Record) -> bytes:
    """The rows, below a header of our own that numbers the columns and fixes the width."""
    start = 0
    for _ in range(header.last_line):
        start = text.index("\n", start) + 1
    # Empty rows at the end are common, and would cost the quick count in `_grid`.
    tail = text[max(start, len(text) - _TAIL) :]
    filled = len(text) - len(tail) + len(tail.rstrip(f"{delimiter} \n"))
    end = text.index("\n", filled) + 1 if filled > start else start
    body = io.BytesIO()
    body.write(f"{delimiter.join(map(str, range(header.extent)))}\n".encode())
    for at in range(start, end, _BLOCK):  # each whole copy of a large file is slow
        body.write(text[at : min(at + _BLOCK, end)].encode())
    return body.getvalue()


def _grid(body: bytes, delimiter: str, header: Record) -> pd.DataFrame:
    """The cells below the header, by line and place, with no row that is too long or short."""
    lines = _count(body, "\n") - 1
    try:
        grid = _cells(body, delimiter, range(header.extent))
    except pd.errors.ParserError:
        last = _checked_lines(body, delimiter, header)[-1]
        raise ValueError(f"line {last}: a quotation mark is never closed") from None
    # pandas pads short rows and drops extra cells. Counting shows, quickly, that it did neither.
    regular = (
        len(grid) == lines
        and _count(body, delimiter) == (lines + 1) * (header.extent - 1)
        and grid[header.extent - 1].notna().all()
    )
    first = header.last_line + 1
    numbers = range(first, first + lines) if regular else _checked_lines(body, delimiter, header)
    return grid.set_axis(pd.Index(numbers, name="line"))


def _count(body: bytes, character: str) -> int:
    """Several times faster than `bytes.count`, in blocks that stay in the cache."""
    blocks = np.array_split(np.frombuffer(body, np.uint8), 1 + len(body) // _BLOCK)
    return sum(int(np.count_nonzero(block == ord(character))) for block in blocks)


def _cells(
    body: bytes, delimiter: str, places: Sequence[int], dtype: type | None = None
) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore"):  # about extra cells and mixed types
        grid = pd.read_csv(
            io.BytesIO(body),
            sep=delimiter,
            usecols=list(places),
            index_col=False,
            dtype=dtype,
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            skipinitialspace=b" " in body,  # it slows pandas by half
        )
    return grid.set_axis(list(places), axis="columns")


def _checked_lines(body: bytes, delimiter: str, header: Record) -> list[int]:
    """The line on which each row starts. A row that does not fit the header is an error."""
    lines, width = [], header.extent
    for row in records(body.decode().partition("\n")[2], delimiter, header.last_line + 1):
        if any(row.cells[width:]):
            raise ValueError(
                f"line {row.line} has {row.extent} cells, but the header on line {header.line} "
                f"has {width}; name every column, and quote any cell that holds {delimiter!r}"
            )
        if len(row.cells) < width and any(row.cells):
            raise ValueError(
                f"line {row.line} has only {len(row.cells)} of the header's {width} cells, "
                f"starting with {row.filled[0][:40]!r}; complete the line or delete it"
            )
        lines.append(row.line)
    return lines
