"""What set-up writes has the promised effect in the real clients."""

from pathlib import Path

import pytest

from strata import Store

ROOT = Path(__file__).parents[2]
CORE = "Money is kept in whole cents"
FILE = 'strata file "Refunds take a week" -c finding -s Support --id FIN-REFUNDS'
only_claude = pytest.mark.parametrize("client", ["claude"], indirect=True)


def note(client, text):
    return client.tool("record", command="note add", input={"text": text})


def test_with_allow_the_agent_records_unasked_and_can_run_no_other_command(client, store, set_up, repo, git):
    set_up("--allow")
    if client.name == "gemini":
        set_up("--allow", "--user")
    other = "strata mount add zoo ../zoo" if client.name == "codex" else "strata site pages"
    Store.init(repo.parent / "zoo")
    script = [client.shell(FILE), *client.wait_for_server(), note(client, "Half done"), client.shell(other)]
    client.run("Go on", [*script, client.say("Done.")])
    assert store.show("FIN-REFUNDS").standing == "live"
    assert store.note_show()["text"] == "Half done"
    assert git("log", "-2", "--format=%s").splitlines() == ["add a note to main", "file FIN-REFUNDS"]
    assert not (repo / "pages").exists()


def test_the_users_own_set_up_works_from_a_subfolder(client, store, set_up, repo):
    set_up("--user", "--allow")
    script = [client.shell(FILE), *client.wait_for_server(), note(client, "Half done"), client.say("Done.")]
    session = client.run("Go on", script, folder=repo / "src")
    assert session.sent(0).count(CORE) == 1
    assert store.show("FIN-REFUNDS").standing == "live"
    assert store.note_show()["text"] == "Half done"


def test_the_users_own_set_up_is_silent_where_there_is_no_store(client, set_up, repo):
    (repo / "notes.txt").write_text("Zebras\n")
    set_up("--user")
    session = client.run("Go on", [client.read("notes.txt"), client.say("Done.")])
    assert len(session.requests) == 2
    assert "Zebras" in session.sent(1)
    assert not any(words in session.sent(1) for words in ("Strata", "mcp__strata", "mcp_strata"))


@only_claude
def test_the_plugin_installs_from_the_repository_and_works_from_a_subfolder(client, store, repo):
    client.manage("plugin", "marketplace", "add", ROOT)
    client.manage("plugin", "install", "strata@strata")
    search = client.call("mcp__plugin_strata_strata__search", query="money")
    flags = ["--allowedTools", "mcp__plugin_strata_strata"]
    session = client.run("Go on", [search, client.say("Done.")], folder=repo / "src", flags=flags)
    assert CORE in session.sent(0)
    assert session.first_with('"id":"CNV-CENTS"') == 1
    assert store.doctor()["checks"][1]["message"] == "The Strata plugin is enabled."


@only_claude
def test_mcp_writes_to_the_worktree_in_which_the_agent_works(client, store, set_up, repo):
    set_up("--allow")
    script = [
        client.call("EnterWorktree", name="task"),
        note(client, "In the worktree"),
        client.call("ExitWorktree", action="keep"),
        note(client, "At home"),
        client.say("Done."),
    ]
    client.run("Go on", script)
    assert Store(repo / ".claude/worktrees/task/store").note_show()["text"] == "In the worktree"
    assert store.note_show()["text"] == "At home"


@only_claude
def test_mcp_writes_to_the_worktree_of_a_subagent_that_has_its_own(client, store, set_up, repo):
    set_up("--allow")
    task = client.subagent("Try it", isolation="worktree")
    client.run("Go on", [task, note(client, "From the subagent"), client.report("Tried"), client.say("Done.")])
    [worktree] = (repo / ".claude/worktrees").iterdir()
    assert Store(worktree / "store").note_show()["text"] == "From the subagent"
    assert not store.note_show()["text"]
