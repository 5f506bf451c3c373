"""Check a student's answers. This file is installed with adaproof, and is in no course folder."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import NormalDist, linear_regression
from typing import Any

import adaproof
from adaproof._checks import Number, exact
from adaproof.lessons.listing import find_lesson

_TARGET = 0.16  # of the assignment


@dataclass(frozen=True)
class _Question:
    asks_for: str
    solve: Callable[[], float]
    relative_tolerance: float
    hint: str


def check_answer(lesson: int | str, *answers: Any) -> None:
    """Print that the answers to a lesson's exercise are right, or raise with a hint.

    Parameters
    ----------
    lesson
        Its number or name.
    *answers
        One number for each question, in the exercise's order. "1/4" and "25%" are numbers too.
        For the assignment, an oracle as `adaproof.simulate` takes it.

    Raises
    ------
    AssertionError
        If an answer is wrong, or is still None.

    Examples
    --------
    >>> check_answer("confidence", 1024)
    Traceback (most recent call last):
    AssertionError: 1024 is not the number of further samples. ...
    """
    if mistake := first_mistake(lesson, answers):
        raise AssertionError(mistake)
    print("Right.")


def first_mistake(lesson: int | str, answers: Sequence[Any]) -> str | None:
    """What is wrong, with a hint that does not give the answer away. None if all is right."""
    chosen = find_lesson(lesson)
    if chosen.name == "assignment":
        return _defeat(answers)
    questions = _EXERCISES[chosen.name]
    if len(answers) != len(questions):
        wanted = ", then ".join(question.asks_for for question in questions)
        raise ValueError(f"lesson {chosen.number} asks for {len(questions)} number(s): {wanted}")
    for question, answer in zip(questions, answers, strict=True):
        if answer is None:
            return f"Replace None by {question.asks_for}."
        given, right = exact(answer, question.asks_for), question.solve()
        if abs(given - exact(right, "right")) > question.relative_tolerance * right:
            return f"{answer} is not {question.asks_for}. {question.hint}"
    return None


def _defeat(answers: Sequence[Any]) -> str | None:
    """The attack that takes a student's oracle over the assignment's target, if one does."""
    if len(answers) != 1 or not (callable(answers[0]) or ":" in str(answers[0])):
        raise ValueError("the assignment asks for one oracle: a function, or mine.py:make_oracle")
    from adaproof.bench.targets import TargetError, as_target  # listing lessons needs no NumPy

    oracle = as_target(answers[0])  # a missing file is bad input, and not a wrong answer
    try:
        bench = adaproof.simulate(oracle, attack="all", rows=500, queries=200, trials=6, rng=0)
    except TargetError as problem:
        return f"Your oracle is not answering: {problem}."
    for run in bench.attacks:
        if run.answered < 1 or run.mean_worst_error is None:
            return f"Your oracle is not answering every query of the {run.analyst} attack."
    worst = max(bench.attacks, key=lambda run: run.mean_worst_error or 0)
    if (error := worst.mean_worst_error or 0) <= _TARGET:
        return None
    return f"The error is not within {_TARGET}: the {worst.analyst} attack takes it to {error:.3f}."


def _value(theorem: str, result: str, **inputs: Number) -> float:
    numbers = {"alpha": 0.1, "beta": 0.05, "k": 60} | inputs
    return float(adaproof.derive(theorem, constants=None, without=(), **numbers).values[result])


def _growth(result: str) -> float:
    return _value("splitting", result, k=1000) / _value("splitting", result, k=10)


def _with_four_times_the_rows(read: "Callable[[adaproof.Study], float]") -> float:
    small, large = (adaproof.plan(rows=n, queries=400, method="tail-monitor") for n in (1e5, 4e5))
    return read(large) / read(small)


def _crossing() -> int:
    def rows(corollary: str, power: int) -> float:
        return _value(corollary, "total_n", k=10**power, domain_size=256)

    return next(at for at in range(6, 16) if rows("5.3", at) < rows("5.1-gaussian", at))


def _slope(method: str) -> float:
    queries = [10**power for power in range(1, 6)]
    rows = [adaproof.plan(tolerance=0.05, queries=k, method=method).rows for k in queries]
    return linear_regression([*map(math.log, queries)], [*map(math.log, rows)]).slope


def _fifth_level() -> float:
    wallet = adaproof.reference.Wallet.holding("0.05")
    for passed in (False, False, False, True):
        wallet = wallet.after(passed)
    return float(wallet.level())


_EXERCISES = {
    "adaptivity": [
        _Question(
            "the factor for fixed queries",
            lambda: _growth("hoeffding_n"),
            0.05,
            "In the ratio of the two formulas, α cancels but β does not.",
        ),
        _Question(
            "the factor for splitting",
            lambda: _growth("split_n"),
            0.05,
            "There are more parts, and each part grows too.",
        ),
    ],
    "noise": [
        _Question(
            "the accuracy on fresh data",
            lambda: NormalDist().cdf(0.06 * math.sqrt(20)),
            0.03,
            "Give `play` a population with the signal, and read a share between 0 and 1.",
        )
    ],
    "leaderboard": [
        _Question(
            "the best number of levels",
            lambda: adaproof.plan(rows=4000, queries=1000, method="ladder").parameters["levels"],
            0,
            "It is among the plan's parameters, and is 1 over the step.",
        )
    ],
    "tradeoff": [
        _Question(
            "the factor on σ",
            lambda: _with_four_times_the_rows(lambda study: study.parameters["sigma"]),
            0.06,
            "Set the two terms equal, and divide the new σ by the old.",
        ),
        _Question(
            "the factor on the error",
            lambda: _with_four_times_the_rows(lambda study: study.tolerance),
            0.06,
            "At the best σ, the error is twice the first term.",
        ),
    ],
    "privacy": [
        _Question(
            "the bias at odds of 5",
            lambda: 5 / (5 + 1) - 1 / 2,
            0.02,
            "How often does a row match in the sample, and how often in fresh data?",
        ),
        _Question(
            "the factor by which the lemma is loose",
            lambda: _value("3.1", "bias_bound", epsilon=1e-3, delta=0) / (math.tanh(5e-4) / 2),
            0.03,
            "Expand the bound and the bias to first order in ε.",
        ),
    ],
    "confidence": [
        _Question(
            "the number of further samples",
            lambda: _value("3.9", "c", beta=0.05 / 1024) - _value("3.9", "c"),
            0,
            "What does halving β do to c?",
        )
    ],
    "beyond": [
        _Question(
            "the exponent of that power of ten",
            _crossing,
            0,
            "Compare `rows` for the two corollaries. For 1,000 queries, you would answer 3.",
        )
    ],
    "limit": [
        _Question(
            "the forecaster's exponent",
            lambda: _slope("forecaster"),
            0.15,
            "On logarithmic axes, an exponent is a slope.",
        ),
        _Question(
            "splitting's exponent",
            lambda: _slope("splitting"),
            0.18,
            "On logarithmic axes, an exponent is a slope.",
        ),
    ],
    "gate": [
        _Question(
            "the fifth level",
            _fifth_level,
            0.02,
            "A no keeps the rest, and a yes keeps only the stake.",
        ),
        _Question(
            "the number of bits",
            lambda: math.log2(math.comb(100, 5)),
            0.035,
            "Count the possible histories. Bits are logarithms to base 2.",
        ),
    ],
    "proof": [
        _Question(
            "the fewest rows in a block",
            lambda: _value("splitting-rounds", "block_rows", alpha=0.02, k=50),
            0,
            "Put the numbers into the definition that Rocq uses, and round up.",
        ),
        _Question(
            "the fewest rows in all",
            lambda: 3 * _value("splitting-rounds", "block_rows", alpha=0.02, k=50),
            0,
            "Count the blocks: does each query need one, or each round?",
        ),
    ],
}
