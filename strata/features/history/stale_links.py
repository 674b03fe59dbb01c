"""Links that still have the old ID of a fact that `resolve` renamed, and so lead to its namesake.

A later commit of a rebase brings them, or a merge with a branch that went on using the ID. Git sees no conflict there.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from strata.core.format.reader import read_file
from strata.core.model.entry import Entry, key_of
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.storage.repository import Repository
from strata.features.history.revisions import Revisions
from strata.features.history.shared_ids import are_different_facts, first_id, names


class StaleLink(NamedTuple):
    holder: Entry
    old_id: str
    new_id: str


def _tips(repository: Repository) -> list[str]:
    """The branches as they were before the present or the latest merge or rebase."""
    for folder in ("rebase-merge", "rebase-apply"):
        with suppress(OSError):
            return [(repository.folder / folder / "orig-head").read_text("ascii").strip()]
    if repository.operation() == "merge":
        return ["HEAD", "MERGE_HEAD"]
    merge = repository.text("rev-list", "--merges", "--first-parent", "--max-count=1", "HEAD", "--")
    return ["ORIG_HEAD", *((f"{merge}^1", f"{merge}^2") if merge else ())]


def _entries_at(revisions: Revisions, tip: str) -> dict[str, Entry]:
    with suppress(StrataError):
        paths = [path for path in revisions.files(tip) if path.lower().endswith(".md")]
        contents = zip(paths, revisions.contents([(tip, path) for path in paths]), strict=True)
        files = (read_file(path, data) for path, data in contents if data)
        return {file.key: file for file in files if isinstance(file, Entry)}
    return {}


def still_to_come(snapshot: Snapshot, revisions: Revisions, key: str) -> list[str]:
    """The IDs of the entries whose link to `key` is in a commit that a rebase has yet to apply."""
    if revisions.repository.operation() != "rebase":
        return []

    def has_arrived(entry: Entry) -> bool:
        present = snapshot.index.get(entry.key)
        return isinstance(present, Entry) and names(present, key)

    entries = _entries_at(revisions, _tips(revisions.repository)[0]).values()
    return [each.id for each in entries if names(each, key) and not has_arrived(each)]


def stale_links(revisions: Revisions, entries: Collection[Entry]) -> Iterator[StaleLink]:
    """Those that were written on a branch where the ID meant the renamed fact. `entries` are all that have a file."""
    renamed = [(old, entry) for entry in entries if (old := first_id(entry))]
    suspects = [(each, old, moved) for old, moved in renamed for each in entries if names(each, key_of(old))]
    for tip in _tips(revisions.repository) if suspects else ():
        before = _entries_at(revisions, tip)
        for holder, old, moved in suspects:
            meant, was = (_earlier_self(before, each) for each in (moved, holder))
            if meant and was and meant.key == key_of(old) and names(was, meant.key):
                yield StaleLink(holder, old, moved.id)


def _earlier_self(before: dict[str, Entry], entry: Entry) -> Entry | None:
    found = (before.get(key_of(name)) for name in (entry.id, first_id(entry) or ""))
    return next((each for each in found if each and not are_different_facts(each, entry)), None)
