"""Finding which files have which of many words, in one pass over each file.

`git grep` takes time in proportion to the number of words. Splitting a file into tokens does not.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from strata.core.anchors.phrases import is_telling
from strata.core.anchors.words import stems

_FEW = 12
# A file that is larger, or has more of the wanted numbers, holds data and no settings.
_MAX_SETTINGS_BYTES = 300_000
_MAX_NUMBERS = 400
_ANY_NUMBER = rb"""\d(?<=[=:<>"' (].)[\d_]*+(?:\.(?!0+\b)\d+)?"""
_SEPARATORS = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256))


def tokens_of(text: str) -> list[str]:
    """The tokens that a file must have if it has this text."""
    return [token.decode() for token in text.encode("utf-8", "replace").translate(_SEPARATORS).split()]


def setting_token(number: str, stem: str) -> str:
    """Stands for a line that has this number, and this word near it."""
    return f"{number}={stem}"


class Scanner:
    """Say what is wanted before the first scan: a word that comes later starts a new round, which reads all again."""

    def __init__(self) -> None:
        self.round = 0
        self._numbers: re.Pattern[bytes] | None = None
        self._numbers_round = 0
        # The round in which each token was first wanted, and the one in which each content was last scanned.
        self._known: dict[str, int] = {}
        self._seen: dict[str, int] = {}
        self._wanted: set[bytes] = set()
        self._having: dict[bytes, list[str]] = defaultdict(list)
        self._wants_all = False

    def want(self, tokens: Iterable[str]) -> int:
        """Returns the first round that looks for all of these."""
        if self._wants_all:
            return self.round
        tokens = set(tokens)
        if new := tokens.difference(self._known):
            self.round += 1
            self._known |= dict.fromkeys(new, self.round)
            self._wanted |= {token.encode("utf-8", "replace") for token in new}
        return max(map(self._known.__getitem__, tokens), default=0)

    def want_all(self) -> None:
        """For many questions that come one at a time: one more round keeps every token, at a cost in memory."""
        if not self._wants_all:
            self.round += 1
            self._wants_all, self._known = True, {}
            self._numbers, self._numbers_round = re.compile(_ANY_NUMBER), self.round

    def few_words(self) -> list[str] | None:
        """All that is wanted, if it is a few plain words."""
        is_few = 0 < len(self._known) <= _FEW and not any("=" in token for token in self._known)
        return sorted(self._known) if is_few else None

    def unseen(self, contents: Iterable[str], since: int) -> list[str]:
        return [content for content in contents if self._seen.get(content, 0) < since]

    def scan(self, files: Iterable[tuple[str, bytes | None]]) -> None:
        if self._numbers_round != self.round:
            wanted = {token.partition("=")[0] for token in self._known if "=" in token}
            self._numbers, self._numbers_round = _numbers_pattern(wanted) if wanted else None, self.round
        numbers = self._numbers
        for content, data in files:
            self._seen[content] = self.round
            if data is None or b"\0" in data[:8000]:
                continue
            tokens = data.translate(_SEPARATORS).split()
            if numbers and len(data) < _MAX_SETTINGS_BYTES:
                tokens += _setting_tokens(numbers, data)
            for token in set(tokens) if self._wants_all else self._wanted.intersection(tokens):
                self._having[token].append(content)

    def having(self, tokens: Iterable[str]) -> set[str]:
        found = sorted((self._having.get(token.encode("utf-8", "replace"), []) for token in tokens), key=len)
        return set(found[0]).intersection(*found[1:]) if found else set()


def _numbers_pattern(numbers: set[str]) -> re.Pattern[bytes]:
    """A telling number counts anywhere on a line, and any other only after `=` or `:`.

    Each choice begins with a digit and looks behind from there, which lets the engine skip all other characters.
    """
    rests = defaultdict(list)
    for number in sorted(numbers):
        rests[re.escape(number[0]), is_telling(number)].append("".join(f"_?{re.escape(each)}" for each in number[1:]))
    anywhere, given = """(?<=[=:<>"' (].)""", """(?:(?<=[=:].)|(?<=[=:][ "'].)|(?<=[=:] ["'].))"""
    choices = (
        f"{first}{anywhere if telling else given}(?:{'|'.join(rest)})" for (first, telling), rest in rests.items()
    )
    return re.compile(rf"(?:{'|'.join(choices)})(?=(?:\.0*)?(?![\d.]))".encode())


def _setting_tokens(pattern: re.Pattern[bytes], data: bytes) -> set[bytes]:
    lines = set()
    for found in islice(pattern.finditer(data), _MAX_NUMBERS):
        start, end = found.span()
        before, after = data[max(start - 60, 0) : start].rpartition(b"\n")[2], data[end : end + 25].partition(b"\n")[0]
        lines.add((found[0], b"%b %b" % (before, after)))
    return {token for line in lines for token in _line_tokens(*line)}


@lru_cache(maxsize=50_000)
def _line_tokens(number: bytes, around: bytes) -> list[bytes]:
    digits = number.decode().replace("_", "")
    return [setting_token(digits, stem).encode() for stem in stems(around.decode("ascii", "replace"))]
