"""Build the course in a folder."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from adaproof.lessons.figures import save
from adaproof.lessons.listing import Lesson, find_lesson, lessons
from adaproof.lessons.running import require_learn_extra, run_cells

_MARKER = ".adaproof-course"
_FORMAT = "adaproof course, format 1\n"


def build_course(
    folder: str | os.PathLike[str],
    *,
    only: int | str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Path:
    """Write pages that open offline, notebooks and figures, and return the page to open first.

    `folder` must be new, empty or an earlier build, whose files are replaced. With `only`, just
    that lesson is run.
    """
    chosen = lessons() if only is None else [find_lesson(only)]
    require_learn_extra()
    from adaproof.lessons import pages

    top = _claim(Path(folder).expanduser())
    (top / "style.css").write_bytes(pages.STYLE.read_bytes())
    (top / "index.html").write_text(pages.index_page(_built(top, chosen)), "utf-8")
    for note in pages.PROOFS.glob("*.md"):
        (top / "proofs_notes" / f"{note.stem}.html").write_text(pages.proof_page(note), "utf-8")
    for done, lesson in enumerate(chosen):
        if progress is not None:
            progress(done, len(chosen))
        _build_lesson(lesson, _built(top, chosen), top)
    return top / "index.html"


def _claim(top: Path) -> Path:
    if top.is_file() or (top.is_dir() and any(top.iterdir()) and not (top / _MARKER).exists()):
        raise ValueError(
            f"{top} already holds something other than a course, which could be overwritten: "
            "name a new or empty folder"
        )
    if (top / _MARKER).exists() and (top / _MARKER).read_text("utf-8") != _FORMAT:
        raise ValueError(
            f"{top} holds a course in a format that this release does not know: "
            "upgrade adaproof, or name a new or empty folder"
        )
    for part in ("figures", "notebooks", "proofs_notes"):
        (top / part).mkdir(parents=True, exist_ok=True)
    (top / _MARKER).write_text(_FORMAT, "utf-8")
    return top


def _built(top: Path, chosen: Sequence[Lesson]) -> list[Lesson]:
    """The lessons that will have a page, so that no link leads nowhere."""
    return [one for one in lessons() if one in chosen or (top / f"{one.stem}.html").exists()]


def _build_lesson(lesson: Lesson, course: Sequence[Lesson], top: Path) -> None:
    from adaproof.lessons.notebooks import write_notebook
    from adaproof.lessons.pages import lesson_page

    cells = list(run_cells(lesson))
    (top / f"{lesson.stem}.html").write_text(lesson_page(lesson, cells, course), "utf-8")
    write_notebook(cells, top / "notebooks" / f"{lesson.stem}.ipynb")
    (figure,) = (cell.still for cell in cells if cell.drawn is not None)
    save(figure, *(top / "figures" / f"{lesson.stem}.{suffix}" for suffix in ("png", "pdf")))
