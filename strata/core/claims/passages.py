"""Any text as sentences, each with the line that its characters came from."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from strata.core.claims.grammar import SMALL_WORDS
from strata.core.claims.parsing import plain
from strata.core.text.english.sentences import sentence_spans, sentences
from strata.core.text.markdown import Fences

_LEAD = re.compile(r"\s*(?:>\s*)*(?:(#{1,6}|//+|--|[-*+•]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?)?")
_STRUCK = re.compile(r"~~[^~]{1,600}~~")
_ADDRESS = re.compile(r"(?<=\])\([^()\s]{1,600}\)|</?[a-z]{1,10}/?>|\\n")
# Text without full stops is cut into runs of this many lines, so that no sentence is as long as the file.
_MAX_LINES = 40
_NARROWEST_WRAP = 50
_OPENERS = ("The ", "A ", "An ", "We ", "Our ", "It ", "This ", "All ", "Use ", "Do ", "Don't ", "Never ", "Always ")


class Passage(NamedTuple):
    """`text` starts at `offset` in a block whose lines start at `starts`, the first being line `first`."""

    text: str
    offset: int
    first: int
    starts: list[int]

    def line(self, at: int) -> int:
        return self.first + bisect_right(self.starts, self.offset + at) - 1


def has_sentences(claim: str) -> bool:
    """Whether a claim is more than one sentence, and so can only be found in a whole paragraph."""
    return len(sentences(claim)) > 1


def passages(text: str, *, whole: bool = False) -> Iterator[Passage]:
    """The sentences of a text, or with `whole` its paragraphs."""
    for first, lines in _blocks(text):
        starts, block = [], ""
        for line in lines:
            # Chinese and Japanese wrap in the middle of a word.
            block += " " if block and not "\u3001" <= block[-1] <= "\u9fff" else ""
            starts.append(len(block))
            block += line
        block = _ADDRESS.sub(_blank, _STRUCK.sub(_blank, block))
        for start, end in [(0, len(block))] if whole else sentence_spans(block):
            yield Passage(block[start:end], start, first, starts)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _blocks(text: str) -> Iterator[tuple[int, list[str]]]:
    """Paragraphs, list items, headings and table rows, with the number of the first line."""
    lines: list[str] = []
    first, fences, comment = 1, Fences(), ""
    for number, raw in enumerate(re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff")), 1):
        lead = _LEAD.match(raw)
        marker, line = (lead[1] or "", plain(raw[lead.end() :].strip())) if lead else ("", raw)
        fence = fences.read(raw[lead.end() :] if lead else raw) == "fence"
        alone = line.startswith("|") or (fences.is_open and not marker)
        # A comment in source code wraps with its marker on every line.
        goes_on = marker == comment != "" and line[:1].islower()
        wraps = goes_on or not (marker or comment or _starts_afresh(lines, line))
        if lines and (not line or fence or alone or not wraps or len(lines) >= _MAX_LINES):
            yield first, lines
            lines = []
        comment = marker if marker.startswith(("#", "//", "--")) else ""
        if line and not fence:
            first = first if lines else number
            lines.append(line)
            if alone:
                yield first, lines
                lines = []
    if lines:
        yield first, lines


def _starts_afresh(lines: list[str], line: str) -> bool:
    """A line that opens like a sentence, after one that left out its full stop."""
    if not (lines and line[:1].isupper() and lines[-1][-1].isalnum()):
        return False
    last = lines[-1].rsplit(maxsplit=1)[-1]
    # A wrapped line fills its width, or breaks off after a small word or within a name.
    if last.lower() in SMALL_WORDS or last.lower() in ("use", "uses"):
        return False
    return line.startswith(_OPENERS) or (len(lines[-1]) < _NARROWEST_WRAP and not last.istitle())
