"""Like proposals as one item, with one command for them all."""

from __future__ import annotations

import os
import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import command, counted
from strata.features.consolidate.proposal import SAFE_PART, Proposal

_SMALLEST = 3
# A longer command is not read before it is run. The rest come up once these are settled.
_MOST_IDS = 20
_MOST_APART = 3
_TAKE_SEVERAL = ("confirm", "bury", "drop")


def origin_of(entry: Entry) -> str:
    """What `--origin` calls the rule file, or the set of documents, that an entry was imported from; or nothing."""
    file, is_part, _ = (entry.origin or "").partition("#")
    return file if is_part or entry.origin_set in (None, ".") else entry.origin_set or ""


def grouped(snapshot: Snapshot, view: View, proposals: Sequence[Proposal]) -> list[Proposal]:
    """A group takes the place of its most pressing member."""
    alike: dict[tuple[str, str], list[Proposal]] = {}
    for proposal in proposals:
        alike.setdefault((proposal.kind, proposal.likeness), []).append(proposal)
    items = []
    for proposal in proposals:
        members = alike[proposal.kind, proposal.likeness]
        if not proposal.likeness or len(members) < _SMALLEST:
            items.append(proposal)
        elif proposal is members[0]:
            items.append(_group(snapshot, view, members))
    return items


def _group(snapshot: Snapshot, view: View, members: Sequence[Proposal]) -> Proposal:
    first = members[0]
    ids = tuple(dict.fromkeys(name for member in members for name in member.ids))
    why = f"{counted(len(ids), 'entry', 'entries')} {first.likeness}"
    if all(member.safe for member in members):
        return first._replace(ids=ids, why=why, choices=((SAFE_PART, "to do it; nothing is lost"),))
    entries = [view.require(name) for name in ids]
    choices = list(_shared_choices(view, members, entries))
    if first.kind == "assumption" and origin_of(entries[0]):
        choices = [*_following(snapshot, entries), *choices]
    apart = ((each.choices[0][0], f"{each.choices[0][1]}; one of {len(members):,}") for each in members[:_MOST_APART])
    return first._replace(ids=ids, why=why, choices=tuple(choices or apart), safe=False)


def _shared_choices(view: View, members: Sequence[Proposal], entries: list[Entry]) -> Iterator[tuple[str, str]]:
    """The commands that every member offers, but for its own ID."""
    targets = _whole_origin(view, entries) or [entry.id for entry in entries[:_MOST_IDS]]
    is_partial = targets[0] != "--origin" and len(entries) > _MOST_IDS
    offered = [{_pattern(line, member) for line, _ in member.choices} for member in members]
    for line, when in members[0].choices:
        verb, *flags = pattern = _pattern(line, members[0])
        if all(pattern in each for each in offered):
            when = f"for the first {_MOST_IDS}: {when}" if is_partial else f"for all: {when}"
            several = flags[:1] == [""] and verb in _TAKE_SEVERAL
            yield (command(verb, *targets, *flags[1:]), when) if several else (line, when.partition(": ")[2])


def _pattern(line: str, member: Proposal) -> tuple[str, ...]:
    """A command's words, with the entry's ID blanked where one command could take many."""
    verb, *rest = shlex.split(line)[1:]
    return (verb, "", *rest[1:]) if verb in _TAKE_SEVERAL and rest[:1] == [member.ids[0]] else (verb, *rest)


def _whole_origin(view: View, entries: Sequence[Entry]) -> list[str]:
    """`--origin`, if that names these entries and no others."""
    origin = origin_of(entries[0])
    if not origin:
        return []
    reached = {
        entry.key
        for entry in view.entries()
        if entry.origin and not entry.mount and view.phase(entry) != "dead" and _is_under(entry, origin)
    }
    return ["--origin", origin] if reached == {entry.key for entry in entries} else []


def _is_under(entry: Entry, origin: str) -> bool:
    places = (entry.followed.path,) if entry.followed else (entry.origin_set, (entry.origin or "").partition("#")[0])
    return any(f"{place}/".casefold().startswith(f"{origin}/".casefold()) for place in places if place)


def _following(snapshot: Snapshot, entries: Sequence[Entry]) -> Iterator[tuple[str, str]]:
    """A copy goes stale, and so is asked about. If its document is in the repository, that can be read instead."""
    files = {re.sub(r":\d+$", "", entry.source or "") for entry in entries}
    if all(file and not os.path.isabs(file) and os.path.isfile(snapshot.top / file) for file in files):
        path = snapshot.top / posixpath.commonpath(list(files))
        if path != snapshot.top:
            yield command("follow", os.path.relpath(path)), "to read the source in place, and not be asked again"
