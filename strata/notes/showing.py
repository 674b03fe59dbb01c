"""A thread's notes as lines, the same for a terminal and for an agent's tool."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from strata.text.display import one_line, visible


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
    if not thread["notes"]:
        others = f" Threads with notes: {', '.join(thread['threads'][:20])}." if thread["threads"] else ""
        yield one_line(f"The thread {thread['thread']} has no note.{others}")
    if thread["needs_rewrite"]:
        yield "This is too long for a briefing to carry whole. Shorten it with `strata note rewrite`."
