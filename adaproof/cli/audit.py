"""`adaproof audit`: test an implementation against its claim."""

from pathlib import Path
from typing import Any

import click

from adaproof.cli import audit_accuracy, audit_conformance
from adaproof.cli.audit_options import audit_options, run_audit
from adaproof.cli.audit_targets import mechanism_target, oracle_target
from adaproof.cli.options import COUNT, NUMBER


@click.group("audit")
def command() -> None:
    """Test an implementation against its claim, as a black box.

    TARGET is file.py:name or package.module:name. It runs with your rights, so audit only code
    that you would run anyway. Exit status: 0 nothing found, 1 a finding, 2 bad input.
    """


command.add_command(audit_accuracy.command)
command.add_command(audit_conformance.command)

_epsilon = click.option("--epsilon", type=NUMBER, required=True, help="The claimed epsilon.")
_delta = click.option("--delta", type=NUMBER, default="0", help="The claimed delta.  [default: 0]")
_floats = click.option(
    "--floats", is_flag=True, help="Also look for leaks in the low bits, and report them apart."
)


@command.command()
@mechanism_target
@_epsilon
@_delta
@click.option("--length", type=COUNT, help="The length of the input vector.  [default: 1]")
@click.option(
    "--neighbours",
    type=click.Choice(["one", "all", "replace", "given"]),
    help="Inputs differ by at most 1 in one coordinate, or in all; or one coordinate is "
    "replaced by any value in --domain; or --pair counts as neighbours, whatever it is.  "
    "[default: one]",
)
@click.option("--pair", nargs=2, metavar="JSON JSON", help="Use these two inputs alone.")
@click.option(
    "--domain",
    type=NUMBER,
    nargs=2,
    metavar="LOW HIGH",
    help="The values that a coordinate may take.  [default: pairs from 0 to 1000]",
)
@_floats
@click.option("--calls", type=COUNT, default="1e5", show_default=True, help="Runs to make in all.")
@audit_options
def mechanism(target: str, **options: Any) -> None:
    """Test the privacy of a function of a vector.

    TARGET is f(values), which takes a NumPy vector and returns a number, a vector or a list.
    """
    from adaproof import audit

    run_audit(audit.audit_mechanism, target, **options)


@command.command()
@oracle_target
@click.option("--rows", type=COUNT, required=True, help="The size of the sample.")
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
@audit_options
def privacy(target: str, **options: Any) -> None:
    """Test the privacy of an oracle's whole transcript.

    TARGET is make_oracle(sample). The oracle has answer(query), or is a function of the query.
    """
    from adaproof import audit

    run_audit(audit.audit_privacy, target, **options)


@command.command()
@click.argument("witness", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@oracle_target
@click.option("--calls", type=COUNT, help="Fresh runs to make.  [default: as the witness says]")
@audit_options
def replay(witness: Path, target: str, **options: Any) -> None:
    """Test the finding in WITNESS again, on fresh runs of TARGET.

    A witness does not say how to call TARGET, so repeat any --shape, --method or --arguments.
    """
    from adaproof import audit

    run_audit(audit.replay, witness, target, **options)
