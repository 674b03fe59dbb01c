"""The entries that a new one probably rests on. A poor suggestion teaches people to skip the good ones."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from strata.core.model.entry import Entry
from strata.core.rules.view import View
from strata.core.text.terms import terms
from strata.core.text.wordlists import GENERAL, STOP

_FOUNDATIONS = ("definition", "assumption", "decision", "finding", "hypothesis", "observation", "context")
# Where more entries than this share a phrase, it is the project's subject, and points at none of them.
_MOST_ALIKE = 2
_LEAST_SHARE = 1 / 3
_GENERAL = frozenset(terms(" ".join(GENERAL)))


def likely_premises(view: View, entry: Entry, near: Sequence[Entry]) -> list[Entry]:
    """Entries that it names, then those of `near` whose subject it takes up."""
    text = f"{entry.claim} {entry.source or ''} {entry.body[:4000]}"
    named = [found for word in re.findall(r"\w[\w:]*-[\w.+-]*\w", text) if (found := view.survivor(word))]
    own = _subject(entry.claim)
    living = [(each, _subject(each.claim)) for each in near if each.key != entry.key and view.phase(each) != "dead"]
    phrased = [(each, words, _phrases(words)) for each, words in living if not set(own).isdisjoint(words)]
    alike: list[Entry] = []
    for phrase in _phrases(own):
        sharing = [(each, words) for each, words, phrases in phrased if phrase in phrases]
        if len(sharing) <= _MOST_ALIKE:
            alike += [each for each, words in sharing if len({*own} & {*words}) >= len({*words}) * _LEAST_SHARE]
    return [*named, *(each for each in near if each in alike and each.category in _FOUNDATIONS)]


def _subject(claim: str) -> list[str]:
    return terms(" ".join(word for word in claim.split() if word.lower().strip(".,;:") not in STOP))


def _phrases(words: Sequence[str]) -> set[frozenset[str]]:
    """Neighbouring words in either order, so "overdue invoices" is "an invoice is overdue". Both must be specific."""
    return {frozenset(pair) for pair in pairwise(words) if not any(w in _GENERAL or w.isdigit() for w in pair)}
