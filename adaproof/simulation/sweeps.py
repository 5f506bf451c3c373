"""Simulate several oracles over a range of noise, rows or queries, for a table and a plot."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

from adaproof._checks import Number, read_choice, read_count, read_positive
from adaproof._plots import new_figure
from adaproof._text import columns, format_number, pluralize, printable_line, wrap
from adaproof.bench.targets import TargetLike, as_target
from adaproof.parallel import Progress
from adaproof.simulation.result import Simulation, shown
from adaproof.simulation.run import share_of, simulate
from adaproof.simulation.scenario import NoNoiseError

_MAX_VALUES = 100


@dataclass(frozen=True)
class Sweep:
    """Simulations that differ in one setting.

    Attributes
    ----------
    over, values
        The setting, "noise", "rows" or "queries", and the values that it took.
    runs
        For each oracle's name, a `Simulation` at each value.
    noiseless
        In a sweep over the noise, the oracles that take none. Each has one run, repeated.
    """

    over: str
    values: tuple[float, ...]
    runs: dict[str, tuple[Simulation, ...]]
    noiseless: tuple[str, ...] = ()

    def __str__(self) -> str:
        table = [("Oracle", self.over.title(), "Attack", "Mean error", self._quantile, "Bound")]
        for name, runs in self.runs.items():
            settings = ["none"] if name in self.noiseless else map(shown, self.values)
            for setting, run in zip(settings, runs, strict=False):
                bound = "-" if run.bound is None else format_number(run.bound, 3)
                errors = shown(run.mean_worst_error), shown(run.error_quantile)
                table.append((printable_line(name), setting, run.analyst, *errors, bound))
        note = (
            f"With {self._sizes}. Errors are a game's largest, on the population, and a refusal "
            f"counts as 1. The bound is proved for the true {self._quantile} under any attack; - "
            "means that none is. An attack that fails proves nothing."
        )
        return "\n".join([*columns(table, right=[1, 3, 4, 5]), "", wrap(note)])

    def plot(self) -> Any:
        """A Matplotlib figure of each oracle's measured error, beside its proved bound."""
        figure = new_figure()
        from matplotlib.ticker import LogLocator, MaxNLocator

        axes, lines = figure.subplots(), []
        for number, (name, runs) in enumerate(self.runs.items()):
            label = printable_line(name).replace("$", r"\$")
            curves = [
                ("measured", "-" if name in self.noiseless else "o-", "error_quantile"),
                ("proved bound", "v--", "bound"),
            ]
            for what, style, field in curves:
                if any(errors := [getattr(run, field) for run in runs]):
                    options = {"color": f"C{number}", "label": f"{label}: {what}", "markersize": 4}
                    lines += axes.loglog(self.values, errors, style, **options)
        axes.set(xlabel=self.over, ylabel=f"largest population error, {self._quantile}")
        axes.set_title(f"Error under attack, with {self._sizes}")
        axes.margins(y=0.12)  # room for a labelled tick below the lowest point
        for axis in (axes.xaxis, axes.yaxis):
            low, high = axis.get_view_interval()
            wide = LogLocator(subs=(1, 2, 5) if high < 500 * low else (1,))
            axis.set_major_locator(MaxNLocator(10, steps=[1, 2, 5]) if high < 5 * low else wide)
            axis.set_major_formatter(lambda value, _: f"{value:,.9g}")
            axis.set_minor_formatter("")
        axes.grid(alpha=0.3)
        figure.legend(
            handles=lines, loc="outside lower center", ncols=2, frameon=False, fontsize="small"
        )
        return figure

    @property
    def _first(self) -> Simulation:
        return next(iter(self.runs.values()))[0]

    @property
    def _quantile(self) -> str:
        return f"{100 * self._first.confidence:.12g}% quantile"

    @property
    def _sizes(self) -> str:
        first = self._first
        sizes = {"rows": pluralize(first.rows, "row"), "queries": pluralize(first.queries, "query")}
        fixed = ", ".join(text for name, text in sizes.items() if name != self.over)
        return f"{fixed} and {pluralize(first.trials, 'trial')} a point"


def sweep(
    oracles: TargetLike | Sequence[TargetLike] | Mapping[str, TargetLike],
    over: str,
    values: Iterable[Number],
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Sweep:
    """Run `simulate` for each oracle at each value of one setting.

    Parameters
    ----------
    oracles
        One or several, each as for `simulate`. A dict gives them names of your choice.
    over, values
        "noise", "rows" or "queries", and up to 100 values for it. An oracle that takes no noise
        runs without it, as a baseline.
    progress, **options
        As for `simulate`. Sizes and trials that are left out come from the first run, and rows
        are numbered, so that all oracles play the same game.

    Examples
    --------
    >>> sizes = {"rows": 200, "queries": 20, "trials": 5, "rng": 0}
    >>> result = sweep(["gaussian", "empirical"], "noise", [0.01, 0.3], **sizes)
    >>> little, much = result.runs["gaussian"]
    >>> little.mean_worst_error < much.mean_worst_error, result.noiseless
    (True, ('empirical',))
    """
    over = read_choice(over, "the setting to sweep", ["noise", "rows", "queries"])
    if options.get(over) is not None:
        raise ValueError(f"the sweep sets the {over}: leave that option out")
    points = _read_values(over, values)
    named, options = _named(oracles), {"numbered_rows": True, **options}
    runs: dict[str, list[Simulation]] = {name: [] for name in named}
    noiseless: set[str] = set()
    for part, (name, point) in enumerate(product(named, points)):
        if name in noiseless and over == "noise":
            runs[name].append(runs[name][0])
            continue
        options["progress"] = share_of(progress, part, len(named) * len(points))
        settings: dict[str, Any] = {**options, over: point}
        try:
            run = simulate(named[name], **settings)
        except NoNoiseError:
            noiseless.add(name)
            if len(noiseless) == len(named):
                raise
            settings["noise"] = None
            run = simulate(named[name], **settings)
        runs[name].append(run)
        if part == 0:
            options |= {"rows": run.rows, "queries": run.queries, "trials": run.trials}
    flat = tuple(name for name in named if name in noiseless and over == "noise")
    return Sweep(over, points, {name: tuple(runs[name]) for name in runs}, flat)


def _read_values(over: str, values: Iterable[Number]) -> tuple[float, ...]:
    listed = list(values) if isinstance(values, Iterable) and not isinstance(values, str) else []
    if not 1 <= len(listed) <= _MAX_VALUES:
        raise ValueError(f"a sweep takes a list of 1 to {_MAX_VALUES} values, not {values!r:.60}")
    if over == "noise":
        return tuple(sorted({float(read_positive(value, over)) for value in listed}))
    return tuple(sorted({read_count(value, over) for value in listed}))


def _named(oracles: Any) -> dict[str, TargetLike]:
    if isinstance(oracles, Mapping):
        oracles = named = {str(name): oracle for name, oracle in oracles.items()}
    else:
        oracles = oracles if isinstance(oracles, list | tuple) else [oracles]
        named = {one if isinstance(one, str) else as_target(one).name: one for one in oracles}
    if not named or len(named) < len(oracles):
        raise ValueError("a sweep needs one or more oracles, each with a name of its own")
    return named
