"""An analyst together with two samples that it tries to tell apart."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adaproof.testing.moves import Negate, Repeat, Spend
from adaproof.testing.plain_data import require_number, short_repr
from adaproof.testing.program import Program


@dataclass(frozen=True, repr=False)
class Neighbours:
    """Two samples in which one row is `old` and `new`, and the other rows cycle through `others`.

    The row that differs is the first, or the `last`.

    >>> [x.tolist() for x in Neighbours(Program(3, (Repeat(),)), others=(2, 0)).samples(4)]
    [[0, 2, 0, 2], [1, 2, 0, 2]]
    """

    program: Program
    old: int = 0
    new: int = 1
    others: tuple[int, ...] = (0, 1)
    last: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "others", tuple(self.others))
        for row in (self.old, self.new, *self.others):
            require_number("each row", row, 0, self.program.domain - 1, whole=True)
        if self.old == self.new or not self.others:
            raise ValueError("old and new must differ, and others must hold at least one row")

    def __repr__(self) -> str:
        return short_repr(self)

    def samples(self, n: int) -> list[NDArray[np.int64]]:
        shared = np.resize(self.others, n - 1)
        return [np.insert(shared, n - 1 if self.last else 0, row) for row in (self.old, self.new)]


def known_neighbours(kind: str) -> list[Neighbours]:
    """The worst case for added noise, and a case that cancels noise which is used twice."""
    return [
        Neighbours(Program(2, (Spend(Repeat()),), kind=kind), others=(1, 0, 1)),
        Neighbours(Program(2, (Spend(Negate()),), kind=kind), others=(1, 0, 1)),
    ]
