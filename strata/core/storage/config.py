"""`strata.toml`: where a store is, and its settings."""

from __future__ import annotations

import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeGuard, TypeVar

from strata.core.model.entry import CATEGORIES, FORMAT, RECORD_FOLDERS
from strata.core.model.errors import StrataError
from strata.core.storage.locating import NAME as NAME
from strata.core.storage.locating import nearest_store, store_in
from strata.core.text.decoding import read_text

Number = TypeVar("Number", int, float)


class Config(NamedTuple):
    """A store's settings. `categories` gives each category's ID prefix; `tables` is the whole file."""

    categories: Mapping[str, str]
    commit: bool
    budget: int
    tables: Mapping[str, Any]

    def table(self, name: str) -> Mapping[str, Any]:
        """One table of the file, with `_` read as `-` in its keys."""
        return _table(self.tables, name)

    def number(self, table: str, key: str, default: Number) -> Number:
        """A setting that is a number, zero or more, of the default's type."""
        return _number(self.table(table).get(key, default), f"{table}.{key}", default)


def locate(start: Path | None = None) -> Path:
    """`$STRATA_STORE`, else the nearest `strata.toml` or `store/strata.toml` upward."""
    if named := os.environ.get("STRATA_STORE"):
        return store_at(Path(named))
    here = Path(os.path.realpath(start or os.curdir))
    if found := nearest_store(str(here)):
        return Path(found)
    hint = "Run `strata follow` or `strata init`, or name one with --store DIR or $STRATA_STORE."
    raise StrataError("no-store", f"There is no store in {here} or above it.", hint)


def store_at(path: Path) -> Path:
    """The store that the user named: its folder, its `strata.toml`, or the folder that holds `store/`."""
    path = path.expanduser()
    if found := store_in(str(path)):
        return Path(found)
    raise StrataError("no-store", f"{path} is not a store: it has no {NAME}.", "Check the path, or run `strata init`.")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path).replace("\xa0", " ")
    try:
        return _plain_keys(tomllib.loads(text), path.name)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line (\d+)", str(error))
        place = f"{path}:{line[1]}" if line else path
        hint = 'Correct that line. Text needs straight quotes, as in key = "text"; true and false are in lower case.'
        raise StrataError("bad-config", f"{place}: not valid TOML: {error}.", hint) from None


def load(root: Path) -> Config:
    path = root / NAME
    if os.path.islink(path) and not path.resolve().is_relative_to(root):
        raise _bad("it is a link that leads out of the store", "Replace the link with the file itself.")
    return config_of(read_toml(path), path)


def config_of(tables: Mapping[str, Any], path: Path) -> Config:
    """`tables` are what `read_toml` gives for the file at `path`."""
    version = _number(tables.get("format", FORMAT), "format", FORMAT)
    if version > FORMAT:
        raise StrataError(
            "newer-format",
            f"{path} says format {version}, and this Strata reads up to format {FORMAT}.",
            "Upgrade Strata. Nothing was read or changed.",
        )
    commit = tables.get("commit", True)
    if not isinstance(commit, bool):
        raise _bad(f"commit is {commit!r}", "Write commit = true or commit = false, without quotes.")
    budget = _number(_table(tables, "budgets").get("brief", tables.get("budget", 2000)), "budgets.brief", 2000)
    return Config({**CATEGORIES, **_categories(tables.get("categories", {}))}, commit, budget, tables)


def _bad(what: str, hint: str) -> StrataError:
    return StrataError("bad-config", f"{NAME}: {what}.", hint)


def _plain_keys(table: Mapping[str, Any], where: str) -> dict[str, Any]:
    plain = {unicodedata.normalize("NFKC", key).lower().replace("_", "-"): value for key, value in table.items()}
    if len(plain) < len(table):
        raise StrataError("bad-config", f"{where}: a key is given twice, in two spellings.", "Keep one of them.")
    return plain


def _table(tables: Mapping[str, Any], name: str) -> dict[str, Any]:
    table = tables.get(name, {})
    if not isinstance(table, dict):
        raise _bad(f"{name} must be a table", f"Write [{name}] on a line of its own, with its settings below it.")
    return _plain_keys(table, NAME)


def _number(value: Any, name: str, default: Number) -> Number:
    try:
        if not isinstance(value, bool) and 0 <= float(value) < 1e12 and type(default)(float(value)) == float(value):
            return type(default)(float(value))
    except (TypeError, ValueError, OverflowError):
        pass
    raise _bad(f"{name} is {value!r:.60}", f"Give a number such as {default}.")


def is_category_name(name: str) -> bool:
    return re.fullmatch(r"[^\W_][\w-]{0,39}", name) is not None and name not in (*RECORD_FOLDERS, "templates")


def is_prefix(prefix: object) -> TypeGuard[str]:
    return isinstance(prefix, str) and re.fullmatch(r"[^\W_]{1,8}", prefix) is not None


def _categories(given: Any) -> dict[str, str]:
    hint = 'Under [categories], write a name and its ID prefix, such as incident = "INC".'
    if isinstance(given, list) and all(isinstance(name, str) for name in given):
        given = {name: re.sub(r"[\W_]", "", name)[:3] for name in given}
    if not isinstance(given, dict):
        raise _bad("categories must be a table", hint)
    extra = _plain_keys(given, NAME)
    for name, prefix in extra.items():
        if not is_category_name(name):
            raise _bad(f"{name!r} cannot be the name of a category", hint)
        if not is_prefix(prefix):
            raise _bad(f"the prefix of category {name} must be 1 to 8 letters or digits", hint)
    return {name: prefix.upper() for name, prefix in extra.items()}
