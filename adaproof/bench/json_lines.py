"""Audit a program in any language, by JSON lines. docs/auditing-holdouts.md is the contract."""

import json
import math
import os
import shlex
import signal
import subprocess
import sys
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from typing import IO, Any, NoReturn
from uuid import UUID, uuid4

import numpy as np
from numpy.random import Generator

from adaproof.bench.shapes import adapt, evaluate, read_arguments
from adaproof.bench.targets import Function, Target, TargetError
from adaproof.reference.errors import RefusalError

VERSION = 1
_NOT_FINITE = {"NaN": math.nan, "NA": math.nan, "Inf": math.inf, "-Inf": -math.inf}
MAX_LINE_BYTES = 10_000_000
_POLL_SECONDS = 0.02
_EXIT_SECONDS = 1
_STDERR_SHOWN = 400


class Child:
    """Runs `command` with no shell. It is killed by `stop`, when dropped, and when Python exits."""

    def __init__(self, command: Sequence[str], folder: str) -> None:
        self._stderr = TemporaryFile()  # noqa: SIM115 (closed by `stop`)
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=self._stderr,
                start_new_session=True,
            )
        except OSError as error:
            self._stderr.close()
            raise TargetError(f"cannot start {command[0]}: {error.strerror}") from None
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        pipes = self._process.stdin, self._process.stdout
        Thread(target=_relay, args=(*pipes, self._requests, self._replies), daemon=True).start()
        self.stop = weakref.finalize(self, _kill, self._process, self._requests, self._stderr)

    def exchange(self, line: bytes) -> bytes:
        """Send a line and wait for one, in short spells so that the audit's timeout can cut in."""
        try:
            self._requests.put(line)
            while True:
                with suppress(Empty):
                    return self._replies.get(timeout=_POLL_SECONDS) or self._report_death()
        except BaseException:
            self.stop()
            raise

    def _report_death(self) -> NoReturn:
        try:
            how = f"ended with status {self._process.wait(_EXIT_SECONDS)}"
        except subprocess.TimeoutExpired:
            how = "closed its input or output"
        size = self._stderr.seek(0, os.SEEK_END)
        self._stderr.seek(max(0, size - _STDERR_SHOWN))
        words = " ".join(self._stderr.read(_STDERR_SHOWN).decode(errors="replace").split())
        raise TargetError(
            f"the target's process {how} before it replied"
            + (f". Its last words on stderr: {words!r}" if words else "")
        )


def _relay(
    stdin: IO[bytes], stdout: IO[bytes], requests: SimpleQueue[bytes], replies: SimpleQueue[bytes]
) -> None:
    """Do the blocking writes and reads. An empty line, either way, is the end."""
    with suppress(OSError), stdout, stdin:
        while line := requests.get():
            stdin.write(line)
            stdin.flush()
            replies.put(stdout.readline(MAX_LINE_BYTES))
    replies.put(b"")


def _kill(
    process: subprocess.Popen[bytes], requests: SimpleQueue[bytes], stderr: IO[bytes]
) -> None:
    if process.returncode is None:
        if hasattr(os, "killpg"):  # a launcher's own children too
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()
    requests.put(b"")
    stderr.close()


class _Session:
    """One chunk of runs. Its first message seeds the child, so no chunk depends on another."""

    def __init__(self, connect: Callable[[], Child], arguments: Mapping[str, Any]) -> None:
        self._connect, self._arguments = connect, arguments
        self._sent = 0

    @cached_property
    def _child(self) -> Child:
        return self._connect()

    def open(self, op: str, rng: Generator, **fields: Any) -> Any:
        """Begin a game, or make a run of a mechanism."""
        if not self._sent:
            seed = int(rng.integers(2**31 - 1))  # R's seeds are 32-bit integers
            theirs = self._exchange("hello", version=VERSION, seed=seed).get("version")
            if theirs not in (VERSION, [VERSION]):
                self._fail(
                    f'the target must reply to hello with "version": {VERSION}, the version of '
                    f"the protocol that this adaproof speaks, and it gave {theirs!r:.40}"
                )
        return self.send(op, arguments=self._arguments, **fields)

    def send(self, op: str, **fields: Any) -> Any:
        reply = self._exchange(op, **fields)
        if reply.get("error"):
            raise RefusalError(str(reply["error"]))
        if op != "start" and "answer" not in reply:
            self._fail(f'the reply to {op} needs "answer" or "error", but is {reply!r:.80}')
        return _decoded(reply.get("answer"))

    def _exchange(self, op: str, **fields: Any) -> dict[str, Any]:
        self._sent += 1
        request = {name: _encoded(value) for name, value in fields.items()}
        text = json.dumps({"id": self._sent, "op": op, **request}, allow_nan=False)
        line = self._child.exchange(text.encode() + b"\n")
        if len(line) >= MAX_LINE_BYTES:
            self._fail(f"the target wrote a line of over {MAX_LINE_BYTES:,} bytes, the limit")
        try:
            reply = json.loads(line)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            self._fail(
                f"the target wrote {line[:80].decode(errors='replace').strip()!r}, which is not a "
                "JSON object on one line. Send all other output to stderr"
            )
        if reply.get("id") not in (self._sent, [self._sent]):
            self._fail(
                f"request {self._sent} got a reply with the id {reply.get('id')!r:.40}: "
                "reply once to each request, and repeat its id"
            )
        return reply

    def _fail(self, message: str) -> NoReturn:
        self._child.stop()
        raise TargetError(message)


def _encoded(value: Any) -> Any:
    """JSON has no NaN or infinity, so they travel as the strings that R reads and writes."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist() if np.isfinite(value).all() else _encoded(value.tolist())
    if isinstance(value, list):
        return [_encoded(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    return value


def _decoded(value: Any) -> Any:
    if isinstance(value, list):
        return [_decoded(item) for item in value]
    if value == {}:  # how jsonlite writes NULL by default
        return None
    return _NOT_FINITE.get(value, value) if isinstance(value, str) else value


def _mechanism(session: _Session, values: Any, rng: Generator) -> Any:
    return session.open("run", rng, values=values)


def _oracle(session: _Session, sample: Any, rng: Generator) -> Function:
    session.open("start", rng, rows=len(sample))
    return lambda query: session.send("ask", values=evaluate(query, sample))


def _value_pair(session: _Session, rng: Generator) -> Function:
    session.open("start", rng)
    return lambda train, holdout: session.send("ask", train=train, holdout=holdout)


def _score(session: _Session, rng: Generator) -> Function:
    session.open("start", rng)
    return lambda score: session.send("ask", score=score)


def _leaderboard(session: _Session, labels: Any, rng: Generator) -> Function:
    session.open("start", rng, labels=labels)
    return lambda predictions: session.send("ask", predictions=predictions)


_REMOTE: dict[str, Function] = {
    "mechanism": _mechanism,
    "oracle": _oracle,
    "value-pair": _value_pair,
    "value-vectors": _value_pair,
    "score": _score,
    "leaderboard": _leaderboard,
    "accuracy-leaderboard": _leaderboard,
}


@lru_cache(maxsize=1)
def _latest_child(target: UUID, command: tuple[str, ...], folder: str) -> Child:
    """Kept between chunks, as an interpreter can take longer to start than a chunk to run."""
    return Child(command, folder)


def _running_child(target: UUID, command: tuple[str, ...], folder: str) -> Child:
    if not _latest_child(target, command, folder).stop.alive:
        _latest_child.cache_clear()
    return _latest_child(target, command, folder)


def split_command(command: str) -> list[str]:
    """Split as a POSIX shell does. On Windows, backslashes and apostrophes are ordinary text."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape, words.quotes = "", '"'
    return list(words)


def json_lines(
    command: str | Sequence[str],
    shape: str = "oracle",
    *,
    arguments: Mapping[str, Any] | None = None,
) -> Target:
    """A target that is another program, which reads and writes one JSON object per line.

    Parameters
    ----------
    command
        Such as "Rscript holdout.R", or a list of its words. No shell reads it.
    shape
        "mechanism", or a shape of `adapt` other than "dataset" and "state".
    arguments
        Plain JSON data, sent at the start of every game.

    Examples
    --------
    >>> json_lines("Rscript holdout.R", "value-pair", arguments={"budget": 10}).name
    'Rscript holdout.R'
    """
    if shape not in _REMOTE:
        raise ValueError(f"over JSON lines, shape must be one of {', '.join(_REMOTE)}: not {shape}")
    keywords = read_arguments(arguments)
    try:
        words = tuple(split_command(command) if isinstance(command, str) else map(str, command))
        json.dumps(keywords, allow_nan=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"cannot read the command or its arguments: {error}") from None
    if not words:
        raise ValueError("the command is empty: give one such as 'Rscript holdout.R'")
    connect = partial(_running_child, uuid4(), words, str(Path.cwd()))
    target = Target(shlex.join(words), lambda: partial(_REMOTE[shape], _Session(connect, keywords)))
    return target if shape == "mechanism" else adapt(target, shape)
