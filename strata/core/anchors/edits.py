"""What a change did to one file, in words: blind to layout, so that reformatting changes nothing."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from itertools import pairwise

from strata.core.anchors.patterns import pattern
from strata.core.anchors.source import Source
from strata.core.anchors.words import stems

_TOKEN = pattern(r"[A-Za-z]+|\d+(?:\.\d+)*")
_MEANINGFUL = pattern(r"""[^\s"'`,;()\\]""")


def terms(text: str) -> list[str]:
    """Stems and numbers, in order."""
    return [term for token in _TOKEN.findall(text) for term in (stems(token) if token[0].isalpha() else [token])]


def pairs(words: list[str]) -> set[tuple[str, str]]:
    """Neighbouring words, in either order."""
    return {(min(pair), max(pair)) for pair in pairwise(words) if pair[0] != pair[1]}


def is_rewritten(before: str, after: str) -> bool:
    return before != after and _MEANINGFUL.findall(before) != _MEANINGFUL.findall(after)


class Edit:
    """`before` or `after` is None for a file that is new, or gone."""

    def __init__(self, before: Source | None, after: Source | None) -> None:
        self.before = before
        self.after = after
        old, new = (Counter(map(str.strip, each.text.split("\n") if each else ())) for each in (before, after))
        self.removed = list(old - new)
        self.added = list(new - old)

    @cached_property
    def changes_code(self) -> bool:
        return is_rewritten(self.before.code if self.before else "", self.after.code if self.after else "")

    @cached_property
    def removed_terms(self) -> list[list[str]]:
        return [terms(line[:400]) for line in self.removed]

    @cached_property
    def added_terms(self) -> list[list[str]]:
        return [terms(line[:400]) for line in self.added]

    def drops(self, text: str) -> int:
        """How many times fewer the file has this text, in any case and also inside a longer name."""
        removed, added = self._lowered
        return removed.count(text.lower()) - added.count(text.lower())

    @cached_property
    def _lowered(self) -> tuple[str, str]:
        return "\n".join(self.removed).lower(), "\n".join(self.added).lower()

    @cached_property
    def lost(self) -> set[str]:
        """The words that the file has less often than it had."""
        return set(self._counts[0] - self._counts[1])

    @cached_property
    def gained(self) -> set[str]:
        return set(self._counts[1] - self._counts[0])

    @cached_property
    def _counts(self) -> list[Counter[str]]:
        return [Counter(word for line in each for word in line) for each in (self.removed_terms, self.added_terms)]
