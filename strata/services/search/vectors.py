"""Vectors on disk, by the hash of model and text. Only a cache: whatever goes wrong here costs time, not answers."""

from __future__ import annotations

import sqlite3
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

_SCHEMA = "CREATE TABLE vectors(digest BLOB PRIMARY KEY, vector BLOB NOT NULL)"
_CHUNK = 500


class VectorFile:
    def __init__(self, folder: Path | None) -> None:
        self._path = folder / "vectors.db" if folder else None

    def read(self, digests: Sequence[bytes], size: int) -> dict[bytes, bytes]:
        """Those of `digests` that have a vector of `size` bytes."""
        found: dict[bytes, bytes] = {}
        with suppress(sqlite3.Error, OSError):
            if not digests or not (path := self._usable()) or not path.is_file():
                return found
            with closing(_connect(path)) as db:
                for start in range(0, len(digests), _CHUNK):
                    chunk = digests[start : start + _CHUNK]
                    sql = f"SELECT digest, vector FROM vectors WHERE digest IN ({','.join('?' * len(chunk))})"
                    rows = db.execute(sql, chunk)
                    found.update(row for row in rows if isinstance(row[1], bytes) and len(row[1]) == size)
        return found

    def write(self, vectors: Mapping[bytes, bytes]) -> None:
        with suppress(sqlite3.Error, OSError):
            if not (path := self._usable()):
                return
            path.parent.mkdir(exist_ok=True)
            try:
                _insert(path, vectors)
            except sqlite3.OperationalError:
                return  # Busy, full or read-only: the file itself is sound.
            except sqlite3.DatabaseError:
                path.unlink()
                _insert(path, vectors)

    def _usable(self) -> Path | None:
        # A store may come from a stranger, whose link would aim these writes at another file.
        path = self._path
        if path is None or any(p.is_symlink() for p in (path.parent, path, path.with_name(f"{path.name}-journal"))):
            return None
        return path


def _connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=2)
    try:
        db.execute("PRAGMA trusted_schema=OFF")
        schema = [sql for (sql,) in db.execute("SELECT sql FROM sqlite_master WHERE sql IS NOT NULL")]
        if not schema:
            db.execute(_SCHEMA)
        elif schema != [_SCHEMA]:
            raise sqlite3.DatabaseError("not a vector cache")
    except sqlite3.Error:
        db.close()
        raise
    return db


def _insert(path: Path, vectors: Mapping[bytes, bytes]) -> None:
    with closing(_connect(path)) as db, db:
        db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
