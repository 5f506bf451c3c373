"""The tail-monitor theorem, applied to each private oracle."""

import math
from collections.abc import Callable, Iterator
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
from adaproof.planning.methods.noise import Free, NoiseBound
from adaproof.planning.methods.private_oracles import SizedOracle, private_oracles
from adaproof.planning.optimize import argmin, gaussian_delta
from adaproof.planning.spec import QuerySpec

_MAX_MU = 30.0
_MAX_SPEND = 5  # beyond it, neither the privacy nor the theorem says anything


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    bound = "sharp form" if spec.spread is None else "spread form"
    source = f"the {bound} of the tail-monitor theorem"
    candidate = partial(
        Candidate, "tail-monitor", bound=bound, source=source, uses_spread=bool(spec.spread)
    )
    if spec.numeric:
        yield candidate("gaussian", _Gaussian(spec).tuner())
    for oracle, sizing in private_oracles(spec.kind):
        for accounting in sizing.accountings:
            tune = partial(_tuned, spec, oracle, accounting)
            yield candidate(oracle.name, tune, on_request=sizing.on_request, slow=sizing.slow)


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
        return {"epsilon": self._epsilon(min(math.sqrt(k) / (n * sigma), _MAX_MU))}

    def error(self, n: int, k: int, sigma: Fraction, free: Free) -> Fraction:
        values = tail_monitor_gaussian.at(n=n, k=k, sigma=sigma, **_levels(self.spec), **free)
        return values["alpha"].upper

    def _epsilon(self, mu: float) -> float:
        return gaussian_epsilon(mu, _levels(self.spec))

    def _bias(self, mu: float) -> float:
        epsilon, levels = self._epsilon(mu), _levels(self.spec)
        growth, leak = math.expm1(epsilon), gaussian_delta(mu, epsilon) / float(self.spec.beta)
        return min((growth + 4 * leak) / (growth + 4), float(levels["gamma"]) * growth + leak)


def _error(
    spec: QuerySpec, accounting: Accounting, spend: Fraction, sample_cvar: Fraction
) -> Fraction:
    """The certified tolerance. `spend` is epsilon, mu or √(2 rho), which are alike in size."""
    inputs = {
        "sample_cvar": sample_cvar,
        "r": Fraction(spec.r),
        "delta_n": spec.delta_n,
        **_levels(spec),
    }
    if accounting == "pure":
        return tail_monitor.at(epsilon=spend, delta=0, **inputs)["alpha"].upper
    if accounting == "gdp":
        return tail_monitor_gdp.at(mu=spend, **inputs)["alpha"].upper
    return tail_monitor_zcdp.at(rho=spend**2 / 2, **inputs)["alpha"].upper


def _split(
    spec: QuerySpec, oracle: OracleType, accounting: Accounting, alpha: Fraction
) -> tuple[Fraction, Fraction]:
    """Share the tolerance out: the privacy to spend, and the sample error that this leaves."""
    assert oracle.sizing is not None
    # Rows go as 1 / (bias * error^power), which is least when the bias takes this share.
    wanted = float(alpha) / (1 + oracle.sizing.power)
    spend = Fraction(wanted / float(spec.r * spec.delta_n))
    for _ in range(2):  # the bias is nearly proportional to the spend
        spend = Fraction(min(spend * wanted / _error(spec, accounting, spend, Fraction(0)), 3.0))
    while (target := alpha - _error(spec, accounting, spend, Fraction(0))) < alpha / 8:
        spend /= 2
    return spend, target


def _at_spend(
    spec: QuerySpec,
    oracle: OracleType,
    accounting: Accounting,
    k: int,
    spend: Fraction,
    target: Fraction,
) -> tuple[SizedOracle, Callable[[int], Fraction]]:
    """The oracle, and its certified error on the population as a function of the rows."""
    privacy = DP(spend) if accounting == "pure" else ZCDP(spend**2 / 2)
    sized = SizedOracle(oracle, spec.kind, k, privacy, target, spec.beta)

    def error(n: int) -> Fraction:
        spent = Fraction(sized.calibration(n).mu or math.inf) if accounting == "gdp" else spend
        return _error(spec, accounting, spent, sized.error(n))

    return sized, error


def _tuned(
    spec: QuerySpec, oracle: OracleType, accounting: Accounting, alpha: Fraction, k: int
) -> TunedOracle:
    sized, error = _at_spend(spec, oracle, accounting, k, *_split(spec, oracle, accounting, alpha))
    estimate = sized.estimate()
    if estimate >= UNREACHABLE:
        return INFEASIBLE
    return TunedOracle(estimate, lambda n: error(n) <= alpha, sized.parameters)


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
    tuned = {each: _tuned(spec, oracle, each, alpha, k) for each in oracle.sizing.accountings}
    accounting = min(tuned, key=lambda each: tuned[each].estimate)
    n = rows or tuned[accounting].least_rows() or MAX_ROWS
    spend, target = _split(spec, oracle, accounting, alpha)
    sized, error = _at_spend(spec, oracle, accounting, k, spend, target)
    if noise is not None:  # every noise here is inversely proportional to the spend
        usual, name = sized.parameters(n), oracle.noise or ""
        spend *= Fraction(usual[name]) / noise
        if spend > _MAX_SPEND:
            return {**usual, name: float(noise), "privacy": {}}, Fraction(UNREACHABLE)
        sized, error = _at_spend(spec, oracle, accounting, k, spend, target)
    useful = sized.error(n) < spec.trivial_tolerance
    return sized.parameters(n), error(n) if useful else Fraction(UNREACHABLE)
