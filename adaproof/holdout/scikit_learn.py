"""Let scikit-learn's searches score on a holdout, and its metrics on the open rows."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from typing import Any, SupportsFloat

import numpy as np

from adaproof.guard.intake import drawn_from, private_copy
from adaproof.guard.units import Positions
from adaproof.holdout.metrics import Metric, find_metric
from adaproof.holdout.rows import Rows
from adaproof.reference.samples import take

_IMPORTANCE_MODULES = ("._permutation_importance", ".permutation_importance")


class SearchStopped(BaseException):
    """The holdout refused a candidate of a search, as it does when the budget is spent.

    scikit-learn turns any `Exception` from a scorer into a score of NaN and carries on. So, like
    `KeyboardInterrupt`, this is not an `Exception`. The answers so far are in the ledger.
    """


class WholeTrainingSet:
    """A `cv=` with one split, which trains on every row that the search is given."""

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Positions, Positions]]:
        rows = np.arange(X.shape[0] if hasattr(X, "shape") else len(X))
        yield rows, rows  # the scorer looks at its test rows only to see if they are the holdout's

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return 1

    def __repr__(self) -> str:
        return "WholeTrainingSet()"


class Scorer:
    """Scores each fitted candidate on the holdout, whatever rows the search offers for testing."""

    cv = WholeTrainingSet()

    def __init__(
        self, score: Callable[[Any], SupportsFloat], examples: Any, *, negate: bool
    ) -> None:
        self._score, self._examples, self._negate = score, examples, negate

    def __call__(self, estimator: Any, X: Any, y: Any = None) -> float:
        if _called_for_importances():
            raise ValueError(
                "permutation importance needs a score on the shuffled rows, and this scorer always "
                "scores the holdout itself; nothing was spent. Use rows outside the holdout and an "
                "ordinary scoring="
            )
        try:
            # Only the examples are compared, so a refusal says nothing about the rows that answer.
            if drawn_from(self._examples, private_copy(X, "X")):
                raise ValueError(
                    "the search was given rows of the holdout. Fit it on the training rows alone: "
                    "the scorer brings the holdout itself"
                )
            value = float(self._score(estimator))
        except Exception as error:
            raise SearchStopped(str(error)) from error
        return -value if self._negate else value

    def __repr__(self) -> str:
        return "<scorer of a Holdout>"


def _called_for_importances() -> bool:
    """Whether `permutation_importance` is on the stack. Its arguments would not show that."""
    stack = traceback.walk_stack(inspect.currentframe())
    return any(str(f.f_globals.get("__name__")).endswith(_IMPORTANCE_MODULES) for f, _ in stack)


def scikit_learn_score(rows: Rows, metric: Any, model: Any, at: Positions) -> float:
    """The value on the rows `at` of a scorer, its name, or a function from `sklearn.metrics`."""
    labels = take(rows.labels, at)
    if hasattr(metric, "__name__"):
        plain = Metric(metric.__name__, "anything", metric)
        return float(metric(labels, rows.predicted(model, plain, None, at)(at)))
    if not hasattr(model, "get_params"):
        find_metric(metric, None, noisy=False)  # raises, with the names that suit any model
    from sklearn.metrics import get_scorer  # the user has a model of it

    return float(get_scorer(metric)(model, take(rows.require_features(), at), labels))
