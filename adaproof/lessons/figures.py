"""The figure that a lesson draws, which may have a slider."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

from adaproof.errors import require_extra

_SCREEN_DPI, _SLIDE_DPI = 130, 200

_SLIDER = """<div class="slider">
<p><label>{label}: <output>{shown}</output><br>
<input type="range" min="0" max="{last}" value="{start}" style="width: 100%" oninput="
  const box = this.closest('.slider'), frames = [...box.querySelectorAll('img')];
  frames.forEach((frame, i) => frame.style.display = i == this.value ? 'block' : 'none');
  box.querySelector('output').value = frames[this.value].dataset.value;
"></label></p>{frames}</div>"""
_FRAME = """<img src="data:image/png;base64,{png}" alt="{description}"
data-value="{value:g}" style="display: {display}">"""


def new_figure(description: str, panels: int = 1, **options: Any) -> tuple[Any, Any]:
    """A matplotlib figure and its axes. `description` stands in for it where it cannot be seen."""
    require_extra("learn", "matplotlib")
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8 if panels == 1 else 10, 4.4), layout="constrained")
    figure.set_label(description)
    # Without pyplot, this is how a notebook learns to show the figure.
    vars(figure)["_repr_png_"] = lambda: _png(figure)
    axes = figure.subplots(1, panels, **options)
    for panel in figure.axes:
        panel.grid(alpha=0.25)
        panel.spines[["top", "right"]].set_visible(False)
    return figure, axes


def save(figure: Any, *paths: Path) -> None:
    """Save a figure at the size for slides, in the format that each path's suffix names."""
    _fix_layout(figure)
    for path in paths:
        figure.savefig(path, dpi=_SLIDE_DPI)


def _fix_layout(figure: Any) -> None:
    """Otherwise matplotlib lays a figure out again each time that it is saved, which is slow."""
    if (engine := figure.get_layout_engine()) is not None:
        engine.execute(figure)
        figure.set_layout_engine(None)


def _png(figure: Any) -> bytes:
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=_SCREEN_DPI)
    return picture.getvalue()


@dataclass(frozen=True)
class Slider:
    """One figure for each value. All are drawn in advance, so a page needs no Python."""

    label: str
    values: Sequence[float]
    draw: Callable[[float], Any]
    start: float

    @cached_property
    def still(self) -> Any:
        """The figure at which the slider starts. The others put their panels where it does."""
        figure = self.draw(self.start)
        _fix_layout(figure)
        return figure

    def _repr_html_(self) -> str:
        return _SLIDER.format(
            label=escape(self.label),
            shown=f"{self.start:g}",
            last=len(self.values) - 1,
            start=list(self.values).index(self.start),
            frames="".join(map(self._frame, self.values)),
        )

    def _frame(self, value: float) -> str:
        figure = self.draw(value)
        figure.set_layout_engine(None)
        for panel, model in zip(figure.axes, self.still.axes, strict=True):
            panel.set_position(model.get_position())
        return _FRAME.format(
            png=b64encode(_png(figure)).decode(),
            description=escape(figure.get_label()),
            value=value,
            display="block" if value == self.start else "none",
        )
