"""A goal that is met stops riding along, and one that is given up leaves its lesson."""

import pytest

from strata import StrataError


def test_a_goal_whose_test_passes_is_told_at_the_start_only(store, goal):
    assert "COM-NET" in store.brief("weather").text
    goal()
    assert "COM-NET" not in store.brief("weather").text
    assert "open goal" not in store.brief("weather").text
    assert "its test passes now; complete it with `strata goal check COM-NET`" in store.brief().text
    assert [each["command"] for each in store.consolidate()["groups"]] == ["strata goal check COM-NET"]
    assert store.show("COM-NET").status == "open"


def test_a_blocked_goal_and_a_past_briefing_are_not_tested(store, goal):
    goal()
    assert "COM-NET" in store.brief("weather", known_at="2026-06-01").text
    store.bury("DEC-TERMS", reason="Reversed")
    assert "COM-NET" in store.brief("weather").text


def test_abandoning_files_what_was_learnt_in_one_commit(store, goal, cli, git):
    before = int(git("rev-list", "--count", "HEAD"))
    for _ in range(2):  # The second is a retry.
        assert cli("goal", "abandon", "COM-NET", "--learnt", "The contract fixes net 14").status == 0
    assert int(git("rev-list", "--count", "HEAD")) == before + 1
    (lesson,) = store.list(category="finding")
    assert (lesson.claim, lesson.source, lesson.standing) == ("The contract fixes net 14", "Work on COM-NET", "live")
    (ended,) = store.goal_list(all=True)
    assert (ended.details["state"], ended.reason) == ("abandoned", lesson.claim)


def test_what_was_known_before_is_nothing_learnt(store, goal):
    with pytest.raises(StrataError, match="Nothing given is newer"):
        store.goal_abandon("COM-NET", learnt="Customers get a month to pay")
    assert store.show("COM-NET").status == "open"
