"""Checks on the explicit parameters of an oracle, a query or a population."""

import math
from typing import SupportsFloat

import numpy as np


def require_positive(**parameters: SupportsFloat) -> None:
    """Raise unless each named parameter is a finite number above 0."""
    for name, value in parameters.items():
        if not 0 < float(value) < math.inf:
            raise ValueError(f"{name} must be a finite number above 0, not {value}")


def require_whole(*, least: int = 1, **parameters: object) -> None:
    """Raise unless each named parameter is a whole number, at least `least`."""
    for name, value in parameters.items():
        if not isinstance(value, int | np.integer) or value < least:
            raise ValueError(f"{name} must be a whole number, at least {least}, not {value!r}")


def require_listable(size: int, limit: int, what: str, fix: str) -> None:
    if size > limit:
        raise ValueError(f"{size:,} {what} are too many to list; the limit is {limit:,}: {fix}")
