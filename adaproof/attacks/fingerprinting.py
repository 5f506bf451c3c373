"""Interactive fingerprinting, after Steinke and Ullman: why rows must grow like √k."""

import math

import numpy as np

from adaproof.attacks.numbered_rows import require_numbered_rows
from adaproof.reference.games import Analyst
from adaproof.reference.populations import FinitePopulation
from adaproof.reference.queries import lookup
from adaproof.reference.randomness import Seed

# A row outside the sample is ever accused with a chance of at most exp(-EVIDENCE).
EVIDENCE = 3
_SHRINKAGE_RATE = 0.05


def fingerprinting(population: FinitePopulation, *, k: int, rng: Seed = None) -> Analyst:
    """Find the sample's rows by how the answers follow their random bits, then ask for those rows.

    Each of k - 1 rounds draws a secret bias and asks for the mean of one biased coin per row. An
    answer can track the bias only by leaning on the coins of the sample, so those rows gather
    evidence. A row with enough is accused, and counts as 0 from then on. The last query is the
    accused set. Against Gaussian noise sigma, rounds of order (n · sigma)² are enough.

    The population must have the rows 0, 1, 2, ..., some 20 times more than the sample has. The
    attack is for oracles that read a query only on their sample. One that reads it on the whole
    domain, as multiplicative weights does, can see the bias there.
    """
    require_numbered_rows(population)
    generator = np.random.default_rng(rng)
    scores = np.zeros(len(population.domain))
    accused = np.zeros(len(scores), dtype=bool)
    shrinkage, variance = 1.0, 0.0
    for _ in range(k - 1):
        bias = generator.random()
        coins = generator.random(len(scores)) < bias
        answer = yield lookup(coins & ~accused)
        # Accused rows pull the answers down, by a factor that is learned along the way.
        surprise = min(max(answer, 0), 1) - shrinkage * bias
        shrinkage += _SHRINKAGE_RATE * surprise * bias
        scores += surprise * (coins - bias)
        variance += surprise**2
        accused |= scores > _boundary(variance)
    yield lookup(accused)


def _boundary(variance: float) -> float:
    """Robbins's normal-mixture boundary, which holds at all rounds at once."""
    return math.sqrt((variance + 1) * (2 * EVIDENCE + math.log1p(variance)) / 4)
