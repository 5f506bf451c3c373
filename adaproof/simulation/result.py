"""What a simulation measured."""

from dataclasses import dataclass

from adaproof._text import columns, labelled, pluralize, printable_line, wrap
from adaproof.bench.verdict import Verdict, would_decide


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """Errors against the population, measured over independent games.

    Attributes
    ----------
    failures
        Trials with an error above `tolerance`, or with a refusal before the last query.
    mean_worst_error, mean_last_error
        Means over the trials of the largest absolute error, in which a refusal that fails its
        trial counts as 1, and of that of the last answer given. None if no query was answered.
    error_quantile
        The largest error that the share `confidence` of the trials stayed within.
    answered
        The share of the queries asked for that got an answer.
    guarantee, bound
        What is proved for this oracle at these sizes; and the bound on `error_quantile` in it, or
        None.
    may_halt
        Whether that guarantee allows a halt, which is then no failure.
    verdict, trials_to_decide
        On the claim that errors stay within `tolerance` at this `confidence`: "violation shown",
        with a 5% chance of a false alarm; "nothing found", which proves nothing; or
        "inconclusive", and then about how many trials would decide.
    attacks
        With `attack="all"`, a run for each attack, worst first. The other fields are the worst's.
    """

    oracle: str
    attack: str
    population: str
    parameters: dict[str, float]
    rows: int
    queries: int
    tolerance: float
    trials: int
    failures: int
    mean_worst_error: float | None
    mean_last_error: float | None
    answered: float
    guarantee: str
    may_halt: bool
    notes: tuple[str, ...]
    repeats: int = 1
    confidence: float = 0.95
    error_quantile: float | None = None
    bound: float | None = None
    verdict: Verdict = Verdict.NOTHING_FOUND
    trials_to_decide: int | None = None
    attacks: tuple["Simulation", ...] = ()

    @property
    def analyst(self) -> str:
        """The attack, with its variant."""
        return self.attack + (f" ({self.repeats:,} repeats)" if self.repeats > 1 else "")

    def __str__(self) -> str:
        parameters = ", ".join(f"{name} {shown(at)}" for name, at in self.parameters.items())
        trials = pluralize(self.trials, "trial")
        worst = f", the worst of {len(self.attacks)}" if self.attacks else ""
        facts = {
            "Oracle": printable_line(self.oracle) + (f" ({parameters})" if parameters else ""),
            "Analyst": f"{self.analyst}, {pluralize(self.queries, 'query')}{worst}",
            "Population": self.population,
            "Sample": pluralize(self.rows, "row")
            + (f", drawn afresh for each of {trials}" if self.trials > 1 else ""),
            "Last error": _mean_error(self.mean_last_error),
            "Worst error": _mean_error(self.mean_worst_error),
            "Failures": f"{self.failures:,} of {trials} had an error above "
            f"{self.tolerance:g}{'' if self.may_halt else ' or a refusal'}",
            "Answered": f"{self.answered:.1%} of the queries",
            "Guarantee": self.guarantee,
            "Verdict": self._verdict(),
        }
        lines = labelled(facts)
        if self.attacks:
            table = [
                (run.analyst, shown(run.mean_worst_error), shown(run.failures))
                for run in self.attacks
            ]
            lines += ["", *columns([("Attack", "Worst error", "Failures"), *table], right=[1, 2])]
        return "\n".join([*lines, "", *map(wrap, self.notes)])

    def _verdict(self) -> str:
        allowed = f"{100 * (1 - self.confidence):.3g}% of trials"
        if self.verdict is Verdict.INCONCLUSIVE:
            advice = would_decide(self.trials_to_decide, "trials")
            return f"Inconclusive: over {allowed} failed, but chance could explain that. {advice}."
        if self.verdict is Verdict.VIOLATION:
            return f"Violation shown: over {allowed} fail, by more than chance can explain."
        return f"Nothing found: at most {allowed} failed. This is no proof of accuracy."


def _mean_error(error: float | None) -> str:
    if error is None:
        return "not measured, as no query was answered"
    return f"{shown(error)} on average, on the population"


def shown(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:,}" if isinstance(number, int) else f"{number:.3g}"
