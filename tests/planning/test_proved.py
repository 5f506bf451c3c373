"""A plan says what of it is proved, and gets a certificate only for what Rocq covers."""

import json
from fractions import Fraction

import pytest
from click.testing import CliRunner

from adaproof import NoGuaranteeError, plan
from adaproof.bounds.rocq import certificates, formulas
from adaproof.catalogue import read_kind
from adaproof.cli import main
from adaproof.planning import proved
from adaproof.planning.methods import candidates_for
from adaproof.planning.spec import QuerySpec

USUAL = {"tolerance": 0.1, "queries": 100}


def standing(**options):
    return plan(**USUAL | options).as_dict()["proved"]


def test_the_default_plan_leaves_nothing_to_prose():
    found = standing()
    assert (found["certificate"], found["rocq"]) == (True, ["forecaster-grid"])
    assert found["prose"] == found["resting_on_prose"] == found["cited"] == []
    assert "forecaster-holder" in found["kernel"]
    assert "floating point" not in " ".join(found["sentences"])


@pytest.mark.parametrize(
    ("options", "used", "unused"),
    [
        ({"private": True}, {"forecaster-gaussian"}, {"forecaster-grid"}),
        ({"method": "splitting"}, {"splitting-binomial"}, {"splitting-rounds"}),
        ({"method": "paper"}, {"3.9", "3.2", "gaussian-curve"}, {"4.8"}),
        ({"method": "paper", "candidates": 5}, {"4.8", "exponential"}, {"gaussian"}),
        ({"method": "tail-monitor", "error_rate": 0.1}, {"small-spread"}, set()),
        ({"method": "jung", "error_rate": 0.1, "kind": "best"}, {"jung"}, {"small-spread"}),
        ({"method": "jung", "kind": "auc"}, {"jung", "auc"}, set()),
    ],
)
@pytest.mark.slow
def test_a_plan_names_what_it_used_whatever_was_cached(options, used, unused):
    found = standing(**options)
    assert used <= set(found["kernel"])
    assert not unused & set(found["kernel"])
    assert found["prose"]
    assert not found["certificate"]
    assert standing(**options) == found


def test_a_formal_theorem_beneath_a_plan_is_named_but_certifies_nothing(monkeypatch):
    monkeypatch.setattr(proved, "_in_rocq", lambda theorem, _: theorem.name == "gaussian-curve")
    found = standing(method="jung")
    assert (found["rocq"], found["certificate"]) == (["gaussian-curve"], False)
    assert "but not this plan as a whole" in found["sentences"][0]


@pytest.mark.parametrize(
    ("name", "planted"),
    [("is_stale", lambda _: True), ("formal_results", lambda _: []), ("formal_theorems", dict)],
)
def test_a_formula_that_rocq_did_not_prove_gets_no_certificate(monkeypatch, name, planted):
    monkeypatch.setattr(proved, name, planted)
    study = plan(**USUAL)
    assert study.as_dict()["proved"]["prose"]
    with pytest.raises(NoGuaranteeError, match="no certificate"):
        study.certificate()


def test_every_formal_route_has_a_theorem_and_a_certificate():
    specs = (QuerySpec(read_kind(sd=0.1), Fraction(beta)) for beta in ("1/20", 1))
    named = {candidate.formal for spec in specs for candidate in candidates_for(spec)} - {""}
    assert named == set(certificates.DERIVATIONS) <= set(formulas.formal_theorems())


@pytest.mark.parametrize(("kind", "left"), [("auc", "independent units"), ("best", "best answer")])
def test_what_a_certificate_leaves_out_is_in_it_and_in_the_report(kind, left):
    study = plan(**USUAL, kind=kind, formal_only=True)
    for text in (study.certificate(), study.report()):
        assert left in " ".join(text.split())
    assert left not in " ".join(plan(**USUAL).certificate().split())


def test_a_tolerance_that_holds_whatever_the_data_still_gets_the_certificate_asked_for():
    formal = plan(tolerance=0.7, queries=10, formal_only=True)
    assert "Theorem" in formal.certificate()
    hint = " ".join(plan(tolerance=0.7, queries=10, method="splitting").report().split())
    assert f"a plan has one: {formal.rows} rows" in hint


def run(arguments, path):
    line = f"plan --tolerance 0.1 --queries 100 {arguments} --certificate".split()
    return CliRunner().invoke(main, [*line, str(path)])


def test_the_command_writes_the_studys_certificate(tmp_path):
    result = run("--json", tmp_path / "plan.v")
    assert json.loads(result.stdout)["rows"] == 3937
    assert (tmp_path / "plan.v").read_text("utf-8") == plan(**USUAL).certificate()
    assert "3937" in plan(**USUAL).certificate()


@pytest.mark.parametrize(
    ("arguments", "way_out"),
    [
        ("--private", "With --formal-only and no --private, a plan has one: 3,937 rows"),
        ("--rounds 2", "With --formal-only, a plan has one: 830 rows"),
        ("--rounds 2 --mean-error", "With --formal-only, a plan has one"),
        ("--error-rate 0.01 --private", "With --formal-only and no --private, a plan has one"),
        ("--delta-n 1 --rounds 2", "Only plans for means over rows"),
        ("--bounds 0 0.1", "holds without any data"),
    ],
)
def test_a_plan_without_a_formal_theorem_writes_no_file(tmp_path, arguments, way_out):
    result = run(arguments, tmp_path / "plan.v")
    assert (result.exit_code, result.stdout, list(tmp_path.iterdir())) == (1, "", [])
    assert way_out in " ".join(result.stderr.split())


def test_the_plan_that_is_named_has_a_certificate():
    study = plan(**USUAL, rounds=2, formal_only=True)
    assert (study.rows, study.method) == (830, "splitting")
    assert all(other.certificate() for other in (study, *study.alternatives))
