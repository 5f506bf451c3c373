"""Most attacks state a query as a table with one value for each row of the population."""

import numpy as np

from adaproof.reference.populations import FinitePopulation


def require_numbered_rows(population: FinitePopulation) -> None:
    """On other rows, a table's lookup would fail in silence, and the attack would seem harmless."""
    rows = np.asarray(getattr(population, "domain", []))
    if rows.dtype.kind not in "iu" or not np.array_equal(rows, np.arange(len(rows))):
        raise ValueError(
            "this attack needs a population whose rows are the numbers 0, 1, 2, ...: "
            "use FinitePopulation(np.arange(size), weights)"
        )
