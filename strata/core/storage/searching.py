"""What search asks of an index: the entries that hold a term, and their keys."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable

from strata.core.storage import fulltext


class SearchTables:
    """Answers from `entries(n, key)`, `files(n, data)` and the tables of `fulltext`. An entry's rowid is its `n`."""

    db: sqlite3.Connection

    @property
    def location(self) -> str:
        """The database's file; empty if it is in memory."""
        return str(self.db.execute("PRAGMA database_list").fetchone()[2])

    def frequency(self, term: str) -> int:
        return fulltext.frequency(self.db, term)

    def completions(self, prefix: str, limit: int) -> list[str]:
        return fulltext.completions(self.db, prefix, limit)

    def postings(self, term: str, column: str) -> list[int]:
        return fulltext.postings(self.db, term, column)

    def rowids(self, key: str) -> list[int]:
        """More than one if two files have the ID."""
        return [n for (n,) in self.db.execute("SELECT n FROM entries WHERE key = ?", (key,))]

    def keys_at(self, rowids: Iterable[int]) -> dict[int, str]:
        sql = "SELECT json_group_array(n), json_group_array(e.key) FROM json_each(?) CROSS JOIN entries e ON n = value"
        found = self.db.execute(sql, (json.dumps(sorted(rowids)),)).fetchone()
        return dict(zip(*map(json.loads, found), strict=True))

    def packed(self) -> list[tuple[int, str, bytes]]:
        """Every entry's rowid and key, and bytes that change when it does."""
        return self.db.execute("SELECT n, key, CAST(data AS BLOB) FROM entries CROSS JOIN files USING (n)").fetchall()
