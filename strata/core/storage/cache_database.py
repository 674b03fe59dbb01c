"""Opening an SQLite cache that several processes use, and that anyone may delete at any moment.

SQLite finds a database's log and shared memory by name. If the database alone is deleted while it is open, its
successor shares them with it: the two then wait for each other's locks, and read each other's pages. So a new database
first removes those files, under a lock on the folder that keeps out whoever is opening or closing the old one.
"""

from __future__ import annotations

import os
import sqlite3
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

StrPath = str | os.PathLike[str]  # Not pathlib: a tool hook opens caches too, and has no time to import it.


class _Connection(sqlite3.Connection):
    folder: str

    def close(self) -> None:
        # The last connection to close removes the log, by name.
        with _locked(self.folder, exclusive=False):
            super().close()


def connect(path: StrPath, busy_seconds: float) -> sqlite3.Connection:
    """A connection in write-ahead mode that starts no transaction by itself. The file is made if there is none."""
    with _locked(os.path.dirname(path), exclusive=False):
        if _has_content(path):
            return _opened(path, busy_seconds, is_new=False)
    with _locked(os.path.dirname(path), exclusive=True):
        if is_new := not _has_content(path):
            _unlink(path)
        return _opened(path, busy_seconds, is_new=is_new)


def remove(path: StrPath) -> None:
    """Processes that have it open go on with what they have."""
    with _locked(os.path.dirname(path), exclusive=True):
        _unlink(path)


def _has_content(path: StrPath) -> bool:
    try:
        return os.stat(path).st_size > 0
    except FileNotFoundError:
        return False


def _unlink(path: StrPath) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        with suppress(FileNotFoundError):
            os.unlink(f"{path}{suffix}")


def _opened(path: StrPath, busy_seconds: float, *, is_new: bool) -> sqlite3.Connection:
    escaped = "".join(f"%{byte:02x}" for byte in os.fsencode(os.fspath(path).replace(os.sep, "/").removeprefix("/")))
    target = f"file:///{escaped}?mode={'rwc' if is_new else 'rw'}"
    db = sqlite3.connect(target, timeout=busy_seconds, isolation_level=None, uri=True, factory=_Connection)
    db.folder = os.path.dirname(path)
    try:
        db.execute("PRAGMA trusted_schema = OFF")
        if is_new:
            _use_wal(db)
        db.execute("PRAGMA schema_version")  # The first read is what opens the log and the shared memory.
        db.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        sqlite3.Connection.close(db)  # The folder is locked already.
        raise
    return db


def _use_wal(db: sqlite3.Connection) -> None:
    # Unlike other statements, this one does not wait for a process that is making the same change.
    for _ in range(50):
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
            return
        time.sleep(0.01)


@contextmanager
def _locked(folder: str, *, exclusive: bool) -> Iterator[None]:
    """Windows needs no lock, since an open file cannot be deleted there. `filelock` has no shared lock on a folder."""
    if sys.platform == "win32":
        yield
        return
    import fcntl

    handle = None
    with suppress(OSError):  # The folder is gone, or its file system has no such locks.
        handle = os.open(folder, os.O_RDONLY)
        fcntl.flock(handle, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
    try:
        yield
    finally:
        if handle is not None:
            with suppress(OSError):
                fcntl.flock(handle, fcntl.LOCK_UN)
            os.close(handle)
