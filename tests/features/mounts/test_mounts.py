import os
import shutil
import tomllib
from pathlib import Path

import pytest

from strata import Store, StrataError

OLD, NEW = "Services are deployed on Fridays", "Services are deployed on Tuesdays"


@pytest.fixture
def team(tmp_path):
    """A store in a repository of its own, beside the project."""
    team = Store.init(tmp_path / "team")
    team.file(OLD, "decision", "Ops", id="DEC-DAY", valid_from="2026-01-01", topics="deploys", commit=False)
    return team


@pytest.fixture
def mounted(store, team):
    store.mount_add("team", team.root)
    return store


@pytest.fixture
def own_config():
    return Path(os.environ["STRATA_CONFIG"])


def codes(store):
    return [problem.code for problem in store.check()]


def test_a_mount_is_briefed_searched_and_shown_beside_this_store(mounted, team, cli):
    team.file("Logs are kept in UTC", "convention", "Ops", id="CNV-UTC", core=True, applies_to="ops/**")
    team.note_add("Their note", thread="main")
    mounted.file("Our services are deployed by hand", "context", "Us", id="DEC-DAY")
    assert {entry.id for entry in mounted.brief("services deployed").entries} == {
        "DEC-DAY",
        "team:DEC-DAY",
        "team:CNV-UTC",
    }
    assert [entry.id for entry in mounted.search("Fridays")] == ["team:DEC-DAY"]
    assert [entry.id for entry in mounted.list(topic="deploys")] == ["team:DEC-DAY"]
    assert mounted.show("TEAM:dec-d").claim == OLD
    assert "Their note" not in mounted.brief().text
    assert "team:DEC-DAY" in cli("hook", "prompt", stdin='{"prompt": "When are services deployed?"}').out
    for words in (
        ["why", "team:DEC-DAY"],
        ["consolidate"],
        ["brief", "--known-at", "2026-06-01"],
    ):
        assert cli(*words).status == 0, words
    assert codes(mounted) == []


@pytest.mark.parametrize("topic", ["team:DEC-DAY", "Is team:DEC-DAY, the rule, still right?", "(TEAM:dec-day)"])
def test_a_mounted_id_in_a_topic_finds_that_entry(topic, mounted):
    mounted.file("Lunch is at noon", "context", "Us", id="DEC-DAY")
    assert [entry.id for entry in mounted.brief(topic).entries] == ["team:DEC-DAY"]


def test_a_premise_that_dies_there_puts_its_dependents_here_in_doubt(mounted, team, clock):
    mounted.file("We freeze on Thursdays", "decision", "Us", id="DEC-FREEZE", depends_on="team:dec-day")
    clock("2026-06-05T12:00:00Z")
    team.supersede("DEC-DAY", NEW, "Ops", id="DEC-TUE", reason="Weekend outages")
    [doubted] = mounted.sweep()
    assert (doubted.id, doubted.doubts[0].chain) == ("DEC-FREEZE", ("team:DEC-DAY",))
    assert doubted.details["command"] == "strata confirm DEC-FREEZE --depends-on team:DEC-TUE"
    assert "1 in doubt" in mounted.brief().text
    text = mounted.brief("freeze").text
    assert "Weekend outages" in text
    assert "replaced by: team:DEC-TUE" in text
    assert mounted.show("DEC-FREEZE", known_at="2026-06-02").standing == "live"
    mounted.confirm("DEC-FREEZE", depends_on="team:DEC-TUE")
    assert mounted.sweep() == []


def test_doubt_within_the_mount_reaches_here_and_a_merge_there_does_not(mounted, team):
    team.file("Releases are tagged first", "decision", "Ops", id="DEC-TAG", depends_on="DEC-DAY")
    team.file("A release gets its tag first", "decision", "Ops", id="DEC-TWIN")
    mounted.file("We tag in CI", "decision", "Us", id="DEC-CI", depends_on="team:DEC-TWIN")
    team.merge("DEC-TWIN", "DEC-TAG")
    assert mounted.show("DEC-CI").standing == "live"
    team.bury("DEC-DAY", "Never agreed")
    assert mounted.show("DEC-CI").doubts[0].chain == ("team:DEC-TAG", "team:DEC-DAY")


def test_a_failed_probe_there_is_doubt_here_and_its_probes_never_run_here(mounted, team):
    team.file(
        "The runbook exists", "finding", "Ops", id="FIN-BOOK", fields={"probes": [{"file": "book.md", "matches": "x"}]}
    )
    (team.root / "book.md").write_text("y")
    team.verify()
    assert mounted.show("team:FIN-BOOK").standing == "doubt"
    assert mounted.verify().paths == ()


def test_the_guard_the_scan_and_the_hook_know_the_mounts_dead(mounted, team, cli):
    team.bury("DEC-DAY", "Never agreed")
    with pytest.raises(StrataError, match=r"team:DEC-DAY.*Never agreed") as refused:
        mounted.file(OLD, "decision", "Us")
    assert "strata revive team:" not in refused.value.hint
    assert cli("scan", "-", stdin=OLD).status == 1
    assert "team:DEC-DAY [DEAD" in cli("hook", "prompt", stdin=f'{{"prompt": "{OLD}"}}').out
    assert mounted.file(OLD, "decision", "Us", despite="team:DEC-DAY").commit


def test_filing_what_the_mount_says_with_the_same_fields_names_that_entry(mounted):
    assert mounted.file(OLD, "decision", "Ops").entries[0].id == "team:DEC-DAY"


def test_no_write_reaches_a_mount_and_no_read_changes_it(mounted, team, git, cli):
    mounted.file("Ours", "decision", "Us", id="DEC-OURS")
    git("add", "-A", cwd=team.root)
    git("commit", "-qm", "Save", cwd=team.root)
    shutil.rmtree(team.root / ".strata")
    head = git("rev-parse", "HEAD", cwd=team.root)
    for words in (
        ["supersede", "team:DEC-DAY", NEW, "-s", "Us"],
        ["supersede", "team:DEC-DAY", "--by", "DEC-OURS"],
        ["bury", "team:DEC-DAY", "--reason", "No"],
        ["confirm", "team:DEC-DAY"],
        ["merge", "team:DEC-DAY", "--into", "DEC-OURS"],
    ):
        assert cli(*words, "--json").json["error"]["code"] == "read-only-mount", words
    assert cli("file", "X", "-c", "decision", "-s", "Us", "--id", "team:DEC-NEW").status == 1
    for words in (["brief", "deploys"], ["check"], ["consolidate", "--apply"], ["commit"]):
        assert cli(*words).status == 0
    assert git("status", "--porcelain", cwd=team.root) == ""
    assert git("rev-parse", "HEAD", cwd=team.root) == head


def test_an_entry_here_can_give_way_to_the_mounts(mounted):
    mounted.file("Services are deployed on Mondays", "decision", "Us", id="DEC-OURS", valid_from="2025-01-01")
    assert mounted.supersede("DEC-OURS", by="team:DEC-DAY").paths == ("decision/DEC-OURS.md",)
    assert mounted.show("team:DEC-DAY").supersedes == ("DEC-OURS",)
    assert [problem for problem in mounted.check() if problem.severity == "error"] == []


def test_a_clone_reads_a_mount_outside_only_once_its_user_allows_it(mounted, team, own_config, cli, git, write):
    assert tomllib.loads(git("show", "HEAD:store/strata.toml"))["mounts"] == {"team": "../../team"}
    own_config.write_bytes(b"\xef\xbb\xbf# mine\r\n[model]\r\nname = 'm'\r\n")
    write("strata.toml", f"allowed-mounts = ['{team.root}']\n[mounts]\nteam = '../../team'\n")
    shutil.rmtree(team.root / ".strata")
    assert mounted.search("Fridays") == []
    assert "1 mount not read (team)" in mounted.brief().text
    assert "strata mount allow team" in cli("mount", "list").out
    assert codes(mounted) == ["mount-not-allowed"]
    assert cli("mount", "allow", "team", "--dry-run").out.startswith("would allow team")
    assert not (team.root / ".strata").exists()
    assert cli("mount", "allow", "team").status == 0
    assert mounted.mount_list()["mounts"][0]["entries"] == 1
    assert "nothing changed" in mounted.mount_allow("team").summary
    mounted.mount_allow("team", revoke=True)
    assert own_config.read_bytes().replace(b"\r\n\r\n", b"\r\n") == b"\xef\xbb\xbf# mine\r\n[model]\r\nname = 'm'\r\n"


def test_an_allowance_is_for_a_folder_and_not_for_a_name(mounted, write, tmp_path):
    Store.init(tmp_path / "private", commit=False)
    write("strata.toml", '[mounts]\nteam = "../../private"\n')
    assert codes(mounted) == ["mount-not-allowed"]


@pytest.mark.parametrize("name", ["vendor", "vendor/store"])
def test_a_link_out_of_the_repository_needs_allowing(name, store, team, write, repo):
    (repo / name).parent.mkdir(exist_ok=True)
    try:
        os.symlink(team.root, repo / name)
    except OSError:
        pytest.skip("symbolic links are not available")
    write("strata.toml", '[mounts]\nteam = "../vendor"\n')
    assert codes(store) == ["mount-not-allowed"]
    store.mount_allow("team")
    assert codes(store) == []


def test_a_mount_inside_the_repository_needs_no_allowing(store, repo, write, own_config):
    Store.init(repo / "vendor/store").file(OLD, "decision", "Ops", id="DEC-DAY")
    write("strata.toml", "[Mounts]\nTeam = '..\\vendor'\n")
    assert store.show("team:DEC-DAY").claim == OLD
    assert "nothing changed" in store.mount_add("team", repo / "vendor/store").summary
    assert not own_config.exists()
    store.mount_remove("team")
    assert store.mount_list() == {"mounts": []}


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda root: root.rename(root.with_name("moved")), "missing-mount"),
        (lambda root: (root / "strata.toml").write_text("format = 2\n"), "newer-format"),
        (lambda root: (root / "strata.toml").write_text("format = \n"), "bad-config"),
    ],
)
def test_a_mount_that_cannot_be_read_is_a_named_problem_and_its_dependents_are_in_doubt(damage, code, mounted, team):
    mounted.file("We freeze on Thursdays", "decision", "Us", id="DEC-FREEZE", depends_on="team:DEC-DAY")
    damage(team.root)
    assert code in codes(mounted)
    assert mounted.mount_list()["mounts"][0]["problem"]["code"] == code
    text = mounted.brief("freeze").text
    assert "DEC-FREEZE [IN DOUBT" in text
    assert "mount not read (team)" in text
    assert mounted.file("Still writable", "finding", "Us").commit


def test_an_unreadable_file_there_is_counted_and_is_no_error_of_ours(mounted, team):
    (team.root / "decision/DEC-BAD.md").write_text("---\nsupersedes: [DEC-DAY]\nstatus: [\n---\n# X\n")
    assert mounted.show("team:DEC-DAY").standing == "doubt"
    assert "1 file could not be read" in mounted.brief().text
    assert {problem.severity for problem in mounted.check()} == {"warning"}


def test_the_users_own_mount_goes_with_every_store_but_itself(store, team, git, cli):
    assert cli("mount", "add", "me", "../team", "--user").status == 0
    assert git("status", "--porcelain") == ""
    assert [entry.id for entry in store.list()] == ["me:DEC-DAY"]
    assert [entry.id for entry in team.list()] == ["DEC-DAY"]
    team.mount_remove("me")
    assert store.list() == []


def test_a_store_that_both_name_is_read_once_under_the_shared_name(mounted, team, own_config):
    own_config.write_text(f"{own_config.read_text()}[mounts]\nalso = '{team.root}'\n")
    assert [entry.id for entry in mounted.list()] == ["team:DEC-DAY"]


def test_the_user_can_keep_a_shared_mount_elsewhere(store, team, write):
    write("strata.toml", '[mounts]\nteam = "../../not-here"\n')
    store.mount_add("team", team.root, user=True)
    assert codes(store) == []
    assert store.show("team:DEC-DAY").claim == OLD


def test_two_stores_may_mount_each_other(mounted, team):
    team.mount_add("app", mounted.root)
    mounted.file("Ours", "decision", "Us", id="DEC-OURS")
    assert [entry.id for entry in mounted.list()] == ["DEC-OURS", "team:DEC-DAY"]


def test_removal_restores_the_settings_and_says_what_rested_on_the_mount(store, team):
    before = (store.root / "strata.toml").read_bytes()
    store.mount_add("team", team.root)
    store.file("We freeze on Thursdays", "decision", "Us", depends_on="team:DEC-DAY")
    assert "1 entry here rested on it" in store.mount_remove("TEAM").warnings[0]
    assert (store.root / "strata.toml").read_bytes() == before


def test_a_bad_request_changes_nothing(mounted, cli, tmp_path, git):
    Store.init(tmp_path / "other", commit=False)
    for words, code in {
        ("add", "a:b", "../other"): "bad-mount",
        ("add", "me", "store"): "bad-mount",
        ("add", "x", "../nowhere"): "no-store",
        ("add", "team", "../other"): "mount-taken",
        ("add", "again", "../team"): "mount-taken",
        ("allow", "tema"): "unknown-mount",
        ("remove", "tema"): "unknown-mount",
    }.items():
        assert cli("mount", *words, "--json").json["error"]["code"] == code
    assert git("status", "--porcelain") == ""
