"""Write findings as a pytest file that needs the target and NumPy, but not adaproof.

Whatever came from the user or the target is written through `repr`, so it stays data.
"""

import math
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from pprint import pformat
from typing import Any

import numpy as np

from adaproof.audit.privacy.counts import PrivacyClaim
from adaproof.audit.privacy.explanation import Condition, Explanation
from adaproof.audit.privacy.output_events import OF_ONE_SLOT, Curve, Reading, Term
from adaproof.audit.privacy.outputs import ABSENT

_FIRST_LINE = '"""Written by `adaproof audit`: each test fails while its violation stands.'
_FALSE_ALARM = 1e-4
_MAX_RUNS = 10**7

_HELPERS = '''

def attempt(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except Exception as error:
        return error


def call(data, **keywords):
    if "rng" in PARAMETERS:
        keywords["rng"] = np.random.default_rng()
    return attempt(TARGET, data.copy(), **keywords)


def items(output):
    """An output's items: (type, value) for a finite number, and (text, None) for the rest."""
    if isinstance(output, Exception):
        text = type(output).__name__ + (f": {output!s:.200}" if str(output) else "")
        return [("raises " + re.sub("0x[0-9a-f]+", "", text), None)]
    if isinstance(output, (Real, Decimal, str, np.bool_)):
        value = attempt(float, output)
        if isinstance(value, float) and math.isfinite(value):
            return [(type(output).__name__, value)]
        if isinstance(value, OverflowError):
            return [("a huge number", None)]
        return [(repr(str(output)) if isinstance(output, str) else repr(value), None)]
    if hasattr(output, "__array__"):
        output = np.ravel(output).tolist()
    elif isinstance(output, Mapping):
        output = list(output.items())
    elif isinstance(output, Set):
        output = sorted(output, key=repr)
    elif isinstance(output, bytes) or not isinstance(output, Iterable):
        if not getattr(output, "__dict__", None):
            return [(re.sub("0x[0-9a-f]+", "", repr(output)), None)]
        output = list(vars(output).values())
    found = []
    try:
        for part in output:
            found += items(part)
    except Exception as error:
        found += items(error)
    return found


def item(out, place):
    kind, value = out[place] if place < len(out) else (None, None)
    return kind, nan if value is None else value


def numbers(out):
    return [value for _, value in out if value is not None]


def check(run, event, runs, likelier, distance, description):
    """Compare Chernoff's confidence bounds on the event's two probabilities with the claim."""
    hits = [sum(bool(event(out)) for out in run(side, runs)) for side in (0, 1)]
    more, fewer, log = hits[likelier], hits[1 - likelier], math.log(2 / FALSE_ALARM)
    lower = (more - math.sqrt(2 * more * log)) / runs
    upper = (fewer + log + math.sqrt(log**2 + 2 * fewer * log)) / runs
    allowed = math.exp(distance * EPSILON) * upper + DELTA  # DELTA is 0 unless distance is 1
    assert lower <= allowed, f"{description}: {hits} of {runs} each"
'''
_BIT_HELPERS = {
    "lowest_bit(": """

def lowest_bit(out):
    ratios = [value.as_integer_ratio() for value in numbers(out) if value]
    return min((math.log2(top & -top) - math.log2(bottom) for top, bottom in ratios), default=nan)
""",
    "bits(": '''

def bits(value):
    """Sign and exponent, and up to 12 trailing zeros."""
    word = int(np.float64(value).view(np.uint64)) | 1 << 12
    return nan if math.isnan(value) else 16 * (word >> 52) + (word & -word).bit_length() - 1
''',
}
_VIEWS = {
    "sum": "sum(numbers(out))",
    "largest": "max(numbers(out), default=nan)",
    "smallest": "min(numbers(out), default=nan)",
    "count of numbers": "len(numbers(out))",
    "count of distinct numbers": "len(set(numbers(out)))",
    "length": "len(out)",
    "lowest bit": "lowest_bit(out)",
    "finest bit": "min((sum(divmod(bits(abs(x)), 16)) for x in numbers(out) if x), default=nan)",
    "whole": "repr(out)",
    "pattern": "repr([(kind, value if value in (0, 1) else None) for kind, value in out])",
    "each value": "numbers(out)",
    "each gap": "[abs(b - a) for (_, a), (_, b) in zip(out, out[1:]) if None not in (a, b)]",
    "each bits": "map(bits, numbers(out))",
}


def check_destination(path: Path, target: str) -> None:
    """Refuse a target that the file could not import, and a file that is someone's own work."""
    place, _, name = target.rpartition(":")
    if not place or not all(part.strip().isidentifier() for part in name.split(".")):
        raise ValueError(
            f"a pytest case imports its target, so name it as file.py:name, not as {target!r}"
        )
    if not path.parent.is_dir():
        raise ValueError(f"cannot write the pytest case: there is no folder {path.parent}")
    if path.exists() and not _FIRST_LINE.encode().startswith(path.read_bytes()[: len(_FIRST_LINE)]):
        raise ValueError(f"{path} exists and is not an audit's pytest case: choose another name")


def write_case(path: Path, target: str, claim: PrivacyClaim, cases: dict[str, Explanation]) -> None:
    """Write one test for each kind of finding in `cases`."""
    check_destination(path, target)
    tests = "".join(_test(kind, explanation, claim) for kind, explanation in cases.items())
    place, _, name = (part.strip() for part in target.rpartition(":"))
    if place.endswith(".py"):
        file = Path(os.path.relpath(Path(place).expanduser().resolve(), path.resolve().parent))
        loading = (
            f"FILE = Path(__file__).parent / {file.as_posix()!r}\n"
            "sys.path.insert(0, str(FILE.parent))\n"
            f"TARGET = attrgetter({name!r})(SimpleNamespace(**runpy.run_path(str(FILE))))"
        )
        imports = "import runpy\nimport sys\nfrom operator import attrgetter\n"
        imports += "from pathlib import Path\nfrom types import SimpleNamespace\n"
    else:
        loading = f"TARGET = resolve_name({f'{place}:{name}'!r})"
        imports = "from pkgutil import resolve_name\n"
    path.write_text(
        f'''{_FIRST_LINE}

A target that meets the claim fails a test with probability at most FALSE_ALARM. Passing does not
show that the claim holds.
"""

import inspect
import math
import re
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from math import inf, nan
from numbers import Real
{imports}
import numpy as np

EPSILON, DELTA, FALSE_ALARM = {claim.epsilon!r}, {claim.delta!r}, {_FALSE_ALARM!r}
{loading}
PARAMETERS = inspect.signature(TARGET).parameters
{tests}{_HELPERS}{"".join(code for use, code in _BIT_HELPERS.items() if use in tests)}''',
        encoding="utf-8",
    )


def _test(kind: str, explanation: Explanation, claim: PrivacyClaim) -> str:
    selection = explanation.selection
    if explanation.conditions:
        event = " and ".join(_condition(one, explanation) for one in explanation.conditions)
    else:
        terms = "".join(f"    {_term(term, explanation)},\n" for term in selection.event.score)
        event = f"sum([\n{terms}]) {'>=' if selection.event.upper else '<='} "
        event += repr(selection.event.threshold)
    distance = selection.experiment.distance
    runs = _runs_needed(explanation, distance * claim.epsilon, claim.delta)
    body = (
        f"{selection.experiment.source()}\n"
        f"def event(out):\n    return {event}\n\n"
        f"check(run, event, {runs}, {selection.likelier}, {distance}, {explanation.text!r})"
    )
    lines = "".join(f"    {line}\n" if line else "\n" for line in body.split("\n"))
    return f"\n\ndef test_{kind.replace('-', '_')}():\n{lines}"


def _runs_needed(explanation: Explanation, epsilon: float, delta: float) -> int:
    """Runs of each input for `check` to fail nearly always, at rates close to those seen."""
    likelier, counts = explanation.selection.likelier, explanation.counts
    more, fewer = float(counts.hits[likelier]), float(counts.hits[1 - likelier])
    more = max(more - 0.5 * math.sqrt(more), 0) / counts.runs[likelier]
    fewer = (fewer + 0.5 * math.sqrt(fewer + 1)) / max(counts.runs[1 - likelier], 1)
    runs, log = 100, 2 * math.log(2 / _FALSE_ALARM)
    while runs < _MAX_RUNS:
        upper = fewer + (log + math.sqrt(log**2 + 2 * fewer * runs * log)) / runs
        if more - math.sqrt(2 * more * log / runs) > math.exp(epsilon) * upper + delta:
            break
        runs *= 2
    return runs


def _view(view: str) -> str:
    if (slot := OF_ONE_SLOT.fullmatch(view)) is None:
        return _VIEWS[view]
    value = f"item(out, {slot[2]})[{int(slot[1] != 'kind')}]" + (f" % {slot[3]}" if slot[3] else "")
    return f"bits({value})" if slot[1] == "bits" else value


def _keys(view: str, points: Sequence[float], explanation: Explanation) -> dict[float, Any]:
    """What each point stands for in the file. A hash that no kept run has is left out."""
    outputs = explanation.views.outputs
    if view.startswith("kind"):
        labels = {ABSENT: None, **outputs.labels}
        return {point: labels[int(point)] for point in points if point in labels}
    if view not in ("whole", "pattern"):
        return {point: point for point in points}
    forms, first = np.unique(explanation.views[view], return_index=True)
    wanted = np.isin(forms, points)

    def items(run: int) -> Iterator[tuple[str, float | None]]:
        for kind, value in zip(outputs.kinds[run], outputs.values[run].tolist(), strict=True):
            blank = math.isnan(value) or (view == "pattern" and value not in (0, 1))
            if kind != ABSENT:
                yield outputs.labels[kind], None if blank else value

    shown = [repr(list(items(run))) for run in first[wanted]]
    return dict(zip(forms[wanted].tolist(), shown, strict=True))


def _literal(value: object) -> str:
    return pformat(value, width=90, compact=True, sort_dicts=False).replace("\n", "\n" + " " * 8)


def _condition(condition: Condition, explanation: Explanation) -> str:
    view, low, high = _view(condition.view), condition.low, condition.high
    if condition.among:
        keys = _keys(condition.view, condition.among, explanation)
        return f"{view} in {_literal(list(keys.values()))}"
    if low == high:
        return f"{view} == {low!r}"
    return f"{view} >= {low!r}" if high == math.inf else f"{view} <= {high!r}"


def _term(term: Term, explanation: Explanation) -> str:
    view = _view(term.view)
    if isinstance(term, Reading):
        return view
    seen = view if term.view.startswith("each") else f"[{view}]"
    points, weights = term.points.tolist(), term.weights.tolist()
    if isinstance(term, Curve):
        return f"np.nansum(np.interp({seen}, {_literal(points)}, {_literal(weights)}))"
    keys = _keys(term.view, points, explanation)
    table = {keys[at]: weight for at, weight in zip(points, weights, strict=True) if at in keys}
    return f"sum({_literal(table)}.get(x, 0) for x in {seen})"
