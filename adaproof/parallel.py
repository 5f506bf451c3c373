"""Worker processes that never outlive this one."""

import os
import signal
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from multiprocessing import Pipe
from threading import Thread
from typing import Any, TypeAlias, TypeVar

from joblib import Parallel
from joblib.externals.loky import ProcessPoolExecutor

Progress: TypeAlias = Callable[[int, int], None]
"""Called with the units of work done so far, and their total."""

Result = TypeVar("Result")


def workers(jobs: int, **options: Any) -> Any:
    """A `joblib.Parallel` that yields its results, and whose processes never outlive this one."""
    reader, _ = _lifeline()
    return Parallel(
        jobs, return_as="generator", initializer=_start_worker, initargs=(reader,), **options
    )


def in_new_processes(functions: Sequence[Callable[[], Result]]) -> list[Result]:
    """Call each function in a process that has run nothing else."""
    with ExitStack() as stack:
        futures = []
        for function in functions:
            pool = ProcessPoolExecutor(1, initializer=_start_worker, initargs=_lifeline()[:1])
            stack.callback(pool.shutdown, kill_workers=True)
            futures.append(pool.submit(function))
        return [future.result() for future in futures]


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe that nothing is written to. It closes when this process ends, even by SIGKILL."""
    return Pipe(duplex=False)


def _start_worker(lifeline: Any) -> None:
    def exit_with_parent() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv_bytes()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C, the parent stops its workers
    Thread(target=exit_with_parent, daemon=True).start()


def chunk_sizes(total: int, chunk: int) -> list[int]:
    return [min(chunk, total - start) for start in range(0, total, chunk)]
