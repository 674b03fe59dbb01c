"""Followed entries without the index: as the sources stood at a Git revision, or as other settings would give them."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from strata.core.followed.sources import Source, sources_of
from strata.core.model.entry import Entry, Record, Unreadable, key_of
from strata.core.model.errors import StrataError
from strata.core.storage.config import NAME, Config, load
from strata.core.storage.repository import Repository
from strata.core.storage.rows import File

if TYPE_CHECKING:
    from strata.core.followed.reading import Reading
    from strata.core.snapshot import Snapshot

_LINK = "120000"
# What no reader opens is written empty, so that pictures beside the documents cost nothing.
_TEXT = ("", ".md", ".mdc", ".mdx", ".markdown", ".txt", ".rst", ".adoc", ".asciidoc", ".yaml", ".yml", ".json")


def laid_over(
    root: Path,
    top: Path,
    config: Config,
    readings: Sequence[Reading],
    files: Iterable[File],
    exists: Callable[[str], bool],
) -> list[File]:
    """The store's files with the sources' entries and problems, as the index would hold them."""
    from strata.core.followed.overlay import Overlay

    files = list(files)
    named = [
        file for file in files if not isinstance(file, Record) and not file.path.startswith(("journal/", "inbox/"))
    ]
    holders = {key_of(file.id): "entry" for file in named}
    holders |= {key_of(file.id): "unreadable" for file in named if isinstance(file, Unreadable)}
    stored = [file for file in files if isinstance(file, Entry) and file.origin_set]
    overlay = Overlay(root, top, config, stored, holders.get, exists)
    overlay.add(readings)
    return [*(file for file in files if file.path not in overlay.hidden), *overlay.entries, *overlay.problems]


def with_followed(snapshot: Snapshot, commit: str, files: Iterable[File]) -> list[File]:
    """`files` are the store's own at `commit`. The result also has what that commit's `strata.toml` followed."""
    repository = snapshot.repository
    settings = repository.blobs([f"{commit}:{repository.prefix}{NAME}"])[0] if repository else None
    if not repository or not settings or b"follow" not in settings.lower():
        return list(files)
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(os.path.realpath(scratch), "project")
        root = top / repository.prefix
        root.mkdir(parents=True)
        (top / ".git").mkdir()
        (root / NAME).write_bytes(settings)
        try:
            config = load(root)
        except StrataError:
            return list(files)
        sources, problems = sources_of(config)
        tree = _Tree(repository, commit, top)
        readings = [tree.read(source, config) for source in sources]
        return [*laid_over(root, top, config, readings, files, tree.blobs.__contains__), *problems]


class _Tree:
    """As much of a commit as the readers ask for, written out under `top`."""

    def __init__(self, repository: Repository, commit: str, top: Path) -> None:
        self._repository, self._top = repository, top
        self._written: set[str] = set()
        self._links: set[str] = set()
        self.blobs: dict[str, str] = {}
        for line in filter(None, repository.run("ls-tree", "-r", "-z", "--full-tree", commit).split(b"\0")):
            about, _, path = os.fsdecode(line).partition("\t")
            mode, kind, blob = about.split()
            if kind == "blob" and not {"..", ".git", ""} & set(path.replace("\\", "/").lower().split("/")):
                self.blobs[path] = blob
                self._links.update([path] if mode == _LINK else ())

    def read(self, source: Source, config: Config) -> Reading:
        """A reader names what it looked for, such as an `@import`, so it is run until it has had all of that."""
        from strata.core.followed.reading import Reading, read

        self._write([source.path])
        while self._write((reading := read(self._top, source, config)).watched):
            pass
        return Reading.from_json(source, reading.to_json())

    def _write(self, wanted: Sequence[str]) -> bool:
        """Whether any of these files and folders was still missing."""
        exact = set(wanted)
        folders = tuple("" if path == "." else f"{path}/" for path in exact if path not in self.blobs)
        paths = [p for p in self.blobs if p not in self._written and (p in exact or p.startswith(folders))]
        from strata.core.readers.markup import SUFFIXES

        needed = [p for p in paths if p in exact or p in self._links or Path(p).suffix.lower() in (*_TEXT, *SUFFIXES)]
        contents = dict(
            zip(needed, self._repository.blobs([self.blobs[p] for p in needed]) if needed else (), strict=True)
        )
        for path in paths:
            self._write_file(path, contents.get(path, b""))
        self._written.update(paths)
        return bool(paths)

    def _write_file(self, path: str, data: bytes | None) -> None:
        file = self._top / path
        # A tree may hold a link and a folder of one name, and nothing must be written through the link.
        if data is None or os.path.lexists(file) or os.path.realpath(file) != str(file):
            return
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            if path in self._links:
                file.symlink_to(os.fsdecode(data))
            else:
                file.write_bytes(data)
        except (OSError, ValueError):
            return  # A name that this system cannot hold is missing from a checkout too.
