"""`log`: the acts, as Git has them."""

from __future__ import annotations

from typing import Any

from strata.core.format.dates import parse_instant
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.storage.git.history import Commit
from strata.core.storage.git.messages import read_message
from strata.features.history.revisions import repository_of


def acts(snapshot: Snapshot, entry: Entry | None, until: str | None, limit: int | None) -> list[dict[str, Any]]:
    """Newest first. A commit made with plain Git is listed too, with no `act`."""
    if entry and entry.mount:
        raise StrataError(
            "read-only-mount", f"{entry.id} belongs to a mounted store.", "Run `strata log` there, with --store."
        )
    repository = repository_of(snapshot)
    if repository.head() is None:
        return []
    if entry:
        # Not --follow: entries are so alike that Git would take a neighbour for the file's earlier self.
        folder = entry.path.rpartition("/")[0]
        paths = [entry.path, *(f"{folder}/{alias}.md" for alias in entry.aliases if "/" not in alias)]
    else:
        paths = [*snapshot.config.categories, "journal", "inbox", "strata.toml"]
    specs = [repository.prefix + path for path in paths]
    found = [_act(commit) for commit in repository.history.log(paths=specs, max_count=None if until else limit)]
    return [act for act in found if not until or act["at"] <= until][:limit]


def _act(commit: Commit) -> dict[str, Any]:
    message = read_message(commit.message)
    return {
        "commit": commit.id,
        "at": message.at or parse_instant(commit.date),
        "author": commit.author,
        "act": next(iter(message.acts), None),
        "entries": message.entries,
        "subject": message.subject,
        "body": message.body,
    }
