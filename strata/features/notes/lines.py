"""A thread's notes as lines, the same for a terminal and for an agent's tool."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from strata.core.rules.headstones import as_sentence
from strata.core.text.display import one_line, visible
from strata.features.notes.results import Headstone, Thread

_MOST_TASKS = 8


def task_list(tasks: Sequence[str]) -> str:
    """The latest first, of tasks that are given the latest last."""
    more = len(tasks) - _MOST_TASKS
    return ", ".join(tasks[::-1][:_MOST_TASKS]) + (f" and {more:,} more" if more > 0 else "")


def note_lines(thread: Thread) -> Iterator[str]:
    """Of what `Store.note_show` returns. A note's own lines are indented, so that none can pose as another note."""
    for note in thread["notes"]:
        labels = [
            note["recorded_at"],
            note["recorded_by"],
            f"task {note['task']}" if note["task"] != note["recorded_by"] else "",
            "closed" if note["closed"] else "summary" * note["summary"],
            "replaced" * (not note["shown"] and not note["closed"]),
        ]
        yield one_line(", ".join(filter(None, labels)))
        yield from (f"  {line}".rstrip() for line in visible(note["text"]).split("\n"))
    yield from map(headstone_line, thread["headstones"])
    if not thread["notes"] and thread["tasks"]:
        yield one_line(f"That task has no note. Open tasks of {thread['thread']}: {task_list(thread['tasks'])}.")
    elif not thread["notes"]:
        names = [name for name in thread["threads"] if name != thread["thread"]]
        others = f" Threads with notes: {', '.join(names[:20])}." if names else ""
        yield one_line(f"The thread {thread['thread']} has no note.{others}")
    if thread["needs_rewrite"]:
        yield f"This is too long for a briefing to carry whole. {remedy(len(thread['tasks']))}"


def remedy(tasks: int) -> str:
    """For a note that is too long."""
    if tasks > 1:
        return (
            "End finished tasks with `strata note close --task NAME`, or sum up all with `strata note rewrite --all`."
        )
    return "Shorten it with `strata note rewrite`."


def headstone_line(dead: Headstone) -> str:
    line = f"The note repeats {dead['id']}, which is DEAD ({dead['fate']}): {as_sentence(dead['claim'])}"
    line += f" Why it died: {as_sentence(one_line(dead['reason'], 300))}" if dead["reason"] else ""
    line += f" Replaced by: {dead['replaced_by']}." if dead["replaced_by"] else ""
    return one_line(line, 1000)
