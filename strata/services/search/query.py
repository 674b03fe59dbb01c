"""Any text to the words worth looking for. Nothing in a query is an operator."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from strata.core.text.terms import Token, joined, korean_stem, pairs, pieces, stem, tokens_of
from strata.core.text.wordlists import (
    CALENDAR,
    EVERYDAY,
    GENERAL,
    HAN_STOP,
    HAN_STOP_WORDS,
    KOREAN_ENDINGS,
    KOREAN_STOP,
    STOP,
)

GENERAL_WEIGHT = 0.3
EVERYDAY_WEIGHT = 0.6
# From this weight up, a word can be what a query is about.
TELLING = 0.5
# With more words than this, a query is a prompt: a text that has its subjects among much else.
MAX_QUESTION = 10
# A pasted prompt says what it wants at its start or its end.
MAX_CHARACTERS = 24_000

_STOP = frozenset(STOP) | {word.replace("'", "") for word in STOP if word.endswith("n't")}
_CLAUSE = re.compile(r"[.?!:;,](?:\s+|$)|[\n。？！、，；]")

Known = Callable[[str], int]


class Word(NamedTuple):
    """One term of a query. `weight` is how much it says about the subject, before the store's counts."""

    term: str
    weight: float = 1.0
    # The identifier that this word is a part of: an entry that has the whole has the part.
    whole: str | None = None
    # Written with a capital in mid-sentence.
    name: bool = False


class Query(NamedTuple):
    """The words of each clause, in order. `prose` is false for a bare list of topics."""

    clauses: list[list[Word]]
    prose: bool
    prompt: bool = False


def clip(text: str) -> str:
    half = MAX_CHARACTERS // 2
    return text if len(text) <= MAX_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def parse(text: str, known: Known) -> Query:
    """`known` tells whether the store has a term, which is how unspaced text is cut into words."""
    clauses: list[list[Word]] = []
    fillers: list[Word] = []
    # Capitals mark a name only among words that have none.
    shouting = (text.isupper() or text.istitle()) and " " in text.strip()
    for clause in _CLAUSE.split(clip(text)):
        words: list[Word] = []
        for place, token in enumerate(tokens_of(clause)):
            for word in _spaced(token.text, place, shouting) if token.script == "word" else _unspaced(token, known):
                (words if word.weight else fillers).append(word)
        if words:
            clauses.append(words)
    if not clauses and fillers:
        return Query([fillers], prose=True)
    prose = any(word.term not in ("and", "or") for word in fillers)
    telling = {word.term: word.weight for clause in clauses for word in clause if word.weight >= TELLING}
    return Query(clauses, prose, len(telling) > MAX_QUESTION or (prose and len(clauses) > 1 and len(telling) > 5))


def _spaced(text: str, place: int, shouting: bool) -> Iterator[Word]:
    parts = pieces(text)
    whole = joined(parts) if len(parts) > 1 else None
    for part in parts:
        term = stem(part)
        acronym = len(part) > 1 and part.isupper() and not shouting and part not in ("AND", "OR", "NOT")
        name = place > 0 and part[0].isupper() and not shouting and not whole
        if part.lower().removesuffix("'s") in _STOP and not acronym and not (name and part in ("May", "Will")):
            yield Word(term, GENERAL_WEIGHT if whole else 0.0, whole)
        elif part.lower() in CALENDAR or (len(part) == 4 and part.isdigit() and "1900" <= part < "2100"):
            yield Word(term, GENERAL_WEIGHT, whole)
        elif acronym or name:
            yield Word(term, max(EVERYDAY_WEIGHT, weight_of(term)), whole, name)
        else:
            yield Word(term, weight_of(term), whole)


def weight_of(term: str) -> float:
    """How much a term says about a subject, going by how common it is in English."""
    if len(term) < 3 and term.isdigit():
        return GENERAL_WEIGHT
    return _common_terms(term[:2]).get(term, 1.0)


@cache
def _common_terms(start: str) -> dict[str, float]:
    # Stemming both lists whole would cost every process more than its search does.
    lists = ((EVERYDAY, EVERYDAY_WEIGHT), (GENERAL, GENERAL_WEIGHT))
    return {
        stem(word): weight
        for words, weight in lists
        for word in words[bisect_left(words, start) : bisect_left(words, start + "~")]
    }


def _unspaced(token: Token, known: Known) -> list[Word]:
    script, run = token
    if script == "hangul":
        return _korean(run, known)
    if script == "han":
        for word in HAN_STOP_WORDS:
            run = run.replace(word, "的")
        return list(_han(run, known))
    if script == "hiragana":
        # Mostly grammar, so it weighs little unless it is all that the query has.
        return [Word(pair, 0.1 / len(run) if len(run) > 2 and known(pair) else 0.0) for pair in pairs(run)]
    return _shared(pairs(run), 1.0 if script == "katakana" else max(1.0, len(run) / 5))


def _shared(found: list[str], weight: float) -> list[Word]:
    return [Word(term, weight / len(found)) for term in found]


def _korean(word: str, known: Known) -> list[Word]:
    bare = korean_stem(word)
    if word in KOREAN_STOP or bare in KOREAN_STOP or word in KOREAN_ENDINGS:
        return [Word(term, 0.0) for term in pairs(word)]
    if len(word) == 2 and len(bare) == 1:
        # 돈을 is 돈 with a particle, but 회의 is a word: few words end like the commonest particles.
        particle = known(bare) and (word[1] in "을를은는이" or not known(word))
        return [Word(bare, 1.0, word) if particle else Word(word)]
    first, *rest = pairs(bare)
    # Pairs that the store lacks are more often an ending or the seam of a compound than a word.
    rest = [pair for at, pair in enumerate(rest, 1) if at % 2 == 0 or known(pair)]
    return _shared([first, *rest], max(1.0, len(bare) // 2))


def _han(run: str, known: Known) -> Iterator[Word]:
    """The pairs that the store has. What lies between them is a word of one character, or words that it lacks."""
    at, covered = 0, 0
    while at < len(run):
        pair = run[at : at + 2]
        if len(pair) == 2 and known(pair):
            grammar = sum(letter in HAN_STOP for letter in pair)
            yield Word(pair, (1.0 if at >= covered else 0.5) * (1.0, GENERAL_WEIGHT, 0.0)[grammar])
            covered = at + 2
        elif at >= covered:
            if run[at] in HAN_STOP:
                yield Word(run[at], 0.0)
            elif len(pair) == 1 or pair[1] in HAN_STOP or (at + 2 < len(run) and known(run[at + 1 : at + 3])):
                yield Word(run[at], 1.0 if not at else 0.5)
            else:
                yield Word(pair)
                yield from (Word(letter, 0.15) for letter in pair if known(letter))
                covered = at + 2
        at += 1
