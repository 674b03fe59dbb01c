"""An ordinary Markdown runbook as a procedure: each step is a node that leads to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from strata.core.readers.blocks import Block, descend, parse, without_comments
from strata.core.readers.headers import split_header, text_of
from strata.core.readers.prose import slug
from strata.features.procedures import markdown
from strata.features.procedures.graph import Edge, Graph, Node

# "3. Upload", "3) Upload", "Step 3: Upload" and "Step 3", but not "3 things to know" or "3.12 support".
_NUMBERED = re.compile(r"(?i)[*_]*(?:step\s+(\d{1,3})\b[*_\s.:)–—-]*|(\d{1,3})(?:[.):]|\s+[–—-])[*_]*\s+)")
_TICK_BOX = re.compile(r"\[[ xX]\]\s+")
_ITEM_MARK = re.compile(r"\s*(?:[-*+]|\d+[.)])\s+")
# Steps under such a heading are not on the way through. To chain them would advise a rollback after every release.
_ASIDE = re.compile(
    r"(?i)^(?:if|in case|on failure|notes?|tips?|see also|references?|links|(?:table of )?contents|faq|background)\b"
    r"|\b(?:roll(?:ing)?[ -]?back|revert|undo|abort|troubleshoot|recover|known (?:issue|problem)|alternative)"
)
_LINK_ONLY = re.compile(r"\[[^\]]*\]\(#[^)]*\)")


class Runbook(NamedTuple):
    """`prose` is all that is no step. `joined` names the parts that were numbered apart, if there are several."""

    title: str
    prose: str
    graph: Graph
    joined: tuple[str, ...] = ()


class _Step(NamedTuple):
    """`start` and `end` are lines. `heading` is the one above the step, and `opens` says that numbering starts anew."""

    start: int
    end: int
    text: str
    heading: str
    opens: bool


def read_runbook(text: str) -> Runbook:
    """Steps are numbered headings, else "Step N" paragraphs, else numbered items, else items with a tick box."""
    lines = text.expandtabs(4).split("\n")
    header, start = split_header(lines)
    lines, _ = without_comments(lines[start:])
    blocks = parse(lines)
    title = text_of(header.get("title"))
    headings = [block for block in blocks if block.kind == "heading"]
    if headings and _is_title(headings, blocks):
        top = headings[0]
        title, blocks = title or top.text, [block for block in blocks if block is not top]
        lines[top.start : top.end] = [""] * (top.end - top.start)
    own = markdown.parse(_joined(lines))
    if own.graph and not own.slips:
        return Runbook(title, own.prose, own.graph)
    placed = list(_under_headings(blocks))
    steps = _marked_steps(lines, placed) or _items(lines, placed, "steps") or _items(lines, placed, "list")
    nodes = [Node(_name(number, step.text), step.text) for number, step in enumerate(steps, 1)]
    edges = [
        Edge(one.id, other.id, guidance=f"Next part: {step.heading}" if step.heading != before.heading else "")
        for (one, other), (before, step) in zip(pairwise(nodes), pairwise(steps), strict=True)
    ]
    parts = tuple(step.heading or "the start" for step in steps if step.opens)
    return Runbook(title, _prose(lines, steps), Graph(tuple(nodes), tuple(edges)), parts if len(parts) > 1 else ())


def _is_title(headings: Sequence[Block], blocks: Sequence[Block]) -> bool:
    first, *others = headings
    is_above_all = first.level == 1 or (first is blocks[0] and all(first.level < each.level for each in others))
    return is_above_all and not _NUMBERED.match(first.text)


def _under_headings(blocks: Sequence[Block]) -> Iterator[tuple[Block, list[Block]]]:
    """Each block with the headings above it, the nearest last."""
    above: list[Block] = []
    for block in blocks:
        if block.kind == "heading":
            above = [each for each in above if each.level < block.level]
        yield block, above
        if block.kind == "heading":
            above = [*above, block]


def _is_aside(headings: Sequence[Block]) -> bool:
    return any(_ASIDE.search(_NUMBERED.sub("", each.text, 1)) for each in headings)


def _main_way(found: Sequence[tuple[Block, list[Block]]]) -> Sequence[tuple[Block, list[Block]]]:
    """A runbook that is all about a rollback has no other way."""
    return [(block, above) for block, above in found if not _is_aside(above)] or found


def _marked_steps(lines: list[str], placed: Sequence[tuple[Block, list[Block]]]) -> list[_Step]:
    """Each runs to the next, or to a heading that is not below it."""
    marked = [(block, above) for block, above in placed if _NUMBERED.match(block.text) and block.kind != "code"]
    level = min((block.level for block, _ in marked if block.level), default=0)
    chosen = _main_way([(block, above) for block, above in marked if block.level == level])
    if len(chosen) < 2:
        return []
    stops = [block.start for block, _ in placed if 0 < block.level <= (level or 6)]
    stops += [block.start for block, _ in marked if block.level == level]
    steps: list[_Step] = []
    for block, above in chosen:
        end = min((stop for stop in stops if stop > block.start), default=len(lines))
        mark = _NUMBERED.match(block.text)
        assert mark
        first = block.text[mark.end() :]
        first = first.replace("**", "", 1) if mark[0].count("**") == 1 else first
        text = _description([*first.split("\n"), "", *lines[block.end : end]])
        opens = not steps or int(mark[1] or mark[2]) <= 1
        steps.append(_Step(block.start, end, text, above[-1].text if above else "", opens))
    return steps


def _items(lines: list[str], placed: Sequence[tuple[Block, list[Block]]], kind: str) -> list[_Step]:
    """What stands between two items of one count, such as code that is not indented, belongs to the first."""
    lists = [(block, above) for block, above in placed if block.kind == kind and _holds_steps(block)]
    following = {id(one): other for (one, _), (other, _) in pairwise(placed)}
    steps: list[_Step] = []
    for block, above in _main_way(lists):
        heading = above[-1].text if above else ""
        goes_on = bool(steps) and not re.match(r"\s*(?:[01][.)]|[-*+])", lines[block.start])
        goes_on = goes_on or (bool(steps) and steps[-1].heading == heading and not _has_text(lines, steps[-1], block))
        if goes_on and steps[-1].heading == heading:
            steps[-1] = _extended(lines, steps[-1], block.start)
        for item in block.children:
            opens = item is block.children[0] and not goes_on
            steps.append(_Step(item.start, item.end, _item_text(lines, item), heading, opens))
        while (after := following.get(id(block))) and after.kind == "code":
            steps[-1], block = _extended(lines, steps[-1], after.end), after
    return steps


def _has_text(lines: list[str], step: _Step, block: Block) -> bool:
    return any(line.strip() for line in lines[step.end : block.start])


def _holds_steps(block: Block) -> bool:
    """A list of links within the page is its table of contents."""
    firsts = [next((each.text for each in descend(item.children) if each.text), "") for item in block.children]
    if block.kind == "list":
        return any(map(_TICK_BOX.match, firsts))
    return not all(map(_LINK_ONLY.fullmatch, firsts))


def _item_text(lines: list[str], item: Block) -> str:
    mark = _ITEM_MARK.match(lines[item.start] + " ")
    first = lines[item.start][mark.end() :] if mark else lines[item.start]
    margin = re.compile(f"^ {{0,{mark.end() if mark else 0}}}")
    return _description([first, *(margin.sub("", line) for line in lines[item.start + 1 : item.end])])


def _extended(lines: list[str], step: _Step, end: int) -> _Step:
    return step._replace(end=end, text=f"{step.text}\n{_description(lines[step.end : end])}".strip())


def _description(lines: list[str]) -> str:
    """A line for each paragraph or inner item, and code as it stands."""
    parts = []
    for block in descend(parse(lines)):
        if block.kind == "code":
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", block.text)), default=0))
            parts += [f"{fence}{block.info}", *map(str.rstrip, block.text.strip("\n").split("\n")), fence]
        elif block.kind == "table":
            parts += [" | ".join(row) for row in block.rows]
        elif block.text:
            text = _unticked(" ".join(map(str.strip, block.text.split("\n"))))
            number = re.match(r"\s*\d+[.)] ", lines[block.start])
            parts.append((number[0].lstrip() if number else "") + text)
    return "\n".join(parts)


def _unticked(text: str) -> str:
    return text[box.end() :] if (box := _TICK_BOX.match(text)) else text


def _name(number: int, text: str) -> str:
    first = re.sub(r"\]\([^)]*\)|```\S*", " ", text).strip().partition("\n")[0]
    return "-".join(filter(None, (str(number), slug(re.split(r"[.:,;(](?:\s|$)", first)[0], 3))))


def _prose(lines: list[str], steps: Sequence[_Step]) -> str:
    """The text around the steps. A line says which stood where, so that their headings and lead-ins still apply."""
    parts: list[str] = []
    end, first = 0, 1
    for number, step in enumerate(steps, 1):
        if between := _joined(lines[end : step.start]):
            parts += [_pointer(first, number - 1), between]
            first = number
        end = step.end
    rest = _joined(lines[end:])
    return "\n\n".join(filter(None, (*parts, _pointer(first, len(steps)), rest))) if parts or rest else ""


def _pointer(first: int, last: int) -> str:
    return "" if last < first else f"(Step {first}.)" if last == first else f"(Steps {first} to {last}.)"


def _joined(lines: list[str]) -> str:
    return "\n".join(lines).strip("\n").rstrip()
