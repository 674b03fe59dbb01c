"""`note show`."""

from __future__ import annotations

from strata.core.model.entry import key_of
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.features.notes import thread as notes
from strata.features.notes.dead_claims import headstones
from strata.features.notes.results import Note, Thread


def shown_thread(snapshot: Snapshot, view: View, given: str | None, task: str | None, *, everything: bool) -> Thread:
    thread = notes.thread_name(snapshot, given)
    current = notes.shown_notes(view, thread)
    names = {note.id for note in current}
    listed = [
        note
        for note in (notes.all_notes(view, thread) if everything else current)
        if not task or key_of(notes.task_of(note)) == key_of(task.strip())
    ]
    shown = [note for note in listed if note.id in names]
    return Thread(
        thread=thread,
        text="\n".join(note.body.strip() for note in shown),
        notes=[
            Note(
                id=note.id,
                text=note.body.strip(),
                task=notes.task_of(note),
                summary=notes.is_summary(note),
                closed=notes.is_closing(note),
                shown=note.id in names,
                recorded_at=note.recorded_at,
                recorded_by=note.recorded_by,
                path=note.path,
            )
            for note in listed
        ],
        headstones=headstones(snapshot, view, shown),
        tokens=notes.size(shown),
        needs_rewrite=notes.is_long(snapshot, shown),
        tasks=list(notes.tasks_of(current)),
        threads=notes.thread_names(view),
    )
