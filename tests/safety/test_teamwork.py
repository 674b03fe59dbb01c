"""The promise, held after every step of random work on two branches. `team.py` has the moves and the oracle."""

import os
import shutil
from datetime import datetime, timedelta

import pytest

from strata import StrataError
from strata.services.doubted import in_doubt
from tests.safety.team import Team, assert_promise

# `TEAM_SEEDS=100-200` looks further.
FIRST, LAST = map(int, os.environ.get("TEAM_SEEDS", "0-2").split("-"))
STEPS = 40


@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
def test_no_claim_that_an_act_killed_is_briefed_as_current(store, git, clock, seed):
    team = Team(seed, store, git)
    for step in range(STEPS):
        clock(f"{datetime(2026, 6, 2) + timedelta(hours=9 * step):%Y-%m-%dT%H:%M:%SZ}")
        team.play()
        assert_promise(team)
    doubted = {fact.id for fact in team.facts if fact.standing == "doubt"}
    assert store._read(lambda snapshot, view: {each.id for each in in_doubt(snapshot, view)}) == doubted
    shutil.rmtree(store.root / ".strata")
    assert store.list() == team.facts


def test_a_fact_that_took_a_freed_id_does_not_take_the_burial_of_its_last_holder(store, git, clock):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    git("checkout", "-qb", "topic")
    git("mv", "store/finding/A.md", "store/finding/RETRY.md")
    git("commit", "-qm", "A better name")
    clock("2026-06-02")
    store.file("Exports are signed", "finding", "Docs", id="A")
    git("checkout", "-q", "main")
    store.bury("A", "It is five")
    git("merge", "topic", check=False)
    store.resolve()
    found = sorted((fact.claim, fact.standing) for fact in store.list())
    assert found == [("Exports are signed", "live"), *(("Webhooks retry 3 times", each) for each in ("dead", "doubt"))]


@pytest.mark.parametrize("link", ["supersedes", "depends-on"])
def test_an_id_that_a_plain_rename_freed_is_refused_while_a_link_still_names_it(store, git, link):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    store.file_batch([{"id": "B", "claim": "Alerts come late", "category": "risk", "source": "Docs", link: "A"}])
    git("mv", "store/finding/A.md", "store/finding/RETRY.md")
    git("commit", "-qm", "A better name")
    with pytest.raises(StrataError, match='B still uses it for "Webhooks retry 3 times"'):
        store.file("Exports are signed", "finding", "Docs", id="A")


def test_a_premise_that_never_had_a_file_can_be_filed(store, write):
    write("finding/B.md", "---\ndepends-on: A\n---\n# Alerts follow the last attempt\n")
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    assert store.show("B").standing == "live"
