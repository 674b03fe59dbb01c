"""Make entries of what the followed sources say now, with the store's acts on them laid over it.

An act on a followed entry leaves a file in the store, just as an import does. Such a file is matched to its item, and
`origin-hash` tells the fields that a person changed from those that still follow the source.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from strata.core.followed import source_hashes
from strata.core.followed.naming import Names, file_of, naming_order
from strata.core.followed.reading import Reading
from strata.core.followed.reimport import first_marks, link_names
from strata.core.followed.source_hashes import FOLLOWED, SOURCE_STATUS, Marks
from strata.core.followed.sources import Source, from_store
from strata.core.model.entry import LIVE_STATUSES, Entry, Followed, Unreadable, key_of
from strata.core.readers.harvest import LINKS, Folder, Harvest, Item
from strata.core.rules.history import with_values
from strata.core.storage.config import Config


@dataclass
class _Set:
    """The items of all sources whose origins start at one folder."""

    harvest: Harvest
    values: dict[str, dict[str, Any]] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)


class Overlay:
    """`stored` are the store's entries that have an origin.

    `holder(key)` says what has that ID in the store: `entry`, `unreadable` or None. `exists` takes a path of the
    repository. The results are `entries`, `problems`, and the paths of the files that are `hidden` behind entries.
    """

    def __init__(
        self,
        root: Path,
        top: Path,
        config: Config,
        stored: Iterable[Entry],
        holder: Callable[[str], str | None],
        exists: Callable[[str], bool],
    ) -> None:
        self._root, self._top, self._config, self._holder, self._exists = root, top, config, holder, exists
        self._stored = sorted((entry for entry in stored if entry.origin), key=lambda entry: entry.path)
        self._taken = {entry.key for entry in self._stored}
        self._read: set[str] = set()
        self.entries: list[Entry] = []
        self.problems: list[Unreadable] = []
        self.hidden: set[str] = set()

    def add(self, readings: Sequence[Reading]) -> None:
        self._read = {path for reading in readings for path in reading.files}
        problems = {path: rest for reading in readings for path, *rest in reading.problems}
        for path, (code, message, hint) in sorted(problems.items()):
            self.problems.append(Unreadable(path, from_store(self._root, self._top, path), code, 1, message, hint))
        members: dict[str, tuple[Entry, str]] = {}
        for each in self._sets(readings):
            name = each.harvest.folder.name
            candidates = [entry for entry in self._stored if entry.origin_set == name and entry.path not in self.hidden]
            members |= {entry.path: (entry, each.harvest.folder.prefix) for entry in candidates}
            self._add_set(each, candidates)
        for entry, prefix in members.values():
            self._drop_if_gone(entry, prefix + file_of(entry.origin or ""), [each.source for each in readings])

    def _sets(self, readings: Sequence[Reading]) -> list[_Set]:
        """A file that two sources reach is read once, as the narrower of them has it."""
        sets: dict[tuple[str, str, bool], _Set] = {}
        claimed: set[str] = set()
        for reading in sorted(readings, key=lambda each: (-len(each.source.path.split("/")), each.source.path)):
            if not reading.kind:
                continue
            folder = Folder(self._top / reading.folder, reading.source.name or reading.folder, reading.prefix)
            each = sets.setdefault((folder.name, reading.folder, reading.many), _Set(Harvest(folder, reading.many)))
            each.harvest.read.update(path.removeprefix(reading.prefix) for path in reading.files)
            items = [item for item in reading.items if reading.prefix + file_of(item.origin) not in claimed]
            claimed.update(reading.prefix + file_of(item.origin) for item in items)
            each.harvest.items += items
            each.values |= {item.key: reading.values[item.key] for item in items}
            each.sources |= {item.key: reading.source for item in items}
        return [sets[key] for key in sorted(sets)]

    def _add_set(self, each: _Set, candidates: list[Entry]) -> None:
        harvest = each.harvest
        names = Names(harvest.folder.name, harvest.many, each.values, self._config)
        matched: dict[str, Entry] = {}
        if candidates:
            from strata.core.followed.identity import match_followed

            is_known = self._is_known(harvest.folder.prefix)
            matched = match_followed(harvest, each.values, candidates, is_known, names.wish)
        ids = {key: entry.id for key, entry in matched.items()}
        for item in naming_order(harvest.items, harvest.many):
            # A file that cannot be read may hold its burial, so the item must not pass for live beside it.
            if item.key not in ids and self._holder(key_of(names.wish(item))) != "unreadable":
                ids[item.key] = names.give(item, self._is_taken)
        self._taken.update(map(key_of, ids.values()))
        items = {item.key: item for item in harvest.items}
        origins = {entry.key: entry.origin or "" for entry in candidates}
        for item in (item for item in harvest.items if item.key in ids):
            said = each.values[item.key]
            links = {kind: link_names(item, kind, items, ids, harvest.many) for kind in LINKS}
            if stored := matched.get(item.key):
                from strata.core.followed.merging import merged

                self.hidden.add(stored.path)
                entry, marks = merged(stored, item, said, links, origins, harvest.many)
            else:
                entry, marks = self._new(each, item, ids[item.key], links)
            marks.put(SOURCE_STATUS, said["status"])
            for kind in LINKS:
                marks.put(f"{kind}-id", *links[kind].values())
            place = Followed(harvest.folder.prefix + file_of(item.origin), item.line or 1, item.end_line or 1)
            values = {"origin": item.origin, source_hashes.KEY: str(marks)}
            self.entries.append(with_values(entry, values)._replace(followed=place))

    def _is_taken(self, name: str) -> bool:
        return key_of(name) in self._taken or self._holder(key_of(name)) is not None

    def _is_known(self, prefix: str) -> Callable[[str], bool]:
        """Whether all that an origin's file says is known: it was read, or it is gone."""
        return lambda origin: (path := prefix + file_of(origin)) in self._read or not self._exists(path)

    def _new(self, each: _Set, item: Item, name: str, links: dict[str, dict[str, str]]) -> tuple[Entry, Marks]:
        said, folder = each.values[item.key], each.harvest.folder
        marks = first_marks(said, item)
        marks.add(FOLLOWED, True)
        for kind in LINKS:
            marks.add(kind, *links[kind])
        path = from_store(self._root, self._top, folder.prefix + file_of(item.origin))
        values = {**said, **{kind: tuple(links[kind].values()) for kind in LINKS}}
        values |= {"origin-set": folder.name, "recorded-at": each.sources[item.key].since}
        return with_values(Entry(name, path, said["claim"], said["category"]), values), marks

    def _drop_if_gone(self, entry: Entry, path: str, sources: Sequence[Source]) -> None:
        """The store still has a file for it, so it cannot just vanish. Nothing says that it is false, though."""
        marks = Marks(entry)
        if entry.path in self.hidden or entry.status not in LIVE_STATUSES or marks.status not in LIVE_STATUSES:
            return
        is_followed = bool(marks.of(FOLLOWED)) or any(source.covers(path) for source in sources)
        if path in self._read or (is_followed and not self._exists(path)):
            from strata.core.followed.merging import dropped

            self.hidden.add(entry.path)
            self.entries.append(dropped(entry, path))
