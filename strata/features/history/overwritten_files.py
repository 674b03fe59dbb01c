"""Repair entries that were overwritten or copied by hand, before they are recorded."""

from __future__ import annotations

from typing import Any

from strata.core.format.editor import edit as edit_lines
from strata.core.format.reader import read_document, read_entry, read_fields
from strata.core.model.entry import Entry, key_of
from strata.features.history.edits import Edit, Version

# What is true of one entry alone, and so not of a copy that still says the same.
_OWN = ("supersedes", "aliases", "verified-at", "origin", "origin-set")


def _edited(version: Version, values: dict[str, Any]) -> Version:
    data = edit_lines(version.data, values)
    return Version(read_entry(version.entry.path, data), data)


def with_its_record(edit: Edit) -> Edit:
    """The moment of recording is put back. A file that lost it was written afresh, and gets back every key it lost."""
    if edit.was is None or edit.now is None or not edit.is_restamped:
        return edit
    values: dict[str, Any] = {"recorded-at": edit.was.entry.recorded_at}
    if not edit.entry.recorded_at:
        kept = {*read_document(edit.now.data).blocks, "history", "claim-hash", "title"}
        values |= {key: value for key, value in read_fields(read_document(edit.was.data)).items() if key not in kept}
    return Edit(edit.was, _edited(edit.now, values))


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
