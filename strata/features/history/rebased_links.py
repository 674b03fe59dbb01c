"""Links that a rebase brings in after `resolve` gave their fact another ID. Git applies those without a conflict."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress

from strata.core.format.reader import read_file
from strata.core.model.entry import Entry, key_of
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.features.history.revisions import Revisions
from strata.features.history.shared_ids import are_different_facts, first_id, names


def _old_tip(revisions: Revisions) -> dict[str, Entry]:
    """By key, the entries of the branch as it was before the present or the latest rebase."""
    repository, tip = revisions.repository, "ORIG_HEAD"
    for folder in ("rebase-merge", "rebase-apply"):
        with suppress(OSError):
            tip = (repository.folder / folder / "orig-head").read_text("ascii").strip()
    with suppress(StrataError):
        paths = [path for path in revisions.files(tip) if path.lower().endswith(".md")]
        contents = zip(paths, revisions.contents([(tip, path) for path in paths]), strict=True)
        files = (read_file(path, data) for path, data in contents if data)
        return {file.key: file for file in files if isinstance(file, Entry)}
    return {}


def still_to_come(snapshot: Snapshot, revisions: Revisions, key: str) -> list[str]:
    """The IDs of the entries whose link to `key` is in a commit that the rebase has yet to apply."""
    if revisions.repository.operation() != "rebase":
        return []
    linking = (each for each in _old_tip(revisions).values() if names(each, key))
    return [
        each.id for each in linking if not (isinstance(now := snapshot.index.get(each.key), Entry) and names(now, key))
    ]


def stale_links(snapshot: Snapshot, revisions: Revisions) -> Iterator[tuple[str, Mapping[str, str]]]:
    """The path of each entry that still has a renamed fact's old ID, and the new ID by the old one's key."""
    entries = list(filter(snapshot.has_file, snapshot.index.all_entries()))
    renamed = [(key_of(old), entry) for entry in entries if (old := first_id(entry))]
    before = _old_tip(revisions) if renamed else {}
    for key, moved in renamed:
        if key in before and moved.key not in before and not are_different_facts(before[key], moved):
            for entry in (entry for entry in entries if entry.key in before and names(entry, key)):
                if names(before[entry.key], key) and not are_different_facts(before[entry.key], entry):
                    yield entry.path, {key: moved.id}
