"""Get predictions from a model, check them, and put them in the form that a metric reads."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from adaproof._text import format_number
from adaproof.guard.intake import with_wide_integers
from adaproof.guard.units import Values
from adaproof.holdout.labels import (
    Place,
    class_codes,
    last_column,
    positive_code,
    require_present,
)
from adaproof.holdout.metrics import Metric
from adaproof.holdout.results import listed
from adaproof.reference.evaluation import unmasked

_ROUNDED_TOTAL = 0.05  # how far from 1 rounded probabilities may add up
_OUTPUT = "the model's output"
_METHODS = {"score": ("decision_function", "predict_proba"), "probability": ("predict_proba",)}


def prepared(
    predictions: Any, metric: Metric, classes: list[str], positive: object | None, place: Place
) -> NDArray[Any]:
    """Class codes, or numbers. Scores and probabilities come out as those of `classes[1]`."""
    if metric.reads == "class":
        return class_codes(predictions, classes, "prediction", place)
    require_present(predictions, "prediction", place)
    if metric.reads == "anything":
        return np.asarray(with_wide_integers(np.asarray(predictions)))
    try:
        numbers = as_numbers(predictions, "prediction", place)
    except ValueError as error:
        if metric.reads == "number":
            raise
        raise ValueError(
            f"{error}. {metric.name} needs a {metric.reads}, not a class; in a file, name its "
            "column with --prediction"
        ) from None
    if metric.reads == "number":
        return numbers
    if metric.reads == "probability" and (outside := (numbers < 0) | (numbers > 1)).any():
        first = int(outside.argmax())
        raise ValueError(
            f"{place(first)}: {metric.name} needs a probability between 0 and 1, "
            f"not {format_number(numbers[first])}"
        )
    if positive_code(classes, positive) == 1:
        return numbers
    return -numbers if metric.is_auc else 1 - numbers


def as_numbers(values: Any, what: str, place: Place) -> Values:
    """Finite floats, or an error that names the first value that is not one."""
    cells = pd.Series(values)
    numbers: Values = pd.to_numeric(cells, errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if not np.isfinite(numbers).all():
        first = int(np.isfinite(numbers).argmin())
        raise ValueError(
            f"{place(first)}: the {what} {str(cells.iloc[first])[:60]!r} is not a finite number"
        )
    return numbers


def reads_matrix(metric: Metric, classes: Sequence[str]) -> bool:
    """Whether a prediction is a probability for each of more than two classes."""
    return metric.reads == "probability" and len(classes) > 2


def class_probabilities(table: Any, codes: Iterable[int], classes: int, place: Place) -> Values:
    """A column for each class code, from a table whose columns are for the classes `codes`."""
    frame = pd.DataFrame(table)
    matrix = np.zeros((len(frame), classes))
    for code, (_, cells) in zip(codes, frame.items(), strict=True):
        matrix[:, code] = as_numbers(cells, "probability", place)
    totals = matrix.sum(axis=1)
    if (wrong := (matrix < 0).any(axis=1) | (np.abs(totals - 1) > _ROUNDED_TOTAL)).any():
        raise ValueError(
            f"{place(int(wrong.argmax()))}: the classes' probabilities must not be negative, and "
            "must add up to 1"
        )
    probabilities: Values = matrix / totals[:, None]
    return probabilities


def probability_matrix(
    table: Any, names: Any, classes: list[str], labels: Any, what: str, place: Place
) -> Values:
    """As `class_probabilities`, for columns whose classes are `names`, or else in sorted order.

    As in scikit-learn, labels that are numbers sort by value, and others as text.
    """
    if names is None and not isinstance(getattr(table, "columns", None), pd.RangeIndex | None):
        names = table.columns
    if names is None:
        names = sorted(classes, key=float if labels.dtype.kind in "biuf" else str)
    codes = class_codes(names, classes, "class", lambda _: f"the columns of {what}")
    if np.shape(table)[1:] != (len(set(codes)),) or len(set(codes)) < len(codes):
        raise ValueError(
            f"{what} must have one column of probabilities for each class "
            f"({listed(list(map(str, names)))}), but has shape {np.shape(table)}"
        )
    return class_probabilities(table, codes, len(classes), place)


def require_classes(metric: Metric, classes: list[str] | None, *, noisy: bool = False) -> list[str]:
    """The classes, if the metric needs them and they suit it, on a `noisy` ledger or otherwise."""
    if metric.reads in ("number", "anything"):
        return []
    if classes is None:
        raise ValueError(
            f"{metric.name} needs classes, and the labels look like measurements, or have a class "
            "that occurs once or is spelled in two ways. List every class with classes= "
            "(--classes), or use a loss such as absolute_error"
        )
    if len(classes) != 2 and (metric.is_auc or (noisy and metric.reads == "probability")):
        raise ValueError(f"{metric.name} is for two classes, and there are {len(classes):,}")
    return classes


def is_model(candidate: Any) -> bool:
    """Whether this makes predictions, rather than being them."""
    methods = ("predict", "predict_proba", "decision_function")
    # A DataFrame answers to the names of its columns.
    return callable(candidate) or any(callable(getattr(candidate, m, None)) for m in methods)


def describe(model: Any) -> str:
    """How the ledger's history names a model. scikit-learn's `repr` lists its settings."""
    if not is_model(model):
        return "predictions"
    if hasattr(model, "get_params"):
        return repr(model)
    return str(getattr(model, "__name__", type(model).__name__))


def predictor(
    model: Any, metric: Metric, classes: list[str], positive: object | None, labels: Any
) -> Callable[[Any], NDArray[Any]]:
    """A function from features to the predictions that `metric` reads."""
    methods = _METHODS.get(metric.reads, ("predict",))
    predict = next((getattr(model, name) for name in methods if hasattr(model, name)), model)
    if not callable(predict):
        raise ValueError(f"{metric.name} needs a model with {' or '.join(methods)}")
    # A method, such as `model.predict_proba`, has the classes of its model.
    own_classes = getattr(getattr(model, "__self__", model), "classes_", None)
    if reads_matrix(metric, classes):
        return lambda features: probability_matrix(
            predict(features), own_classes, classes, labels, _OUTPUT, lambda _: _OUTPUT
        )
    if classes and own_classes is not None:
        class_codes(own_classes, classes, "class", lambda _: "the model's classes_")
        positive = own_classes[-1]  # the class that its scores and its last column are for
    unnamed = metric.reads in _METHODS and own_classes is None
    last = last_column(labels, classes) if unnamed else None

    def predictions(features: Any) -> NDArray[Any]:
        output = unmasked(predict(features))
        columns = (1, 2) if metric.reads in _METHODS else (1,)
        if output.ndim == 2 and output.shape[1] in columns:
            if (
                output.shape[1] == 2
                and unnamed
                and (code := positive_code(classes, positive)) != last
            ):
                raise ValueError(
                    "the model gives two columns and has no classes_ to name them; "
                    f"return only the column for {classes[code]!r}"
                )
            output = output[:, -1]
        if output.ndim != 1:
            raise ValueError(f"the model must give one prediction per row, not {output.shape}")
        return prepared(output, metric, classes, positive, lambda _: _OUTPUT)

    return predictions
