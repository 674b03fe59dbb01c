"""Every path that any tree has, indexed once. Commits share most of their paths, so each adds only a few."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection


class PathsSeen:
    """A folder ends in a slash, and so does its name."""

    def __init__(self) -> None:
        self.by_name: dict[str, list[str]] = defaultdict(list)
        # By the name without its extension or slash.
        self.by_stem: dict[str, list[str]] = defaultdict(list)
        # The files and folders directly in each folder.
        self.inside: dict[str, list[str]] = {"": []}
        self._files: list[str] = []
        self._known: set[str] = set()
        self._matching: dict[Callable[[str], object], tuple[int, list[str]]] = {}

    def add(self, paths: Collection[str]) -> None:
        new = [path for path in paths if path not in self._known]
        self._known.update(new)
        self._files += new
        for path in new:
            folder, slash, name = path.rpartition("/")
            self._enter(path, folder + slash, name, name.rpartition(".")[0] or name)

    def _enter(self, path: str, folder: str, name: str, stem: str) -> None:
        if folder not in self.inside:
            self.inside[folder] = []
            above, slash, own = folder[:-1].rpartition("/")
            self._enter(folder, above + slash, f"{own}/", own)
        self.inside[folder].append(path)
        self.by_name[name].append(path)
        self.by_stem[stem].append(path)

    def matching(self, test: Callable[[str], object]) -> list[str]:
        """The files that pass a test, which is put to each once."""
        done, found = self._matching.get(test, (0, []))
        found += filter(test, self._files[done:])
        self._matching[test] = len(self._files), found
        return found
