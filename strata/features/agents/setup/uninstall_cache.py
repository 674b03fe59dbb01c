"""Remember the original formatting of an agent's files, so that `setup --remove` restores it.

The files cannot tell that an empty file, an empty `"hooks": {}` or a last line with no end was the user's own.
This is a cache in `.strata/`: without it such a file loses nothing that has a meaning.
"""

from __future__ import annotations

import json
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from strata.core.model.errors import StrataError
from strata.core.storage.files import STATE, state_folder
from strata.features.agents.setup.jsontext import JsonText
from strata.features.agents.setup.project import Project

_NAME = "before-setup.json"


def keep(root: Path, wired: Project, unwired: Project) -> None:
    """Notes how each file differed from what removal would leave. Only the difference: settings may hold secrets."""
    patches = {}
    for name, before in wired.originals().items():
        after = unwired.text(name)
        if (before != after or not after) and _alike(before, after):
            start = _shared(before, after)
            tail = _shared(before[start:][::-1], after[start:][::-1])
            piece = before[start : len(before) - tail]
            patches[str(wired.real(name))] = [_hash(after), start, len(after) - tail, piece]
    kept = _kept(root)
    created = {str(wired.real(name)) for name in wired.created()}
    if (now := {path: patch for path, patch in kept.items() if path not in created} | patches) != kept:
        with suppress(OSError):
            (state_folder(root) / _NAME).write_text(json.dumps(now), encoding="ascii")


def put_back(root: Path, unwired: Project) -> None:
    kept = _kept(root)
    for name in unwired.originals():
        after = unwired.text(name)
        with suppress(KeyError, TypeError, ValueError):
            digest, start, stop, piece = kept[str(unwired.real(name))]
            before = after[:start] + piece + after[stop:]
            # A stranger's store may bring this cache along, so it may put back nothing that has a meaning.
            if digest == _hash(after) and _alike(before, after):
                unwired.restore(name, before)


def _kept(root: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        path = root / STATE / _NAME
        if not path.is_symlink() and isinstance(kept := json.loads(path.read_bytes()), dict):
            return kept
    return {}


def _shared(one: str, other: str) -> int:
    """How many characters the two start with alike."""
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _hash(text: str) -> str:
    return sha256(text.encode("utf-8", "replace")).hexdigest()


def _alike(one: str, other: str) -> bool:
    if one.strip() == other.strip():
        return True
    try:
        first, second = (_filled({"version": 1, **JsonText(text, comments=True).get()}) for text in (one, other))
    except (StrataError, RecursionError):
        return False
    return bool(first == second)


def _filled(value: Any) -> Any:
    """Without the members that are empty."""
    if not isinstance(value, dict):
        return value
    return {key: inner for key, item in value.items() if (inner := _filled(item)) not in ({}, [], None)}
