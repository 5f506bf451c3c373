"""The monitor argument of Bassily et al. (2016) for the Gaussian oracle, with every part tuned."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from adaproof.bounds.theorems.planning.bassily import bassily
from adaproof.planning.candidate import Candidate
from adaproof.planning.methods.noise import Free, QuickNoiseBound, rough_mu
from adaproof.planning.optimize import (
    best_whole,
    coordinate_descent,
    gaussian_delta,
    largest_mean,
    normal_cut,
)
from adaproof.planning.spec import QuerySpec


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    yield Candidate("bassily", "gaussian", _Bassily(spec).tuner())


class _Bassily(QuickNoiseBound):
    """Searches over the monitor's copies and mu, from which the best epsilon follows."""

    def optimize(self, alpha: float, k: int) -> tuple[float, float, Free]:
        def at(copies: float, offset: float) -> tuple[float, float, Free]:
            room, small = alpha * self._caught(copies), 1e-3 * alpha
            mu = small / self._bias(copies, small) * room * math.exp(offset / 4) / 2
            sigma = (room - self._bias(copies, mu)) / largest_mean(k * copies)
            return math.sqrt(k) / (mu * sigma), sigma, _free(copies, mu)

        best = coordinate_descent(lambda point: at(self._copies(point), point[1])[0], [0, 0])
        return at(best_whole(lambda copies: at(copies, best[1])[0], self._copies(best)), best[1])

    def optimize_for_noise(self, n: int, k: int, sigma: float) -> Free:
        mu = rough_mu(n, k, sigma)

        def error(copies: float) -> float:
            noise = sigma * largest_mean(k * copies)
            return (self._bias(copies, mu) + noise) / self._caught(copies)

        best = coordinate_descent(lambda point: error(self._copies(point)), [0])
        return _free(best_whole(error, self._copies(best)), mu)

    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        values = bassily.at(n=n, k=k, beta=self.spec.beta, sigma=sigma, **free)
        return values["alpha" if self.spec.statistical else "sensitive_alpha"].upper

    def _copies(self, point: Sequence[float]) -> float:
        return 1 + 4 * math.exp(point[0] / 2) / float(self.spec.beta)

    def _caught(self, copies: float) -> float:
        return -math.expm1(copies * math.log1p(-float(self.spec.beta)))

    def _bias(self, copies: float, mu: float) -> float:
        epsilon = _free(copies, mu)["epsilon"]
        bias = math.expm1(epsilon) + copies * gaussian_delta(mu, epsilon)
        return bias if self.spec.statistical else 2 * bias


def _free(copies: float, mu: float) -> Free:
    """exp(ε) + copies · δ is least where the slope of δ is -exp(ε) / copies."""
    return {"copies": copies, "epsilon": mu * max(normal_cut(min(2 / copies, 1)) - mu / 2, 0)}
