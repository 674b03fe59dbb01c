"""The index's tables, and files to their rows and back. Rows are JSON: nothing in `.strata/` is ever run."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Sequence, Set
from itertools import compress
from operator import ne
from typing import Any, NamedTuple

from strata.core.model.change import digest
from strata.core.model.entry import ATTRIBUTES, DEAD_STATUSES, Entry, Event, Followed, Record, Unreadable, key_of
from strata.core.rules import older_history
from strata.core.rules.catalog import links_of
from strata.core.rules.history import earliest, in_order, replay
from strata.core.storage import fulltext

File = Entry | Unreadable | Record

# `shaky` marks an entry that could bring down what rests on it, whatever other files say.
# `twins` are the keys of more than one entry, and `size` counts the entries, so that no read goes through them all.
# From the instant `steady` on, an entry was known just as its file now has it.
_SCHEMA = (
    "CREATE TABLE meta(identity TEXT, generation INTEGER, checksum INTEGER, size INTEGER)",
    "CREATE TABLE folders(path TEXT PRIMARY KEY, names BLOB, stamps BLOB)",
    "CREATE TABLE files(n INTEGER PRIMARY KEY, path TEXT UNIQUE, digest TEXT, data TEXT)",
    "CREATE TABLE entries(n INTEGER PRIMARY KEY, key TEXT, shaky INTEGER, recorded TEXT, steady TEXT)",
    "CREATE INDEX entries_by_key ON entries(key, shaky)",
    "CREATE TABLE twins(key TEXT PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE broken(n INTEGER PRIMARY KEY, key TEXT)",
    "CREATE TABLE records(about TEXT, kind TEXT, n INTEGER, PRIMARY KEY(about, kind, n)) WITHOUT ROWID",
    "CREATE TABLE links(link TEXT, target TEXT, holder TEXT, n INTEGER, "
    "PRIMARY KEY(link, target, holder, n)) WITHOUT ROWID",
    # The rest serves followed sources: the store's entries that have an origin, each source as it was last read, what
    # the derived rows were made from, and the IDs that they asked for.
    "CREATE TABLE imported(n INTEGER PRIMARY KEY)",
    "CREATE TABLE sources(name TEXT PRIMARY KEY, watched TEXT, reading TEXT)",
    "CREATE TABLE overlay(signature TEXT, origins TEXT)",
    "CREATE TABLE wanted(key_wanted TEXT PRIMARY KEY) WITHOUT ROWID",
)
DERIVED = "/"
# As a range, so that SQLite uses its index: `0` is the character after `/`.
IS_DERIVED = "(path >= '/' AND path < '0')"
_BY_PATHS = "FROM json_each(?) CROSS JOIN files ON files.path = value"
# It sorts after every instant.
_NEVER = "~"
_DEFAULTS = [Entry._field_defaults.get(name) for name in Entry._fields]
_encode = json.JSONEncoder(separators=(",", ":"), default=dict, check_circular=False).encode


class Prepared(NamedTuple):
    """What the tables hold of one file, but for its number, as plain values that another process can send."""

    path: str
    digest: str
    data: str
    key: str
    is_broken: bool
    is_imported: bool
    subjects: list[tuple[str, str]]
    links: list[tuple[str, str, str]]
    # Only an entry has these: its row of `entries`, and of `fulltext`.
    listed: tuple[str, bool, str, str] | None
    words: fulltext.Words | None


def create(db: sqlite3.Connection, identity: str) -> None:
    for statement in _SCHEMA:
        db.execute(statement)
    db.execute("INSERT INTO meta VALUES (?, 0, 0, 0)", (identity,))
    fulltext.create(db)


def pack(file: File) -> str:
    if not isinstance(file, Entry):
        return _encode([type(file).__name__, file._asdict()])
    return _encode(["Entry", dict(compress(zip(Entry._fields, file, strict=True), map(ne, file, _DEFAULTS)))])


def unpack(data: str) -> File:
    try:
        kind, fields = json.loads(data)
        fields = _tuples(fields)
        if kind != "Entry":
            return Record(**fields) if kind == "Record" else Unreadable(**fields)
        if "history" in fields:
            fields["history"] = tuple(
                Event(at, act, by, _known_tuples(was), _known_tuples(new), note)
                for at, act, by, was, new, note in fields["history"]
            )
        if "followed" in fields:
            fields["followed"] = Followed(*fields["followed"])
        return Entry(**fields)
    except (ValueError, TypeError, AttributeError) as error:
        raise sqlite3.DatabaseError(f"a row is garbled: {error}") from None


def _tuples(fields: dict[str, Any]) -> dict[str, Any]:
    for name, value in fields.items():
        if type(value) is list:
            fields[name] = tuple(value)
    return fields


def _known_tuples(values: dict[str, Any]) -> dict[str, Any]:
    """As the reader gives them: under a key that the format does not name, a list stays a list."""
    return {key: tuple(value) if type(value) is list and key in ATTRIBUTES else value for key, value in values.items()}


def _is_shaky(entry: Entry) -> bool:
    ended = entry.status in DEAD_STATUSES or entry.valid_until or entry.superseded_by or entry.merged_into
    return bool(ended or entry.reworded)


def _steady_from(entry: Entry) -> str:
    """`_NEVER` unless its history, replayed, plainly ends in what its keys say: a hand edit leaves no line."""
    if not entry.recorded_at or older_history.KEY in entry.extra:
        return _NEVER
    if not entry.history:
        return entry.recorded_at
    events = in_order(entry.history)
    replayed = replay(earliest(events), events).items()
    is_steady = all((entry.field(key) or None) == (value or None) for key, value in replayed)
    return max(entry.recorded_at, events[-1].at) if is_steady else _NEVER


def _links(file: File) -> list[tuple[str, str, str]]:
    if isinstance(file, Record) or _is_record_path(file.path):
        return []
    holder = key_of(file.id)
    return [(link, target, holder) for target, link in links_of(file)]


def _subjects(file: File) -> list[tuple[str, str]]:
    return [(about, file.kind) for about in {"", *map(key_of, file.about)}] if isinstance(file, Record) else []


def _is_record_path(path: str) -> bool:
    return path.startswith(("journal/", "inbox/"))


def prepare(file: File, seen: str, path: str | None = None) -> Prepared:
    """`seen` is the file's digest."""
    entry = file if isinstance(file, Entry) else None
    return Prepared(
        path or (derived_path(entry) if entry and entry.followed else file.path),
        seen,
        pack(file),
        key_of(file.id),
        isinstance(file, Unreadable),
        bool(entry and entry.origin_set),
        _subjects(file),
        _links(file),
        (entry.key, _is_shaky(entry), entry.recorded_at or "", _steady_from(entry)) if entry else None,
        fulltext.words_of(entry) if entry else None,
    )


def add(db: sqlite3.Connection, files: Sequence[Prepared]) -> None:
    numbered = _insert(db, files)
    db.executemany("INSERT INTO imported VALUES (?)", ((n,) for n, file in numbered if file.is_imported))
    _outdate_overlay(db, [file.key for file in files], any(file.is_imported for file in files))


def remove(db: sqlite3.Connection, paths: Sequence[str]) -> None:
    files = _delete(db, paths)
    is_imported = any(isinstance(file, Entry) and file.origin_set for file in files)
    _outdate_overlay(db, [key_of(file.id) for file in files], is_imported)


def digests(db: sqlite3.Connection, paths: Sequence[str]) -> dict[str, str]:
    return dict(db.execute(f"SELECT files.path, digest {_BY_PATHS}", (json.dumps(paths),)))


def derived_path(file: Entry | Unreadable) -> str:
    """The name of a row that is made from a followed source. No file of the store has such a path."""
    return DERIVED + (file.key if isinstance(file, Entry) else f"/{file.id}")


def replace_derived(db: sqlite3.Connection, files: Sequence[Entry | Unreadable], hidden: Set[str]) -> None:
    """Makes `files` the derived rows. `hidden` are the paths of the store's entries that they stand in for."""
    wanted = {derived_path(file): file for file in files}
    digests = {path: digest(pack(file).encode()) for path, file in wanted.items()}
    held = dict(db.execute(f"SELECT path, digest FROM files WHERE {IS_DERIVED}"))
    same = {path for path, was in held.items() if digests.get(path) == was}
    _delete(db, [path for path in held if path not in same])
    sql = "SELECT n, path, data, n IN (SELECT n FROM entries) FROM imported CROSS JOIN files USING (n) ORDER BY n"
    flipped = [(n, path, unpack(data)) for n, path, data, listed in db.execute(sql) if (path in hidden) == bool(listed)]
    _unlist(db, [(n, file) for n, path, file in flipped if path in hidden])
    _list(db, [(n, prepare(file, "")) for n, path, file in flipped if path not in hidden])
    _insert(db, [prepare(file, digests[path], path) for path, file in wanted.items() if path not in same])


def _outdate_overlay(db: sqlite3.Connection, keys: Sequence[str], is_imported: bool) -> None:
    """Followed entries depend on the store's imported entries, and on which of the IDs that they want are taken."""
    if not keys or not db.execute("SELECT 1 FROM overlay").fetchone():
        return
    sql = "SELECT 1 FROM json_each(?) JOIN wanted ON key_wanted = value LIMIT 1"
    if is_imported or db.execute(sql, (json.dumps(keys),)).fetchone():
        db.execute("UPDATE overlay SET signature = ''")


def _insert(db: sqlite3.Connection, files: Sequence[Prepared]) -> list[tuple[int, Prepared]]:
    first = db.execute("SELECT coalesce(max(n), 0) + 1 FROM files").fetchone()[0]
    numbered = list(enumerate(files, first))
    db.executemany("INSERT INTO files VALUES (?, ?, ?, ?)", ((n, f.path, f.digest, f.data) for n, f in numbered))
    _toggle_in_checksum(db, [(file.path, file.digest) for file in files])
    keyed = (
        (n, None if _is_record_path(file.path) or file.path.startswith(DERIVED) else file.key)
        for n, file in numbered
        if file.is_broken
    )
    db.executemany("INSERT INTO broken VALUES (?, ?)", keyed)
    db.executemany("INSERT INTO records VALUES (?, ?, ?)", ((*row, n) for n, file in numbered for row in file.subjects))
    _list(db, numbered)
    return numbered


def _delete(db: sqlite3.Connection, paths: Sequence[str]) -> list[File]:
    sql = f"SELECT n, data, n IN (SELECT n FROM entries), files.path, digest {_BY_PATHS}"
    found = sorted(db.execute(sql, (json.dumps(paths),)))
    if not found:
        return []
    _toggle_in_checksum(db, [row[3:] for row in found])
    rows = [(n, unpack(data), listed) for n, data, listed, _, _ in found]
    numbered = [(n, file) for n, file, _ in rows]
    _unlist(db, [(n, file) for n, file, listed in rows if listed or not isinstance(file, Entry)])
    for table in ("files", "broken", "imported"):
        db.executemany(f"DELETE FROM {table} WHERE n = ?", ((n,) for n, _ in numbered))
    subjects = ((*row, n) for n, file in numbered for row in _subjects(file))
    db.executemany("DELETE FROM records WHERE about = ? AND kind = ? AND n = ?", subjects)
    return [file for _, file in numbered]


def _toggle_in_checksum(db: sqlite3.Connection, files: Sequence[tuple[str, str]]) -> None:
    """Takes paths with their digests into `meta.checksum`, or out of it."""
    checksum = db.execute("SELECT checksum FROM meta").fetchone()[0]
    for path, seen in files:
        checksum ^= int(digest(f"{path} {seen}".encode())[:15], 16)
    db.execute("UPDATE meta SET checksum = ?", (checksum,))


def _list(db: sqlite3.Connection, numbered: Sequence[tuple[int, Prepared]]) -> None:
    """Makes rows findable by key, link and word."""
    listed = [(n, *file.listed) for n, file in numbered if file.listed]
    db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", listed)
    _recount(db, [row[1] for row in listed], len(listed))
    db.executemany("INSERT INTO links VALUES (?, ?, ?, ?)", ((*row, n) for n, file in numbered for row in file.links))
    fulltext.add(db, ((n, file.words) for n, file in numbered if file.words))


def _recount(db: sqlite3.Connection, keys: Sequence[str], more: int) -> None:
    """Call it once entries with these keys have come or gone."""
    if keys:
        given, among = (json.dumps(keys),), "key IN (SELECT value FROM json_each(?))"
        db.execute("UPDATE meta SET size = size + ?", (more,))
        db.execute(f"DELETE FROM twins WHERE {among}", given)
        db.execute(f"INSERT INTO twins SELECT key FROM entries WHERE {among} GROUP BY key HAVING count(*) > 1", given)


def _unlist(db: sqlite3.Connection, numbered: Sequence[tuple[int, File]]) -> None:
    entries = [(n, file) for n, file in numbered if isinstance(file, Entry)]
    db.executemany("DELETE FROM entries WHERE n = ?", ((n,) for n, _ in entries))
    _recount(db, [entry.key for _, entry in entries], -len(entries))
    links = ((*row, n) for n, file in numbered for row in _links(file))
    db.executemany("DELETE FROM links WHERE link = ? AND target = ? AND holder = ? AND n = ?", links)
    fulltext.remove(db, entries)
