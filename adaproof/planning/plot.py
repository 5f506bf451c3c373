"""The planner's plots: every method for one plan, and the scenarios of a table."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from adaproof._plots import new_figure
from adaproof._text import format_confidence, format_number, pluralize, wrap
from adaproof.catalogue import MAX_QUERIES, METHODS, OWN_METHODS
from adaproof.planning.certified import CertifiedPlan
from adaproof.planning.methods import candidates_for
from adaproof.planning.problem import Problem
from adaproof.planning.solve import Comparison
from adaproof.planning.spec import QuerySpec

_POINTS = 13
_LINE_STYLES = ("-", "--", ":", "-.")
_MAX_LINES = 10 * len(_LINE_STYLES)


def rows_against_queries(plan: CertifiedPlan) -> Any:
    """Every marked point is certified. The lines between them only guide the eye."""
    spec = replace(plan.spec, noise=None)
    if spec.whole_sample:
        raise ValueError("a sensitivity holds at one number of rows: give delta_n to plot others")
    figure = new_figure()
    axes = figure.subplots()
    for method, points in _curves(plan, spec).items():
        own = method in OWN_METHODS
        label = f"{method} (ours, not peer reviewed)" if own else method
        number = list(METHODS).index(method)
        marker = "." if number < 10 else "x"  # the colours repeat after ten
        style = {"color": f"C{number}", "linestyle": "--" if own else "-", "marker": marker}
        axes.loglog(*zip(*points, strict=True), label=label, **style)
    axes.loglog([float(plan.k)], [_rows(spec, plan.n)], "k*", markersize=12, label="this plan")
    level = "mean error" if spec.mean_error else f"{format_confidence(1 - spec.beta)} confidence"
    power = f", {format_confidence(spec.power)} power" if spec.power else ""
    rounds = f", {pluralize(spec.rounds, 'round')}" if spec.rounds else ""
    axes.set_title(f"Rows needed for {spec.describe_target(plan.target)}, {level}{power}{rounds}")
    axes.set(xlabel="adaptive queries", ylabel=spec.kind.size_label)
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False, fontsize="small")
    return figure


def _curves(plan: CertifiedPlan, spec: QuerySpec) -> dict[str, list[tuple[float, float]]]:
    candidates = plan.problem.selection.compared(candidates_for(spec))
    max_k = min(max(1000 * plan.k, 10**4), MAX_QUERIES)
    curves: dict[str, list[tuple[float, float]]] = {}
    for k in sorted({plan.k, *map(round, np.geomspace(1, max_k, _POINTS).tolist())}):
        comparison = Comparison(Problem(spec, None, plan.target, k))
        for method, best in comparison.best_by_method(candidates).items():
            if best:
                curves.setdefault(method, []).append((float(k), _rows(spec, best.n)))
    return curves


def _rows(spec: QuerySpec, n: int) -> float:
    return float(n if spec.subgroups is None else spec.subgroups.total_rows(n))


def scenario_lines(
    records: Sequence[Mapping[str, Any]], varied: Sequence[str], result: str, title: str
) -> Any:
    """`result` against the varied argument with the most values, with a line for the others'."""
    across = max(varied, key=lambda name: len({record[name] for record in records}))
    others = [name for name in varied if name != across]
    drawn = [record for record in records if record["feasible"]]
    lines: dict[str, list[Mapping[str, Any]]] = {}
    for record in sorted(drawn, key=lambda record: record[across]):
        label = ", ".join(f"{cell_text(name)} {cell_text(record[name])}" for name in others)
        lines.setdefault(label, []).append(record)
    if len(lines) > _MAX_LINES:
        raise ValueError(f"a plot has at most {_MAX_LINES} lines: shorten the lists")

    figure = new_figure()
    axes = figure.subplots()
    for number, (label, line) in enumerate(lines.items()):
        x, y = (_coordinates(line, name) for name in (across, result))
        colour = f"C{number}"
        axes.plot(x, y, label=label, color=colour, linestyle=_LINE_STYLES[number // 10])
        fills = [colour if record.get("published", True) else "white" for record in line]
        axes.scatter(x, y, c=fills, edgecolors=colour, zorder=3)
    _label_axis(axes.xaxis, axes.set_xscale, across, drawn)
    _label_axis(axes.yaxis, axes.set_yscale, result, drawn)
    remarks = []
    if not all(record.get("published", True) for record in drawn):
        remarks.append("Hollow points rest on this project's own theorems, not peer reviewed.")
    if missing := len(records) - len(drawn):
        remarks.append(f"Infeasible, and not drawn: {pluralize(missing, 'scenario')}.")
    figure.supxlabel("\n".join(remarks), size="small")
    axes.set_title(wrap(title, width=70), size="medium")
    axes.grid(alpha=0.3)
    if others:
        figure.legend(loc="outside right center", frameon=False, fontsize="small")
    return figure


def _label_axis(axis: Any, set_scale: Any, name: str, records: Sequence[Mapping[str, Any]]) -> None:
    from matplotlib.ticker import LogLocator

    axis.set_label_text(cell_text(name))
    values = _coordinates(records, name)
    if not isinstance(values[0], str):
        span = max(values) / max(min(values), 1e-300)
        set_scale("log" if span >= 30 and min(values) > 0 else "linear")
        if axis.get_scale() == "log" and span < 1000:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter(lambda value, _: f"{value:,.10g}")


def _coordinates(records: Sequence[Mapping[str, Any]], name: str) -> list[Any]:
    values = (record[name] for record in records)
    return [cell_text(each) if isinstance(each, str | bool) else float(each) for each in values]


def cell_text(value: Any, digits: int = 6) -> str:
    """A name or a value of a table, in words. A float is rounded up to `digits`."""
    if value is None:
        return "none"
    if isinstance(value, str | bool):
        return str(value).replace("_", " ")
    return f"{value:,}" if isinstance(value, int) else format_number(value, digits)
