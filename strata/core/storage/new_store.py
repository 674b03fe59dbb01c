"""The first file of a store, which is written before there is a store to lock."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

from strata.core.model.errors import StrataError
from strata.core.storage.config import NAME
from strata.core.storage.files import state_folder
from strata.core.storage.git.runner import change_with_git
from strata.core.storage.repository import Repository
from strata.core.storage.transaction import Outcome, cannot_write, not_committed


def found_store(root: Path, settings: str, message: str | None) -> Outcome:
    try:
        root.mkdir(parents=True, exist_ok=True)
        staged = state_folder(root) / f"{NAME}.{os.getpid()}"
        with open(staged, "wb") as file:
            file.write(settings.encode())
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
        return Outcome(repository.commit([NAME], message) if message else None)
    except (StrataError, OSError) as error:
        return Outcome(None, (not_committed("store", error),))


def _repository(root: Path) -> Repository:
    """Made if need be. `store/` in a project's folder belongs to that project; a home folder is never made one."""
    if found := Repository.around(root):
        return found
    in_project = root.name == "store" and root.parent == Path.cwd().resolve() != Path.home().resolve()
    top = root.parent if in_project and root.parent != root.parent.parent else root
    change_with_git(top, "init", "--quiet")
    return Repository(top, root)
