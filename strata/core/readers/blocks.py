"""Markdown as a tree of blocks that remember their lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from textwrap import dedent

from markdown_it import MarkdownIt

from strata.core.text.markdown import Fences

# Without HTML blocks, Markdown inside <details> or <rules> is still read as Markdown.
_PARSER = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
_KINDS = {"bullet_list": "list", "ordered_list": "steps", "list_item": "item", "fence": "code", "code_block": "code"}
# Where `#` takes the Option key, the space after it is easily typed as a no-break one.
_NO_BREAK = re.compile(r"^( *(?:#{1,6}|[-*+]|\d+[.)]))\xa0", re.M)
_CODE_OR_COMMENT = re.compile(r"(`+)[^`\n]+\1|<!--")


@dataclass
class Block:
    """`kind` is heading, paragraph, list, steps, item, code, table, blockquote or hr. Lines count from 0."""

    kind: str
    start: int
    end: int
    text: str = ""
    level: int = 0
    info: str = ""
    children: list[Block] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)


def parse(lines: list[str]) -> list[Block]:
    stack = [Block("root", 0, len(lines))]
    text = "\n".join(lines)
    for token in _PARSER.parse(_NO_BREAK.sub(r"\1 ", text) if "\xa0" in text else text):
        top = stack[-1]
        if top.kind == "table" and token.type != "table_close":
            if token.type == "tr_open":
                top.rows.append([])
            elif token.type == "inline":
                top.rows[-1].append(token.content)
        elif token.type == "inline":
            top.text = token.content
        elif token.nesting < 0:
            stack.pop()
        else:
            kind = token.type.removesuffix("_open")
            start, end = token.map or (top.start, top.end)
            level = int(token.tag[1]) if kind == "heading" else 0
            block = Block(_KINDS.get(kind, kind), start, end, token.content, level, token.info.strip())
            top.children.append(block)
            if token.nesting > 0:
                stack.append(block)
    return stack[0].children


def descend(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from descend(block.children)


def code_lines(lines: list[str]) -> set[int]:
    """The lines inside fences."""
    fences = Fences()
    return {number for number, line in enumerate(lines) if fences.read(line) != "text"}


def without_comments(lines: list[str]) -> tuple[list[str], list[tuple[int, str]]]:
    """The same lines with HTML comments blanked, and each comment's first line and text."""
    closes = max((number for number, line in enumerate(lines) if "-->" in line), default=-1)
    if closes < 0:
        return lines, []
    code = code_lines(lines)
    kept, comments = list(lines), []
    number = column = 0
    while number <= closes:
        found = None if number in code else _CODE_OR_COMMENT.search(kept[number], column)
        if not found:
            number, column = number + 1, 0
        elif found[1]:
            column = found.end()
        else:
            before, parts, last = kept[number][: found.start()], [kept[number][found.end() :]], number
            while "-->" not in parts[-1] and last < closes:
                last += 1
                parts.append(kept[last])
            inside, closed, after = "\n".join(parts).partition("-->")
            if not closed:
                break
            comments.append((number, inside.strip()))
            kept[number : last + 1] = [(before + after).rstrip(), *[""] * (last - number)]
            column = len(before)
    return kept, comments


def excerpt(lines: list[str], start: int, end: int) -> str:
    return dedent("\n".join(lines[start:end])).strip("\n").rstrip()


def last_line(lines: list[str], start: int, end: int) -> int:
    """The last line with text in `lines[start:end]`, counted from 1."""
    return next((number for number in range(min(end, len(lines)), start, -1) if lines[number - 1].strip()), start + 1)
