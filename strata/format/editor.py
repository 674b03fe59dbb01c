"""Changes to an existing file, one line at a time. Every line that need not change is kept byte for byte."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from strata.format.document import Document, parse_document
from strata.format.fields import KNOWN_KEYS, LIST_KEYS, PROSE_KEYS, convert
from strata.format.reader import find_heading, first_line
from strata.format.scalars import flat_value, is_flow_list, item_text, scalar, split_commas, split_comment
from strata.format.writer import heading, inline, key_lines, rank
from strata.model.entry import Event
from strata.text.decoding import LEGACY, decode


def edit(data: bytes, values: Mapping[str, Any], events: Sequence[Event] = ()) -> bytes:
    """Sets keys (None removes one; `claim` and `body` are the text below the front matter) and appends history."""
    decoded = decode(data)
    editor = _Editor(decoded.text, ascii_only=decoded.encoding == LEGACY)
    for key, value in values.items():
        if key == "claim":
            editor.set_claim(value)
        elif key == "body":
            editor.set_body(value or "")
        else:
            editor.set(key, value)
    for event in events:
        editor.append_history(event)
    text = "".join(editor.document.lines)
    try:
        return decoded.encode(text)
    except UnicodeEncodeError:
        return text.encode()  # A claim or body that the file's old code page cannot hold.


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
        kept = [line for line in old[1:] if line.lstrip().startswith("#") and old[0][:1] not in ("|", ">")]
        if value is None:
            self._splice(block.start, block.stop, [*([indent + comment.lstrip()] if comment else []), *kept])
            return
        first, *rest = key_lines(key, value, self.ascii_only)
        new = [head + first[len(key) + 1 :] + comment, *(indent + line for line in rest), *kept]
        self._splice(block.start, block.stop, new)

    def _comment(self, key: str) -> str:
        comment = split_comment(self.document.value_lines(key)[0], key in PROSE_KEYS or key not in KNOWN_KEYS)[1]
        return f" {comment}" if comment.startswith("#") else comment

    def _insert(self, key: str, new: list[str]) -> None:
        if self.document.fence < 0:
            self._splice(0, 0, ["---", *new, "---"])
            return
        blocks = self.document.blocks
        before = [block for name, block in blocks.items() if rank(name) <= rank(key)]
        beside = before[-1] if before else next(iter(blocks.values()), None)
        at = self.document.fence if beside is None else beside.stop if before else beside.start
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
        elif block.stop == block.start + 1 and is_flow_list(text):
            written = [*filter(None, split_commas(text[1:-1]))]
        else:
            return False
        meant = [convert(key, [scalar(item or "", key in PROSE_KEYS)]) or () for item in written]
        held = convert(key, flat_value(self.document.value_lines(key), key in PROSE_KEYS)) or ()
        if None in written or [name for names in meant for name in names] != list(held):
            return False
        keep = [bool(names) and all(name in wanted for name in names) for names in meant]
        staying = [name for names, kept in zip(meant, keep, strict=True) if kept for name in names]
        if staying != list(wanted[: len(staying)]):
            return False
        added = [inline(name, not numbers, self.ascii_only) for name in wanted[len(staying) :]]
        if numbers:
            self._splice(block.stop, block.stop, [self._dash(numbers[0]) + item for item in added])
            for number in reversed([n for n, kept in zip(numbers, keep, strict=True) if not kept]):
                self._splice(number, number + 1, [])
        else:
            items = [*(str(item) for item, kept in zip(written, keep, strict=True) if kept), *added]
            head = self.document.lines[block.start][: block.column]
            self._splice(block.start, block.stop, [f"{head} [{', '.join(items)}]{self._comment(key)}"])
        return True

    def append_history(self, event: Event) -> None:
        block = self.document.blocks.get("history")
        numbers = self._item_lines("history") if block else []
        if block and numbers:
            self._splice(block.stop, block.stop, [self._dash(numbers[0]) + inline(event, False, self.ascii_only)])
            return
        from strata.format.scalars import nested

        earlier = convert("history", nested(self.document.value_lines("history"))) if block else None
        self.set("history", (*(earlier or ()), event))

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
