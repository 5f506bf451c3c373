"""`adaproof plan`: its report, its JSON, its plot and its exit status."""

import inspect
import json
from functools import cache

import pytest
from click.testing import CliRunner

from adaproof import plan
from adaproof.catalogue import KINDS, METHODS
from adaproof.cli import main
from adaproof.cli.plan import command

USUAL = "--tolerance 5% --queries 1e3"


def run(arguments):
    return CliRunner().invoke(main, ["plan", *arguments.split()])


@cache
def report(arguments):
    result = run(f"{arguments} --full")
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


@cache
def assumptions(**options):
    return " ".join(plan(tolerance=0.1, queries=100, **options).as_dict()["assumptions"])


def test_the_report_is_honest_about_our_own_bound():
    text = report(USUAL)
    for claim in (
        "48,507 rows for 1,000 adaptive queries",
        "Not differentially private. With --private: 66,249 rows",
        "this project's own theorem, not peer reviewed",
        "best published bound that we implement is steinke: 446,579 rows",
        "fixed in advance would need 2,120 rows",
        "about 26,000 rows (measured, not proved)",
        "Rows are independent",
        "adaproof's own theorem, not peer reviewed",
    ):
        assert claim in text


def test_private_and_published_only_limit_the_alternatives_too():
    for flag, field in (("--private", "private"), ("--published-only", "published")):
        document = json.loads(run(f"{USUAL} {flag} --json").stdout)
        assert all(entry[field] for entry in (document, *document["alternatives"]))
    assert "peer reviewed" not in report(f"{USUAL} --published-only")
    assert "Differentially private (Gaussian, mu = 0.0894)" in report(f"{USUAL} --private")


def test_the_json_lists_every_other_method_best_first():
    document = json.loads(run(f"{USUAL} --kind best --json").stdout)
    rows = [entry["rows"] for entry in (document, *document["alternatives"])]
    assert rows == sorted(rows)
    assert {entry["method"] for entry in (document, *document["alternatives"])} == set(METHODS)
    for entry in (document, *document["alternatives"]):
        assert (entry["tolerance"], entry["queries"], entry["confidence"]) == (0.05, 1000, 0.95)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "sentence"),
    [
        ("--tolerance 0.05 --queries 3", "Plain splitting wins"),
        (f"{USUAL} --rounds 5", "chosen before any of them is answered"),
        (f"{USUAL} --method paper", "The method forecaster does better: 48,507 rows"),
        (f"{USUAL} --mean-error", "is at most 0.05 on average"),
        (f"{USUAL} --error-rate 1%", "and every query that might be asked"),
        ("--rows 500 --queries 100", "too wide to be of much use. You could collect 3,937 rows"),
        ("--rows 500 --queries 100", "No published bound that we implement"),
        ("--tolerance 1 --queries 100 --bounds -5 5", "a value in [-5, 5]"),
        ("--rows 66249 --queries 1000 --noise 0.005344", "within ±0.05 of"),
    ],
)
def test_the_report_says(arguments, sentence):
    assert sentence in report(arguments)


def test_splitting_has_one_figure_whether_or_not_it_wins():
    study = plan(tolerance=0.05, queries=1000)
    beside = next(other.rows for other in study.alternatives if other.method == "splitting")
    assert beside == plan(tolerance=0.05, queries=1000, method="splitting").rows == 1_640_000


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("--rows 50 --queries 1e6", 1),
        (f"{USUAL} --confidence 95", 2),
        ("--tolerance nan --queries 10", 2),
        (f"{USUAL} --plot rows.txt", 2),
        (f"{USUAL} --plot no/such/folder/rows.png", 2),
        (f"{USUAL} --certificate rows.csv", 2),
        (f"{USUAL} --certificate no/such/folder/plan.v", 2),
        (f"{USUAL} --formal-only --private", 2),
        ("", 2),
    ],
)
def test_a_failure_has_its_status_and_prints_no_number(arguments, status):
    result = run(f"{arguments} --json")
    assert (result.exit_code, result.stdout) == (status, "")
    assert "Error: " in result.stderr


@pytest.mark.slow
def test_the_plot_has_a_curve_for_every_method(tmp_path):
    assert run(f"--tolerance 0.2 --queries 5 --plot {tmp_path}/rows.svg").exit_code == 0
    drawing = (tmp_path / "rows.svg").read_text(encoding="utf-8")
    assert all(method in drawing for method in set(METHODS) - {"ladder"})


def test_the_command_offers_everything_that_the_function_does():
    options = {parameter.name: parameter for parameter in command.params}
    assert set(options) - {
        "plot",
        "certificate",
        "as_json",
        "csv",
        "full",
        "methods",
        "bibtex",
    } == set(inspect.signature(plan).parameters)
    assert set(options["method"].type.choices) == set(METHODS)
    assert set(options["kind"].type.choices) == set(KINDS)


def test_the_report_says_which_rows_are_private():
    covered = "for the 66,249 rows drawn to answer. Rows used as examples are not protected."
    assert covered in report(f"{USUAL} --private")
    by_chance = plan(tolerance=0.05, queries=1000, oracle="gaussian").as_dict()["privacy_sentence"]
    assert "as left-over rows are by default, are not protected" in by_chance


@pytest.mark.parametrize(("method", "does"), [("splitting", "394 units"), ("forecaster", "noise")])
def test_the_methods_sentence_for_auc_describes_the_units(method, does):
    study = plan(positives=2000, negatives=50_000, queries=5, method=method)
    sentence = study.as_dict()["methods_sentence"]
    assert "deals the rows at random into units" in sentence
    assert does in sentence


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "assumption"),
    [
        ({"method": "splitting"}, "random rounding is secret"),
        ({"oracle": "pmw", "universe": 4}, "in the listed domain"),
        ({"oracle": "median", "universe": 4}, "in the listed domain"),
        (
            {"oracle": "pmw-convex", "universe": 4, "dimension": 1},
            "steeper than lipschitz, and the least",
        ),
    ],
)
def test_an_oracle_lists_its_own_assumptions(options, assumption):
    assert assumption in assumptions(**options)
    assert assumption not in assumptions()


def test_likely_slips_are_named_in_the_users_terms():
    assert "numbers swapped" in report("--rows 10000 --queries 10 --rounds 20")
    few = run("--positives 30 --negatives 7000 --queries 10")
    assert "30 rows of the rarer class" in " ".join(few.output.split())
