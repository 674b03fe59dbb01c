import json
import os
from pathlib import Path

import pytest

AGENTS = ("claude", "codex", "cursor", "gemini")


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("agent", AGENTS)
def test_it_writes_only_at_home_makes_no_store_and_is_removed_whole(agent, repo, cli, tree):
    before = files_in(Path.home())
    assert cli("setup", agent, "--user", "--allow").status == 0
    written = files_in(Path.home())
    assert (tree(), (repo / "store").exists()) == ({}, False)
    assert not [name for name in written if name.endswith(".md")]
    assert b"--if-store" in b"".join(written.values())
    assert "nothing changed" in cli("setup", agent, "--user").out
    assert cli("setup", agent, "--user", "--remove").status == 0
    assert files_in(Path.home()) == before


def test_the_rest_of_claude_codes_own_state_stays(store):
    state = Path.home() / ".claude.json"
    state.write_text(text := '{\n  "numStartups": 7,\n  "projects": {}\n}')
    store.setup("claude", user=True, program="strata")
    assert json.loads(state.read_text())["mcpServers"]["strata"]["args"] == ["mcp", "--if-store"]
    store.setup("claude", user=True, remove=True)
    assert state.read_text() == text


@pytest.mark.parametrize(
    ("agent", "variable", "names"),
    [
        ("claude", "CLAUDE_CONFIG_DIR", {"settings.json", ".claude.json"}),
        ("codex", "CODEX_HOME", {"hooks.json", "config.toml"}),
        ("gemini", "GEMINI_CLI_HOME", {".gemini/settings.json"}),
    ],
)
def test_a_moved_folder_is_followed(agent, variable, names, store, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, str(tmp_path / "moved"))
    store.setup(agent, user=True)
    assert set(files_in(tmp_path / "moved")) == names
    assert set(os.listdir(Path.home())) == {".gitconfig"}


def test_it_is_tied_to_no_store(store, cli):
    assert cli("setup", "claude", "--user", "--store", store.root).status == 2


def test_the_doctor_sees_it(store):
    store.setup("gemini", user=True)
    found = [check for check in store.doctor()["checks"] if check["agent"] == "gemini"]
    assert {"hooks", "mcp"} <= {check["part"] for check in found if check["state"] == "ok"}
    assert str(Path.home()) in found[0]["message"]
