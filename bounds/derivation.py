"""The report of `adaproof derive`: a theorem's steps, formulas and values, in three notations."""

import decimal
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

import sympy

from adaproof.bounds import outline
from adaproof.bounds.kernel.claims import Verdict
from adaproof.bounds.printing import (
    as_code,
    as_latex,
    as_text,
    latex_prose,
    symbol_text,
    wrapped,
)
from adaproof.bounds.restated import restated, restated_steps
from adaproof.bounds.theorem import Theorem
from adaproof.bounds.worked import Worked, write_input


class Derivation:
    """A theorem as the kernel checked it. Print it, or call `latex` or `as_dict`.

    Attributes
    ----------
    name : str
    status : str
        "proved", or else "conditional", "refuted" or "unknown". Those speak of this chain of
        steps: another argument might still prove the statement. A conditional variant passes
        every checked step, but changes steps that the kernel takes on trust.
    formulas : dict of str to sympy expression
    inputs : dict of str to Fraction
        The given numbers, the defaults, and the free parameters that a search chose.
    values : dict of str to Fraction
        Each formula that the inputs determine: exact, or rounded to its safe side in the twelfth
        digit. A refuted or unknown derivation has none, and a conditional one's are conditional.
    """

    def __init__(self, theorem: Theorem, inputs: Mapping[str, Fraction]) -> None:
        self._theorem, self._check = theorem, theorem.check()
        self._unused = [name for name in inputs if name not in theorem.inputs]
        given = theorem.read({name: inputs[name] for name in inputs if name in theorem.inputs})
        self.name = theorem.name
        self._restated = restated(theorem)
        if self._check.ok:
            self.status = "conditional" if self._restated else "proved"
        else:
            self.status = "refuted" if self._check.refuted else "unknown"
        self.formulas = dict(theorem.formulas)
        self._worked = Worked(theorem, given)
        self.inputs = self._worked.inputs
        self.values = {
            name: Fraction(decimal.Decimal(n.text) if n.rounded else n.text)
            for name, n in self._worked.numbers.items()
        }

    @property
    def ok(self) -> bool:
        return self.status == "proved"

    def as_dict(self) -> dict[str, Any]:
        """The JSON document of `adaproof derive --json`."""
        theorem = self._theorem
        steps = zip(
            outline.lines(theorem, as_code), theorem.proof.steps, self._check.verdicts, strict=True
        )
        return {
            "name": self.name,
            "title": theorem.title,
            "statement": outline.statement(theorem),
            "status": self.status,
            "problems": self._check.problems,
            "restated": list(self._restated),
            "constants": {
                name: None if value is None else str(value)
                for name, value in theorem.constants.items()
            },
            "formulas": {name: as_code(formula) for name, formula in self.formulas.items()},
            "steps": [
                {
                    "number": line.number,
                    "label": step.label,
                    "mark": line.mark,
                    "text": line.text,
                    "source": line.source,
                    "claim": " ".join(line.sentences),
                    "verdict": None if verdict is None else verdict.status,
                    "witness": {name: str(at) for name, at in _witness(verdict).items()},
                }
                for line, step, verdict in steps
            ],
            "inputs": {name: str(value) for name, value in self.inputs.items()},
            "values": {name: number.text for name, number in self._worked.numbers.items()},
            "rounded": {name: n.rounded for name, n in self._worked.numbers.items() if n.rounded},
        }

    def __str__(self) -> str:
        theorem = self._theorem
        text = [f"{theorem.heading}: {theorem.title}", f"Source: {theorem.source}", ""]
        text += [wrapped(outline.statement(theorem)), "", "Steps"]
        for line, mark in zip(outline.lines(theorem, as_text), self._marks(), strict=True):
            source = f" ({line.source})" if line.source else ""
            text.append(wrapped(f"{line.number:3}. [{mark}] {line.text}{source}", indent=5))
            text += [f"       {sentence}" for sentence in line.sentences]
        text += ["", "Formulas"]
        for name, formula in outline.formulas(theorem, as_text).items():
            text += [f"  {name} = {formula}", f"      {theorem.proof.results[name].meaning}"]
        if rows := list(self._worked.rows(as_text)):
            where = ", ".join(
                f"{symbol_text(name)} = {write_input(at)}" for name, at in self.inputs.items()
            )
            text += ["", wrapped(f"Values at {where}") if where else "Values"]
            width = max(len(name) for name, _, _ in rows)
            text += [f"  {name:{width}} = {value}  ({remark})" for name, value, remark in rows]
        return "\n".join([*text, "", *map(wrapped, self._closing())])

    def latex(self) -> str:
        """A fragment for a LaTeX document. It needs the package amsmath."""
        theorem = self._theorem
        text = [rf"\paragraph{{{latex_prose(f'{theorem.heading}: {theorem.title}.')}}}"]
        text += [latex_prose(outline.statement(theorem)), r"\begin{align*}"]
        formulas = outline.formulas(theorem, as_latex).items()
        text += [" \\\\\n".join(f"{_latex_name(name)} &= {formula}" for name, formula in formulas)]
        text += [r"\end{align*}", r"\begin{enumerate}"]
        for line, mark in zip(outline.lines(theorem, as_latex, "${}$"), self._marks(), strict=True):
            words = latex_prose(f"{line.text} {f'({line.source})' if line.source else ''}".strip())
            sentences = r" \\ ".join(line.sentences)
            text.append(rf"\item \emph{{({latex_prose(mark)})}} {words} {sentences}".strip())
        text.append(r"\end{enumerate}")
        if rows := list(self._worked.rows(as_latex)):
            where = ", ".join(
                f"${_latex_name(name)} = {write_input(at)}$" for name, at in self.inputs.items()
            )
            text += [f"Values at {where}:" if where else "Values:", r"\begin{align*}"]
            text.append(
                " \\\\\n".join(
                    f"{_latex_name(name)} &= "
                    + (value.replace(",", "{,}") if name in self.values else value)
                    + rf" && \text{{{latex_prose(remark)}}}"
                    for name, value, remark in rows
                )
            )
            text.append(r"\end{align*}")
        return "\n".join([*text, *map(latex_prose, self._closing()[:1])])

    def _marks(self) -> list[str]:
        changed = restated_steps(self._theorem)
        marks = (
            "NOT RECHECKED" if line.number in changed else line.mark
            for line in outline.lines(self._theorem, str)
        )
        return [
            mark if verdict is None or verdict else verdict.status.upper()
            for mark, verdict in zip(marks, self._check.verdicts, strict=True)
        ]

    def _closing(self) -> list[str]:
        theorem = self._theorem
        if self.ok:
            text = [
                "Proved: the kernel accepts every machine-checked step. Steps in prose and cited "
                f"steps are taken on trust; see {theorem.note}."
            ]
        elif self.status == "conditional":
            text = [
                "Conditional: the kernel accepts every machine-checked step, but your variant "
                "changes steps that it takes on trust. These were not rechecked, and the statement "
                f"and its values hold only if they still do: {'; '.join(self._restated)}."
            ]
        else:
            text = [
                f"{self.status.capitalize()}: this chain of steps does not prove the statement."
            ]
            text += [f"- {problem}" for problem in self._check.problems]
        if self._unused:
            text.append(f"Not used by this theorem: {', '.join(self._unused)}.")
        text += self._worked.remarks
        if theorem.inputs and not self.inputs:
            text.append(f"Inputs: {', '.join(theorem.inputs)}.")
        constants = (
            f"{name} = {'derived' if at is None else at}" for name, at in theorem.constants.items()
        )
        text += (
            [f"Constants that a variant may change: {', '.join(constants)}."]
            if theorem.constants
            else []
        )
        labels = [
            s.label
            for s in theorem.proof.steps
            if s.label and s.kind in ("condition", "assumption") and s.claim is not None
        ]
        return text + (
            [f"Hypotheses that a variant may drop: {', '.join(labels)}."] if labels else []
        )

    def __repr__(self) -> str:
        return f"<Derivation of {self._theorem.heading}: {self.status}>"


def _witness(verdict: Verdict | None) -> Mapping[str, Fraction]:
    return {} if verdict is None else verdict.witness


def _latex_name(name: str) -> str:
    return as_latex(sympy.Symbol(name))
