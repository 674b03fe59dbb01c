"""The first file of a store, which is written before there is a store to lock."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from strata.core.model.change import Change
from strata.core.model.errors import StrataError
from strata.core.storage.config import NAME
from strata.core.storage.files import state_folder
from strata.core.storage.git import commits
from strata.core.storage.git.hooks import commit_hooks
from strata.core.storage.git.locks import cannot_write
from strata.core.storage.git.messages import message_of
from strata.core.storage.git.recording import Outcome, refusal
from strata.core.storage.git.runner import change_with_git
from strata.core.storage.git.settings import GitSettings
from strata.core.storage.repository import Repository


def found_store(root: Path, text: str, change: Change, settings: GitSettings) -> Outcome:
    """Writes `text` as `strata.toml`. `settings` are for this one commit."""
    try:
        root.mkdir(parents=True, exist_ok=True)
        staged = state_folder(root) / f"{NAME}.{os.getpid()}"
        with open(staged, "wb") as file:
            file.write(text.encode())
            file.flush()
            os.fsync(file.fileno())
        # The repository comes first: once the settings are there, a second `init` has nothing to do.
        with suppress(StrataError, OSError):
            _repository(root)
        os.replace(staged, root / NAME)
    except OSError as error:
        raise cannot_write(error, root) from None
    try:
        repository = _repository(root)
        if settings.mode == "commit":
            message, hooked = message_of(change, settings), bool(commit_hooks(repository))
            return Outcome(commits.commit(repository, [NAME], message, signoff=settings.signoff, hooked=hooked))
        if settings.mode == "stage":
            commits.stage(repository, [NAME])
        return Outcome(staged=settings.mode == "stage")
    except (StrataError, OSError) as error:
        return refusal("store", error, staging=settings.mode == "stage")


def _repository(root: Path) -> Repository:
    """Made if need be. `store/` in a project's folder belongs to that project; a home folder is never made one."""
    if found := Repository.around(root):
        return found
    is_default = root.name == "store" or (root.name == "memory" and root.with_name("store").is_dir())
    in_project = is_default and root.parent == Path.cwd().resolve() != Path.home().resolve()
    top = root.parent if in_project and root.parent != root.parent.parent else root
    change_with_git(top, "init", "--quiet")
    return Repository(top, root)
