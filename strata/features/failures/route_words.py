"""Words as routes and plans use them: what each weighs, and the other ways in which it may be written."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from strata.core.text.english.synonyms import loose_synonyms
from strata.core.text.terms import pieces, stem, terms, tokens_of
from strata.core.text.wordlists import HAN_STOP, KOREAN_STOP, STOP
from strata.services.search.query import EVERYDAY_WEIGHT, weight_of

_CLAUSE = re.compile(r"[,;:()—，；。]|\.\s|\s\+\s|\s-\s|\bbut\b")
_DENIAL = re.compile(
    r"(?i)\b(?:no|not|never|without|avoid\w*|skip\w*|omit\w*|stop|drop|abandon|replace|instead of|rather than)\b"
    r"|n['’]t\b"
)
_RESUMES = re.compile(r"(?i)\b(?:with|by|and (?:use|try)|instead(?! of))\b")
# `workers=8`: the setting of one run, which a plan that takes the same route need not share.
_SETTING = re.compile(r"\S*=\S*")
_NUMBERS = "zero one two three four five six seven eight nine ten"
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth"
_SHORTEST_ROOT = 5


class Word(NamedTuple):
    """`letters` is set for an abbreviation. `denied` marks what follows "no", "without" or "instead of"."""

    term: str
    text: str
    weight: float
    letters: str
    denied: bool


@cache
def _canonical() -> dict[str, str]:
    same = {stem(word): str(n) for words in (_NUMBERS, _ORDINALS) for n, word in enumerate(words.split())}
    return {**loose_synonyms(), **same}


@cache
def _stop_words() -> frozenset[str]:
    return frozenset((*STOP, *KOREAN_STOP, *HAN_STOP))


def words(text: str) -> list[Word]:
    """Every word in order. A stop word weighs nothing, and stays for the sake of initials."""
    found: list[Word] = []
    for clause in _CLAUSE.split(text):
        denial = _DENIAL.search(clause)
        start = denial.end() if denial else len(clause)
        resumed = _RESUMES.search(clause, start)
        end = resumed.start() if resumed else len(clause)
        for part, denied in ((clause[:start], False), (clause[start:end], True), (clause[end:], False)):
            for chunk in part.split():
                found += _chunk_words(chunk, denied)
    return found


def _chunk_words(chunk: str, denied: bool) -> Iterator[Word]:
    scale = 0.2 if _SETTING.fullmatch(chunk) else 1.0
    for script, token in tokens_of(chunk):
        if script != "word":
            # Pairs of characters overlap, so each stands for about half a word.
            parts = [each for each in terms(token) if each not in _stop_words() and (len(each) > 1 or len(token) == 1)]
            yield from (Word(each, each, 0.5 * scale, "", denied) for each in parts)
            continue
        for piece in pieces(token):
            short = re.fullmatch(r"([A-Z][A-Za-z]{0,3}[A-Z])s?\d?", piece)
            bare = re.sub(r"(?<=\d)(st|nd|rd|th)$", "", piece)
            base = stem(bare)
            term = _canonical().get(base, base)
            slight = len(bare) == 1 or term[:1].isdigit()
            weight = 0.0 if piece.lower() in _stop_words() else 0.2 if slight else _weight(base)
            yield Word(term, piece.lower(), weight * scale, short[1].lower() if short and weight else "", denied)


def _weight(term: str) -> float:
    """A route is mostly made of everyday words, so they say more here than in a search."""
    weight = weight_of(term)
    return 0.7 if weight == EVERYDAY_WEIGHT else weight


def offered(text: Sequence[Word]) -> set[str]:
    """The keys under which a passage's words can be found. They answer those of `sought`."""
    keys: set[str] = set()
    for at, word in enumerate(text):
        keys.update(f"={joined}" for joined, _ in _compounds(text, at))
        keys.update(f"^{letters}" for letters, _ in _initials(text, at))
        if word.weight:
            keys.update((f"={word.term}", *_roots(word)))
            keys.update([f"!{word.letters}"] if word.letters else ())
    return keys


def sought(text: Sequence[Word]) -> Iterator[tuple[str, int, float]]:
    """Each key that finds a word of a route, with that word's place and how sure the match is."""
    for at, word in enumerate(text):
        for joined, length in _compounds(text, at):
            yield from ((f"={joined}", at + n, 1.0) for n in range(length))
        for letters, length in _initials(text, at):
            yield from ((f"!{letters}", at + n, 0.9) for n in range(length))
        if word.weight:
            yield f"={word.term}", at, 1.0
            yield from ((root, at, 0.6) for root in _roots(word))
            yield from [(f"^{word.letters}", at, 0.9), (f"!{word.letters}", at, 0.7)] if word.letters else ()


def _compounds(text: Sequence[Word], at: int) -> Iterator[tuple[str, int]]:
    """`time out`, `time-out` and `timeout` are one word."""
    if at + 1 < len(text) and (text[at].weight or text[at + 1].weight):
        joined = stem(text[at].text + text[at + 1].text)
        yield _canonical().get(joined, joined), 2


def _initials(text: Sequence[Word], at: int) -> Iterator[tuple[str, int]]:
    """What the words from here on could be shortened to: JWT for JSON web token."""
    for length in range(2, 5):
        run = text[at : at + length]
        if len(run) == length and all(word.weight > 0.2 and word.text.isalpha() for word in (run[0], run[-1])):
            yield "".join(word.text[0] for word in run), length


def _roots(word: Word) -> tuple[str, ...]:
    """What a stemmer leaves apart: `parallel` and `parallelise`, `duplicate` and `deduplicate`."""
    if len(word.term) < _SHORTEST_ROOT or not word.term.isalpha() or word.weight < 0.7:
        return ()
    return f"<{word.text[: _SHORTEST_ROOT + 1]}", f">{word.term[-_SHORTEST_ROOT - 2 :]}"


def repeats(advice: str, route: str) -> bool:
    """Whether some sentence of the advice recommends the route again, with next to nothing changed."""
    wanted = [word for word in words(route) if word.weight]
    for sentence in re.split(r"[.!?。]\s+|;", advice) if wanted else ():
        said = [word for word in words(sentence) if word.weight]
        same = {(word.term, word.denied) for word in said}
        lacking = [word for word in wanted if (word.term, word.denied) not in same]
        known = {word.term for word in wanted}
        added = sum(word.weight for word in said if word.term not in known and not word.denied)
        # Another figure is another route, and so is doing what the route did without.
        changed = any(word.term[0].isdigit() or word.denied for word in lacking)
        if not changed and sum(w.weight for w in lacking) <= sum(w.weight for w in wanted) / 6 and added < 1.5:
            return True
    return " ".join(advice.casefold().split()) == " ".join(route.casefold().split())
