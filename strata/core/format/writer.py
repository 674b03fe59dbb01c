"""Values to YAML, and new files. Existing files are never written whole: see `editor`."""

from __future__ import annotations

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from strata.core.model.entry import Event

# The order of keys in a new file, and where a key added to an old one goes. Unknown keys stand at the `*`.
KEY_ORDER = (
    *("kind", "category", "status", "source", "valid-from", "valid-until", "recorded-at", "recorded-by", "about"),
    *("follows", "topics", "core", "applies-to", "confidence", "supersedes", "superseded-by", "split", "merged-into"),
    *("depends-on", "related", "despite", "reason", "dropped", "evidence", "aliases", "verified-at", "review-by"),
    *("probes", "origin", "origin-set", "*", "claim-hash", "older-history", "history"),
)
_DATE = r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?"
_WORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\t": "\\t"}


def rank(key: str) -> int:
    return KEY_ORDER.index(key if key in KEY_ORDER else "*")


def quoted(text: str, ascii_only: bool = False) -> str:
    def escaped(character: str) -> str:
        if character.isprintable() and (character.isascii() or not ascii_only):
            return character
        return f"\\u{ord(character):04x}" if ord(character) <= 0xFFFF else f"\\U{ord(character):08x}"

    return '"' + "".join(_ESCAPES.get(character) or escaped(character) for character in text) + '"'


def _is_date(text: str) -> bool:
    """A typed reader fails on what only looks like one, such as 2026-13-45."""
    try:
        return bool(re.fullmatch(_DATE, text) and datetime.fromisoformat(text))
    except ValueError:
        return False


def _is_plain(text: str, flow: bool) -> bool:
    """Whether every YAML reader, ours and the typed ones, takes the text as it stands."""
    if not text or not text.isprintable() or text != text.strip() or text.lower() in _WORDS:
        return False
    if not text[0].isalpha():
        return _is_date(text)
    return not re.search(r"""[:：#,\[\]{}()?"']""" if flow else r"[:：](\s|$)|\s#", text)


def inline(value: Any, flow: bool = False, ascii_only: bool = False) -> str:
    """A value on one line."""
    if isinstance(value, Event):
        value = {key: part for key, part in value._asdict().items() if part}
    if isinstance(value, Mapping):
        pairs = (f"{inline(key, True, ascii_only)}: {inline(part, True, ascii_only)}" for key, part in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(inline(item, True, ascii_only) for item in value) + "]"
    if isinstance(value, int) or (isinstance(value, float) and re.fullmatch(r"-?\d+\.\d+", str(value))):
        return str(value).lower()
    text = "" if value is None else str(value)
    return text if _is_plain(text, flow) and (text.isascii() or not ascii_only) else quoted(text, ascii_only)


def key_lines(key: str, value: Any, ascii_only: bool = False) -> list[str]:
    first, *rest = value_lines(key, value, ascii_only)
    return [f"{inline(key, False, ascii_only)}:{first}", *rest]


def value_lines(key: str, value: Any, ascii_only: bool = False) -> list[str]:
    """What follows the key's colon. Mappings and sentences in a list get a line each, so that branches merge."""
    is_list = isinstance(value, list | tuple)
    if is_list and any(key == "anchors" or not isinstance(item, str) or len(item) > 70 for item in value):
        return ["", *(f"  - {inline(item, False, ascii_only)}" for item in value)]
    return [f" {quoted(value) if key == 'claim-hash' else inline(value, False, ascii_only)}"]


def heading(claim: str) -> str:
    # Markdown drops a closing run of #, so a claim that ends in one gets a run to drop.
    return f"# {claim} #" if re.search(r"(^|\s)#+$", claim) else f"# {claim}"


def new_file(fields: Mapping[str, Any], claim: str | None, body: str = "") -> bytes:
    """An entry, or with no claim a record. Keys whose value is None are left out."""
    keys = sorted((key for key, value in fields.items() if value is not None), key=rank)
    lines = ["---", *(line for key in keys for line in key_lines(key, fields[key])), "---"]
    parts = [heading(claim)] if claim is not None else []
    text = "\n\n".join([*parts, body.strip("\n").rstrip()] if body.strip() else parts)
    return ("\n".join([*lines, text]).rstrip("\n") + "\n").encode()
