"""Notes that nobody has closed, and that every briefing still carries."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.format.dates import days_between
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, counted, one_line
from strata.features.consolidate.proposal import Proposal
from strata.features.notes.thread import shown_notes, tasks_of, thread_name

_RANK = 50
_MOST_APART = 5


def idle_notes(snapshot: Snapshot, view: View, days: int) -> Iterator[Proposal]:
    """One item for this branch's thread. No briefing here carries another's."""
    tasks = tasks_of(shown_notes(view, thread_name(snapshot, None)))
    idle = {task: own[-1] for task, own in tasks.items() if days_between(own[-1].recorded_at, view.day) >= days}
    if not idle:
        return
    choices = [
        (command("note", "close", "--task", task), f"if this is over: {one_line(note.body, 100)}")
        for task, note in list(idle.items())[:_MOST_APART]
    ]
    if len(idle) == len(tasks) > 1:
        choices.insert(0, (command("note", "close", "--all"), "if they are all over"))
    why = f"briefings carry the notes of {counted(len(idle), 'task')} that nobody has written to for {days:,} days"
    yield Proposal("note", (), f"{why} or more", tuple(choices), _RANK)
