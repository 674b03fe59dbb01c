"""Keyword ranking: BM25's rarity and length terms, over the parts of an entry."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from strata.core.storage import fulltext
from strata.core.storage.fulltext import COLUMNS, SHAPE_BITS, SHAPE_MASK
from strata.services.search.query import Known, Query, Word, parse
from strata.services.search.results import Searchable
from strata.services.search.variants import variants

# Where an entry holds a term: one bit for each column, and one to say that it holds only a similar term.
CLAIM, TOPIC, NAME, THEME, DETAIL, SOURCE, SIMILAR = (1 << bit for bit in range(len(COLUMNS) + 1))
HEAD = CLAIM | TOPIC | NAME

# Of a long prompt's words, how many are counted, and how many of the rarest are then looked up.
MAX_LOOKUPS = 200
MAX_TERMS = 40


class Term(NamedTuple):
    """A word of the query, as the store has it."""

    word: Word
    holders: int
    # By posting. Empty for a term that the store lacks.
    places: dict[int, int]
    # What it adds to the score of a claim of ordinary length.
    worth: float = 0.0


class Matches(NamedTuple):
    """`terms` leaves out the words that were not looked up, as too common or too many."""

    query: Query
    terms: dict[str, Term]
    scores: dict[int, float]


def worth_among(size: int, weight: float, count: int) -> float:
    """What a word adds to a claim's score, if `count` of `size` entries hold it."""
    # Flatter than BM25's own: between one-line claims, one more word in common says more than a rarer word.
    rarity = math.log(1 + (max(size - count, 0) + 0.5) / (count + 0.5))
    return float((weight or 0.01) ** 0.75 * (rarity**0.6 + 0.1))


def match(index: Searchable, text: str, claims_only: bool = False) -> Matches:
    """Score the entries that share a word with `text`."""
    known: Known = cache(index.frequency)
    query = parse(text, known)
    words = _distinct(query)
    found = Matches(query, {}, {})
    columns = COLUMNS[:1] if claims_only else COLUMNS
    worth = partial(worth_among, index.size)

    # The work is bounded by counts and never by time, so that the answer is the same on every machine.
    room, slots = 3_000 + index.size // 3, MAX_TERMS
    for word in sorted(words, key=lambda word: (-worth(word.weight, known(word.term)), word.term)):
        count = known(word.term)
        others = {} if query.prompt or claims_only else dict.fromkeys(variants(index, word, count), SIMILAR)
        if word.whole and known(word.whole):
            others = {word.whole: 0} | others
        if not count and not others:
            found.terms[word.term] = Term(word, 0, {})
            continue
        if found.scores and (not slots or room <= 0 or (query.prompt and count > room)):
            continue
        places = {}
        if count > room:
            # Too common to read in full: it is looked for where it tells most, and elsewhere only as a last resort.
            everywhere = bool(found.scores) and count > index.size // 2
            places = _places(index, word.term, columns[1:2] if everywhere else columns[:2])
            if not places and found.scores:
                continue
        if count and not places:
            places = _places(index, word.term, columns)
        room, slots = room - max(len(places), count // 4), slots - 1
        for other, mark in others.items():
            if known(other) <= room // (4 if mark else 1):
                room -= known(other)
                places = {posting: place | mark for posting, place in _places(index, other, columns).items()} | places
        count = count or len(places)
        found.terms[word.term] = Term(word, count, places, worth(word.weight, count))
        _add(found.scores, places, worth(word.weight, count))
    # An identifier found whole outranks its words found apart.
    for whole in sorted({word.whole for word in words if word.whole and known(word.whole)})[:MAX_TERMS]:
        if known(whole) <= max(room, 100):
            room -= known(whole)
            _add(found.scores, _places(index, whole, columns), worth(1.0, known(whole)))
    return found


def _distinct(query: Query) -> list[Word]:
    """Each term once, at its greatest weight. Of a long prompt, the most telling words near its two ends."""
    words = [word for clause in query.clauses for word in clause]
    if len(words) > MAX_LOOKUPS:
        words = [word for pair in zip(words, reversed(words), strict=True) for word in pair][: len(words)]
    chosen: dict[str, Word] = {}
    for word in words:
        if word.term not in chosen or word.weight > chosen[word.term].weight:
            chosen[word.term] = word
    return sorted(chosen.values(), key=lambda word: -word.weight)[:MAX_LOOKUPS]


def _places(index: Searchable, term: str, columns: Sequence[str]) -> dict[int, int]:
    places: dict[int, int] = {}
    for column in reversed(columns):
        bit = 1 << COLUMNS.index(column)
        here = dict.fromkeys(index.postings(term, column), bit)
        for posting in here.keys() & places.keys():
            here[posting] = places[posting] | bit
        places.update(here)
    return places


def _add(scores: dict[int, float], places: dict[int, int], worth: float) -> None:
    gains, before = _GAINS, scores.get
    for posting, place in places.items():
        scores[posting] = before(posting, 0.0) + worth * gains[place << SHAPE_BITS | posting & SHAPE_MASK]


class _Gains(dict[int, float]):
    """What a match is worth, by its place and the entry's lengths: the best place, and a little for the others."""

    def __missing__(self, case: int) -> float:
        place = case >> SHAPE_BITS
        claim, detail = fulltext.lengths(case)
        # Fixed pivots, not the store's averages: filing one entry then reorders no others by length.
        prose = 1 / (0.85 + 0.15 * math.sqrt(detail / 32))
        worth = {
            CLAIM: 1 / (0.9 + 0.1 * claim / 14),
            TOPIC: 0.95,
            NAME: 0.8,
            THEME: 0.7 * prose,
            DETAIL: 0.45 * prose,
            SOURCE: 0.3,
        }
        *others, most = sorted(value for bit, value in worth.items() if place & bit)
        self[case] = gain = (most + 0.12 * sum(others)) * (0.5 if place & SIMILAR else 1.0)
        return gain


_GAINS = _Gains()
