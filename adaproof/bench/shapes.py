"""Present code with another calling convention as `make_oracle(sample)`.

Where a training set is needed, all of its rows are 0. An analyst who has seen a real training set
can give a query any value there, and here the query's value on row 0 does the same.
"""

import inspect
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from adaproof._checks import read_choice
from adaproof.bench.targets import (
    Function,
    Target,
    TargetError,
    TargetLike,
    answering_method,
    as_target,
    parameters_of,
    unwrapped,
)

Sample = NDArray[Any]
_TRAINING = np.zeros(1, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class ValuePair:
    """A query with these two values. Code that takes values gets them as they are, type and all."""

    train: Any
    holdout: Any

    def __call__(self, rows: Any) -> NDArray[Any]:
        if np.ndim(self.holdout):
            raise TypeError("a batch of values is not a function of the rows")
        return np.asarray(np.where(np.asarray(rows) == 0, self.train, self.holdout))


def evaluate(query: Any, rows: Sample) -> NDArray[np.float64]:
    """One value per row, or the one value of a query on the whole sample."""
    if not callable(query):
        raise TargetError("a minimization query has no value: give it to make_oracle(sample)")
    return np.asarray(query(rows), dtype=np.float64)


def _mean(query: Any, rows: Sample) -> float:
    return float(evaluate(query, rows).mean())


@dataclass(frozen=True)
class _Code:
    """The user's function or class, and how to call it."""

    function: Function
    method: str | None
    state: Any
    arguments: Mapping[str, Any]

    @cached_property
    def _parameters(self) -> Mapping[str, inspect.Parameter]:
        return parameters_of(self.function)

    @cached_property
    def needs(self) -> int:
        """How many arguments are left for the audit to give."""
        return sum(
            parameter.default is parameter.empty
            and parameter.kind in (parameter.POSITIONAL_ONLY, parameter.POSITIONAL_OR_KEYWORD)
            and name not in ("rng", *self.arguments)
            for name, parameter in self._parameters.items()
        )

    def bound(self, rng: Generator) -> Function:
        """The function, given a copy of the user's arguments, and `rng` if it takes that."""
        seeding = {"rng": rng} if "rng" in self._parameters else {}
        return partial(self.function, **{**deepcopy(dict(self.arguments)), **seeding})

    def start(self, rng: Generator, *data: Sample) -> Function:
        """Make a new object, and return the method that answers."""
        return answering_method(self.bound(rng)(*data), self.method, guess=True)

    def answerer(self, rng: Generator) -> Function:
        """Where the code holds no data: the function itself, or a new object's method."""
        makes_objects = inspect.isclass(self.function) or self.method or not self.needs
        return self.start(rng) if makes_objects else self.bound(rng)


def _oracle(code: _Code, sample: Sample, rng: Generator) -> Function:
    """`make(sample)`, or `make(training, holdout)`."""
    training = [np.zeros_like(sample)] if code.needs == 2 else []
    return code.start(rng, *training, sample)


def _dataset(code: _Code, sample: Sample, rng: Generator) -> Function:
    ask = _oracle(code, sample, rng)
    return lambda query: ask(partial(_mean, query))


def _on_value_pairs(ask: Function, sample: Sample) -> Function:
    def answer(query: Any) -> Any:
        if isinstance(query, ValuePair):
            return ask(query.train, query.holdout)
        if hasattr(query, "sensitivity"):
            raise TargetError("a value pair needs a statistical query: use the shape 'score'")
        return ask(_mean(query, _TRAINING), _mean(query, sample))

    return answer


def _value_pair(code: _Code, sample: Sample, rng: Generator) -> Function:
    return _on_value_pairs(code.answerer(rng), sample)


def _value_vectors(code: _Code, sample: Sample, rng: Generator) -> Function:
    ask = code.answerer(rng)

    def ask_vectors(train: Any, holdout: Any) -> Any:
        return unwrapped(ask(np.array(train, ndmin=1), np.array(holdout, ndmin=1)))

    return _on_value_pairs(ask_vectors, sample)


def _state(code: _Code, sample: Sample, rng: Generator) -> Function:
    step = code.bound(rng)
    state = code.state() if callable(code.state) else deepcopy(code.state)

    def ask(train: Any, holdout: Any) -> Any:
        nonlocal state
        result = step(state, train, holdout)
        if result is None:
            return None
        if not isinstance(result, tuple | list) or len(result) != 2:
            raise TargetError(
                f"f(state, train, holdout) must return (state, answer), not {result!r:.60}"
            )
        state, answer = result
        return answer

    return _on_value_pairs(ask, sample)


def _score(code: _Code, sample: Sample, rng: Generator) -> Function:
    ask = code.answerer(rng)
    return lambda query: ask(
        query.holdout if isinstance(query, ValuePair) else _mean(query, sample)
    )


def _leaderboard(code: _Code, sample: Sample, rng: Generator, *, counts_errors: bool) -> Function:
    """Submit labels of 0 and 1 whose error rate, or else whose accuracy, stands for the query.

    Each row is given a label and a uniform number, and counts where that number is below its
    value. This is again a statistical query, with the same population value.
    """
    labels, uniform = rng.integers(2, size=len(sample)), rng.random(len(sample))
    submit = code.start(rng, labels.copy())

    def answer(query: Any) -> Any:
        values = evaluate(query, sample)
        if values.shape != labels.shape:
            raise TargetError("a leaderboard needs a statistical query, with one value per row")
        return submit(labels ^ ((uniform < values) == counts_errors))

    return answer


SHAPES: dict[str, Callable[[_Code, Sample, Generator], Function]] = {
    "oracle": _oracle,
    "dataset": _dataset,
    "value-pair": _value_pair,
    "value-vectors": _value_vectors,
    "state": _state,
    "score": _score,
    "leaderboard": partial(_leaderboard, counts_errors=True),
    "accuracy-leaderboard": partial(_leaderboard, counts_errors=False),
}


def adapt(
    target: TargetLike,
    shape: str = "oracle",
    *,
    method: str | None = None,
    arguments: Mapping[str, Any] | None = None,
    state: Any = None,
) -> Target:
    """Turn code of another shape into a target for `simulate`, or for any audit of an oracle.

    Parameters
    ----------
    target
        A function or a class, or its name as `file.py:name` or `package.module:name`.
    shape
        "oracle", "dataset", "value-pair", "value-vectors", "state", "score", "leaderboard" or
        "accuracy-leaderboard". docs/auditing-holdouts.md gives each one's calls.
    method
        The method that answers, if the target makes objects that have several.
    arguments
        Keywords for the target, such as its threshold.
    state
        For the shape "state": the state with which each game starts, or a function that makes it.

    Examples
    --------
    >>> from adaproof.audit import audit_privacy
    >>> def thresholdout(train, holdout):
    ...     return holdout + np.random.normal(0, 0.01) if abs(train - holdout) > 0.04 else train
    >>> target = adapt(thresholdout, "value-pair")
    >>> audit_privacy(target, rows=50, queries=2, epsilon=1, calls=2000, rng=0).violation
    True
    """
    shape = read_choice(shape, "shape", SHAPES)
    if state is not None and shape != "state":
        raise ValueError(f"state is only for the shape 'state', not {shape!r}")
    if method is not None and shape == "state":
        raise ValueError("the shape 'state' is a plain function, so it takes no method")
    keywords = read_arguments(arguments)

    def as_factory(function: Function) -> Function:
        code = _Code(function, method, state, keywords)
        return lambda sample, rng: SHAPES[shape](code, sample, rng)

    return as_target(target).adapted(as_factory)


def read_arguments(arguments: Mapping[str, Any] | None) -> dict[str, Any]:
    if arguments is not None and not isinstance(arguments, Mapping):
        raise ValueError(
            f'arguments must map names to values, as {{"budget": 10}} does, not {arguments!r:.60}'
        )
    return dict(arguments or {})
