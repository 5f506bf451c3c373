"""Give the generators that a target keeps for itself a fresh stream for each chunk of runs.

Otherwise every worker would start from a copy of one state, and repeat the others' noise.
"""

import random
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

SEED_ON_IMPORT = (
    "a seed that is fixed once, on import: the audit replaces it, but real use would not"
)

_MOST_OBJECTS = 2000
_MOST_ITEMS = 16
_DEEPEST = 8
_KEEP_NO_GENERATOR = sys.stdlib_module_names | {"numpy", "scipy", "pandas"}


@contextmanager
def reseeded(function: object, rng: np.random.Generator) -> Iterator[None]:
    """Seed the global generators and those within reach of `function`; restore them on exit."""
    generators = [random, np.random, *_generators_within_reach(function)]
    states = [_state(generator) for generator in generators]
    # Generators in equal states stay in step: if that is a fault, it must remain visible.
    seeds: dict[str, int] = {}
    try:
        for place, (generator, state) in enumerate(zip(generators, states, strict=True)):
            key = str(place) if isinstance(generator, ModuleType) else repr(state)
            _seed(generator, seeds.setdefault(key, int(rng.integers(2**63))))
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            _restore(generator, state)


def _state(generator: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    return generator.getstate() if hasattr(generator, "getstate") else generator.get_state(False)


def _restore(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = state
    elif hasattr(generator, "setstate"):
        generator.setstate(state)
    else:
        generator.set_state(state)


def _seed(generator: Any, seed: int) -> None:
    if hasattr(generator, "setstate"):
        generator.seed(seed)
        return
    state = _state(generator)
    if state["bit_generator"] == "MT19937" and hasattr(generator, "seed"):
        generator.seed(divmod(seed, 2**32))  # 25 times faster than a new bit generator
        return
    fresh = getattr(np.random, state["bit_generator"])(seed).state
    _restore(generator, fresh)


def _generators_within_reach(root: object) -> Iterator[object]:
    seen = {id(root): root}
    waiting = deque([(root, 0)])
    while waiting and len(seen) < _MOST_OBJECTS:
        item, depth = waiting.popleft()
        if isinstance(item, np.random.Generator | np.random.RandomState | random.Random):
            if not isinstance(item, random.SystemRandom):
                yield item
        elif depth < _DEEPEST:
            for part in _parts(item):
                if id(part) not in seen:
                    seen[id(part)] = part
                    waiting.append((part, depth + 1))


def _parts(item: object) -> Iterable[object]:
    if isinstance(item, FunctionType | type) and _is_library_code(item):
        return _closure(item) if isinstance(item, FunctionType) else []
    if isinstance(item, FunctionType):
        names = list(dict.fromkeys(_names(item.__code__)))
        used = [item.__globals__.get(name) for name in names]
        modules = [part for part in used if isinstance(part, ModuleType)]
        used += [vars(module).get(name) for module in modules for name in names]
        defaults = [*(item.__defaults__ or ()), *(item.__kwdefaults__ or {}).values()]
        return [*used, *defaults, *_closure(item)]
    if isinstance(item, partial):
        return [item.func, *item.args, *item.keywords.values()]
    if isinstance(item, MethodType):
        return [item.__self__, item.__func__]
    if isinstance(item, ModuleType):
        return []
    if isinstance(item, list | tuple | dict):
        return list(islice(item.values() if isinstance(item, dict) else item, _MOST_ITEMS))
    return [type(item), *getattr(item, "__dict__", {}).values()]


def _is_library_code(item: FunctionType | type) -> bool:
    return str(item.__module__).partition(".")[0] in _KEEP_NO_GENERATOR


def _closure(function: FunctionType) -> Iterator[object]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # not assigned yet
            continue


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
