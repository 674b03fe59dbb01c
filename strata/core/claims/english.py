"""English text as tokens. Other languages that put spaces between words pass through as plain words."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

from strata.core.claims import grammar, thesaurus
from strata.core.claims.quantities import CURRENCIES, NUMBER_WORDS, ORDINALS, SCALES, UNITS, amount, quantity
from strata.core.claims.titles import Piece, title_words
from strata.core.claims.tokens import ARTICLE, BE, FILLER, JOIN, LIGHT, MARK, MODAL, NOT, PAUSE, POST, WORD, Token
from strata.core.text.months import MONTH_NUMBERS
from strata.core.text.terms import stem

# \w leaves out combining marks, without which the words of Indic scripts and Thai fall apart.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0e7f]"
_CHUNK = re.compile(
    rf"[<>!]=|->|° ?[CF]\b|(?:--?|~?\.{{0,2}}/|[.@])?{_LETTER}+(?:(?:[.'/:@-]|://|::|,(?=\d\d\d(?!\d))){_LETTER}+)*(?:\+\+|#)?"
    r"|[,;:()|—–!?<>=≤≥→&%$€£¥₩+✓✗✅❌]"
)
_NUMBER_AND_UNIT = re.compile(r"(-?[\d.:]*\d)-?([^\W\d]+)")
_GROUPED = re.compile(r"(?<=\d),(?=\d\d\d)")
_CONTRACTED = {"re": "are", "m": "am", "ve": "have", "ll": "will", "d": "would"}
_NOT_BASES = {"ca": "can", "wo": "will", "sha": "shall"}
_STARTS_QUANTITY = frozenset((*NUMBER_WORDS, *MONTH_NUMBERS, *CURRENCIES))
_ENDS_PHRASE = (PAUSE, JOIN, MARK)


_root = lru_cache(maxsize=1 << 16)(stem)


def _phrases() -> dict[str, list[tuple[list[str], list[str]]]]:
    table: dict[str, list[tuple[list[str], list[str]]]] = {}
    for rule in re.split(r"[|\n]", grammar.PHRASES.strip()):
        old, _, new = rule.rpartition("=")
        first, *rest = old.split()
        # Only verbs and nouns inflect: "hourly" must not catch "hour".
        key = _root(first) if rest and first not in grammar.AS_WRITTEN else f" {first}"
        table.setdefault(key, []).append(([_root(w) for w in rest], new.split()))
    for rules in table.values():
        rules.sort(key=lambda rule: -len(rule[0]))
    return table


_PHRASES = _phrases()


def tokens(text: str, start: int, end: int) -> list[Token]:
    pieces = _rewritten(
        [
            (part.casefold(), part, found.start(), found.end())
            for found in _CHUNK.finditer(text, start, end)
            for part in _parts(found[0])
        ]
    )
    words = [piece[0] for piece in pieces]
    titles = title_words(text, pieces)
    out: list[Token] = []
    at = 0
    while at < len(pieces):
        word, typed, begin, stop = pieces[at]
        if (word in _STARTS_QUANTITY or not word.isalpha()) and (found := quantity(words, at)):
            term, sort, at = found
            stop = pieces[at - 1][3]
            out.append(Token(WORD, term, text[begin:stop], begin, stop, sort))
            continue
        if word == "off" and out and out[-1].kind == BE and words[at + 1 : at + 2] in ([], ["by"], ["in"], ["for"]):
            word = typed = "disabled"
        kind, term, sort, denied = (WORD, word, "", False) if at in titles else _meaning(word)
        if denied:
            out.append(Token(NOT, "not", "", begin, stop))
        name = kind in (WORD, LIGHT) and (typed != word or sort[:1] == "@" or text[begin - 1 : begin] == "`")
        token = Token(kind, term, typed, begin, stop, sort, name)
        if at in titles:
            token.name = True
        elif kind != WORD or word in UNITS or word in ORDINALS:
            _settle(token, out, pieces, at)
        if token.kind != FILLER:
            out.append(token)
        at += 1
    return out


@lru_cache(maxsize=1 << 16)
def _parts(chunk: str) -> tuple[str, ...]:
    """The words in a run of characters: `don't`, `14-day`, `30s` and `req/s` hold more than one."""
    chunk = chunk.strip("_") or chunk
    if chunk[0] == "°":
        return ("celsius" if chunk[-1] == "C" else "fahrenheit",)
    if chunk.isalpha() or len(chunk) == 1:
        # The stemmer leaves the plural on "PRs" and "VMs".
        return (chunk[:-1] if len(chunk) > 2 and chunk[-1] == "s" and chunk[:-1].isupper() else chunk,)
    base, apostrophe, ending = chunk.rpartition("'")
    if apostrophe and chunk.count("'") > 2:
        return (chunk,)
    if apostrophe:
        ending = ending.lower()
        if ending == "t" and base[-1:] in "nN":
            return _NOT_BASES.get(base[:-1].lower(), base[:-1]), "not"
        if ending == "s":
            return *_parts(base), "is" if base.lower() in ("it", "that", "there", "he", "she") else "'s"
        return (base, _CONTRACTED[ending]) if ending in _CONTRACTED else (chunk,)
    chunk = _GROUPED.sub("", chunk)
    if found := _NUMBER_AND_UNIT.fullmatch(chunk):
        unit = found[2].lower()
        if unit in UNITS or unit in SCALES or unit in ("am", "pm", "m") or "-" in chunk[1:]:
            return found[1], found[2]
    left, slash, right = chunk.rpartition("/")
    if slash and left.isalnum() and right.lower() in UNITS:
        return *_parts(left), "per", right
    parts = chunk.split("-")
    if len(parts) > 1 and all(part.isalpha() for part in parts):
        return tuple(part.upper() if part == "a" else part for part in parts)
    if len(parts) == 2 and parts[0].isalpha() and parts[1].isdigit():
        return parts[0].capitalize(), parts[1]
    if len(parts) == 2 and all(part.isdigit() and len(part) < 4 for part in parts):
        return parts[0], "to", parts[1]
    letters = chunk.split(".")
    return ("".join(letters),) if all(len(part) == 1 and part.isupper() for part in letters) else (chunk,)


def _rewritten(pieces: list[Piece]) -> list[Piece]:
    out: list[Piece] = []
    roots = [_root(piece[0]) for piece in pieces]
    at = 0
    while at < len(pieces):
        piece = pieces[at]
        for rest, new in (*_PHRASES.get(roots[at], ()), *_PHRASES.get(f" {piece[0]}", ())):
            if roots[at + 1 : at + 1 + len(rest)] == rest and not _is_literal(pieces, at):
                at += len(rest)
                named = piece[1][0].isupper() and pieces[at][1][0].isupper()
                out.extend((word, word.title() if named else word, piece[2], pieces[at][3]) for word in new)
                break
        else:
            out.append(piece)
        at += 1
    return out


def _is_literal(pieces: list[Piece], at: int) -> bool:
    """Whether the words from here on only look like a set phrase.

    "We thought" is no idle "we think", and "two approvals are required to merge" does not say what approvals must do.
    """
    if pieces[at][0] in ("i", "we"):
        return pieces[at + 1][0] in ("thought", "believed")
    if pieces[at][0] not in ("required", "needed"):
        return False
    return any(word[0].isdigit() or word in NUMBER_WORDS for word, *_ in pieces[max(at - 5, 0) : at])


@lru_cache(maxsize=1 << 16)
def _meaning(word: str) -> tuple[str, str, str, bool]:
    """The kind, term and sort of a word out of context, and whether it holds a denial."""
    if word == "'s":
        return POST, "of", "", False
    if word in grammar.SMALL_WORDS:
        return *grammar.SMALL_WORDS[word], "", False
    if not word.isalpha() and word not in thesaurus.UNSTEMMED:
        shape = "@path" if "/" in word else "@id" if len(word) > 1 else ""
        return WORD, word, thesaurus.SORTS.get(word, shape), False
    if not word.isascii():
        word = "".join(c for c in unicodedata.normalize("NFD", word) if not "\u0300" <= c <= "\u036f")
    term = thesaurus.UNSTEMMED.get(word) or _root(word)
    denied = term in thesaurus.OPPOSITES and word not in ("option", "options")
    term = thesaurus.OPPOSITES[term] if denied else term
    light = thesaurus.LIGHT_VERBS.get(term) or thesaurus.LIGHT_NOUNS.get(term)
    if light or (term in thesaurus.EMPTY_WORDS and not word.startswith(("configurat", "performanc", "useful"))):
        return LIGHT, light or term, "", denied
    term = thesaurus.SYNONYMS.get(term, term)
    return WORD, term, thesaurus.SORTS.get(term, ""), denied


def _settle(token: Token, before: list[Token], pieces: list[Piece], at: int) -> None:
    """Decide a word whose meaning depends on its neighbours."""
    word = pieces[at][0]
    after = pieces[at + 1][0] if at + 1 < len(pieces) else ""
    last = before[-1] if before else Token(PAUSE, "", "", 0, 0)
    if token.kind == WORD:
        _settle_word(token, word, after, before, last)
    elif token.text in ("US", "IT", "WHO") or (token.text == "A" and _is_letter(pieces, at, last)):
        token.kind, token.term, token.name = WORD, word, True
    elif token.text == "May" and last.kind == MARK:
        token.kind, token.sort = WORD, "month"
    elif word == "on" and last.kind in (BE, LIGHT) and after in ("", "by", "in", "for", ","):
        token.kind, token.term = WORD, "enabl"
    elif word == "used" and after == "to" and last.kind not in (BE, NOT):
        token.kind, token.term = WORD, stem("formerly")
    elif word == "using" and last.kind == WORD:
        token.kind, token.term = MARK, "with"
    elif word == "not" and last.term in (",", "(", "and") and before[:-1] and not _is_verb(after):
        token.kind, token.term = MARK, "instead"
    elif word in ("from", "of") and last.sort == "#duration" and not any(t.term == "within" for t in before[-2:]):
        token.term = "after" if word == "from" else word
    elif token.term in ("after", "every", "about", "by") and after:
        found = quantity([piece[0] for piece in pieces[at + 1 : at + 6]], 0)
        sort = found[1] if found else _meaning(after)[2]
        if word in ("every", "each") and (sort == "#duration" or after in UNITS or after == "night"):
            token.kind, token.term = MARK, "per"
        elif word == "after" and sort == "#duration":
            token.term = "in"
        elif word == "by" and sort in ("#date", "#time", "weekday", "month"):
            token.term = "until"
        elif word == "about" and found:
            token.kind = FILLER


def _settle_word(token: Token, word: str, after: str, before: list[Token], last: Token) -> None:
    if word in UNITS and (last.term == "per" or (last.term == "a" and last.kind == ARTICLE and len(word) > 3)):
        if last.kind == ARTICLE and any(t.numeric for t in before[-3:-1]) and before[-2].kind == WORD:
            last.kind, last.term = MARK, "per"
        elif last.kind == ARTICLE and word == "second" and after.isalpha():
            return
        elif before[-2:] and before[-2:][0].term == "after":
            before[-2:][0].term = "in"
        token.term, token.sort = amount(1, word)
    elif word in ORDINALS:
        token.term, token.sort = f"{ORDINALS[word]}th", "#ordinal"


def _is_verb(word: str) -> bool:
    return _root(word) in grammar.VERBS or _meaning(word)[0] in (BE, MODAL)


def _is_letter(pieces: list[Piece], at: int, last: Token) -> bool:
    """Whether a capital A names something, as in "service A", and is not the article."""
    if at and not (last.kind in _ENDS_PHRASE and last.term in (":", "|", "(", "—")):
        return True
    after = pieces[at + 1][0] if at + 1 < len(pieces) else ""
    return _meaning(after)[0] in (BE, MODAL, JOIN, MARK, POST) or (after.endswith("s") and _is_verb(after))
