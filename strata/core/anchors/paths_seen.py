"""Every path that any tree has, indexed once. Commits share most of their paths, so each adds only a few."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence


class PathsSeen:
    """A folder ends in a slash, and so does its name."""

    def __init__(self) -> None:
        self._by_name: dict[str, list[str]] = defaultdict(list)
        # By the name without its extension or slash.
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        # The files and folders directly in each folder.
        self._inside: dict[str, list[str]] = {"": []}
        self._files: list[str] = []
        self._known: set[str] = set()
        self._entered = 0
        self._matching: dict[Callable[[str], object], tuple[int, list[str]]] = {}

    def add(self, paths: Collection[str]) -> None:
        new = [path for path in paths if path not in self._known]
        self._known.update(new)
        self._files += new

    def named(self, name: str) -> Sequence[str]:
        self._enter_new()
        return self._by_name.get(name, ())

    def with_stem(self, stem: str) -> Sequence[str]:
        self._enter_new()
        return self._by_stem.get(stem, ())

    def inside(self, folder: str) -> Sequence[str]:
        self._enter_new()
        return self._inside.get(folder, ())

    def _enter_new(self) -> None:
        for path in self._files[self._entered :]:
            folder, slash, name = path.rpartition("/")
            self._enter(path, folder + slash, name, name.rpartition(".")[0] or name)
        self._entered = len(self._files)

    def _enter(self, path: str, folder: str, name: str, stem: str) -> None:
        if folder not in self._inside:
            self._inside[folder] = []
            above, slash, own = folder[:-1].rpartition("/")
            self._enter(folder, above + slash, f"{own}/", own)
        self._inside[folder].append(path)
        self._by_name[name].append(path)
        self._by_stem[stem].append(path)

    def matching(self, test: Callable[[str], object]) -> list[str]:
        """The files that pass a test, which is put to each once. No Markdown file does: a store has thousands."""
        done, found = self._matching.get(test, (0, []))
        found += (path for path in self._files[done:] if not path.endswith(".md") and test(path))
        self._matching[test] = len(self._files), found
        return found
