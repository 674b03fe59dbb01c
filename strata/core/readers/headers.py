"""Front matter as other tools and people write it: YAML, nearly YAML, TOML, or mail headers."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping
from itertools import islice
from typing import Any

import yaml

from strata.core.text.markdown import classified

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_MAX_HEADER = 64 << 10
_MAX_DEPTH = 12
_FENCES = ("---", "+++")
_FIELD = re.compile(r"([^\s:#\-\[{][^:]{0,60}?)\s*:(?:\s+(.*)|)$")
_MAIL_FIELD = re.compile(r"\s{0,2}:?([A-Za-z][\w-]*):(?:\s+(.*)|)$")


def normal(key: str) -> str:
    """One spelling for `Superseded by:`, `superseded_by` and `supersededBy`."""
    return "-".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "-", key).lower()))


def split_header(lines: list[str]) -> tuple[dict[str, Any], int]:
    """The front matter, with every scalar as text, and the number of lines that it takes.

    Generators put a comment above it, and sync tools a block of their own: the later block's keys win.
    """
    first = _next_text(lines, 0)
    if first >= len(lines) or lines[first].strip() not in _FENCES:
        return _mail_header(lines, next((number for number, line in enumerate(lines) if line.strip()), 0))
    header, taken = _fenced(lines, first)
    while taken and (first := _next_text(lines, taken)) + 1 < len(lines) and lines[first].strip() in _FENCES:
        more, end = _fenced(lines, first)
        # Between two horizontal rules, "Note: ..." is text.
        if not more or not all(re.fullmatch(r"[a-z][\w-]*|Status|Title", key) for key in more):
            break
        header, taken = header | more, end
    return header, taken


def _next_text(lines: list[str], start: int) -> int:
    """The first line from `start` that is neither blank nor in a comment."""
    found = (n for n, line, kind in classified(islice(lines, start, None), start) if kind != "comment" and line.strip())
    return next(found, len(lines))


def _fenced(lines: list[str], first: int) -> tuple[dict[str, Any], int]:
    fence = lines[first].strip()
    last = next((n for n in range(first + 1, len(lines)) if lines[n].rstrip() in (fence, "...")), None)
    if last is None:
        return {}, 0
    inside = lines[first + 1 : last]
    if fence == "+++":
        try:
            return _as_text(tomllib.loads("\n".join(inside))), last + 1
        except (tomllib.TOMLDecodeError, RecursionError):
            inside = [line.replace(" = ", ": ", 1) for line in inside]
    filled = [line for line in inside if line.strip() and not line.lstrip().startswith("#")]
    if filled and not _FIELD.match(filled[0].strip()):
        return {}, 0  # Two horizontal rules with text between them.
    return _fields(inside), last + 1


def _fields(lines: list[str]) -> dict[str, Any]:
    """Key by key, so that one value that is not YAML (`globs: *.ts`) costs no other."""
    groups: list[list[str]] = []
    for line in lines:
        if _FIELD.match(line) or (line.strip() and not groups and not line.startswith("#")):
            groups.append([line])
        elif groups and not line.startswith("#"):
            groups[-1].append(line.expandtabs(2))
    found: dict[str, Any] = {}
    for group in groups:
        field = _FIELD.match(group[0].strip())
        if not field:
            continue
        key, first = field[1].strip("\"'"), (field[2] or "").strip()
        rest = [line.strip() for line in group[1:] if line.strip()]
        # A wikilink or a placeholder in braces is YAML by accident, and `#` in a title starts no comment.
        accident = re.match(r"\[\[|\{[^:]*\}$", first) or (re.match(r"[^\"'\[{|>#].* #\w", first) and not rest)
        loaded = None if accident else _load("\n".join(group))
        if isinstance(loaded, dict) and len(loaded) == 1 and not any(line.startswith("- [[") for line in rest):
            found[key] = next(iter(loaded.values()))
        elif isinstance(loaded, dict) and len(loaded) > 1:
            found.update(loaded)
        elif not first and all(line.startswith("- ") for line in rest):
            found[key] = [line[2:].strip().strip("\"'") for line in rest]
        else:
            found[key] = re.sub(r"^([\"'])(.*)\1$", r"\2", " ".join([first, *rest]).strip())
    return found


def _load(text: str) -> Any:
    """None for what is not YAML, and for aliases and deep nesting, which can blow up."""
    if len(text) > _MAX_HEADER:
        return None
    try:
        depth = 0
        for event in yaml.parse(text, Loader=_LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > _MAX_DEPTH:
                return None
        return yaml.load(text, Loader=_LOADER)
    except (yaml.YAMLError, ValueError):
        return None


def _as_text(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_text(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_text(item) for item in value]
    return str(value).lower() if isinstance(value, bool) else str(value)


def _mail_header(lines: list[str], first: int) -> tuple[dict[str, Any], int]:
    """The `Key: value` block that opens a PEP or, inside <pre> or a fence, a BIP."""
    wrapped = bool(lines) and lines[first].strip() in ("<pre>", "```")
    found: dict[str, Any] = {}
    number, key = first + wrapped, ""
    while number < len(lines) and (line := lines[number]).strip() not in ("", "</pre>", "```"):
        if field := _MAIL_FIELD.match(line):
            key = field[1]
            found[key] = (field[2] or "").strip()
        elif key and line[0] in " \t":
            found[key] = f"{found[key]} {line.strip()}".strip()
        else:
            return {}, 0
        number += 1
    return (found, number + wrapped) if len(found) > 2 and "title" in map(str.lower, found) else ({}, 0)


def text_of(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {text_of(item)}".strip() for key, item in value.items())
    return ", ".join(map(text_of, value)) if isinstance(value, list) else str(value or "").strip()


def list_of(value: Any) -> list[str]:
    """A list, or text with commas. Commas in braces and brackets (`*.{ts,tsx}`) part nothing."""
    if isinstance(value, list):
        parts = [text_of(item) for item in value]
    else:
        text = re.sub(r"^\[(?!\[)([^\]]*)\]$", r"\1", text_of(value))
        parts = re.findall(r"(?:\{[^{}]*\}|\[[^\[\]]*\]|[^,])+", text)
    return [cleaned for part in parts if (cleaned := part.strip().strip("\"'"))]
