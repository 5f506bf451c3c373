"""Faults in the exact intervals: one or more for each kind."""

from tests.statistical.faults.planting import Fault

BETTING, QUANTITIES, INFERENCE = "intervals.betting", "intervals.quantities", "holdout.inference"
SUMMED = "test_coverage.py::test_the_exact_chance_of_a_miss_is_within_the_level"
DRAWN = "test_coverage.py::test_intervals_seldom_miss"

FAULTS = [
    Fault(
        "interval-spends-its-level-on-each-side",
        INFERENCE,
        "side = log_of(level) - math.log(2)",
        "side = log_of(level)",
        f"{SUMMED}[accuracy]",
    ),
    Fault(
        "precision-counts-every-row",
        INFERENCE,
        "trials = int(np.count_nonzero(bottoms))",
        "hits = round(hits * trials / max(np.count_nonzero(bottoms), 1))",
        f"{SUMMED}[precision]",
    ),
    Fault(
        "f1-counts-each-hit-as-two-trials",
        INFERENCE,
        'Proportion(hits, trials - hits, 2 if metric.ratio == "f1" else 1)',
        "Proportion(2 * hits, trials - hits)",
        f"{SUMMED}[f1]",
    ),
    Fault(
        "paired-difference-trusts-the-disagreement",
        QUANTITIES,
        "bound(differing, self.trials, max(level, floor))",
        "differing / self.trials",
        f"{SUMMED}[accuracy-paired]",
    ),
    Fault(
        "bets-shrink-before-a-loss",
        BETTING,
        "np.log1p(bets * gains)",
        "np.log1p(bets * gains * np.where(gains > 0, 1, 0.7))",
        f"{DRAWN}[log_loss]",
    ),
    Fault(
        "paired-mean-is-halved",
        QUANTITIES,
        "return 2 * self.shifted.lower(log_level) - 1",
        "return self.shifted.lower(log_level) - 0.5",
        f"{DRAWN}[brier-paired]",
    ),
    Fault(
        "groups-count-as-rows",
        INFERENCE,
        "    if metric.is_auc:\n        rows",
        "    sample = replace(sample, units=None)\n    if metric.is_auc:\n        rows",
        f"{DRAWN}[accuracy-grouped]",
    ),
    Fault(
        "auc-takes-every-pair-as-a-unit",
        QUANTITIES,
        "Ratio.mean_of(((high > low).mean(axis=(1, 2)) + (high >= low).mean(axis=(1, 2))) / 2)",
        "Proportion(int((high.ravel() > low.reshape(-1, 1)).sum()), "
        "int((high.ravel() < low.reshape(-1, 1)).sum()))",
        f"{DRAWN}[roc_auc]",
    ),
    Fault(
        "strata-reuse-their-rows",
        QUANTITIES,
        "Ratio.mean_of(total / len(strata))",
        "Ratio.mean_of(np.tile(total / len(strata), 10))",
        f"{DRAWN}[balanced_accuracy]",
    ),
    Fault(
        "average-takes-the-first-class",
        QUANTITIES,
        "math.fsum(part.lower(each) for part in self.parts) / len(self.parts)",
        "self.parts[0].lower(log_level)",
        f"{DRAWN}[macro_f1]",
    ),
    Fault(
        "paired-ratios-ignore-the-denominators",
        QUANTITIES,
        "gains = [top - end * bottom for end in ends]",
        "gains = [top for end in ends]",
        f"{DRAWN}[precision-paired]",
    ),
]
