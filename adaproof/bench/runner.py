"""Spread a target's runs over processes or a cluster. The result does not depend on how."""

import math
import sys
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any, Self, TypedDict, Unpack

import numpy as np
from joblib import delayed, parallel_config
from threadpoolctl import threadpool_limits

from adaproof._checks import Number, read_count, read_number
from adaproof._text import printable_line
from adaproof.bench.targets import Tally, TargetError, TargetLike, as_target
from adaproof.bench.watchdog import Chunk, Result, Watchdog, Work
from adaproof.errors import require_extra
from adaproof.parallel import Progress, chunk_sizes, in_new_processes, workers
from adaproof.reference.randomness import Seed

TIMEOUT_SECONDS = 20
_LONGEST_TIMEOUT = 10**6
_CONNECT_SECONDS = 10
_WARNINGS_SHOWN = 5
_NO_NUMBERS = ("None", "NaN", "infinity")
_HOW_IT_IS_CALLED = (
    "A mechanism is called as f(values): wrap it in such a function. An oracle is called as "
    "make_oracle(sample), unless --shape and --arguments say otherwise"
)


class OutOfTimeError(Exception):
    """The runner's deadline has passed."""


class RunOptions(TypedDict, total=False):
    """The keywords that every audit accepts; docs/auditing.md explains them."""

    rng: Seed
    jobs: int
    cluster: str | None
    timeout: Number
    ignore_prints: bool
    progress: Progress | None


class Runner:
    """Runs work on a target, inside a `with` block. `planned` is the progress bar's total."""

    def __init__(self, target: TargetLike, planned: int, **options: Unpack[RunOptions]) -> None:
        if unknown := options.keys() - RunOptions.__annotations__.keys():
            raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
        self.target = as_target(target)
        self.rng = np.random.default_rng(options.get("rng"))
        self.calls = 0
        self.tally = Tally()
        self.planned, self._progress = planned, options.get("progress")
        self.deadline = math.inf
        """The `time.monotonic()` at which all work is to stop."""
        self._warnings: Counter[str] = Counter()
        self._jobs = read_count(options.get("jobs", 1), "jobs")
        self._cluster = options.get("cluster")
        self._in_workers = not self._cluster and (self._jobs > 1 or self.target.isolated)
        timeout = options.get("timeout", TIMEOUT_SECONDS)
        timeout = read_number(timeout, "timeout", 0, _LONGEST_TIMEOUT, open_low=True)
        self._watchdog = Watchdog(
            self.target, float(timeout), options.get("ignore_prints", False), self._in_workers
        )
        self._deaths: tuple[type[Exception], ...] = (BrokenProcessPool,)
        if self.target.native:  # our own oracles do not crash, so it is the machine's failure
            self._deaths = ()
        self._resources = ExitStack()

    def __enter__(self) -> Self:
        if self._cluster:
            self._connect(self._cluster)
        # The search solves many small systems, on which more BLAS threads only spin.
        self._resources.enter_context(threadpool_limits(1, user_api="blas"))
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: object) -> None:
        self._resources.close()
        self._show_warnings()
        if error is None:
            self.require_answers()

    def map(self, tasks: Sequence[tuple[Work[Result], int]]) -> Iterator[Result]:
        """Yield `work(target, size, rng)` for each `(work, size)`, in order, on fresh streams."""
        for chunk in self.chunks(tasks, [math.inf] * len(tasks)):
            if chunk.timed_out:
                raise chunk.timed_out
            yield chunk.result

    def chunks(
        self, tasks: Sequence[tuple[Work[Any], int]], allowances: Sequence[float]
    ) -> Iterator[Chunk]:
        """As `map`, but a task that takes more seconds than its allowance only loses its result."""
        streams = self.rng.spawn(len(tasks))
        calls = (
            delayed(self._watchdog.run)(work, size, stream, min(seconds, self.seconds_left))
            for (work, size), stream, seconds in zip(tasks, streams, allowances, strict=True)
        )
        chunks = self._parallel()(calls)
        try:
            for chunk, (_, size) in zip(chunks, tasks, strict=True):
                self._record(chunk, size)
                if chunk.timed_out and self.seconds_left <= 0:
                    raise OutOfTimeError  # the deadline stopped it, so the target is not to blame
                yield chunk
                if self.seconds_left <= 0:
                    raise OutOfTimeError
        except self._deaths:
            raise TargetError(
                "the target ended the process that ran it: it exited or crashed, or it hung in "
                f"compiled code for more than {self._watchdog.timeout:g} seconds (see --timeout)"
            ) from None
        finally:
            with warnings.catch_warnings(action="ignore"):  # joblib warns of unfinished tasks
                chunks.close()

    def as_imported(self, work: Work[Result], size: int) -> list[Result]:
        """Do `work` in each of two new processes, with the seeds that the import left there.

        The list is empty if the target has no name to import it by, or runs on a cluster.
        """
        if not self.target.isolated or self._cluster:
            return []
        watchdog = replace(self._watchdog, reseeds=False)
        chunks = in_new_processes(
            [partial(watchdog.run, work, size, rng, self.seconds_left) for rng in self.rng.spawn(2)]
        )
        for chunk in chunks:
            self._record(chunk, size)
        return [chunk.result for chunk in chunks if not chunk.timed_out]

    @property
    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def _record(self, chunk: Chunk, size: int) -> None:
        self.tally.add(chunk.tally)
        self._warnings += chunk.warnings
        self.calls += min(size, chunk.tally.steps) if chunk.timed_out else size
        if self._progress is not None:
            self._progress(self.calls, max(self.planned, self.calls))

    def _show_warnings(self) -> None:
        for message, times in self._warnings.most_common(_WARNINGS_SHOWN):
            how_often = "once" if times == 1 else f"{times:,} times"
            # Python's filters hide most repeats of one warning, so the count is a lower bound.
            line = f"The target warned at least {how_often}: {printable_line(message)}"
            print(line, file=sys.stderr)
        if (others := len(self._warnings) - _WARNINGS_SHOWN) > 0:
            print(f"Its other warnings, {others:,} in kind, are not shown.", file=sys.stderr)

    def repeat(self, work: Work[Result], total: int, *, chunk: int) -> Iterator[Result]:
        """Map `work` over chunks whose sizes add up to `total`."""
        return self.map([(work, size) for size in chunk_sizes(total, chunk)])

    def require_answers(self) -> None:
        """Stop if the target has only ever refused. Call it early; leaving the block does too."""
        refusal = self.tally.first_refusal
        if refusal is not None and not self.tally.answers:
            how = f"{'returned' if refusal.kind in _NO_NUMBERS else 'raised'} {refusal}"
            if refusal.kind == "TypeError" and "positional argument" in refusal.message:
                how += f". {_HOW_IT_IS_CALLED}"
            raise TargetError(
                f"the target gave no answer in {self.tally.refusals:,} attempts. First it {how}"
            )

    def _parallel(self) -> Any:
        if self._cluster:
            return workers(-1, batch_size=1)
        if not self._in_workers:
            return workers(1, backend="sequential")
        # joblib runs a single job in this process, so ask for two and feed them one at a time.
        return workers(
            max(self._jobs, 2),
            pre_dispatch=1 if self._jobs == 1 else "2*n_jobs",
            backend="loky",
            max_nbytes=None,
            batch_size="auto" if self.target.native else 1,  # a simulation's chunks can be tiny
        )

    def _connect(self, address: str) -> None:
        require_extra("cluster", "distributed")
        from distributed import Client, KilledWorker

        try:
            client = Client(address, timeout=_CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise ValueError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        with ExitStack() as resources:  # __exit__ does not run if __enter__ raises
            resources.enter_context(client)
            if not client.nthreads():
                raise ValueError(f"the Dask cluster at {address} has no workers")
            resources.enter_context(parallel_config(backend="dask"))
            self._resources = resources.pop_all()
        self._deaths = (KilledWorker,)
