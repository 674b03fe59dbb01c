"""The redo record, which makes an act on several files all or nothing.

New contents are staged and synced first, so a full disk stops an act before anything has changed. Then the record
is put in place: from that instant the act has happened, and readers lay the staged files over the store.
"""

from __future__ import annotations

import errno
import json
import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.format.document import MAX_FILE
from strata.core.model.change import Change, FileChange, digest
from strata.core.model.errors import FormatError
from strata.core.storage import atomic
from strata.core.storage.files import STATE, is_confined, read_bytes

RECORD = "redo.json"
STAGE = "stage"
_FEW = 64


class Step(NamedTuple):
    """The content for step `n` waits in `stage/n` until it is moved to `path`.

    `expected` and `written` are the file's digests before and after; None is no file.
    """

    path: str
    expected: str | None
    written: str | None


class Redo(NamedTuple):
    steps: list[Step]
    paths: list[str]
    # The commit's message, or None if the act is not to be committed.
    message: str | None


def epoch(root: Path) -> bytes | None:
    """Changes before any act touches a file. A reader that finds it the same before and after saw no half act."""
    try:
        return read_bytes(root, f"{STATE}/epoch")
    except FormatError:
        return None


def on_disk(root: Path, path: str) -> str | None:
    """The digest of a file; None if there is none."""
    try:
        data = read_bytes(root, path)
    except FormatError as error:
        return error.code
    return None if data is None else digest(data)


def may_name(root: Path, path: str, *, written: bool) -> bool:
    """An act writes entries and records only. Its commit may also take in the settings."""
    return is_confined(root, path) or (path == "strata.toml" and not written)


def load(root: Path) -> Redo | None:
    """The unfinished act, if there is one. A record that is garbled, or reaches outside the store, is none."""
    record = root / STATE / RECORD
    if not record.is_file() or any(map(os.path.islink, (record, root / STATE, root / STATE / STAGE))):
        return None
    try:
        steps, paths, message = json.loads(record.read_bytes())
        redo = Redo([Step(*step) for step in steps], list(paths), None if message is None else str(message))
        confined = all(may_name(root, path, written=False) for path in redo.paths)
        confined = confined and all(may_name(root, step.path, written=True) for step in redo.steps)
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        return None
    return redo if confined else None


def overlay(root: Path) -> dict[str, bytes | None]:
    """What the unfinished act has yet to write (None: to remove), leaving out files edited meanwhile."""
    redo = load(root)
    pending: dict[str, bytes | None] = {}
    for number, step in enumerate(redo.steps if redo else ()):
        staged = _staged(root, number, step)
        if (step.written is None or staged is not None) and on_disk(root, step.path) == step.expected:
            pending[step.path] = staged
    return pending


def _staged(root: Path, number: int, step: Step) -> bytes | None:
    """None once it is moved. A reader holds no lock, so it may find the next act's file under the same number."""
    with suppress(FormatError):
        data = read_bytes(root, f"{STATE}/{STAGE}/{number}")
        return data if data is not None and digest(data) == step.written else None
    return None


def prepare(root: Path, change: Change, message: str | None) -> Redo:
    """Stages the change and puts the record in place. If this raises, the store is as it was."""
    stage = root / STATE / STAGE
    drop(root)
    # An import may restore an oversized file, which is known by as much of it as is ever read.
    steps = [
        Step(f.path, f.expected, None if f.content is None else digest(f.content[: MAX_FILE + 1])) for f in change.files
    ]
    redo = Redo(steps, change.paths, message)
    try:
        stage.mkdir(exist_ok=True)
        for folder in {(root / file.path).parent for file in change.files}:
            folder.mkdir(parents=True, exist_ok=True)
            if not os.access(folder, os.W_OK):
                raise PermissionError(errno.EACCES, "Permission denied", str(folder))
            if folder.stat().st_dev != stage.stat().st_dev:
                raise OSError(errno.EXDEV, f"it is on another file system than {STATE}/", str(folder))
        _stage_all(root, change.files)
        _write(stage / RECORD, json.dumps(redo).encode())
        _sync(stage)
        atomic.replace(stage / RECORD, root / STATE / RECORD)
    except OSError:
        with suppress(OSError):
            drop(root)
        raise
    return redo


def roll_forward(root: Path, redo: Redo) -> dict[str, str | None]:
    """Moves what is still staged into place.

    Returns the paths that someone edited meanwhile, each with where the act's version is kept if it never got there.
    """
    state = root / STATE
    _sync(state)
    with open(state / "epoch", "r+b" if (state / "epoch").exists() else "wb") as file:
        file.write(os.urandom(8).hex().encode())
    skipped: dict[str, str | None] = {}
    for number, step in enumerate(redo.steps):
        staged, target = state / STAGE / str(number), root / step.path
        found = on_disk(root, step.path)
        waits = step.written is not None and _staged(root, number, step) is not None
        if found == step.written:
            continue
        if found != step.expected or not (waits or step.written is None):
            skipped[step.path] = f"{STATE}/unapplied-{str(step.written)[:8]}.md" if waits else None
            if kept := skipped[step.path]:
                atomic.replace(staged, root / kept)
        elif step.written is None:
            atomic.unlink(target)
        else:
            target.parent.mkdir(parents=True, exist_ok=True)
            atomic.replace(staged, target)
    for folder in {root, *((root / step.path).parent for step in redo.steps)}:
        _sync(folder)
    return skipped


def drop(root: Path) -> None:
    with suppress(FileNotFoundError):
        atomic.unlink(root / STATE / RECORD)
    with suppress(FileNotFoundError):
        for name in os.listdir(root / STATE / STAGE):
            atomic.unlink(root / STATE / STAGE / name)


def _stage_all(root: Path, files: Sequence[FileChange]) -> None:
    def put(number: int, file: FileChange) -> None:
        if file.content is not None:
            _write(root / STATE / STAGE / str(number), file.content)
            if file.expected is not None:
                os.chmod(root / STATE / STAGE / str(number), stat.S_IMODE(os.stat(root / file.path).st_mode))

    if len(files) <= _FEW:
        list(map(put, range(len(files)), files))
        return
    from concurrent.futures import ThreadPoolExecutor

    # Syncs that wait together share one flush of the file system's journal.
    with ThreadPoolExecutor(8) as pool:
        for start in range(0, len(files), 1000):
            list(pool.map(put, range(start, len(files)), files[start : start + 1000]))


def _write(path: Path, data: bytes) -> None:
    with open(path, "xb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _sync(folder: Path) -> None:
    try:
        handle = os.open(folder, os.O_RDONLY)
    except OSError:
        return  # Windows cannot open a folder, and needs no such sync.
    try:
        with suppress(OSError):  # Nor do some network file systems sync one.
            os.fsync(handle)
    finally:
        os.close(handle)
