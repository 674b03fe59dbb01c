"""The FTS5 table: which entries hold a term, and in which part of them.

FTS5 keeps the lists and `strata.search` scores them. Its own `bm25()` gives no weight to a word that half the
entries share, lets a long body drown the claim, and costs a table look-up for each match.
"""

from __future__ import annotations

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from strata.core.model.entry import CATEGORIES, Entry, Value
from strata.core.text import terms as analysis
from strata.core.text.terms import stem, terms

# An index made under another version must be rebuilt: `remove` has to produce the very terms that `add` did.
VERSION = f"1/{analysis.VERSION}"

# `name` is the ID and the aliases. `theme` is the terms that the detail repeats, and those of a failed route.
COLUMNS = ("claim", "topic", "name", "theme", "detail", "source")
FAILURE_KEYS = (
    *("attempted-route", "observation", "rationale", "recommended-alternative"),
    *("ruled-out-routes", "synthesised-diagnosis"),
)
_THEME_REPEATS = 3

# A posting is the entry's rowid with its two lengths in the low bits, so a list of matches is all a scorer needs.
SHAPE_BITS = 10
SHAPE_MASK = (1 << SHAPE_BITS) - 1

# An entry's shape, and its terms in each column.
Words = tuple[int, tuple[str, ...]]

_NAMES = ", ".join(COLUMNS)
_SLOTS = ", ".join("?" * (len(COLUMNS) + 1))


def create(db: sqlite3.Connection) -> None:
    db.execute(
        f"CREATE VIRTUAL TABLE fulltext USING fts5({_NAMES}, content='', detail=column, columnsize=0, "
        "tokenize=\"ascii tokenchars '+#.'\")"
    )
    db.execute("CREATE VIRTUAL TABLE fulltext_terms USING fts5vocab(fulltext, 'row')")


def add(db: sqlite3.Connection, rows: Iterable[tuple[int, Words]]) -> None:
    """Index entries under their rowids. Ascending rowids are much the fastest."""
    db.executemany(f"INSERT INTO fulltext(rowid, {_NAMES}) VALUES ({_SLOTS})", (_row(*row) for row in rows))


def remove(db: sqlite3.Connection, rows: Iterable[tuple[int, Entry]]) -> None:
    """Take entries out. Each must be given as it was added."""
    sql = f"INSERT INTO fulltext(fulltext, rowid, {_NAMES}) VALUES ('delete', {_SLOTS})"
    db.executemany(sql, (_row(rowid, words_of(entry)) for rowid, entry in rows))


def frequency(db: sqlite3.Connection, term: str) -> int:
    """How many entries hold `term`."""
    row = db.execute("SELECT doc FROM fulltext_terms WHERE term = ?", (term,)).fetchone()
    return int(row[0]) if row else 0


def completions(db: sqlite3.Connection, prefix: str, limit: int) -> list[str]:
    """The first terms, in order, that start with `prefix` and are longer."""
    return list(islice(longer_terms(db, prefix), limit))


def longer_terms(db: sqlite3.Connection, prefix: str) -> Iterator[str]:
    sql = "SELECT term FROM fulltext_terms WHERE term > ? AND term < ?"
    return (term for (term,) in db.execute(sql, (prefix, prefix + "\U0010ffff")))


def postings(db: sqlite3.Connection, term: str, column: str | None) -> list[int]:
    """The entries that hold `term` in `column`, or in any. `posting >> SHAPE_BITS` is the rowid."""
    # One JSON array crosses into Python several times faster than a row for each match.
    sql = "SELECT json_group_array(rowid) FROM fulltext WHERE fulltext MATCH ?"
    quoted = '"' + term.replace('"', '""') + '"'
    found: list[int] = json.loads(db.execute(sql, (f"{column}: {quoted}" if column else quoted,)).fetchone()[0])
    return found


def lengths(posting: int) -> tuple[int, int]:
    """The number of terms in the claim (at most 63), and that in the detail to within a factor of two."""
    return posting & 63, 1 << ((posting & SHAPE_MASK) >> 6) >> 1


def detail_of(entry: Entry) -> str:
    """The prose of an entry beyond its claim."""
    extras = [_prose(entry.extra[key]) for key in FAILURE_KEYS if key in entry.extra] if entry.extra else ()
    return "\n".join((*extras, entry.reason or "", entry.body))


def _prose(value: Value) -> str:
    if isinstance(value, str):
        return value
    return " ".join(map(_prose, value.values() if isinstance(value, Mapping) else value))


def _name_terms(entry: Entry) -> list[str]:
    found = terms(entry.id)
    # PRO, CON and DEC at the head of an ID are not the words that they look like.
    prefix = CATEGORIES.get(entry.category)
    if prefix and len(found) > 1 and found[0] == stem(prefix):
        del found[0]
    return found + terms(" ".join(entry.aliases))


def words_of(entry: Entry) -> Words:
    claim, detail = terms(entry.claim), terms(detail_of(entry))
    counts = Counter(detail)
    theme = [term for term, count in counts.items() if count >= _THEME_REPEATS]
    if route := entry.extra.get("attempted-route"):
        theme += terms(_prose(route))
    shape = min(len(detail).bit_length(), 15) << 6 | min(len(claim), 63)
    columns = (claim, terms(" ".join(entry.topics)), _name_terms(entry), theme, counts, terms(entry.source or ""))
    return shape, tuple(map(" ".join, columns))


def _row(rowid: int, words: Words) -> tuple[int | str, ...]:
    shape, columns = words
    return (rowid << SHAPE_BITS | shape, *columns)
