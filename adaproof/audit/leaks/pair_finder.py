"""Propose pairs: stock ones, those at the edges and at thresholds, and some that are learnt."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from adaproof.audit.leaks.outputs import Floats, Outputs, join
from adaproof.audit.leaks.pairs import ALL, REPLACE, Domain, Pair
from adaproof.audit.leaks.sampling import Sampler
from adaproof.audit.leaks.transitions import find_transitions
from adaproof.audit.leaks.views import Views

_DEFAULT_LEVELS: Domain = (0, 1000)
_PROPOSALS = 3
_SWAY = 0.7  # times the stretch


class PairFinder:
    """Proposes pairs of a given length, starting with those most often useful."""

    def __init__(self, length: int, neighbours: str, domain: Domain | None) -> None:
        limits: Domain = domain or _DEFAULT_LEVELS
        self.low, self.high = limits
        self._length, self._blank = length, Pair(((), ()), neighbours, domain)
        self._centre = float(np.clip(1, self.low, self.high))
        self._every = neighbours == ALL and length > 1
        self._reach = self.high - self.low if neighbours == REPLACE else 1

    def at(self, level: float, step: Floats | None = None) -> Pair:
        """All coordinates at `level`, and the same moved by `step`, turned to fit the domain."""
        if step is None:
            step = np.ones(self._length) if self._every else self._unit(0)
        step = self._reach * step
        first = np.clip(np.full(self._length, float(level)), self.low, self.high)
        first = np.clip(np.clip(first + step, self.low, self.high) - step, self.low, self.high)
        return self._blank.between(first, np.clip(first + step, self.low, self.high))

    def openings(self) -> list[Pair]:
        return [self.at(level) for level in (self._centre, self.low, self.high)]

    def find(self, sampler: Sampler, stretch: int) -> list[Pair]:
        origin, top = self.low, int(self.high - self.low)
        grid = sorted({0, top, *(min(point, top) for point in (1, 3, 10, 30, 100, 300))})
        points = find_transitions(
            sampler, lambda point: self.at(origin + point), grid, sampler.calls // 40
        )
        learnt = self._learn_steps(sampler, stretch)
        steps = [*self._stock_steps()]
        pairs = [self.at(self._centre), *(self.at(origin + point) for point in points)]
        pairs += [self.at(self._centre, step) for step in [*learnt, *steps]]
        # The edges, and halves, which some roundings send 2 apart.
        pairs += [self.at(level) for level in (self.low, self.high, self._centre + 0.5)]
        if self._every:
            pairs += [self.at(origin + point, step) for point in points for step in steps[2:6]]
        return list(dict.fromkeys(pairs))

    def _unit(self, place: int) -> Floats:
        return np.eye(1, self._length, place % self._length).ravel()

    def _stock_steps(self) -> Iterator[Floats]:
        yield from (self._unit(0), self._unit(-1))
        if not self._every:
            yield from (self._unit(place) for place in range(1, min(self._length, 4)))
            return
        places = np.arange(self._length)
        for rising in (places == 0, places < self._length // 2, places == self._length - 1):
            yield np.where(rising, 1.0, -1.0)
        yield np.where(places % 2, -1.0, 1.0)

    def _learn_steps(self, sampler: Sampler, stretch: int) -> list[Floats]:
        """Move all coordinates at random, and see which way each one sways some plain events."""
        corners = 2 * min(max(16, 2 * self._length), 256)
        calls = min(sampler.calls // 20, 2_000_000 // sampler.width)
        if self._length == 1 or (each := calls // corners) < 1:
            return []
        half = sampler.runner.rng.choice([-1.0, 1.0], (corners // 2, self._length))
        signs = np.concatenate([half, -half])
        low, high = self._blank.domain or (-np.inf, np.inf)
        inputs = np.clip(self._centre + max(1, round(_SWAY * stretch)) * signs, low, high)
        drawn = sampler.draw_first([self._blank.between(one, one) for one in inputs], each)
        hits = np.array(
            [event.reshape(corners, each).sum(axis=1) for event in _plain_events(drawn)]
        )
        totals = hits.sum(axis=1, keepdims=True)
        centred = hits - totals / corners
        if corners >= 4 * self._length:  # enough to tell the coordinates apart exactly
            slopes = corners * np.linalg.lstsq(signs, centred.T)[0].T
        else:
            slopes = centred @ signs
        # How surely each coordinate sways each event's logarithm, net of chance.
        strengths = (np.abs(slopes) - np.sqrt(totals)) / (totals + 30)
        merits = strengths.sum(axis=1) if self._every else strengths.max(axis=1)
        steps: dict[tuple[float, ...], Floats] = {}
        for event in np.argsort(-merits, kind="stable"):
            step = np.where(slopes[event] < 0, -1.0, 1.0)
            step = step * step[0] if self._every else self._unit(int(np.argmax(strengths[event])))
            steps.setdefault(tuple(step), step)
        return list(steps.values())[:_PROPOSALS]


def _plain_events(drawn: Sequence[Outputs]) -> Iterator[Any]:
    views = Views(join(drawn))
    for name in ("whole", "pattern"):
        forms, counts = np.unique(views[name], return_counts=True)
        yield from (views[name] == form for form in forms[np.argsort(-counts)[:32]])
    slots = [f"value[{slot}]" for slot in range(min(views.outputs.width, 1000))]
    for name in ("sum", "largest", "smallest", *slots):
        seen = views[name]
        if (known := seen[np.isfinite(seen)]).size:
            low, high = np.quantile(known, [0.25, 0.75], method="nearest")
            yield from (seen <= low, seen >= high)
