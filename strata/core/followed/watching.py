"""Tell whether the files and folders that a source was read from have changed, without parsing them."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Iterable, Mapping

from strata.core.model.change import digest
from strata.core.storage.files import RACY_NANOSECONDS, UNTRUSTED, stamp_of

# For each path, its stamp and its fingerprint. The fingerprint is only taken when the stamp proves nothing.
Watched = dict[str, tuple[int, str]]
_MISSING = -1
# No reader takes a file of this size, so its content does not matter.
_HUGE = 64 << 20
# How far a file's time may lag behind the clock where it is kept to a fraction of a second.
_TICK_NANOSECONDS = 20_000_000


def look_again(top: str, before: Mapping[str, tuple[int, str]]) -> Watched:
    horizon = time.time_ns() - RACY_NANOSECONDS
    return {path: _look(f"{top}/{path}", horizon, was) for path, was in before.items()}


def is_unchanged(before: Watched, now: Watched) -> bool:
    return all(now[path][1] == fingerprint for path, (_, fingerprint) in before.items())


def after_reading(top: str, paths: Iterable[str], earlier: Watched, began_ns: int) -> Watched:
    """The state in which a reader found `paths`. It began at `began_ns`, and `earlier` was taken before that.

    A path that may have changed while it was read gets a fingerprint that nothing has, so it is read again.
    """
    horizon = time.time_ns() - RACY_NANOSECONDS
    watched = {}
    for path in sorted(paths):
        full = f"{top}/{path}"
        state = earlier.get(path) or _look(full, horizon, None)
        watched[path] = (UNTRUSTED, "?") if path not in earlier and _changed_since(full, began_ns) else state
    return watched


def _changed_since(path: str, instant_ns: int) -> bool:
    try:
        changed = os.lstat(path).st_ctime_ns if os.name != "nt" else os.lstat(path).st_mtime_ns
    except (OSError, ValueError):
        return False
    return changed >= instant_ns - (_TICK_NANOSECONDS if changed % 10_000_000 else RACY_NANOSECONDS)


def _look(path: str, horizon: int, was: tuple[int, str] | None) -> tuple[int, str]:
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return _MISSING, ""
    stamp = stamp_of(status, horizon)
    if was and stamp == was[0] != UNTRUSTED:
        return was
    try:
        return stamp, _fingerprint(path, status)
    except OSError as error:
        # It may open next time with the very same stamp.
        return UNTRUSTED, f"error {error.errno}"


def _fingerprint(path: str, status: os.stat_result) -> str:
    if stat.S_ISLNK(status.st_mode):
        return f"link {os.readlink(path)!a}"
    if stat.S_ISDIR(status.st_mode):
        with os.scandir(path) as items:
            names = sorted(item.name + "/" * item.is_dir() for item in items if not _is_scratch(item.name))
        return digest(ascii(names).encode())
    if not stat.S_ISREG(status.st_mode) or status.st_size > _HUGE:
        return "not read"
    with open(path, "rb") as file:
        return digest(file.read())


def _is_scratch(name: str) -> bool:
    """An editor's swap or backup file, which comes and goes while a document is open."""
    return name.endswith(("~", ".swp", ".swx"))
