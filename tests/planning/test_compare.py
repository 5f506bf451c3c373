from fractions import Fraction

import pytest

from adaproof.catalogue import read_kind
from adaproof.planning.candidate import Candidate, TunedOracle
from adaproof.planning.problem import Problem
from adaproof.planning.solve import Comparison
from adaproof.planning.spec import QuerySpec

SPEC = QuerySpec(read_kind(), Fraction(1, 20))


def candidate(name, constant, asked, *, slow):
    """It needs constant * k / alpha rows, and notes in `asked` each tuned that it makes."""

    def tune(alpha, k):
        asked.append((alpha, k))
        rows = constant * k / alpha
        return TunedOracle(float(rows), lambda n: n >= rows, lambda n: {"rows": n})

    return Candidate(name, name, tune, slow=slow)


@pytest.mark.parametrize(("alpha", "k"), [(None, 1000), (Fraction(1, 10), None)])
@pytest.mark.parametrize(("constant", "winner"), [(999, "slow"), (1001, "quick"), (2000, "quick")])
def test_a_slow_route_is_solved_only_if_it_comes_near(alpha, k, constant, winner):
    asked = []
    candidates = [
        candidate("quick", 1000, [], slow=False),
        candidate("slow", constant, asked, slow=True),
    ]
    assert Comparison(Problem(SPEC, 10**8, alpha, k)).best(candidates).method == winner
    assert (len(asked) == 1) == (constant == 2000)
