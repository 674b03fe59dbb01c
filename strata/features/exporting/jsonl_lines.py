"""A store's file as a line of JSON, and the line as a file again.

A line holds the file twice: its fields, for tools to read and edit, and under `file` its exact text. Where the two
differ, a tool has been at the fields.
"""

from __future__ import annotations

import base64
import codecs
from collections.abc import Mapping
from typing import Any

from strata.acts.given import checked_claim, converted
from strata.core.format.document import plain_key
from strata.core.format.fields import as_text, convert
from strata.core.model.entry import ATTRIBUTES, Entry, Record, Unreadable
from strata.core.model.errors import StrataError
from strata.core.model.results import plain
from strata.core.text.decoding import LEGACY, decode, plain_lines

File = Entry | Record | Unreadable
_ENCODINGS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be", LEGACY)
# What a line says besides the file's keys. `standing` is worked out, so an edit of it can mean nothing.
ENVELOPE = ("type", "id", "path", "file", "extra", "standing", "followed", "problem", "claim-hash")
_RECORD_KEYS = ("kind", "recorded-at", "recorded-by", "about", "follows")


def is_exported(line: Mapping[str, Any]) -> bool:
    held = line.get("file")
    has_file = isinstance(held, Mapping) and bool({"text", "base64"} & held.keys())
    return line.get("type") in ("entry", "record", "unreadable", "settings") and has_file


def line_of(file: File, data: bytes, standing: str | None = None) -> dict[str, Any]:
    if isinstance(file, Unreadable):
        fields: dict[str, Any] = {"problem": {"code": file.code, "line": file.line, "message": file.message}}
    elif isinstance(file, Record):
        fields = {name: getattr(file, name) for name in (key.replace("-", "_") for key in _RECORD_KEYS)}
        fields |= {"body": file.body, "extra": file.fields}
    else:
        fields = {"claim": file.claim, "category": file.category, "status": file.status, "standing": standing}
        fields |= {name: getattr(file, name) for key, name in ATTRIBUTES.items() if key not in ENVELOPE}
        fields["history"] = [{key: part for key, part in event._asdict().items() if part} for event in file.history]
        fields |= {"body": file.body, "extra": file.extra}
    return {
        "type": type(file).__name__.lower(),
        "id": file.id,
        **plain(fields),
        "path": file.path,
        "file": packed(data),
    }


def packed(data: bytes) -> dict[str, Any]:
    """Text wherever it gives the same bytes back."""
    try:
        decoded = decode(data)
        held: dict[str, Any] = {"text": decoded.text}
        held |= {"encoding": decoded.encoding} if decoded.encoding != "utf-8" else {}
        held |= {"bom": True} if decoded.bom else {}
        if unpacked(held) == data:
            return held
    except StrataError:
        pass
    return {"base64": base64.b64encode(data).decode()}


def unpacked(held: Mapping[str, Any]) -> bytes:
    try:
        if "base64" in held:
            return base64.b64decode(held["base64"], validate=True)
        encoding = held.get("encoding") or "utf-8"
        if encoding not in _ENCODINGS:
            raise ValueError(encoding)
        return codecs.encode("\ufeff" * bool(held.get("bom")) + held["text"], encoding)
    except (ValueError, TypeError):
        message = "`file` is not as `export jsonl` wrote it."
        raise StrataError("bad-value", message, "Edit the other fields, and leave `file` as it is.") from None


def value_of(file: Entry | Record, key: str) -> Any:
    if key == "body":
        return file.body
    if isinstance(file, Entry):
        return file.field(key)
    return getattr(file, key.replace("-", "_")) if key in _RECORD_KEYS else file.fields.get(key)


def is_same(first: Any, second: Any) -> bool:
    return bool(first == second or as_text(first or None) == as_text(second or None))


def edits_of(line: Mapping[str, Any], file: Entry | Record, data: bytes) -> dict[str, Any]:
    """The keys that the line gives otherwise than its file, converted. A key that was taken out is None."""
    if line.get("type") == "unreadable":
        return {}  # Its text was mended, and it has no fields to hold against that.
    given, exported = _flat(line), _flat(line_of(file, data))
    edits = {}
    for key in dict.fromkeys((*exported, *given)):
        if not is_same(given.get(key), exported.get(key)):
            value = _converted(key, given.get(key), isinstance(file, Entry))
            if not is_same(value, value_of(file, key)):
                edits[key] = value
    return edits


def _flat(line: Mapping[str, Any]) -> dict[str, Any]:
    extra = line.get("extra") or {}
    if not isinstance(extra, Mapping):
        raise StrataError("bad-value", "`extra` must be an object.", 'Write it as {"owner": "billing"}.')
    own = {plain_key(key): value for key, value in line.items() if plain_key(key) not in ENVELOPE}
    # A file's own key may be called `body` or `claim`. It stays as the file has it.
    return {plain_key(key): value for key, value in extra.items()} | own


def _converted(key: str, value: Any, is_entry: bool) -> Any:
    if key == "claim" and is_entry:
        return checked_claim(value)
    if key == "body":
        if not isinstance(value, str | None):
            raise StrataError("bad-value", "`body` must be text.", "Put it in quotes.")
        return plain_lines(value or "").strip("\n").rstrip() or None
    if is_entry and key in ("status", "category") and not value:
        # With no status an entry reads as assumed, which would bring a dead one back.
        raise StrataError("bad-value", f"`{key}` was taken out.", "Put it back.")
    if is_entry:
        return next(iter(converted({key: value}).values()), None) or None
    converted({key: ""})  # Refuses a key that no file could hold.
    return convert("related", as_text(value)) if key in ("about", "follows") else as_text(value) or None
