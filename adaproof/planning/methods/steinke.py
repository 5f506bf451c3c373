"""The bound of Steinke, Nasr and Jagielski for the Gaussian oracle, with every parameter tuned."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction

from scipy.optimize import brentq

from adaproof.bounds.theorems.planning.steinke import WINDOW, steinke
from adaproof.planning.candidate import Candidate
from adaproof.planning.methods.noise import Free, QuickNoiseBound, rough_mu
from adaproof.planning.optimize import coordinate_descent, gaussian_delta, largest_cut, normal_cut
from adaproof.planning.spec import QuerySpec

_WINDOW = float(WINDOW)


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    yield Candidate("steinke", "gaussian", _Steinke(spec).tuner())


class _Steinke(QuickNoiseBound):
    """Searches over the theorem's `luck`, and the shares of β for the noise and the slack.

    At a fixed `reach`, which is mu √n, the error times √n hardly depends on n.
    """

    def optimize(self, alpha: float, k: int) -> tuple[float, float, Free]:
        beta = float(self.spec.beta)
        ratio = normal_cut(beta / 4)
        usual = math.sqrt(2 * math.sqrt(k) * largest_cut(k, beta / 4) / ratio)

        def at(n: float, point: Sequence[float]) -> tuple[float, float, Free]:
            sigma = math.sqrt(k / n) / (usual * math.exp(point[3] / 2))
            error, free = self._error(n, k, sigma, point)
            return error, sigma, free

        rough = ((usual + 3) * ratio / alpha) ** 2
        rough *= (at(rough, [0, 0, 0, 0])[0] / alpha) ** 2
        best = coordinate_descent(lambda point: at(rough, point)[0], [0, 0, 0, 0])
        rows = rough * brentq(lambda scale: at(rough * scale, best)[0] - alpha, 0.2, 5, xtol=1e-10)
        return rows, *at(rows, best)[1:]

    def optimize_for_noise(self, n: int, k: int, sigma: float) -> Free:
        best = coordinate_descent(lambda point: self._error(n, k, sigma, point)[0], [0, 0, 0])
        return self._error(n, k, sigma, best)[1]

    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        return steinke.at(n=n, k=k, beta=self.spec.beta, sigma=sigma, **free)["alpha"].upper

    def _error(self, n: float, k: int, sigma: float, point: Sequence[float]) -> tuple[float, Free]:
        beta, root = float(self.spec.beta), math.sqrt(n)
        mu = rough_mu(n, k, sigma)
        ratio, reach = normal_cut(beta / 4), mu * root
        luck = max(normal_cut(beta), 1) + (0.5 + reach / (2 * ratio)) * math.exp(point[0])
        # Each share is near how much the error grows when that share shrinks by a factor of e.
        for_delta = reach / (2 * ratio)
        for_noise = sigma * root / largest_cut(k, beta / 4) * math.exp(point[1])
        for_slack = 1.5 / (ratio + 1) * math.exp(point[2])
        share = (beta - math.erfc(luck / math.sqrt(2)) / 2) / (for_delta + for_noise + for_slack)

        slack = math.sqrt(2 * math.log(2 / (share * for_slack)))
        epsilon = _least_epsilon(mu, share * for_delta * (luck + _WINDOW) / (4 * root))
        bias = math.tanh(epsilon / 2) + 2 / n + (luck + 1.5 * slack) / root
        error = bias + sigma * largest_cut(k, share * for_noise)
        return error, {"epsilon": epsilon, "luck": luck, "slack": slack}


def _least_epsilon(mu: float, delta: float) -> float:
    """ln δ is concave in ε, so Newton's method falls to the answer from above."""
    epsilon = mu * (math.sqrt(2 * math.log(max(mu / delta, 1))) + mu / 2)
    for _ in range(4):
        here = gaussian_delta(mu, epsilon)
        slope = math.exp(epsilon) * math.erfc((epsilon / mu + mu / 2) / math.sqrt(2)) / 2
        epsilon = max(epsilon + math.log(here / delta) * here / slope, 0.0)
    return epsilon
