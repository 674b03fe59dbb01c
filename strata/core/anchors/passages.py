"""Markdown cut into the passages in which anchors are looked for: sentences, table rows and lines of code."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from strata.core.anchors.patterns import pattern
from strata.core.text import markdown

CODE_SPAN = pattern(r"(`(?<!``)`?)(?!`)(.{1,300}?)(?<!`)\1(?!`)", re.S)
_LABEL = pattern(r"(?:\*\*|__)([^*`]{1,60}?):?(?:\*\*|__):?\s*$")
_ITEM = pattern(r"(\s*)(?:[-*+•]|\d+[.)])\s+")
_SENTENCE_END = pattern(
    r"[.!?。！？](?:(?<=[。！？])|(?<!\be\.g.)(?<!\bi\.e.)(?<!\bvs.)(?<!\betc.)[*_)\"”]*\s+(?=[^a-z\s]))"
)
_COMMENT = pattern(r"<!--.*?-->", re.S)
_RULE_ROW = pattern(r"[\s|:-]+")
# Longer than any sentence; what is past it is data.
_MAX_PASSAGE = 2000


class Passage(NamedTuple):
    """`language` is None outside a code block. `leads` introduce it: a parent item, a table's head, "Run this:"."""

    text: str
    line: int
    headings: tuple[str, ...]
    leads: tuple[str, ...] = ()
    language: str | None = None


@lru_cache(maxsize=256)
def without_spans(text: str) -> str:
    """The text with the inside of each code span masked, at the same length."""
    return CODE_SPAN.sub(lambda found: f"`{'§' * (len(found[0]) - 2)}`", text)


def contexts(lines: list[str]) -> list[tuple[str, ...]]:
    """For each line of a document, the headings above it and the words that lead into its list."""
    found: list[tuple[str, ...]] = []
    for passage in passages("\n".join(lines)):
        above = (*passage.headings, *(lead for lead in passage.leads if lead.rstrip("*_ \n").endswith(":")))
        found += [above] * (passage.line - len(found))
    return found + found[-1:] * (len(lines) - len(found))


def lead_into(lines: list[str], at: int) -> int:
    """Where the paragraph begins that leads into the list whose first item is at this index; else the index."""
    item = _ITEM.match(lines[at]) if at < len(lines) else None
    if not item or item[1]:
        return at
    start = end = at - 1 if at and not lines[at - 1].strip() else at
    while start and lines[start - 1].strip() and not markdown.heading(lines[start - 1]):
        start -= 1
    lead = lines[start:end]
    if not lead or any(_ITEM.match(line) or line.startswith((" ", "\t", "```", "~~~", "|", ">")) for line in lead):
        return at
    return start if lead[-1].rstrip("*_ ").endswith(":") else at


def passages(text: str, line: int = 1, headings: tuple[str, ...] = ()) -> Iterator[Passage]:
    return _Reader(headings).read(text, line)


class _Reader:
    def __init__(self, headings: tuple[str, ...]) -> None:
        self._stack = [(0, heading) for heading in headings]
        # The items above the present one, each with its indentation; the paragraph that led into them has -1.
        self._leads: list[tuple[int, str]] = []
        self._open: list[str] = []
        self._start = 0
        self._depth = -1

    @property
    def headings(self) -> tuple[str, ...]:
        return tuple(text for _, text in self._stack)

    def read(self, text: str, first: int) -> Iterator[Passage]:
        text = _COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
        fences, head = markdown.Fences(), ""
        for number, line in enumerate(text.split("\n"), first):
            kind = fences.read(line)
            if kind == "code" and line.strip():
                yield self._passage(line[:_MAX_PASSAGE], number)._replace(language=fences.language)
            elif kind == "fence":
                yield from self._close()
            if kind != "text":
                head = ""
                continue
            line = re.sub(r"^(?:\s*>)+ ?", "", line)
            heading, label, item = markdown.heading(line), _LABEL.match(line), _ITEM.match(line)
            is_row = line.lstrip().startswith("|")
            if heading or label or item or is_row or not line.strip():
                yield from self._close()
            head = head if is_row else ""
            if heading or label:
                level, title = heading or (7, line.strip("*_: "))
                self._stack, self._leads = [each for each in self._stack if each[0] < level], []
                yield self._passage(title, number)
                self._stack.append((level, title))
            elif is_row:
                if not _RULE_ROW.fullmatch(line):
                    yield self._passage(line[:_MAX_PASSAGE], number, head)
                head = head or line
            elif line.strip():
                if not self._open:
                    self._begin(number, len(item[1]) if item else len(line) - len(line.lstrip()) - 1)
                self._open.append(line[item.end() :] if item else line.strip())
        yield from self._close()

    def _begin(self, number: int, depth: int) -> None:
        self._start, self._depth = number, depth
        self._leads = [lead for lead in self._leads if lead[0] < depth]

    def _passage(self, text: str, line: int, head: str = "") -> Passage:
        return Passage(text, line, self.headings, (*(lead for _, lead in self._leads), *([head] if head else ())))

    def _close(self) -> Iterator[Passage]:
        text, self._open = "\n".join(self._open), []
        if not text:
            return
        ends = [found.end() for found in _SENTENCE_END.finditer(without_spans(text))]
        line, sentences = self._start, []
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
            sentences.append(text[start:end])
            # A bold label governs the whole of its paragraph.
            label = sentences[0] if len(sentences) > 1 and sentences[0].startswith("**") else ""
            yield self._passage(sentences[-1][:_MAX_PASSAGE], line, label.partition("**")[2].partition("**")[0])
            line += sentences[-1].count("\n")
        if text.rstrip("*_ ").endswith(":"):
            self._leads.append((self._depth, sentences[-1]))
        elif self._depth >= 0:
            self._leads.append((self._depth, sentences[0]))
