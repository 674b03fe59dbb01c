"""Running a function in a forked child in which the nth disk or Git step fails.

Steps are seen through the interpreter's audit events, so a new way of writing is swept without being named here.
"""

import errno
import os
import pickle
import random
import stat
import subprocess
import sys
import traceback
import warnings
from collections import defaultdict
from typing import Any, NamedTuple

import pytest

from strata import StrataError

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="faults are injected into a forked child")
# `SAFETY_FULL=1 pytest tests/safety` sweeps every step of every verb.
FULL = bool(os.environ.get("SAFETY_FULL"))
_CHANGES = ("os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.chmod", "os.truncate", "os.link", "os.symlink")


class Ended(NamedTuple):
    """`how` is `returned`, `refused` (`value` is the error) or `died`."""

    how: str
    value: Any = None
    steps: tuple = ()


def start(function):
    """Forks, and returns a function that waits for the child's `Ended`. What is no StrataError fails the test."""
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        child = os.fork()
    if not child:
        try:
            try:
                ended = Ended("returned", function())
            except StrataError as error:
                ended = Ended("refused", error)
            except BaseException:
                ended = Ended("crashed", traceback.format_exc())
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(pickle.dumps(ended))
        finally:
            os._exit(0)
    os.close(writing)

    def wait():
        with os.fdopen(reading, "rb") as pipe:
            data = pipe.read()
        os.waitpid(child, 0)
        ended = pickle.loads(data) if data else Ended("died")
        assert ended.how != "crashed", ended.value
        return ended

    return wait


def run(function, at=None, fault="error"):
    """`fault` is `error` (step `at` fails), `full` (so does every later one that needs room) or `exit`."""

    def faulty():
        steps = _inject(at, fault)
        sources = defaultdict(lambda: random.Random(0))
        os.urandom = lambda size: sources[size].randbytes(size)  # The same IDs in every run, whatever else is drawn.
        try:
            return Ended("returned", function(), tuple(steps))
        except StrataError as error:
            return Ended("refused", error, tuple(steps))

    ended = start(faulty)()
    return ended.value or ended


def _inject(at, fault):
    steps, top = [], os.getcwd()
    popen = subprocess.Popen.__init__

    def fails(step):
        steps.append(step)
        later = fault == "full" and len(steps) - 1 > at and not step.startswith(("os.remove", "git"))
        if len(steps) - 1 == at and fault == "exit":
            os._exit(9)
        return len(steps) - 1 == at or later

    def audit(event, arguments):
        writes = event in _CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if not writes or isinstance(arguments[0], int):
            return
        path = os.path.abspath(os.fsdecode(arguments[0]))
        if not path.startswith(top) or (event == "os.mkdir" and os.path.isdir(path)):
            return
        if fails(f"{event} {os.path.relpath(path, top)}"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), path)

    def failing_fsync(handle):
        """It never syncs: only a process dies here, and the kernel keeps what that wrote."""
        status = os.fstat(handle)
        if len(steps) == at and stat.S_ISREG(status.st_mode):
            with_half = status.st_size // 2
            os.ftruncate(handle, with_half)  # A write that did not get through.
        if fails("fsync"):
            raise OSError(errno.EIO, os.strerror(errno.EIO))

    def failing_popen(self, arguments, *more, **options):
        words = (word for word in map(str, arguments[1:]) if not word.startswith("-") and "=" not in word)
        if os.path.basename(arguments[0]) == "git" and (verb := next(words, "")) != "version" and fails(f"git {verb}"):
            arguments = ["git", "-C", "no-such-folder", "status"]
        popen(self, arguments, *more, **options)

    os.fsync, subprocess.Popen.__init__ = failing_fsync, failing_popen
    sys.addaudithook(audit)
    return steps
