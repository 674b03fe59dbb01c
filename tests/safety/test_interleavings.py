"""Readers and a writer, stepped through seeded orders, so that a rare interleaving is met in every run."""

import multiprocessing
import os
import random
import sqlite3
import threading
from contextlib import closing, suppress

import pytest

from strata import Store
from strata.core.model.change import Change, FileChange, digest
from strata.core.storage import database, files, redo
from strata.core.storage.index import Index
from strata.core.storage.refresh import Unsettled, refresh
from tests.safety.faults import FULL, needs_fork

PAIR = ("finding/A.md", "risk/B.md")


def text(version):
    return f"# Version {version}\n".encode()


def act(root, version):
    """Takes both files of the pair to the next version."""
    change = Change("edit", "edit", files=tuple(FileChange(p, digest(text(version - 1)), text(version)) for p in PAIR))
    redo.roll_forward(root, redo.prepare(root, change, None))
    redo.drop(root)


def claims(db, root):
    refresh(db, root, ("finding", "risk"))
    found = [entry.claim for entry in Index(db).entries()]
    db.commit()
    return found


@pytest.fixture
def root(store, write, monkeypatch):
    for path in PAIR:
        write(path, text(0))
    monkeypatch.setattr(os, "fsync", lambda _: None)
    store.list()
    return store.root


class Turns:
    """Lets one thread run at a time. At each `step`, a seeded choice says which goes on."""

    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.waiting = {}
        self.errors = []

    def step(self):
        if (me := threading.current_thread()) in self.waiting and self.chance.random() < 0.3:
            self._next()
            self.waiting[me].acquire()

    def _next(self):
        if self.waiting:
            self.chance.choice(list(self.waiting.values())).release()

    def before(self, function):
        return lambda *arguments: (self.step(), function(*arguments))[1]

    def run(self, *functions):
        def play(function):
            self.waiting[threading.current_thread()].acquire()
            try:
                function()
            except BaseException as error:
                self.errors.append(error)
            del self.waiting[threading.current_thread()]
            self._next()

        threads = [threading.Thread(target=play, args=(each,)) for each in functions]
        self.waiting.update((thread, threading.Semaphore(0)) for thread in threads)
        for thread in threads:
            thread.start()
        self._next()
        for thread in threads:
            thread.join()
        assert self.errors == []


class Stepped:
    """A connection that gives the turn away around each transaction, and while another holds the write lock."""

    def __init__(self, db, turns):
        self.db, self.turns = db, turns
        self.executemany, self.commit = db.executemany, db.commit
        db.execute("PRAGMA busy_timeout = 0")

    def execute(self, sql, *values):
        while sql.startswith(("BEGIN", "COMMIT", "ROLLBACK")):
            self.turns.step()
            try:
                return self.db.execute(sql)
            except sqlite3.OperationalError as error:
                assert error.sqlite_errorname == "SQLITE_BUSY"
        return self.db.execute(sql, *values)


@pytest.mark.parametrize("trusted_after", [0, files.RACY_NANOSECONDS])
def test_no_order_of_steps_shows_half_an_act(root, monkeypatch, trusted_after):
    monkeypatch.setattr(files, "RACY_NANOSECONDS", trusted_after)
    seen = set()

    def read(turns):
        with closing(database.on_disk(root)) as db, suppress(Unsettled):
            for _ in range(3):
                first, second = claims(Stepped(db, turns), root)
                assert first == second
                seen.add(first)

    rounds = 1500 if FULL else 40
    for seed in range(rounds):
        turns = Turns(seed)
        with monkeypatch.context() as patch:
            for module, name in (
                (files, "read_bytes"),
                (files, "_list"),
                (redo, "read_bytes"),
                (redo, "load"),
                (redo, "_sync"),
                (os, "replace"),
                (os, "unlink"),
            ):
                patch.setattr(module, name, turns.before(getattr(module, name)))
            turns.run(
                lambda seed=seed: [act(root, 2 * seed + n) for n in (1, 2)], *[lambda turns=turns: read(turns)] * 2
            )
    assert len(seen) > rounds


class Process:
    """Another process with a connection to the index, which does one thing at a time when it is told to."""

    def __init__(self, root):
        self._pipe, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("fork").Process(target=self._serve, args=(theirs, root))
        self._process.start()

    @staticmethod
    def _serve(pipe, root):
        db = None
        while order := pipe.recv():
            try:
                db = db or database.on_disk(root)
                answer = claims(db, root) if order == "read" else db.execute(order).fetchall()
            except sqlite3.Error as error:
                answer = repr(error)
            pipe.send(answer)

    def __call__(self, order):
        self._pipe.send(order)
        return self._pipe.recv()

    def close(self):
        self._pipe.send(None)
        self._process.join()


@pytest.fixture
def old_and_new(root, monkeypatch):
    """Two processes: one opened the index before it was deleted, and the other makes it anew."""
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.2)
    with closing(Process(root)) as old, closing(Process(root)) as new:
        yield old, new


@needs_fork
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
class TestAnIndexDeletedWhileItIsOpen:
    """SQLite finds its log and shared memory by name. The old and the new database must not share them."""

    def test_neither_process_waits_for_the_other(self, root, old_and_new):
        old, new = old_and_new
        old("BEGIN IMMEDIATE")
        (root / ".strata/index.sqlite").unlink()
        assert new("read") == ["Version 0"] * 2

    def test_neither_reads_the_pages_of_the_other(self, root, old_and_new):
        old, new = old_and_new
        for version in range(1, 25):
            if version == 12:
                (root / ".strata/index.sqlite").unlink()
            act(root, version)
            for process in (old,) if version < 12 else (new, old):
                assert process("read") == [f"Version {version}"] * 2
        assert [each.claim for each in Store(root).list()] == ["Version 24"] * 2


@pytest.mark.parametrize("is_disturbed", [False, True])
def test_a_copy_of_the_index_is_used_only_if_nobody_wrote_to_it_meanwhile(root, monkeypatch, is_disturbed):
    is_ours = database._is_ours

    def check_and_then_write(db, identity):
        monkeypatch.setattr(database, "_is_ours", is_ours)
        found = is_ours(db, identity)
        if is_disturbed:
            act(root, 1)
            Store(root).list()
        return found

    monkeypatch.setattr(database, "_is_ours", check_and_then_write)
    with closing(database.in_memory(root, seeded=True)) as db:
        assert Index(db).size == (0 if is_disturbed else 2)
