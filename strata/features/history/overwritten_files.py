"""Repair entries that were overwritten, struck out or copied by hand, before they are recorded."""

from __future__ import annotations

from typing import Any

from strata.core.format.editor import edit as edit_lines
from strata.core.format.end_marks import end_marks
from strata.core.format.reader import read_document, read_entry, read_fields
from strata.core.model.entry import DEAD_STATUSES, Entry, key_of
from strata.core.snapshot import Snapshot
from strata.features.history.edits import Edit, Version

# What is true of one entry alone, and so not of a copy that still says the same.
_OWN = ("supersedes", "aliases", "verified-at", "origin", "origin-set", "despite", "anchors", "older-history")
_BURIAL = ("status", "valid-until", "reason", "superseded-by", "merged-into", "dropped")


def _edited(version: Version, values: dict[str, Any]) -> Version:
    data = edit_lines(version.data, values)
    return Version(read_entry(version.entry.path, data), data)


def against_its_burial(snapshot: Snapshot, edit: Edit) -> Edit:
    """An overwritten file is held against its buried version, also if it has been committed with plain Git."""
    buried = snapshot.overwritten.buried(edit.entry) if edit.now else None
    return Edit(Version(buried, snapshot.overwritten.data(buried) or b""), edit.now) if buried else edit


def with_its_record(edit: Edit) -> Edit:
    """The moment of recording is put back. A file that lost it was written afresh, and gets back every key it lost."""
    if edit.was is None or edit.now is None or not edit.is_restamped:
        return edit
    values: dict[str, Any] = {"recorded-at": edit.was.entry.recorded_at}
    if not edit.entry.recorded_at or not edit.entry.claim_hash:
        kept = {*read_document(edit.now.data).blocks, "history", "claim-hash", "title"}
        values |= {key: value for key, value in read_fields(read_document(edit.was.data)).items() if key not in kept}
    return Edit(edit.was, _edited(edit.now, values))


def with_its_burial(edit: Edit) -> Edit | None:
    """A buried entry whose file now says live, and has lost the line of its burial: its writer never saw that."""
    if edit.was is None or edit.now is None or edit.entry.status in DEAD_STATUSES:
        return None
    was = edit.was.entry
    lost_burial = any(event.set.get("status") == was.status for event in edit.lost_events())
    # An entry that was imported or filed as dead has no such line, and shows it by the hash that it lost.
    if was.status not in DEAD_STATUSES or not (lost_burial or (was.claim_hash and not edit.entry.claim_hash)):
        return None
    return Edit(edit.was, _edited(edit.now, {key: was.field(key) or None for key in _BURIAL}))


def struck_out(edit: Edit) -> Edit | None:
    """A claim that was only struck out or labelled as outdated is a burial, and no new claim."""
    old_claim = edit.old_claim()
    if edit.was is None or edit.now is None or not old_claim or old_claim.rstrip(".") not in edit.entry.claim:
        return None
    marks = end_marks(edit.entry.claim, "", {}, is_imported=False)
    if not marks or end_marks(old_claim, "", {}, is_imported=False):
        return None
    status = edit.entry.status if edit.entry.status in DEAD_STATUSES else "retired"
    remark = edit.entry.claim.partition(old_claim.rstrip("."))[2].partition("~~")[2].strip(" .:-–—()")
    return Edit(
        edit.was,
        _edited(edit.now, {"claim": old_claim, "status": status, "reason": edit.entry.reason or remark or None}),
    )


def as_new(copy: Version, original: Entry) -> Edit:
    """A copy of an entry, with another claim, is a new entry written by hand."""
    entry = copy.entry
    stale = [key for key in _OWN if entry.field(key) and entry.field(key) == original.field(key)]
    values: dict[str, Any] = dict.fromkeys((*stale, "claim-hash", "recorded-at", "recorded-by", "history"))
    if original.key in map(key_of, entry.supersedes):
        values["supersedes"] = tuple(name for name in entry.supersedes if name not in original.supersedes)
        if entry.valid_from == original.valid_from:
            values["valid-from"] = None  # Or the original would have held on no day.
    return Edit(None, _edited(copy, values))
