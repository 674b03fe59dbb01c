"""Forks: one entry whose chains reach two different ends that hold on the same day."""

from __future__ import annotations

from collections import defaultdict

from strata.core.model.entry import Entry
from strata.core.rules.components import components
from strata.core.rules.timeline import Timeline, takes_effect


class Forks:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._ends: dict[str, frozenset[str]] = {}
        self._earlier: dict[str, list[str]] = {}
        self._above: dict[str, frozenset[str]] = {}
        self._sides: dict[str, dict[str, frozenset[int]]] = {}

    def of(self, entry: Entry) -> list[tuple[str, list[Entry]]]:
        """For each fork that a current entry is a side of: the ID that forked, and the other sides."""
        if not self._back(entry.key):
            return []
        forks = []
        seen: set[str] = set()
        for key in sorted(self._forked_above(entry.key)):
            sides = self._branches(key)
            own = sides.get(entry.key)
            others = [side for side, branches in sides.items() if own and own.isdisjoint(branches) and side not in seen]
            seen.update(others)
            if others:
                named = [
                    name for name in self._timeline.predecessor_ids(entry.key) if self._timeline.resolve(name) == key
                ]
                name = named[0] if named else self._timeline.name(key)
                forks.append((name, [found for side in sorted(others) if (found := self._timeline.entry(side))]))
        return forks

    def _back(self, key: str) -> list[str]:
        """Goes by key, so that a fork shows even while the forked file is unreadable, as it is during a merge."""
        if key not in self._earlier:
            timeline = self._timeline
            entry = timeline.entry(key)
            replaced = timeline.predecessor_ids(key) if entry and takes_effect(entry) else []
            folded = timeline.linking(key, "merged-into")
            self._earlier[key] = [*map(timeline.resolve, replaced), *(each.key for each in folded)]
        return self._earlier[key]

    def _forked_above(self, key: str) -> frozenset[str]:
        if key not in self._above:
            for component in components(key, self._back, self._above):
                found: set[str] = set()
                for earlier in {earlier for member in component for earlier in self._back(member)}:
                    found.update(self._above.get(earlier, ()))
                    if len(set(self._branches(earlier).values())) > 1:
                        found.add(earlier)
                self._above.update(dict.fromkeys(component, frozenset(found)))
        return self._above[key]

    def _branches(self, key: str) -> dict[str, frozenset[int]]:
        """For each current end of an entry's chains, which of its successors lead there. Empty if it cannot fork."""
        if key not in self._sides:
            entry = self._timeline.entry(key)
            onward = [] if entry and entry.split else self._timeline.onward(key)
            sides: dict[str, set[int]] = defaultdict(set)
            for number, successor in enumerate(onward if len(onward) > 1 else ()):
                for end in self._current_ends(successor.key):
                    sides[end].add(number)
            self._sides[key] = {end: frozenset(branches) for end, branches in sides.items()}
        return self._sides[key]

    def _is_current(self, key: str) -> bool:
        entry = self._timeline.entry(key)
        return entry is not None and self._timeline.phase(entry) == "current"

    def _forward(self, key: str) -> list[str]:
        return [] if self._is_current(key) else [entry.key for entry in self._timeline.onward(key)]

    def _current_ends(self, key: str) -> frozenset[str]:
        if key not in self._ends:
            for component in components(key, self._forward, self._ends):
                ends = {member for member in component if self._is_current(member)}
                ends.update(*(self._ends.get(later, ()) for member in component for later in self._forward(member)))
                self._ends.update(dict.fromkeys(component, frozenset(ends)))
        return self._ends[key]
