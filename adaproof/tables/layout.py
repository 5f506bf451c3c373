"""Find a file's delimiter, its header, and the lines on which its rows start."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from string import ascii_letters, digits
from typing import NamedTuple

from adaproof.tables.columns import plain_name

# The comma comes last and so loses ties: it also occurs in numbers and in titles.
_DELIMITERS = ("\t", ";", "|", ",")
_SAMPLED_ROWS = 200
_LARGEST_C_LONG = 2**31 - 1  # on Windows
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
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text), _LARGEST_C_LONG)))
    lines = (match[0] for match in re.finditer(r".*\n", text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = first_line
    for cells in reader:
        next_line = first_line + reader.line_num
        yield Record(line, next_line - 1, list(map(str.strip, cells)))
        line = next_line


def filled_rows(text: str, delimiter: str, header: Record) -> tuple[bytes, Sequence[int]]:
    """Return the rows below the header that are not empty, in UTF-8, and the line of each.

    A row that does not fit the header is refused here, as pandas would pad it or cut it short.
    """
    first = header.last_line + 1
    body = text.split("\n", header.last_line)[-1].rstrip("\n") + "\n"
    if count := _count_if_regular(encoded := body.encode(), delimiter, header.extent):
        return encoded, range(first, first + count)
    lines, kept, starts, width = body.split("\n"), [], [], header.extent
    # Only an open quotation mark can join a row to the empty line that is added here.
    for row in records(body + "\n", delimiter, first):
        if row.line < row.last_line == header.last_line + len(lines):
            raise ValueError(f"line {row.line}: a quotation mark is never closed")
        if not any(row.cells):
            continue
        if any(row.cells[width:]):
            raise ValueError(
                f"line {row.line} has {row.extent} cells, but the header on line {header.line} "
                f"has {width}; name every column, and quote any cell that holds {delimiter!r}"
            )
        if len(row.cells) < width:
            raise ValueError(
                f"line {row.line} has only {len(row.cells)} of the header's {width} cells, "
                f"starting with {row.filled[0][:40]!r}; complete the line or delete it"
            )
        kept += lines[row.line - first : row.last_line - first + 1]
        starts.append(row.line)
    return "\n".join(kept).encode(), starts


def _count_if_regular(body: bytes, delimiter: str, width: int) -> int:
    """The number of lines, if each plainly has `width` cells and a letter or digit; otherwise 0.

    This spares most files the loop over rows, which takes many times as long as parsing them.
    """

    def only(characters: str) -> bytes:
        return body.translate(None, bytes(set(range(256)) - set(characters.encode())))

    if b"\n\n" in b"\n" + only(f"{ascii_letters}{digits}\n"):
        return 0
    # Quotation marks that pair up within a cell hide no delimiter and no line break.
    outline = only(f'{delimiter}"\n').replace(b'""', b"")
    count = outline.count(b"\n")
    return count if outline == f"{delimiter * (width - 1)}\n".encode() * count else 0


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
    # This is how pandas names the columns of an array. A bare "0,1" is more likely data.
    counted_off = header.filled == [str(number) for number in range(len(header.filled))]
    if all(_NUMBER.fullmatch(cell) for cell in header.filled) and not (
        counted_off and (header.extent > 2 or not header.cells[0])
    ):
        raise ValueError(
            f"line {header.line} holds numbers where the header should be; "
            "add a line above it that names every column"
        )
    return header
