"""How fast a holdout scores and gates files, and how it fares under attack."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from adaproof.attacks import boosting, correlation
from adaproof.holdout import Holdout, create_ledger, gate_file, score_file
from adaproof.reference.games import rounds
from adaproof.reference.populations import FinitePopulation
from benchmarks.harness import Measurement, best_seconds, python_seconds
from tests.holdout.gate_games import Analyst, passes_a_false_claim

MILLION = 1_000_000
ROWS, QUERIES, TRIALS = 4000, 2000, 10


def measurements() -> Iterator[Measurement]:
    for kind in ("integer", "text"):
        yield from scoring_files(kind)
    yield from gating_files()
    for attack in (boosting, correlation):
        yield from under_attack(attack)
    yield from gate_under_attack()


def scoring_files(kind: str) -> Iterator[Measurement]:
    with TemporaryDirectory() as one, TemporaryDirectory() as ten:
        small = write_files(Path(one), MILLION, kind)
        large = write_files(Path(ten), 10 * MILLION, kind)
        yield from at_both_sizes(f"score_file, {kind} ids", in_python, small, large)
        if kind == "integer":
            yield from at_both_sizes(f"the whole command, {kind} ids", as_commands, small, large)
        else:  # pandas holds text in pyarrow if that is installed, and then reads it much faster
            with pd.option_context("mode.string_storage", "python"):
                name = "score_file, text ids, as without pyarrow"
                yield from at_both_sizes(name, in_python, small, large)


def in_python(labels: str, predictions: str, ledger: str) -> tuple[float, float]:
    """The seconds to score, and to read both files."""
    return (
        best_seconds(partial(score_file, predictions, ledger=ledger), repeats=1),
        best_seconds(lambda: [pd.read_csv(file) for file in (labels, predictions)], repeats=1),
    )


def as_commands(labels: str, predictions: str, ledger: str) -> tuple[float, float]:
    score = "-m", "adaproof", "holdout", "score", predictions, "--ledger", ledger
    read = "-c", "import pandas, sys; list(map(pandas.read_csv, sys.argv[1:]))", labels, predictions
    return python_seconds(*score, repeats=1), python_seconds(*read, repeats=1)


def at_both_sizes(
    name: str, timings: Callable[..., tuple[float, float]], *files: tuple[str, str, str]
) -> Iterator[Measurement]:
    """The sizes take turns, so that a slow spell of the machine falls on both."""
    small, large = np.median([[timings(*size) for size in files] for _ in range(3)], axis=0)
    for rows, (scoring, reading), target in (("1e6", small, 5), ("1e7", large, None)):
        baseline = f"{scoring:.2f} s, against {reading:.2f} s for pandas.read_csv"
        unit = "times reading both files"
        yield Measurement(f"{name}, {rows} rows", scoring / reading, unit, target, None, baseline)
    growth, of_reading = large / small
    baseline = f"{of_reading:.1f} for pandas.read_csv"
    yield Measurement(f"{name}, 1e7 against 1e6", growth, "times", at_most=13, baseline=baseline)


def gating_files(rows: int = MILLION) -> Iterator[Measurement]:
    """Each gate has a new threshold, so that it is not stored, and a score of the same files."""
    with TemporaryDirectory() as folder:
        labels, new, noisy = write_files(Path(folder), rows, "integer")
        old, sealed = f"{folder}/old.csv", f"{folder}/sealed"
        pd.read_csv(labels).rename(columns={"label": "prediction"}).to_csv(old, index=False)
        create_ledger(labels, ledger=sealed)
        thresholds = iter(np.linspace(0.01, 0.1, 20))
        for name, option, files in (
            ("--above", "above", {}),
            ("--baseline", "margin", {"baseline": old}),
        ):

            def gate(option: str = option, files: dict[str, str] = files) -> None:
                gate_file(new, ledger=sealed, **files, **{option: next(thresholds)})

            score = partial(score_file, new, ledger=noisy, **files)
            pairs = [(best_seconds(gate, 1), best_seconds(score, 1)) for _ in range(5)]
            gating, scoring = np.min(pairs, axis=0)
            yield Measurement(
                f"gate {name}, {rows:,} rows",
                gating / scoring,
                "times a score of the same files",
                at_most=1.5,
                baseline=f"{gating:.2f} s, against {scoring:.2f} s",
            )


def write_files(folder: Path, rows: int, kind: str) -> tuple[str, str, str]:
    """Each file is in a random order of its own, which is the worst case for matching."""
    rng = np.random.default_rng(0)
    ids = pd.Series(np.arange(rows))
    if kind == "text":
        ids = "row-" + ids.astype(str)
    labels, predictions, ledger = (str(folder / name) for name in ("l.csv", "p.csv", "ledger"))
    for file, column in ((labels, "label"), (predictions, "prediction")):
        table = pd.DataFrame({"id": ids, column: rng.integers(2, size=rows)})
        table.sample(frac=1, random_state=rng).to_csv(file, index=False)
    create_ledger(labels, ledger=ledger, queries=100)
    return labels, predictions, ledger


def under_attack(attack: Callable) -> Iterator[Measurement]:
    """Each query becomes a guess at the labels, which is right where the query is 1."""
    rng, population = np.random.default_rng(0), FinitePopulation(np.arange(10 * ROWS))

    def worst_error(accuracy: Callable[[np.ndarray], float]) -> float:
        analyst = attack(population, k=QUERIES, rng=rng)
        game = rounds(lambda query: accuracy(query.values(rows) == y), analyst, QUERIES)
        return max(abs(query.population_error(population, answer)) for query, answer in game)

    exact, guarded = [], []
    with TemporaryDirectory() as folder:
        for trial in range(TRIALS):
            rows, y = population.draw(ROWS, rng), rng.integers(2, size=ROWS)
            holdout = Holdout(None, y, queries=QUERIES, ledger=Path(folder, str(trial)))
            exact.append(worst_error(lambda guess, y=y: float(np.mean(guess == y))))
            guarded.append(worst_error(lambda guess, h=holdout: h.score(guess).value))
    for name, errors in (("noiseless", exact), ("guarded", guarded)):
        yield Measurement(
            f"{attack.__name__} attack, {name} runs with an answer outside its interval",
            sum(error > holdout.tolerance for error in errors),
            f"of {TRIALS}",
            baseline=f"mean worst error {np.mean(errors):.3f}, tolerance {holdout.tolerance:.3f}",
        )


def gate_under_attack(games: int = 200) -> Iterator[Measurement]:
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        passes = sum(
            passes_a_false_claim(Analyst(), Path(folder, str(game)), rng, rows=2000)
            for game in range(games)
        )
    name = "vote of 100 true claims, games in which the gate passed a false one"
    yield Measurement(name, passes, f"of {games}", at_most=0.05 * games)
