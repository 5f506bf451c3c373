"""`adaproof plan`."""

import atexit
import gc
import shlex
from pathlib import Path
from typing import Any

import click

from adaproof._plots import save_plot
from adaproof.catalogue import KINDS, METHODS, OPTIONS, Gate, given_arguments, kind_of
from adaproof.cli.options import (
    COUNT,
    NUMBER,
    PLOT_FILE,
    Decorator,
    ListOf,
    OutputFile,
    json_option,
    option_group,
)
from adaproof.cli.output import show
from adaproof.errors import NoGuaranteeError
from adaproof.planning.arguments import is_list

_COUNTS, _NUMBERS = ListOf(COUNT), ListOf(NUMBER)
_TEXTS = {"full": "report", "methods": "methods", "bibtex": "bibtex"}  # the `Study` method of each
_FORMS = (*_TEXTS, "csv", "as_json")


def _kind_option(name: str) -> Decorator:
    """The flag for an option of the catalogue's kinds of query."""
    forms: dict[str, dict[str, Any]] = {
        "number": {"type": _NUMBERS},
        "count": {"type": _COUNTS},
        "pair": {"type": NUMBER, "nargs": 2, "metavar": "LOW HIGH"},
        "flag": {"is_flag": True},
    }
    option = OPTIONS[name]
    return click.option(f"--{name.replace('_', '-')}", help=option.help, **forms[option.form])


@click.command()
@click.option("--rows", type=_COUNTS, help="The sample size.")
@click.option("--tolerance", type=_NUMBERS, help="The half-width of every interval: alpha.")
@click.option("--queries", type=_COUNTS, help="How many, k; each may depend on earlier answers.")
@click.option(
    "--confidence", type=_NUMBERS, help="For all answers together: 1 - beta.  [default: 0.95]"
)
@click.option("--effect", type=_NUMBERS, help="The difference to detect, in place of --tolerance.")
@click.option("--power", type=_NUMBERS, help="The chance of detecting it.  [default: 0.8]")
@click.option("--subgroup", type=_NUMBERS, help="The share of rows in the smallest subgroup.")
@click.option("--mean-error", is_flag=True, help="Bound the mean of the largest error instead.")
@click.option("--rounds", type=_COUNTS, help="The queries come in at most this many batches.")
@click.option(
    "--kind",
    type=click.Choice(list(KINDS), case_sensitive=False),
    help="What a query asks: a mean, a paired difference, the best score so far, an AUC, any "
    "low-sensitivity number, a minimizer, or a holdout's gate.  [default: what the options imply]",
)
@option_group(*map(_kind_option, OPTIONS))
@click.option("--noise", type=_NUMBERS, help="A sigma already chosen; solves for the tolerance.")
@click.option(
    "--method",
    type=click.Choice(list(METHODS), case_sensitive=False),
    help="Use this method, best or not.",
)
@click.option(
    "--oracle",
    metavar="NAME",
    callback=lambda _context, _option, names: names and names.split(","),
    help="Use this oracle, best or not; or the best of several, between commas.",
)
@click.option("--private", is_flag=True, help="Keep to differentially private oracles.")
@click.option("--published-only", is_flag=True, help="Leave out this project's own theorems.")
@click.option("--formal-only", is_flag=True, help="Keep to plans that have a certificate.")
@click.option(
    "--certificate",
    type=OutputFile(".v"),
    metavar="FILE.v",
    help="Write the guarantee as a Rocq theorem, for verify --certificate.",
)
@click.option(
    "--plot", type=PLOT_FILE, help="Draw the table, or rows against queries for every method."
)
@click.option("--full", is_flag=True, help="Print the whole report.")
@click.option("--methods", is_flag=True, help="Print a methods paragraph, with its references.")
@click.option("--bibtex", is_flag=True, help="Print those references as BibTeX.")
@click.option("--csv", is_flag=True, help="Print a table as CSV.")
@json_option
def command(certificate: Path | None, plot: Path | None, **question: Any) -> None:
    """Find the rows, tolerance or queries that can be certified.

    Give two of --rows, --tolerance (or --effect) and --queries. Every method that applies is
    solved for the third, and the best is recommended. Lists of numbers give a table of scenarios.

    \b
    adaproof plan --tolerance 0.05 --queries 1000
    adaproof plan --rows 6730 --queries 1000 --rounds 5
    adaproof plan --effect 0.1 --power 0.9 --queries 20 --subgroup 0.25
    adaproof plan --queries 10,100,1000 --tolerance 0.02,0.05
    adaproof plan --positives 3000 --negatives 7000 --queries 20
    adaproof plan --kind gate --queries 100 --passes 5 --gain 0.02 --disagreement 0.05
    """
    # What SymPy and SciPy load lasts as long as the process. Searching it for garbage, as it
    # loads and again at exit, only slows the command down.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    forms = [name for name in _FORMS if question.pop(name)]
    if len(forms) > 1:
        raise click.UsageError("give only one of --full, --methods, --bibtex, --csv and --json")
    form = forms[0] if forms else None
    is_table = form == "csv" or any(is_list(name, value) for name, value in question.items())
    if kind_of(question) is Gate and (certificate or (plot and not is_table)):
        raise click.UsageError(
            "a gate's plan has no --certificate, and --plot needs lists of values"
        )
    if is_table:
        if certificate is not None or form in _TEXTS:
            raise click.UsageError(
                "--certificate, --full, --methods and --bibtex describe one plan: give single "
                "values, and no --csv"
            )
        _print_table(question, form, plot)
    else:
        _print_plan(question, form, plot, certificate)


def _print_plan(
    question: dict[str, Any], form: str | None, plot: Path | None, certificate: Path | None
) -> None:
    from adaproof.planning.planner import plan  # --help needs no SymPy

    study = plan(**question)
    if certificate is not None:
        certificate.write_text(study.certificate(), encoding="utf-8")
    if plot is not None:
        save_plot(study.plot(), plot)
    if form == "as_json":
        show(study.as_dict())
        return
    click.echo(study if form is None else getattr(study, _TEXTS[form])())
    if certificate is not None and form in (None, "full"):
        check = f"adaproof verify --certificate {shlex.quote(str(certificate))}"
        click.echo(f"Wrote the certificate. To check it: {check}")


def _print_table(question: dict[str, Any], form: str | None, plot: Path | None) -> None:
    from adaproof.planning.table import plan_table

    table = plan_table(**given_arguments(question))
    feasible = any(scenario.study for scenario in table.scenarios)
    if plot is not None and feasible:
        save_plot(table.plot(), plot)
    if form == "as_json":
        show(table.as_dict())
    else:
        click.echo(table.to_csv().removesuffix("\n") if form == "csv" else table)
    if not feasible:
        raise NoGuaranteeError("no scenario is feasible")
