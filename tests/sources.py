"""Fixtures that write a project's documents and their Git history, for the readers and what uses them."""

import os
import subprocess
from textwrap import dedent

import pytest


@pytest.fixture
def source(tmp_path):
    """Writes files under a project folder, and returns that folder."""

    def source(files, folder="acme"):
        root = tmp_path / folder
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return root

    return source


@pytest.fixture
def dated_git():
    def dated_git(root, *arguments, day="2025-01-01"):
        who = {f"GIT_{role}_{key}": "a@example.org" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
        when = {f"GIT_{role}_DATE": f"{day}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")}
        env = {**os.environ, **who, **when, "GIT_CONFIG_GLOBAL": os.devnull}
        done = subprocess.run(["git", *arguments], cwd=root, env=env, check=True, capture_output=True, text=True)
        return done.stdout

    return dated_git


@pytest.fixture
def commit(source, dated_git):
    def commit(files, message, day):
        root = source(files)
        if not (root / ".git").exists():
            dated_git(root, "init", "-b", "main")
        dated_git(root, "add", "-A")
        dated_git(root, "commit", "-m", message, day=day)
        return root

    return commit
