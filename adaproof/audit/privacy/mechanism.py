"""Audit a function from a vector to a random output."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

from adaproof._checks import Number, read_count, read_range
from adaproof.audit.privacy.certification import Audit, Scope, read_calls, replayer
from adaproof.audit.privacy.counts import PrivacyClaim
from adaproof.audit.privacy.event_search import stretch_for
from adaproof.audit.privacy.findings import FLOATS, VALUES, PrivacyReport
from adaproof.audit.privacy.input_domain import InputDomain
from adaproof.audit.privacy.neighbours import (
    ADD_REMOVE,
    ALL,
    GIVEN,
    ONE,
    REPLACE,
    UNBOUNDED,
    Domain,
    Pair,
)
from adaproof.audit.privacy.sampling import Sampler
from adaproof.audit.reports import Replay, error_rate
from adaproof.bench.runner import RunOptions
from adaproof.bench.targets import TargetLike

_MAX_LENGTH = 1000
_MAX_DISTANCE = 10_000
_SLIGHT_STRETCH = 7
_MAX_VALUE = 10**15
_HOW_THEY_DIFFER = {
    ONE: "differed by at most 1 in one coordinate (see --neighbours)",
    ALL: "differed by at most 1 in every coordinate",
    REPLACE: "had one coordinate moved from one end of that range to the other",
    ADD_REMOVE: "differed by one added record",
}


def audit_mechanism(
    target: TargetLike,
    *,
    epsilon: Number,
    delta: Number = 0,
    length: Number | None = None,
    neighbours: str | None = None,
    pair: Sequence[Any] | None = None,
    domain: tuple[Number, Number] | None = None,
    floats: bool = False,
    calls: Number = 100_000,
    time: Number | None = None,
    audit_confidence: Number = 0.95,
    **options: Unpack[RunOptions],
) -> PrivacyReport:
    """Try to refute that `target(values)` is (epsilon, delta)-differentially private.

    Parameters
    ----------
    target
        A function of a NumPy vector, or its name as `file.py:name` or `package.module:name`.
    length
        The vector's length. By default 1, or the first that the target takes.
    neighbours
        Inputs differ by at most 1 in "one" coordinate (the default) or in "all". With "replace",
        one coordinate takes any other value in `domain`. With "add-remove", one input has a
        further value. With "given", `pair` counts as neighbours whatever it is.
    pair
        Two inputs to use in place of the search for them: lists of numbers, of any length and
        with NaN or infinity if need be, or lists of text.
    domain
        The least and greatest value of a coordinate. By default the verdict covers those from 0
        to 1000 that the target takes, and findings on others are reported separately.
    floats
        Look harder for leaks in the low bits, and count them in the verdict.
    calls
        How many runs to make in all.
    time
        A limit in seconds. The audit plans fewer calls if it must, and its verdict stays valid.
    **options
        `rng`, `jobs`, `cluster`, `timeout`, `ignore_prints` and `progress`.

    Returns
    -------
    PrivacyReport
        The verdict, a lower confidence bound on epsilon, and the witness of a violation.

    Raises
    ------
    KeyboardInterrupt
        On Ctrl-C. If the target has answered, its attribute `report` has a valid verdict.

    References
    ----------
    Selecting an event and testing it on fresh runs follows StatDP (Ding et al., arXiv:1805.10277).
    Thresholding a learnt score follows DP-Sniper (Bichsel et al., IEEE S&P 2021).

    Examples
    --------
    >>> def half_the_noise(values, rng, size):
    ...     return values[0] + rng.laplace(scale=0.5, size=size)
    >>> report = audit_mechanism(half_the_noise, epsilon=1, rng=0)
    >>> report.violation, round(report.epsilon_lower_bound)
    (True, 2)
    """
    claim, error = PrivacyClaim.read(epsilon, delta), error_rate(audit_confidence)
    calls = read_calls(calls)
    size = None if length is None else read_count(length, "length", most=_MAX_LENGTH)
    limits = None
    if domain is not None:
        low, high = read_range(domain, "domain", limit=_MAX_VALUE)
        limits = float(low), float(high)
    given = None if pair is None else _read_pair(pair, neighbours, size, limits)
    if given is None and neighbours not in (None, *_HOW_THEY_DIFFER):
        raise ValueError(
            f"without a pair, neighbours must be {', '.join(_HOW_THEY_DIFFER)}, not {neighbours!r}"
        )
    if given is None and neighbours == REPLACE and limits is None:
        raise ValueError("to replace a value, say what it may be: give --domain LOW HIGH")
    stretch = stretch_for(claim.epsilon, claim.delta)

    def explore(sampler: Sampler) -> Scope:
        if given is not None:
            return _one_pair(sampler, given, stretch)
        return _every_input(InputDomain(sampler, size, neighbours, limits), sampler, stretch)

    audit = Audit(claim, error, [VALUES, FLOATS] if floats else [VALUES])
    report = audit.run(target, calls, time, options, explore)
    if given is None and limits is None and report.witness:
        values = chain(*report.witness.body["inputs"])
        if not all(0 <= value <= 1 for value in values):  # the range that most claims cover
            hint = "if your claim does not cover these inputs, give --domain or --pair."
            return replace(report, notes=(*report.notes, hint))
    return report


def _one_pair(sampler: Sampler, pair: Pair, stretch: int) -> Scope:
    sampler.time_runs([pair])
    refusal = sampler.runner.tally.first_refusal
    if refusal and pair.input_type == "float" and all(x % 1 == 0 for x in chain(*pair.inputs)):
        sampler.draw([pair], 4)
        if not sampler.runner.tally.answers:
            pair = replace(pair, input_type="int")
    sampler.check_target([pair])
    unseen = ["a leak on any inputs but the given pair", "a leak through timing"]
    return Scope([pair], _useful_stretch(sampler, len(pair.inputs[0]), stretch), blind_spots=unseen)


def _useful_stretch(sampler: Sampler, length: int, stretch: int) -> int:
    """A stretch blurs a table of counts, which is how a noisy whole number is best learnt."""
    is_count = length == sampler.width == 1 and not sampler.saw_fractions
    return 1 if is_count and stretch <= _SLIGHT_STRETCH else stretch


def _every_input(domain: InputDomain, sampler: Sampler, stretch: int) -> Scope:
    domain.learn_shape()
    sampler.check_target(domain.finder.first_probes())
    domain.learn_range()
    finder = domain.finder
    stretch = 1 if finder.categories else _useful_stretch(sampler, finder.length, stretch)
    pairs = finder.find(sampler, stretch)
    if finder.neighbours == ADD_REMOVE:
        pairs = list(dict.fromkeys([*pairs, *domain.added()]))
    domain.blind_spots[:0] = [
        f"a faint leak on other inputs than the verdict's: they had length {finder.length}, lay "
        f"between {finder.low:g} and {finder.high:g}, and {_HOW_THEY_DIFFER[finder.neighbours]}",
        "a leak through timing",
    ]
    return Scope(pairs, stretch, domain.beyond(), domain.notes, domain.blind_spots)


def read_witness(body: dict[str, Any]) -> Replay:
    pair = Pair.read(body["inputs"], str(body["neighbours"]), body.get("input_type", "float"))
    distance = read_count(body.get("distance", 1), "distance", most=_MAX_DISTANCE)
    if distance == 1:
        return replayer(pair, body)
    ends = replace(pair, span=UNBOUNDED).chain(distance)
    if ends is None or distance % 2 == 0 or body["delta"] != 0:
        raise ValueError("a distance must be odd, with delta 0 and the neighbours one or all")
    return replayer(ends, body)


def _read_pair(
    inputs: Sequence[Any], neighbours: str | None, length: int | None, domain: Domain | None
) -> Pair:
    pair = Pair.read(inputs, neighbours)
    if length not in (None, len(pair.inputs[0])) and pair.neighbours not in (GIVEN, ADD_REMOVE):
        raise ValueError(f"the length is {length}, but the pair's is {len(pair.inputs[0])}")
    if domain and not pair.is_within(domain):
        raise ValueError("the pair lies outside the domain")
    return replace(pair, domain=domain) if domain else pair
