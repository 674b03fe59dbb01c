"""`strata import`, and its formats."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import click

from strata.core.model.errors import nearest
from strata.core.model.results import WriteResult
from strata.core.text.display import counted, one_line
from strata.interface.output import report
from strata.interface.session import Session, command, common_options

_HEADINGS = {
    "skipped": "Skipped",
    "unresolved": "Not resolved",
    "guessed": "Worth a look",
    "masked": "Credentials left out",
    "kept": "Kept as the store has it",
    "removed": "Gone from the source, and still live here",
}
_MOST_ALIKE = 10


class _Formats(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            if ctx.resilient_parsing or cmd_name.startswith("-"):
                return None
            hint = nearest(cmd_name, self.commands) or f"The formats are {', '.join(self.commands)}."
            raise click.UsageError(f"There is no format {cmd_name!r}. {hint}".strip(), ctx)
        return self.commands[cmd_name]


@click.group("import", cls=_Formats, params=common_options(), subcommand_metavar="FORMAT PATH")
def import_() -> None:
    """Bring in decision records, agents' rule files, a wiki or an export.

    Each import is one commit, and reports what it left out. Run it again whenever the source changes.

    \b
    strata import adr docs/adr --dry-run
    """


name_option = click.option("--name", help="The name of the set that a later import matches. By default the folder.")


def report_import(session: Session, result: WriteResult) -> None:
    """Prints the write, then everything that the import has to say about its source."""
    report(session, result, _notices(result))


def _notices(result: WriteResult) -> Iterator[str]:
    several = len(result.details.get("sets", ())) > 1
    for kind, heading in _HEADINGS.items():
        notices = result.details.get(kind, ())
        if notices:
            yield f"{heading} ({len(notices):,}):"
        # A vault's thousand pictures must not bury the one page that could not be read.
        alike: dict[str, int] = {}
        for notice in notices:
            alike[notice["message"]] = alike.get(notice["message"], 0) + 1
            if alike[notice["message"]] <= _MOST_ALIKE:
                place = f"{notice['set']}/" * several + notice["origin"] + f":{notice['line']}" * bool(notice["line"])
                yield f"  {one_line(place)}: {one_line(notice['message'], 500)}"
                if notice["command"]:
                    yield f"    {notice['command']}"
        for message, count in alike.items():
            if count > _MOST_ALIKE:
                yield f"  ... and {count - _MOST_ALIKE:,} more, which --json lists: {one_line(message, 500)}"


@command(writes=True, under=import_)
@click.argument("path", type=click.Path())
@name_option
def adr(session: Session, path: str, name: str | None, dry_run: bool, commit: bool | None) -> None:
    """Decision records: adr-tools, MADR, log4brains, tables.

    Each record becomes a decision, with its status, date and supersessions.

    \b
    strata import adr docs/adr
    """
    report_import(session, session.store.import_adr(path, name=name, dry_run=dry_run, commit=commit))


@command(writes=True, under=import_)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@click.option("--history", is_flag=True, help="Also bring back, as dead entries, the rules that Git history ended.")
@name_option
def agents(
    session: Session, files: tuple[str, ...], history: bool, name: str | None, dry_run: bool, commit: bool | None
) -> None:
    """CLAUDE.md, AGENTS.md, memory folders and Cursor rules.

    Each rule becomes an assumed entry. A folder is searched for such files.

    \b
    strata import agents CLAUDE.md .cursor/rules --history
    """
    result = session.store.import_agents(files, history=history, name=name, dry_run=dry_run, commit=commit)
    report_import(session, result)


@command(writes=True, under=import_)
@click.argument("path", type=click.Path())
@name_option
def markdown(session: Session, path: str, name: str | None, dry_run: bool, commit: bool | None) -> None:
    """A folder of pages: proposals, an Obsidian vault, a wiki.

    Each page becomes an entry, with its status, `requires`, `replaces` and wikilinks, and keeps its other keys.

    \b
    strata import markdown docs/proposals
    """
    report_import(session, session.store.import_markdown(path, name=name, dry_run=dry_run, commit=commit))


@command(writes=True, under=import_)
@click.argument("path", type=click.Path())
@name_option
def okf(session: Session, path: str, name: str | None, dry_run: bool, commit: bool | None) -> None:
    """A bundle in the Open Knowledge Format.

    \b
    strata import okf knowledge
    """
    report_import(session, session.store.import_okf(path, name=name, dry_run=dry_run, commit=commit))


@command("jsonl", writes=True, under=import_)
@click.argument("path", type=click.Path(allow_dash=True))
@click.option("--name", help="The name of the set that a later import of plain lines matches. By default the file.")
def import_jsonl(session: Session, path: str, **options: Any) -> None:
    """JSON Lines: a store's export, or plain lines with a claim each.

    With - for PATH, it reads standard input. What the store has changed since stays as it is.

    \b
    strata import jsonl backup.jsonl
    """
    report_import(session, session.store.import_jsonl(path, **options))


@command("failures", writes=True, under=import_)
@click.argument("file", type=click.Path())
@click.option("--name", help="The name of the set that a later import matches. By default the file's name.")
def import_failures(session: Session, file: str, **options: Any) -> None:
    """A failure bank in JSON Lines, as the Negative Knowledge paper publishes it.

    Text over a bound is shortened for briefings and kept whole in the body. A success becomes a finding.

    \b
    strata import failures bank.jsonl
    """
    result = session.store.import_failures(file, **options)
    report_import(session, result)
    alike: dict[tuple[str, str], set[str]] = defaultdict(set)
    for each in result.details["adjusted"] if result.paths and not session.json else ():
        alike[each["field"], each["message"]].add(each["origin"])
    if alike:
        click.echo("Adjusted (--json lists each):")
    for (key, message), origins in sorted(alike.items()):
        click.echo(f"  {counted(len(origins), 'record')}, {key}: {one_line(message, 300)}")
