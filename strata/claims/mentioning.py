"""Whether a sentence, or a stretch of it, states a claim."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import copy

from strata.claims.grammar import BELIEFS, DENIALS
from strata.claims.reading import CONTENT, Reading, is_term
from strata.claims.sameness import light_words_clash, roles_agree
from strata.claims.thesaurus import CHANGES, INCIDENTAL
from strata.claims.tokens import (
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
    stems,
)

# A sentence may leave out one term of a claim that has at least this many.
PARTIAL_FROM = 4
_STOPS = (PAUSE, JOIN, THAT)
_ENDINGS = stems("stop quit cease")


def term_of(token: Token) -> str:
    """What a token can match in a claim. The "after" of "after 14 days" also stands for "14 days after"."""
    return token.term if is_term(token) else "after" if token.text.lower() == "after" else ""


def find(claim: Reading, sentence: Sequence[Token], present: frozenset[str]) -> int | None:
    """Where in the sentence the claim is stated, as an offset in its text. `present` holds the sentence's terms."""
    missing = claim.terms - present
    if missing and not _may_lack(claim, missing):
        return None
    wanted = claim.terms - missing
    for start, end in _windows(sentence, wanted):
        if _states(claim, sentence, start, end, bool(missing)):
            return sentence[start].at
    return None


def _may_lack(claim: Reading, missing: frozenset[str]) -> bool:
    """A sentence that keeps the subject and the figure assumes the claim, even without its last detail."""
    if len(missing) > 1 or len(claim.terms) < PARTIAL_FROM or not any(word.sort for word in claim.words):
        return False
    at, token = next(((at, t) for at, t in enumerate(claim.tokens) if t.term in missing), (0, claim.tokens[0]))
    if token.sort or (token.name and at) or token.term in ("min", "only"):
        return False
    return (token.term in INCIDENTAL and token.kind == WORD) or (at > claim.verb >= 0 and token.role == "after")


def _windows(sentence: Sequence[Token], wanted: frozenset[str]) -> Iterator[tuple[int, int]]:
    """Each shortest stretch that holds every wanted term."""
    latest: dict[str, int] = {}
    previous = -1
    for at, token in enumerate(sentence):
        if (term := term_of(token)) in wanted:
            latest[term] = at
            if len(latest) == len(wanted) and (start := min(latest.values())) > previous:
                previous = start
                if at - start <= 4 * len(wanted) + 8:
                    yield start, at + 1


def _states(claim: Reading, sentence: Sequence[Token], start: int, end: int, partial: bool) -> bool:
    left, right = start, end
    while left and start - left < 12 and sentence[left - 1].kind not in _STOPS:
        left -= 1
    while right < len(sentence) and right - end < 12 and sentence[right].kind not in _STOPS:
        right += 1
    inside = sentence[start:end]
    extra = [token for token in inside if token.kind == WORD and token.term not in claim.terms]
    if not _fits(claim, inside, extra) or _is_set_aside(claim, sentence, left, start, right):
        return False
    if _goes_on(claim, sentence[left:start], inside, sentence[end:right], partial):
        return False
    # Take in the small words at the edges, which carry the first word's role and any denial.
    while start > left and sentence[start - 1].kind in (ARTICLE, MARK, NOT, MODAL, BE, LIGHT, PRONOUN):
        start -= 1
    while end < right and sentence[end].kind in (POST, NOT, LIGHT, BE):
        end += 1
    if start < end and sentence[start].kind == MARK and claim.tokens[0].kind != MARK:
        if sentence[start].term in ("instead", "without"):
            return False
        start += sentence[start].term not in ("from", "to")
    stretch = Reading("", [copy(token) for token in sentence[start:end]])
    if len(stretch.denials) != len(claim.denials):
        return False
    return not light_words_clash(claim, stretch) and roles_agree(claim, stretch)


def _fits(claim: Reading, inside: Sequence[Token], extra: Sequence[Token]) -> bool:
    """Whether the words between the claim's own leave it one statement, with its own value."""
    wide = sum(not token.text.isascii() and len(token.text) == 1 for token in extra)
    if len(extra) - wide / 2 > max(2, len(claim.terms) // 2):
        return False
    sorts = {word.sort for word in claim.words if word.sort}
    named = any(word.name for word in claim.words[1:])
    if any(token.sort in sorts or (named and token.name) for token in extra):
        return False
    if any(token.term in ("instead", "without", "before") and token.term not in claim.terms for token in inside):
        return False
    joins = sum(token.kind == JOIN for token in inside) - sum(token.kind == JOIN for token in claim.tokens)
    verbs = sum(token.kind == BE for token in inside) - sum(token.kind == BE for token in claim.tokens)
    return not (extra and (joins > 0 or (verbs > 0 and claim.tokens[claim.verb].kind == BE)))


def _is_set_aside(claim: Reading, sentence: Sequence[Token], left: int, start: int, right: int) -> bool:
    """Whether the sentence reports the claim as wrong or as past."""
    clause = sentence[left:right]
    lead = sentence[max(0, left - 6) : left] if left and sentence[left - 1].kind != JOIN else []
    if lead and lead[-1].term == ",":
        lead = lead[-2:]
    tail = sentence[right : right + 6] if right < len(sentence) and sentence[right].term in ("(", "—", "that") else []
    if any(token.term in DENIALS and token.term not in claim.terms for token in (*lead, *clause, *tail)):
        return True
    for around in ([*lead, *sentence[left:start]], sentence[start : right + len(tail)][-5:]):
        for at, token in enumerate(around):
            if token.kind == NOT and any(t.term in BELIEFS - claim.terms for t in around[at + 1 : at + 3]):
                return True
    if start > left and sentence[start - 1].kind != ARTICLE and any(t.term in _ENDINGS for t in sentence[left:start]):
        return True
    if any(token.term in CHANGES and token.term not in claim.terms for token in clause):
        values = {word.term for word in claim.words if word.sort or word.name}
        pairs = zip(clause, clause[1:], strict=False)
        if any(a.term == "from" and b.term in values for a, b in pairs):
            return True
    past = any(token.term == "was" for token in clause) and all(token.term != "was" for token in claim.tokens)
    later = sentence[start : right + 4]
    return past and any(token.term in ("until", "before") or token.text == "but" for token in later)


def _goes_on(
    claim: Reading, before: Sequence[Token], inside: Sequence[Token], after: Sequence[Token], partial: bool
) -> bool:
    """Whether the words next to the stretch make it a different claim: a longer name, another subject or value."""
    first, last = inside[0], inside[-1]
    if after and after[0].kind == WORD and after[0].term not in claim.terms and last.name:
        if after[0].name or after[0].numeric:
            return True
    if before and before[-1].name and first.name and before[-1].at and before[-1].term not in claim.terms:
        return True
    if not partial:
        return False
    if any(token.kind == WORD and token.term not in claim.terms and token.term not in INCIDENTAL for token in inside):
        return True
    near = [token for token in after[:3] if token.kind != ARTICLE]
    replaced = bool(near) and (near[0].term in ("after", "before") or (last.kind == MARK and near[0].kind in CONTENT))
    return replaced or (bool(before) and before[-1].kind == WORD and before[-1].term not in BELIEFS)
