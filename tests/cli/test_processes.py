"""Exit statuses, signals and output streams, which every command shares."""

import os
import signal
import subprocess
import sys
import time
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

import pytest
from click.testing import CliRunner

from adaproof.cli import main
from adaproof.errors import NoGuaranteeError
from adaproof.reference import BudgetExhaustedError

ADAPROOF = [sys.executable, "-m", "adaproof"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs POSIX signals and pipes")


def run_oracles(monkeypatch, body, **options):
    monkeypatch.setattr("adaproof.cli.oracles.oracles", body)
    return CliRunner(**options).invoke(main, ["oracles"], color=True)


@pytest.mark.parametrize(
    ("error", "status", "message"),
    [
        (NoGuaranteeError("too few rows"), 1, "Error: too few rows"),
        (BudgetExhaustedError("spent"), 1, "Error: spent"),
        (ValueError("no such column"), 2, "Error: no such column"),
        (MemoryError(), 3, "out of memory"),
        (BrokenProcessPool(), 3, "a worker process was killed"),
        (KeyError("a bug"), 3, "KeyError: 'a bug'"),
        (EOFError(), 3, "there is no result"),
        (KeyboardInterrupt(), 130, "Interrupted"),
    ],
)
def test_only_a_finding_gives_status_1(monkeypatch, error, status, message):
    def fail():
        raise error

    result = run_oracles(monkeypatch, fail)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
    assert ("Traceback" in result.stderr) == isinstance(error, KeyError | EOFError)


@posix_only
@pytest.mark.parametrize("arguments", [["--help"], ["plan", "--help"], ["learn"]])
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    run = subprocess.run([*ADAPROOF, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (run.returncode, run.stderr) == (141, b"")


def test_redirected_output_is_utf_8_whatever_the_code_page(monkeypatch):
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    result = run_oracles(monkeypatch, lambda: ["ε ≤ ±1"], charset="cp1252")
    assert result.stdout_bytes.decode().strip() == "ε ≤ ±1"


def test_a_chosen_encoding_is_kept_and_never_fails(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    result = run_oracles(monkeypatch, lambda: ["ε ±1"], charset="cp1252")
    assert result.stdout_bytes.strip() == b"\\u03b5 \xb11"


def test_control_codes_are_shown_and_other_text_is_kept(monkeypatch):
    kept = "می\u200cروم 👩\u200d🔬 é\u00a0\u200f"
    result = run_oracles(monkeypatch, lambda: [f"\x1b]0;title\x07\x9b2J\r\u202e{kept}"])
    assert result.stdout == rf"\x1b]0;title\x07\x9b2J\r\u202e{kept}" + "\n"


@pytest.mark.parametrize(
    "arguments",
    [
        ["simulate", "--oracle", "gaussian", "--data", "{}"],
        ["holdout", "status", "--ledger", "{}"],
        ["audit", "mechanism", "{}.py:f", "--epsilon", "1"],
        ["oracles", "{}"],
    ],
)
def test_errors_show_the_escape_codes_of_a_name(arguments):
    result = CliRunner().invoke(main, [word.format("\x1b]0;x\x07") for word in arguments])
    assert result.exit_code == 2
    assert r"\x1b]0;x\x07" in result.stderr
    assert "\x1b" not in result.output


def test_shell_completion_still_writes_its_script():
    result = CliRunner().invoke(
        main, prog_name="adaproof", env={"_ADAPROOF_COMPLETE": "zsh_source"}
    )
    assert (result.exit_code, "#compdef adaproof" in result.stdout) == (0, True)


# Each process that computes holds the pipe `alive` open, so the pipe ends when they all have.
SPINS = """
import sys
def spin(*arguments):
    alive = open("alive", "wb", buffering=0)
    alive.write(b".")
    while True:
        pass
if __name__ == "__main__":
    spin()
"""
AUDIT = [*ADAPROOF, "audit", "mechanism", "--epsilon", "1", "--timeout", "600"]
CHUNKS = (  # as `simulate` runs one of our own oracles
    "import spins; from adaproof.bench import runner, targets; "
    "ours = targets.Target('ours', lambda: max, native=True); "
    "list(runner.Runner(ours, 2, jobs=2).repeat(spins.spin, 2, chunk=1))"
)
PROGRAM = [*AUDIT, "--json-lines", f"'{sys.executable}' spins.py"]


@pytest.mark.slow
@posix_only
@pytest.mark.parametrize(
    ("command", "name", "status"),
    [
        ([*AUDIT, "spins.py:spin"], "SIGINT", 130),
        ([*AUDIT, "spins.py:spin"], "SIGTERM", 143),
        ([*AUDIT, "spins.py:spin", "--jobs", "2"], "SIGKILL", -9),
        (PROGRAM, "SIGINT", 130),
        (PROGRAM, "SIGTERM", 143),
        ([*PROGRAM, "--jobs", "2"], "SIGTERM", 143),
        ([sys.executable, "-c", CHUNKS], "SIGTERM", -15),
    ],
)
def test_nothing_computes_on_after_a_signal(tmp_path, command, name, status):
    (tmp_path / "spins.py").write_text(SPINS, encoding="utf-8")
    os.mkfifo(tmp_path / "alive")
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)

    def reads(expected):
        for _ in range(600):
            with suppress(BlockingIOError):
                if os.read(alive, 1) == expected:
                    return True
            time.sleep(0.05)
        return False

    parent = subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        assert reads(b".")
        # A terminal sends Ctrl-C to the whole group.
        (os.killpg if name == "SIGINT" else os.kill)(parent.pid, getattr(signal, name))
        errors = parent.communicate(timeout=30)[1]  # idle workers would hold stderr open
        assert reads(b"")
        assert parent.returncode == status
        assert status < 0 or b"Traceback" not in errors
    finally:
        os.close(alive)
        with suppress(ProcessLookupError):
            os.killpg(parent.pid, signal.SIGKILL)
