"""Plain splitting: a fresh block of rows for each query, or for each round of queries."""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
from scipy.special import bdtr, bdtrc, ndtri, rel_entr

from adaproof.bounds.binomial_blocks import MOST_BLOCK_ROWS, block_suffices
from adaproof.bounds.reading import remembered
from adaproof.bounds.theorem import Theorem
from adaproof.bounds.theorems.planning import power, rounds
from adaproof.bounds.theorems.planning.binomial import splitting_binomial
from adaproof.planning.candidate import INFEASIBLE, Candidate, Parameters, TunedOracle, Tuner
from adaproof.planning.optimize import normal_cut
from adaproof.planning.spec import QuerySpec

_ROUNDING = 1 - 1e-7  # leaves room for the certificate's own rounding up
_BATCH = 256


def candidates(spec: QuerySpec) -> Iterator[Candidate]:
    def by(label: str, tune: Tuner, bound: str = "", **more: Any) -> Candidate:
        form = "sample splitting with " + (bound or f"{label}'s inequality")
        return Candidate("splitting", "splitting", tune, form=form, label=label, **more)

    if spec.whole_sample:
        return
    if (choices := spec.kind.candidates) is not None:
        tune = partial(_chernoff, spec, rounds.splitting_minimization, candidates=choices)
        yield by("McDiarmid", tune)
        return
    binomial = spec.statistical and not spec.mean_error
    name = "Hoeffding" if spec.statistical else "McDiarmid"
    formal = rounds.splitting_rounds.name if binomial else ""
    yield by(name, partial(_chernoff, spec, rounds.splitting_rounds), formal=formal)
    if spec.variance is not None:
        yield by("Bennett", partial(_bennett, spec), uses_spread=True)
    if binomial:
        source = "the binomial tail bound of Zubkov and Serov (2013)"
        yield by("closed-form binomial", partial(_closed_form, spec), source)
        yield by("exact binomial", partial(_exact, spec), "exact binomial tails")


def _blocks(spec: QuerySpec, k: int) -> int:
    return min(spec.rounds or k, k)


def _tuned(
    blocks: int,
    estimate: float,
    suffices: Callable[[int], bool],
    margin: Callable[[int, Fraction], Fraction],
    *,
    coin_flips: bool,
    largest: float = math.inf,
) -> TunedOracle:
    """`estimate` is the block size before rounding up. Blocks stop growing at `largest`."""

    def block_rows(n: int) -> int:
        return int(min(n // blocks, largest))

    def parameters(n: int) -> Parameters:
        m = block_rows(n)
        return {"rows": blocks * m, "blocks": blocks, "block_rows": m, "coin_flips": coin_flips}

    whole = blocks * math.ceil(estimate)
    # Just under the whole number, which a float may not hold.
    rows = whole - max(0.5, whole * 1e-15)
    return TunedOracle(
        rows,
        lambda n: n >= blocks and suffices(block_rows(n)),
        parameters,
        blocks,
        lambda n, gamma: margin(block_rows(n), gamma),
    )


def _chernoff(
    spec: QuerySpec, theorem: Theorem, alpha: Fraction, k: int, **more: int | Fraction
) -> TunedOracle:
    values = theorem.at(alpha=alpha / spec.delta_n, beta=spec.beta, k=k, **more)
    needed = max(values["block_rows"].ceil(), 1)
    margin = partial(_mean_margin, spec, more.get("variance"))
    return _tuned(_blocks(spec, k), needed, lambda m: m >= needed, margin, coin_flips=False)


def _bennett(spec: QuerySpec, alpha: Fraction, k: int) -> TunedOracle:
    assert spec.variance is not None
    return _chernoff(spec, rounds.splitting_variance, alpha, k, variance=spec.variance)


def _mean_margin(
    spec: QuerySpec, variance: Fraction | int | None, m: int, gamma: Fraction
) -> Fraction:
    """How far a block's mean falls short, except with probability gamma."""
    bounds = [power.block_margin.at(block_rows=m, gamma=gamma)]
    if variance is not None:
        bounds.append(power.block_margin_variance.at(block_rows=m, gamma=gamma, variance=variance))
    return spec.delta_n * min(values["margin"].upper for values in bounds)


def _binomial_margin(spec: QuerySpec, m: int, gamma: Fraction) -> Fraction:
    z = normal_cut(float(2 * gamma)) + 1e-9  # past the float's error, so that the check passes
    values = power.block_margin_binomial.at(block_rows=m, gamma=gamma, z=z)
    return spec.delta_n * values["margin"].upper


@remembered
def _level(spec: QuerySpec, k: int) -> Fraction:
    """The chance of a miss that each answer is allowed, rounded down."""
    # The side conditions ask for a block too, on which the level does not depend.
    values = splitting_binomial.at(beta=spec.beta, k=k, block_rows=2, alpha=1)
    return Fraction(values["level" if _blocks(spec, k) == k else "level_in_rounds"].down())


def _closed_form(spec: QuerySpec, alpha: Fraction, k: int) -> TunedOracle:
    width, level = alpha / spec.delta_n, _level(spec, k)
    z = normal_cut(float(level))
    estimate = ((z + math.sqrt(z * z + 16 * width)) / (4 * float(width))) ** 2

    def suffices(m: int) -> bool:
        if m * width <= 1:
            return False
        return (
            splitting_binomial.at(block_rows=m, alpha=width, beta=spec.beta)["miss"].upper <= level
        )

    margin = partial(_binomial_margin, spec)
    return _tuned(_blocks(spec, k), estimate, suffices, margin, coin_flips=True)


def _exact(spec: QuerySpec, alpha: Fraction, k: int) -> TunedOracle:
    width, level = alpha / spec.delta_n, _level(spec, k)
    block = least_block(width, float(level))
    if block is None:
        return INFEASIBLE
    # A larger block can fail where this one holds, so the oracle uses exactly this one.
    suffices = partial(block_suffices, alpha=width, level=level)
    margin = partial(_binomial_margin, spec)
    return _tuned(_blocks(spec, k), block, suffices, margin, coin_flips=True, largest=block)


def _too_small_block(alpha: float, level: float) -> int:
    """No block of this size or less will do: a fair coin's normal approximation, less a margin."""
    heads = min(0.5 + alpha, 1.0)
    divergence = rel_entr(heads, 0.5) + rel_entr(1 - heads, 0.5) if alpha > 1e-4 else 2 * alpha**2
    return max(int(0.99 * ndtri(level / 2) ** 2 / (2 * divergence) - 2 / alpha - 2), 0)


def least_block(alpha: Fraction, level: float) -> int | None:
    """The least exact binomial block, in floats. All are tried: a larger one can do worse."""
    width, allowed = float(alpha), level * _ROUNDING
    for first in range(_too_small_block(width, level) + 1, MOST_BLOCK_ROWS + 1, _BATCH):
        sizes = np.arange(first, min(first + _BATCH, MOST_BLOCK_ROWS + 1))
        spans = np.array([2 * m * alpha.numerator // alpha.denominator for m in sizes.tolist()])
        central = np.maximum(np.rint(sizes * (0.5 - width)), 0).astype(int)
        hopeful = _miss(sizes, central, spans, width) <= allowed
        for m, span in zip(sizes[hopeful].tolist(), spans[hopeful].tolist(), strict=True):
            if _worst_miss(m, span, width) <= allowed:
                return int(m)
    return None


def _miss(m: Any, j: Any, span: Any, alpha: float) -> Any:
    """The chance of a miss when the true value is just above j/m + alpha."""
    p = np.minimum(j / m + alpha, 1)
    return bdtr(j, m, p) + bdtrc(np.minimum(j + span, m), m, p)


def _worst_miss(m: int, span: int, alpha: float) -> float:
    """The chance varies smoothly with j, so a coarse grid finds its peaks. It can have two."""
    stride = math.isqrt(m)
    coarse = np.arange(0, m, stride)
    highest = coarse[_miss(m, coarse, span, alpha).argsort()[-4:]]
    fine = np.unique(np.clip(highest[:, None] + np.arange(-stride, stride + 1), 0, m - 1))
    return float(_miss(m, fine, span, alpha).max())
