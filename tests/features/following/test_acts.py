"""Acts on followed entries are kept in the store, and laid over what the source says."""

from pathlib import Path

import pytest

from strata import StrataError
from tests.features.following.documents import RECORDS, RULES, TIMERS, assert_index_is_disposable, record, the


@pytest.fixture(params=["followed", "imported first", "imported under a name"])
def followed(request, store, put, git):
    put({"AGENTS.md": RULES, **RECORDS})
    git("add", "-A"), git("commit", "-m", "Documents")
    if request.param != "followed":
        is_named = request.param.endswith("name")
        store.import_adr("docs/adr", name="records" if is_named else None)
        store.import_agents("AGENTS.md", name="rules" if is_named else None)
    store.follow()
    assert len(store.list()) == 5
    return store


only_followed = pytest.mark.parametrize("followed", ["followed"], indirect=True)


@only_followed
@pytest.mark.parametrize(
    ("act", "status"),
    [
        (lambda store, name: store.supersede(name, "Install packages with bun.", source="Dana"), "superseded"),
        (lambda store, name: store.bury(name, "It never worked"), "disproven"),
        (lambda store, name: store.drop(name, "Noise"), "retired"),
    ],
)
def test_an_act_is_kept_in_the_store_and_names_the_line(followed, git, act, status):
    rule = the(followed, "pnpm")
    result = act(followed, rule.id)
    assert [(each["path"], each["line"]) for each in result.details["out_of_date"]] == [("AGENTS.md", 5)]
    assert any(warning.startswith("AGENTS.md:5 ") for warning in result.warnings)
    assert (Path("AGENTS.md").read_text(), git("status", "--porcelain")) == (RULES, "")
    now = the(followed, "pnpm")
    assert (now.id, now.status, now.standing, now.followed) == (rule.id, status, "dead", rule.followed)
    problems = [(each.code, each.path, each.line) for each in followed.check()]
    assert problems == ([] if now.dropped else [("source-out-of-date", "../AGENTS.md", 5)])
    assert_index_is_disposable(followed)


@only_followed
def test_a_buried_rule_is_guarded_and_can_be_revived(followed):
    rule = the(followed, "pnpm")
    followed.bury(rule.id, "It never worked")
    with pytest.raises(StrataError, match="never worked"):
        followed.file("Install packages with pnpm", category="convention", source="Dana")
    assert "out_of_date" not in followed.revive(rule.id, "It does").details
    assert (the(followed, "pnpm").standing, followed.check()) == ("live", [])


def test_a_burial_goes_with_its_rule(followed, put):
    rule = the(followed, "pnpm")
    followed.bury(rule.id, "It never worked")
    put({"AGENTS.md": "## Tooling\n\n- Be brief.\n- **Install** packages with `pnpm`\n"})
    now = the(followed, "pnpm")
    assert (now.id, now.standing, now.followed["line"], now.source) == (rule.id, "dead", 4, "AGENTS.md:4")
    assert_index_is_disposable(followed)


@only_followed
def test_a_burial_survives_a_renamed_file(followed, put):
    followed.bury(the(followed, "pnpm").id, "It never worked")
    followed.bury("DEC-0001-JOBS", "Jobs were missed")
    put({"AGENTS.md": None, "CLAUDE.md": RULES})
    put({"docs/adr/0001-jobs.md": None, "docs/adr/old/0001-cron-jobs.md": RECORDS["docs/adr/0001-jobs.md"]})
    followed.follow("CLAUDE.md")
    assert (the(followed, "pnpm").standing, the(followed, "pnpm").followed["path"]) == ("dead", "CLAUDE.md")
    assert (the(followed, "cron").standing, the(followed, "cron").origin) == ("dead", "old/0001-cron-jobs.md")


def test_correcting_the_source_leaves_the_headstone_and_gives_a_live_entry(followed, put):
    followed.bury(the(followed, "pnpm").id, "It never worked")
    followed.bury("DEC-0002-CACHE", "It is 300")
    cache = RECORDS["docs/adr/0002-cache.md"].replace("60", "300")
    put({"AGENTS.md": RULES.replace("pnpm", "bun"), "docs/adr/0002-cache.md": cache})
    standings = [the(followed, words).standing for words in ("pnpm", "bun", "for 60", "for 300")]
    assert standings == ["dead", "live", "dead", "live"]
    assert (the(followed, "pnpm").followed, followed.check()) == (None, [])
    followed.confirm(the(followed, "for 300").id)
    assert [the(followed, words).standing for words in ("for 60", "for 300")] == ["dead", "live"]
    assert_index_is_disposable(followed)


def test_an_edit_that_leaves_the_claim_does_not_raise_a_buried_record(followed, put):
    followed.bury("DEC-0001-JOBS", "Jobs were missed")
    put({"docs/adr/0001-jobs.md": RECORDS["docs/adr/0001-jobs.md"] + "\n## Consequences\n\nOne more daemon.\n"})
    assert (the(followed, "cron").standing, "daemon" in the(followed, "cron").body) == ("dead", True)


def test_a_confirmed_record_takes_its_new_text_and_its_death_from_the_source(followed, put):
    followed.confirm("DEC-0001-JOBS", core=True)
    put({"docs/adr/0001-jobs.md": record(1, "Jobs", "We will run jobs with anacron.")})
    assert (the(followed, "anacron").id, the(followed, "anacron").core) == ("DEC-0001-JOBS", True)
    put({"docs/adr/0003-timers.md": TIMERS})
    jobs = followed.show("DEC-0001-JOBS")
    assert (jobs.standing, jobs.superseded_by, jobs.valid_until) == ("dead", ("DEC-0003-TIMERS",), "2025-03-01")
    assert (followed.check(), followed.commit().paths) == ([], ())
    put({"docs/adr/0003-timers.md": None})
    assert followed.show("DEC-0001-JOBS").standing == "live"
    assert_index_is_disposable(followed)


def test_a_second_act_brings_the_file_up_to_date(followed, put, git):
    followed.confirm("DEC-0001-JOBS")
    put({"docs/adr/0001-jobs.md": record(1, "Jobs", "We will run jobs with anacron.")})
    followed.bury("DEC-0001-JOBS", "Jobs were missed")
    assert [each.code for each in followed.check(base="HEAD~1")] == ["source-out-of-date"]
    followed.follow("docs/adr", remove=True)
    assert (the(followed, "anacron").standing, the(followed, "anacron").followed) == ("dead", None)


@only_followed
def test_a_link_follows_a_record_that_gets_another_title(followed, put):
    put({"docs/adr/0003-timers.md": TIMERS})
    followed.bury("DEC-0001-JOBS", "It never ran")
    followed.confirm("DEC-0003-TIMERS")
    put({"docs/adr/0001-jobs.md": RECORDS["docs/adr/0001-jobs.md"].replace("1. Jobs", "1. Scheduling")})
    assert followed.show("DEC-0003-TIMERS").supersedes == ("DEC-0001-JOBS",)
    assert followed.check() == []


def test_a_confirmed_rule_that_leaves_gets_no_headstone_and_returns_with_its_line(followed, put):
    rule = the(followed, "pnpm")
    followed.confirm(rule.id, status="settled")
    resting = followed.file("CI caches the store", category="finding", source="CI", depends_on=rule.id).entries[0]
    put({"AGENTS.md": RULES.replace("pnpm", "bun")})
    assert (followed.show(rule.id).dropped, followed.show(resting.id).standing) == (True, "doubt")
    assert "Headstones" not in followed.brief("install packages pnpm").text
    assert (followed.check(), followed.commit().paths) == ([], ())
    assert_index_is_disposable(followed)
    put({"AGENTS.md": RULES})
    assert (followed.show(rule.id).status, followed.sweep()) == ("settled", [])


def test_a_rule_that_left_can_be_kept_in_the_store(followed, put):
    rule = the(followed, "pnpm")
    followed.confirm(rule.id)
    put({"AGENTS.md": "- Be brief.\n"})
    followed.revive(rule.id, "It still holds")
    assert (followed.show(rule.id).standing, followed.show(rule.id).followed) == ("live", None)


def test_an_imported_file_that_is_not_followed_is_left_alone(store, put):
    put({"CLAUDE.md": "- Be brief.\n", "AGENTS.md": RULES})
    store.import_agents("CLAUDE.md")
    put({"CLAUDE.md": None})
    store.follow()
    assert the(store, "brief").standing == "live"


@only_followed
def test_importing_what_is_followed_copies_nothing(followed):
    result = followed.import_agents("AGENTS.md")
    assert (result.paths, len(followed.list())) == ((), 5)
    assert "followed" in result.warnings[0]


@only_followed
def test_acts_on_two_branches_merge(followed, put, git):
    rule = the(followed, "pnpm").id
    git("checkout", "-b", "side")
    followed.bury(rule, "It never worked")
    followed.bury("DEC-0002-CACHE", "It is 300")
    git("checkout", "main")
    assert followed.show(rule).standing == "live"
    put({"AGENTS.md": f"Be brief.\n\n{RULES}"})
    git("commit", "-am", "Move the lines")
    followed.confirm(rule, status="settled")
    git("merge", "side", check=False)
    assert rule not in [fact.id for fact in followed.list()] and len(followed.list()) == 5
    followed.resolve()
    assert [followed.show(name).standing for name in (rule, "DEC-0002-CACHE")] == ["dead", "dead"]
    assert len(followed.show(rule).history) == 2
    assert_index_is_disposable(followed)


@only_followed
def test_a_successor_written_by_hand_ends_a_followed_entry(followed, write):
    write("decision/AT.md", "---\nsupersedes: DEC-0001-JOBS\nsource: Dana\n---\n# We run jobs with at")
    assert followed.show("DEC-0001-JOBS").standing == "dead"
    assert followed.commit().warnings == ()
    assert followed.show("DEC-0001-JOBS").status == "superseded"
    assert Path("docs/adr/0001-jobs.md").read_text() == RECORDS["docs/adr/0001-jobs.md"]


def test_a_store_at_the_top_never_writes_to_a_source(repo, put):
    from strata import Store

    store = Store.init(repo)
    put(RECORDS)
    store.follow()
    assert store.bury("DEC-0001-JOBS", "Jobs were missed").paths == ("decision/DEC-0001-JOBS.md",)
    assert Path("docs/adr/0001-jobs.md").read_text() == RECORDS["docs/adr/0001-jobs.md"]
