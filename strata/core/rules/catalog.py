"""What the rules need of a store: entries by name, and who links to whom."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from strata.core.model.entry import DEAD_STATUSES, LINK_KEYS, Entry, Record, Unreadable, key_of, link_targets
from strata.core.rules.claim_keys import claim_key

# Keys that few entries have, and that are looked up by their presence.
MARKS = ("core", "applies-to", "probes", "review-by", "dropped")


class Catalog(Protocol):
    """The files as they are now. Keys come from `key_of`."""

    def get(self, key: str) -> Entry | Unreadable | None: ...

    def backlinks(self, key: str, link: str) -> Sequence[str]:
        """The keys of the entries that name `key` under `link`, or ever did.

        `link` is a link key, `aliases`, `topics`, `category` or `claim` (with a `claim_key`);
        or one of `MARKS`, `end-marks` or `unhashed` (live, and written by hand) with an empty `key`.
        """

    def entries(self) -> Sequence[Entry]:
        """Every readable entry, in order of key."""

    def unreadable(self) -> Sequence[Unreadable]: ...

    def records(self, kind: str | None = None, about: str | None = None) -> Sequence[Record]:
        """Journal and inbox files, oldest first. `about` is a key."""


def links_of(item: Entry | Unreadable) -> set[tuple[str, str]]:
    """Every (target key, link) that `backlinks` must know, those in history included."""
    if isinstance(item, Unreadable):
        return {(key_of(name), "supersedes") for name in item.supersedes}
    links = {(key_of(name), "aliases") for name in item.aliases} | {(key_of(name), "topics") for name in item.topics}
    links.add((item.category, "category"))
    links.update((key_of(name), "said-replaced") for name in item.said_replaced)
    if not (item.claim_hash or item.followed or item.status in DEAD_STATUSES):
        links.add(("", "unhashed"))
    if item.end_marks:
        links.add(("", "end-marks"))
    earlier = (side["claim"] for event in item.history for side in (event.was, event.set) if side.get("claim"))
    links.update((claim_key(claim), "claim") for claim in (item.claim, *earlier))
    changed = {key for event in item.history for key in (*event.was, *event.set)}
    links.update(("", mark) for mark in MARKS if mark in changed or item.field(mark))
    for link, value in zip(
        LINK_KEYS, (item.supersedes, item.superseded_by, item.depends_on, item.related, item.merged_into), strict=True
    ):
        for held in (value, *(side.get(link) for event in item.history for side in (event.was, event.set))):
            if held:
                links.update((key_of(name), link) for name in link_targets(held))
    return links


def one_of(twins: Sequence[Entry | Unreadable]) -> Entry | Unreadable:
    """Of files with one ID, the one that counts: a dead copy before a live one, so that no burial is hidden."""
    if len(twins) == 1:
        return twins[0]

    def liveness(item: Entry | Unreadable) -> tuple[int, str]:
        return 2 if isinstance(item, Unreadable) else item.status not in DEAD_STATUSES, item.path

    first, second, *_ = sorted(twins, key=liveness)
    return first._replace(twin=second.path) if isinstance(first, Entry) else first


class MemoryCatalog:
    """Files held in memory. With a `base`, they lie over it: that is how an act sees its own changes."""

    def __init__(self, files: Iterable[Entry | Unreadable | Record] = (), base: Catalog | None = None) -> None:
        self._base = base
        self._items: dict[str, Entry | Unreadable] = {}
        self._links: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        self._records: dict[str, Record] = {}
        self._about: dict[str, dict[str, None]] = defaultdict(dict)
        self._broken_records: list[Unreadable] = []
        self._removed: set[str] = set()
        twins: dict[str, list[Entry | Unreadable]] = defaultdict(list)
        for file in files:
            if isinstance(file, Record):
                self.put(file)
            elif file.path.startswith(("journal/", "inbox/")) and isinstance(file, Unreadable):
                self._broken_records.append(file)
            else:
                twins[key_of(file.id)].append(file)
        for group in twins.values():
            self.put(one_of(group))

    def put(self, file: Entry | Unreadable | Record) -> None:
        if isinstance(file, Record):
            self._records[file.path] = file
            for name in file.about:
                self._about[key_of(name)][file.path] = None
            return
        key = key_of(file.id)
        self._items[key] = file
        for link in links_of(file):
            self._links[link][key] = None

    def remove_record(self, path: str) -> None:
        self._removed.add(path)

    def get(self, key: str) -> Entry | Unreadable | None:
        found = self._items.get(key)
        return self._base.get(key) if found is None and self._base else found

    def backlinks(self, key: str, link: str) -> Sequence[str]:
        below = self._base.backlinks(key, link) if self._base else ()
        own = self._links.get((key, link))
        return sorted({*own, *below}) if own else below

    def entries(self) -> Sequence[Entry]:
        below = {entry.key: entry for entry in self._base.entries()} if self._base else {}
        return [item for _, item in sorted({**below, **self._items}.items()) if isinstance(item, Entry)]

    def unreadable(self) -> Sequence[Unreadable]:
        below = [item for item in self._base.unreadable() if key_of(item.id) not in self._items] if self._base else []
        own = [item for item in self._items.values() if isinstance(item, Unreadable)]
        return sorted([*below, *own, *self._broken_records], key=lambda item: item.path)

    def records(self, kind: str | None = None, about: str | None = None) -> Sequence[Record]:
        below = self._base.records(kind, about) if self._base else ()
        found = {record.path: record for record in (*below, *self._own_records(kind, about))}
        kept = (record for path, record in found.items() if path not in self._removed)
        return sorted(kept, key=lambda record: (record.recorded_at, record.path))

    def _own_records(self, kind: str | None, about: str | None) -> Iterator[Record]:
        for path in self._records if about is None else self._about.get(about, ()):
            if kind in (None, self._records[path].kind):
                yield self._records[path]
