"""The files of a repository, in the working tree or at a commit, behind one interface."""

from __future__ import annotations

import math
import os
import re
import stat
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, TypeVar

from strata.core.anchors import roles
from strata.core.anchors.git import MAX_BYTES, Git
from strata.core.anchors.model import Held, Outcome
from strata.core.anchors.paths_seen import PathsSeen
from strata.core.anchors.scanning import Scanner
from strata.core.anchors.source import Source
from strata.core.storage.repository import Repository

Result = TypeVar("Result")
# In place of an object ID: a symbolic link or a submodule, which exists but is never read or entered.
OPAQUE = "opaque"
# Begins the ID of a file's uncommitted content, which only the disk has.
_ON_DISK = "disk:"
_MAX_LOCK_BYTES = 16 << 20
_MANY_FILES = 300
_MAX_KEPT_CHARACTERS = 16_000_000


class Unavailable(Exception):
    """Git cannot list the files, so nothing can be said about them."""


class Code:
    """A repository's trees. They share what is read, so a file that two of them have is searched once."""

    def __init__(self, repository: Repository) -> None:
        self.git = Git(repository)
        self.scanner = Scanner()
        self.paths = PathsSeen()
        self.deadline = math.inf
        self.working = WorkTree(self)
        self.revision = lru_cache(maxsize=8)(self._revision)
        self._sources: dict[tuple[str, str], Source | None] = {}
        self._kept_characters = 0
        self.folder = lru_cache(maxsize=4000)(self._folder)
        self.parsed: dict[tuple[Any, ...], Any] = {}

    def is_late(self) -> bool:
        return time.monotonic() > self.deadline

    def close(self) -> None:
        self.git.close()

    def _revision(self, commit: str) -> Revision:
        return Revision(self, commit)

    def source(self, path: str, content: str) -> Source | None:
        """Those last used are kept, up to a total size."""
        key = (path, content)
        if key in self._sources:
            found = self._sources.pop(key)
        elif found := self._source(path, content):
            self._kept_characters += len(found.text)
        while self._kept_characters > _MAX_KEPT_CHARACTERS and self._sources:
            oldest = self._sources.pop(next(iter(self._sources)))
            self._kept_characters -= len(oldest.text) if oldest else 0
        self._sources[key] = found
        return found

    def _source(self, path: str, content: str) -> Source | None:
        limit = _MAX_LOCK_BYTES if roles.is_lock(path) else MAX_BYTES
        on_disk = content.startswith(_ON_DISK)
        data = self.working.read(path, limit) if on_disk else self.git.read(content, limit)
        if data is None or b"\0" in data[:8000]:
            return None
        return Source(path, data.decode("utf-8-sig", "replace").replace("\r\n", "\n"))

    def _folder(self, prefix: str, name: str, id_length: int) -> tuple[dict[str, str], list[tuple[str, str]]]:
        """The files and the folders of a tree object. Commits share most folders, so few are read for each."""
        data = self.git.read(name, _MAX_LOCK_BYTES)
        if data is None:
            raise Unavailable
        files, folders = {}, []
        for mode, raw, content in re.findall(rb"(?s)(\d+) ([^\0]+)\0(.{%d})" % id_length, data):
            path = sys.intern(prefix + os.fsdecode(raw))
            if mode == b"40000":
                folders.append((f"{path}/", content.hex()))
            else:
                files[path] = sys.intern(content.hex()) if mode.startswith(b"100") else OPAQUE
        return files, folders


class Tree(ABC):
    def __init__(self, code: Code) -> None:
        self.code = code
        self._kept: dict[Callable[..., Any], Any] = {}
        self._scanned = [0, 0]
        self._containing: dict[tuple[tuple[str, ...], bool], list[str]] = {}
        self._outcomes: dict[tuple[object, ...], Outcome] = {}

    @cached_property
    def files(self) -> dict[str, str]:
        """Each path, and an ID of its content. Raises `Unavailable`."""
        return self._list()

    @abstractmethod
    def _list(self) -> dict[str, str]: ...

    def exists(self, path: str) -> bool:
        return path in self.files

    def ignores(self, path: str) -> bool:
        """By today's rules, which are the only ones that Git can apply."""
        return self.code.git.ignores(path)

    def source(self, path: str) -> Source | None:
        """None for a file that is missing, huge, binary or a link."""
        content = self.files.get(path, OPAQUE)
        return None if content == OPAQUE else self.code.source(path, content)

    def parsed(self, path: str, parse: Callable[[Source], Result]) -> Result | None:
        """What `parse` makes of a file. It is called once for each content."""
        key = (parse, path, self._content(path))
        if key not in self.code.parsed:
            source = self.source(path)
            self.code.parsed[key] = parse(source) if source else None
        result: Result | None = self.code.parsed[key]
        return result

    def _content(self, path: str) -> str | None:
        return self.files.get(path)

    def kept(self, compute: Callable[[Tree], Result]) -> Result:
        """What `compute` makes of the whole tree. It is called once."""
        if compute not in self._kept:
            self._kept[compute] = compute(self)
        result: Result = self._kept[compute]
        return result

    def checked(self, check: Callable[[Held, Tree, str], Outcome], held: Held, folder: str) -> Outcome:
        """Many statements name the same thing, and it is checked once."""
        key = (held.anchor, held.witnesses, folder)
        if key not in self._outcomes:
            self._outcomes[key] = check(held, self, folder)
        return self._outcomes[key]

    @cached_property
    def _paths(self) -> PathsSeen:
        self.code.paths.add(self.files)
        return self.code.paths

    def named(self, name: str) -> list[str]:
        """The files with this base name; or the folders, if it ends in a slash."""
        return sorted(filter(self.has, self._paths.named(name)))

    def with_stem(self, stem: str) -> list[str]:
        """The folders with this name, and the files that have it before their extension."""
        return sorted(filter(self.has, self._paths.with_stem(stem)))

    def where(self, test: Callable[[str], object]) -> list[str]:
        """The files other than Markdown whose paths pass a test, those nearest the top first."""
        found = filter(self.files.__contains__, self._paths.matching(test))
        return sorted(found, key=lambda path: (path.count("/"), path.startswith("."), path))

    def has(self, path: str) -> bool:
        """Whether Git lists this file, or any file in this folder."""
        return any(self.below(path)) if path.endswith("/") else path in self.files

    def below(self, folder: str) -> Iterator[str]:
        for path in self._paths.inside(folder):
            if path.endswith("/"):
                yield from self.below(path)
            elif path in self.files:
                yield path

    @cached_property
    def _code_files(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        """Paths by their content: those that can declare a name, and the test cases and samples that only use one."""
        groups: tuple[dict[str, list[str]], dict[str, list[str]]] = ({}, {})
        for path in self._paths.matching(roles.is_code):
            if (content := self.files.get(path, OPAQUE)) != OPAQUE:
                groups[roles.only_uses(path)].setdefault(content, []).append(path)
        return groups

    def containing(self, tokens: Iterable[str], *, everywhere: bool = False) -> list[str]:
        """The files that may have all these tokens, the product's first. `everywhere` adds test cases and samples."""
        key = (tuple(tokens), everywhere)
        if key not in self._containing:
            self._containing[key] = self._search(*key)
        return self._containing[key]

    def _search(self, tokens: tuple[str, ...], everywhere: bool) -> list[str]:
        scanner = self.code.scanner
        since = scanner.want(tokens)
        paths: list[str] = []
        for number, group in enumerate(self._code_files[: 1 + everywhere]):
            if self._scanned[number] < since:
                scanner.scan(self._contents({each: group[each][0] for each in scanner.unseen(group, since)}))
                self._scanned[number] = since
            paths += sorted(chain.from_iterable(filter(None, map(group.get, scanner.having(tokens)))))
        return sorted(paths, key=roles.is_test)

    def _contents(self, contents: dict[str, str]) -> Iterable[tuple[str, bytes | None]]:
        yield from self.code.git.read_many(each for each in contents if not each.startswith(_ON_DISK))
        for each in contents:
            if each.startswith(_ON_DISK):
                yield each, self.code.working.read(each.removeprefix(_ON_DISK))


class Revision(Tree):
    def __init__(self, code: Code, commit: str) -> None:
        super().__init__(code)
        self.commit = commit

    def _list(self) -> dict[str, str]:
        files: dict[str, str] = {}
        waiting = [("", f"{self.commit}^{{tree}}")]
        while waiting:
            own, folders = self.code.folder(*waiting.pop(), len(self.commit) // 2)
            files |= own
            waiting += folders
        return files


class Excerpt(Tree):
    """A few files of another tree, for questions about those alone."""

    def __init__(self, code: Code, files: dict[str, str]) -> None:
        super().__init__(code)
        self._files = files

    def _list(self) -> dict[str, str]:
        return self._files

    def ignores(self, path: str) -> bool:
        return False

    def containing(self, tokens: Iterable[str], *, everywhere: bool = False) -> list[str]:
        """One file is quicker read than searched."""
        if len(self._files) > 1:
            return super().containing(tokens, everywhere=everywhere)
        return [path for path in self._files if roles.is_code(path) and (everywhere or not roles.only_uses(path))]


class WorkTree(Tree):
    """Tracked files, and new ones that are not ignored. A single file is read without asking Git for the list."""

    def __init__(self, code: Code) -> None:
        super().__init__(code)
        self._top = f"{code.git.repository.top}{os.sep}"
        self._plain_folders: dict[str, bool] = {"": True}

    def _list(self) -> dict[str, str]:
        listed = self.code.git.fields("ls-files", "-z", "-t", "--stage", "--modified", "--others", "--exclude-standard")
        if listed is None:
            raise Unavailable
        files: dict[str, str] = {}
        changed = []
        for item in listed:
            if item[0] == "?":
                changed.append(item[2:].rstrip("/"))
                continue
            head, _, path = item.partition("\t")
            tag, mode, content, _ = head.split(" ")
            files[path] = content if mode.startswith("100") else OPAQUE
            if tag in "CM":
                changed.append(path)
        for path in changed:
            status = self._status(path)
            if status is None or (stat.S_ISDIR(status.st_mode) and files.get(path, OPAQUE) != OPAQUE):
                files.pop(path, None)
            else:
                files[path] = _ON_DISK + path if stat.S_ISREG(status.st_mode) else OPAQUE
        return files

    def _status(self, path: str) -> os.stat_result | None:
        """None also for a path that would lead out of the repository."""
        try:
            return os.lstat(self._top + path) if self._is_plain(roles.folder_of(path)) else None
        except (OSError, ValueError):
            return None

    def _is_plain(self, folder: str) -> bool:
        if folder not in self._plain_folders:
            name = roles.base_name(folder)
            self._plain_folders[folder] = (
                name not in ("", "..", ".git")
                and "\\" not in name
                and self._is_plain(roles.folder_of(folder))
                and not os.path.islink(self._top + folder)
            )
        return self._plain_folders[folder]

    def exists(self, path: str) -> bool:
        return self._status(path) is not None or path in self.files

    def read(self, path: str, limit: int = MAX_BYTES) -> bytes | None:
        status = self._status(path)
        if status is None or not stat.S_ISREG(status.st_mode) or status.st_size > limit:
            return None
        try:
            with open(self._top + path, "rb", buffering=0) as file:
                return file.read(status.st_size)
        except OSError:
            return None

    def excerpt(self, paths: Iterable[str]) -> Excerpt:
        present = {path: status for path in paths if (status := self._status(path))}
        files = {path: _ON_DISK + path if stat.S_ISREG(each.st_mode) else OPAQUE for path, each in present.items()}
        return Excerpt(self.code, files)

    def _content(self, path: str) -> str | None:
        # A sparse checkout has files that are not on the disk.
        return _ON_DISK + path if self._status(path) else self.files.get(path)

    def source(self, path: str) -> Source | None:
        content = self._content(path) or OPAQUE
        return None if content == OPAQUE else self.code.source(path, content)

    def _contents(self, contents: dict[str, str]) -> Iterable[tuple[str, bytes | None]]:
        likely = self._grep()
        for content, path in contents.items():
            if likely is not None and path not in likely:
                yield content, None
                continue
            data = self.read(path)
            yield content, self.code.git.read(content) if data is None and not self._status(path) else data

    def _grep(self) -> set[str] | None:
        """For a few words, Git finds the files much faster than they can all be read here."""
        words = self.code.scanner.few_words()
        if words is None or len(self.files) < _MANY_FILES:
            return None
        patterns = [part for word in words for part in ("-e", word)]
        found = self.code.git.fields("grep", "-lzIwF", *patterns)
        new = (path for path, content in self.files.items() if content.startswith(_ON_DISK))
        return None if found is None else {*found, *new}
