"""Choosing among models, as a minimization query."""

from collections.abc import Callable, Sequence
from typing import Any

from adaproof.reference.parameters import require_whole
from adaproof.reference.populations import Population
from adaproof.reference.queries import Bounds, FiniteMinimizationQuery, StatisticalQuery
from adaproof.reference.samples import Rows


class ModelSelection(FiniteMinimizationQuery):
    """Asks for the model with the least mean of `loss(rows, model)`, which gives a value per row.

    The sensitivity is the width of `bounds` over n, however many models there are.

    >>> import numpy as np
    >>> distance = lambda rows, centre: abs(rows - centre)
    >>> ModelSelection(distance, [0, 0.5, 1], n=3).empirical_answer(np.array([0.0, 0.4, 0.6]))
    0.5
    """

    def __init__(
        self,
        loss: Callable[[Rows, Any], Any],
        models: Sequence[Any],
        *,
        n: int,
        bounds: Bounds = (0, 1),
        default: float | None = None,
    ) -> None:
        require_whole(n=n)
        super().__init__(
            lambda sample, model: self._mean_loss(model)(sample),
            models,
            n=n,
            sensitivity=(bounds[1] - bounds[0]) / n,
            bounds=bounds,
            default=default,
            symmetric=True,
        )
        self.row_loss = loss

    def excess_risk(self, population: Population, model: Any) -> float:
        """The model's loss on the population, less the best. It is at most `population_error`."""
        least = min(
            self._mean_loss(other).population_value(population) for other in self.candidates
        )
        return self._mean_loss(model).population_value(population) - least

    def _mean_loss(self, model: Any) -> StatisticalQuery:
        return StatisticalQuery(
            lambda rows: self.row_loss(rows, model), bounds=self.bounds, default=self.default
        )
