"""Undoing what a Markdown formatter did to a claim, so that it is not taken for a rewording.

Formatters add and remove escapes and swap emphasis marks, which also damages text such as `__init__.py` or `*.py`.
`claim-hash` tells which of the texts that could have become the heading is the one that was filed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, islice, product
from typing import NamedTuple

_LONGEST = 1000
_MOST_TRIED = 4000
_WIDE = "\u2e80-\u9fff\uac00-\ud7af"
_PLACES = (
    r"(?P<escape>\\[!-/:-@\[-`{-~])"
    r"|(?P<code>(?P<ticks>`+)(?!`).+?(?<!`)(?P=ticks)(?!`))"
    r"|(?P<strong>\*\*|__)|(?P<emphasis>[*_])"
    r'|(?P<title>(?<= )"[^"]*"(?=\)))|(?P<entity>[&<>])|(?P<bare>[.#+\-\[\]()|!$~])'
    rf"|(?P<space>(?<=[{_WIDE}]) (?=[a-zA-Z0-9])|(?<=[a-zA-Z0-9]) (?=[{_WIDE}]))"
)
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
# Kinds that a formatter changes wherever they stand, and kinds of which a claim has one or two.
_WHOLESALE = ("escape", "strong", "emphasis", "space")


class _Place(NamedTuple):
    kind: str
    start: int
    stop: int
    earlier: str


def _earlier(found: re.Match[str]) -> str | None:
    """What the matched text may have been before a formatter saw it."""
    kind, text, claim = found.lastgroup, found.group(), found.string
    if kind in ("strong", "emphasis"):
        before, after = claim[found.start() - 1 : found.start()] or " ", claim[found.end() : found.end() + 1] or " "
        # Prettier takes even `5 * 3 * 2` for emphasis, but writes no `_` inside a word.
        is_text = text[0] == "_" and (before + after).isalnum() and (before + after).isascii()
        return None if is_text else text.translate({ord("*"): "_", ord("_"): "*"})
    if kind == "code":
        ticks = found["ticks"]
        inner = text[len(ticks) : -len(ticks)]
        return f"{ticks}{inner[1:-1]}{ticks}" if inner[0] == inner[-1] == " " else f"`{text}`"
    if kind == "title":
        return f"'{text[1:-1]}'"
    if kind == "bare":
        return f"\\{text}"
    return _ENTITIES[text] if kind == "entity" else text[1:]


def _places(claim: str) -> list[_Place]:
    matches = ((found, _earlier(found)) for found in re.finditer(_PLACES, claim))
    places = [_Place(str(found.lastgroup), *found.span(), earlier) for found, earlier in matches if earlier is not None]
    # A closing `#` is dropped as decoration. A mark that is text may also have lost its escape.
    unescaped = re.finditer(r"(?<!\\)[*_](?= |$)|(?<=[^\W_])_(?=[^\W_])", claim)
    marks = (_Place("bare", each.start(), each.start(), "\\") for each in unescaped)
    return sorted([*marks, *places, _Place("end", len(claim), len(claim), " #")], key=lambda place: place[1:3])


def _choices(places: list[_Place]) -> Iterator[set[_Place]]:
    """Sets of places to change back: whole kinds first, then those with one exception, then two, and so on."""
    kinds = [{place for place in places if place.kind == kind} for kind in _WHOLESALE]
    wholes = [set().union(*chosen) for chosen in product(*((each, set()) for each in kinds if each))]
    for exceptions in range(len(places) + 1):
        for some in combinations(places, exceptions):
            yield from (whole.symmetric_difference(some) for whole in wholes)


def earlier_forms(claim: str) -> Iterator[str]:
    """Texts that a formatter may have turned into `claim`, the likeliest first. All say the same in Markdown."""
    places = _places(claim) if len(claim) <= _LONGEST else []
    for chosen in islice(_choices(places), _MOST_TRIED):
        # Emphasis has two ends. One `*` that became `_` was changed by a person.
        if any(sum(place.kind == kind for place in chosen) % 2 for kind in ("strong", "emphasis")):
            continue
        pieces, at = [], 0
        for place in filter(chosen.__contains__, places):
            pieces += [claim[at : place.start], place.earlier]
            at = place.stop
        yield "".join(pieces) + claim[at:]


def differ_in_marks(one: str, other: str) -> bool:
    """Whether only escapes and pairs of emphasis marks tell two texts apart. It needs both, but tries nothing."""
    first, second = (re.sub(r"\\(?=[*_])", "", text) for text in (one, other))
    if len(first) != len(second):
        return False
    swapped = [{a, b} for a, b in zip(first, second, strict=True) if a != b]
    return len(swapped) % 2 == 0 and all(pair == {"*", "_"} for pair in swapped)
