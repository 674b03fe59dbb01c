"""What `note show` and `note coverage` return, and what the notes' acts have in their `details`."""

from __future__ import annotations

from typing import TypedDict


class NoteDetails(TypedDict, total=False):
    """`note` is the new record, `tokens` what the thread now costs, and `replaced` the notes that are shown no more."""

    note: str
    thread: str
    task: str
    tokens: int
    replaced: list[str]


class Headstone(TypedDict):
    """A dead claim that a note repeats. `fate` and `replaced_by` are in the words of a briefing."""

    id: str
    claim: str
    status: str
    fate: str
    reason: str | None
    superseded_by: tuple[str, ...]
    replaced_by: str


class Note(TypedDict):
    id: str
    text: str
    task: str
    summary: bool
    closed: bool
    shown: bool
    recorded_at: str
    recorded_by: str | None
    path: str


class Thread(TypedDict):
    """`tasks` are the thread's open ones, and `threads` all that ever had a note."""

    thread: str
    text: str
    notes: list[Note]
    headstones: list[Headstone]
    tokens: int
    needs_rewrite: bool
    tasks: list[str]
    threads: list[str]


class CoveredEvent(TypedDict):
    """`state` is `kept`, `dropped` or `never_written`, and `note` the last that told of it."""

    id: str | None
    text: str
    state: str
    note: str | None


class Coverage(TypedDict):
    thread: str
    kept: int
    dropped: int
    never_written: int
    events: list[CoveredEvent]
