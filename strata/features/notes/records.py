"""`note add` and `note rewrite`: one journal file each, so a rewrite loses nothing and branches merge."""

from __future__ import annotations

from strata.acts.draft import Draft
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import heads
from strata.core.text.display import command, counted, one_line, visible
from strata.features.notes.dead_claims import headstones
from strata.features.notes.lines import headstone_line
from strata.features.notes.thread import all_notes, is_long, shown_notes, size, thread_name

_LONGEST_THREAD = 200


def write_note(draft: Draft, text: str, given_thread: str | None, *, summary: bool) -> None:
    """A summary replaces every note that the store holds for the thread at this moment."""
    text, thread = text.strip(), thread_name(draft.snapshot, given_thread)
    if not visible(text).strip():
        hint = 'Say what is done and what comes next. To close a thread, rewrite it as "Done".'
        raise StrataError("empty-note", "The note is empty.", hint)
    if thread != one_line(thread, _LONGEST_THREAD):
        message = f"A thread's name is one line of at most {_LONGEST_THREAD} visible characters."
        raise StrataError("bad-thread", message, "Give a short name with --thread.")
    replaced = len(shown_notes(draft.before, thread)) if summary else 0
    note = draft.record(
        "note",
        {"thread": thread, **({"summary": True} if summary else {})},
        follows=[head.id for head in heads(all_notes(draft.before, thread))],
        body=text,
    )
    shown = shown_notes(draft.view, thread)
    draft.extra |= {"note": note.id, "thread": thread, "tokens": size(shown)}
    if summary:
        details = (one_line(text, 300), f"in place of {counted(replaced, 'note')}")
        draft.describe("note-rewrite", f"rewrite the note of {thread}", *details)
    else:
        draft.describe("note-add", f"add a note to {thread}", one_line(text, 300))
    draft.warnings += map(headstone_line, headstones(draft.snapshot, draft.before, [note]))
    if is_long(draft.snapshot, shown):
        rewrite = command("note", "rewrite", "SUMMARY", *(("--thread", thread) if given_thread else ()))
        draft.warnings.append(f"The note is too long for a briefing to carry whole. Shorten it: {rewrite}")
