"""`consolidate` and `scan`."""

from __future__ import annotations

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import click

from strata.core.text.display import counted, one_line
from strata.features.consolidate.proposal import WHY
from strata.features.consolidate.results import Item, Match
from strata.interface.output import report
from strata.interface.session import Session, command

_MOST_CLAIMS = 4


@command(writes=True, clocks=True)
@click.option("--apply", is_flag=True, help="Do what loses nothing: merge exact duplicates, unmark dead core entries.")
@click.option("-i", "--interactive", is_flag=True, help="Go through the queue, and run the commands that you choose.")
@click.option(
    "--limit", type=click.IntRange(0), default=30, show_default=True, help="Items to print; 0 for all. JSON has all."
)
def consolidate(
    session: Session, apply: bool, interactive: bool, limit: int, dry_run: bool, commit: bool | None, **clocks: Any
) -> None:
    """List what needs review, each with its reason and command.

    Doubt, rivals, duplicates, reviews that are due, goals, the core, missing reasons and old assumptions, in one ranked
    queue. Like items are one item, with one command.

    \b
    strata consolidate
    strata consolidate --apply --dry-run
    strata consolidate --interactive
    """
    context = click.get_current_context()
    if (apply or interactive) and any(clocks.values()):
        raise click.UsageError("--apply and --interactive work on the present: leave out the clocks.", context)
    if interactive and (apply or session.json):
        raise click.UsageError("--interactive goes with neither --apply nor --json.", context)
    if interactive:
        _walk(session, ["--dry-run"] * dry_run + ["--no-commit"] * (commit is False))
    elif apply:
        result = session.store.consolidate(apply=True, dry_run=dry_run, commit=commit)
        left = len(result.details["proposals"])
        report(session, result, [f"{counted(left, 'item')} left for you: `strata consolidate`."] if left else [])
    else:
        found = session.store.consolidate(**clocks)
        session.emit(found, lambda: _queue_lines(found["groups"], limit), found["warnings"])


def _queue_lines(items: Sequence[Item], limit: int) -> Iterator[str]:
    if not items:
        yield "Nothing needs review."
        return
    shown = items[: limit or None]
    for number, item in enumerate(shown, 1):
        yield from _item_lines(f"{number}.", item)
        yield from (f"   {choice}" for choice in _choice_lines(item))
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(item["kind"] for item in items).items())
    yield f"{counted(len(items), 'item')}: {kinds}."
    if len(shown) < len(items):
        yield f"{len(items) - len(shown):,} not shown: `--limit 0` prints all."
    if safe := sum(item["safe"] for item in items):
        yield f"`strata consolidate --apply` does {safe:,} of them, and loses nothing."


def _item_lines(label: str, item: Item) -> Iterator[str]:
    yield f"{label} {click.style(item['kind'], fg='yellow', bold=True)}: {one_line(item['why'], 400)}"
    for name, claim in zip(item["ids"][:_MOST_CLAIMS], item["claims"], strict=False):
        yield f"   {click.style(one_line(name), bold=True)} {one_line(claim, 300)}"
    if len(item["ids"]) > _MOST_CLAIMS:
        yield f"   ... and {len(item['ids']) - _MOST_CLAIMS:,} more"


def _choice_lines(item: Item) -> list[str]:
    return [f"{choice['command']}  # {one_line(choice['when'])}" for choice in item["choices"]]


def _walk(session: Session, write_flags: list[str]) -> None:
    """The queue is read anew after each command, since one answer often settles other items."""
    seen: set[tuple[str, ...]] = set()
    items = session.store.consolidate()["groups"]
    if not items:
        click.echo("Nothing needs review.")
    while items := [item for item in items if _identity(item) not in seen]:
        item = items[0]
        seen.add(_identity(item))
        choices = [f"   [{number}] {line}" for number, line in enumerate(_choice_lines(item), 1)]
        click.echo("\n".join([*_item_lines(f"({len(items):,} left)", item), *choices]))
        answer = _ask(len(choices))
        if answer == "q":
            return
        if answer != "s":
            _run(session, item["choices"][int(answer) - 1]["command"], write_flags)
            items = session.store.consolidate()["groups"]


def _identity(item: Item) -> tuple[str, ...]:
    return (item["kind"], *(item["ids"] or [item["command"]]))


def _ask(choices: int) -> str:
    answers = click.Choice([*map(str, range(1, choices + 1)), "s", "q"], case_sensitive=False)
    try:
        return str(click.prompt("Run a command, (s)kip or (q)uit", type=answers, default="s"))
    except click.Abort:
        click.echo()
        return "q"


def _run(session: Session, line: str, write_flags: list[str]) -> None:
    """In this process and with no shell. A refusal is printed, and the walk goes on."""
    words = [_fill_in(word) for word in shlex.split(line)[1:]]
    assert session.run is not None
    session.run(["--store", str(session.store.root), *words, *(write_flags if _writes(words) else ())])


def _fill_in(word: str) -> str:
    return str(click.prompt(word.capitalize())) if word in (WHY, "NEW CLAIM") else word


def _writes(words: Sequence[str]) -> bool:
    context = click.get_current_context().find_root()
    found: click.Command | None = context.command
    for word in words:
        if isinstance(found, click.Group):
            found = found.get_command(context, word)
    return found is not None and any(option.name == "dry_run" for option in found.params)


@command(clocks=True)
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
def scan(session: Session, files: tuple[str, ...], **clocks: Any) -> int:
    """Find the lines of any text that restate a dead claim.

    The file - is standard input. The exit status is 1 if there are such lines.

    \b
    strata scan CLAUDE.md docs/plan.md
    git log -5 --format=%B | strata scan -
    """
    found = session.store.scan(*files, **clocks)
    session.emit(found, lambda: _scan_lines(found["matches"]))
    return 1 if found["matches"] else 0


def _scan_lines(matches: Sequence[Match]) -> Iterator[str]:
    for match in matches:
        yield f"{click.style(one_line(match['path']), bold=True)}:{match['line']}: {one_line(match['text'], 300)}"
        yield f"  restates {one_line(match['headstone'])}"
    yield f"{counted(len(matches), 'dead claim')} found." if matches else "No dead claims found."
