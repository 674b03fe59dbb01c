import os

import pytest

from strata import Store


@pytest.fixture
def store(repo):
    """Set-up reads nothing from the store's history, so it needs no first commit."""
    return Store.init(repo / "store", commit=False)


@pytest.fixture
def tree(repo):
    """`tree()` gives the bytes of every file and the names of the folders, outside Git's folder and the store."""

    def read():
        paths = (path for path in repo.rglob("*") if path.relative_to(repo).parts[0] not in (".git", "store"))
        return {path.relative_to(repo).as_posix(): path.read_bytes() if path.is_file() else None for path in paths}

    return read


@pytest.fixture
def save(repo):
    def write(name, content):
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        (repo / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return repo / name

    return write


@pytest.fixture
def link(repo):
    def make(name, target):
        (repo / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            os.symlink(target, repo / name)
        except OSError:
            pytest.skip("symbolic links are not available")

    return make
