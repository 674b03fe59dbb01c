"""Opening the index. It is only a cache: one that is corrupt, foreign or out of reach is replaced, never trusted."""

from __future__ import annotations

import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from strata.core.storage import cache_database, fulltext, rows
from strata.core.storage.files import STATE, state_folder

NAME = "index.sqlite"
BUSY_SECONDS = 30
_PACKAGE = Path(__file__).parent.parent
# Whole packages where they are small, so that a new module in one cannot be forgotten.
_ROW_MAKERS = (
    "model",
    "format",
    "text",
    "rules/catalog.py",
    "rules/claim_keys.py",
    "rules/history.py",
    "rules/older_history.py",
    "storage/rows.py",
    "storage/fulltext.py",
)


def code_checksum(names: Iterable[str]) -> str:
    """A checksum of these modules and packages of the core, so that no release can forget to outdate a cache."""
    checksum = 0
    for name in names:
        try:
            for path in _source_files(f"{_PACKAGE}/{name}"):
                with open(path, "rb", buffering=0) as file:
                    checksum = zlib.crc32(file.readall(), checksum)
        except OSError as error:
            # Not an OSError, which callers take for an index that is out of reach, and work around.
            remedy = "Reinstall Strata, or if it was moved, correct the list of the index's source files."
            raise RuntimeError(f"Cannot read Strata's source {name} (.py): {error.strerror}. {remedy}") from error
    return f"{checksum:x}"


def _source_files(path: str) -> Iterator[str]:
    if path.endswith(".py"):
        yield path
        return
    with os.scandir(path) as found:
        items = sorted((item.name, item.is_dir()) for item in found if not item.name.startswith((".", "__pycache__")))
    for name, is_folder in items:
        yield from _source_files(f"{path}/{name}") if is_folder else [f"{path}/{name}"]


@cache
def _code_version() -> str:
    return f"{code_checksum(_ROW_MAKERS)}/{fulltext.VERSION}"


def _identity(root: Path) -> str:
    """An index that came with a copy, an archive or a clone has another identity."""
    return f"{_code_version()} {os.stat(root / STATE).st_ino} {root!a}"


def _connect(target: str | Path, uri: bool = False) -> sqlite3.Connection:
    db = sqlite3.connect(target, timeout=BUSY_SECONDS, isolation_level=None, uri=uri)
    db.execute("PRAGMA trusted_schema = OFF")
    return db


def _is_ours(db: sqlite3.Connection, identity: str) -> bool | None:
    """None if the database is empty."""
    kinds = dict(db.execute("SELECT name, type FROM sqlite_master"))
    if not kinds:
        return None
    if kinds.get("meta") != "table":
        return False
    return [row[:1] for row in db.execute("SELECT * FROM meta LIMIT 2")] == [(identity,)]


def on_disk(root: Path) -> sqlite3.Connection:
    """Raises OSError or sqlite3.Error if the index cannot be used as it is."""
    db = cache_database.connect(state_folder(root) / NAME, BUSY_SECONDS)
    try:
        identity = _identity(root)
        ours = _is_ours(db, identity)
        if ours is None:
            db.execute("BEGIN IMMEDIATE")
            if _is_ours(db, identity) is None:
                rows.create(db, identity)
            db.execute("COMMIT")
        elif not ours:
            raise sqlite3.DatabaseError("the index was made elsewhere")
    except BaseException:
        db.close()
        raise
    return db


def in_memory(root: Path, *, seeded: bool) -> sqlite3.Connection:
    """For a store that cannot be written. With `seeded`, it starts from the index on disk if that is sound."""
    db = _connect(":memory:")
    path = root / STATE / NAME
    if seeded and path.is_file() and not path.is_symlink() and not os.path.exists(f"{path}-wal"):
        with suppress(OSError, sqlite3.Error), closing(_connect(f"{path.as_uri()}?immutable=1", uri=True)) as stored:
            before = _last_change(path)
            if _is_ours(stored, _identity(root)):
                stored.backup(db)
                # The copy takes no lock, so a writer may have got in between two of its pages.
                if _last_change(path) == before and not os.path.exists(f"{path}-wal"):
                    return db
        db.close()
        db = _connect(":memory:")
    rows.create(db, "")
    return db


def _last_change(path: Path) -> tuple[int, int]:
    status = os.stat(path)
    return status.st_ino, status.st_mtime_ns


def discard(root: Path) -> None:
    with suppress(OSError):
        cache_database.remove(state_folder(root) / NAME)


def is_out_of_reach(error: Exception) -> bool:
    """Whether the fault lies with the disk or another process, so that a new index would fare no better."""
    name = getattr(error, "sqlite_errorname", "")
    reasons = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")
    return isinstance(error, OSError) or name.startswith(reasons)
