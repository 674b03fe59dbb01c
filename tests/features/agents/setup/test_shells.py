import json

import pytest

from strata.features.agents.setup import locations, shells

PROGRAM = "C:/Program Files/Python/strata.exe"
FILES = {"codex": ".codex/hooks.json", "cursor": ".cursor/hooks.json", "gemini": ".gemini/settings.json"}


@pytest.fixture(autouse=True)
def windows(monkeypatch):
    monkeypatch.setattr(shells, "is_windows", lambda: True)
    monkeypatch.setattr(locations, "is_runnable", lambda *_: True)


def first_handler(path):
    first = next(iter(json.loads(path.read_text())["hooks"].values()))[0]
    return first.get("hooks", [first])[0]


@pytest.mark.parametrize("agent", FILES)
def test_a_quoted_path_gets_the_call_operator_also_where_a_release_left_it_out(agent, store, repo, tree):
    store.setup(agent, program=f'"{PROGRAM}"')
    path, right = repo / FILES[agent], tree()
    assert first_handler(path)["command"] == f'& "{PROGRAM}" hook session-start --agent {agent}'
    assert store.doctor()["ok"]
    path.write_text(path.read_text().replace('"& ', '"'))
    assert any("PowerShell" in check["message"] and check["state"] == "broken" for check in store.doctor()["checks"])
    store.setup(agent)
    assert tree() == right
    store.setup(agent, remove=True)
    assert tree() == {}


def test_claude_code_starts_a_quoted_path_with_no_shell(store, repo):
    store.setup("claude", program=f'"{PROGRAM}"')
    handler = first_handler(repo / ".claude/settings.json")
    assert (handler["command"], handler["args"][:2]) == (PROGRAM, ["hook", "session-start"])


def test_a_plain_path_needs_nothing_and_a_dollar_is_not_expanded():
    assert shells.shell_line(["C:/bin/strata.exe", "C:/a$b", "O'Neil"]) == "C:/bin/strata.exe 'C:/a$b' \"O'Neil\""
