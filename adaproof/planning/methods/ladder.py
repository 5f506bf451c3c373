"""The Ladder, which tells only the best score so far."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from scipy.special import betaln

from adaproof.bounds.oracles import ladder
from adaproof.planning.candidate import Candidate, TunedOracle
from adaproof.planning.optimize import argmin, best_whole
from adaproof.planning.spec import QuerySpec


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    yield Candidate("ladder", "ladder", partial(_tuned, spec))


def _tuned(spec: QuerySpec, alpha: Fraction, k: int) -> TunedOracle:
    width = alpha / spec.delta_n
    surprise = 1 if spec.mean_error else -math.log(spec.beta)

    def rows(levels: float) -> float:
        log_queries = -math.log(k + levels + 1) - float(betaln(levels + 2, k))
        return (math.log(2) + log_queries + surprise) / (2 * (float(width) - 1 / levels) ** 2)

    fewest = math.floor(1 / width) + 1
    best = fewest * math.exp(argmin(lambda x: rows(fewest * math.exp(x)), 1e-6, 12))
    levels = best_whole(rows, best)

    def holds(n: int) -> bool:
        accuracy = ladder(n=n, k=k, levels=levels).accuracy
        return (accuracy.mean() if spec.mean_error else accuracy.tail(spec.beta)) <= width

    settings = {"levels": levels, "maximize": not spec.kind.lower_is_better}
    return TunedOracle(rows(levels), holds, lambda n: {"rows": n, **settings})
