"""What `follow` says of the followed sources, as data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TypedDict

from strata.core.followed.reading import Reading
from strata.core.followed.sources import Source
from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.text import secrets
from strata.services.out_of_date import CodeChange


class SourceReport(TypedDict):
    """`replaced` entries have a successor; `ended` ones are dead without one. Both count among `entries`."""

    path: str
    kind: str
    new: bool
    entries: int
    replaced: int
    ended: int


class SourceNotice(TypedDict):
    """`kind` is `skipped`, `unresolved`, `guessed` or `masked`, as in an import, or `unread` for a problem."""

    kind: str
    path: str
    line: int | None
    message: str


class FollowDetails(TypedDict):
    """`sources` are all that the store follows now. `code` is what the code has made out of date.

    `code_history` is how much of the code's past was there to look at: `whole`, `shallow`, or None if it was not asked.
    """

    sources: list[SourceReport]
    removed: list[str]
    notices: list[SourceNotice]
    code: list[CodeChange]
    code_history: str | None
    advice: list[str]


def details_of(
    view: View, readings: Sequence[Reading], added: Sequence[Source], removed: Sequence[Source]
) -> FollowDetails:
    by_file: dict[str, list[Entry]] = defaultdict(list)
    for entry in view.entries():
        if entry.followed:
            by_file[entry.followed.path].append(entry)
    new = {source.path for source in added}
    sources = []
    # A file that one source names and another only pulls in counts for the first.
    for reading in sorted(readings, key=lambda each: -len(each.source.path)):
        named = {other.source.path for other in readings if other is not reading}
        entries = [entry for path in reading.files if path not in named for entry in by_file.pop(path, ())]
        dead = [entry for entry in entries if view.phase(entry) == "dead"]
        replaced = sum(bool(view.successors(entry.key)) for entry in dead)
        path = reading.source.path
        counts = {"entries": len(entries), "replaced": replaced, "ended": len(dead) - replaced}
        sources.append(SourceReport(path=path, kind=reading.kind, new=path in new, **counts))  # type: ignore[typeddict-item]
    sources.sort(key=lambda each: (each["kind"], each["path"].count("/"), each["path"]))
    gone = [source.path for source in removed if source.path not in new]
    return FollowDetails(
        sources=sources, removed=gone, notices=notices_of(readings), code=[], code_history=None, advice=[]
    )


def notices_of(readings: Sequence[Reading]) -> list[SourceNotice]:
    found: dict[tuple[str, str, int | None, str], None] = {}
    for reading in readings:
        unread = {path for path, *_ in reading.problems}
        found |= {("unread", path, None, f"{message} {hint}"): None for path, _, message, hint in reading.problems}
        for notice in reading.notices:
            if (path := reading.prefix + notice.origin) not in unread:
                found[notice.kind, path, notice.line, secrets.mask(notice.message, likely=False)] = None
    return [SourceNotice(kind=kind, path=path, line=line, message=message) for kind, path, line, message in found]
