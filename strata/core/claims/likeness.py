"""Pairs that only a model can see, because the two claims share few words.

A model says how alike two claims are, but finds a claim, its denial and its neighbour's twin all very alike. So it
is asked only about claims with the same names and scope, and the rules here say what a likeness means.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from strata.core.claims.index import Pair
from strata.core.claims.parsing import Reading, read
from strata.core.claims.rivalry import is_typed
from strata.core.claims.sameness import roles_agree
from strata.core.claims.slots import slots
from strata.core.claims.thesaurus import SCOPES
from strata.core.claims.tokens import WORD

# Of (key, text) items, the pairs that are at least so alike, the most alike first.
SimilarPairs = Callable[[Sequence[tuple[str, str]], float], Iterable[tuple[str, str, float]]]

RIVAL_FROM = 0.6
DUPLICATE_FROM = 0.9
# A model compares all with all, so it is given this many claims at a time.
_BLOCK = 400
_TRIES = 5


def pairs_by_meaning(items: Sequence[tuple[str, str]], similar_pairs: SimilarPairs) -> Iterator[Pair]:
    """At most one pair for each claim, with the likest of those before it."""
    readings = [read(claim) for _, claim in items]
    values = [_values(reading) for reading in readings]
    groups: dict[Hashable, list[int]] = {}
    for number, reading in enumerate(readings):
        groups.setdefault(_signature(reading, values[number]), []).append(number)
    for group in groups.values():
        for start in range(0, len(group) - 1, _BLOCK):
            block = [(str(number), items[number][1]) for number in group[start : start + _BLOCK]]
            tries: dict[int, int] = {}
            for one, other, alike in similar_pairs(block, RIVAL_FROM):
                a, b = sorted((int(one), int(other)))
                tries[b] = tries.get(b, 0) + 1
                if tries[b] > _TRIES or _are_parallel(readings[a], readings[b], {*values[a], *values[b]}):
                    continue
                if values[a].keys() != values[b].keys():
                    ours, theirs = (", ".join(text for _, text in values[n].values()) for n in (a, b))
                    kind, why = "rival", f'alike in meaning, with another value: "{ours}" against "{theirs}"'
                elif alike >= DUPLICATE_FROM:
                    kind, why = "duplicate", "alike in meaning"
                else:
                    continue
                tries[b] = _TRIES
                yield Pair(kind, items[a][0], items[b][0], round(alike * 0.6, 2), why)


def _values(reading: Reading) -> dict[str, tuple[str, str]]:
    """The sort and the text of each typed value, by term."""
    tokens = [reading.tokens[slot.start] for slot in slots(reading) if is_typed(slot) and slot.end == slot.start + 1]
    return {token.term: (token.sort, token.text) for token in tokens}


def _signature(reading: Reading, values: dict[str, tuple[str, str]]) -> Hashable:
    marks = frozenset(
        word.term
        for word in reading.words
        if word.term not in values
        and (word.sort or word.term in SCOPES or (word.name and _is_proper(word.text, word.at)))
    )
    return marks, tuple(sorted(sort for sort, _ in values.values())), len(reading.denials)


def _is_proper(text: str, at: int) -> bool:
    return at > 0 or not text.istitle()


def _are_parallel(a: Reading, b: Reading, values: set[str]) -> bool:
    """Whether the two are worded alike but for a word or two, which the model overlooks and the rules have judged."""
    ours, theirs = ({w.term for w in side.words if w.kind == WORD} - values for side in (a, b))
    if len(ours - theirs) <= 1 and len(theirs - ours) <= 1 and (ours & theirs or a.verb == b.verb):
        return True
    x, y = ([token.term for token in side.tokens[: max(side.verb, 0)] if token.kind == WORD] for side in (a, b))
    return (bool(x and y) and x[-1] == y[-1] and x != y) or not roles_agree(a, b)
