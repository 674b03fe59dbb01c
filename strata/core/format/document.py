"""A Markdown file as lines, with its front matter cut into one block per key.

The reader and the line editor share this cut, so a write always finds a key where the read did.
"""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from strata.core.model.entry import ATTRIBUTES
from strata.core.model.errors import FormatError
from strata.core.text.markdown import Fences

MAX_LIVE_FILE = 1 << 20
MAX_FRONT_MATTER = 64 << 10
# An entry that has ended may exceed both limits by this much, so that a full one can still be buried.
ROOM_TO_END = 192 << 10
MAX_FILE = MAX_LIVE_FILE + ROOM_TO_END
# So much front matter is within every limit.
_PLAIN_LINES, _PLAIN_LENGTH = 60, 1000

# `key: value`, and also `key:value` when the key is one word and the line is not a URL or a time.
_KEY = re.compile(
    r"""([ \t\xa0]*+)(?:(?P<spaced>[^-\s#"'\[\]{}?:,*&!|>%`][^:：#"\[\]{}]{0,80}+|"[^"\\]{1,80}"|'[^']{1,80}')"""
    r"""[ \t]*+[:：](?=\s|$)|(?P<tight>[A-Za-z][\w-]*+)[:：](?!//))"""
)
# `og:title: value` is one key to YAML.
_REST_OF_KEY = re.compile(r"[\w:-]{1,80}:(?=\s|$)")
_PLAIN_KEY = re.compile(r"[a-z][a-z-]{0,40}")
_BLOCK_SCALAR = re.compile(r"(?:[&!]\S*+\s++){0,2}[|>][-+\d]{0,2}(?:\s++#.*)?")
_JOINED = {name.replace("-", ""): name for name in ATTRIBUTES}
_JOINED |= {"supercedes": "supersedes", "supercededby": "superseded-by"}


class Block(NamedTuple):
    """One key. It holds lines `start` to `stop` (exclusive, from 0); its value begins at `column` of the first."""

    start: int
    stop: int
    column: int


class Document(NamedTuple):
    """`lines` keep their ends. `fence` is the line that closes the front matter, or -1 if there is none."""

    lines: list[str]
    blocks: dict[str, Block]
    fence: int

    def value_lines(self, key: str) -> list[str]:
        """What follows the key's colon, and the lines that continue it."""
        start, stop, column = self.blocks[key]
        if stop == start + 1:
            return [self.lines[start][column:].strip()]
        return [self.lines[start][column:].strip(), *(line.rstrip("\r\n") for line in self.lines[start + 1 : stop])]

    @property
    def front_matter_size(self) -> int:
        """In bytes, without the fences."""
        first = next((n for n, line in enumerate(self.lines) if not _blank(line)), 0)
        return len("".join(self.lines[first + 1 : max(self.fence, 0)]).encode("utf-8", "replace"))

    def line_of(self, key: str) -> int:
        return self.blocks[key].start + 1 if key in self.blocks else 1


def plain_key(name: str) -> str:
    """In lower case, with `-` between words, also where a key of the format is written as `validUntil`."""
    plain = name.strip().lower().replace("_", "-").replace(" ", "-")
    return _JOINED.get(plain.replace("-", ""), plain)


def key_name(written: str) -> str:
    """A key of the front matter, without its quotes, a word processor's dashes or invisible characters."""
    if written in ATTRIBUTES:
        return written
    if not written.isascii():
        written = re.sub("[\u2010-\u2015\u2212]", "-", unicodedata.normalize("NFKC", written))
        written = "".join(each for each in written if unicodedata.category(each) != "Cf")
    return plain_key(written[1:-1] if written.startswith(('"', "'")) else written)


def is_block_scalar(value: str) -> bool:
    """Whether what follows a key's colon is `|`, `>-` or the like, so that the lines below are text."""
    return _BLOCK_SCALAR.fullmatch(value) is not None


def split_lines(text: str) -> list[str]:
    lines = text.splitlines(keepends=True)
    if len(lines) == text.count("\n") and text.endswith("\n"):
        return lines
    # `splitlines` also breaks at form feeds and Unicode separators.
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def parse_document(text: str) -> Document:
    lines = split_lines(text)
    if "<<<<<<<" in text or ">>>>>>>" in text:
        _refuse_conflict(lines)
    if text.startswith("---\n") and (plain := _plain_document(lines)):
        return plain
    first = next((n for n, line in enumerate(lines) if not _blank(line)), 0)
    if not lines or not is_fence(lines[first].lstrip(" \t\ufeff")):
        return Document(lines, {}, -1)
    margin = lines[first].partition("-")[0].lstrip("\ufeff")
    size = 0
    for fence in range(first + 1, len(lines)):
        if is_fence(lines[fence].removeprefix(margin)) or lines[fence].rstrip() == "...":
            return Document(lines, _blocks(lines, first + 1, fence), fence)
        size += len(lines[fence]) if lines[fence].isascii() else len(lines[fence].encode("utf-8", "replace"))
        if size > MAX_FRONT_MATTER + ROOM_TO_END:
            raise front_matter_too_large(fence + 1)
    hint = "Add a line with only --- after the last key."
    raise FormatError("unclosed-front-matter", "The front matter is never closed.", hint, first + 1)


def _plain_document(lines: list[str]) -> Document | None:
    """The short way through front matter as Strata writes it: each key has one line, or a list below it."""
    blocks: dict[str, Block] = {}
    listing = ""
    for number, line in enumerate(lines[1:_PLAIN_LINES], 1):
        name, colon, _ = line.partition(": ")
        if len(line) > _PLAIN_LENGTH or name in blocks:
            return None
        if colon and _is_plain_key(name):
            blocks[name], listing = Block(number, number + 1, len(name) + 1), ""
        elif line == "---\n":
            return Document(lines, blocks, number)
        elif listing and line.startswith("  - "):
            blocks[listing] = Block(blocks[listing].start, number + 1, len(listing) + 1)
        elif line.endswith(":\n") and _is_plain_key(listing := line[:-2]) and listing not in blocks:
            blocks[listing] = Block(number, number + 1, len(listing) + 1)
        else:
            return None
    return None


def _is_plain_key(name: str) -> bool:
    return name in ATTRIBUTES or (_PLAIN_KEY.fullmatch(name) is not None and plain_key(name) == name)


def front_matter_too_large(line: int) -> FormatError:
    hint = "Move long text below the closing ---, into the body. If its history is long, supersede the entry."
    return FormatError("front-matter-too-large", "The front matter is over the limit of 64 KiB.", hint, line)


def _blank(line: str) -> bool:
    return not line.replace("\ufeff", "").strip()


def is_fence(line: str) -> bool:
    return line.startswith("---") and not line.rstrip().strip("-")


def _refuse_conflict(lines: list[str]) -> None:
    """Git's markers are refused wherever they stand, unless a whole conflict is quoted inside one code fence."""
    fences = Fences()
    opened = 0
    for number, line in enumerate(lines, 1):
        if fences.read(line) == "fence":
            if not opened:
                continue
        elif not re.match(r"(<{7,}|>{7,})(\s|$)", line):
            continue
        elif fences.is_open:
            opened = number if line[0] == "<" else 0
            continue
        hint = "Run `strata resolve`, or keep one side by hand."
        raise FormatError("conflict", "The file has Git conflict markers.", hint, opened or number)


def _blocks(lines: list[str], start: int, stop: int) -> dict[str, Block]:
    blocks: dict[str, Block] = {}
    key = ""
    indent = 0
    value: _Value | None = None
    for number in range(start, stop):
        line = lines[number]
        content = line.strip()
        if not content:
            continue
        found = _KEY.match(line)
        if key and not (found and len(found[1]) <= indent):
            value = value or _Value(lines[blocks[key].start][blocks[key].column :].strip())
            inside = len(line) - len(line.lstrip(" \t\xa0")) > indent
            if not (found and value.yields_to(found)):
                if content[0] == "#" and not inside and not value.quote:
                    continue
                if inside or value.is_open or (content[0] == "-" and not value.first):
                    value.follow(content)
                    blocks[key] = blocks[key]._replace(stop=number + 1)
                    continue
        if found:
            (key, column), indent, value = _key_in(line, found), len(found[1]), None
            if key in blocks:
                message = f"The key `{key}` is repeated: it is also on line {blocks[key].start + 1}."
                raise FormatError("duplicate-key", message, "Keep one of the two lines.", number + 1)
            if key == "<<":
                raise FormatError("yaml-alias", "YAML merges (<<) are not allowed.", "Write the keys out.", number + 1)
            blocks[key] = Block(number, number + 1, column)
        elif content[0] != "#":
            hint = "Write it as `key: value`, indent it to continue the line above, or move it below the closing ---."
            raise FormatError("bad-front-matter", "This line of the front matter is not a key.", hint, number + 1)
    return blocks


def _key_in(line: str, found: re.Match[str]) -> tuple[str, int]:
    """The key on a line, and the column where its value begins."""
    key = key_name(found["spaced"] or found["tight"])
    if found["tight"] and key not in ATTRIBUTES and (rest := _REST_OF_KEY.match(line, found.end())):
        return key_name(line[: rest.end() - 1]), rest.end()
    return key, found.end()


class _Value:
    """A value followed from line to line, to tell whether a quote or a bracket in it is still open."""

    def __init__(self, first: str) -> None:
        self.first = "" if re.fullmatch(r"(?:(?:&|!!)\S++\s*+){0,2}(?:#(?!\d).*)?", first) else first
        self.is_text = is_block_scalar(first)
        self.quote = ""
        self.depth = 0
        self._begun = False
        self.follow(self.first)

    @property
    def is_open(self) -> bool:
        return bool(self.quote or self.depth)

    def follow(self, content: str) -> None:
        if not content or (content[0] == "#" and not self.quote):
            return
        followed = self.is_open or (not self._begun and content[0] in "\"'[{")
        self._begun = True
        for found in re.finditer(r"""\\["\\]|'++|["\[\]{}#]""", content) if followed else ():
            mark, before = found.group(), content[found.start() - 1 : found.start()]
            if mark[0] == "'":
                mark = mark[: len(mark) % 2]  # Two of them are one, as text.
            if self.quote:
                self.quote = "" if mark == self.quote else self.quote
            elif mark in ('"', "'") and before in " \t[{,:":
                self.quote = mark
            elif mark == "#" and before in " \t" and not content[found.end() : found.end() + 1].isalnum():
                return
            else:
                self.depth += (mark in ("[", "{")) - (mark in ("]", "}"))
            if not self.is_open:
                return

    def yields_to(self, found: re.Match[str]) -> bool:
        """Whether an indented `key:` line is a key indented by accident, since this value can hold no keys."""
        if not self.first or self.is_text or self.is_open:
            return False
        name = found["spaced"] or found["tight"]
        if key_name(name) in ATTRIBUTES:
            return True
        return bool(found["spaced"]) and " " not in name and found.group()[-1] == ":"
