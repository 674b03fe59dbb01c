"""The ways to take a claim apart into what it is about (the frame) and what it says of that (the value)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from strata.core.claims.parsing import CONTENT, Reading, is_participle, is_term
from strata.core.claims.thesaurus import (
    ATTRIBUTES,
    CARRYING,
    CHANGES,
    DUTIES,
    MANY,
    MANY_WITH,
    NUMBERED,
    RELATED,
    SINGLE_DOER,
)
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

NAME, PLAIN, VERBATIM = "name", "plain", "verbatim"
_SCOPE_ROLES = ("in", "for", "on", "at", "during", "if", "across", "per", "of")
_CHOICES = ("use", "prefer", "choos", "adopt")
_VERSION_ROLES = ("requir", "min", "max", "use", "pin", "default", "target", "baselin", "latest", "recommend")
_MAX_PLAIN = 3
_MAX_SLOTS = 24


class Slot(NamedTuple):
    """`sort` is a token's sort, or NAME, PLAIN or VERBATIM. `role` is `agent` when the value is who does it."""

    frame: frozenset[str]
    value: tuple[str, ...]
    sort: str
    role: str
    start: int
    end: int


def slots(reading: Reading) -> list[Slot]:
    tokens = reading.tokens
    if _is_trial(reading):
        return []
    terms = _frame_terms(reading)
    found: dict[tuple[int, int], Slot] = {}
    for start, end, sort, role in _spans(reading):
        if (start, end) not in found and len(found) < _MAX_SLOTS and tokens[start].role != "instead":
            frame = frozenset(terms[:start] + terms[end:]) - {""} or _light_frame(tokens, start, end)
            value = tuple([token.term for token in tokens[start:end] if token.kind in CONTENT])
            found[start, end] = Slot(frame, value, sort, role, start, end)
    measures = [at for at, token in enumerate(tokens) if terms[at] and (token.measured or token.sort == "weekday")]
    if len(measures) > 1 and not tokens[-1].clause and not _is_past(reading):
        frame = frozenset(term for at, term in enumerate(terms) if term and at not in measures)
        sort = "+".join(sorted(tokens[at].sort for at in measures))
        value = tuple(sorted(tokens[at].term for at in measures))
        found[-1, -1] = Slot(frame, value, sort, "", measures[0], measures[-1] + 1)
    return list(found.values())


def _light_frame(tokens: Sequence[Token], start: int, end: int) -> frozenset[str]:
    """A purpose counts however slight its word is: "use moment for dates"."""
    return frozenset(t.term for t in (*tokens[:start], *tokens[end:]) if t.kind == LIGHT and t.role == "for")


def _is_trial(reading: Reading) -> bool:
    """That one value was tried, or did not help, says nothing against trying another."""
    opening = [word.text.lower() for word in reading.words[:1]]
    gerund = bool(reading.denials) and len(reading.tokens) > 1 and reading.tokens[1].kind == ARTICLE
    return any(word in ("tried", "attempted") or (gerund and word.endswith("ing")) for word in opening)


def _is_past(reading: Reading) -> bool:
    """Whether a claim tells what someone did. Another amount on another day is then another occasion."""
    verb = _lexical_verb(reading)
    if verb is None or reading.passive >= 0 or verb.text.lower() in ("run", "set"):
        return False
    return is_participle(verb) and verb.term not in CHANGES


def _frame_terms(reading: Reading) -> list[str]:
    """The term of each token, or nothing. "Raised from 5 to 9" and "9 instead of 5" are both about the 9 alone."""
    tokens = reading.tokens
    terms = [RELATED.get(t.term, t.term) if is_term(t) and t.role != "instead" else "" for t in tokens]
    verb = _lexical_verb(reading)
    if verb and verb.term in CHANGES and any(token.role == "to" for token in tokens):
        return ["" if t is verb or t.role == "from" else term for t, term in zip(tokens, terms, strict=True)]
    return terms


def _lexical_verb(reading: Reading) -> Token | None:
    """The word that says what the subject does or is: "stored" in "will be stored"."""
    if reading.verb < 0:
        return None
    rest = reading.tokens[reading.verb :]
    if rest[0].kind == POST:
        return next((token for token in reversed(rest) if token.kind in CONTENT), None)  # the verb comes last
    for at, token in enumerate(rest):
        if token.kind in CONTENT and not (token.term == "have" and rest[at + 1 :] and _is_perfect(rest[at + 1])):
            return token
    return None


def _is_perfect(token: Token) -> bool:
    return token.kind == BE or is_participle(token)


def _spans(reading: Reading) -> Iterator[tuple[int, int, str, str]]:
    tokens, main = reading.tokens, reading.verb
    verb = _lexical_verb(reading)
    many = verb is not None and _has_many_objects(reading, verb)
    changed = verb is not None and verb.term in CHANGES and any(token.role == "to" for token in tokens)
    for at, token in enumerate(tokens):
        typed = token.sort and token.kind == WORD and not (changed and token.role == "from")
        if typed and _is_typed_value(reading, at, many):
            yield at, at + 1, token.sort, token.role
    if reading.denials:
        return  # that it is not one thing leaves room for it not to be another
    if _gives_one_of_several(reading):
        return
    yield from _means(reading, verb)
    if main < 0:
        last = max((at for at, token in enumerate(tokens) if token.kind == WORD), default=0)
        if last > 1 and tokens[last].name:
            yield last, last + 1, NAME, tokens[last].role
        return
    if verb is not None:
        yield from _subject_as_value(reading, verb)
    for start in range(main + 1, len(tokens)):
        token = tokens[start]
        if token.kind in (JOIN, THAT):
            break
        if token.kind not in CONTENT or token.numeric or (changed and token.role == "from"):
            continue
        if _is_ordered(reading, start, verb):
            continue
        if many:
            spans = [(end, NAME) for end in _name_ends(tokens, start) if _is_channel(reading, start, end, verb)]
        elif token.name:
            spans = [(end, NAME) for end in _name_ends(tokens, start)]
            spans += [(end, PLAIN) for end in _plain_ends(reading, start, verb) if not tokens[end - 1].name]
        else:
            spans = [(end, PLAIN) for end in _plain_ends(reading, start, verb)]
        for end, sort in spans:
            if not _qualifies(reading, start, end, sort, verb):
                yield start, end, sort, token.role


def _gives_one_of_several(reading: Reading) -> bool:
    """ "There is a leak in X", "themes may be written in X" and "example: X" all leave room for a Y."""
    tokens = reading.tokens
    opening = tokens[0].text.lower() if tokens else ""
    return opening in ("there", "example", "e.g") or (reading.verb >= 0 and tokens[reading.verb].term == "may")


def _means(reading: Reading, verb: Token | None) -> Iterator[tuple[int, int, str, str]]:
    """A job is done with one tool at a time, wherever the sentence puts it: "type checking with X is enforced"."""
    tokens = reading.tokens
    if _is_past(reading) or (verb is not None and (verb.term, "with") in MANY_WITH):
        return
    for at in range(3, len(tokens)):
        job, mark, tool = tokens[at - 2 : at + 1]
        stands_alone = (
            tool.kind == WORD and not tool.numeric and all(t.kind in (BE, MODAL) for t in tokens[at + 1 :][:1])
        )
        is_job = reading.verb <= 0 or (at < reading.verb and job.text.endswith("ing"))
        if mark.term == "with" and stands_alone and is_job and job.kind == WORD and (job.term, "with") not in MANY_WITH:
            yield at, at + 1, NAME if tool.name else PLAIN, "with"


def _is_ordered(reading: Reading, start: int, verb: Token | None) -> bool:
    """To be told to run or update one thing leaves room for another, unless the order says what that is for."""
    tokens = reading.tokens
    if verb is not tokens[0] or start != 1 or verb.term in _CHOICES:
        return False
    return not any(token.term in ("to", "for") for token in tokens[2:3])


def _has_many_objects(reading: Reading, verb: Token) -> bool:
    tokens = reading.tokens
    rest = tokens[tokens.index(verb) + 1 :]
    if any(token.term == "than" or (token.kind == MARK and (verb.term, token.term) in MANY_WITH) for token in rest[:2]):
        return True
    if reading.passive >= 0 and tokens[reading.passive] is verb:
        by = any(token.role == "agent" for token in rest)
        return by and verb.term in ("use", "call", "import", "need", "requir", "affect")
    # In "came under the control of X" the definite noun names one attribute, so this is no episode among many.
    if any(a.term == "the" and c.term == "of" for a, c in zip(rest[:2], rest[2:4], strict=False)):
        return verb.term in MANY
    if verb.term in MANY or verb.term == "write":
        return not ((verb.name and verb is not tokens[0]) or (tokens[reading.verb].kind == BE and not rest))
    # What someone did, or is doing, is an episode: the next one does not replace it.
    episode = (is_participle(verb) and verb.text not in ("run", "set") and reading.passive < 0) or (
        verb.text.endswith("ing") and verb.kind == WORD and not verb.name and bool(rest)
    )
    return episode and verb.kind == WORD and verb.term not in (*CHANGES, "choos", "adopt")


def _is_channel(reading: Reading, start: int, end: int, verb: Token | None) -> bool:
    """Even a verb with many objects has one way for each: "we send alerts to X", "ask X for access"."""
    tokens = reading.tokens
    if verb is None or not tokens[start].name or is_participle(verb) or verb.text.endswith("ing"):
        return False
    objects = [t for t in tokens[tokens.index(verb) + 1 : start] if t.kind in CONTENT]
    if tokens[start].role in ("to", "with", "from", "in", "on"):
        return verb.term in CARRYING and bool(objects) and not any(t.name or t.role for t in objects)
    return verb.term in CARRYING and not objects and end + 1 < len(tokens) and tokens[end].term == "for"


def _is_typed_value(reading: Reading, at: int, many: bool) -> bool:
    tokens, main = reading.tokens, reading.verb
    token = tokens[at]
    last = tokens[at - 1] if at else None
    if token.measured:
        return True
    if token.numeric:
        label = last is not None and last.kind in CONTENT and last.term not in ("max", "min")
        label = label and not (last is _lexical_verb(reading) and (at - 1 == main or tokens[main].kind != BE))
        trailing = [later for later in tokens[at + 1 :] if later.kind == WORD]
        if main < 0 and last is not None and last.term in NUMBERED:
            return False
        if label and at < main and _is_required_version(reading, at):
            return True
        if at < main or (main < 0 and label and (len(trailing) > 1 or any(t.numeric or t.role for t in trailing))):
            return token.sort == "#number" and not label and not token.role and at + 1 < main
        scoped = token.role in _SCOPE_ROLES and any(t.numeric and t.role != token.role for t in tokens[main + 1 : at])
        if label and many and last is not None:
            return (last.kind == LIGHT and not last.role) or _requires(reading)
        return not scoped and (not many or token.sort == "#number") and not _is_label_of_measure(reading, at)
    if at <= main or not at or reading.denials:
        return False
    if token.sort in ("weekday", "month", "daytime", "zone"):
        return not many
    if _gives_one_of_several(reading) or _is_ordered(reading, at, _lexical_verb(reading)):
        return False
    return (not many or _requires(reading)) and not _qualifies(reading, at, at + 1, NAME, _lexical_verb(reading))


def _requires(reading: Reading) -> bool:
    verb = _lexical_verb(reading)
    return verb is not None and (verb.term == "requir" or "min" in reading.terms)


def _is_required_version(reading: Reading, at: int) -> bool:
    """In "Node 18 is required" the figure is the value. In "Bug 18 is fixed" it says which thing is meant."""
    tokens, verb = reading.tokens, _lexical_verb(reading)
    if tokens[reading.verb].kind != BE or verb is None or reading.denials:
        return False
    is_product = tokens[at - 1].name and all(
        token.term in ("min", "version") for token in tokens[at + 1 : reading.verb]
    )
    return is_product and verb.term in _VERSION_ROLES and tokens[at - 1].term not in NUMBERED


def _is_label_of_measure(reading: Reading, at: int) -> bool:
    """In "restart node 7 after 5 minutes" the value is the minutes."""
    tokens = reading.tokens
    label = at > 0 and at - 1 != reading.verb and tokens[at - 1].kind == WORD and tokens[at - 1].term != "max"
    return label and tokens[at - 1].term != "port" and any(t.measured and t.role != "per" for t in tokens)


def _subject_as_value(reading: Reading, verb: Token) -> Iterator[tuple[int, int, str, str]]:
    """ "Redis is the cache", "Dana owns billing" and "Redis is used for caching" lead with their value."""
    tokens, main = reading.tokens, reading.verb
    start = 1 if tokens[0].kind == ARTICLE else 0
    subject, rest = tokens[start:main], tokens[main + 1 :]
    if not (0 < len(subject) <= 4 and rest and all(token.kind in CONTENT for token in subject)):
        return
    named = all(token.name or token.sort for token in subject) and not subject[0].numeric
    sort = (subject[0].sort if len(subject) == 1 else "") or NAME
    if tokens[main].kind == BE and not (verb.text.lower() == "own" and verb is rest[0]):
        used = verb.term == "use" and len(rest) > 2 and rest[1].term in ("for", "as", "to")
        if named and (used or (rest[0].term == "the" and not any(token.numeric for token in rest))):
            yield start, main, sort, ""
    elif verb.term in SINGLE_DOER:
        yield start, main, NAME, "agent"
    elif verb.term in DUTIES and sort != NAME and named:
        yield start, main, NAME, "agent"  # a product that does a job here, and not one that is able to


def _name_ends(tokens: Sequence[Token], start: int) -> Iterator[int]:
    """A name runs over capitals and the small words between them: "Ruby on Rails"."""
    last = tokens[start - 1]
    if last.name and last.kind in CONTENT and start > 1:
        return
    end = start + 1
    while end < len(tokens) and tokens[end].name:
        end += 1
    yield end
    if end < len(tokens) and tokens[end].kind in CONTENT and not tokens[end].measured:
        yield end + 1
    rest = tokens[end:]
    if rest and len(rest) < 10 and (rest[-1].name or rest[-1].text.istitle()):
        small = [token for token in rest if not (token.name or token.text.istitle())]
        linking = all(t.term not in ("in", "for", "on", "at", "from", "with") or len(rest) > 2 for t in small)
        if linking and sum(token.kind in CONTENT for token in small) <= 1 and _is_one_name(small):
            yield len(tokens)


def _is_one_name(small: Sequence[Token]) -> bool:
    return all(t.kind in (MARK, ARTICLE, PAUSE, POST) or t.term == "and" or len(t.text) < 4 for t in small)


def _plain_ends(reading: Reading, start: int, verb: Token | None) -> Iterator[int]:
    """A short run of ordinary words, where the sentence leads one to expect a value."""
    tokens, main = reading.tokens, reading.verb
    lead = start - 1 - (tokens[start - 1].kind == ARTICLE)
    opener = tokens[lead]
    if lead < main or (opener.kind in (*CONTENT, MODAL, NOT, PRONOUN) and opener is not verb):
        return
    end = start
    while end < len(tokens) and tokens[end].kind in CONTENT and not tokens[end].numeric:
        end += 1
    wide = not tokens[start].text.isascii() and len(tokens[start].text) == 1
    if end - start > (6 if wide else _MAX_PLAIN) or any(t.kind in (JOIN, THAT) for t in tokens[end : end + 1]):
        return
    if tokens[start] is verb:
        # "The log level is debug" gives a value; "the build is slow" is one remark among many.
        subject = tokens[:main]
        attribute = any(t.term in ATTRIBUTES or t.sort == "@id" for t in subject) or (
            subject and (subject[0].term == "the" or wide or tokens[main].kind == POST) and _has_owner(subject)
        )
        if not attribute or tokens[start - 1].term == "a" or any(t.kind in CONTENT for t in tokens[end:]):
            return
        if is_participle(verb):
            return
    elif _names_an_occasion(reading, start, verb):
        return
    elif opener is verb and verb.term not in _CHOICES and tokens[end - 1].term not in ATTRIBUTES:
        return  # an object: "CI runs the linter" leaves room for "CI runs the tests"
    elif opener.term == "to" and tokens[start - 1].kind != ARTICLE and end - start > 1 and not _leads_to_value(verb):
        return  # an infinitive
    yield end
    if end - start > 1 and tokens[end - 1].term in ATTRIBUTES:
        yield end - 1


def _names_an_occasion(reading: Reading, start: int, verb: Token | None) -> bool:
    """What happens "on deploy" or "before merge" may happen at other times too, unless a period counts from it."""
    role = reading.tokens[start].role
    if role in ("before", "after"):
        return not any(token.measured for token in reading.tokens[:start])
    return role == "on" and verb is not None and verb.kind == WORD and reading.tokens[start - 1].kind == MARK


def _leads_to_value(verb: Token | None) -> bool:
    return verb is None or verb.kind != WORD or verb.term in CHANGES or verb.term == "default"


def _has_owner(subject: Sequence[Token]) -> bool:
    return any(token.term == "of" for token in subject)


def _qualifies(reading: Reading, start: int, end: int, sort: str, verb: Token | None) -> bool:
    """Whether a span only says where or for what the real value holds: "30 s in staging", "Redis for queues"."""
    tokens, main = reading.tokens, reading.verb
    token = tokens[start]
    earlier = [t for t in tokens[main + 1 : start] if t.kind == WORD and (t is not verb or t.name or t.sort)]
    later = [t for t in tokens[end:] if t.kind == WORD and t.role != "instead"]
    if token.role in ("after", "before", "agent"):
        return False
    if any(t.numeric and t.role != "per" for t in earlier) or any(t.measured and t.role != "per" for t in later):
        return bool(token.role) or sort == PLAIN or (bool(later) and later[0].phrase == token.phrase)
    choice = verb is not None and verb.term in _CHOICES
    if token.role in _SCOPE_ROLES and earlier:
        if any(t.name or t.sort for t in earlier if t.role != "from") and tokens[main].kind != POST:
            return True
        if token.role in ("for", "during", "if") or choice:
            return True
    if choice and token.role == "for" and reading.passive >= 0:
        return True
    if sort == PLAIN and later:
        return (
            not (choice and not token.role)
            and not (token.role and all(t.role for t in later))
            and (later[0].term not in ATTRIBUTES or later[0].phrase != token.phrase)
        )
    return False
