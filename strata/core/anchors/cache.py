"""What the last look at the code found, in `.strata/anchors.sqlite`. It is only a cache: a bad one is replaced."""

from __future__ import annotations

import json
import os
import sqlite3
import zlib
from array import array
from collections.abc import Iterable, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

from strata.core.storage import cache_database
from strata.core.storage.database import is_out_of_reach
from strata.core.storage.files import STATE, state_folder

NAME = "anchors.sqlite"
_BUSY_SECONDS = 5
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS summary(identity TEXT, generation TEXT, data TEXT, paths BLOB, stamps BLOB)",
    "CREATE TABLE IF NOT EXISTS entries(key TEXT PRIMARY KEY, digest TEXT, data TEXT)",
    "CREATE TABLE IF NOT EXISTS watched(path BLOB, key TEXT, PRIMARY KEY(path, key)) WITHOUT ROWID",
    "CREATE INDEX IF NOT EXISTS watched_by_key ON watched(key)",
)


class Summary(NamedTuple):
    """All that a read needs while nothing has changed. `stamps` are those of the watched `paths`."""

    data: dict[str, Any]
    paths: list[str]
    stamps: list[int]


class Row(NamedTuple):
    digest: str
    data: dict[str, Any]
    watched: Iterable[str] = ()


def _identity(root: Path) -> str:
    """A cache that other code made, or that came with a copy of the store, has another identity."""
    package = os.path.dirname(__file__)
    checksum = 0
    for folder in (package, os.path.join(package, "kinds")):
        for name in sorted(os.listdir(folder)):
            if name.endswith(".py"):
                with open(os.path.join(folder, name), "rb") as file:
                    checksum = zlib.crc32(file.read(), checksum)
    return f"{checksum:x} {os.stat(root / STATE).st_ino} {root!a}"


class Cache:
    """Reads come from one instant, until `release`. A store that cannot be written is read all the same."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._path = root / STATE / NAME
        self._db: sqlite3.Connection | None = None
        self._generation: str | None = None
        self._is_foreign = False

    def summary(self) -> Summary:
        try:
            if not self._path.is_symlink() and self._path.is_file():
                self._is_foreign = True
                self._db = self._for_reading()
                self._db.execute("BEGIN")
                identity, generation, data, paths, stamps = self._db.execute("SELECT * FROM summary").fetchone()
                if identity == _identity(self._root):
                    found = Summary(json.loads(data), os.fsdecode(paths).split("\0")[:-1], list(array("q", stamps)))
                    self._generation, self._is_foreign = generation, False
                    return found
        except (OSError, sqlite3.Error, ValueError, TypeError):
            pass
        self.release()
        return Summary({}, [], [])

    def _for_reading(self) -> sqlite3.Connection:
        if os.access(self._path.parent, os.W_OK) and os.access(self._path, os.W_OK):
            state_folder(self._root)
            return cache_database.connect(self._path, _BUSY_SECONDS)
        db = sqlite3.connect(f"{self._path.as_uri()}?immutable=1", isolation_level=None, uri=True)
        db.execute("PRAGMA trusted_schema = OFF")
        return db

    def digests(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT key, digest FROM entries")) if self._db else {}

    def watching(self, paths: Iterable[str]) -> set[str]:
        """The keys of the entries whose verdicts rest on these files."""
        db, sql = self._db, "SELECT key FROM watched WHERE path = ?"
        return {key for path in paths for (key,) in db.execute(sql, (os.fsencode(path),))} if db else set()

    def rows(self, keys: Iterable[str]) -> dict[str, Row]:
        db, sql = self._db, "SELECT key, digest, data FROM entries WHERE key = ?"
        found = (row for key in keys for row in db.execute(sql, (key,))) if db else ()
        return {key: Row(digest, json.loads(data)) for key, digest, data in found}

    def release(self) -> None:
        if self._db:
            self._db.close()
            self._db = None

    def discard(self) -> None:
        self.release()
        self._generation, self._is_foreign = None, False
        with suppress(OSError):
            cache_database.remove(state_folder(self._root) / NAME)

    def save(self, data: Mapping[str, Any], rows: Mapping[str, Row | None], stamps: Mapping[str, int]) -> None:
        """Does nothing if another process has saved since `summary`. A row of None is removed."""
        self.release()
        try:
            state_folder(self._root)
            if self._is_foreign:
                self.discard()
            with closing(cache_database.connect(self._path, _BUSY_SECONDS)) as db:
                db.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA:
                    db.execute(statement)
                if (db.execute("SELECT generation FROM summary").fetchone() or [None])[0] == self._generation:
                    self._write(db, data, rows, stamps)
                    db.execute("COMMIT")
        except (OSError, sqlite3.Error) as error:
            if not is_out_of_reach(error):
                self.discard()

    def _write(
        self, db: sqlite3.Connection, data: Mapping[str, Any], rows: Mapping[str, Row | None], stamps: Mapping[str, int]
    ) -> None:
        kept = {key: row for key, row in rows.items() if row}
        for table in ("entries", "watched") if self._generation else ():
            db.executemany(f"DELETE FROM {table} WHERE key = ?", ((key,) for key in rows))
        db.executemany(
            "INSERT INTO entries VALUES (?, ?, ?)", ((k, r.digest, json.dumps(r.data)) for k, r in kept.items())
        )
        pairs = ((os.fsencode(path), key) for key, row in kept.items() for path in row.watched)
        db.executemany("INSERT INTO watched VALUES (?, ?)", pairs)
        paths = [path for (path,) in db.execute("SELECT DISTINCT path FROM watched")]
        packed = array("q", (stamps.get(os.fsdecode(path), 0) for path in paths)).tobytes()
        self._generation = os.urandom(8).hex()
        db.execute("DELETE FROM summary")
        summary = (
            _identity(self._root),
            self._generation,
            json.dumps(data),
            b"".join(p + b"\0" for p in paths),
            packed,
        )
        db.execute("INSERT INTO summary VALUES (?, ?, ?, ?, ?)", summary)
