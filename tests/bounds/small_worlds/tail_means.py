"""Means over the worst beta-fraction of runs. A law maps values to probabilities."""


def tail_weights(law, beta):
    """A weight in [0, 1] for each value, of mean beta, placed on the largest values."""
    weights, left = {}, beta
    for value in sorted(law, reverse=True):
        taken = min(left, law[value])
        weights[value] = taken / law[value] if taken else 0
        left -= taken
    return weights


def cvar(law, beta):
    weights = tail_weights(law, beta)
    return sum(weights[value] * chance * value for value, chance in law.items()) / beta
