"""List the repository's other branches and work trees, and read the store's files that each has changed."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from strata.core.model.errors import FormatError, StrataError
from strata.core.storage.files import is_confined, read_bytes
from strata.core.storage.git.runner import OFFLINE, literal, names_in
from strata.core.storage.repository import Repository
from strata.features.branches.stamps import other_worktrees

_MOST_BRANCHES = 100


class Other(NamedTuple):
    """A branch, or a work tree that is on none. `store` is the store's folder where it is checked out, if it is."""

    name: str
    tip: str
    store: Path | None = None


def worktrees_of(repository: Repository, tips: dict[str, str]) -> list[Other]:
    """One that is on no branch is named after its folder."""
    found = []
    for folder, top in other_worktrees(repository).items():
        there = Repository(Path(top), Path(top, repository.prefix))
        if os.path.realpath(there.folder) != os.path.realpath(folder):
            continue  # It was deleted or moved, and something else may be in its place.
        branch = there.branch()
        if tip := tips.get(branch or "") or there.head():
            found.append(Other(branch or there.top.name, tip, there.top / there.prefix))
    return found


def others_of(repository: Repository, since: float) -> list[Other]:
    """Every other work tree, then the other local branches with a commit since that time, newest first."""
    form = "--format=%(objectname) %(committerdate:unix) %(refname:strip=2)"
    output = repository.run("for-each-ref", "--sort=-committerdate", form, "refs/heads").decode(errors="replace")
    heads = [line.split(" ", 2) for line in output.splitlines()]
    checked_out = worktrees_of(repository, {name: tip for tip, _, name in heads})
    taken = {repository.branch(), *(other.name for other in checked_out)}
    recent = [Other(name, tip) for tip, time, name in heads if name not in taken and float(time or 0) >= since]
    return [*checked_out, *recent[:_MOST_BRANCHES]]


def fork_points(repository: Repository, tips: Iterable[str]) -> dict[str, frozenset[str]]:
    """For each tip that HEAD has not merged, the commits of HEAD's history that its own commits start from."""
    asked = "".join(f"{line}\n" for line in ("^HEAD", *tips)).encode()
    output = repository.run("rev-list", "--parents", "--topo-order", "--reverse", "--stdin", given=asked, env=OFFLINE)
    starts: dict[str, frozenset[str]] = {}
    for commit, *parents in map(str.split, output.decode().splitlines()):
        starts[commit] = frozenset().union(*(starts.get(parent, (parent,)) for parent in parents))
    return starts


def committed_paths(repository: Repository, tip: str) -> list[str]:
    """The store's paths that a branch has changed since it left this one."""
    options = ("--name-only", "-z", "--no-renames", "--no-ext-diff")
    output = repository.run("diff", *options, f"HEAD...{tip}", "--", literal(repository.prefix), env=OFFLINE)
    return [name.removeprefix(repository.prefix) for name in names_in(output)]


def uncommitted_paths(other: Other) -> list[str]:
    there = Repository.around(other.store) if other.store else None
    if there is None:
        return []
    options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames")
    output = there.run("status", *options, "--", literal(there.prefix), env=OFFLINE)
    return [line[3:].removeprefix(there.prefix) for line in names_in(output)]


def files_of(repository: Repository, other: Other, paths: Collection[str]) -> dict[str, bytes | None]:
    """As the work tree has them if there is one, else as committed. None is no file."""
    if other.store is None:
        names = [f"{other.tip}:{repository.prefix}{path}" for path in paths]
        return dict(zip(paths, repository.blobs(names, env=OFFLINE), strict=True))
    found: dict[str, bytes | None] = {}
    for path in paths:
        with suppress(FormatError):
            found[path] = read_bytes(other.store, path) if is_confined(other.store, path) else None
    return found


def changed_paths(repository: Repository, other: Other, *, is_merged: bool) -> list[str]:
    """What Git cannot tell, such as a fork point that a shallow clone lacks, counts as no change."""
    paths: set[str] = set()
    with suppress(StrataError):
        paths.update(() if is_merged else committed_paths(repository, other.tip))
    with suppress(StrataError):
        paths.update(uncommitted_paths(other))
    return sorted(paths)
