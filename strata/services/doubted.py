"""Every entry in doubt, found from the index without loading the whole store."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot


def in_doubt(snapshot: Snapshot, view: View) -> Iterator[Entry]:
    if view.known_at:
        yield from (entry for entry in view.entries() if view.standing(entry) == "doubt")
        return
    seen: set[str] = set()

    def onward(entry: Entry) -> list[Entry]:
        spreads = view.phase(entry) == "upcoming" or view.standing(entry) == "doubt"
        return [each for each in view.dependents(entry) if each.key not in seen] if spreads else []

    for suspect in _suspects(snapshot, view):
        for entry in view.walk([suspect], onward) if suspect.key not in seen else ():
            seen.add(entry.key)
            if view.standing(entry) == "doubt":
                yield entry


def _suspects(snapshot: Snapshot, view: View) -> Iterator[Entry]:
    """Every doubt is at one of these entries, or rests on one."""
    if view.code:
        yield from (entry for key in snapshot.code.broken_keys() if (entry := view.entry(key)))
    yield from (entry for key in snapshot.overwritten.suspects() if (entry := view.entry(key)))
    for name, index in snapshot.indexes.items():
        prefix = f"{name}:" if name else ""
        yield from (entry for key in index.suspects() if (entry := view.survivor(prefix + key)))
        for key in index.branching():
            yield from view.walk(view.onward(view.resolve(prefix + key)), lambda entry: view.onward(entry.key))
