"""Handoff notes, over MCP."""

from __future__ import annotations

from strata.features.notes.lines import note_lines
from strata.features.notes.verbs import NoteVerbs
from strata.interface.mcp_arguments import Shape
from strata.interface.mcp_tool import CLOCKS, MOST_TOKENS, Command

_NOTE = Shape({"text": str}, unlisted={"thread": str})

READS = {
    "note show": Command(
        Shape(unlisted={"thread": str, **CLOCKS}),
        lambda store, **given: "\n".join(note_lines(store.note_show(**given)))[-2 * MOST_TOKENS :],
    ),
}
RECORDS = {
    "note add": Command(_NOTE, NoteVerbs.note_add, help="note add|rewrite {text}, for the next session"),
    "note rewrite": Command(_NOTE, NoteVerbs.note_rewrite),
}
