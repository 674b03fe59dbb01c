"""A named block that Strata keeps in someone else's Markdown file. Everything around it stays byte for byte."""

from __future__ import annotations

import re

from strata.core.model.errors import FormatError
from strata.core.text.decoding import plain_lines
from strata.core.text.markdown import Fences

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_MARKER = re.compile(r"\s*<!--\s*strata:(begin|end)\s+([\w-]+).*-->\s*", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?:.*\n)*?---[ \t]*\r?\n")


def line_end(text: str) -> str:
    """The line end that most of the text uses."""
    both = text.count("\r\n")
    counts = {"\n": text.count("\n") - both, "\r\n": both, "\r": text.count("\r") - both}
    return max(counts, key=counts.__getitem__)


def block_of(text: str, name: str) -> str | None:
    """What stands between the block's markers, with plain line ends; None if there is no such block."""
    spans, _ = _scan(text, name)
    inner = _LINE.findall(text[slice(*spans[0])])[1:-1] if spans else None
    return None if inner is None else plain_lines("".join(inner)).strip("\n")


def with_block(text: str, name: str, content: str, *, first: bool = False) -> str:
    """The text with the block up to date. A new one goes at the end, or with `first` at the top, below front matter."""
    end = line_end(text)
    lines = [_defused(line) for line in plain_lines(content).strip("\n").split("\n")]
    block = end.join(
        (f"<!-- strata:begin {name} (Strata rewrites this block) -->", *lines, f"<!-- strata:end {name} -->")
    )
    spans, in_fence = _scan(text, name)
    if spans:
        # A merge of two branches can leave two copies.
        text = _without(text, spans[1:])
        return text[: spans[0][0]] + block + text[spans[0][1] :]
    if not text:
        return block + end
    # After a code fence that is never closed, the block would be part of the example.
    if first or in_fence:
        header = _FRONT_MATTER.match(text)
        at = header.end() if header and not _scan(header[0], name)[1] else 0
        return text[:at] + block + end + end + text[at:]
    return text + end + block + end if text.endswith(("\n", "\r")) else text + end + end + block


def without_block(text: str, name: str) -> str:
    """The text as it was before the block was added."""
    return _without(text, _scan(text, name)[0])


def _defused(line: str) -> str:
    return line.replace("<!--", "&lt;!--", 1) if _MARKER.fullmatch(line) else line


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    end = line_end(text)
    for start, stop in reversed(spans):
        before, after = text[:start], text[stop:]
        if not after:
            before = before.removesuffix(end).removesuffix(end)
        elif before.endswith(end * 2):
            before, after = before.removesuffix(end), after.removeprefix(end)
            before += end if after and not after.startswith(end) else ""
        else:
            after = after.removeprefix(end).removeprefix(end)
        text = before + after
    return text


def _scan(text: str, name: str) -> tuple[list[tuple[int, int]], bool]:
    """Where the blocks are, from marker to marker, and whether the text ends inside a code fence."""
    spans: list[tuple[int, int]] = []
    opened: tuple[int, int] | None = None
    fences = Fences()
    for number, found in enumerate(_LINE.finditer(text), 1):
        line = found[0].rstrip("\r\n")
        marker = None if fences.is_open else _MARKER.fullmatch(line)
        if marker and marker[2].lower() == name:
            begins = marker[1].lower() == "begin"
            if begins == (opened is not None):
                raise _unpaired(name, opened[1] if opened else number)
            if opened:
                spans.append((opened[0], found.start() + len(line)))
            opened = (found.start(), number) if begins else None
        elif opened is None:
            fences.read(line)
    if opened:
        raise _unpaired(name, opened[1])
    return spans, fences.is_open


def _unpaired(name: str, line: int) -> FormatError:
    hint = f"Put back the missing `<!-- strata:begin {name} -->` or `<!-- strata:end {name} -->`, or delete this one."
    return FormatError("unpaired-marker", f"This marker of Strata's `{name}` block has no partner.", hint, line)
