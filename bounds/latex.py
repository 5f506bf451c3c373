"""The pieces of a LaTeX fragment. Formulas are set in running text, where a long one can break."""

import re
from collections.abc import Iterable

import sympy

from adaproof.bounds.printing import GREEK, as_latex

_SYMBOLS = {
    **{letter: "\\" + name for name, letter in GREEK.items()},
    **{"ε": r"\varepsilon", "Δ": r"\Delta", "Φ": r"\Phi", "φ": r"\varphi", "π": r"\pi"},
    **{"Λ": r"\Lambda", "Θ": r"\Theta", "Σ": r"\Sigma", "ℓ": r"\ell", "∞": r"\infty"},
    **{"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "∈": r"\in", "±": r"\pm", "×": r"\times"},
    **{"⊤": r"\top", "⊥": r"\bot", "∘": r"\circ", "·": r"\cdot", "√": r"\surd"},
    **{"−": "-", "²": "^2", "³": "^3", "⁴": "^4", "₀": "_0", "₁": "_1", "₂": "_2"},
    **{"<": "<", ">": ">", "|": "|", "‖": r"\|", "\\": r"\backslash", "~": r"\sim"},
    **{"⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor", "⌋": r"\rfloor", "′": "'"},
    **{"∝": r"\propto", "≈": r"\approx", "→": r"\to", "∫": r"\int", "∇": r"\nabla"},
    "½": r"\frac12",
}
_ESCAPES = str.maketrans(
    {
        **{character: f"${code}$" for character, code in _SYMBOLS.items()},
        **{character: "\\" + character for character in "#$%&_{}"},
        "^": r"\^{}",
    }
)


def prose(text: str) -> str:
    r"""Escape a sentence. Names in backticks are set in typewriter type.

    >>> print(prose('The "least" `total_n` at α ≤ 5%'))
    The ``least'' \texttt{total\_n} at $\alpha$ $\le$ 5\%
    """
    escaped = text.translate(_ESCAPES).replace("$$", "${}$")
    return re.sub(r'"([^"]*)"', r"``\1''", re.sub(r"`([^`]*)`", r"\\texttt{\1}", escaped))


def number(text: str) -> str:
    r"""
    >>> print(number("33,472"), number("1.5e-30"))
    33{,}472 1.5 \times 10^{-30}
    """
    return re.sub(r"e\+?(-?\d+)$", r" \\times 10^{\1}", text.replace(",", "{,}"))


def equation(name: str, value: str) -> str:
    return f"${as_latex(sympy.Symbol(name))} = {value}$"


def listing(environment: str, items: Iterable[str]) -> list[str]:
    """A list, or nothing: LaTeX refuses an empty one."""
    body = [rf"\item {item}" for item in items]
    return [rf"\begin{{{environment}}}", *body, rf"\end{{{environment}}}"] * bool(body)
