"""The home page: what needs attention, the core, the topics and the latest changes."""

from __future__ import annotations

import heapq
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from strata.core.model.entry import Entry, key_of
from strata.core.rules.doubts.kind import Remedy
from strata.core.rules.explain import describe
from strata.core.rules.history import in_order, last_stamp
from strata.core.rules.timeline import start
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line
from strata.features.site.cards import Card, SiteView
from strata.features.site.drawings import Layer, layers
from strata.features.site.entry_page import settling

_TOPICS = 12
_LAYERS = 14
_LATEST = 8


class Noted(NamedTuple):
    card: Card
    notes: Sequence[str] = ()
    remedies: Sequence[Remedy] = ()


class Concern(NamedTuple):
    """One kind of thing that needs attention. `name` is that of the pages that list all of it."""

    name: str
    title: str
    explanation: str
    items: list[Noted]


class Topic(NamedTuple):
    name: str
    counts: Counter[str]
    layers: list[Layer]


def concerns(view: SiteView, entries: Sequence[Entry]) -> list[Concern]:
    def noted(entry: Entry, *notes: str) -> Noted:
        return Noted(view.card(entry.id), notes)

    current = [entry for entry in entries if view.phase(entry) == "current"]
    # As in `sweep`, the nearest to a cause come first: settling them lifts the doubt on the rest.
    doubted = sorted(filter(view.doubts, current), key=lambda entry: min(d.depth for d in view.doubts(entry)))
    unsettled = [
        entry
        for entry in current
        if entry.status == "open" or (entry.category == "contradiction" and entry.status != "settled")
    ]
    unsettled.sort(key=lambda entry: entry.category != "contradiction")
    due = sorted((e for e in current if e.review_by and e.review_by <= view.day), key=lambda e: e.review_by or "")
    coming = sorted((e for e in entries if view.phase(e) == "upcoming"), key=lambda e: start(e) or "")
    return [
        Concern(
            "doubt",
            "In doubt",
            "These would be live, but something that they need has failed. Check them before use.",
            [in_doubt(view, entry) for entry in doubted],
        ),
        Concern(
            "review",
            "Due for review",
            "The day set for checking these again has come.",
            [noted(entry, f"due on {entry.review_by}") for entry in due],
        ),
        Concern(
            "open",
            "Still open",
            "Proposals, drafts, questions and contradictions that nobody has settled. They are no answers yet.",
            [noted(entry) for entry in unsettled],
        ),
        Concern("upcoming", "Upcoming", "These are recorded, and do not hold yet.", [noted(e) for e in coming]),
    ]


def in_doubt(view: SiteView, entry: Entry) -> Noted:
    notes = [describe(view, entry, doubt) for doubt in view.doubts(entry)[:3]]
    return Noted(view.card(entry.id), notes, settling(view, entry))


def damage(snapshot: Snapshot) -> list[str]:
    """Every page carries this, since a file that cannot be read may be the one that buries another."""
    counts = ((len(snapshot.catalog.unreadable()), "file"), (len(snapshot.problems), "mount"))
    return [f"{counted(number, what)} could not be read, so facts may be missing." for number, what in counts if number]


def next_change(view: SiteView, entries: Sequence[Entry]) -> str | None:
    """The first day on which the pages are out of date, even if nobody writes to the store."""
    days = (day for entry in entries if view.phase(entry) != "dead" for day in (start(entry), view.end(entry)))
    return min((day for day in days if day and day > view.day), default=None)


def overview(snapshot: Snapshot, view: SiteView, entries: Sequence[Entry]) -> dict[str, Any]:
    by_topic: dict[str, list[Card]] = defaultdict(list)
    for entry in entries:
        for topic in {one_line(key_of(topic)) for topic in entry.topics}:
            by_topic[topic].append(view.card(entry.id))
    names = sorted(by_topic, key=lambda name: (-len(by_topic[name]), name))
    latest = heapq.nlargest(_LATEST, filter(last_stamp, entries), key=lambda e: (last_stamp(e), start(e) or ""))
    return {
        "counts": Counter(view.card(entry.id).counted_as for entry in entries),
        "core": [view.card(entry.id) for entry in entries if entry.core and view.phase(entry) == "current"],
        "topics": [_topic(name, by_topic[name]) for name in names[:_TOPICS]],
        "other_topics": len(names[_TOPICS:]),
        "latest": [Noted(view.card(entry.id), [_last_act(entry)]) for entry in latest],
        "unreadable": [file for file in snapshot.catalog.unreadable() if not file.mount],
        "waiting": sum(record.path.startswith("inbox/") for record in view.records("proposal")),
    }


def _topic(name: str, cards: list[Card]) -> Topic:
    newest = sorted(cards, key=lambda card: card.begins or "", reverse=True)
    # An even sample, so that a large topic's drawing still spans its whole life.
    sample = newest[:: -(-len(newest) // _LAYERS)]
    return Topic(name, Counter(card.counted_as for card in cards), layers(sample))


def _last_act(entry: Entry) -> str:
    act = in_order(entry.history)[-1].act if entry.history else "file"
    return f"{act}, {last_stamp(entry)[:10]}"
