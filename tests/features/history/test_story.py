"""The story of the acts survives code commits, squashes, a moved store and an aborted rebase."""

import pytest

from strata import Store


def acts(store, *arguments):
    return [(act["subject"], act["within"]) for act in store.log(*arguments) if act["act"] not in (None, "init")]


def three_acts(store, clock, **options):
    clock("2026-06-02T09:00:00Z")
    store.file("Webhooks retry 3 times", "finding", "Docs", id="OLD", **options)
    clock("2026-06-03T09:00:00Z")
    store.supersede("OLD", "Webhooks retry 5 times", "Docs", id="NEW", reason="Raised", **options)
    clock("2026-06-04T09:00:00Z")
    store.bury("NEW", "They never retry", **options)


@pytest.mark.parametrize("how", ["with code", "squashed"])
def test_log_why_and_diff_read_the_entries_own_history(store, repo, git, clock, cli, how):
    git("switch", "-qc", "topic")
    three_acts(store, clock, commit=how == "squashed")
    (repo / "hooks.py").write_text("RETRIES = 0\n")
    git("add", ".")
    git("commit", "-qm", "Retry less")
    if how == "squashed":
        git("switch", "-q", "main")
        git("merge", "--squash", "topic")
        git("commit", "-qm", "Retry less")
    told = ["bury NEW (disproven)", "supersede OLD -> NEW", "file OLD"]
    assert acts(store) == [(subject, "Retry less") for subject in told]
    assert [subject for subject, _ in acts(store, "OLD")] == told[1:]
    assert store.log(known_at="2026-06-02")[0]["subject"] == "file OLD"
    assert "reason: Raised" in cli("log").out
    assert [(each["id"], each["reason"]) for each in store.why("NEW")["chain"]] == [
        ("OLD", "Raised"),
        ("NEW", "They never retry"),
    ]
    changes = store.diff("HEAD~1..HEAD")
    assert [each["id"] for kind in ("replaced", "buried") for each in changes[kind]] == ["OLD", "NEW"]


def test_acts_that_wait_for_a_commit_are_told(store, clock):
    three_acts(store, clock, commit=False)
    assert [act["commit"] for act in store.log(limit=3)] == [""] * 3


def test_a_moved_store_is_one_commit_and_keeps_its_story(store, repo, git, clock):
    three_acts(store, clock)
    told = acts(store)
    git("mv", "store", "memory")
    moved = Store(repo / "memory")
    assert moved.commit().summary == "move the store from store/ to memory/"
    assert git("status", "--porcelain") == ""
    assert acts(moved)[1:] == told
    assert "No belief changed." in moved.diff("HEAD~1..HEAD")["text"]


def test_an_act_that_an_abort_undid_is_named_and_brought_back(store, repo, git):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="OLD")
    for branch in ("topic", "main"):
        git("switch", "-qC", branch, "main")
        (repo / "code").write_text(branch)
        git("add", ".")
        git("commit", "-qm", branch)
    git("rebase", "topic", check=False)
    assert "--abort" in store.bury("OLD", "Wrong").warnings[-1]
    git("rebase", "--abort")
    assert [problem.code for problem in store.check()] == ["undone-act"]
    assert "undid an act" in store.brief("webhooks").text
    assert store.commit().commit
    assert "Warning" not in store.brief("webhooks").text
    assert (store.show("OLD").standing, store.check()) == ("dead", [])


@pytest.mark.parametrize("category", ["finding", "decision"])
def test_two_facts_under_one_id_are_both_kept_with_their_own_fate_and_links(store, git, category):
    git("switch", "-qc", "topic")
    store.file("The queue is Redis", category, "Ops", id="X")
    store.file("Workers need a Redis client", "context", "Ops", id="CLIENT", depends_on="X")
    store.bury("X", "It is RabbitMQ")
    git("switch", "-q", "main")
    store.file("Prices are in euros", "finding", "Sales", id="X")
    git("merge", "--no-commit", "topic", check=False)
    (renamed,) = store.resolve().details["renamed"]
    git("commit", "-q", "--no-edit")
    assert {fact.id: (fact.claim, fact.standing) for fact in store.list()} == {
        "X": ("Prices are in euros", "live"),
        renamed["now"]: ("The queue is Redis", "dead"),
        "CLIENT": ("Workers need a Redis client", "doubt"),
    }
    assert store.show("CLIENT").depends_on == (renamed["now"],)


def test_two_branches_that_act_on_a_followed_record_need_no_person_to_merge_its_text(store, repo, git, clock):
    record = repo / "adr/0001-use-redis.md"
    record.parent.mkdir()
    record.write_text("# Use Redis\n\n## Status\n\nAccepted\n\n## Decision\n\nJobs wait in Redis.\n")
    git("add", ".")
    git("commit", "-qm", "Record")
    store.follow("adr")
    (entry,) = store.list()
    git("switch", "-qc", "topic")
    record.write_text(record.read_text() + "\nSessions too.\n")
    git("commit", "-qam", "Sessions")
    store.confirm(entry.id)
    git("switch", "-q", "main")
    clock("2026-06-02T09:00:00Z")
    store.bury(entry.id, "It never ran")
    git("merge", "topic", check=False)
    assert store.resolve().details["unresolved"] == []
    git("commit", "-q", "--no-edit")
    assert [(fact.id, fact.status) for fact in store.list()] == [(entry.id, "disproven")]


def test_a_namesake_in_another_folder_gives_way_also_if_it_links_to_a_renamed_fact(store, git):
    git("switch", "-qc", "topic")
    store.file("The queue is Redis", "decision", "Ops", id="X")
    store.supersede("X", "The queue is RabbitMQ", "Ops", id="Y")
    git("switch", "-q", "main")
    store.file("Prices are in euros", "finding", "Sales", id="X")
    store.file("Parcels leave at noon", "decision", "Depot", id="Y")
    git("merge", "topic", check=False)
    store.resolve()
    assert sorted((fact.claim, fact.standing) for fact in store.list()) == [
        ("Parcels leave at noon", "live"),
        ("Prices are in euros", "live"),
        ("The queue is RabbitMQ", "live"),
        ("The queue is Redis", "dead"),
    ]


def merge_where_another_fact_took_its_place(store, git):
    """On main, OLD is deleted and EURO filed, which Git takes for a rename when it merges `topic`."""
    git("switch", "-q", "main")
    git("rm", "-q", "store/finding/OLD.md")
    git("commit", "-qm", "Not needed")
    store.file("Prices are in euros", "finding", "Ops", id="EURO")
    git("merge", "topic", check=False)


def test_two_facts_that_git_takes_for_renames_of_one_keep_their_own_claims(store, git):
    store.file("The queue is Redis", "finding", "Ops", id="OLD")
    git("switch", "-qc", "topic")
    git("mv", "store/finding/OLD.md", "store/finding/QUEUE.md")
    git("commit", "-qm", "A better name")
    merge_where_another_fact_took_its_place(store, git)
    assert "euros" in (store.root / "finding/QUEUE.md").read_text()
    store.resolve()
    assert {fact.id: fact.claim for fact in store.list()} == {
        "EURO": "Prices are in euros",
        "QUEUE": "The queue is Redis",
    }


@pytest.mark.parametrize("stops_again", [False, True])
def test_a_link_that_a_later_commit_of_a_rebase_brings_follows_its_renamed_fact(store, git, stops_again):
    git("switch", "-qc", "topic")
    store.file("The queue is Redis", "finding", "Ops", id="X")
    store.file("Workers need a Redis client", "context", "Ops", id="CLIENT", depends_on="X")
    if stops_again:
        store.bury("X", "It is RabbitMQ")
    git("switch", "-q", "main")
    store.file("Prices are in euros", "finding", "Sales", id="X")
    store.file("Invoices show a euro sign", "context", "Sales", id="SIGN", depends_on="X")
    git("rebase", "main", "topic", check=False)
    first = store.resolve()
    assert "Later commits link to it as X (CLIENT)" in first.warnings[0]
    git("-c", "core.editor=true", "rebase", "--continue", check=False)
    store.resolve()
    if stops_again:
        git("-c", "core.editor=true", "rebase", "--continue")
    links = [store.show(name).depends_on for name in ("CLIENT", "SIGN")]
    assert links == [(first.details["renamed"][0]["now"],), ("X",)]
    assert store.show("CLIENT").standing == ("doubt" if stops_again else "live")
    assert (git("status", "--porcelain"), store.resolve().paths, store.check()) == ("", (), [])


def test_a_link_written_while_the_other_branch_renamed_its_fact_is_named_and_follows(store, git):
    git("switch", "-qc", "topic")
    store.file("The queue is Redis", "decision", "Ops", id="X")
    store.file("Workers need a Redis client", "context", "Ops", id="CLIENT", depends_on="X")
    git("switch", "-q", "main")
    store.file("Prices are in euros", "finding", "Sales", id="X")
    git("switch", "-q", "topic")
    git("merge", "--no-commit", "main")
    (renamed,) = store.resolve().details["renamed"]
    git("commit", "-q", "--no-edit")
    git("switch", "-q", "main")
    store.file("Invoices show a euro sign", "context", "Sales", id="SIGN", depends_on="X")
    git("merge", "-q", "--no-edit", "topic")
    assert [(each.code, each.path) for each in store.check()] == [("stale-link", "context/SIGN.md")]
    assert store.resolve().summary == "relink 1 entry"
    assert [store.show(name).depends_on for name in ("CLIENT", "SIGN")] == [("X",), (renamed["now"],)]
    assert store.check() == []


def test_a_burial_outweighs_a_fold_on_the_other_branch(store, git):
    store.file("Webhooks retry 3 times", "finding", "Docs", id="A")
    store.file("A failed delivery gets three more attempts", "finding", "Wiki", id="KEPT")
    git("switch", "-qc", "topic")
    store.merge("A", "KEPT")
    git("switch", "-q", "main")
    store.bury("A", "They no longer retry", status="retired")
    git("merge", "topic", check=False)
    store.resolve()
    assert (store.show("A").status, store.show("KEPT").standing) == ("retired", "doubt")


def test_a_burial_does_not_land_on_the_fact_that_git_takes_for_a_rename(store, git):
    store.file("The queue is Redis", "finding", "Ops", id="OLD")
    git("switch", "-qc", "topic")
    store.bury("OLD", "It is RabbitMQ")
    merge_where_another_fact_took_its_place(store, git)
    assert "disproven" in (store.root / "finding/EURO.md").read_text()
    store.resolve()
    assert {fact.id: fact.standing for fact in store.list()} == {"EURO": "live", "OLD": "dead"}
    assert git("status", "--porcelain") == "A  store/finding/OLD.md"
