"""The inbox across branches and time."""

import pytest

BODY = "\n".join(f"Line {number} of a long explanation" for number in range(30))
NEW = {"op": "file", "claim": "Refunds are stored in cents", "category": "finding", "source": "ledger.py", "body": BODY}


def decide(store, verdict):
    return store.inbox_accept(all=True) if verdict == "accept" else store.inbox_reject(reason="No", all=True)


def errors(store):
    return [each.message for each in store.check() if each.severity == "error"]


@pytest.mark.parametrize(("ours", "theirs", "live"), [("reject", "reject", 0), ("reject", "accept", 1)])
def test_two_branches_that_decide_one_proposal_merge(store, git, ours, theirs, live):
    store.propose([NEW])
    git("branch", "other")
    decide(store, ours)
    git("checkout", "other")
    decide(store, theirs)
    git("merge", "main", "-m", "Merge")
    assert (store.inbox()["proposals"], len(store.list()), errors(store)) == ([], live, [])


@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_a_new_proposal_merges_into_a_branch_that_emptied_the_inbox(store, git, verdict):
    store.propose([NEW])
    git("branch", "other")
    decide(store, verdict)
    assert git("status", "--porcelain") == ""
    git("checkout", "other")
    store.propose([{**NEW, "claim": "Backups run nightly", "body": ""}])
    git("merge", "main", "-m", "Merge")
    assert [each["summary"] for each in store.inbox()["proposals"]] == ["file finding: Backups run nightly"]
    assert errors(store) == []


def test_the_inbox_of_a_past_moment_has_what_was_decided_since(store, clock):
    store.propose([NEW])
    clock("2026-06-03T12:00:00Z")
    decide(store, "accept")
    days = ("2026-05-31", "2026-06-02", "2026-06-03", None)
    assert [len(store.inbox(known_at=day)["proposals"]) for day in days] == [0, 1, 0, 0]


def test_a_later_verdict_commits_the_file_that_keeps_the_inbox(store, git):
    store.propose([NEW])
    store.inbox_accept(all=True, commit=False)
    store.commit()
    for claim in ("Backups run nightly", "Deploys wait for Tuesday"):
        store.propose([{**NEW, "claim": claim}])
        assert decide(store, "reject").commit
        assert git("status", "--porcelain") == ""
