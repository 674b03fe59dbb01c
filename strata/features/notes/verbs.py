"""Handoff notes. `thread` is by default the branch."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from strata.core.model.results import WriteResult
from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath


class NoteVerbs(Base):
    def note_add(
        self, text: str, *, thread: str | None = None, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Appends to the thread's working memory, which every briefing carries."""
        from strata.features.notes.records import write_note

        return self._write(lambda draft: write_note(draft, text, thread, summary=False), dry_run, commit)

    def note_rewrite(
        self, text: str, *, thread: str | None = None, dry_run: bool = False, commit: bool | None = None
    ) -> WriteResult:
        """Replaces what is shown with a summary. The earlier notes stay in the journal."""
        from strata.features.notes.records import write_note

        return self._write(lambda draft: write_note(draft, text, thread, summary=True), dry_run, commit)

    def note_show(
        self, *, thread: str | None = None, all: bool = False, as_of: When = None, known_at: When = None
    ) -> dict[str, Any]:
        """The latest summary and what came after, as `text` and as `notes`. With `all`, also the notes it replaced."""
        from strata.features.notes.thread import shown_thread

        return self._read(lambda snapshot, view: shown_thread(snapshot, view, thread, everything=all), as_of, known_at)

    def note_coverage(
        self,
        events: StrPath | Iterable[str | Mapping[str, Any]],
        *,
        thread: str | None = None,
        as_of: When = None,
        known_at: When = None,
    ) -> dict[str, Any]:
        """Whether each event is `kept`, `dropped` by a rewrite or `never_written`. `events` is a file, or a list."""
        from strata.core.text.decoding import read_input
        from strata.features.notes.coverage import coverage, events_in, events_of
        from strata.features.notes.thread import thread_name

        if isinstance(events, str | PathLike):
            found = events_in(read_input(events), "standard input" if events == "-" else str(events))
        else:
            found = events_of(events, "events")
        return self._read(lambda snapshot, view: coverage(view, thread_name(snapshot, thread), found), as_of, known_at)
