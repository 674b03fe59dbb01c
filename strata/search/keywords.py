"""Keyword ranking: BM25's rarity and length terms, over the parts of an entry."""

from __future__ import annotations

import math
from functools import cache

from strata.search.query import parse
from strata.search.results import Hit, Searchable, best
from strata.storage import fulltext

GAINS = {"source": 0.3, "detail": 0.4, "theme": 0.7, "name": 0.9, "topic": 1.0, "claim": 1.0}


def rank(index: Searchable, text: str, limit: int | None, columns: tuple[str, ...] = tuple(GAINS)) -> list[Hit]:
    known = cache(lambda term: fulltext.frequency(index.db, term))
    words = {word.term: word for clause in parse(text, known).clauses for word in clause}
    scores: dict[int, float] = {}
    total = 0.0
    for term, word in list(words.items())[:200]:
        weight = (word.weight or 0.01) * math.log(1 + (index.size + 1) / (known(term) + 0.5))
        total += weight
        gains = {posting: GAINS[c] for c in columns for posting in fulltext.postings(index.db, term, c)}
        for posting, gain in gains.items():
            scores[posting] = scores.get(posting, 0.0) + gain * weight
    bar = max(0.25 * min(total, 20), 0.5 * max(scores.values(), default=0))
    return [Hit(key, scores[posting], scores[posting] >= bar) for key, posting in best(index, scores, limit)]
