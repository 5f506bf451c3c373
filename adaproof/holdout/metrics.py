"""The metrics that have a guarantee, and why others have none."""

import math
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np

from adaproof._checks import Number, read_range
from adaproof.reference.queries import UNBOUNDED, Bounds

Loss: TypeAlias = Callable[[Any, Any], Any]
TypedBounds: TypeAlias = tuple[Number, Number]
_LARGEST_BOUND = 10**100


@dataclass(frozen=True)
class Metric:
    """The mean of `per_row(labels, predictions)` clipped to `bounds`, a `ratio`, or AUC.

    `reads` says what a prediction is: a class, a score or a probability for the second of two
    classes, a number, or whatever the user's own loss takes. A probability may also be a row with
    one column for each class. A ratio is that `of_class`, or the average over every class.
    """

    name: str
    reads: Literal["class", "score", "probability", "number", "anything"]
    per_row: Loss
    bounds: Bounds = (0.0, math.inf)
    is_loss: bool = True
    ratio: Literal["precision", "recall", "f1"] | None = None
    of_class: Literal["positive", "negative", "every"] = "positive"

    @property
    def is_mean(self) -> bool:
        return self.ratio is None and not self.is_auc

    @property
    def needs_positive(self) -> bool:
        """Whether it reads classes, and depends on which of two is the positive one."""
        return self.ratio is not None and self.of_class != "every"

    @property
    def is_auc(self) -> bool:
        return self.reads == "score"

    def range(self, *, paired: bool) -> tuple[Fraction, Fraction]:
        """The bounds exactly, or those of a difference between two values of the metric."""
        low, high = map(Fraction, self.bounds)
        return (low - high, high - low) if paired else (low, high)


def _scores(labels: Any, scores: Any) -> Any:
    return scores


def _absolute_error(labels: Any, predictions: Any) -> Any:
    return np.abs(labels - predictions)


def _squared_error(labels: Any, predictions: Any) -> Any:
    return np.square(labels - predictions)


def _brier(labels: Any, probabilities: Any) -> Any:
    if probabilities.ndim == 1:
        return _squared_error(labels, probabilities)
    # Halved, so that it lies in [0, 1] and agrees with the usual score on two classes.
    actual = labels[:, None] == np.arange(probabilities.shape[1])
    return _squared_error(actual, probabilities).sum(axis=1) / 2


def _log_loss(labels: Any, probabilities: Any) -> Any:
    if probabilities.ndim == 2:
        return -np.log(probabilities[np.arange(len(labels)), labels])
    return -np.log(np.where(labels == 1, probabilities, 1 - probabilities))


_UNIT = (0.0, 1.0)
_ACCURACY = Metric("accuracy", "class", np.equal, _UNIT, is_loss=False)
_METRICS = {
    metric.name: metric
    for metric in (
        _ACCURACY,
        Metric("error_rate", "class", np.not_equal, _UNIT),
        Metric("roc_auc", "score", _scores, _UNIT, is_loss=False),
        Metric("brier", "probability", _brier, _UNIT),
        Metric("log_loss", "probability", _log_loss),
        Metric("absolute_error", "number", _absolute_error),
        Metric("squared_error", "number", _squared_error),
        replace(_ACCURACY, name="precision", ratio="precision"),
        replace(_ACCURACY, name="recall", ratio="recall"),
        replace(_ACCURACY, name="specificity", ratio="recall", of_class="negative"),
        replace(_ACCURACY, name="f1", ratio="f1"),
        replace(_ACCURACY, name="balanced_accuracy", ratio="recall", of_class="every"),
        replace(_ACCURACY, name="macro_f1", ratio="f1", of_class="every"),
    )
}
_OTHER_NAMES = {
    "auc": "roc_auc",
    "sensitivity": "recall",
    "recall_macro": "balanced_accuracy",
    "f1_macro": "macro_f1",
    "zero_one_loss": "error_rate",
    "brier_score_loss": "brier",
    "mae": "absolute_error",
    "mean_absolute_error": "absolute_error",
    "mse": "squared_error",
    "mean_squared_error": "squared_error",
}
# Why a noisy ledger refuses a metric, by how its name starts.
_UNPROVED = {
    "f1|fbeta|macro_f1|precision|recall|jaccard|balanced|matthews|specificity": (
        "it divides by a count that depends on the rows, so one row can move it a long way. "
        "A ledger made without a number of queries gives exact intervals for precision, recall, "
        "specificity, f1, balanced_accuracy and macro_f1"
    ),
    "average_precision|pr_auc|ndcg": "one row at the top of the ranking can move it a "
    "long way. Use roc_auc",
    "r2|explained_variance": "it divides by the labels' variance, which can be near 0. "
    "Use squared_error with bounds",
    "rmse|root_mean": "a square root is steep near 0. Use squared_error with bounds, and "
    "take the root of the interval's ends",
    "median|max_error": "one row can move it across its whole range. Use absolute_error "
    "with bounds",
}


def find_metric(
    metric: str | Loss, bounds: TypedBounds | None, *, noisy: bool = True, unbounded: bool = False
) -> Metric:
    """The metric with this name, or the mean of the user's own `loss(labels, predictions)`.

    A `noisy` answer needs a proved sensitivity, which no ratio has. `unbounded` lets a loss go
    without bounds, for a score that comes with no guarantee.
    """
    found = _look_up(metric, noisy)
    is_own = found.reads == "anything"
    if found.bounds == _UNIT:
        if bounds is not None and checked_bounds(bounds) != _UNIT:
            raise ValueError(f"{found.name} always lies in [0, 1]; leave out the bounds")
        return found
    if bounds is not None:
        low, high = checked_bounds(bounds)
        name = found.name if is_own else f"{found.name} clipped to [{low:g}, {high:g}]"
        return replace(found, name=name, bounds=(low, high))
    if unbounded:
        return found
    if is_own:
        raise ValueError("a loss of your own needs its range, such as bounds=(0, 1)")
    raise ValueError(
        f"{found.name} is unbounded, so one row can move it without limit. Give the range to "
        "clip each row's loss to, such as bounds=(0, 5) (--bounds 0 5)"
    )


def find_metrics(
    metrics: str | Loss | Iterable[str | Loss], bounds: TypedBounds | None
) -> list[Metric]:
    """One metric or several. `bounds` go to those that have no range of their own."""
    asked: list[Any] = list(metrics) if isinstance(metrics, list | tuple | set) else [metrics]
    if not asked:
        raise ValueError("name at least one metric")
    takers = [_look_up(each, noisy=False).bounds != _UNIT for each in asked]
    return [
        find_metric(each, bounds if takes or not any(takers) else None, noisy=False)
        for each, takes in zip(asked, takers, strict=True)
    ]


def is_ours(metric: Any) -> bool:
    """Whether `find_metric` takes this metric, which may otherwise be one of scikit-learn's."""
    try:
        _look_up(metric, noisy=False)
    except ValueError:
        return False
    return True


def _look_up(typed: str | Loss, noisy: bool) -> Metric:
    """The metric before any clipping. A function of scikit-learn's stands for its name."""
    if callable(typed):
        name = getattr(typed, "__name__", "loss").replace("<lambda>", "loss")
        if not str(getattr(typed, "__module__", "")).startswith("sklearn.metrics"):
            return Metric(name, "anything", typed, UNBOUNDED)
        typed = repr(typed) if name == "loss" else name
    if not isinstance(typed, str):
        call = "score(model, 'accuracy')" if noisy else "gate(new, 'accuracy', baseline=old)"
        raise ValueError(
            f"the metric must be a name or a function, not a {type(typed).__name__}. The holdout "
            f"has its own X and y, so pass only the model, as in holdout.{call}"
        )
    known = {name: each for name, each in _METRICS.items() if not (noisy and each.ratio)}
    name = typed.strip().lower().replace("-", "_").replace(" ", "_").removesuffix("_score")
    name = _OTHER_NAMES.get(name, name)
    if name in known:
        return known[name]
    loss = name.removeprefix("neg_")
    if (loss := _OTHER_NAMES.get(loss, loss)) in known:
        raise ValueError(f"ask for {loss}, not {typed}: only a scorer negates a loss")
    if not noisy:
        raise ValueError(f"{typed!r} has no exact interval. Choose from {', '.join(known)}")
    for beginnings, reason in _UNPROVED.items():
        if re.match(beginnings, name.removeprefix("neg_")):
            raise ValueError(f"{typed} is refused, as it has no proved sensitivity: {reason}")
    raise ValueError(
        f"{typed!r} is not a metric with a proved sensitivity. Choose from {', '.join(known)}"
    )


def checked_bounds(bounds: TypedBounds) -> Bounds:
    """A finite range, as floats."""
    low, high = map(float, read_range(bounds, "bounds", limit=_LARGEST_BOUND))
    if low == high:
        raise ValueError(f"bounds must have low < high as floats, not ({bounds[0]}, {bounds[1]})")
    return low, high
