"""Hypothesis strategies for adversaries."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from adaproof.errors import require_extra
from adaproof.testing import grammar
from adaproof.testing.moves import MOST_TIMES, Move
from adaproof.testing.pairs import Neighbours
from adaproof.testing.plain_data import require_number
from adaproof.testing.program import Program, require_kind

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

SMALL_DOMAINS = (2, 4, 8)


def programs(
    *, queries: int, kind: str = "statistical", domains: Sequence[int] | None = None
) -> "SearchStrategy[Program]":
    """Analysts for a budget of `queries`, each with a population on one of the `domains`."""
    require_extra("testing", "hypothesis")
    from hypothesis import strategies as st

    require_number("queries", queries, 1, MOST_TIMES, whole=True)
    require_kind(kind)

    @st.composite
    def moves(draw: Any) -> Move:
        return grammar.choose_move(lambda options: draw(st.sampled_from(options)), queries)

    return st.builds(
        Program,
        domain=st.sampled_from(grammar.domains(queries) if domains is None else domains),
        moves=st.lists(moves(), min_size=1, max_size=grammar.MOST_MOVES),
        skew=st.sampled_from(grammar.SKEWS),
        kind=st.just(kind),
    )


def neighbours(
    *, queries: int, kind: str = "statistical", domains: Sequence[int] = SMALL_DOMAINS
) -> "SearchStrategy[Neighbours]":
    """Analysts, each with two samples that differ by replacing one row."""
    analysts = programs(queries=queries, kind=kind, domains=domains)
    from hypothesis import strategies as st

    @st.composite
    def pairs(draw: Any) -> Neighbours:
        program = draw(analysts)
        rows = st.sampled_from(range(program.domain))
        old = draw(rows)
        new = (old + draw(st.sampled_from(range(1, program.domain)))) % program.domain
        others = draw(st.lists(rows, min_size=1, max_size=4))
        return Neighbours(program, old, new, others, last=draw(st.booleans()))

    return pairs()
