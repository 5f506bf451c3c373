"""The lecture's attack: learn the sample row by row, then ask for it."""

from functools import partial

import numpy as np

from adaproof.attacks.numbered_rows import require_numbered_rows
from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation
from adaproof.reference.queries import lookup


def reconstruction(population: FinitePopulation, *, n: int, k: int) -> Analyst:
    """Ask "is it row i?" for up to k - 1 rows, then "is it one of those that were seen?".

    The population must have the rows 0, 1, 2, .... If it is uniform on k - 1 rows, exact answers
    make the last answer 1, while its true value is at most n / (k - 1).
    """
    require_numbered_rows(population)
    seen = np.zeros(len(population.domain), dtype=bool)
    for row in range(min(len(seen), k - 1)):
        answer = yield partial(np.equal, row)
        seen[row] = answer > 1 / (2 * n)
    yield lookup(seen)
