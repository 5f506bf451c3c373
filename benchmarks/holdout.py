"""How fast a holdout scores files, and how its intervals fare under the boosting attack."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from adaproof.holdout import Holdout, create_ledger, score_file
from benchmarks.harness import Measurement, best_seconds, python_seconds

MILLION = 1_000_000
ROWS, QUERIES, TRIALS = 4000, 2000, 10


def measurements() -> Iterator[Measurement]:
    for kind in ("integer", "text"):
        yield from scoring_files(kind)
    yield from under_attack()


def scoring_files(kind: str) -> Iterator[Measurement]:
    seconds = {}
    for rows, repeats, target in ((MILLION, 3, 3), (10 * MILLION, 2, None)):
        with TemporaryDirectory() as folder:
            labels, predictions, ledger = write_files(Path(folder), rows, kind)
            name, timed = f"{rows:,} rows with {kind} ids", partial(best_seconds, repeats=repeats)
            seconds[rows] = timed(partial(score_file, predictions, ledger=ledger))
            reading = sum(timed(partial(pd.read_csv, file)) for file in (labels, predictions))
            yield against_reading(f"score_file, {name}", seconds[rows], reading, target)
            if (kind, rows) == ("integer", MILLION):
                score = ("holdout", "score", predictions, "--ledger", ledger)
                read = "import pandas, sys; [pandas.read_csv(file) for file in sys.argv[1:]]"
                yield against_reading(
                    f"the whole command, {name}",
                    python_seconds("-m", "adaproof", *score),
                    python_seconds("-c", read, labels, predictions),
                )
    growth = seconds[10 * MILLION] / seconds[MILLION]
    yield Measurement(f"ten million {kind} ids against one million", growth, "times", at_most=13)


def against_reading(
    name: str, scoring: float, reading: float, target: int | None = 3
) -> Measurement:
    baseline = f"{scoring:.2f} s, against {reading:.2f} s for pandas.read_csv"
    unit = "times reading both files"
    return Measurement(name, scoring / reading, unit, at_most=target, baseline=baseline)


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


def under_attack() -> Iterator[Measurement]:
    """The labels are fair coins, so every model's true accuracy is 1/2."""
    rng = np.random.default_rng(0)
    exact, guarded = [], []
    with TemporaryDirectory() as folder:
        for trial in range(TRIALS):
            y = rng.integers(2, size=ROWS)
            holdout = Holdout(None, y, queries=QUERIES, ledger=Path(folder, str(trial)))
            exact.append(worst_error(lambda guess, y=y: float(np.mean(guess == y)), rng))
            guarded.append(worst_error(lambda guess, h=holdout: h.score(guess).value, rng))
    for name, errors in (("noiseless", exact), ("guarded", guarded)):
        yield Measurement(
            f"boosting attack, {name} runs with an answer outside its interval",
            sum(error > holdout.tolerance for error in errors),
            f"of {TRIALS}",
            baseline=f"mean worst error {np.mean(errors):.3f}, tolerance {holdout.tolerance:.3f}",
        )


def worst_error(accuracy: Callable[[np.ndarray], float], rng: np.random.Generator) -> float:
    """Score random guesses, and then their vote, each weighted by how well it scored."""
    votes, errors = np.zeros(ROWS), []
    for _ in range(QUERIES - 1):
        guess = rng.integers(2, size=ROWS)
        errors.append(accuracy(guess) - 0.5)
        votes += errors[-1] * (2 * guess - 1)
    errors.append(accuracy(votes > 0) - 0.5)
    return float(np.abs(errors).max())
