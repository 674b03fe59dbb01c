"""A plan: its prose, and the stances that its front matter takes."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from strata.core.format.document import parse_document
from strata.core.format.fields import link_name, tidy
from strata.core.format.scalars import nested, scalar
from strata.core.model.errors import FormatError
from strata.core.text.decoding import plain_lines

STANCES = ("adopts", "rejects")
_FRONT = re.compile(r"\A\s*---+[ \t]*\n(.*?\n)??(?:---+|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_PAIR = re.compile(r"""\s*(?:-\s+)?("[^"]+"|'[^']+'|\S+?)\s*(?:[:：](?:\s+(.*)|$)|$)""")
_NO_REASON = re.compile(r"(?i)[\W_]*(why|reason|todo|tbd|fixme|null|none|n/?a|yes|no|true|false|ok|x+)?[\W_]*")


class Stance(NamedTuple):
    """`why` is empty if no reason is given, or only a placeholder."""

    stance: str
    name: str
    why: str
    line: int


class Plan(NamedTuple):
    """`prose` has the plan's own line numbers, with the stances blanked: taking one must not bring new matches."""

    prose: str
    stances: tuple[Stance, ...]


def read_plan(text: str, name: str) -> Plan:
    text = plain_lines(text).lstrip("\ufeff")
    front = _FRONT.match(text)
    if not front or not re.search(r"(?im)^\s*[\"']?(adopts|rejects)\b", front[0]):
        return Plan(text, ())
    lines = text.split("\n")
    stances: list[Stance] = []
    try:
        document = parse_document(front[0])
    except FormatError as error:
        raise error.in_file(name) from None
    for key in STANCES:
        if block := document.blocks.get(key):
            try:
                pairs = list(_pairs(document.value_lines(key)))
            except FormatError as error:
                hint = f'Write one line for each under `{key}:`, indented, as in `  NEG-ID: "the reason"`.'
                raise FormatError(error.code, error.message, hint, block.start + error.line).in_file(name) from None
            stances += [
                Stance(key, link_name(entry), "" if _NO_REASON.fullmatch(why) else tidy(why), block.start + 1)
                for entry, why in pairs
            ]
            lines[block.start : block.stop] = [""] * (block.stop - block.start)
    return Plan("\n".join(lines), tuple(stances))


def _pairs(lines: list[str]) -> Iterator[tuple[str, str]]:
    try:
        value = nested(lines)
    except FormatError as error:
        # A reason is prose, and a colon in it is no cause to refuse a plan that has one stance on each line.
        found = [_PAIR.fullmatch(line) for line in lines[1:] if line.strip() and not line.lstrip().startswith("#")]
        if error.code != "bad-yaml" or lines[0] or not all(found):
            raise
        yield from ((scalar(pair[1]), scalar(pair[2] or "")) for pair in found if pair)
        return
    pairs: list[tuple[str, str]] = []
    for entry, why in _items(value):
        # Between braces, a comma in a reason starts what YAML takes for another key.
        if pairs and not why and lines[0][:1] == "{" and (" " in entry or "-" not in entry):
            pairs[-1] = (pairs[-1][0], f"{pairs[-1][1]}, {entry}")
        else:
            pairs.append((entry, why))
    yield from pairs


def _items(value: Any) -> Iterator[tuple[str, str]]:
    if isinstance(value, list):
        for item in value:
            yield from _items(item)
    elif isinstance(value, Mapping) and "id" in value:
        yield _words(value["id"]), _words(value.get("why", value.get("reason", "")))
    elif isinstance(value, Mapping):
        yield from ((key, _words(why)) for key, why in value.items())
    elif value.strip():
        pair = _PAIR.fullmatch(value)
        yield (pair[1], pair[2] or "") if pair else (value, "")


def _words(value: Any) -> str:
    return (
        value
        if isinstance(value, str)
        else " ".join(map(_words, value.values() if isinstance(value, Mapping) else value))
    )
