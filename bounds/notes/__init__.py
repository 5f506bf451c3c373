"""Write the generated parts of `proofs_notes/`: `python -m adaproof.bounds.notes [NOTE.md ...]`.

Only the text from a marker to the next `<!-- end -->` is rewritten. `<!-- derivation: NAME -->`
takes a theorem's statement and says how it is checked. `<!-- steps -->`, which is added if it is
missing, takes the steps of the note's theorems. `<!-- index -->`, `<!-- table -->` and
`<!-- map -->` take the lists of theorems, and the pictures of their uses.
"""

import re

from adaproof.bounds.catalogue import find
from adaproof.bounds.notes import lists
from adaproof.bounds.notes.note import Note

_MARKER = r"<!-- (?:derivation: (?P<name>\S+)|(?P<list>steps|index|table|map)) -->"
_REGION = re.compile(rf"^({_MARKER})\n(?:(?!<!-- ).*\n)*<!-- end -->$", re.MULTILINE)


def refreshed(text: str) -> str:
    """The text of a note, with every marked region as the derivations now have it."""
    theorems = [find(name) for name in re.findall(r"<!-- derivation: (\S+) -->", text)]
    if theorems and "<!-- steps -->" not in text:
        text += "\n<!-- steps -->\n<!-- end -->\n"
    note = Note(theorems)
    writers = {"steps": note.steps, "index": lists.index, "table": lists.table, "map": lists.maps}

    def region(match: re.Match[str]) -> str:
        blocks = note.statement(find(match["name"])) if match["name"] else writers[match["list"]]()
        return "\n\n".join([match[1], *blocks, "<!-- end -->"])

    written, regions = _REGION.subn(region, text)
    if regions != len(re.findall(r"<!-- (?!end)", text)):
        raise ValueError("each marker needs a line of its own, and a later line <!-- end -->")
    return written
