"""A thread's notes as lines, the same for a terminal and for an agent's tool."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from strata.core.rules.headstones import as_sentence
from strata.core.text.display import one_line, visible


def note_lines(thread: Mapping[str, Any]) -> Iterator[str]:
    """Of what `Store.note_show` returns. A note's own lines are indented, so that none can pose as another note."""
    for note in thread["notes"]:
        labels = [
            note["recorded_at"],
            note["recorded_by"],
            "summary" * note["summary"],
            "replaced" * (not note["shown"]),
        ]
        yield one_line(", ".join(filter(None, labels)))
        yield from (f"  {line}".rstrip() for line in visible(note["text"]).split("\n"))
    yield from map(headstone_line, thread["headstones"])
    if not thread["notes"]:
        others = f" Threads with notes: {', '.join(thread['threads'][:20])}." if thread["threads"] else ""
        yield one_line(f"The thread {thread['thread']} has no note.{others}")
    if thread["needs_rewrite"]:
        yield "This is too long for a briefing to carry whole. Shorten it with `strata note rewrite`."


def headstone_line(dead: Mapping[str, Any]) -> str:
    line = f"The note repeats {dead['id']}, which is DEAD ({dead['fate']}): {as_sentence(dead['claim'])}"
    line += f" Why it died: {as_sentence(one_line(dead['reason'], 300))}" if dead["reason"] else ""
    line += f" Replaced by: {dead['replaced_by']}." if dead["replaced_by"] else ""
    return one_line(line, 1000)
