import json
import subprocess
import sys

import pytest

from strata import StrataError

OTHER = {"claim": "There is a change log", "source": "Review", "done_when": {"path": "CHANGES.md"}}


def state(store, name="COM-NET"):
    return next(each.details["state"] for each in store.goal_list(all=True) if each.id == name)


def test_only_its_test_completes_a_goal(store, goal, cli, git):
    before = git("rev-parse", "HEAD")
    ran = cli("goal", "check", "COM-NET")
    assert (ran.status, git("rev-parse", "HEAD")) == (1, before)
    assert "COM-NET: not met" in ran.out
    assert cli("verify").status == 0
    assert store.show("COM-NET").standing == "live"
    assert "next step: edit terms.py (1 of 2)" in store.brief("zebra migration").text
    goal()
    assert cli("goal", "check", "--dry-run").status == 0
    assert state(store) == "open"
    assert cli("goal", "check").status == 0
    assert (store.show("COM-NET").status, state(store)) == ("settled", "done")
    assert git("log", "-1", "--format=%s") == "complete goal COM-NET"
    assert "COM-NET" not in store.brief("zebra migration").text
    assert store.check() == []
    assert store.goal_check("COM-NET").details["checks"][0]["state"] == "done"


def test_every_probe_must_pass(store, repo):
    store.goal_add(
        {**OTHER, "id": "G", "done_when": [{"path": "a"}, {"sqlite": "x.db", "query": "select 1", "equals": 1}]}
    )
    assert store.goal_check("G").details["checks"][0]["state"] == "unmet"
    (repo / "a").touch()
    assert store.goal_check("G").details["checks"][0]["state"] == "error"
    assert state(store, "G") == "open"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"done_when": {"path": "terms.py"}}, "goal-already-met"),
        ({"done_when": {"command": "not-allowed"}}, "goal-test-error"),
        ({"done_when": []}, "bad-goal"),
        ({"done_when": "when it is good"}, "bad-probe"),
        ({"done_when": {"contains": "NET_DAYS = 30", "file": "terms.py"}}, "goal-repeated"),
        ({"claim": "The code uses NET 30."}, "goal-repeated"),
        ({"depends_on": ["DEC-NOPE"]}, "unknown-id"),
        ({"steps": [{"action": "read", "target": "DEC-NOPE"}]}, "unknown-id"),
        ({"steps": [{"target": "x"}]}, "bad-goal"),
        ({"status": "settled"}, "bad-goal"),
        ({"source": ""}, "no-source"),
    ],
)
def test_admission_refuses(store, goal, git, change, code):
    with pytest.raises(StrataError) as refusal:
        store.goal_add({**OTHER, **change})
    assert refusal.value.code == code
    assert git("status", "--porcelain", "store") == ""


def test_at_most_24_are_open(store, repo):
    def add(n):
        store.goal_add({"claim": f"Report {n} exists", "source": "Plan", "done_when": {"path": f"r{n}"}}, commit=False)

    for n in range(24):
        add(n)
    with pytest.raises(StrataError, match="24 goals are open"):
        add(24)
    (repo / "r0").touch()
    store.goal_check(commit=False)
    add(24)
    assert len(store.goal_list()) == 24


def test_flags_alone_and_a_file_as_saved_on_windows(store, cli, repo):
    flags = (
        "--exists",
        "a b.txt",
        "--done-when",
        "json: c.json, key: n, at-least: 2",
        "--step",
        "write",
        "./x/../a b.txt",
    )
    assert cli("goal", "add", "Both files exist", "-s", "me", *flags).status == 0
    (listed,) = cli("goal", "list", "--json").json["entries"]
    assert listed["test"] == ["a b.txt exists", "n in c.json is at least 2"]
    assert listed["next_step"] == "write a b.txt"
    (repo / "g.json").write_text(json.dumps(OTHER, indent=1), encoding="utf-16", newline="\r\n")
    assert cli("goal", "add", "g.json").status == 0
    assert cli("goal", "add", "No test given", "-s", "me").status == 2
    assert cli("goal", "add", "missing.json", "--json").json["error"]["code"] == "unreadable-file"


def test_a_dead_premise_blocks_it(store, goal):
    goal()
    store.bury("DEC-TERMS", "Never agreed")
    assert store.goal_check("COM-NET").details["checks"][0]["state"] == "blocked"
    assert "next step: blocked" in store.brief().text
    with pytest.raises(StrataError, match="dead premise"):
        store.goal_add({**OTHER, "depends_on": "DEC-TERMS"})
    store.revive("DEC-TERMS", "It was agreed")
    assert store.goal_check("COM-NET").details["passed"]


@pytest.mark.parametrize("later", [False, True], ids=["same second", "next day"])
def test_abandoning_needs_newer_evidence(store, goal, clock, later):
    if later:
        clock("2026-06-02T12:00:00Z")
    cases = {(): "no-evidence", "DEC-TERMS": "old-evidence", "COM-NET": "no-evidence", "I feel so": "unknown-id"}
    for evidence, code in cases.items():
        with pytest.raises(StrataError) as refusal:
            store.goal_abandon("COM-NET", "Too hard", evidence=evidence)
        assert refusal.value.code == code
    store.file("The contract fixes two weeks", "finding", "Contract", id="FIN-CONTRACT")
    store.goal_abandon("COM-NET", "The contract forbids it", evidence="fin-contract")
    assert (state(store), store.show("COM-NET").standing, store.check()) == ("abandoned", "dead", [])
    assert not store.goal_abandon("COM-NET", "The contract forbids it", evidence="FIN-CONTRACT").paths
    store.revive("COM-NET", "The contract was amended")
    assert state(store) == "open"


def test_the_burial_of_an_old_premise_is_new_evidence(store, goal):
    store.bury("DEC-TERMS", "Never agreed")
    store.goal_abandon("COM-NET", "Its premise is gone", evidence="DEC-TERMS")
    assert state(store) == "abandoned"


def test_steps_are_scored_and_the_two_rates_kept_apart(store, goal, repo, cli):
    assert store.goal_drift()["bind_rate"] is None
    actions = [("edit", "other.py"), ("deploy", "terms.py"), ("Edit", str(repo / "terms.py")), ("edit", "terms.py")]
    verdicts = [store.goal_step("COM-NET", *each, commit=False).details["verdict"] for each in actions]
    assert verdicts == ["bind", "abandon", "aligned", "abandon"]
    assert "next step: run tests (2 of 2)" in store.brief().text
    found = cli("goal", "drift", "--json").json
    assert (found["steps"], found["bind_rate"], found["abandon_rate"]) == (4, 0.25, 0.5)
    assert "bind 1 (25%), abandon 2 (50%)" in cli("goal", "drift", "COM-N").out
    assert (
        "next step: `strata goal check COM-NET`"
        in cli("goal", "step", "COM-NET", "--action", "run", "--target", "tests/").out
    )
    assert state(store) == "open"


def test_a_target_is_resolved_through_a_merge_and_from_a_subfolder(store, goal, repo, monkeypatch):
    (repo / "src").mkdir()
    (repo / "src/a.py").touch()
    steps = [{"action": "read", "target": "dec-terms"}, {"action": "edit", "target": "src\\a.py"}]
    store.goal_add({**OTHER, "id": "G", "steps": steps})
    store.file("A month is allowed for payment", "decision", "Wiki", id="DEC-MONTH")
    store.merge("DEC-TERMS", "DEC-MONTH")
    assert store.goal_step("G", "read", "[[DEC-MONTH]]").details["verdict"] == "aligned"
    monkeypatch.chdir(repo / "src")
    assert store.goal_step("G", "edit", "a.py").details["verdict"] == "aligned"


def test_a_step_taken_on_two_branches_is_one_step(store, git):
    store.goal_add({**OTHER, "id": "G", "steps": ["run tests", "run tests", "write CHANGES.md"]})
    git("switch", "-c", "other")
    store.goal_step("G", "run", "tests")
    git("switch", "main")
    store.goal_step("G", "run", "tests")
    git("merge", "other")
    assert store.goal_list()[0].details["next_step"] == "run tests (2 of 3)"
    assert store.goal_step("G", "run", "tests").details["next_step"] == "write CHANGES.md (3 of 3)"


def test_the_next_step_as_it_was_known(store, goal, clock):
    clock("2026-06-03T12:00:00Z")
    store.goal_step("COM-NET", "edit", "terms.py")
    assert store.goal_list(known_at="2026-06-02")[0].details["next_step"] == "edit terms.py (1 of 2)"


def test_a_hand_written_commitment_with_no_test(store, write, cli, edit, repo):
    write("commitment/COM-DOCS.md", "---\nstatus: open\nsteps:\n  - write the guide\n---\n# Write the guide\n")
    assert "next step: write the guide" in store.brief("zebra").text
    assert "no test" in cli("goal", "list").out
    assert (cli("goal", "check").status, cli("goal", "check", "COM-DOCS").status) == (0, 1)
    assert cli("check").status == 0
    edit("commitment/COM-DOCS.md", "steps:", "done_when: {path: guide.md}\nsteps:")
    assert cli("goal", "check", "COM-DOCS").status == 1
    (repo / "guide.md").touch()
    assert store.goal_check("COM-DOCS").details["passed"]
    assert cli("check").status == 0


def test_a_briefing_with_a_goal_loads_nothing_heavy(store, goal):
    store.brief()
    code = "import sys, strata; t = strata.Store().brief('x').text; print('next step' in t, *sys.modules)"
    found, *loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert found == "True"
    assert not {"git", "networkx", "rich", "strata.acts.draft", "strata.services.llm"} & set(loaded)
