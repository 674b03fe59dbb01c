import pytest

from strata.core.model.errors import StrataError
from strata.core.readers.agents import read_agents
from strata.core.readers.succession import settle
from strata.features.importing.rule_history import add_history


def story(root, name="CLAUDE.md"):
    (harvest,) = read_agents([root / name])
    add_history(harvest, "2026-01-01")
    settle(harvest)
    claims = {item.key: item.claim for item in harvest.items}
    return [
        (i.claim, i.status, i.valid_from, i.valid_until, i.reason, *(claims[key] for key in i.links["superseded-by"]))
        for i in harvest.items
    ]


def test_changed_and_deleted_rules_come_back_dead(commit):
    commit({"CLAUDE.md": "- Install with npm\n- Deploy on Fridays\n- Be brief"}, "Add rules", "2025-01-05")
    commit(
        {"CLAUDE.md": "- Install with pnpm\n- Deploy on Fridays\n- Be brief"},
        "Go pnpm\n\nFaster.\n\nSigned-off-by: A",
        "2025-02-05",
    )
    root = commit(
        {"CLAUDE.md": "- **Be brief.**\n- Install with pnpm\n- Write the tests first"}, "No more Fridays", "2025-03-05"
    )
    assert story(root) == [
        ("Install with npm", "superseded", "2025-01-05", "2025-02-05", "Go pnpm. Faster.", "Install with pnpm"),
        ("Deploy on Fridays", "retired", "2025-01-05", "2025-03-05", "No more Fridays"),
        ("Be brief.", "assumed", "2025-01-05", None, None),
        ("Install with pnpm", "assumed", "2025-02-05", None, None),
        ("Write the tests first", "assumed", "2025-03-05", None, None),
    ]  # fmt: skip


def test_a_rule_that_still_holds_gets_no_headstone(commit, dated_git):
    commit({"CLAUDE.md": "## Tests\n- Run them twice.\n- Seed them.\n- Keep logs."}, "One", "2025-01-05")
    commit({"CLAUDE.md": "## Testing\n- Run them twice. Time them.\n- Keep logs."}, "Two", "2025-02-05")
    commit(
        {"CLAUDE.md": "## Testing\n- Run them twice. Time them.\n- Seed them.", "docs/logs.md": "- Keep logs."},
        "3",
        "2025-03-05",
    )
    root = commit(
        {"CLAUDE.md": "@AGENTS.md", "AGENTS.md": "- Seed them.\n- Run them twice. Time them."}, "Four", "2025-04-05"
    )
    assert [row[1:3] for row in story(root)] == [("assumed", "2025-01-05")] * 2


def test_a_rename_is_followed_and_a_merge_gives_its_branch_s_reason(commit, dated_git):
    root = commit({"CLAUDE.md": "- Wrap at 80 columns"}, "Start", "2025-01-05")
    dated_git(root, "mv", "CLAUDE.md", "AGENTS.md")
    commit({}, "Rename", "2025-01-06")
    dated_git(root, "switch", "-c", "wide")
    commit({"AGENTS.md": "- Wrap at 120 columns"}, "Screens are wide", "2025-02-01")
    dated_git(root, "switch", "main")
    dated_git(root, "merge", "--no-ff", "-m", "Merge branch", "wide", day="2025-02-05")
    assert story(root, "AGENTS.md")[0][:5] == (
        "Wrap at 80 columns",
        "superseded",
        "2025-01-05",
        "2025-02-05",
        "Screens are wide",
    )


@pytest.mark.parametrize(
    ("old", "new", "message", "fate"),
    [
        ("Bundler: esbuild", "", "Shorten the file", "dropped"),
        ("Bundler: esbuild", "", "Remove the esbuild section, which is in the README", "dropped"),
        ("Bundler: esbuild", "", "Migrate from esbuild to swc", "retired"),
        ("Never bundle with esbuild", "", "Stop using esbuild", "dropped"),
        ("`src/db.py` holds the queries (users, orders)", "`db.py` holds the queries", "Trim", "dropped"),
        ("Run the linter before a push", "Execute the linter before a push", "Reword", "dropped"),
        ("Serve on `--port <N>`", "Serve on `--port 8000`", "Fill in", "dropped"),
        ("Mount a share: `box drive mount`", "Show the quota: `box drive quota`", "Tidy", "dropped"),
        ("Screens must feel native to Acme", "Screens must feel native to Zenith", "Rename Acme to Zenith", "dropped"),
        ("Start with `acme serve`", "Start with `zenith serve`", "Rename acme to zenith", "superseded"),
        ("Capture with `shot /tmp/a.png`", "Capture with `shot /tmp/out.png`", "Trim", "dropped"),
        (
            "Try it: `ui open main`; `ui press f1`; `ui shot now`; `ui quit now`",
            "Try it: `ui open main`; `ui press f2`; `ui shot now`",
            "Trim",
            "dropped",
        ),
        (
            "Try it: `ui open main`; `pad press f1`; `ui shot now`; `ui quit now`",
            "Try it: `ui open main`; `keys press f1`; `ui shot now`",
            "Trim",
            "superseded",
        ),
        (
            "Try: `ui open a`; `ui shot b`; `ui press 1`; `nap 3`",
            "Try: `ui open a`; `ui shot b`; `ui press s`",
            "Trim",
            "dropped",
        ),
        ("Coverage must be at least 80%, on every file", "Coverage must be at least 90%", "Raise", "superseded"),
        ("Lint: `make lint`", "Lint: `just lint`", "Move", "superseded"),
        ("Jobs are queued in Redis", "Jobs are queued in Postgres", "Move", "superseded"),
        ("Always squash commits", "Never squash commits", "Keep history", "superseded"),
    ],
)
def test_a_headstone_needs_evidence(commit, old, new, message, fate):
    commit({"CLAUDE.md": f"- Be brief\n- {old}"}, "Start", "2025-01-05")
    (harvest,) = read_agents([commit({"CLAUDE.md": f"- Be brief\n- {new}"}, message, "2025-02-05")])
    add_history(harvest, "2026-01-01")
    settle(harvest)
    gone = harvest.items[0]
    assert (gone.claim, "dropped" if gone.fields.get("dropped") else gone.status) == (old, fate)


def test_a_dropped_rule_may_be_filed_again_and_one_that_came_back_has_no_headstone(store, commit):
    commit({"CLAUDE.md": "- Lint: `just lint`\n- Tests run in parallel"}, "Start", "2025-01-05")
    commit({"CLAUDE.md": "- Lint: `make lint`"}, "Shorten", "2025-02-05")
    store.import_agents(commit({"CLAUDE.md": "- Lint: `just lint`"}, "Undo", "2025-03-05"), history=True)
    assert [fact.claim for fact in store.list(standing="dead") if not fact.dropped] == ["Lint: `make lint`"]
    store.file("Tests run in parallel", category="context", source="me")


def test_outside_git_it_says_so(source):
    with pytest.raises(StrataError, match="not in a Git repository"):
        story(source({"CLAUDE.md": "Be brief."}))
