"""Every way to end a goal without its test or evidence is refused, or is an error in `check`."""

import pytest

from strata import StrataError

PATH = "commitment/COM-NET.md"
ACTS = {
    "confirm": lambda s: s.confirm("COM-NET", status="settled"),
    "confirm as assumed": lambda s: s.confirm("COM-NET", status="assumed"),
    "bury": lambda s: s.bury("COM-NET", "Done", status="retired"),
    "supersede": lambda s: s.supersede("COM-NET", "That is all done", "Me", status="settled"),
    "supersede by": lambda s: s.supersede("COM-NET", by="DEC-TERMS"),
    "merge": lambda s: s.merge("COM-NET", "DEC-TERMS"),
    "file": lambda s: s.file("That is all done", "finding", "Me", fields={"supersedes": "COM-NET"}),
}


def errors(store):
    return {problem.code for problem in store.check() if problem.severity == "error"}


@pytest.mark.parametrize("act", ACTS)
def test_the_daily_acts_refuse(store, goal, act):
    with pytest.raises(StrataError) as refusal:
        ACTS[act](store)
    assert refusal.value.code == "goal-needs-check"
    assert [each.id for each in store.goal_list()] == ["COM-NET"]


@pytest.mark.parametrize(
    ("old", "new", "code"),
    [
        ("status: open", "status: settled", "goal-unproven"),
        ("status: open", "status: assumed", "goal-unproven"),
        ("status: open", "status: retired", "goal-dropped"),
        ("status: open", "status: open\nvalid-until: 2026-06-01", "goal-dropped"),
        ("category: commitment", "category: finding", "goal-dropped"),
        ("NET_DAYS = 30", "NET_DAYS", "goal-test-changed"),
        ("done-when:", "was-done-when:", "goal-test-changed"),
    ],
)
def test_a_hand_edit_is_an_error_also_after_commit(store, goal, edit, cli, old, new, code):
    edit(PATH, old, new)
    assert code in errors(store)
    cli("commit")
    assert code in errors(store)


def test_deleting_it_or_replacing_it_by_hand(store, goal, git, write):
    write("finding/FIN-DONE.md", "---\nsupersedes: COM-NET\n---\n# That is all done\n")
    assert "goal-dropped" in errors(store)
    (store.root / "finding/FIN-DONE.md").unlink()
    git("rm", "-q", f"store/{PATH}")
    git("commit", "-m", "Tidy")
    assert errors(store) == {"goal-dropped"}


def test_a_weakened_test_completes_nothing(store, goal, edit):
    edit(PATH, "NET_DAYS = 30", "NET_DAYS")
    (check,) = store.goal_check("COM-NET").details["checks"]
    assert check["state"] == "test-changed"
    assert "NET_DAYS = 30" in check["why"]
    assert store.show("COM-NET").status == "open"


@pytest.mark.parametrize(("met", "status"), [(False, "open"), (True, "settled")])
def test_goal_check_puts_a_false_status_right(store, goal, edit, clock, met, status):
    clock("2026-06-09T12:00:00Z")
    edit(PATH, "status: open", "status: settled")
    if met:
        goal()
    assert store.goal_check().details["passed"] is met
    assert store.show("COM-NET", known_at="2026-06-05").status == "open"
    assert (store.show("COM-NET").status, errors(store)) == (status, set())


def test_an_old_passing_receipt_does_not_outlast_a_later_failure(store, goal, edit, repo):
    goal()
    store.goal_check()
    (repo / "terms.py").write_text("")
    edit(PATH, "status: settled", "status: open")
    store.goal_check()
    edit(PATH, "status: open", "status: settled")
    assert errors(store) == {"goal-unproven"}


def test_filing_it_again_as_settled(store, goal):
    store.file("Support answers within a day", "commitment", "Contract", status="settled")
    assert errors(store) == set()
    store.file("The code uses net 30", "commitment", "Me", status="settled")
    assert errors(store) == {"goal-unproven"}


def test_commit_takes_new_words_only_as_an_amendment(store, goal, edit, cli):
    edit(PATH, "# The code uses net 30", "# Nothing is left to do")
    ran = cli("commit")
    assert ran.status == 1
    assert "--amend" in ran.out + ran.err
    assert cli("commit", "COM-NET", "--amend").status == 0
    assert (store.goal_list()[0].claim, errors(store)) == ("Nothing is left to do", set())


def test_one_goal_added_on_two_branches_can_be_merged(store, git):
    git("switch", "-c", "other")
    store.goal_add({"id": "A", "claim": "There is a guide", "source": "Me", "done_when": {"path": "guide.md"}})
    git("switch", "main")
    store.goal_add({"id": "B", "claim": "The guide exists", "source": "Me", "done_when": {"path": "guide.md"}})
    git("merge", "other")
    store.merge("A", "B")
    assert ([each.id for each in store.goal_list()], errors(store)) == (["B"], set())
