"""The kinds of query that a plan can cover, and the options that describe them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from fractions import Fraction
from functools import partial
from typing import Any, ClassVar, Literal, Self

from adaproof._checks import read_choice, read_count, read_flag, read_positive, read_range
from adaproof._text import as_decimal, format_number, pluralize, round_down

MAX_QUERIES = 10**15
MAX_ROWS = 10**40


class Query(StrEnum):
    """The classes of query in the paper. Each oracle and method says which it covers."""

    STATISTICAL = "statistical"
    SENSITIVE = "sensitive"
    FINITE = "finite minimization"
    CONVEX = "convex minimization"


STATISTICAL = frozenset({Query.STATISTICAL})
NUMERIC = STATISTICAL | {Query.SENSITIVE}
MINIMIZATION = frozenset({Query.FINITE, Query.CONVEX})


@dataclass(frozen=True)
class Option:
    """An argument of `plan`, and the flag of the same name.

    `read(value, name)` checks it. An option with a `promise` is an assumption about the
    population, which the report states in those words.
    """

    help: str
    read: Callable[[Any, str], Any] = read_positive
    form: Literal["number", "count", "pair", "flag"] = "number"
    promise: str = ""


def _option(*arguments: Any, default: Any = None, **options: Any) -> Any:
    return field(default=default, metadata={"option": Option(*arguments, **options)})


def _count(help: str, *, least: int = 1, most: int = MAX_ROWS) -> Any:
    return _option(help, partial(read_count, least=least, most=most), "count")


def _read_bounds(value: Any, name: str) -> tuple[Fraction, Fraction]:
    try:
        low, high = read_range(value, name)
    except ValueError as error:
        hint = ". An unbounded value, such as a log loss, has no guarantee: clip it"
        raise ValueError(f"{error}{hint if 'a number' in str(error) else ''}") from None
    if high - low < max(max(-low, high) / 10**6, Fraction(1, 10**30)):
        raise ValueError(
            "bounds must differ by at least 1e-30 and a millionth of their size, or rounding "
            "would swamp the noise: shift or rescale the values"
        )
    return low, high


def _read_error_rate(value: Any, name: str) -> Fraction:
    rate = read_positive(value, name)
    if Fraction(1, 2) < rate < 1:
        raise ValueError(f"{name} must be at most 0.5: did you mean {format_number(1 - rate)}?")
    if rate >= 1:
        raise ValueError(f"{name} must be at most 0.5, such as 0.05 or 5%")
    return rate


def _read_share(value: Any, name: str) -> Fraction:
    share = read_positive(value, name)
    if share > 1:
        raise ValueError(f"{name} is a share of the rows, at most 1, such as 0.1 or 10%")
    return share


@dataclass(frozen=True, kw_only=True)
class Options:
    """Every option that describes a study's queries. Each kind takes some of them."""

    bounds: tuple[Fraction, Fraction] | None = _option(
        "The range of one row's value.  [default: 0 1]", _read_bounds, "pair"
    )
    error_rate: Fraction | None = _option(
        "Every model's error rate is known to be below this.", _read_error_rate
    )
    disagreement: Fraction | None = _option(
        "Compared models differ on at most this share.",
        _read_share,
        promise="two sides that differ by at most {} of the range, on average",
    )
    sd: Fraction | None = _option(
        "Every value's standard deviation is known to be below this.",
        promise="a per-row standard deviation of at most {}",
    )
    lower_is_better: bool = _option(
        "Best: the scores are losses.", read_flag, "flag", default=False
    )
    positives: int | None = _count("AUC: the positive rows.")
    negatives: int | None = _count("AUC: the negative rows.")
    delta_n: Fraction | None = _option("One row moves a query by at most this divided by the rows.")
    sensitivity: Fraction | None = _option("One of --rows rows moves a query by at most this.")
    candidates: int | None = _count("Minimization: how many to choose from.", least=2, most=10**300)
    dimension: int | None = _count("Minimization: a convex loss's dimension.", most=MAX_QUERIES)
    lipschitz: Fraction | None = _option("Its Lipschitz constant.  [default: 1]")
    radius: Fraction | None = _option("The radius of its ball.  [default: 1]")
    strong_convexity: Fraction | None = _option("Its strong convexity.")
    universe: int | None = _count("How many different rows are possible.", least=2, most=10**300)
    passes: int | None = _option(  # not a `_count`, whose flag would refuse 0
        "Gate: the most passes before the last try.", partial(read_count, least=0)
    )
    gain: Fraction | None = _option("Gate: the gain in accuracy to show.")


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Options)}


class Kind(Options):
    """A subclass is a kind of query, and an instance holds the options of one study.

    The defaults are those of a mean over rows, so a kind overrides only what differs.
    """

    name: ClassVar[str]
    options: ClassVar[tuple[str, ...]]
    question: ClassVar[str]  # for the manual: what the user wants to know
    usage: ClassVar[str]  # for the manual: what to pass to `oracle.answer`

    noun: ClassVar[str] = "adaptive query"
    truth: ClassVar[str] = "its population value"
    sign: ClassVar[str] = "±"  # of a tolerance
    guarantee: ClassVar[str] = "every answer is within {tolerance} of {truth}"
    error: ClassVar[str] = "distance from an answer to {truth}"
    action: ClassVar[str] = "{}"  # what is done for each query, around the oracle's own action
    protected: ClassVar[str] = "{}"  # the private rows, around the units that answer
    unit: ClassVar[str] = "row"  # what the theorems count as one row
    size_label: ClassVar[str] = "rows"
    population: ClassVar[str] = "one population"
    reduction: ClassVar[str] = ""  # what a theorem about means leaves to prose, for this kind
    best_so_far: ClassVar[bool] = False  # each answer is the best value so far
    has_floor: ClassVar[bool] = False  # the correlation attack applies

    @property
    def query(self) -> Query:
        return Query.STATISTICAL

    @property
    def value_range(self) -> tuple[Fraction, Fraction] | None:
        """The range of one row's value, if the queries are statistical."""
        if self.query is not Query.STATISTICAL:
            return None
        return self.bounds or (Fraction(0), Fraction(1))

    @property
    def scale(self) -> Fraction:
        """The paper's Δn: one row moves a query by at most this divided by the rows."""
        low, high = self.value_range or (Fraction(0), self.delta_n or Fraction(1))
        return high - low

    @property
    def promises(self) -> list[str]:
        """In words, what the user has promised of every query."""
        worded = {
            name: option.promise.format(format_number(value))
            for name, option in OPTIONS.items()
            if option.promise and (value := getattr(self, name)) is not None
        }
        if self.error_rate and self.value_range:
            (low, high), margin = self.value_range, self.error_rate * self.scale
            ends = format_number(round_down(low + margin, 12)), format_number(high - margin)
            worded["error_rate"] = "a population value of at most {} or at least {}".format(*ends)
        return list(worded.values())

    def broken_promise(self, answer: float, tolerance: float) -> str | None:
        """The option, if any, that allows no population value within `tolerance` of `answer`.

        A standard deviation allows every value, so no answer can contradict it.

        >>> [Mean(error_rate=Fraction("0.05")).broken_promise(a, 0.03) for a in (0.07, 0.09, 0.93)]
        [None, 'error_rate', None]
        """
        low, high = self.value_range or (0, 0)
        from_end = min(Fraction(answer) - low, high - Fraction(answer))
        slack = as_decimal(tolerance)
        if self.error_rate and from_end > self.error_rate * self.scale + slack:
            return "error_rate"
        if self.disagreement and abs(answer) > self.disagreement * high + slack:
            return "disagreement"
        return None

    def checked(self, rows: int | None) -> Self:
        """Check the options against each other, and fill in those that follow from them."""
        return self

    def units(self, rows: int | None) -> int | None:
        """The theorems' n, given the user's `rows`. None if the plan is to solve for it."""
        return rows

    def total_rows(self, n: int) -> int:
        """The rows to collect for `n` units."""
        return n

    def describe_size(self, n: int) -> str:
        return pluralize(n, "row")

    def describe_sample(self, n: int) -> str:
        return self.describe_size(n)

    def describe_tolerance(self, alpha: Fraction, digits: int = 4) -> str:
        return self.sign + format_number(alpha, digits)

    def assumption(self, rows: int) -> str:
        """What each query must be, if it is evaluated on `rows` rows."""
        return self._mean_of("a value")

    def _mean_of(self, value: str) -> str:
        low, high = map(format_number, self.bounds or (0, 1))
        return (
            f"Each query is the mean of {value} in [{low}, {high}], computed from each row alone."
        )


class Mean(Kind):
    name = "mean"
    options = ("bounds", "error_rate", "sd", "universe")
    question = "The mean of a bounded value"
    usage = "a function from rows to one value per row"
    has_floor = True


class Difference(Kind):
    name = "difference"
    options = ("bounds", "disagreement", "sd", "universe")
    question = "Does model B beat model A?"
    usage = "the per-row difference, or `oracle.compare(b, a)`"
    noun = "adaptive comparison"
    truth = "the population difference"
    has_floor = True

    @property
    def value_range(self) -> tuple[Fraction, Fraction]:
        low, high = self.bounds or (Fraction(0), Fraction(1))
        return low - high, high - low

    def assumption(self, rows: int) -> str:
        return self._mean_of("the difference of two values")


class Best(Kind):
    name = "best"
    options = (*Mean.options, "lower_is_better")
    question = "Only the best score so far"
    usage = "a score; the answer is the best so far"
    noun = "adaptive submission"
    truth = "the best population score so far"
    reduction = "the best answer so far is as accurate as the answers are"
    best_so_far = True


class Auc(Kind):
    """A unit is one row of the rarer class, with an equal share of the other class."""

    name = "auc"
    options = ("positives", "negatives")
    question = "The AUC of a score"
    usage = "a score; start with `study.oracle(data, labels=y)`"
    truth = "the population AUC"
    unit = "unit"
    size_label = "rows per class"
    population = "their class"
    reduction = (
        "an AUC is a mean over independent units, which are the theorem's rows "
        "(proofs_notes/auc.md)"
    )
    action = (
        "deals the rows at random into units (one row of the rarer class, with an equal share of "
        "the other), takes the AUC to be the mean share of correctly ordered pairs within a unit, "
        "and {}"
    )
    protected = "the rows of {}, given the labels"

    def checked(self, rows: int | None) -> Self:
        if (self.positives is None) != (self.negatives is None):
            raise ValueError("AUC needs both class counts, positives and negatives, or neither")
        if rows is not None and self.positives is None:
            raise ValueError(
                "AUC depends on the rarer class: give positives and negatives, not rows"
            )
        if rows not in (None, total := self.total_rows(0)):
            raise ValueError(f"positives and negatives add up to {total:,}, not {rows:,} rows")
        return self

    def units(self, rows: int | None) -> int | None:
        from adaproof.bounds.theorems.planning.auc import auc  # only the planner gets here

        # Without class counts the plan is for equal classes, and rests on the same result. The
        # theorem's side condition asks for a beta too, on which the units do not depend.
        counts = {"positives": self.positives or 1, "negatives": self.negatives or 1}
        units = auc.at(beta=Fraction(1, 2), **counts)["units"].floor()
        return units if self.positives else None

    def total_rows(self, n: int) -> int:
        return (self.positives or n) + (self.negatives or n)

    def describe_size(self, n: int) -> str:
        return f"{pluralize(n, 'row')} of {'the rarer' if self.positives else 'each'} class"

    def describe_sample(self, n: int) -> str:
        if self.positives is None or self.negatives is None:
            return self.describe_size(n)
        positives = pluralize(self.positives, "positive")
        return f"{positives} and {pluralize(self.negatives, 'negative')}"

    def assumption(self, rows: int) -> str:
        return "Each query is the AUC of a score that treats each row alone."


class Sensitive(Kind):
    name = "sensitive"
    options: ClassVar[tuple[str, ...]] = ("delta_n", "sensitivity")
    question = "Any number that one row moves little"
    usage = "a `SensitiveQuery`"
    truth = "its mean over fresh samples"

    @property
    def query(self) -> Query:
        return Query.SENSITIVE

    def checked(self, rows: int | None) -> Self:
        if self.sensitivity is None:
            if self.delta_n is None and self.query is Query.SENSITIVE:
                raise ValueError(
                    "say how far one row can move a query: give delta_n (it moves by at most "
                    "delta_n / rows), or the rows and the sensitivity at that size"
                )
            return self
        if self.delta_n is not None:
            raise ValueError("give sensitivity or delta_n (sensitivity times rows), not both")
        if rows is None:
            raise ValueError(
                "a sensitivity holds at one number of rows, so give rows too. To solve for rows, "
                "give delta_n (sensitivity times rows) instead"
            )
        return replace(self, delta_n=self.sensitivity * rows)

    def assumption(self, rows: int) -> str:
        return f"Each query {self._function_of(rows)}"

    def _function_of(self, rows: int) -> str:
        return (
            f"is a function of {rows:,} rows, which replacing one row moves by at most "
            f"{format_number(self.scale)}/{rows:,}."
        )


_CONVEX_OPTIONS = ("dimension", "lipschitz", "radius", "strong_convexity", "universe")


class Minimization(Sensitive):
    """The loss is a sensitive query, over a finite set of candidates or else a ball."""

    name = "minimization"
    options = ("delta_n", "sensitivity", "candidates", *_CONVEX_OPTIONS)
    question = "The best of several models, or a convex model's fit"
    usage = "a `FiniteMinimizationQuery` or `ModelSelection`; a `ConvexQuery`"
    sign = ""  # an excess loss has one side only
    guarantee = "every answer's population loss is within {tolerance} of the best"
    error = "excess population loss of any answer"

    @property
    def query(self) -> Query:
        return Query.CONVEX if self.candidates is None else Query.FINITE

    def checked(self, rows: int | None) -> Self:
        if self.query is Query.FINITE:
            if convex := [name for name in _CONVEX_OPTIONS if getattr(self, name)]:
                raise ValueError(
                    f"{convex[0]} describes a convex loss: give it or candidates, not both"
                )
            return super().checked(rows)
        if self.dimension is None:
            raise ValueError(
                "minimization needs candidates (how many there are to choose from), or the "
                "dimension of a convex loss"
            )
        if self.delta_n or self.sensitivity:
            raise ValueError("a convex loss takes its sensitivity from lipschitz and radius")
        lipschitz, radius = self.lipschitz or Fraction(1), self.radius or Fraction(1)
        if (self.strong_convexity or 0) * radius > lipschitz:
            raise ValueError(
                "no loss is that strongly convex and Lipschitz on the whole ball: "
                "strong_convexity times radius must be at most lipschitz"
            )
        return replace(self, lipschitz=lipschitz, radius=radius, delta_n=2 * lipschitz * radius)

    def assumption(self, rows: int) -> str:
        if self.dimension is None:
            limit = f"has at most {self.candidates:,} candidates"
            return f"Each loss {limit} and {self._function_of(rows)}"
        curvature = self.strong_convexity
        convex = f"{format_number(curvature)}-strongly convex" if curvature else "convex"
        return (
            f"Each loss is a mean over {rows:,} rows of {convex}, "
            f"{format_number(self.lipschitz or 1)}-Lipschitz terms, on a ball of radius "
            f"{format_number(self.radius or 1)} in {pluralize(self.dimension, 'dimension')}."
        )


class Gate(Kind):
    """A query is a try at a holdout's gate. No method covers it: `planning/gate.py` plans it."""

    name = "gate"
    options = ("passes", "gain", "disagreement")
    question = "Does a new model beat its baseline, yes or no?"
    usage = "no oracle: use a holdout's `gate`"


KINDS: dict[str, type[Kind]] = {
    kind.name: kind for kind in (Mean, Difference, Best, Auc, Sensitive, Minimization, Gate)
}


def kind_of(arguments: Mapping[str, Any]) -> type[Kind]:
    """The `kind` that `plan`'s arguments name, or else the first that takes most of their options.

    >>> kind_of({"disagreement": 0.05}).name, kind_of({"disagreement": 0.05, "passes": 0}).name
    ('difference', 'gate')
    """
    if (name := arguments.get("kind")) is not None:
        return KINDS[read_choice(name, "kind", KINDS)]
    given = given_arguments(arguments).keys()
    if given & {"passes", "gain"}:  # even beside options of another kind, which a gate then refuses
        return Gate
    return max(KINDS.values(), key=lambda kind: len(given & kind.options))


def given_arguments(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Those that are neither None nor a flag that is off."""
    return {
        key: value for key, value in arguments.items() if value is not None and value is not False
    }


def read_kind(name: str | None = None, rows: int | None = None, **typed: Any) -> Kind:
    """Check the options of a kind of query. By default it is the first kind that takes them all.

    >>> kind = read_kind(disagreement="5%")
    >>> kind.name, kind.scale
    ('difference', Fraction(2, 1))
    """
    read = {key: OPTIONS[key].read(value, key) for key, value in typed.items() if value is not None}
    given = given_arguments(read)
    kind = kind_of({"kind": name, **given})
    for key in given:
        if key not in kind.options:
            others = ", ".join(other.name for other in KINDS.values() if key in other.options)
            raise ValueError(f"{key} does not apply to the kind {kind.name!r}, only to: {others}")
    return kind(**given).checked(rows)
