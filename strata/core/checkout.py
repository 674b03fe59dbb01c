"""Find the Git checkout around a folder, and name paths relative to it. Nothing here starts Git."""

from __future__ import annotations

import os
from pathlib import Path


def is_checkout(folder: Path) -> bool:
    """Whether the folder is the top of a work tree. In a linked worktree or a submodule, `.git` is a file."""
    return os.path.lexists(folder / ".git")


def checkout_around(folder: Path) -> Path | None:
    """The top of the nearest work tree that holds the folder."""
    return next((top for top in (folder, *folder.parents) if is_checkout(top)), None)


def project_around(folder: Path) -> Path | None:
    """Like `checkout_around`, but a home folder that is kept in Git is no project."""
    top = checkout_around(folder)
    return None if top is None or os.path.realpath(top) == os.path.realpath(Path.home()) else top


def relative_path(top: Path, path: str | os.PathLike[str]) -> str | None:
    """The path from `top`, with forward slashes and links resolved; None if it leads elsewhere.

    A relative `path` starts at the working directory. It need not exist.
    """
    try:
        return Path(os.path.realpath(path)).relative_to(os.path.realpath(top)).as_posix()
    except ValueError:  # Also for a NUL, which no path holds.
        return None
