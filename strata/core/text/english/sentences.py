"""Splitting running text into sentences."""

from __future__ import annotations

import re
from collections.abc import Iterator

from strata.core.text.wordlists import STOP

# A code span or a bracket, inside which nothing ends; else a stop, with the quotes and emphasis that it closes.
_MARK = re.compile(r"(`+)[^`]+\1|[()]|[.!?][\"'”’*_\]]*\s+(?=\S)|[。！？](?=.)")
_ABBREVIATED = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|cf|etc|approx|incl|fig|resp|dr|mrs?|ms|st|jr|inc|ltd|co|[ap]\.m)|\.)$", re.IGNORECASE
)
_UNIT = re.compile(r"\d ?ms$")
_NUMBER_SIGN = re.compile(r"\bno$", re.IGNORECASE)
_COUNTER = re.compile(r"(?:^|[\"'`“#:]\s?|\b(?:in|see|option|by|of) )\d{1,3}$", re.IGNORECASE)
_INITIAL = re.compile(r"(?:^|\b[A-Z][a-z]*\.? ?|\b(?:by|is|was|and|to|with) )\b[A-Z]$")
_LONGEST_BRACKET = 200


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """The start and end of each sentence, with the white space after it.

    A full stop in code, brackets, an abbreviation, an initial or a list's numbering ends none.
    """
    start, in_brackets = 0, False
    for mark in _MARK.finditer(text):
        if mark[1]:
            continue
        if mark[0] in "()":
            in_brackets = mark[0] == "(" and ")" in text[mark.end() : mark.end() + _LONGEST_BRACKET]
            continue
        before, after = text[max(start, mark.start() - 16) : mark.start()], text[mark.end() : mark.end() + 16]
        if not (in_brackets or (mark[0][0] == "." and _goes_on(before, after))):
            yield start, mark.end()
            start = mark.end()
    if text[start:].strip():
        yield start, len(text)


def sentences(text: str) -> list[str]:
    return [sentence for start, end in sentence_spans(text) if (sentence := text[start:end].strip())]


def _goes_on(before: str, after: str) -> bool:
    """Whether the sentence continues past a full stop that stands between these two texts."""
    if _NUMBER_SIGN.search(before):
        return after[0].isdigit()
    if _INITIAL.search(before):
        return after[1:2] == "." or (after[0].isupper() and after.split()[0].lower() not in STOP)
    return bool((_ABBREVIATED.search(before) and not _UNIT.search(before)) or _COUNTER.search(before))
