"""The catalogue agrees with the code that it describes, and the manual with the catalogue."""

import subprocess
import sys
from fractions import Fraction
from inspect import signature

import pytest

from adaproof import plan, reference
from adaproof.catalogue import KINDS, METHODS, OPTIONS, ORACLES, read_kind
from adaproof.planning.methods import candidates_for
from adaproof.planning.spec import QuerySpec
from tests.catalogue_tables import PAGES, REGION, refreshed


def test_it_loads_no_numerical_library():
    check = "import sys, adaproof.catalogue; assert not {'numpy', 'sympy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_every_oracle_of_the_reference_is_listed():
    """The gate answers claims, not queries, and the grid is a plan's form of truncated noise."""
    listed = {each.load().__name__ for each in ORACLES.values()}
    exported = {name for name in reference.__all__ if name.endswith("Oracle")}
    assert exported - listed == {"GateOracle", "GridGaussianOracle"}


@pytest.mark.parametrize("oracle", ORACLES.values(), ids=ORACLES)
def test_an_oracle_documents_its_parameters_with_an_example_and_a_source(oracle):
    for oracle_class in {oracle.load(), oracle.load(["grid"])}:
        text = oracle_class.__doc__
        assert all(f"{part}\n    ---" in text.replace("\n-", "\n    -") for part in _SECTIONS)
        described = text.partition("Parameters\n")[2].partition("References\n")[0]
        assert [name for name in signature(oracle_class).parameters if name not in described] == []


_SECTIONS = ("Parameters", "References", "Examples")


def test_plan_takes_every_option_of_every_kind():
    assert set(OPTIONS) == {option for kind in KINDS.values() for option in kind.options}
    assert set(OPTIONS) <= set(signature(plan).parameters)


@pytest.mark.parametrize("name", [name for name in KINDS if name != "gate"])
def test_each_method_offers_the_oracles_that_it_lists(name):
    needed = {"sensitive": {"delta_n": 2}, "minimization": {"candidates": 100}}.get(name, {})
    spec = QuerySpec(read_kind(name, **needed), Fraction(1, 20))
    offered = {(each.method, each.oracle) for each in candidates_for(spec)}
    assert all(oracle in METHODS[method].oracles for method, oracle in offered)
    applying = {each.name for each in METHODS.values() if each.applies(spec.kind, False)}
    assert {method for method, _ in offered} == applying


def test_an_option_of_another_kind_is_refused_by_name():
    with pytest.raises(ValueError, match="disagreement does not apply to the kind 'auc'"):
        read_kind("auc", disagreement=0.1)


def test_the_manuals_tables_are_current():
    texts = [page.read_text(encoding="utf-8") for page in PAGES]
    assert {name for text in texts for _, name, _ in REGION.findall(text)} == {
        "oracles",
        "methods",
        "kinds",
        "attacks",
    }
    assert list(map(refreshed, texts)) == texts, "run: python -m tests.catalogue_tables"
    stale = "<!-- catalogue: kinds -->\n| mean |\n<!-- end -->"
    assert refreshed(stale) != stale
