"""A small SQLite file in `.strata/` that parallel processes share. One that is damaged or foreign is replaced."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from strata.core.storage.cache_database import connect, remove

_BUSY_SECONDS = 15
_OUT_OF_REACH = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")


class CacheError(Exception):
    """Not an `sqlite3.Error`, which a snapshot would take for damage to the index. A damaged file is gone by now."""


class CacheFile:
    """Kept in memory if `in_memory` is set, or if the store's `.strata/` is missing, read-only or a link."""

    def __init__(self, root: str, name: str, schema: Sequence[str], version: str, *, in_memory: bool = False) -> None:
        folder = os.path.join(root, ".strata")
        path = os.path.join(folder, name)
        is_usable = os.access(folder, os.W_OK) and not os.path.islink(folder) and not os.path.islink(path)
        self.path = path if is_usable and not in_memory else None
        # A file that came with a copy, an archive or a clone has another identity.
        identity = f"{version} {os.stat(folder).st_ino if self.path else 0} {root!a}"
        with self._guarded():
            self._db = (
                connect(self.path, _BUSY_SECONDS) if self.path else sqlite3.connect(":memory:", isolation_level=None)
            )
            self._db.execute("PRAGMA synchronous = OFF")
        if self._identity() != identity:
            with self.writing():
                if self._identity() != identity:
                    self._create(schema, identity)

    def _identity(self) -> str | None:
        if not self.rows("SELECT 1 FROM sqlite_master WHERE name = 'identity' AND type = 'table'"):
            return None
        return next((str(row[0]) for row in self.rows("SELECT * FROM identity LIMIT 1")), None)

    def _create(self, schema: Sequence[str], identity: str) -> None:
        found = "SELECT type, name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite_%'"
        for kind, name in self.rows(found):
            self.rows(f'DROP {kind} "{name.replace(chr(34), chr(34) * 2)}"')
        for statement in (*schema, "CREATE TABLE identity(text TEXT)"):
            self.rows(statement)
        self.rows("INSERT INTO identity VALUES (?)", identity)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            if self.path and not getattr(error, "sqlite_errorname", "").startswith(_OUT_OF_REACH):
                self.close()
                with suppress(OSError):
                    remove(self.path)
            raise CacheError(f"{self.path}: {error}") from None

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._db.execute(sql, [_storable(value) for value in values]).fetchall()

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._guarded():
            self._db.executemany(sql, rows)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One writer at a time, from before it reads: no update is lost."""
        self.rows("BEGIN IMMEDIATE")
        try:
            yield
        except BaseException:
            with suppress(sqlite3.Error):
                self._db.rollback()
            raise
        self.rows("COMMIT")

    def close(self) -> None:
        with suppress(AttributeError, sqlite3.Error):
            self._db.close()


def _storable(value: object) -> object:
    """SQLite takes only valid Unicode, and a file's name need not be."""
    return value.encode("utf-8", "replace").decode() if isinstance(value, str) and not value.isascii() else value
