"""One turn in each real client: what Strata says reaches the model when it matters, and the agent settles the doubt."""

import pytest

from strata.features.curation.own_output import REQUEST_START
from strata.features.curation.transcripts import turns_of

PROMPT = "Give customers more time"
DECISION = "Postings in `src/ledger.py` are never updated, only reversed"
FACT = "`NET_DAYS` in `src/terms.py` is 30"
NEW_FACT = "`NET_DAYS` in `src/terms.py` is 45"
SETTLE = f"strata supersede FIN-NET '{NEW_FACT}'"
INSTEAD = "Stop the refund worker first"
AUTHORS = {"claude": "agent:claude-code", "codex": "agent:codex", "gemini": "agent:gemini"}


@pytest.fixture
def memory(store, cli):
    store.file(DECISION, "decision", "Audit review", id="DEC-REVERSE", status="settled")
    store.file(FACT, "finding", "Payment terms", id="FIN-NET", status="settled")
    failure = ["--tried", "Migrating while workers run", "--because", "They hold a lock", "--instead", INSTEAD]
    assert cli("failure", "add", *failure, "--command", "sh migrate.sh").status == 0
    return store


def test_the_agent_hears_of_each_thing_as_it_works_and_settles_what_it_broke(client, memory, set_up, git):
    set_up("--allow")
    script = {
        "read": client.read("src/ledger.py"),
        "read before editing": client.read("src/terms.py"),
        "edit": client.edit("src/terms.py", "NET_DAYS = 30", "NET_DAYS = 45"),
        "fail": client.shell("sh migrate.sh"),
        "finish": client.say("Customers now have 45 days."),
        "settle": client.shell(SETTLE),
        "finish again": client.say("The memory is up to date."),
    }
    session = client.run(PROMPT, list(script.values()), flags=client.free_hand)
    after = {step: number for number, step in enumerate(script, 1)}

    assert session.first_with("Money is kept in whole cents") == 0
    assert session.first_with(DECISION) == after["read"]
    assert session.first_with(SETTLE) == after["edit"]
    assert session.first_with(INSTEAD) == after["fail"]
    assert session.first_with(REQUEST_START) == after["finish"]
    assert "FIN-NET" in session.sent(after["finish"]).partition(REQUEST_START)[2]
    assert (len(session.requests), session.sent(-1).count(REQUEST_START)) == (len(script), 1)

    assert memory.sweep() == []
    new = memory.show(memory.show("FIN-NET").superseded_by[0])
    assert (new.claim, new.standing, new.recorded_by) == (NEW_FACT, "live", AUTHORS[client.name])
    assert git("log", "-1", "--format=%s").startswith("supersede FIN-NET")
    assert "Hooks last ran" in str(memory.doctor())

    [transcript] = client.transcripts()
    turns = turns_of(transcript.read_text("utf-8"), unread := [])
    assert [turn.role for turn in turns] == ["user", *["call", "result"] * 4, "assistant", "assistant"]
    assert (turns[0].text, unread) == (PROMPT, [])
    assert "relation refunds is locked" in turns[8].text
    assert not any(words in str(turns) for words in ("FIN-NET", "DEC-REVERSE", "whole cents", INSTEAD))


def test_an_agent_that_settles_over_mcp_at_once_is_not_asked_again(client, memory, set_up):
    set_up("--allow")
    script = [
        *client.wait_for_server(),
        client.read("src/terms.py"),
        client.edit("src/terms.py", "NET_DAYS = 30", "NET_DAYS = 45"),
        client.tool("supersede", old="FIN-NET", claim=NEW_FACT),
        client.say("Customers now have 45 days."),
    ]
    session = client.run(PROMPT, script, flags=client.free_hand)
    assert (len(session.requests), session.first_with(REQUEST_START), memory.sweep()) == (len(script), None, [])
    assert [fact.claim for fact in memory.list(by=AUTHORS[client.name], unreviewed=True)] == [NEW_FACT]


def test_a_turn_that_changes_nothing_ends_unasked_and_two_set_ups_say_nothing_twice(client, memory, set_up):
    set_up()
    set_up("--user")
    session = client.run("What does the ledger do?", [client.read("src/ledger.py"), client.say("It posts.")])
    assert len(session.requests) == 2
    assert [session.sent(1).count(words) for words in ("whole cents", DECISION)] == [1, 1]


@pytest.mark.parametrize("client", ["claude", "gemini"], indirect=True)
def test_a_subagent_gets_the_opening_briefing(client, store, set_up):
    set_up()
    script = [client.subagent("Count the zebras"), client.report("Three"), client.say("Done.")]
    session = client.run("Delegate this", script, flags=client.free_hand)
    assert "Delegate this" not in session.sent(1)
    assert "Count the zebras" in session.sent(1)
    assert "Money is kept in whole cents" in session.sent(1)
