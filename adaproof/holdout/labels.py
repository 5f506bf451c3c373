"""Recognise classes however they are spelled: `1`, `1.0` and `True` are one, as are `Cat`, `cat`.

Texts such as `1.1` and `1.10` may be one number or two codes, so they are never merged unasked.
Predictions are checked against a list of classes that is fixed when the ledger is created, and
never against the labels, so an error about a prediction says nothing more about them.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adaproof.holdout.results import listed

Codes: TypeAlias = NDArray[np.signedinteger[Any]]
Place: TypeAlias = Callable[[int], str]
"""Names the row at a position for an error message, such as 'labels.csv, line 7'."""

_NUMBER = re.compile(r"[-+]?(\d{1,40}([.,]\d{0,40})?|[.,]\d{1,40})(e[-+]?\d{1,2})?", re.IGNORECASE)
_TRUTH = {"true": "1", "false": "0"}
_OTHER_WIDTH = re.compile("[\u00a0\u3000\uff00-\uffef]")
_ANSWERS = ("yes", "no", "y", "n", "t", "f")
_NEGATIVE_AND_POSITIVE = (("0", "1"), ("-1", "1"), ("no", "yes"))
_USUAL_MARKERS = ("nan", "#n/a", "<na>", "n/a", "null", "?")
_MARKERS = (*_USUAL_MARKERS, "na", "none", "-", "–", "—", ".")
_MAX_INFERRED = 10_000
_DECLARE = "list every class with classes= (--classes)"


class UnclearClassesError(ValueError):
    """The labels do not show what their classes are, if they have any."""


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


def _written(value: object) -> str:
    """Text as it was written, but for full-width letters. Numbers and truth values are spelled."""
    if not isinstance(value, str):
        return spelling(value)
    text = _OTHER_WIDTH.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), value)
    text = unicodedata.normalize("NFC", text).strip()
    return _TRUTH.get(text.lower(), text)


def folded(value: object) -> str:
    """The spelling, in any letter case."""
    return spelling(value).casefold()


def _is_plain(text: str) -> bool:
    """Whether a program prints its value so, as an integer or a float: 7 or 7.0, but not 007."""
    name = spelling(text)
    unsigned = text.lstrip("+-" if name == "0" else "+")
    return text == name or unsigned.replace(",", ".") in (name, f"{name}.0")


def _twins(texts: Iterable[str]) -> tuple[str, str] | None:
    """Two texts with one spelling that may yet be two classes, the less usual first."""
    first: dict[str, str] = {}
    for text in texts:
        other = first.setdefault(spelling(text), text)
        if other != text and not (_is_plain(text) and _is_plain(other)):
            return (other, text) if _is_plain(text) else (text, other)
    return None


def declared_classes(classes: Iterable[object], *, adding: bool = False) -> list[str]:
    """The user's list of classes, in our spelling and order. One will do if `adding` to others."""
    if isinstance(classes, str):
        raise ValueError(f"classes must be a list, such as ['cat', 'dog'], not {classes!r}")
    texts = set(map(_written, classes))
    uses = Counter(map(spelling, texts))
    names = {spelling(text) if uses[spelling(text)] == 1 else text for text in texts}
    if len(names) < (1 if adding else 2) or "" in names:
        raise ValueError(f"classes must name two or more classes, none empty, not {sorted(names)}")
    return sorted(names)


def require_present(values: Any, what: str, place: Place) -> None:
    """Raise for the first value that is empty or NaN."""
    missing = np.asarray(pd.isna(values))
    if missing.any():
        raise ValueError(f"{place(int(missing.argmax()))}: the {what} is empty or NaN; fill it in")


def missing_marker(names: Sequence[str], *, only_if_sure: bool = False) -> str | None:
    """The name, if any, that stands for a missing value among these classes or groups.

    Among numbers or yes and no, every marker does. Among other words, `None` and `-` are words,
    and so is `NA` among codes of two letters.
    """
    markers = [name for name in names if name.casefold() in _MARKERS]
    others = [name for name in names if name not in markers] if markers else []
    if all(_NUMBER.fullmatch(name) or name.casefold() in _ANSWERS for name in others):
        return markers[0] if markers else None
    are_codes = all(len(name) == 2 and name.isalpha() for name in others)
    usual = _USUAL_MARKERS if are_codes else (*_USUAL_MARKERS, "na")
    return next((name for name in markers if name.casefold() in usual and not only_if_sure), None)


def require_no_marker(cells: Any, what: str, place: Place, *, only_if_sure: bool = False) -> None:
    """Raise for the first label or group that is a marker such as R's `NA`."""
    if cells.dtype.kind in "biuf":
        return
    codes, distinct = pd.factorize(pd.Series(cells))
    names = list(map(spelling, distinct))
    if marker := missing_marker(names, only_if_sure=only_if_sure):
        advice = f"if it is a class, {_DECLARE}" if what == "label" else "rename a real one"
        raise ValueError(
            f"{place(int((codes == names.index(marker)).argmax()))}: the {what} {marker!r} stands "
            f"for a missing value. Fill it in or drop those rows; or {advice}"
        )


def observed_classes(labels: Any, place: Place) -> list[str]:
    """The classes that occur, unless the labels give reason to doubt that this is all of them."""
    codes, distinct = pd.factorize(pd.Series(labels))
    if len(distinct) > _MAX_INFERRED:
        raise UnclearClassesError(
            f"the labels take more than {_MAX_INFERRED:,} values. If they are measurements, use "
            f"a loss such as absolute_error (--numeric); otherwise {_DECLARE}"
        )
    names, texts = list(map(spelling, distinct)), list(map(_written, distinct))
    rows: Counter[str] = Counter()
    for name, size in zip(names, np.bincount(codes), strict=True):
        rows[name] += int(size)
    commonest = {name.casefold(): name for name in sorted(rows, key=rows.__getitem__)}
    twins, marker = _twins(texts), missing_marker(names)
    for code, (name, text) in enumerate(zip(names, texts, strict=True)):
        if name == marker:
            continue
        if twins and text == twins[0]:
            doubt = f"may be a class of its own, or {twins[1]!r} in another spelling. Correct it"
        elif commonest[name.casefold()] != name:
            doubt = f"differs from {commonest[name.casefold()]!r} only in letter case. Correct it"
        elif rows[name] == 1:
            doubt = (
                "occurs only once, so other classes may be absent. If the labels are measurements, "
                "use a loss such as absolute_error (--numeric). If it is a typo, correct it"
            )
        else:
            continue
        first = int((codes == code).argmax())
        raise UnclearClassesError(f"{place(first)}: the label {text!r} {doubt}, or {_DECLARE}")
    if marker:
        require_no_marker(labels, "label", place)
    if len(rows) == 1:
        raise UnclearClassesError(f"every label is {names[0]!r}; check the labels, or {_DECLARE}")
    return sorted(rows)


def class_codes(
    values: Any, classes: Sequence[str], what: str, place: Place, *, merge: bool = False
) -> Codes:
    """The position of each value in `classes`. Spelling and letter case count where they have to.

    Texts such as `1.1` and `1.10` may share a class only with `merge`.
    """
    codes, distinct = pd.factorize(pd.Series(values))
    if codes.min(initial=0) < 0:
        require_present(values, what, place)

    def refusal(code: int, complaint: str) -> ValueError:
        where, cell = place(int((codes == code).argmax())), str(distinct[code])[:60]
        return ValueError(f"{where}: the {what} {cell!r} {complaint}")

    exact = {name: code for code, name in enumerate(classes)}
    spelled, caseless = defaultdict(list), defaultdict(list)
    for code, name in enumerate(classes):
        spelled[spelling(name)].append(code)
        caseless[folded(name)].append(code)
    texts = list(map(_written, distinct))
    known = np.empty(len(distinct), np.intp)
    loose = []
    for code, (value, text) in enumerate(zip(distinct, texts, strict=True)):
        found = spelled[spelling(text)] or caseless[folded(text)] or _nearly(value, classes)
        if len(found) == 1:
            known[code] = found[0]
            loose.append(text)
        elif isinstance(value, str) and text in exact:
            known[code] = exact[text]
        elif found:
            rivals = listed([classes[rival] for rival in found])
            raise refusal(code, f"could be any of the classes {rivals}. Give it as their text")
        else:
            advice = f"Correct it, or if it is a real class, {_DECLARE}"
            if what == "prediction" and _NUMBER.fullmatch(text) and "." in spelling(text):
                advice = "For probabilities or measurements, choose another metric than accuracy"
            raise refusal(code, f"is not one of the classes ({listed(list(classes))}). {advice}")
    if not merge and (twins := _twins(loose)):
        raise refusal(
            texts.index(twins[0]),
            f"may be a class of its own, or {twins[1]!r} in another spelling. Correct it, or "
            f"{_DECLARE}, these two included",
        )
    positions: Codes = known[codes]
    return positions


def _nearly(value: object, classes: Sequence[str]) -> list[int]:
    """The classes that differ from a float in its last bits alone, as two parsers' results may."""
    if not isinstance(value, float) or value.is_integer():
        return []
    numbers = (float(spelling(name)) if _NUMBER.fullmatch(name) else math.nan for name in classes)
    return [code for code, near in enumerate(numbers) if math.isclose(value, near, rel_tol=1e-11)]


def widened(classes: list[str] | None, more: Iterable[object] | None) -> list[str] | None:
    """The ledger's classes, followed by any others that predictions may now use."""
    if more is None or classes is None:
        return classes if more is None else declared_classes(more)
    names = declared_classes(more, adding=True)
    uses = Counter(map(folded, names))
    respelled = {folded(name) for name in classes if name not in names and uses[folded(name)] < 2}
    return classes + [n for n in names if n not in classes and folded(n) not in respelled]


def last_column(labels: Any, classes: Sequence[str]) -> int | None:
    """Which of two classes a model's last column is for, or None if that is unclear.

    Libraries sort the labels that a model was fitted on: numbers by value, and texts as text.
    """
    readings = set()
    if all(_NUMBER.fullmatch(name) for name in classes):
        readings.add(int(Decimal(spelling(classes[1])) > Decimal(spelling(classes[0]))))
    distinct = pd.Series(labels).unique()
    if len(distinct) == 2 and all(isinstance(label, str) for label in distinct):
        readings.add(int(class_codes([max(distinct)], classes, "label", str)[0]))
    return None if len(readings) > 1 else max(readings, default=1)


def positive_code(classes: Sequence[str], positive: object | None) -> int:
    """Which of two classes a score or a probability is for."""
    if positive is not None:
        return int(class_codes([positive], classes, "class", lambda _: "positive")[0])
    for code, name in enumerate(classes):
        if (classes[1 - code].casefold(), name.casefold()) in _NEGATIVE_AND_POSITIVE:
            return code
    raise ValueError(
        f"say which class the predictions are for ({listed(list(classes))}) "
        "with positive= (--positive)"
    )
