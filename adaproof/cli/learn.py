"""`adaproof learn`."""

import click

from adaproof.cli.options import json_option
from adaproof.cli.output import print_json, progress_bar


@click.command("learn")
@click.argument("lesson", required=False)
@click.option("--out", metavar="FOLDER", help="Build pages, notebooks and figures there.")
@click.option("--solution", is_flag=True, help="Show the solution to the lesson's exercise.")
@json_option
def command(lesson: str | None, out: str | None, solution: bool, as_json: bool) -> None:
    """List the lessons, run one, or build the course.

    LESSON is a number or a name. Running it saves its figure in the current folder.
    """
    from adaproof.lessons import build_course, lessons, run_lesson

    if solution and lesson is None and out is None:
        raise click.UsageError("name a lesson, as in `adaproof learn 1 --solution`")
    document: object
    if out is not None:
        with progress_bar("Lessons") as progress:
            index = build_course(out, only=lesson, progress=progress)
        document, text = {"index": str(index)}, f"Open {index} in a browser."
    elif lesson is not None:
        text = run_lesson(lesson, solution=solution)
        document = {"text": text}
        if not solution:
            text += (
                "\n\nTo see the solution, add --solution."
                "\nFor a notebook with the lesson's code, add --out course."
            )
    else:
        document = [
            {"number": one.number, "name": one.name, "question": one.question} for one in lessons()
        ]
        listed = "\n".join(f"{one.number}  {one.name:12} {one.question}" for one in lessons())
        text = (
            f"{listed}\n\nRun one with `adaproof learn 1`, "
            "or build them all with `adaproof learn --out course`."
        )
    if as_json:
        print_json(document)
    else:
        click.echo(text)
