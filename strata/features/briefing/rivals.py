"""Live entries that give one thing different values. A briefing says that they disagree, and buries neither."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.terms import terms
from strata.core.text.wordlists import STOP

_ASSERT_NOTHING = ("question", "contradiction")
# The score of another figure, or a denial, in the same words.
_SURE = 0.95
# Every pair is looked at, so of a very long briefing only the best entries are.
_MOST_COMPARED = 200
_SHORT = 7
_FIGURES = frozenset(("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "twice")) | {
    "hourly",
    "daily",
    "weekly",
    "monthly",
}
_SMALL = frozenset(STOP)


class Disagreement(NamedTuple):
    """`other` is the rival's ID."""

    other: str
    is_newer: bool
    why: str


def age(entry: Entry) -> tuple[str, str, str]:
    """Sorts the oldest first. The entries of one batch share their dates; then the ID decides, with F9 before F10."""
    return start(entry) or "", entry.recorded_at or "", re.sub(r"\d+", lambda digits: digits[0].zfill(12), entry.key)


def asserts(entry: Entry) -> bool:
    """An open entry only asks or proposes."""
    return entry.status != "open" and entry.category not in _ASSERT_NOTHING


def disagreements(view: View, shown: Iterable[Entry]) -> dict[str, list[Disagreement]]:
    """By key, for the entries that rival another of those shown."""
    stated = [entry for entry in shown if asserts(entry) and view.phase(entry) == "current"]
    suspects = _suspects(view, stated[:_MOST_COMPARED]) if len(stated) > 1 else {}
    if not suspects:
        return {}
    from strata.core.claims import ClaimIndex

    found: dict[str, list[Disagreement]] = {}
    for pair in ClaimIndex((entry.key, entry.claim) for entry in sorted(suspects.values(), key=age)).pairs():
        older, newer = suspects[pair.a], suspects[pair.b]
        if pair.kind == "rival" and not may_differ(view, older, newer, pair.score):
            found.setdefault(older.key, []).append(Disagreement(newer.id, True, pair.why))
            found.setdefault(newer.key, []).append(Disagreement(older.id, False, pair.why))
    return found


class Wording:
    """A claim's terms. `ordinary` are those of words that are no name, code or figure, and so are seldom a value."""

    def __init__(self, claim: str) -> None:
        words = [word for word in claim.split() if word.lower() not in _SMALL]
        plain = (w for n, w in enumerate(words) if w.rstrip(".,;:").isalpha() and (w.islower() or not n))
        self.terms, self.ordinary = set(terms(" ".join(words))), set(terms(" ".join(plain)))
        self.has_figure = any(map(str.isdigit, claim)) or not _FIGURES.isdisjoint(claim.lower().rstrip(".").split())

    def is_like(self, other: Wording) -> bool:
        """Whether the two may differ in nothing but a value."""
        shared = len(self.terms & other.terms)
        if not shared:
            return False
        fewest, most = sorted((len(self.terms), len(other.terms)))
        is_short = most <= _SHORT
        # With several ordinary words of its own on each side, two claims are about different things.
        own = min(len(self.ordinary - other.terms), len(other.ordinary - self.terms))
        if own > (2 if is_short else 1) and shared * 3 < fewest * 2:
            return False
        # Two figures for one thing may be worded quite differently: "the session timeout", "sessions expire".
        are_figures = is_short and self.has_figure and other.has_figure
        return are_figures or shared * 2 >= fewest or (shared > 1 and shared * 3 >= most)


def _suspects(view: View, entries: Sequence[Entry]) -> dict[str, Entry]:
    """The entries that are worded much like another. Loading the grammar is slow, and most briefings have none."""
    found: dict[str, Entry] = {}
    for (one, ours), (other, theirs) in combinations([(entry, Wording(entry.claim)) for entry in entries], 2):
        if ours.is_like(theirs) and not may_differ(view, one, other, _SURE):
            found |= {one.key: one, other.key: other}
    return found


def are_told_apart(view: View, one: Entry, other: Entry) -> bool:
    """Whether the files already tell the two apart: by a link, by their periods, or by the paths they apply to."""
    for first, second in ((one, other), (other, one)):
        if second.key in map(view.resolve, (*first.related, *first.supersedes, *first.superseded_by)):
            return True
        if (ends := view.end(first)) is not None and ends <= (start(second) or ""):
            return True
    return bool(one.applies_to and other.applies_to) and not set(one.applies_to) & set(other.applies_to)


def may_differ(view: View, one: Entry, other: Entry, score: float) -> bool:
    """Whether two claims that read as rivals are meant to differ, or are in doubt over it already."""
    # One document's items stand side by side on purpose, each in the scope of its heading.
    if _document(one) and _document(one) == _document(other) and (score < _SURE or (one.context and other.context)):
        return True
    if are_told_apart(view, one, other) or set(view.predecessor_ids(one.key)) & set(view.predecessor_ids(other.key)):
        return True
    ours, theirs = ({d.chain for d in view.doubts(each) if d.kind == "contradiction"} for each in (one, other))
    return bool(ours & theirs)


def _document(entry: Entry) -> tuple[str | None, ...]:
    return (entry.mount, entry.origin_set, entry.origin.partition("#")[0]) if entry.origin else ()
