"""The arguments of a hook's command, and the store that they mean."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from strata.core.storage.locating import nearest_store, store_in
from strata.features.agents.contracts import WORKSPACE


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


def find_store(folders: Sequence[str], named: str | None) -> str | None:
    """The store as seen from the first folder that has one.

    An agent may work in any subfolder, so a relative `named` is looked for upward, as `store/` is.
    """
    if named is None:
        return next(filter(None, map(nearest_store, folders)), None)
    place = os.path.expanduser(named.removeprefix(WORKSPACE))
    for folder in folders:
        while not (found := store_in(os.path.join(folder, place))) and folder != os.path.dirname(folder):
            folder = os.path.dirname(folder)
        if found:
            return found
    return store_in(place)
