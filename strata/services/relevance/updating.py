"""Bring the cache of ties up to date with a snapshot. Only entries that have changed are read."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from strata.core.model.entry import Entry
from strata.core.snapshot import Snapshot
from strata.core.storage import database
from strata.core.storage.config import NAME
from strata.core.storage.files import STATE
from strata.services.relevance.anchor_ties import update_anchors
from strata.services.relevance.commits import activity, update_commits
from strata.services.relevance.entry_ties import failure_of, ties_of
from strata.services.relevance.ties import LABEL, SOURCE, Ties, stamp

# Up to this many entries, each one's file is watched, and not only its folder.
_MOST_WATCHED = 300
_MOST_HEADS = 40
# A file that changes this near to the read may have changed after it, and keep its stamp.
_TICK_NANOSECONDS = 10_000_000


def update(ties: Ties, snapshot: Snapshot, started: int = 0) -> None:
    """`started` is the time, in nanoseconds, from before the snapshot was taken. By default, a second ago."""
    started = started or time.time_ns() - 1_000_000_000
    snapshot.code.look()  # It may take long, and other hooks wait for the lock.
    with ties.writing():
        if _update_entries(ties, snapshot):
            ties.note("version", time.time_ns())
            ties.note("size", sum(index.size for index in snapshot.indexes.values()))
            ties.note("heads", _heads(ties))
            ties.note("history", None)
            ties.note("anchors", None)
        update_anchors(ties, snapshot)
        _update_history(ties, snapshot)
        ties.note("top", str(snapshot.top))
        ties.note("settings", {key: value is not False for key, value in snapshot.config.table("hooks").items()})
        watch(ties, "watched", map(str, _watched(ties, snapshot)), started)
        ties.note("generations", dict(_generations(snapshot)))


def watch(ties: Ties, name: str, paths: Iterable[str], started: int) -> None:
    ties.note(name, {path: _settled_stamp(path, started) for path in paths})


def _update_entries(ties: Ties, snapshot: Snapshot) -> bool:
    now: dict[str, str] = {}
    for name, index in snapshot.indexes.items():
        for key, digest in index.db.execute("SELECT key, digest FROM entries CROSS JOIN files USING (n) ORDER BY 2"):
            key = f"{name}:{key}" if name else key
            now[key] = now.get(key, "") + digest[:16]
    known = dict(ties.rows("SELECT key, digest FROM entries"))
    outdated = [(key,) for key, digest in known.items() if now.get(key) != digest]
    for table in ("entries", "ties", "failures", "anchored"):
        ties.many(f"DELETE FROM {table} WHERE key = ?", outdated)
    new = [key for key, digest in now.items() if known.get(key) != digest]
    if len(new) > len(now) // 2:
        snapshot.catalog.entries()  # Loading all at once is quicker.
    entries = [entry for key in new if isinstance(entry := snapshot.catalog.get(key), Entry) and not entry.dropped]
    ties.many("INSERT INTO entries VALUES (?, ?)", ((key, now[key]) for key in new))
    add_entries(ties, entries, snapshot.repository.prefix if snapshot.repository else "")
    return bool(outdated or new)


def add_entries(ties: Ties, entries: Sequence[Entry], store_folder: str, prefix: str = "") -> None:
    rows = sorted(
        (kind, name, prefix + e.key, *rest) for e in entries for kind, name, *rest in ties_of(e, store_folder)
    )
    ties.many("INSERT OR REPLACE INTO ties VALUES (?, ?, ?, ?, ?)", rows)
    failures = ((prefix + entry.key, *failure) for entry in entries if (failure := failure_of(entry)))
    ties.many("INSERT OR REPLACE INTO failures VALUES (?, ?, ?, ?)", failures)


def _heads(ties: Ties) -> list[str]:
    """The words with which labels start. Names of files are looked for apart."""
    sql = "SELECT substr(name, 1, instr(replace(name, ' ', '-'), '-') - 1) FROM ties WHERE kind = ? "
    sql += "AND name NOT LIKE 'file:%' AND name NOT LIKE '%.md' GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT ?"
    return [head for (head,) in ties.rows(sql, LABEL, _MOST_HEADS) if re.fullmatch(r"[a-z]+", head)]


def _update_history(ties: Ties, snapshot: Snapshot) -> None:
    repository = snapshot.repository
    mark = stamp(str(repository.folder / "logs/HEAD")) if repository else 0
    # Without a reflog, only Git can say whether HEAD has moved.
    if not mark or mark != ties.fact("history"):
        update_commits(ties, repository)
        ties.note("activity", activity(ties))
        ties.note("history", mark)


def _watched(ties: Ties, snapshot: Snapshot) -> Iterator[Path]:
    root = snapshot.root
    yield from (root, root / NAME, root / STATE / "epoch")
    folders = (folder for (folder,) in snapshot.index.db.execute("SELECT path FROM folders"))
    yield from islice((root / each for each in folders if not each.startswith(("journal", "inbox"))), _MOST_WATCHED)
    if snapshot.index.size <= _MOST_WATCHED:
        yield from (root / entry.path for entry in snapshot.index.all_entries() if not entry.followed)
    sources = [snapshot.top / path for (path,) in ties.rows("SELECT DISTINCT name FROM ties WHERE kind = ?", SOURCE)]
    yield from {path.parent for path in sources} - {snapshot.top}
    yield from sources[:_MOST_WATCHED]
    for folder in _roots(snapshot).values():
        yield folder / STATE / "epoch"
    if snapshot.repository:
        yield snapshot.repository.folder / "logs/HEAD"


def _roots(snapshot: Snapshot) -> dict[str, Path]:
    """Of the indexes that are on disk, by the mount's name."""
    files = {name: index.db.execute("PRAGMA database_list").fetchone()[2] for name, index in snapshot.indexes.items()}
    return {name: Path(file).parent.parent for name, file in files.items() if file}


def _generations(snapshot: Snapshot) -> Iterator[tuple[str, int]]:
    for name, root in _roots(snapshot).items():
        generation = snapshot.indexes[name].db.execute("SELECT generation FROM meta").fetchone()[0]
        yield str(root / STATE / database.NAME), generation


def _settled_stamp(path: str, started: int) -> int | None:
    found = stamp(path)
    try:
        return None if os.stat(path).st_ctime_ns > started - _TICK_NANOSECONDS else found
    except (OSError, ValueError):
        return found
