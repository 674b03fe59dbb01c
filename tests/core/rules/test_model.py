"""Random acts and hand edits, against a small oracle that keeps a whole copy of its beliefs for every moment."""

import copy
import random
import shutil

import pytest

from strata import StrataError

DAYS = [f"2026-0{month}-01" for month in range(1, 7)]


def phase(belief, day):
    if belief["never"] or (belief["until"] and (belief["until"] <= day or belief["until"] == belief["from"])):
        return "dead"
    return "upcoming" if belief["from"] > day else "live"


def standings(beliefs, day):
    """Premises always point to earlier entries here, so one pass in order settles them."""
    found, holds = {}, {}
    for name, belief in beliefs.items():
        own = phase(belief, day)
        holds[name] = own != "dead" and all(any(holds[each] for each in clause) for clause in belief["needs"])
        found[name] = "doubt" if own == "live" and not holds[name] else own
    return found


def act(rng, store, beliefs, name, today):
    """Does one thing to the store, and the same to the beliefs. A refusal must change nothing."""
    old = rng.choice(list(beliefs)) if beliefs else None
    kind = (
        rng.choice(["file", "file", "supersede", "supersede", "correct", "bury", "retire", "revive", "edit"])
        if old
        else "file"
    )
    day, was = rng.choice(DAYS), beliefs.get(old)
    if kind == "file":
        needs = [
            rng.sample(list(beliefs), min(len(beliefs), rng.randint(1, 2))) for _ in range(rng.randint(0, 2)) if old
        ]
        store.file(
            f"Claim {name}", "finding", "s", id=name, valid_from=day, depends_on=map(" or ".join, needs), commit=False
        )
        beliefs[name] = {"from": day, "until": None, "never": False, "needs": needs, "next": None}
    elif kind == "supersede" and not was["never"]:
        store.supersede(old, f"Claim {name}", "s", id=name, valid_from=day, commit=False)
        assert was["next"] is None
        beliefs[name] = {**was, "from": day, "until": None}
        was.update(next=name, until=max(was["from"], min(day, was["until"] or day)))
    elif kind == "correct" and not was["never"]:
        store.supersede(old, f"Claim {name}", "s", id=name, disproven=True, commit=False)
        beliefs[name] = dict(was)
        was.update(never=True, next=name)
    elif kind == "bury":
        store.bury(old, "Wrong", commit=False)
        was["never"] = True
    elif kind == "retire" and was["next"] is None:
        store.bury(old, f"Ended {name}", status="retired", valid_until=day, commit=False)
        was["until"] = day
    elif kind == "revive" and was["next"] is None and not any(each["next"] == old for each in beliefs.values()):
        store.revive(old, "A slip", commit=False)
        was.update(never=False, until=None)
    elif kind == "edit" and not was["never"] and was["until"] is None:
        store.commit()
        path = store.root / f"finding/{old}.md"
        path.write_text(path.read_text().replace("\nstatus: assumed", "\nstatus: retired"))
        assert store.show(old).standing == "dead"
        store.commit(commit=False)
        was["until"] = max(today, was["from"])


@pytest.mark.parametrize("seed", range(6))
def test_the_store_agrees_with_the_oracle_at_every_boundary_and_the_past_holds_still(store, clock, seed):
    rng = random.Random(seed)
    beliefs, past = {}, {}
    for step in range(16):
        now = f"2026-03-{step + 1:02}T12:00:00Z"
        clock(now)
        try:
            act(rng, store, beliefs, f"E{step:02}", now[:10])
        except StrataError as error:
            assert error.code in ("already-superseded", "already-dead", "bad-period", "not-dead", "not-buried")
        assert {fact.id: fact.standing for fact in store.list()} == standings(beliefs, now[:10])
        past[now] = copy.deepcopy(beliefs), store.list(known_at=now), store.brief("claim", known_at=now).text
    clock("2026-12-01T00:00:00Z")
    eves = ["2025-12-31", "2026-01-31", "2026-02-28", "2026-03-31", "2026-04-30", "2026-05-31"]
    for now, (believed, listed, briefed) in past.items():
        assert (store.list(known_at=now), store.brief("claim", known_at=now).text) == (listed, briefed)
        for day in (*DAYS, *eves):
            assert {fact.id: fact.standing for fact in store.list(as_of=day, known_at=now)} == standings(believed, day)
    kept = store.list(), store.search("claim", limit=5), store.brief().text
    shutil.rmtree(store.root / ".strata")
    assert (store.list(), store.search("claim", limit=5), store.brief().text) == kept
