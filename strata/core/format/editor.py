"""Changes to an existing file, one line at a time. Every line that need not change is kept byte for byte."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.core.format.document import Document, is_block_scalar, parse_document
from strata.core.format.fields import KNOWN_KEYS, NESTED_KEYS, PROSE_KEYS, convert, items_of
from strata.core.format.reader import ENDING_KEYS, find_heading, first_line, is_tag
from strata.core.format.scalars import (
    any_value,
    flat_value,
    is_flow_list,
    item_text,
    nested,
    scalar,
    split_commas,
    split_comment,
)
from strata.core.format.writer import heading, inline, key_lines, quoted, rank, value_lines
from strata.core.model.entry import LIST_KEYS, Event
from strata.core.model.errors import FormatError
from strata.core.text.decoding import LEGACY, decode

# Each takes a reading of the whole value.
_MOST_COMMENTS_TRIED = 50


def edit(data: bytes, values: Mapping[str, Any], events: Sequence[Event] = ()) -> bytes:
    """Sets keys (None removes one; `claim` and `body` are the text below the front matter) and appends history."""
    decoded = decode(data)
    editor = _Editor(decoded.text, ascii_only=decoded.encoding == LEGACY)
    before = editor.document
    for key, value in values.items():
        if key == "claim":
            editor.set_claim(value)
        elif key == "body":
            editor.set_body(value or "")
        else:
            editor.set(key, value)
    for event in events:
        editor.append_history(event)
    _refuse_side_effects(before, editor.document, {*values, "history", "title"})
    text = "".join(editor.document.lines)
    try:
        return decoded.encode(text)
    except UnicodeEncodeError:
        return text.encode()  # A claim or body that the file's old code page cannot hold.


def without_history(data: bytes, events: Sequence[Event]) -> bytes:
    """Takes history lines out, and leaves the others as they are written."""
    decoded = decode(data)
    editor = _Editor(decoded.text, ascii_only=decoded.encoding == LEGACY)
    editor.remove_history(events)
    return decoded.encode("".join(editor.document.lines))


def _refuse_side_effects(before: Document, after: Document, changed: set[str]) -> None:
    """Where keys are indented unevenly, one can end up inside the value of another."""
    for key in before.blocks.keys() - changed:
        if key not in after.blocks or not _reads_alike(key, before.value_lines(key), after.value_lines(key)):
            hint = "Start every key of the front matter at the left margin, and try again."
            raise FormatError("cannot-edit", f"The change would disturb `{key}`.", hint, before.line_of(key))


def _is_prose(key: str) -> bool:
    return key in PROSE_KEYS or key not in KNOWN_KEYS


def _reads_alike(key: str, one: list[str], other: list[str]) -> bool:
    def read(lines: list[str]) -> Any:
        return any_value(lines) if key in NESTED_KEYS or key not in KNOWN_KEYS else flat_value(lines, _is_prose(key))

    try:
        return one == other or bool(read(one) == read(other))
    except FormatError:
        return False


def _comments_below(key: str, lines: list[str]) -> list[str]:
    """The comments on the further lines of a value. In quotes or a block scalar, a `#` is text: the value tells."""
    bare, comments = {}, {}
    for number, line in enumerate(lines[1:] if not is_block_scalar(lines[0]) else (), 1):
        margin = line[: len(line) - len(line.lstrip())]
        text = item_text(line) or line.strip()
        comment = text if line.lstrip()[:1] == "#" else split_comment(text, _is_prose(key))[1].strip()
        if comment:
            bare[number], comments[number] = line[: line.rindex(comment)], margin + line[line.rindex(comment) :]

    def are_comments(*numbers: int) -> bool:
        cut = {number: bare[number] for number in numbers}
        left = [cut.get(n, line) for n, line in enumerate(lines) if n not in cut or cut[n].strip()]
        return _reads_alike(key, lines, left)

    if len(comments) > _MOST_COMMENTS_TRIED or are_comments(*comments):
        return list(comments.values())
    return [comment for number, comment in comments.items() if are_comments(number)]


class _Editor:
    def __init__(self, text: str, ascii_only: bool) -> None:
        self.document: Document = parse_document(text)
        self.ascii_only = ascii_only
        first = self.document.lines[0] if self.document.lines else ""
        self.end = first[len(first.rstrip("\r\n")) :] or "\n"

    def _splice(self, start: int, stop: int, new: Sequence[str]) -> None:
        lines = self.document.lines
        # A changed line keeps its own line end, even in a file that mixes them.
        end = lines[start][len(lines[start].rstrip("\r\n")) :] if start < stop else self.end
        ended = [line + (end if n == len(new) - 1 else end or self.end) for n, line in enumerate(new)]
        if start == len(lines) and lines and lines[-1][-1] not in "\r\n":
            ended.insert(0, self.end)
        self.document = parse_document("".join([*lines[:start], *ended, *lines[stop:]]))

    def set(self, key: str, value: Any) -> None:
        block = self.document.blocks.get(key)
        if block is None:
            if value is not None:
                self._insert(key, key_lines(key, value, self.ascii_only))
            return
        if value is not None and key in LIST_KEYS and self._edit_items(key, value):
            return
        lines = self.document.lines
        head = lines[block.start][: block.column]
        indent = head[: len(head) - len(head.lstrip())]
        old = self.document.value_lines(key)
        comment = self._comment(key)
        kept = _comments_below(key, old)
        if value is None:
            # At the margin, where no value above can take them for its own text.
            self._splice(block.start, block.stop, [line.lstrip() for line in (comment, *kept) if line])
            return
        first, *rest = value_lines(key, value, self.ascii_only)
        if isinstance(value, str) and split_comment(first.lstrip() + comment, _is_prose(key))[1] != comment:
            first = f" {quoted(value, self.ascii_only)}"
        new = [head + first + comment, *(indent + line for line in rest), *kept]
        self._splice(block.start, block.stop, new)

    def _comment(self, key: str) -> str:
        comment = split_comment(self.document.value_lines(key)[0], _is_prose(key))[1]
        if key in ENDING_KEYS and is_tag(self.document.value_lines(key)):
            return ""
        return f" {comment}" if comment.startswith("#") else comment

    def _insert(self, key: str, new: list[str]) -> None:
        if self.document.fence < 0:
            self._splice(0, 0, ["---", *new, "---"])
            return
        blocks = self.document.blocks
        before = [block for name, block in blocks.items() if rank(name) <= rank(key)]
        beside = before[-1] if before else next(iter(blocks.values()), None)
        at = self.document.fence if beside is None else beside.stop if before else beside.start
        # Indented as the next key is, so that neither can pass for a part of the other.
        beside = next((block for block in blocks.values() if block.start >= at), beside)
        line = self.document.lines[beside.start] if beside else ""
        indent = line[: len(line) - len(line.lstrip())]
        self._splice(at, at, [indent + text for text in new])

    def _item_lines(self, key: str) -> list[int]:
        """The lines that open the items of a list written one below the other; none if it is written otherwise."""
        block = self.document.blocks[key]
        if split_comment(self.document.value_lines(key)[0], key in PROSE_KEYS)[0]:
            return []
        lines = self.document.lines
        content = [n for n in range(block.start + 1, block.stop) if lines[n].strip()[:1] not in ("", "#")]
        return content if content and item_text(lines[content[0]]) is not None else []

    def _dash(self, number: int) -> str:
        line = self.document.lines[number]
        return line[: len(line) - len(line.lstrip()) + 1] + " "

    def _edit_items(self, key: str, wanted: Sequence[str]) -> bool:
        """Adds and removes items, leaving the others as they are written. False if the list needs writing anew."""
        block = self.document.blocks[key]
        numbers = self._item_lines(key)
        text = split_comment(self.document.value_lines(key)[0], key in PROSE_KEYS)[0]
        if numbers:
            written = [item_text(self.document.lines[n]) for n in numbers]
        elif is_flow_list(text) and all(line.strip()[:1] in ("", "#") for line in self.document.value_lines(key)[1:]):
            written = [*filter(None, split_commas(text[1:-1], flow=True))]
        else:
            return False
        meant = [convert(key, [scalar(item or "", key in PROSE_KEYS)]) or () for item in written]
        held = convert(key, flat_value(self.document.value_lines(key), key in PROSE_KEYS)) or ()
        if None in written or [name for names in meant for name in names] != list(held):
            return False
        members = set(wanted)
        keep = [bool(names) and members.issuperset(names) for names in meant]
        staying = [name for names, kept in zip(meant, keep, strict=True) if kept for name in names]
        if staying != list(wanted[: len(staying)]):
            return False
        added = [inline(name, not numbers, self.ascii_only) for name in wanted[len(staying) :]]
        if numbers:
            dropped = {n for n, kept in zip(numbers, keep, strict=True) if not kept}
            lines = self.document.lines
            new = [self._dash(numbers[0]) + item + self.end for item in added]
            left = (self._without_item(key, n) if n in dropped else lines[n] for n in range(block.stop))
            self.document = parse_document("".join([*left, *new, *lines[block.stop :]]))
        else:
            items = [*(str(item) for item, kept in zip(written, keep, strict=True) if kept), *added]
            head = self.document.lines[block.start][: block.column]
            self._splice(block.start, block.start + 1, [f"{head} [{', '.join(items)}]{self._comment(key)}"])
        return True

    def _without_item(self, key: str, number: int) -> str:
        """What is left of a list item's line when the item goes: its comment, if it has one."""
        line = self.document.lines[number]
        comment = split_comment(item_text(line) or "", key in PROSE_KEYS)[1].strip()
        return self._dash(number)[:-2] + line[line.rindex(comment) :] if comment else ""

    def append_history(self, event: Event) -> None:
        block = self.document.blocks.get("history")
        numbers = self._item_lines("history") if block else []
        if block and numbers:
            self._splice(block.stop, block.stop, [self._dash(numbers[0]) + inline(event, False, self.ascii_only)])
            return
        # As written, not as converted, which would drop the keys that Strata does not know.
        earlier = nested(self.document.value_lines("history")) if block else None
        self.set("history", (*([earlier] if isinstance(earlier, dict) else earlier or ()), event))

    def remove_history(self, events: Sequence[Event]) -> None:
        lines, block = self.document.lines, self.document.blocks["history"]
        written = items_of(nested(self.document.value_lines("history")))
        stays = [event not in events for event in convert("history", written)]
        numbers = self._item_lines("history")
        # A formatter may have spread each item over several lines.
        starts = [n for n in numbers if item_text(lines[n]) is not None and self._dash(n) == self._dash(numbers[0])]
        if len(starts) != len(written):
            self.set("history", tuple(item for item, kept in zip(written, stays, strict=True) if kept))
            return
        spans = zip(starts, (*starts[1:], block.stop), stays, strict=True)
        gone = {n for start, stop, kept in spans if not kept for n in range(start, stop)}
        left = (line for n, line in enumerate(lines) if n not in gone or line.lstrip().startswith("#"))
        self.document = parse_document("".join(left))

    def _claim_place(self) -> tuple[int, int, str] | None:
        titled = "title" in self.document.blocks and self.document.value_lines("title") != [""]
        return find_heading(self.document) or (None if titled else first_line(self.document))

    def set_claim(self, claim: str) -> None:
        place = self._claim_place()
        if place is None:
            self.set("title", claim)
            return
        start, stop, old = place
        line = self.document.lines[start]
        level = len(line) - len(line.lstrip("#"))
        same_style = stop == start + 1 and level and line[level : level + 1] == " " and old
        self._splice(start, stop, [("#" * (level - 1) if same_style else "") + heading(claim)])

    def set_body(self, body: str) -> None:
        place = self._claim_place()
        kept = [line.rstrip("\r\n") for line in self.document.lines[place[0] : place[1]]] if place else []
        if place and not find_heading(self.document):
            kept = [heading(place[2])]
        below = ["", *body.split("\n")] if body else []
        self._splice(self.document.fence + 1, len(self.document.lines), [*kept, *below])
