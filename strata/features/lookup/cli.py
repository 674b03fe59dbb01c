"""search, list, show, why and sweep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from strata.core.model.entry import NEVER_TRUE, STANDINGS, STATUSES
from strata.core.model.results import Fact
from strata.core.text.display import counted, one_line, visible
from strata.interface import completion
from strata.interface.output import capped, entry_line
from strata.interface.session import Callback, Session, command


def _filters(function: Callback) -> Callback:
    options = (
        click.option(
            "-c",
            "--category",
            multiple=True,
            shell_complete=completion.categories,
            help="Only this category; repeat it.",
        ),
        click.option(
            "--status",
            multiple=True,
            shell_complete=completion.among(STATUSES),
            help="Only this status, as written in the file.",
        ),
        click.option(
            "--standing",
            multiple=True,
            shell_complete=completion.among(STANDINGS),
            help="Only live, doubt, upcoming or dead.",
        ),
        click.option("-t", "--topic", multiple=True, shell_complete=completion.topics, help="Only this topic."),
        click.option("--core", is_flag=True, help="Only the core."),
    )
    for option in reversed(options):
        function = option(function)
    return function


def _entries(session: Session, entries: Sequence[Fact], none: str) -> None:
    session.emit({"entries": entries}, lambda: map(entry_line, entries))
    if not entries and not session.json:
        click.echo(none, err=True)


@command(clocks=True)
@click.argument("query", nargs=-1, required=True)
@click.option("-n", "--limit", type=int, default=10, show_default=True, metavar="N", help="At most this many.")
@_filters
def search(session: Session, query: tuple[str, ...], **options: Any) -> None:
    """Find entries, best first. Dead ones are included and marked.

    \b
    strata search "retry webhook"
    strata search invoices --standing dead --limit 50
    """
    _entries(session, session.store.search(" ".join(query), **options), "Nothing matches.")


@command(clocks=True)
@click.option("-n", "--limit", type=int, metavar="N", help="At most this many.")
@_filters
def list_(session: Session, **options: Any) -> None:
    """List entries by ID. Dead ones are included and marked.

    \b
    strata list -c decision --standing live
    strata list --as-of 2026-02-01 --known-at 2026-03-15
    """
    _entries(session, session.store.list(**options), "No entries.")


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key}: {_value(item)}" for key, item in value.items())
    return "; ".join(map(_value, value)) if isinstance(value, list | tuple) else one_line(str(value))


def _show_lines(fact: Fact) -> Iterator[str]:
    yield entry_line(fact)
    told = ("id", "claim", "category", "status", "standing", "doubts", "body", "history", "details")
    fields = {key.replace("_", "-"): value for key, value in vars(fact).items() if key not in told}
    for key, value in {**fields, **fact.details["fields"]}.items():
        if value:
            yield f"  {one_line(key)}: {_value(value)}"
    for doubt in fact.doubts:
        yield f"  doubt ({doubt.kind}): {one_line(' -> '.join(doubt.chain))}"
    if fact.body:
        yield "\n" + "\n".join(f"  | {line}".rstrip() for line in visible(fact.body).split("\n"))
    if fact.history:
        yield "\nHistory"
    for event in fact.history:
        was, new = event.get("was", {}), event.get("set", {})
        changes = [f"{key}: {_value(was.get(key, '-'))} -> {_value(new.get(key, '-'))}" for key in {**new, **was}]
        yield "  " + one_line(f"{event['at']} {event['act']}" + (f" by {event['by']}" if "by" in event else ""))
        yield from (f"    {one_line(line)}" for line in (*changes, *([event["note"]] if "note" in event else ())))


@command(clocks=True)
@click.argument("id", shell_complete=completion.ids)
def show(session: Session, id: str, **clocks: Any) -> None:
    """Show one entry, with its body and history.

    \b
    strata show DEF-OVERDUE-14
    strata show def-overdue-3     # any unique beginning will do
    """
    fact = session.store.show(id, **clocks)
    session.emit(fact.to_dict(full=True), lambda: _show_lines(fact))


def _remedy_lines(remedies: Sequence[Mapping[str, str]]) -> Iterator[str]:
    return (f"    {one_line(remedy['when'])}:\n      {remedy['command']}" for remedy in remedies)


def _why_lines(answer: Mapping[str, Any]) -> Iterator[str]:
    entry = answer["entry"]
    yield entry_line(entry)
    yield f"  source: {one_line(entry['source'] or 'none given')}"
    if entry["reason"]:
        yield f"  reason: {one_line(entry['reason'])}"
    for doubt in answer["doubts"]:
        yield f"\nIn doubt: {one_line(doubt['why'])}"
        if doubt["depth"] > 4:
            yield f"    in full: {one_line(' -> '.join(doubt['chain']))}"
        yield from _remedy_lines(doubt["remedies"])
    if len(answer["chain"]) > 1:
        yield "\nChain, oldest first"
        for each in answer["chain"]:
            end = each["valid_until"] or ("?" if each["standing"] == "dead" else "now")
            period = "never true" if each["status"] in NEVER_TRUE else f"{each['valid_from'] or '?'} to {end}"
            yield f"  {entry_line(each)}\n    {period}" + (
                f"; {one_line(each['reason'], 300)}" if each["reason"] else ""
            )
    needs = f" (needs {one_line('; '.join(entry['depends_on']))})" if entry["depends_on"] else ""
    for title, found in ((f"Premises{needs}", answer["premises"]), ("Dependents", answer["dependents"])):
        if found:
            yield f"\n{title}"
            via = (f"\n    by way of {one_line(each['via'])}" if each["depth"] > 1 else "" for each in found)
            yield from capped(
                (f"  {entry_line(each)}{way}" for each, way in zip(found, via, strict=True)), " (--json has all)"
            )


@command(clocks=True)
@click.argument("id", shell_complete=completion.ids)
def why(session: Session, id: str, **clocks: Any) -> None:
    """Show an entry's chain, premises and dependents, and what settles its doubt.

    \b
    strata why DEC-REMINDER-DAY-15
    """
    answer = session.store.why(id, **clocks)
    session.emit(answer, lambda: _why_lines(answer))


@command(clocks=True)
def sweep(session: Session, **clocks: Any) -> None:
    """List everything in doubt, with its chain and the command that settles it.

    \b
    strata sweep
    """
    entries = session.store.sweep(**clocks)

    def lines() -> Iterator[str]:
        for entry in entries:
            yield f"{entry_line(entry)}\n  {one_line(entry.details['why'])}"
            yield from _remedy_lines(entry.details["remedies"])
        yield f"{counted(len(entries), 'entry', 'entries')} in doubt." if entries else "Nothing is in doubt."

    session.emit({"entries": entries}, lines)
