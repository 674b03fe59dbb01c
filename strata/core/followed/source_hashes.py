"""`origin-hash`: what the source said at the last import, as one short hash a field.

With it a re-import can tell who changed a field, the source or a person, without keeping a copy of the source.
"""

from __future__ import annotations

import json
from functools import lru_cache
from hashlib import sha256
from typing import Any

from strata.core.format.fields import as_text
from strata.core.model.entry import STATUSES, Entry

KEY = "origin-hash"
# Not a key of the format: it marks the source's own wording.
ESSENCE = "essence"
# The version of the readers that gave the claim.
READER = "reader"
# These mark an entry that was followed and never imported, and the status that its source gives now.
FOLLOWED = "followed"
SOURCE_STATUS = "source-status"


@lru_cache(maxsize=1024)
def _prefix(key: str) -> str:
    return sha256(key.encode("utf-8", "replace")).hexdigest()[:4]


def mark(key: str, value: Any) -> str:
    return _prefix(key) + sha256(json.dumps(as_text(value), sort_keys=True).encode()).hexdigest()[:8]


class Marks:
    def __init__(self, entry: Entry | None = None) -> None:
        text = entry.extra.get(KEY) if entry else None
        self._marks = set(text.split()) if isinstance(text, str) else set()

    @classmethod
    def of_text(cls, text: object) -> Marks:
        """From the value of `origin-hash`."""
        marks = cls()
        marks._marks = set(text.split()) if isinstance(text, str) else set()
        return marks

    def __str__(self) -> str:
        return " ".join(sorted(self._marks))

    def __bool__(self) -> bool:
        return bool(self._marks)

    def of(self, key: str) -> set[str]:
        return {each for each in self._marks if each.startswith(_prefix(key))}

    def has(self, key: str, value: Any) -> bool:
        """Whether this is the value that the source gave. An empty value leaves no mark."""
        return mark(key, value) in self._marks if value else not self.of(key)

    def put(self, key: str, *values: Any) -> None:
        self._marks -= self.of(key)
        self.add(key, *values)

    def add(self, key: str, *values: Any) -> None:
        self._marks |= {mark(key, value) for value in values if value}

    @property
    def status(self) -> str | None:
        return next((status for status in STATUSES if self.has("status", status)), None)
