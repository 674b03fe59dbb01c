"""Real stores in real repositories, under a fixed clock and identity, cut off from the user's own settings."""

import contextlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from strata import Store
from strata.cli import main

pytest_plugins = ["tests.site_fixtures", "tests.sources"]

NOW = "2026-06-01T12:00:00Z"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("STRATA_", "GIT_", "CLAUDE", "CURSOR_", "GEMINI_", "CODEX_", "XDG_")) or name in (
            "VISUAL",
            "EDITOR",
        ):
            monkeypatch.delenv(name)
    (home / ".gitconfig").write_text(
        "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n"
        "[core]\nfsync = none\n[gc]\nauto = 0\n"
    )
    settings = {"HOME": home, "USERPROFILE": home, "GIT_CONFIG_NOSYSTEM": 1, "TZ": "UTC", "COLUMNS": 120}
    settings["STRATA_DEBUG"] = 1  # So that a crash fails a test, and never passes for a refusal.
    for name, value in {**settings, "STRATA_CONFIG": home / "config.toml", "STRATA_NOW": NOW}.items():
        monkeypatch.setenv(name, str(value))


@pytest.fixture
def clock(monkeypatch):
    """`clock("2026-03-10T09:00:00Z")` sets the time of what follows."""
    return lambda now: monkeypatch.setenv("STRATA_NOW", now)


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """An empty repository, which is the working directory."""
    top = (tmp_path / "project").resolve()
    top.mkdir()
    monkeypatch.chdir(top)
    subprocess.run(["git", "init", "-q", "--template="], check=True)
    return top


@pytest.fixture
def store(repo):
    """An empty store at `repo / "store"`."""
    return Store.init(repo / "store")


@pytest.fixture
def git():
    """`git("log", cwd=...)` gives the output, and fails the test unless `check=False`."""

    def run(*arguments, cwd=None, check=True):
        done = subprocess.run(
            ["git", *map(str, arguments)], cwd=cwd, capture_output=True, encoding="utf-8", check=False
        )
        assert not check or done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    return run


@pytest.fixture
def write(store):
    """`write("finding/X.md", text)` saves a file as a person would. Text is dedented; bytes are as given."""

    def save(path, content):
        file = Path(store.root, path)
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else dedent(content).lstrip("\n").encode())
        return file

    return save


@pytest.fixture
def cli(monkeypatch):
    """`cli("brief", "x", stdin="...")` runs the real `main` in this process, and gives a `Ran`."""

    def run(*arguments, stdin=""):
        out, err = (io.TextIOWrapper(io.BytesIO(), encoding="utf-8", write_through=True) for _ in range(2))
        given = io.TextIOWrapper(io.BytesIO(stdin if isinstance(stdin, bytes) else stdin.encode()), encoding="utf-8")
        with monkeypatch.context() as patch, contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
            patch.setattr(sys, "stdin", given)
            status = main([str(argument) for argument in arguments])
        return Ran(status, *(stream.buffer.getvalue().decode().replace("\r\n", "\n") for stream in (out, err)))

    return run
