"""Changing one value of a TOML file, with its comments, order and line ends kept."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from strata.core.model.errors import FormatError
from strata.core.text.managed import line_end


def with_value(text: str, keys: Sequence[str], value: Any) -> str:
    """None removes the key, and the tables that it leaves empty."""
    import tomlkit
    from tomlkit.exceptions import TOMLKitError

    try:
        meant = tomllib.loads(text)
        if not _change(meant, keys, value):
            return text
        document = tomlkit.parse(text.replace("\r\n", "\n"))
        _change(document, keys, value)
        new = tomlkit.dumps(document)
        is_faithful = tomllib.loads(new) == meant
    except (tomllib.TOMLDecodeError, TOMLKitError, TypeError, AttributeError):
        is_faithful = False
    if not is_faithful:
        raise _cannot_edit(".".join(keys))
    # The blank line above a last table goes with it.
    new = new.rstrip("\n") + "\n" if new.endswith("\n\n") and not text.endswith(("\n\n", "\n\r\n")) else new
    return new.replace("\n", line_end(text))


def with_table(text: str, name: str, table: Mapping[str, str]) -> str:
    """Adds a `[[name]]` table at the end."""
    import tomlkit

    tables = [*_tables(text, name), dict(table)]
    lines = text.replace("\r\n", "\n")
    lines += "\n" * (bool(lines) and not lines.endswith("\n")) + f"\n[[{name}]]\n{tomlkit.dumps(table)}"
    return _if_faithful(text, lines.replace("\n", line_end(text)), name, tables)


def without_table(text: str, name: str, number: int) -> str:
    """Removes one `[[name]]` table, counted from 0, with the blank line above it. Comment lines stay."""
    kept: list[str] = []
    seen, inside = -1, False
    for line in text.splitlines(keepends=True):
        if line.lstrip().startswith("["):
            is_one = re.match(rf"\s*\[\[\s*{re.escape(name)}\s*\]\]", line) is not None
            seen += is_one
            inside = is_one and seen == number
            if inside and kept and not kept[-1].strip():
                kept.pop()
        if not inside or line.strip()[:1] in ("", "#"):
            kept.append(line)
    tables = [table for index, table in enumerate(_tables(text, name)) if index != number]
    return _if_faithful(text, "".join(kept), name, tables)


def _tables(text: str, name: str) -> list[Any]:
    try:
        given = tomllib.loads(text).get(name, [])
    except tomllib.TOMLDecodeError:
        raise _cannot_edit(name) from None
    return given if isinstance(given, list) else [given]


def _if_faithful(text: str, new: str, name: str, tables: list[Any]) -> str:
    """Tables that were written inline, or as one `[name]`, are written anew."""
    meant = {key: value for key, value in tomllib.loads(text).items() if key != name} | (
        {name: tables} if tables else {}
    )
    with suppress(tomllib.TOMLDecodeError):
        if tomllib.loads(new) == meant:
            return new
    return with_value(with_value(text, [name], None), [name], tables or None)


def _cannot_edit(key: str) -> FormatError:
    message = f"`{key}` cannot be changed without changing something else."
    return FormatError("cannot-edit", message, "Nothing was written. Make the change by hand.")


def _change(table: Any, keys: Sequence[str], value: Any) -> bool:
    """Whether anything changed."""
    key, *rest = keys
    if key not in table:
        for inner in reversed(rest) if value is not None else ():
            value = {inner: value}
        if value is not None:
            table[key] = value
        return value is not None
    if rest:
        changed = _change(table[key], rest, value)
        if changed and not table[key]:
            del table[key]
        return changed
    if table[key] == value:
        return False
    if value is None:
        del table[key]
    else:
        table[key] = value
    return True
