"""Claims that name one attribute of a thing and end with its value, found by their wording alone.

A name can hold any word ("Never Let Me Go", "50 Cent"), which misleads the grammar. Two claims that open with the same
such wording need none: whatever follows is the value.
"""

from __future__ import annotations

import re
from functools import cache

from strata.core.claims.grammar import SMALL_WORDS
from strata.core.claims.parsing import Reading
from strata.core.claims.slots import WORDED, Slot
from strata.core.claims.thesaurus import APPOSITIVES, ATTRIBUTES, MAKING, TRAVELS
from strata.core.text.terms import stem

_MAX_CLAIM = 300
_MAX_PLAIN = 4
_UNBINDING = ("not", "never", "no", "also", "may", "can", "might")
_LINKS = ("of", "and")
_SCOPES = frozenset(("in", "for", "on", "at", "during", "from", "with"))


@cache
def _openings() -> tuple[re.Pattern[str], ...]:
    return tuple(
        re.compile(pattern)
        for pattern in (
            # "... was born in the city of", "... plays the position of"
            r".+? (?P<deed>[a-z]+)(?: in| with)? the (?P<noun>[a-z]+) of ",
            r".+ (?:is|was) (?P<verb>[a-z]+) by ",
            r".+ (?:is|was) (?:married to|(?:famous|best known) for|a (?:citizen|native) of|educated at) ",
            # "The capital of Peru is", "The firm that made the Walkman is", "Ada's mother is"
            r"The (?:[A-Za-z]+ ){1,3}?(?:of|that|where) (?P<owner>.+) is ",
            r".+'s (?:[a-z]+ )?(?P<owned>[a-z]+) is ",
        )
    )


def worded(reading: Reading) -> list[Slot]:
    """The slot whose frame is the claim's opening, word for word, if it has such an opening."""
    text = reading.text
    if len(text) > _MAX_CLAIM or not any(sign in text for sign in (" of ", " by ", " is ", " was ")):
        return []
    for pattern in _openings():
        if not (found := pattern.match(text)):
            continue
        words = text[found.end() :].rstrip(". ").split()
        start = next((at for at, token in enumerate(reading.tokens) if token.at >= found.end()), None)
        if start is None or not words or not _is_value(words) or not _has_one_value(found, words):
            continue
        first = reading.tokens[start]
        if first.numeric and first.sort != "#ordinal" and not any(word.istitle() for word in words[1:2]):
            continue  # an amount has many spellings, and is compared as an amount
        if first.measured and not first.text.istitle():
            continue
        value = tuple(word.casefold() for word in words)
        return [Slot(frozenset((found[0].casefold(),)), value, WORDED, "", start, len(reading.tokens))]
    return []


def _has_one_value(opening: re.Match[str], value: list[str]) -> bool:
    parts = opening.groupdict()
    if any(word in _UNBINDING or (word.endswith("n't") and word.islower()) for word in opening[0].split()):
        return False
    if "noun" in parts:
        return stem(parts["noun"]) in APPOSITIVES and stem(parts["deed"]) not in TRAVELS and parts["deed"] != "is"
    if "verb" in parts:
        return stem(parts["verb"]) in MAKING
    # With ordinary words on both sides, it may be one remark among many: "Ada's garden is tidy".
    named = not value[0].islower()
    if "owned" in parts:
        return parts["owned"] not in ("friend", "colleague") and (named or stem(parts["owned"]) in ATTRIBUTES)
    return named or not parts.get("owner", "").islower()


def _is_value(words: list[str]) -> bool:
    """A name of any length, or a few ordinary words that are no remark of their own."""
    small = [word for word in words if word.islower() and word[0].isalpha()]
    if not words[0].islower() and all(len(word) < 5 or word in SMALL_WORDS for word in small):
        return not any(word in ("not", "is", "was", "but", "too") for word in small)
    if words[0] in small and words[0].endswith(("ed", "ly")) and len(words) == 1:
        return False
    return len(words) <= _MAX_PLAIN and all(word in _LINKS or word not in SMALL_WORDS for word in small)


def differ(x: Slot, y: Slot) -> bool:
    """Two values after one opening. "Dana in Europe" and "Raj in Asia" each hold in a place of their own."""
    return x.value != y.value and not _SCOPES & set(x.value) & set(y.value)
