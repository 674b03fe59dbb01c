"""The two locks of a store. The kernel holds them, so each goes when its process does.

The *lock* guards the files. The *turn* is held from before an act until its commit is made, which keeps commits in
order. While a Git hook runs, its process holds the turn alone, and a writer may go ahead without one.
"""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from strata.core.model.errors import StrataError
from strata.core.storage.files import STATE, state_folder
from strata.core.storage.repository import OWN_COMMIT

LOCK_SECONDS = 300
# A hook that has run for this long is slow. Git has read the files of its commit by then.
SLOW_HOOK_SECONDS = 1.5
_HOOK = "hook-running"
_STASHES = "stashes"


def cannot_write(error: OSError, root: Path) -> StrataError:
    message = f"Cannot write to {error.filename or root}: {error.strerror or error}."
    hint = "Nothing was changed. Check the free space and the permissions."
    if error.errno in (errno.EROFS, errno.EPERM):
        hint += " If an agent's sandbox is the cause, use Strata's MCP tools,"
        hint += " or have the user run `strata setup codex --allow`."
    return StrataError("cannot-write", message, hint)


@contextmanager
def locked(root: Path) -> Iterator[None]:
    with _held(root, "lock", lambda: False):
        yield


@contextmanager
def turn(root: Path, *, patient: bool) -> Iterator[bool]:
    """Gives False, with no turn, if its holder is waiting for this very process, or (unless `patient`) a slow hook."""
    with _held(root, "turn", lambda: is_inside_hook(root) or (not patient and is_hook_slow(root))) as is_held:
        if is_held and _hook_age(root) is not None:
            note_hook_ended(root)  # Its process died.
        yield is_held


@contextmanager
def _held(root: Path, name: str, gives_up: Callable[[], bool]) -> Iterator[bool]:
    with ExitStack() as stack:
        yield _taken_at_once(root, name, stack) or stack.enter_context(_awaited(root, name, gives_up))


def _taken_at_once(root: Path, name: str, stack: ExitStack) -> bool:
    """Takes a free lock just as `filelock` would, whose import is a twentieth of a write. It does all the rest."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        handle = os.open(state_folder(root) / name, os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o666)
    except OSError as error:
        raise cannot_write(error, root) from None
    with suppress(OSError), ExitStack() as opened:
        opened.callback(os.close, handle)
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # A process that was forked meanwhile shares the handle, so closing it is not enough.
        opened.callback(fcntl.flock, handle, fcntl.LOCK_UN)
        if os.fstat(handle).st_nlink:  # Some versions of `filelock` delete the file as they let go.
            stack.push(opened.pop_all())
            return True
    return False


@contextmanager
def _awaited(root: Path, name: str, gives_up: Callable[[], bool]) -> Iterator[bool]:
    from filelock import FileLock, Timeout

    deadline = time.monotonic() + LOCK_SECONDS
    try:
        lock = FileLock(state_folder(root) / name)
        while True:
            with suppress(Timeout):
                lock.acquire(timeout=0.1, poll_interval=0.02)
            if lock.is_locked or gives_up():
                break
            if time.monotonic() > deadline:
                message = f"Another process has been writing to {root} for {LOCK_SECONDS} seconds."
                raise StrataError("locked", message, "Wait for it or stop it, and try again.")
    except OSError as error:
        raise cannot_write(error, root) from None
    try:
        yield lock.is_locked
    finally:
        with suppress(OSError):
            lock.release()


def note_hook_started(root: Path, *, stashes: bool) -> None:
    """Call it with the turn and the lock held."""
    (root / STATE / _HOOK).write_text(_STASHES if stashes else "", "utf-8")


def note_hook_ended(root: Path) -> None:
    with suppress(OSError):
        os.unlink(root / STATE / _HOOK)


def _hook_age(root: Path) -> float | None:
    try:
        return abs(time.time() - os.stat(root / STATE / _HOOK).st_mtime)
    except OSError:
        return None


def is_inside_hook(root: Path) -> bool:
    """Whether a hook of Strata's own commit started this process."""
    return bool(os.environ.get(OWN_COMMIT)) and _hook_age(root) is not None


def is_hook_slow(root: Path) -> bool:
    return (_hook_age(root) or 0) > SLOW_HOOK_SECONDS


def is_hook_stashing(root: Path) -> bool:
    """Whether the running hook has put unstaged changes aside, and may undo any change to a tracked file."""
    try:
        return (root / STATE / _HOOK).read_bytes() == _STASHES.encode()
    except OSError:
        return False
