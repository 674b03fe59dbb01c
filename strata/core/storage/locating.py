"""Find a store's folder. Hooks do this after every step of an agent, so nothing else of Strata's is imported."""

from __future__ import annotations

import os

NAME = "strata.toml"


def store_in(path: str) -> str | None:
    """The store that the user named: its folder, its `strata.toml`, or the folder that holds `store/`."""
    path = os.path.expanduser(path)
    roots = [path, os.path.join(path, "store")]
    if os.path.basename(path) == NAME:
        roots = [os.path.dirname(path)]
    elif os.path.isdir(roots[1]):
        roots.append(os.path.join(path, "memory"))  # Where the store goes if `store/` holds the project's code.
    return next((os.path.realpath(root) for root in roots if os.path.isfile(os.path.join(root, NAME))), None)


def nearest_store(start: str) -> str | None:
    """`$STRATA_STORE`, else the nearest `strata.toml` or `store/strata.toml` upward."""
    if named := os.environ.get("STRATA_STORE"):
        return store_in(named)
    folder = os.path.realpath(start)
    while not (found := store_in(folder)) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return found
