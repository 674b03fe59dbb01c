"""Stage or commit some paths of a store, and leave the rest of the user's index alone."""

from __future__ import annotations

import os
import time
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from strata.core.model.errors import StrataError
from strata.core.storage.git.runner import literal, names_in
from strata.core.storage.repository import OWN_COMMIT, Repository
from strata.core.text.display import one_line

# Git matches every pathspec against every file, so past this many a commit is built in an index of its own.
_MANY_PATHS = 100
# An editor's `git status` holds the index for a moment.
_INDEX_SECONDS = 0.5
_UPDATE = ("update-index", "--add", "--remove", "-z", "--stdin")
# Settings that only `git commit` honours, or with which it is quick anyway.
_FOR_GIT_COMMIT = r"^(commit\.gpgsign$|core\.(fsmonitor|sparsecheckout)$|hook\.|maintenance\.)"


class Blob(NamedTuple):
    mode: str
    id: str


def ignored_among(repository: Repository, paths: Sequence[str]) -> list[str]:
    """Those paths of the store that `git add` would refuse. A tracked file is never ignored."""
    start = f"./{repository.prefix}"
    listed = _listed([start + path for path in paths])
    found = repository.run("check-ignore", "-z", "--stdin", "--no-index", given=listed, ok=(0, 1)) if paths else b""
    if not found:
        return []
    # Left to look in the index itself, `check-ignore` goes through all of it for each path.
    tracked = {f"./{name}" for name in names_in(repository.run("ls-files", "-z", "--", literal(repository.prefix)))}
    return [name.removeprefix(start) for name in names_in(found) if name not in tracked]


def ignoring_rule(repository: Repository, path: str) -> str:
    """The rule by which Git ignores a path of the store, with its file and line."""
    asked = _listed([f"./{repository.prefix}{path}"])
    found = names_in(repository.run("check-ignore", "-z", "--stdin", "--verbose", given=asked, ok=(0, 1)))
    return one_line(f"`{found[2]}` in {found[0]}:{found[1]}", 200) if len(found) == 4 else "a rule in .gitignore"


def stage(repository: Repository, paths: Sequence[str]) -> None:
    """All of the paths, or none."""
    _refuse_ignored(repository, paths)
    _await_index(repository)
    repository.change(*_UPDATE, given=_listed([repository.prefix + path for path in paths]))


def commit(repository: Repository, paths: Sequence[str], message: str, *, signoff: bool, hooked: bool) -> str | None:
    """Commits all of these paths and no others. Returns None if they hold nothing new.

    `hooked` says that the repository has hooks, which may change files or stage them.
    """
    _refuse_during_operation(repository)
    _refuse_ignored(repository, paths)
    _await_index(repository)
    full = [repository.prefix + path for path in paths]
    attempt = _commit_many if len(full) > _MANY_PATHS else _commit_few
    if not hooked:
        if not signoff and attempt is _commit_few and (made := _commit_index(repository, full, message)):
            return made
        return attempt(repository, full, message, signoff)
    before, written = repository.sure_head(), _contents(repository, full)
    try:
        made = attempt(repository, full, message, signoff)
    except StrataError:
        if _contents(repository, full) == written:
            raise
        # A formatter refuses the commit whose files it has just rewritten, and passes the next.
        made = attempt(repository, full, message, signoff)
    if made:
        with suppress(StrataError):
            _match_index(repository, before, full)
    return made


def stage_blobs(repository: Repository, blobs: Mapping[str, Blob | None], env: Mapping[str, str] | None = None) -> None:
    """Stages files that Git has already, whatever the work tree holds. Paths start at the top; None removes one."""
    gone = Blob("0", "0" * max(len(blob.id) for blob in blobs.values() if blob))
    rows = _listed([f"{' '.join(blob or gone)}\t{path}" for path, blob in blobs.items()])
    repository.change("update-index", "-z", "--index-info", given=rows, env=env)


def commit_blobs(repository: Repository, blobs: Mapping[str, Blob | None], message: str, *, signoff: bool) -> str:
    """Commits what `stage_blobs` would stage, and nothing else."""
    import tempfile

    _refuse_during_operation(repository)
    _refuse_held_index(repository)
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        repository.change("read-tree", "HEAD", env=env)
        stage_blobs(repository, blobs, env)
        _git_commit(repository, message, signoff, env=env)
    stage_blobs(repository, blobs)
    return repository.head() or ""


def _listed(paths: Collection[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _refuse_during_operation(repository: Repository) -> None:
    if operation := repository.operation():
        raise StrataError("git-operation", f"A {operation} is under way: add the files to it, or finish it first.")


def _refuse_ignored(repository: Repository, paths: Sequence[str]) -> None:
    present = [path for path in paths if os.path.lexists(repository.top / (repository.prefix + path))]
    if ignored := ignored_among(repository, present):
        rule = ignoring_rule(repository, ignored[0])
        raise StrataError("git-ignored", f"Git ignores {one_line(repository.prefix + ignored[0])}, by {rule}.")


def _await_index(repository: Repository) -> None:
    deadline = time.monotonic() + _INDEX_SECONDS
    while (
        not repository.hook_index and os.path.exists(repository.folder / "index.lock") and time.monotonic() < deadline
    ):
        time.sleep(0.02)


def _refuse_held_index(repository: Repository) -> None:
    if os.path.exists(repository.folder / "index.lock"):
        raise StrataError("git", f"Another Git process holds {repository.folder / 'index.lock'}.")


def _contents(repository: Repository, paths: Sequence[str]) -> list[bytes | None]:
    """What each file holds, to tell whether a hook changed it."""
    found: list[bytes | None] = []
    for path in paths:
        try:
            found.append((repository.top / path).read_bytes())
        except OSError:
            found.append(None)
    return found


def _git_commit(
    repository: Repository, message: str, signoff: bool, *more: str, env: Mapping[str, str] | None = None
) -> None:
    options = ("--quiet", "--cleanup=verbatim", "--file=-", *(("--signoff",) if signoff else ()))
    given = message.encode("utf-8", "replace")
    repository.change("commit", *options, *more, given=given, env={**(env or {}), OWN_COMMIT: "1"})


def _commit_index(repository: Repository, paths: list[str], message: str) -> str | None:
    """The usual case, without the two looks at every tracked file that `git commit --only` takes.

    None leaves it to `git commit`: a setting asks for more, something else is staged, or a step failed.
    """
    try:
        head = repository.sure_head()
        settings = repository.run("config", "--get-regexp", _FOR_GIT_COMMIT, ok=(0, 1))
        # Every read sets `core.fsmonitor` to nothing.
        if not head or repository.hook_index or settings.split() != [b"core.fsmonitor"]:
            return None
        repository.change(*_UPDATE, given=_listed(paths))
        tree = repository.run("write-tree").decode().strip()
        changed = names_in(
            repository.run("diff-tree", "-r", "-z", "--name-only", "--ignore-submodules=none", head, tree)
        )
        if sorted(changed) != sorted(paths):
            return None
        made = (
            repository.run("commit-tree", "-p", head, tree, given=message.encode("utf-8", "replace")).decode().strip()
        )
        repository.change("update-ref", "-m", f"commit: {message.splitlines()[0]}", "HEAD", made, head)
    except StrataError:
        return None
    with suppress(StrataError):
        repository.change("gc", "--auto", "--quiet")
    return made


def _commit_few(repository: Repository, paths: list[str], message: str, signoff: bool) -> str | None:
    present = [path for path in paths if os.path.lexists(repository.top / path)]
    absent = [literal(path) for path in paths if path not in present]
    removed = []
    if absent and repository.sure_head():
        removed = names_in(repository.run("ls-tree", "-z", "--name-only", "HEAD", "--", *absent))
    specs = [literal(path) for path in (*present, *removed)]
    if not specs:
        return None
    try:
        if present:
            # Nothing here is ignored, but Git refuses even a tracked file inside an ignored folder.
            repository.change("add", "--force", "--", *map(literal, present))
        _git_commit(repository, message, signoff, "--only", "--", *specs)
    except StrataError:
        if repository.text("status", "--porcelain", "--untracked-files=all", "--ignored", "--", *specs) == "":
            return None
        # Left staged, the files would slip into the user's next commit.
        with suppress(StrataError):
            repository.change("reset", "--quiet", "--", *specs)
        raise
    return repository.head()


def _commit_many(repository: Repository, paths: list[str], message: str, signoff: bool) -> str | None:
    import tempfile

    _refuse_held_index(repository)
    with tempfile.TemporaryDirectory() as scratch:
        env = {"GIT_INDEX_FILE": os.path.join(scratch, "index")}
        head = repository.sure_head()
        repository.change("read-tree", head or "--empty", env=env)
        repository.change(*_UPDATE, given=_listed(paths), env=env)
        is_new = not head or repository.run("diff-index", "--cached", "--name-only", head, env=env)
        if is_new:
            _git_commit(repository, message, signoff, env=env)
    # Also if nothing is new: a crash just after the commit leaves the user's index with its reverse staged.
    repository.change(*_UPDATE, given=_listed(paths))
    return repository.head() if is_new else None


def _match_index(repository: Repository, before: str | None, paths: Sequence[str]) -> None:
    """What a hook stages reaches the commit but not the user's index, which then has the reverse staged."""

    def staged_since(commit: str) -> set[str]:
        return set(names_in(repository.run("diff-index", "--cached", "--name-only", "-z", commit, "--")))

    differing = staged_since("HEAD")
    users_own = (staged_since(before) if before and differing else differing) - set(paths)
    if stale := differing - users_own:
        listed = _listed([literal(path) for path in stale])
        repository.change("reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul", given=listed)
