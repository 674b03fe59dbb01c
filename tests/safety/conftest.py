import os
import shutil
from pathlib import Path

import pytest

from strata import Store
from tests.safety import verbs


class Project:
    """A copy of the furnished project, which is the working directory."""

    def __init__(self, top):
        self.top = top
        self.root = top / "store"
        self.store = Store(self.root, author="Tester")

    def keep(self):
        """Returns a function that puts the project back as it is now."""
        folders, files = self._walk(self.top)

        def restore():
            now_folders, now_files = self._walk(self.top)
            for path in (path for path, data in now_files.items() if files.get(path) != data):
                os.unlink(path)
            for folder in sorted(now_folders - folders, reverse=True):
                os.rmdir(folder)
            for folder in sorted(folders - now_folders):
                os.mkdir(folder)
            for path in (path for path, data in files.items() if now_files.get(path) != data):
                Path(path).write_bytes(files[path])

        return restore

    @staticmethod
    def _walk(top, without=()):
        folders, files = set(), {}
        for folder, below, names in os.walk(top):
            below[:] = [name for name in below if name not in without]
            folders.add(folder)
            for name in names:
                with open(os.path.join(folder, name), "rb") as file:
                    files[file.name] = file.read()
        return folders, files

    def files(self, folder=None):
        """What is on the disk, without Git's and Strata's own folders."""
        folder = folder or self.root
        found = self._walk(folder, (".git", ".strata"))[1].items()
        return {Path(path).relative_to(folder).as_posix(): data for path, data in found if not path.endswith(".tmp")}

    def seen(self):
        """What a reader sees, by path."""

        def everything(snapshot, view):
            found = (*view.entries(), *snapshot.index.unreadable(), *snapshot.index.records())
            return {**{each.path: each for each in found}, "strata.toml": snapshot.config.tables}

        return self.store._read(everything)

    def verb(self, name):
        """Prepares a row of the table, and returns the call."""
        row = {**verbs.VERBS, **verbs.ELSEWHERE}[name]
        if row.prepare:
            row.prepare(self.store)

        def call(**options):
            result = getattr(self.store, name)(*row.arguments, **row.options, **options)
            return result if isinstance(result, dict) else result.to_dict()

        return call


@pytest.fixture
def project(tmp_path, tmp_path_factory, monkeypatch):
    furnished = tmp_path_factory.getbasetemp() / "furnished"
    if not furnished.exists():
        monkeypatch.chdir(tmp_path_factory.mktemp("furnishing"))
        verbs.furnish()
        shutil.copytree(Path.cwd(), furnished, ignore=shutil.ignore_patterns(".strata"))
    top = shutil.copytree(furnished, tmp_path.resolve() / "project")
    monkeypatch.chdir(top)
    return Project(top)
