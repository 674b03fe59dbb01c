"""`init`: a new store, and a repository if there is none."""

from __future__ import annotations

import os
from pathlib import Path

from strata.core.model.change import Change
from strata.core.model.entry import FORMAT
from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.storage import config
from strata.core.storage.new_store import found_store
from strata.core.storage.repository import message_of

SETTINGS = f"""\
# A Strata store: one fact in each Markdown file, in a folder for each category.
format = {FORMAT}

# commit = false        # leave committing to you, to keep facts and code in one commit

# [budgets]
# brief = 2000          # tokens

# [categories]
# incident = "INC"      # a category of your own, and the prefix of its IDs

# [mounts]
# team = "../../team-memory"    # another store, briefed read-only beside this one
"""


def start_store(path: Path, *, dry_run: bool, commit: bool) -> WriteResult:
    """An existing store is left as it is."""
    root = Path(os.path.realpath(path))
    details = {"store": str(root)}
    if os.path.lexists(root / config.NAME):
        config.load(root)
        return WriteResult(summary=f"{path} is already a store; nothing changed", dry_run=dry_run, details=details)
    if root.exists() and not root.is_dir():
        raise StrataError("not-a-folder", f"{path} is a file.", "Name a folder for the store.")
    summary = f"init {root.name}"
    if dry_run:
        return WriteResult(summary=summary, paths=(config.NAME,), dry_run=True, details=details)
    outcome = found_store(root, SETTINGS, message_of(Change("init", summary)) if commit else None)
    return WriteResult(
        summary=summary, commit=outcome.commit, warnings=outcome.warnings, paths=(config.NAME,), details=details
    )
