"""Changes that are scheduled or only proposed, met by other acts."""

import shlex

import pytest

from strata import StrataError


@pytest.fixture
def limit(store):
    store.file("The limit is 100", "finding", "Docs", id="A", valid_from="2026-01-01")
    return store


def test_an_upcoming_conclusion_is_briefed_with_its_dead_premise(limit):
    limit.file("Throttling starts at 90", "decision", "Plan", id="NEXT", valid_from="2026-09-01", depends_on="A")
    assert "doubt:" not in limit.brief("throttling").text
    limit.bury("A", "Misread")
    assert "doubt: rests on A, which is dead (disproven)" in limit.brief("throttling").text
    assert (limit.show("NEXT").standing, limit.why("NEXT")["doubts"][0]["chain"]) == ("upcoming", ["A"])


def test_calling_a_scheduled_change_off_says_how_to_keep_the_old_fact(limit, cli):
    limit.supersede("A", "The limit is 200", "Docs", id="B", valid_from="2026-09-01")
    (warning,) = limit.bury("B", "Called off", status="rejected").warnings
    assert warning.startswith("A still ends on 2026-09-01.")
    assert "considered from 2026-06-01 until 2026-06-01" in limit.brief("limit").text
    assert cli(*shlex.split(warning.partition("strata ")[2])).status == 0
    assert limit.show("A", as_of="2026-10-01").standing == "live"


def test_a_merge_cannot_wash_a_scheduled_end_away(limit, cli):
    limit.file("The limit is 100", "finding", "Wiki", id="COPY")
    limit.bury("A", "The plan ends", status="retired", valid_until="2026-09-01")
    with pytest.raises(StrataError, match="A ends on 2026-09-01 and COPY does not") as refusal:
        limit.merge("A", "COPY")
    assert cli(*shlex.split(refusal.value.hint.split("`")[1])[1:]).status == 0
    assert limit.list(standing="live", as_of="2026-09-01") == []


def test_a_merge_cannot_wash_a_failed_probe_away(limit, repo):
    probe = {"file": "limits.toml", "matches": "100"}
    limit.file("The limit is 100", "finding", "Wiki", id="COPY", fields={"probes": [probe]})
    (repo / "limits.toml").write_text("limit = 90")
    limit.verify()
    assert limit.show("COPY").standing == "doubt"
    limit.merge("COPY", "A")
    assert [doubt.kind for doubt in limit.show("A").doubts] == ["probe"]
    (repo / "limits.toml").write_text("limit = 100")
    limit.verify()
    assert limit.show("A").standing == "live"


def test_the_reason_for_a_proposal_reaches_the_right_headstone(limit):
    limit.supersede("A", "The limit is 200", "Docs", id="B", status="open", reason="More users")
    assert limit.show("A").reason is None
    limit.confirm("B", status="settled")
    limit.supersede("B", "The limit is 300", "Docs", id="C")
    assert [fact.reason for fact in limit.list()] == ["More users", None, None]


def test_a_batch_that_replaces_a_proposal_does_not_put_it_into_effect(limit):
    limit.supersede("A", "The limit is 200", "Docs", id="B", status="open")
    limit.file_batch([{"claim": "We leave the limit alone", "category": "decision", "source": "s", "supersedes": "B"}])
    assert limit.show("A").standing == "live"


def test_a_read_takes_an_entrys_path_and_a_fault_gives_no_traceback(limit, cli, monkeypatch):
    assert cli("show", "store/finding/A.md", "--json").json["id"] == "A"
    monkeypatch.delenv("STRATA_DEBUG")
    monkeypatch.setattr("strata.core.rules.view.View.fact", None)
    ran = cli("show", "A", "--json")
    assert (ran.status, ran.json["error"]["code"]) == (1, "internal")


def test_burying_a_proposal_that_lost_to_another_leaves_the_old_period_alone(limit):
    limit.supersede("A", "The limit is 200", "Docs", id="B", status="open", valid_from="2026-02-01")
    limit.supersede("A", "The limit is 300", "Docs", id="C")
    limit.bury("B", "C won", status="retired")
    assert (limit.show("A").valid_until, limit.show("A").superseded_by) == ("2026-06-01", ("C",))


def test_every_command_offered_for_a_tangled_fork_is_accepted(limit, write, cli):
    for name in "BC":
        write(f"finding/{name}.md", f"---\nsupersedes: A\nvalid-from: 2026-02-01\n---\n# The limit is {name}\n")
    limit.commit()
    limit.supersede("B", "The limit is 250", "Audit", id="FIX", disproven=True)
    limit.supersede("C", "The limit is 400", "Docs", valid_from="2026-09-01")
    commands = {remedy["command"] for fact in limit.sweep() for remedy in fact.details["remedies"]}
    assert "strata supersede A --by B --by C" in commands
    assert [cli(*shlex.split(command)[1:], "--dry-run").status for command in commands] == [0, 0, 0]
