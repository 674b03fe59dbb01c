"""Finding which files have which of many words, in one pass over each file.

`git grep` takes time in proportion to the number of words. Splitting a file into tokens does not.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from strata.core.anchors.phrases import is_telling
from strata.core.anchors.words import stems

_FEW = 8
_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256))


def tokens_of(text: str) -> list[str]:
    """The tokens that a file must have if it has this text."""
    return [token.decode() for token in text.encode("utf-8", "replace").translate(_SEPARATORS).split()]


def setting_token(number: str, stem: str) -> str:
    """Stands for a line that has this number, and this word near it."""
    return f"{number}={stem}"


class Scanner:
    """Say what is wanted before the first scan: a word that comes later starts a new `round`, which reads all again."""

    def __init__(self) -> None:
        self.round = 0
        self._settings: re.Pattern[bytes] | None = None
        self._settings_round = 0
        self._known: set[str] = set()
        self._wanted: set[bytes] = set()
        self._seen: set[str] = set()
        self._having: dict[bytes, set[str]] = defaultdict(set)

    def want(self, tokens: Iterable[str]) -> None:
        if new := set(tokens) - self._known:
            self._known |= new
            self._wanted |= {token.encode("utf-8", "replace") for token in new}
            self._seen = set()
            self.round += 1

    def few_words(self) -> list[str] | None:
        """All that is wanted, if it is a few plain words."""
        is_few = 0 < len(self._known) <= _FEW and not any("=" in token for token in self._known)
        return sorted(self._known) if is_few else None

    def unseen(self, contents: Iterable[str]) -> list[str]:
        return [content for content in contents if content not in self._seen]

    def scan(self, files: Iterable[tuple[str, bytes | None]]) -> None:
        if self._settings_round != self.round:
            numbers = {token.partition(b"=")[0] for token in self._wanted if b"=" in token}
            self._settings, self._settings_round = _settings_pattern(numbers) if numbers else None, self.round
        settings = self._settings
        for content, data in files:
            self._seen.add(content)
            if data is None or b"\0" in data[:8000]:
                continue
            found = self._wanted.intersection(data.translate(_SEPARATORS).split())
            if settings:
                found |= self._wanted.intersection(_setting_tokens(settings, data))
            for token in found:
                self._having[token].add(content)

    def having(self, tokens: Iterable[str]) -> set[str]:
        sets = sorted((self._having.get(token.encode("utf-8", "replace"), set()) for token in tokens), key=len)
        return sets[0].intersection(*sets[1:]) if sets else set()


def _settings_pattern(numbers: set[bytes]) -> re.Pattern[bytes]:
    """A telling number counts anywhere on a line, and any other only after `=` or `:`."""
    spellings = {each: b"_?".join(re.findall(rb"\\?.", re.escape(each))) for each in sorted(numbers)}
    telling = b"|".join(spelled for each, spelled in spellings.items() if is_telling(each.decode())) or b"(?!)"
    given = b"|".join(spellings.values())
    return re.compile(rb"""[=:<>"' (](?=[ "']?\d)(?:(?<=[=:]) ?["']?(%b)|(%b))(?:\.0*)?(?![\d.])""" % (given, telling))


def _setting_tokens(pattern: re.Pattern[bytes], data: bytes) -> set[bytes]:
    lines = set()
    for found in pattern.finditer(data):
        start, end = found.span()
        before, after = data[max(start - 60, 0) : start].rpartition(b"\n")[2], data[end : end + 25].partition(b"\n")[0]
        lines.add((found[1] or found[2], b"%b %b" % (before, after)))
    return {token for line in lines for token in _line_tokens(*line)}


@lru_cache(maxsize=50_000)
def _line_tokens(number: bytes, around: bytes) -> list[bytes]:
    digits = number.decode().replace("_", "")
    return [setting_token(digits, stem).encode() for stem in stems(around.decode("ascii", "replace"))]
