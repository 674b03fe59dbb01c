"""What the pages say about one entry, beyond its card."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from strata.core.model.entry import Entry, Event, Record, key_of
from strata.core.model.results import plain
from strata.core.rules.explain import describe, remedies
from strata.core.rules.history import in_order
from strata.features.site.cards import Card, SiteView
from strata.features.site.drawings import Drawings
from strata.features.site.prose import Prose

_MOST_LISTED = 20
_FIELDS = ("evidence", "applies-to", "aliases", "confidence", "verified-at", "review-by", "origin", "probes")
# In a failed approach these are the entry's substance, so they stand with the body.
_FAILURE = {
    "attempted-route": "What was tried",
    "observation": "What happened",
    "rationale": "Why",
    "synthesised-diagnosis": "Diagnosis",
    "recommended-alternative": "Instead",
}


class Happening(NamedTuple):
    at: str
    act: str
    by: str | None
    changes: list[str]


class EntryPages:
    def __init__(self, view: SiteView, entries: Sequence[Entry]) -> None:
        self._view = view
        self._drawings = Drawings(view)
        self._prose = Prose(self._find)
        self._by_origin: dict[str, list[str]] = defaultdict(list)
        for entry in entries:
            if entry.origin:
                self._by_origin[key_of(PurePosixPath(entry.origin).stem)].append(entry.id)
        self._journal: dict[str, list[Record]] = defaultdict(list)
        for record in view.records():
            for name in record.about if record.path.startswith("journal/") else ():
                self._journal[view.resolve(name)].append(record)

    def _find(self, name: str) -> Card | None:
        """An imported body still links to its neighbours by the names of their files."""
        imported = self._by_origin.get(key_of(name), ())
        entry = self._view.entry(name) or (self._view.entry(imported[0]) if len(imported) == 1 else None)
        card = self._view.card(entry.id) if entry else None
        return card if card and card.page else None

    def _cards(self, entries: Sequence[Entry]) -> list[Card]:
        return [self._view.card(entry.id) for entry in entries[:_MOST_LISTED]]

    def headstone(self, entry: Entry) -> dict[str, Any]:
        view = self._view
        unsaid = {"expired": "Its period ended.", "merged": "It was a duplicate."}.get(view.fate(entry))
        missing = [view.card(name) for name in view.successor_ids(entry.key) if view.entry(name) is None]
        return {
            "card": view.card(entry.id),
            "reason": view.reason(entry) or unsaid or "No reason was given.",
            "replacements": self._cards(view.chain_ends(entry)) or missing,
        }

    def doubts(self, entry: Entry) -> list[str]:
        return [describe(self._view, entry, doubt) for doubt in self._view.doubts(entry)[:_MOST_LISTED]]

    def page(self, entry: Entry) -> dict[str, Any]:
        view = self._view
        card = view.card(entry.id)
        nearest = min(view.doubts(entry), key=lambda doubt: doubt.depth, default=None)
        roots = (doubt.chain[0 if doubt.kind == "fork" else -1] for doubt in view.doubts(entry) if doubt.depth)
        told = _FAILURE if entry.category == "negative-knowledge" else {}
        fields = {**{key: entry.field(key) for key in _FIELDS}, **shown_extra(entry)}
        related = dict.fromkeys([*map(view.card, entry.related), *self._cards(view.linking(entry.key, "related"))])
        is_ending = card.standing != "dead" and card.ends
        return {
            "entry": entry,
            "card": card,
            "topics": list(dict.fromkeys(map(key_of, entry.topics))),
            "headstone": self.headstone(entry) if card.standing == "dead" else None,
            "doubts": self.doubts(entry),
            "causes": list(dict.fromkeys(map(view.card, roots)))[:_MOST_LISTED],
            "remedies": remedies(view, entry, nearest) if nearest else [],
            "coming": self._cards(view.successors(entry.key)) if is_ending else [],
            "failure": [(words, _text(fields[key])) for key, words in told.items() if fields.get(key)],
            "body": self._prose.html(entry.body) if entry.body.strip() else None,
            "fields": [(key, _items(value)) for key, value in fields.items() if value and key not in told],
            "chain": self._drawings.chain(entry),
            "premises": self._drawings.premises(entry),
            "dependents": self._drawings.dependents(entry),
            "related": list(related),
            "history": self._history(entry),
        }

    def _history(self, entry: Entry) -> list[Happening]:
        found = [Happening(entry.recorded_at, "file", entry.recorded_by, [])] if entry.recorded_at else []
        found += [Happening(each.at, each.act, each.by, _changes(each)) for each in in_order(entry.history)]
        for record in self._journal.get(entry.key, [])[-_MOST_LISTED:]:
            outcome = record.fields.get("outcome")
            found.append(Happening(record.recorded_at, record.kind, record.recorded_by, _items(outcome or ())))
        return sorted(found, key=lambda each: each.at)[::-1]


def shown_extra(entry: Entry) -> dict[str, Any]:
    """The keys that the format does not name, without the hashes that features keep for themselves."""
    return {key: value for key, value in entry.extra.items() if not key.endswith("-hash")}


def _changes(event: Event) -> list[str]:
    lines = []
    for key in dict.fromkeys((*event.set, *event.was)):
        was, now = (", ".join(_items(side.get(key) or ())) for side in (event.was, event.set))
        if not key.endswith("-hash"):
            lines.append(f"{key}: {was} → {now or 'nothing'}" if was else f"{key}: {now}")
    return [*lines, *([event.note] if event.note else [])]


def _items(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}: {_text(item)}" for key, item in value.items()]
    return [_text(item) for item in value] if isinstance(value, list | tuple) else [_text(value)]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(plain(value), ensure_ascii=False)
