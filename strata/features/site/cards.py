"""An entry in brief, as every page shows it: never without its standing."""

from __future__ import annotations

from typing import NamedTuple

from strata.core.model.entry import NEVER_TRUE, Entry, Unreadable
from strata.core.rules.timeline import Timeline, start
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.site.addresses import page_of

STANDING_WORDS = {"live": "Live", "doubt": "In doubt", "upcoming": "Upcoming", "dead": "Dead"}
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

    @property
    def label(self) -> str:
        return STANDING_WORDS.get(self.standing, "Missing")

    @property
    def period(self) -> str:
        span = " ".join(f"{word} {day}" for word, day in (("from", self.begins), ("until", self.ends)) if day)
        if self.standing != "dead":
            return f"since {self.begins}" if self.begins and not self.ends and self.standing != "upcoming" else span
        verbs = {"disproven": "never true; believed", "rejected": "never adopted; considered"}
        return f"{verbs.get(self.state, 'held')} {span}" if span else ""


def last_day(timeline: Timeline, entry: Entry) -> str | None:
    """Where an entry's layer stops: at the end of its period, or at the burial that showed it was never true."""
    ends = timeline.end(entry) or None
    if entry.status not in NEVER_TRUE:
        return ends
    return max((event.at[:10] for event in entry.history if event.set.get("status") == entry.status), default=ends)


class SiteView(View):
    """A site shows an entry on many pages, so each card is made once."""

    def __init__(self, view: View, now: str) -> None:
        super().__init__(view.catalog, view.day, view.known_at, now)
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
        standing = self.standing(entry)
        # Until its end comes, a dead status must not read as the entry's present state.
        later = "later " if entry.status in ("superseded", "retired") else ""
        state = self.fate(entry) if standing == "dead" else later + entry.status
        if entry.mount:
            return Card(entry.id, None, "An entry of a mounted store", standing, state)
        claim = one_line(entry.claim, LONGEST_CLAIM)
        return Card(
            entry.id, page_of(entry.id), claim, standing, state, entry.category, start(entry), last_day(self, entry)
        )
