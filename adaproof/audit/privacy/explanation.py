"""Explain a violation by the simplest event that still shows it, in words and in a plot.

The final test's runs are split: a third choose the event, and the rest test it. The verdict does
not rest on this.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten
from typing import Any

import numpy as np
from numpy.typing import NDArray

from adaproof._plots import new_figure
from adaproof._text import printable_line, wrap
from adaproof.audit.privacy.counts import Counts, PrivacyClaim, Sides
from adaproof.audit.privacy.event_search import FinalTest, Selection
from adaproof.audit.privacy.learners import MODULI, Runs
from adaproof.audit.privacy.output_events import OF_ONE_SLOT, SUMMARIES, Views, evaluate
from adaproof.audit.privacy.outputs import ABSENT, Floats, Outputs, join, whole_numbers

_MAX_CONDITIONS, _BEAM, _MAX_SLOTS, _MAX_LISTED, _MAX_BARS = 3, 12, 10, 12, 40
_MAX_EVENTS = _MAX_CONDITIONS + 4  # that `_simple_events` yields
_MAX_CHOOSING_RUNS = 60_000
_TAILS = 0.5 * 0.55 ** np.arange(14)
_WHOLE_NAMES = {
    "sum": "the sum of the items",
    "largest": "the largest item",
    "smallest": "the smallest item",
    "count of numbers": "the count of numbers",
    "count of distinct numbers": "the count of distinct numbers",
    "length": "the output's length",
    "lowest bit": "k, where 2^k is the lowest bit that is set in the output",
}
_TYPE_NAMES = {"nan": "is NaN", "inf": "is infinite", "-inf": "is minus infinity"}


@dataclass(frozen=True)
class Condition:
    """A view lies from `low` to `high`; or, if `among` is given, it is one of those."""

    text: str
    view: str
    low: float = -math.inf
    high: float = math.inf
    among: tuple[float, ...] = ()
    is_no_number: bool = False

    @property
    def is_exact(self) -> bool:
        """Whether it leaves nothing for an example to add."""
        return self.text.startswith("the output") and (bool(self.among) or self.low == self.high)

    def holds(self, views: Views) -> NDArray[np.bool_]:
        seen = views[self.view][:, 0]
        return np.isin(seen, self.among) if self.among else (self.low <= seen) & (seen <= self.high)


@dataclass(frozen=True, eq=False)
class Explanation:
    """An event that shows a violation: the `conditions` together or, if none do, the learnt one."""

    selection: Selection
    conditions: tuple[Condition, ...]
    counts: Counts
    views: Views
    sides: Sides
    """The input of each run in `views`."""

    @property
    def text(self) -> str:
        if self.conditions:
            return " and ".join(one.text for one in self.conditions)
        holds = self.holds()
        listed = _commonest(self.views, "whole", holds, _MAX_LISTED)
        if np.isin(self.views["whole"][holds], list(listed)).sum() <= holds.sum() / 2:
            return str(self.selection.event)
        shown = ", ".join(self.views.outputs.show(run) for run in listed.values())
        return f"the output is one of a learnt set, whose commonest members are {shown}"

    def holds(self) -> NDArray[np.bool_]:
        if not self.conditions:
            return self.selection.event.holds(self.views)
        return _all_hold(self.conditions, self.views)

    def describe(self) -> list[str]:
        (first, second), (of_first, of_second) = self.counts.hits, self.counts.runs
        event = f"Event: {self.text}"
        if self.counts.example and not (len(self.conditions) == 1 and self.conditions[0].is_exact):
            event += f" (one such output: {self.counts.example})"
        lines = [
            *self.selection.experiment.describe(),
            event,
            f"It happened in {first:,} of {of_first:,} fresh runs on the first, "
            f"and {second:,} of {of_second:,} on the second.",
        ]
        if _differ_by_rounding(self.views.outputs):
            lines.append("Some outputs differ only in their last digits: suspect the rounding.")
        return [f"  {line}" for line in lines]


def explain(selection: Selection, counts: Counts, claim: PrivacyClaim, error: float) -> Explanation:
    """The fewest conditions whose own test refutes the claim, at a share of `error`."""
    outputs = join([outputs for outputs, _ in counts.kept])
    sides = np.concatenate([sides for _, sides in counts.kept])
    split = min(len(sides) // 3, _MAX_CHOOSING_RUNS)
    unseen, unseen_sides = Views(outputs[split:]), sides[split:]
    test = FinalTest(len(unseen), claim.delta, error / _MAX_EVENTS)
    places = [np.flatnonzero(sides[:split] == side) for side in (0, 1)]
    alternating = np.array(list(zip(*places, strict=False)), np.intp).ravel()
    events = _simple_events(Runs(outputs[alternating]), selection, test) if len(alternating) else ()
    for likelier, conditions in events:
        found = Counts.of(_all_hold(conditions, unseen), unseen.outputs, unseen_sides, tossed=True)
        if found.judge(likelier, claim, test.error, selection.experiment.distance).violation:
            selection = replace(selection, likelier=likelier)
            return Explanation(selection, conditions, found, unseen, unseen_sides)
    return Explanation(selection, (), counts, Views(outputs), sides)


def _all_hold(conditions: Sequence[Condition], views: Views) -> NDArray[np.bool_]:
    return np.asarray(np.all([one.holds(views) for one in conditions], axis=0))


def _simple_events(
    runs: Runs, selection: Selection, test: FinalTest
) -> Iterator[tuple[int, tuple[Condition, ...]]]:
    """Events with the input that each favours, the simplest first.

    They are: an item that is no number, on either input; one condition that needs no remainder;
    by beam search, the best conjunction of each size; and a list of outputs.
    """
    learnt, likelier = selection.event, selection.likelier
    conditions = list(_conditions(runs, any("bit" in term.view for term in learnt.score)))
    masks = np.array([one.holds(runs) for one in conditions], np.float32).reshape(-1, len(runs))

    def predict(within: Any, side: int) -> Floats:
        hits = [(within * (runs.second == one)) @ masks.T for one in (side, 1 - side)]
        return test.predict(np.array(hits, float), len(runs))

    odd = [at for at, one in enumerate(conditions) if one.is_no_number]
    plain = [at for at, one in enumerate(conditions) if " mod " not in one.text]
    for side, among in ((likelier, odd), (1 - likelier, odd), (likelier, plain)):
        if among:
            yield side, (conditions[among[np.argmax(predict(np.float32(1), side)[among])]],)
    beam: list[tuple[int, ...]] = [()]
    for _ in range(_MAX_CONDITIONS if conditions else 0):
        predicted = predict(np.array([masks[list(old)].prod(axis=0) for old in beam]), likelier)
        best = np.argsort(-predicted, axis=None, kind="stable")[:_BEAM]
        rows, columns = np.unravel_index(best, predicted.shape)
        beam = [tuple(sorted({*beam[row], new})) for row, new in zip(rows, columns, strict=True)]
        yield likelier, tuple(conditions[place] for place in beam[0])
    if listed := _commonest(runs, "whole", learnt.holds(runs), 1000):
        shown = [runs.outputs.show(run) for run in listed.values()]
        more = f" and {len(shown) - _MAX_LISTED} rarer ones" if len(shown) > _MAX_LISTED else ""
        text = f"the output is one of {', '.join(shown[:_MAX_LISTED])}{more}"
        yield likelier, (Condition(text, "whole", among=tuple(listed)),)


def _commonest(runs: Views, view: str, among: Any, limit: int) -> dict[float, int]:
    """The values that a view takes repeatedly among some runs, each with a run that has it."""
    places = np.flatnonzero(among & ~np.isnan(runs[view][:, 0]))
    values, first, times = np.unique(runs[view][places, 0], return_index=True, return_counts=True)
    order = np.argsort(-times, kind="stable")[:limit]
    return {float(values[at]): int(places[first[at]]) for at in order if times[at] > 2}


def _conditions(runs: Runs, low_bits: bool) -> Iterator[Condition]:
    """Every single condition to try. Of equally good ones, the first is the clearest."""
    outputs = runs.outputs
    if low_bits:
        subject = "the output" if outputs.width == 1 else "some item"
        for place in _commonest(runs, "lowest bit", True, 64):
            grid = f"a multiple of 2^{place + 1:g}"
            yield Condition(f"{subject} is not {grid}", "lowest bit", high=place)
            yield Condition(f"every number in the output is {grid}", "lowest bit", low=place + 1)
    for slot in sorted(runs.informative_slots[:_MAX_SLOTS]):
        name = "the output" if outputs.width == 1 else f"item {slot}"
        for code, run in _commonest(runs, f"kind[{slot}]", True, _MAX_LISTED).items():
            text = _type_text(name, outputs, run, slot)
            odd = bool(np.isnan(outputs.values[run, slot]))
            yield Condition(text, f"kind[{slot}]", among=(code,), is_no_number=odd)
        if outputs.width == 1 and outputs.show(0) in ("True", "False"):
            continue  # the whole output names it better than 0 and 1 do
        yield from _bit_conditions(runs, f"value[{slot}]", name)
        yield from _number_conditions(runs, f"value[{slot}]", name)
    if outputs.width > 1:
        for view in ("length", *SUMMARIES):
            yield from _number_conditions(runs, view, _WHOLE_NAMES[view])
    for form, run in _commonest(runs, "whole", True, 4 * _MAX_LISTED).items():
        yield Condition(f"the output is {outputs.show(run)}", "whole", among=(form,))


def _type_text(name: str, outputs: Outputs, run: int, slot: int) -> str:
    if (code := int(outputs.kinds[run, slot])) == ABSENT:
        return f"{name} is absent"
    label = printable_line(outputs.labels[code])[:80]
    if label.startswith("raises "):
        return f"the target {label}" + (f", at {name}" if outputs.width > 1 else "")
    if np.isnan(outputs.values[run, slot]):
        return f"{name} {_TYPE_NAMES.get(label, f'is {label}')}"
    return f"{name} is a number of type {label}"


def _number_conditions(runs: Runs, view: str, name: str) -> Iterator[Condition]:
    seen = runs[view][np.isfinite(runs[view])]
    if not len(seen):
        return
    for value in _commonest(runs, view, True, _MAX_LISTED):
        yield Condition(f"{name} is {_number(value)}", view, value, value)
    points = np.quantile(seen, [*_TAILS, *(1 - _TAILS)], method="nearest")
    points = np.unique(points.clip(-1e300, 1e300))  # the largest floats cannot be rounded
    if len(points) > 1:  # round each threshold, but by far less than the gap to the next
        gaps = np.diff(points)
        digits = 1 - np.floor(np.log10(np.minimum([*gaps, gaps[-1]], [gaps[0], *gaps])))
        for point in map(round, points.tolist(), digits.astype(int).tolist()):
            yield Condition(f"{name} is at least {_number(point)}", view, low=point)
            yield Condition(f"{name} is at most {_number(point)}", view, high=point)


def _bit_conditions(runs: Runs, view: str, name: str) -> Iterator[Condition]:
    seen = runs[view][np.isfinite(runs[view])]
    if len(np.unique(seen)) <= len(MODULI) or not whole_numbers(seen):
        return
    top = int(np.abs(seen).max()).bit_length() - 1
    if seen.min() >= 0 and top % 8 == 7 and top < 64:
        yield Condition(f"the top bit of {name}, bit {top}, is set", view, low=2.0**top)
    for modulus in MODULI:
        for rest in range(modulus):
            text = f"{name} mod {modulus} is {rest}"
            text = f"{name} is {'odd' if rest else 'even'}" if modulus == 2 else text
            yield Condition(text, f"{view} mod {modulus}", rest, rest)


def _number(value: float) -> str:
    return repr(value).removesuffix(".0")


def _differ_by_rounding(outputs: Outputs) -> bool:
    """Whether many of the few values that are seen have a twin that is almost equal."""
    values = np.unique(outputs.values[:10_000, 0])
    values = values[np.abs(values) < 1e300]
    twins = np.diff(values) < 1e-13 * np.abs(values[1:])
    return bool(not whole_numbers(values) and twins.sum() > len(values) / 20)


def draw(panels: Sequence[tuple[str, Explanation]]) -> Any:
    """For each finding, the distribution on each input of what its event reads."""
    figure = new_figure(8, 4.2 * len(panels))
    from matplotlib import rc_context

    with rc_context({"text.parse_math": False, "text.usetex": False}):  # outputs stay text
        for (title, explanation), axes in zip(
            panels, figure.subplots(len(panels), squeeze=False).flat, strict=True
        ):
            _draw_panel(axes, explanation)
            inputs = printable_line(explanation.selection.experiment.describe()[0])
            lines = title, inputs, f"Event: {explanation.text}"
            text = "\n".join(wrap(shorten(line, 170), width=95) for line in lines)
            axes.set_title(text, loc="left", fontsize="medium")
        handles = axes.get_legend_handles_labels()
        figure.legend(
            *handles, loc="outside lower center", ncols=4, frameon=False, fontsize="small"
        )
    return figure


def _draw_panel(axes: Any, explanation: Explanation) -> None:
    sides, holds = explanation.sides, explanation.holds()
    name, cells, places, labels = _cells(explanation)
    if labels is None:
        widths, centres = np.diff(places), (places[1:] + places[:-1]) / 2
    else:
        widths, centres = np.ones(len(labels)), places
        axes.set_xticks(places, labels, rotation=45 if max(map(len, labels)) > 4 else 0)
    shown = cells >= 0
    for side, label in enumerate(("first input", "second input")):
        mine, style = shown & (sides == side), {"color": f"C{side}"}
        shares = [
            np.bincount(cells[runs], minlength=len(centres)) / max((sides == side).sum(), 1)
            for runs in (mine, mine & holds)
        ]
        bars = {"x": centres + (side - 0.5) * 0.42 * widths, "width": 0.42 * widths, **style}
        axes.bar(height=shares[0], alpha=0.3, label=label, **bars)
        axes.bar(height=shares[1], label=f"{label}, in the event", **bars)
    axes.set(xlabel=name, ylabel="share of runs")


def _cells(explanation: Explanation) -> tuple[str, NDArray[np.intp], Floats, list[str] | None]:
    """The axis's name, each run's cell (-1 for none), and the cells' edges or places and labels."""
    views, event = explanation.views, explanation.selection.event
    outputs = views.outputs
    view = explanation.conditions[-1].view if explanation.conditions else None
    slot = OF_ONE_SLOT.fullmatch(view or "")
    if view is None:
        name, seen = "the learnt score", evaluate(event.score, views)
    elif slot:
        name = "the output" if outputs.width == 1 else f"item {slot[2]}"
        numeric = slot[1] == "value"
        seen = views[f"value[{slot[2]}]" if numeric else view][:, 0]
    else:
        name, seen = _WHOLE_NAMES.get(view, "the output"), views[view][:, 0]

    if view == "whole" or (slot and slot[1] == "kind"):
        common = Counter(seen[explanation.holds()].tolist()).most_common(_MAX_LISTED // 2)
        common += Counter(seen.tolist()).most_common(_MAX_LISTED)
        forms = list(dict.fromkeys(form for form, _ in common))[:_MAX_LISTED]
        cells, labels = np.full(len(seen), -1), []
        for place, form in enumerate(forms):
            cells[seen == form], run = place, int(np.argmax(seen == form))
            label = outputs.labels.get(int(form), "absent") if slot else outputs.show(run)
            labels.append(printable_line(label)[:30])
        return name, cells, np.arange(len(forms), dtype=float), labels

    known = seen[np.abs(seen) < 1e300]
    low, high = np.quantile(known, [0.002, 0.998], method="nearest") if len(known) else (0, 0)
    if whole_numbers(known) and high - low < 2 * _MAX_BARS and abs(low) < 2**50:
        edges = np.arange(low - 0.5, high + 1)
    else:
        margin = max(high - low, abs(low) * 1e-9, 1e-300) / 100
        edges = np.linspace(low - margin, high + margin, _MAX_BARS + 1)
    cells = np.where(np.isnan(seen), -1, np.digitize(seen, edges[1:-1]))  # the ends take the tails
    return name, cells, edges, None
