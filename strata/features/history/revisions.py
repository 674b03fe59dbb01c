"""A store's files as Git has them, at any revision."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from strata.core.model.entry import RECORD_FOLDERS
from strata.core.model.errors import StrataError
from strata.core.snapshot import Snapshot
from strata.core.storage.files import INBOX_KEEP, is_ignored
from strata.core.storage.git.runner import literal, names_in
from strata.core.storage.repository import Repository


def repository_of(snapshot: Snapshot) -> Repository:
    if snapshot.repository is None:
        hint = "Run `git init`, then `strata commit`."
        raise StrataError("no-repository", f"{snapshot.root} is in no Git repository.", hint)
    snapshot.repository.run("rev-parse", "--git-dir")
    return snapshot.repository


class Revisions:
    """Paths are relative to the store."""

    def __init__(self, snapshot: Snapshot, repository: Repository) -> None:
        self.repository = repository
        self._folders = {*snapshot.config.categories, *RECORD_FOLDERS}
        self._store = literal(repository.prefix)

    def commit(self, revision: str) -> str:
        return self.repository.history.commit(revision)

    def fork_point(self, first: str, second: str) -> str:
        """Where two commits parted; the first, if a shallow history does not say."""
        return self.repository.history.merge_base(first, second) or first

    def _ours(self, names: Sequence[str]) -> list[str]:
        paths = (name.removeprefix(self.repository.prefix) for name in names)
        return sorted({path for path in paths if path in ("strata.toml", INBOX_KEEP) or self._is_entry_or_record(path)})

    def _is_entry_or_record(self, path: str) -> bool:
        folder, *inner = path.split("/")
        if not inner or folder.lower().replace("_", "-") not in self._folders or not path.lower().endswith(".md"):
            return False
        return "\n" not in path and not is_ignored(inner[-1]) and all(part[0] != "." for part in inner)

    def files(self, commit: str) -> list[str]:
        return self._ours(list(self.repository.history.files(commit, self.repository.prefix)))

    def changed_since(self, commit: str | None) -> list[str]:
        """The files that differ from the commit's in the work tree, new and deleted ones included."""
        run = self.repository.run
        new = run(
            "ls-files", "-z", "--others", "--exclude-standard", *(() if commit else ("--cached",)), "--", self._store
        )
        options = ("--name-only", "-z", "--no-renames", "--no-ext-diff")
        names = names_in(new + (run("diff", *options, commit, "--", self._store) if commit else b""))
        return self._ours(names)

    def unmerged(self) -> list[str]:
        listed = names_in(self.repository.run("ls-files", "-z", "--unmerged", "--", self._store))
        return self._ours([line.partition("\t")[2] for line in listed])

    def contents(self, wanted: Sequence[tuple[str, str]]) -> list[bytes | None]:
        """For each revision (or `:1` for a stage of the index) and path, the file, or None if it has none."""
        return self.repository.blobs([f"{revision}:{self.repository.prefix}{path}" for revision, path in wanted])

    def earlier(self, path: str) -> Iterator[bytes]:
        """The staged and the committed versions of a file, newest first."""
        spec = literal(self.repository.prefix + path)
        commits = (
            self.repository.text("rev-list", "--max-count=200", "--full-history", "HEAD", "--", spec) or ""
        ).split()
        yield from filter(None, self.contents([(commit, path) for commit in (":0", *commits)]))
