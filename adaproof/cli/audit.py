"""`adaproof audit`: test an implementation against its claim."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

import adaproof  # its attribute `audit` loads on first use, so that --help starts at once
from adaproof._plots import save_plot
from adaproof.cli.options import (
    COUNT,
    NUMBER,
    PLOT_FILE,
    OutputFile,
    jobs_option,
    json_option,
    option_group,
    seed_option,
)
from adaproof.cli.output import progress_bar, show
from adaproof.cli.status import FINDING
from adaproof.cli.targets import build_target, json_lines_option, pop_shape, shape_options


@click.group("audit")
def command() -> None:
    """Test an implementation against its claim, as a black box.

    TARGET is file.py:name or package.module:name. It runs with your rights, so audit only code
    that you would run anyway. Exit status: 0 nothing found, 1 a finding, 2 bad input.
    """


_target = click.argument("target")
_rows = click.option("--rows", type=COUNT, required=True, help="The size of the sample.")
_epsilon = click.option("--epsilon", type=NUMBER, required=True, help="The claimed epsilon.")
_delta = click.option("--delta", type=NUMBER, default="0", help="The claimed delta.  [default: 0]")
_floats = click.option(
    "--floats",
    is_flag=True,
    help="Look harder for leaks in the low bits, and count them in the verdict.",
)
_audit_options = option_group(
    click.option(
        "--audit-confidence",
        type=NUMBER,
        default="0.95",
        show_default=True,
        help="One minus the chance of a false alarm.",
    ),
    click.option(
        "--witness",
        "witness_file",
        type=click.Path(dir_okay=False, writable=True, path_type=Path),
        help="Save the evidence for a finding here, for `audit replay`.",
    ),
    click.option(
        "--timeout",
        type=NUMBER,
        default="20",
        show_default=True,
        help="Seconds allowed for importing the target, and for each call of it.",
    ),
    click.option("--ignore-prints", is_flag=True, help="Discard what the target prints."),
    click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address."),
    jobs_option,
    seed_option,
    json_option,
)
_privacy_options = option_group(
    click.option("--time", type=NUMBER, metavar="SECONDS", help="Give a verdict within this time."),
    click.option("--strict", is_flag=True, help="Exit with 1 on a separate finding too."),
    click.option("--plot", type=PLOT_FILE, help="Draw each finding's two distributions."),
    click.option(
        "--pytest",
        "pytest_file",
        type=OutputFile(".py"),
        help="Write a test of each finding, for pytest.",
    ),
    _audit_options,
)


@command.command()
@_target
@json_lines_option
@_epsilon
@_delta
@click.option(
    "--length",
    type=COUNT,
    help="The length of the input vector.  [default: 1, or the first that TARGET takes]",
)
@click.option(
    "--neighbours",
    type=click.Choice(["one", "all", "replace", "add-remove", "given"]),
    help="Inputs differ by at most 1 in one coordinate, or in all; or one coordinate is "
    "replaced by any value in --domain; or one value is added; or --pair counts as neighbours, "
    "whatever it is.  [default: one]",
)
@click.option(
    "--pair",
    nargs=2,
    metavar="JSON JSON",
    help="Use these two inputs alone. They may be empty, or hold NaN, Infinity or quoted text.",
)
@click.option(
    "--domain",
    type=NUMBER,
    nargs=2,
    metavar="LOW HIGH",
    help="The values that a coordinate may take.  [default: all from 0 to 1000 that it accepts]",
)
@_floats
@click.option("--calls", type=COUNT, default="1e5", show_default=True, help="Runs to make in all.")
@_privacy_options
def mechanism(**options: Any) -> None:
    """Test the privacy of a function of a vector.

    TARGET is f(values), which takes a NumPy vector and returns a number, a vector or a list.
    """
    _run(adaproof.audit.audit_mechanism, default_shape="mechanism", **options)


@command.command()
@_target
@shape_options
@_rows
@click.option("--queries", type=COUNT, required=True, help="The oracle's budget.")
@_epsilon
@_delta
@click.option(
    "--out-of-range",
    is_flag=True,
    help="Also ask queries that, on one row, leave [0, 1], give NaN or raise.",
)
@_floats
@click.option(
    "--calls", type=COUNT, help="Games to play in all.  [default: 1e6 / queries, from 5e3 to 1e5]"
)
@_privacy_options
def privacy(**options: Any) -> None:
    """Test the privacy of an oracle's whole transcript.

    TARGET is make_oracle(sample). The oracle has answer(query), or is a function of the query.
    """
    _run(adaproof.audit.audit_privacy, **options)


@command.command()
@_rows
@click.option("--queries", type=COUNT, required=True, help="The queries that the claim covers.")
@click.option("--tolerance", type=NUMBER, required=True, help="The claimed largest error.")
@click.option("--confidence", type=NUMBER, help="The claimed confidence.  [default: 0.95]")
@click.option("--mean-error", is_flag=True, help="The claim bounds the mean of the largest error.")
@click.option(
    "--kind",
    default="statistical",
    metavar="KIND",
    help="statistical, sensitive or minimization queries; lowest or highest, for a leaderboard; "
    "or censor.  [default: statistical]",
)
@click.option(
    "--query-rows",
    type=COUNT,
    help="The rows on which a sensitive or minimization query is defined.",
)
@click.option("--may-halt-after", type=COUNT, help="The claim lets it stop after so many answers.")
@click.option("--tops", type=COUNT, help="How many times a censor says top.")
@click.option("--attack", metavar="NAME", help="Play only this attack, such as boosting.")
@click.option(
    "--trials", type=COUNT, default="200", show_default=True, help="Fresh games to judge."
)
@_target
@shape_options
@_audit_options
def accuracy(**options: Any) -> None:
    """Test an oracle's accuracy against adaptive analysts.

    TARGET is make_oracle(sample). The oracle has answer(query), or is a function of the query.
    """
    _run(adaproof.audit.audit_accuracy, **options)


@command.command()
@click.option(
    "--specification",
    type=click.Choice(["thresholdout", "science", "ladder"]),
    default="thresholdout",
    show_default=True,
    help="The proved Thresholdout, the one of the Science experiment, or the Ladder.",
)
@click.option("--threshold", type=NUMBER, help="Thresholdout's threshold.")
@click.option("--scale", type=NUMBER, help="The scale of the noise on Thresholdout's answers.")
@click.option("--budget", type=COUNT, help="The crossings that the proved Thresholdout allows.")
@click.option("--step", type=NUMBER, help="The Ladder's step.")
@click.option("--higher-is-better", is_flag=True, help="The Ladder keeps the highest score.")
@click.option("--rows", type=COUNT, help="The holdout's size, if the target depends on it.")
@click.option("--in-range-only", is_flag=True, help="Do not try NaN, or values outside [0, 1].")
@click.option(
    "--trials",
    type=COUNT,
    default="6000",
    show_default=True,
    help="Games for Thresholdout's noise.",
)
@_target
@shape_options
@_audit_options
def conformance(**options: Any) -> None:
    """Name each difference from Thresholdout or the Ladder.

    Say how TARGET is called with --shape, such as value-pair for f(train_value, holdout_value).
    """
    _run(adaproof.audit.audit_conformance, **options)


@command.command()
@click.argument("witness", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@_target
@shape_options
@click.option("--calls", type=COUNT, help="Fresh runs to make.  [default: as the witness says]")
@_audit_options
def replay(witness: Path, **options: Any) -> None:
    """Test the finding in WITNESS again, on fresh runs of TARGET.

    A witness does not say how to call TARGET, so repeat any --shape, --method or --arguments.
    """
    shape = "mechanism" if adaproof.audit.Witness.load(witness).kind == "mechanism" else "oracle"
    _run(partial(adaproof.audit.replay, witness), default_shape=shape, **options)


def _run(
    audit: Callable[..., Any],
    *,
    target: Any,
    is_program: bool,
    witness_file: Path | None,
    seed: int | None,
    as_json: bool,
    default_shape: str = "oracle",
    strict: bool = False,
    plot: Path | None = None,
    pytest_file: Path | None = None,
    **options: Any,
) -> None:
    """Run the audit, print its report, save its files, and exit with 1 on a finding."""
    target = build_target(target, is_program, pop_shape(options), default_shape)
    if pytest_file is not None:
        _check_pytest_file(pytest_file, target)
    if witness_file is not None:
        _check_witness_file(witness_file)
    interrupt = None
    try:
        with progress_bar("Auditing", log=True) as progress:
            report = audit(target, rng=seed, progress=progress, **options)
    except KeyboardInterrupt as stop:
        if not hasattr(stop, "report"):
            raise
        report, interrupt = stop.report, stop
    show(report.to_json() if as_json else report)

    findings = getattr(report, "findings", [])  # a privacy audit's, in its verdict or separate
    witnesses = [found["witness"] for found in findings if found["witness"]]
    if witnesses and plot is not None:
        save_plot(report.plot(), plot)
        click.echo(f"Saved the plot in {plot}.", err=as_json)
    if witnesses and pytest_file is not None:
        report.write_pytest(pytest_file)
        click.echo(f"Saved the pytest case in {pytest_file}.", err=as_json)
    witness = report.witness
    if strict and witnesses:
        witness = adaproof.audit.Witness.from_json(witnesses[0])
    if witness is not None and witness_file is not None:
        witness.save(witness_file)
        click.echo(f"Saved the witness in {witness_file}.", err=as_json)
    if interrupt is not None:
        raise interrupt
    if report.verdict is not adaproof.audit.Verdict.NOTHING_FOUND or (strict and findings):
        raise SystemExit(FINDING)


def _check_pytest_file(path: Path, target: Any) -> None:
    from adaproof.audit.privacy.pytest_case import check_destination

    if not isinstance(target, str):
        raise ValueError(
            "--pytest writes a test that calls the target directly, so it cannot follow "
            "--json-lines, --shape, --method or --arguments. Use --witness and `audit replay`"
        )
    check_destination(path, target)


def _check_witness_file(path: Path) -> None:
    """Fail before a long audit, and never overwrite anything but an earlier witness."""
    if not path.parent.is_dir():
        raise ValueError(f"cannot save the witness: there is no folder {path.parent}")
    if path.is_file() and path.stat().st_size:
        try:
            adaproof.audit.Witness.load(path)
        except ValueError:
            raise ValueError(f"{path} exists and is not a witness: choose another name") from None
