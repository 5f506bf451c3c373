"""The notes say what the derivations say."""

import re
from pathlib import Path

import pytest

from adaproof.bounds.catalogue import catalogue
from adaproof.bounds.notes import refreshed
from adaproof.bounds.statements import STATEMENTS

ROOT = Path(__file__).parents[2]
notes = pytest.mark.parametrize(
    "note", sorted(ROOT.glob("proofs_notes/*.md")), ids=lambda path: path.name
)


@notes
def test_note_has_not_drifted(note):
    text = note.read_text(encoding="utf-8")
    assert text == refreshed(text), "run: python -m adaproof.bounds.notes"


def exists(place):
    """Whether a `path`, a `path#heading` or a `path::name` is there."""
    path, mark, part = re.fullmatch(r"(.*?)(?:(#|::)(.*))?", place).groups()
    if not ((ROOT / path).exists() and mark):
        return (ROOT / path).exists()
    text = (ROOT / path).read_text(encoding="utf-8")
    if mark == "::":
        return re.search(rf"^ *(def|class) {part}\b", text, re.MULTILINE) is not None
    headings = re.findall(r"^#+ (.*)", text, re.MULTILINE)
    return part in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in headings]


@notes
def test_links_lead_somewhere(note):
    words = re.sub(r"\$`.*?`\$", "", note.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\(((?:\.\./|[\w-]+\.md|#)[^)]*)", words)
    places = [f"proofs_notes/{note.name * link.startswith('#')}{link}" for link in targets]
    assert [place for place in places if not exists(place)] == []


ROWS = {name: own for name, own in STATEMENTS.items() if own} | dict(catalogue())


@pytest.mark.parametrize("name", ROWS)
def test_a_row_of_the_table_names_code_and_tests_that_exist(name):
    row = ROWS[name]
    assert row.tests
    assert [place for place in (row.note, *row.code, *row.tests) if not exists(place)] == []


@pytest.mark.parametrize(
    "place", ["reference/game.py", "reference/games.py::accuracy", "proofs_notes/errata.md#e99"]
)
def test_a_dead_link_is_noticed(place):
    assert not exists(place)


@pytest.mark.parametrize("name", catalogue())
def test_theorem_appears_in_its_note(name):
    assert f"<!-- derivation: {name} -->" in (ROOT / catalogue()[name].note).read_text("utf-8")


def test_the_table_has_every_number_of_the_paper_once_and_in_order():
    last = {1: 1, 2: 7, 3: 9, 4: 8, 5: 8}
    table = (ROOT / "proofs_notes/README.md").read_text(encoding="utf-8")
    kinds = "Definition|Fact|Lemma|Theorem|Claim|Corollary"
    numbers = re.findall(rf"^\| (?:{kinds}) (\S+) \|", table, re.MULTILINE)
    assert numbers == [f"{part}.{i}" for part, end in last.items() for i in range(1, end + 1)]
    assert re.findall(r"^\| Figure (\d) \|", table, re.MULTILINE) == list("12345")


def test_a_wrong_constant_in_a_note_is_noticed_and_prose_is_kept():
    text = refreshed("Before.\n<!-- derivation: 3.9 -->\n<!-- end -->\nAfter.\n")
    assert text.startswith("Before.\n")
    assert text.endswith("<!-- end -->\nAfter.\n")
    assert "{40" in text
    assert refreshed(text.replace("{40", "{41")) == text


def test_a_region_without_an_end_never_swallows_prose():
    with pytest.raises(ValueError, match="<!-- end -->"):
        refreshed("<!-- derivation: 3.1 -->\nMy proof.\n<!-- derivation: 3.2 -->\n<!-- end -->\n")
