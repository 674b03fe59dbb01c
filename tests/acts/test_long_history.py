"""An entry that is confirmed daily for years stays small, keeps its past, and can always end."""

import os
from datetime import datetime, timedelta

import pytest

from strata import Store
from strata.core.format.document import MAX_FRONT_MATTER, MAX_LIVE_FILE
from strata.core.format.writer import new_file
from strata.core.model.entry import Event

FIRST = datetime(2026, 6, 2, 9)


def stamp(day):
    return f"{FIRST + timedelta(days=day):%Y-%m-%dT%H:%M:%SZ}"


def run(day):
    return f"CI run {1000 + day}: {'all checks passed; ' * 20}end"


def confirm_daily(store, days):
    for day in days:
        Store(store.root, now=stamp(day)).confirm("A", evidence=run(day), commit=False)


def test_old_checks_move_to_the_journal_and_every_past_answer_stays(store, clock, git):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A", evidence="The manual")
    confirm_daily(store, range(10))
    store.commit()
    clock(stamp(100))
    before = store.show("A", known_at=stamp(7)).to_dict(full=True)
    confirm_daily(store, range(10, 70))
    assert len(list(store.root.glob("journal/*-history-*"))) > 1
    assert (store.root / "finding/A.md").stat().st_size < MAX_FRONT_MATTER / 2
    after = store.show("A", known_at=stamp(7)).to_dict(full=True)
    assert after["fields"].pop("older-history") and after == before
    for day in (0, 15, 45, 69, 100):
        fields = store.show("A", known_at=stamp(day)).details["fields"]
        assert fields["evidence"] == ("The manual", *map(run, range(min(day, 69) + 1)))
        assert fields["verified-at"] == stamp(min(day, 69))
    assert (len(store.show("A").history), len(store.show("A").details["fields"]["evidence"])) == (70, 71)
    assert store.check() == []
    written = (store.root / "finding/A.md").read_bytes()
    store.commit()
    assert ((store.root / "finding/A.md").read_bytes(), git("status", "--porcelain")) == (written, "")


def test_two_branches_that_both_moved_lines_merge_with_nothing_lost(store, clock, git):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    confirm_daily(store, range(25))
    git("commit", "-qam", "Checks")
    for branch, days in (("topic", range(25, 35)), ("other", range(35, 45))):
        git("checkout", "-qb", branch, "main")
        confirm_daily(store, days)
        git("add", "-A")
        git("commit", "-qm", branch)
    git("merge", "topic", check=False)
    clock(stamp(100))
    assert store.resolve().details["unresolved"] == []
    assert len(list(store.root.glob("journal/*-history-*"))) == 2
    assert store.show("A", known_at=stamp(50)).details["fields"]["evidence"] == tuple(map(run, range(45)))
    assert len(store.show("A").history) == 45


@pytest.mark.skipif(not os.environ.get("SAFETY_FULL"), reason="takes minutes; set SAFETY_FULL=1")
def test_ten_years_of_daily_checks(store, clock):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    runs = tuple(f"CI run {1000 + day}" for day in range(3653))
    for day, evidence in enumerate(runs):
        Store(store.root, now=stamp(day)).confirm("A", evidence=evidence, commit=False)
    clock(stamp(3660))
    store.bury("A", "It is five now", status="retired")
    assert (store.root / "finding/A.md").stat().st_size < MAX_FRONT_MATTER / 2
    for day in (*range(0, 3653, 365), 3652):
        then = store.show("A", known_at=stamp(day))
        assert (then.standing, then.details["fields"]["evidence"]) == ("live", runs[: day + 1])
    assert (store.show("A").standing, len(store.show("A").history)) == ("dead", 3654)


def full_entry(kind):
    """One that has no room for another line. `history` is as the first release wrote it, each line with every item."""
    fields = {"source": "Docs", "recorded-at": "2026-01-01T00:00:00Z"}
    if kind == "history":
        items = [f"CI run {1000 + day}" for day in range(66)]
        lines = (({"evidence": items[:n]} if n else {}, {"evidence": items[: n + 1]}) for n in range(66))
        fields |= {
            "evidence": items,
            "history": [Event(stamp(n - 99), "confirm", None, *e) for n, e in enumerate(lines)],
        }
    if kind == "body":
        data = new_file(fields, "Webhooks retry 3 times", "x")
        return data[:-1] + b"x" * (MAX_LIVE_FILE - len(data)) + b"\n"
    size = new_file({**fields, "note": "x"}, None).index(b"\n---") - 3
    return new_file({**fields, "note": "x" * (MAX_FRONT_MATTER - size + 1)}, "Webhooks retry 3 times")


@pytest.mark.parametrize("kind", ["history", "keys", "body"])
@pytest.mark.parametrize(
    "end",
    [
        lambda store: store.bury("A", "Wrong", evidence="A log"),
        lambda store: store.drop("A", "Noise"),
        lambda store: store.supersede("A", "Webhooks retry 5 times", "PR 4"),
        lambda store: store.merge("A", store.file("A hook gets 3 more tries", "finding", "Code").entries[0].id),
    ],
)
def test_a_full_entry_can_always_end(store, write, kind, end):
    write("finding/A.md", full_entry(kind))
    assert store.show("A").standing == "live"
    end(store)
    assert (store.show("A").standing, store.show("A", known_at="2026-05-31").standing) == ("dead", "live")


def test_an_entry_that_the_first_release_filled_can_be_confirmed_again(store, write):
    write("finding/A.md", full_entry("history"))
    store.confirm("A", evidence="One more")
    assert store.show("A", known_at=stamp(-98)).details["fields"]["evidence"] == ("CI run 1000", "CI run 1001")
    assert len(store.show("A").details["fields"]["evidence"]) == 67
