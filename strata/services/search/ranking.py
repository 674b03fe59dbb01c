"""A query to its hits, and a claim to its neighbours."""

from __future__ import annotations

import heapq
import re
from itertools import pairwise
from typing import TYPE_CHECKING

from strata.core.model.entry import key_of
from strata.core.storage.fulltext import SHAPE_BITS, lengths
from strata.core.text.terms import terms
from strata.core.text.wordlists import STOP
from strata.services.search.keywords import HEAD, Matches, match, worth_among
from strata.services.search.query import clip
from strata.services.search.results import Hit, Searchable, best
from strata.services.search.strength import Judge

if TYPE_CHECKING:
    from strata.services.search.semantic import Semantic

# Entries that each topic of a list is sure of, near the top.
_LEADERS = 3
# The index keeps no positions, so only this many of the best claims are read again for word order.
_REREAD = 30
_PHRASE = 0.15
# Entries that can be hits by meaning alone.
_POOL = 200
# The keywords' best, beside a similarity of 1.
_KEYWORD_WEIGHT = 0.5
# A similarity that makes a hit strong by itself, if it is also near the best.
_ALIKE = 0.4
# The same, when the query names someone or something unknown to the store: models make little of names.
_ALIKE_DESPITE_NAME = 0.55
_NEAR_BEST = 0.12
# The terms of detail from which an entry is a document.
_DOCUMENT = 128
# A query counts as at least, and at most, this many rare words: one word is no proof, and a page is no harder to fit.
_FEWEST_WORDS, _MOST_WORDS = 2.5, 10

_STOP = frozenset(STOP)
_ID = re.compile(r"[^\W_]+(?:[-_.]+[^\W_]+)*")


def find(
    index: Searchable, query: str, limit: int | None, semantic: Semantic | None = None, weak: int | None = None
) -> list[Hit]:
    """The entries that match `query`, best first. Any text is a query.

    With `weak`, hits that are not strong may be left out past that rank, which is much quicker.
    """
    if limit is not None and limit <= 0:
        return []
    query = clip(query).encode("utf-8", "replace").decode()
    named, rest = _named(index, query)
    matches = match(index, rest)
    judge = Judge(matches, index.size)
    scores = _balanced(matches, judge)
    scores = scores | {posting: scores[posting] + more for posting, more in _phrases(index, matches).items()}
    depth = None if semantic or limit is None else limit + len(named)
    if weak is not None and not semantic and len(scores) > weak:
        edge = sorted(scores.values())[-weak] if weak else float("inf")
        kept = {posting for posting, score in scores.items() if score >= edge}
        scores = {posting: scores[posting] for posting in kept | judge.all_strong()}
    whole, scale = _scales(matches, index.size)
    hits = [
        Hit(key, score, judge.strong(posting), score / scale, score / whole, lengths(posting)[1] >= _DOCUMENT)
        for key, posting in best(index, scores, depth)
        for score in [scores[posting]]
    ]
    if semantic and matches.query.clauses:
        stranger = any(term.word.name and not term.places for term in matches.terms.values())
        hits = _fused(hits, *semantic.compare(index, rest), _ALIKE_DESPITE_NAME if stranger else _ALIKE)
    if named:
        # Entries that mention the ID, or share its words, are worth listing but are not what was asked for.
        top = hits[0].score if hits else 0.0
        loose = match(index, " ".join(named)).scores
        more = [Hit(key, 0.0, False, 0.0, 0.0) for key, _ in best(index, loose, depth)]
        first: dict[str, Hit] = {}
        for hit in (*(Hit(key, top + 1.0, True) for key in named), *hits, *more):
            first.setdefault(hit.key, hit)
        hits = list(first.values())
    return hits[:limit]


def neighbours(index: Searchable, claim: str, limit: int, semantic: Semantic | None = None) -> list[str]:
    """Keys of the entries whose claims share most with `claim`: the candidates for a duplicate or a rival."""
    scores = match(index, claim, claims_only=True).scores
    keys = [key for key, _ in best(index, scores, limit)]
    if semantic is None or limit <= 0:
        return keys
    close = _closest(semantic.closeness(index, claim), limit)
    # In turns, so that neither kind of likeness can crowd the other out.
    turns = sorted([(at, 0, key) for at, key in enumerate(keys)] + [(at, 1, key) for at, key in enumerate(close)])
    return list(dict.fromkeys(key for _, _, key in turns))[:limit]


def _scales(matches: Matches, size: int) -> tuple[float, float]:
    """The score of a claim that holds the whole query, and the score that counts as a fit of 1."""
    rare = worth_among(size, 1.0, 1)
    whole = sum(term.worth or worth_among(size, term.word.weight, 1) for term in matches.terms.values()) or 1.0
    return whole, (rare * min(max(whole, _FEWEST_WORDS * rare), _MOST_WORDS * rare)) ** 0.5


def _named(index: Searchable, query: str) -> tuple[list[str], str]:
    """The entries that the query names by ID, and the query without those IDs."""
    named: dict[str, None] = {}

    def take(found: re.Match[str]) -> str:
        text = found[0]
        if text.isalpha() or text.isdigit() or not index.rowids(key_of(text)):
            return text
        named[key_of(text)] = None
        # A file named overdue-invoices.md does not take those two words away from other entries.
        return "" if any(map(str.isdigit, text)) or text[:2].isupper() else text

    rest = _ID.sub(take, query)
    if not named and index.rowids(whole := key_of(query.strip())):
        named[whole] = None
    return list(named), rest


def _balanced(matches: Matches, judge: Judge) -> dict[int, float]:
    """The scores, with the best of each topic of a list lifted, so that a large topic cannot bury a small one."""
    scores = matches.scores
    if matches.query.prose or matches.query.prompt or len(judge.subjects) < 2:
        return scores
    top = max(scores.values())
    lifted = dict(scores)
    for term in judge.subjects:
        edge = heapq.nlargest(_LEADERS, map(scores.__getitem__, term.places))
        if edge[0] == top:
            continue
        for posting, place in term.places.items():
            if scores[posting] >= edge[-1] and place & HEAD and judge.strong(posting):
                lifted[posting] = max(lifted[posting], 0.99 * top * scores[posting] / edge[0])
    return lifted


def _phrases(index: Searchable, matches: Matches) -> dict[int, float]:
    """A bonus for each two words that stand side by side both in the query and in a claim, stop words aside."""
    worth = {name: term.worth for name, term in matches.terms.items() if term.places}
    wanted = {
        (a.term, b.term): _PHRASE * min(worth[a.term], worth[b.term])
        for clause in matches.query.clauses
        for a, b in pairwise(clause)
        if a.term in worth and b.term in worth
    }
    if not wanted:
        return {}
    pairs = [(matches.terms[a].places, matches.terms[b].places) for a, b in wanted]
    leaders = (posting for _, posting in best(index, matches.scores, _REREAD))
    postings = {each >> SHAPE_BITS: each for each in leaders if any(each in a and each in b for a, b in pairs)}
    bonus = {}
    for rowid, entry in index.by_rowid(postings).items():
        said = set(pairwise(terms(" ".join(word for word in entry.claim.split() if word.lower() not in _STOP))))
        bonus[postings[rowid]] = sum(more for pair, more in wanted.items() if pair in said)
    return bonus


def _closest(closeness: dict[str, float], limit: int) -> list[str]:
    ranked = heapq.nsmallest(limit, closeness, key=lambda key: (-closeness[key], key))
    return [key for key in ranked if closeness[key] >= 0.15]


def _fused(hits: list[Hit], closeness: dict[str, float], contrast: dict[str, float], enough: float) -> list[Hit]:
    """Scores are added, not ranks: a far better match of one kind should beat a slightly better one of the other."""
    top = hits[0].score if hits else 1.0
    bar = max(enough, max(closeness.values(), default=0.0) - _NEAR_BEST)
    by_key = {key: Hit(key, 0.0, False, 0.0, 0.0) for key in _closest(closeness, _POOL)} | {
        hit.key: hit for hit in hits
    }
    fused = []
    for key, hit in by_key.items():
        total = _KEYWORD_WEIGHT * hit.score / top + 1 + contrast.get(key, 0.0)  # Contrast runs from -1.
        is_alike = closeness.get(key, 0.0) >= bar
        fit = max(hit.fit, closeness[key]) if is_alike else hit.fit
        fused.append(hit._replace(score=total, strong=hit.strong or is_alike, fit=fit))
    return sorted(fused, key=lambda hit: (-hit.score, hit.key))
