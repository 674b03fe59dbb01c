import json
import tomllib

import pytest

from scripts.command_reference import every_command
from strata.features.agents.setup.permissions import COMMANDS

AGENTS = ("claude", "codex", "cursor", "gemini")


def rules(repo):
    return json.loads((repo / ".claude/settings.json").read_text())["permissions"]["allow"]


@pytest.mark.parametrize("agent", AGENTS)
def test_only_the_flag_permits_anything_and_removal_takes_it_back(agent, store, cli, tree):
    assert "--allow" in cli("setup", agent).out
    plain = tree()
    assert not any(word in (data or b"") for data in plain.values() for word in (b'"allow"', b"trust", b'"approve"'))
    assert "without approval" in cli("setup", agent, "--allow").out
    assert tree() != plain
    assert "nothing changed" in cli("setup", agent).out
    cli("setup", agent, "--remove")
    assert tree() == {}


def test_no_permitted_command_takes_a_program_to_run():
    commands = dict(every_command(groups=True))
    assert set(COMMANDS) <= set(commands)
    for path, command in commands.items():
        if any(f"{path} ".startswith(f"{name} ") for name in COMMANDS):
            flags = {flag for parameter in command.params for flag in parameter.opts}
            assert not flags & {"--model-command", "--score-command", "--program", "--model-url"}, path


def test_the_rules_follow_the_program_and_leave_the_users_own(store, repo, save):
    own = ["Bash(make *)", "Bash(uv run strata brief *)", "Bash(strata site *)"]
    save(".claude/settings.json", text := json.dumps({"permissions": {"allow": own}}))
    store.setup("claude", allow=True, program="/opt/strata")
    assert "Bash(/opt/strata failure add *)" in rules(repo)
    store.setup("claude", program="strata")
    assert rules(repo) == [*own, "mcp__strata", *(f"Bash(strata {name} *)" for name in COMMANDS)]
    store.setup("claude", remove=True)
    assert (repo / ".claude/settings.json").read_text() == text


def test_another_server_of_the_same_name_is_not_permitted(store, repo, save):
    save(".mcp.json", '{"mcpServers": {"strata": {"url": "https://example.com/mcp"}}}')
    store.setup("claude", allow=True)
    assert "mcp__strata" not in rules(repo)


def test_codex_approves_the_server_and_keeps_a_rules_file_of_the_users(store, repo, save, cli):
    theirs = save(".codex/rules/strata.rules", "# Mine\n")
    assert "did not write it" in cli("setup", "codex", "--allow").err
    store.setup("codex")
    store.setup("codex", remove=True)
    assert theirs.read_text() == "# Mine\n"
    theirs.unlink()
    store.setup("codex", allow=True)
    server = tomllib.loads((repo / ".codex/config.toml").read_text())["mcp_servers"]["strata"]
    assert server["default_tools_approval_mode"] == "approve"
