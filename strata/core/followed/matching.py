"""Which entry, if any, each item already is. Only entries of the same set and origin are ever considered."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from strata.core.followed.naming import essence_of, file_of
from strata.core.followed.reimport import is_from_older_reader, is_reread
from strata.core.followed.source_hashes import ESSENCE, Marks, mark
from strata.core.model.entry import DEAD_STATUSES, LIVE_STATUSES, Entry
from strata.core.model.errors import StrataError
from strata.core.readers.documents import INDEX_NAMES
from strata.core.readers.harvest import Harvest, Item
from strata.core.readers.pairing import Wording, likeness, pair
from strata.core.readers.prose import words
from strata.core.rules.view import View
from strata.core.text.display import command

Prepared = Mapping[str, Mapping[str, Any]]
# A rule this close to one that a person buried is the same rule, retyped.
_RETYPED = 0.8
_ENOUGH_TO_TELL = 5
_SAME_SUBJECT = 0.5
# What a rule and an entry must have in common to be one, the surest first.
_WORDING_KEYS = (
    *(("claim", ESSENCE, "origin-context", "valid-until"), ("claim", ESSENCE, "valid-until")),
    *(("claim", ESSENCE), ("claim",), (ESSENCE,)),
)


@dataclass
class Matches:
    name: str
    entries: dict[str, Entry] = field(default_factory=dict)
    # Live entries whose item has gone from the source.
    removed: list[Entry] = field(default_factory=list)
    # The present origin of each file that has moved to another folder, by its former one.
    moved: dict[str, str] = field(default_factory=dict)


def buried_by_hand(view: View, entry: Entry) -> bool:
    """Dead in the store, though its source had it live."""
    dead = entry.status in DEAD_STATUSES or bool(view.onward(entry.key))
    return dead and Marks(entry).status not in DEAD_STATUSES


def match(view: View, harvest: Harvest, prepared: Prepared, sets: Mapping[str, list[Entry]]) -> Matches:
    name = _set_name(harvest, prepared, sets)
    matches = Matches(name, moved={} if harvest.many else _moves(harvest, sets.get(name, [])))
    held: dict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(sets.get(name, ()), key=lambda entry: entry.recorded_at or "", reverse=True):
        held[matches.moved.get(entry.origin or "", entry.origin or "")].append(entry)
    offered: dict[str, list[Item]] = defaultdict(list)
    for item in harvest.items:
        offered[item.origin].append(item)
    for origin, entries in held.items():
        heads = [entry for entry in entries if not replaced_by_import(view, entry, harvest.many)]
        items = offered.get(origin, [])
        if harvest.many:
            matches.entries |= _rules(view, items, prepared, entries, heads)
        elif items:
            # Two branches that each imported it leave two heads.
            same = [entry for entry in heads if Marks(entry).has("claim", prepared[items[0].key]["claim"])]
            matches.entries[items[0].key] = (same or heads or entries)[0]
        if _is_known(harvest, origin):
            taken = {matches.entries[item.key].key for item in items if item.key in matches.entries}
            matches.removed += [entry for entry in heads if entry.key not in taken and view.phase(entry) != "dead"]
    return matches


def _is_known(harvest: Harvest, origin: str) -> bool:
    """Whether this import knows all that the origin's file says: it has read the file, or the file is gone."""
    files = {origin, file_of(origin)}
    return bool(files & harvest.read) or not any(os.path.lexists(harvest.folder.root / file) for file in files)


def _moves(harvest: Harvest, entries: list[Entry]) -> dict[str, str]:
    """A file that left one folder as a file of its name and subject appeared in another, such as `archive/`."""
    offered = {item.origin: item for item in harvest.items}
    claims = {entry.origin or "": entry for entry in entries}
    gone: dict[str, list[str]] = defaultdict(list)
    come: dict[str, list[str]] = defaultdict(list)
    for origin in claims.keys() - offered.keys():
        if not os.path.lexists(harvest.folder.root / file_of(origin)):
            gone[_last_name(origin)].append(origin)
    for origin in offered.keys() - claims.keys():
        come[_last_name(origin)].append(origin)
    unsettled = {entry.origin for entry in entries if entry.reworded or entry.twin}
    pairs = ((old[0], come[name][0]) for name, old in gone.items() if len(old) == len(come[name]) == 1)
    moved = {old: new for old, new in pairs if _has_same_subject(claims[old], offered[new])}
    unclaimed = [item for item in harvest.items if item.origin not in claims]
    for origin in claims.keys() - offered.keys():
        if item := first_of_log(claims[origin], unclaimed):
            moved[origin] = item.origin
    return {old: new for old, new in moved.items() if old not in unsettled}


def _has_same_subject(entry: Entry, item: Item) -> bool:
    old = Wording(f"{entry.context} {_statement(entry, [item])}", ())
    new = Wording(f"{item.fields.get('origin-context', '') if entry.context else ''} {item.claim}", ())
    return likeness(old, new) >= _SAME_SUBJECT or is_reread(entry, item)


def _last_name(origin: str) -> str:
    path = PurePosixPath(origin)
    return f"{path.parent.name}/{path.name}" if path.stem.lower() in INDEX_NAMES else path.name


def replaced_by_import(view: View, entry: Entry, many: bool) -> bool:
    later = (view.entry(name) for name in entry.superseded_by)
    return Marks(entry).status in DEAD_STATUSES and any(
        other and other.origin_set == entry.origin_set and (many or other.origin == entry.origin) for other in later
    )


def _rules(
    view: View, items: list[Item], prepared: Prepared, entries: list[Entry], heads: list[Entry]
) -> dict[str, Entry]:
    """Same wording first; what is left over on both sides is paired by likeness."""
    found = same_wording(items, prepared, entries, heads)
    used = {entry.key for entry in found.values()}
    live = [item for item in items if item.status in LIVE_STATUSES]
    for buried in (False, True):
        left = [item for item in live if item.key not in found]
        gone = [
            e
            for e in heads
            if e.key not in used and Marks(e).status in LIVE_STATUSES and buried_by_hand(view, e) == buried
        ]
        new = [Wording(prepared[item.key]["claim"], tuple(prepared[item.key].get("topics", ()))) for item in left]
        for old, index, score in pair([Wording(_statement(entry, items), entry.topics) for entry in gone], new):
            if not buried or score >= _RETYPED or view.onward(gone[old].key):
                found[left[index].key] = gone[old]
    return found


def same_wording(items: list[Item], prepared: Prepared, entries: list[Entry], heads: list[Entry]) -> dict[str, Entry]:
    found: dict[str, Entry] = {}
    used: set[str] = set()
    live = [item for item in items if item.status in LIVE_STATUSES]
    dead = [item for item in items if item.status not in LIVE_STATUSES]
    heads = sorted(heads, key=lambda entry: entry.status in DEAD_STATUSES)
    graves = sorted(entries, key=lambda entry: (entry.status not in DEAD_STATUSES, entry.valid_from or ""))
    for among, candidates in ((live, heads), (dead, graves)):
        for keys in _WORDING_KEYS:
            waiting: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
            for entry in reversed(candidates):
                if entry.key not in used:
                    marks = Marks(entry)
                    waiting[tuple(min(marks.of(key), default="") for key in keys)].append(entry)
            for item in (each for each in among if each.key not in found):
                said = {**prepared[item.key], ESSENCE: essence_of(item)}
                same = waiting.get(tuple(mark(key, said[key]) if key in said else "" for key in keys))
                if same:
                    found[item.key] = same.pop()
                    used.add(found[item.key].key)
        older = [entry for entry in candidates if entry.key not in used and is_from_older_reader(entry)]
        found |= _reread([item for item in among if item.key not in found], older)
        used.update(entry.key for entry in found.values())
    return found


def _reread(items: list[Item], entries: list[Entry]) -> dict[str, Entry]:
    """Entries that an older reader worded otherwise. One that is now several items becomes the first of them."""
    found: dict[str, Entry] = {}
    passages = {item.key: set(words(item.passage)) for item in items} if entries else {}
    for entry in entries:
        own = set(words(entry.claim))
        near = (item for item in items if item.key not in found and 2 * len(own & passages[item.key]) >= len(own))
        if item := next((item for item in near if is_reread(entry, item)), None):
            found[item.key] = entry
    return found


def _statement(entry: Entry, items: Iterable[Item]) -> str:
    """The claim without the headings that older readers put in front of it."""
    heads = (f"{item.fields.get('origin-context')}: " for item in items if is_from_older_reader(entry))
    return entry.claim.removeprefix(max(filter(entry.claim.startswith, heads), key=len, default=""))


def first_of_log(entry: Entry, items: Iterable[Item]) -> Item | None:
    """An older reader took a whole log for one record. That entry goes on as one of the log's records."""
    parts = [item for item in items if item.origin != entry.origin == file_of(item.origin)]
    if not parts or not is_from_older_reader(entry):
        return None
    return next((item for item in parts if is_reread(entry, item)), parts[0])


def _set_name(harvest: Harvest, prepared: Prepared, sets: Mapping[str, list[Entry]]) -> str:
    """A name made from folder names is checked against the content, since it proves nothing either way."""
    name = harvest.folder.name
    if not harvest.folder.guessed or not sets:
        return name
    key = ESSENCE if harvest.many else "claim"
    said = {(i.origin, mark(key, prepared[i.key].get(key) or i.essence or i.claim)) for i in harvest.items}

    records = {} if harvest.many else {item.origin: item for item in harvest.items}

    def shared(entries: list[Entry]) -> int:
        same = said & {(entry.origin, each) for entry in entries for each in Marks(entry).of(key)}
        # An older reader worded the same records otherwise.
        reread = {e.origin for e in entries if (item := records.get(e.origin or "")) and is_reread(e, item)}
        return len(same) + len(reread - {origin for origin, _ in same})

    if name in sets:
        comparable = [entry for entry in sets[name] if not harvest.many or entry.origin in harvest.read]
        fewest = min(len(comparable), len(said))
        if fewest >= _ENOUGH_TO_TELL and shared(comparable) * 5 <= fewest and _overlaps(harvest, comparable):
            message = f"The store has a set named {name}, and these files have next to nothing in common with it."
            hint = f"For another project, give --name NEW. For the same one, add `{command('--name', name)[7:]}`."
            raise StrataError("other-set", message, hint)
        return name
    for other, entries in sets.items():
        if other.rpartition("/")[2] == name.rpartition("/")[2] and shared(entries) >= max(3, len(said) * 0.6):
            harvest.note("guessed", name, f"taken to be a copy of the set {other}; --name keeps them apart")
            return other
    return name


def _overlaps(harvest: Harvest, entries: list[Entry]) -> bool:
    """Whether going on would supersede something, or offer it for burial."""
    return any(_is_known(harvest, entry.origin or "") for entry in entries)
