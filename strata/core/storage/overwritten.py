"""Buried entries whose files were written afresh. The burial has left such a file, so it is looked up in Git.

Only a live file with no `claim-hash` is suspected, since every act writes that key. Git is asked once for each save.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from strata.core.model.entry import DEAD_STATUSES, Entry
from strata.core.model.errors import StrataError
from strata.core.rules.repeats import say_the_same
from strata.core.storage.files import STATE, state_folder
from strata.core.storage.git.runner import OFFLINE, literal, names_in
from strata.core.storage.index import Index
from strata.core.storage.repository import Repository

_CACHE = "overwritten.json"
_SUSPECTS = "SELECT holder, path, digest FROM links JOIN files USING (n) WHERE link = 'unhashed'"
# With more files than this, Git is given the whole store.
_MOST_PATHS = 50


class Overwritten:
    """Outside a repository, and where Git fails or its history is cut short, it finds nothing."""

    def __init__(self, root: Path, repository: Repository | None, index: Index) -> None:
        self._root, self._repository, self._index = root, repository, index

    def buried(self, entry: Entry) -> Entry | None:
        """The buried version of an entry, if its file was written over with the same claim."""
        if entry.claim_hash or entry.mount or entry.followed or entry.status in DEAD_STATUSES:
            return None
        data = self.data(entry)
        old = _read(entry.path, data) if data else None
        return old if old and say_the_same(entry, old) else None

    def data(self, entry: Entry) -> bytes | None:
        """The file as an act last left it, if that was buried."""
        return self._burials.get(entry.key)

    def suspects(self) -> list[str]:
        return sorted(self._burials)

    @cached_property
    def _burials(self) -> dict[str, bytes]:
        rows = self._index.db.execute(_SUSPECTS).fetchall() if self._repository else []
        if not rows or not self._repository:
            return {}
        stamps = {path: f"{digest} {self._stamp(path)}" for _, path, digest in rows}
        cached = self._load()
        blobs = {path: blob for path, (stamp, blob) in cached.items() if stamps.get(path) == stamp}
        try:
            if unknown := sorted(stamps.keys() - blobs.keys()):
                blobs |= _buried_blobs(self._repository, unknown)
                self._save({path: (stamps[path], blob) for path, blob in blobs.items()})
            found = {key: blobs[path] for key, path, _ in rows if blobs[path]}
            contents = self._repository.blobs(list(found.values()), OFFLINE)
        except StrataError:
            return {}
        return {key: data for key, data in zip(found, contents, strict=True) if data}

    def _stamp(self, path: str) -> str:
        """It differs after a save or a checkout, also of the very same bytes, and in a copy of the store."""
        with suppress(OSError):
            status = os.stat(f"{self._root}/{path}")
            return f"{status.st_ino} {status.st_ctime_ns} {status.st_mtime_ns}"
        return ""

    def _load(self) -> dict[str, tuple[str, str]]:
        file = self._root / STATE / _CACHE
        with suppress(OSError, ValueError, TypeError, AttributeError, RecursionError):
            cached = json.loads(file.read_bytes()) if file.is_file() else {}
            return {path: (stamp, blob) for path, (stamp, blob) in cached.items() if isinstance(blob, str)}
        return {}

    def _save(self, cached: Mapping[str, tuple[str, str]]) -> None:
        # A reader that meets half of it asks Git.
        with suppress(OSError):
            (state_folder(self._root) / _CACHE).write_text(json.dumps(cached), "ascii")


def _read(path: str, data: bytes) -> Entry | None:
    from strata.core.format.reader import read_file

    found = read_file(path, data)
    return found if isinstance(found, Entry) else None


def _buried_blobs(repository: Repository, paths: Sequence[str]) -> dict[str, str]:
    """For each path, the blob of the last version that an act wrote, if that is buried; else an empty text."""
    versions = _committed_versions(repository, paths)
    found = dict.fromkeys(paths, "")
    settled: set[str] = set()
    for (path, blob), data in zip(versions, repository.blobs([blob for _, blob in versions], OFFLINE), strict=True):
        if data and path not in settled and (old := _read(path, data)) and old.claim_hash:
            settled.add(path)
            found[path] = blob if old.status in DEAD_STATUSES else ""
    return found


def _committed_versions(repository: Repository, paths: Sequence[str]) -> list[tuple[str, str]]:
    """The path and blob of each committed version, newest first."""
    specs = [repository.prefix + path for path in paths] if len(paths) <= _MOST_PATHS else [repository.prefix]
    # With its settings among the paths, the walk ends where the store began.
    specs.append(f"{repository.prefix}strata.toml")
    shape = ("--format=", "--raw", "-z", "--no-abbrev", "--no-renames", "--remove-empty", "--ignore-missing")
    fields = names_in(repository.run("log", *shape, "HEAD", "--", *map(literal, specs), env=OFFLINE))
    wanted = {repository.prefix + path: path for path in paths}
    changes = ((name, about.split()[3]) for about, name in zip(fields[::2], fields[1::2], strict=True))
    return [(wanted[name], blob) for name, blob in changes if name in wanted and blob.strip("0")]
