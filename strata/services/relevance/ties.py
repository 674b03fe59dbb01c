"""The cache of what each entry names and is named by, and whether the store has changed since it was made."""

from __future__ import annotations

import json
import os
import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from typing import Any, NamedTuple

from strata.core.storage.cache_database import connect
from strata.services.relevance.cache_file import CacheFile

# The kinds of tie, each with what its `name` is.
SCOPE = "scope"  # The folder in which an `applies-to` glob starts. `detail` is all the globs, one a line.
MENTION = "mention"  # The last part of a path in the entry's text. `detail` is the path.
ANCHOR = "anchor"  # The file or folder in which an anchor holds, or held. `detail` is the kind of anchor.
SOURCE = "source"  # The file in which a followed entry stands.
LABEL = "label"  # A name by which code and commit messages cite the entry, or `file:` and the file that holds it.
WORD = "word"  # A term of its claim, title or topics.
FAILURE = "failure"  # A word of a failure's command, error or description.
# Before the key of an entry that only another branch has. No key of this store starts so.
ELSEWHERE = "/"

_SCHEMA = (
    "CREATE TABLE facts(name TEXT PRIMARY KEY, value TEXT)",
    "CREATE TABLE entries(key TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID",
    "CREATE TABLE ties(kind TEXT, name TEXT, key TEXT, detail TEXT, weight REAL, "
    "PRIMARY KEY(kind, name, key, detail)) WITHOUT ROWID",
    "CREATE TABLE anchored(key TEXT PRIMARY KEY, mark INTEGER) WITHOUT ROWID",
    "CREATE INDEX ties_by_key ON ties(key)",
    "CREATE TABLE failures(key TEXT PRIMARY KEY, command TEXT, error TEXT, text TEXT) WITHOUT ROWID",
    # `age` counts commits back from HEAD. `names` is a JSON object of labels and their weights.
    "CREATE TABLE commits(id TEXT PRIMARY KEY, age INTEGER, names TEXT, files INTEGER) WITHOUT ROWID",
    "CREATE TABLE changes(path TEXT, id TEXT, PRIMARY KEY(path, id)) WITHOUT ROWID",
)
_ROW_MAKERS = (
    "ties.py",
    "names.py",
    "entry_ties.py",
    "anchor_ties.py",
    "commits.py",
    "failed_commands.py",
    "../../core/text/terms.py",
)


class Tie(NamedTuple):
    name: str
    key: str
    detail: str
    weight: float


class Ties(CacheFile):
    def __init__(self, root: str, *, in_memory: bool = False) -> None:
        here = os.path.dirname(__file__)
        version = " ".join(str(stamp(os.path.join(here, name))) for name in _ROW_MAKERS)
        super().__init__(root, "ties.sqlite", _SCHEMA, version, in_memory=in_memory)

    def fact(self, name: str, default: Any = None) -> Any:
        """Something that is noted about the store as a whole."""
        found = self.rows("SELECT value FROM facts WHERE name = ?", name)
        return json.loads(found[0][0]) if found else default

    def note(self, name: str, value: object) -> None:
        self.rows("INSERT OR REPLACE INTO facts VALUES (?, ?)", name, json.dumps(value))

    def named(self, kind: str, names: Iterable[str], limit: int = -1) -> list[Tie]:
        sql = (
            "SELECT name, ties.key, detail, weight FROM json_each(?) AS wanted "
            "CROSS JOIN ties ON kind = ? AND name = wanted.value LIMIT ?"
        )
        return [Tie(*row) for row in self.rows(sql, json.dumps(sorted(set(names))), kind, limit)]

    def count(self, kind: str, name: str) -> int:
        return int(self.rows("SELECT count(*) FROM ties WHERE kind = ? AND name = ?", kind, name)[0][0])

    def is_fresh(self) -> bool:
        """A few stats, not a scan. In a large store, a file edited in place goes unseen until any command reads it."""
        generations = self.fact("generations", {})
        is_same = self.is_unchanged("watched") and all(_generation(path) == was for path, was in generations.items())
        return is_same and not self.fact("unfinished")

    def has_fresh_lessons(self) -> bool:
        """Whether the same holds for the ties of other branches' failures."""
        return self.fact("lessons for") == self.fact("version") and self.is_unchanged("branches")

    def is_unchanged(self, name: str) -> bool:
        """Whether the files that were watched under this name are as they were."""
        watched = self.fact(name)
        return watched is not None and all(stamp(path) == was for path, was in watched.items())


def stamp(path: str) -> int:
    """Changes when the file does, or the list of a folder's files. 0 if there is none."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return 0
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))


def _generation(index: str) -> int | None:
    if os.path.isfile(index) and not os.path.islink(index):
        with suppress(sqlite3.Error, OSError, TypeError), closing(connect(index, 1)) as db:
            return int(db.execute("SELECT generation FROM meta").fetchone()[0])
    return None
