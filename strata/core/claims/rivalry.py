"""Whether two claims give one thing different values, and how sure that is."""

from __future__ import annotations

import re
from itertools import pairwise

from strata.core.claims.grammar import OPPOSED_ROLES
from strata.core.claims.parsing import CONTENT, Reading
from strata.core.claims.sameness import light_words_clash, roles_agree
from strata.core.claims.slots import NAME, PLAIN, VERBATIM, Slot
from strata.core.claims.thesaurus import INCIDENTAL, RELATED, SCOPES
from strata.core.claims.tokens import BE, LIGHT, WORD

DENIAL_SCORE = 0.95
_VERBATIM_SCORE = 0.8
_FLOOR = 0.6
_PLACE_ROLES = ("in", "on", "at")
_SCOPE_ROLES = ("for", "if", "during", "unless", "except", "without")


def is_typed(slot: Slot) -> bool:
    return slot.sort not in (NAME, PLAIN, VERBATIM) and slot.sort[0] != "@"


def score(a: Reading, x: Slot, b: Reading, y: Slot) -> float:
    """From 0 (not rivals) to 1."""
    if _adds(a) or _adds(b):
        return 0
    if _letters(_typed_text(a, x)) == _letters(_typed_text(b, y)):
        return 0  # `build/` and build
    if VERBATIM in (x.sort, y.sort):
        return _VERBATIM_SCORE if x.sort == y.sort else 0
    if x.value == y.value or a.terms == b.terms or len(a.denials) != len(b.denials):
        return 0
    if (x.role, y.role) in OPPOSED_ROLES or not (_agents_agree(x, b, y) and _agents_agree(y, a, x)):
        return 0
    sure = _typed(x, y) if is_typed(x) and is_typed(y) else _untyped(a, x, b, y)
    if sure and x.frame != y.frame:
        sure *= _closeness(a, x, b, y)
    return round(sure, 2) if sure >= _FLOOR and not light_words_clash(a, b) and roles_agree(a, b) else 0


def _letters(text: str) -> str:
    return re.sub(r"[`/()_\s]", "", text).casefold()


def _adds(reading: Reading) -> bool:
    """Whether a claim says that it holds beside another."""
    return " also " in reading.text or reading.text.rstrip(".").endswith((" too", " as well"))


def _agents_agree(x: Slot, b: Reading, y: Slot) -> bool:
    """A doer rivals only a doer, which "the owner is Dana" names as well as "owned by Dana" does."""
    if x.role != "agent" or y.role == "agent":
        return True
    hosted = y.role in _PLACE_ROLES and b.passive >= 0 and b.tokens[b.passive].term == "host"
    return hosted or (y.start == b.verb + 1 and b.tokens[b.verb].kind == BE)


def why(a: Reading, x: Slot, b: Reading, y: Slot) -> str:
    return f'another value: "{_typed_text(a, x)}" against "{_typed_text(b, y)}"'


def _typed_text(reading: Reading, slot: Slot) -> str:
    if slot.sort == VERBATIM:
        return slot.value[0]
    return reading.text[reading.tokens[slot.start].at : reading.tokens[slot.end - 1].end]


def _typed(x: Slot, y: Slot) -> float:
    if x.sort != y.sort and {x.sort, y.sort} not in ({"#number", "#count"}, {"#date", "month"}, {"#date", "#number"}):
        return 0
    if x.sort == "#date" and (x.value[0] in y.value[0] or y.value[0] in x.value[0]):
        return 0  # the same date, told more exactly
    return 0.95 if x.frame else 0.6 * (x.sort[0] != "#")


def _untyped(a: Reading, x: Slot, b: Reading, y: Slot) -> float:
    if not x.frame or x.sort[0] == "#" or y.sort[0] == "#":
        return 0
    ours, theirs = a.tokens[x.start : x.end], b.tokens[y.start : y.end]
    sorts = [{token.sort for token in side if token.sort and token.sort[0] != "@"} for side in (ours, theirs)]
    if sorts[0] and sorts[1] and sorts[0] != sorts[1]:
        return 0
    if any(bool(found & {"weekday", "month", "daytime"}) for found in sorts) and sorts[0] != sorts[1]:
        return 0
    alike = set(_PLACE_ROLES) if PLAIN in (x.sort, y.sort) else {*_PLACE_ROLES, "to", "with", "for"}
    if x.role != y.role and x.role and y.role and not {x.role, y.role} <= alike:
        return 0
    if not (x.frame <= y.frame or y.frame <= x.frame):
        return 0
    is_object = not x.role and a.verb >= 0 and a.tokens[a.verb].kind in CONTENT
    if is_object and PLAIN == x.sort == y.sort and ours[-1].term != theirs[-1].term and len(ours) + len(theirs) > 3:
        return 0  # with other head nouns, as in "short answers" and "metric units", they are different things
    if PLAIN not in (x.sort, y.sort):
        return 0.85 if len(x.frame) > 1 or _same_verb(a, b) else 0.7
    # Ordinary words are a value only where both claims are worded alike, and say more than a subject and a verb.
    stated = a.verb >= 0 and a.tokens[a.verb].kind == BE
    light = any(word.kind == LIGHT for word in a.words) and _same_verb(a, b)
    return 0.65 if len(x.frame) > 1 or stated or light else 0


def _same_verb(a: Reading, b: Reading) -> bool:
    return a.verb >= 0 and b.verb >= 0 and a.tokens[a.verb].term == b.tokens[b.verb].term


def _closeness(a: Reading, x: Slot, b: Reading, y: Slot) -> float:
    """How far two frames that are worded differently are about the same thing."""
    shared = x.frame & y.frame
    # To require two of something is to ask for at least two.
    incidental = INCIDENTAL | {"min"} if "requir" in x.frame | y.frame else INCIDENTAL
    ours, theirs = x.frame - shared - incidental, y.frame - shared - incidental
    if _longer_name(a, x.frame - shared, shared) or _longer_name(b, y.frame - shared, shared):
        return 0
    # A word on each side that the other lacks is how parallel facts differ: "read timeout", "write timeout".
    if (ours and theirs) or not shared or _contrast(a, x.frame - shared, b, y.frame - shared):
        return 0
    extra, reading, slot = (ours, a, x) if ours else (theirs, b, y)
    if not extra:
        return 0.85 if shared - INCIDENTAL or len(shared) > 1 else 0
    if len(shared) < 2 or len(extra) > min(2, len(shared) - 1):
        return 0
    for at, token in enumerate(reading.tokens):
        if RELATED.get(token.term, token.term) in extra and not slot.start <= at < slot.end:
            if token.kind != WORD or token.sort or (token.name and at) or token.term in SCOPES:
                return 0
            if at + 2 == reading.verb and at <= 1 and reading.tokens[at + 1].term in shared and _is_bare(a, b):
                return 0  # "refresh tokens" are not "tokens"
            if token.role in _SCOPE_ROLES or (token.role in _PLACE_ROLES and token.phrase != _phrase(reading, slot)):
                return 0
    return 0.7 if len(extra) == 1 else 0.6


def _longer_name(reading: Reading, extra: frozenset[str], shared: frozenset[str]) -> bool:
    """However slight a word is elsewhere, it counts in a name: New York is not York."""
    return any(
        first.text.istitle()
        and second.text.istitle()
        and first.end + 1 == second.at
        and terms & extra
        and terms & shared
        for first, second in pairwise(reading.words)
        if (terms := {first.term, second.term})
    )


def _is_bare(a: Reading, b: Reading) -> bool:
    return any(sum(token.kind == WORD for token in side.tokens[: side.verb]) == 1 for side in (a, b))


def _phrase(reading: Reading, slot: Slot) -> int:
    return reading.tokens[slot.start].phrase


def _contrast(a: Reading, ours: frozenset[str], b: Reading, theirs: frozenset[str]) -> bool:
    """Whether each subject has a word of its own in the same place: "the team limit", "the project limit"."""
    x, y = (
        [RELATED.get(token.term, token.term) for token in side.tokens[: max(side.verb, 0)] if token.kind == WORD]
        for side in (a, b)
    )
    return len(x) == len(y) and any(p in ours and q in theirs for p, q in zip(x, y, strict=True))
