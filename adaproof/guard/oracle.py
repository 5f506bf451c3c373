"""What `Study.oracle` returns: the running oracle on a user's table, with a dry run first."""

import os
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

import numpy as np

from adaproof.guard.build import OraclePlan
from adaproof.guard.dry_run import as_bounded, as_counts, as_rows, check_blank_answer, dry_run
from adaproof.guard.intake import as_table, paired, require_other_rows, with_wide_integers
from adaproof.guard.running import Budget, RunningOracle, validate
from adaproof.guard.units import ClassUnits, Positions, Values
from adaproof.reference.evaluation import (
    as_numbers,
    read_only,
    unmasked,
    value_per_row,
    with_copied_cells,
)
from adaproof.reference.queries import Query, QueryLike, StatisticalQuery
from adaproof.reference.randomness import Seed
from adaproof.reference.requirements import public_domain
from adaproof.reference.samples import Counts, Rows, Sample, deal, take

_FEW_EXAMPLES, _MAX_EXAMPLES = 30, 5_000


class GuardedOracle:
    """A study's oracle, on the planned number of random rows. `Study.oracle` makes it.

    Each query is checked against the plan, and tried on example rows that never answer. One that
    fails there, leaves its range or mixes rows raises `ValueError` and spends nothing. The budget
    lives in this object, which cannot be copied; `Holdout` keeps one in a file.

    Examples
    --------
    >>> from adaproof import plan
    >>> study = plan(tolerance=0.1, queries=20)
    >>> oracle = study.oracle(np.arange(2 * study.rows) % 4, rng=0)
    >>> abs(oracle.answer(lambda rows: rows == 0) - 0.25) < 0.1, oracle.queries_left
    (True, 19)

    References
    ----------
    The game is Figure 2 of Bassily, Nissim, Smith, Steinke, Stemmer and Ullman, *Algorithmic
    Stability for Adaptive Data Analysis* (2016). `str(study)` names the plan's theorem.
    """

    def __init__(
        self,
        plan: OraclePlan,
        data: Sample,
        examples: Rows | None,
        rng: Seed,
        *,
        labels: Any,
        domain: Rows,
        units: int,
        rounds: int | None,
        tolerance: float,
        private: bool,
    ) -> None:
        self._plan, self._tolerance, self._process = plan, tolerance, os.getpid()
        if plan.kind.name != "auc" and labels is not None:
            raise ValueError("labels are only for a plan of the kind 'auc'")
        if domain is not None:  # a function must see the domain's rows as it sees the data's
            domain = with_wide_integers(public_domain(data, domain))
        table = _as_table(data, "data")
        split_rng, oracle_rng, self._dry_run_rng = np.random.default_rng(rng).spawn(3)
        if plan.kind.name == "auc":
            sample, left_over = self._split_by_class(table, labels, units, split_rng)
        else:
            sample, left_over = self._split(table, units, split_rng)
        if examples is not None:
            given = _as_table(examples, "examples")
            _require_other_rows(examples, data)
            (left_over,) = deal(given, [min(len(given), _MAX_EXAMPLES)], split_rng)
        elif private:  # a refusal would show the left-over rows without noise
            (left_over,) = deal(left_over, [0], split_rng)
        # A function of the whole sample is tried on the form that it will be answered on, and
        # with no examples the domain supplies made-up rows.
        if isinstance(table, Counts) and (plan.kind.value_range is None or not len(left_over)):
            self._examples = as_counts(left_over, table.domain)
        else:
            self._examples = as_rows(left_over)
        _warn_if_few(len(self._examples), private=private)
        self._budget = Budget(plan.parameters["queries"], rounds)
        self._oracle = RunningOracle(plan, sample, self._budget, oracle_rng, domain)

    @property
    def queries_left(self) -> int:
        """How many more queries the guarantee covers."""
        return self._budget.left

    @property
    def rounds_left(self) -> int | None:
        """How many more calls the plan allows, or None if it has no rounds."""
        return self._budget.rounds and self._budget.rounds - self._budget.rounds_spent

    def answer(self, query: QueryLike) -> Any:
        """Answer a function that maps rows to one value per row, or a query object.

        A list of them is answered as a batch. Every call spends a round, if the plan has rounds.
        """
        if isinstance(query, list | tuple):
            return self.answer_batch(query)
        return self.answer_batch([query])[0]

    def compare(self, first: Callable[[Rows], Any], second: Callable[[Rows], Any]) -> float:
        """The mean of `first` less that of `second`, in a plan of the kind "difference"."""
        if self._plan.kind.name != "difference":
            raise ValueError("a difference spans twice the range: plan with kind='difference'")

        def difference(rows: Rows) -> Any:
            values = (as_numbers(function(read_only(rows))) for function in (first, second))
            return np.subtract(*values, dtype=float)

        return float(self.answer(difference))

    def answer_batch(self, queries: Iterable[QueryLike]) -> list[Any]:
        """Answer one round of queries. If one of them is refused, nothing is spent."""
        if os.getpid() != self._process:
            _refuse_copy()
        if not isinstance(queries, Iterable) or not (batch := list(map(self._prepare, queries))):
            raise ValueError("a batch must be a list of at least one query")
        self._budget.require(len(batch))
        for to_try, _ in batch:
            dry_run(to_try, self._examples, self._dry_run_rng)
        if len(self._examples):
            return self._oracle.answer_batch([query for _, query in batch])
        answers = self._oracle.answer_batch([_in_halves(query) for _, query in batch])
        for (to_try, query), answer in zip(batch, answers, strict=True):
            if (
                isinstance(query, StatisticalQuery)
                and abs(answer - query.default) <= self._tolerance
            ):
                check_blank_answer(to_try, self._examples)
        return answers

    def _split(self, table: Sample, needed: int, rng: Seed) -> tuple[Sample, Sample]:
        """The oracle's sample, and rows that it leaves over."""
        if len(table) < needed:
            raise ValueError(
                f"the plan needs {needed:,} rows, but the data has {len(table):,}. "
                "Collect more, or see what these allow with "
                f"plan(rows={len(table)}, queries={self._plan.parameters['queries']})"
            )
        rows = self._plan.parameters["rows"]
        sample, left_over = deal(table, [rows, min(len(table) - rows, _MAX_EXAMPLES)], rng)
        return (sample if isinstance(sample, Counts) else with_copied_cells(sample)), left_over

    def _split_by_class(
        self, table: Sample, labels: Any, needed: int, rng: np.random.Generator
    ) -> tuple[Sample, Sample]:
        """The same for AUC, whose sample lists the positions of each unit's rows."""
        if labels is None:
            raise ValueError("AUC needs labels=, saying for each row whether it is positive")
        labels = unmasked(paired(labels, table, "labels", "data"))
        if labels.ndim != 1 or labels.dtype.kind not in "biuf" or not np.isin(labels, (0, 1)).all():
            raise ValueError(
                "labels must hold True or False, or 1 or 0, for each row, with none missing: "
                "pass a comparison such as labels == 'yes'"
            )
        if isinstance(table, Counts) or len(table) != len(labels):
            raise ValueError(
                f"AUC needs a table with one row for each of the {len(labels):,} labels"
            )
        order = rng.permutation(len(table))
        self._table = with_copied_cells(table.copy())
        self._units = ClassUnits(order, labels[order] == 1)
        if len(self._units) < needed:
            raise ValueError(
                f"the plan needs {needed:,} rows of each class, but the rarer class has "
                f"{len(self._units):,}. Collect more, or plan with the data's class counts"
            )
        sample = order[self._units.members[: self._plan.parameters["rows"]]]
        unused = np.setdiff1d(order, sample)
        return sample, take(table, rng.permutation(unused)[:_MAX_EXAMPLES])

    def _prepare(self, asked: QueryLike) -> tuple[Query, Query]:
        """The query to try on the examples, and the query to answer."""
        if self._plan.kind.name == "auc":
            if isinstance(asked, Query) or not callable(asked):
                raise ValueError("an AUC query is a plain function that gives each row a score")

            def aucs(members: Positions) -> Values:
                scores = value_per_row(asked, take(self._table, members.ravel()))
                return self._units.aucs_of_members(scores.reshape(members.shape))

            return as_bounded(asked), StatisticalQuery(aucs)
        query = validate(self._plan, asked)
        is_score = self._plan.kind.best_so_far and not query.declares_default
        if is_score and isinstance(query, StatisticalQuery):  # no model may lead by failing
            worst = query.bounds[1 if self._plan.kind.lower_is_better else 0]
            return query, StatisticalQuery(query.function, bounds=query.bounds, default=worst)
        return query, query

    def __repr__(self) -> str:
        return f"<{self._plan.parameters['oracle']} oracle, queries left: {self.queries_left:,}>"

    def __reduce__(self) -> NoReturn:
        _refuse_copy()


def _in_halves(query: Query) -> Query:
    """The same query, whose function never gets as many rows as the data has.

    One that reads an outside array of that length would pair it with the shuffled rows, and give
    a plausible number. On fewer rows it fails, which its answer shows.
    """
    if not isinstance(query, StatisticalQuery):
        return query

    def values(rows: Rows) -> Any:
        halves = slice(len(rows) // 2), slice(len(rows) // 2, None)
        return np.concatenate([query.values(take(rows, half)) for half in halves])

    return StatisticalQuery(values, bounds=query.bounds, default=query.default)


def _refuse_copy() -> NoReturn:
    raise TypeError(
        "an oracle cannot be copied or used from another process: the copy would refill the "
        "budget and replay the noise. Use adaproof.Holdout for a budget that workers share"
    )


def _as_table(data: Any, name: str) -> Sample:
    if isinstance(data, Counts):
        return Counts(with_wide_integers(as_table(data.domain, name)), data.counts)
    return with_wide_integers(as_table(data, name))


def _require_other_rows(examples: Any, data: Any) -> None:
    if isinstance(examples, Counts) and isinstance(data, Counts):
        if np.array_equal(examples.counts, data.counts):
            raise ValueError("examples must be other rows than the data, but have the same counts")
    elif not isinstance(examples, Counts) and not isinstance(data, Counts):
        require_other_rows(as_table(examples, "examples"), as_table(data, "data"))


def _warn_if_few(examples: int, *, private: bool) -> None:
    if examples < _FEW_EXAMPLES:
        checked = f"are checked on only {examples} rows" if examples else "go unchecked"
        other_way = " that need no privacy" if private else ", or more rows than the plan needs"
        warnings.warn(
            f"functions {checked}, so a value out of range may be clipped in silence. To check "
            f"them, pass examples= (rows outside the data){other_way}",
            stacklevel=4,
        )
