"""Markdown to HTML, with formulas as MathML, which browsers typeset offline."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

_convert = cache(convert)  # the notes repeat many formulas


def _mathml(latex: str, options: dict[str, Any]) -> str:
    display = "block" if options["display_mode"] else "inline"
    return _convert(latex.strip("`"), display=display)  # the notes write $`x`$


_MARKDOWN = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(dollarmath_plugin, renderer=_mathml)
    .use(anchors_plugin, max_level=4)
)


def to_html(markdown: str, relink: Callable[[str], str | None]) -> str:
    """`relink` gives each relative link its new target, or None to leave only its text."""

    def replace(link: re.Match[str]) -> str:
        target = relink(link[1])
        return link[2] if target is None else f'<a href="{target}">{link[2]}</a>'

    html = _MARKDOWN.render(markdown)
    return re.sub(r'<a href="(?!https?:|#)([^"]*)">(.*?)</a>', replace, html, flags=re.DOTALL)
