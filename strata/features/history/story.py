"""Tell the acts between two versions of some files from the files alone: their history lines and times of recording."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from strata.core.format.reader import read_file
from strata.core.model.entry import DEAD_STATUSES, Entry, Event, Record, key_of, link_targets
from strata.core.rules.history import earliest, in_order
from strata.core.text.display import counted, one_line

# More entries than this that got the same act in one second are told as one act.
_BATCH = 20


class FileVersions(NamedTuple):
    """A file of the store before and after a change; None is no file."""

    path: str
    old: bytes | None
    new: bytes | None


class Told(NamedTuple):
    at: str
    act: str
    by: str | None
    entries: tuple[str, ...]
    subject: str
    details: tuple[str, ...]


def acts_in(files: Sequence[FileVersions]) -> tuple[list[Told], bool]:
    """Newest first, and whether some file changed in a way that no act accounts for."""
    olds = [(file.path, read_file(file.path, file.old)) for file in files if file.old is not None]
    news = [read_file(file.path, file.new) for file in files if file.new is not None]
    before = {old.key: old for _, old in olds if isinstance(old, Entry)}
    known = {path for path, _ in olds}
    entries = {entry.key: entry for entry in news if isinstance(entry, Entry)}
    told: list[Told] = []
    explained = 0
    for new in news:
        own: list[Told] = []
        if isinstance(new, Entry):
            old = next((before[key] for key in (new.key, *map(key_of, new.aliases)) if key in before), None)
            own = list(entry_acts(old, new, entries))
        elif isinstance(new, Record) and new.path not in known:
            own = [_recorded(new)]
        told += own
        explained += bool(own)
    return _batched(_joined(told))[::-1], explained < len(files)


def entry_acts(old: Entry | None, new: Entry, others: Mapping[str, Entry]) -> Iterator[Told]:
    """What happened to an entry since `old`, oldest first. `others` are entries by key, for their claims."""
    events = in_order(new.history)
    first = earliest(events)
    claim = first.get("claim") or new.claim
    if new.recorded_at and not (old and old.recorded_at):
        details = (one_line(claim), f"source: {one_line(first.get('source') or new.source or 'none given')}")
        if replaced := link_targets(first.get("supersedes", new.supersedes)):
            subject = f"supersede {', '.join(replaced)} -> {new.id}"
            yield Told(new.recorded_at, "supersede", new.recorded_by, (new.id, *replaced), subject, details)
        else:
            yield Told(new.recorded_at, "file", new.recorded_by, (new.id,), f"file {new.id}", details)
    for event in events:
        if old is None or event not in old.history:
            yield _event(new, event, claim, others)
        claim = event.set.get("claim") or claim


def _event(entry: Entry, event: Event, claim: str, others: Mapping[str, Entry]) -> Told:
    def added(key: str) -> list[str]:
        return [name for name in link_targets(event.set.get(key)) if name not in link_targets(event.was.get(key))]

    names, subject, details = [entry.id], f"{event.act} {entry.id}", [claim]
    if into := added("merged-into"):
        names, subject = [*into, entry.id], f"merge {entry.id} -> {into[0]}"
    elif later := added("superseded-by"):
        names, subject = [*later, entry.id], f"supersede {entry.id} -> {', '.join(later)}"
        details = [f"was: {claim}", *(f"now: {others[key].claim}" for key in map(key_of, later) if key in others)]
    elif earlier := added("supersedes"):
        names, subject = [entry.id, *earlier], f"supersede {', '.join(earlier)} -> {entry.id}"
    elif event.set.get("status") in DEAD_STATUSES:
        subject += "" if event.act == "drop" else f" ({event.set['status']})"
        details = [f"was: {claim}"]
    elif "claim" in event.set:
        details = [f"was: {claim}", f"now: {event.set['claim']}"]
    details += [f"reason: {why}"] if (why := event.set.get("reason") or event.note) else []
    return Told(event.at, event.act, event.by, tuple(names), subject, tuple(map(one_line, details)))


def _recorded(record: Record) -> Told:
    subject = f"record a {record.kind}" + (f" on {', '.join(record.about[:3])}" if record.about else "")
    details = (one_line(record.body, 200),) if record.body.strip() else ()
    return Told(record.recorded_at, record.kind, record.recorded_by, (), subject, details)


def _joined(told: list[Told]) -> list[Told]:
    """An act that changed several files stands in each. The telling that says most is kept, oldest act first."""
    covered: set[tuple[str, str, str]] = set()
    kept = []
    for each in sorted(told, key=lambda each: (-len(each.entries), -len(each.details))):
        marks = {(each.at, each.act, key_of(name)) for name in each.entries}
        if not marks or not marks <= covered:
            kept.append(each)
            covered |= marks
    return sorted(kept, key=lambda each: (each.at, each.act != "file", each.subject))


def _batched(told: list[Told]) -> list[Told]:
    groups: dict[tuple[str, str, str | None], list[Told]] = {}
    for each in told:
        groups.setdefault((each.at, each.act, each.by), []).append(each)
    found = []
    for (at, act, by), group in groups.items():
        names = tuple(dict.fromkeys(name for each in group for name in each.entries))
        subject = f"{act} {counted(len(names), 'entry', 'entries')}"
        found += [Told(at, act, by, names, subject, ())] if len(names) > _BATCH else group
    return found
