"""The commands that set-up writes: reading one back, and finding the store that it means."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from strata.core.storage.config import locate, store_at
from strata.features.agents.contracts import WORKSPACE
from strata.features.agents.hooks.call import Call as Call
from strata.features.agents.hooks.call import find_store, parsed

_PROGRAM = re.compile(r"(?:.*[/\\])?strata(?:-md)?(?:\.exe|\[.*|[@=].*)?", re.IGNORECASE)


def split_call(words: Sequence[str], verb: str) -> tuple[tuple[str, ...], Call] | None:
    """The words that start Strata and what it is asked, if this is `strata VERB` in any of its spellings."""
    for at in reversed(range(len(words))):
        if _PROGRAM.fullmatch(words[at]) and (call := parsed(words[at + 1 :])).words[:1] == (verb,):
            return tuple(words[: at + 1]), call
    return None


def store_from(folders: Sequence[Path], named: str | None) -> Path:
    """The store that a hook would find, or an error that says where there is none."""
    if found := find_store([str(folder) for folder in folders], named):
        return Path(found)
    return locate(folders[-1]) if named is None else store_at(Path(named.removeprefix(WORKSPACE)))
