"""Run one chunk of work on a target that may hang, exit, print or warn. This is not a sandbox."""

import ctypes
import faulthandler
import math
import os
import re
import sys
import threading
import time
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, partial
from tempfile import TemporaryFile
from typing import IO, Any, TypeAlias, TypeVar, cast

import numpy as np

from adaproof.bench.reseeding import reseeded
from adaproof.bench.targets import Function, LoadedTarget, Tally, Target, TargetError

Result = TypeVar("Result")
Work: TypeAlias = Callable[[LoadedTarget, int, np.random.Generator], Result]
"""`work(target, size, rng)` makes `size` runs."""

GRACE_SECONDS = 5
_POLL_SECONDS = 0.1
# Stdout and the global generators belong to the process, and a Dask worker has several threads.
_ONE_CHUNK_AT_A_TIME = threading.Lock()
_NUMBER = re.compile(r"-?\d[\d.e+-]*")


class TimedOutError(TargetError):
    """One call, or a whole chunk, took too long."""


@dataclass
class Chunk:
    """What came of one chunk. It has no result if it timed out."""

    result: Any = None
    timed_out: TimedOutError | None = None
    tally: Tally = field(default_factory=Tally)
    seconds: float = 0
    cpu_seconds: float = 0
    warnings: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True)
class Watchdog:
    """The limits within which a target runs."""

    target: Target
    timeout: float
    ignore_prints: bool
    may_end_process: bool
    reseeds: bool = True

    def run(
        self, work: Work[Any], size: int, rng: np.random.Generator, seconds: float = math.inf
    ) -> Chunk:
        """Make `size` runs, and give up if they take more than `seconds` in all."""
        if self.target.native:
            ours = LoadedTarget(self.target.load(), refusals=(), native=True)
            return Chunk(work(ours, size, rng))
        chunk = Chunk()
        with _ONE_CHUNK_AT_A_TIME, _counted_warnings(chunk.warnings, self.may_end_process):
            with _captured_stdout():  # a banner on import cannot depend on the data
                function = self._watch(self._load, chunk.tally, "importing the target", None)
            seeding = reseeded(function, rng.spawn(1)[0]) if self.reseeds else nullcontext()
            with _captured_stdout() as printed, seeding:
                action = partial(work, LoadedTarget(function, chunk.tally), size, rng)
                start, cpu = time.monotonic(), time.process_time()
                try:
                    chunk.result = self._watch(
                        action, chunk.tally, "one call of the target", printed, start + seconds
                    )
                except TimedOutError as error:
                    chunk.timed_out = error
                chunk.seconds = time.monotonic() - start
                chunk.cpu_seconds = time.process_time() - cpu
        return chunk

    def _load(self) -> Function:
        try:
            return self.target.load()
        except (TargetError, MemoryError):
            raise
        except Exception as error:
            raise TargetError(
                f"cannot import the target {self.target.name}: {type(error).__name__}: {error}"
            ) from error

    def _watch(
        self,
        action: Callable[[], Result],
        tally: Tally,
        doing: str,
        printed: IO[str] | None,
        deadline: float = math.inf,
    ) -> Result:
        """Do `action` in a thread of its own, which is abandoned if it stops taking steps."""
        outcome: Future[Result] = Future()
        thread = threading.Thread(target=_settle, args=(outcome, action, doing), daemon=True)
        steps, since = tally.steps, time.monotonic()
        try:
            self._postpone_last_resort()
            thread.start()
            while True:
                finished = wait([outcome], _POLL_SECONDS).done
                if printed is not None:
                    self._refuse_prints(printed)
                if finished:
                    return outcome.result()
                if time.monotonic() > deadline:
                    raise TimedOutError("timed out: the runs took too long")
                if tally.steps != steps:
                    steps, since = tally.steps, time.monotonic()
                    self._postpone_last_resort()
                elif time.monotonic() - since > self.timeout:
                    raise TimedOutError(
                        f"timed out: {doing} took more than {self.timeout:g} seconds. "
                        "If it is slow and does not hang, raise --timeout"
                    )
        finally:
            if not outcome.done():
                _interrupt(thread)
            if self.may_end_process:
                faulthandler.cancel_dump_traceback_later()

    def _postpone_last_resort(self) -> None:
        # Compiled code can hang while it holds the interpreter's lock. This timer needs no lock.
        if self.may_end_process:
            seconds = self.timeout + GRACE_SECONDS
            faulthandler.dump_traceback_later(seconds, exit=True, file=_nowhere())

    def _refuse_prints(self, printed: IO[str]) -> None:
        printed.flush()
        if self.ignore_prints or not os.fstat(printed.fileno()).st_size:
            return
        os.lseek(printed.fileno(), 0, os.SEEK_SET)
        line = os.read(printed.fileno(), 80).decode(errors="replace").strip().partition("\n")[0]
        raise TargetError(
            f"the target prints to stdout ({line!r}). Printed text can leak, and the audit does "
            "not examine it: remove the print, or discard it with --ignore-prints"
        )


@cache
def _nowhere() -> int:
    return os.open(os.devnull, os.O_WRONLY)


def _settle(outcome: Future[Any], action: Callable[[], object], doing: str) -> None:
    try:
        outcome.set_result(action())
    except SystemExit as stop:
        outcome.set_exception(TargetError(f"{doing} tried to exit, by sys.exit({stop.code!r})"))
    except BaseException as error:
        outcome.set_exception(error)


def _interrupt(thread: threading.Thread) -> None:
    """Raise SystemExit in the thread, so that an abandoned loop does not keep a core busy."""
    if thread.ident is not None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread.ident), ctypes.py_object(SystemExit)
        )
        thread.join(_POLL_SECONDS)


@contextmanager
def _diverted(descriptor: int, stream: IO[str]) -> Iterator[IO[str]]:
    """Divert stdout or stderr to a file, also for compiled code and child processes."""
    stream.flush()
    original = os.dup(descriptor)
    with TemporaryFile("a+", encoding="utf-8", errors="replace") as file:
        os.dup2(file.fileno(), descriptor)
        try:
            yield file
        finally:
            os.dup2(original, descriptor)
            os.close(original)


@contextmanager
def _captured_stdout() -> Iterator[IO[str]]:
    with _diverted(1, sys.stdout) as file, redirect_stdout(file):
        yield file


@contextmanager
def _counted_warnings(counts: Counter[str], with_stderr: bool) -> Iterator[None]:
    """Count Python's warnings, and the lines on stderr, in place of showing them.

    Messages that differ only in their numbers count as one.
    """

    def count(line: str) -> None:
        if line.strip():
            counts[_NUMBER.sub("#", line.strip()[:200])] += 1

    def show(message: Any, category: type[Warning], *place: Any) -> None:
        count(f"{category.__name__}: {message}")

    original, warnings.showwarning = warnings.showwarning, cast(Any, show)
    try:
        with _diverted(2, sys.stderr) if with_stderr else nullcontext() as file:
            yield
            if file is not None:
                sys.stderr.flush()
                file.seek(0)
                for line in file:
                    count(line)
    finally:
        warnings.showwarning = original
