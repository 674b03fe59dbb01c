"""The cache of other branches' lessons: a small index of its own, so that they never touch this branch's standing."""

from __future__ import annotations

import os
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.storage import cache_database, database, rows
from strata.core.storage.files import STATE
from strata.core.storage.index import Index
from strata.core.storage.repository import Repository
from strata.features.branches import stamps

Result = TypeVar("Result")
NAME = "branches.sqlite"
SETTINGS = ("lessons", "days")
RECENT_DAYS = 30
_BUSY_SECONDS = 2
_MEMO = "lessons of other branches"
_TABLES = (
    "CREATE TABLE stamp(value TEXT)",
    "CREATE TABLE branches(state TEXT PRIMARY KEY, lessons TEXT)",
    "CREATE TABLE lessons(key TEXT PRIMARY KEY, branch TEXT, entries TEXT)",
)


def is_on(snapshot: Snapshot) -> bool:
    wanted = snapshot.config.table("branches").get("lessons", True)
    if not isinstance(wanted, bool):
        hint = "Write lessons = true or lessons = false, without quotes."
        raise StrataError("bad-config", f"strata.toml: branches.lessons is {wanted!r:.60}.", hint)
    return wanted


def with_lessons(snapshot: Snapshot, use: Callable[[Index], Result]) -> Result | None:
    """None if there are no lessons. A cache that is damaged or out of reach is made anew in memory."""
    try:
        return _using(snapshot, use, on_disk=True)
    except (sqlite3.Error, OSError, ValueError, TypeError) as error:
        if not database.is_out_of_reach(error):
            with suppress(OSError):
                cache_database.remove(snapshot.root / STATE / NAME)
        snapshot.memo.pop(_MEMO, None)
        return _using(snapshot, use, on_disk=False)


def _using(snapshot: Snapshot, use: Callable[[Index], Result], *, on_disk: bool) -> Result | None:
    if _MEMO not in snapshot.memo:
        repository = snapshot.repository
        wanted = repository is not None and is_on(snapshot) and not stamps.is_alone(repository)
        snapshot.memo[_MEMO] = _opened(snapshot, repository, on_disk) if repository and wanted else None
    index: Index | None = snapshot.memo[_MEMO]
    return use(index) if index and index.size else None


def _opened(snapshot: Snapshot, repository: Repository, on_disk: bool) -> Index | None:
    days = snapshot.config.number("branches", "days", RECENT_DAYS)
    worktrees = stamps.other_worktrees(repository)
    folders = (os.path.normpath(os.path.join(top, repository.prefix)) for top in worktrees.values())
    stores = {folder: stamps.store_stamp(folder) for folder in folders}
    state = (stamps.refs_stamp(repository, worktrees), stores, snapshot.moment.today, days, *snapshot.config.categories)
    stamp = None if None in stores.values() else f"{zlib.crc32(text := ascii(state).encode())} {zlib.adler32(text)}"
    index = Index(_connected(snapshot, on_disk))
    snapshot.closing.callback(index.db.close)
    index.db.execute("BEGIN")
    if stamp is None or index.db.execute("SELECT value FROM stamp").fetchall() != [(stamp,)]:
        from strata.features.branches.reading import read_again

        index.db.execute("ROLLBACK")
        index.db.execute("BEGIN IMMEDIATE")
        try:
            read_again(index.db, snapshot, days, stores)
        except StrataError:
            index.db.execute("ROLLBACK")
            return None  # Without a working Git, this branch is all that can be read.
        index.db.execute("DELETE FROM stamp")
        index.db.execute("INSERT INTO stamp VALUES (?)", (stamp,))
        index.db.execute("COMMIT")
        index.db.execute("BEGIN")
    return index


def _connected(snapshot: Snapshot, on_disk: bool) -> sqlite3.Connection:
    """The cache goes with the store's index: it is in memory if that is, and outdated when that is."""
    own = snapshot.index.db
    on_disk = on_disk and bool(own.execute("PRAGMA database_list").fetchone()[2])
    identity = f"{own.execute('SELECT identity FROM meta').fetchone()[0]} {_code_version()}"
    path = snapshot.root / STATE / NAME
    db = cache_database.connect(path, _BUSY_SECONDS) if on_disk else sqlite3.connect(":memory:", isolation_level=None)
    try:
        if not _has_tables(db):
            db.execute("BEGIN IMMEDIATE")
            if not _has_tables(db):
                rows.create(db, identity)
                for statement in _TABLES:
                    db.execute(statement)
            db.execute("COMMIT")
        if db.execute("SELECT identity FROM meta LIMIT 2").fetchall() != [(identity,)]:
            raise sqlite3.DatabaseError("the cache was made elsewhere")
    except BaseException:
        db.close()
        raise
    return db


def _has_tables(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'meta'").fetchone() is not None


def _code_version() -> str:
    return database.code_checksum(f"../features/branches/{name}.py" for name in ("cache", "reading"))
