import json
import os
import shlex
import shutil
import time
from pathlib import Path

import pytest

from strata.features.agents.setup.locations import own_program

NOT_RUN = ("activity", "absent")


def states(report, agent):
    return {(check["part"], check["state"]) for check in report["checks"] if check["agent"] == agent} - {NOT_RUN}


def test_it_says_what_is_wired_and_what_is_not(store, cli):
    store.setup("claude")
    ran = cli("doctor", "--json")
    assert ran.status == 0
    assert ran.json == store.doctor()
    assert states(ran.json, "claude") == {(part, "ok") for part in ("hooks", "mcp", "instructions", "skill")}
    assert states(ran.json, "codex") == {("hooks", "absent")}


def test_it_says_when_each_hook_last_ran(store, cli, monkeypatch):
    store.setup("claude")
    store.setup("codex")
    cli("hook", "session-start", "--agent", "codex", stdin='{"session_id": "s"}')
    later = time.time() + 3 * 86_400 + 60
    monkeypatch.setattr(time, "time", lambda: later)
    said = cli("doctor").out
    assert "claude activity: No hook has run in this checkout yet." in said
    assert "codex activity: Hooks last ran: session-start 3 days ago." in said


def test_with_no_store_it_says_so(repo, cli):
    ran = cli("doctor")
    assert ran.status == 1
    assert "strata init" in ran.out


def handler(settings):
    return settings["hooks"]["SessionStart"][0]["hooks"][0]


@pytest.mark.parametrize(
    ("change", "state", "words"),
    [
        (lambda s: handler(s).update(command="/gone/strata hook session-start"), "broken", "/gone/strata"),
        (lambda s: handler(s).update(command=handler(s)["command"] + " --store moved"), "broken", "not a store"),
        (lambda s: handler(s).update(command=handler(s)["command"] + " --old"), "warning", "--old"),
        (lambda s: s["hooks"].pop("UserPromptSubmit"), "broken", "UserPromptSubmit"),
        (lambda s: s["hooks"]["SessionStart"][0].update(matcher="startup"), "warning", "compaction"),
        (lambda s: s.update(disableAllHooks=True), "broken", "disableAllHooks"),
    ],
)
def test_each_fault_in_the_hooks_is_named(change, state, words, store, repo, cli):
    store.setup("claude")
    path = repo / ".claude/settings.json"
    settings = json.loads(path.read_text())
    change(settings)
    path.write_text(json.dumps(settings))
    ran = cli("doctor")
    assert ran.status == (state == "broken")
    assert any(line.startswith(state) and words in line for line in ran.out.splitlines())


def test_setup_mends_what_the_doctor_finds(store, repo):
    store.setup("codex", program="/gone/strata")
    shutil.rmtree(repo / ".agents")
    assert states(store.doctor(), "codex") >= {("hooks", "broken"), ("mcp", "broken"), ("skill", "warning")}
    store.setup("codex")
    assert {state for _, state in states(store.doctor(), "codex")} == {"ok"}


def test_unreadable_settings_files_and_mounts_are_broken(store, save, write):
    save(".gemini/settings.json", "{oops")
    write("finding/FIN-X.md", "---\nstatus: [\n---\n# X\n")
    write("strata.toml", '[mounts]\nteam = "../team"\n')
    report = store.doctor()
    assert states(report, "gemini") == {("settings", "broken")}
    assert states(report, None) >= {("store", "broken"), ("mounts", "broken")}


def test_a_hidden_agents_file_and_an_edited_block_are_warnings(store, save):
    save("AGENTS.md", "Use tabs.\n")
    own = save("CLAUDE.md", "Be brief.\n")
    store.setup("claude")
    own.write_text(own.read_text().replace("Settle", "Relax"))
    warnings = [check["message"] for check in store.doctor()["checks"] if check["state"] == "warning"]
    assert warnings == [
        "The block in CLAUDE.md is out of date, or was edited.",
        "CLAUDE.md hides AGENTS.md from Claude Code.",
    ]


def test_a_stale_block_of_exported_facts_is_reported(store, repo):
    def states():
        return [check["state"] for check in store.doctor()["checks"] if check["part"] == "export"]

    store.file("Money is kept in whole cents", "convention", "Style guide", id="CNV-CENTS", core=True)
    assert states() == []
    store.export_agents(repo / "AGENTS.md")
    assert states() == ["ok"]
    store.bury("CNV-CENTS", "Some currencies have three decimals")
    assert states() == ["warning"]


@pytest.mark.parametrize(
    ("agent", "name", "setting", "part"),
    [
        ("claude", ".claude/settings.local.json", {"disabledMcpjsonServers": ["strata"]}, "mcp"),
        ("claude", ".claude/settings.json", {"permissions": {"deny": ["mcp__strata"]}}, "mcp"),
        ("claude", "~/.claude/settings.json", {"disableAllHooks": True}, "hooks"),
        ("codex", ".codex/config.toml", "enabled = false", "mcp"),
        ("codex", ".codex/config.toml", "[features]\nhooks = false", "hooks"),
        ("codex", "~/.codex/config.toml", "features.hooks = false", "hooks"),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"enabled": False}}, "hooks"),
        ("gemini", ".gemini/settings.json", {"hooksConfig": {"disabled": ["strata hook stop"]}}, "hooks"),
        ("gemini", ".gemini/settings.json", {"mcp": {"excluded": ["strata"]}}, "mcp"),
        ("gemini", "~/.gemini/settings.json", {"mcp": {"allowed": ["db"]}}, "mcp"),
        ("gemini", "~/.gemini/mcp-server-enablement.json", {"strata": {"enabled": False}}, "mcp"),
    ],
)
def test_a_setting_that_turns_strata_off_is_named(agent, name, setting, part, store, repo):
    store.setup(agent)
    path = repo / os.path.expanduser(name)
    path.parent.mkdir(exist_ok=True)
    text = path.read_text() if path.exists() else ""
    path.write_text(text + setting if name.endswith(".toml") else json.dumps(json.loads(text or "{}") | setting))
    [check] = [check for check in store.doctor()["checks"] if (check["agent"], check["part"]) == (agent, part)]
    assert check["state"] == "broken"
    assert path.name in check["message"]


def test_the_project_can_turn_on_what_the_user_turned_off(store, save):
    save(Path.home() / ".claude/settings.json", '{"disableAllHooks": true}')
    save(".claude/settings.local.json", '{"disableAllHooks": false}')
    store.setup("claude")
    assert store.doctor()["ok"]


def test_the_plugin_counts_as_a_set_up(store, save):
    save(Path.home() / ".claude/settings.json", '{"enabledPlugins": {"strata@strata": true}}')
    assert ("hooks", "ok") in states(store.doctor(), "claude")


# The hooks and events that the first release set up.
RELEASED = {
    "claude": (".claude/settings.json", {"session-start": "SessionStart", "prompt": "UserPromptSubmit"}),
    "codex": (".codex/hooks.json", {"session-start": "SessionStart", "prompt": "UserPromptSubmit"}),
    "cursor": (".cursor/hooks.json", {"session-start": "sessionStart"}),
    "gemini": (
        ".gemini/settings.json",
        {"session-start": "SessionStart", "prompt": "BeforeAgent", "compact": "PreCompress"},
    ),
}


@pytest.mark.parametrize("agent", RELEASED)
def test_a_releases_set_up_is_old_but_not_broken_and_keeps_its_hooks_when_upgraded(agent, store, save, tree):
    name, events = RELEASED[agent]
    old = {}
    for hook, event in events.items():
        handler = {"command": shlex.join([*own_program(), "hook", hook, "--agent", agent]), "timeout": 30}
        old[event] = [handler if agent == "cursor" else {"hooks": [{"type": "command", **handler}]}]
    path = save(name, json.dumps({"hooks": old}, indent=2))
    report = store.doctor()
    assert report["ok"]
    assert any("older than this Strata" in check["message"] for check in report["checks"])
    store.setup(agent)
    new = json.loads(path.read_text())["hooks"]
    assert {event: new[event] for event in old} == old != new
    assert ("hooks", "ok") in states(store.doctor(), agent)
    store.setup(agent, remove=True)
    assert tree() == {}


def test_set_up_and_the_doctor_name_the_git_setting_that_fits_the_team(store, save, cli):
    save(".git/hooks/pre-commit", "#!/bin/sh\nmake test\n").chmod(0o755)
    assert "stage" in cli("setup", "claude").out
    [check] = [check for check in store.doctor()["checks"] if check["part"] == "git"]
    assert (check["state"], "stage" in check["hint"]) == ("warning", True)


@pytest.mark.parametrize("name", ["docs/adr/0001-use-cents.md", "AGENTS.md", ".claude/rules/money.md"])
def test_set_up_and_the_doctor_name_what_could_be_followed_but_not_their_own_files(name, store, save, cli):
    def follow_checks():
        return [(each["state"], each["message"]) for each in store.doctor()["checks"] if each["part"] == "follow"]

    assert not any(store.setup(agent).details["advice"] for agent in ("claude", "cursor", "gemini"))
    assert follow_checks() == []
    save(name, "# Use cents\n\nStatus: accepted\n\n- Always keep money in whole cents.\n")
    source = os.path.dirname(name) or name
    assert f"not followed: {source}. `strata follow`" in cli("setup", "codex").out
    assert [state for state, _ in follow_checks()] == ["absent"]
    store.follow([source])
    assert follow_checks() == [("ok", source)]


@pytest.mark.parametrize(("value", "state"), [("false", "absent"), ('"off"', "broken")])
def test_a_hook_that_the_store_turns_off_is_named(value, state, store, repo):
    with (repo / "store/strata.toml").open("a") as settings:
        settings.write(f"\n[hooks]\nstop = {value}\n")
    assert states(store.doctor(), None) == {("store", "ok"), ("hooks", state)}
