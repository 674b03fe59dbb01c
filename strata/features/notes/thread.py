"""Which notes of a thread are shown. A note is a journal record with `thread`, and `summary: true` for a rewrite."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from strata.core.model.entry import Record, key_of
from strata.core.rules.receipts import in_sequence
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.tokens import estimate
from strata.features.notes.dead_claims import headstones

# What a briefing spends on a note's date and dash.
_FRAME = 10


def thread_name(snapshot: Snapshot, given: str | None) -> str:
    """The name given, else the branch."""
    return (given or "").strip() or (snapshot.repository and snapshot.repository.branch()) or "default"


def is_summary(note: Record) -> bool:
    return str(note.fields.get("summary", "")).lower() == "true"


def all_notes(view: View, thread: str) -> list[Record]:
    """Every note of the thread, in the order in which they follow one another."""
    return in_sequence([note for note in view.records("note") if note.fields.get("thread") == thread])


def shown_notes(view: View, thread: str) -> list[Record]:
    """The latest summary, and every note that its writer had not seen."""
    notes = all_notes(view, thread)
    by_key = {key_of(note.id): note for note in notes}
    queue = [key_of(name) for note in notes if is_summary(note) for name in note.follows]
    replaced: set[str] = set()
    for key in queue:
        if key in by_key and key not in replaced:
            replaced.add(key)
            queue.extend(map(key_of, by_key[key].follows))
    return [note for key, note in by_key.items() if key not in replaced]


def size(notes: Sequence[Record]) -> int:
    """About what the notes cost in a briefing, in tokens."""
    return sum(estimate(note.body) + _FRAME for note in notes)


def is_long(snapshot: Snapshot, notes: Sequence[Record]) -> bool:
    """Whether even a briefing with no topic, which gives the note a quarter of its budget, must cut it."""
    return size(notes) + _FRAME > snapshot.config.budget // 4


def shown_thread(snapshot: Snapshot, view: View, given: str | None, *, everything: bool) -> dict[str, Any]:
    """What `note show` prints."""
    thread = thread_name(snapshot, given)
    shown = shown_notes(view, thread)
    names = {note.id for note in shown}
    notes = [
        {
            "id": note.id,
            "text": note.body.strip(),
            "summary": is_summary(note),
            "shown": note.id in names,
            "recorded_at": note.recorded_at,
            "recorded_by": note.recorded_by,
            "path": note.path,
        }
        for note in (all_notes(view, thread) if everything else shown)
    ]
    return {
        "thread": thread,
        "text": "\n".join(note.body.strip() for note in shown),
        "notes": notes,
        "headstones": headstones(snapshot, view, shown),
        "tokens": size(shown),
        "needs_rewrite": is_long(snapshot, shown),
        "threads": sorted(
            {name for note in view.records("note") if isinstance(name := note.fields.get("thread"), str)}
        ),
    }
