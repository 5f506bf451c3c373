"""Hypothesis strategies for adversaries."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from adaproof._checks import read_choice, read_count
from adaproof.attacks import programs as grammar
from adaproof.attacks.moves import MAX_TIMES, Move
from adaproof.attacks.programs import Program
from adaproof.attacks.query_kinds import KINDS
from adaproof.errors import require_extra
from adaproof.testing.leaks import Neighbours

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

SMALL_DOMAINS = (2, 4, 8)


def programs(
    *, queries: int, kind: str = "statistical", domains: Sequence[int] | None = None
) -> "SearchStrategy[Program]":
    """A strategy for analysts, each with the population that it attacks.

    Parameters
    ----------
    queries, kind
        The budget, and "statistical", "sensitive" or "minimization".
    domains
        The sizes that a population may have. By default, powers of 2 up to 48 times the budget.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(programs(queries=8, domains=[256]), lambda program: True).domain
    256
    """
    require_extra("testing", "hypothesis")
    from hypothesis import strategies as st

    queries = read_count(queries, "queries", most=MAX_TIMES)
    kind = read_choice(kind, "kind", KINDS)

    @st.composite
    def moves(draw: Any) -> Move:
        return grammar.choose_move(lambda options: draw(st.sampled_from(options)), queries)

    return st.builds(
        Program,
        domain=st.sampled_from(grammar.domains(queries) if domains is None else domains),
        moves=st.lists(moves(), min_size=1, max_size=grammar.MAX_MOVES),
        skew=st.sampled_from(grammar.SKEWS),
        kind=st.just(kind),
    )


def neighbours(
    *, queries: int, kind: str = "statistical", domains: Sequence[int] = SMALL_DOMAINS
) -> "SearchStrategy[Neighbours]":
    """As `programs`, with the same parameters, but each analyst has two neighbouring samples.

    Examples
    --------
    >>> from hypothesis import find
    >>> find(neighbours(queries=2), lambda pair: True).old
    0
    """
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
