"""Move each result that a plan or a holdout reads to its unsafe side: `verify` must notice."""

import functools
from dataclasses import replace

import numpy as np
import pytest
from sympy import S

import adaproof
from adaproof import derivations
from adaproof.bounds.catalogue import find
from adaproof.bounds.kernel import checking
from adaproof.bounds.kernel.claims import le
from adaproof.bounds.kernel.points import find_point
from adaproof.bounds.reading import results_read
from adaproof.bounds.standing import rests_on_prose
from adaproof.catalogue import KINDS, METHODS, OPTIONS, RESUMABLE_METHODS
from adaproof.planning.methods import candidates_for
from adaproof.planning.solve import Comparison

pytestmark = pytest.mark.slow

ASKED = {"tolerance": 0.1, "queries": 20}
CONVEX = {"dimension": 2, "lipschitz": 1, "radius": 1, "strong_convexity": 1}
STUDIES = [
    {"kind": "mean", "bounds": (0, 1), "error_rate": 0.1, "sd": 0.2, "universe": 4, **ASKED},
    {"kind": "mean", "rounds": 2, **ASKED},
    {"kind": "mean", "rows": 10**5, "queries": 20, "noise": 0.01},
    {"kind": "difference", "disagreement": 0.1, **ASKED},
    {"kind": "best", "lower_is_better": True, **ASKED},
    {"kind": "auc", "positives": 10**5, "negatives": 10**5, "queries": 20},
    {"kind": "sensitive", "delta_n": 2, **ASKED},
    {"kind": "sensitive", "sensitivity": 1e-6, "rows": 10**6, "queries": 20},
    {"kind": "minimization", "candidates": 10, **ASKED},
    {"kind": "minimization", "universe": 4, **CONVEX, **ASKED},
]


def plan_every_way(study):
    """The planner's own choice, and then each candidate that it knows for this study."""
    chosen = adaproof.plan(**study)
    chosen.report()
    candidates, comparison = candidates_for(chosen._plan.spec), Comparison(chosen._plan.problem)
    for candidate in candidates:
        comparison.best([candidate])
    return {candidate.method for candidate in candidates}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("ledgers")
    X, y = rng.random((40_000, 1)), rng.integers(2, size=40_000)
    with results_read() as found:
        methods = [
            plan_every_way({**study, "mean_error": mean_error})
            for study in STUDIES
            for mean_error in (False, True)
        ]
        for method in RESUMABLE_METHODS:
            ledger = folder / method
            holdout = adaproof.Holdout(X, y, ledger=ledger, queries=3, auc=True, method=method)
            str(holdout.mean(lambda X, y: y))
    assert set().union(*methods) == set(METHODS)
    return found


@pytest.fixture(autouse=True)
def _no_witnesses(monkeypatch):
    """A step fails with or without a point that refutes it, and the search for one is slow."""

    def only_examples(*arguments, against=None):
        return find_point(*arguments) if against is None else None

    monkeypatch.setattr(checking, "find_point", only_examples)


def moved(theorem, result):
    """The theorem, as if the formula that its source hands to `result` were halved or doubled."""

    @functools.wraps(theorem.build)
    def edited(proof, **constants):
        publish = proof.result

        def publish_moved(name, formula, meaning, *, safe="up", **options):
            factor = 1 if name != result else S.Half if safe == "up" else 2
            return publish(name, factor * formula, meaning, safe=safe, **options)

        proof.result = publish_moved
        theorem.build(proof, **constants)

    return replace(theorem, build=edited)


def unnoticed(theorem, result):
    """Whether `verify` passes with the result moved, and does not list it as resting on prose."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(derivations, "find", lambda name: moved(theorem, result))
        (report,) = adaproof.verify(theorem.name).theorems
    return report.ok and result not in report.resting_on_prose


def with_used(theorem):
    return {theorem.name}.union(*map(with_used, theorem.proof.used))


def test_the_studies_have_every_kind_and_every_option():
    """The plan of a gate reads no derivation."""
    assert set(KINDS) - {study["kind"] for study in STUDIES} == {"gate"}
    assert set(OPTIONS) - set().union(*STUDIES) == {"passes", "gain"}


def test_the_reads_are_seen_through_caches_and_calibrations(read):
    assert {("auc", "margin"), ("splitting-binomial", "level"), ("pmw", "updates")} <= read


def test_no_result_moves_unnoticed(read):
    """Those that are read, and all those of the theorems that they come from."""
    used = (other for name, _ in read for other in find(name).proof.used)
    behind = set().union(*map(with_used, used))
    results = read | {(name, result) for name in behind for result in find(name).formulas}
    assert [
        (name, result) for name, result in sorted(results) if unnoticed(find(name), result)
    ] == []


def test_a_result_whose_step_any_value_would_pass_is_caught():
    def careless(proof):
        bound = proof.result("bound", find("2.5").inputs["alpha"], "")
        proof.algebra("", le(0, bound), label="conclusion")

    assert unnoticed(replace(find("2.5"), name="careless", build=careless), "bound")


@pytest.mark.parametrize("queries", [10, 100, 1000, 10**4, 10**6])
def test_nothing_that_the_default_plan_reads_rests_on_prose(queries):
    with results_read() as found:
        study = adaproof.plan(tolerance=0.05, queries=queries)
        str(study), study.as_dict()
    assert found
    assert [(name, result) for name, result in found if rests_on_prose(find(name), result)] == []
