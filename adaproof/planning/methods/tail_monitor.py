"""The tail-monitor theorem, applied to each private oracle."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from adaproof.bounds.largest_normal import largest_normal_ball
from adaproof.bounds.privacy import DP, ZCDP
from adaproof.bounds.theorems.tail_monitor.gaussian import tail_monitor_gaussian
from adaproof.bounds.theorems.tail_monitor.gdp import tail_monitor_gdp
from adaproof.bounds.theorems.tail_monitor.search import gaussian_epsilon
from adaproof.bounds.theorems.tail_monitor.transfer import tail_monitor
from adaproof.bounds.theorems.tail_monitor.zcdp import tail_monitor_zcdp
from adaproof.planning.goal import Goal
from adaproof.planning.methods.noise import Free, NoiseBound
from adaproof.planning.methods.private_oracles import Accounting, PrivateOracle, private_oracles
from adaproof.planning.route import HOPELESS, NO_DESIGN, Design, Route
from adaproof.planning.search import gaussian_delta, lowest

_LARGEST_MU = 30.0


def routes(goal: Goal) -> Iterator[Route]:
    bound = "sharp form" if goal.spread is None else "spread form"
    route = partial(
        Route,
        "tail-monitor",
        bound=bound,
        source=f"the {bound} of the tail-monitor theorem",
        private=True,
        published=False,
        uses_spread=goal.spread is not None,
    )
    if goal.kind != "minimization":
        yield route("gaussian", design=_Gaussian(goal).designer())
    for oracle in private_oracles(goal):
        for accounting in oracle.accountings:
            design = partial(_design, goal, oracle, accounting)
            yield route(oracle.name, design=design, on_request=oracle.on_request, slow=oracle.slow)


def _levels(goal: Goal) -> dict[str, Fraction]:
    return {"beta": goal.beta, "gamma": goal.spread or Fraction(1, 4)}


class _Gaussian(NoiseBound):
    def tune(self, alpha: float, k: int) -> tuple[float, float, Free]:
        def room(mu: float) -> float:
            return alpha - self._bias(mu)

        # The bias is at most 4 mu, and seldom much less than mu times the spread.
        top = min(30 * alpha / float(_levels(self.goal)["gamma"]), _LARGEST_MU)
        while room(top / 2) < 0:
            top /= 2
        mu = top * lowest(lambda share: -share * room(share * top), 0, 1)
        sigma = room(mu) / float(largest_normal_ball(k, self.goal.beta).upper())
        return math.sqrt(k) / (mu * sigma), sigma, {"epsilon": self._epsilon(mu)}

    def tune_for_noise(self, n: int, k: int, sigma: float) -> Free:
        return {"epsilon": self._epsilon(min(math.sqrt(k) / (n * sigma), _LARGEST_MU))}

    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        values = tail_monitor_gaussian.at(n=n, k=k, sigma=sigma, **_levels(self.goal), **free)
        return values["alpha"].upper

    def _epsilon(self, mu: float) -> float:
        return gaussian_epsilon(mu, _levels(self.goal))

    def _bias(self, mu: float) -> float:
        epsilon, levels = self._epsilon(mu), _levels(self.goal)
        growth, leak = math.expm1(epsilon), gaussian_delta(mu, epsilon) / float(self.goal.beta)
        return min((growth + 4 * leak) / (growth + 4), float(levels["gamma"]) * growth + leak)


def _error(goal: Goal, accounting: Accounting, spend: Fraction, sample_cvar: Fraction) -> Fraction:
    """The certified tolerance. `spend` is epsilon, mu or √(2 rho), which are alike in size."""
    inputs = {
        "sample_cvar": sample_cvar,
        "r": Fraction(goal.r),
        "delta_n": goal.delta_n,
        **_levels(goal),
    }
    if accounting == "pure":
        return tail_monitor.at(epsilon=spend, delta=0, **inputs)["alpha"].upper
    if accounting == "gdp":
        return tail_monitor_gdp.at(mu=spend, **inputs)["alpha"].upper
    return tail_monitor_zcdp.at(rho=spend**2 / 2, **inputs)["alpha"].upper


def _design(
    goal: Goal, oracle: PrivateOracle, accounting: Accounting, alpha: Fraction, k: int
) -> Design:
    # Rows go as 1 / (bias * error^power), which is least when the bias takes this share.
    wanted = float(alpha) / (1 + oracle.power)
    spend = Fraction(wanted / float(goal.r * goal.delta_n))
    for _ in range(2):  # the bias is nearly proportional to the spend
        spend = Fraction(min(spend * wanted / _error(goal, accounting, spend, Fraction(0)), 3.0))
    while (target := alpha - _error(goal, accounting, spend, Fraction(0))) < alpha / 8:
        spend /= 2
    privacy = DP(spend) if accounting == "pure" else ZCDP(spend**2 / 2)
    sized = oracle.sized(k, privacy, target, goal.beta)
    estimate = sized.estimate()
    if estimate >= HOPELESS:
        return NO_DESIGN

    def holds(n: int) -> bool:
        spent = Fraction(sized.calibration(n).mu or math.inf) if accounting == "gdp" else spend
        return _error(goal, accounting, spent, sized.error(n)) <= alpha

    return Design(estimate, holds, sized.parameters)
