"""What every audit returns: a report, and for a finding the witness that can replay it."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from adaproof._checks import Number, read_confidence
from adaproof._text import format_fixed, wrap
from adaproof.bench.runner import RunOptions
from adaproof.bench.targets import TargetLike
from adaproof.bench.verdict import Verdict

_FORMAT = "adaproof-witness"
_VERSIONS = (1, 2)
_LARGEST_FILE = 50_000_000


@dataclass(frozen=True)
class Witness:
    """What `replay` needs to repeat a finding. `kind` names the audit that wrote `body`.

    It is stored as plain JSON, so reading one runs no code. `version` is the oldest format that
    can hold the body.
    """

    kind: str
    body: dict[str, Any]
    version: int = 1

    def to_json(self) -> dict[str, Any]:
        return {"format": _FORMAT, "version": self.version, "kind": self.kind, **self.body}

    def save(self, path: str | PathLike[str]) -> None:
        text = json.dumps(self.to_json(), indent=2, allow_nan=False)
        Path(path).write_text(text + "\n", encoding="utf-8")

    @classmethod
    def from_json(cls, document: object) -> "Witness":
        """Read a witness, or the `--json` report that holds one."""
        if isinstance(document, dict) and "witness" in document:
            document = document["witness"]
            if document is None:
                raise ValueError("this report holds no witness, because its audit found nothing")
        if not isinstance(document, dict) or document.get("format") != _FORMAT:
            raise ValueError("this is not a witness: write one with an audit's --witness FILE")
        body = dict(document)
        del body["format"]
        version, kind = body.pop("version", None), body.pop("kind", None)
        if not isinstance(version, int | float):
            raise ValueError('the witness is damaged: it needs a number as its "version"')
        if version not in _VERSIONS:
            raise ValueError(
                f"the witness has format version {version}, and this adaproof reads versions "
                f"up to {_VERSIONS[-1]}: use the adaproof that wrote it, or a newer one"
            )
        return cls(str(kind), body, int(version))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> "Witness":
        if Path(path).stat().st_size > _LARGEST_FILE:
            raise ValueError(f"{path} is larger than 50 MB, the limit for a witness")
        try:
            document = json.loads(Path(path).read_bytes())
        except (ValueError, RecursionError) as error:
            raise ValueError(f"{path} is not a witness, as it is not JSON: {error}") from None
        return cls.from_json(document)


@dataclass(frozen=True, kw_only=True)
class Report(ABC):
    """A verdict, with its witness if there is a finding, and what the audit could not see."""

    verdict: Verdict
    witness: Witness | None
    blind_spots: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def violation(self) -> bool:
        return self.verdict is Verdict.VIOLATION

    def to_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "violation": self.violation,
            **self._figures(),
            "notes": list(self.notes),
            "blind_spots": list(self.blind_spots),
            "witness": None if self.witness is None else self.witness.to_json(),
        }

    def __str__(self) -> str:
        lines = [*self._summary(), *(f"Note: {note}" for note in self.notes)]
        if self.verdict is Verdict.NOTHING_FOUND:
            lines.append("This does not show that the claim holds. The audit could not have seen:")
            lines += [f"  - {spot}" for spot in self.blind_spots]
        return "\n".join(wrap(line, indent="    ", width=100) for line in lines)

    @abstractmethod
    def _figures(self) -> dict[str, Any]:
        """The JSON fields that are particular to this audit."""

    @abstractmethod
    def _summary(self) -> list[str]:
        """The lines for a person, of which the first gives the verdict."""


Replay: TypeAlias = Callable[[TargetLike, int | None, float, RunOptions], Report]
"""`replay(target, calls, error, options)` repeats a witness's test, at that chance of error."""


def error_rate(audit_confidence: Number) -> float:
    """The chance of a false alarm that a confidence level allows."""
    return float(1 - read_confidence(audit_confidence, "audit confidence"))


def rounded_down(bound: float, places: int = 4) -> str:
    """A lower bound, printed so that it still holds, and with no trailing zeros."""
    return f"{float(format_fixed(bound, places, 'down')):.12g}"
