"""What a privacy audit found: each test's bound on epsilon, and the report that gathers them."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

from adaproof.audit.privacy.counts import Counts, PrivacyClaim
from adaproof.audit.privacy.event_search import Selection
from adaproof.audit.privacy.explanation import Explanation, draw, explain
from adaproof.audit.privacy.pytest_case import write_case
from adaproof.audit.reports import Report, Witness, rounded_down
from adaproof.bench.verdict import Finding

VALUES, FLOATS = "values", "floats"
SEPARATE = {
    FLOATS: "in the low bits of the floats",
    "not-finite": "if a value may be NaN or infinite",
    "add-remove": "if a record may be added or removed",
    "replace": "if a value may be replaced by any other",
    "length": "on inputs of another length",
    "extreme": "on negative or very large values",
    "fraction": "if values may differ by a fraction",
}
"""The kinds of finding that do not count in the verdict."""

_FIXED_SEED = (
    "a seed is fixed on import. Two new processes gave the same outputs in the same order, so "
    "whoever knows one release can remove the noise from another. The other tests reseeded it."
)
# A mechanism that fails everywhere also fails on odd inputs. That is no separate finding.
_CLEARLY_WORSE = 1.5


@dataclass(frozen=True)
class EventTest:
    """A selected event and its counts on fresh runs. Its own chance of a false alarm is `error`."""

    kind: str
    claim: PrivacyClaim
    selection: Selection
    counts: Counts
    error: float
    audit_error: float

    @cached_property
    def finding(self) -> Finding:
        steps = self.selection.experiment.distance
        return self.counts.judge(self.selection.likelier, self.claim, self.error, steps)

    @property
    def bound(self) -> float:
        return self.finding.shown

    @cached_property
    def explanation(self) -> Explanation:
        return explain(self.selection, self.counts, self.claim, self.audit_error)

    @property
    def title(self) -> str:
        where = f", {SEPARATE[self.kind]}" if self.kind in SEPARATE else ""
        return f"epsilon is at least {rounded_down(self.bound)}{where}"

    def witness(self, target: str) -> Witness:
        experiment, event = self.selection.experiment, self.selection.event
        body = {
            "target": target,
            "epsilon": self.claim.epsilon,
            "delta": self.claim.delta,
            "level": FLOATS if self.kind == FLOATS else VALUES,
            **experiment.to_json(),
            "event": event.to_json(),
            "likelier": self.selection.likelier,
            "hits": self.counts.hits.tolist(),
            "runs": self.counts.runs.tolist(),
            "false_alarm_rate": self.audit_error,
            "epsilon_lower_bound": self.bound,
        }
        version = max(experiment.witness_version, event.witness_version)
        return Witness(experiment.kind, body, version)


@dataclass(frozen=True, kw_only=True)
class PrivacyReport(Report):
    """The result of `audit_mechanism`, `audit_privacy`, or a replay of their witness.

    Attributes
    ----------
    epsilon_lower_bound
        A lower confidence bound on epsilon, at the claimed delta, from the tests that count in
        the verdict.
    values_lower_bound, floats_lower_bound
        The bounds from the output's values and from its low bits, or None if not examined.
    findings
        Every violation shown, as a dictionary, including those that do not count in the verdict.
    calls
        Every run of the target, the search included.
    stopped
        "out of time" or "interrupted" if the audit made fewer calls than were asked for.
    """

    epsilon: float
    delta: float
    audit_confidence: float
    calls: int
    stopped: str | None
    _target: str
    _counted: tuple[EventTest, ...]
    _separate: tuple[EventTest, ...]
    _seed_is_fixed: bool

    @property
    def epsilon_lower_bound(self) -> float:
        return max((test.bound for test in self._counted), default=0.0)

    @property
    def values_lower_bound(self) -> float | None:
        return self._bound(VALUES)

    @property
    def floats_lower_bound(self) -> float | None:
        return self._bound(FLOATS)

    @property
    def findings(self) -> list[dict[str, Any]]:
        names = "kind", "in_verdict", "epsilon_lower_bound", "event", "witness"
        rows: list[tuple[Any, ...]] = [
            (
                found.kind,
                found in self._counted,
                found.bound,
                found.explanation.text,
                found.witness(self._target).to_json(),
            )
            for found in self._shown()
        ]
        if self._seed_is_fixed:
            rows.append(("seed", False, None, "two new processes give the same outputs", None))
        return [dict(zip(names, row, strict=True)) for row in rows]

    def plot(self) -> Any:
        """A Matplotlib figure of the two distributions, with a panel for each finding."""
        return draw([(found.title, found.explanation) for found in self._explained()])

    def write_pytest(self, path: str | PathLike[str], target: str | None = None) -> None:
        """Write a pytest file that fails while any finding stands, and needs no adaproof.

        Parameters
        ----------
        path
            The file. It overwrites nothing but another such file.
        target
            `file.py:name` or `package.module:name`, if the audit was given a callable.
        """
        cases = {found.kind: found.explanation for found in self._explained()}
        claim = PrivacyClaim(self.epsilon, self.delta)
        write_case(Path(path), target or self._target, claim, cases)

    def _bound(self, kind: str) -> float | None:
        tests = self._counted + self._separate
        return next((test.bound for test in tests if test.kind == kind), None)

    def _shown(self) -> list[EventTest]:
        floor = _CLEARLY_WORSE * self.epsilon_lower_bound if self.violation else 0
        separate = [test for test in self._separate if test.bound > floor]
        return [test for test in (*self._counted, *separate) if test.finding.violation]

    def _explained(self) -> list[EventTest]:
        if not (shown := self._shown()):
            raise ValueError("the audit found no event that breaks the claim")
        return shown

    def _figures(self) -> dict[str, Any]:
        names = "epsilon_lower_bound values_lower_bound floats_lower_bound epsilon delta calls"
        names += " audit_confidence stopped findings"
        return {name: getattr(self, name) for name in names.split()}

    def _summary(self) -> list[str]:
        claim = PrivacyClaim(self.epsilon, self.delta)
        bound = (
            f"epsilon is at least {rounded_down(self.epsilon_lower_bound)}, "
            f"with {100 * self.audit_confidence:.12g}% confidence"
        )
        calls = f"{self.calls:,} calls" + (f" ({self.stopped})" if self.stopped else "")
        separate = [found for found in self._shown() if found not in self._counted]
        others = len(separate) + self._seed_is_fixed
        if self.violation:
            where = " in the low bits" if self._shown()[0].kind == FLOATS else ""
            lines = [f"Violation shown{where} in {calls}: the claim is {claim},", f"but {bound}."]
        else:
            what = "finding" if others == 1 else "findings"
            apart = f", apart from the separate {what} below" if others else ""
            lines = [f"Nothing found in {calls} against the claim {claim}{apart}."]
            if self._counted:
                lines.append(f"The strongest test shows only that {bound}.")
        for test in self._counted:
            if len(self._counted) > 1:
                subject = "values" if test.kind == VALUES else "low bits of the floats"
                lines.append(f"From the {subject}: epsilon is at least {rounded_down(test.bound)}.")
            if test.finding.violation:
                lines += test.explanation.describe()
        for found in separate:
            lines += [f"Separate finding: {found.title}.", *found.explanation.describe()]
        if self._seed_is_fixed:
            lines.append(f"Separate finding: {_FIXED_SEED}")
        if others:
            lines.append(
                "A separate finding leaves the verdict as it is, as your claim may not cover it. "
                "With --strict it gives exit status 1."
            )
        return lines
