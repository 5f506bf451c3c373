"""The tail-monitor theorem, applied to each private oracle."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from adaproof.bounds.largest_normal import largest_normal_ball
from adaproof.bounds.privacy import DP, ZCDP
from adaproof.bounds.theorems.tail_monitor.gaussian import tail_monitor_gaussian
from adaproof.bounds.theorems.tail_monitor.gdp import tail_monitor_gdp
from adaproof.bounds.theorems.tail_monitor.search import gaussian_epsilon
from adaproof.bounds.theorems.tail_monitor.transfer import tail_monitor
from adaproof.bounds.theorems.tail_monitor.zcdp import tail_monitor_zcdp
from adaproof.catalogue import MAX_ROWS, Accounting, OracleType
from adaproof.planning.candidate import INFEASIBLE, UNREACHABLE, Candidate, Parameters, TunedOracle
from adaproof.planning.methods.noise import Free, NoiseBound, rough_mu
from adaproof.planning.methods.private_oracles import SizedOracle, private_oracles
from adaproof.planning.optimize import argmin, gaussian_delta
from adaproof.planning.spec import QuerySpec

_MAX_MU = 30.0
_MAX_SPEND = 5  # beyond it, neither the privacy nor the theorem says anything


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    form = f"the {'sharp' if spec.spread is None else 'spread'} form of the tail-monitor theorem"
    candidate = partial(Candidate, "tail-monitor", form=form, uses_spread=bool(spec.spread))
    if spec.numeric:
        yield candidate("gaussian", _Gaussian(spec).tuner())
    for oracle, sizing in private_oracles(spec.kind):
        for accounting in sizing.accountings:
            tune = _Calibrated(spec, oracle, accounting).tune
            yield candidate(oracle.name, tune, slow=sizing.slow)


def _levels(spec: QuerySpec) -> dict[str, Fraction]:
    return {"beta": spec.beta, "gamma": spec.spread or Fraction(1, 4)}


class _Gaussian(NoiseBound):
    def optimize(self, alpha: float, k: int) -> tuple[float, float, Free]:
        def room(mu: float) -> float:
            return alpha - self._bias(mu)

        # The bias is at most 4 mu, and seldom much less than mu times the spread.
        top = min(30 * alpha / float(_levels(self.spec)["gamma"]), _MAX_MU)
        while room(top / 2) < 0:
            top /= 2
        mu = top * argmin(lambda share: -share * room(share * top), 0, 1)
        sigma = room(mu) / float(largest_normal_ball(k, self.spec.beta).upper())
        return math.sqrt(k) / (mu * sigma), sigma, {"epsilon": self._epsilon(mu)}

    def optimize_for_noise(self, n: int, k: int, sigma: float) -> Free:
        return {"epsilon": self._epsilon(rough_mu(n, k, sigma, _MAX_MU))}

    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        values = tail_monitor_gaussian.at(n=n, k=k, sigma=sigma, **_levels(self.spec), **free)
        return values["alpha"].upper

    def _epsilon(self, mu: float) -> float:
        return gaussian_epsilon(mu, _levels(self.spec))

    def _bias(self, mu: float) -> float:
        epsilon, levels = self._epsilon(mu), _levels(self.spec)
        growth, leak = math.expm1(epsilon), gaussian_delta(mu, epsilon) / float(self.spec.beta)
        return min((growth + 4 * leak) / (growth + 4), float(levels["gamma"]) * growth + leak)


@dataclass(frozen=True)
class _Calibrated:
    """The theorem for an oracle of `bounds.oracles`, in one measure of privacy.

    The `spend` of privacy is epsilon, mu or √(2 rho), which are alike in size.
    """

    spec: QuerySpec
    oracle: OracleType
    accounting: Accounting

    def tune(self, alpha: Fraction, k: int) -> TunedOracle:
        sized, error = self.at_spend(k, *self.split(alpha))
        estimate = sized.estimate()
        if estimate >= UNREACHABLE:
            return INFEASIBLE
        return TunedOracle(estimate, lambda n: error(n) <= alpha, sized.parameters)

    def split(self, alpha: Fraction) -> tuple[Fraction, Fraction]:
        """Share the tolerance out: the privacy to spend, and the sample error that this leaves."""
        assert self.oracle.sizing is not None
        # Rows go as 1 / (bias * error^power), which is least when the bias takes this share.
        wanted = float(alpha) / (1 + self.oracle.sizing.power)
        spend = Fraction(wanted / float(self.spec.r * self.spec.delta_n))
        for _ in range(2):  # the bias is nearly proportional to the spend
            spend = Fraction(min(spend * wanted / self._error(spend), 3.0))
        while (target := alpha - self._error(spend)) < alpha / 8:
            spend /= 2
        return spend, target

    def at_spend(
        self, k: int, spend: Fraction, target: Fraction
    ) -> tuple[SizedOracle, Callable[[int], Fraction]]:
        """The oracle, and its certified error on the population as a function of the rows."""
        privacy = DP(spend) if self.accounting == "pure" else ZCDP(spend**2 / 2)
        sized = SizedOracle(self.oracle, self.spec.kind, k, privacy, target, self.spec.beta)

        def error(n: int) -> Fraction:
            if self.accounting == "gdp":
                return self._error(Fraction(sized.calibration(n).mu or math.inf), sized.error(n))
            return self._error(spend, sized.error(n))

        return sized, error

    def _error(self, spend: Fraction, sample_cvar: Fraction = Fraction(0)) -> Fraction:
        """The certified tolerance. With no error on the sample, it is the bias alone."""
        spec = self.spec
        inputs = _levels(spec) | {"sample_cvar": sample_cvar, "delta_n": spec.delta_n}
        if self.accounting == "pure":
            return tail_monitor.at(epsilon=spend, delta=0, r=spec.r, **inputs)["alpha"].upper
        if self.accounting == "gdp":
            return tail_monitor_gdp.at(mu=spend, r=spec.r, **inputs)["alpha"].upper
        return tail_monitor_zcdp.at(rho=spend**2 / 2, r=spec.r, **inputs)["alpha"].upper


def size_oracle(
    spec: QuerySpec,
    oracle: OracleType,
    alpha: Fraction,
    k: int,
    rows: int | None,
    noise: Fraction | None,
) -> tuple[Parameters, Fraction]:
    """Tune a private oracle for `alpha` as a plan does, and then impose the `rows` or `noise`.

    Returns its parameters and its certified error, which may be far above `alpha`.
    """
    assert oracle.sizing is not None
    theorems = (_Calibrated(spec, oracle, each) for each in oracle.sizing.accountings)
    best = min(theorems, key=lambda each: each.tune(alpha, k).estimate)
    n = rows or best.tune(alpha, k).least_rows() or MAX_ROWS
    spend, target = best.split(alpha)
    sized, error = best.at_spend(k, spend, target)
    if noise is not None:  # every noise here is inversely proportional to the spend
        usual, name = sized.parameters(n), oracle.noise or ""
        spend *= Fraction(usual[name]) / noise
        if spend > _MAX_SPEND:
            return {**usual, name: float(noise), "privacy": {}}, Fraction(UNREACHABLE)
        sized, error = best.at_spend(k, spend, target)
    useful = sized.error(n) < spec.trivial_tolerance
    return sized.parameters(n), error(n) if useful else Fraction(UNREACHABLE)
