"""The commands that set-up writes: reading one back, and finding the store that it means."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.core.storage.config import locate, store_at
from strata.features.agents.contracts import WORKSPACE

_PROGRAM = re.compile(r"(?:.*[/\\])?strata(?:-md)?(?:\.exe|\[.*|[@=].*)?", re.IGNORECASE)


class Call(NamedTuple):
    """What follows `strata`. `words` are the command and its event; `unknown` are flags that mean nothing here."""

    words: tuple[str, ...] = ()
    agent: str | None = None
    store: str | None = None
    unknown: tuple[str, ...] = ()


def parsed(arguments: Iterable[str]) -> Call:
    """Never fails: a stale flag in a hook's command must not block a prompt."""
    words, unknown, values = [], [], {}
    rest = iter(arguments)
    for word in rest:
        flag, equals, value = word.partition("=")
        if flag in ("--agent", "--store"):
            values[flag] = value if equals else next(rest, "")
        elif not word.startswith("-"):
            words.append(word)
        elif word != "--json":
            unknown.append(word)
    return Call(tuple(words), values.get("--agent") or None, values.get("--store") or None, tuple(unknown))


def split_call(words: Sequence[str], verb: str) -> tuple[tuple[str, ...], Call] | None:
    """The words that start Strata and what it is asked, if this is `strata VERB` in any of its spellings."""
    for at in reversed(range(len(words))):
        if _PROGRAM.fullmatch(words[at]) and (call := parsed(words[at + 1 :])).words[:1] == (verb,):
            return tuple(words[: at + 1]), call
    return None


def store_from(folders: Sequence[Path], named: str | None) -> Path:
    """The store as seen from the first folder that has one.

    An agent may work in any subfolder, so a relative `named` is looked for upward, as `store/` is.
    """
    if named is None:
        for folder in folders[:-1]:
            with suppress(StrataError):
                return locate(folder)
        return locate(folders[-1])
    place = Path(os.path.expanduser(named.removeprefix(WORKSPACE)))
    for folder in folders:
        for above in (folder, *folder.parents):
            with suppress(StrataError):
                return store_at(above / place)
    return store_at(place)
