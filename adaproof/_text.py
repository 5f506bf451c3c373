"""Numbers and text for reports: directed rounding, plurals, wrapping, tables and escaping."""

import math
import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from decimal import MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from typing import Literal

WIDTH = 88
SCREEN_WIDTH, SCREEN_HEIGHT = 80, 24
_SMALLEST_FLOAT_LEVEL = Decimal("1e-300")
_DIRECTIONS = {"up": ROUND_CEILING, "down": ROUND_FLOOR}

_UNSAFE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f"  # control codes, other than the tab and the line feed
    "\u2028\u2029"  # line and paragraph separators
    "\u202a-\u202e\u2066-\u2069"  # these reorder the text that follows, digits included
    "\ud800-\udfff]"  # bytes of a file's name that are not UTF-8
)


def to_digits(value: Fraction | float, digits: int, rounding: Literal["up", "down"]) -> Decimal:
    """Round to a decimal of `digits` significant digits."""
    return Context(digits, _DIRECTIONS[rounding]).divide(*value.as_integer_ratio())


def round_up(value: Fraction | float, digits: int = 6) -> Fraction:
    """Round up to `digits` significant digits.

    >>> round_up(Fraction(1, 3), 2)
    Fraction(17, 50)
    """
    return Fraction(to_digits(value, digits, "up"))


def round_down(value: Fraction | float, digits: int = 6) -> Fraction:
    """Round down to `digits` significant digits."""
    return Fraction(to_digits(value, digits, "down"))


def round_nearest(value: float, digits: int) -> float:
    """Round to `digits` significant digits, for a figure that is no bound."""
    return float(f"{value:.{digits}g}")


def as_decimal(value: float) -> Fraction:
    """The decimal that a float prints as, which is what a reader will copy."""
    return Fraction(repr(float(value)))


def float_above(value: Fraction) -> float:
    """A float that prints as at least `value`."""
    near = float(value)
    return near if as_decimal(near) >= value else math.nextafter(near, math.inf)


def float_below(value: Fraction) -> float:
    """A float that prints as at most `value`, so a confidence never becomes 1.

    >>> float_below(Fraction(19, 20)), float_below(1 - Fraction(1, 10**30))
    (0.95, 0.9999999999999999)
    """
    near = float(value)
    return near if as_decimal(near) <= value else math.nextafter(near, -math.inf)


def round_level(level: Decimal, digits: int, rounding: Literal["up", "down"] = "down") -> Decimal:
    """Round the level of a test to `digits` significant digits, however small it is.

    >>> round_level(Decimal("6.6666e-2000000"), 3)
    Decimal('6.66E-2000000')
    """
    return Context(digits, _DIRECTIONS[rounding], Emin=MIN_EMIN).normalize(level)


def level_below(level: Decimal) -> float | Decimal:
    """A float that prints as at most `level`. Below 1e-300, where floats underflow, `level` itself.

    >>> level_below(Decimal("0.09999999999999999999")), level_below(Decimal("1e-400"))
    (0.09999999999999999, Decimal('1E-400'))
    """
    return float_below(Fraction(level)) if level >= _SMALLEST_FLOAT_LEVEL else level


def format_level(level: float | Decimal, rounding: Literal["up", "down"] = "down") -> str:
    """Write four significant digits of a level.

    >>> format_level(1 / 60), format_level(1 / 60, "up"), format_level(Decimal("1.5e-400"))
    ('0.01666', '0.01667', '1.5e-400')
    """
    rounded = round_level(Decimal(str(level)), 4, rounding)
    return format(rounded, "f" if rounded.adjusted() >= -4 else "e")


def format_number(value: Fraction | float, digits: int = 12) -> str:
    """Write a number rounded up to `digits` significant digits, even one too large for a float.

    >>> [format_number(Fraction(text)) for text in ("0.05", "100", "1e-30", "-1e999")]
    ['0.05', '100', '1e-30', '-1e+999']
    """
    exact = as_decimal(value) if isinstance(value, float) else Fraction(value)
    number = to_digits(exact, digits, "up").normalize(Context(digits))
    return format(number, "f" if -7 < number.adjusted() < 15 else "e")


def format_lower_bound(value: float, digits: int = 3) -> str:
    """Write a number, which may be infinite, rounded down to `digits` significant digits.

    >>> [format_lower_bound(bound) for bound in (0.2499, 0.3, math.inf)]
    ['0.249', '0.3', 'inf']
    """
    rounded = float(round_down(as_decimal(value), digits)) if math.isfinite(value) else value
    return f"{rounded:.{digits}g}"


def format_fixed(value: float, places: int, rounding: Literal["up", "down", "nearest"]) -> str:
    """Write a number with `places` decimal places.

    >>> format_fixed(0.81239, 4, "down"), format_fixed(0.81231, 4, "up")
    ('0.8123', '0.8124')
    """
    scaled = as_decimal(value) * 10**places
    steps = round(scaled) if rounding == "nearest" else math.floor(scaled)
    if rounding == "up":
        steps = math.ceil(scaled)
    return f"{Decimal(f'{steps}e-{places}'):f}"


def format_confidence(confidence: Fraction) -> str:
    """Write a confidence level, rounded down.

    >>> [format_confidence(1 - Fraction(1, odds)) for odds in (20, 3, 10**30)]
    ['95%', '66.6666%', '1 - 1e-30']
    """
    failure = Decimal(format_number(1 - confidence, 6))
    if 1 - confidence < Fraction(1, 10**6):
        return f"1 - {failure:e}"
    return f"{Context(20).subtract(100, 100 * failure).normalize():f}%"


def pluralize(number: int, noun: str) -> str:
    """Write a count with its noun.

    >>> pluralize(1, "adaptive query"), pluralize(1000, "query"), pluralize(2, "pass")
    ('1 adaptive query', '1,000 queries', '2 passes')
    """
    if number != 1:
        noun = re.sub("(?<=[^aeiou])y$", "ie", noun) + ("es" if noun.endswith(("s", "ch")) else "s")
    return f"{number:,} {noun}"


def wrap(text: str, lead: str = "", *, indent: str | None = None, width: int = WIDTH) -> str:
    """Wrap a paragraph that starts with `lead`. Later lines start under it, or with `indent`.

    No line breaks inside a word, a path or a flag.
    """
    return textwrap.fill(
        text,
        width,
        initial_indent=lead,
        subsequent_indent=" " * len(lead) if indent is None else indent,
        break_on_hyphens=False,
        break_long_words=False,
    )


def labelled(facts: Mapping[str, str], width: int = WIDTH) -> list[str]:
    """Wrap each text that is not empty beside its label, with the labels in one column."""
    shown = {label: text for label, text in facts.items() if text}
    column = max(map(len, shown), default=0) + 2
    return [wrap(text, label.ljust(column), width=width) for label, text in shown.items()]


def columns(rows: Sequence[Sequence[str]], *, right: Collection[int] = ()) -> list[str]:
    """Lay out a table. The columns numbered in `right` are aligned to the right.

    >>> columns([("method", "rows"), ("jung", "736,406")], right=[1])
    ['method     rows', 'jung    736,406']
    """
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    formats = [f"{{:{'>' if at in right else '<'}{width}}}" for at, width in enumerate(widths)]
    return ["  ".join(formats).format(*row).rstrip() for row in rows]


def printable(text: str) -> str:
    r"""Return `text` with each control code written as its escape. Joiners and marks are kept.

    >>> print(printable("model\x1b[2J"))
    model\x1b[2J
    >>> printable("می\u200cروم") == "می\u200cروم"
    True
    """
    return _UNSAFE.sub(lambda code: ascii(code[0])[1:-1], text)


def printable_line(text: str) -> str:
    """As `printable`, for a name that must stay on one line: tabs and line feeds become spaces."""
    return printable(re.sub(r"\r?\n|\t", " ", text))
