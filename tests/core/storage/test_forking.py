"""A large store is scanned and parsed by two processes, and gives what one would."""

import os
import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from strata import Store
from strata.core.storage import files, forking, refresh

pytestmark = [
    pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="only Linux forks"),
    pytest.mark.filterwarnings("ignore:.*multi-threaded"),  # The test runner has a thread of its own.
]


def test_two_processes_find_what_one_does(tmp_path, monkeypatch):
    folders = ("finding", "decision", "risk")
    for n in range(30):
        path = tmp_path / folders[n % 3] / ("inner" if n % 2 else "") / f"É-{n}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("# Claim" * n)
    later = 1 << 62
    alone = files.scan(tmp_path, folders, later)
    monkeypatch.setattr(files, "_WORTH_A_PROCESS", 1)
    monkeypatch.setattr(files, "can_fork", lambda: True)
    assert all(files._halves(tmp_path, list(folders)))
    assert files.scan(tmp_path, folders, later) == alone
    assert sum(len(each.by_name()) for each in alone.values()) == 30


def test_two_processes_build_the_index_that_one_does(tmp_path, monkeypatch):
    def tables(name):
        root = shutil.copytree(Path(__file__).parents[2] / "frozen/format-1/store", tmp_path / name)
        (root / "risk").mkdir()
        (root / "risk/BROKEN.md").write_text("---\ndepends-on: [PORT]\nstatus: [\n")
        Store(root).list()
        with closing(sqlite3.connect(root / ".strata/index.sqlite")) as db:
            names = ("files", "entries", "broken", "records", "links", "fulltext_terms")
            return [db.execute(f"SELECT * FROM {table}").fetchall() for table in names]

    def counted(work):
        children.append(work)
        return forking.in_child(work)

    alone, children = tables("one"), []
    monkeypatch.setattr(refresh, "_WORTH_A_PROCESS", 2)
    monkeypatch.setattr(refresh, "can_fork", lambda: True)
    monkeypatch.setattr(refresh, "in_child", counted)
    assert tables("two") == alone
    assert children and all(alone)


def test_the_work_is_done_in_a_child_that_is_gone_afterwards():
    with forking.in_child(os.getpid) as result:
        child = result()
    assert child != os.getpid() and not os.path.exists(f"/proc/{child}")


def test_the_parent_does_the_work_of_a_child_that_fails_or_never_starts(monkeypatch):
    def refuse():
        raise BlockingIOError

    parent = os.getpid()
    with forking.in_child(lambda: "done" if os.getpid() == parent else refuse()) as result:
        assert result() == "done"
    monkeypatch.setattr(os, "fork", refuse)
    with forking.in_child(os.getpid) as result:
        assert result() == parent


def test_a_program_with_threads_does_not_fork():
    answers = []
    thread = threading.Thread(target=lambda: answers.append(forking.can_fork()))
    thread.start(), thread.join()
    assert answers == [False]
