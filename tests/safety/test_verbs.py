"""What every writing verb owes: a dry run changes nothing, and an act is one commit of only its own paths."""

import inspect

import pytest

from strata import Store
from tests.safety.verbs import ELSEWHERE, VERBS, git, save


def test_every_writing_method_is_in_the_table():
    methods = inspect.getmembers(Store, inspect.isfunction)
    writing = {name for name, method in methods if name[0] != "_" and "dry_run" in inspect.signature(method).parameters}
    assert writing == {*VERBS, *ELSEWHERE}, "Add a row to tests/safety/verbs.py"


def changed(before, after):
    return {f"store/{path}" for path in {*before, *after} if before.get(path) != after.get(path)}


@pytest.mark.parametrize("name", VERBS)
def test_dry_run_no_commit_and_commit(project, name):
    call = project.verb(name)
    save("staged.txt", "The user's own work\n")
    git("add", "staged.txt")
    save("terms.py", "NET_DAYS = 30  # not staged\n")
    everything, old, restore = project.files(project.top), project.files(), project.keep()
    head, index = git("rev-parse", "HEAD").strip(), git("ls-files", "--stage")

    assert call(dry_run=True)["commit"] is None
    assert project.files(project.top) == everything
    assert git("ls-files", "--stage") == index

    assert call(commit=False)["commit"] is None
    assert project.files() != old
    assert git("rev-parse", "HEAD").strip() == head
    assert name == "resolve" or git("ls-files", "--stage") == index

    restore()
    result = call()
    commits = git(
        "log", "--format=%x00%H %(trailers:key=Strata-Act,valueonly)", "--name-only", "--no-renames", f"{head}.."
    ).split("\0")
    assert len(commits[1:]) == VERBS[name].commits
    if VERBS[name].commits:
        assert result["commit"] == commits[1].split()[0]
        assert all(len(commit.splitlines()[0].split()) == 2 for commit in commits[1:])
        assert {path for commit in commits[1:] for path in commit.split()[2:]} == changed(old, project.files())
        assert git("status", "--porcelain", "store", "staged.txt", "terms.py") == "A  staged.txt\n M terms.py\n"


@pytest.mark.parametrize("name", ELSEWHERE)
def test_the_others_leave_the_store_alone(project, name):
    call = project.verb(name)
    everything, old = project.files(project.top), project.files()
    call(dry_run=True)
    assert project.files(project.top) == everything
    call()
    assert project.files() == old
