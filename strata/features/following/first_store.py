"""Make the store for `strata follow` in a project that has none."""

from __future__ import annotations

import os
from pathlib import Path

from strata.core.checkout import checkout_around, project_around
from strata.core.model.results import WriteResult
from strata.core.storage import config
from strata.core.storage.clock import moment
from strata.features.facts.init import default_folder, start_store
from strata.features.following.following import Request, plan, preview


def place_for_store(named: str | None) -> Path:
    """The folder that was named, else `store/` at the top of the project. A `store/` that holds code is passed over."""
    if named := named or os.environ.get("STRATA_STORE"):
        return Path(os.path.realpath(os.path.expanduser(named)))
    here = Path(os.path.realpath(os.curdir))
    top = project_around(here) or here
    return default_folder(top)


def make_store(root: Path, request: Request, *, dry_run: bool) -> WriteResult:
    """Nothing is made if the request would be refused, and following makes the one commit.

    A dry run gives the whole result of following.
    """
    top = checkout_around(root) or (root.parent if root.parent == Path.cwd().resolve() else root)
    settings, now = config.config_of({}, root / config.NAME), moment(None)
    planned = plan(root, top, settings, request, now.now)
    if not dry_run:
        return start_store(root, dry_run=False, commit=False)
    details = preview(root, top, settings, planned, [], now.today)
    return WriteResult(summary=planned.summary, paths=(config.NAME,), dry_run=True, details=details)
