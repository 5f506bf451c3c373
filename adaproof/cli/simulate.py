"""`adaproof simulate`."""

from dataclasses import asdict
from fractions import Fraction
from pathlib import Path
from typing import Any

import click

from adaproof._checks import read_positive
from adaproof._plots import save_plot
from adaproof._text import round_nearest
from adaproof.cli.options import COUNT, NUMBER, PLOT_FILE, jobs_option, json_option, seed_option
from adaproof.cli.output import progress_bar, show
from adaproof.cli.targets import build_target, pop_shape, shape_options


@click.command("simulate")
@click.option(
    "--oracle",
    "oracles",
    required=True,
    multiple=True,
    metavar="NAME",
    help="One of `adaproof oracles`, or your own as file.py:name. A sweep takes several.",
)
@click.option(
    "--attack", metavar="NAME", help="Such as correlation or boosting; or all, for the worst."
)
@click.option("--rows", type=COUNT, help="Rows in each sample.")
@click.option("--queries", type=COUNT, help="Queries in each game.")
@click.option("--tolerance", type=NUMBER, help="A larger error fails the trial.")
@click.option("--confidence", type=NUMBER, default="0.95", help="Of the guarantee; default 0.95.")
@click.option("--noise", type=NUMBER, help="Gaussian standard deviation, or Laplace scale.")
@click.option("--data", metavar="FILE", help="A CSV file to treat as the population.")
@click.option(
    "--label", metavar="COLUMN", help="What tuning predicts; default: label, or the first."
)
@click.option("--decimal", type=click.Choice([".", ","]), help="The file's decimal mark.")
@click.option("--trials", type=COUNT, help="Independent games to play.")
@click.option(
    "--sweep",
    "span",
    type=(click.Choice(["noise", "rows", "queries"]), NUMBER, NUMBER),
    metavar="SETTING FROM TO",
    help="Vary the noise, rows or queries, in equal ratios.",
)
@click.option("--points", type=click.IntRange(2, 100), help="The values in a sweep; default 6.")
@click.option("--plot", type=PLOT_FILE, help="Draw the sweep, as .png, .svg or .pdf.")
@shape_options
@click.option("--timeout", type=NUMBER, default="20", help="Seconds for one call of your oracle.")
@seed_option
@jobs_option
@json_option
def command(
    oracles: tuple[str, ...],
    data: Any,
    decimal: Any,
    span: tuple[str, Fraction, Fraction] | None,
    points: int | None,
    plot: Path | None,
    seed: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Measure an oracle's errors under attack, beside its guarantee.

    Whatever you leave out is filled in by a small scenario that suits the oracle.

    \b
    adaproof simulate --oracle gaussian
    adaproof simulate --oracle mine.py:make_oracle --attack all
    adaproof simulate --oracle gaussian --oracle empirical --sweep noise 0.001 0.1
    """
    from adaproof.simulation import simulate, sweep

    if span is None and (len(oracles) > 1 or points or plot):
        raise ValueError(
            "--plot, --points and a second --oracle go with a sweep, such as --sweep rows 500 8000"
        )
    targets = _targets(oracles, options.pop("is_program"), pop_shape(options))
    if data is not None:
        from adaproof.tables import read_table

        data = read_table(data, decimal=decimal)
    with progress_bar("Trials") as progress:
        options |= {"data": data, "rng": seed, "progress": progress}
        result: Any = (
            simulate(targets[oracles[0]], **options)
            if span is None
            else sweep(targets, span[0], _values(*span, points or 6), **options)
        )
    show(asdict(result) if as_json else result)
    if plot is not None:
        save_plot(result.plot(), plot)


def _targets(names: tuple[str, ...], is_program: bool, shape: dict[str, Any]) -> dict[str, Any]:
    """The options for a user's code apply to each name that is not one of our oracles."""
    from adaproof.catalogue.oracles import ORACLES

    own = [name for name in names if ":" in name or (is_program and name not in ORACLES)]
    if not own and (is_program or shape):
        raise ValueError(f"--{min(shape, default='json-lines')} is for your own oracle only")
    return {name: build_target(name, is_program, shape) if name in own else name for name in names}


def _values(over: str, first: Fraction, last: Fraction, points: int) -> list[Any]:
    """Equal ratios from `first` to `last`. Those between are rounded to two or three digits."""
    first, last = read_positive(first, over), read_positive(last, over)
    ratio = float(last / first) ** (1 / (points - 1))
    digits = 3 if 0.8 < ratio < 1.25 else 2
    between = (round_nearest(float(first * ratio**step), digits) for step in range(1, points - 1))
    return [first, *(between if over == "noise" else map(round, between)), last]
