"""16 processes write while others read: every acknowledged write is there, and no reader sees half an act."""

import shutil
from concurrent.futures import ThreadPoolExecutor

from strata import Store
from tests.safety.faults import FULL, needs_fork, start
from tests.safety.verbs import git

WRITERS = 16
# Of each five, two are filed, one supersedes, one is filed and one is filed and merged.
ENTRIES = 50 if FULL else 5


def write_entries(root, writer):
    store = Store(root, author=f"writer {writer}")
    results = []
    for number in range(ENTRIES):
        name, previous = f"W{writer}-{number}", f"W{writer}-{number - 1}"
        claim = f"Depot {writer} keeps crate {name}"
        if number % 5 == 2:
            results.append(store.supersede(previous, claim, "Count", id=name))
        else:
            results.append(store.file(claim, ("finding", "risk")[number % 2], f"Count {number}", id=name))
        if number % 5 == 4:
            results.append(store.merge(name, into=previous))
    return [result.commit for result in results]


def halves(entries):
    """Entries as their own files state them, since a `Fact` unites both sides of a link and would hide a half."""
    by_id = {entry.id: entry for entry in entries}
    replacing = {(old, entry.id) for entry in entries for old in entry.supersedes}
    replaced = {(entry.id, new) for entry in entries if not entry.merged_into for new in entry.superseded_by}
    folded = {entry.merged_into for entry in entries if entry.merged_into}
    grown = {name for name, entry in by_id.items() if entry.history and entry.history[-1].act == "merge"}
    return (replacing ^ replaced) | (folded ^ {name for name in grown if not by_id[name].merged_into})


def read_until(root, stop, cold):
    """A `cold` reader throws the index away before each look."""
    store, counts = Store(root), [0]
    while not stop.exists():
        if cold:
            (root / ".strata/index.sqlite").unlink(missing_ok=True)
        entries, broken = store._read(lambda snapshot, view: (view.entries(), snapshot.index.unreadable()))
        assert (halves(entries), broken) == (set(), [])
        assert len(entries) >= counts[-1]
        counts.append(len(entries))
    return counts


@needs_fork
def test_sixteen_writers_and_three_readers(store, repo):
    shutil.rmtree(store.root / ".strata")
    stop = repo / ".git/stop"
    readers = [start(lambda cold=cold: read_until(store.root, stop, cold)) for cold in (False, False, True)]
    try:
        writers = [start(lambda writer=writer: write_entries(store.root, writer)) for writer in range(WRITERS)]
        written = [wait() for wait in writers]
    finally:
        stop.touch()
    read = [wait() for wait in readers]
    assert [ended for ended in (*written, *read) if ended.how != "returned"] == []
    assert all(any(0 < count < WRITERS * ENTRIES for count in ended.value) for ended in read)
    acknowledged = [commit for ended in written for commit in ended.value]
    assert sorted(acknowledged) == sorted(git("rev-list", "HEAD").split()[:-1])
    assert {fact.id for fact in store.list()} == {f"W{w}-{n}" for w in range(WRITERS) for n in range(ENTRIES)}
    assert len(store.list(standing="dead")) == WRITERS * ENTRIES * 2 // 5
    assert (git("status", "--porcelain"), store.check()) == ("", [])


@needs_fork
def test_of_processes_that_supersede_one_entry_only_one_does(project):
    racing = [start(lambda n=n: project.store.supersede("NET", f"Due in {n} days", "Terms").commit) for n in range(6)]
    assert sorted(wait().how for wait in racing) == ["refused"] * 5 + ["returned"]
    assert len(project.store.show("NET").superseded_by) == 1


def test_threads_may_share_a_store(project):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: project.store.confirm("NET", evidence=f"Copy {n}", commit=False), range(8)))
    assert sorted(project.store.show("NET").details["fields"]["evidence"]) == [f"Copy {n}" for n in range(8)]
