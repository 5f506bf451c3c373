"""The bound of Jung et al. for the Gaussian oracle, with every free parameter tuned."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from adaproof.bounds.theorems.planning.jung import jung
from adaproof.planning.candidate import UNREACHABLE, Candidate
from adaproof.planning.methods.noise import Free, NoiseBound, certified_delta, rough_mu
from adaproof.planning.optimize import gaussian_delta, nelder_mead, normal_cut
from adaproof.planning.spec import QuerySpec


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    yield Candidate("jung", "gaussian", _Jung(spec).tuner())


class _Jung(NoiseBound):
    """Searches over the noise's cutoff and epsilon / mu, each as an offset from a good guess."""

    def optimize(self, alpha: float, k: int) -> tuple[float, float, Free]:
        def unpack(point: Sequence[float]) -> tuple[float, float, Free]:
            epsilon = 0.4 * alpha * math.exp(point[2] / 2)
            cut, ratio = self._cut_and_ratio(alpha, k, point)
            mu = epsilon / ratio
            sigma = (alpha - self._bias(k, mu, cut, epsilon)) / cut
            rows = math.sqrt(k) / (mu * sigma) if sigma > 0 and mu > 0 else UNREACHABLE
            return rows, sigma, {"cut": cut, "epsilon": epsilon}

        return unpack(nelder_mead(lambda point: math.log(unpack(point)[0]), [0, 0, 0]))

    def optimize_for_noise(self, n: int, k: int, sigma: float) -> Free:
        mu = rough_mu(n, k, sigma)

        def unpack(point: Sequence[float]) -> tuple[float, Free]:
            cut, ratio = self._cut_and_ratio(min(mu + sigma, 1), k, point)
            error = sigma * cut + self._bias(k, mu, cut, mu * ratio)
            return error, {"cut": cut, "epsilon": mu * ratio}

        return unpack(nelder_mead(lambda point: math.log(unpack(point)[0]), [0, 0]))[1]

    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        delta = certified_delta(n, k, sigma, free["epsilon"])
        return jung.at(k=k, beta=self.spec.beta, sigma=sigma, delta=delta, **free)["alpha"].upper

    def _cut_and_ratio(self, alpha: float, k: int, point: Sequence[float]) -> tuple[float, float]:
        beta = float(self.spec.beta)
        cut = normal_cut(min(0.01 * alpha * beta * math.exp(2 * point[0]) / k, 0.99))
        return cut, normal_cut(min(0.2 * beta * math.exp(point[1]), 0.99))

    def _bias(self, k: int, mu: float, cut: float, epsilon: float) -> float:
        beyond, delta = k * math.erfc(cut / math.sqrt(2)), gaussian_delta(mu, epsilon)
        failures = (math.sqrt(beyond) + math.sqrt(2 * delta)) ** 2
        return math.expm1(epsilon) + failures / float(self.spec.beta)
