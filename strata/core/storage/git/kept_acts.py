"""Copies of the acts made during a merge or rebase, since aborting that resets the files that they changed."""

from __future__ import annotations

import json
import os
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.model.change import Change
from strata.core.model.errors import FormatError
from strata.core.storage.files import STATE, is_confined, read_bytes
from strata.core.storage.repository import KEPT_ACT


class KeptFile(NamedTuple):
    path: str
    before: bytes | None
    after: bytes


class KeptAct(NamedTuple):
    """`copy` is the file in `.strata/` that holds it."""

    copy: Path
    operation: str
    branch: str | None
    change: Change
    files: list[KeptFile]


def keep(root: Path, change: Change, operation: str, branch: str | None) -> None:
    """Call it before the change is written."""
    files = [
        (file.path, _text(read_bytes(root, file.path)), _text(file.content)) for file in change.files if file.content
    ]
    number = max((int(path.stem[-6:]) for path in _copies(root)), default=0) + 1
    words = change._replace(files=(), edited=())
    (root / STATE / f"{KEPT_ACT}{number:06}.json").write_text(json.dumps([operation, branch, words, files]), "utf-8")


def kept_acts(root: Path) -> list[KeptAct]:
    """Oldest first. A copy that is garbled, or reaches outside the store, is none."""
    found = []
    for copy in _copies(root):
        with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
            operation, branch, (act, subject, details, entries, _, _, at), rows = json.loads(copy.read_bytes())
            change = Change(str(act), str(subject), tuple(map(str, details)), tuple(map(str, entries)), at=str(at))
            files = [KeptFile(path, before and b64decode(before), b64decode(after)) for path, before, after in rows]
            if files and all(is_confined(root, file.path) for file in files):
                found.append(KeptAct(copy, str(operation), branch, change, files))
    return found


def forget(act: KeptAct) -> None:
    with suppress(OSError):
        os.unlink(act.copy)


def forget_those_in_place(root: Path) -> None:
    """Call it when no merge or rebase is under way: an act whose files are as it left them has outlived its own."""
    for act in kept_acts(root):
        with suppress(FormatError):
            if all(read_bytes(root, file.path) == file.after for file in act.files):
                forget(act)


def _copies(root: Path) -> list[Path]:
    return sorted((root / STATE).glob(f"{KEPT_ACT}{'[0-9]' * 6}.json"))


def _text(data: bytes | None) -> str | None:
    return None if data is None else b64encode(data).decode()
