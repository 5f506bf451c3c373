"""Work out a file's delimiter and header from its first lines."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from adaproof.tables.columns import plain_name

# The comma comes last and so loses ties: it also occurs in numbers and in titles.
_DELIMITERS = ("\t", ";", "|", ",")
_SAMPLED_ROWS = 200
_NUMBER = re.compile(r"[-+]?[.,]?\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)


class Record(NamedTuple):
    """One row of a file. A quoted line break makes it span several lines."""

    line: int
    last_line: int
    cells: list[str]

    @property
    def extent(self) -> int:
        """The number of cells up to the last one that is filled."""
        extent = len(self.cells)
        while extent and not self.cells[extent - 1]:
            extent -= 1
        return extent

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def has_number(self) -> bool:
        return any(_NUMBER.fullmatch(cell) for cell in self.cells)


def records(text: str, delimiter: str, first_line: int = 1) -> Iterator[Record]:
    """Yield every row, empty ones included, with its cells stripped."""
    lines = (match[0] for match in re.finditer(r".*\n", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            next_line = first_line + reader.line_num
            yield Record(line, next_line - 1, list(map(str.strip, cells)))
            line = next_line
    except csv.Error:
        raise ValueError(
            f"line {line}: a cell is longer than {csv.field_size_limit():,} characters; "
            "look for a quotation mark that is never closed"
        ) from None


def find_header(text: str, wanted: Sequence[str]) -> tuple[str, Record]:
    """Return the delimiter and the header, which is the row of `wanted` names if there is one."""
    samples = {delimiter: _first_rows(text, delimiter) for delimiter in _DELIMITERS}
    if not all(samples.values()):
        raise ValueError("the file is empty; it needs a header and at least one row")
    by_fit = sorted(samples, key=lambda delimiter: -_rows_split_alike(samples[delimiter]))
    names = {plain_name(name) for name in wanted}
    for delimiter in by_fit if names else ():
        for row in samples[delimiter]:
            if names <= {plain_name(cell) for cell in row.cells}:
                return delimiter, row
    return by_fit[0], _first_below_titles(samples[by_fit[0]])


def _first_rows(text: str, delimiter: str) -> list[Record]:
    rows = (row for row in records(text, delimiter) if any(row.cells))
    # Excel reads a first line such as "sep=;" as a setting.
    has_setting = re.match(r'"?sep=."?[,;\t]*\n', text, re.IGNORECASE) is not None
    return list(islice(rows, int(has_setting), _SAMPLED_ROWS))


def _rows_split_alike(rows: list[Record]) -> int:
    widths = Counter(row.extent > 1 and len(row.cells) for row in rows)
    return max((count for width, count in widths.items() if width), default=0)


def _first_below_titles(rows: list[Record]) -> Record:
    extents = Counter(row.extent for row in rows if len(row.filled) > 1) or Counter([1])
    usual = max(extents, key=lambda extent: (extents[extent], extent))
    place = next(place for place, row in enumerate(rows) if row.extent >= usual)
    if place and rows[place].has_number and len(rows[place - 1].filled) > 1:
        return rows[place - 1]  # a header that is too short, which the reader will report
    # A title can be as wide as the table. Then an empty line parts it from a row of names.
    for later in range(place + 1, min(place + 10, len(rows) - 1)):
        row = rows[later]
        parted = row.line > rows[later - 1].last_line + 1
        names = row.extent >= usual and not row.has_number and rows[later + 1].has_number
        if parted and names and not any(above.has_number for above in rows[place + 1 : later]):
            return row
    header = rows[place]
    counted_off = header.filled == [str(number) for number in range(len(header.filled))]
    if all(_NUMBER.fullmatch(cell) for cell in header.filled) and not (
        counted_off and len(header.filled) > 2  # how pandas names the columns of an array
    ):
        raise ValueError(
            f"line {header.line} holds numbers where the header should be; "
            "add a line above it that names every column"
        )
    return header
