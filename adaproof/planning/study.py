"""A certified plan, and the oracle that it certifies."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from adaproof.guard.build import OraclePlan, build_oracle
from adaproof.guard.oracle import GuardedOracle
from adaproof.planning import proved, report, statements
from adaproof.planning.arguments import command_line
from adaproof.planning.certified import CertifiedPlan
from adaproof.planning.plot import rows_against_queries
from adaproof.planning.subgroups import side_by_side
from adaproof.reference.games import Oracle
from adaproof.reference.randomness import Seed
from adaproof.reference.samples import Rows, Sample


@dataclass(frozen=True)
class Study:
    """With `rows` rows, `queries` adaptive queries are all within `tolerance` of the population.

    `str(study)` is a report of one screen, to read before relying on it.

    Attributes
    ----------
    rows, tolerance, queries, confidence
        Each is rounded to the safe side. `confidence` is None for a bound on the mean error.
    method
        The bound that certifies them.
    private
        Whether the oracle is differentially private for the rows that answer. Examples never are.
    published
        False if the bound is this project's own, and so not peer reviewed.
    alternatives
        The best plan of every other method, best first.
    effect, power
        In a plan for a power: a test that rejects null values more than `tolerance` from the answer
        detects this effect with at least this probability. Otherwise None.
    subgroup_rows
        In a plan with subgroups: the rows that each must have. Otherwise None.
    command
        The command that reproduces the plan.
    """

    rows: int
    tolerance: float
    queries: int
    confidence: float | None
    method: str
    private: bool = field(repr=False)
    published: bool = field(repr=False)
    alternatives: tuple["Study", ...] = field(repr=False)
    effect: float | None = field(repr=False)
    power: float | None = field(repr=False)
    subgroup_rows: int | None = field(repr=False)
    command: str = field(repr=False, compare=False)
    _plan: CertifiedPlan = field(repr=False)

    @property
    def solved_for(self) -> str:
        """The name of the attribute that was left out of the question."""
        return self._plan.unknown

    @property
    def parameters(self) -> Mapping[str, Any]:
        """The oracle's name and settings, as a copy in plain JSON data."""
        return deepcopy(self._plan.parameters)

    def oracle(
        self,
        data: Sample,
        examples: Rows | None = None,
        rng: Seed = None,
        *,
        labels: Any = None,
        domain: Rows = None,
        subgroups: str | None = None,
    ) -> GuardedOracle:
        """Start the certified oracle on random rows of `data`. Do so only once for each data set.

        Parameters
        ----------
        data
            An array or a DataFrame with at least `rows` rows.
        examples
            Other rows like them, on which each function is checked before it is answered. By
            default, the rows of `data` that the plan leaves over, or none if it was made with
            `private=True`. A refusal shows their values, so they have no privacy.
        rng
            A seed. The guarantee needs noise that the analyst cannot know, so leave it out in a
            real study.
        labels
            For AUC: whether each row of `data` is positive. A Series pairs with a DataFrame by
            index.
        domain
            For multiplicative weights: every row that is possible.
        subgroups
            In a plan with subgroups: the column of `data` that names each row's. A query then gets
            a table with each subgroup's columns under its name, as in `rows["north"]["age"] > 50`.

        Examples
        --------
        >>> from adaproof import plan
        >>> oracle = plan(tolerance=0.05, queries=100).oracle(np.arange(20_000))
        >>> abs(oracle.answer(lambda rows: rows % 4 == 0) - 0.25) < 0.05
        True
        """
        plan = self._plan
        if plan.spec.subgroups is not None:
            rng = np.random.default_rng(rng)
            data, examples = side_by_side(data, examples, subgroups, plan.n, rng)
        elif subgroups is not None:
            raise ValueError("subgroups= needs a plan that was made with the share subgroup=")
        return GuardedOracle(
            self._oracle_plan(),
            data,
            examples,
            rng,
            labels=labels,
            domain=domain,
            units=plan.n,
            rounds=plan.spec.rounds,
            tolerance=self.tolerance,
            private=plan.problem.selection.private,
        )

    def make_oracle(self, sample: Sample, rng: Seed = None, *, domain: Rows = None) -> Oracle:
        """The bare reference oracle, for simulations. Nothing checks what it is asked."""
        return build_oracle(self._oracle_plan(), sample, rng, domain)

    def _oracle_plan(self) -> OraclePlan:
        plan = self._plan
        promised = plan.uses_spread and not plan.spec.mean_error
        return OraclePlan(plan.parameters, plan.spec.kind, self.tolerance if promised else None)

    def certificate(self) -> str:
        """The guarantee as the text of a Rocq file, for `adaproof verify --certificate`.

        Raises `NoGuaranteeError` if no formal theorem covers the plan. Writing needs no Rocq.
        """
        return proved.certificate(self._plan)

    def plot(self) -> Any:
        """A matplotlib `Figure` of rows against queries, for every method that was compared."""
        return rows_against_queries(self._plan)

    def report(self) -> str:
        """The full report, as `adaproof plan --full` prints it."""
        return report.full_report(self._plan, self.methods())

    def methods(self) -> str:
        """A paragraph for a paper's methods section, and its references, one on each line."""
        text = statements.methods_paragraph(self._plan, self.command)
        return "\n\n".join([text, *map(str, statements.cited_works(self._plan))])

    def bibtex(self) -> str:
        """The references of `methods()`, for a `.bib` file."""
        return "\n\n".join(work.bibtex() for work in statements.cited_works(self._plan))

    def as_row(self) -> dict[str, Any]:
        """The plan's row in a table. `best_published` is what the best published bound gives."""
        row = {name: value for name, value in self._plan.summary().items() if value is not None}
        published = self._plan.best_published
        return row | {"best_published": published and published.summary()[self.solved_for]}

    def as_dict(self) -> dict[str, Any]:
        """What `adaproof plan --json` prints."""
        return {
            **self._plan.summary(),
            "parameters": self.parameters,
            "alternatives": [other.summary() for other in self._plan.alternatives],
            "notes": report.notes(self._plan),
            "assumptions": statements.assumptions(self._plan),
            "privacy_sentence": statements.privacy_in_words(self._plan),
            "methods_sentence": statements.methods_paragraph(self._plan, self.command),
            "references": list(map(str, statements.cited_works(self._plan))),
            "command": self.command,
            "proved": {
                **asdict(proved.what_is_proved(self._plan)),
                "sentences": proved.in_words(self._plan),
            },
        }

    def __str__(self) -> str:
        return report.short_report(self._plan)


def make_study(plan: CertifiedPlan, arguments: Mapping[str, Any]) -> Study:
    """`arguments` are those of `plan` that asked for it."""
    of_kind = {**arguments, "kind": plan.spec.kind.name}
    others = tuple(
        make_study(other, of_kind | {"method": other.method, "oracle": other.oracle})
        for other in plan.alternatives
    )
    return Study(**plan.summary(), alternatives=others, command=command_line(arguments), _plan=plan)
