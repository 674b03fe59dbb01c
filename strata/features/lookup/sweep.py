"""Everything in doubt: where it is written, why, and what settles it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TypedDict

from strata.core.model.entry import Entry
from strata.core.model.results import Fact
from strata.core.rules.explain import describe, remedies
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, counted, one_line
from strata.interface.output import entry_line
from strata.services.annotations import annotation
from strata.services.out_of_date import CodeChange, code_changes

_MOST_ANCHORS = 8


class Remedy(TypedDict):
    command: str
    when: str


class SweepDetails(TypedDict):
    """`file` and `line` are where the statement is written, from the top of the repository."""

    why: str
    command: str
    remedies: list[Remedy]
    file: str
    line: int
    code: list[CodeChange]


def sweep(snapshot: Snapshot, view: View) -> list[Fact]:
    """Those nearest to a cause come first: settling them lifts the doubt on the rest."""
    doubted = sorted((e for e in view.entries() if view.doubts(e)), key=lambda e: min(d.depth for d in view.doubts(e)))
    return [view.fact(entry, **_details(snapshot, view, entry)) for entry in doubted]


def _details(snapshot: Snapshot, view: View, entry: Entry) -> SweepDetails:
    nearest = min(view.doubts(entry), key=lambda doubt: doubt.depth)
    cures = [Remedy(command=cure, when=when) for cure, when in remedies(view, entry, nearest)]
    why = "; ".join(describe(view, entry, doubt) for doubt in view.doubts(entry))
    code = code_changes(view, entry)
    if code:
        file, line = code[0]["file"], code[0]["line"]
    elif entry.followed:
        file, line = entry.followed.path, entry.followed.line
    else:
        file, line = (snapshot.repository.prefix if snapshot.repository else "") + entry.path, 1
    return SweepDetails(why=why, command=cures[0]["command"], remedies=cures, file=file, line=line, code=code)


def remedy_lines(cures: Sequence[Remedy]) -> Iterator[str]:
    return (f"    {one_line(remedy['when'])}:\n      {remedy['command']}" for remedy in cures)


def sweep_lines(entries: Sequence[Fact]) -> Iterator[str]:
    for entry in entries:
        yield entry_line(entry)
        code = entry.details["code"]
        yield from (f"  {one_line(each['file'])}:{each['line']}: {each['why']}" for each in code[:_MOST_ANCHORS])
        if len(code) > _MOST_ANCHORS:
            yield f"  ... and {len(code) - _MOST_ANCHORS} more, which `{command('why', entry.id)}` lists"
        if len(code) < len(entry.doubts):
            others = entry.details["why"]
            for each in code:
                others = others.replace(each["why"], "", 1)
            yield f"  {one_line(others.strip('; '))}"
        yield from remedy_lines(entry.details["remedies"])
    yield _total(entries)


def annotation_lines(entries: Sequence[Fact], strict: bool) -> Iterator[str]:
    for entry in entries:
        details = entry.details
        places = [(each["file"], each["line"], each["why"]) for each in details["code"]]
        for file, line, why in places or [(details["file"], details["line"], details["why"])]:
            message = f"{why}\n{one_line(entry.claim, 300)}\nTo settle it: {details['command']}"
            yield annotation("error" if strict else "warning", file, line, f"{entry.id} is in doubt", message)
    yield _total(entries)


def _total(entries: Sequence[Fact]) -> str:
    return f"{counted(len(entries), 'entry', 'entries')} in doubt." if entries else "Nothing is in doubt."
