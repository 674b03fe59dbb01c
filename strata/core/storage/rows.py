"""The index's tables, and files to their rows and back. Rows are JSON: nothing in `.strata/` is ever run."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence
from typing import Any

from strata.core.model.entry import DEAD_STATUSES, Entry, Event, Record, Unreadable, key_of
from strata.core.rules.catalog import links_of
from strata.core.storage import fulltext

File = Entry | Unreadable | Record

# `shaky` marks an entry that could bring down what rests on it, whatever other files say.
_SCHEMA = (
    "CREATE TABLE meta(identity TEXT, generation INTEGER)",
    "CREATE TABLE folders(path TEXT PRIMARY KEY, names BLOB, stamps BLOB)",
    "CREATE TABLE files(n INTEGER PRIMARY KEY, path TEXT UNIQUE, digest TEXT, data TEXT)",
    "CREATE TABLE entries(n INTEGER PRIMARY KEY, key TEXT, shaky INTEGER)",
    "CREATE INDEX entries_by_key ON entries(key, shaky)",
    "CREATE TABLE broken(n INTEGER PRIMARY KEY, key TEXT)",
    "CREATE TABLE records(about TEXT, kind TEXT, n INTEGER, PRIMARY KEY(about, kind, n)) WITHOUT ROWID",
    "CREATE TABLE links(link TEXT, target TEXT, holder TEXT, n INTEGER, "
    "PRIMARY KEY(link, target, holder, n)) WITHOUT ROWID",
)
_DEFAULTS = Entry._field_defaults


def create(db: sqlite3.Connection, identity: str) -> None:
    for statement in _SCHEMA:
        db.execute(statement)
    db.execute("INSERT INTO meta VALUES (?, 0)", (identity,))
    fulltext.create(db)


def pack(file: File) -> str:
    fields = {name: value for name, value in zip(file._fields, file, strict=True) if value != _DEFAULTS.get(name)}
    if not isinstance(file, Entry):
        fields = file._asdict()
    return json.dumps([type(file).__name__, fields], separators=(",", ":"), default=dict)


def unpack(data: str) -> File:
    try:
        kind, fields = json.loads(data)
        fields = _tuples(fields)
        if kind != "Entry":
            return Record(**fields) if kind == "Record" else Unreadable(**fields)
        if "history" in fields:
            fields["history"] = tuple(
                Event(at, act, by, _tuples(was), _tuples(new), note)
                for at, act, by, was, new, note in fields["history"]
            )
        return Entry(**fields)
    except (ValueError, TypeError, AttributeError) as error:
        raise sqlite3.DatabaseError(f"a row is garbled: {error}") from None


def _tuples(fields: dict[str, Any]) -> dict[str, Any]:
    for name, value in fields.items():
        if type(value) is list:
            fields[name] = tuple(value)
    return fields


def _is_shaky(entry: Entry) -> bool:
    ended = entry.status in DEAD_STATUSES or entry.valid_until or entry.superseded_by or entry.merged_into
    return bool(ended or entry.reworded)


def _links(numbered: Sequence[tuple[int, File]]) -> list[tuple[str, str, str, int]]:
    return [
        (link, target, key_of(file.id), n)
        for n, file in numbered
        if not isinstance(file, Record) and not _is_record_path(file.path)
        for target, link in links_of(file)
    ]


def _subjects(numbered: Sequence[tuple[int, File]]) -> list[tuple[str, str, int]]:
    records = ((n, file) for n, file in numbered if isinstance(file, Record))
    return [(about, file.kind, n) for n, file in records for about in {"", *map(key_of, file.about)}]


def _is_record_path(path: str) -> bool:
    return path.startswith(("journal/", "inbox/"))


def add(db: sqlite3.Connection, files: Sequence[tuple[File, str]]) -> None:
    """Adds files, each with its digest."""
    first = db.execute("SELECT coalesce(max(n), 0) + 1 FROM files").fetchone()[0]
    numbered = [(n, file) for n, (file, _) in enumerate(files, first)]
    entries = [(n, file) for n, file in numbered if isinstance(file, Entry)]
    broken = [(n, file) for n, file in numbered if isinstance(file, Unreadable)]
    rows = ((n, file.path, digest, pack(file)) for n, (file, digest) in enumerate(files, first))
    db.executemany("INSERT INTO files VALUES (?, ?, ?, ?)", rows)
    db.executemany("INSERT INTO entries VALUES (?, ?, ?)", ((n, e.key, _is_shaky(e)) for n, e in entries))
    keyed = ((n, None if _is_record_path(file.path) else key_of(file.id)) for n, file in broken)
    db.executemany("INSERT INTO broken VALUES (?, ?)", keyed)
    db.executemany("INSERT INTO records VALUES (?, ?, ?)", _subjects(numbered))
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", _links(numbered))
    fulltext.add(db, entries)


def remove(db: sqlite3.Connection, paths: Sequence[str]) -> None:
    found = (db.execute("SELECT n, data FROM files WHERE path = ?", (path,)).fetchone() for path in paths)
    numbered = [(n, unpack(data)) for n, data in sorted(filter(None, found))]
    for table in ("files", "entries", "broken"):
        db.executemany(f"DELETE FROM {table} WHERE n = ?", ((n,) for n, _ in numbered))
    db.executemany("DELETE FROM records WHERE about = ? AND kind = ? AND n = ?", _subjects(numbered))
    db.executemany("DELETE FROM links WHERE link = ? AND target = ? AND holder = ? AND n = ?", _links(numbered))
    fulltext.remove(db, [(n, file) for n, file in numbered if isinstance(file, Entry)])
