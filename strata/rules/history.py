"""What an entry said at a past moment, replayed from its history lines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from strata.model.entry import ATTRIBUTES, DEAD_STATUSES, Entry, Event, key_of

_LISTS = ("topics", "supersedes", "superseded-by", "depends-on", "related", "evidence", "aliases", "applies-to")


def in_order(history: Sequence[Event]) -> list[Event]:
    """By time, and never by line order, which depends on the direction of a merge."""
    return sorted(history, key=lambda event: (event.at, event.act, event.by or "", repr(sorted(event.set.items()))))


def last_stamp(entry: Entry) -> str:
    return max((entry.recorded_at or "", *(event.at for event in entry.history)))


def graver(first: str, second: str) -> str:
    """Of two statuses set apart from each other, the one that stands: dead beats live, and never-true beats ended."""
    order = ("open", "assumed", "settled", "retired", "superseded", "rejected", "disproven")
    return max(first, second, key=order.index)


def as_known(entry: Entry, known_at: str, is_present: bool) -> Entry | None:
    """The entry at `known_at`, or None if it was not recorded yet. For the present, the keys themselves win."""
    if is_present and last_stamp(entry) <= known_at:
        return entry
    if entry.recorded_at is None or entry.recorded_at > known_at:
        return None
    events = in_order(entry.history)
    state: dict[str, Any] = {}
    for event in events:
        for key in (*event.was, *event.set):
            state.setdefault(key, event.was.get(key))
    known = tuple(event for event in events if event.at <= known_at)
    for event in known:
        _apply(state, event)
    return with_values(entry, state)._replace(history=known)


def _apply(state: dict[str, Any], event: Event) -> None:
    blind = (
        state.get("status") in DEAD_STATUSES and "status" in event.set and event.was.get("status") not in DEAD_STATUSES
    )
    for key in {*event.was, *event.set}:
        was, new, held = event.was.get(key), event.set.get(key), state[key]
        if key in _LISTS and held != was:
            # Another branch changed the list meanwhile, so only this act's own additions and removals apply.
            gone = {key_of(item) for item in was or ()} - {key_of(item) for item in new or ()}
            added = [item for item in new or () if item not in (was or ()) and item not in (held or ())]
            state[key] = (*(item for item in held or () if key_of(item) not in gone), *added)
        elif blind and key == "status":
            state[key] = graver(held, new or "assumed")
        elif blind and key == "valid-until" and held:
            state[key] = min(held, new or held)
        else:
            state[key] = new


def with_values(entry: Entry, values: dict[str, Any]) -> Entry:
    """The entry with front-matter keys set; None empties one."""
    changes: dict[str, Any] = {}
    extra = dict(entry.extra)
    for key, value in values.items():
        name = "body" if key == "body" else ATTRIBUTES.get(key)
        if name is not None:
            changes[name] = value or Entry._field_defaults.get(name, getattr(entry, name))
        elif value is None:
            extra.pop(key, None)
        else:
            extra[key] = value
    return entry._replace(extra=extra, **changes)
