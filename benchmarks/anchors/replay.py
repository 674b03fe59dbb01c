"""Replay one commit as if its authors had forgotten the rule file, and see what Strata makes of each line."""

from __future__ import annotations

import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from strata import Store
from strata.core.model.entry import Entry
from strata.core.rules.doubts.code import what_changed
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot

SETTINGS = 'format = 1\n[[follow]]\npath = "{}"\nas = "agents"\nsince = "2020-01-01T00:00:00Z"\n'
IDENTITY = {f"GIT_{who}_{what}": "replay" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}


class Finding(NamedTuple):
    """What was said of the entry that covers `lines`. `at` is the line that it pointed to."""

    lines: range
    at: int
    why: str


class Replay(NamedTuple):
    """`before` was in doubt at the parent already; `doubted` and `touched` are the commit's doing."""

    text: list[str]
    entries: list[range]
    before: list[Finding]
    doubted: list[Finding]
    touched: list[Finding]
    # The lines of the file that its authors changed in the commit.
    changed: set[int]


def git(folder: Path, *arguments: str) -> str:
    environment = {**os.environ, **IDENTITY, "GIT_NO_LAZY_FETCH": "1"}
    done = subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, check=True)
    return done.stdout.decode(errors="replace")


def changed_lines(clone: Path, commit: str, doc: str) -> set[int]:
    """By their numbers at the parent."""
    lines: set[int] = set()
    for line in git(clone, "diff", "-U0", f"{commit}^", commit, "--", doc).split("\n"):
        if line.startswith("@@ -"):
            start, _, count = line.split()[1][1:].partition(",")
            lines.update(range(int(start), int(start) + int(count or 1)))
    return lines


def replay(clone: Path, commit: str, doc: str) -> Replay:
    """The clone is only read. Nothing is checked out: both states of the code are read from Git's objects."""
    with tempfile.TemporaryDirectory() as scratch:
        top = Path(os.path.realpath(scratch))
        git(top, "init", "--quiet")
        objects = clone / git(clone, "rev-parse", "--git-path", "objects").strip()
        (top / ".git/objects/info/alternates").write_text(f"{objects.resolve()}\n")
        parent = git(top, "rev-parse", f"{commit}^").strip()
        mode, _, blob = git(top, "ls-tree", parent, "--", doc).split()[:3]
        git(top, "read-tree", commit)
        git(top, "update-index", "--add", "--replace", "--cacheinfo", f"{mode},{blob},{doc}")
        tree = git(top, "write-tree", "--missing-ok").strip()
        forgetful = git(top, "commit-tree", tree, "-p", parent, "-m", "The commit").strip()
        text = git(top, "cat-file", "blob", blob)
        (top / doc).parent.mkdir(parents=True, exist_ok=True)
        (top / doc).write_bytes(text.encode())
        (top / "memory").mkdir()
        (top / "memory/strata.toml").write_text(SETTINGS.format(doc))

        def look(snapshot: Snapshot, view: View) -> Replay:
            entries = {e.key: e for e in view.entries() if e.followed and view.phase(e) == "current"}
            at_parent = snapshot.code.at(parent, entries.values())
            broken, touched = snapshot.code.compare(entries.values(), parent, forgetful)
            return Replay(
                text.split("\n"),
                [_lines(entry) for entry in entries.values()],
                [Finding(_lines(e), b.line, what_changed(b)) for e in entries.values() for b in at_parent(e)],
                [Finding(_lines(entries[key]), b.line, what_changed(b)) for key in broken for b in broken[key]],
                [Finding(_lines(entries[t.key]), t.line, f"{t.why} [{t.score:.1f}]") for t in touched],
                changed_lines(clone, commit, doc),
            )

        return Store(top / "memory")._read(look)


def _lines(entry: Entry) -> range:
    assert entry.followed
    return range(entry.followed.line, entry.followed.end_line + 1)
