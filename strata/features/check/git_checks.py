"""What `check` says of the store's place in Git: its settings, ignored files, and acts that an abort undid."""

from __future__ import annotations

from collections.abc import Iterator

from strata.core.model.errors import StrataError, nearest
from strata.core.model.results import Problem
from strata.core.snapshot import Snapshot
from strata.core.storage.config import NAME
from strata.core.storage.git import settings
from strata.core.storage.git.commits import ignoring_rule
from strata.core.text.display import counted, one_line
from strata.features.branches.cache import SETTINGS as BRANCH_SETTINGS
from strata.features.history.aborted_acts import undone_problems
from strata.features.history.revisions import Revisions
from strata.features.history.stale_links import stale_links


def git_problems(snapshot: Snapshot) -> Iterator[Problem]:
    yield from _unknown_settings(snapshot)
    yield from undone_problems(snapshot)
    try:
        mode = settings.git_settings(snapshot.config).mode
    except StrataError as error:
        yield Problem(error.code, "error", NAME, 1, error.message, error.hint)
        return
    try:
        yield from _ignored(snapshot, mode)
        yield from _stale_links(snapshot)
    except StrataError:
        return  # Without a working Git, nothing is ignored.


def _unknown_settings(snapshot: Snapshot) -> Iterator[Problem]:
    for table, known in (("git", settings.KEYS), ("branches", BRANCH_SETTINGS)):
        for key in snapshot.config.table(table).keys() - {*known, "sign-off"}:
            message = f"`{one_line(key, 60)}` is no setting of [{table}], so it does nothing."
            hint = f"{nearest(key, known)}The settings are {', '.join(known)}."
            yield Problem("unknown-setting", "warning", NAME, 1, message, hint)


def _stale_links(snapshot: Snapshot) -> Iterator[Problem]:
    if snapshot.repository:
        found = stale_links(Revisions(snapshot, snapshot.repository), snapshot.index.all_entries())
        for path, old, new in dict.fromkeys((holder.path, old, new) for holder, old, new in found):
            message = f"This links to {old}, but was written when that ID meant the fact that is now {new}."
            yield Problem("stale-link", "error", path, 1, message, "Run `strata resolve`, which corrects the link.")


def _ignored(snapshot: Snapshot, mode: str) -> Iterator[Problem]:
    """One problem for the whole store, or one for each folder."""
    repository = snapshot.repository
    ignored = Revisions(snapshot, repository).ignored() if repository else []
    if repository is None or not ignored:
        return
    if NAME in ignored:
        if mode != "none":
            message = f"Git ignores the store, by {ignoring_rule(repository, NAME)}, so no act is committed or shared."
            hint = 'Change that rule, or set mode = "none" under [git] to keep the store out of Git.'
            yield Problem("ignored", "warning", NAME, 1, message, hint)
        return
    folders: dict[str, list[str]] = {}
    for path in ignored:
        folders.setdefault(path.partition("/")[0], []).append(path)
    for folder, (first, *more) in folders.items():
        what = f"this file and {counted(len(more), 'other')} in {folder}/" if more else "this file"
        message = f"Git ignores {what}, by {ignoring_rule(repository, first)}, so other clones lack it."
        hint = f"Add the line `!/{repository.prefix}{folder}/` to the top .gitignore, then run `strata commit`."
        yield Problem("ignored", "warning", first, 1, message, hint)
