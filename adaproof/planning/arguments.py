"""The arguments of `plan` as given: their defaults, which are lists, and their command."""

import shlex
from collections.abc import Iterable, Mapping
from fractions import Fraction
from importlib.metadata import version
from typing import Any

from adaproof._checks import exact, is_flag
from adaproof._text import format_number

DEFAULT_CONFIDENCE, DEFAULT_POWER = Fraction("0.95"), Fraction("0.8")
NAMES = ("kind", "method", "oracle")  # the arguments that are neither numbers nor flags
SEQUENCES = ("bounds", "oracle")  # a single plan takes several values for these


def is_list(name: str, value: object) -> bool:
    """Whether an argument holds several scenarios."""
    is_scalar = isinstance(value, str) or getattr(value, "ndim", 1) == 0
    return isinstance(value, Iterable) and not is_scalar and name not in SEQUENCES


def command_line(arguments: Mapping[str, Any]) -> str:
    """The command that asks what `plan(**arguments)` does, with every number exact.

    >>> command_line({"tolerance": "5%", "queries": 1e3, "bounds": (-1, 1), "private": True})
    'adaproof plan --tolerance 0.05 --queries 1000 --bounds -1 1 --private'
    """
    words = ["adaproof", "plan"]
    for name, value in arguments.items():
        if value is None or (is_flag(value) and not value):
            continue
        flag = f"--{name.replace('_', '-')}"
        if is_flag(value):
            words.append(flag)
        elif name == "oracle" and not isinstance(value, str):
            words += [flag, ",".join(value)] if value else []
        elif name in NAMES:
            words += [flag, value.strip().replace("_", "-")]
        else:
            numbers = value if name == "bounds" else [value]
            words += [flag, *(exact_text(exact(number, name)) for number in numbers)]
    return shlex.join(words)


def provenance(command: str) -> str:
    """The sentence that lets a reader compute the figures again."""
    return (
        f"The figures come from adaproof {version('adaproof')}, and the command `{command}` "
        "reproduces them."
    )


def exact_text(number: Fraction) -> str:
    """A decimal if one is exact, or else a fraction."""
    decimal = format_number(number, 60)
    return decimal if Fraction(decimal) == number else str(number)
