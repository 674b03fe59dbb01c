"""Keep the index's rows for followed sources up to date. While nothing has changed, no reader is imported."""

from __future__ import annotations

import json
import os
import sqlite3
import time
from functools import cache, cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from strata.core.checkout import checkout_around
from strata.core.followed.sources import Source, sources_of
from strata.core.followed.watching import Watched, after_reading, is_unchanged, look_again
from strata.core.storage import rows
from strata.core.storage.config import Config
from strata.core.storage.database import code_checksum
from strata.core.storage.index import Index

if TYPE_CHECKING:
    from strata.core.followed.reading import Reading

# Beyond the code that makes every row.
ROW_MAKERS = (
    *("followed", "readers", "claims", "rules"),
    *("storage/checked_values.py", "storage/ids.py", "storage/files.py", "checkout.py"),
)


@cache
def _code_version() -> str:
    parser = find_spec("markdown_it")
    installed = os.stat(parser.origin).st_mtime_ns if parser and parser.origin else 0
    return f"{code_checksum(ROW_MAKERS)}/{installed}"


class Follower:
    """Two caches, both in the index: each source as its reader gave it, and the entries made of all of them."""

    def __init__(self, root: Path, config: Config) -> None:
        self._root = root
        self._config = config
        self._sources, self._problems = sources_of(config)

    @cached_property
    def _top(self) -> Path:
        return checkout_around(self._root) or self._root

    @cached_property
    def _names(self) -> dict[str, Source]:
        """A source's name in the cache holds everything, apart from its files, that its reading depends on."""
        if not self._sources:
            return {}
        setting = f"{_code_version()} {len(self._top.parts)} {sorted(self._config.categories.items())!a}"
        return {f"{source.path!a} {source.kind} {setting}": source for source in self._sources}

    @cached_property
    def _signature(self) -> str | None:
        return ascii((self._names, self._problems)) if self._sources or self._problems else None

    def is_stale(self, db: sqlite3.Connection) -> bool:
        if self._is_overlay_stale(db):
            return True
        held = _watched(db) if self._sources else {}
        return any(name not in held or look_again(str(self._top), held[name]) != held[name] for name in self._names)

    def _is_overlay_stale(self, db: sqlite3.Connection) -> bool:
        signature, origins = db.execute("SELECT signature, origins FROM overlay").fetchone() or (None, "{}")
        if signature != self._signature:
            return True
        try:
            return any(os.path.lexists(self._top / path) != there for path, there in json.loads(origins).items())
        except (ValueError, TypeError, AttributeError) as error:
            raise sqlite3.DatabaseError(f"the list of origins is garbled: {error}") from None

    def update(self, db: sqlite3.Connection) -> None:
        """Call it in a write transaction, once the rows of the store's own files are up to date."""
        held = _watched(db)
        db.executemany("DELETE FROM sources WHERE name = ?", ((name,) for name in held.keys() - self._names.keys()))
        changed = [self._update_source(db, name, held.get(name)) for name in self._names]
        if any(changed) or self._is_overlay_stale(db):
            self._update_overlay(db)

    def _update_source(self, db: sqlite3.Connection, name: str, before: Watched | None) -> bool:
        """Whether it had to be read again."""
        source, top = self._names[name], str(self._top)
        now = look_again(top, before or {source.path: (0, "")})
        if before is not None and is_unchanged(before, now):
            if now != before:
                db.execute("UPDATE sources SET watched = ? WHERE name = ?", (json.dumps(now), name))
            return False
        from strata.core.followed.reading import read

        began = time.time_ns()
        reading = read(self._top, source, self._config)
        watched = json.dumps(after_reading(top, reading.watched, now, began))
        db.execute("INSERT OR REPLACE INTO sources VALUES (?, ?, ?)", (name, watched, reading.to_json()))
        return True

    def readings(self, db: sqlite3.Connection) -> list[Reading]:
        """Each source as the index last read it."""
        from strata.core.followed.reading import Reading

        cached = dict(db.execute("SELECT name, reading FROM sources"))
        try:
            return [Reading.from_json(source, cached[name]) for name, source in self._names.items()]
        except (ValueError, TypeError, KeyError) as error:
            raise sqlite3.DatabaseError(f"a source's row is garbled: {error}") from None

    def _update_overlay(self, db: sqlite3.Connection) -> None:
        db.execute("DELETE FROM overlay")
        db.execute("DELETE FROM wanted")
        if self._signature is None:
            rows.replace_derived(db, [], set())
            return
        from strata.core.followed.overlay import Overlay

        broken = {key for (key,) in db.execute("SELECT key FROM broken")}
        wanted: set[str] = set()

        def holder(key: str) -> str | None:
            wanted.add(key)
            sql = f"SELECT 1 FROM entries JOIN files USING (n) WHERE key = ? AND NOT {rows.IS_DERIVED}"
            return "unreadable" if key in broken else "entry" if db.execute(sql, (key,)).fetchone() else None

        def exists(path: str) -> bool:
            return origins.setdefault(path, os.path.lexists(self._top / path))

        origins: dict[str, bool] = {}
        overlay = Overlay(self._root, self._top, self._config, Index(db).imported(), holder, exists)
        overlay.add(self.readings(db))
        rows.replace_derived(db, [*overlay.entries, *overlay.problems, *self._problems], overlay.hidden)
        db.executemany("INSERT INTO wanted VALUES (?)", ((key,) for key in wanted))
        db.execute("INSERT INTO overlay VALUES (?, ?)", (self._signature, json.dumps(origins)))


def _watched(db: sqlite3.Connection) -> dict[str, Watched]:
    try:
        found = db.execute("SELECT name, watched FROM sources")
        return {name: {path: (a, b) for path, (a, b) in json.loads(text).items()} for name, text in found}
    except (ValueError, TypeError, AttributeError) as error:
        raise sqlite3.DatabaseError(f"a source's list of files is garbled: {error}") from None
