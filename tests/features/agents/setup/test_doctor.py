import json
import shutil

import pytest


def states(report, agent):
    return {(check["part"], check["state"]) for check in report["checks"] if check["agent"] == agent}


def test_it_says_what_is_wired_and_what_is_not(store, cli):
    store.setup("claude")
    ran = cli("doctor", "--json")
    assert ran.status == 0
    assert ran.json == store.doctor()
    assert states(ran.json, "claude") == {(part, "ok") for part in ("hooks", "mcp", "instructions", "skill")}
    assert states(ran.json, "codex") == {("hooks", "absent")}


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
    own.write_text(own.read_text().replace("Consolidate", "Relax"))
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
