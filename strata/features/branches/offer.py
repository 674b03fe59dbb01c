"""What a branch has to adopt: the entries that it has changed, and which of them only make sense together."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from strata.core.format.reader import read_file
from strata.core.model.entry import RECORD_FOLDERS, Entry, Record, Unreadable, key_of, link_targets
from strata.core.model.errors import StrataError, nearest
from strata.core.snapshot import Snapshot
from strata.core.storage.repository import Repository
from strata.features.branches.others import Other, files_of, uncommitted_paths, worktrees_of
from strata.features.history.revisions import Revisions, is_entry_or_record


class Offered(NamedTuple):
    file: Entry | Unreadable
    data: bytes


def other_named(repository: Repository, name: str) -> Other:
    """A branch that is checked out is read from its work tree, so that what it has not committed counts."""
    if name == repository.branch():
        raise StrataError("same-branch", f"{name} is this branch.", "Name the branch that has the facts.")
    if found := next((other for other in worktrees_of(repository, {}) if other.name == name), None):
        return found
    try:
        return Other(name, repository.history.commit(name))
    except StrataError as error:
        names = (
            repository.text("for-each-ref", "--format=%(refname:short)", "refs/heads", "refs/remotes") or ""
        ).split()
        raise StrataError(error.code, error.message, nearest(name, names) + error.hint) from None


class Offer:
    """`files` goes by key. `unknown_folders` hold changed Markdown, and are no category on this branch."""

    def __init__(self, snapshot: Snapshot, revisions: Revisions, other: Other) -> None:
        repository, categories = revisions.repository, snapshot.config.categories
        head = repository.sure_head()
        if base := (repository.history.merge_base(head, other.tip) if head else None):
            changed = [file.path for file in repository.history.changed(base, other.tip, repository.prefix)]
        else:
            changed = list(repository.history.files(other.tip, repository.prefix))
        paths = {*(path.removeprefix(repository.prefix) for path in changed), *uncommitted_paths(other)}
        folders = {path.partition("/")[0] for path in paths if "/" in path} - {*RECORD_FOLDERS}
        wanted = sorted(path for path in paths if is_entry_or_record(path, {*categories, *folders}))
        self.files: dict[str, Offered] = {}
        self.unknown_folders: set[str] = set()
        for path, data in files_of(repository, other, wanted).items():
            if data is None or isinstance(file := read_file(path, data), Record):
                continue
            if is_entry_or_record(path, categories):
                self.files[key_of(file.id)] = Offered(file, data)
            elif isinstance(file, Entry) and file.claim_hash:
                self.unknown_folders.add(path.partition("/")[0])
        self._chained: dict[str, set[str]] = defaultdict(set)
        for key, (file, _) in self.files.items():
            later = (*file.superseded_by, *link_targets(file.merged_into)) if isinstance(file, Entry) else ()
            for name in map(key_of, (*file.supersedes, *later)):
                self._chained[key].add(name)
                self._chained[name].add(key)

    def knows(self, key: str) -> bool:
        return key in self.files or key in self._chained

    def group(self, keys: Iterable[str], is_here: Callable[[str], bool]) -> list[str]:
        """With both sides of every supersession and merge, and whatever they name that this branch lacks."""
        found = dict.fromkeys(keys)
        queue = list(found)
        for key in queue:
            file = self.files[key].file if key in self.files else None
            named = link_targets((*file.depends_on, *file.related, *file.despite)) if isinstance(file, Entry) else []
            lacking = (each for each in map(key_of, named) if not is_here(each))
            for other in (*sorted(self._chained.get(key, ())), *lacking):
                if other not in found:
                    found[other] = None
                    queue.append(other)
        return [key for key in found if key in self.files]
