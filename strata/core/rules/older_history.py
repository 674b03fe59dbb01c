"""History that has moved from a much-used entry to the journal: which lines may go, and the entry made whole again.

Only re-checks move. Every line that bears on standing stays in the file, so the present never needs the journal.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from strata.core.model.entry import Entry, Event, Record
from strata.core.rules.authorship import is_agent
from strata.core.rules.history import earliest, in_order, replay

# The kind of the journal records, and the key that says that an entry has some.
KIND = "history"
KEY = "older-history"
_ROUTINE_KEYS = frozenset(("verified-at", "evidence", "review-by", "confidence", "anchors"))
_LATEST_KEPT = 10


def is_routine(event: Event) -> bool:
    return event.act != "revive" and _ROUTINE_KEYS.issuperset((*event.was, *event.set))


def was_moved(entry: Entry, event: Event) -> bool:
    """Whether a line that is no longer in the entry's file may have gone to the journal."""
    return KEY in entry.extra and is_routine(event)


def movable(history: Sequence[Event], *, keep_recent: bool) -> list[Event]:
    """The routine lines but the latest. With `keep_recent`, also not the last few, nor the last to change each key."""
    events = in_order(history)
    kept = [*events[-1:], *[each for each in events if each.act == "confirm" and not is_agent(each.by)][-1:]]
    if keep_recent:
        kept += [*events[-_LATEST_KEPT:], *{key: each for each in events for key in (*each.was, *each.set)}.values()]
    return [event for event in events if is_routine(event) and event not in kept]


def evidence_added(events: Iterable[Event]) -> set[str]:
    return {
        item for each in events for item in set(each.set.get("evidence") or ()) - set(each.was.get("evidence") or ())
    }


def whole(entry: Entry, records: Sequence[Record]) -> Entry:
    """The entry with the lines of its journal records, and the evidence that went with them."""
    moved = [
        _event(line) for record in records for line in record.fields.get("history", ()) if isinstance(line, Mapping)
    ]
    # Two branches may each have moved a line, and a merge may have brought it back.
    events = list({repr(event): event for event in in_order([*moved, *map(_comparable, entry.history)])}.values())
    held = {*entry.evidence, *evidence_added(moved)}
    replayed = replay(earliest(events), events).get("evidence") or ()
    evidence = dict.fromkeys((*(item for item in replayed if item in held), *entry.evidence))
    return entry._replace(history=tuple(events), evidence=tuple(evidence))


def _event(line: Mapping[str, Any]) -> Event:
    return _comparable(Event(**line))


def _comparable(event: Event) -> Event:
    def frozen(side: Mapping[str, Any]) -> dict[str, Any]:
        return {key: tuple(value) if isinstance(value, list) else value for key, value in side.items()}

    return event._replace(was=frozen(event.was), set=frozen(event.set))
