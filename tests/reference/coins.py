"""Samples of bits, and the plainest queries on them."""

import numpy as np

from adaproof.reference import Counts, FinitePopulation, StatisticalQuery

BITS = np.array([0, 1])
FAIR_BIT = FinitePopulation(BITS)


def identity(rows):
    return rows


def constant(value, **options):
    return StatisticalQuery(lambda rows: np.full(len(rows), value), **options)


def coin(heads, n=1000):
    return Counts(BITS, np.array([n - heads, heads]))
