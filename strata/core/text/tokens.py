"""How many tokens a text costs a model, estimated without a tokenizer.

The estimate is a sum of counts with positive weights, so more text never costs less, and no count reaches across a
line end, so lines can be priced one at a time. The weights aim a little above the larger of the o200k_base and
cl100k_base counts; `benchmarks/tokens.py` checks them.
"""

from __future__ import annotations

from collections.abc import Iterable
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits, punctuation


def _classes(**members: Iterable[int]) -> bytes:
    """A translation that turns each byte into the one-letter name of its class, or into `_`."""
    table = bytearray(b"_" * 256)
    for name, values in members.items():
        for value in values:
            table[value] = ord(name)
    return bytes(table)


_CONSONANTS = b"bcdfghjklmnpqrstvwxz"
_CASES = _classes(a=ascii_lowercase.encode(), A=ascii_uppercase.encode(), d=digits.encode(), s=b" ")

# For each way of classing the bytes, what each pattern of classes costs, in hundredths of a token.
_PATTERNS: tuple[tuple[bytes, dict[bytes, int]], ...] = (
    # Words, and what makes one split: length, capitals, a digit beside a letter.
    (_classes(w=ascii_letters.encode()), {b"_w": 69, b"w": 4}),
    (_CASES, {b"a" * 8: 31, b"a" * 11: 79, b"AAA": 56, b"Aa": 24, b"Ad": 200, b"dA": 80, b"da": 15, b"sd": 94}),
    (_classes(c=_CONSONANTS + _CONSONANTS.upper()), {b"cccc": 96}),
    # Letters that are rare in English mark names and other languages, which split more.
    (_classes(r=b"jkqzJKQZ", c=(*range(32), 127)), {b"r": 88, b"c": 100}),
    (_classes(d=digits.encode()), {b"_d": 103, b"d": 26}),
    (_classes(p=punctuation.encode()), {b"_p": 58, b"p": 15}),
    (_classes(s=b" "), {b"_ss": 60, b"s": 6}),
)

# Beyond ASCII, the first byte of a character in UTF-8 gives its script. Each row: last such byte, cost.
_SCRIPTS = (
    (0xC3, 220),  # Western accents, which also split the word around them
    (0xCD, 160),  # other Latin letters and combining marks
    (0xCF, 107),  # Greek
    (0xD1, 62),  # Cyrillic
    (0xD5, 220),  # rarer Cyrillic, Armenian
    (0xD7, 122),  # Hebrew
    (0xDB, 88),  # Arabic
    (0xDF, 200),
    (0xE0, 128),  # Indic scripts, Thai
    (0xE1, 110),  # Vietnamese
    (0xE2, 150),  # dashes, quotation marks, arrows
    (0xE3, 95),  # kana
    (0xE9, 151),  # Han
    (0xED, 123),  # Hangul
    (0xEF, 150),  # full-width forms
    (0xFF, 300),  # emoji
)
_SCRIPT_OF = bytes(next(row for row, (last, _) in enumerate(_SCRIPTS) if byte <= last) for byte in range(256))
_NOT_FIRST = bytes(range(0xC0))
# Scripts that share a first byte with a cheaper one, by their first two bytes: Bengali to Sinhala, then Lao to Khmer.
_COSTLY = (
    *(bytes((0xE0, second)) for second in (*range(0xA6, 0xB8), *range(0xBA, 0xC0))),
    *(bytes((0xE1, second)) for second in (*range(0x80, 0x8E), 0x9E, 0x9F)),
)


def estimate(text: str) -> int:
    """The tokens in `text`, erring high. It never falls when text is added at either end."""
    # The line end in front lets a pattern see the start of the first word; it is taken off the bill below.
    data = b"\n" + text.encode("utf-8", "replace")
    cost = -100
    for table, prices in _PATTERNS:
        classed = data.translate(table)
        for pattern, price in prices.items():
            cost += price * classed.count(pattern)
    if not text.isascii():
        scripts = data.translate(_SCRIPT_OF, _NOT_FIRST)
        cost += sum(_SCRIPTS[row][1] * scripts.count(row) for row in set(scripts))
        if b"\xe0" in data or b"\xe1" in data:
            cost += 100 * sum(map(data.count, _COSTLY))
    return -(-cost // 100)
