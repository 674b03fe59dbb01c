"""What search needs from an index, what it returns, and the one way in which results are put in order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from strata.core.model.entry import Entry
from strata.core.storage.fulltext import SHAPE_BITS, SHAPE_MASK


class Searchable(Protocol):
    """An index inside a read transaction. `storage.searching` says what each answer is."""

    @property
    def location(self) -> str: ...

    @property
    def size(self) -> int: ...

    def by_rowid(self, rowids: Iterable[int], /) -> dict[int, Entry]: ...

    def frequency(self, term: str, /) -> int: ...

    def completions(self, prefix: str, limit: int, /) -> list[str]: ...

    def postings(self, term: str, column: str, /) -> list[int]: ...

    def rowids(self, key: str, /) -> list[int]: ...

    def keys_at(self, rowids: Iterable[int], /) -> dict[int, str]: ...

    def packed(self) -> list[tuple[int, str, bytes]]: ...


class Hit(NamedTuple):
    """A match. `score` orders the hits of one query. `strong` says that a briefing should show it.

    `fit` can be compared between queries and stores: 1 is a short query whose rare words are all in the claim.
    `share` is the part of the query that the entry holds. `long` marks a document, which holds words by chance.
    """

    key: str
    score: float
    strong: bool
    fit: float = 1.0
    share: float = 1.0
    long: bool = False


def best(index: Searchable, scores: Mapping[int, float], limit: int | None) -> list[tuple[str, int]]:
    """Key and posting of the highest scores. Ties go by key, since rowids differ between two indexes of one store."""
    chosen: Iterable[int] = scores
    if limit is not None and limit < len(scores):
        if limit <= 0:
            return []
        edge = sorted(scores.values())[-limit]
        chosen = [posting for posting, score in scores.items() if score >= edge]
    keys = index.keys_at(posting >> SHAPE_BITS for posting in chosen)
    rows = sorted(
        (-scores[posting], key, posting & SHAPE_MASK, posting)
        for posting in chosen
        if (key := keys.get(posting >> SHAPE_BITS)) is not None
    )
    # Two files may have one ID, which is then a hit once, for the better of them.
    ranked: dict[str, int] = {}
    for _, key, _, posting in rows:
        ranked.setdefault(key, posting)
    if limit is not None and len(ranked) < limit <= len(rows) < len(scores):
        return best(index, scores, 2 * limit)[:limit]
    return list(ranked.items())[:limit]
