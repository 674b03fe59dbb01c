"""`note coverage`: which events the note keeps, which a rewrite dropped, and which nobody wrote."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from strata.core.claims.passages import passages
from strata.core.format.json_input import each_value, objects_in_text, without_wrapping
from strata.core.model.entry import Record
from strata.core.model.errors import StrataError
from strata.core.rules.view import View
from strata.core.text.terms import terms
from strata.core.text.wordlists import STOP
from strata.features.notes.results import Coverage, CoveredEvent
from strata.features.notes.thread import all_notes, shown_notes

_KEYS = ("text", "event", "claim", "fact", "description", "summary", "content")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?")
# The share of an event's words that two neighbouring sentences of a note must hold.
_SHARE = 0.6


class Event(NamedTuple):
    text: str
    id: str | None = None


def events_in(text: str, place: str) -> list[Event]:
    """One event a line, or JSON Lines, or a JSON list."""
    # Colour codes from a log, and the fence or comment around a model's answer, are no events.
    text = without_wrapping(re.sub(r"\x1b\[[0-9;]*m", "", text))
    values = list(islice(each_value(text), 2))
    whole = values[0].value if len(values) == 1 else None
    whole = whole.get("events", [whole]) if isinstance(whole, dict) else whole
    if isinstance(whole, list):
        return events_of(whole, place)
    if text.lstrip().startswith("{"):
        return [_event(item, where) for where, item in objects_in_text(text, place)]
    if re.match(r'\s*\[\s*["{]', text):
        raise StrataError("bad-events", f"{place} is not a valid JSON list.", "Correct it, or give one event a line.")
    lines = (line[bullet.end() :] if (bullet := _BULLET.match(line)) else line for line in text.split("\n"))
    return [Event(line.strip()) for line in lines if line.strip(" \t-") and not re.match(r"\s*#+\s", line)]


def events_of(items: Iterable[Any], place: str) -> list[Event]:
    return [_event(item, f"{place}, item {number}") for number, item in enumerate(items, 1)]


def _event(item: Any, place: str) -> Event:
    fields = {str(key).lower(): value for key, value in item.items()} if isinstance(item, Mapping) else {"text": item}
    text = next((value for key in _KEYS if isinstance(value := fields.get(key), str) and value.strip()), None)
    if text is None:
        raise StrataError("bad-events", f"{place}: the event has no text.", 'Write it as {"text": "What happened"}.')
    return Event(text.strip(), None if fields.get("id") is None else str(fields["id"]))


def coverage(view: View, thread: str, events: Sequence[Event]) -> Coverage:
    if not events:
        raise StrataError("bad-events", "There are no events to look for.", "Give one event a line.")
    shown = {note.id for note in shown_notes(view, thread)}
    stretches = [(note, stretch) for note in all_notes(view, thread) for stretch in _stretches(note)]
    rows = []
    for event in events:
        words = _words(event.text)
        holders = [note.id for note, stretch in stretches if _tells(stretch, words)]
        kept = [name for name in holders if name in shown]
        state = "kept" if kept else "dropped" if holders else "never_written"
        last = (kept or holders)[-1] if holders else None
        rows.append(CoveredEvent(id=event.id, text=event.text, state=state, note=last))
    states = Counter(row["state"] for row in rows)
    return Coverage(
        thread=thread,
        kept=states["kept"],
        dropped=states["dropped"],
        never_written=states["never_written"],
        events=rows,
    )


def _words(text: str) -> set[str]:
    telling = " ".join(word for word in text.split() if word.lower().strip(".,;:!?") not in STOP)
    return set(terms(telling) or terms(text))


def _stretches(note: Record) -> list[set[str]]:
    """Words scattered over a long summary do not tell an event."""
    sentences = [set(terms(passage.text)) for passage in passages(note.body)]
    return [one | other for one, other in pairwise([*sentences, set()])]


def _tells(stretch: set[str], words: set[str]) -> bool:
    """Every figure must be there: build 41 is not build 42."""
    missing = words - stretch
    return bool(words) and len(missing) <= (1 - _SHARE) * len(words) and not any(re.search(r"\d", w) for w in missing)
