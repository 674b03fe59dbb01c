"""Lessons from branches that have not been merged."""

from tests.features.branches.conftest import sibling  # noqa: F401


def test_a_failure_on_another_branch_is_told_with_its_branch(store, sibling):  # noqa: F811
    briefing = store.brief("lock the stock rows")
    assert "## On other branches (not merged here)\n- On branch locks, NEG-LOCK: " in briefing.text
    assert "This branch has nothing on this topic." in briefing.text
    assert [(each.id, each.details) for each in briefing.entries] == [
        ("NEG-LOCK", {"section": "branches", "branch": "locks"})
    ]
    assert "locks" not in store.brief("webhooks").text


def test_a_burial_elsewhere_is_told_and_changes_no_standing(store, sibling):  # noqa: F811
    sibling.bury("FIN-RETRY", reason="The logs show five")
    briefing = store.brief("webhooks")
    assert "FIN-RETRY is disproven there" in briefing.text
    assert [(each.details["section"], each.standing) for each in briefing.entries] == [
        ("current", "live"),
        ("branches", "dead"),
    ]


def test_lessons_fit_the_budget(store, sibling):  # noqa: F811
    for budget in range(20, 200, 15):
        briefing = store.brief("lock the stock rows", budget=budget)
        assert briefing.tokens <= budget
        assert bool(briefing.entries) == ("NEG-LOCK" in briefing.text)
