"""Entries and the results of writes, for a person at a terminal or an agent that reads one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import click

from strata.core.model.entry import LIVE_STATUSES
from strata.core.model.results import Fact, Problem, WriteResult
from strata.core.text.display import counted, one_line
from strata.interface.session import Session

_MOST_LISTED = 20
_STANDINGS = {
    "dead": ("DEAD, ", "red"),
    "doubt": ("IN DOUBT, ", "yellow"),
    "upcoming": ("NOT YET, ", "cyan"),
    "live": ("", "green"),
}


def entry_line(entry: Fact | Mapping[str, Any]) -> str:
    """`ID [label] claim`, of a fact or of its JSON. A dead entry names what replaced it."""
    fields = vars(entry) if isinstance(entry, Fact) else entry
    standing, status = fields["standing"], fields["status"]
    after = [fields["merged_into"]] if fields["merged_into"] else fields["superseded_by"]
    if standing == "dead" and (status in LIVE_STATUSES or (status == "superseded" and fields["merged_into"])):
        status = "merged" if fields["merged_into"] else "superseded" if after else "expired"
    elif standing == "dead" and fields.get("dropped"):
        status = "dropped"
    elif standing != "dead" and status in ("superseded", "retired"):
        status = f"later {status}"
    words, colour = _STANDINGS[standing]
    onward = f" -> {', '.join(after[:3])}" if after and standing == "dead" else ""
    label = click.style(f"[{one_line(words + status + ' ' + fields['category'] + onward)}]", fg=colour)
    return f"{click.style(one_line(fields['id']), bold=True)} {label} {one_line(fields['claim'], 400)}"


def capped(lines: Iterable[str], rest: str = "") -> Iterator[str]:
    every = list(lines)
    yield from every[:_MOST_LISTED]
    if len(every) > _MOST_LISTED:
        yield f"  ... and {len(every) - _MOST_LISTED:,} more{rest}"


def write_lines(result: WriteResult) -> Iterator[str]:
    waiting = " (staged)" if result.details.get("staged") else " (not committed)"
    state = f" ({result.commit[:7]})" if result.commit else waiting if result.paths else ""
    yield f"would {one_line(result.summary)}" if result.dry_run and result.paths else one_line(result.summary) + state
    yield from capped(f"  {entry_line(entry)}" for entry in result.entries)
    if result.doubted:
        number = counted(len(result.doubted), "entry", "entries")
        yield f"Now in doubt: {number}. `strata sweep` says what settles each."
        yield from capped(f"  {entry_line(each)}\n    {one_line(each.details['why'])}" for each in result.doubted)
    for rival in result.rivals[:_MOST_LISTED]:
        yield f"Possible rival ({one_line(rival.details['why'])}):\n  {entry_line(rival)}"
        yield f"  If one replaces the other: {rival.details['command']}"
    if len(result.rivals) > _MOST_LISTED:
        yield f"... and {len(result.rivals) - _MOST_LISTED:,} more possible rivals: see `strata consolidate`."
    if result.suggested_premises:
        yield "If it rests on one of these, say so, and it will be flagged when that dies:"
        for premise in result.suggested_premises:
            yield f"  {entry_line(premise)}\n    {premise.details['command']}"


def report(session: Session, result: WriteResult, more: Iterable[str] = ()) -> None:
    """Prints what a write did, then `more` lines of the command's own. Warnings go to standard error."""
    session.emit(result, lambda: (*write_lines(result), *more), result.warnings)


def problem_lines(session: Session, problems: Iterable[Problem]) -> Iterator[str]:
    for each in problems:
        severity = click.style(each.severity, fg="red" if each.severity == "error" else "yellow")
        place = one_line(_from_here(session, each.path))
        yield f"{place}:{each.line}: {severity}: {one_line(each.message)} [{each.code}]\n  {one_line(each.hint)}"


def _from_here(session: Session, path: str) -> str:
    """So that a terminal or an editor can open it."""
    full = session.store.root / path
    return os.path.relpath(full) if ":" not in path and full.is_relative_to(os.getcwd()) else path


def report_if_written(session: Session, result: WriteResult, lines: Iterable[str]) -> None:
    """What was seen comes first, then what was written."""
    session.emit(result, lambda: (*lines, *write_lines(replace(result, entries=()))), result.warnings)
