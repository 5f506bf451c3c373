"""Convex minimization queries, for Corollaries 5.5 to 5.8."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from adaproof.reference.evaluation import silenced, value_per_row
from adaproof.reference.parameters import require_positive, require_whole
from adaproof.reference.populations import FinitePopulation
from adaproof.reference.queries import MinimizationQuery
from adaproof.reference.samples import Counts, Rows, Sample

Vector: TypeAlias = NDArray[np.float64]


def into_ball(vectors: Vector, radius: float) -> Vector:
    """The nearest point of the ball, for one vector or for each row. NaN or infinity gives 0."""
    with np.errstate(all="ignore"):
        norms = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
        if (norms <= radius).all():
            return vectors
        return np.where(np.isfinite(norms), vectors * (radius / np.maximum(norms, radius)), 0.0)


class ConvexQuery(MinimizationQuery):
    """Minimize the mean of `loss(rows, θ)` over the ball of `radius` about 0.

    `loss` gives one number per row, and `gradient` one vector per row. The analyst promises that
    each row's loss is convex and `lipschitz`-Lipschitz on the ball. Even if it is not, each row's
    gradient is clipped to that length, and its loss is measured from its value at θ = 0 and clipped
    too. So the loss's sensitivity is always 2 · lipschitz · radius / n. The least loss, and so
    `sample_error`, is right only if the promise holds on every row that gives finite numbers.
    """

    def __init__(
        self,
        loss: Callable[[Rows, Vector], Any],
        gradient: Callable[[Rows, Vector], Any],
        *,
        n: int,
        dimension: int,
        radius: float = 1,
        lipschitz: float = 1,
        strong_convexity: float = 0,
        differentiable: bool = True,
    ) -> None:
        require_whole(n=n, dimension=dimension)
        require_positive(radius=radius, lipschitz=lipschitz)
        if not 0 <= strong_convexity <= lipschitz / radius * (1 + 1e-12):
            raise ValueError(
                f"strong_convexity must be between 0 and lipschitz / radius = "
                f"{lipschitz / radius:g}, as no loss can have more, not {strong_convexity}"
            )
        super().__init__(n=n, sensitivity=2 * lipschitz * radius / n, symmetric=True)
        self.row_loss, self.row_gradient, self.dimension = loss, gradient, dimension
        self.radius, self.lipschitz = float(radius), float(lipschitz)
        self.strong_convexity, self.differentiable = float(strong_convexity), differentiable

    def encode(self, rows: Rows) -> Rows:
        """What `loss` and `gradient` are handed. A subclass does here what θ does not affect."""
        return rows

    def objective(self, sample: Sample) -> "Objective":
        """L(x; ·)."""
        self.require_size(len(sample))
        if isinstance(sample, Counts):
            return Objective(self, sample.domain, sample.counts / self.n)
        return Objective(self, sample, np.full(self.n, 1 / self.n))

    def minimizer(self, objective: "Objective") -> Vector:
        """The best θ, found numerically unless a subclass has a formula."""
        from scipy.optimize import minimize  # slow to load, and most oracles never need it

        ball = {
            "type": "ineq",
            "fun": lambda theta: self.radius**2 - theta @ theta,
            "jac": lambda theta: -2 * theta,
        }
        with silenced():
            found = minimize(
                objective.unclipped,
                np.zeros(self.dimension),
                jac=True,
                method="SLSQP",
                constraints=ball,
                options={"ftol": 1e-15, "maxiter": 300},
            )
        return into_ball(found.x, self.radius)

    def loss(self, sample: Sample, theta: Any) -> float:
        return self.objective(sample).value(np.asarray(theta, dtype=np.float64))

    def allows(self, theta: Any) -> bool:
        is_vector = np.shape(theta) == (self.dimension,)
        return is_vector and math.hypot(*theta) <= self.radius * (1 + 1e-12)

    def empirical_answer(self, sample: Sample) -> Vector:
        return self.minimizer(self.objective(sample))

    def excess_risk(self, population: FinitePopulation, theta: Vector) -> float:
        """The mean loss of θ on the population, less the best. It is at most `population_error`."""
        risk = Objective(self, population.domain, population.probabilities)
        return risk.value(theta) - risk.value(self.minimizer(risk))


class Objective:
    """A query's loss, averaged over rows with these weights. A row on which it fails counts 0."""

    def __init__(self, query: ConvexQuery, rows: Rows, weights: Vector) -> None:
        self._query, self.rows, self.weights = query, query.encode(rows), weights
        self._at_zero: Vector | None = None

    def value(self, theta: Vector) -> float:
        most = self._query.lipschitz * self._query.radius
        return float(self.weights @ np.clip(self._row_losses(theta), -most, most))

    def row_gradients(self, theta: Vector) -> Vector:
        return into_ball(self._row_gradients(theta), self._query.lipschitz)

    def gradient(self, theta: Vector) -> Vector:
        """One row moves it by at most 2 · lipschitz / n."""
        return self.weights @ self.row_gradients(theta)

    def unclipped(self, theta: Vector) -> tuple[float, Vector]:
        """The value and gradient for a solver, which also looks outside the ball."""
        gradients = self._row_gradients(theta)
        with np.errstate(all="ignore"):  # one infinite row would otherwise decide the minimizer
            sound = np.isfinite(np.einsum("ij,ij->i", gradients, gradients))
        gradient = self.weights @ np.where(sound[:, None], gradients, 0)
        return float(self.weights @ self._row_losses(theta)), gradient

    def _row_losses(self, theta: Vector) -> Vector:
        if self._at_zero is None:
            self._at_zero = self._per_row(self._query.row_loss, np.zeros_like(theta), ())
        with np.errstate(all="ignore"):
            losses = self._per_row(self._query.row_loss, theta, ()) - self._at_zero
        return np.where(np.isfinite(losses), losses, 0)

    def _row_gradients(self, theta: Vector) -> Vector:
        return self._per_row(self._query.row_gradient, theta, theta.shape)

    def _per_row(
        self, function: Callable[[Rows, Vector], Any], theta: Vector, shape: tuple[int, ...]
    ) -> Vector:
        # A copy, so that the analyst's function cannot write the sample into the answer.
        values = value_per_row(lambda rows: function(rows, theta.copy()), self.rows, shape)
        return values.astype(np.float64, copy=False)


def as_convex_query(query: object) -> ConvexQuery:
    if not isinstance(query, ConvexQuery):
        raise ValueError(
            "this oracle minimizes convex losses: ask a ConvexQuery, such as a LogisticLoss, "
            f"not a {type(query).__name__}"
        )
    return query
