"""Two versions of an entry made one, field by field. What only people can settle keeps Git's markers."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from strata.core.format.document import Document, parse_document, split_lines
from strata.core.format.editor import edit
from strata.core.format.reader import read_fields
from strata.core.model.entry import LIST_KEYS
from strata.core.text.decoding import decode

_MARKER = re.compile(r"(<{7,}|\|{7,}|={7,}|>{7,})(?:[ \t].*)?[\r\n]*")


class Sides(NamedTuple):
    ours: str
    theirs: str


def sides_of(text: str) -> Sides | None:
    """The file with each conflict settled one way, and the other. None if its markers do not pair up."""
    ours: list[str] = []
    theirs: list[str] = []
    state, width = ">", 0
    for line in split_lines(text):
        found = _MARKER.fullmatch(line)
        mark = found[1][0] if found and (state == ">" or len(found[1]) == width) else ""
        if found and mark and mark in {">": "<", "<": "|=", "|": "=", "=": ">"}[state]:
            state, width = mark, len(found[1])
        elif mark == "<":
            return None
        else:
            ours += [line] if state in "><" else []
            theirs += [line] if state in ">=" else []
    return Sides("".join(ours), "".join(theirs)) if state == ">" and width else None


class Version(NamedTuple):
    document: Document
    fields: Mapping[str, Any]

    @classmethod
    def of(cls, text: str) -> Version:
        document = parse_document(text)
        return cls(document, read_fields(document))

    @property
    def prose(self) -> list[str]:
        return self.document.lines[self.document.fence + 1 :]

    def block(self, key: str) -> list[str]:
        block = self.document.blocks.get(key)
        return self.document.lines[block.start : block.stop] if block else []


def united(held: Any, ours: Any, theirs: Any) -> tuple[Any, ...]:
    """What either added, without what either removed, in an order that does not depend on which side is ours."""
    held, ours, theirs = ((each,) if isinstance(each, str) else each or () for each in (held, ours, theirs))
    kept = [item for item in held if item in ours and item in theirs]
    added = [item for item in ours if item not in held] + [item for item in theirs if item not in (*held, *ours)]
    return (*kept, *sorted(added, key=str))


def is_list(key: str) -> bool:
    return key in (*LIST_KEYS, "probes", "despite")


def combine(ours: Version, theirs: Version, values: Mapping[str, Any], open_keys: list[str], prose: list[str]) -> str:
    """Our front matter with the settled `values`, their history lines and comments, and markers around `open_keys`."""
    known = ours.fields.get("history") or ()
    events = [event for event in theirs.fields.get("history") or () if event not in known]
    front = "".join(ours.document.lines[: ours.document.fence + 1])
    lines = split_lines(decode(edit(front.encode(), values, events)).text) if front or values or events else []
    end = next((line[len(line.rstrip("\r\n")) :] for line in lines), "\n") or "\n"
    document = parse_document("".join(lines))
    places = {key: document.blocks.get(key) for key in open_keys}
    comments = [line for line in _comments(theirs) if line not in _comments(ours)]
    lines[max(document.fence, 0) : max(document.fence, 0)] = comments
    for key in sorted(open_keys, key=lambda key: -(block.start if (block := places[key]) else document.fence)):
        start, stop = (block.start, block.stop) if (block := places[key]) else (document.fence, document.fence)
        lines[start:stop] = marked(ours.block(key), theirs.block(key), end)
    return "".join((*lines, *prose))


def _comments(version: Version) -> list[str]:
    return [line for line in version.document.lines[: max(version.document.fence, 0)] if line.startswith("#")]


def marked(ours: list[str], theirs: list[str], end: str = "\n") -> list[str]:
    """Markers around the lines in which two texts differ."""
    from difflib import SequenceMatcher

    def ended(lines: list[str]) -> list[str]:
        return [line if line.endswith(("\n", "\r")) else line + end for line in lines]

    lines: list[str] = []
    for kind, a, b, c, d in SequenceMatcher(None, ours, theirs, autojunk=False).get_opcodes():
        conflict = [
            f"<<<<<<< ours{end}",
            *ended(ours[a:b]),
            f"======={end}",
            *ended(theirs[c:d]),
            f">>>>>>> theirs{end}",
        ]
        lines += ours[a:b] if kind == "equal" else conflict
    return lines
