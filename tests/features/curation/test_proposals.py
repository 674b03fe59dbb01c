import json

import pytest

from strata import StrataError

NEW = {"op": "file", "claim": "Refunds are stored in cents", "category": "finding", "source": "ledger.py"}
REPLACE = {"op": "supersede", "id": "NET", "claim": "Invoices are due in 45 days", "source": "Terms", "reason": "New"}
BURY = {"op": "bury", "id": "NET", "reason": "Never agreed"}
PROBE = {"file": "ledger.py", "contains": "CENTS = 100"}


@pytest.fixture(autouse=True)
def net(store, repo):
    (repo / "ledger.py").write_text("CENTS = 100\n")
    store.file(
        "Invoices are due in 30 days", "definition", "Terms", id="NET", status="settled", applies_to="billing/**"
    )


def proposed(store, *ops):
    details = store.propose(ops).details
    assert details["refused"] == []
    return [each["id"] for each in details["proposals"]]


def refusals(store, *ops):
    return [each["code"] for each in store.propose(ops).details["refused"]]


def test_a_proposal_waits_unbriefed_until_it_is_accepted(store, cli, git):
    ran = cli("propose", "-", stdin=json.dumps([{**NEW, "body": "Since\n\n---\n2019", "topics": "money"}]))
    assert (ran.status, ran.err) == (0, "")
    assert "cents" not in store.brief("refunds cents").text.partition("\n")[2].replace("refunds cents", "")
    assert "file finding: Refunds are stored in cents\n" in cli("inbox").out
    (name,) = [each["id"] for each in cli("inbox", "--json").json["proposals"]]
    (entry,) = cli("inbox", "accept", name, "--json").json["entries"]
    fact = store.show(entry["id"])
    assert (fact.standing, fact.body.strip(), fact.topics) == ("live", "Since\n\n---\n2019", ("money",))
    assert cli("inbox").out == "The inbox is empty.\n"
    assert git("status", "--porcelain", "store") == ""
    assert [each for each in store.check() if each.severity == "error"] == []


@pytest.mark.parametrize(
    ("op", "code", "words"),
    [
        ("file", "unknown-op", "no `op`"),
        ({"op": "delete", "id": "NET"}, "unknown-op", "'delete'"),
        ({**NEW, "catgory": "x"}, "unknown-key", "Did you mean category"),
        ({**NEW, "recorded_at": "2001-01-01"}, "unknown-key", "`recorded-at`"),
        ({**NEW, "category": "lore"}, "unknown-category", "lore"),
        ({**NEW, "source": None}, "no-source", "`source`"),
        ({**NEW, "claim": "x" * 301}, "claim-too-long", "300"),
        ({**NEW, "id": "../x"}, "bad-id", "path"),
        ({**NEW, "depends_on": ["GONE"]}, "unknown-id", "GONE"),
        ({**NEW, "body": "ghp_" + "a1B2" * 9}, "credential", "GitHub token"),
        ({**NEW, "probes": [{"file": "../x", "contains": "y"}]}, "bad-probe", "outside"),
        ({**NEW, "probes": [{**PROBE, "contains": "CENTS = 10 "}]}, "probe-mismatch", "CENTS = 100"),
        ({**BURY, "id": ["NET"]}, "bad-value", "`target`"),
        ({**BURY, "id": "NE"}, "unknown-id", "NE"),
        ({**BURY, "reason": " "}, "no-reason", "`reason`"),
        ({"op": "narrow", "id": "NET"}, "not-narrower", "as it is"),
        ({"op": "narrow", "id": "NET", "applies_to": "**"}, "not-narrower", "not within"),
    ],
)
def test_an_invalid_operation_is_refused_by_name_and_the_valid_one_waits(store, cli, op, code, words):
    ran = cli("propose", "-", "--json", stdin=json.dumps([op, REPLACE]))
    (refused,) = ran.json["refused"]
    assert (ran.status, refused["index"], refused["code"]) == (1, 1, code)
    assert words in refused["message"] + refused["hint"]
    assert [each["op"] for each in store.inbox()["proposals"]] == ["supersede"]


@pytest.mark.parametrize("text", ["", "[]", json.dumps([NEW])[:-9], '[{"op": "skip", "op": "bury"}]', "7"])
def test_a_file_that_is_no_list_of_operations_writes_nothing(cli, git, text):
    head = git("rev-parse", "HEAD")
    assert cli("propose", "-", stdin=text).status == 1
    assert (git("rev-parse", "HEAD"), git("status", "--porcelain", "store")) == (head, "")


def test_the_same_list_in_any_form_is_one_proposal(store, repo):
    text = json.dumps([NEW], indent=1)
    forms = (text.encode(), f"```json\r\n{text}\r\n```\r\n".encode("utf-16"), json.dumps(NEW).encode("utf-8-sig"))
    commits = []
    for data in forms:
        (repo / "ops.json").write_bytes(data)
        commits.append(bool(store.propose(repo / "ops.json").commit))
    assert (commits, len(store.inbox()["proposals"])) == ([True, False, False], 1)


def test_a_false_flag_and_an_existing_successor(store):
    assert proposed(store, {**REPLACE, "disproven": False}) == proposed(store, REPLACE)
    store.file("Invoices are due on receipt", "definition", "Terms", id="NOW")
    store.inbox_accept(proposed(store, {"op": "supersede", "target": "NET", "by": "NOW", "disproven": True}))
    assert (store.show("NET").status, store.show("NET").superseded_by) == ("disproven", ("NOW",))


def test_operations_see_those_before_them(store):
    rests = {**NEW, "claim": "Reports divide by a hundred", "depends_on": "CENTS"}
    assert refusals(store, {**NEW, "id": "CENTS"}, rests, BURY, {**BURY, "reason": "Twice"}) == ["already-dead"]
    result = store.inbox_accept(all=True)
    assert [each.standing for each in result.entries] == ["live", "live", "dead"]
    assert refusals(store, {**NEW, "claim": "Invoices are due in 30 days"}) == ["dead-claim"]


def test_only_a_probe_of_its_meaning_settles_a_claim(store, repo):
    exists = {**NEW, "id": "A", "claim": "The ledger is code", "status": "settled", "probes": {"path": "ledger.py"}}
    proposed(
        store, exists, {**NEW, "id": "B", "status": "settled", "probes": [PROBE]}, {**REPLACE, "old": "NET", "id": "C"}
    )
    store.inbox_accept(all=True)
    assert [store.show(name).status for name in ("A", "B", "C", "NET")] == [
        "assumed",
        "settled",
        "assumed",
        "superseded",
    ]
    assert store.verify().paths == ()


def test_a_probe_runs_again_before_its_claim_is_accepted(store, repo):
    names = proposed(store, {**NEW, "probes": [PROBE]})
    (repo / "ledger.py").write_text("CENTS = 1\n")
    with pytest.raises(StrataError, match="probe does not pass"):
        store.inbox_accept(names)


def test_narrowing_paths_keeps_the_entry_and_narrowing_the_claim_replaces_it(store):
    store.inbox_accept(proposed(store, {"op": "narrow", "id": "net", "applies-to": ["billing/eu/**"], "reason": "EU"}))
    assert store.show("NET").history[-1]["set"] == {"applies-to": ("billing/eu/**",)}
    claim = "Invoices to EU customers are due in 30 days"
    new, old = store.inbox_accept(proposed(store, {"op": "narrow", "id": "NET", "claim": claim})).entries
    assert (new.claim, new.source, old.standing) == (claim, "Terms", "dead")


def test_a_proposal_goes_stale_when_an_entry_that_it_judged_changes(store, cli):
    (replace,), (bury,), (other,) = (proposed(store, op) for op in (REPLACE, BURY, NEW))
    file = store.root / "definition/NET.md"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    assert not any(each["stale"] for each in store.inbox()["proposals"])
    assert cli("inbox", "accept", replace, bury, "--json").json["error"]["code"] == "stale-proposal"
    assert store.show("NET").standing == "live"
    file.write_bytes(file.read_bytes() + b"\r\nSigned in May.\r\n")
    assert f"{bury} [STALE]" in cli("inbox").out
    ran = cli("inbox", "accept", "--all", "--json")
    assert (ran.status, [each["id"] for each in ran.json["accepted"]]) == (1, [other])
    assert [each["id"] for each in ran.json["refused"]] == [replace, bury]
    store.inbox_reject(all=True, reason="Stale")
    assert refusals(store, BURY) == []


def test_a_rejection_blocks_the_same_proposal_until_there_is_newer_evidence(store, cli, clock):
    clock("2026-06-02T12:00:00Z")
    names = proposed(store, {**NEW, "evidence": ["One row"]}, BURY)
    assert cli("inbox", "reject", *names, "--reason", "Only in the test ledger").status == 0
    assert "rejected 2026-06-02: Only in the test ledger" in cli("inbox", "--rejected").out
    again = [
        {**NEW, "claim": "refunds are stored in cents.", "source": "Elsewhere"},
        {**NEW, "evidence": ["one row"]},
        {**NEW, "evidence": ["An export of 2026-01-05", "NET"]},
        {**BURY, "reason": "In other words"},
    ]
    assert refusals(store, *again) == ["rejected-before"] * 4
    for op in ({**NEW, "evidence": "The live ledger"}, {**NEW, "probes": PROBE}, {**BURY, "as": "retired"}):
        assert refusals(store, op) == []


def test_a_proposal_can_be_corrected_by_hand_and_is_checked_again(store, cli):
    (name,) = proposed(store, NEW)
    (file,) = store.root.glob("inbox/*.md")
    file.write_text(file.read_text().replace("category: finding", "category: [lore, {a: b}]\njudged: 3\nprobes: x"))
    assert [cli("inbox").status, cli("inbox", "accept", name).status] == [0, 1]
    file.write_text(
        "---\nkind: proposal\nrecorded-at: 2026-06-01\nop: file\nclaim: In pence\ncategory: FIN\nsource: Me\n---\n"
    )
    assert store.inbox_accept(name).entries[0].claim == "In pence"


def test_an_operation_on_a_hand_written_entry_does_not_spoil_the_next(store, write):
    write("finding/HAND.md", "---\nsource: Me\n---\n# Exports run on Mondays\n")
    proposed(store, {"op": "bury", "id": "HAND", "reason": "Wrong"}, BURY)
    assert store.inbox_accept(all=True).details["refused"] == []
    assert [store.show(name).status for name in ("HAND", "NET")] == ["disproven", "disproven"]


def test_scope_and_provenance_are_read_as_paths_and_source(store):
    told = {"op": "file", "claim": "Cats purr", "category": "finding", "provenance": "Vet", "reason": "Useful"}
    assert refusals(store, {"op": "narrow", "id": "NET", "scope": "only EU customers"}) == ["bad-value"]
    assert refusals(store, {**told, "source": "Book"}) == ["unknown-key"]
    proposed(store, told, {"op": "narrow", "entry": "NET", "scope": "billing/eu/**"})
    new, _ = store.inbox_accept(all=True).entries
    assert (new.source, new.reason) == ("Vet", None)
    assert "applies-to: [billing/eu/**]\n" in (store.root / "definition/NET.md").read_text().replace('"', "")


def test_a_proposal_that_the_first_release_left_pending_is_not_stale(store, write):
    header = "category: finding\nstatus: settled\nsource: Zoo\ntopics: [zebras]\nowner: dana"
    write("finding/FIN-Z.md", f"---\n{header}\n---\n# Zebras have stripes\n")
    proposed(store, {"op": "bury", "target": "FIN-Z", "reason": "No"})
    [pending] = (store.root / "inbox").glob("*.md")
    assert '{id: FIN-Z, state: "7f71a6d36479"}' in pending.read_text()
