"""An entry in brief, as every page shows it: never without its standing."""

from __future__ import annotations

from typing import NamedTuple

from strata.core.model.entry import Entry, Unreadable
from strata.core.rules import headstones
from strata.core.rules.timeline import Timeline
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.site.addresses import page_of

STANDING_WORDS = {"live": "Live", "doubt": "In doubt", "upcoming": "Upcoming", "dead": "Dead"}
_QUALIFIED_WORDS = {"open": "Open", "proposed": "Proposed", "merged": "Merged", "dropped": "Dropped"}
LONGEST_CLAIM = 400


class Card(NamedTuple):
    """An entry that is mounted, missing or unreadable has no `page`, and its `claim` says which it is.

    `state` is the status, or for a dead entry its fate. `ends` is, for one that was never true, the day of its burial.
    """

    id: str
    page: str | None
    claim: str
    standing: str
    state: str = ""
    category: str = ""
    begins: str | None = None
    ends: str | None = None
    period: str = ""
    context: str = ""
    # Whether it is open and names entries that it would replace.
    is_proposal: bool = False

    @property
    def label(self) -> str:
        return _QUALIFIED_WORDS.get(self.tone) or STANDING_WORDS.get(self.standing, "Missing")

    @property
    def classes(self) -> str:
        return " ".join(dict.fromkeys((self.standing, self.tone)))

    @property
    def counted_as(self) -> str:
        """Only what lies in the graveyard is counted as dead."""
        return "aside" if self.tone in ("merged", "dropped") else self.standing

    @property
    def tone(self) -> str:
        """The standing, but for an entry that would be misread under that word: an open one is no answer yet."""
        if self.standing == "live" and self.state == "open":
            return "proposed" if self.is_proposal else "open"
        return self.state if self.standing == "dead" and self.state in ("merged", "dropped") else self.standing


class SiteView(View):
    """A site shows an entry on many pages, so each card is made once."""

    def __init__(self, view: View, now: str) -> None:
        super().__init__(view.catalog, view.day, view.known_at, now, view.code, view.find_overwritten)
        self._cards: dict[str, Card] = {}

    def card(self, name: str) -> Card:
        key = self.resolve(name)
        if key not in self._cards:
            self._cards[key] = self._card(name)
        return self._cards[key]

    def _card(self, name: str) -> Card:
        entry = self.entry(name)
        if entry is None:
            is_broken = isinstance(self.catalog.get(self.resolve(name)), Unreadable)
            return Card(name, None, "Its file cannot be read" if is_broken else "There is no such entry", "missing")
        standing, state = self.standing(entry), headstones.state(self, entry)
        if entry.mount:
            return Card(entry.id, None, "An entry of a mounted store", standing, state)
        return Card(
            entry.id,
            page_of(entry.id),
            one_line(entry.claim, LONGEST_CLAIM),
            standing,
            state,
            entry.category,
            *headstones.days(self, entry),
            headstones.period(self, entry),
            one_line(entry.context, 200),
            is_proposal(self, entry),
        )


def is_proposal(timeline: Timeline, entry: Entry) -> bool:
    return entry.status == "open" and bool(timeline.predecessor_ids(entry.key))
