"""The fault sweep for what is written outside the store: no file is left half written, and a second run finishes."""

import os
import random

import pytest

from strata.core.storage import atomic
from tests.safety import faults
from tests.safety.faults import FULL, needs_fork
from tests.safety.verbs import ELSEWHERE, save

MANIFESTS = (".strata-export", ".strata-site.json")


def sweep(project, call, name):
    old, restore = project.files(project.top), project.keep()
    clean = faults.run(call)
    assert clean.how == "returned", clean.value
    new = project.files(project.top)
    assert new != old
    steps = [at for at, step in enumerate(clean.steps) if ".strata/" not in step]
    moves = [at for at in steps if clean.steps[at].startswith(("os.rename", "os.remove"))]
    sample = {*moves[:2], *moves[-1:], *random.Random(name).sample(steps, min(2, len(steps)))}
    for at in steps if FULL else sorted(sample):
        for fault in ("error", "exit"):
            restore()
            where = f"{fault} at step {at} ({clean.steps[at]})"
            ended = faults.run(call, at, fault)
            left = project.files(project.top)
            for path in (path for path in {*old, *new, *left} if not path.endswith(MANIFESTS)):
                assert left.get(path) in (old.get(path), new.get(path)), f"{where}: {path}"
            assert ended.how != "returned" or left == new, where
            assert (again := faults.run(call)).how == "returned", f"{where}: {again.value}"
            assert project.files(project.top) == new, where
            assert [path for path in project.top.rglob("*.tmp") if ".strata" not in path.parts] == [], where


@needs_fork
@pytest.mark.parametrize("name", [name for name in ELSEWHERE if name != "mount_allow"])
def test_a_first_run(project, name):
    save("OUT.md", "# Our own rules\n")
    save("CLAUDE.md", "# Our own rules\n")
    sweep(project, project.verb(name), name)


@needs_fork
@pytest.mark.parametrize("name", ["export_wiki", "site"])
def test_a_later_run_that_adds_changes_and_removes_files(project, name):
    call = project.verb(name)
    save("store/risk/GONE.md", "# This goes\n")
    call()
    os.unlink("store/risk/GONE.md")
    project.store.supersede("NET", "Invoices are due in 45 days", "New terms")
    sweep(project, call, name)


@needs_fork
def test_removing_the_set_up(project):
    save("CLAUDE.md", "# Our own rules\n")
    project.store.setup("claude")
    sweep(project, lambda: project.store.setup("claude", remove=True).to_dict(), "remove")


@needs_fork
@pytest.mark.parametrize(("winerror", "refusals", "is_saved"), [(32, 3, True), (32, 99, False), (None, 1, False)])
def test_a_file_that_windows_holds_open_is_tried_again(project, monkeypatch, winerror, refusals, is_saved):
    replace, left = os.replace, iter(range(refusals))

    def held_open(source, target):
        if str(target).endswith("NET.md") and next(left, None) is not None:
            error = PermissionError(13, "The file is in use")
            error.winerror = winerror
            raise error
        replace(source, target)

    monkeypatch.setattr(os, "replace", held_open)
    monkeypatch.setattr(atomic.time, "sleep", lambda _: None)
    ended = faults.start(lambda: project.store.bury("NET", "Wrong").commit)()
    assert (ended.how == "returned") == is_saved
    assert (b"disproven" in project.files()["finding/NET.md"]) == is_saved
