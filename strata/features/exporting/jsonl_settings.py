"""What of `strata.toml` travels in an export, and what of that a store takes."""

from __future__ import annotations

import tomllib
from collections.abc import Mapping
from typing import Any

from strata.core.format.document import plain_key
from strata.core.model.entry import CATEGORIES, FORMAT
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.storage.config import NAME, is_category_name, is_prefix
from strata.core.storage.outside_files import opened
from strata.core.storage.tomltext import with_value
from strata.core.text.decoding import decode, plain_lines
from strata.features.exporting.jsonl_lines import packed, unpacked


def settings_line(snapshot: Snapshot) -> dict[str, Any] | None:
    """None if every setting is the default, so that the export of most stores is nothing but their files."""
    if snapshot.config.tables.keys() <= {"format"}:
        return None
    extra = {name: prefix for name, prefix in snapshot.config.categories.items() if CATEGORIES.get(name) != prefix}
    data = opened(snapshot.root / NAME).data or b""
    return {"type": "settings", "id": NAME, "categories": extra, "path": NAME, "file": packed(data)}


class Settings:
    """The receiving store's settings, as the import leaves them. The snapshot learns of each new category at once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self.file = opened(snapshot.root / NAME)
        self.text = self.file.text
        self.added: list[str] = []

    def add_category(self, name: str, prefix: object) -> None:
        config = self._snapshot.config
        if name in config.categories:
            return
        if not is_category_name(name) or name != plain_key(name):
            raise StrataError("unknown-category", f"{name[:60]!r} cannot be the name of a category.")
        if not is_prefix(prefix):
            raise StrataError("unknown-category", f"The prefix of the category {name} is not 1 to 8 letters or digits.")
        for other in self._snapshot.root.iterdir():
            if plain_key(other.name) == name and (other.is_symlink() or not other.is_dir() or any(other.iterdir())):
                message = f"{name} is no category here, and the store's folder has something else of that name."
                raise StrataError("unknown-category", message, f"If it holds entries, add the category to {NAME}.")
        held = tomllib.loads(self.text.replace("\xa0", " "))
        table = next((key for key in held if plain_key(key) == "categories"), "categories")
        if isinstance(held.get(table), list):
            self.text = with_value(self.text, [table], [*held[table], name])
        else:
            self.text = with_value(self.text, [table, name], prefix.upper())
        self._snapshot.config = config._replace(categories={**config.categories, name: prefix.upper()})
        self.added.append(name)

    def take(self, line: Mapping[str, Any]) -> list[str]:
        """Takes the categories, and into a store with no entries the numbers. Returns what is left out, in words.

        Mounts name places outside the store, and `commit` is the receiver's own choice, so neither ever comes along.
        """
        try:
            tables = tomllib.loads(plain_lines(decode(unpacked(line["file"])).text).replace("\xa0", " "))
        except (tomllib.TOMLDecodeError, RecursionError):
            raise StrataError("bad-config", "The settings are not valid TOML.") from None
        tables = {plain_key(key): value for key, value in tables.items()}
        if isinstance(version := tables.pop("format", FORMAT), int) and version > FORMAT:
            raise StrataError("newer-format", f"The export is of format {version}.", "Upgrade Strata.")
        tables.pop("categories", None)
        left = []
        for name, prefix in categories.items() if isinstance(categories := line.get("categories"), Mapping) else ():
            try:
                self.add_category(name, prefix)
            except StrataError as error:
                left.append(str(error))
        own = self._snapshot.config.tables
        for key, value in tables.items():
            if own.get(key) == value:
                continue
            if key not in own and _is_numbers(key, value) and not self._snapshot.index.size:
                self.text = with_value(self.text, [key], value)
            else:
                left.append(f"the setting `{key[:60]}` is not taken; copy it into {NAME} if you want it")
        return left


def _is_numbers(key: str, value: object) -> bool:
    if key in ("mounts", "commit") or isinstance(value, dict) == (key == "budget"):
        return False
    numbers = value.values() if isinstance(value, dict) else [value]
    return all(type(each) is int and 0 <= each < 1e12 for each in numbers)
