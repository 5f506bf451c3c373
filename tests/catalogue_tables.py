"""The manual's tables of oracles, methods, kinds of query and attacks, written from their entries.

`python -m tests.catalogue_tables` rewrites each region from `<!-- catalogue: NAME -->` to
`<!-- end -->`, and a test fails if one is out of date.
"""

import re
from inspect import signature
from pathlib import Path

from adaproof.attacks.registry import ATTACKS
from adaproof.catalogue import KINDS, METHODS, ORACLES

PAGES = sorted((Path(__file__).parents[1] / "docs").glob("*.md"))
REGION = re.compile(r"(<!-- catalogue: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def _code(names):
    return ", ".join(f"`{name}`" for name in names)


def _oracles():
    yield "Name", "Class", "Parameters", "Queries", "Private", "Source"
    for oracle in ORACLES.values():
        names = signature(oracle.load()).parameters
        own = _code(name for name in names if name not in ("sample", "k", "rng"))
        private = "yes" if oracle.private else "no"
        name, class_name = _code([oracle.name]), _code([oracle.load().__name__])
        yield name, class_name, own, oracle.queries, private, oracle.source


def _methods():
    yield "`--method`", "Bound", "Covers", "Oracles", "Proofs"
    for method in METHODS.values():
        name = _code([method.name]) + ("" if method.published else " (ours)")
        oracles = _code(method.oracles) if len(method.oracles) < 4 else "the private ones"
        notes = (f"[{note.replace('_', ' ')}](../proofs_notes/{note}.md)" for note in method.notes)
        yield name, method.source, method.scope, oracles, ", ".join(notes)


def _kinds():
    yield "`--kind`", "The question", "Its options", "What to ask the oracle"
    for kind in KINDS.values():
        flags = _code(f"--{option.replace('_', '-')}" for option in kind.options)
        yield _code([kind.name]), kind.question, flags, kind.usage


def _attacks():
    yield "Attack", "What it does", "After"
    for attack in ATTACKS.values():
        yield _code([attack.name]), attack.summary, attack.source


def _table(name):
    tables = {"oracles": _oracles, "methods": _methods, "kinds": _kinds, "attacks": _attacks}
    heading, *rows = tables[name]()
    lines = [heading, ["---"] * len(heading), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def refreshed(text):
    return REGION.sub(lambda region: f"{region[1]}\n{_table(region[2])}\n{region[3]}", text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
