"""`strata follow` itself: what it finds, writes, refuses and prints."""

from pathlib import Path

import pytest

from strata import Store, StrataError
from tests.features.following.documents import RECORDS, RULES, TIMERS, record


def paths(result):
    return [(each["path"], each["kind"]) for each in result.details["sources"]]


def test_a_first_run_makes_the_store_in_one_commit(put, cli, git):
    put({"AGENTS.md": RULES, "CLAUDE.md": "@AGENTS.md\n", **RECORDS, "docs/adr/0003-timers.md": TIMERS})
    git("add", "-A"), git("commit", "-m", "Documents")
    ran = cli("follow")
    assert (ran.status, ran.err) == (0, "")
    assert ran.out.split("\n") == [
        "Following docs/adr (3 decisions, 1 replaced), AGENTS.md (3 rules) and CLAUDE.md (no rules of its own).",
        f"Made store/strata.toml (commit {git('rev-parse', '--short=7', 'HEAD')}). Nothing is copied.",
        "",
        "No statement names code that has changed.",
        "",
        "Next: strata setup claude",
        "",
    ]
    assert git("show", "--name-only", "--format=%s").split("\n") == [
        *("follow docs/adr, AGENTS.md, CLAUDE.md", "", "store/strata.toml")
    ]
    assert (git("status", "--porcelain"), git("rev-list", "--count", "HEAD")) == ("", "2")
    again = cli("follow", "--json").json
    assert (again["paths"], again["commit"], again["made_store"], len(again["sources"])) == ([], None, False, 3)


def test_a_shallow_clone_is_told_what_it_cannot_see(put, cli, git, repo, tmp_path, monkeypatch):
    put({"AGENTS.md": RULES})
    git("add", "-A"), git("commit", "-m", "Rules"), git("commit", "--allow-empty", "-m", "Later")
    git("clone", "--depth=1", repo.as_uri(), str(tmp_path / "shallow"))
    monkeypatch.chdir(tmp_path / "shallow")
    assert "git fetch --unshallow" in cli("follow", "--no-commit").out


def test_from_a_subfolder_the_store_goes_to_the_top(put, cli, repo, monkeypatch):
    put(RECORDS)
    monkeypatch.chdir(repo / "docs")
    assert cli("follow", "adr", "--json").json["sources"][0]["path"] == "docs/adr"
    assert Store().root == repo / "store"


def test_a_folder_that_is_no_repository_becomes_one(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("AGENTS.md").write_text(RULES)
    assert cli("follow").status == 0
    assert (len(Store().list()), (tmp_path / ".git").is_dir()) == (3, True)


def test_a_store_folder_that_holds_code_is_left_alone(put, cli, repo):
    put({"AGENTS.md": RULES, "store/cart.ts": ""})
    assert cli("follow").status == 0
    assert Store().root == repo / "memory"


@pytest.mark.parametrize("arguments", [["--dry-run"], ["nowhere.md"], ["--remove", "AGENTS.md"], ["--as", "adr"]])
def test_a_dry_run_or_a_refusal_makes_no_store(put, cli, arguments):
    put({"AGENTS.md": RULES})
    ran = cli("follow", *arguments)
    assert ran.out.startswith("Would follow AGENTS.md (3 rules).") if "--dry-run" in arguments else ran.status == 1
    assert not Path("store").exists()


def test_a_dry_run_counts_what_the_real_one_does(store, put):
    put({"AGENTS.md": RULES, **RECORDS})
    store.import_adr("docs/adr")
    store.bury("DEC-0001-JOBS", "Jobs were missed")
    assert store.follow(dry_run=True).details["sources"] == store.follow().details["sources"]


def test_it_finds_rule_folders_and_passes_over_what_is_not_the_projects(store, put):
    others = ("node_modules/x/AGENTS.md", "build/AGENTS.md", "CLAUDE.local.md", "store/context/AGENTS.md")
    put({**dict.fromkeys(others, "- Not ours."), ".gitignore": "build/\n", ".cursor/rules/a.mdc": "- Use tabs.\n"})
    assert paths(store.follow()) == [(".cursor/rules", "agents")]
    put({".cursor/rules/deep/b.mdc": "- Never push to main.\n"})
    assert len(store.search("push")) == 1


def test_the_kind_can_be_named_and_changed(store, put):
    put({"notes/0001-jobs.md": RECORDS["docs/adr/0001-jobs.md"]})
    assert paths(store.follow("notes")) == [("notes", "markdown")]
    assert paths(store.follow("notes", kind="adr")) == paths(store.follow("notes")) == [("notes", "adr")]
    assert [fact.id for fact in store.list()] == ["DEC-0001-JOBS"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_removing_gives_back_the_settings_byte_for_byte(store, put, end):
    settings = end.join(["format = 1  # ours", "", "[budgets]", "brief = 900", "# last word", ""]).encode()
    put({"store/strata.toml": settings, 'a "b"/AGENTS.md'.replace('"', "'"): RULES, **RECORDS})
    store.follow()
    put({"a 'b'/AGENTS.md": None})
    assert store.follow("docs", remove=True).details["removed"] == ["docs/adr"]
    store.follow("a 'b'/AGENTS.md", remove=True)
    assert ((store.root / "strata.toml").read_bytes(), store.list(), store.check()) == (settings, [], [])


@pytest.mark.parametrize(
    ("path", "options", "code"),
    [
        ((), {}, "nothing-to-follow"),
        ("nowhere", {}, "no-such-path"),
        ("..", {}, "outside-repository"),
        (".git", {}, "outside-repository"),
        ("store", {}, "follow-store"),
        ("README.md", {"kind": "adrs"}, "unknown-kind"),
        ("README.md", {"remove": True}, "not-followed"),
        ((), {"remove": True}, "no-path"),
    ],
)
def test_refusals(store, put, path, options, code):
    put({"README.md": "# Acme"})
    with pytest.raises(StrataError) as refused:
        store.follow(path, **options)
    assert (refused.value.code, bool(refused.value.hint)) == (code, True)


def test_an_unknown_status_and_an_unread_file_are_told_now_and_by_check(store, put, cli):
    put(
        {
            **RECORDS,
            "docs/adr/0003-x.md": record(3, "Queues", "We use queues.", "Zorbled"),
            "docs/adr/0004-y.md": b"\0\xff\0\1\2",
        }
    )
    out = cli("follow").out
    assert "Not read (1):\n  docs/adr/0004-y.md" in out and "Worth a look (1):\n  docs/adr/0003-x.md" in out
    assert [each.code for each in store.check()] == ["unreadable-source", "source-status"]
