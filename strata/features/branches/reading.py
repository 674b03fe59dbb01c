"""Pick the failures and burials out of what other branches have changed."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping
from datetime import UTC, datetime

from strata.core.format.reader import read_file
from strata.core.model.entry import DEAD_STATUSES, Entry
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.timeline import Timeline
from strata.core.snapshot import Snapshot
from strata.core.storage import rows
from strata.core.storage.repository import Repository
from strata.features.branches.others import Other, changed_paths, files_of, fork_points, others_of
from strata.features.failures.record import CATEGORY
from strata.features.history.revisions import is_entry_or_record

# An import on a branch changes thousands of files, and a hook has to answer meanwhile.
_MOST_FILES = 2000
_NO_BELIEFS = ("commitment", "question")
_DAY_SECONDS = 86400


def read_again(db: sqlite3.Connection, snapshot: Snapshot, days: int, stores: Mapping[str, str | None]) -> None:
    """Brings the cache up to date, inside a write transaction. Only a branch that has changed is read.

    `stores` has the stamp of each other work tree's store.
    """
    repository = snapshot.repository
    assert repository is not None
    today = datetime.fromisoformat(snapshot.moment.today).replace(tzinfo=UTC)
    others = others_of(repository, today.timestamp() - days * _DAY_SECONDS)
    forks = fork_points(repository, {other.tip for other in others}) if others and repository.head() else {}
    known = dict(db.execute("SELECT state, lessons FROM branches"))
    db.execute("DELETE FROM branches")
    lessons: dict[str, tuple[str, list[str]]] = {}
    for other in others:
        if other.tip not in forks and other.store is None:
            continue
        stamp = stores.get(str(other.store)) if other.store else ""
        state = repr((other.tip, sorted(forks.get(other.tip, ())), other.store, stamp, *snapshot.config.categories))
        found = known.get(state) or json.dumps(_lessons_on(snapshot, repository, other, other.tip not in forks))
        if stamp is not None:
            db.execute("INSERT OR REPLACE INTO branches VALUES (?, ?)", (state, found))
        for key, packed in json.loads(found).items():
            lessons.setdefault(key, (other.name, packed))
    _replace(db, {key: (branch, json.dumps(packed)) for key, (branch, packed) in lessons.items()})


def _lessons_on(snapshot: Snapshot, repository: Repository, other: Other, is_merged: bool) -> dict[str, list[str]]:
    """By key, the packed entry and then what replaces it."""
    changed = changed_paths(repository, other, is_merged=is_merged)
    paths = [path for path in changed if is_entry_or_record(path, snapshot.config.categories)]
    paths.sort(key=lambda path: not path.startswith(f"{CATEGORY}/"))
    files = files_of(repository, other, paths[:_MOST_FILES])
    entries = [file for path, data in files.items() if data and isinstance(file := read_file(path, data), Entry)]
    there = Timeline(MemoryCatalog(entries), snapshot.moment.today)
    return {
        entry.key: [rows.pack(each) for each in (entry, *there.chain_ends(entry))]
        for entry in there.entries()
        if _is_lesson(entry)
    }


def _is_lesson(entry: Entry) -> bool:
    if entry.status not in DEAD_STATUSES:
        return entry.category == CATEGORY
    return not (entry.dropped or entry.merged_into or entry.category in _NO_BELIEFS)


def _replace(db: sqlite3.Connection, lessons: Mapping[str, tuple[str, str]]) -> None:
    held = {key: (branch, packed) for key, branch, packed in db.execute("SELECT key, branch, entries FROM lessons")}
    stale = [key for key in held if held[key] != lessons.get(key)]
    fresh = [key for key in lessons if held.get(key) != lessons[key]]
    rows.remove(db, [rows.unpack(json.loads(held[key][1])[0]).path for key in stale])
    db.executemany("DELETE FROM lessons WHERE key = ?", [(key,) for key in stale])
    rows.add(db, [rows.prepare(rows.unpack(json.loads(lessons[key][1])[0]), "") for key in fresh])
    db.executemany("INSERT INTO lessons VALUES (?, ?, ?)", [(key, *lessons[key]) for key in fresh])
