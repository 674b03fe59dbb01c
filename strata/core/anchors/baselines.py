"""When each sentence was written: the commit at which its anchors must have held.

A sentence is followed by its words alone, so it keeps its age when it is wrapped anew, reformatted, or moved to
another place or file. Where history begins later than the sentence does, its first commit stands in.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import lru_cache

from strata.core.anchors import roles
from strata.core.anchors.history import History, Version
from strata.core.anchors.trees import Unavailable
from strata.core.model.errors import FormatError
from strata.core.text.decoding import decode

# How many times a sentence is followed into a file that it was moved from.
_MAX_MOVES = 3


def wording(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+(?:[-_.][^\W_]+)*", text)) + " "


class Baselines:
    def __init__(self, history: History) -> None:
        self._history = history
        self._wording = lru_cache(maxsize=64)(self._read)

    def of(self, path: str, sentences: Collection[str], stamp: str = "") -> dict[str, str]:
        """The commit of each sentence that is committed. With a `stamp`, the file must have that too."""
        texts = {sentence: (wording(sentence), *([wording(stamp)] if stamp else ())) for sentence in sentences}
        return self._trace(texts, self._history.versions(path), _MAX_MOVES)

    def _trace(self, texts: dict[str, tuple[str, ...]], versions: list[Version], moves: int) -> dict[str, str]:
        found: dict[str, str] = {}
        oldest = None
        for version in versions:
            if version.content is None:
                break
            words = self._wording(version.content)
            texts = {sentence: parts for sentence, parts in texts.items() if all(part in words for part in parts)}
            if not texts:
                return found
            found |= dict.fromkeys(texts, version.commit)
            oldest = version
        if oldest and moves:
            for source in self._sources(oldest):
                earlier = self._wording(source[1])
                moved = {sentence: parts for sentence, parts in texts.items() if all(part in earlier for part in parts)}
                if moved:
                    found |= self._trace(moved, self._history.until(source[0], oldest.commit), moves - 1)
        return found

    def _sources(self, first: Version) -> list[tuple[str, str]]:
        """The documents that the commit which made a file deleted or changed, with what they held before."""
        if first.parent is None:
            return []
        code = self._history.code
        try:
            before, after = code.revision(first.parent).files, code.revision(first.commit).files
        except Unavailable:
            return []
        changed = sorted(each for each in before.items() - after.items() if roles.is_prose(each[0]))
        return [each for each in changed if each[1] == first.content] or changed[:30]

    def _read(self, content: str) -> str:
        try:
            return wording(decode(self._history.code.git.read(content) or b"").text)
        except FormatError:
            return ""
