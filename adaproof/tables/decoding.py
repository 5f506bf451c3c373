"""Turn a file into text, however it was compressed and encoded."""

import bz2
import gzip
import io
import lzma
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from bs4.dammit import UnicodeDammit


def _unzip(data: bytes) -> bytes:
    archive = ZipFile(io.BytesIO(data))
    if len(names := archive.namelist()) != 1:
        raise BadZipFile(f"it must hold one file, not {names}")
    return archive.read(names[0])


UNPACK: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
    ".zip": _unzip,
}
_DAMAGED = (OSError, ValueError, EOFError, RuntimeError, BadZipFile, lzma.LZMAError, zlib.error)


def read_text(path: Path) -> str:
    """Return the file's text, with a line feed after every line."""
    try:
        data = UNPACK.get(path.suffix.lower(), bytes)(path.read_bytes())
    except _DAMAGED as error:
        if isinstance(error, OSError) and error.strerror:
            raise ValueError(f"cannot read the file: {error.strerror}") from None
        raise ValueError(f"cannot unpack it ({error}); give the CSV file itself") from None
    if data in (b"", BOM_UTF8):  # the library would log a warning
        return "\n"
    # Latin-1 fits any bytes, and so keeps the library from guessing by statistics.
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"])
    text = decoded.unicode_markup or ""
    if "\0" in text or decoded.original_encoding == "latin-1":
        cause = "holds a NUL byte, so it " if "\0" in text else ""
        raise ValueError(
            f"the file {cause}is not text in UTF-8, UTF-16 or Windows-1252; save it from the "
            "spreadsheet as 'CSV UTF-8'. If it is compressed, its name must end in .gz, .bz2, .xz "
            "or .zip"
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if text.endswith("\n") else text + "\n"
