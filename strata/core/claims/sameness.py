"""Whether two claims with the same terms put them together in the same way."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from strata.core.claims.grammar import OPPOSED_ROLES
from strata.core.claims.parsing import Reading
from strata.core.claims.thesaurus import LIGHT_NOUNS, LIGHT_VERBS, SYMMETRIC
from strata.core.claims.tokens import ARTICLE, JOIN, LIGHT, MODAL, NOT, PAUSE, PRONOUN, WORD, Token

_ORDERING = ("before", "after", "instead", "without")
_FAMILIES = (frozenset(LIGHT_VERBS.values()), frozenset(LIGHT_NOUNS.values()))


def says_the_same(a: Reading, b: Reading) -> bool:
    return len(a.denials) == len(b.denials) and _denied(a, b) and same_structure(a, b)


def denies(a: Reading, b: Reading) -> bool:
    return abs(len(a.denials) - len(b.denials)) == 1 and same_structure(a, b)


def same_structure(a: Reading, b: Reading) -> bool:
    """Everything but negation."""
    if light_words_clash(a, b) or _loses_meaning(a, b) or _loses_meaning(b, a):
        return False
    if _asks(a) != _asks(b) or _modals_clash(a, b) or _names_clash(a, b) or _people_clash(a, b):
        return False
    return roles_agree(a, b) and not _compound_turned(a, b) and not _clauses_turned(a, b)


def _compound_turned(a: Reading, b: Reading) -> bool:
    """The last noun of a compound says what the thing is: a "user group" is no "group user"."""
    if len(a.tokens) != len(b.tokens):
        return False
    moved = [at for at, (x, y) in enumerate(zip(a.tokens, b.tokens, strict=True)) if x.term != y.term]
    if len(moved) != 2 or moved[1] != moved[0] + 1 or a.tokens[moved[0]].term != b.tokens[moved[1]].term:
        return False
    pair = [a.tokens[at] for at in moved]
    free = any(t.sort or t.text.endswith("ly") or t.term in ("max", "min", "default") for t in pair)
    return all(token.kind == WORD for token in pair) and not free


def _clauses_turned(a: Reading, b: Reading) -> bool:
    """Whether a clause has its sides swapped, which words that recur in the other clause would hide."""
    if not (a.tokens and b.tokens and a.tokens[-1].clause and b.tokens[-1].clause):
        return False
    ours, theirs = (
        [[w.term for w in words] for _, words in groupby(side.words, lambda word: word.clause)] for side in (a, b)
    )
    return a.passive == b.passive == -1 and any(len(x) > 2 and x not in theirs and x[::-1] in theirs for x in ours)


def _asks(reading: Reading) -> bool:
    """An answer does not repeat its question."""
    return reading.text.rstrip().endswith("?")


def _people_clash(a: Reading, b: Reading) -> bool:
    people = {side.tokens[0].text.lower() for side in (a, b) if side.tokens and side.tokens[0].kind == PRONOUN}
    return len(people - {"it", "there"}) > 1 and not people <= {"we", "i", "you"}


def roles_agree(a: Reading, b: Reading) -> bool:
    """Whether the terms that two claims share stand in the same relations."""
    if _clauses_clash(a, b):
        return False
    if a.terms & SYMMETRIC and not any(t.kind == JOIN or t.role in _ORDERING for t in (*a.tokens, *b.tokens)):
        return True
    ours, theirs = _active(a), _active(b)
    return not (_roles_swapped(ours, theirs) or _sides_swapped(ours, theirs) or _neighbours_swapped(a, b))


def light_words_clash(a: Reading, b: Reading) -> bool:
    ours = {word.term for word in a.words if word.kind == LIGHT}
    theirs = {word.term for word in b.words if word.kind == LIGHT}
    if ours == theirs:
        return False
    if "host" in ours ^ theirs and (ours ^ theirs) & {"keep", "run"}:
        return False  # what is hosted somewhere both lives and runs there
    return any((ours - theirs) & family and (theirs - ours) & family for family in _FAMILIES)


def _loses_meaning(a: Reading, b: Reading) -> bool:
    """Whether a light word that only `a` has counts in full: "the write timeout" is more than "the timeout"."""
    theirs = {word.term for word in b.words}
    for at, token in enumerate(a.tokens):
        if token.kind != LIGHT or token.term in theirs or token.sort:
            continue
        if token.term in _FAMILIES[1]:
            if not any(near.kind == WORD for near in a.tokens[max(at - 1, 0) : at + 3] if near.clause == token.clause):
                return True
            if token.term == "date" and not (at and a.tokens[at - 1].kind == WORD):
                return True
            continue
        word, after_article = token.text.lower(), at > 0 and a.tokens[at - 1].kind == ARTICLE
        if token.term in ("write", "build", "host") and at != a.passive:
            return True
        if word == "live" and (at != a.verb or after_article):
            return True
        if word == "last" and at != a.verb:
            return True
        if after_article and (at + 1 == a.verb or token.term == "run"):
            return True
        if token.term in ("have", "use") and _classifies(b) and not _classifies(a):
            return True
    return False


def _classifies(reading: Reading) -> bool:
    """ "Redis is a cache" says what Redis is, not what it has or uses."""
    return [token.term for token in reading.tokens[reading.verb : reading.verb + 2]] == ["is", "a"]


def _modals_clash(a: Reading, b: Reading) -> bool:
    if a.denials and b.denials:
        return False  # "must not" and "may not" both forbid
    ours, theirs = ({token.term for token in side.tokens if token.kind == MODAL} - {"will"} for side in (a, b))
    # A rule is stated with or without "must", but what merely may be so is not claimed to be so.
    return ours != theirs and (bool(ours and theirs) or "may" in ours | theirs)


def _names_clash(a: Reading, b: Reading) -> bool:
    """Names do not inflect: Robert is not Roberts."""
    ours, theirs = (
        {w.term: w.text for w in side.tokens[1:] if w.name and not w.sort and w.text.istitle() and w.text.isascii()}
        for side in (a, b)
    )
    clashes = [(text, theirs[term]) for term, text in ours.items() if theirs.get(term, text) != text]
    titled = any(all(word.name or word.sort for word in side.words) for side in (a, b))
    return not titled and any(x[:3] == y[:3] and abs(len(x) - len(y)) < 3 for x, y in clashes)


def _clauses(reading: Reading) -> dict[int, set[str]]:
    clauses: dict[int, set[str]] = {}
    for word in reading.words:
        if word.kind == WORD:
            clauses.setdefault(word.clause, set()).add(word.term)
    return clauses


def _clauses_clash(a: Reading, b: Reading) -> bool:
    """ "Reads take 5 ms and writes take 9 ms" must keep each figure with its subject."""
    if not (a.tokens and b.tokens and a.tokens[-1].clause and b.tokens[-1].clause):
        return False
    shared = a.terms & b.terms
    ours, theirs = (sorted(sorted(terms & shared) for terms in _clauses(side).values()) for side in (a, b))
    whole = len(ours) == len(theirs) > 1 and all(len(terms) > 1 for terms in (*ours, *theirs))
    return whole and ours != theirs and not any(_is_list(side) for side in (a, b))


def _is_list(reading: Reading) -> bool:
    """Whether "and" joins two items and not two statements."""
    values = {word.clause for word in reading.words if word.numeric}
    later = [token for token in reading.tokens if token.clause]
    return len(values) < 2 and len({token.phrase for token in later}) == 1 and len(later) < 4


def _denied(a: Reading, b: Reading) -> bool:
    """Whether the same part is denied in both."""
    if not a.denials or not (a.tokens[-1].clause and b.tokens[-1].clause):
        return True
    ours, theirs = (_after_denials(side) for side in (a, b))
    return ours == theirs or _is_list(a)


def _after_denials(reading: Reading) -> set[str]:
    found, waiting = set(), False
    for token in reading.tokens:
        if waiting and token.kind == WORD:
            found.add(token.term)
        waiting = token.kind == NOT or (waiting and token.kind != WORD)
    return found


Placed = tuple[str, str, int]  # term, role, phrase


def _active(reading: Reading) -> list[Placed]:
    """The words in the order of the active voice: "B is called by A" becomes "A calls B"."""
    words = reading.words
    agent = [word for word in words if word.role == "agent"]
    if not agent:
        return [(word.term, word.role, word.phrase) for word in words]
    verb = reading.tokens[reading.passive]
    patient = [word for word in words if word.at < verb.at and not word.role and word.clause == verb.clause]
    moved = [*agent, verb, *patient]
    return [(word.term, "", -1) for word in moved] + [(w.term, w.role, w.phrase) for w in words if w not in moved]


def _once(words: Sequence[Placed]) -> dict[str, tuple[int, str, int]]:
    """The words that occur once, since only those can be followed from one claim to the other."""
    places: dict[str, tuple[int, str, int]] = {}
    repeated = set()
    for at, (term, role, phrase) in enumerate(words):
        if term in places:
            repeated.add(term)
        places[term] = (at, role, phrase)
    return {term: place for term, place in places.items() if term not in repeated}


def _roles_swapped(a: Sequence[Placed], b: Sequence[Placed]) -> bool:
    ours, theirs = _once(a), _once(b)
    moves = {(ours[term][1], theirs[term][1]) for term in ours.keys() & theirs.keys() if not _is_light(term)}
    spans = {(ours[term][1], theirs[term][1]) for term in ours.keys() & theirs.keys() if _is_duration(term)}
    if spans & {("in", "for"), ("for", "in")}:
        return True  # "in five minutes" is when, and "for five minutes" is how long
    return any(x != y and ((y, x) in moves or (x, y) in OPPOSED_ROLES) for x, y in moves)


def _is_duration(term: str) -> bool:
    return term[:1].isdigit() and term.endswith(("s", "mo"))


def _is_light(term: str) -> bool:
    return term in ("use", "keep", "run")


def _sides_swapped(a: Sequence[Placed], b: Sequence[Placed]) -> bool:
    """Three words of one phrase in the opposite order: what stood before the verb now stands after it."""
    theirs = _once(b)
    groups: dict[tuple[int, int], list[int]] = {}
    for term, (_, _, phrase) in _once(a).items():
        if term in theirs:
            groups.setdefault((phrase, theirs[term][2]), []).append(theirs[term][0])
    return any(max(at[:n]) > at[n] > min(at[n + 1 :]) for at in groups.values() for n in range(1, len(at) - 1))


def _neighbours_swapped(a: Reading, b: Reading) -> bool:
    """Two words that trade places in otherwise equal sentences: "the admin user is root", "the root user is admin"."""
    if len(a.words) != len(b.words):
        return False
    moved: list[tuple[Token, Token]] = [(x, y) for x, y in zip(a.words, b.words, strict=True) if x.term != y.term]
    if len(moved) != 2 or moved[0][0].term != moved[1][1].term or moved[0][1].term != moved[1][0].term:
        return False
    first, second = moved[0][0], moved[1][0]
    between = a.words[a.words.index(first) + 1 : a.words.index(second)]
    if not between or any(x.role != y.role for x, y in moved):
        return False
    listed = any(token.kind in (JOIN, PAUSE) and first.at < token.at < second.at for token in a.tokens)
    return not listed or (first.numeric and second.numeric and any(not word.numeric for word in between))
