"""Which new rule is a changed form of which old one, within one file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from strata.core.readers.prose import SMALL_WORDS, words

# A wrong pair puts a false successor on a headstone, while a missed one only costs the link, so these lean high.
_ANYWHERE, _SAME_SECTION, _ONLY_CHANGE = 0.7, 0.5, 0.25
_CANDIDATES = 8
_COMMON = 40


class Wording(NamedTuple):
    claim: str
    section: tuple[str, ...]


def likeness(old: Wording, new: Wording) -> float:
    """From 0 to 1, leaving out the heading that both claims begin with."""
    before, after = old.claim, new.claim
    head = before.partition(": ")[0] + ": "
    if after.startswith(head) and before.startswith(head):
        before, after = before[len(head) :], after[len(head) :]
    first, second = words(before), words(after)
    score = SequenceMatcher(None, first, second, autojunk=False).ratio()
    if not (before.isascii() or after.isascii()):
        # Scripts that are written without spaces have no words to compare.
        score = max(score, SequenceMatcher(None, before, after, autojunk=False).ratio() - 0.15)
    return score


def pair(gone: Sequence[Wording], come: Sequence[Wording]) -> list[tuple[int, int, float]]:
    """Indexes into `gone` and `come`, each used once, with their likeness. The work grows linearly."""
    by_word: dict[str, list[int]] = defaultdict(list)
    by_section: dict[tuple[str, ...], list[int]] = defaultdict(list)
    left: dict[tuple[str, ...], int] = defaultdict(int)
    for index, new in enumerate(come):
        by_section[new.section].append(index)
        for word in set(words(new.claim)):
            by_word[word].append(index)
    for old in gone:
        left[old.section] += 1
    scored = []
    for index, old in enumerate(gone):
        votes: dict[int, float] = defaultdict(float)
        for word in sorted(set(words(old.claim)) - SMALL_WORDS):
            for other in by_word[word] if len(by_word[word]) <= _COMMON else ():
                votes[other] += 1 / len(by_word[word])
        beside = by_section[old.section]
        for other in {*sorted(votes, key=lambda n: (-votes[n], n))[:_CANDIDATES], *beside[:_CANDIDATES]}:
            score = likeness(old, come[other])
            alone = len(beside) == left[old.section] == 1
            least = _ANYWHERE if come[other].section != old.section else _ONLY_CHANGE if alone else _SAME_SECTION
            if score >= least:
                scored.append((-score, index, other))
    pairs, old_used, new_used = [], set(), set()
    for score, index, other in sorted(scored):
        if index not in old_used and other not in new_used:
            pairs.append((index, other, -score))
            old_used.add(index)
            new_used.add(other)
    return pairs
