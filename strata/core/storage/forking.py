"""Run a function on a second core, in a child process that ends with it. Threads would only pass the GIL around."""

from __future__ import annotations

import gc
import marshal
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any


def can_fork() -> bool:
    """Only on Linux, with a core to spare, and with no other thread, whose locks a child would inherit."""
    try:
        return len(os.listdir("/proc/self/task")) == 1 and len(os.sched_getaffinity(0)) > 1
    except (OSError, AttributeError):
        return False


@contextmanager
def in_child(work: Callable[[], Any]) -> Iterator[Callable[[], Any]]:
    """Starts `work`, and gives a function that waits for its result. If the child fails, that does the work itself.

    `work` must change nothing, and return only what `marshal` can write.
    """
    reading, writing = os.pipe()
    try:
        child = os.fork()
    except OSError:
        child = None
    if child == 0:
        try:
            gc.disable()  # A finalizer would close the parent's databases.
            os.close(reading)
            with open(writing, "wb") as output:
                output.write(marshal.dumps(work()))
        finally:
            os._exit(0)
    os.close(writing)

    def result() -> Any:
        try:
            return marshal.loads(pipe.read())
        except EOFError:
            return work()

    try:
        with open(reading, "rb") as pipe:
            yield result
    finally:
        if child:
            with suppress(ChildProcessError):
                os.waitpid(child, 0)
