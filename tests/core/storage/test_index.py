"""The index is disposable, and a file's size and times are trusted only when they are safely old."""

import os
import random
import shutil
import sqlite3
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from strata import Store
from strata.core.storage import database, files

SECOND = 10**9
WORDS = ("invoice", "refund", "parcel", "ledger", "courier")


def answers(store):
    return (
        [fact.to_dict(full=True) for fact in store.list()],
        [[fact.id for fact in store.search(word)] for word in WORDS[:2]],
        store.brief("invoice refund").text,
        store.brief().text,
    )


def rebuilt(store, folder):
    """The answers of the same files under a new index."""
    shutil.rmtree(folder, ignore_errors=True)
    return answers(Store(shutil.copytree(store.root, folder, ignore=shutil.ignore_patterns(".strata"))))


@pytest.fixture
def filled(store):
    claims = [{"id": word.upper(), "claim": f"Every {word} has a number"} for word in WORDS]
    store.file_batch(claims, defaults={"category": "finding", "source": "Terms"})
    store.supersede("INVOICE", "Every invoice has two numbers", "Terms", id="TWO", depends_on="LEDGER")
    return store


@pytest.fixture
def aged(monkeypatch):
    """Every file looks old enough for its size and times to be trusted, as in a store at rest."""
    monkeypatch.setattr(files, "RACY_NANOSECONDS", -60 * SECOND)


def test_incremental_and_rebuilt_answers_agree_after_any_hand_edits(store, write, tmp_path):
    rng = random.Random(4)
    for _ in range(30):
        path = f"{rng.choice(('finding', 'decision', 'finding/deep'))}/{rng.choice('ABCDEa')}.md"
        present = sorted(store.root.glob("[!.]*/**/*.md"))
        link = f"{rng.choice(('supersedes', 'depends-on', 'superseded-by'))}: {rng.choice('ABCDE')}"
        status = rng.choice(("settled", "settled", "disproven", "garbled"))
        step = rng.random() if present else 0
        if step < 0.7:
            write(path, f"---\nstatus: {status}\n{link}\n---\n# {' '.join(rng.choices(WORDS, k=4))}\n")
        elif step < 0.8:
            rng.choice(present).unlink()
        elif step < 0.95:
            os.replace(
                rng.choice(present),
                write(path, "# Placeholder") if not (store.root / path).exists() else store.root / path,
            )
        else:
            shutil.rmtree(rng.choice(present).parent)
        assert answers(store) == rebuilt(store, tmp_path / "copy")


def test_a_checkout_is_seen(filled, git, aged):
    now = answers(filled)
    git("checkout", "-q", "HEAD~")
    assert (filled.show("INVOICE").standing, len(filled.list())) == ("live", 5)
    git("checkout", "-q", "main")
    assert answers(filled) == now


def test_a_file_that_breaks_is_not_served_from_its_old_row(filled, write, aged):
    answers(filled)
    write("finding/REFUND.md", "---\nstatus: odd\n---\n# Every refund has a number\n")
    assert filled.search("refund") == []
    assert "Every refund has a number" not in filled.brief("refund").text


def execute(index, statement):
    with closing(sqlite3.connect(index)) as db, db:
        db.execute(statement)


def scribble(index):
    data = index.read_bytes()
    index.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))


DAMAGE = {
    "deleted": lambda index: shutil.rmtree(index.parent),
    "emptied": lambda index: index.write_bytes(b""),
    "truncated": lambda index: os.truncate(index, index.stat().st_size // 2),
    "no database": lambda index: index.write_bytes(b"not a database" * 500),
    "pages overwritten": scribble,
    "a garbled log": lambda index: index.with_name("index.sqlite-wal").write_bytes(b"\x37" * 9000),
    "a folder": lambda index: (index.unlink(), index.mkdir()),
    "another program's": lambda index: (index.unlink(), execute(index, "CREATE TABLE meta(a)")),
    "a table gone": lambda index: execute(index, "DROP TABLE links"),
    "rows garbled": lambda index: execute(index, "UPDATE files SET data = '[1'"),
    "listings garbled": lambda index: execute(index, "UPDATE folders SET stamps = x'01'"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_index_changes_no_answer(filled, aged, damage):
    before = answers(filled)
    DAMAGE[damage](filled.root / ".strata/index.sqlite")
    assert answers(filled) == before
    assert filled.bury("LEDGER", "There is none", commit=False).doubted[0].id == "TWO"


def test_an_index_that_came_with_a_copy_is_not_believed(filled, tmp_path):
    before = answers(filled)
    execute(filled.root / ".strata/index.sqlite", "UPDATE files SET data = replace(data, 'a number', 'a forgery')")
    assert "a forgery" in filled.show("REFUND").claim
    assert answers(Store(shutil.copytree(filled.root, tmp_path / "copy"))) == before


@pytest.fixture
def coarse(monkeypatch):
    """A disk on which every file has the size, times and inode in `status`, and a clock that stands at `now`."""
    disk = SimpleNamespace(now=1000 * SECOND, status={"size": 50, "mtime_ns": 0, "ctime_ns": 0, "ino": 7})
    scandir = os.scandir

    class Item:
        def __init__(self, item):
            self.item = item

        def __getattr__(self, name):
            return getattr(self.item, name)

        def stat(self, **_):
            return SimpleNamespace(**{f"st_{name}": value for name, value in disk.status.items()})

    class Listing(list):
        def __enter__(self):
            return self

        def __exit__(self, *_):
            pass

    monkeypatch.setattr(os, "scandir", lambda folder: Listing(map(Item, scandir(folder))))
    monkeypatch.setattr(time, "time_ns", lambda: disk.now)
    return disk


def rewrite(store, write, status):
    write("finding/A.md", f"---\nstatus: {status}\n---\n# A claim\n")
    return store.show("A").status


@pytest.mark.parametrize("recent", ["mtime_ns", "ctime_ns"])
@pytest.mark.parametrize("age", [-3600 * SECOND, 0, 2 * SECOND - 1])
def test_a_second_change_in_the_same_tick_is_seen_however_much_later(store, write, coarse, recent, age):
    coarse.status[recent] = coarse.now - age
    assert rewrite(store, write, "settled") == "settled"
    coarse.now += 86400 * SECOND
    assert rewrite(store, write, "retired") == "retired"


@pytest.mark.parametrize("differs", ["size", "mtime_ns", "ctime_ns", "ino"])
def test_an_old_file_is_read_again_only_if_its_size_times_or_inode_differ(store, write, coarse, differs):
    assert rewrite(store, write, "settled") == "settled"
    assert rewrite(store, write, "retired") == "settled"  # Which no real disk can do: it shows that the values count.
    coarse.status[differs] += 1
    assert store.show("A").status == "retired"


@pytest.mark.parametrize(
    "name",
    [
        ".A.md.swp",
        "A.md~",
        "#A.md#",
        ".#A.md",
        "~$A.md",
        "._A.md",
        "A.md.bak",
        "A.md.orig",
        "A_BASE_123.md",
        "README.md",
    ],
)
def test_swap_and_backup_files_are_ignored(store, write, name):
    write(f"finding/{name}", "# A claim that was buried since")
    assert (store.list(), store.check()) == ([], [])


def test_a_missing_source_file_is_an_error_and_not_a_stale_index(filled, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_PACKAGE", tmp_path)
    database._code_version.cache_clear()
    with pytest.raises(RuntimeError, match=r"\.py.*Reinstall"):
        Store(filled.root).list()


def test_the_version_follows_the_files_and_not_how_the_index_came_about(filled):
    def version():
        return filled._read(lambda snapshot, view: snapshot.index.version)

    first = version()
    file = filled.root / "finding/PARCEL.md"
    text = file.read_text()
    file.write_text(text + "More.\n")
    assert version() != first
    file.write_text(text)
    assert version() == first
    shutil.rmtree(filled.root / ".strata")
    assert version() == first
