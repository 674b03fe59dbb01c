"""A store's files as Git has them, at any revision."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Iterator, Sequence

from strata.core.model.entry import RECORD_FOLDERS
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.storage.config import NAME
from strata.core.storage.files import INBOX_KEEP, is_ignored
from strata.core.storage.git.runner import literal, names_in
from strata.core.storage.repository import Repository


def repository_of(snapshot: Snapshot) -> Repository:
    if snapshot.repository is None:
        hint = "Run `git init`, then `strata commit`."
        raise StrataError("no-repository", f"{snapshot.root} is in no Git repository.", hint)
    snapshot.repository.run("rev-parse", "--git-dir")
    return snapshot.repository


def is_entry_or_record(path: str, folders: Collection[str]) -> bool:
    """Whether Strata would read this path of a store, given the folders that it reads."""
    folder, *inner = path.split("/")
    if not inner or folder.lower().replace("_", "-") not in folders or not path.lower().endswith(".md"):
        return False
    return "\n" not in path and not is_ignored(inner[-1]) and all(part[0] != "." for part in inner)


class Revisions:
    """Paths are relative to the store, wherever in the repository it was at the time."""

    def __init__(self, snapshot: Snapshot, repository: Repository) -> None:
        self.repository = repository
        self._folders = {*snapshot.config.categories, *RECORD_FOLDERS}
        self._store = literal(repository.prefix)
        self._prefixes: dict[str, str] = {}

    def commit(self, revision: str) -> str:
        return self.repository.history.commit(revision)

    def fork_point(self, first: str, second: str) -> str:
        """Where two commits parted; the first, if a shallow history does not say."""
        return self.repository.history.merge_base(first, second) or first

    def prefix_at(self, commit: str) -> str:
        """Where the store was in a commit: where it is now, unless it has been moved since."""
        if commit not in self._prefixes:
            self._prefixes[commit] = self.prefix_before(self.repository.prefix, commit)
        return self._prefixes[commit]

    def prefix_before(self, prefix: str, commit: str) -> str:
        """If the commit has no store at `prefix`, its store that is gone now and shares most files with this one."""
        top = self.repository.top
        if self.repository.run("ls-tree", "--name-only", commit, "--", literal(prefix + NAME)):
            return prefix
        names = names_in(self.repository.run("ls-tree", "-r", "-z", "--name-only", commit))
        gone = [name for name in names if f"/{name}".endswith(f"/{NAME}") and not os.path.lexists(top / name)]
        shares = {}
        for earlier in (name.removesuffix(NAME) for name in gone):
            paths = self.ours(names, earlier)
            shares[earlier] = sum(os.path.lexists(top / self.repository.prefix / path) for path in paths) / len(paths)
        return max((earlier for earlier in shares if shares[earlier] > 0.5), key=shares.__getitem__, default=prefix)

    def ours(self, names: Iterable[str], prefix: str | None = None) -> list[str]:
        """Those of the repository's paths that are files of the store."""
        prefix = self.repository.prefix if prefix is None else prefix
        paths = (name.removeprefix(prefix) for name in names if name.startswith(prefix))
        return sorted({path for path in paths if path in (NAME, INBOX_KEEP) or is_entry_or_record(path, self._folders)})

    def files(self, commit: str) -> list[str]:
        prefix = self.prefix_at(commit)
        return self.ours(
            names_in(self.repository.run("ls-tree", "-r", "-z", "--name-only", commit, "--", literal(prefix))), prefix
        )

    def _listed(self, *options: str) -> list[str]:
        """Files that Git ignores are listed too: they are part of the store, whatever Git thinks."""
        return names_in(self.repository.run("ls-files", "-z", *options, "--", self._store))

    def changed_since(self, commit: str | None) -> list[str]:
        """The files that differ from the commit's in the work tree, new and deleted ones included."""
        if commit is None:
            return self.ours(self._listed("--others", "--cached"))
        if self.prefix_at(commit) != self.repository.prefix:
            return self._changed_since_move(commit)
        return self.ours([*self._listed("--others"), *self._differing(commit)])

    def _changed_since_move(self, commit: str) -> list[str]:
        paths = sorted({*self.files(commit), *self.changed_since(None)})
        folder = self.repository.top / self.repository.prefix

        def is_same(path: str, old: bytes | None) -> bool:
            if old is None or not os.path.isfile(folder / path):
                return old is None and not os.path.lexists(folder / path)
            return (folder / path).read_bytes().splitlines() == old.splitlines()

        olds = self.contents([(commit, path) for path in paths])
        return [path for path, old in zip(paths, olds, strict=True) if not is_same(path, old)]

    def unstaged(self) -> list[str]:
        return self.ours([*self._listed("--others"), *self._differing()])

    def _differing(self, *commit: str) -> list[str]:
        options = ("--name-only", "-z", "--no-renames", "--no-ext-diff")
        return names_in(self.repository.run("diff", *options, *commit, "--", self._store))

    def ignored(self) -> list[str]:
        """The files that Git ignores and does not track."""
        return self.ours(self._listed("--others", "--ignored", "--exclude-standard"))

    def unmerged(self) -> list[str]:
        return self.ours([line.partition("\t")[2] for line in self._listed("--unmerged")])

    def contents(self, wanted: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """For each revision (or `:1` for a stage of the index) and path, the file, or None if it has none."""
        prefixes = {revision: self._prefixes.get(revision, self.repository.prefix) for revision, _ in wanted}
        return self.repository.blobs([f"{revision}:{prefixes[revision]}{path}" for revision, path in wanted])

    def earlier(self, path: str) -> Iterator[bytes]:
        """The staged and the committed versions of a file, newest first."""
        yield from self._versions(path, "HEAD", ":0")

    def last_shared(self, path: str, tip: str, ours: bytes, theirs: bytes) -> bytes | None:
        """The newest version of a file that both this branch and `tip` have had. `ours` and `theirs` are the latest.

        After `adopt`, a squash or a cherry-pick, it is newer than the one at the fork point.
        """
        had = {tuple(data.splitlines()) for data in (ours, *self.earlier(path))}
        return next((data for data in (theirs, *self._versions(path, tip)) if tuple(data.splitlines()) in had), None)

    def _versions(self, path: str, tip: str, *stages: str) -> list[bytes]:
        spec = literal(self.repository.prefix + path)
        listed = self.repository.text("rev-list", "--max-count=200", "--full-history", "--topo-order", tip, "--", spec)
        return list(filter(None, self.contents([(commit, path) for commit in (*stages, *(listed or "").split())])))
