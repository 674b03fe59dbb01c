"""A claim as it is understood: its terms, the role of each, and where its subject ends."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from strata.core.claims import english
from strata.core.claims.grammar import PARTICIPLES, STRONG, VERBS
from strata.core.claims.thesaurus import MANY
from strata.core.claims.tokens import (
    ARTICLE,
    BE,
    JOIN,
    LIGHT,
    MARK,
    MODAL,
    NOT,
    PAUSE,
    POST,
    PRONOUN,
    THAT,
    WORD,
    Token,
)
from strata.core.text.terms import stem

CONTENT = (WORD, LIGHT)
# A hand-written heading has no length limit, and some comparisons are quadratic in the length.
MAX_TOKENS = 160
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "−": "-", "‑": "-", "‐": "-", "²": "^2", "³": "^3", "\u200b": None})


def plain(text: str) -> str:
    """One spelling for characters that look alike."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))


def tokenize(text: str) -> list[Token]:
    """The tokens of a text that is already `plain`."""
    if not text.isascii() and re.search("[\u3041-\u9fff\uac00-\ud7a3]", text):
        from strata.core.claims import cjk

        return cjk.tokens(text)
    return english.tokens(text.lower() if text.isupper() and len(text) > 20 else text, 0, len(text))


def is_term(token: Token) -> bool:
    return token.kind == WORD or (token.kind != LIGHT and token.term in STRONG)


class Reading:
    """`verb` is the place of the main verb in `tokens`: what stands before it is the subject. It is -1 if unknown."""

    __slots__ = ("denials", "passive", "terms", "text", "tokens", "verb", "words")

    def __init__(self, text: str, tokens: list[Token]) -> None:
        self.text = text
        self.tokens = tokens
        self.terms = frozenset([token.term for token in tokens if is_term(token)])
        self.words = [token for token in tokens if token.kind in CONTENT]
        self.passive = _assign_roles(tokens)
        self.verb = _main_verb(tokens)
        denied: set[int] = set()
        for token in tokens:
            if token.kind == NOT:
                denied ^= {token.clause}
        self.denials = frozenset(denied)


@lru_cache(maxsize=256)
def read(claim: str) -> Reading:
    text = plain(claim)
    tokens = tokenize(text)
    reading = Reading(text, tokens[:MAX_TOKENS])
    reading.terms |= {token.term for token in tokens[MAX_TOKENS:]}
    return reading


def is_participle(token: Token) -> bool:
    return token.kind in CONTENT and (token.text.endswith("ed") or token.text in PARTICIPLES)


def _assign_roles(tokens: Sequence[Token]) -> int:
    """Number the phrases and clauses, and give each word its preposition. Return the place of a passive verb, or -1."""
    role, phrase, clause, passive = "", 0, 0, -1
    start, previous, after_be = 0, PAUSE, False
    for at, token in enumerate(tokens):
        kind = token.kind
        if kind == MARK:
            amount = any(then.numeric for then in tokens[at + 1 : at + 2])
            role = "agent" if token.term == "by" and passive >= 0 and not amount else token.term
            role = "" if role == "of" and amount else role  # "a timeout of 30 s" is "the timeout is 30 s"
            phrase, start = phrase + 1, at + 1
        elif kind == POST:
            for earlier in tokens[start:at]:
                earlier.role = token.term
            phrase, start = phrase + 1, at + 1
        elif kind in (BE, PAUSE, JOIN, THAT):
            role = token.term if kind == JOIN and token.term in ("if", "unless", "because", "then") else ""
            clause += kind == JOIN
            then = tokens[at + 1].text if at + 1 < len(tokens) else ""
            phrase, start = phrase + (not (kind == BE and then.endswith("ing"))), at + 1
        elif kind == PRONOUN and previous in CONTENT:
            role, phrase, start = "", phrase + 1, at
        elif after_be and passive < 0 and is_participle(token):
            passive = at
        after_be = kind == BE or token.term == "get" or (after_be and (kind == NOT or token.text.endswith("ly")))
        token.role, token.phrase, token.clause, previous = role, phrase, clause, kind
    return passive


def _main_verb(tokens: Sequence[Token]) -> int:
    start = _after_fronted(tokens)
    relative = False
    guess = end = -1
    for at in range(start, len(tokens)):
        token = tokens[at]
        if token.kind == POST and token.term == "subject":
            return at
        if token.kind in (BE, MODAL):
            if not (relative and any(later.kind == BE for later in tokens[at + 1 :])):
                return at
            relative = False
        elif token.kind == PRONOUN and at == start and at + 1 < len(tokens):
            return next((n for n in range(at + 1, len(tokens)) if tokens[n].kind != NOT), at)
        elif token.kind in (THAT, JOIN) or token.term in ("after", "before", "until"):
            if guess >= 0:
                break
            relative = token.kind == THAT
        elif guess < 0 and not relative and _looks_finite(tokens, at, start):
            guess = at
        elif end < 0 and at > start and token.term in (":", "|"):
            end = at
    if guess >= 0 or end >= 0:
        return guess if guess >= 0 else end
    first = next((at for at in range(start, len(tokens)) if tokens[at].kind != NOT), -1)
    if first >= 0 and _is_verb(tokens[first]) and not tokens[first].text.endswith("s"):
        return first
    return next((at for at in range(start + 1, len(tokens)) if _may_be_verb(tokens, at)), -1)


def _after_fronted(tokens: Sequence[Token]) -> int:
    """Where the main clause starts, in "On Fridays, the build runs twice"."""
    if tokens and tokens[0].kind in (MARK, JOIN):
        return next((at + 1 for at, token in enumerate(tokens) if token.term == ","), 0)
    return 0


def _is_verb(token: Token) -> bool:
    return token.kind in CONTENT and (stem(token.text) in VERBS or token.term in MANY)


def _looks_finite(tokens: Sequence[Token], at: int, start: int) -> bool:
    """A known verb that agrees with the word before it: "the job runs", "jobs run", but not "the test run"."""
    token = tokens[at]
    if token.kind not in CONTENT or token.text.endswith(("ing", "ion", "ment", "er")) or not _is_verb(token):
        return False
    then = tokens[at + 1] if at + 1 < len(tokens) else None
    if at == start or (at == start + 1 and tokens[start].kind == NOT):
        order = then is not None and (then.kind == ARTICLE or token.term in ("use", "prefer"))
        return order and not token.text.endswith("s")
    last = tokens[at - 1]
    if token.name or last.kind not in (*CONTENT, NOT):
        return False
    if last.kind == NOT or is_participle(token):
        return True
    if not token.text.endswith("s"):
        return last.text.endswith("s")
    # In "database backups run nightly" the plural is the subject, and the verb comes next.
    return not (then and not then.name and _is_verb(then) and not then.text.endswith("s") and token.term != "use")


def _may_be_verb(tokens: Sequence[Token], at: int) -> bool:
    token, last = tokens[at], tokens[at - 1]
    if token.kind not in CONTENT or token.name or token.sort or last.kind not in CONTENT or at + 1 == len(tokens):
        return False
    return token.text.endswith(("s", "ed")) or last.text.endswith("s")
