"""search, list, show, why and sweep."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from strata.core.model.entry import NEVER_TRUE, STANDINGS, STATUSES
from strata.core.model.results import Fact
from strata.core.text.display import one_line, visible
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
@click.option("--by", metavar="WHO", help="Only those recorded by an agent, by a person, or by this name.")
@click.option("--unreviewed", is_flag=True, help="Only what an agent filed and no person has confirmed.")
def list_(session: Session, **options: Any) -> None:
    """List entries by ID. Dead ones are included and marked.

    \b
    strata list -c decision --standing live
    strata list --by agent --unreviewed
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
        cause = f"{doubt.anchor}: {doubt.change}" + (f", now {doubt.now}" if doubt.now else "")
        yield f"  doubt ({doubt.kind}): {one_line(cause if doubt.anchor else ' -> '.join(doubt.chain))}"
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


def _why_lines(answer: Mapping[str, Any]) -> Iterator[str]:
    from strata.features.lookup.sweep import remedy_lines

    entry = answer["entry"]
    yield entry_line(entry)
    yield f"  source: {one_line(entry['source'] or 'none given')}"
    if entry["reason"]:
        yield f"  reason: {one_line(entry['reason'])}"
    doubts, places = answer["doubts"], {each["why"]: f"{each['file']}:{each['line']}: " for each in answer["code"]}
    for number, doubt in enumerate(doubts):
        yield f"\nIn doubt: {one_line(places.get(doubt['why'], '') + doubt['why'])}"
        if doubt["depth"] > 4:
            yield f"    in full: {one_line(' -> '.join(doubt['chain']))}"
        # One act settles all of an entry's broken anchors, so its commands are given once.
        if doubt["kind"] != "code" or all(each["kind"] != "code" for each in doubts[number + 1 :]):
            yield from remedy_lines(doubt["remedies"])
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
@click.option("--strict", is_flag=True, help="Exit 1 if anything is in doubt.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "github"]),
    default="text",
    help="With github, print annotations for a pull request.",
)
def sweep(session: Session, strict: bool, form: str, **clocks: Any) -> int:
    """List everything in doubt, with its cause and the command that settles it.

    \b
    strata sweep
    strata sweep --strict --format github
    """
    from strata.features.lookup.sweep import annotation_lines, sweep_lines

    entries = session.store.sweep(**clocks)
    session.emit(
        {"entries": entries}, lambda: annotation_lines(entries, strict) if form == "github" else sweep_lines(entries)
    )
    return int(strict and bool(entries))
