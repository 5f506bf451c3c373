"""The question that a plan answers, read and checked from the arguments of `plan`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from adaproof._checks import (
    Number,
    exact,
    read_choice,
    read_confidence,
    read_count,
    read_flag,
    read_positive,
)
from adaproof._text import format_number
from adaproof.catalogue import MAX_QUERIES, MAX_ROWS, METHODS, OPTIONS, ORACLES, read_kind
from adaproof.planning.arguments import DEFAULT_CONFIDENCE, DEFAULT_POWER
from adaproof.planning.candidate import Candidate
from adaproof.planning.spec import QuerySpec
from adaproof.planning.subgroups import read_subgroups

_LOOKS_LIKE_CONFIDENCE = Fraction(4, 5)


@dataclass(frozen=True)
class Selection:
    """Which candidates the user allows.

    `method` and `oracles` choose the answer. The others limit its alternatives as well.
    """

    method: str | None = None
    oracles: tuple[str, ...] = ()
    private: bool = False
    published_only: bool = False
    formal_only: bool = False

    @property
    def forced(self) -> bool:
        return self.method is not None or bool(self.oracles)

    def compared(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        return [
            candidate
            for candidate in candidates
            if (candidate.private or not self.private)
            and (candidate.published or not self.published_only)
            and (candidate.formal or not self.formal_only)
            and (candidate.oracle in self.oracles or not ORACLES[candidate.oracle].on_request)
        ]

    def chosen(self, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Raises if no candidate is left, naming the choice that ruled out the last."""
        named = [each for each in candidates if self.method in (None, each.method)]
        if not named:
            raise _inapplicable("method", self.method or "", [each.method for each in candidates])
        fitting = [each for each in named if each.oracle in self.oracles or not self.oracles]
        if not fitting:
            raise _inapplicable("oracle", " or ".join(self.oracles), [c.oracle for c in named])
        if allowed := self.compared(fitting):
            return allowed
        if self.formal_only:
            cause = (
                "has no formal theorem here. Only means over rows have one, with truncated noise "
                "or Hoeffding's splitting, and neither is private: leave out formal_only, or the "
                "options that rule these out"
            )
        elif self.private and not any(candidate.private for candidate in fitting):
            cause = "has no differentially private oracle here: leave out private"
        else:
            cause = "rests on this project's own theorems here: leave out published_only"
        raise ValueError(f"{self.method or ' or '.join(self.oracles) or 'this plan'} {cause}")


def _inapplicable(what: str, name: str, others: list[str]) -> ValueError:
    # An oracle that has a method to itself is limited by that method.
    owners = [each for each in METHODS.values() if name in (each.name, " ".join(each.oracles))]
    entry = owners[0] if len(owners) == 1 else ORACLES.get(name)
    why = f" It covers {entry.scope}." if entry else ""
    return ValueError(
        f"the {what} {name} does not apply to this plan.{why} "
        f"Choose from: {', '.join(dict.fromkeys(others))}"
    )


ANY_CANDIDATE = Selection()


@dataclass(frozen=True)
class Problem:
    """Exactly one of `rows`, `alpha` and `k` is None. For AUC and subgroups, `rows` is in units."""

    spec: QuerySpec
    rows: int | None
    alpha: Fraction | None
    k: int | None
    selection: Selection = ANY_CANDIDATE

    @property
    def unknown(self) -> str:
        """The name of what the plan solves for."""
        if self.alpha is None:
            return self.spec.target_name
        return "rows" if self.rows is None else "queries"

    @property
    def capped(self) -> "Problem":
        """The same problem, with `alpha` no wider than what holds whatever the data."""
        return replace(self, alpha=self.alpha and min(self.alpha, self.spec.trivial_tolerance))


def read_problem(arguments: Mapping[str, Any]) -> Problem:
    """Check the arguments of `plan`, each alone and against the others."""
    rows, queries, tolerance, effect, power, subgroup, noise = (
        arguments[name]
        for name in ("rows", "queries", "tolerance", "effect", "power", "subgroup", "noise")
    )
    selection, kind = _read_selection(arguments), arguments["kind"]
    if kind is None and "ladder" in (selection.method, *selection.oracles[:1]):
        kind = "best"
    n = None if rows is None else read_count(rows, "rows", most=MAX_ROWS)
    k = None if queries is None else read_count(queries, "queries", most=MAX_QUERIES)
    beta = _read_failure(arguments["confidence"], read_flag(arguments["mean_error"], "mean_error"))
    spec = QuerySpec(read_kind(kind, n, **{name: arguments[name] for name in OPTIONS}), beta)
    if arguments["rounds"] is not None:
        spec = replace(spec, rounds=read_count(arguments["rounds"], "rounds", most=MAX_QUERIES))
    if noise is not None:
        _require_noise_applies(spec, selection)
    if effect is not None or power is not None:
        spec = replace(spec, power=_read_power(power, spec, tolerance))
    if subgroup is not None:
        spec = replace(spec, subgroups=read_subgroups(subgroup, spec.kind, n))

    units = spec.kind.units(n)
    if spec.subgroups is not None and units is not None:
        units = spec.subgroups.units(units)
    _require_two_of(spec, units, tolerance if effect is None else effect, k)
    if noise is not None:
        if units is None or k is None:
            raise ValueError("with noise, give rows and queries: the plan solves for the tolerance")
        spec = replace(spec, noise=(units, k, read_positive(noise, "noise")))
    alpha = None if tolerance is None else _read_tolerance(tolerance, spec)
    if effect is not None:
        alpha = _read_effect(effect, spec)
    return Problem(spec, units, alpha, k, selection)


def _read_selection(arguments: Mapping[str, Any]) -> Selection:
    method, oracle = arguments["method"], arguments["oracle"]
    flags = ("private", "published_only", "formal_only")
    limits = {name: read_flag(arguments[name], name) for name in flags}
    if oracle is None and arguments["noise"] is not None:
        oracle = "truncated-gaussian" if limits["formal_only"] else "gaussian"
    method = None if method is None else read_choice(method, "method", METHODS)
    names = oracle if isinstance(oracle, list | tuple) else () if oracle is None else (oracle,)
    return Selection(method, tuple(map(str, names)), **limits)


def _require_noise_applies(spec: QuerySpec, selection: Selection) -> None:
    methods = [name for name, method in METHODS.items() if method.takes_noise]
    oracles = [name for name, oracle in ORACLES.items() if oracle.takes_sigma]
    allowed = selection.method in (None, *methods) and set(selection.oracles) <= set(oracles)
    if not (spec.numeric and allowed):
        raise ValueError(
            f"noise is the sigma of the oracle {' or '.join(oracles)}, which answers with "
            f"numbers, under one of the methods {', '.join(methods)}"
        )


def _require_two_of(spec: QuerySpec, *sizes: object) -> None:
    given = sum(size is not None for size in sizes)
    if given != 2:
        rows, target = "the class counts" if spec.kind.positives else "rows", spec.target_name
        gave = "one" if given else "none"
        if given == 3:
            gave = f"all three. To see if the data is enough, leave out the {target} and compare"
        raise ValueError(
            f"give exactly two of {rows}, {target} and queries, and the plan solves for the "
            f"third; you gave {gave}"
        )


def _read_failure(confidence: Number | None, mean_error: bool) -> Fraction:
    """Return the paper's beta. A bound on the mean error is the case beta = 1."""
    if mean_error:
        if confidence is not None:
            raise ValueError("the mean error takes the place of a confidence: give only one")
        return Fraction(1)
    return 1 - (DEFAULT_CONFIDENCE if confidence is None else read_confidence(confidence))


def _read_tolerance(tolerance: Number, spec: QuerySpec) -> Fraction:
    alpha = exact(tolerance, "tolerance")
    if alpha <= 0:
        raise ValueError(
            f"tolerance {format_number(alpha)} is infeasible, as no number of rows removes all "
            "sampling error: give a half-width above 0, such as 0.05"
        )
    # If the user declared a scale, a large tolerance is no typo.
    own_units = spec.kind.bounds is not None or not spec.statistical
    if not own_units and _LOOKS_LIKE_CONFIDENCE <= alpha < 1:
        raise ValueError(
            f"tolerance {format_number(alpha)} looks like a confidence: did you mean confidence "
            f"{format_number(alpha)} and tolerance {format_number(1 - alpha)}? The tolerance is a "
            "half-width. If your values have other units than [0, 1], give their bounds"
        )
    if alpha < spec.min_tolerance:
        raise ValueError(
            f"tolerance must be at least {format_number(spec.min_tolerance)}, the end of "
            f"the supported range, not {format_number(alpha)}"
        )
    if alpha > 10**100:
        raise ValueError("tolerance must be at most 1e100, the end of the supported range")
    return alpha


def _read_power(power: Number | None, spec: QuerySpec, tolerance: Number | None) -> Fraction:
    """The power wanted, if the plan's answers can be tested at all."""
    if tolerance is not None:
        raise ValueError(
            "a plan for a power chooses its own tolerance: give the effect to detect in its place"
        )
    if spec.mean_error:
        raise ValueError("a test needs a confidence, so leave out the mean error")
    if spec.kind.best_so_far or not spec.numeric:
        raise ValueError(
            f"the kind {spec.kind.name!r} has no test with an effect and a power: give a "
            "tolerance, or use the kind 'difference' to compare two models"
        )
    return DEFAULT_POWER if power is None else read_confidence(power, "power")


def _read_effect(effect: Number, spec: QuerySpec) -> Fraction:
    """The least distance from the null value that the test must detect."""
    size, least = read_positive(effect, "effect"), spec.min_tolerance
    if not least <= size < spec.trivial_tolerance:
        raise ValueError(
            f"effect must be at least {format_number(least)} and below "
            f"{format_number(spec.trivial_tolerance)}, not {format_number(size)}. It is a "
            "difference in the values' own units, such as 0.05 for 5 points, and is not "
            "standardized as Cohen's d is"
        )
    return size
