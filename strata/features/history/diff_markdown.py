"""Users' text in the Markdown of `diff`: it shows just as it was written, and cannot forge a line of the report."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from difflib import unified_diff
from typing import Any

from strata.core.format.fields import as_text
from strata.core.model.entry import Entry
from strata.core.text.display import counted, first_hidden, one_line, visible

# A value that is longer is shown line by line, so that no change hides behind an ellipsis.
_SHORT = 200
_MOST_LINES = 60


def text(words: str, limit: int = 400) -> str:
    escaped = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", one_line(words, limit))
    return escaped.replace("&", "&amp;").replace("<", "&lt;")


def code(words: str) -> str:
    return f"`{one_line(words).replace('`', '')}`"


def sentence(words: str) -> str:
    """One of Strata's own sentences, whose backticks mark code."""
    parts = re.split(r"`([^`]+)`", one_line(words, 1000))
    spaced = ((" " * part.startswith(" "), part, " " * (part[1:].endswith(" "))) for part in parts)
    return "".join(code(part) if n % 2 else a + text(part, 1000) + b for n, (a, part, b) in enumerate(spaced))


def entry_item(entry: Entry, *, struck: bool = False, after: str = "", details: Iterable[str] = ()) -> str:
    claim = f"~~{text(entry.claim)}~~" if struck else text(entry.claim)
    return item(f"{code(entry.id)} {claim}{after}", details)


def item(head: str, details: Iterable[str] = ()) -> str:
    return f"- {head}" + "".join("\n  - " + detail.replace("\n", "\n    ") for detail in details)


def value_change(key: str, old: Any, new: Any) -> str:
    was, now = _lines(old), _lines(new)
    if key != "body" and all(len(side) <= 1 and len("".join(side)) <= _SHORT for side in (was, now)):
        shown = [text(side[0]) if side else "none" for side in (was, now)]
        return f"{text(key)}: {shown[0]} → {shown[1]}{_hidden(now)}"
    changed = list(unified_diff(was, now, n=1, lineterm=""))[3:]
    return f"{text(key)}:{_hidden(now)}\n" + _fenced(["..." if line[0] == "@" else line for line in changed])


def new_value(key: str, value: Any) -> str:
    lines = _lines(value)
    if key != "body" and len(lines) == 1 and len(lines[0]) <= _SHORT:
        return f"{text(key)}: {text(lines[0])}{_hidden(lines)}"
    return value_change(key, None, value)


def _lines(value: Any) -> list[str]:
    plain = as_text(value or "")
    if isinstance(plain, list) and all(isinstance(each, str) for each in plain):
        joined = ", ".join(plain)
        plain = joined if len(joined) <= _SHORT else "\n".join(plain)
    if not isinstance(plain, str):
        parts = plain if isinstance(plain, list) else [plain]
        plain = "\n".join(json.dumps(part, ensure_ascii=False) for part in parts)
    return plain.split("\n") if plain else []


def _hidden(lines: list[str]) -> str:
    found = first_hidden("\n".join(lines))
    return f" (holds a hidden character, {found[0]})" if found else ""


def _fenced(lines: list[str]) -> str:
    """Each line starts with a sign, a space or dots, and the fence is longer than any run of backticks."""
    shown = [visible(line).replace("\n", " ").rstrip() for line in lines[:_MOST_LINES]]
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", "".join(shown))), default=0))
    rest = [f"and {counted(len(lines) - len(shown), 'more line')}: see the file"] if len(lines) > len(shown) else []
    return "\n".join((f"{fence}diff", *shown, fence, *rest))
