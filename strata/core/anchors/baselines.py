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
from strata.core.model.errors import FormatError
from strata.core.text.decoding import decode

# How many times a sentence is followed into a file that it was moved from.
_MAX_MOVES = 3
_MAX_SOURCES = 20
_MOVED_WORDS = 12


def wording(text: str) -> str:
    return " " + " ".join(re.findall(r"[^\W_]+(?:[-_.][^\W_]+)*", text)) + " "


class Baselines:
    def __init__(self, history: History) -> None:
        self._history = history
        self._replaced: dict[str, list[tuple[str, str]]] = {}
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
            for path, content in self._sources(oldest):
                earlier = self._wording(content)
                moved = {sentence: parts for sentence, parts in texts.items() if all(part in earlier for part in parts)}
                # Two documents share a few short lines by chance.
                if sum(parts[0].count(" ") for parts in moved.values()) >= _MOVED_WORDS or content == oldest.content:
                    found |= self._trace(moved, self._history.until(path, oldest.commit), moves - 1)
        return found

    def _sources(self, first: Version) -> list[tuple[str, str]]:
        """What a new file may have been made from, with its earlier content: a deleted document, or a rule file."""
        if first.parent is None:
            return []
        if first.commit not in self._replaced:
            options = ("-r", "-z", "--no-renames", "--diff-filter=DMT")
            fields = self._history.code.git.fields("diff-tree", *options, first.parent, first.commit) or []
            self._replaced[first.commit] = [
                (path, change.split()[2])
                for change, path in zip(fields[::2], fields[1::2], strict=True)
                if roles.is_prose(path) and (change.endswith("D") or roles.base_name(path).partition(".")[0].isupper())
            ]
        found = self._replaced[first.commit]
        return [each for each in found if each[1] == first.content] or found[:_MAX_SOURCES]

    def _read(self, content: str) -> str:
        try:
            return wording(decode(self._history.code.git.read(content) or b"").text)
        except FormatError:
            return ""
