"""The versions of files along a commit's first parents. A merged branch counts as one change, as a squash does."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import NamedTuple

from strata.core.anchors import roles
from strata.core.anchors.trees import Code
from strata.core.storage.git.runner import literal

# Git matches every pathspec against every changed file, so past this many their folders are asked for.
_MANY_PATHS = 60


class Version(NamedTuple):
    """A commit that changed a file. `content` is None where it deleted it; `parent` is None where history begins."""

    commit: str
    parent: str | None
    subject: str
    content: str | None


class History:
    def __init__(self, code: Code, head: str) -> None:
        self.code = code
        self.head = head
        self._versions: dict[str, list[Version]] = {}
        self._expected: set[str] = set()

    def expect(self, paths: Iterable[str]) -> None:
        """If history has to be walked at all, the same walk serves these paths."""
        self._expected.update(paths)

    def versions(self, path: str) -> list[Version]:
        """Newest first. For a folder, the commits that changed anything in it."""
        if path not in self._versions:
            self._load({path, *self._expected} - self._versions.keys())
        return self._versions[path]

    def _load(self, wanted: set[str]) -> None:
        self._versions |= {path: [] for path in wanted}
        folders = [path for path in wanted if path.endswith("/")]
        specs = wanted
        while len(specs) > _MANY_PATHS and any("/" in spec.rstrip("/") for spec in specs):
            deepest = max(spec.rstrip("/").count("/") for spec in specs)
            specs = {roles.folder_of(s.rstrip("/")) if s.rstrip("/").count("/") == deepest else s for s in specs}
        options = ("--first-parent", "-m", "--raw", "-z", "--no-abbrev", "--no-renames", "--format=%x01%H %P%x02%s")
        output = self.code.git.run("log", *options, self.head, "--", *map(literal, sorted(specs))) or b""
        for record in os.fsdecode(output).split("\x01")[1:]:
            header, *fields = record.split("\0")
            ids, _, subject = header.partition("\x02")
            commit, parent, *_ = (*ids.split(), None, None)
            for change, path in zip(fields[::2], fields[1::2], strict=False):
                content = None if change.endswith("D") else change.split()[-2]
                version = Version(commit or "", parent, subject.encode("utf-8", "replace").decode(), content)
                for each in [*([path] if path in wanted else ()), *filter(path.startswith, folders)]:
                    if not self._versions[each] or self._versions[each][-1].commit != commit:
                        self._versions[each].append(version)

    def until(self, path: str, commit: str) -> list[Version]:
        """The versions that a commit left behind it, for a path that it changed."""
        versions = self.versions(path)
        at = next((n for n, each in enumerate(versions) if each.commit == commit), len(versions))
        return versions[at + 1 :]
