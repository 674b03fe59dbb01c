"""An exported line, checked and ready to become a file of the receiving store."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from strata.acts.draft import Draft
from strata.acts.given import refuse_unfit_text
from strata.core.format.dates import second_after
from strata.core.format.document import plain_key
from strata.core.format.editor import edit
from strata.core.format.reader import claim_hash, id_of, read_document, read_entry, read_file, read_record
from strata.core.format.writer import new_file
from strata.core.model.entry import RECORD_FOLDERS, Entry, Event, Record, Unreadable
from strata.core.model.errors import StrataError
from strata.core.rules.history import earliest, last_stamp
from strata.core.storage.files import is_confined, is_ignored
from strata.core.storage.ids import checked_id
from strata.core.text import secrets
from strata.core.text.display import one_line
from strata.features.exporting.jsonl_lines import File, edits_of, is_same, unpacked, value_of
from strata.features.exporting.jsonl_settings import Settings
from strata.features.importing.jsonl.parsing import Line


class Arrival(NamedTuple):
    """`exported` is the file as it left its store. `data`, read as `file`, is that with a tool's `edits` made."""

    number: int
    exported: File
    edits: dict[str, Any]
    data: bytes
    file: File


def arrival(draft: Draft, settings: Settings, line: Line) -> Arrival:
    data = unpacked(line.fields["file"])
    if "base64" in line.fields["file"]:
        # Without its NUL bytes, UTF-16 shows its ASCII.
        secrets.refuse(data.replace(b"\0", b"").decode("utf-8", "replace"), "The line")
    path = _checked_path(draft.snapshot.root, line.fields.get("path"))
    folder, _, name = path.rpartition("/")
    if (wish := line.fields.get("id")) and wish != id_of(path):
        name = f"{checked_id(str(wish))}.md"
    exported = read_file(f"{folder}/{name}", data)
    edits = {} if isinstance(exported, Unreadable) else edits_of(line.fields, exported, data)
    refuse_unfit_text(edits)
    if isinstance(exported, Entry):
        folder = edits.get("category", folder)
        data = _edited_entry(draft, exported, data, edits)
    elif isinstance(exported, Record) and edits:
        data = _edited_record(exported, data, edits)
    path = _checked_path(draft.snapshot.root, f"{folder}/{name}")
    top = path.partition("/")[0]
    if top not in RECORD_FOLDERS or isinstance(exported, Entry):
        category = plain_key(top)
        if category not in draft.snapshot.config.categories and plain_key(str(line.fields.get("category"))) != category:
            raise StrataError("unknown-category", f"{top[:60]!r} is not a folder of this store.")
        settings.add_category(category, re.sub(r"[\W_]", "", category)[:3])
    file = read_file(path, data) if edits else exported
    return Arrival(line.number, exported, edits, data, file)


def _checked_path(root: Path, path: object) -> str:
    if not isinstance(path, str) or not path:
        raise StrataError("bad-path", "The line has no `path`.")
    parts = path.split("/")
    # `GIT~1` is another name for `.git` on Windows.
    is_odd = re.search(r"(?i)[\x00-\x1f\ud800-\udfff]|(^|/)git~\d", path) or len(parts) > 20
    if (
        is_odd
        or any(len(part.encode()) > 255 for part in parts)
        or not is_confined(root, path)
        or is_ignored(parts[-1])
    ):
        raise StrataError("outside-store", f"{one_line(path, 120)!r} is not the path of a file in a store.")
    if any(os.path.isfile(os.path.join(root, *parts[:n])) for n in range(1, len(parts))):
        raise StrataError("outside-store", f"{one_line(path, 120)!r} lies below a file.")
    return path


def _edited_entry(draft: Draft, entry: Entry, data: bytes, edits: Mapping[str, Any]) -> bytes:
    """An edit of a key that has a history joins that history, or a replay of the past would undo it."""
    if not edits:
        return data
    replayed = [key for key in earliest(entry.history) if key in edits and "history" not in edits]
    was = {key: entry.field(key) for key in replayed if entry.field(key)}
    at = max(draft.now, second_after(last_stamp(entry))) if replayed else ""
    new = {key: edits[key] for key in replayed if edits[key]}
    return with_edits(entry.path, data, edits, [Event(at, "import", draft.author, was, new)] if replayed else [])


def with_edits(path: str, data: bytes, values: Mapping[str, Any], events: Sequence[Event]) -> bytes:
    """The entry's file with only those lines changed, provided that it reads back as it is meant."""
    hashed = {"claim-hash": claim_hash(values["claim"])} if "claim" in values else {}
    data = edit(data, {**values, **hashed}, events)
    _refuse_misread(read_entry(path, data), values)
    return data


def _edited_record(record: Record, data: bytes, edits: Mapping[str, Any]) -> bytes:
    keys = dict.fromkeys((*read_document(data).blocks, *edits))
    values = {key: edits.get(key, value_of(record, key)) or None for key in keys if key != "body"}
    data = new_file(values, None, edits.get("body", record.body) or "")
    _refuse_misread(read_record(record.path, data), edits)
    return data


def _refuse_misread(file: Entry | Record, values: Mapping[str, Any]) -> None:
    for key, value in values.items():
        if not is_same(value_of(file, key), value):
            raise StrataError("cannot-edit", f"`{key}` would not read back as it is given.", "Simplify that value.")
