"""Recognise classes however they are spelled: `1`, `1.0` and `True` are one, as are `Cat`, `cat`.

Predictions are checked against a list of classes that is fixed when the ledger is created, and
never against the labels, so an error about a prediction says nothing more about them.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from adaproof.holdout.results import listed
from adaproof.holdout.units import Codes, Place

_NUMBER = re.compile(r"[-+]?(\d{1,40}([.,]\d{0,40})?|[.,]\d{1,40})(e[-+]?\d{1,2})?", re.IGNORECASE)
_TRUTH = {"true": "1", "false": "0"}
_NOT_LABELS = ("nan", "#n/a", "<na>")
_MOST_INFERRED = 10_000


def spelling(value: object) -> str:
    """One spelling for each number and truth value. Other text keeps its letter case.

    >>> [spelling(value) for value in (1, " 1.0", "1,0", "TRUE", 1e0, "0.50", "Cat ")]
    ['1', '1', '1', '1', '1', '0.5', 'Cat']
    """
    text = unicodedata.normalize("NFKC", str(value)).strip()
    if not _NUMBER.fullmatch(text):
        return _TRUTH.get(text.lower(), text)
    digits = f"{Decimal(text.replace(',', '.')):zf}"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits


def declared_classes(classes: Iterable[object]) -> list[str]:
    """The user's list of classes, in our spelling and order."""
    if isinstance(classes, str):
        raise ValueError(f"classes must be a list, such as ['cat', 'dog'], not {classes!r}")
    names = {spelling(name) for name in classes}
    if len(names) < 2 or "" in names:
        raise ValueError(f"classes must name two or more classes, none empty, not {sorted(names)}")
    return sorted(names)


def require_present(values: Any, what: str, place: Place) -> None:
    """Raise for the first value that is empty or NaN."""
    missing = np.asarray(pd.isna(values))
    if missing.any():
        raise ValueError(f"{place(int(missing.argmax()))}: the {what} is empty or NaN; fill it in")


def observed_classes(labels: Any, place: Place) -> list[str]:
    """The classes that occur, unless the labels give reason to doubt that this is all of them."""
    codes, distinct = pd.factorize(pd.Series(labels))
    advice = "list every class with classes= (--classes)"
    if len(distinct) > _MOST_INFERRED:
        raise ValueError(
            f"the labels take more than {_MOST_INFERRED:,} values. If they are measurements, use "
            f"a loss such as absolute_error (--numeric); otherwise {advice}"
        )
    names = [spelling(label) for label in distinct]
    rows: Counter[str] = Counter()
    for name, size in zip(names, np.bincount(codes), strict=True):
        rows[name] += int(size)
    commonest = {name.casefold(): name for name in sorted(rows, key=rows.__getitem__)}
    for code, name in enumerate(names):
        if name.casefold() in _NOT_LABELS:
            doubt = "stands for a missing value. Fill it in"
        elif commonest[name.casefold()] != name:
            doubt = f"differs from {commonest[name.casefold()]!r} only in letter case. Correct it"
        elif rows[name] == 1:
            doubt = (
                "occurs only once, so other classes may be absent. If the labels are measurements, "
                "use a loss such as absolute_error (--numeric). If it is a slip, correct it"
            )
        else:
            continue
        first = int((codes == code).argmax())
        raise ValueError(f"{place(first)}: the label {name!r} {doubt}, or {advice}")
    if len(rows) == 1:
        raise ValueError(f"every label is {names[0]!r}; check the labels, or {advice}")
    return sorted(rows)


def class_codes(values: Any, classes: Sequence[str], what: str, place: Place) -> Codes:
    """The position of each value in `classes`. Letter case counts only where it has to."""
    cells = pd.Series(values)
    # pandas heeds the hint only for an array, in which dates and float32 would be spelt otherwise.
    hinted = cells.to_numpy() if cells.dtype == np.int64 else cells
    codes, distinct = pd.factorize(hinted, size_hint=len(classes))
    if codes.min(initial=0) < 0:
        require_present(values, what, place)
    exact = {name: code for code, name in enumerate(classes)}
    uses = Counter(name.casefold() for name in classes)
    folded = {name.casefold(): code for name, code in exact.items() if uses[name.casefold()] == 1}
    # The smallest type that will do, as putting the rows in order then stays within the cache.
    known = np.empty(len(distinct), np.min_scalar_type(-len(classes)))
    for code, value in enumerate(distinct):
        name = spelling(value)
        known[code] = exact.get(name, folded.get(name.casefold(), -1))
        if known[code] < 0:
            advice = "Correct it, or if it is a real class, list them all with classes= (--classes)"
            if what == "prediction" and _NUMBER.fullmatch(name) and "." in name:
                advice = "For probabilities or measurements, choose another metric than accuracy"
            raise ValueError(
                f"{place(int((codes == code).argmax()))}: the {what} {str(value)[:60]!r} is not "
                f"one of the classes ({listed(list(classes))}). {advice}"
            )
    positions: Codes = known[codes]
    return positions


def widened(classes: list[str] | None, more: Iterable[object] | None) -> list[str] | None:
    """The ledger's classes, followed by any others that predictions may now use."""
    if more is None or classes is None:
        return classes if more is None else declared_classes(more)
    names = declared_classes(more)
    respelled = {name.casefold() for name in classes if name not in names}
    return classes + [n for n in names if n not in classes and n.casefold() not in respelled]


def positive_code(classes: Sequence[str], positive: object | None) -> int:
    """Which of two classes a score or a probability is for."""
    if positive is not None:
        return int(class_codes([positive], classes, "class", lambda _: "positive")[0])
    for code, name in enumerate(classes):
        if (classes[1 - code].casefold(), name.casefold()) in (
            ("0", "1"),
            ("-1", "1"),
            ("no", "yes"),
        ):
            return code
    raise ValueError(
        f"say which class the predictions are for ({listed(list(classes))}) "
        "with positive= (--positive)"
    )
