"""What the pages say about one entry, beyond its card."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from markupsafe import Markup

from strata.core.model.entry import Entry, Event, Record, key_of
from strata.core.model.results import plain
from strata.core.rules import headstones
from strata.core.rules.doubts.kind import Remedy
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
            if name := record_name(entry):
                self._by_origin[key_of(name)].append(entry.id)
        self._journal: dict[str, list[Record]] = defaultdict(list)
        for record in view.records():
            for name in record.about if record.path.startswith("journal/") else ():
                self._journal[view.resolve(name)].append(record)

    def _find(self, name: str) -> Card | None:
        """An imported body still links to its neighbours by the names of their files."""
        imported = self._by_origin.get(re.sub(r"^adr-0+", "adr-", key_of(name)), ())
        entry = self._view.entry(name) or (self._view.entry(imported[0]) if len(imported) == 1 else None)
        card = self._view.card(entry.id) if entry else None
        return card if card and card.page else None

    def _cards(self, entries: Sequence[Entry]) -> list[Card]:
        return [self._view.card(entry.id) for entry in entries[:_MOST_LISTED]]

    def headstone(self, entry: Entry) -> dict[str, Any]:
        view = self._view
        found = headstones.replacement(view, entry)
        reason = view.reason(entry) or headstones.as_sentence(headstones.reason(view, entry).capitalize())
        return {
            "card": view.card(entry.id),
            "reason": reason,
            "has_headstone": view.card(entry.id).tone == "dead",
            # Only a live one is an answer. For the others, these are the words of the briefing.
            "replaced_by": "" if found.kind == "live" else headstones.replaced_by(found),
            "replacements": [view.card(name) for name in found.ids[:_MOST_LISTED]],
        }

    def linked(self, text: str, root: str) -> Markup:
        return self._prose.linked(text, root)

    def doubts(self, entry: Entry) -> list[str]:
        return [describe(self._view, entry, doubt) for doubt in self._view.doubts(entry)[:_MOST_LISTED]]

    def page(self, entry: Entry) -> dict[str, Any]:
        view = self._view
        card = view.card(entry.id)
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
            "remedies": settling(view, entry),
            **self._succession(entry),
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

    def _succession(self, entry: Entry) -> dict[str, Any]:
        """What the entry replaced and why, and the replacements that are only proposed, by it or for it."""
        view = self._view
        earlier = view.predecessor_ids(entry.key)[:_MOST_LISTED]
        later = map(view.card, view.successor_ids(entry.key)[:_MOST_LISTED])
        return {
            "replaced": [self.headstone(old) for old in view.predecessors(entry)[:_MOST_LISTED]],
            "would_replace": list(map(view.card, earlier)) if view.card(entry.id).is_proposal else [],
            "proposals": [card for card in later if card.is_proposal and card.standing != "dead"],
        }

    def _history(self, entry: Entry) -> list[Happening]:
        history = self._view.whole(entry).history
        found = [Happening(entry.recorded_at, "file", entry.recorded_by, [])] if entry.recorded_at else []
        found += [Happening(each.at, each.act, each.by, _changes(each)) for each in in_order(history)]
        for record in self._journal.get(entry.key, [])[-_MOST_LISTED:]:
            outcome = record.fields.get("outcome")
            found.append(Happening(record.recorded_at, record.kind, record.recorded_by, _items(outcome or ())))
        return sorted(found, key=lambda each: each.at)[::-1]


def settling(view: SiteView, entry: Entry) -> list[Remedy]:
    """The commands that settle an entry's doubt. If its cause lies at another entry, they are that entry's."""
    doubt = min(view.doubts(entry), key=lambda doubt: doubt.depth, default=None)
    if doubt is None:
        return []
    own = remedies(view, entry, doubt)
    above = [doubt.chain[-1], *([view.above_root(doubt)] if doubt.depth > 1 else [])] if doubt.kind == "premise" else []
    cause = next((found for name in above if (found := view.entry(name)) and view.doubts(found)), None)
    if cause is None or cause.mount:
        return own
    theirs = remedies(view, cause, min(view.doubts(cause), key=lambda doubt: doubt.depth))
    return [*((line, f"for {cause.id}, which lifts this doubt too, {when}") for line, when in theirs), *own[1:]]


def record_name(entry: Entry) -> str | None:
    """`ADR-16` for a decision that comes from a file with that number, which is how people cite it."""
    found = re.match(r"(?i)(?:adr[-_]?)?0*(\d{1,4})(?![\d]|-\d\d-)", PurePosixPath(entry.origin or "").name)
    return f"ADR-{found[1]}" if found and entry.category == "decision" else None


def shown_extra(entry: Entry) -> dict[str, Any]:
    """The keys that the format does not name, without the hashes that features keep for themselves."""
    return {key: value for key, value in entry.extra.items() if not key.endswith("-hash") and key != "origin-context"}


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
