"""Wrong versions of the planner's theorems."""

from sympy import Rational

from adaproof.bounds.theorems.planning.auc import auc
from adaproof.bounds.theorems.planning.binomial import splitting_binomial
from adaproof.bounds.theorems.planning.jung import jung
from adaproof.bounds.theorems.planning.mutual_information import mutual_information
from adaproof.bounds.theorems.planning.rounds import (
    fresh_blocks,
    splitting_minimization,
    splitting_rounds,
    splitting_variance,
)
from adaproof.bounds.theorems.planning.spread import paired_differences, small_spread

TWINS = [
    fresh_blocks.variant(counted=Rational(1, 2)),
    splitting_rounds.variant(factor=3),
    splitting_variance.variant(linear=Rational(1, 2)),
    splitting_minimization.variant(share=1),
    splitting_binomial.variant(step=0),
    jung.variant(weight=1),
    mutual_information.variant(noise_term=Rational(1, 2)),  # half the Gaussian tail
    small_spread.variant(curvature=2),
    paired_differences.variant(curvature=2),
    auc.variant(sides=1),
]
