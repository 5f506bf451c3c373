"""The steps that audits of mechanisms and of oracles share: search, test afresh, report, replay.

Validity rests on this file, and on `Sampler.count` and `counts.py`.
Each test's event, size and share of the chance of a false alarm are fixed before its runs are
made, and the shares add up to at most 1.
"""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from adaproof._checks import Number, read_count, read_number
from adaproof.audit.privacy.counts import PrivacyClaim, epsilon_lower_bound
from adaproof.audit.privacy.event_search import EventSearch, FinalTest, Selection
from adaproof.audit.privacy.findings import FLOATS, SEPARATE, VALUES, EventTest, PrivacyReport
from adaproof.audit.privacy.learners import bit_learners, value_learners
from adaproof.audit.privacy.output_events import Event
from adaproof.audit.privacy.sampling import Experiment, Sampler
from adaproof.audit.reports import Replay
from adaproof.bench.runner import OutOfTimeError, Runner, RunOptions
from adaproof.bench.targets import TargetError, TargetLike
from adaproof.bench.verdict import Verdict
from adaproof.intervals.binomial import clopper_pearson_upper
from adaproof.parallel import chunk_sizes

# Shares of the chance of a false alarm. Those of the verdict are halved if the low bits count.
_VERDICT, _EARLY_STOP, _PILOT = 0.9, 0.02, 0.01
_EACH_SEPARATE = (1 - _VERDICT - _EARLY_STOP - _PILOT) / len(SEPARATE)

_MIN_CALLS, _MAX_CALLS = 1000, 10**10
# Shares of the calls.
_SEARCH, _FLOATS, _EACH_PILOT, _ALL_SEPARATE = 0.4, 0.3, 0.03, 0.35
_PILOT_CALLS = 300, 3000
_CALLS_FOR_SEPARATE = 3000
_ENOUGH_FOR_A_QUICK_TEST = 10_000
_MAX_CELLS_SEARCHED = 16_000_000
_SEED_ON_IMPORT = "a seed fixed on import: the audit replaces it, but real use would not"
_NO_NOISE = (
    "the target gave the same output on every run of an input: it adds no noise, or it replays "
    "one seed"
)


def read_calls(calls: Number, least: int = _MIN_CALLS) -> int:
    return read_count(calls, "calls", least=least, most=_MAX_CALLS)


@dataclass
class Scope:
    """What to audit. The verdict rests on `experiments`."""

    experiments: Sequence[Experiment] = ()
    stretch: int = 1
    separate: Mapping[str, Callable[[], Sequence[Experiment]]] = field(default_factory=dict)
    """For each kind of separate finding, a function that proposes its experiments."""
    notes: list[str] = field(default_factory=list)
    blind_spots: list[str] = field(default_factory=list)
    witness: Selection | None = None
    """A test to repeat, in place of the search."""


class Audit:
    """One audit's tests. It can report at any moment, from those made so far."""

    def __init__(self, claim: PrivacyClaim, error: float, counted: Sequence[str]) -> None:
        self._claim, self._error, self._counted = claim, error, tuple(counted)
        self._scope = Scope()
        self._tests: list[EventTest] = []
        self._seed_is_fixed: bool | None = None

    def run(
        self,
        target: TargetLike,
        calls: int,
        seconds: Number | None,
        options: RunOptions,
        explore: Callable[[Sampler], Scope],
    ) -> PrivacyReport:
        """Search and test within the scope that `explore` finds."""
        if seconds is not None:
            seconds = read_number(seconds, "time", 0, 10**8, open_low=True)
        with Runner(target, calls, **options) as runner:
            runner.deadline = time.monotonic() + float(seconds or math.inf)
            self._sampler = Sampler(runner, calls)
            try:
                self._scope = explore(self._sampler)
                self._make_tests()
            except KeyboardInterrupt as interrupt:
                if runner.tally.answers:
                    vars(interrupt)["report"] = self._report("interrupted")
                raise
            except OutOfTimeError:
                runner.require_answers()
                if not any(test.kind in self._counted for test in self._tests):
                    raise TargetError(
                        f"the time ran out after {runner.calls:,} calls, before the first test, "
                        "so there is no verdict. Raise --time"
                    ) from None
                return self._report("out of time")
        return self._report("out of time" if runner.calls < calls and seconds else None)

    def _make_tests(self) -> None:
        sampler, scope = self._sampler, self._scope
        if scope.witness is not None:
            sampler.time_runs([scope.witness.experiment])
            self._test(self._counted[0], scope.witness, sampler.left, 1 - _EARLY_STOP)
            return
        for calls in _PILOT_CALLS:  # so that an early stop has a result
            if calls <= _EACH_PILOT * sampler.calls:
                self._search_and_test(VALUES, calls, _PILOT / len(_PILOT_CALLS), pilot=True)
        if sampler.calls >= _CALLS_FOR_SEPARATE:
            self._look_separately(scope)
        share = _VERDICT / len(self._counted)
        if FLOATS in self._counted:
            self._search_and_test(FLOATS, int(_FLOATS * sampler.left), share)
        self._search_and_test(VALUES, sampler.left, share)

    def _search(
        self, kind: str, experiments: Sequence[Experiment], calls: int, runs: int, share: float
    ) -> Selection | None:
        test = FinalTest(runs, self._claim.delta, share * self._error)
        calls = min(calls, _MAX_CELLS_SEARCHED // (self._sampler.width + 1))
        learners, stretch = value_learners, self._scope.stretch
        if kind == FLOATS:
            learners, stretch = bit_learners, 1
        search = EventSearch(self._sampler, learners, test, self._claim.epsilon)
        return search.best(experiments, calls, stretch)

    def _search_and_test(self, kind: str, calls: int, share: float, pilot: bool = False) -> None:
        sampler, for_search = self._sampler, int(_SEARCH * calls)
        end = sampler.runner.calls + calls
        experiments = self._scope.experiments
        selection = self._search(kind, experiments, for_search, calls - for_search, share)
        if selection is None:
            raise TargetError("every pair of inputs was too slow: give a quick one with --pair")
        if kind == VALUES and not pilot:  # the last test takes all that is left
            sampler.plan([selection.experiment])
            end = sampler.calls
        self._test(kind, selection, end - sampler.runner.calls, share, may_stop=not pilot)

    def _test(
        self, kind: str, selection: Selection, runs: int, share: float, may_stop: bool = True
    ) -> None:
        """Count a fixed event on `runs` fresh runs.

        If it `may_stop`, the counts after each chunk are a test too, with a share of their own.
        These hold together, so the audit may end at any of them, for any reason.
        """
        sampler, runs, earlier = self._sampler, max(runs, 1), self._tests
        sizes = chunk_sizes(runs, min(sampler.chunk, max(runs // 2, 1)))
        each_look = self._error * _EARLY_STOP / len(self._counted) / len(sizes)
        answers = sampler.runner.tally.answers
        test = partial(EventTest, kind, self._claim, selection, audit_error=self._error)
        for counts in sampler.count(selection.experiment, selection.event, sizes):
            if may_stop:
                self._tests = [*earlier, test(counts, each_look)]
        final = test(counts, share * self._error)
        self._tests = [*(one for one in earlier if one.kind != kind), final]
        if may_stop and sampler.runner.tally.answers == answers and not final.finding.violation:
            raise TargetError(
                "the target answered at first, and then refused every run of the final test. Each "
                "call must start afresh, with no budget or other state shared between calls"
            )

    def _look_separately(self, scope: Scope) -> None:
        """Make the quick searches whose findings do not count in the verdict."""
        sampler, runner = self._sampler, self._sampler.runner
        last_call = runner.calls + _ALL_SEPARATE * sampler.calls
        last_second = (1 - _ALL_SEPARATE) * runner.seconds_left
        quick = [one for one in scope.experiments if one not in sampler.dropped]
        self._seed_is_fixed = sampler.seed_is_fixed(quick[0], min(128, sampler.calls // 50))
        proposers = scope.separate
        if FLOATS not in self._counted and sampler.saw_fractions:
            proposers = {FLOATS: lambda: scope.experiments, **proposers}
        for kind, propose in proposers.items():
            width, where = sampler.width, SEPARATE[kind]
            if runner.calls > last_call or runner.seconds_left < last_second:
                scope.blind_spots.append(f"a leak {where}: too few calls were left to look")
                continue
            try:
                if experiments := propose():
                    self._quick_test(kind, experiments)
            except (TargetError, MemoryError) as error:
                scope.notes.append(f"the search for a leak {where} was given up: {error!s:.200}")
            sampler.width = width

    def _quick_test(self, kind: str, experiments: Sequence[Experiment]) -> None:
        calls, epsilon = self._sampler.calls, self._claim.epsilon
        weight = 16 if kind == FLOATS else min(len(experiments) + 2, 16)
        for_search = max(min(calls * weight // 400, 20_000), 100)
        small, large = max(min(calls // 100, _ENOUGH_FOR_A_QUICK_TEST), 100), calls // 16
        selection = self._search(kind, experiments, for_search, large, _EACH_SEPARATE)
        if selection is None or (selection.expected < epsilon and kind != FLOATS):
            return
        # Where one input never gives the event, the bound grows as the logarithm of the runs.
        close = epsilon < selection.expected < epsilon + 1 + math.log(large / small)
        self._test(kind, selection, large if close else small, _EACH_SEPARATE, may_stop=False)

    def _report(self, stopped: str | None) -> PrivacyReport:
        sampler, notes = self._sampler, list(self._scope.notes)
        best = {test.kind: test for test in sorted(self._tests, key=lambda test: test.bound)}
        counted = [best[kind] for kind in self._counted if kind in best]
        broken = next((test for test in counted if test.finding.violation), None)
        if not sampler.saw_randomness and stopped != "interrupted":
            if broken is None:
                raise TargetError(f"{_NO_NOISE}. No verdict is possible: remove any fixed seed")
            notes.insert(0, f"{_NO_NOISE}.")
        if sampler.dropped:
            notes.append(
                f"{len(set(sampler.dropped))} of the search's inputs took too long, and were left "
                f"out. The first: {sampler.dropped[0].describe()[0]}"
            )
        unseen = _limits_of_power(counted[0]) if counted else ["anything: no test had ended"]
        unseen += self._scope.blind_spots
        if FLOATS not in best and sampler.saw_fractions and self._scope.experiments:
            unseen.append("a leak in the low bits of the floats (see --floats)")
        if self._seed_is_fixed is None:
            unseen.append(_SEED_ON_IMPORT)
        return PrivacyReport(
            verdict=Verdict.NOTHING_FOUND if broken is None else Verdict.VIOLATION,
            witness=broken.witness(sampler.runner.target.name) if broken else None,
            blind_spots=tuple(unseen),
            notes=tuple(notes),
            epsilon=self._claim.epsilon,
            delta=self._claim.delta,
            audit_confidence=1 - self._error,
            calls=sampler.runner.calls,
            stopped=stopped,
            _target=sampler.runner.target.name,
            _counted=tuple(counted),
            _separate=tuple(best[kind] for kind in SEPARATE if kind in best.keys() - self._counted),
            _seed_is_fixed=bool(self._seed_is_fixed),
        )


def _limits_of_power(test: EventTest) -> list[str]:
    side, claim = test.finding.runs, test.claim
    ceiling = epsilon_lower_bound((side, 0), (side, side), claim.delta, test.error, tossed=True)
    if ceiling <= claim.epsilon:
        return [
            f"any violation: this many calls cannot show an epsilon above {max(ceiling, 0):.2f}"
        ]
    # An event that the other input never gives needs about this probability to break the claim.
    rarest = claim.delta + math.exp(claim.epsilon) * clopper_pearson_upper(0, side, test.error)
    return [
        f"a failure, however complete, whose probability is below about {rarest:.1g}",
        "a small excess over the claimed epsilon, or one that shows only in rare outputs",
    ]


def replayer(experiment: Experiment, body: dict[str, Any]) -> Replay:
    """Read the rest of a witness, and return the function that replays it."""
    claim, event = PrivacyClaim.read(body["epsilon"], body["delta"]), Event.from_json(body["event"])
    level, likelier = body["level"], body["likelier"]
    if level not in (VALUES, FLOATS) or isinstance(likelier, bool) or likelier not in (0, 1):
        raise ValueError("its level must be values or floats, and likelier must be 0 or 1")
    recorded = read_calls(sum(body["runs"]), 1)
    unseen = "any leak but the witness's own: a replay does not search, so audit again"
    scope = Scope(blind_spots=[unseen], witness=Selection(experiment, event, int(likelier)))

    def run(
        target: TargetLike, calls: int | None, error: float, options: RunOptions
    ) -> PrivacyReport:
        runs = recorded if calls is None else read_calls(calls, least=20)
        return Audit(claim, error, [level]).run(target, runs, None, options, lambda _: scope)

    return run
