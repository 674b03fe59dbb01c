"""Keeping an entry's file small, however often it is confirmed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from strata.core.format.document import MAX_FRONT_MATTER, parse_document
from strata.core.format.editor import edit, without_history
from strata.core.format.reader import read_fields
from strata.core.model.entry import DEAD_STATUSES, Event
from strata.core.rules import older_history
from strata.core.text.decoding import decode

# Low enough that the front matters of two branches still fit when a merge adds them up.
_ROOMY = MAX_FRONT_MATTER // 4
# A record is worth its file if it frees this many lines, or if nothing else makes room.
_FEWEST_MOVED = 20
_SHORT_LIST = 5


class Shortened(NamedTuple):
    """The file without its `moved` lines, which belong in a journal record, and the `evidence` that it keeps."""

    data: bytes
    moved: Sequence[Event]
    evidence: tuple[str, ...]


def compact(event: Event, history: Sequence[Event]) -> Event:
    """Where a long list of evidence only grew, the line names the new items alone, which replays as adding them.

    The first line to change the list stays whole, since it tells what the entry was filed with.
    """
    was, now = (tuple(side.get("evidence") or ()) for side in (event.was, event.set))
    has_only_grown = _SHORT_LIST <= len(was) < len(now) and now[: len(was)] == was
    if not has_only_grown or not any("evidence" in each.set for each in history):
        return event
    others = {key: value for key, value in event.was.items() if key != "evidence"}
    return event._replace(was=others, set={**event.set, "evidence": now[len(was) :]})


def shortened(data: bytes) -> Shortened | None:
    """None if the file can stay as it is. One that has ended always can: the limits leave it room."""
    if len(data) <= _ROOMY:
        return None
    document = parse_document(decode(data).text)
    fields = read_fields(document)
    if document.front_matter_size <= _ROOMY or fields.get("status") in DEAD_STATUSES:
        return None
    is_full = document.front_matter_size > MAX_FRONT_MATTER * 3 // 4
    moved = older_history.movable(fields.get("history") or (), keep_recent=not is_full)
    if len(moved) < (1 if is_full else _FEWEST_MOVED):
        return None
    gone = older_history.evidence_added(moved)
    evidence = tuple(item for item in fields.get("evidence") or () if item not in gone)
    values = {"evidence": evidence or None, older_history.KEY: "journal"}
    return Shortened(edit(without_history(data, moved), values), moved, evidence)
