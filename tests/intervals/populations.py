"""Small populations whose metrics are known exactly, and samples from them."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
from sklearn import metrics as sk

from adaproof.holdout import inference
from adaproof.holdout.metrics import find_metric

CLIP = 3


def _clipped_log_loss(labels, probabilities, **weights):
    losses = -np.log(probabilities[np.arange(len(labels)), labels])
    return np.average(np.minimum(losses, CLIP), weights=weights["sample_weight"])


# The population's value comes from scikit-learn, and not from the code under test.
TRUTH = {
    "accuracy": sk.accuracy_score,
    "error_rate": sk.zero_one_loss,
    "precision": sk.precision_score,
    "recall": sk.recall_score,
    "specificity": lambda *data, **weights: sk.recall_score(*data, pos_label=0, **weights),
    "f1": sk.f1_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "macro_f1": lambda *data, **weights: sk.f1_score(*data, average="macro", **weights),
    "roc_auc": sk.roc_auc_score,
    "brier": sk.brier_score_loss,
    "log_loss": _clipped_log_loss,
}
THREE_CLASSES = ("balanced_accuracy", "macro_f1", "log_loss")


@dataclass
class Population:
    """Rows, or groups of 1 to 24 near copies of a row, with two models that often agree."""

    name: str
    paired: bool = False
    grouped: bool = False
    size: int = 300

    def __post_init__(self):
        rng = np.random.default_rng(0)
        self.metric = find_metric(
            self.name, (0, CLIP) if self.name == "log_loss" else None, noisy=False
        )
        self.classes = 3 if self.name in THREE_CLASSES else 2
        shares = [0.5, 0.3, 0.2] if self.classes == 3 else [0.65, 0.35]
        self.sizes = rng.integers(1, 25 if self.grouped else 2, self.size)
        self.starts = np.cumsum(self.sizes) - self.sizes
        group = np.repeat(np.arange(self.size), self.sizes)
        self.labels = rng.choice(self.classes, self.size, p=shares)[group]
        shape = self.size, self.classes
        shared = rng.normal(size=shape)[group] + 0.2 * rng.normal(size=(len(group), self.classes))
        signal = np.eye(self.classes)[self.labels]
        leaning = 0.6 * np.eye(self.classes)[1]  # so that the models' denominators differ
        self.models = [
            self._predictions(own + shared + 0.3 * rng.normal(size=shape)[group])
            for own in (1.6 * signal, 1.3 * signal + leaning)[: 1 + self.paired]
        ]
        scores = [
            TRUTH[self.name](self.labels, model, sample_weight=1 / self.sizes[group])
            for model in self.models
        ]
        self.truth = scores[0] - sum(scores[1:])

    def _predictions(self, logits):
        if self.metric.reads == "class":
            return logits.argmax(axis=1)
        probabilities = softmax(logits, axis=1)
        return probabilities if self.classes == 3 else probabilities[:, 1].round(2)

    def sample(self, count, rng):
        """The models' predictions and the labels, on `count` independent units."""
        return self.take(rng.integers(self.size, size=count))

    def take(self, drawn):
        sizes = self.sizes[drawn]
        units = np.repeat(np.arange(len(drawn)), sizes)
        rows = np.arange(len(units)) + (self.starts[drawn] - np.cumsum(sizes) + sizes)[units]
        groups = units if self.grouped else None
        sample = inference.LabelledSample(self.labels[rows], groups, self.classes)
        return inference.Scored(self.metric, sample, *(model[rows] for model in self.models))
