"""Changing one value of a TOML file, with its comments, order and line ends kept."""

from __future__ import annotations

import tomllib
from collections.abc import Sequence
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
        message = f"`{'.'.join(keys)}` cannot be changed without changing something else."
        raise FormatError("cannot-edit", message, "Nothing was written. Make the change by hand.")
    # The blank line above a last table goes with it.
    new = new.rstrip("\n") + "\n" if new.endswith("\n\n") and not text.endswith(("\n\n", "\n\r\n")) else new
    return new.replace("\n", line_end(text))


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
