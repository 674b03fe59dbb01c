"""Find the Git hooks that a commit would run."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.storage.repository import Repository
from strata.core.text.decoding import decode_lossy

_NAMES = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
_MOST_READ = 1 << 18
# The pre-commit framework, its port prek, lint-staged, lefthook, overcommit, or a script of the team's own.
_STASHING = r"pre[-_]commit\.com|-m ?pre_commit|pre-commit run|\bprek\b|lint-staged|lefthook|overcommit|git stash"


class Hook(NamedTuple):
    name: str
    path: Path
    script: str

    @property
    def stashes(self) -> bool:
        """Whether it takes unstaged changes out of the work tree while it runs."""
        return self.name == "pre-commit" and re.search(_STASHING, self.script) is not None


def commit_hooks(repository: Repository) -> list[Hook]:
    named = repository.text("rev-parse", "--git-path", "hooks")
    folder = repository.top / named if named else repository.common_folder / "hooks"
    paths = [path for name in _NAMES if os.path.isfile(path := folder / name) and os.access(path, os.X_OK)]
    if folder.name == "_":
        # Husky puts a stub for every hook there, which runs the project's script in the folder above if it has one.
        paths = [own for path in paths if os.path.isfile(own := folder.parent / path.name)]
    return [Hook(path.name, path, text_of(path)) for path in paths]


def text_of(path: Path) -> str:
    """The start of a file that need not exist."""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:
            return decode_lossy(file.read(_MOST_READ))
    return ""
