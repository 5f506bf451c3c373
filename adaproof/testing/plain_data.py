"""Adversaries are frozen dataclasses of plain numbers, so that they can be stored and pasted."""

from dataclasses import fields
from typing import Any


def require_number(name: str, value: Any, low: float, high: float, *, whole: bool = False) -> None:
    types = (int,) if whole else (int, float)
    if type(value) not in types or not low <= value <= high:
        noun = "a whole number" if whole else "a number"
        raise ValueError(f"{name} must be {noun} from {low:,} to {high:,}, not {value!r}")


def short_repr(instance: Any) -> str:
    """A dataclass as it would be typed, leaving out the fields that have their default."""
    pairs = ((field, getattr(instance, field.name)) for field in fields(instance))
    shown = (f"{field.name}={value!r}" for field, value in pairs if value != field.default)
    return f"{type(instance).__name__}({', '.join(shown)})"
