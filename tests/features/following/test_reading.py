"""Followed sources are read as they are now."""

import os
import subprocess
import sys

import pytest

from strata import Store
from strata.core.followed import follower, reading, watching
from strata.core.followed.revision import with_followed
from strata.core.model.entry import Entry
from strata.core.readers import folders
from tests.features.following.documents import RECORDS, RULES, TIMERS, assert_index_is_disposable, the


@pytest.fixture
def followed(store, put):
    put({"AGENTS.md": RULES, **RECORDS})
    store.follow()
    return store


@pytest.fixture
def parsed(monkeypatch):
    """The paths of the sources that are parsed from now on."""
    paths, read = [], reading.read
    monkeypatch.setattr(
        reading, "read", lambda top, source, config: paths.append(source.path) or read(top, source, config)
    )
    return paths


def test_entries_are_those_that_an_import_gives(followed, put, repo):
    put(
        {
            "docs/adr/0003-timers.md": TIMERS,
            "CLAUDE.md": "- Seed every random test.\n",
            "wiki/Cache.md": "# Cache\nIt is warm.",
        }
    )
    followed.follow(["CLAUDE.md", "wiki"])
    copy = Store.init(repo / "copy")
    copy.import_adr("docs/adr")
    copy.import_agents(["CLAUDE.md", "AGENTS.md"])
    copy.import_markdown("wiki")

    def told(store):
        keys = ("id", "claim", "origin", "context", "status", "standing", "source", "supersedes", "body", "topics")
        return [[getattr(fact, key) for key in keys] for fact in store.list()]

    assert len(followed.list()) == 8
    assert told(followed) == told(copy)


def test_an_entry_says_where_it_stands_and_has_no_file(followed):
    rule = the(followed, "dist")
    assert rule.to_dict()["followed"] == {"path": "AGENTS.md", "line": 6, "end_line": 6}
    assert (followed.root / rule.path).samefile("AGENTS.md")
    assert the(followed, "cron").followed["path"] == "docs/adr/0001-jobs.md"
    assert sorted(os.listdir(followed.root)) == [".strata", "strata.toml"]
    assert followed.check() == []


def test_every_read_sees_edits_new_files_and_deletions(followed, put):
    put({"AGENTS.md": RULES.replace("pnpm", "bun"), "docs/adr/0003-timers.md": TIMERS, "docs/adr/0002-cache.md": None})
    assert [fact.claim for fact in followed.search("install packages")] == ["Install packages with bun."]
    assert "pnpm" not in followed.brief("install packages").text
    assert (the(followed, "cron").standing, followed.search("cache")) == ("dead", [])
    assert_index_is_disposable(followed)


def test_a_checkout_of_another_branch_is_seen(followed, put, git):
    git("add", "-A"), git("commit", "-m", "Documents"), git("checkout", "-b", "bun")
    put({"AGENTS.md": RULES.replace("pnpm", "bun")})
    git("commit", "-am", "Bun")
    assert the(followed, "Install").claim.endswith("bun.")
    git("checkout", "main")
    assert the(followed, "Install").claim.endswith("pnpm.")


def test_a_file_that_a_rule_file_pulls_in_is_followed_once_it_exists(followed, put):
    put({"AGENTS.md": f"{RULES}\n@docs/style.md\n"})
    assert len(followed.list()) == 5
    put({"docs/style.md": "- Indent with tabs.\n"})
    assert the(followed, "tabs").followed["path"] == "docs/style.md"
    put({"docs/style.md": "- Indent with spaces.\n"})
    assert the(followed, "Indent").claim == "Indent with spaces."


@pytest.mark.parametrize(
    "files",
    [
        {"AGENTS.md": "## Tests\n* Seed every random test.\n## Build\n* Install packages\n  with **pnpm**\n"},
        {"AGENTS.md": "## Gotchas\n\nInstall packages with `pnpm`.\n"},
        {"AGENTS.md": b"\xef\xbb\xbf## Build\r\n\r\n+ Install packages with pnpm.\r\n"},
        {"AGENTS.md": "@docs/build.md\n", "docs/build.md": "- Install packages with pnpm.\n"},
    ],
)
@pytest.mark.parametrize("confirmed", [False, True])
def test_a_rule_that_is_reformatted_or_moved_stays_the_same_entry(followed, put, files, confirmed):
    rule = the(followed, "pnpm")
    if confirmed:
        followed.confirm(rule.id, status="settled")
    resting = followed.file("CI caches the store", category="finding", source="CI", depends_on=rule.id).entries[0]
    put(files)
    assert (the(followed, "pnpm").id, the(followed, "pnpm").status) == (rule.id, "settled" if confirmed else "assumed")
    assert followed.show(resting.id).standing == "live"


def test_a_rule_that_leaves_is_gone_and_what_rested_on_it_is_in_doubt(followed, put):
    rule = the(followed, "pnpm")
    resting = followed.file("CI caches the store", category="finding", source="CI", depends_on=rule.id).entries[0]
    put({"AGENTS.md": RULES.replace("- Install packages with pnpm.\n", "")})
    assert rule.id not in [fact.id for fact in followed.list()]
    assert [fact.id for fact in followed.sweep()] == [resting.id]
    put({"AGENTS.md": RULES})
    assert followed.sweep() == []


def test_the_same_words_for_another_folder_are_another_rule(store, put):
    put({"api/AGENTS.md": "- Run `make test`.\n", "web/AGENTS.md": "- Run `make test`.\n"})
    store.follow()
    [web] = [fact.id for fact in store.list() if fact.origin == "web/AGENTS.md"]
    put({"api/AGENTS.md": "- Run `make check`.\n"})
    assert the(store, "make test").id == web


def test_a_file_that_two_sources_reach_gives_its_entries_once(followed, put):
    put({"CLAUDE.md": "@AGENTS.md\n", "docs/guide.md": "# Guide\nRead it all."})
    followed.follow(["CLAUDE.md", "docs"])
    assert len(followed.list()) == 6
    assert the(followed, "cron").id == "DEC-0001-JOBS"


def test_an_entry_of_the_store_keeps_its_id(followed, write):
    file = write("decision/DEC-0001-JOBS.md", "# Jobs are hard")
    assert the(followed, "cron").id.startswith("DEC-0001-JOBS-")
    assert_index_is_disposable(followed)
    file.unlink()
    assert the(followed, "cron").id == "DEC-0001-JOBS"


def test_only_a_changed_source_is_parsed_again(followed, put, parsed, monkeypatch):
    followed.list()
    parsed.clear()
    put({"AGENTS.md": RULES, "docs/adr/.0001-jobs.md.swp": "", **RECORDS})
    followed.confirm("DEC-0001-JOBS")
    followed.list()
    assert parsed == []
    put({"AGENTS.md": RULES.replace("pnpm", "yarn")})
    followed.list(), followed.list()
    assert parsed == ["AGENTS.md"]


def test_stamps_are_trusted_only_once_they_are_old(followed, put, parsed, monkeypatch):
    monkeypatch.setattr(watching, "RACY_NANOSECONDS", -(10**9))
    followed.list()
    with monkeypatch.context() as patch:
        patch.setattr(watching, "_fingerprint", None)
        assert len(followed.list()) == 5
    put({"AGENTS.md": RULES.replace("pnpm", "yarn!")})
    assert the(followed, "yarn")


def test_a_file_that_changes_while_it_is_read_is_read_again(followed, put, monkeypatch):
    read = reading.read

    def racing(*arguments):
        monkeypatch.setattr(reading, "read", read)
        try:
            return read(*arguments)
        finally:
            put({"docs/adr/0003-timers.md": TIMERS.replace("systemd", "kernel")})

    put({"docs/adr/0003-timers.md": TIMERS})
    monkeypatch.setattr(reading, "read", racing)
    assert the(followed, "timers") and the(followed, "kernel")


def test_a_warm_read_imports_no_reader(followed):
    followed.list()
    script = "import sys, strata; strata.Store().brief('cron'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert [name for name in loaded if name.startswith(("strata.core.readers", "markdown_it"))] == []


def test_the_checksums_cover_all_the_code_that_makes_rows(followed, put):
    """Whatever runs between a source's bytes and its rows must outdate them when it changes."""
    from strata.core.storage import database

    followed.bury(the(followed, "pnpm").id, "Too slow")
    put({"AGENTS.md": RULES.replace("pnpm", "pnpm only"), "docs/adr/0003-timers.md": TIMERS})
    ran, update = set(), follower.Follower.update

    def traced(self, db):
        sys.setprofile(lambda frame, event, _: ran.add(frame.f_code.co_filename.replace("\\", "/")))
        try:
            update(self, db)
        finally:
            sys.setprofile(None)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(follower.Follower, "update", traced)
        followed.list()
    modules = {path.partition("/strata/core/")[2] for path in ran if "/strata/core/" in path} - {"storage/index.py"}
    covered = (*database._ROW_MAKERS, *follower.ROW_MAKERS)
    assert "readers/adr.py" in modules
    assert [module for module in modules if not module.startswith(covered)] == []


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (None, "missing-source"),
        (b"- A rule.\n" * (folders.MAX_SOURCE // 10 + 1), "unreadable-source"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\xff\xfe\x80", "unreadable-source"),
        ("<<<<<<< HEAD\n- Use npm.\n=======\n- Use bun.\n>>>>>>> bun\n", "unreadable-source"),
    ],
    ids=["missing", "oversized", "binary", "conflict"],
)
def test_a_source_that_cannot_be_read_is_named_and_stops_nothing(followed, put, content, code):
    put({"AGENTS.md": content})
    assert [fact.category for fact in followed.list()] == ["decision"] * 2
    assert [(each.code, each.severity, each.path) for each in followed.check()] == [(code, "error", "../AGENTS.md")]
    assert "could not be read" in followed.brief("cron").text
    assert_index_is_disposable(followed)
    put({"AGENTS.md": RULES})
    assert (len(followed.list()), followed.check()) == (5, [])


def test_a_fault_in_a_reader_stops_nothing(followed, put, monkeypatch):
    monkeypatch.setattr("strata.core.readers.adr.read_adrs", lambda *_: 1 / 0)
    put({"docs/adr/0003-timers.md": TIMERS})
    assert len(followed.list()) == 3
    assert ["ZeroDivisionError" in each.message for each in followed.check()] == [True]


@pytest.mark.skipif(os.name == "nt", reason="needs links")
@pytest.mark.parametrize("path", ["../outside.md", "link.md", ".git/notes.md", "{outside}"])
def test_nothing_outside_the_repository_is_read(store, put, repo, path):
    put({"../outside.md": "- The vault code is blue.\n", ".git/notes.md": "- The vault code is red.\n"})
    (repo / "link.md").symlink_to(repo.parent / "outside.md")
    path = path.format(outside=repo.parent / "outside.md")
    (store.root / "strata.toml").write_text(f"[[follow]]\npath = '{path}'\nas = 'agents'\n")
    assert store.list() == []
    assert [each.code in ("bad-follow", "source-outside") for each in store.check()] == [True]


@pytest.mark.parametrize(
    "settings",
    [
        'follow = ["./AGENTS.md", "docs\\\\adr/"]',
        '[[Follow]]\nPath = "AGENTS.md"\n[[Follow]]\npath = "docs/adr"\nAs = "ADR"',
    ],
)
def test_settings_written_by_hand(store, put, settings):
    put({"AGENTS.md": RULES, **RECORDS, "store/strata.toml": settings})
    assert (len(store.list()), store.check()) == (5, [])
    store.bury("DEC-0001-JOBS", "Jobs were missed")
    assert (store.show("DEC-0001-JOBS").standing, store.commit().paths) == ("dead", ("strata.toml",))
    store.follow("docs/adr", remove=True)
    assert len(store.list()) == 4


def test_a_mount_brings_what_it_follows(followed, tmp_path, monkeypatch):
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / "other")
    other = Store.init()
    other.mount_add("team", followed.root)
    assert (other.show("team:DEC-0001-JOBS").standing, other.show("team:DEC-0001-JOBS").followed) == ("live", None)


def test_the_past_is_known_from_when_following_began(followed):
    assert followed.list(known_at="2026-05-31") == []
    assert len(followed.search("pnpm", known_at="2026-06-01T12:00:00Z", as_of="2026-06-01")) == 1


def test_followed_entries_at_a_revision(followed, put, git):
    put({"AGENTS.md": f"{RULES}\n@docs/style.md\n", "docs/style.md": "- Indent with tabs.\n"})
    git("add", "-A"), git("commit", "-m", "Documents")
    then = sorted(followed._read(lambda _, view: view.entries()))
    put({"AGENTS.md": "- Use bun.\n", "docs/style.md": None, "docs/adr/0003-timers.md": TIMERS})
    files = followed._read(lambda snapshot, _: with_followed(snapshot, "HEAD", []))
    assert len(then) == 6
    assert sorted(file for file in files if isinstance(file, Entry)) == then
    assert followed._read(lambda snapshot, _: with_followed(snapshot, "HEAD~2", [])) == []
