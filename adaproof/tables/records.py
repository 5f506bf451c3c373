"""Read Parquet and JSON lines, whose cells have types, into the cells that a CSV file gives."""

import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from adaproof.errors import require_extra
from adaproof.tables.columns import find_column
from adaproof.tables.decoding import UNPACK, read_text

_PARQUET = (".parquet", ".pq")
_JSON_LINES = (".jsonl", ".ndjson", ".json")


def holds_records(path: Path) -> bool:
    """Whether the file's name says that it is Parquet or JSON lines."""
    name = Path(path.name.lower())
    inner = Path(name.stem) if name.suffix in UNPACK else name
    return name.suffix in _PARQUET or inner.suffix in _JSON_LINES


def record_cells(
    path: Path, columns: Sequence[str], keys: Sequence[str], text: Sequence[str]
) -> dict[str, pd.Series]:
    """Each column as text, or as numbers where that loses nothing. See `read_table`."""
    frame = _parquet(path) if path.suffix.lower() in _PARQUET else _json_lines(path)
    if frame.empty:
        raise ValueError("the file has no rows")
    frame = frame.rename(columns=str)
    table = {}
    for name in columns or frame.columns:
        cells = frame[find_column(frame.columns, name)]
        are_numbers = cells.dtype == "int64" or (cells.dtype == "float64" and name not in keys)
        table[name] = cells if are_numbers and name not in text else _as_text(cells)
    return table


def _as_text(cells: pd.Series) -> pd.Series:
    if cells.dtype == object and not (scalar := cells.map(pd.api.types.is_scalar)).all():
        raise ValueError(
            f"{cells.index.name} {scalar.idxmin()}: column {cells.name!r} holds a list or an "
            "object; give each value a column of its own"
        )
    return cells.astype(object).map(str, na_action="ignore").astype(object)


def _parquet(path: Path) -> pd.DataFrame:
    require_extra("parquet", "pyarrow")
    try:
        # The path is absolute so that pandas cannot take it for a URL.
        frame = pd.read_parquet(path.absolute())
    except FileNotFoundError:
        raise ValueError("cannot read the file: there is no such file") from None
    except (OSError, ValueError, TypeError, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"cannot read it as Parquet: {cause}") from None
    if named := [name for name in frame.index.names if name and name not in frame.columns]:
        frame = frame.reset_index(named)
    return frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))


def _json_lines(path: Path) -> pd.DataFrame:
    """`pd.read_json` names no line in its errors, and refuses whole numbers of over 64 bits."""
    records = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if line.strip():
            try:
                records[number] = json.loads(line)
            except (ValueError, RecursionError):
                records[number] = None
            if not isinstance(records[number], dict):
                raise ValueError(
                    f"line {number} is not one JSON object; write each row on a line of its own, "
                    'such as {"id": 7, "prediction": 1}'
                )
    return pd.DataFrame(list(records.values()), index=pd.Index(list(records), name="line"))
