"""Cheap signs that the code has changed since the last look."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from strata.core.model.errors import StrataError
from strata.core.storage.files import RACY_NANOSECONDS, UNTRUSTED, stamp_of
from strata.core.storage.git.runner import OFFLINE, names_in
from strata.core.storage.repository import Repository

_ABSENT = 1


class Signs:
    def __init__(self, repository: Repository) -> None:
        self._repository = repository
        self._top = f"{repository.top}{os.sep}"
        # Taken before any file is read, so a file that changes during the look is never trusted.
        self._horizon = time.time_ns() - RACY_NANOSECONDS

    def stamps(self, paths: Iterable[str]) -> list[int]:
        found = []
        for path in paths:
            try:
                found.append(stamp_of(os.lstat(self._top + path), self._horizon))
            except (OSError, ValueError):
                found.append(_ABSENT)
        return found

    def head(self) -> str | None:
        """The commit that is checked out. Read from its file where it has one, since a read has no time for Git."""
        repository = self._repository
        with suppress(OSError, UnicodeError):
            text = (repository.folder / "HEAD").read_text("utf-8").strip()
            if text.startswith("ref: refs/") and ".." not in text:
                name, packed = text[5:], repository.common_folder / "packed-refs"
                if os.path.exists(repository.common_folder / name):
                    text = (repository.common_folder / name).read_text("utf-8").strip()
                else:
                    text = packed.read_text("utf-8").partition(f" {name}\n")[0].rpartition("\n")[2]
            if len(text) in (40, 64) and not text.strip("0123456789abcdef"):
                return text
        return repository.head()

    def depth(self) -> int:
        """Changes when a shallow clone is deepened."""
        with suppress(OSError):
            return os.stat(self._repository.common_folder / "shallow").st_mtime_ns
        return 0

    def uncommitted(self) -> dict[str, int]:
        """Each file that differs from the last commit, with its stamp."""
        options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules")
        try:
            paths = [line[3:] for line in names_in(self._repository.run("status", *options, env=OFFLINE))]
        except StrataError:
            return {}
        return dict(zip(paths, self.stamps(paths), strict=True))


def differing(now: dict[str, int], before: dict[str, int]) -> set[str]:
    changed = {path for path, _ in now.items() ^ before.items()}
    return changed | {path for path, stamp in now.items() if stamp == UNTRUSTED}
