"""Find a column by the name that a user typed."""

import re
import unicodedata
from collections.abc import Iterable

_MOST_NAMES_LISTED = 30


def plain_name(name: str) -> str:
    """The form in which two spellings of a column's name are equal."""
    return re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name)).strip().casefold()


def find_column(columns: Iterable[str], name: str) -> str:
    """Return the column of a table, or of a list of names, that `name` means in any letter case.

    >>> find_column(["ID", "True Label"], "true_label")
    'True Label'
    """
    names = list(columns)
    if name in names:
        return name
    matches = [column for column in names if plain_name(column) == plain_name(name)]
    if len(matches) == 1:
        return matches[0]
    if matches:
        raise ValueError(f"{name!r} could mean any of {_listed(matches)}; type one exactly")
    raise ValueError(
        f"there is no column {name!r}; the columns are {_listed(names)}. "
        "Rename one, or name the right one with its option: --id, --label, --prediction or --group"
    )


def _listed(names: list[str]) -> str:
    unlisted = len(names) - _MOST_NAMES_LISTED
    shown = ", ".join(repr(name[:60]) for name in names[:_MOST_NAMES_LISTED])
    return shown + (f" and {unlisted} more" if unlisted > 0 else "")
