"""The store on one day, as known at one moment: which entries exist, what replaces what, and whose time it is."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from strata.core.model.entry import NEVER_TRUE, Entry, Record, Unreadable, key_of, link_targets
from strata.core.rules import older_history
from strata.core.rules.catalog import Catalog
from strata.core.rules.history import as_known

# The end of an entry that is over, with no day to say since when. It sorts before every day.
UNDATED = ""


def start(entry: Entry) -> str | None:
    return entry.valid_from or (entry.recorded_at[:10] if entry.recorded_at else None)


def takes_effect(successor: Entry) -> bool:
    """A proposal, open or rejected, ends nothing."""
    return successor.status not in ("open", "rejected")


class Timeline:
    """Answers are worked out when asked for and then kept, so a briefing touches only the entries near its topic."""

    def __init__(self, catalog: Catalog, day: str, known_at: str | None = None, now: str | None = None) -> None:
        self.catalog = catalog
        self.day = day
        self.known_at = known_at
        self._is_present = known_at is None or (now is not None and known_at >= now)
        self._keys: dict[str, str] = {}
        self._entries: dict[str, Entry | None] = {}
        self._successors: dict[str, list[str]] = {}
        self._ends: dict[str, str | None] = {}
        self._chain_ends: dict[str, list[Entry]] = {}

    def resolve(self, name: str) -> str:
        """The key that a link leads to: an ID, or else the one entry with that alias."""
        if name not in self._keys:
            key = key_of(name)
            if self.catalog.get(key) is None:
                holders = [self.catalog.get(holder) for holder in self.catalog.backlinks(key, "aliases")]
                named = [e.key for e in holders if isinstance(e, Entry) and key in map(key_of, e.aliases)]
                key = named[0] if len(named) == 1 else key
            self._keys[name] = key
        return self._keys[name]

    def entry(self, name: str) -> Entry | None:
        """None if there is no such entry, it cannot be read, or it was not recorded yet."""
        key = self.resolve(name)
        if key not in self._entries:
            found = self.catalog.get(key)
            self._entries[key] = self._known(found) if isinstance(found, Entry) else None
        return self._entries[key]

    def _known(self, entry: Entry) -> Entry | None:
        return entry if self.known_at is None else as_known(self._whole(entry), self.known_at, self._is_present)

    def whole(self, entry: Entry) -> Entry:
        """The entry with the history and evidence that have moved to the journal. It is for reading only."""
        return entry if self.known_at else self._whole(entry)  # An entry as it was known is replayed from all of it.

    def _whole(self, entry: Entry) -> Entry:
        if older_history.KEY not in entry.extra:
            return entry
        found = (each for key in self.names(entry.key) for each in self.catalog.records(older_history.KIND, key))
        return older_history.whole(entry, list(found))

    def entries(self) -> list[Entry]:
        """Every entry, in order of key."""
        return [known for entry in self.catalog.entries() if (known := self.entry(entry.id))]

    def having(self, mark: str) -> list[Entry]:
        """The entries that are `core`, or have `applies-to`, `probes` or `review-by`, dead ones included."""
        return [entry for key in self.catalog.backlinks("", mark) if (entry := self.entry(key)) and entry.field(mark)]

    def of_category(self, category: str) -> list[Entry]:
        keys = self.catalog.backlinks(category, "category")
        return [entry for key in keys if (entry := self.entry(key)) and entry.category == category]

    def records(self, kind: str | None = None, about: Entry | None = None) -> Sequence[Record]:
        """Journal and inbox records known by now, oldest first."""
        if about is None:
            found = self.catalog.records(kind)
        else:
            every = {record.path: record for key in self.names(about.key) for record in self.catalog.records(kind, key)}
            found = sorted(every.values(), key=lambda record: (record.recorded_at, record.path))
        return [record for record in found if self.known_at is None or record.recorded_at <= self.known_at]

    def name(self, link: str) -> str:
        """The ID that a link leads to, as its file spells it; the link itself if it leads nowhere."""
        found = self.catalog.get(self.resolve(link))
        return found.id if found else link

    def names(self, key: str) -> list[str]:
        """The key, and the aliases that lead to it."""
        found = self.catalog.get(key)
        aliases = found.aliases if isinstance(found, Entry) else ()
        return [key, *(key_of(alias) for alias in aliases if self.resolve(alias) == key != key_of(alias))]

    def linking(self, key: str, link: str) -> list[Entry]:
        """The entries that name this one under a link key."""
        holders = self.holders(key, link)
        if not holders:
            return []
        entries = map(self.entry, sorted(set(holders)))
        return [e for e in entries if e and key in map(self.resolve, link_targets(e.field(link)))]

    def holders(self, key: str, link: str) -> Sequence[str]:
        """The keys of the entries that name this one or an alias of it under `link`, or ever did."""
        found = self.catalog.get(key)
        if not (isinstance(found, Entry) and found.aliases):
            return self.catalog.backlinks(key, link)
        return [holder for name in self.names(key) for holder in self.catalog.backlinks(name, link)]

    def broken_successors(self, key: str) -> list[Unreadable]:
        holders = map(self.catalog.get, self.holders(key, "supersedes"))
        return [holder for holder in holders if isinstance(holder, Unreadable)]

    def _united(self, key: str, own_link: str, other_link: str) -> list[str]:
        entry = self.entry(key)
        own, others = entry.field(own_link) if entry else (), self.linking(key, other_link)
        if not own and not others:
            return []
        named = {self.resolve(name): self.name(name) for name in own if not self._unrecorded(name)}
        named.update((other.key, other.id) for other in others)
        named.pop(key, None)
        return [named[other] for other in sorted(named)]

    def _unrecorded(self, name: str) -> bool:
        return self.entry(name) is None and isinstance(self.catalog.get(self.resolve(name)), Entry)

    def successor_ids(self, key: str) -> list[str]:
        """What replaces an entry, by a link on either side. The entry, and a successor, may be missing."""
        if key not in self._successors:
            self._successors[key] = self._united(key, "superseded-by", "supersedes")
        return self._successors[key]

    def predecessor_ids(self, key: str) -> list[str]:
        return self._united(key, "supersedes", "superseded-by")

    def successors(self, key: str) -> list[Entry]:
        """The successors that exist and are more than proposals."""
        return [entry for name in self.successor_ids(key) if (entry := self.entry(name)) and takes_effect(entry)]

    def predecessors(self, entry: Entry) -> list[Entry]:
        names = self.predecessor_ids(entry.key) if takes_effect(entry) else ()
        return [found for name in names if (found := self.entry(name))]

    def with_duplicates(self, *entries: Entry) -> list[Entry]:
        """The entries, then every duplicate that was folded into them."""
        return list(self.walk(entries, lambda each: self.linking(each.key, "merged-into")))

    def dependents(self, entry: Entry) -> list[Entry]:
        """The entries that rest on this one, or on a duplicate that was folded into it."""
        found = {e.key: e for premise in self.with_duplicates(entry) for e in self.linking(premise.key, "depends-on")}
        return [found[key] for key in sorted(found)]

    def survivor(self, name: str) -> Entry | None:
        """The entry, or the one that it was merged into."""
        entry = self.entry(name)
        seen = set()
        while entry and entry.merged_into and entry.key not in seen and (into := self.entry(entry.merged_into)):
            seen.add(entry.key)
            entry = into
        return entry

    def end(self, entry: Entry) -> str | None:
        """The first day on which the entry no longer holds: None if there is none, `UNDATED` if nobody said."""
        key = entry.key
        if key not in self._ends:
            self._ends[key] = self._end(entry)
        return self._ends[key]

    def _end(self, entry: Entry) -> str | None:
        successors = [self.entry(name) for name in self.successor_ids(entry.key)]
        if not (successors or entry.valid_until):
            return UNDATED if entry.status in ("superseded", "retired") else None
        starts = [start(each) if each else None for each in successors if each is None or takes_effect(each)]
        days = [day for day in (entry.valid_until, *starts) if day]
        # A successor with no date has always held; one that is missing leaves the date to the entry's own file.
        if any(each and takes_effect(each) and not start(each) for each in successors) and not entry.valid_until:
            return UNDATED
        if days:
            return max(min(days), entry.valid_from or UNDATED)
        return UNDATED if starts or entry.status in ("superseded", "retired") else None

    def phase(self, entry: Entry) -> str:
        """`dead`, `upcoming` or `current`: standing, before doubt is asked about."""
        if entry.status in NEVER_TRUE or entry.merged_into:
            return "dead"
        begins, ends = start(entry), self.end(entry)
        if ends is not None and (ends <= self.day or ends == entry.valid_from):
            return "dead"
        return "upcoming" if begins and begins > self.day else "current"

    def is_buried(self, entry: Entry) -> bool:
        """Whether `bury` has ended it, whatever else was done to it."""
        return entry.status in NEVER_TRUE or (entry.status == "retired" and (entry.valid_until or "") <= self.day)

    def is_folded(self, entry: Entry) -> bool:
        """Whether another entry stands for this one, so that it needs no headstone."""
        survivor = self.survivor(entry.key) if entry.merged_into else None
        return survivor is not None and not survivor.merged_into and not self.is_buried(entry)

    def fate(self, entry: Entry) -> str:
        """Why a dead entry is dead, in one word. Its status may not say: a link or a date can end it too."""
        if entry.merged_into and not self.is_buried(entry):
            return "merged"
        if entry.status in (*NEVER_TRUE, "retired", "superseded"):
            return entry.status
        successors = map(self.entry, self.successor_ids(entry.key))
        return "superseded" if any(each is None or takes_effect(each) for each in successors) else "expired"

    def onward(self, key: str) -> list[Entry]:
        """The next entries along a chain, through a merge as well."""
        entry = self.entry(key)
        into = self.entry(entry.merged_into) if entry and entry.merged_into else None
        return [*self.successors(key), *([into] if into else [])]

    def chain_ends(self, entry: Entry) -> list[Entry]:
        """Where a dead entry's chains lead: to what is current, else to what is upcoming, else to their last graves."""
        # Graves in a row share their ends, so a long chain is walked once however many of them are asked about.
        row: dict[str, None] = {}
        while entry.key not in self._chain_ends and entry.key not in row:
            row[entry.key] = None
            later = self.onward(entry.key)
            is_in_a_row = len(later) == 1 and self.phase(entry) == self.phase(later[0]) == "dead"
            if not (is_in_a_row and self.onward(later[0].key)):
                break
            entry = later[0]
        ends = self._chain_ends[entry.key] if entry.key in self._chain_ends else self._walk_to_ends(entry)
        self._chain_ends.update(dict.fromkeys(row, ends))
        return list(ends)

    def live_ends(self, entry: Entry) -> list[Entry]:
        """Those ends of its chains that are current or upcoming."""
        return [end for end in self.chain_ends(entry) if self.phase(end) != "dead"]

    def _walk_to_ends(self, entry: Entry) -> list[Entry]:
        def step(each: Entry) -> list[Entry]:
            return self.onward(each.key) if each is entry or self.phase(each) == "dead" else []

        reached = list(self.walk([entry], step))[1:]
        for phase in ("current", "upcoming"):
            if found := [each for each in reached if self.phase(each) == phase]:
                return found
        return [each for each in reached if not self.onward(each.key)]

    @staticmethod
    def walk(starts: Sequence[Entry], step: Callable[[Entry], Sequence[Entry]]) -> Iterator[Entry]:
        """The starts and all that `step` leads to, nearest first and each once."""
        queue = list({entry.key: entry for entry in starts}.values())
        seen = {entry.key for entry in queue}
        for entry in queue:
            yield entry
            for other in step(entry):
                if other.key not in seen:
                    seen.add(other.key)
                    queue.append(other)
