import shutil

import pytest

from strata import StrataError
from strata.acts.model_runs import Attempt
from strata.features.curation.audit import audit
from strata.services.llm import Call

TRUE, FALSE = {"path": "store"}, {"path": "nowhere"}


@pytest.fixture
def trial(store):
    """Files HYP-A. `trial(probe)` predicts and observes, and gives the entry's status."""
    store.file("The cache causes the slow start", "hypothesis", "A guess", id="HYP-A", status="open")

    def run(probe, name="HYP-A"):
        store.predict(name, probe, commit=False)
        store.observe(name, commit=False)
        return store.show(name).status

    return run


@pytest.mark.parametrize(
    ("outcomes", "statuses"),
    [
        ("++", "open settled"),
        ("-++", "open open settled"),
        ("--++++", "open open open open open settled"),
        ("-+--", "open open open disproven"),
        ("++---", "open settled settled settled disproven"),
    ],
)
def test_receipts_decide(trial, outcomes, statuses):
    assert [trial(TRUE if each == "+" else FALSE) for each in outcomes] == statuses.split()


def test_disproof_cites_its_receipts_and_blocks_what_rests_on_it(store, trial, cli):
    store.goal_add({"id": "G", "claim": "Drop the cache", "source": "Me", "done_when": FALSE, "depends_on": "HYP-A"})
    trial(FALSE), trial(FALSE)
    assert cli("predict", "HYP-A", "-", stdin='{"probe": {"path": "store"}, "expect": false}').status == 0
    ran = cli("observe", "--json")
    assert (ran.status, [each["id"] for each in ran.json["doubted"]]) == (0, ["G"])
    assert ran.json["results"][0]["match"] is False
    evidence = store.show("HYP-A").history[-1]["set"]["evidence"]
    assert len(evidence) == 3
    assert all("match: false" in (store.root / "journal" / f"{name}.md").read_text() for name in evidence)
    assert store.goal_list()[0].details["state"] == "blocked"
    store.revive("HYP-A", "The probes were wrong")
    assert trial(FALSE) == "open"


def test_one_look_counts_once(store, trial):
    store.predict("HYP-A", [TRUE, TRUE])
    assert not store.predict("HYP-A", TRUE).paths
    with pytest.raises(StrataError, match="opposite"):
        store.predict("HYP-A", {"probe": TRUE, "expect": "mismatch"})
    store.observe()
    for record in list((store.root / "journal").iterdir()):
        shutil.copy(record, record.with_name(f"copy-{record.name}"))
    with pytest.raises(StrataError, match="No prediction"):
        store.observe("HYP-A")
    assert store.show("HYP-A").status == "open"


@pytest.mark.parametrize(
    ("kind", "old", "new"),
    [
        ("prediction", "expect: match", "expect: mismatch"),
        ("prediction", "nowhere", "store"),
        ("receipt", "mismatch", "match"),
    ],
)
def test_what_was_changed_afterwards_does_not_count(store, trial, edit, kind, old, new):
    trial(FALSE)
    (record,) = (store.root / "journal").glob(f"*-{kind}-*")
    edit(record, old, new)
    store.predict("HYP-A", TRUE)
    result = store.observe()
    assert result.details["tallies"] == [{"id": "HYP-A", "matches": 1, "mismatches": 0, "verdict": None}]
    assert "not counted" in result.warnings[0]


def test_a_probe_that_cannot_run_goes_on_waiting(store, trial, cli, repo):
    (repo / "n.json").write_text("{")
    store.predict("HYP-A", {"json": "n.json", "key": "n", "equals": 1})
    assert cli("observe").status == 1
    (repo / "n.json").write_text('{"n": 1}')
    assert "HYP-A: 1 match, 0 mismatches" in cli("observe").out


def test_only_a_hypothesis_is_decided(store, trial):
    store.file("We keep the cache", "decision", "Me", id="DEC-A")
    assert [trial(FALSE, "DEC-A") for _ in range(3)] == ["assumed"] * 3


def operations(refused, total, role="curator"):
    return [Attempt(role, "file", "bad" if n < refused else None) for n in range(total)]


def call(tokens=100, **fields):
    return Call("curator", "m", tokens, 0, 0, **fields)


@pytest.mark.parametrize(
    ("calls", "attempts", "failed"),
    [
        ([], operations(4, 4), []),
        ([], operations(2, 8), []),
        ([], operations(2, 5), ["refusals"]),
        ([call()] * 20, operations(2, 5) + operations(0, 50, "proposer"), ["refusals"]),
        ([call(refused="reply-empty")] * 2 + [call()] * 3, [], ["refusals"]),
        ([call(6000)], [], []),
        ([call(6001)], [], ["render"]),
        ([call(canaries=10, canaries_returned=9)], [], []),
        ([call(canaries=10, canaries_returned=8)], [], ["canaries"]),
    ],
)
def test_the_audit_at_its_limits(calls, attempts, failed):
    found = audit(calls, attempts)
    assert (found["failed"], found["valid"]) == (failed, not failed)


def test_audit_reads_what_propose_recorded(store, cli, clock):
    assert "Nothing to audit" in cli("audit").out
    good = [{"op": "file", "claim": f"Shelf {n} is full", "category": "finding", "source": "Seen"} for n in range(3)]
    store.propose([*good, {"op": "file"}, {"op": "dance"}])
    ran = cli("audit")
    assert (ran.status, "proposer: 2 of 5 operations refused" in ran.out) == (1, True)
    clock("2026-06-05T00:00:00Z")
    store.propose([{**good[0], "claim": "The door is shut"}])
    assert cli("audit", "--since", "2026-06-05").status == 0
    assert not store.audit(store.audit()["runs"][0]["id"])["valid"]
    with (store.root / "strata.toml").open("a") as config:
        config.write("\n[audit]\nmax-refused = 0.5\n")
    assert store.audit()["valid"]


def test_a_prediction_may_give_the_expected_value_or_several_probes(store, repo):
    store.file("The pool has four workers", "hypothesis", "Guess", id="HYP-POOL")
    (repo / "pool.json").write_text('{"workers": 4, "busy": false}')
    workers, busy = ({"json": "pool.json", "key": key} for key in ("workers", "busy"))
    given = [
        {"probe": workers, "expected": 4},
        {"probe": busy, "expected": False},
        {"probe": workers, "at_least": 5},
        {"probes": [{"exists": "pool.json"}, {"exists": "gone"}], "expect": "mismatch"},
    ]
    store.predict("HYP-POOL", given)
    assert {each["predicted"]: each["match"] for each in store.observe("HYP-POOL").details["results"]} == {
        "workers in pool.json is 4": True,
        'busy in pool.json is "false"': True,
        "workers in pool.json is at least 5": False,
        "it is false that pool.json exists": False,
        "it is false that gone exists": True,
    }


@pytest.mark.parametrize(
    ("probe", "ours", "errors", "status"), [(FALSE, 2, ["hypothesis-refuted"], "disproven"), (TRUE, 1, [], "settled")]
)
def test_receipts_of_two_branches_add_up_to_a_verdict(store, trial, git, clock, probe, ours, errors, status):
    git("branch", "other")
    for branch, times, now in (("main", ours, "2026-06-02T09:00:00Z"), ("other", 1, "2026-06-03T09:00:00Z")):
        git("checkout", branch)
        clock(now)
        assert {trial(probe) for _ in range(times)} == {"open"}
        store.commit()
    git("merge", "main", "-m", "Merge")
    assert [each.code for each in store.check() if each.severity == "error"] == errors
    assert store.observe("HYP-A").summary == f"observe: HYP-A is {status}"
    assert (store.show("HYP-A").status, list(store.check())) == (status, [])


def test_a_hypothesis_that_was_opened_again_is_not_settled_by_the_same_receipts(store, trial):
    assert [trial(TRUE), trial(TRUE)] == ["open", "settled"]
    store.confirm("HYP-A", status="open")
    assert (store.observe().summary, store.show("HYP-A").status) == ("no prediction is waiting", "open")
