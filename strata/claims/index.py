"""A set of claims that can be asked what repeats or rivals a claim."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from strata.claims.exact import exact_form


class Rival(NamedTuple):
    key: str
    score: float
    why: str


class Mention(NamedTuple):
    key: str
    line: int
    text: str


class Pair(NamedTuple):
    kind: str
    a: str
    b: str
    score: float
    why: str


def _words(claim: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"\w+", exact_form(claim)) if word not in ("a", "an", "the"))


class ClaimIndex:
    def __init__(self, items: Iterable[tuple[str, str]] = ()) -> None:
        self._same: dict[tuple[str, ...], list[str]] = {}
        self._frames: dict[tuple[str, ...], list[tuple[str, str]]] = {}
        for key, claim in items:
            self.add(key, claim)

    def add(self, key: str, claim: str) -> None:
        words = _words(claim)
        self._same.setdefault(words, []).append(key)
        if len(words) > 2:
            self._frames.setdefault(words[:-1], []).append((key, words[-1]))

    def restated(self, claim: str) -> list[str]:
        return list(self._same.get(_words(claim), ()))

    def rivals(self, claim: str) -> list[Rival]:
        words = _words(claim)
        near = self._frames.get(words[:-1], [])[-5:]
        return [Rival(key, 0.9, f"{last} against {words[-1]}") for key, last in near if last != words[-1]]

    def mentions(self, text: str) -> list[Mention]:
        return [Mention(key, n, line) for n, line in enumerate(text.splitlines(), 1) for key in self.restated(line)]

    def pairs(self) -> Iterator[Pair]:
        for keys in self._same.values():
            yield from (Pair("duplicate", keys[0], key, 1.0, "the same words") for key in keys[1:])
        for group in self._frames.values():
            for (a, x), (b, y) in zip(group, group[1:], strict=False):
                if x != y:
                    yield Pair("rival", a, b, 0.9, f"{x} against {y}")
