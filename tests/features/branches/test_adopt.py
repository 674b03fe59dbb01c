import pytest

from strata import StrataError
from strata.features.branches.lessons import all_lessons


def lessons(store):
    return [lesson.entry.id for lesson in store._read(all_lessons)]


def edit(store, path, old, new):
    (store.root / path).write_text((store.root / path).read_text().replace(old, new))


def merged(store, git):
    git("merge", "--no-edit", "locks", check=False)
    assert store.resolve().details["unresolved"] == []
    git("commit", "-q", "--no-edit")
    assert store.check() == []


def test_facts_come_without_code_goals_or_notes_and_a_later_merge_is_clean(store, sibling, repo, git, cli):
    store.file("Alerts fire on the fourth try", "decision", "Planning", id="ALERT", depends_on="FIN-RETRY")
    sibling.supersede("FIN-RETRY", "Webhooks retry 5 times", "Docs", id="FIN-5")
    sibling.note_add("Half way")
    sibling.goal_add({"id": "GOAL", "claim": "Lock rows", "source": "Plan", "done_when": {"file": "a", "matches": "b"}})
    (sibling.root.parent / "locks.py").write_text("LOCK = True\n")
    git("add", ".", cwd=sibling.root.parent)
    git("commit", "-qm", "Lock", cwd=sibling.root)
    ran = cli("adopt", "locks")
    assert ran.out.startswith("adopt 3 entries from locks (")
    assert "Now in doubt: 1 entry" in ran.out
    assert ran.err == "warning: Goals come only when they are named: GOAL.\n"
    assert git("show", "--format=", "--name-only").split() == [
        "store/finding/FIN-5.md",
        "store/finding/FIN-RETRY.md",
        "store/negative-knowledge/NEG-LOCK.md",
    ]
    assert lessons(store) == []
    assert store.adopt("locks").summary == "nothing to adopt from locks"
    git("merge", "--no-edit", "locks")
    assert (repo / "locks.py").exists()


def test_a_named_entry_brings_its_chain_and_its_missing_premises(store, sibling):
    sibling.file("The queue is Redis", "context", "Ops", id="QUEUE")
    sibling.supersede("FIN-RETRY", "Webhooks retry 5 times", "Docs", id="FIN-5", depends_on="QUEUE", commit=False)
    assert {fact.id: fact.standing for fact in store.adopt("locks", "fin-retry").entries} == {
        "FIN-RETRY": "dead",
        "FIN-5": "live",
        "QUEUE": "live",
    }
    assert lessons(store) == ["NEG-LOCK"]


def test_what_both_branches_changed_keeps_the_acts_of_both(store, sibling, git, clock):
    sibling.bury("FIN-RETRY", "They never retry")
    clock("2026-06-02T12:00:00Z")
    store.confirm("FIN-RETRY", evidence="Log")
    assert "a later merge may stop there" in store.adopt("locks", "FIN-RETRY").warnings[0]
    merged(store, git)
    fact = store.show("FIN-RETRY")
    assert (fact.status, [event["act"] for event in fact.history]) == ("disproven", ["bury", "confirm"])


def test_a_burial_that_was_adopted_and_undone_comes_back_neither_by_adopt_nor_by_merge(store, sibling, git, clock):
    sibling.bury("FIN-RETRY", "They never retry")
    store.adopt("locks")
    clock("2026-06-02T12:00:00Z")
    store.revive("FIN-RETRY", "They do")
    assert store.adopt("locks").paths == ()
    merged(store, git)
    assert store.show("FIN-RETRY").standing == "live"


def test_later_acts_on_the_branch_are_adopted_in_turn(store, sibling, git):
    store.adopt("locks")
    sibling.bury("NEG-LOCK", "Sorting the rows cures it")
    assert store.adopt("locks").warnings == ()
    git("merge", "--no-edit", "locks")
    assert store.show("NEG-LOCK").standing == "dead"


def test_another_fact_under_the_same_id_is_kept_once_beside_this_one(store, sibling, git, clock):
    clock("2026-06-02T12:00:00Z")
    store.file("File locks fail on NFS", "negative-knowledge", "Ops", id="NEG-LOCK")
    (adopted,) = store.adopt("locks", "NEG-LOCK").entries
    assert adopted.id.startswith("NEG-LOCK-")
    assert lessons(store) == []
    assert store.adopt("locks").paths == ()
    merged(store, git)
    assert [fact.id for fact in store.list(category="negative-knowledge")] == ["NEG-LOCK", adopted.id]


def test_a_renamed_entry_leaves_no_twin(store, sibling, git):
    git("mv", "finding/FIN-RETRY.md", "finding/FIN-HOOKS.md", cwd=sibling.root)
    sibling.commit()
    store.adopt("locks", "FIN-HOOKS")
    assert [fact.id for fact in store.list()] == ["FIN-HOOKS"]
    git("merge", "--no-edit", "locks")


def test_half_of_a_supersession_is_never_taken(store, sibling, cli):
    sibling.supersede("FIN-RETRY", "Webhooks retry 5 times", "Docs", id="FIN-5")
    edit(sibling, "finding/FIN-5.md", "5 times", "6 times")
    ran = cli("adopt", "locks")
    assert (ran.status, store.show("FIN-RETRY").standing) == (1, "live")
    assert ran.out.startswith("adopt NEG-LOCK from locks")
    assert "Run `strata commit` there first." in ran.out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(("lokcs",), "locks"), (("main",), "has the facts"), (("locks", "NEG-LOKC"), "NEG-LOCK"), (("--all",), "name")],
)
def test_a_wrong_name_is_refused(store, sibling, arguments, said):
    with pytest.raises(StrataError) as refusal:
        store.adopt(*arguments)
    assert said in refusal.value.hint
