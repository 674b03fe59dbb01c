"""What the picture of layers is drawn from: each entry as it was known on each day on which that changed.

The real rules replay history, unite links and work out periods here. Doubt is left to `standing.js`, since it
depends on entries any number of links away: a table of it for every pair of days can grow with the square of the store.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from strata.core.model.entry import LINK_KEYS, NEVER_TRUE, Entry, alternatives, key_of
from strata.core.rules import headstones
from strata.core.rules.catalog import links_of
from strata.core.rules.doubts.code import what_changed
from strata.core.rules.doubts.marked import marked_days
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.site.addresses import page_of
from strata.features.site.cards import LONGEST_CLAIM, is_proposal

# An entry that is dead on this day is dead on every day.
_BEFORE_ALL = "0000-00-00"


def epochs(view: View, entries: Sequence[Entry], now: str) -> list[dict[str, Any]]:
    """The entries and all that bears on their standing, in order of key. Links are places in that list.

    An epoch has `from`, the first day at whose end it was known, and the fields that differ from the epoch before.
    """
    return _Epochs(view, entries, now).nodes()


class _Epochs:
    def __init__(self, view: View, entries: Sequence[Entry], now: str) -> None:
        self._view = view
        self._now = now
        self._views: dict[str, View] = {}
        self._names: dict[str, str] = {}
        self._reach(entries)
        self._places = {key: place for place, key in enumerate(sorted(self._names))}
        self._receipts: dict[str, set[str]] = defaultdict(set)
        for key in self._places:
            if (entry := self._file(key)) and ("", "probes") in links_of(entry):
                self._receipts[key].update(each.recorded_at[:10] for each in view.receipts(entry))

    def _file(self, key: str) -> Entry | None:
        found = self._view.catalog.get(key)
        return found if isinstance(found, Entry) else None

    def _reach(self, entries: Sequence[Entry]) -> None:
        """Missing and mounted entries are part of the picture's reasoning, though they get no layer."""
        queue = [entry.key for entry in entries]
        self._names.update((entry.key, entry.id) for entry in entries)
        for key in queue:
            holders = (self._holders(key, link) for link in ("supersedes", "superseded-by", "related", "merged-into"))
            named = (*self._targets(key, *LINK_KEYS), *self._against(key))
            for name in (*named, *(holder for each in holders for holder in each)):
                if (other := self._view.resolve(name)) not in self._names:
                    self._names[other] = self._view.name(name)
                    queue.append(other)

    def _against(self, key: str) -> list[str]:
        """The entries that may say the same, or say that they replace it."""
        entry = self._view.entry(key)
        alike = [*self._view.with_like_claims([entry]), *self._view.repeats(entry)] if entry else []
        return [*(each.key for each in alike if each.key != key), *self._holders(key, "said-replaced")]

    def _targets(self, key: str, *links: str) -> list[str]:
        entry = self._view.entry(key)
        return sorted(name for name, link in links_of(entry) if link in links) if entry else []

    def _holders(self, key: str, link: str) -> list[str]:
        holders = (holder for name in self._view.names(key) for holder in self._view.catalog.backlinks(name, link))
        return [holder for holder in holders if self._view.entry(holder)]

    def nodes(self) -> list[dict[str, Any]]:
        nodes = []
        for key in self._places:
            node: dict[str, Any] = {"id": one_line(self._names[key]), "epochs": list(self._changes(key))}
            if (entry := self._view.entry(key)) and not entry.mount:
                node["page"] = page_of(entry.id)
                if breakages := self._view.breakages(entry):  # The code has no past: this holds for today alone.
                    node["code"] = what_changed(breakages[0])
            nodes.append(node)
        return nodes

    def _days(self, key: str) -> list[str]:
        """Today is one of them, since a hand edit counts from the present on and carries no date."""
        days = {self._now[:10], *self._receipts.get(key, ())}
        linking = (*self._holders(key, "supersedes"), *self._holders(key, "merged-into"))
        for name in (key, *self._targets(key, "superseded-by"), *linking, *self._against(key)):
            if entry := self._file(self._view.resolve(name)):
                days.update(stamp[:10] for stamp in (entry.recorded_at, *(e.at for e in entry.history)) if stamp)
        limit = self._view.known_at
        return sorted({min(day, limit[:10]) for day in days} if limit else days)

    def _known_on(self, day: str) -> View:
        if day not in self._views:
            moment = min(filter(None, (f"{day}T23:59:59Z", self._view.known_at)))
            overwritten = self._view.find_overwritten if day >= self._now[:10] else None
            self._views[day] = View(self._view.catalog, _BEFORE_ALL, moment, self._now, overwritten=overwritten)
        return self._views[day]

    def _changes(self, key: str) -> Iterator[dict[str, Any]]:
        before: dict[str, Any] = {}
        for day in self._days(key):
            state = {name: value for name, value in self._state(self._known_on(day), key).items() if value}
            if state != before:
                names = sorted({*state, *before})
                yield {"from": day, **{name: state.get(name) for name in names if state.get(name) != before.get(name)}}
                before = state

    def _linked(self, view: View, names: Sequence[str]) -> list[int]:
        return [self._places[view.resolve(name)] for name in names]

    def _state(self, view: View, key: str) -> dict[str, Any]:
        entry = view.entry(key)
        onward = self._linked(view, [each.id for each in view.successors(key)])
        if entry is None:
            # Two successors of a missing entry are still a fork.
            return {} if self._file(key) else {"next": onward}
        is_contradiction = entry.category == "contradiction"
        is_damaged = entry.twin or view.broken_successors(key)
        buried = view.find_overwritten(entry) if view.find_overwritten else None
        state = {
            "known": True,
            "start": start(entry),
            "end": view.end(entry),
            "gone": view.phase(entry) == "dead",
            "next": onward,
            "into": self._linked(view, [entry.merged_into] if entry.merged_into else []),
            "voided": _buried_from(entry) if entry.merged_into else None,
            "proposal": self._linked(view, view.predecessor_ids(key)) if is_proposal(view, entry) else None,
            "split": entry.split,
            "needs": [self._linked(view, alternatives(premise)) for premise in entry.depends_on],
            "contradiction": is_contradiction,
            "sides": self._linked(view, entry.related) if is_contradiction and entry.status != "settled" else None,
            "fault": "damage" if is_damaged else "probe" if view.failed_receipts(entry) else None,
            "repeats": self._linked(view, [each.id for each in view.repeats(entry)]),
            "overwritten": (_buried_from(buried) or buried.valid_until or _BEFORE_ALL) if buried else None,
            "marked": min((day or _BEFORE_ALL for day in marked_days(view, entry)), default=None),
            "reworded": entry.reworded,
        }
        return state if entry.mount else {**state, **_words(view, entry)}


def _buried_from(entry: Entry) -> str | None:
    if entry.status == "retired":
        return entry.valid_until or _BEFORE_ALL
    return _BEFORE_ALL if entry.status in NEVER_TRUE else None


def _words(view: View, entry: Entry) -> dict[str, Any]:
    ends = view.end(entry)
    can_die = ends is not None or view.phase(entry) == "dead"
    stops = headstones.days(view, entry)[1]
    return {
        "claim": one_line(entry.claim, LONGEST_CLAIM),
        "topics": sorted({one_line(key_of(topic)) for topic in entry.topics}),
        "open": one_line(entry.category) if entry.status == "open" else None,
        "fate": headstones.fate(view, entry) if can_die else None,
        "reason": one_line(view.reason(entry) or "", 300) if can_die else None,
        "buried": stops if stops != (ends or None) else None,
    }
