"""The ID of an item, which `import` and `follow` give alike."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Mapping
from hashlib import sha256
from typing import Any

from strata.core.model.entry import key_of
from strata.core.model.errors import StrataError
from strata.core.readers.documents import PART
from strata.core.readers.harvest import Item
from strata.core.storage.config import Config
from strata.core.storage.ids import checked_id
from strata.core.text import secrets


def essence_of(item: Item) -> str:
    return item.essence or item.claim


def file_of(origin: str) -> str:
    """Without the part that names one record of a log."""
    return PART.sub("", origin)


def scope_of(origin: str, applies_to: object) -> str:
    """The part of the project that a rule speaks for. The same words for another part are another rule."""
    return posixpath.dirname(origin) if applies_to else ""


class Names:
    """IDs come from the content alone, so every clone, and a dry run, gives the same ones.

    `values` are the items' front matter by item key. With `many`, a file holds many items.
    """

    def __init__(self, name: str, many: bool, values: Mapping[str, Mapping[str, Any]], config: Config) -> None:
        self._name, self._many, self._values, self._config = name, many, values, config
        self._given: set[str] = set()

    def wish(self, item: Item) -> str:
        """A rule's ID does not depend on its line, its heading or its formatting, nor on which file holds it."""
        said = self._values[item.key]
        name = re.sub(r"[^\w.+-]+", "-", secrets.mask(item.id, likely=False)).encode()[:100].decode("utf-8", "ignore")
        scope = scope_of(item.origin, said.get("applies-to"))
        suffix = _suffix(self._name, scope, essence_of(item)) if self._many else None
        try:
            name = checked_id(name.strip("-"))
        except StrataError:
            return f"{self._config.categories[said['category']]}-{suffix or self._other_suffix(item, 0)}"
        return f"{name}-{suffix}" if suffix else name

    def give(self, item: Item, is_taken: Callable[[str], bool]) -> str:
        """The wish, or if another item or entry has that, the wish with a suffix."""
        name = wish = self.wish(item)
        attempt = 0
        while key_of(name) in self._given or is_taken(name):
            attempt += 1
            name = f"{wish}-{self._other_suffix(item, attempt)}"
        self._given.add(key_of(name))
        return name

    def _other_suffix(self, item: Item, attempt: int) -> str:
        said = self._values[item.key]
        words = f"{said.get('origin-context', '')}\n{essence_of(item)}" if self._many else said["claim"]
        return _suffix(self._name, item.origin, words, attempt)


def naming_order(items: list[Item], many: bool) -> list[Item]:
    """Of rules that want one ID the first gets it, whichever file was named first."""
    return sorted(items, key=lambda item: item.origin) if many else items


def _suffix(*parts: object) -> str:
    return sha256(repr(parts).encode()).hexdigest()[:4]
