"""Tell without starting Git whether there are other branches or worktrees, and whether any has changed."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from strata.core.storage.files import RACY_NANOSECONDS, STATE, UNTRUSTED, stamp_of
from strata.core.storage.repository import Repository

_HEADS = "refs/heads/"


def other_worktrees(repository: Repository) -> dict[str, str]:
    """The top of each of the repository's other work trees, by its Git folder."""
    common, own = str(repository.common_folder), os.path.normpath(repository.folder)
    found = {common: os.path.dirname(common)} if os.path.basename(common) == ".git" else {}
    with suppress(OSError):
        for name in sorted(os.listdir(f"{common}/worktrees")):
            folder = os.path.join(common, "worktrees", name)
            if link := os.fsdecode(_start_of(f"{folder}/gitdir")).strip():
                found[folder] = os.path.dirname(os.path.normpath(os.path.join(folder, link)))
    return {folder: top for folder, top in found.items() if folder != own}


def is_alone(repository: Repository) -> bool:
    """Whether this is surely the only branch and the only work tree."""
    common = repository.common_folder
    if os.path.exists(common / "worktrees") or os.path.exists(common / "reftable"):
        return False
    own = repository.branch()
    # Packed refs are sorted, and local branches come before the remotes and tags that fill the file.
    packed = (line.partition(" ")[2] for line in os.fsdecode(_start_of(f"{common}/packed-refs")).splitlines())
    names = (*(name for name in packed if name.startswith(_HEADS)), *(name for name, _ in _loose_heads(common)))
    return all(name == f"{_HEADS}{own}" for name in names)


def refs_stamp(repository: Repository, worktrees: dict[str, str]) -> str:
    """Git replaces a ref's file whenever it changes, so its inode tells even within one tick of the clock."""
    common = repository.common_folder
    files = [f"{common}/packed-refs", f"{common}/reftable/tables.list", f"{common}/shallow"]
    for folder in (str(repository.folder), *worktrees):
        files += [f"{folder}/HEAD", f"{folder}/reftable/tables.list"] if _has_tables(common) else [f"{folder}/HEAD"]
    return repr([*sorted(_loose_heads(common)), *map(_version, files)])


def store_stamp(store: str) -> str | None:
    """Changes with each act in another work tree, and each file added or replaced there. None: too recent to tell."""
    horizon = time.time_ns() - RACY_NANOSECONDS
    stamps = {}
    with suppress(OSError):
        with os.scandir(store) as items:
            stamps = {item.name: stamp_of(item.stat(), horizon) for item in items if item.name != STATE}
        stamps[STATE] = stamp_of(os.stat(f"{store}/{STATE}/epoch"), horizon)
    return None if UNTRUSTED in stamps.values() else repr(sorted(stamps.items()))


def _has_tables(common: Path) -> bool:
    return os.path.exists(f"{common}/reftable")


def _loose_heads(common: Path) -> Iterator[tuple[str, tuple[int, int] | None]]:
    folders = [_HEADS]
    for folder in folders:
        with suppress(OSError), os.scandir(f"{common}/{folder}") as items:
            for item in items:
                if item.is_dir(follow_symlinks=False):
                    folders.append(f"{folder}{item.name}/")
                elif not item.name.endswith(".lock"):
                    yield folder + item.name, _version(item.path)


def _version(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns


def _start_of(path: str) -> bytes:
    try:
        with open(path, "rb", buffering=0) as file:
            return file.read(4096)
    except OSError:
        return b""
