"""Commits on a team's terms: its rules are noticed, the settings meet them, and its hooks hold nothing up."""

import shlex
import sys
import threading
import time

import pytest

from strata import Store
from strata.core.storage.git import locks
from strata.core.storage.git.team_rules import advice


def fact(store, name, **options):
    return store.file(f"The limit of {name} is 3", "finding", "Docs", id=name, **options)


@pytest.mark.parametrize(
    ("file", "fitting"),
    [
        (".pre-commit-config.yaml", {"mode": "stage"}),
        ("commitlint.config.js", {"subject": "chore(memory): {act}"}),
        (".github/dco.yml", {"signoff": True}),
        ("README.md", None),
    ],
)
def test_a_rule_is_noticed_from_its_file(store, repo, file, fitting):
    (repo / file).parent.mkdir(exist_ok=True)
    (repo / file).touch()
    found = advice(store.root)
    assert (found and found.settings) == fitting


def test_init_follow_setup_and_doctor_name_the_setting_until_it_is_set(repo, git, cli):
    (repo / "AGENTS.md").write_text("- Never push to main.\n")
    git("add", ".")
    git("commit", "-sqm", "Start")
    for command in (["init"], ["follow"], ["setup", "claude"], ["doctor"]):
        assert "signoff = true" in "".join(cli(*command)[1:]), command
    cli("init", "--git", "commit")
    assert "signoff" not in "".join(cli("doctor")[1:])


@pytest.mark.parametrize(
    ("hooks", "ignored", "remedy"),
    [
        ("- id: prettier", "dist/", "Add store/ to .prettierignore"),
        ("- id: prettier", "/store/", None),
        ("- id: prettier", "*.md", None),
        ("- id: mdformat", "", "exclude: ^store/"),
        ("- {id: mdformat, exclude: ^store/}", "", None),
        ("- {id: mdformat, additional_dependencies: [mdformat-frontmatter]}", "", None),
    ],
)
def test_init_says_how_to_keep_a_formatting_hook_off_the_store(repo, cli, hooks, ignored, remedy):
    (repo / ".pre-commit-config.yaml").write_text(hooks)
    (repo / ".prettierignore").write_text(ignored)
    lines = cli("init", "--git", "stage", "--json").json["advice"]
    assert [remedy in line for line in lines] == ([True] if remedy else [])


def test_commit_exits_1_with_the_cause_until_the_settings_fit(store, strict_messages, git, cli):
    assert "type may not be empty" in fact(store, "A").warnings[0]
    refused = cli("commit")
    assert refused.status == 1
    assert "--git commit" in refused.err
    assert cli("init", "--git", "commit").err == ""
    assert cli("commit").status == 0
    assert git("log", "-1", "--format=%s") == "chore(memory): file A"
    assert git("status", "--porcelain") == ""


def test_staged_facts_travel_in_the_users_commit_and_run_no_hook(repo, hook, git):
    hook("pre-commit", "echo ran >> .git/runs")
    store = Store.init(repo / "store", git="stage")
    fact(store, "A")
    assert store.supersede("A", "The limit is 5", "Docs", id="B").commit is None
    assert git("status", "--porcelain").splitlines() == [
        f"A  store/{path}" for path in ("finding/A.md", "finding/B.md", "strata.toml")
    ]
    assert not (repo / ".git/runs").exists()


def test_a_hook_that_formats_and_stages_leaves_a_clean_index(store, hook, git):
    hook("pre-commit", 'for f in $(git diff --cached --name-only); do echo >> "$f"; git add "$f"; done')
    assert fact(store, "A").commit
    assert git("status", "--porcelain") == ""


def test_a_hook_that_writes_to_the_store_does_not_deadlock(store, hook, git):
    filing = shlex.join([sys.executable, "-m", "strata", "file", "The hook ran", "-c", "context", "-s", "Hook"])
    hook("pre-commit", f"test -e .git/ran || {{ touch .git/ran; {filing} --id HOOK; }}")
    assert fact(store, "A").commit
    assert git("log", "-2", "--format=%s").splitlines() == ["file HOOK", "file A"]


def test_a_slow_hook_holds_up_no_other_writer(store, repo, hook, git, monkeypatch):
    monkeypatch.setattr(locks, "SLOW_HOOK_SECONDS", 0.05)
    hook("pre-commit", "touch .git/started; until test -e .git/go; do sleep 0.05; done")
    first = threading.Thread(target=fact, args=(store, "A"))
    first.start()
    try:
        while first.is_alive() and not (repo / ".git/started").exists():
            time.sleep(0.01)
        assert "Its commit follows" in fact(store, "B").warnings[0]
    finally:
        (repo / ".git/go").touch()
        first.join()
    assert git("log", "-2", "--format=%s").splitlines() == ["file B", "file A"]


def test_no_part_of_an_act_is_committed_if_git_ignores_another(store, repo, git, cli):
    head = fact(store, "A").commit
    (repo / ".gitignore").write_text("context/\n")
    result = store.supersede("A", "The limit is 5", "Docs", id="B", category="context")
    assert "`context/` in .gitignore:1" in result.warnings[0]
    assert (cli("commit").status, git("rev-parse", "HEAD")) == (1, head)
    assert [(problem.code, problem.path) for problem in store.check()] == [("ignored", "context/B.md")]


def test_check_reports_an_ignored_store(repo, cli):
    (repo / ".gitignore").write_text("store\n")
    cli("init")
    assert "Git ignores the store" in cli("check").out


def test_init_keeps_out_of_a_folder_of_code(repo, cli, monkeypatch):
    (repo / "store").mkdir()
    (repo / "store/index.ts").write_text("export default {}\n")
    cli("init")
    assert Store().root == repo / "memory"
    assert "already a store" in cli("init").out
    monkeypatch.chdir(repo / "store")
    assert cli("init", "--git", "stage").out == 'configure Git: mode = "stage" (staged)\n'


def test_a_few_typed_subjects_are_a_rule_only_where_a_hook_has_judged_them(store, git, hook):
    for subject in ("feat: start", "fix: typo"):
        git("commit", "-q", "--allow-empty", "-m", subject)
    assert advice(store.root) is None
    hook("commit-msg", "exec ./scripts/check-message")
    assert 'subject = "chore(memory): {act}"' in advice(store.root).hint


def test_the_hook_that_refused_is_named_however_many_passed(store, hook):
    lines = [f"check {n}{'.' * 60}Passed" for n in range(9)]
    lines += [f"eslint{'.' * 40}(no files to check)Skipped", f"spelling{'.' * 60}Failed", "teh is no word"]
    hook("pre-commit", f"printf '%s\\n' {shlex.join(lines)}; exit 1")
    assert "Git says: spelling: Failed teh is no word." in fact(store, "A").warnings[0]
