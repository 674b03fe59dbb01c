"""Read commits and trees through GitPython, for commands that have time for its import.

It uses GitPython's commands and not its object classes, which cannot read a SHA-256 repository.
"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from strata.core.model.errors import StrataError
from strata.core.storage.git import runner
from strata.core.storage.git.runner import literal, names_in

# An empty field cannot occur inside a commit, so one starts each commit.
_FORMAT = "%x00%H %P%x00%aI%x00 %an%x00 %B"


class ChangedFile(NamedTuple):
    """`old` and `new` are blobs, None where there is no file. `old_path` differs from `path` after a rename."""

    path: str
    old_path: str
    old: str | None
    new: str | None


class Commit(NamedTuple):
    """`date` is the author's, in ISO 8601 with the author's offset."""

    id: str
    parents: tuple[str, ...]
    date: str
    author: str
    message: str
    files: tuple[ChangedFile, ...]


class History:
    """Paths are relative to the top of the work tree. A Git that fails raises `StrataError`."""

    def __init__(self, top: Path) -> None:
        try:
            import git
        except ImportError:
            raise runner.not_installed() from None
        self._git = git.Git(top)
        self._git.set_persistent_git_options(c=list(runner.READ_SETTINGS))
        self._not_found = git.GitCommandNotFound
        # GitPython can add to the environment but not take from it, so these are set to what Git would find.
        found = {"GIT_DIR": str(top / ".git"), "GIT_WORK_TREE": str(top)}
        self._git.update_environment(**runner.ENVIRONMENT, **(found if "GIT_DIR" in os.environ else {}))

    def _call(self, command: str, *arguments: str, ok: Sequence[int] = (0,), **options: Any) -> bytes:
        raw = {"stdout_as_string": False, "strip_newline_in_stdout": False, "with_exceptions": False}
        try:
            status, output, said = getattr(self._git, command)(*arguments, **options, **raw, with_extended_output=True)
        except self._not_found:
            raise runner.not_installed() from None
        if status not in ok:
            raise runner.failure(status, said or output)
        return bytes(output)

    @cached_property
    def is_shallow(self) -> bool:
        return self._call("rev_parse", is_shallow_repository=True).strip() == b"true"

    def commit(self, revision: str) -> str:
        """The commit that a user's revision names."""
        found = b""
        if not revision.startswith("-") and "\0" not in revision:
            found = self._call("rev_parse", f"{revision}^{{commit}}", quiet=True, verify=True, ok=(0, 1, 128))
        if not found:
            hint = "Check the name. A shallow clone may lack it: fetch it, or clone with the full history."
            raise StrataError("unknown-revision", f"Git knows no revision {revision[:100]!r}.", hint)
        return found.decode().strip()

    def merge_base(self, first: str, second: str) -> str | None:
        """Where two commits parted; None if they have nothing in common, or a shallow history does not say."""
        return self._call("merge_base", first, second, ok=(0, 1)).decode().strip() or None

    def files(self, commit: str, *folders: str) -> dict[str, str]:
        """The blob of each regular file in a commit, or of those at or below the given paths."""
        listed = names_in(self._call("ls_tree", commit, "--", *map(literal, folders), r=True, z=True))
        rows = (line.partition("\t") for line in listed)
        return {path: about.split()[2] for about, _, path in rows if about.startswith("100")}

    def changed(self, old: str, new: str, *folders: str, **options: Any) -> list[ChangedFile]:
        """The files that differ between two commits. `options` are those of `git diff-tree`."""
        output = self._call("diff_tree", old, new, "--", *map(literal, folders), r=True, z=True, **options)
        return list(_changed_files(iter(output.split(b"\0"))))

    def log(self, *revisions: str, paths: Sequence[str] = (), **options: Any) -> list[Commit]:
        """Newest first, each with the files among `paths` that it changed.

        `options` are those of `git log`, such as `max_count=20`, `first_parent=True` or `find_renames=True`.
        """
        renames = {} if options.keys() & {"find_renames", "follow"} else {"no_renames": True}
        shape = {"format": _FORMAT, "z": True, "raw": True, "no_abbrev": True, **renames}
        output = self._call("log", *revisions, "--", *map(literal, paths), **{**shape, **options})
        return [_commit(record) for record in (b"\0" + output).split(b"\0\0") if record.strip(b"\0")]


def _commit(record: bytes) -> Commit:
    fields = iter(record.split(b"\0"))
    names, date, author, message = (next(fields).decode(errors="replace") for _ in range(4))
    commit, *parents = names.split()
    return Commit(commit, tuple(parents), date, author[1:], message[1:], tuple(_changed_files(fields)))


def _changed_files(fields: Iterator[bytes]) -> Iterator[ChangedFile]:
    """Reads Git's raw diff format."""
    for field in fields:
        if field.strip():
            *_, old, new, status = field.decode().split()
            old_path = os.fsdecode(next(fields))
            path = os.fsdecode(next(fields)) if status[0] in "RC" else old_path
            yield ChangedFile(path, old_path, old if old.strip("0") else None, new if new.strip("0") else None)
