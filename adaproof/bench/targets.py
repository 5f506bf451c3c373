"""Load anyone's code, call it, and read what it answers."""

import hashlib
import inspect
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, partial, reduce
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

import numpy as np

from adaproof.reference.censor import Verdict
from adaproof.reference.errors import RefusalError
from adaproof.reference.games import is_refusal
from adaproof.reference.queries import StatisticalQuery

Function: TypeAlias = Callable[..., Any]

_MAX_ANSWER = 1e6  # so that no sum of answers overflows
SHARED_STATE = (
    "the target answered at first, and then new oracles refused their first query. Each game must "
    "start afresh: give a class or a factory, with no budget or other state shared between games"
)


class TargetError(ValueError):
    """The target cannot be audited, so there is no verdict."""


@dataclass(frozen=True)
class Target:
    """A name and a way to load the function. It can be sent to another process."""

    name: str
    load: Callable[[], Function] = field(repr=False)
    isolated: bool = False
    """Whether to run in a worker process even with one job, so that a crash is survived."""
    native: bool = False
    """Whether it makes an oracle of `adaproof.reference`, which needs no watchdog."""

    def adapted(self, adapt: Callable[[Function], Function]) -> "Target":
        """The target whose function is `adapt(function)`."""
        load = self.load
        return replace(self, load=lambda: adapt(load()))


TargetLike: TypeAlias = str | Function | Target


def as_target(target: TargetLike) -> Target:
    """Read `file.py:name`, `package.module:name` or a callable. None of its code runs yet."""
    if isinstance(target, Target):
        return target
    if callable(target):
        return Target(getattr(target, "__name__", type(target).__name__), lambda: target)

    place, _, name = (part.strip() for part in str(target).rpartition(":"))
    if not place or not all(part.isidentifier() for part in name.split(".")):
        raise TargetError(
            f"a target is written file.py:name or package.module:name, not {str(target)!r}"
        )
    if not place.endswith(".py"):
        if not all(part.isidentifier() for part in place.split(".")):
            raise TargetError(f"{place!r} is neither a .py file nor the name of a module")
        folder = str(Path.cwd())
        return Target(target, lambda: _find(_import(place, folder), place, name), isolated=True)

    path = Path(place).expanduser().resolve()
    if not path.is_file():
        raise TargetError(f"cannot import the target: there is no file {place}")
    source = path.read_bytes()  # sent along, as a cluster's workers may not have the file
    return Target(target, lambda: _find(_execute(path, source), place, name), isolated=True)


def parameters_of(function: Function) -> Mapping[str, inspect.Parameter]:
    try:
        return inspect.signature(function).parameters
    except (TypeError, ValueError):  # some compiled functions have no signature
        return {}


def _search_first(folder: str) -> None:
    if folder not in sys.path:
        sys.path.insert(0, folder)


def _import(module: str, folder: str) -> ModuleType:
    _search_first(folder)
    return import_module(module)


@cache
def _execute(path: Path, source: bytes) -> ModuleType:
    _search_first(str(path.parent))
    # A name of its own, so that a file called random.py does not replace that module.
    digest = hashlib.sha256(bytes(path) + source).hexdigest()[:12]
    module = ModuleType(f"audited_{digest}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _find(module: ModuleType, place: str, name: str) -> Function:
    try:
        found: object = reduce(getattr, name.split("."), module)
    except AttributeError:
        defined = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", None) == module.__name__
        ]
        nearest = get_close_matches(name, defined, n=12, cutoff=0)
        hint = f"; it defines {', '.join(nearest)}" if nearest else ""
        raise TargetError(f"{place} has nothing called {name}{hint}") from None
    if not callable(found):
        raise TargetError(f"{name} in {place} is a {type(found).__name__}, which cannot be called")
    return found


@dataclass(frozen=True)
class Refusal:
    """No answer. `kind` is "None", "NaN", "infinity", or the name of the exception."""

    kind: str
    message: str = field(default="", compare=False)

    @classmethod
    def of(cls, error: Exception) -> "Refusal":
        return cls(type(error).__name__, str(error)[:200])

    def __str__(self) -> str:
        return f"{self.kind}: {self.message}" if self.message else self.kind


@dataclass
class Tally:
    """What the target has done so far. The watchdog reads `steps` to see that it is alive."""

    steps: int = 0
    answers: int = 0
    refusals: int = 0
    first_refusal: Refusal | None = None

    def add(self, other: "Tally") -> None:
        self.answers += other.answers
        self.refusals += other.refusals
        self.first_refusal = self.first_refusal or other.first_refusal


class LoadedTarget:
    """A target's function, in the process that runs it. The exceptions in `refusals` are outputs.

    A user's oracle gets a copy of the sample, and a statistical query as a bare function. A
    `native` one, of `adaproof.reference`, gets query objects, and may answer with a vector.
    """

    def __init__(
        self,
        function: Function,
        tally: Tally | None = None,
        *,
        refusals: tuple[type[Exception], ...] = (Exception,),
        native: bool = False,
    ) -> None:
        self.function, self.tally, self.native = function, tally or Tally(), native
        self._refusals: tuple[type[Exception], ...] = (RefusalError, *refusals)
        parameters = parameters_of(function)
        self.takes_rng, self.takes_size = "rng" in parameters, "size" in parameters

    def attempt(self, function: Function, *arguments: Any, **keywords: Any) -> Any:
        """Return what some of the target's code returns, or a `Refusal`."""
        self.tally.steps += 1
        try:
            output = function(*arguments, **keywords)
        except (TargetError, MemoryError):
            raise  # an adapter stops the audit, or the machine does: neither is an output
        except self._refusals as error:
            return self._refuse(Refusal.of(error))
        if output is None:
            return self._refuse(Refusal("None"))
        self.tally.answers += 1
        return output

    def call(self, *arguments: Any, rng: np.random.Generator, **keywords: Any) -> Any:
        """Attempt the target itself, handing it a child of `rng` if it accepts a generator."""
        if self.takes_rng:
            # A new one each time, as a target may copy it or jump from it without advancing it.
            keywords["rng"] = rng.spawn(1)[0]
        return self.attempt(self.function, *arguments, **keywords)

    def oracle(self, sample: Any, rng: np.random.Generator) -> Callable[[Any], Any]:
        """Make an oracle on a copy of `sample`; return `ask(query)`, an answer or a `Refusal`."""
        if self.native:
            return partial(self.attempt, self.function(sample, rng=rng).answer)
        oracle = self.call(sample.copy(), rng=rng)
        if isinstance(oracle, Refusal):
            return lambda query: oracle
        self.tally.answers -= 1  # an oracle is not yet an answer
        answer = answering_method(oracle)
        return lambda query: self.attempt(
            answer, query.function if isinstance(query, StatisticalQuery) else query
        )

    def answerer(self, sample: Any, rng: np.random.Generator) -> Callable[[Any], Any]:
        """As `oracle`, for an adaptive analyst: whatever is no usable answer is a `Refusal`."""
        ask = self.oracle(sample, rng)

        def answer(query: Any) -> Any:
            if isinstance(output := ask(query), Refusal):
                return output
            given: Any = output if self.native else as_number(output)
            if is_refusal(given):
                given = Refusal("NaN" if math.isnan(given) else "infinity")
            if isinstance(given, Refusal):
                self.tally.answers -= 1  # `attempt` took it for an answer
                return self._refuse(given)
            return given if self.native else min(max(given, -_MAX_ANSWER), _MAX_ANSWER)

        return answer

    def _refuse(self, refusal: Refusal) -> Refusal:
        self.tally.refusals += 1
        self.tally.first_refusal = self.tally.first_refusal or refusal
        return refusal


def answering_method(oracle: Any, method: str | None = None, *, guess: bool = False) -> Function:
    """Its `method`; or else `answer`, the oracle itself or, with `guess`, its one public method."""
    found: object = getattr(oracle, method, None) if method else getattr(oracle, "answer", oracle)
    if callable(found):
        return found
    methods = inspect.getmembers(type(oracle), inspect.isfunction)
    public = [name for name, _ in methods if not name.startswith("_")]
    if guess and method is None and len(public) == 1:
        return answering_method(oracle, public[0])
    raise TargetError(
        f"the target returned a {type(oracle).__name__}, which has no method {method or 'answer'}. "
        "It must return a function, or an object with a method answer(query). If it is called "
        "another way, say how with --shape or --method"
        + (f". It has {', '.join(public[:12])}" if public else "")
    )


def unwrapped(answer: Any) -> Any:
    """R has no scalars, and vectorised code returns arrays, so a list of one item is that item."""
    if isinstance(answer, np.ndarray) and answer.size == 1:
        return answer.item()
    return answer[0] if isinstance(answer, list | tuple) and len(answer) == 1 else answer


def as_number(answer: Any) -> float | Refusal:
    """NaN is a refusal. What is not one number is a mistake in how the target was connected."""
    if isinstance(answer, float) and not math.isnan(answer):  # nearly always, so it is quick
        return float(answer)
    answer = unwrapped(answer)
    if answer is None or isinstance(answer, Refusal):
        return answer or Refusal("None")
    try:
        if isinstance(answer, str | bytes):
            raise TypeError
        number = float(answer)
    except (TypeError, ValueError, OverflowError):
        raise TargetError(
            f"the target answered one query with {answer!r:.60}, which is not one number or None. "
            "Check --shape, or wrap the target in a function that returns the number"
        ) from None
    return Refusal("NaN") if math.isnan(number) else number


def read_verdict(answer: Any) -> Verdict:
    """A censor's answer, given as a `Verdict`, its name, a Boolean, or a refusal for star."""
    if (answer := unwrapped(answer)) is None or isinstance(answer, Refusal):
        return Verdict.STAR
    if isinstance(answer, bool | np.bool_):
        return Verdict.TOP if answer else Verdict.BOTTOM
    name = str(getattr(answer, "name", answer)).upper()
    if name not in Verdict.__members__:
        raise TargetError(
            f"a censor answers 'top', 'bottom' or 'star', or else True, False or None, "
            f"not {answer!r:.60}"
        )
    return Verdict[name]
