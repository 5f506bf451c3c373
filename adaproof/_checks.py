"""Argument checks. Each reads a value as people type it, or raises a `ValueError` that names it."""

import re
from collections.abc import Collection
from fractions import Fraction
from typing import Any, TypeAlias

from adaproof._text import format_number

Number: TypeAlias = int | float | str | Fraction

MIN_FAILURE = Fraction(1, 10**30)  # the least 1 - confidence
MIN_SHARE = Fraction(1, 10**9)  # the least share of the rows that a plan can be about
_MAX_SCALE = 10**30
# Fraction("1e999999999") would spend minutes writing out the power of ten.
_MAX_CHARACTERS = 400
_HUGE_EXPONENT = re.compile(r"e[-+]?0*[1-9]\d{3}", re.IGNORECASE)


def exact(value: Number, name: str) -> Fraction:
    """Return `value` as a fraction. A float means its shortest decimal, so 0.1 is 1/10.

    >>> [str(exact(typed, "tolerance")) for typed in (0.05, "1/20", "5%", "5e-2")]
    ['1/20', '1/20', '1/20', '1/20']
    """
    if isinstance(value, Fraction):
        return value
    text = re.sub(r"\s*([/%])\s*", r"\1", str(value).strip())
    if len(text) > _MAX_CHARACTERS or _HUGE_EXPONENT.search(text.replace("_", "")):
        raise ValueError(
            f"{name} is out of range: use at most {_MAX_CHARACTERS} characters "
            "and an exponent between -999 and 999"
        )
    try:
        return Fraction(text[:-1]) / 100 if text.endswith("%") else Fraction(text)
    except (ValueError, ZeroDivisionError):
        hint = "; a comma is ambiguous, so leave it out or use a point" if "," in text else ""
        raise ValueError(
            f"{name} must be a number such as 0.05, 1/20, 5%, 1e6 or 1_000_000, not {value!r}{hint}"
        ) from None


def read_count(
    value: Number, name: str, *, least: int = 1, most: int | None = None, fix: str = ""
) -> int:
    """Return a whole number from `least` to `most`. `fix` says what to do about a larger one.

    >>> read_count("1e6", "rows")
    1000000
    >>> read_count("1e6", "rows", most=5000, fix="audit the same code at a smaller size")
    Traceback (most recent call last):
    ValueError: rows must be at most 5,000: audit the same code at a smaller size
    """
    number = exact(value, name)
    if number.denominator != 1 or number < least:
        raise ValueError(f"{name} must be a whole number, at least {least}, not {value}")
    if most is not None and number > most:
        limit = f"{most:,}" if most < 10**15 else format_number(most)
        advice = f": {fix}" if fix else ", the end of the supported range"
        raise ValueError(f"{name} must be at most {limit}{advice}")
    return int(number)


def read_number(
    value: Number,
    name: str,
    low: Number,
    high: Number,
    *,
    open_low: bool = False,
    open_high: bool = False,
) -> Fraction:
    """Return a number from `low` to `high`. An open end is itself excluded.

    >>> read_number(1, "delta", 0, 1, open_high=True)
    Traceback (most recent call last):
    ValueError: delta must be at least 0 and below 1, not 1
    """
    number, least, most = (exact(each, name) for each in (value, low, high))
    above = number > least if open_low else number >= least
    below = number < most if open_high else number <= most
    if above and below:
        return number
    raise ValueError(
        f"{name} must be {'above' if open_low else 'at least'} {format_number(least)} and "
        f"{'below' if open_high else 'at most'} {format_number(most)}, not {format_number(number)}"
    )


def require_plain(name: str, value: Any, low: float, high: float, *, whole: bool = False) -> None:
    """Check a field that is kept as given, to be stored as JSON or pasted as code.

    >>> require_plain("times", "4", 1, 10, whole=True)
    Traceback (most recent call last):
    ValueError: times must be a whole number, of type int, not '4'
    """
    if type(value) not in ((int,) if whole else (int, float)):
        expected = "a whole number, of type int" if whole else "a number, of type int or float"
        raise ValueError(f"{name} must be {expected}, not {value!r}")
    if not low <= value <= high:  # a search makes many such fields, and exact reading is slow
        read_number(value, name, low, high)


def read_positive(value: Number, name: str) -> Fraction:
    """Return a scale, such as a noise or a radius: a number from 1e-30 to 1e30."""
    number = exact(value, name)
    if not Fraction(1, _MAX_SCALE) <= number <= _MAX_SCALE:
        raise ValueError(
            f"{name} must be positive, from 1e-30 to 1e30, not {format_number(number)}"
        )
    return number


def read_confidence(
    value: Number, name: str = "confidence", *, any_level: bool = False
) -> Fraction:
    """Return a confidence level from 0.5 to 1 - 1e-30, and point out the likely typos.

    `any_level` also allows a level between 0 and 0.5, as in a claim that is under test.

    >>> read_confidence(95)
    Traceback (most recent call last):
    ValueError: confidence 95 is above 1: did you mean 0.95?
    """
    level = exact(value, name)
    shown = format_number(level)
    if level == 1:
        raise ValueError(
            f"{name} 1 is infeasible, as any sample may be unlucky: give less, such as 0.999. "
            "Python rounds a float this near 1 to 1, so pass many nines as a string"
        )
    if 50 <= level < 100:
        raise ValueError(f"{name} {shown} is above 1: did you mean {format_number(level / 100)}?")
    if not 0 < level < 1:
        least = "above 0" if any_level else "at least 0.5"
        raise ValueError(f"{name} must be {least} and below 1, such as 0.95, not {shown}")
    if level < Fraction(1, 2) and not any_level:
        raise ValueError(
            f"{name} {shown} would fail more often than not: did you mean "
            f"{format_number(1 - level)}? It is the chance that the stated bounds hold"
        )
    if 1 - level < MIN_FAILURE:
        raise ValueError(f"1 - {name} must be at least 1e-30, the end of the supported range")
    return level


def read_range(value: Any, name: str, *, limit: int = _MAX_SCALE) -> tuple[Fraction, Fraction]:
    """Return a pair (low, high) with low < high, both within ±`limit`."""
    if isinstance(value, str) or not hasattr(value, "__len__") or len(value) != 2:
        raise ValueError(f"{name} must be a pair (low, high), such as (0, 77), not {value!r}")
    low, high = (exact(end, f"each end of the {name}") for end in value)
    shown = f"({format_number(low)}, {format_number(high)})"
    if low >= high:
        raise ValueError(f"{name} must have low < high, not {shown}")
    if max(-low, high) > limit:
        raise ValueError(f"{name} must lie within ±{format_number(limit)}, not {shown}")
    return low, high


def read_choice(value: object, name: str, choices: Collection[str]) -> str:
    """Return one of `choices`, which may be typed in any letter case, with `_` for `-`.

    >>> read_choice("Tail_Monitor", "method", ["forecaster", "tail-monitor"])
    'tail-monitor'
    """
    spelled = str(value).strip().lower().replace("_", "-")
    if spelled not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return spelled


def is_flag(value: object) -> bool:
    return type(value).__name__ == "bool"  # NumPy's Boolean has this name too


def read_flag(value: object, name: str) -> bool:
    """Return True or False. Text such as "no" is refused, as Python would take it for True."""
    if not is_flag(value):
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return bool(value)
