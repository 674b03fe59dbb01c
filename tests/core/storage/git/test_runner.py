"""The runner and the history reader, on real repositories."""

import os
import subprocess
import time

import pytest

from strata import StrataError
from strata.core.checkout import checkout_around, project_around, relative_path
from strata.core.storage.repository import Repository

posix = pytest.mark.skipif(os.name != "posix", reason="needs links or shell hooks")


@pytest.fixture(params=["sha1", "sha256"])
def repository(request, tmp_path, git):
    top = tmp_path.resolve() / "checkout"
    git("init", "-q", f"--object-format={request.param}", top)
    for name, message in (("a b.txt", "First\n\nWith a body"), ("é.txt", "")):
        (top / name).write_text(f"{name}\n", "utf-8")
        git("add", ".", cwd=top)
        git("commit", "-q", "--allow-empty-message", "-m", message, cwd=top)
    git("commit", "-q", "--allow-empty", "-m", "Empty", cwd=top)
    git("mv", "a b.txt", "c.txt", cwd=top)
    git("commit", "-q", "-m", "Move", cwd=top)
    return Repository(top, top)


def test_history_gives_commits_with_their_files(repository):
    moved, empty, silent, first = repository.history.log(find_renames=True)
    assert [each.message.strip() for each in (moved, empty, silent, first)] == [
        "Move",
        "Empty",
        "",
        "First\n\nWith a body",
    ]
    assert (moved.files[0][:2], empty.files, silent.files[0].path) == (("c.txt", "a b.txt"), (), "é.txt")
    assert (first.parents, first.author, first.files[0].old) == ((), "Tester", None)
    assert repository.history.files("HEAD", "c.txt") == {"c.txt": first.files[0].new}
    assert repository.blobs([first.files[0].new, "HEAD:gone", "HEAD:two\nlines", "HEAD:é.txt"]) == [
        b"a b.txt\n",
        None,
        None,
        "é.txt\n".encode(),
    ]
    assert [file.path for file in repository.history.changed(first.id, empty.id)] == ["é.txt"]
    assert repository.history.log(paths=["nowhere"]) == []


def test_a_failure_is_told_in_gits_words_unless_its_status_is_expected(repository):
    with pytest.raises(StrataError, match=r"Git says: .*nowhere"):
        repository.run("log", "nowhere")
    with pytest.raises(StrataError, match=r"Git says: .*nowhere"):
        list(repository.lines("log", "nowhere"))
    assert repository.run("grep", "nowhere", ok=(0, 1)) == b""
    assert next(repository.lines("log", "--format=%s")) == b"Move\n"


def test_the_variables_of_another_checkouts_hook_are_not_inherited(repository, repo, monkeypatch):
    monkeypatch.setenv("GIT_DIR", str(repo / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo / ".git/index"))
    assert repository.text("ls-files") == "c.txt\né.txt"
    assert len(repository.history.log()) == 4


@posix
def test_a_read_runs_no_program_that_the_repository_names(repository, git):
    git("config", "core.fsmonitor", "touch ran; false", cwd=repository.top)
    repository.run("status")
    assert not (repository.top / "ran").exists()
    subprocess.run(["git", "status"], cwd=repository.top, capture_output=True, check=True)
    assert (repository.top / "ran").exists()


@posix
def test_a_hooks_background_job_is_not_waited_for(repository):
    hook = repository.folder / "hooks/post-commit"
    hook.write_text("#!/bin/sh\n(for n in $(seq 100); do [ -e go ] && break; sleep 0.1; done; touch done) &\n")
    hook.chmod(0o755)
    repository.change("commit", "--allow-empty", "-m", "Again")
    assert not (repository.top / "done").exists()
    (repository.top / "go").touch()
    while not (repository.top / "done").exists():
        time.sleep(0.02)


@posix
def test_paths_relative_to_the_checkout(repo, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(repo)
    (repo / "out").symlink_to(tmp_path)
    assert checkout_around(repo / "a/b") == project_around(repo / "a") == repo
    given = (tmp_path / "link/a/b.py", "new.py", "out/x", "../x", "a\0")
    assert [relative_path(repo, path) for path in given] == ["a/b.py", "new.py", None, None, None]
    monkeypatch.setenv("HOME", str(repo))
    assert (checkout_around(repo / "a"), project_around(repo / "a")) == (repo, None)
