"""Text to index terms: folded, split and stemmed the same way for entries and for queries."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import Stemmer

from strata.core.text.wordlists import IRREGULAR_NOUNS, IRREGULAR_VERBS, KOREAN_ENDINGS

# Terms made under one version do not match those of another. Raise the first number with any change of output.
VERSION = f"2/{Stemmer.version()}/{unicodedata.unidata_version}"
MAX_TERM = 64

# Scripts in which a space does not mark where a word ends.
_SCRIPTS = {
    "hangul": "\uac00-\ud7a3",
    "han": "\u3005\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af",
    "katakana": "\u30a1-\u30fa\u30fc",
    "hiragana": "\u3041-\u3096",
    "thai": "\u0e01-\u0e4e\u0e81-\u0ece\u1000-\u103f\u1780-\u17d3",  # with Lao, Burmese and Khmer
}
_TOKEN = r"{0}+(?:(?:[-'.]|_+){0}+)*(?:(?:\+\+|#)(?![a-zA-Z]))?"
_ASCII_TOKEN = re.compile(_TOKEN.format("[a-zA-Z0-9]"))
# For text whose scripts all have spaces, such as English with a dash or an arrow. It compiles in a tenth of the time.
_SPACED_TOKEN = _TOKEN.format(r"[^\W_]")
# A full stop joins digits (3.11) and parts words (index.db).
_JOINT = re.compile(r"[-_]+|(?<!\d)\.|\.(?!\d)")
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z][a-zA-Z])|(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})")
_NUMBERED = re.compile(r"([a-z]+)(\d[\d.]*)|(\d[\d.]*)([a-z]+)")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_ELISION = re.compile(r"^(?:[cdjlmnst]|qu|dell|all)'(?=..)")
_BRITISH = re.compile(r"(?<=[a-z]{3}[iy])s(?=(?:e|es|ed|er|ers|ing|ation|ations)$)")

# Accents, Hebrew and Arabic vowel points, and marks that take no room.
_DROPPED = chain(range(0x300, 0x370), range(0x5B0, 0x5BE), range(0x64B, 0x653), (0xAD, 0x200C, 0x200D, 0x2060, 0xFEFF))
_PLAIN: dict[int, str | None] = {
    **dict.fromkeys(_DROPPED),
    **{ord(a): b for a, b in zip("øØłŁđĐı’‘ʼ‐‑", "oOlLdDi'''--", strict=True)},
    **{ord(a): b for a, b in zip("æÆœŒß", ("ae", "AE", "oe", "OE", "ss"), strict=True)},
}
_BASES = {
    form: item.partition(":")[0]
    for item in (*IRREGULAR_VERBS, *IRREGULAR_NOUNS)
    for form in item.partition(":")[2].split(",")
}
_ENGLISH = Stemmer.Stemmer("english", 0)
_RUSSIAN = Stemmer.Stemmer("russian", 0)


class Token(NamedTuple):
    """A word or identifier (script `word`), or a run of one unspaced script. `text` keeps its case."""

    script: str
    text: str


def terms(text: str) -> list[str]:
    """The index terms of `text`, in order and with repeats. Stop words are kept: a query decides about those."""
    return list(chain.from_iterable(map(_CHUNKS.__getitem__, text.split())))


def tokens_of(text: str) -> Iterator[Token]:
    """The tokens of `text`, without accents."""
    if "," in text:
        text = _THOUSANDS.sub("", text)
    if text.isascii():
        return (Token("word", found) for found in _ASCII_TOKEN.findall(text))
    plain = unicodedata.normalize("NFC", unicodedata.normalize("NFKD", text).translate(_PLAIN))
    if plain.isascii():
        return tokens_of(plain)
    if not any("\u0900" <= c < "\u2000" or "\u3000" <= c <= "\ud7ff" or c >= "\U00020000" for c in plain):
        return (Token("word", found) for found in re.findall(_SPACED_TOKEN, plain))
    return (Token(found.lastgroup or "word", found[0]) for found in _any_token().finditer(plain))


@cache
def _any_token() -> re.Pattern[str]:
    # Compiled on demand: the wide ranges take milliseconds, which an English query need not pay.
    runs = "|".join(f"(?P<{name}>[{letters}]+)" for name, letters in _SCRIPTS.items())
    # `\w` leaves out the vowel signs of the Indic scripts.
    letter = r"(?:(?![\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff])[^\W_\u3000-\ud7ff]|[\u0900-\u0963\u0970-\u0dff])"
    return re.compile(f"{runs}|{_TOKEN.format(letter)}")


def pieces(word: str) -> list[str]:
    """The words inside an identifier: `parseHTTPHeader` and `parse_http_header` have three each."""
    parts = _JOINT.split(word)
    if all(part.isdigit() or part.islower() or (part.isalpha() and part.isupper()) for part in parts):
        return [part for part in parts if part]
    return [piece for part in parts for piece in _HUMP.split(part) if piece]


def joined(parts: list[str]) -> str:
    """The term for an identifier as a whole, which is the same however its words are joined."""
    return stem("".join(parts))


def stem(word: str) -> str:
    """The term for one word that has no accents."""
    word = word.casefold()[:MAX_TERM]
    if "'" in word:
        word = _ELISION.sub("", word.removesuffix("'s")).replace("'", "")
    if word.isdigit():
        return word.lstrip("0") or "0"
    if not word.isascii():
        return str(_RUSSIAN.stemWord(word)) if "а" <= word[0] <= "я" else word
    if not word.isalpha():
        return word
    word = _BASES.get(word, word)
    # Both spellings of -ise go to -ize, for which alone the stemmer has rules.
    if "is" in word or "ys" in word:
        word = _BRITISH.sub("z", word)
    return str(_ENGLISH.stemWord(word))


def pairs(run: str) -> list[str]:
    """Each two neighbouring characters, which stand in for words where nothing marks their ends."""
    return [run[at : at + 2] for at in range(len(run) - 1)] or [run]


def korean_stem(word: str) -> str:
    """`word` without its longest particle or ending."""
    return next((word[:at] for at in range(max(1, len(word) - 4), len(word)) if word[at:] in KOREAN_ENDINGS), word)


def _token_terms(token: Token) -> list[str]:
    script, text = token
    if script == "word":
        parts = pieces(text)
        found = [stem(part) for part in parts]
        for term in tuple(found):
            if numbered := _NUMBERED.fullmatch(term):  # python3.11, 30s
                found += [stem(half) for half in numbered.groups() if half and (len(half) > 1 or half.isdigit())]
        return [*found, joined(parts)] if len(parts) > 1 else found
    if len(text) == 1:
        return [text]
    if script == "han":
        return [*pairs(text), *text]
    if script == "hangul" and len(bare := korean_stem(text)) == 1:
        return [*pairs(text), bare]
    return pairs(text)


class _Chunks(dict[str, tuple[str, ...]]):
    """Terms by space-separated chunk. Most chunks repeat, so most text is never looked at twice."""

    def __missing__(self, chunk: str) -> tuple[str, ...]:
        if chunk.isascii() and chunk.isalpha() and chunk[1:].islower():
            found: tuple[str, ...] = (stem(chunk),)
        elif chunk[-1] in ".,:;" and chunk.isascii() and chunk[:-1].isalpha():
            found = self[chunk[:-1]]
        else:
            found = tuple(term for token in tokens_of(chunk) for term in _token_terms(token))
        if len(self) > 200_000:
            self.clear()
        if len(chunk) <= MAX_TERM:
            self[chunk] = found
        return found


_CHUNKS = _Chunks()
