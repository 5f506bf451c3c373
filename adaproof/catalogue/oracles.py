"""Every oracle: what it answers, what is proved of it, and how it is sized, built and shown."""

import math
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from importlib import import_module
from inspect import signature
from typing import Any, Literal, TypeAlias

from adaproof._text import pluralize, wrap
from adaproof.catalogue.kinds import MINIMIZATION, NUMERIC, STATISTICAL, Best, Kind, Mean, Query

OWN_THEOREM = "this project's own theorem, not peer reviewed"

Accounting: TypeAlias = Literal["pure", "zcdp", "gdp"]

# A plan's parameters that describe its oracle, and are not among the constructor's arguments.
_NOT_ARGUMENTS = ("oracle", "rows", "queries", "query_rows", "privacy", "proof", "inner")


@dataclass(frozen=True)
class OracleDescription:
    """An oracle's name, the queries that it answers, its source and what is proved about it."""

    name: str
    queries: str
    source: str
    guarantee: str

    def __str__(self) -> str:
        details = f"Queries: {self.queries}. Source: {self.source}.", self.guarantee
        return "\n".join([self.name, *(wrap(text, "  ") for text in details)])


@dataclass(frozen=True)
class Sizing:
    """How the planner sizes a private oracle, through its function in `bounds.oracles`."""

    accountings: tuple[Accounting, ...]  # the measures of privacy to try
    power: float = 1  # the rows grow as 1 / (sample error)^power
    linear: bool = False  # the sample error is a constant over the rows, so they need no search
    on_request: bool = False  # it seldom wins, so it competes only when `oracle=` names it
    slow: bool = False  # it is solved only if one trial shows that it could win


@dataclass(frozen=True)
class Demo:
    """What `simulate` plays unless it is told otherwise.

    `query` is the class of the analyst's queries. `rows` is for an oracle that has no theorem.
    """

    queries: int = 500
    trials: int = 20
    tolerance: str = "0.1"
    query: Query = Query.STATISTICAL
    attack: str | None = None
    rows: int | None = None


@dataclass(frozen=True, kw_only=True)
class OracleType(OracleDescription):
    """One oracle of `adaproof.reference`. The class of "pmw-convex" is `PMWConvexOracle`.

    Attributes
    ----------
    answers, kind
        The classes of query that it answers, and the kind that a simulation plans for.
    takes_sigma
        The planner can certify a sigma that the user has chosen.
    action, assumptions
        For the report: what it does, with a plan's parameters in braces, and what it relies on.
    requires, max_universe
        The options that a plan must give for it, and the largest universe that it can search.
    unit_range
        A plan gives it statistical queries that are rescaled to [0, 1].
    resumable
        Its only state is the number of queries so far, so a ledger can continue it.
    may_halt
        Its guarantee covers only the answers before a halt, so `plan` does not offer it.
    rule_of_thumb
        Its parameters for n rows and k queries, for a simulation in which nothing is proved.
    """

    answers: frozenset[Query]
    kind: type[Kind] = Mean
    private: bool = False
    takes_sigma: bool = False
    action: str = ""
    assumptions: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    max_universe: float = math.inf
    unit_range: bool = False
    resumable: bool = False
    may_halt: bool = False
    sizing: Sizing | None = None
    demo: Demo = Demo()
    rule_of_thumb: Callable[[int, int], dict[str, float]] | None = None

    def serves(self, kind: Kind) -> bool:
        """Whether a plan for this kind of query, with its options, can use the oracle."""
        return (
            kind.query in (STATISTICAL if self.unit_range else self.answers)
            and not self.may_halt
            and all(getattr(kind, name) for name in self.requires)
            and (kind.universe or 0) <= self.max_universe
        )

    @property
    def on_request(self) -> bool:
        """Whether it competes only when `oracle=` names it."""
        return self.sizing is not None and self.sizing.on_request

    @property
    def scope(self) -> str:
        """In words, the plans that can use it."""
        if self.may_halt:
            return "only the queries before it halts, and a plan must answer them all"
        limit = f" of at most {self.max_universe:,} rows" if self.max_universe < math.inf else ""
        given = f", if you give the {' and '.join(self.requires)}{limit}" if self.requires else ""
        return f"these queries: {'statistical' if self.unit_range else self.queries}{given}"

    @property
    def noise(self) -> str | None:
        """The parameter that a simulation's `noise` sets."""
        taken = signature(self.load()).parameters
        return next((name for name in ("sigma", "scale") if name in taken), None)

    def load(self, parameters: Container[str] = ()) -> Any:
        """Its class. For a plan whose `parameters` have a grid, the one that draws on it."""
        exported = vars(import_module("adaproof.reference"))
        name = "gridgaussian" if "grid" in parameters else self.name.replace("-", "")
        return next(exported[key] for key in exported if key.lower() == f"{name}oracle")

    def arguments(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        """The constructor's own arguments, from a plan's `parameters`."""
        return {key: value for key, value in parameters.items() if key not in _NOT_ARGUMENTS}

    def describe(self, parameters: Mapping[str, Any], unit: str) -> str:
        """What the oracle does with a plan's `parameters`. `unit` is the word for a row."""
        settings = (f"{key} {value}" for key, value in self.arguments(parameters).items())
        general = f"runs adaproof's {self.name} oracle with {', '.join(settings)}"
        return self.action.format(**parameters) or general


class _Splitting(OracleType):
    def arguments(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        arguments = super().arguments(parameters)
        return {"rounds": arguments.pop("blocks", None), **arguments}

    def describe(self, parameters: Mapping[str, Any], unit: str) -> str:
        each = "round" if parameters["blocks"] < parameters["queries"] else "query"
        draws = ", after unbiased random rounding of each value to an end of its range"
        flips = draws if parameters["coin_flips"] else ""
        block = pluralize(parameters["block_rows"], unit)
        return f"answers each {each} on a fresh random block of exactly {block}{flips}"


class _TruncatedGaussian(OracleType):
    def arguments(self, parameters: Mapping[str, Any]) -> dict[str, Any]:
        if "grid" not in parameters:  # continuous noise, as in an older ledger
            return super().arguments(parameters)
        return {"sigma": parameters["sigma"], **parameters["grid"]}


class _Amplified(OracleType):
    def describe(self, parameters: Mapping[str, Any], unit: str) -> str:
        inner = parameters["inner"]
        return (
            f"{ORACLES[inner['oracle']].describe(inner, unit)} on one of {parameters['c']} parts "
            f"of {parameters['n']:,} {unit}s, and moves to the next part when a censor with "
            f"{parameters['censor_n']:,} {unit}s rejects an answer"
        )


def _sigma(n: int, k: int) -> float:
    """About the scale at which noise and overfitting balance."""
    return math.sqrt(math.sqrt(k) / n) / 4


_ANY = NUMERIC | MINIMIZATION
_CONVEX = frozenset({Query.CONVEX})
_PRIVATE = "Private, and so accurate on the population, with rows of order"
_IN_DOMAIN = "Every row is in the listed domain. Otherwise the oracle may halt early."
_SMOOTH = (
    "Each loss is differentiable, no row's term is steeper than lipschitz, and the least loss on "
    "the sample is found exactly. Privacy and accuracy both need all three."
)

_ENTRIES = (
    OracleType(
        "empirical",
        "statistical, sensitive, minimization",
        "the plain sample value",
        "None for adaptive queries: it overfits.",
        answers=_ANY,
        action="reports the sample's own answer",
        demo=Demo(tolerance="0.05", rows=2000),
        rule_of_thumb=lambda n, k: {},
    ),
    _Splitting(
        "splitting",
        "statistical, sensitive, minimization",
        "the lecture",
        "Accurate on the population by Hoeffding's inequality, with rows linear in k.",
        answers=_ANY,
        resumable=True,
        demo=Demo(queries=100, trials=5),
        rule_of_thumb=lambda n, k: {},
    ),
    OracleType(
        "laplace",
        "statistical, sensitive",
        "Corollary 5.1",
        "Differentially private, and so accurate on the population, with rows of order √k log k.",
        answers=NUMERIC,
        private=True,
        action="adds Laplace noise of scale {scale}",
        sizing=Sizing(("zcdp", "pure"), linear=True, on_request=True),
        demo=Demo(queries=200),
    ),
    OracleType(
        "gaussian",
        "statistical, sensitive",
        "Section 1.3",
        "Differentially private, and so accurate on the population, with rows of order √(k log k).",
        answers=NUMERIC,
        private=True,
        action="adds Gaussian noise with standard deviation {sigma}",
        takes_sigma=True,
        resumable=True,
        rule_of_thumb=lambda n, k: {"sigma": _sigma(n, k)},
    ),
    _Amplified(
        "amplified",
        "statistical, sensitive, minimization",
        "Figures 4 and 5",
        "Turns accuracy on average into accuracy with confidence (Theorems 3.9 and 4.8). "
        "Its censor is not private.",
        answers=_ANY,
        demo=Demo(queries=100),
    ),
    _TruncatedGaussian(
        "truncated-gaussian",
        "statistical",
        f"the forecaster bound, {OWN_THEOREM}",
        "Accurate on the population, with the fewest rows of any oracle here for most sizes. "
        "Not private. Plans draw its noise exactly, on a fine grid.",
        answers=STATISTICAL,
        action="adds Gaussian noise with standard deviation {sigma}, truncated at {cutoff} "
        "standard deviations and drawn exactly on a fine grid",
        takes_sigma=True,
        resumable=True,
        rule_of_thumb=lambda n, k: {"sigma": _sigma(n, k), "cutoff": max(1.5, math.log(k) ** 0.5)},
    ),
    OracleType(
        "bounded-noise",
        "statistical, sensitive",
        "Dagan and Kur 2022",
        "Private with noise that never passes a known radius, and so accurate on the population, "
        "with rows of order √k.",
        answers=NUMERIC,
        private=True,
        action="adds noise of at most {radius}, with a density proportional to "
        "exp(-1 / (1 - (noise / radius)²)^{power})",
        demo=Demo(queries=200),
        rule_of_thumb=lambda n, k: {"radius": 3 * _sigma(n, k), "power": 2},
    ),
    OracleType(
        "subsampling",
        "statistical",
        "Blanc 2023",
        "Accurate on the population, with rows of order √(k log k). No privacy is claimed.",
        answers=STATISTICAL,
        action="averages {votes:,} votes, each from a random row whose value is rounded at random "
        "to an end of its range",
        demo=Demo(queries=200),
        rule_of_thumb=lambda n, k: {"votes": math.ceil(4 * n / k**0.5)},
    ),
    OracleType(
        "linf",
        "statistical, sensitive",
        "Corollary 5.1; Steinke and Ullman",
        "Private with δ = 0, and so accurate on the population, with rows of order k.",
        answers=NUMERIC,
        private=True,
        action="adds uniform noise within a secret radius, drawn once as {scale} times "
        "Gamma(queries + 1)",
        sizing=Sizing(("pure",), linear=True),
        demo=Demo(queries=100),
    ),
    OracleType(
        "corrected-gaussian",
        "statistical, sensitive",
        "Corollary 5.1; Steinke and Ullman",
        f"{_PRIVATE} √(k log log k), but more of them than gaussian at any practical k.",
        answers=NUMERIC,
        private=True,
        unit_range=True,
        sizing=Sizing(("zcdp",), on_request=True),
        demo=Demo(queries=200, trials=10),
    ),
    OracleType(
        "median",
        "statistical, sensitive",
        "Corollary 5.2; Roth and Roughgarden",
        f"{_PRIVATE} log|X| log² k / α⁴. The printed rate does not follow (erratum E9). "
        "It must list its candidate samples.",
        answers=NUMERIC,
        private=True,
        assumptions=(_IN_DOMAIN, "No query depends on the order of the rows."),
        requires=("universe",),
        max_universe=1000,
        unit_range=True,
        sizing=Sizing(("zcdp",), on_request=True),
        demo=Demo(queries=100, trials=4, query=Query.SENSITIVE),
    ),
    OracleType(
        "pmw",
        "statistical",
        "Corollary 5.3; Hardt and Rothblum",
        f"{_PRIVATE} √(log|X|) log k / α³. It must list the domain X.",
        answers=STATISTICAL,
        private=True,
        assumptions=(_IN_DOMAIN,),
        requires=("universe",),
        unit_range=True,
        sizing=Sizing(("zcdp",), power=2, slow=True),
        demo=Demo(queries=1000, trials=5),
    ),
    OracleType(
        "exponential",
        "minimization over D candidates",
        "Corollary 5.4; McSherry and Talwar",
        f"{_PRIVATE} √k log(kD) / α². The printed rate lacks the log k (erratum E11).",
        answers=frozenset({Query.FINITE}),
        private=True,
        action="draws a candidate with weight exp(-loss / {scale})",
        sizing=Sizing(("zcdp", "pure"), linear=True),
        demo=Demo(queries=50, trials=4, query=Query.FINITE),
    ),
    OracleType(
        "convex",
        "convex minimization",
        "Corollary 5.5; Bassily, Smith and Thakurta",
        f"{_PRIVATE} √(dk) / α², up to logarithms.",
        answers=_CONVEX,
        private=True,
        sizing=Sizing(("gdp",)),
        demo=Demo(queries=10, trials=3, query=Query.CONVEX),
    ),
    OracleType(
        "pmw-convex",
        "differentiable convex minimization",
        "Corollary 5.6; Ullman",
        f"{_PRIVATE} √(d log|X|) / α³, up to logarithms. It must list the domain X.",
        answers=_CONVEX,
        private=True,
        assumptions=(_IN_DOMAIN, _SMOOTH),
        requires=("universe",),
        sizing=Sizing(("zcdp",), power=2, slow=True),
        demo=Demo(queries=30, trials=2, tolerance="0.25", query=Query.CONVEX),
    ),
    OracleType(
        "strongly-convex",
        "strongly convex minimization",
        "Corollary 5.7; Bassily, Smith and Thakurta",
        f"{_PRIVATE} √(dk) / α^1.5 + 1/α², up to logarithms. The printed rate lacks the second "
        "term, which Theorem 4.8 adds (erratum E13).",
        answers=_CONVEX,
        private=True,
        requires=("strong_convexity",),
        sizing=Sizing(("gdp",), power=0.5),
        demo=Demo(queries=10, trials=10, tolerance="0.05", query=Query.CONVEX),
    ),
    OracleType(
        "pmw-strongly-convex",
        "differentiable, strongly convex minimization",
        "Corollary 5.8; Ullman",
        f"{_PRIVATE} √(log|X|) (√d / α^2.5 + 1 / α³), up to logarithms. It must list the domain X.",
        answers=_CONVEX,
        private=True,
        assumptions=(_IN_DOMAIN, _SMOOTH),
        requires=("universe", "strong_convexity"),
        sizing=Sizing(("zcdp",), power=2, slow=True),
        demo=Demo(queries=100, trials=3, tolerance="0.07", query=Query.CONVEX),
    ),
    OracleType(
        "thresholdout",
        "statistical",
        "Dwork et al. 2015",
        "Private for the holdout, and so accurate on the population until it halts, after a set "
        "number of disagreements with the training rows.",
        answers=STATISTICAL,
        private=True,
        may_halt=True,
        sizing=Sizing(("zcdp",)),
        demo=Demo(trials=10),
    ),
    OracleType(
        "heuristic-thresholdout",
        "statistical",
        "the experiment of Dwork et al. 2015",
        "None: it has no cap on disagreements, and no secret threshold.",
        answers=STATISTICAL,
        demo=Demo(trials=10, rows=10_000),
        rule_of_thumb=lambda n, k: {"threshold": 4 / n**0.5, "sigma": 1 / n**0.5},
    ),
    OracleType(
        "ladder",
        "the best score so far",
        "Blum and Hardt 2015",
        "Follows the best score on the population, with rows of order log k / α³. Not private.",
        answers=STATISTICAL,
        kind=Best,
        action="reports only the best score so far, on a grid of {levels:,} steps",
        demo=Demo(queries=300, trials=10, attack="tuning"),
        rule_of_thumb=lambda n, k: {"levels": math.ceil(2 * n ** (1 / 3)), "maximize": True},
    ),
    OracleType(
        "guess-and-check",
        "statistical",
        "Rogers et al. 2020",
        "Accurate on the population until it halts, which wrong guesses bring on. Not private.",
        answers=STATISTICAL,
        may_halt=True,
        demo=Demo(trials=10),
    ),
)

ORACLES: dict[str, OracleType] = {oracle.name: oracle for oracle in _ENTRIES}
RESUMABLE_ORACLES = tuple(oracle.name for oracle in _ENTRIES if oracle.resumable)

# What a plan runs if its tolerance needs no data. It is no oracle of `adaproof.reference`.
_MIDPOINT = OracleType(
    "midpoint",
    "statistical",
    "the range of the values",
    "Within half of the range.",
    answers=STATISTICAL,
    private=True,
    action="reports the middle of the range",
)


def find_oracle(name: str) -> OracleType:
    """The oracle that a plan's parameters name."""
    return _MIDPOINT if name == _MIDPOINT.name else ORACLES[name]


def oracles() -> list[OracleDescription]:
    """Describe every oracle that `simulate` can play.

    Returns
    -------
    list of OracleDescription
        Each oracle's name, queries, source and guarantee.

    Examples
    --------
    >>> oracles()[0].name
    'empirical'
    """
    return [OracleDescription(o.name, o.queries, o.source, o.guarantee) for o in _ENTRIES]
