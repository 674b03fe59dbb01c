"""Live entries that give one thing different values. A briefing says that they disagree, and buries neither."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from strata.core.model.entry import Entry
from strata.core.rules.timeline import start
from strata.core.rules.view import View

_ASSERT_NOTHING = ("question", "contradiction")
# The score of another figure, or a denial, in the same words.
_SURE = 0.95
# Every pair is looked at, so of a very long briefing only the best entries are.
_MOST_COMPARED = 200
_SHORT = 7
_FIGURE = re.compile(r"(?i)\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|twice|(?:dai|hour|week|month)ly)\b")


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


def _suspects(view: View, entries: Sequence[Entry]) -> dict[str, Entry]:
    """The entries that are worded much like another. Loading the grammar is slow, and most briefings have none."""
    from strata.core.text.terms import terms
    from strata.core.text.wordlists import STOP

    small = frozenset(STOP)
    words = {e.key: set(terms(" ".join(w for w in e.claim.split() if w.lower() not in small))) for e in entries}
    with_figures = {entry.key for entry in entries if _FIGURE.search(entry.claim)}
    found: dict[str, Entry] = {}
    for one, other in combinations(entries, 2):
        shared = len(words[one.key] & words[other.key])
        fewest, most = sorted((len(words[one.key]), len(words[other.key])))
        # Two figures for one thing may be worded quite differently: "the session timeout", "sessions expire".
        are_figures = most <= _SHORT and one.key in with_figures and other.key in with_figures
        is_alike = shared * 2 >= fewest or (shared > 1 and shared * 3 >= most)
        if shared and (are_figures or is_alike) and not may_differ(view, one, other, _SURE):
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
