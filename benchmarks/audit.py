"""The mechanism auditor's power, false alarms, time and memory."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from statistics import median

import numpy as np
from scipy.stats import binom

from adaproof.audit import audit_mechanism
from benchmarks.harness import Measurement, on_every_core
from tests.audit.mechanisms import EPSILON, THIRTEEN, UNSEEN, Case

SEEDS = range(20)

# For each mechanism: the least median bound that we accept at 1e6 calls, and the bound in the
# logs published with DP-Sniper (Bichsel et al., 2021), from about 1e9 calls at 90% confidence.
BARS = {
    "laplace": (0.0846, 0.098),
    "histogram 1": (0.0846, 0.098),
    "histogram 2": (8.082, 4.60),
    "noisy max 1": (0.0756, 0.093),
    "noisy max 2": (0.0837, 0.098),
    "noisy max 3": (0.2007, 0.249),
    "noisy max 4": (0.4014, 0.353),
    "sparse vector 1": (0.0288, 0.086),
    "sparse vector 2": (0.0486, 0.086),
    "sparse vector 3": (0.1197, 0.182),
    "sparse vector 4": (0.1215, 0.170),
    "sparse vector 5": (7.65, 1.76),
    "sparse vector 6": (0.2061, 0.272),
}


def run(case: Case, calls: int, seed: int) -> tuple[float, float]:
    """The bound, and the CPU seconds spent outside the mechanism."""
    inside = 0.0

    def timed(values, rng, size):
        nonlocal inside
        start = time.process_time()
        outputs = case.mechanism(values, rng, size)
        inside += time.process_time() - start
        return outputs

    start = time.process_time()
    report = audit_mechanism(
        timed,
        epsilon=EPSILON,
        length=case.length,
        neighbours=case.neighbours,
        calls=calls,
        rng=seed,
    )
    return report.epsilon_lower_bound, time.process_time() - start - inside


def bounds_over_seeds(calls: int, case: Case) -> list[float]:
    return [run(case, calls, seed)[0] for seed in SEEDS]


def power(power_of_ten: int, least_refuted: int) -> Iterator[Measurement]:
    calls, full = f"1e{power_of_ten} calls", power_of_ten == 6
    cases, refuted = THIRTEEN | UNSEEN, {}
    results = on_every_core(partial(bounds_over_seeds, 10**power_of_ten), cases.values())
    for name, bounds in zip(cases, results, strict=True):
        refuted[name] = [bound > EPSILON for bound in bounds]
        details = f"refuted {sum(refuted[name])} of {len(SEEDS)} times"
        least = None
        if full and name in BARS:
            least, published = BARS[name]
            details += f"; DP-Sniper {published}"
        title = f"{name}, {calls}, median bound"
        yield Measurement(title, median(bounds), "", at_least=least, baseline=details)

    faulty = [refuted[name] for name, case in THIRTEEN.items() if case.faulty]
    typical = median(map(sum, zip(*faulty, strict=True)))
    yield Measurement(f"faulty ones refuted, {calls}", typical, "of 7", at_least=least_refuted)
    alarms = [one for name, case in THIRTEEN.items() if not case.faulty for one in refuted[name]]
    allowed = binom.ppf(0.95, len(alarms), 0.05)
    yield Measurement(f"false alarms, {calls}", sum(alarms), f"of {len(alarms)}", at_most=allowed)


def own_times() -> Iterator[Measurement]:
    """The median of three seeds. Each is timed twice, a minute apart, and the lesser counts."""
    passes = [
        [[run(case, 10**6, seed)[1] for seed in SEEDS[:3]] for case in THIRTEEN.values()]
        for _ in range(2)
    ]
    for name, seconds in zip(THIRTEEN, np.median(np.min(passes, axis=0), axis=1), strict=True):
        yield Measurement(f"{name}, 1e6 calls, own time", seconds, "s", at_most=3)


def peak_megabytes(name: str) -> float:
    program = (
        "import resource; from benchmarks.audit import THIRTEEN, run;"
        f"run(THIRTEEN[{name!r}], 10**7, 0);"
        "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
    )
    peak = int(subprocess.check_output([sys.executable, "-c", program]))
    return peak / 1e6 * (1 if sys.platform == "darwin" else 1024)


def measurements() -> Iterator[Measurement]:
    for name in ("laplace", "sparse vector 3"):
        yield Measurement(f"{name}, 1e7 calls, memory", peak_megabytes(name), "MB", at_most=500)
    yield from own_times()
    yield from power(5, least_refuted=5)
    yield from power(6, least_refuted=7)
