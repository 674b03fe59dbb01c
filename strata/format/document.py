"""A Markdown file as lines, with its front matter cut into one block per key.

The reader and the line editor share this cut, so a write always finds a key where the read did.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from strata.model.errors import FormatError

MAX_FILE = 1 << 20
MAX_FRONT_MATTER = 64 << 10

# `key: value`, and also `key:value` when the key is one word and the line is not a URL or a time.
_KEY = re.compile(
    r"""([ \t\xa0]*)(?:(["']?)([\w$@.<][^:#"'\[\]{}]{0,80})\2[ \t]*[:：](?=\s|$)|()([A-Za-z][\w-]*)[:：](?!//))"""
)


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
        return [self.lines[start][column:].strip(), *(line.rstrip("\r\n") for line in self.lines[start + 1 : stop])]

    def line_of(self, key: str) -> int:
        return self.blocks[key].start + 1 if key in self.blocks else 1


def plain_key(name: str) -> str:
    return name.strip().lower().replace("_", "-").replace(" ", "-")


def split_lines(text: str) -> list[str]:
    # Not `splitlines`, which also breaks at form feeds and Unicode separators.
    return re.findall(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+", text)


def parse_document(text: str) -> Document:
    lines = split_lines(text)
    if "<<<<<<<" in text or ">>>>>>>" in text:
        _refuse_conflict(lines)
    first = next((n for n, line in enumerate(lines) if not _blank(line)), 0)
    if not lines or not _is_fence(lines[first].lstrip(" \t\ufeff")):
        _refuse_unopened(lines, first)
        return Document(lines, {}, -1)
    size = 0
    for fence in range(first + 1, len(lines)):
        if _is_fence(lines[fence]) or lines[fence].rstrip() == "...":
            return Document(lines, _blocks(lines, first + 1, fence), fence)
        size += len(lines[fence]) if lines[fence].isascii() else len(lines[fence].encode("utf-8", "replace"))
        if size > MAX_FRONT_MATTER:
            hint = "Move long text below the closing ---, into the body."
            raise FormatError(
                "front-matter-too-large", "The front matter is over the limit of 64 KiB.", hint, fence + 1
            )
    hint = "Add a line with only --- after the last key."
    raise FormatError("unclosed-front-matter", "The front matter is never closed.", hint, first + 1)


def _blank(line: str) -> bool:
    return not line.replace("\ufeff", "").strip()


def _is_fence(line: str) -> bool:
    return line.startswith("---") and not line.rstrip().strip("-")


def _refuse_conflict(lines: list[str]) -> None:
    """Git's markers are refused wherever they stand, unless a whole conflict is quoted inside one code fence."""
    fenced = False
    opened = 0
    for number, line in enumerate(lines, 1):
        if line.startswith(("```", "~~~")):
            fenced = not fenced
            if not opened:
                continue
        elif not re.match(r"(<{7,}|>{7,})(\s|$)", line):
            continue
        elif fenced:
            opened = number if line[0] == "<" else 0
            continue
        hint = "Run `strata resolve`, or keep one side by hand."
        raise FormatError("conflict", "The file has Git conflict markers.", hint, opened or number)


def _refuse_unopened(lines: list[str], first: int) -> None:
    """Keys whose opening fence is lost or misplaced must not pass as prose: `status: disproven` would read as live."""
    ruled = False
    for number, line in enumerate(lines[first : first + 40], first):
        if line.startswith(("```", "~~~")):
            return
        ruled = ruled or _is_fence(line)
        found = _KEY.match(line)
        key = plain_key(found[3] or found[5]) if found else ""
        dead = key == "status" and re.search(r"(?i):\W*(supersed|retired|disproven|rejected)", line)
        fenced = ruled or number == first or any(map(_is_fence, lines[number : number + 20]))
        if dead or (
            fenced and key in ("category", "status", "valid-from", "valid-until", "supersedes", "superseded-by")
        ):
            hint = "Put the keys at the very top of the file, between two lines with only ---."
            raise FormatError("misplaced-front-matter", f"`{key}` stands outside the front matter.", hint, number + 1)


def _blocks(lines: list[str], start: int, stop: int) -> dict[str, Block]:
    blocks: dict[str, Block] = {}
    key = ""
    indent = 0
    for number in range(start, stop):
        line = lines[number]
        content = line.strip()
        if not content:
            continue
        found = _KEY.match(line)
        if found and (not key or len(found[1]) <= indent or _complete(lines, blocks[key], found)):
            key, indent = plain_key(found[3] or found[5]), len(found[1])
            if key in blocks:
                message = f"The key `{key}` is repeated: it is also on line {blocks[key].start + 1}."
                raise FormatError("duplicate-key", message, "Keep one of the two lines.", number + 1)
            blocks[key] = Block(number, number + 1, found.end())
        elif content[0] == "#" and not (key and line[0] in " \t" and _value(lines, blocks[key])[:1] in ("|", ">")):
            continue
        elif key and (line[0] in " \t\xa0-]}" or _value(lines, blocks[key])[:1] in ('"', "'", "[", "{")):
            blocks[key] = blocks[key]._replace(stop=number + 1)
        else:
            hint = "Write it as `key: value`, indent it to continue the line above, or move it below the closing ---."
            raise FormatError("bad-front-matter", "This line of the front matter is not a key.", hint, number + 1)
    return blocks


def _value(lines: list[str], block: Block) -> str:
    return lines[block.start][block.column :].strip()


def _complete(lines: list[str], block: Block, found: re.Match[str]) -> bool:
    """Whether an indented `key:` line is a key indented by accident, since the value above it can hold no keys."""
    value = _value(lines, block)
    if not value or value[0] in "|>#&!" or found[5]:
        return False
    if value[0] in "[{\"'":
        return block.stop == block.start + 1 and value[1:].endswith({"[": "]", "{": "}"}.get(value[0], value[0]))
    return " " not in found[3]
