"""Reference oracles behind one interface: a function of a statistical query, giving a number.

Each maker is `start(module, sample, k, rng, **parameters)`, for a real or a faulty module. Without
parameters, the noise is just enough for ε = 1, or for the stated μ.
"""

import math
import sys
from functools import partial

import numpy as np

from adaproof import reference


def gaussian(module, sample, k, rng, sigma=None):
    """μ = 1."""
    sigma = sigma or math.sqrt(k) / len(sample)
    return module.GaussianOracle(sample, k=k, sigma=sigma, rng=rng).answer


def corrected_gaussian(module, sample, k, rng):
    """μ = 1, as no correction is ever made."""
    options = {"sigma": math.sqrt(k) / len(sample), "threshold": 1e9, "scale": 1, "updates": 1}
    return module.CorrectedGaussianOracle(sample, k=k, rng=rng, **options).answer


def laplace(module, sample, k, rng, scale=None):
    return module.LaplaceOracle(sample, k=k, scale=scale or k / len(sample), rng=rng).answer


def laplace_up_to_two(module, sample, k, rng, scale):
    answer = laplace(module, sample, k, rng, scale)
    return lambda f: answer(reference.StatisticalQuery(lambda rows: 2 * f(rows), bounds=(0, 2)))


def laplace_on_query(module, sample, k, rng):
    """Here the module is the one that evaluates the query."""
    answer = laplace(reference, sample, k, rng)
    return lambda function: answer(
        reference.SensitiveQuery(
            module.StatisticalQuery(function), n=len(sample), sensitivity=1 / len(sample)
        )
    )


def linf(module, sample, k, rng, scale=None):
    return module.LinfOracle(sample, k=k, scale=scale or 1 / len(sample), rng=rng).answer


def exponential(module, sample, k, rng, scale=None):
    """Candidate 0 loses what the seven others gain, which makes the factor 2 matter."""
    n = len(sample)
    oracle = module.ExponentialOracle(sample, k=k, scale=scale or 2 * k / n, rng=rng)

    def answer(function):
        mean = function(sample).mean() - 1 / 2
        loss = reference.FiniteMinimizationQuery(
            lambda _, i: -mean if i else mean, range(8), n=n, sensitivity=1 / n
        )
        return float(oracle.answer(loss) == 0)

    return answer


def exponential_near_overflow(module, sample, k, rng):
    """The two weights are about the largest that a float can hold."""
    n = len(sample)
    oracle = module.ExponentialOracle(sample, k=k, scale=2 / n, rng=rng)
    edge = -2 / n * math.log(sys.float_info.max)

    def answer(function):
        gap = function(sample).mean() - 0.45
        loss = reference.FiniteMinimizationQuery(
            lambda _, i: edge + (gap if i else -gap), range(2), n=n, sensitivity=1 / n
        )
        with np.errstate(all="ignore"):
            return float(oracle.answer(loss))

    return answer


def above_threshold(module, sample, k, rng):
    """Answers 1 if the mean seems above 1/2, and then halts."""
    n = len(sample)
    vector = module.SparseVector(threshold=1 / 2, scale=1 / n, updates=1, rng=rng)
    return lambda function: float(vector.exceeds(function(sample).sum() / n))


def thresholdout(module, sample, k, rng, **parameters):
    parameters = parameters or {"threshold": 1 / 4, "scale": 2 / len(sample), "updates": 1}
    training = np.zeros_like(sample)
    return module.ThresholdoutOracle(sample, k=k, training=training, rng=rng, **parameters).answer


def thresholdout_with_good_guesses(module, sample, k, rng):
    """The holdout's value may lie on either side of the training value."""
    n = len(sample)
    options = {"training": np.arange(n) % 2, "threshold": 1 / 4, "scale": 2 / n, "updates": 1}
    return module.ThresholdoutOracle(sample, k=k, rng=rng, **options).answer


def median(module, sample, k, rng):
    """Every test says yes. The number of candidates left should follow from the noisy answer."""
    options = {"threshold": -100, "scale": 1 / len(sample), "updates": 1, "domain": np.arange(2)}
    oracle = module.MedianOracle(sample, k=k, rng=rng, **options)
    return lambda function: (oracle.answer(function), oracle.candidates_left)


def pmw(module, sample, k, rng):
    """Every test says yes until the one update is spent. Then the estimate gives the answers."""
    domain = np.array([np.zeros_like(sample[0]), np.ones_like(sample[0])])
    options = {"threshold": -100, "scale": 2 / len(sample), "updates": 1, "learning_rate": 1}
    oracle = module.PMWOracle(sample, k=k, domain=domain, rng=rng, **options)
    first = [oracle.answer]
    return lambda function: (
        first.pop()(function) if first else float(oracle.estimate @ function(domain))
    )


def calibrated_pmw(module, sample, k, rng, **parameters):
    return module.PMWOracle(sample, k=k, domain=np.arange(2), rng=rng, **parameters).answer


def convex(module, sample, k, rng, **parameters):
    """μ = √(1/2): the second of the two noisy gradients does not reach the answer."""
    oracle = module.ConvexOracle(sample, k=k, rng=rng, **(parameters or _two_steps(sample, k)))
    return partial(_minimize, reference.ConvexQuery, oracle, len(sample))


def convex_on_steep_losses(module, sample, k, rng):
    """The slopes are ten times what the query declares, so they must be clipped."""
    oracle = module.ConvexOracle(sample, k=k, rng=rng, **_two_steps(sample, k))
    return partial(_minimize, module.ConvexQuery, oracle, len(sample), steepness=10)


def strongly_convex(module, sample, k, rng, **parameters):
    oracle = module.StronglyConvexOracle(sample, k=k, rng=rng, **parameters)
    return partial(_minimize, reference.ConvexQuery, oracle, len(sample), strong_convexity=1)


def pmw_convex(module, sample, k, rng):
    """Every test says yes, so each answer should come from the private solver."""
    update = {"threshold": -100, "scale": 1, "updates": 1, "learning_rate": 1}
    oracle = module.PMWConvexOracle(
        sample, k=k, domain=np.arange(3), rng=rng, **update, **_two_steps(sample, k)
    )
    return partial(_minimize, reference.ConvexQuery, oracle, len(sample))


def pmw_convex_on_means(module, sample, k, rng):
    """Here the module holds the loss. Only the test can leak, as the solver's noise is vast."""
    n = len(sample)
    test = {"threshold": 1 / 64, "scale": 2 / n, "updates": 1, "learning_rate": 1}
    solver = {"sigma": 1e6, "steps": 2, "step_size": 0.1}
    oracle = reference.PMWConvexOracle(sample, k=k, domain=np.arange(3), rng=rng, **test, **solver)
    return lambda function: float(
        oracle.answer(module.SquaredDistance(lambda rows: function(rows) / 2, n=n, dimension=1))[0]
    )


def _two_steps(sample, k):
    return {"sigma": 2 * math.sqrt(2 * k) / len(sample), "steps": 2, "step_size": 0.1}


def _minimize(query_type, oracle, n, function, steepness=1, **options):
    def slopes(rows, theta):
        return steepness * (1.0 - 2 * function(rows)[:, None])

    query = query_type(lambda rows, t: slopes(rows, t) @ t, slopes, n=n, dimension=1, **options)
    return float(oracle.answer(query)[0])
