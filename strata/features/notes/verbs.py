"""Handoff notes. `thread` is by default the branch, and `task` is `$STRATA_TASK` or else the writer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING, Any

from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath

if TYPE_CHECKING:
    from strata.core.model.results import WriteResult
    from strata.features.notes.results import Coverage, Thread


class NoteVerbs(Base):
    def note_add(
        self,
        text: str,
        *,
        thread: str | None = None,
        task: str | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Appends to the task's working memory, which every briefing on the thread carries."""
        from strata.features.notes.records import Target, add_note

        return self._write(lambda draft: add_note(draft, text, Target(thread, task)), dry_run, commit)

    def note_rewrite(
        self,
        text: str,
        *,
        thread: str | None = None,
        task: str | None = None,
        all: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Replaces the task's notes, or those of `all` tasks, with a summary. The earlier notes stay in the journal."""
        from strata.features.notes.records import Target, rewrite_note

        return self._write(lambda draft: rewrite_note(draft, text, Target(thread, task, all)), dry_run, commit)

    def note_close(
        self,
        text: str = "",
        *,
        thread: str | None = None,
        task: str | None = None,
        all: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Takes the task's notes, or those of `all` tasks, out of briefings. `text` may say how it ended."""
        from strata.features.notes.records import Target, close_note

        return self._write(lambda draft: close_note(draft, text, Target(thread, task, all)), dry_run, commit)

    def note_show(
        self,
        *,
        thread: str | None = None,
        task: str | None = None,
        all: bool = False,
        as_of: When = None,
        known_at: When = None,
    ) -> Thread:
        """The notes of every open task, or of one, as `text` and as `notes`. With `all`, also those that ended."""
        from strata.features.notes.show import shown_thread

        return self._read(
            lambda snapshot, view: shown_thread(snapshot, view, thread, task, everything=all), as_of, known_at
        )

    def note_coverage(
        self,
        events: StrPath | Iterable[str | Mapping[str, Any]],
        *,
        thread: str | None = None,
        as_of: When = None,
        known_at: When = None,
    ) -> Coverage:
        """Whether each event is `kept`, `dropped` by a rewrite or `never_written`. `events` is a file, or a list."""
        from strata.core.text.decoding import read_input
        from strata.features.notes.coverage import coverage, events_in, events_of
        from strata.features.notes.thread import thread_name

        if isinstance(events, str | PathLike):
            found = events_in(read_input(events), "standard input" if events == "-" else str(events))
        else:
            found = events_of(events, "events")
        return self._read(lambda snapshot, view: coverage(view, thread_name(snapshot, thread), found), as_of, known_at)
