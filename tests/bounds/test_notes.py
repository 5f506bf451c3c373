"""The notes say what the derivations say, claim no more, and lead where they point."""

import re
from pathlib import Path

import pytest

import adaproof
from adaproof.bounds import standing
from adaproof.bounds.catalogue import catalogue, find
from adaproof.bounds.notes import refreshed
from adaproof.bounds.notes.maps import invoked, pictures
from adaproof.bounds.rocq import formulas
from adaproof.bounds.statements import STATEMENTS

ROOT = Path(__file__).parents[2]
NOTES = {path.name: path.read_text("utf-8") for path in sorted(ROOT.glob("proofs_notes/*.md"))}
LISTS = {"README.md", "errata.md", "map.md", "paper_to_code.md"}


def written(*names):
    return refreshed("".join(f"<!-- derivation: {name} -->\n<!-- end -->\n" for name in names))


@pytest.mark.slow
def test_no_note_or_map_has_drifted():
    drifted = [name for name, text in NOTES.items() if text != refreshed(text)]
    maps = {path.name: path.read_text("utf-8") for path in ROOT.glob("proofs_notes/*.svg")}
    assert (drifted, maps) == ([], pictures()), "run: python -m adaproof.bounds.notes"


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


def test_links_lead_somewhere():
    places = [
        f"proofs_notes/{name * link.startswith('#')}{link}"
        for name, text in NOTES.items()
        for link in re.findall(r"\]\(((?:\.\./|[\w-]+\.(?:md|svg)|#)[^)]*)", text)
    ]
    assert [place for place in dict.fromkeys(places) if not exists(place)] == []


def test_every_row_of_the_table_names_code_and_tests_that_exist():
    rows = {name: own for name, own in STATEMENTS.items() if own} | dict(catalogue())
    assert [name for name, row in rows.items() if not row.tests] == []
    places = {place for row in rows.values() for place in (row.note, *row.code, *row.tests)}
    assert [place for place in places if not exists(place)] == []


@pytest.mark.parametrize(
    "place", ["reference/game.py", "reference/games.py::accuracy", "proofs_notes/errata.md#e9"]
)
def test_a_dead_link_is_noticed(place):
    assert not exists(place)


def test_a_link_to_an_erratum_names_its_heading():
    files = [*ROOT.glob("proofs_notes/*.md"), *ROOT.glob("docs/*.md")]
    files += ROOT.glob("adaproof/lessons/course/*.py")
    link = r"\[(?:[Ee]rratum\s+)?E(\d+)\]\(([^)]*)\)"
    found = [match for path in files for match in re.findall(link, path.read_text("utf-8"))]
    assert len(found) > 20
    assert [target for number, target in found if f"#e{number}-" not in target] == []


def test_every_theorem_is_in_its_note_and_every_note_in_the_index():
    homeless = [
        name
        for name, theorem in catalogue().items()
        if f"<!-- derivation: {name} -->" not in NOTES[Path(theorem.note).name]
    ]
    unlisted = {name for name in NOTES if f"]({name})" not in NOTES["README.md"]}
    assert (homeless, unlisted) == ([], {"README.md"})


def test_every_note_opens_with_its_claim_and_its_idea():
    opening = r"# .*\n\n\*\*Claim\.\*\* (?:(?!## |<!-- ).*\n)+\*\*Idea\.\*\* "
    assert {name for name, text in NOTES.items() if not re.match(opening, text)} == LISTS


def test_the_table_has_every_number_of_the_paper_once_and_in_order():
    last = {1: 1, 2: 7, 3: 9, 4: 8, 5: 8}
    table = NOTES["paper_to_code.md"]
    kinds = "Definition|Fact|Lemma|Theorem|Claim|Corollary"
    numbers = re.findall(rf"^\| (?:{kinds}) (\S+) \|", table, re.MULTILINE)
    assert numbers == [f"{part}.{i}" for part, end in last.items() for i in range(1, end + 1)]
    assert re.findall(r"^\| Figure (\d) \|", table, re.MULTILINE) == list("12345")


def test_a_note_says_what_each_checker_answers_for():
    text = written("3.7")
    assert "`bounded_censor_sound` in [`Censor.v`](../rocq/Censor.v)." in text
    assert r"It leaves out $`N_\text{paper}`$." in text
    assert "**By the kernel:** the algebra of [steps 3, 4, 9 and 11 to 16](#steps)." in text
    assert "**In prose:** [steps 5 to 8](#steps)." in text
    assert r"**By no machine:** the formula for $`N_\text{paper}`$ and $`N`$" in text
    assert "**Cited:** [step 8](#steps), from Hoeffding" in written("auc")


def test_a_note_claims_rocq_only_while_the_tag_is_there(monkeypatch):
    assert "`transfer_on_average` in" in written("3.2")
    untagged = {name: found for name, found in formulas.formal_theorems().items() if name != "3.2"}
    monkeypatch.setattr(formulas, "formal_theorems", lambda: untagged)
    assert not standing.formal_theorems(find("3.2"))
    assert "**In Rocq:** no theorem states this." in written("3.2")


def test_every_rocq_theorem_that_a_note_links_to_is_there():
    link = r"\[`(\w+)`\]\(\.\./(rocq/\w+\.v)\)"
    named = [match for text in NOTES.values() for match in re.findall(link, text)]
    sources = {file: (ROOT / file).read_text("utf-8") for _, file in named}
    assert named
    assert [name for name, file in named if f"Theorem {name} " not in sources[file]] == []


def test_the_map_has_an_arrow_for_each_use():
    uses = sum(len(each.proof.used) + len(invoked(each)) for each in catalogue().values())
    assert "".join(pictures().values()).count("l-6 -3v6z") == uses
    assert [other.name for other in invoked(find("3.2"))] == ["2.7"]
    assert re.search(r"\n- \[Theorem 3\.9\].* Uses \[Theorem 3\.2\]", NOTES["README.md"])


@pytest.mark.slow
def test_the_shape_of_the_gaussian_bound_has_its_stated_factors():
    rows = re.search(
        r"\| \$`\\mu`\$ \|(.*)\|\n.*\n\| \$`b`\$ \|(.*)\|", NOTES["tail_monitor_oracles.md"]
    )
    for mu, factor in zip(*(row.split("|") for row in rows.groups()), strict=True):
        bias = adaproof.derive("tail-monitor-gdp", mu=mu.strip(), beta=0.05, sample_cvar=0)
        assert bias.values["alpha"] / float(mu) == pytest.approx(float(factor), abs=5e-4)


def test_a_wrong_constant_in_a_note_is_noticed_and_prose_is_kept():
    text = refreshed("Before.\n<!-- derivation: 3.9 -->\n<!-- end -->\nAfter.\n")
    assert text.startswith("Before.\n")
    assert "<!-- end -->\nAfter.\n" in text
    assert "(40 " in text
    assert refreshed(text.replace("(40 ", "(41 ")) == text


def test_a_region_without_an_end_never_swallows_prose():
    with pytest.raises(ValueError, match="<!-- end -->"):
        refreshed("<!-- derivation: 3.1 -->\nMy proof.\n<!-- derivation: 3.2 -->\n<!-- end -->\n")
