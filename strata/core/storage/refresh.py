"""Bringing the index up to date with the disk, at every read."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from strata.core.model.change import digest
from strata.core.model.errors import FormatError
from strata.core.storage import files, redo, rows
from strata.core.storage.files import UNTRUSTED, Listing
from strata.core.storage.forking import can_fork, in_child

Progress = Callable[[int, int], None]
_Changed = tuple[str, bytes | FormatError | None, str]
_BATCH = 2000
_WORTH_A_PROCESS = 500
# The parent's share of the parsing. It also writes every row.
_OWN_SHARE = 0.45


class Unsettled(Exception):
    """Acts kept landing while the files were read."""


class Difference(NamedTuple):
    """`suspects` may have changed, `gone` are gone, and the listings of `folders` are out of date."""

    suspects: list[str]
    gone: list[str]
    folders: list[str]


class DerivedRows(Protocol):
    """Rows that are made from other files than the store's, in the same transaction."""

    def is_stale(self, db: sqlite3.Connection) -> bool: ...

    def update(self, db: sqlite3.Connection) -> None: ...


def refresh(
    db: sqlite3.Connection,
    root: Path,
    folders: Iterable[str],
    progress: Progress | None = None,
    derived: DerivedRows | None = None,
) -> None:
    """Leaves `db` inside a transaction that shows the store whole, as it was at some instant during the call."""
    for attempt in range(4):
        before = redo.epoch(root)
        pending = redo.overlay(root)
        listings = _with_pending(files.scan(root, folders, time.time_ns()), pending)
        disk = _Disk(root, pending)
        db.execute("BEGIN")
        difference = _compare(db, listings)
        stale = bool(difference.folders) or next(_changed(db, disk, difference.suspects), None) is not None
        stale = stale or (derived is not None and derived.is_stale(db))
        if stale:
            db.execute("ROLLBACK")
            db.execute("BEGIN IMMEDIATE")
            _update(db, disk, listings, progress)
            if derived:
                derived.update(db)
        # What was read stays in the index even if an act cut across it: the next round need only mend the rest.
        whole = redo.epoch(root) == before
        if whole and (not stale or attempt > 1):
            return
        generation = _generation(db)
        db.execute("COMMIT")
        if whole:
            db.execute("BEGIN")
            if _generation(db) == generation:
                return
            db.execute("ROLLBACK")
    raise Unsettled


def _generation(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT generation FROM meta").fetchone()[0])


class _Disk(NamedTuple):
    root: Path
    pending: dict[str, bytes | None]

    def read(self, path: str) -> bytes | FormatError | None:
        try:
            return self.pending[path] if path in self.pending else files.read_bytes(self.root, path)
        except FormatError as error:
            return error


def _with_pending(listings: dict[str, Listing], pending: dict[str, bytes | None]) -> dict[str, Listing]:
    touched: dict[str, dict[str, int]] = {}
    for path in pending:
        folder, _, name = path.rpartition("/")
        if folder not in touched:
            touched[folder] = listings.get(folder, Listing()).by_name()
        touched[folder][name] = UNTRUSTED
    return listings | {folder: Listing.of(stamps, stamps.values()) for folder, stamps in touched.items()}


def _storable(path: str) -> str:
    """SQLite takes only valid Unicode, and a file's name need not be."""
    return path if path.isascii() else os.fsencode(path).decode("utf-8", "backslashreplace")


def _compare(db: sqlite3.Connection, listings: dict[str, Listing]) -> Difference:
    """Only a folder whose listing differs, or proves nothing, is gone through file by file."""
    difference = Difference([], [], [])
    known = {path: Listing(names, stamps) for path, names, stamps in db.execute("SELECT * FROM folders")}
    stored = {_storable(folder) for folder in listings}
    for folder in (*listings, *(folder for folder in known if folder not in stored)):
        listing, before = listings.get(folder, Listing()), known.get(_storable(folder), Listing())
        if listing[:2] != before[:2]:
            difference.folders.append(folder)
        elif not listing.has_untrusted:
            continue
        try:
            old = before.by_name()
        except (ValueError, TypeError, AttributeError) as error:
            raise sqlite3.DatabaseError(f"a listing is garbled: {error}") from None
        now = listing.by_name().items()
        changed = [name for name, stamp in now if stamp != old.pop(name, None) or stamp == UNTRUSTED]
        difference.gone.extend(f"{folder}/{name}" for name in old)
        difference.suspects.extend(f"{folder}/{name}" for name in changed if not files.is_ignored(name))
    return difference


def _changed(db: sqlite3.Connection, disk: _Disk, paths: list[str]) -> Iterator[_Changed]:
    names = list(map(_storable, paths))
    held = rows.digests(db, names) if names else {}
    for path, name in zip(paths, names, strict=True):
        data = disk.read(path)
        now = digest(data) if isinstance(data, bytes) else data.code if data else ""
        if now != held.get(name, ""):
            yield name, data, now


def _update(db: sqlite3.Connection, disk: _Disk, listings: dict[str, Listing], progress: Progress | None) -> None:
    difference = _compare(db, listings)
    rows.remove(db, [_storable(path) for path in difference.gone])
    suspects = sorted(difference.suspects)
    failed: dict[str, bytes | None] = {}
    for start in range(0, len(suspects), _BATCH):
        changed = list(_changed(db, disk, suspects[start : start + _BATCH]))
        rows.remove(db, [path for path, _, _ in changed])
        _add(db, changed)
        failed.update((path, None) for path, data, _ in changed if not isinstance(data, bytes))
        if progress and len(suspects) > _BATCH:
            progress(min(start + _BATCH, len(suspects)), len(suspects))
    # A file that could not be opened may open next time with the very same stamp.
    listings = _with_pending(listings, failed)
    for folder in {*difference.folders, *(path.rpartition("/")[0] for path in failed)}:
        db.execute("DELETE FROM folders WHERE path = ?", (_storable(folder),))
        if folder in listings:
            db.execute("INSERT INTO folders VALUES (?, ?, ?)", (_storable(folder), *listings[folder][:2]))
    db.execute("UPDATE meta SET generation = generation + 1")


def _add(db: sqlite3.Connection, changed: list[_Changed]) -> None:
    """Many files are parsed on two cores."""
    if len(changed) < _WORTH_A_PROCESS or not can_fork():
        rows.add(db, _parsed(changed))
        return
    own = int(len(changed) * _OWN_SHARE)
    with in_child(lambda: list(map(tuple, _parsed(changed[own:])))) as result:
        rows.add(db, _parsed(changed[:own]))
        rows.add(db, list(map(rows.Prepared._make, result())))


def _parsed(changed: list[_Changed]) -> list[rows.Prepared]:
    if not changed:
        return []
    from strata.core.format.reader import read_file, unreadable

    return [
        rows.prepare(read_file(path, data) if isinstance(data, bytes) else unreadable(path, b"", data), seen)
        for path, data, seen in changed
        if data is not None
    ]
