"""A finite-sample goodness-of-fit test, and with it a check of the noise on answers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np
from scipy.special import gammaln, logsumexp

from adaproof.audit.conformance.session import Oracle, Session
from adaproof.audit.conformance.specifications import HIGH, LOW, Floats, Thresholdout, cdf
from adaproof.bench.targets import Refusal

Pair = tuple[float, float]
"""A training value and a holdout value."""
FarAnswers = dict[Pair, list[list[float]]]

UP, DOWN = (LOW, HIGH), (HIGH, LOW)
_ASKED = 5
_EDGES = np.array([0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 4.5, 6])
_ALTERNATIVE_SCALES = (0.5, 0.7, 0.9, 1, 1.1, 1.4, 2)
_MIN_TO_FIT = 50
_MIN_REPEATS = 3
_CONCENTRATIONS = (1, 30, 1000)


def log_likelihood(counts: Floats, probabilities: Floats) -> float:
    return float((counts * np.log(np.maximum(probabilities, 1e-300))).sum())


def rejects_fit(
    counts: Floats, probabilities: Floats, alternatives: Iterable[Floats], error: float
) -> bool:
    """Whether the rows of `counts` are too unlikely as multinomials with these `probabilities`.

    It is a mixture likelihood-ratio test, whose level is `error` by Markov's inequality. The
    mixture holds the `alternatives`, which must be fixed before the counts, and Dirichlet priors
    around `probabilities`, so that it notices faults that nobody thought of.
    """
    scores = [log_likelihood(counts, alternative) for alternative in alternatives]
    for concentration in _CONCENTRATIONS:
        prior = concentration * probabilities + 1 / probabilities.shape[1]
        cells = (gammaln(prior + counts) - gammaln(prior)).sum()
        rows = (gammaln((prior + counts).sum(axis=1)) - gammaln(prior.sum(axis=1))).sum()
        scores.append(float(cells - rows))
    mixture = float(logsumexp(scores)) - math.log(len(scores))
    return mixture - log_likelihood(counts, probabilities) >= -math.log(error)


@dataclass(frozen=True)
class Noise:
    """A family of noise, and its scale: for a Gaussian the standard deviation."""

    family: str
    scale: float

    def __str__(self) -> str:
        return f"{self.family} noise of scale {self.scale:.3g}"

    @property
    def standard_deviation(self) -> float:
        return (
            self.scale * {"Laplace": math.sqrt(2), "Gaussian": 1, "uniform": 3**-0.5}[self.family]
        )


def _far_apart(pair: Pair, oracle: Oracle) -> list[float]:
    answers = []
    for _ in range(_ASKED):
        if isinstance(answer := oracle.values(*pair), Refusal):
            break
        answers.append(answer)
    return answers


def far_answers(session: Session) -> FarAnswers:
    """Each new oracle's answers, with the holdout far above the training value or far below."""
    found = {
        pair: session.play(partial(_far_apart, pair), times=session.trials // 4)
        for pair in (UP, DOWN)
    }
    session.require_fresh_oracles(max(fmean(map(bool, games)) for games in found.values()))
    return found


def repeats_itself(answers: Sequence[float], train: float, holdout: float) -> bool:
    """Whether the noise goes round in a cycle. Answers that carry no noise are left out."""
    if len(set(answers)) > len(answers) - _MIN_REPEATS:
        return False
    noisy = np.where(np.isin(answers, [train, holdout, 0, 1]), np.nan, answers)
    for lag in range(1, len(noisy)):
        changes = noisy[lag:] - noisy[:-lag]
        compared = changes[~np.isnan(changes)]
        if len(compared) >= _MIN_REPEATS and not compared.any():
            return True
    return False


def check_noise(session: Session, spec: Thresholdout, found: FarAnswers, error: float) -> Noise:
    """Test the distribution of the noise on answers. Return the one that fits best."""
    expected = Noise(spec.family, spec.scale)
    noises = {
        holdout: np.array([one - holdout for game in games for one in game if one != train])
        for (train, holdout), games in found.items()
    }
    pooled = np.concatenate(list(noises.values()))
    if len(pooled) < _MIN_TO_FIT:
        session.blind_spots.append("the noise on answers, as too few queries crossed the threshold")
        return expected
    if not pooled.any():
        session.differs("no-answer-noise", f"answers are the holdout value, with no {expected}")
        return expected
    cycles = [repeats_itself(game, *pair) for pair, games in found.items() for game in games]
    if sum(cycles) > len(cycles) / 10:
        session.differs("answer-noise-reused", "one oracle adds the same noise to several answers")
        return expected

    clipped = any(np.isin(noise + holdout, [0, 1]).any() for holdout, noise in noises.items())
    edges = spec.scale * np.concatenate([-_EDGES[::-1], [0], _EDGES])
    if clipped:
        session.notes.append("answers are clipped to [0, 1], which is harmless and is not counted.")
        edges = edges[np.abs(edges) < LOW]
    counts = np.bincount(np.searchsorted(edges, pooled), minlength=len(edges) + 1)[None]
    alternatives = [
        _bin_probabilities(Noise(family, factor * spec.scale), edges)
        for family in ("Laplace", "Gaussian")
        for factor in _ALTERNATIVE_SCALES
    ]
    # The data chose between two sets of bins, so each set gets half of the error.
    if not rejects_fit(
        counts.astype(float), _bin_probabilities(expected, edges), alternatives, error / 2
    ):
        return expected
    return _name_deviations(session, expected, noises, clipped)


def _bin_probabilities(noise: Noise, edges: Floats) -> Floats:
    return np.diff(cdf(noise.family, edges / noise.scale), prepend=0, append=1)[None]


def _name_deviations(
    session: Session, expected: Noise, noises: dict[float, Floats], clipped: bool
) -> Noise:
    pooled = np.clip(np.concatenate(list(noises.values())), -1e6, 1e6)
    spreads = {
        holdout: float(np.subtract(*np.quantile(np.clip(noise, -1e6, 1e6), [0.75, 0.25])))
        for holdout, noise in noises.items()
        if len(noise) >= _MIN_TO_FIT / 2
    }
    if spreads.get(HIGH, 0) > 4 * spreads.get(LOW, math.inf):
        session.differs(
            "answer-noise-multiplied", "the noise grows with the holdout value, and is not added"
        )
        return expected
    if abs(centre := float(np.median(pooled))) > max(spreads.values()) / 8:
        session.differs(
            "answer-centre", f"answers are centred {centre:+.3g} from the holdout value"
        )
        return expected

    if clipped:  # noise toward the middle is never clipped
        pooled = np.concatenate([noises[HIGH][noises[HIGH] < 0], noises[LOW][noises[LOW] > 0]])
    fitted = _best_fit(np.abs(pooled if pooled.any() else np.concatenate(list(noises.values()))))
    account = f"answers fit {fitted}, not {expected}"
    ratios = fitted.scale / expected.scale, fitted.standard_deviation / expected.standard_deviation
    rescaled = all(abs(math.log(ratio)) > 6 / math.sqrt(len(pooled)) for ratio in ratios)
    if fitted.family != expected.family:
        session.differs("answer-noise-family", account)
    if rescaled:
        session.differs("answer-noise-scale", account)
    elif fitted.family == expected.family:
        session.differs(
            "answer-noise-family", f"answers do not have {expected}, though about its size"
        )
    return fitted


def _best_fit(sizes: Floats) -> Noise:
    mean, root, largest = float(sizes.mean()), math.sqrt((sizes**2).mean()), float(sizes.max())
    # A fitted distribution's mean log-likelihood is minus the log of this width.
    widths = {
        Noise("Laplace", mean): 2 * math.e * mean,
        Noise("Gaussian", root): math.sqrt(2 * math.pi * math.e) * root,
        Noise("uniform", largest): 2 * largest,
    }
    return min(widths, key=widths.__getitem__)
