"""Run one lesson for a terminal."""

import os
from pathlib import Path

from adaproof.lessons.figures import save
from adaproof.lessons.listing import find_lesson
from adaproof.lessons.running import require_learn_extra, run_cells


def run_lesson(
    lesson: int | str, *, solution: bool = False, folder: str | os.PathLike[str] = "."
) -> str:
    """Run a lesson, given by number or name. Return its text, and save its figure in `folder`.

    The exercise's solution is always checked, and shown only with `solution`.
    """
    chosen = find_lesson(lesson)
    require_learn_extra()
    from adaproof.lessons.plain_text import as_text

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
