"""Run one lesson for a terminal, and write its cells as plain text."""

import os
import re
import textwrap
from pathlib import Path
from typing import Any

from adaproof._text import wrap
from adaproof.lessons.figures import save
from adaproof.lessons.listing import find_lesson
from adaproof.lessons.running import Cell, require_learn_extra, run_cells


def run_lesson(
    lesson: int | str, *, solution: bool = False, folder: str | os.PathLike[str] = "."
) -> str:
    """Run a lesson, given by number or name. Return its text, and save its figure in `folder`.

    The exercise's solution is always checked, and shown only with `solution`.
    """
    chosen = find_lesson(lesson)
    require_learn_extra()
    cells = list(run_cells(chosen))
    parts = []
    for cell in cells:
        if not cell.is_solution:
            parts.append(as_text(cell))
        if cell.drawn is not None:
            path = Path(folder) / f"lesson-{chosen.stem}.png"
            save(cell.still, path)
            parts.append(f"    Figure saved as {path}")
    if solution:
        parts += ["Solution\n--------", *(as_text(cell) for cell in cells if cell.is_solution)]
    return "\n\n".join(filter(None, parts))


def as_text(cell: Cell) -> str:
    if cell.is_code and not cell.is_blank:
        shown = f"{cell.source}\n\n{cell.printed}" if cell.is_solution else cell.printed
        return textwrap.indent(shown.rstrip(), "    ")
    return "" if cell.is_blank else "\n\n".join(map(_paragraph, cell.source.split("\n\n")))


def _paragraph(markdown: str) -> str:
    if markdown.startswith("$$"):
        return "    " + formula_as_text(markdown.strip("$"))
    if markdown.startswith("#"):
        heading = markdown.lstrip("# ")
        return f"{heading}\n{('-' if markdown.startswith('##') else '=') * len(heading)}"
    unlinked = re.sub(r"\[([^]]+)\]\((?:\.\./)*([^)]+)\)", r"\1 [\2]", markdown)
    # A command stays on one line, so that it can be copied.
    unbroken = re.sub("`[^`]+`", lambda code: re.sub(r"\s", "\N{NBSP}", code[0]), unlinked)
    filled = wrap(unbroken.replace("**", ""))
    return filled.replace("\N{NBSP}", " ")


def formula_as_text(latex: str) -> str:
    r"""On one line, a fraction needs brackets that pylatexenc leaves out.

    >>> formula_as_text(r"a \le \frac{b - 1}{4} + \frac{c}{2n}")
    'a ≤ (b - 1)/4 + c/(2n)'
    """
    from pylatexenc import latex2text

    context = latex2text.get_default_latex_context_db()
    context.add_context_category(
        "ours", [latex2text.MacroTextSpec("frac", _fraction)], prepend=True
    )
    text = latex2text.LatexNodes2Text(context).latex_to_text(latex)
    return " ".join(re.sub("([≤≥≈∼·+])", r" \1 ", text).split())


def _fraction(node: Any, l2tobj: Any) -> str:
    parts = (l2tobj.nodelist_to_text([argument]) for argument in node.nodeargd.argnlist)
    return "/".join(part if len(part) == 1 else f"({part})" for part in parts)
