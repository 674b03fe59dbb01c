"""The Git repository around a store: where it is, what state it is in, and how to run Git in it."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from strata.core.checkout import checkout_around
from strata.core.model.errors import StrataError
from strata.core.storage.files import STATE, read_bytes
from strata.core.storage.git.runner import change_with_git, run_git, stream_git

if TYPE_CHECKING:
    from strata.core.storage.git.history import History

# Set while Strata commits, so that its own pre-commit hook lets the commit pass.
OWN_COMMIT = "STRATA_COMMITTING"
# Starts the name of an act's copy in `.strata/`: see `git.kept_acts`.
KEPT_ACT = "act-during-"
_OPERATIONS = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


class Repository:
    """The repository around a store. `top` is its work tree; `prefix` leads from there to the store."""

    def __init__(self, top: Path, root: Path) -> None:
        self.top = top
        self.prefix = "" if top == root else f"{root.relative_to(top).as_posix()}/"

    @classmethod
    def around(cls, root: Path) -> Repository | None:
        top = checkout_around(root)
        return cls(top, root) if top else None

    @cached_property
    def folder(self) -> Path:
        """The Git folder: in a linked worktree or a submodule, `.git` is a file that names it."""
        dot_git = self.top / ".git"
        with suppress(OSError, UnicodeError):
            return self.top / dot_git.read_text("utf-8").partition("gitdir:")[2].strip()
        return dot_git

    @cached_property
    def common_folder(self) -> Path:
        """The Git folder that all worktrees share."""
        with suppress(OSError, UnicodeError):
            return Path(os.path.normpath(self.folder / (self.folder / "commondir").read_text("utf-8").strip()))
        return self.folder

    @property
    def is_shallow(self) -> bool:
        return os.path.exists(self.common_folder / "shallow")

    @cached_property
    def history(self) -> History:
        """Loads GitPython, which a hook or a warm read has no time for."""
        from strata.core.storage.git.history import History

        return History(self.top)

    def has_undone_act(self) -> bool:
        """Whether an abort has reset a file that an act changed during the merge or rebase."""
        root = self.top / self.prefix
        with suppress(OSError, StrataError):
            if any(name.startswith(KEPT_ACT) for name in os.listdir(root / STATE)) and not self.operation():
                from strata.core.storage.git.kept_acts import kept_acts

                files = (file for act in kept_acts(root) if act.branch == self.branch() for file in act.files)
                return any(read_bytes(root, file.path) == file.before for file in files)
        return False

    @property
    def hook_index(self) -> str | None:
        """Inside a commit hook of this checkout, the index that Git is committing."""
        index = os.environ.get("GIT_INDEX_FILE")
        is_ours = index and os.path.realpath((self.top / index).parent) == os.path.realpath(self.folder)
        return index if is_ours else None

    def _environment(self, env: Mapping[str, str] | None) -> dict[str, str]:
        return {**({"GIT_INDEX_FILE": index} if (index := self.hook_index) else {}), **(env or {})}

    def run(
        self,
        *arguments: str,
        given: bytes | None = None,
        env: Mapping[str, str] | None = None,
        ok: Collection[int] = (0,),
        seconds: float | None = None,
    ) -> bytes:
        """The output of a command that only reads: see `run_git`."""
        return run_git(self.top, *arguments, given=given, env=self._environment(env), ok=ok, seconds=seconds)

    def lines(self, *arguments: str, env: Mapping[str, str] | None = None) -> Iterator[bytes]:
        """The lines of a long read as they come."""
        return stream_git(self.top, *arguments, env=self._environment(env))

    def change(self, *arguments: str, given: bytes = b"", env: Mapping[str, str] | None = None) -> None:
        """Runs a command that writes."""
        change_with_git(self.top, *arguments, given=given, env=self._environment(env))

    def blobs(self, names: Sequence[str], env: Mapping[str, str] | None = None) -> list[bytes | None]:
        """The content of each blob, named by its ID or as `REVISION:PATH`; None where there is none. One process."""
        asked = b"".join(b"\n" if "\n" in name else os.fsencode(name) + b"\n" for name in names)
        output = self.run("cat-file", "--batch", given=asked, env=env) if names else b""
        found: list[bytes | None] = []
        at = 0
        for _ in names:
            end = output.index(b"\n", at)
            *words, size = output[at:end].split(b" ")
            at = end + 1
            found.append(output[at : at + int(size)] if size.isdigit() and words[-1] == b"blob" else None)
            at += int(size) + 1 if size.isdigit() else 0
        return found

    def text(self, *arguments: str) -> str | None:
        """The output of a command that may well fail."""
        try:
            return self.run(*arguments).decode(errors="replace").strip()
        except StrataError:
            return None

    def operation(self) -> str | None:
        """The merge, rebase or the like that is under way."""
        return next((name for marker, name in _OPERATIONS.items() if os.path.exists(self.folder / marker)), None)

    def branch(self) -> str | None:
        """Read from the file where it can be, since a briefing has no time to start Git."""
        for name in ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name"):
            with suppress(OSError, UnicodeError):
                branch = (self.folder / name).read_text("utf-8").partition("refs/heads/")[2].strip()
                if branch:
                    return self.text("branch", "--show-current") or None if branch == ".invalid" else branch
        return None

    def head(self) -> str | None:
        return self.text("rev-parse", "--quiet", "--verify", "HEAD")

    def sure_head(self) -> str | None:
        """None only if there is no commit yet. A Git that fails raises, so it cannot pass for an empty repository."""
        return self.run("rev-parse", "--quiet", "--verify", "HEAD", ok=(0, 1)).decode().strip() or None
