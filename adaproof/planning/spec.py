"""What a study asks of its data, apart from how many rows, how many queries and how closely."""

from dataclasses import dataclass
from fractions import Fraction

from adaproof._text import format_number, pluralize
from adaproof.bounds.reading import remembered
from adaproof.bounds.theorems.planning.spread import paired_differences, small_spread
from adaproof.catalogue import NUMERIC, Kind
from adaproof.planning.subgroups import REDUCTION, Subgroups

MIN_TOLERANCE = Fraction(1, 10**9)  # as a share of the range of a value


@dataclass(frozen=True)
class QuerySpec:
    """The queries that a plan must cover, and the failure probability that it is allowed."""

    kind: Kind
    beta: Fraction  # 1 stands for a bound on the mean error
    rounds: int | None = None
    noise: tuple[int, int, Fraction] | None = None  # the rows, queries and sigma, if all are given
    power: Fraction | None = None  # with one, a problem's `alpha` is the effect to detect
    subgroups: Subgroups | None = None  # with them, a problem's rows are those of each

    @property
    def spread(self) -> Fraction | None:
        """A bound on ½E|q - q'| for values scaled to [0, 1], if the user has promised one."""
        return _spread_and_variance(self.kind)[0]

    @property
    def variance(self) -> Fraction | None:
        """Likewise for the variance of one row's value."""
        return _spread_and_variance(self.kind)[1]

    @property
    def reduction(self) -> str:
        """What lies between a theorem about means over rows and this plan, and is left to prose."""
        return "; ".join(filter(None, (self.kind.reduction, REDUCTION if self.subgroups else "")))

    @property
    def delta_n(self) -> Fraction:
        """The paper's Δn: the sensitivity times the rows."""
        return self.kind.scale

    @property
    def statistical(self) -> bool:
        return self.kind.value_range is not None

    @property
    def numeric(self) -> bool:
        return self.kind.query in NUMERIC

    @property
    def mean_error(self) -> bool:
        return self.beta == 1

    @property
    def whole_sample(self) -> bool:
        """The sensitivity is known at one number of rows only, so the sample cannot be split."""
        return self.kind.sensitivity is not None

    @property
    def r(self) -> int:
        """The error of a minimization query is twice as sensitive as its loss (Claim 4.5)."""
        return 1 if self.numeric else 2

    @property
    def trivial_tolerance(self) -> Fraction:
        """An error that the middle of the range, or else any sample's own answer, never exceeds."""
        return self.delta_n / 2 if self.statistical else self.r * self.delta_n

    @property
    def min_tolerance(self) -> Fraction:
        return MIN_TOLERANCE * self.delta_n

    @property
    def target_name(self) -> str:
        """What a problem's `alpha` stands for."""
        return "tolerance" if self.power is None else "effect"

    def describe_size(self, units: int) -> str:
        if self.subgroups is not None:
            return pluralize(self.subgroups.total_rows(units), "row")
        return self.kind.describe_size(units)

    def describe_target(self, alpha: Fraction, digits: int = 4) -> str:
        """A problem's `alpha`, rounded up: the tolerance, or the effect if there is a power."""
        if self.power is None:
            return self.kind.describe_tolerance(alpha, digits)
        return f"an effect of {format_number(alpha, digits)}"


@remembered
def _spread_and_variance(kind: Kind) -> tuple[Fraction, Fraction] | tuple[None, None]:
    """See proofs_notes/paired_differences.md. A spread of 1/4 holds for every value."""
    spreads, variances = [Fraction(1, 4)], []
    if kind.error_rate is not None:
        spreads.append(small_spread.at(error_rate=kind.error_rate)["spread"].upper)
    if kind.disagreement is not None:
        paired = paired_differences.at(disagreement=kind.disagreement)
        spreads.append(paired["spread"].upper)
        variances.append(paired["variance"].upper)
    if kind.sd is not None:
        sd = kind.sd / kind.scale
        from_sd = small_spread.at(sd=sd, error_rate=Fraction(1, 2))["spread_from_sd"]
        spreads.append(Fraction(from_sd.up()))
        variances.append(sd**2)
    if len(spreads) == 1:
        return None, None
    return min(spreads), min(spreads + variances)
