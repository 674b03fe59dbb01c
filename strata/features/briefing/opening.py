"""What a briefing opens with when nobody has chosen a core: a map of what is known, and what changed lately."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules import headstones
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line
from strata.core.text.terms import stem
from strata.core.text.wordlists import GENERAL, STOP

# The map reads every entry, which in a larger store would slow the start of every session.
_LARGEST = 3000
_PLACES = 6
_CATEGORIES = 4
_CHANGES = 5
_SUBJECTS = 8
_TOPICS = 4
_LEAST_MENTIONS = 3
_MOST_READ = 300
_NOUNS = {
    "negative-knowledge": ("failure", "failures"),
    "hypothesis": ("hypothesis", "hypotheses"),
    "context": ("context note", "context notes"),
}


class Opening(NamedTuple):
    """`changes` are the entries that began or died last, the latest first."""

    lines: tuple[str, ...] = ()
    changes: tuple[Entry, ...] = ()


def opening(snapshot: Snapshot, view: View, is_hidden: Callable[[Entry], bool]) -> Opening:
    if sum(index.size for index in snapshot.indexes.values()) > _LARGEST:
        return Opening()
    entries = [e for e in view.entries() if view.phase(e) != "dead" or headstones.has_headstone(view, e)]
    days = {entry.key: day for entry in entries if (day := _day_of_change(view, entry))}
    latest = sorted(
        (entry for entry in entries if entry.key in days and not is_hidden(entry)),
        key=lambda entry: (days[entry.key], entry.recorded_at or "", entry.origin or "", entry.key),
        reverse=True,
    )
    return Opening(_map_lines(view, entries), tuple(latest[:_CHANGES]))


def _day_of_change(view: View, entry: Entry) -> str | None:
    """None for what is no news: a goal, a death that a successor tells of, a document's undated statement."""
    phase = view.phase(entry)
    if entry.category == "commitment" or phase == "upcoming":
        return None
    if phase == "dead":
        return None if view.onward(entry.key) else headstones.days(view, entry)[1]
    # A statement with no date of its own has that of the import, and so have all the others.
    is_undated = (
        entry.origin and entry.category != "decision" and (start(entry) or "") >= (entry.recorded_at or "")[:10]
    )
    return None if is_undated and not entry.supersedes else start(entry)


def _map_lines(view: View, entries: list[Entry]) -> tuple[str, ...]:
    places: dict[str, list[Entry]] = {}
    for entry in entries:
        places.setdefault(_place(entry), []).append(entry)
    largest = sorted(places, key=lambda place: (-len(places[place]), place))
    lines = [
        f"- In {one_line(place, 80)}: {_contents(view, places[place])}{_subjects(view, places[place])}"
        for place in largest[:_PLACES]
    ]
    if rest := [entry for place in largest[_PLACES:] for entry in places[place]]:
        lines.append(f"- In {counted(len(largest) - _PLACES, 'more place')}: {_contents(view, rest)}")
    return tuple(lines)


def _place(entry: Entry) -> str:
    """A rule file, a folder of records, an imported set or a mount."""
    if entry.mount:
        return f"the mount {entry.mount}"
    if entry.followed:
        is_one_of_many = "#" in (entry.origin or "")
        return entry.followed.path if is_one_of_many else posixpath.dirname(entry.followed.path) or entry.followed.path
    return f"the import {entry.origin_set}" if entry.origin_set not in (None, ".") else "the store"


def _contents(view: View, entries: list[Entry]) -> str:
    living = Counter(entry.category for entry in entries if view.phase(entry) != "dead")
    commonest = sorted(living, key=lambda category: (-living[category], category))
    parts = [counted(living[each], *_NOUNS.get(each, (one_line(each, 40),))) for each in commonest[:_CATEGORIES]]
    if others := sum(living[each] for each in commonest[_CATEGORIES:]):
        parts.append(counted(others, "other"))
    if dead := len(entries) - living.total():
        parts.append(counted(dead, "headstone"))
    return ", ".join(parts)


def _subjects(view: View, entries: list[Entry]) -> str:
    """The commonest topics of the living entries, or their commonest words if most of them have no topic."""
    living = [entry for entry in entries if view.phase(entry) != "dead"]
    untold = [entry for entry in living if not entry.topics]
    if 2 * len(untold) < len(living):
        topics = Counter(entry.topics[0] for entry in living if entry.topics)
        named = sorted(topics, key=lambda topic: (-topics[topic], topic))[:_TOPICS]
    else:
        named = _commonest_words(untold[-_MOST_READ:])
    return f"; on {one_line(', '.join(named), 160)}" if named else ""


def _commonest_words(entries: list[Entry]) -> list[str]:
    common = {*map(stem, GENERAL)}
    small = {*STOP}
    mentions: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = {}
    for entry in entries:
        prose = re.sub("`[^`]*`", " ", f"{entry.context or ''} {entry.claim}").lower()
        words = {*re.findall(r"[^\W\d_]{3,}", prose)} - small
        for word in words:
            spellings.setdefault(stem(word), Counter())[word] += 1
        mentions.update({*map(stem, words)} - common)
    often = sorted((term for term in mentions if mentions[term] >= _LEAST_MENTIONS), key=lambda t: (-mentions[t], t))
    return [max(sorted(spellings[term]), key=spellings[term].__getitem__) for term in often[:_SUBJECTS]]
