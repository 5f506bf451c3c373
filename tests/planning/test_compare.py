from fractions import Fraction

import pytest

from adaproof.planning.compare import Comparison
from adaproof.planning.goal import read_goal
from adaproof.planning.route import Design, Route
from adaproof.planning.solve import Problem

GOAL = read_goal(None, Fraction(1, 20), None, None)


def route(name, constant, asked, *, slow):
    """It needs constant * k / alpha rows, and notes in `asked` each design that it makes."""

    def design(alpha, k):
        asked.append((alpha, k))
        rows = constant * k / alpha
        return Design(float(rows), lambda n: n >= rows, lambda n: {"rows": n})

    return Route(name, name, "", "", design, slow=slow)


@pytest.mark.parametrize(("alpha", "k"), [(None, 1000), (Fraction(1, 10), None)])
@pytest.mark.parametrize(("constant", "winner"), [(999, "slow"), (1001, "quick"), (2000, "quick")])
def test_a_slow_route_is_solved_only_if_it_comes_near(alpha, k, constant, winner):
    asked = []
    routes = [route("quick", 1000, [], slow=False), route("slow", constant, asked, slow=True)]
    assert Comparison(Problem(GOAL, 10**8, alpha, k)).best(routes).route.method == winner
    assert (len(asked) == 1) == (constant == 2000)
