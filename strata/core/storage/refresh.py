"""Bringing the index up to date with the disk, at every read."""

from __future__ import annotations

import os
import sqlite3
import time
from array import array
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Protocol

from strata.core.model.change import digest
from strata.core.model.errors import FormatError
from strata.core.storage import files, redo, rows
from strata.core.storage.files import UNTRUSTED, Listing

Progress = Callable[[int, int], None]
_BATCH = 2000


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
            touched[folder] = dict(zip(*listings.get(folder, Listing([], [])), strict=True))
        touched[folder][name] = UNTRUSTED
    return listings | {folder: Listing(list(stamps), list(stamps.values())) for folder, stamps in touched.items()}


def _packed(listing: Listing) -> tuple[bytes, bytes]:
    return "/".join(listing.names).encode("utf-8", "surrogatepass"), array("q", listing.stamps).tobytes()


def _storable(path: str) -> str:
    """SQLite takes only valid Unicode, and a file's name need not be."""
    return path if path.isascii() else os.fsencode(path).decode("utf-8", "backslashreplace")


def _compare(db: sqlite3.Connection, listings: dict[str, Listing]) -> Difference:
    """A folder is compared as two strings of bytes; only one that differs is gone through file by file."""
    difference = Difference([], [], [])
    known = {path: (names, stamps) for path, names, stamps in db.execute("SELECT path, names, stamps FROM folders")}
    stored = {_storable(folder) for folder in listings}
    for folder in (*listings, *(folder for folder in known if folder not in stored)):
        listing = listings.get(folder, Listing([], []))
        old_names, old_stamps = known.get(_storable(folder), (b"", b""))
        names, stamps = _packed(listing)
        if (names, stamps) != (old_names, old_stamps):
            difference.folders.append(folder)
        elif UNTRUSTED not in listing.stamps:
            continue
        try:
            before: Iterable[int | None] = array("q", old_stamps)
            if names != old_names:
                split = old_names.decode("utf-8", "surrogatepass").split("/") if old_names else []
                old = dict(zip(split, before, strict=True))
                before = [old.pop(name, None) for name in listing.names]
                difference.gone.extend(f"{folder}/{name}" for name in old)
            triples = zip(listing.names, listing.stamps, before, strict=True)
            changed = [name for name, stamp, was in triples if stamp != was or stamp == UNTRUSTED]
        except (ValueError, TypeError, AttributeError) as error:
            raise sqlite3.DatabaseError(f"a listing is garbled: {error}") from None
        difference.suspects.extend(f"{folder}/{name}" for name in changed if not files.is_ignored(name))
    return difference


def _changed(
    db: sqlite3.Connection, disk: _Disk, paths: list[str]
) -> Iterator[tuple[str, bytes | FormatError | None, str]]:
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
        rows.add(db, _parsed(changed))
        failed.update((path, None) for path, data, _ in changed if not isinstance(data, bytes))
        if progress and len(suspects) > _BATCH:
            progress(min(start + _BATCH, len(suspects)), len(suspects))
    # A file that could not be opened may open next time with the very same stamp.
    listings = _with_pending(listings, failed)
    for folder in {*difference.folders, *(path.rpartition("/")[0] for path in failed)}:
        db.execute("DELETE FROM folders WHERE path = ?", (_storable(folder),))
        if folder in listings:
            db.execute("INSERT INTO folders VALUES (?, ?, ?)", (_storable(folder), *_packed(listings[folder])))
    db.execute("UPDATE meta SET generation = generation + 1")


def _parsed(changed: list[tuple[str, bytes | FormatError | None, str]]) -> list[tuple[rows.File, str]]:
    if not changed:
        return []
    from strata.core.format.reader import read_file, unreadable

    return [
        (read_file(path, data) if isinstance(data, bytes) else unreadable(path, b"", data), seen)
        for path, data, seen in changed
        if data is not None
    ]
