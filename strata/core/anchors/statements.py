"""Entries as statements: their text, where it stands in the repository, and what their keys say about anchors."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache

from strata.core.anchors.model import Statement
from strata.core.model.entry import LIVE_STATUSES, Entry
from strata.core.model.errors import FormatError
from strata.core.text.decoding import decode, plain_lines

KEY = "anchors"
_OFF = ("none", "false", "off", "no")
# These tell of what is asked, hoped for or was tried. What they name need not exist.
_NOT_FACTUAL = ("question", "commitment", "contradiction", "negative-knowledge")


def recorded_lines(entry: Entry) -> tuple[str, ...] | None:
    value = entry.extra.get(KEY)
    if value is None or value == "":
        return None
    return (value,) if isinstance(value, str) else tuple(line for line in value if isinstance(line, str))


def is_off(entry: Entry) -> bool:
    return [line.lower() in _OFF for line in recorded_lines(entry) or ()] == [True]


def is_watched(entry: Entry) -> bool:
    """A mounted store is about other code, and a dead entry is in no doubt. A scheduled end leaves one live."""
    return not entry.mount and not is_off(entry) and (entry.status in LIVE_STATUSES or bool(entry.valid_until))


def statements_of(entries: Iterable[Entry], prefix: str, read: Callable[[str], bytes | None]) -> list[Statement]:
    """`prefix` leads from the repository to the store, and `read` gives a file of the repository."""
    lines_of = cache(lambda path: _lines(read(path)))
    contexts_of = cache(lambda path: _contexts(lines_of(path)))
    found = []
    for entry in filter(is_watched, entries):
        statement = Statement(
            key=entry.key,
            path=prefix + entry.path,
            text=f"{entry.claim}\n\n{entry.body}",
            headings=(entry.context,) if entry.context else (),
            recorded=recorded_lines(entry),
            confirmed="" if entry.followed else entry.verified_at or "",
            factual=entry.status != "open" and (bool(entry.followed) or entry.category not in _NOT_FACTUAL),
            is_decision=entry.category == "decision" and bool(re.search(r"(?m)^#+ ", entry.body)),
        )
        if entry.followed:
            path, line, end_line = entry.followed
            lines, headings = lines_of(path), contexts_of(path) if line > 1 else []
            line = _first_line(lines, line, entry.context or "")
            text = "\n".join(lines[line - 1 : end_line])
            is_record = entry.category == "decision" and bool(re.search(r"(?m)^#+ ", text))
            above = headings[line - 1] if line <= len(headings) else ()
            statement = statement._replace(path=path, text=text, line=line, headings=above, is_decision=is_record)
        found.append(statement)
    return found


def _first_line(lines: list[str], line: int, context: str) -> int:
    """Front matter states nothing. A list's first item takes the words that lead into it, if they are its context."""
    if line == 1:
        return lines.index("---", 1) + 2 if lines[:1] == ["---"] and "---" in lines[1:] else 1
    from strata.core.anchors.passages import lead_into

    start = lead_into(lines, line - 1)
    opening = re.findall(r"[^\W_]+", lines[start])[:4] if start < line - 1 else []
    return start + 1 if opening and " ".join(opening) in " ".join(re.findall(r"[^\W_]+", context)) else line


def _lines(data: bytes | None) -> list[str]:
    try:
        return plain_lines(decode(data or b"").text).split("\n")
    except FormatError:
        return []


def _contexts(lines: list[str]) -> list[tuple[str, ...]]:
    from strata.core.anchors.passages import contexts

    return contexts(lines)
