"""A store and its mounts at one instant. Every read, and every act, starts from one."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from strata.core.anchors.watch import Watch
from strata.core.followed.follower import Follower
from strata.core.format.dates import parse_day, parse_instant
from strata.core.model.change import digest
from strata.core.model.entry import RECORD_FOLDERS, Entry
from strata.core.model.errors import StrataError
from strata.core.rules.catalog import Catalog, MemoryCatalog
from strata.core.rules.view import View
from strata.core.storage import database, files, redo
from strata.core.storage.clock import Moment
from strata.core.storage.config import Config, load
from strata.core.storage.index import Index
from strata.core.storage.mounts import MountedCatalog, MountProblem, mount_problem, mounts_of
from strata.core.storage.overwritten import Overwritten
from strata.core.storage.refresh import Progress, Unsettled, refresh
from strata.core.storage.repository import Repository
from strata.core.storage.strays import stray_files
from strata.core.text.display import counted, one_line

Result = TypeVar("Result")
# A day or an instant, as text in any form that Strata reads, or as a date or datetime.
When = str | date | None


class Snapshot:
    """`indexes` has this store's under the empty name. `problems` are the mounts that are not read."""

    def __init__(
        self,
        root: Path,
        config: Config,
        moment: Moment,
        repository: Repository | None,
        indexes: dict[str, Index],
        catalog: Catalog,
        problems: list[MountProblem],
        closing: ExitStack,
    ) -> None:
        self.root, self.config, self.moment, self.repository = root, config, moment, repository
        self.indexes, self.catalog, self.problems = indexes, catalog, problems
        # Closed when the read ends.
        self.closing = closing
        # Things that the user should hear of, such as a fall-back to keywords.
        self.notices: list[str] = []
        # What a higher layer keeps for the length of the read.
        self.memo: dict[str, Any] = {}

    @property
    def index(self) -> Index:
        return self.indexes[""]

    @property
    def top(self) -> Path:
        """The repository's work tree, or the store itself if it is in none."""
        return self.repository.top if self.repository else self.root

    @cached_property
    def code(self) -> Watch:
        """The repository's code, as far as entries name it. Nothing is looked at until it is asked for."""
        watch = Watch(self.root, self.repository, self.config, self.index)
        self.closing.callback(watch.close)
        return watch

    @cached_property
    def overwritten(self) -> Overwritten:
        return Overwritten(self.root, self.repository, self.index)

    def view(self, as_of: When = None, known_at: When = None) -> View:
        try:
            known = parse_instant(str(known_at), end_of_day=True) if known_at else None
        except StrataError as error:
            raise error.at("--known-at") from None
        try:
            day = parse_day(str(as_of)) if as_of else known[:10] if known else self.moment.today
        except StrataError as error:
            raise error.at("--as-of") from None
        code = None if as_of or known_at else self.code.breakages
        return View(self.catalog, day, known, self.moment.now, code, None if known_at else self.overwritten.buried)

    def has_file(self, entry: Entry) -> bool:
        """Whether the entry is a file of this store. A followed one is not, until an act has touched it."""
        return not entry.mount and (not entry.followed or self.index.digest(entry.path) is not None)

    def read(self, path: str) -> bytes | None:
        """A file's bytes, as this snapshot saw them; None if there is no such file."""
        if path != path.encode("utf-8", "replace").decode():
            return None  # A name that is not UTF-8, which the index holds as a file that cannot be read.
        seen = self.index.digest(path)
        data = files.read_bytes(self.root, path) if files.is_confined(self.root, path) else None
        if seen is not None and (data is None or digest(data) != seen):
            data = redo.overlay(self.root).get(path)
            if data is None or digest(data) != seen:
                from strata.core.storage.transaction import changed_meanwhile

                raise changed_meanwhile(path)
        return data


def with_snapshot(
    root: Path,
    moment: Moment,
    use: Callable[[Snapshot], Result],
    progress: Progress | None = None,
    has_lock: bool = False,
) -> Result:
    """Calls `use`, and again on a new index if the one on disk turns out to be damaged or out of reach."""
    opening = "disk"
    while True:
        roots: list[Path] = []
        try:
            with ExitStack() as stack:
                opener = _Opener(stack, opening, roots, progress, root if has_lock else None)
                return use(_take(root, moment, opener))
        except sqlite3.DatabaseError as error:
            if opening == "empty":
                hint = "Strata needs a Python whose SQLite has FTS5, and memory for the index."
                raise StrataError("index", f"The index cannot be built: {error}.", hint) from None
            if opening == "disk" and not database.is_out_of_reach(error):
                opening = "renewed"
                for each in roots:
                    database.discard(each)
            else:
                opening = "empty" if opening == "seeded" else "seeded"


class _Opener(NamedTuple):
    stack: ExitStack
    opening: str
    roots: list[Path]
    progress: Progress | None
    locked_root: Path | None

    def open(self, root: Path, config: Config) -> Index:
        self.roots.append(root)
        index = Index(self._database(root))
        self.stack.callback(index.close)
        folders = (*config.categories, *RECORD_FOLDERS)
        follower = Follower(root, config)
        try:
            refresh(index.db, root, folders, self.progress, follower)
        except Unsettled:
            self._refresh_in_turn(index, root, folders, follower)
        except OSError as error:
            message = f"Cannot read {error.filename or root}: {error.strerror}."
            raise StrataError("unreadable-store", message, "Check the path and its permissions.") from None
        return index

    def _database(self, root: Path) -> sqlite3.Connection:
        if self.opening in ("disk", "renewed"):
            try:
                return database.on_disk(root)
            except OSError:
                pass
        return database.in_memory(root, seeded=self.opening != "empty")

    def _refresh_in_turn(self, index: Index, root: Path, folders: tuple[str, ...], follower: Follower) -> None:
        """Readers take no lock, unless writers are so busy that no scan fits between two acts."""
        from strata.core.storage.git.locks import locked

        try:
            with ExitStack() as stack:
                if root != self.locked_root:
                    stack.enter_context(locked(root))
                refresh(index.db, root, folders, derived=follower)
        except Unsettled:
            raise StrataError("busy", f"{root} keeps changing while it is read.", "Try again.") from None


def _take(root: Path, moment: Moment, opener: _Opener) -> Snapshot:
    config = load(root)
    repository = Repository.around(root)
    indexes = {"": opener.open(root, config)}
    problems = []
    for mount in mounts_of(root, repository.top if repository else root, config):
        try:
            if mount.root:
                indexes[mount.name] = opener.open(mount.root, load(mount.root))
        except StrataError as error:
            problems.append(mount_problem(mount.name, error.code, error.message, error.hint))
        if mount.problem:
            problems.append(mount.problem)
    mounted = {name: index for name, index in indexes.items() if name}
    catalog: Catalog = MountedCatalog(indexes[""], mounted) if mounted else indexes[""]
    if strays := stray_files(root, config.categories, is_shared=repository is not None and repository.top == root):
        catalog = MemoryCatalog(strays, base=catalog)
    return Snapshot(root, config, moment, repository, indexes, catalog, problems, opener.stack)


def damage_lines(snapshot: Snapshot) -> list[str]:
    lines = []
    if unreadable := snapshot.catalog.unreadable():
        files = counted(len(unreadable), "file")
        lines.append(f"Warning: {files} could not be read, so facts may be missing. Run `strata check`.")
    if shared := snapshot.index.shared_ids():
        ids = counted(shared, "ID")
        lines.append(f"Warning: files share {ids}, so facts may be missing. Run `strata check`.")
    if snapshot.repository and snapshot.repository.has_undone_act():
        lines.append("Warning: an aborted merge or rebase undid an act, so a dead fact may pass. Run `strata commit`.")
    if snapshot.problems:
        names = ", ".join(one_line(problem.name, 40) for problem in snapshot.problems[:5])
        lines.append(f"Warning: {counted(len(snapshot.problems), 'mount')} not read ({names}). Run `strata check`.")
    return lines
