"""`Holdout`: a test set in memory, behind a ledger that lasts."""

import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from adaproof._checks import Number
from adaproof._text import wrap
from adaproof.guard.units import Positions
from adaproof.holdout.binding import HoldoutData, other_data, rebind, wrong_kind
from adaproof.holdout.labels import declared_classes
from adaproof.holdout.ledger import Ledger
from adaproof.holdout.metrics import (
    Loss,
    TypedBounds,
    checked_bounds,
    find_metric,
    find_metrics,
    is_ours,
)
from adaproof.holdout.models import guarded_scoring, named_models, open_scoring
from adaproof.holdout.noisy import NoisyLedger
from adaproof.holdout.options import LedgerOptions
from adaproof.holdout.predictions import describe
from adaproof.holdout.results import (
    Confirmation,
    Estimate,
    Exploration,
    GateAnswer,
    SealedStatus,
    Status,
)
from adaproof.holdout.rows import Rows
from adaproof.holdout.scikit_learn import Scorer, scikit_learn_score
from adaproof.holdout.scoring import Claim
from adaproof.holdout.sealed import SealedLedger, Subgroups
from adaproof.holdout.status import status_of, width_advice
from adaproof.reference.samples import take

_MIN_EXAMPLES, _MAX_EXAMPLES = 4, 32


class Holdout:
    """A test set that stays valid however often it is used.

    Its rows are split at random. `explore` scores on the open ones, exactly and without limit.
    `gate` answers yes-or-no claims on sealed ones, and `confirm` turns sealed ones into intervals.
    With probability `confidence`, no interval ever misses and no false claim ever passes.

    With `queries`, it is a noisy holdout instead, in which `score`, `compare` and `mean` each
    spend one query and give an interval.

    This guards against an honest team fooling itself. The sealed rows, features included, must
    reach the models through the answers alone: do not read them, and fit nothing on them.

    Parameters
    ----------
    X, y
        Features and labels. `X` may be None if you pass only plain predictions.
    ledger
        The file that records what is spent. It is created if absent, and otherwise continued. All
        that follows but `groups` and `classes` is then fixed, and may be left out.
    open
        The share of the rows to explore on, by default 0.5. If there are features, a few rows (a
        twentieth, between 4 and 32) are open in any case, to try models on.
    reserve
        The share of the sealed rows that the first gate leaves for `confirm`, by default 0.5.
    seed
        Makes the split repeatable. The guarantee is over a random seed, so choose one only for a
        demonstration, or for rows that are not sorted by label or score.
    confidence
        For all answers together, by default 0.95.
    groups
        A group for each row, such as its patient. Groups are then the independent units, and
        every group weighs the same.
    classes
        Every class that can occur. By default, those in `y`, which must then be all there are.
    queries, method, auc
        For a noisy holdout: its budget and bound, as in `plan`, and whether to plan for AUC too,
        which widens the other intervals.

    References
    ----------
    proofs_notes/holdout.md proves the guarantee of both kinds.

    Examples
    --------
    >>> y = np.arange(10_000) % 2
    >>> old, new = np.where(np.arange(10_000) < [[8000], [8800]], y, 1 - y)
    >>> holdout = Holdout(None, y, ledger=getfixture("tmp_path") / "test.ledger", seed=0)
    >>> print(holdout.explore(new))
    accuracy 0.8... on 5,000 open rows
    >>> holdout.gate(new, baseline=old).passed
    True
    >>> (accuracy,) = holdout.confirm(new).results
    >>> accuracy.low < 0.88 < accuracy.high
    True
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        ledger: str | PathLike[str],
        open: Number | None = None,
        reserve: Number | None = None,
        seed: Number | None = None,
        confidence: Number | None = None,
        groups: Any = None,
        classes: Iterable[object] | None = None,
        queries: Number | None = None,
        method: str | None = None,
        auc: bool = False,
    ) -> None:
        self._rows = rows = Rows(X, y, groups)
        options = LedgerOptions(queries, confidence, method, auc, open, reserve, seed)
        path = Path(ledger).expanduser()
        declared = None if classes is None else declared_classes(classes)
        if not path.exists():
            options.require_one_kind()
            with suppress(FileExistsError):  # another process was first, so join its ledger
                _create(path, rows.for_new_ledger(declared), options, X is not None)
        book = _open(path)
        if not rows.data(None).belongs_to(book.header):  # before other labels are taken for typos
            raise other_data(book, rows.count)
        rows.classify(book.header, declared)
        kind = SealedLedger if book.header.is_sealed else NoisyLedger
        self._opened = kind(book, rows.data(book.header.classes))
        options.require_same(book)

    @staticmethod
    def rebind(
        X: Any, y: Any, *, ledger: str | PathLike[str], reason: str, groups: Any = None
    ) -> Status | SealedStatus:
        """Tie a ledger to its holdout again, when it no longer recognises it. Call this once.

        Use it after an upgrade, a corrected label or a new encoding of the features. You vouch
        that these are the same rows in the same order. What is spent stays spent, and `reason`
        goes into the history. Afterwards `Holdout(X, y, ledger=ledger)` continues it.
        """
        book = _open(Path(ledger))
        rebind(book, Rows(X, y, groups).data(book.header.classes), None, reason)
        return status_of(book)

    def status(self) -> Status | SealedStatus:
        """What the rows can still show, and every answer so far. It spends nothing."""
        return status_of(self._opened.ledger)

    @property
    def open_positions(self) -> Positions:
        """The positions of the open rows, in ascending order. You may read and use them freely."""
        return np.sort(self._sealed("open_positions").open_units().rows)

    def explore(
        self,
        model: Any,
        metric: Any = "accuracy",
        *,
        baseline: Any = None,
        bounds: TypedBounds | None = None,
        positive: object | None = None,
    ) -> Exploration:
        """Score a model on the open rows, exactly. It spends nothing and guarantees nothing.

        Parameters
        ----------
        model
            A fitted estimator, a function of `X`, or one prediction for each row. Predictions for
            the `open_positions` alone will do.
        metric
            One that `confirm` takes, with or without `bounds`; a function `metric(y, predictions)`
            that gives one number; or, for an estimator, any scorer of scikit-learn or its name.
            Only those that `confirm` takes weigh groups equally.
        baseline
            Another model, whose score is subtracted.
        bounds, positive
            As in `confirm`.
        """
        sealed = self._sealed("explore")
        units = sealed.units_to_explore()
        if is_ours(metric):
            found = find_metric(metric, bounds, noisy=False, unbounded=True)
            scoring = open_scoring(self._rows, found, positive, model, baseline, units.rows)
            return sealed.explore(scoring, units)
        if isinstance(metric, list | tuple | set | dict):
            raise ValueError("explore takes one metric; call it for each, which spends nothing")
        if positive is not None or bounds is not None:
            raise ValueError(
                "positive= and bounds= apply only to the metrics that confirm takes. For this one, "
                "pass a scorer such as make_scorer(jaccard_score, pos_label=...)"
            )
        score = partial(scikit_learn_score, self._rows, metric, at=units.rows)
        value, name = score(model), str(getattr(metric, "__name__", metric))
        if baseline is not None:
            value, name = value - score(baseline), f"difference in {name}"
        return Exploration(value, len(units.rows), name, describe(model))

    def gate(
        self,
        model: Any,
        metric: str | Loss = "accuracy",
        *,
        baseline: Any = None,
        margin: Number | None = None,
        above: Number | None = None,
        below: Number | None = None,
        stake: Number | None = None,
        bounds: TypedBounds | None = None,
        positive: object | None = None,
        name: str | None = None,
    ) -> GateAnswer:
        """Test one claim on the gate's sealed rows, and learn only whether it is shown.

        The same claim about the same plain predictions gets the stored answer and spends nothing.
        One about an estimator or a function is always a new try. The first gate takes the sealed
        rows, less the `reserve`.

        Parameters
        ----------
        model, metric, bounds, positive
            As in `confirm`, for one model and one metric.
        baseline, margin
            Claim that `model` is better than `baseline` by more than `margin`, by default 0.
            A negative margin claims that it is less than that much worse.
        above, below
            Claim instead that the metric is above this number, or for a loss, below it.
        stake
            The share of the wallet to test at, which is best set to the chance of a pass. A pass
            keeps the stake, and a no keeps the rest. By default (passes + 1/2) / (tries + 1).
        name
            What the history calls this claim.
        """
        sealed = self._sealed("gate")
        found, models = find_metric(metric, bounds, noisy=False), [(describe(model), model)]
        scoring = guarded_scoring(sealed, self._rows, found, positive, models, baseline)
        return sealed.gate(Claim.checked(scoring, margin, above, below), stake, name)

    def confirm(
        self,
        models: Any,
        metrics: str | Loss | Iterable[str | Loss] = "accuracy",
        *,
        baseline: Any = None,
        by: Any = None,
        rows: Number | None = None,
        bounds: TypedBounds | None = None,
        positive: object | None = None,
    ) -> Confirmation:
        """Give exact intervals from sealed rows, which then become open.

        All the intervals of one call share its level, so each one asked for widens the others.

        Parameters
        ----------
        models
            A fitted estimator, a function of `X`, or one prediction for each row; or a list of
            those; or a dict of them by name. Each is first tried on open rows.
        metrics
            One or a list of accuracy, error_rate, precision, recall, specificity, f1,
            balanced_accuracy, macro_f1, roc_auc and brier; or, with `bounds`, log_loss,
            absolute_error, squared_error or a function `loss(y, predictions)` with a value a row.
        baseline
            Give each model's paired difference from this one, in place of its own score.
        by
            A column of `X` by name, or a value for each row. Each subgroup gets intervals too.
        rows
            How many sealed rows, or groups, to use, at that share of the level. By default all.
        bounds
            The range that each row's loss is clipped to.
        positive
            The class that precision, recall, F1 and plain scores are for, unless it is 1 or yes.
        """
        sealed, named = self._sealed("confirm"), named_models(models, self._rows.count)
        scorings = [
            guarded_scoring(sealed, self._rows, metric, positive, named, baseline)
            for metric in find_metrics(metrics, bounds)
        ]
        subgroups = None if by is None else Subgroups(*self._rows.column(by))
        return sealed.confirm(scorings, rows, subgroups)

    @property
    def queries_left(self) -> int:
        """What a noisy ledger has left now, after the spending of every process."""
        return self._noisy("queries_left").budget().left

    @property
    def tolerance(self) -> float:
        """A noisy ledger's half-width for a mean on [0, 1], such as accuracy. Rounded up."""
        return self._noisy("tolerance").plan.tolerance

    def score(
        self,
        model: Any,
        metric: str | Loss = "accuracy",
        *,
        bounds: TypedBounds | None = None,
        positive: object | None = None,
        name: str | None = None,
    ) -> Estimate:
        """Spend one query of a noisy holdout on a model's score.

        Parameters
        ----------
        model
            A fitted estimator, a function of `X`, or one prediction for each row.
        metric
            accuracy, error_rate, roc_auc or brier; or, with `bounds`, log_loss, absolute_error,
            squared_error or a function `loss(y, predictions)` with one value for each row.
        bounds
            The range that each row's loss is clipped to.
        positive
            The class that plain scores are for, unless it is 1 or yes.
        name
            What the history calls this query.

        Examples
        --------
        >>> path = getfixture("tmp_path") / "test.ledger"
        >>> holdout = Holdout(None, np.arange(20_000) % 2, queries=100, ledger=path)
        >>> always_one = holdout.score(np.ones(20_000))
        >>> always_one.low < 0.5 < always_one.high, holdout.queries_left
        (True, 99)
        """
        noisy, models = self._noisy("score"), [(describe(model), model)]
        noisy.validate(found := find_metric(metric, bounds))
        return noisy.score(guarded_scoring(noisy, self._rows, found, positive, models, None), name)

    def compare(
        self,
        model: Any,
        baseline: Any,
        metric: str | Loss = "accuracy",
        *,
        bounds: TypedBounds | None = None,
        positive: object | None = None,
        name: str | None = None,
    ) -> Estimate:
        """As `score`, for the metric of `model` minus that of `baseline`, paired by row."""
        noisy = self._noisy("compare")
        if baseline is None:
            raise ValueError("compare needs a baseline; for one model, use score")
        noisy.validate(found := find_metric(metric, bounds))
        models = [(describe(model), model)]
        scoring = guarded_scoring(noisy, self._rows, found, positive, models, baseline)
        return noisy.score(scoring, name)

    def mean(
        self,
        function: Callable[..., Any],
        *,
        bounds: TypedBounds = (0, 1),
        default: float | None = None,
        skipna: bool = False,
        name: str | None = None,
    ) -> Estimate:
        """Spend one query of a noisy holdout on the mean of a function of the rows.

        Parameters
        ----------
        function
            `function(X, y)` or `function(X)`, which gives one value for each row.
        bounds
            The range that each value is clipped to.
        default
            What a row that gives NaN or an exception counts as. Otherwise that is the point of
            the bounds nearest to 0.
        skipna
            Leave such rows out instead. This spends two queries, as their share is needed too.
        name
            What the history calls this query.
        """
        noisy = self._noisy("mean")
        if skipna and default is not None:
            raise ValueError("rows with no value are either skipped or given a default, not both")
        limits, on_rows = checked_bounds(bounds), self._rows.applied(function)
        return noisy.mean(on_rows, limits, default, skipna, name or describe(function))

    def scorer(
        self,
        metric: Any = "accuracy",
        *,
        bounds: TypedBounds | None = None,
        positive: object | None = None,
    ) -> Scorer:
        """A `scoring=` for scikit-learn's searches, with a `cv=` that fits each candidate once.

        It calls `explore`, or on a noisy holdout `score`. Fit the search on the training rows:
        `GridSearchCV(model, grid, scoring=scorer, cv=scorer.cv).fit(X_train, y_train)`. Losses, and
        functions of your own, are negated, as greater must be better.
        """
        opened = self._opened
        if isinstance(metric, str) and is_ours(metric.removeprefix("neg_")):
            metric = metric.removeprefix("neg_")  # scikit-learn's name for a negated loss
        if isinstance(opened, NoisyLedger):
            opened.validate(found := find_metric(metric, bounds))
            negate = found.is_loss
        elif is_ours(metric):
            negate = find_metric(metric, bounds, noisy=False, unbounded=True).is_loss
        else:
            from sklearn.metrics import get_scorer

            get_scorer(metric)  # refuses what it does not know, before the search starts
            negate = False
        ask = self.explore if opened.header.is_sealed else self.score
        score = partial(ask, metric=metric, bounds=bounds, positive=positive)
        examples = take(self._rows.require_features(), opened.examples.first_rows())
        return Scorer(score, examples, negate=negate)

    def _sealed(self, action: str) -> SealedLedger:
        if not isinstance(self._opened, SealedLedger):
            raise wrong_kind(self._opened.ledger, action)
        return self._opened

    def _noisy(self, action: str) -> NoisyLedger:
        if not isinstance(self._opened, NoisyLedger):
            raise wrong_kind(self._opened.ledger, action)
        return self._opened

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # all that changes is in the ledger, so `clone` need not copy the rows

    def __str__(self) -> str:
        return str(self.status())

    def __repr__(self) -> str:
        return f"<Holdout of {self._rows.count:,} rows, ledger {str(self._opened.ledger.path)!r}>"


def _create(path: Path, data: HoldoutData, options: LedgerOptions, has_features: bool) -> None:
    """Create either kind of ledger, and log what its rows can show."""
    if data.unit_count <= 2 * _MIN_EXAMPLES:
        raise ValueError(
            f"a holdout needs far more than {data.unit_count} independent rows or groups"
        )
    examples = min(max(data.unit_count // 20, _MIN_EXAMPLES), _MAX_EXAMPLES)
    if options.queries is None and not has_features:
        examples = 0
    status = status_of(options.create(path, data, examples=examples, source=None))
    advice = f"\n{wrap(width_advice(status))}" if isinstance(status, Status) else ""
    # At this level it is shown by default, so a mistyped path does not start a ledger unseen.
    logging.getLogger("adaproof").warning("Started a new ledger.\n%s%s", status, advice)


def _open(path: Path) -> Ledger:
    book = Ledger(path)
    if book.header.source is not None:
        raise ValueError(
            f"the ledger {book.path} belongs to a file of labels; "
            "use it with `adaproof holdout` or adaproof.holdout.score_file"
        )
    return book
