"""Handoff notes, over MCP."""

from __future__ import annotations

from strata.features.notes.lines import note_lines
from strata.features.notes.verbs import NoteVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import CLOCKS, MOST_TOKENS, Command

_WHOSE = {"thread": str, "task": str}
_NOTE = Shape({"text": str}, unlisted=_WHOSE)

READS = {
    "note show": Command(
        Shape(unlisted={**_WHOSE, **CLOCKS}),
        lambda store, **given: "\n".join(note_lines(store.note_show(**given)))[-2 * MOST_TOKENS :],
    ),
}
RECORDS = {
    "note add": Command(_NOTE, NoteVerbs.note_add, help="note add|rewrite|close {text,task}, for the next session"),
    "note rewrite": Command(Shape({"text": str}, unlisted={**_WHOSE, "all": bool}), NoteVerbs.note_rewrite),
    "note close": Command(Shape(unlisted={"text": str, **_WHOSE, "all": bool}), NoteVerbs.note_close),
}
