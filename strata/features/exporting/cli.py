"""`strata export` and its formats, and `graph`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

from strata.core.text import display
from strata.core.text.display import counted, one_line
from strata.features.exporting.results import Drawing, Export
from strata.interface import completion
from strata.interface.output import capped
from strata.interface.session import Session, command, group, warn

export = group(
    "export",
    """Take the store away: as JSON Lines, OKF, a wiki, or a block for agents.

    An export makes no commit, and replaces only what an export made.

    \b
    strata export jsonl backup.jsonl
    """,
)
export.subcommand_metavar = "FORMAT PATH"
_dry_run = click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")


def _lines(result: Export, others: Sequence[str]) -> Iterator[str]:
    what = [counted(result["entries"], "entry", "entries"), *others]
    path, would = one_line(result["path"]), "would " * result["dry_run"]
    if not result["written"] and not result["removed"]:
        yield f"{path} is up to date ({', '.join(what)})"
        return
    yield f"{would}export {result['format']} {path}: {', '.join(what)}"
    if result["format"] in ("okf", "wiki"):
        yield f"  {would}write {counted(len(result['written']), 'file')}"
        yield from capped(f"  {would}remove {one_line(name)}" for name in result["removed"])


def _warn(session: Session, result: Export | Drawing) -> None:
    for warning in () if session.json else result["warnings"]:
        warn(warning)


def _report(session: Session, result: Export, others: Sequence[str] = ()) -> None:
    session.emit(result, lambda: _lines(result, others))
    _warn(session, result)


@command("jsonl", under=export)
@click.argument("path", type=click.Path(allow_dash=True))
@_dry_run
def export_jsonl(session: Session, path: str, dry_run: bool) -> None:
    """Everything, without loss: one JSON object for each file.

    With - for PATH, the lines go to standard output. `strata import jsonl` reads them back.

    \b
    strata export jsonl backup.jsonl
    strata export jsonl - | jq -r 'select(.standing == "doubt") | .claim'
    """
    result = session.store.export_jsonl(path, dry_run=dry_run)
    if path != "-":
        others = {"record": result["records"], "unreadable file": result["unreadable"]}
        _report(session, result, [counted(number, noun) for noun, number in others.items() if number])
        return
    sys.stdout.write(result["text"])
    for warning in result["warnings"]:
        warn(warning)


@command(under=export, clocks=True)
@click.argument("path", metavar="DIR", type=click.Path())
@_dry_run
def okf(session: Session, path: str, **options: Any) -> None:
    """A bundle in the Open Knowledge Format.

    A dead entry is deprecated there, and one that is open, in doubt or upcoming is a draft.

    \b
    strata export okf knowledge
    """
    _report(session, session.store.export_okf(path, **options))


@command(under=export, clocks=True)
@click.argument("path", metavar="FILE", type=click.Path())
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if the block is stale or missing.")
@_dry_run
def agents(session: Session, path: str, check: bool, **options: Any) -> int:
    """The core and its headstones, as a block in an agent's file.

    It is for agents that have no hooks. The rest of the file stays as it is.

    \b
    strata export agents AGENTS.md
    strata export agents AGENTS.md --check
    """
    result = session.store.export_agents(path, check=check, **options)
    if not check or result["state"] == "fresh":
        _report(session, result)
        return 0
    store = ["--store", session.store_path] if session.store_path else []
    clocks = [
        word for key in ("as_of", "known_at") if options[key] for word in (f"--{key.replace('_', '-')}", options[key])
    ]
    mending = display.command("export", "agents", f"./{path}" if path.startswith("-") else path, *store, *clocks)
    session.emit(result, lambda: [f"Strata's block in {one_line(path)} is {result['state']}. Run `{mending}`."])
    _warn(session, result)
    return 1


@command(under=export, clocks=True)
@click.argument("path", metavar="DIR", type=click.Path())
@_dry_run
def wiki(session: Session, path: str, **options: Any) -> None:
    """A wiki: index.md, log.md and a page for each entry.

    \b
    strata export wiki wiki
    """
    _report(session, session.store.export_wiki(path, **options))


@command(clocks=True)
@click.argument("id", required=False, shell_complete=completion.ids)
@click.option(
    "--format", type=click.Choice(["mermaid", "dot"], case_sensitive=False), default="mermaid", help="The notation."
)
def graph(session: Session, id: str | None, **options: Any) -> None:
    """Draw supersessions and premises, in Mermaid or DOT.

    With an ID, only that entry's chain, premises and dependents.

    \b
    strata graph DEF-OVERDUE-30
    strata graph --format dot | dot -Tsvg > beliefs.svg
    """
    result = session.store.graph(id, **options)
    session.emit(result, lambda: [result["text"].rstrip("\n")])
    _warn(session, result)
