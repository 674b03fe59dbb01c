"""Runs another program with no shell, bounded in time and in output."""

from __future__ import annotations

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import IO, NamedTuple

from strata.core.model.errors import StrataError


class Finished(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def last_words(self) -> str:
        """The end of what the program said, which is where programs give the cause of a failure."""
        return " ".join((self.err.strip() or self.out.strip())[-300:].split())


def arguments(command: str | Sequence[str]) -> list[str]:
    """The words of a command line. Quotes group words; nothing is expanded."""
    if not isinstance(command, str):
        words = [str(word) for word in command]
    else:
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if sys.platform == "win32":
            lexer.escape = ""
        try:
            words = list(lexer)
        except ValueError as error:
            raise StrataError("bad-command", f"The command cannot be read: {error}.", "Close its quotes.") from None
    if not words or not words[0]:
        raise StrataError("bad-command", "The command is empty.", "Name a program to run.")
    return words


def run_program(
    command: str | Sequence[str],
    *,
    stdin: str = "",
    seconds: float,
    max_bytes: int = 1 << 20,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
) -> Finished:
    """Run a command to its end. Raises `program-missing`, `program-timeout` or `program-output`."""
    words = arguments(command)
    name = Path(words[0]).name
    with tempfile.TemporaryFile() as feed:
        # A file rather than a pipe: a program that never reads its input cannot block us.
        feed.write(stdin.encode("utf-8", "replace"))
        feed.seek(0)
        try:
            process = subprocess.Popen(
                [_locate(words[0], cwd), *words[1:]],
                stdin=feed,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                bufsize=0,
                cwd=cwd,
                env={**os.environ, **(env or {})},
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            hint = "Check that it is installed and on PATH. No shell is used, so pipes and variables do not work."
            raise StrataError("program-missing", f"{name} could not be started: {cause}.", hint) from None
    out, err = bytearray(), bytearray()
    readers = [
        threading.Thread(target=_collect, args=(process, stream, into, max_bytes), daemon=True)
        for stream, into in ((process.stdout, out), (process.stderr, err))
    ]
    deadline = time.monotonic() + seconds
    try:
        for reader in readers:
            reader.start()
        # A joined thread wakes at once, where `wait` with a time limit polls.
        while readers[0].is_alive() and process.poll() is None and time.monotonic() < deadline:
            readers[0].join(0.1)
        status = process.wait(max(deadline - time.monotonic(), 0))
    except BaseException as error:
        _end(process)
        process.wait()
        if isinstance(error, subprocess.TimeoutExpired):
            raise StrataError("program-timeout", f"{name} did not finish in {seconds:g} seconds.") from None
        raise
    for reader in readers:
        # A background child may hold the pipe open long after the program has answered.
        reader.join(2)
    if max(len(out), len(err)) > max_bytes:
        raise StrataError("program-output", f"{name} printed more than {max_bytes:,} bytes.", "Make it quieter.")
    return Finished(status, _text(out), _text(err))


def _locate(program: str, cwd: Path | None) -> str:
    if os.path.dirname(program):
        return os.path.join(cwd or "", os.path.expanduser(program))
    # `which` also finds the .cmd wrappers that npm installs on Windows.
    found = shutil.which(program)
    return os.path.abspath(found) if found else program


def _collect(process: subprocess.Popen[bytes], stream: IO[bytes], into: bytearray, max_bytes: int) -> None:
    with stream:
        while block := stream.read(1 << 16):
            into += block
            if len(into) > max_bytes:
                _end(process)
                return


def _end(process: subprocess.Popen[bytes]) -> None:
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            os.killpg(process.pid, signal.SIGKILL)
        process.kill()


def _text(data: bytearray) -> str:
    return data.decode("utf-8-sig", "replace").replace("\r\n", "\n")
