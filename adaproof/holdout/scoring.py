"""A metric, the labels and some models, ready to be scored on any pile of a holdout."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from adaproof._checks import Number
from adaproof._text import format_number
from adaproof.guard.units import Positions, Units
from adaproof.holdout.fingerprints import as_floats
from adaproof.holdout.inference import LabelledSample, Scored, check_threshold
from adaproof.holdout.labels import positive_code
from adaproof.holdout.metrics import Metric
from adaproof.holdout.results import listed, one_line


class Model(NamedTuple):
    """A model, or its plain predictions.

    `predict` takes positions of rows. No row makes it raise, as that would reveal the row.
    `plain` holds every row's prediction, if the user gave those and no model.
    """

    name: str
    predict: Callable[[Positions], NDArray[Any]]
    plain: NDArray[Any] | None = None

    @classmethod
    def of_predictions(cls, name: str, predictions: NDArray[Any]) -> Self:
        return cls(name, predictions.__getitem__, predictions)

    def __str__(self) -> str:
        """The name, less its middle if it is so long that it would crowd out the rest of a line."""
        name = " ".join(self.name.split())
        return name if len(name) <= 110 else f"{name[:55]}...{name[-52:]}"


@dataclass(frozen=True)
class Scoring:
    """`labels` has one entry for each row of the holdout: a code of `classes`, or a number."""

    metric: Metric
    labels: NDArray[Any]
    classes: list[str]
    positive: object | None
    models: list[Model]
    baseline: Model | None = None

    def __post_init__(self) -> None:
        self.positive_code()  # raises now, before anything is spent

    @property
    def all_models(self) -> list[Model]:
        """The models, and then the baseline if there is one."""
        return [*self.models, self.baseline] if self.baseline else self.models

    @property
    def metric_name(self) -> str:
        """What to call the quantity that is scored."""
        return one_line(f"difference in {self.metric.name}" if self.baseline else self.metric.name)

    def positive_code(self) -> int:
        if not self.metric.needs_positive:
            return 1
        if self.metric.of_class == "negative" and len(self.classes) > 2:
            raise ValueError(
                f"{self.metric.name} is for two classes, and there are {len(self.classes):,}"
            )
        if self.positive is None and len(self.classes) > 2:
            raise ValueError(
                f"say which class {self.metric.name} is for ({listed(self.classes)}) with "
                "positive= (--positive), or use macro_f1 or balanced_accuracy"
            )
        return positive_code(self.classes, self.positive)

    def on(self, units: Units, seed: int | None) -> list[Scored]:
        """Run the models on these units, and pair each with the baseline."""
        classes = len(self.classes)
        sample = LabelledSample(
            self.labels[units.rows], units.unit_of_row, classes, self.positive_code(), seed or 0
        )

        def predict(model: Model) -> NDArray[Any]:
            predictions = model.predict(units.rows)
            if self.metric.reads != "class":
                return predictions
            # A row that failed, or a class that only predictions may use, is a wrong answer.
            return np.where(predictions < classes, predictions, -1).astype(np.intp)

        baseline = self.baseline and predict(self.baseline)
        return [Scored(self.metric, sample, predict(model), baseline) for model in self.models]

    def names(self) -> list[str]:
        """What to call each model's result. Models with one name are numbered."""
        names = list(map(str, self.models))
        names = [f"{n} ({at})" if names.count(n) > 1 else n for at, n in enumerate(names, 1)]
        return [f"{name} minus {self.baseline}" if self.baseline else name for name in names]


class Claim(NamedTuple):
    """That the one model of `scoring` is better than `threshold`, or than its baseline by that."""

    scoring: Scoring
    threshold: Fraction

    @classmethod
    def checked(
        cls, scoring: Scoring, margin: Number | None, above: Number | None, below: Number | None
    ) -> Self:
        metric, paired = scoring.metric, scoring.baseline is not None
        side, bound, wrong = ("below", below, above) if metric.is_loss else ("above", above, below)
        if wrong is not None:
            raise ValueError(
                f"a gate shows that a model is good, and {metric.name} is better when "
                f"{'lower' if metric.is_loss else 'higher'}: use {side}= (--{side})"
            )
        if paired == (bound is not None):
            raise ValueError(
                f"a gate tests one claim: give either baseline= (--baseline) or {side}= (--{side})"
            )
        if margin is not None and not paired:
            raise ValueError("a margin is a lead over a baseline, so give baseline= (--baseline)")
        threshold = (margin or 0) if bound is None else bound
        threshold = check_threshold(metric, threshold, paired)
        plain = [each.plain for each in scoring.all_models if each.plain is not None]
        if len(plain) == 2 and threshold >= 0 and np.array_equal(plain[0], plain[1]):
            raise ValueError(
                f"{scoring.models[0]} and the baseline are the same on every row, so neither can "
                "beat the other, and nothing was spent. Check that they come from different models"
            )
        return cls(scoring, threshold)

    def identity(self, labels: str) -> str | None:
        """A hash by which the same claim on the same `labels` is known again, or None.

        Only plain predictions have one. A model's state leaves out its code, which may have been
        edited, and whether its output on sealed rows is the same would tell of those rows.
        """
        scoring, models = self.scoring, []
        for each in scoring.all_models:
            if each.plain is None:
                return None
            models.append(hashlib.sha256(as_floats(each.plain).data).hexdigest())
        metric = scoring.metric.name, scoring.metric.bounds, scoring.positive_code()
        parts = [*models, *metric, str(self.threshold), labels]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()

    def __str__(self) -> str:
        metric, (model,), baseline = self.scoring.metric, self.scoring.models, self.scoring.baseline
        size = format_number(abs(self.threshold) if baseline else self.threshold)
        if not baseline:
            return f"{model} has {metric.name} {'below' if metric.is_loss else 'above'} {size}"
        if self.threshold < 0:
            return f"{model} is less than {size} worse than {baseline} in {metric.name}"
        margin = f" by more than {size}" if self.threshold else ""
        return f"{model} beats {baseline} in {metric.name}{margin}"
