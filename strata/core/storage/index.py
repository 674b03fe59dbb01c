"""The index as a catalog of the store, for the length of one read."""

from __future__ import annotations

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from strata.core.model.entry import Entry, Record, Unreadable
from strata.core.rules.catalog import one_of
from strata.core.storage.rows import IS_DERIVED, File, unpack
from strata.core.storage.searching import SearchTables

_STANDING_LINKS = ("merged-into", "related", "said-replaced", "superseded-by", "supersedes")
_STANDING_BACKLINKS = (
    f"SELECT DISTINCT link, holder FROM links WHERE link IN {_STANDING_LINKS} AND target = ? ORDER BY 1, 2"
)
# For each kind of doubt, the keys of the entries at which it may start. A fork's sides are found from `_BRANCHING`.
DOUBT_STARTS = {
    "premise": """
        SELECT holder FROM links AS premise WHERE link = 'depends-on' AND (
            coalesce((SELECT max(shaky) FROM entries WHERE key = premise.target), 1)
            OR EXISTS (SELECT 1 FROM links WHERE link = 'supersedes' AND target = premise.target))
        UNION SELECT holder FROM links WHERE link = 'aliases'""",
    "probe": "SELECT holder FROM links WHERE link = 'probes'",
    "contradiction": """
        SELECT target FROM links WHERE link = 'related'
            AND n IN (SELECT n FROM links WHERE link = 'category' AND target = 'contradiction')
        UNION SELECT target FROM links WHERE link = 'merged-into'""",
    "dead-claim": """
        SELECT holder FROM links WHERE link = 'claim'
            AND target IN (SELECT target FROM links WHERE link = 'claim' GROUP BY target HAVING count(*) > 1)""",
    "marked": """
        SELECT holder FROM links WHERE link = 'end-marks'
        UNION SELECT target FROM links WHERE link = 'said-replaced'""",
    "damage": """
        SELECT target FROM links WHERE link = 'supersedes' AND n IN (SELECT n FROM broken)
        UNION SELECT key FROM broken WHERE key IS NOT NULL
        UNION SELECT key FROM twins""",
}
_BRANCHING = """
SELECT old FROM (
    SELECT target AS old, holder AS new FROM links WHERE link = 'supersedes'
    UNION SELECT holder, target FROM links WHERE link IN ('superseded-by', 'merged-into'))
GROUP BY old HAVING count(*) > 1 ORDER BY old
"""
_WARNING_SIGNS = """
SELECT value, n FROM json_each(:keys) CROSS JOIN entries ON entries.key = value WHERE shaky
UNION ALL SELECT value, n FROM json_each(:keys) CROSS JOIN links ON link = 'supersedes' AND target = value
UNION ALL SELECT value, n FROM json_each(:keys)
    CROSS JOIN links ON link = 'category' AND target = 'negative-knowledge' AND holder = value
"""


class Index(SearchTables):
    """`db` is inside a transaction, so every answer is of the same instant."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self._items: dict[str, Entry | Unreadable | None] = {}
        self._links: dict[tuple[str, str], list[str]] = {}
        self._linked: set[str] = set()
        self._all: list[Entry] | None = None

    def close(self) -> None:
        with suppress(sqlite3.Error):
            self.db.commit()
        self.db.close()

    @cached_property
    def size(self) -> int:
        return int(self.db.execute("SELECT size FROM meta").fetchone()[0])

    @property
    def version(self) -> int:
        """A checksum of every file's path and content. An index that is built again has the same."""
        return int(self.db.execute("SELECT checksum FROM meta").fetchone()[0])

    def _files(self, sql: str, *values: str | int) -> list[File]:
        return [unpack(data) for (data,) in self.db.execute(f"SELECT data FROM {sql}", values)]

    def by_rowid(self, rowids: Iterable[int]) -> dict[int, Entry]:
        return {n: file for n in rowids for file in self._files("files WHERE n = ?", n) if isinstance(file, Entry)}

    @cached_property
    def _broken(self) -> dict[str | None, list[Unreadable]]:
        broken = defaultdict(list)
        for key, data in self.db.execute("SELECT key, data FROM broken CROSS JOIN files USING (n)"):
            if isinstance(file := unpack(data), Unreadable):
                broken[key].append(file)
        return dict(broken)

    def get(self, key: str) -> Entry | Unreadable | None:
        if key not in self._items and self._all is None:
            found = self._files("entries JOIN files USING (n) WHERE key = ?", _valid(key))
            twins = [*(file for file in found if isinstance(file, Entry)), *self._broken.get(key, ())]
            self._items[key] = one_of(twins) if twins else None
        return self._items.get(key)

    def backlinks(self, key: str, link: str) -> Sequence[str]:
        if self._all is None and link in _STANDING_LINKS:
            # Standing asks for all of these about every entry, and few entries have any.
            if key not in self._linked:
                self._linked.add(key)
                for found, holder in self.db.execute(_STANDING_BACKLINKS, (_valid(key),)):
                    self._links.setdefault((key, found), []).append(holder)
        elif self._all is None and (key, link) not in self._links:
            sql = "SELECT DISTINCT holder FROM links WHERE link = ? AND target = ? ORDER BY holder"
            self._links[key, link] = [holder for (holder,) in self.db.execute(sql, (link, _valid(key)))]
        return self._links.get((key, link), ())

    def entries(self) -> Sequence[Entry]:
        """Loads everything at once, after which no look-up goes to the database."""
        if self._all is None:
            twins: dict[str, list[Entry | Unreadable]] = defaultdict(list)
            for entry in self._files("entries CROSS JOIN files USING (n)"):
                if isinstance(entry, Entry):
                    twins[entry.key].append(entry)
            for key in filter(None, self._broken):
                twins[key] += self._broken[key]
            self._items = {key: one_of(twins[key]) for key in sorted(twins)}
            self._links = {}
            for link, target, holder in self.db.execute(
                "SELECT DISTINCT link, target, holder FROM links ORDER BY 1, 2, 3"
            ):
                self._links.setdefault((target, link), []).append(holder)
            self._all = [item for item in self._items.values() if isinstance(item, Entry)]
        return self._all

    def all_entries(self) -> list[Entry]:
        """Every readable file of the store as it is written, also those whose ID another file has."""
        sql = "files WHERE n IN (SELECT n FROM entries UNION SELECT n FROM imported)"
        return [file for file in self._files(f"{sql} AND NOT {IS_DERIVED}") if isinstance(file, Entry)]

    def imported(self) -> list[Entry]:
        """The store's files that have an `origin-set`, as they are written."""
        return [file for file in self._files("imported CROSS JOIN files USING (n)") if isinstance(file, Entry)]

    def stored(self, path: str) -> Entry | None:
        """The entry as its file in the store has it, without what a followed source says."""
        return next((file for file in self._files("files WHERE path = ?", path) if isinstance(file, Entry)), None)

    def unreadable_files(self) -> list[Unreadable]:
        """The store's own files that cannot be read. `unreadable` also has the followed sources."""
        found = self._files(f"broken CROSS JOIN files USING (n) WHERE NOT {IS_DERIVED} ORDER BY path")
        return [file for file in found if isinstance(file, Unreadable)]

    def unreadable(self) -> Sequence[Unreadable]:
        return sorted((file for broken in self._broken.values() for file in broken), key=lambda file: file.path)

    def records(self, kind: str | None = None, about: str | None = None) -> Sequence[Record]:
        sql = "records JOIN files USING (n) WHERE about = ?"
        found = self._files(f"{sql} AND kind = ?", about or "", kind) if kind else self._files(sql, about or "")
        return sorted((file for file in found if isinstance(file, Record)), key=lambda r: (r.recorded_at, r.path))

    def digest(self, path: str) -> str | None:
        """The digest of a file as this index read it."""
        row = self.db.execute("SELECT digest FROM files WHERE path = ?", (path,)).fetchone()
        return row[0] if row else None

    def suspects(self) -> list[str]:
        """Keys from which every doubt but a fork's can be reached, without loading the whole store."""
        return sorted(key for (key,) in self.db.execute(" UNION ".join(DOUBT_STARTS.values())))

    def shared_ids(self) -> int:
        """How many IDs are held by more than one readable file. Only one of those files is read."""
        return int(self.db.execute("SELECT count(*) FROM twins").fetchone()[0])

    def branching(self) -> list[str]:
        """Keys of the entries with more than one successor."""
        return [key for (key,) in self.db.execute(_BRANCHING)]

    def warnings_among(self, keys: Sequence[str]) -> set[str]:
        """Those of the keys that may be headstones or failures, told without loading them."""
        return {key for key, _ in self.warning_signs(keys)}

    def warning_signs(self, keys: Sequence[str]) -> list[tuple[str, int]]:
        """The same, each with the rowid of a file that suggests it."""
        return self.db.execute(_WARNING_SIGNS, {"keys": json.dumps(keys)}).fetchall()

    def topics(self, limit: int) -> list[tuple[str, int]]:
        """The commonest topics, and how many entries have each."""
        sql = "SELECT target, count(*) FROM links WHERE link = 'topics' GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT ?"
        return list(self.db.execute(sql, (limit,)))


def _valid(text: str) -> str:
    return text if text.isascii() else text.encode("utf-8", "replace").decode()
