"""The options that say how to call a user's code, for `audit` and `simulate`."""

import json
from typing import Any

import click

from adaproof.cli.options import option_group


def _read_json(context: click.Context, parameter: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else json.loads(text)
    except (ValueError, RecursionError) as error:
        raise click.BadParameter(f"write JSON, such as '{{\"budget\": 10}}': {error}") from None


json_lines_option = click.option(
    "--json-lines",
    "is_program",
    is_flag=True,
    help="The target is a program that speaks JSON lines, such as 'Rscript holdout.R'.",
)
shape_options = option_group(
    json_lines_option,
    click.option(
        "--shape",
        metavar="SHAPE",
        help="How the target is called, such as value-pair or leaderboard.  [default: oracle]",
    ),
    click.option("--method", metavar="NAME", help="The method that answers a query."),
    click.option(
        "--arguments", metavar="JSON", callback=_read_json, help="Keywords for the target."
    ),
    click.option(
        "--state", metavar="JSON", callback=_read_json, help="The first state, for --shape state."
    ),
)


def pop_shape(options: dict[str, Any]) -> dict[str, Any]:
    """Take the keywords of `adapt` out of a command's options, and return those that were given."""
    names = "shape", "method", "arguments", "state"
    return {name: value for name in names if (value := options.pop(name, None)) is not None}


def build_target(
    target: str, is_program: bool, given: dict[str, Any], default_shape: str = "oracle"
) -> Any:
    """The target to test: its name, or a result of `adapt` or `json_lines` on `given`."""
    from adaproof.bench.json_lines import json_lines
    from adaproof.bench.shapes import adapt

    if given and default_shape == "mechanism":
        raise ValueError(f"--{min(given)} is for oracles, and this witness is of a mechanism")
    if not is_program:
        return adapt(target, **given) if given else target
    if given.keys() & {"method", "state"}:
        raise ValueError("--method and --state are for Python: with --json-lines, leave them out")
    return json_lines(target, **{"shape": default_shape, **given})
