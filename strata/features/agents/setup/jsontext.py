"""Editing a JSON file in place: only the values that change are touched, so layout and comments stay."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from strata.core.model.errors import FormatError
from strata.core.text.managed import line_end

Place = Sequence[str | int]
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"|//[^\r\n]*|/\*.*?\*/', re.DOTALL)
_GAP = re.compile(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class _Item(NamedTuple):
    """A member or an element: where it begins, where its value does, and where both end."""

    key: str | int
    start: int
    value: int
    end: int


def _no_constant(word: str) -> None:
    raise ValueError(f"{word} is not a JSON value")


class JsonText:
    """A place is the keys and indexes that lead to a value. Of two members with one key the last counts."""

    def __init__(self, text: str, *, comments: bool = False) -> None:
        self._comments = comments
        self._end = line_end(text)
        self._set(text)
        if not self._plain.strip():
            self._set((text.rstrip() + self._end).lstrip() + "{}" + self._end)
        hint = "Correct it, and run this again. Nothing was written."
        try:
            value = json.loads(self._plain, parse_constant=_no_constant)
        except (ValueError, RecursionError) as error:
            cause, line = getattr(error, "msg", error), getattr(error, "lineno", 1)
            rest = self._plain[getattr(error, "pos", 0) :]
            if rest.startswith(("//", "/*")):
                cause = "it has a comment"
            elif re.match(r",\s*[}\]]", rest) or (rest[:1] in ("}", "]") and self._ends_in_comma(rest)):
                cause = "it has a comma after the last item"
            raise FormatError("bad-settings", f"This is not valid JSON: {cause}.", hint, line) from None
        if not isinstance(value, dict):
            raise FormatError("bad-settings", "The settings must be one JSON object.", hint)
        indented = re.search(r'[\r\n]([ \t]+)"', self._plain)
        self._unit = indented[1] if indented else "  "
        self._one_line = bool(value) and not re.search(r"[\r\n]", self._plain.strip())

    def _ends_in_comma(self, rest: str) -> bool:
        return self._plain.removesuffix(rest).rstrip().endswith(",")

    def _set(self, text: str) -> None:
        def blanked(found: re.Match[str]) -> str:
            return found[0] if found[0][0] == '"' else re.sub(r"[^\r\n]", " ", found[0])

        self.text = text
        # Comments become spaces, so that an offset means the same in both texts.
        self._plain = _STRING_OR_COMMENT.sub(blanked, text) if self._comments else text

    @property
    def has_comments(self) -> bool:
        return self.text != self._plain

    def get(self, place: Place = ()) -> Any:
        """None if there is nothing there."""
        found = self._item(place)
        return _DECODER.raw_decode(self._plain, found.value)[0] if found else None

    def put(self, place: Place, value: Any) -> None:
        """Sets a value, and makes what leads to it. The index just past a list's end appends."""
        if found := self._item(place):
            if self.get(place) != value:
                self._splice(found.value, found.end, self._dumped(value, self._indent(found.start)))
            return
        *outer, key = place
        parent = self._item(outer)
        if parent is None or self.get(outer) is None:
            self.put(outer, {key: value} if isinstance(key, str) else [value])
        else:
            self._append(parent, key, value)

    def remove(self, place: Place) -> None:
        """Takes a value out, with its key and its comma."""
        parent, gone = self._item(place[:-1]), self._item(place)
        if parent is None or gone is None:
            return
        items = self._items(parent)
        at = items.index(gone)
        start = len(self.text[: gone.start].rstrip())
        # After a line comment the line end must stay, or what follows would join the comment.
        start = start if self.text[start - 1] == self._plain[start - 1] or self._ends_line(gone.end) else gone.start
        if at + 1 < len(items):
            comma = self._plain.index(",", gone.end)
            between = self.text[comma + 1 : items[at + 1].start]
            self._splice(gone.start, comma + 1 + len(between) - len(between.lstrip()), "")
        elif at:
            comma = self._plain.index(",", items[at - 1].end)
            self._splice(comma, gone.end, self.text[comma + 1 : start])
        elif (self.text[parent.value + 1 : gone.start] + self.text[gone.end : parent.end - 1]).strip():
            self._splice(start, gone.end, "")
        else:
            self._splice(parent.value + 1, parent.end - 1, "")

    def _ends_line(self, at: int) -> bool:
        return self.text[at:].lstrip(" \t")[:1] in ("\r", "\n")

    def _append(self, parent: _Item, key: str | int, value: Any) -> None:
        items, close = self._items(parent), parent.end - 1
        label = f"{json.dumps(key)}: " if isinstance(key, str) else ""
        # Past any comment, so that it stays with the line that it was written on.
        at = len(self.text[:close].rstrip())
        if self._one_line or (items and not re.search(r"[\r\n]", self._plain[parent.value : close])):
            at = items[-1].end if items else parent.value + 1
            self._splice(at, at, f"{', ' * bool(items)}{label}{json.dumps(value, ensure_ascii=False)}")
            return
        outer = self._indent(parent.start)
        indent = self._indent(items[-1].start) if items else outer + self._unit
        added = f"{self._end}{indent}{label}{self._dumped(value, indent)}"
        if items:
            self._splice(items[-1].end, at, f",{self.text[items[-1].end : at]}{added}")
        else:
            self._splice(at, close, added + self._end + outer)

    def _dumped(self, value: Any, indent: str) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=None if self._one_line else self._unit)
        return text.replace("\n", self._end + indent)

    def _indent(self, at: int) -> str:
        line = re.split(r"[\r\n]", self.text[:at])[-1]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _splice(self, start: int, end: int, new: str) -> None:
        self._set(self.text[:start] + new + self.text[end:])

    def _item(self, place: Place) -> _Item | None:
        start = len(self._plain) - len(self._plain.lstrip())
        found: _Item | None = _Item("", start, start, len(self._plain.rstrip()))
        for key in place:
            found = {item.key: item for item in self._items(found)}.get(key) if found else None
        return found

    def _items(self, parent: _Item) -> list[_Item]:
        plain, items = self._plain, list[_Item]()
        at = parent.value + 1
        while plain[parent.value] in "{[" and (start := self._past_gap(at)) < parent.end - 1:
            key, at = _DECODER.raw_decode(plain, start) if plain[parent.value] == "{" else (len(items), start)
            value = self._past_gap(at)
            at = _DECODER.raw_decode(plain, value)[1]
            items.append(_Item(key, start, value, at))
        return items

    def _past_gap(self, at: int) -> int:
        gap = _GAP.match(self._plain, at)
        return gap.end() if gap else at
