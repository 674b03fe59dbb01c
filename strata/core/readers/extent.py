"""Whether a supersession is of a whole record or of a part of it, from the words around it."""

from __future__ import annotations

import re
from enum import IntEnum

from strata.core.readers.prose import telling, word_set, words
from strata.core.readers.references import number_of
from strata.core.readers.vocabulary import PARTIAL

_PIECE = re.compile(r"\b(sections?|parts?|portions?|aspects?|paragraph|clause|point|item|bullet|rule)\b|§", re.I)
_LIMITED = re.compile(
    r"(?<!-)\b(only|except|regarding|insofar|with (respect|regard) to|as (regards|far as))\b|^[\s(]*for\b", re.I
)
_REST = re.compile(r"\b(the rest|the remainder|otherwise (stands|remains|unchanged|in force|valid))\b", re.I)
_SURVIVES = re.compile(
    r"\b(remains? (in (force|effect)|valid|accepted|binding)|still (stands?|holds?|appl(y|ies)|valid)"
    r"|stands? unchanged)\b",
    re.I,
)
# These say why, or why the file is kept, in words that elsewhere set a limit.
_NO_LIMIT = re.compile(
    r"\b(only )?for (\w+ ){0,2}?(reasons?|reference|history|context|purposes|record|details|rationale|simplicity"
    r"|consistency|clarity|posterity)\b( only\b)?|\b(historical|reference) only\b|\bno longer \w+"
    r"|\bthe rest of this (\w+ )?(describes|is (kept|histor\w+))",
    re.I,
)
# Words that may stand beside a verb while it is still about the whole record.
_WHOLE_RECORD = word_set("""
    accepted adopted adr adrs and approach approved been both but by choice completely decided decision decisions
    deprecated described design document draft earlier effectively entirely formally from full fully has hereby
    implemented in is it later made now obsolete of old on original our previous prior proposal proposed record
    rejected since status subsequently superceded superseded taken the then this was x
""")
# After a record's name these go on to say when or why. Any other word begins the name of a part.
_GOES_ON = word_set("""
    a after and as at because by completely due effective entirely following from fully in of on once outright per see
    since that the to upon via when which wholesale whose with
""")


class Limit(IntEnum):
    """How plainly the words confine a supersession to a part: "the cache of ADR-4" hints, "in part" states."""

    NONE = 0
    HINTED = 1
    STATED = 2


def says_more(text: str) -> bool:
    return any(word not in _WHOLE_RECORD and not word[0].isdigit() for word in words(text))


def narrowed_before(kind: str, lead: str, verb: str, gap: str) -> Limit:
    """By the words before the verb, and those between it and the other record's name."""
    if PARTIAL.search(f"{lead} {verb} {gap}"):
        return Limit.STATED
    about = gap if kind == "supersedes" else lead
    if _PIECE.search(about) or _LIMITED.search(about):
        return Limit.STATED
    # "Replaces the cache of ADR-4" is about a cache, and "the cache is superseded by ADR-9" too.
    return Limit(says_more(about))


def narrowed_after(kind: str, tail: str, title: str = "") -> Limit:
    """By the words after the other record's name. Its `title` may stand there, and may hold any word."""
    tail, numbered = tail.lstrip("`*_"), number_of(title)
    if named := words(numbered[2] if numbered else title):
        tail = re.sub(r"^\W*" + r"\W+".join(map(re.escape, named)) + r"\b", "", tail, flags=re.I)
    if re.match(r"[\s(]*(whole|wholly|entirely|fully|completely|in full|in its entirety)\b(?!,? (except|but))", tail):
        return Limit.NONE
    tail = _NO_LIMIT.sub("", tail)
    sentence = tail.split(". ")[0]
    aside = sentence.split("; ")[0]
    if PARTIAL.search(aside) or _LIMITED.search(aside) or _REST.search(tail) or _SURVIVES.search(sentence):
        return Limit.STATED
    if kind != "supersedes":
        return Limit.NONE
    if _PIECE.search(aside[:60]) or _SURVIVES.search(tail):
        return Limit.STATED
    attached = re.match(r" +(?!\d{4})(\w[^.,;:()—–]*)", aside)
    if attached and (says_more(attached[1]) or attached[1][0].isdigit()) and words(attached[1])[0] not in _GOES_ON:
        return Limit(2 * len(telling(attached[1]) & telling(title)) <= len(telling(attached[1])))
    return Limit(aside.startswith(("'s", "’s")))
