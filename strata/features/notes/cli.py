"""note add, rewrite, close, show and coverage."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

import click

from strata.core.text.decoding import read_input
from strata.core.text.display import one_line
from strata.interface.output import report
from strata.interface.session import Session, command, common_options


class _Notes(click.Group):
    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """A note is often a list. With a space before it, which is stripped later, its dash is not taken for a flag."""
        name, found, rest = super().resolve_command(ctx, args)
        return name, found, [f" {word}" if re.match(r"-[^\s=]*\s", word) else word for word in rest]


note = _Notes(
    "note",
    params=common_options(),
    help="""Keep a handoff note, which every briefing carries.

    \b
    strata note add "Reminder job is half moved; next: its tests"
    """,
)
_thread = click.option("--thread", metavar="NAME", help="The thread of notes. By default the branch's.")
_task = click.option("--task", metavar="NAME", help="Whose note. By default $STRATA_TASK, else your own.")
_every_task = click.option("--all", is_flag=True, help="The notes of every task on the thread.")


def _text(words: tuple[str, ...]) -> str:
    return read_input("-") if words == ("-",) else " ".join(words)


@command(writes=True, under=note)
@click.argument("text", nargs=-1, required=True)
@_task
@_thread
def add(session: Session, text: tuple[str, ...], **options: Any) -> None:
    """Append to the note. With -, the text is standard input.

    \b
    strata note add "Reminder job is half moved; next: its tests"
    """
    report(session, session.store.note_add(_text(text), **options))


@command(writes=True, under=note)
@click.argument("text", nargs=-1, required=True)
@_task
@_every_task
@_thread
def rewrite(session: Session, text: tuple[str, ...], **options: Any) -> None:
    """Replace your task's notes with a summary. The journal keeps the rest.

    \b
    strata note rewrite "Reminder job is moved and tested. Next: deploy"
    """
    report(session, session.store.note_rewrite(_text(text), **options))


@command(writes=True, under=note)
@click.argument("text", nargs=-1)
@_task
@_every_task
@_thread
def close(session: Session, text: tuple[str, ...], **options: Any) -> None:
    """Take a finished task's notes out of briefings. The journal keeps them.

    \b
    strata note close
    strata note close --task reminders "Deployed"
    """
    report(session, session.store.note_close(_text(text), **options))


@command(clocks=True, under=note)
@click.option("--task", metavar="NAME", help="Only this task's notes.")
@_thread
@click.option("--all", is_flag=True, help="Also the notes that were replaced or closed.")
def show(session: Session, **options: Any) -> None:
    """Print each open task's latest summary and what came after it.

    \b
    strata note show --thread main
    """
    from strata.features.notes.lines import note_lines

    thread = session.store.note_show(**options)
    session.emit(thread, lambda: note_lines(thread))


@command(clocks=True, under=note)
@click.argument("events", type=click.Path(allow_dash=True))
@_thread
def coverage(session: Session, events: str, **options: Any) -> None:
    """Tell events that nobody wrote down from those that a rewrite dropped.

    EVENTS is a file with one event a line, JSON Lines or a JSON list; - is standard input.

    \b
    strata note coverage events.txt
    """
    found = session.store.note_coverage(events, **options)

    def lines() -> Iterator[str]:
        for event in found["events"]:
            where = f" (last in {one_line(event['note'] or '')})" if event["state"] == "dropped" else ""
            yield f"{event['state'].replace('_', ' '):13} {one_line(event['text'], 200)}{where}"
        yield f"{found['kept']} kept, {found['dropped']} dropped by a rewrite, {found['never_written']} never written."

    session.emit(found, lines)
