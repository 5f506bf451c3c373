"""The generated lists: the index of theorems, the table from the paper to the code, and the map."""

from collections.abc import Iterator

from adaproof.bounds import standing
from adaproof.bounds.catalogue import catalogue
from adaproof.bounds.notes.links import derivation_link, link, links, listed, note_link, rocq_links
from adaproof.bounds.notes.maps import families, family_title, invoked
from adaproof.bounds.sentences import typeset_sentence
from adaproof.bounds.statements import STATEMENTS, Statement
from adaproof.bounds.theorem import Theorem


def index() -> Iterator[str]:
    for family, theorems in families().items():
        yield f"### {family_title(family)}"
        yield "\n".join(map(_entry, theorems))


def _entry(theorem: Theorem) -> str:
    entry = f"- {note_link(theorem)}: {_title(theorem.title)}."
    if standing.formal_theorems(theorem):
        entry += " **Rocq.**"
    used = [*map(note_link, theorem.proof.used)]
    used += [f"{note_link(other)} (in prose)" for other in invoked(theorem)]
    return f"{entry} Uses {listed(used)}." if used else entry


def table() -> Iterator[str]:
    """Two columns, since more would not fit on a phone."""
    header = ["| Statement | Subject and links |", "|---|---|"]
    covering = {heading: theorem for theorem in catalogue().values() for heading in theorem.covers}
    rows = (_row(heading, own, covering.get(heading)) for heading, own in STATEMENTS.items())
    yield "\n".join([*header, *rows])


def _row(heading: str, own: Statement | None, theorem: Theorem | None) -> str:
    """A statement's `own` places, or else those of the derivation that covers it."""
    places = own or theorem
    if places is None:
        raise ValueError(f"no derivation covers {heading}")
    parts = {
        "Proof": places.note and link(places.note, "the note"),
        "Derivation": theorem and derivation_link(theorem),
        # A formal theorem says nothing of the claims inside the paper's proof of it.
        "Rocq": theorem and not own and rocq_links(theorem),
        "Code": links(places.code),
        "Tests": links(places.tests),
    }
    found = " ".join(f"{kind}: {where}." for kind, where in parts.items() if where)
    return f"| {heading} | {_title(places.title)}. {found} |"


def _title(text: str) -> str:
    return typeset_sentence(text, frame="$`{}`$")


def maps() -> Iterator[str]:
    for family in families():
        title = family_title(family)
        yield f"## {title}"
        yield f"![{title}: which theorem uses which, as the index says](map_{family}.svg)"
