"""Solve every route, and certify only those that the report will show."""

import math
from collections.abc import Callable, Iterable
from functools import cache

from adaproof.planning.route import Route
from adaproof.planning.solve import Problem, Solution, certify, guess, may_reach


class Comparison:
    """The routes' guesses and certified solutions for one problem, each computed once."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._guess: Callable[[Route], float] = cache(self._guess_for)
        self._hope: Callable[[Route], float] = cache(self._hope_for)
        self._solution: Callable[[Route], Solution | None] = cache(self._solution_for)

    def best(self, routes: Iterable[Route], *, rivals: Iterable[Route] = ()) -> Solution | None:
        """The best certified solution. Exact tails are skipped if they cannot beat `rivals`."""
        routes = list(routes)
        own_bar, bar = self._bar(routes), self._bar([*routes, *rivals])
        hopeful = [
            route
            for route in routes
            if self._hope(route) <= bar
            and (not route.slow or may_reach(route.estimate, self.problem, own_bar))
        ]
        hopeful.sort(key=lambda route: (self._guess(route), not route.published))
        return next(filter(None, map(self._solution, hopeful)), None)

    def _bar(self, routes: list[Route]) -> float:
        quick = (route for route in routes if route.at_least is None and not route.slow)
        return min(map(self._guess, quick), default=math.inf)

    def _hope_for(self, route: Route) -> float:
        return -math.inf if route.at_least is None else guess(route.at_least, self.problem)

    def _guess_for(self, route: Route) -> float:
        return guess(route.estimate, self.problem)

    def _solution_for(self, route: Route) -> Solution | None:
        return certify(route, self.problem, self._guess(route))
