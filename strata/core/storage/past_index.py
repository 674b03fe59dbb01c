"""The index as it would have been at a past moment, so that later words cannot sway a ranking.

Most entries were either not recorded then, or were just as they are now. Only the rest is indexed again.
"""

from __future__ import annotations

import heapq
import json
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby, islice

from strata.core.model.entry import Entry
from strata.core.storage import fulltext, rows
from strata.core.storage.fulltext import SHAPE_BITS
from strata.core.storage.index import Index

_STEADY = "SELECT json_group_array(n) FROM entries WHERE steady <= :moment AND key NOT IN twins"
_REVISED = "SELECT key FROM entries WHERE steady > :moment AND recorded <= :moment UNION SELECT key FROM twins"
# The revised entries' rowids lie above all of the present index.
_OFFSET = 1 << 40


class PastIndex:
    """`known` gives an entry, by key, as it was known at `moment`. `empty` is a new index database."""

    location = ""

    def __init__(
        self, present: Index, moment: str, known: Callable[[str], Entry | None], empty: sqlite3.Connection
    ) -> None:
        self._present, self._revised = present, Index(empty)
        self._steady: set[int] = set(json.loads(present.db.execute(_STEADY, {"moment": moment}).fetchone()[0]))
        revised = (known(key) for (key,) in present.db.execute(_REVISED, {"moment": moment}).fetchall())
        empty.execute("BEGIN")
        rows.add(empty, [rows.prepare(entry, "") for entry in revised if entry])
        self.size = len(self._steady) + self._revised.size

    def close(self) -> None:
        self._revised.close()

    def frequency(self, term: str) -> int:
        return len(self._steady_postings(term, None)) + self._revised.frequency(term)

    def completions(self, prefix: str, limit: int) -> list[str]:
        steady = (term for term in fulltext.longer_terms(self._present.db, prefix) if self._steady_postings(term, None))
        merged = heapq.merge(steady, self._revised.completions(prefix, limit))
        return [term for term, _ in islice(groupby(merged), limit)]

    def postings(self, term: str, column: str) -> list[int]:
        revised = [posting + (_OFFSET << SHAPE_BITS) for posting in self._revised.postings(term, column)]
        return self._steady_postings(term, column) + revised

    def _steady_postings(self, term: str, column: str | None) -> list[int]:
        steady = self._steady
        return [each for each in fulltext.postings(self._present.db, term, column) if each >> SHAPE_BITS in steady]

    def rowids(self, key: str) -> list[int]:
        return [n for n in self._present.rowids(key) if n in self._steady] + [
            n + _OFFSET for n in self._revised.rowids(key)
        ]

    def keys_at(self, rowids: Iterable[int]) -> dict[int, str]:
        steady, revised = _split(rowids)
        return self._present.keys_at(steady) | {n + _OFFSET: key for n, key in self._revised.keys_at(revised).items()}

    def by_rowid(self, rowids: Iterable[int]) -> dict[int, Entry]:
        steady, revised = _split(rowids)
        return self._present.by_rowid(steady) | {n + _OFFSET: e for n, e in self._revised.by_rowid(revised).items()}

    def packed(self) -> list[tuple[int, str, bytes]]:
        revised = [(n + _OFFSET, key, data) for n, key, data in self._revised.packed()]
        return [row for row in self._present.packed() if row[0] in self._steady] + revised

    def warnings_among(self, keys: Sequence[str]) -> set[str]:
        steady = {key for key, n in self._present.warning_signs(keys) if n in self._steady}
        return steady | self._revised.warnings_among(keys)


def _split(rowids: Iterable[int]) -> tuple[list[int], list[int]]:
    rowids = list(rowids)
    return [n for n in rowids if n < _OFFSET], [n - _OFFSET for n in rowids if n >= _OFFSET]
