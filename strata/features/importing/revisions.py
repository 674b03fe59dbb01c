"""The past versions of a source file, from the Git repository that holds it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import NamedTuple

from strata.core.checkout import project_around
from strata.core.model.errors import StrataError
from strata.core.readers.folders import harmless
from strata.core.readers.harvest import Harvest
from strata.core.readers.prose import clip
from strata.core.storage.git.runner import literal
from strata.core.storage.repository import Repository
from strata.core.text.decoding import decode, plain_lines

_TRAILER = re.compile(r"^(?:[A-Z][a-z]+(?:-[A-Za-z]+)+|Fixes|Closes|Refs): .*$|^.*Generated with \[?Claude.*$", re.M)


class Revision(NamedTuple):
    """One commit of the main line that changed the file. `path` and `blob` are the file's at the time."""

    commit: str
    day: str
    path: str
    blob: str | None
    message: str
    merge: bool


class SourceHistory:
    def __init__(self, top: Path) -> None:
        self.repository = Repository(top, top)

    def was_committed(self, path: str) -> bool:
        return bool(self.repository.text("rev-list", "--max-count=1", "HEAD", "--", literal(path)))

    def revisions(self, path: str) -> list[Revision]:
        """Oldest first, along first parents: what a branch tried and dropped was never the team's rule."""
        if not self.was_committed(path):
            return []
        commits = self.repository.history.log(paths=[path], follow=True, first_parent=True, m=True)
        return [
            Revision(commit.id, commit.date[:10], file.path, file.new, commit.message, len(commit.parents) > 1)
            for commit in reversed(commits)
            for file in commit.files[:1]
        ]

    def first_days(self, folder: str) -> dict[str, str]:
        """The day on which each file under a folder was added, by its present name."""
        days: dict[str, str] = {}
        for commit in self.repository.history.log(paths=[folder], reverse=True, find_renames=True):
            for file in commit.files:
                days.setdefault(file.path, days.get(file.old_path, commit.date[:10]))
        return days

    def texts(self, blobs: list[str | None]) -> list[str]:
        """Empty where there is no file, or something that is not text."""
        found = iter(self.repository.blobs([blob for blob in blobs if blob]))
        return [_text_of(next(found)) if blob else "" for blob in blobs]

    def reason(self, revision: Revision) -> str:
        """The commit's message. For a merge, the messages of the merged commits that touched the file."""
        messages = [revision.message]
        if revision.merge:
            span = f"{revision.commit}^1..{revision.commit}"
            merged = self.repository.history.log(span, paths=[revision.path], no_merges=True, max_count=3)
            messages = [commit.message for commit in reversed(merged) if commit.message.strip()] or messages
        parts = [
            " ".join(part.split()) for m in messages for part in _TRAILER.sub("", harmless(m)).strip().split("\n\n")[:2]
        ]
        said = [part for part in parts if part]
        text = " ".join(part if part[-1] in ".!?:" or part is said[-1] else f"{part}." for part in said)
        return clip(text) or f"Changed in commit {revision.commit[:8]}, which has no message"

    def changed_beside(self, revision: Revision) -> dict[str, str]:
        """The other Markdown files that the commit wrote, with their text after it."""
        files = [
            file
            for file in self.repository.history.changed(f"{revision.commit}^1", revision.commit)
            if file.path != revision.path and file.path.lower().endswith((".md", ".mdc", "rules"))
        ]
        return dict(zip((file.path for file in files), self.texts([file.new for file in files]), strict=True))


def _text_of(data: bytes | None) -> str:
    try:
        return harmless(plain_lines(decode(data or b"").text))
    except StrataError:
        return ""


def date_from_git(harvest: Harvest, today: str) -> None:
    """A record without a date holds from the day on which it was committed, as log4brains has it."""
    undated = [item for item in harvest.items if not item.valid_from]
    top = project_around(harvest.folder.root) if undated else None
    if not top or (history := SourceHistory(top)).repository.is_shallow:
        return
    inside = harvest.folder.root.relative_to(top)
    days = history.first_days(inside.as_posix()) if history.was_committed(inside.as_posix()) else {}
    for item in undated:
        day = days.get((inside / item.origin).as_posix())
        item.valid_from = day if day and day <= today else None
