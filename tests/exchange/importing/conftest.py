import os
import subprocess
from textwrap import dedent

import pytest


@pytest.fixture
def write(tmp_path):
    """Writes files under a project folder, and returns that folder."""

    def write(files, folder="acme"):
        root = tmp_path / folder
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
        return root

    return write


@pytest.fixture
def git():
    def git(root, *arguments, day="2025-01-01"):
        who = {f"GIT_{role}_{key}": "a@example.org" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")}
        when = {f"GIT_{role}_DATE": f"{day}T12:00:00Z" for role in ("AUTHOR", "COMMITTER")}
        env = {**os.environ, **who, **when, "GIT_CONFIG_GLOBAL": os.devnull}
        done = subprocess.run(["git", *arguments], cwd=root, env=env, check=True, capture_output=True, text=True)
        return done.stdout

    return git


@pytest.fixture
def commit(write, git):
    def commit(files, message, day):
        root = write(files)
        if not (root / ".git").exists():
            git(root, "init", "-b", "main")
        git(root, "add", "-A")
        git(root, "commit", "-m", message, day=day)
        return root

    return commit
