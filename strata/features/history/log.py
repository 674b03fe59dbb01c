"""`log`: the acts, as Git has them."""

from __future__ import annotations

import re
from typing import Any

from strata.core.format.dates import parse_instant
from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.storage.git.history import Commit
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
    subject, _, body = commit.message.strip().partition("\n")
    trailers = re.findall(r"(?m)^Strata-(Act|Entry|At): (.*)$", body)
    stamps = [value for key, value in trailers if key == "At" and re.fullmatch(r"\d{4}-[\d:T-]{14}Z", value)]
    return {
        "commit": commit.id,
        "at": stamps[-1] if stamps else parse_instant(commit.date),
        "author": commit.author,
        "act": next((value for key, value in trailers if key == "Act"), None),
        "entries": [value for key, value in trailers if key == "Entry"],
        "subject": subject,
        "body": re.sub(r"(?m)^Strata-(Act|Entry|At): .*\n?", "", body).strip(),
    }
