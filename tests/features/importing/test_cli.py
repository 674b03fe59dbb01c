import shlex

import pytest


def test_it_prints_what_it_did_and_what_it_left_out(store, repo, cli):
    (repo / "adr").mkdir()
    (repo / "adr" / "0001-jobs.md").write_text("# 1. Jobs\n\nStatus: Superseded by ADR-7\n\n## Decision\n\nUse cron.")
    (repo / "adr" / "template.md").write_text("# Title")
    assert cli("import", "adr", "adr", "--dry-run").out.splitlines() == [
        "would import adr adr: 1 added",
        "  DEC-0001-JOBS [DEAD, superseded decision] Use cron.",
        "Skipped (1):",
        "  template.md: a template",
        "Not resolved (1):",
        "  0001-jobs.md:3: superseded-by: no one record answers to 'ADR-7'",
    ]
    done = cli("import", "adr", "adr", "--json", "--no-commit", "--name", "ours").json
    assert (done["commit"], done["sets"], done["skipped"][0]["origin"]) == (None, ["ours"], "template.md")


def test_a_removed_rule_comes_with_its_command(store, repo, cli):
    (repo / "CLAUDE.md").write_text("- Use tabs\n- Deploy on Fridays")
    cli("import", "agents", "CLAUDE.md")
    (repo / "CLAUDE.md").write_text("- Use tabs")
    lines = cli("import", "agents", "CLAUDE.md").out.splitlines()
    assert lines[0] == "import agents: nothing changed (1 up to date)"
    assert lines[-1].endswith("--reason 'Removed from CLAUDE.md'")
    assert cli(*shlex.split(lines[-1])[1:]).status == 0
    assert "Fridays" not in store.brief("deploy").text, "nothing says that it was wrong, so it gets no headstone"


@pytest.mark.parametrize(
    ("arguments", "status", "code"),
    [
        (["adr", "nowhere"], 1, "no-such-path"),
        (["markdown", "store"], 1, "import-store"),
        (["okf", "."], 1, "nothing-to-import"),
        (["adr", ".", "--name", " "], 1, "bad-name"),
        (["adrs", "."], 2, "usage"),
    ],
)
def test_bad_input(store, cli, arguments, status, code):
    ran = cli("import", *arguments, "--json")
    assert (ran.status, ran.json["error"]["code"]) == (status, code)
