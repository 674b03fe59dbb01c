"""One file of code as text: where its comments and strings are, and where a word stands outside them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice

from strata.core.anchors import roles
from strata.core.anchors.patterns import pattern

_DOUBLE = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_SINGLE = r"'[^'\\\n]*(?:\\.[^'\\\n]*)*'"
_HASH = r"\#(?<!\S\#)[^\n]*"
_SLASHES = r"//(?<![:\\]//)[^\n]*|/\*(?<![\w.*\\]/\*).*?\*/"
# Each matches the comments and strings of a family of languages. The first character tells which it found.
_LEXERS = {
    "python": rf'\#[^\n]*|""".*?"""|\'\'\'.*?\'\'\'|{_DOUBLE}|{_SINGLE}',
    "script": rf"{_SLASHES}|{_DOUBLE}|{_SINGLE}|`[^`\\]*(?:\\.[^`\\]*)*`",
    "go": rf"{_SLASHES}|{_DOUBLE}|'\\?.'|`[^`]*`",
    "braces": rf'{_SLASHES}|""".*?"""|{_DOUBLE}|\'\\?.\'',
    "hash": rf"{_HASH}|{_DOUBLE}|{_SINGLE}",
    "markup": r"<!--.*?-->",
    "sql": rf"--[^\n]*|/\*.*?\*/|{_SINGLE}",
}
_FAMILIES = {
    extension: family
    for family, extensions in {
        "python": "py pyi pyx",
        "script": "js jsx mjs cjs ts tsx mts cts vue svelte astro json jsonc json5 css scss less php dart gradle",
        "go": "go mod",
        "braces": "rs java kt kts scala c h cc cpp cxx hpp cs swift m proto zig pkl",
        "markup": "html htm xml",
        "sql": "sql lua hs",
    }.items()
    for extension in extensions.split()
}
_GENERATED = pattern(r"@generated|do not (edit|modify)|auto-?generated|generated (by|from|with|code)", re.I)
_INLINE_TESTS = pattern(r"^#\[cfg\(test\)\]\s*mod \w+ \{", re.M)
_MAX_OCCURRENCES = 2000
_LONGEST_SETTING = 120


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text
        self._occurrences: dict[str, list[int]] = {}
        self.family = _FAMILIES.get(roles.extension(path), "hash")

    @cached_property
    def code(self) -> str:
        """The text with comments, docstrings and the strings of tests blanked. Every position stays as it was."""
        text = self.text
        inline = _INLINE_TESTS.search(text) if self.path.endswith(".rs") else None
        tests_from = 0 if roles.is_test(self.path) else inline.start() if inline else len(text)

        def blanked(found: re.Match[str]) -> str:
            piece, start = found[0], found.start()
            if piece[0] in "\"'`" and start < tests_from and not self._is_prose(piece, start):
                return piece
            return "\n".join(" " * len(line) for line in piece.split("\n")) if "\n" in piece else " " * len(piece)

        return re.sub(_LEXERS[self.family], blanked, text, flags=re.S)

    def _is_prose(self, string: str, start: int) -> bool:
        """A docstring, or a paragraph in JSON, as generated catalogues and task lists have."""
        if len(string) > _LONGEST_SETTING and self.path.endswith(".json"):
            return re.search(r"[a-z]\.(?: |(?:\\n)+)[A-Z]", string) is not None
        if self.family != "python" or not string.startswith(('"""', "'''")):
            return False
        begin = self.text.rfind("\n", 0, start) + 1
        continues = self.text[max(begin - 200, 0) : begin].rstrip().endswith(("(", ",", "=", "\\", "["))
        return self.text[begin:start].strip() in ("", "r") and not continues

    @cached_property
    def is_generated(self) -> bool:
        head = self.text[:400]
        return any(not self.code[found.start() : found.end()].strip() for found in _GENERATED.finditer(head))

    def occurrences(self, word: str) -> list[int]:
        """Where the code has this as a whole word. In a word with a hyphen, hyphens count as letters."""
        if word not in self._occurrences:
            self._occurrences[word] = list(islice(self._find(word), _MAX_OCCURRENCES)) if word in self.text else []
        return self._occurrences[word]

    def _find(self, word: str) -> Iterator[int]:
        code, joins = self.code, "-_" if "-" in word else "_"
        at = code.find(word) if word else -1
        while at >= 0:
            before, after = code[at - 1 : at] or " ", code[at + len(word) : at + len(word) + 1] or " "
            if not (before.isalnum() or after.isalnum() or before in joins or after in joins):
                yield at
            at = code.find(word, at + len(word))

    def has(self, word: str) -> bool:
        return bool(self.occurrences(word))

    def line_around(self, at: int, length: int) -> tuple[str, str]:
        """The code on the same line before and after a word, cut short in a minified file."""
        code, end = self.code, at + length
        return code[max(at - 200, 0) : at].rpartition("\n")[2], code[end : end + 200].partition("\n")[0]

    def line_number(self, at: int) -> int:
        """From 0."""
        return self.text.count("\n", 0, at)

    @cached_property
    def lines(self) -> list[str]:
        return self.code.split("\n")

    def block(self, at: int) -> range:
        """The lines of the definition that begins on this line: all that is indented under it, and its closers."""
        first = last = self.line_number(at)
        depth = _indent(self.lines[first])
        for number in range(first + 1, len(self.lines)):
            line = self.lines[number]
            if not line.strip():
                continue
            if _indent(line) <= depth and not line.lstrip().startswith((")", "]", "}", "{", "where")):
                break
            if _indent(line) < depth:
                break
            last = number
        return range(first, last + 1)

    def block_text(self, at: int) -> str:
        block = self.block(at)
        return "\n".join(self.lines[block.start : block.stop])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
