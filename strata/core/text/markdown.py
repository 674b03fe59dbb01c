"""Which lines of Markdown are code, comments and headings, as CommonMark has it, without loading a parser."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Literal

# `fence` is a line that opens or closes code.
Kind = Literal["text", "comment", "fence", "code"]

# Any indent is allowed, since a fence may stand in a list item. It may also open the item, or stand in a quotation.
_FENCE = re.compile(r"(?P<lead>[\s>]*+(?:[-*+] +|\d+[.)] +)?)(?P<mark>`{3,}+(?!.*`)|~{3,}+)(?P<info>.*)")
_HEADING = re.compile(r" {0,3}(#{1,6})[ \t\xa0]+(?=\S)")


class Fences:
    """Follows the code fences of a text that is given line by line."""

    def __init__(self) -> None:
        self._opener = ""
        self._is_quoted = False
        # The first word after the fence that opened the code, in lower case.
        self.language = ""

    @property
    def is_open(self) -> bool:
        return bool(self._opener)

    def read(self, line: str) -> Kind:
        """Only a fence of the same character, at least as long and with nothing after it, closes the code."""
        found = _FENCE.match(line) if "```" in line or "~~~" in line else None
        if self._is_quoted and not line.lstrip().startswith(">"):
            self._opener, self._is_quoted = "", False  # Code ends with the quotation that holds it.
        if found and not self._opener:
            self._opener, self._is_quoted = found["mark"], ">" in found["lead"]
            self.language = re.split(r"[^\w+-]", found["info"].strip().lower())[0]
            return "fence"
        is_bare = found and not (found["info"].strip() or found["lead"].replace(">" * self._is_quoted, "").strip())
        if found and is_bare and found["mark"].startswith(self._opener):
            self._opener = ""
            return "fence"
        return "code" if self._opener else "text"


def classified(lines: Iterable[str], start: int = 0) -> Iterator[tuple[int, str, Kind]]:
    """Each line with its number, counted from `start`, and its kind."""
    fences, in_comment = Fences(), False
    for number, line in enumerate(lines, start):
        if in_comment or (not fences.is_open and line.lstrip().startswith("<!--")):
            in_comment = "-->" not in line
            yield number, line, "comment"
        else:
            yield number, line, fences.read(line)


def heading(line: str) -> tuple[int, str] | None:
    """The level and the text of a heading that is written with `#`."""
    found = _HEADING.match(line)
    if not found:
        return None
    text = line[found.end() :].rstrip()
    bare = text.rstrip("#")
    return len(found[1]), bare.rstrip() if bare[-1:] in (" ", "\t") else text
