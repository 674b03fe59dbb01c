"""`note add`, `rewrite` and `close`: one journal file each, so nothing is lost and branches merge."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from strata.acts.draft import Draft
from strata.core.model.entry import Record, key_of
from strata.core.model.errors import StrataError
from strata.core.rules.receipts import heads
from strata.core.text.display import command, counted, one_line, visible
from strata.features.notes import thread as notes
from strata.features.notes.dead_claims import headstones
from strata.features.notes.lines import headstone_line, task_list
from strata.features.notes.results import NoteDetails

_LONGEST_NAME = 200


class Target(NamedTuple):
    """The notes that a command means, as they were named. With `all_tasks`, those of the whole thread."""

    thread: str | None = None
    task: str | None = None
    all_tasks: bool = False


def add_note(draft: Draft, text: str, target: Target) -> None:
    thread, task = _names(draft, target)
    note = _record(draft, thread, task, _checked(text))
    draft.describe("note-add", f"add a note to {_label(thread, task, target)}", one_line(text, 300))
    _warn(draft, note, thread, target)


def rewrite_note(draft: Draft, text: str, target: Target) -> None:
    """The summary replaces the task's notes that the store holds at this moment."""
    thread, task = _names(draft, target)
    own, others = _parted(draft, thread, task, target)
    note = _record(draft, thread, task, _checked(text), summary=True, all_tasks=target.all_tasks)
    details = (one_line(text, 300), f"in place of {counted(len(own), 'note')}")
    draft.describe("note-rewrite", f"rewrite the note of {_label(thread, task, target)}", *details)
    draft.extra |= NoteDetails(replaced=[each.id for each in own])
    if others:
        close = _command(target, "close", "--task", "NAME")
        draft.warnings.append(f"The notes of other tasks stay: {_tasks(others)}. If one is over: {close}")
    _warn(draft, note, thread, target)


def close_note(draft: Draft, text: str, target: Target) -> None:
    thread, task = _names(draft, target)
    own, others = _parted(draft, thread, task, target)
    was_closed = any(key_of(notes.task_of(note)) == key_of(task) for note in notes.all_notes(draft.before, thread))
    if others and not (own or was_closed):
        hint = f"Name one of its open tasks with --task, or close them all with --all: {_tasks(others)}."
        raise StrataError("no-note", f"The task {task} has no note in the thread {thread}.", hint)
    draft.extra |= NoteDetails(thread=thread, task=task, replaced=[each.id for each in own])
    if not own:
        draft.describe("note-close", f"{_label(thread, task, target)} has no open note; nothing changed")
        return
    _record(draft, thread, task, text.strip() or "Closed", summary=True, closed=True, all_tasks=target.all_tasks)
    details = (one_line(text, 300),) if text.strip() else ()
    draft.describe("note-close", f"close the note of {_label(thread, task, target)}", *details)


def _names(draft: Draft, target: Target) -> tuple[str, str]:
    thread, task = notes.thread_name(draft.snapshot, target.thread), notes.task_name(target.task, draft.author)
    for kind, name in (("thread", thread), ("task", task)):
        if name != one_line(name, _LONGEST_NAME):
            message = f"A {kind}'s name is one line of at most {_LONGEST_NAME} visible characters."
            code = "bad-thread" if kind == "thread" else "bad-task"
            raise StrataError(code, message, f"Give a short name with --{kind}.")
    return thread, task


def _checked(text: str) -> str:
    if not visible(text).strip():
        hint = "Say what is done and what comes next. `strata note close` ends a task's note."
        raise StrataError("empty-note", "The note is empty.", hint)
    return text.strip()


def _parted(draft: Draft, thread: str, task: str, target: Target) -> tuple[list[Record], list[Record]]:
    """The shown notes that the command means, and the others."""
    shown = notes.shown_notes(draft.before, thread)
    own = {note.id for note in shown if target.all_tasks or key_of(notes.task_of(note)) == key_of(task)}
    return [note for note in shown if note.id in own], [note for note in shown if note.id not in own]


def _record(draft: Draft, thread: str, task: str, text: str, **flags: bool) -> Record:
    fields = {"thread": thread, "task": task, **{key.replace("_", "-"): True for key in flags if flags[key]}}
    follows = [head.id for head in heads(notes.all_notes(draft.before, thread))]
    note = draft.record("note", fields, follows=follows, body=text)
    tokens = notes.size(notes.shown_notes(draft.view, thread))
    draft.extra |= NoteDetails(note=note.id, thread=thread, task=task, tokens=tokens)
    return note


def _warn(draft: Draft, note: Record, thread: str, target: Target) -> None:
    draft.warnings += map(headstone_line, headstones(draft.snapshot, draft.before, [note]))
    shown = notes.shown_notes(draft.view, thread)
    if not notes.is_long(draft.snapshot, shown):
        return
    task = ("--task", target.task) if target.task else ()
    remedy = f"Shorten it: {_command(target, 'rewrite', 'SUMMARY', *task)}"
    if len(notes.tasks_of(shown)) > 1:
        whole = _command(target, "rewrite", "SUMMARY", "--all")
        remedy = f"Read every task's with `{_command(target, 'show')}`, and put what still matters in one: {whole}"
    draft.warnings.append(f"The note is too long for a briefing to carry whole. {remedy}")


def _label(thread: str, task: str, target: Target) -> str:
    return f"{task} on {thread}" if target.task else thread


def _tasks(shown: Sequence[Record]) -> str:
    return task_list(list(notes.tasks_of(shown)))


def _command(target: Target, *words: str) -> str:
    return command("note", *words, *(("--thread", target.thread) if target.thread else ()))
