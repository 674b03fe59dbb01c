"""The words inside identifiers and sentences, in a form in which the two can be compared."""

from __future__ import annotations

from functools import lru_cache

from strata.core.anchors.patterns import pattern
from strata.core.text.terms import stem
from strata.core.text.wordlists import EVERYDAY, GENERAL, STOP

_WORD = pattern(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


SMALL_WORDS = frozenset(STOP) | word_set("always must never new per see should use used uses using via within without")


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    return "" if len(word) < 3 or word.lower() in SMALL_WORDS else stem(word)


def stems(text: str) -> list[str]:
    """`CHUNK_SIZE`, `chunkSizes` and "the chunking size" all give the same two stems."""
    return list(filter(None, map(_stem, _WORD.findall(text))))


def is_everyday(word: str) -> bool:
    return any(form in EVERYDAY or form in GENERAL for form in (word.lower(), word.lower().removesuffix("s")))


def is_distinctive(name: str) -> bool:
    """Whether a name is made of several words, and so is unlikely to stand in a text by chance."""
    return len(_WORD.findall(name)) > 1
