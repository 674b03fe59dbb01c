"""Which notes of a thread are shown."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from strata.core.model.entry import Record, key_of
from strata.core.rules.authorship import is_agent
from strata.core.rules.receipts import in_sequence
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.tokens import estimate

# What a briefing spends on a note's date and dash.
_FRAME = 10
# The agents that tell a command which session runs it. One that another started has the variables of both.
_SESSION_VARIABLES = ("CODEX_THREAD_ID", "CLAUDE_CODE_SESSION_ID")
_NOBODY = "default"


class NoteKeys(NamedTuple):
    """The keys of a journal record of kind `note`. A rewrite is a `summary`, and so is a closing."""

    thread: str
    task: str
    summary: bool
    closed: bool
    all_tasks: bool

    @classmethod
    def of(cls, note: Record) -> NoteKeys:
        texts = (note.fields.get(key) for key in ("thread", "task", "summary", "closed", "all-tasks"))
        thread, task, *flags = (text if isinstance(text, str) else "" for text in texts)
        return cls(thread, task, *(flag.lower() == "true" for flag in flags))


def thread_name(snapshot: Snapshot, given: str | None) -> str:
    """The name given, else the branch."""
    return (given or "").strip() or (snapshot.repository and snapshot.repository.branch()) or "default"


def task_name(given: str | None, author: str | None) -> str:
    """The name given, else `$STRATA_TASK`, else the writer: a person, an agent, or one session of an agent."""
    if named := (given or "").strip() or os.environ.get("STRATA_TASK", "").strip():
        return named
    session = next(filter(None, map(os.environ.get, _SESSION_VARIABLES)), "") if is_agent(author) else ""
    # The end of the ID, since its start may be the time.
    return f"{author}/{session[-6:]}" if session else author or _NOBODY


def task_of(note: Record) -> str:
    return NoteKeys.of(note).task or note.recorded_by or _NOBODY


def tasks_of(notes: Iterable[Record]) -> dict[str, list[Record]]:
    """The notes by task, the task that was written to last at the end. Case does not count in a name."""
    found: dict[str, list[Record]] = {}
    for note in notes:
        key = key_of(task_of(note))
        found[key] = [*found.pop(key, ()), note]
    return {task_of(own[-1]): own for own in found.values()}


def is_summary(note: Record) -> bool:
    return NoteKeys.of(note).summary


def is_closing(note: Record) -> bool:
    return NoteKeys.of(note).closed


def thread_names(view: View) -> list[str]:
    return sorted({NoteKeys.of(note).thread for note in view.records("note")} - {""})


def all_notes(view: View, thread: str) -> list[Record]:
    """Every note of the thread, in the order in which they follow one another."""
    return in_sequence([note for note in view.records("note") if NoteKeys.of(note).thread == thread])


def shown_notes(view: View, thread: str) -> list[Record]:
    """Of each task that is not closed, the latest summary and every note that its writer had not seen."""
    notes = all_notes(view, thread)
    # By the key of a note, the tasks that a later summary has replaced up to there. The empty name stands for all.
    replaced: dict[str, set[str]] = {}
    shown = []
    for note in reversed(notes):
        tasks, own = replaced.pop(key_of(note.id), set()), key_of(task_of(note))
        keys = NoteKeys.of(note)
        if not (own in tasks or "" in tasks or keys.closed):
            shown.append(note)
        if keys.summary:
            # A summary with no task was written when a thread had only one.
            tasks.add(own if keys.task and not keys.all_tasks else "")
        for name in note.follows:
            replaced.setdefault(key_of(name), set()).update(("",) if "" in tasks else tasks)
    return shown[::-1]


def size(notes: Sequence[Record]) -> int:
    """About what the notes cost in a briefing, in tokens."""
    return sum(estimate(note.body) + _FRAME for note in notes)


def is_long(snapshot: Snapshot, notes: Sequence[Record]) -> bool:
    """Whether even a briefing with no topic, which gives the note a quarter of its budget, must cut it."""
    return size(notes) + _FRAME > snapshot.config.budget // 4
