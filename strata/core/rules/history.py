"""What an entry said at a past moment, replayed from its history lines."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import Any

from strata.core.model.entry import ATTRIBUTES, DEAD_STATUSES, LIST_KEYS, LIVE_STATUSES, Entry, Event, key_of

_ALIVE = (*LIVE_STATUSES, None)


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
    known = tuple(event for event in events if event.at <= known_at)
    return with_values(entry, replay(earliest(events), known))._replace(history=known)


def unheeded_status(entry: Entry) -> str | None:
    """The status that the history ends in, if that is dead and the key says live, or the other way round."""
    if not any("status" in event.set for event in entry.history):
        return None
    events = in_order(entry.history)
    status: str = replay(earliest(events), events).get("status") or "assumed"
    return status if (status in DEAD_STATUSES) != (entry.status in DEAD_STATUSES) else None


def earliest(events: Sequence[Event]) -> dict[str, Any]:
    """What each key that the events touch held before the first of them."""
    state: dict[str, Any] = {}
    for event in events:
        for key in (*event.was, *event.set):
            state.setdefault(key, event.was.get(key))
    return state


def replay(first: Mapping[str, Any], events: Sequence[Event]) -> dict[str, Any]:
    """The keys after the events, which may come from branches that did not see one another."""
    state = dict(first)
    # The burials in force. A revival lifts the one that its writer saw, and no other.
    burials = [dict(first)] if first.get("status") in DEAD_STATUSES else []
    lifted: list[dict[str, Any]] = []
    for event in events:
        for key in {*event.was, *event.set}:
            state[key] = _changed(key, state.get(key), event.was.get(key), event.set.get(key))
        if "status" not in event.set:
            for burial in burials:
                burial.update(
                    {key: state[key] for key in (*event.was, *event.set) if burial.get(key) == event.was.get(key)}
                )
            continue
        seen = [each for each in burials if each["status"] == event.was.get("status")]
        known = _known_to(event, burials, lifted)
        lifted += known
        burials = [each for each in burials if each not in known]
        if event.set["status"] in DEAD_STATUSES:
            kept = {key: seen[0].get(key) for key in ("reason", "valid-until") if seen and key not in event.was}
            burials.append({**kept, **event.set})
        if burials:
            state.update(_gravest(burials))
    return state


def _known_to(event: Event, burials: list[dict[str, Any]], lifted: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The burials in force that the writer of a new status had seen, told from what they found in the file."""
    was = event.was

    def is_meant(burial: Mapping[str, Any]) -> bool:
        reason = burial.get("reason")
        return bool(burial["status"] == was.get("status") and reason == was.get("reason", reason))

    if same := list(filter(is_meant, burials)):
        # An end that is not this burial's own came from another one, through a merge.
        ends = {was.get("valid-until")} - {None, *(each.get("valid-until") for each in same)}
        return [each for each in burials if each in same or each.get("valid-until") in ends]
    # What matches no burial, not even one that another branch has replaced, was read after a merge of them all.
    return [] if was.get("status") in _ALIVE or any(map(is_meant, lifted)) else list(burials)


def _changed(key: str, held: Any, was: Any, new: Any) -> Any:
    if key not in LIST_KEYS or held == was:
        return new
    # Another branch changed the list meanwhile, or the line names only what it added: its own changes alone apply.
    gone = {key_of(item) for item in was or ()} - {key_of(item) for item in new or ()}
    added = [item for item in new or () if item not in (was or ()) and item not in (held or ())]
    return (*([item for item in held or () if key_of(item) not in gone] if gone else held or ()), *added)


def _gravest(burials: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    status = reduce(graver, (each["status"] for each in burials))
    reasons = sorted({each["reason"] for each in burials if each["status"] == status and each.get("reason")})
    ends = [each["valid-until"] for each in burials if each.get("valid-until")]
    found = {"status": status, "reason": "; ".join(reasons), "valid-until": min(ends, default=None)}
    return {key: value for key, value in found.items() if value}


def with_values(entry: Entry, values: Mapping[str, Any]) -> Entry:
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
