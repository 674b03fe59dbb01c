"""Which notes of a thread are shown. A note is a journal record with `thread`, and `summary: true` for a rewrite."""

from __future__ import annotations

from strata.model.entry import Record, key_of
from strata.rules.receipts import in_sequence
from strata.rules.view import View
from strata.storage.snapshot import Snapshot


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
