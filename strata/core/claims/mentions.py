"""Whether a sentence, or a stretch of it, states a claim."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from itertools import pairwise

from strata.core.claims.grammar import BELIEFS, DENIALS
from strata.core.claims.parsing import CONTENT, Reading, is_term, tokenize
from strata.core.claims.sameness import light_words_clash, roles_agree
from strata.core.claims.thesaurus import CHANGES, INCIDENTAL, NUMBERED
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
    stems,
)

# A sentence may leave out one term of a claim that has at least this many.
_PARTIAL_FROM = 4
_STOPS = (PAUSE, JOIN, THAT)
_ENDINGS = stems("stop quit cease")
_REMOVALS = stems("replace drop delete retire abandon deprecate decommission")
_DOUBTS = ("whether", "doubt", "doubted", "thought", "believed")
_DATES = ("#number", "#date", "month")


class Finder:
    """Claims by their rarest term, so that a sentence is compared with few of them."""

    def __init__(self, claims: Mapping[int, Reading]) -> None:
        self._claims = claims
        self._anchored: dict[str, list[int]] = {}
        counts = Counter(term for claim in claims.values() for term in claim.terms)
        for number, claim in claims.items():
            rarest = sorted(claim.terms, key=lambda term: (counts[term], term))
            # A claim that may go without its rarest term is filed under the next one too.
            spare = bool(rarest) and _may_lack(claim, frozenset(rarest[:1]))
            for term in rarest[: 1 + spare]:
                self._anchored.setdefault(term, []).append(number)

    def hits(self, text: str) -> dict[int, int]:
        """The claims that a sentence states, each with its offset."""
        sentence = tokenize(text)
        present = frozenset(_term_of(token) for token in sentence)
        near = {number for term in present for number in self._anchored.get(term, ())}
        return {n: at for n in near if (at := _find(self._claims[n], sentence, present)) is not None}


def _term_of(token: Token) -> str:
    """What a token can match in a claim. The "after" of "after 14 days" also stands for "14 days after"."""
    return token.term if is_term(token) else "after" if token.text.lower() == "after" else ""


def _find(claim: Reading, sentence: Sequence[Token], present: frozenset[str]) -> int | None:
    """Where in the sentence the claim is stated, as an offset in its text. `present` holds the sentence's terms."""
    missing = claim.terms - present
    if missing and not _may_lack(claim, missing):
        return None
    for start, end in _verbatim(claim, sentence):
        if _states(claim, sentence, start, end, partial=False, verbatim=True):
            return sentence[start].at
    # In "the football club plays football" the value is also a word of the subject, and must be there twice.
    value = claim.words[-1].term if claim.words else ""
    if value in claim.terms and 0 < _count(sentence, value) < _count(claim.words, value):
        return None
    wanted = claim.terms - missing
    for start, end in _windows(sentence, wanted):
        if _states(claim, sentence, start, end, partial=bool(missing), verbatim=False):
            return sentence[start].at
    return None


def _count(tokens: Sequence[Token], term: str) -> int:
    return sum(token.term == term for token in tokens)


def _verbatim(claim: Reading, sentence: Sequence[Token]) -> Iterator[tuple[int, int]]:
    own = [token.term for token in claim.tokens]
    while own and own[-1] in (",", "!"):
        own.pop()
    for start, token in enumerate(sentence):
        if own and token.term == own[0] and [t.term for t in sentence[start : start + len(own)]] == own:
            yield start, start + len(own)


def _may_lack(claim: Reading, missing: frozenset[str]) -> bool:
    """A sentence that keeps the subject and the figure assumes the claim, even without its last detail."""
    if len(missing) > 1 or len(claim.terms) < _PARTIAL_FROM or not any(word.sort for word in claim.words):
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
        if (term := _term_of(token)) in wanted:
            latest[term] = at
            if len(latest) == len(wanted) and (start := min(latest.values())) > previous:
                previous = start
                if at - start <= 4 * len(wanted) + 8:
                    yield start, at + 1


def _states(claim: Reading, sentence: Sequence[Token], start: int, end: int, *, partial: bool, verbatim: bool) -> bool:
    left, right = start, end
    while left and start - left < 12 and sentence[left - 1].kind not in _STOPS:
        left -= 1
    while right < len(sentence) and right - end < 12 and sentence[right].kind not in _STOPS:
        right += 1
    inside = sentence[start:end]
    extra = [token for token in inside if token.kind == WORD and token.term not in claim.terms]
    if not (verbatim or _fits(claim, inside, extra)) or _is_set_aside(claim, sentence, left, start, right):
        return False
    if _goes_on(claim, sentence[left:start], inside, sentence[end:right], partial):
        return False
    if _is_coincidence(claim, sentence, left, start, end, right) or _is_about_another(claim, sentence, start, end):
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
    if any(
        token.term in ("instead", "without", "before", "above", "below") and token.term not in claim.terms
        for token in inside
    ):
        return False
    if any(t.term in ("and", "or") and all(own.term != t.term for own in claim.tokens) for t in inside):
        return False
    joins = sum(token.kind == JOIN for token in inside) - sum(token.kind == JOIN for token in claim.tokens)
    verbs = sum(token.kind == BE for token in inside) - sum(token.kind == BE for token in claim.tokens)
    return not (extra and (joins > 0 or (verbs > 0 and claim.tokens[claim.verb].kind == BE)))


def _is_coincidence(claim: Reading, sentence: Sequence[Token], left: int, start: int, end: int, right: int) -> bool:
    """Whether a short claim's words merely meet here. The fewer they are, the more closely they must be followed."""
    for at in range(max(start, 1), end):
        last, token = sentence[at - 1], sentence[at]
        if token.sort == "#number" and last.kind == WORD and last.term not in claim.terms and last.term in NUMBERED:
            return True
    valued = any(word.sort or word.name for word in claim.words[1:])
    opener = sentence[left - 1].text.lower() if left else ""
    if not valued and opener in ("if", "unless") and all(token.kind != JOIN for token in claim.tokens):
        return True  # a condition assumes nothing
    if len(claim.terms) > (1 if valued else 2):
        return False
    near = sentence[max(left, start - 3) : min(right, end + 3)]
    wanted = {word.term for word in claim.words}
    places = [at for at, token in enumerate(near) if token.kind in CONTENT and token.term in wanted]
    if not places or {near[at].term for at in places} != wanted:
        return True
    return any(token.kind == WORD and token.term not in wanted for token in near[places[0] : places[-1]])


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
            if token.kind == NOT and any(t.term in BELIEFS - claim.terms for t in around[at + 1 : at + 4]):
                return True
    if start > left and sentence[start - 1].kind != ARTICLE and any(t.term in _ENDINGS for t in sentence[left:start]):
        return True
    reported = [*(lead if lead and lead[-1].kind == THAT else ()), *sentence[left:start]]
    if any(t.text.lower() in _DOUBTS and t.term not in claim.terms for t in reported):
        return all(token.kind != NOT for token in reported)
    if _is_left_behind(claim, clause) or _is_dated(claim, sentence, left, start):
        return True
    past = any(token.term == "was" for token in clause) and all(token.term != "was" for token in claim.tokens)
    later = sentence[start : right + 4]
    return past and any(token.term in ("until", "before") or token.text == "but" for token in later)


def _is_left_behind(claim: Reading, clause: Sequence[Token]) -> bool:
    """Whether the claim's value is what a clause changes from, or gets rid of."""
    values = {word.term for word in claim.words if word.sort or (word.name and word.at)}
    others = {token.term for token in clause if token.kind == WORD} - claim.terms
    for at, (last, token) in enumerate(pairwise(clause)):
        if token.term in values and last.term == "from" and (others & CHANGES or _leads_on(clause, at + 1)):
            return True
        if token.term in values and last.term in others & _REMOVALS:
            return True
        if last.term in values and token.text in ("->", "→"):
            return True
        if last.kind == BE and token.term in others & _REMOVALS and at and clause[at - 1].term in values:
            return True
    return False


def _leads_on(clause: Sequence[Token], at: int) -> bool:
    """Whether a value of the same sort follows, as in "from 25 MB to 100 MB"."""
    rest = clause[at + 1 : at + 3]
    return len(rest) == 2 and rest[0].term == "to" and rest[1].sort == clause[at].sort != ""


def _is_dated(claim: Reading, sentence: Sequence[Token], left: int, start: int) -> bool:
    """Whether the words before the claim put it in the past: "until 2024", "the old timeout"."""
    if start > left and sentence[start - 1].term in ("old", "former") and sentence[start - 1].term not in claim.terms:
        return True
    opening = sentence[:2] if left <= 3 else []
    ended = len(opening) == 2 and opening[0].term in ("until", "before") and opening[1].sort in _DATES
    return ended and any(token.term == "was" or token.text.endswith("ed") for token in sentence[2 : start + 4])


def _is_about_another(claim: Reading, sentence: Sequence[Token], start: int, end: int) -> bool:
    """Whether a noun of the claim has another word before it here: "write timeout" for "read timeout"."""
    kinds = {b.term: a.term for a, b in pairwise(claim.tokens[: max(claim.verb, 0)]) if a.kind == b.kind == WORD}
    for at in range(max(start, 1), end):
        last, token = sentence[at - 1], sentence[at]
        other = (last.kind == WORD and last.term not in INCIDENTAL) or last.term == "write"
        if token.term in kinds and other and not last.sort and last.term not in claim.terms:
            return all(near.term != kinds[token.term] for near in sentence[max(at - 3, 0) : at])
    return False


def _goes_on(
    claim: Reading, before: Sequence[Token], inside: Sequence[Token], after: Sequence[Token], partial: bool
) -> bool:
    """Whether the words next to the stretch make it a different claim: a longer name, another subject or value."""
    first, last = inside[0], inside[-1]
    if after and last.name and after[0].term not in claim.terms and (after[0].name or after[0].numeric):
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
