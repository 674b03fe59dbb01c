"""Finding a broken anchor in its statement again: the line, the words as they are written, and their correction."""

from __future__ import annotations

import posixpath
import re
from typing import NamedTuple

from strata.core.anchors.literals import NUMBER, UNIT, gives, restated
from strata.core.anchors.model import Held, Outcome, Statement
from strata.core.anchors.patterns import pattern

_LITERAL = pattern(rf"(?<![\w.]){NUMBER}(?:\.\d+)?(?:[ -]?{UNIT})?|[^\W\d][\w./:@-]*\w")


class Quote(NamedTuple):
    """`offset` counts lines from the statement's first."""

    offset: int
    written: str
    corrected: str | None


def quote(statement: Statement, held: Held, outcome: Outcome) -> Quote | None:
    """None if the statement no longer names the anchor, as after an edit by hand."""
    lines = list(enumerate(statement.text.split("\n")))
    if held.offset is not None:
        lines = lines[held.offset :]
    anchor = held.anchor
    if anchor.kind == "value":
        lines.sort(key=lambda each: held.offset is None and anchor.text not in each[1])
        for offset, line in lines:
            if written := _stated(line, anchor.value):
                return Quote(offset, written, restated(written, anchor.value, outcome.now or ""))
        return None
    written = anchor.place if outcome.change == "moved" and anchor.place else anchor.label
    word = re.split(r"[ (/.]", anchor.label.rstrip("()/"))[-1] if anchor.kind != "path" else written
    found = next((offset for offset, line in lines if word in line), held.offset)
    if found is None:
        name = posixpath.basename(written.rstrip("/"))
        found = next((offset for offset, line in lines if anchor.kind == "path" and name in line), None)
    return None if found is None else Quote(found, written, _moved(statement, written, held, outcome))


def _stated(line: str, value: str) -> str | None:
    literals = [found[0] for found in _LITERAL.finditer(line)]
    return next((each for each in literals if gives(each, value)), value if value and value in line else None)


def _moved(statement: Statement, written: str, held: Held, outcome: Outcome) -> str | None:
    """The new path, from the folder from which the old one was given."""
    if outcome.change != "moved" or not outcome.now:
        return None
    new, old = outcome.now.rstrip("/"), held.witnesses[0].rstrip("/")
    is_relative = statement.folder and posixpath.normpath(f"{statement.folder}/{written}") == old
    if is_relative and (written.startswith(".") or new.startswith(f"{statement.folder}/")):
        new = posixpath.relpath(new, statement.folder)
    return new + "/" * (written.endswith("/") or (outcome.now.endswith("/") and not held.witnesses[0].endswith("/")))
