import codecs
import json
import os
import shlex
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

import pytest

from strata import Store
from strata.features.agents.setup import locations as placing

AGENTS = ("claude", "codex", "cursor", "gemini")
THEIRS = {
    ".claude/settings.json": '{\n\t"model": "opus",\n\t"hooks": {\n\t\t"SessionStart": [\n\t\t\t{"hooks": [{"type": '
    '"command", "command": "echo strata is nice"}]}\n\t\t]\n\t}\n}',
    ".mcp.json": '{"mcpServers": {"db": {"command": "db-server"}}}\n',
    ".codex/hooks.json": '{\n  "hooks": {\n    "Stop": []\n  }\n}\n',
    ".codex/config.toml": '# mine\nmodel = "gpt"  # why\n\n[mcp_servers.db]\ncommand = "db-server"\n',
    ".cursor/hooks.json": '{\n    "version": 1,\n    "hooks": {"sessionStart": [{"command": "./mine.sh"}]}\n}\n',
    ".gemini/settings.json": '{\n  // mine\n  "theme": "dark" // why\n}\n',
    "CLAUDE.md": "# Rules\n\nBe brief.",
    "AGENTS.md": "# Agents\n\nUse tabs, café.\n",
    "GEMINI.md": "Be kind.\n\n",
}
SAVED_AS = {
    "plain": str.encode,
    "crlf and bom": lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.encode("utf-16"),
}


def commands(repo, name=".claude/settings.json"):
    groups = json.loads((repo / name).read_text("utf-8"))["hooks"]
    return [handler["command"] for each in groups.values() for group in each for handler in group["hooks"]]


@pytest.mark.parametrize("agent", AGENTS)
def test_a_dry_run_writes_nothing_a_second_run_changes_nothing_and_removal_leaves_nothing(agent, store, cli, tree):
    planned = cli("setup", agent, "--dry-run", "--json").json
    assert tree() == {}
    assert cli("setup", agent, "--json").json["files"] == planned["files"] != []
    written = tree()
    assert {name for name, data in written.items() if data} == set(planned["paths"])
    assert "nothing changed" in cli("setup", agent).out
    assert tree() == written
    assert cli("setup", agent, "--remove").status == 0
    assert tree() == {}


@pytest.mark.parametrize("form", SAVED_AS)
def test_the_users_files_are_merged_into_and_restored_byte_for_byte(form, store, save, tree, repo):
    for name, text in THEIRS.items():
        save(name, SAVED_AS[form](text))
    before = tree()
    for agent in AGENTS:
        store.setup(agent)
    after = tree()
    for name in THEIRS:
        assert len(after[name]) > len(before[name])
        assert after[name][:3] == before[name][:3]
        assert form != "crlf and bom" or after[name].count(b"\n") == after[name].count(b"\r\n")
    if form == "plain":
        assert commands(repo)[0] == "echo strata is nice"
        assert list(tomllib.loads(after[".codex/config.toml"].decode())["mcp_servers"]) == ["db", "strata"]
    assert [store.setup(agent).paths for agent in AGENTS] == [()] * 4
    for agent in AGENTS:
        store.setup(agent, remove=True)
    assert tree() == before


@pytest.mark.parametrize(
    ("agent", "name", "content"),
    [
        ("claude", ".claude/settings.json", '{\n  "model": "opus",\n}'),
        ("claude", ".claude/settings.json", '{"hooks": []}'),
        ("claude", ".claude/settings.json", '{"hooks": {"SessionStart": "x"}}'),
        ("claude", ".mcp.json", "{oops"),
        ("claude", "CLAUDE.md", "<!-- strata:begin loop -->\nmine\n"),
        ("codex", ".codex/config.toml", "model = "),
        ("cursor", ".cursor/mcp.json", b"\xff\x00\x01"),
        ("gemini", ".gemini/settings.json", "[]"),
    ],
)
def test_settings_that_cannot_be_read_stop_everything_even_the_new_store(agent, name, content, repo, cli, save, tree):
    save(name, content)
    before = tree()
    ran = cli("setup", agent)
    assert ran.status == 1
    assert Path(name).name in ran.err
    assert tree() == before
    assert not (repo / "store").exists()


def test_a_file_that_cannot_be_written_leaves_the_others_as_they_were(store, cli, save, tree, monkeypatch):
    save("CLAUDE.md", "Mine.\n")
    before, fsync, calls = tree(), os.fsync, []

    def full_disk(handle):
        calls.append(handle)
        if len(calls) == 3:
            raise OSError(28, "No space left on device")
        fsync(handle)

    monkeypatch.setattr(os, "fsync", full_disk)
    assert cli("setup", "claude", "--json").json["error"]["code"] == "cannot-write"
    assert tree() == before


def test_claude_gets_no_file_that_would_hide_agents_md(store, save, repo):
    save("AGENTS.md", "Use tabs.\n")
    store.setup("claude")
    assert not list(repo.rglob("CLAUDE*.md"))
    assert "strata brief" in (repo / ".claude/rules/strata.md").read_text()


@pytest.mark.parametrize("how", ["import", "link"])
def test_a_block_that_two_agents_read_stands_once_and_stays_until_both_are_removed(how, store, save, link, repo):
    shared = save("AGENTS.md", "Use tabs.\n")
    save("CLAUDE.md", "@AGENTS.md\n") if how == "import" else link("CLAUDE.md", "AGENTS.md")
    store.setup("claude")
    store.setup("codex")
    assert shared.read_text().count("strata:begin") == 1
    assert (repo / "CLAUDE.md").is_symlink() or (repo / "CLAUDE.md").read_text() == "@AGENTS.md\n"
    store.setup("codex", remove=True)
    assert "strata brief" in shared.read_text()
    store.setup("claude", remove=True)
    assert shared.read_text() == "Use tabs.\n"


def test_linked_settings_stay_linked_and_private(store, link, repo, tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text("{}\n")
    real.chmod(0o600)
    mode = real.stat().st_mode
    link(".claude/settings.json", real)
    store.setup("claude")
    assert "SessionStart" in real.read_text()
    assert real.stat().st_mode == mode
    store.setup("claude", remove=True)
    assert (repo / ".claude/settings.json").is_symlink()
    assert real.read_text() == "{}\n"


def test_a_link_to_another_kind_of_file_outside_the_project_is_refused(store, link, cli, tmp_path):
    (tmp_path / "profile").write_text("mine\n")
    link("CLAUDE.md", tmp_path / "profile")
    assert cli("setup", "claude", "--json").json["error"]["code"] == "outside-project"
    assert (tmp_path / "profile").read_text() == "mine\n"


def test_the_block_goes_where_the_agent_will_read_it(store, save):
    override = save("AGENTS.override.md", "A rule.\n" * 5000)
    save(".gemini/settings.json", '{"context": {"fileName": ["CONTEXT.md", "NOTES.md"]}}')
    notes = save("NOTES.md", "Mine.\n")
    assert "AGENTS.md" not in store.setup("codex").paths
    assert override.read_text().startswith("<!-- strata:begin")
    assert "GEMINI.md" not in store.setup("gemini").paths
    assert "strata brief" in notes.read_text()


def test_what_the_user_tuned_survives_a_second_run(store, save, repo):
    stale = {"type": "command", "command": "/gone/bin/strata hook session-start --old", "timeout": 5}
    piped = {"type": "command", "command": "strata hook prompt 2>/dev/null | tee log"}
    hooks = {"SessionStart": [{"hooks": [stale]}], "UserPromptSubmit": [{"hooks": [piped]}]}
    settings = save(".claude/settings.json", json.dumps({"hooks": hooks}))
    entry = {"command": "strata", "args": ["mcp", "--read-only"], "env": {"A": "b"}}
    servers = save(".mcp.json", json.dumps({"mcpServers": {"strata": entry}}))
    store.setup("claude", program="strata")
    assert commands(repo)[:2] == ["strata hook session-start --agent claude", piped["command"]]
    assert '"timeout": 5' in settings.read_text()
    assert json.loads(servers.read_text())["mcpServers"] == {"strata": entry}


def test_another_server_of_the_same_name_is_left_alone(store, save):
    text = '{"mcpServers": {"strata": {"url": "https://example.com/mcp"}}}'
    servers = save(".mcp.json", text)
    assert any("another server" in warning for warning in store.setup("claude").warnings)
    store.setup("claude", remove=True)
    assert servers.read_text() == text


def test_without_the_extra_there_is_no_mcp_entry(store, monkeypatch):
    monkeypatch.setattr(placing, "has_mcp", lambda: False)
    result = store.setup("claude")
    assert ".mcp.json" not in result.paths
    assert "strata-md[mcp]" in result.warnings[0]


def test_a_project_with_no_store_gets_one_at_its_top(repo, cli, monkeypatch, git):
    (repo / "src").mkdir()
    monkeypatch.chdir(repo / "src")
    assert "create store/" in cli("setup", "claude", "--dry-run").out
    assert not (repo / "store").exists()
    assert cli("setup", "claude", "--json").json["made_store"]
    assert git("ls-files", cwd=repo) == "store/strata.toml"
    assert (repo / ".claude/settings.json").exists()


def test_a_store_in_another_folder_is_found_and_two_are_not_guessed_between(repo, cli):
    Store.init("docs/memory")
    Store.init("other")
    assert cli("setup", "claude", "--json").json["error"]["code"] == "many-stores"
    cli("setup", "claude", "--store", "docs/memory")
    assert cli("setup", "codex").status == 0
    assert commands(repo, ".codex/hooks.json")[0].endswith("--store docs/memory")
    assert "--store docs/memory`" in (repo / "AGENTS.md").read_text()
    assert not (repo / "store").exists()


def test_plain_strata_is_written_only_if_the_agent_will_find_it(tmp_path, monkeypatch):
    name, scripts = "strata.exe" if os.name == "nt" else "strata", tmp_path / "venv"
    monkeypatch.setattr(sysconfig, "get_path", lambda _: str(scripts))
    monkeypatch.setattr(sys, "prefix", str(scripts))
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, (scripts, tmp_path / "bin"))))
    assert placing.own_program()[1:] == ("-P", "-m", "strata")
    for folder in (scripts, tmp_path / "bin"):
        folder.mkdir()
        (folder / name).touch(0o755)
    assert [Path(word) for word in placing.own_program()] == [scripts / name]
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    assert placing.own_program() == ("strata",)


def test_the_skill_is_valid(store, repo):
    from skills_ref import validate

    store.setup("claude")
    assert validate(repo / ".claude/skills/strata") == []


def test_every_example_that_the_agent_is_taught_runs(store, repo, cli, save):
    import re

    store.setup("claude")
    loop = re.findall(r"`(strata [^`]+)`", (repo / ".claude/rules/strata.md").read_text())
    skill = (repo / ".claude/skills/strata/SKILL.md").read_text()
    for name, content in re.findall(r"(?s)`([\w.]+)`:\n\n```\w+\n(.*?)```", skill):
        save(name, content)
    examples = [*loop, *re.findall(r"(?m)^strata .*", skill)]
    assert len(examples) > 15
    for example in examples:
        ran = cli(*shlex.split(example, comments=True)[1:])
        assert ran.status == int("exits 1" in example), (example, ran.out, ran.err)
    assert subprocess.run(["git", "diff", "--quiet"], check=False).returncode == 0


@pytest.mark.parametrize(
    ("agent", "files"),
    [
        ("claude", {".claude/settings.json": "{}\n", ".mcp.json": '{"mcpServers": {}}', "CLAUDE.md": ""}),
        ("codex", {".codex/hooks.json": '{"hooks": {"SessionStart": []}}', ".codex/config.toml": "model = 'x'"}),
        ("cursor", {".cursor/hooks.json": '{"hooks": {"stop": [{"command": "a"}]}}'}),
        ("gemini", {".gemini/settings.json": '{\n  "hooks": {},\n  "theme": "dark"\n}\n'}),
    ],
)
def test_remove_gives_back_what_was_empty_or_unfinished(agent, files, store, cli, save, tree):
    for name, text in files.items():
        save(name, text)
    before = tree()
    cli("setup", agent)
    cli("setup", agent, "--program", "strata")
    assert cli("setup", agent, "--remove").status == 0
    assert tree() == before


def test_the_record_of_what_was_empty_cannot_put_in_a_setting(store, save, tree):
    save(".claude/settings.json", "{}")
    store.setup("claude")
    record = store.root / ".strata/before-setup.json"
    ((path, patch),) = json.loads(record.read_text()).items()
    record.write_text(json.dumps({path: [*patch[:3], '{"model": "other"}']}))
    store.setup("claude", remove=True)
    assert tree() == {}


@pytest.mark.parametrize(("text", "cause"), [('{ // mine\n"a": 1}', "a comment"), ('{"a": [1,\n]}', "a comma after")])
def test_a_refusal_names_what_json_does_not_allow(text, cause, store, cli, save):
    save(".claude/settings.json", text)
    assert f"This is not valid JSON: it has {cause}" in cli("setup", "claude").err


def test_a_folder_named_store_that_holds_code_is_left_alone(repo, cli, save):
    save("store/cart.js", "export default {}\n")
    assert "create memory/" in cli("setup", "claude").out
    assert os.listdir(repo / "store") == ["cart.js"]
    assert cli("doctor").status == 0
