"""A doubt of the code, from the change that raises it to the act or the revert that lifts it."""

import shlex
import shutil

import pytest

from strata import Store
from strata.core.anchors import renewing

TERMS = {"src/terms.py": "NET_DAYS = 30\n"}
LONGER = {"src/terms.py": ("30", "45")}
CLAIM = "`NET_DAYS` is 30"
ALARM = {CLAIM: "NET_DAYS value 45"}


@pytest.fixture
def broken(project):
    project.expect(TERMS, LONGER, ALARM)
    return project


@pytest.mark.parametrize("shallow", [False, True])
def test_a_changed_constant_doubts_a_fact_and_what_rests_on_it(filed, git, cli, tmp_path, monkeypatch, shallow):
    filed.commit(TERMS)
    cli("file", CLAIM, "-c", "finding", "-s", "code", "--id", "NET")
    cli("file", "Reminders start on day 31", "-c", "decision", "-s", "plan", "--id", "REMIND", "--depends-on", "NET")
    commit = filed.commit(LONGER, "Give more time")
    if shallow:
        git("clone", "-q", "--depth=1", filed.top.as_uri(), tmp_path / "clone")
        filed.top = tmp_path / "clone"
        monkeypatch.chdir(filed.top)
    ran = cli("sweep", "--strict", "--json")
    assert ran.status == 1
    assert [each["id"] for each in ran.json["entries"]] == ["NET", "REMIND"]
    doubt = ran.json["entries"][0]["doubts"][0]
    assert (doubt["kind"], doubt["anchor"], doubt["change"], doubt["now"]) == ("code", "NET_DAYS", "value", "45")
    assert doubt["commit"] == (None if shallow else commit)
    for words in (("brief", "NET_DAYS"), ("brief", "reminders"), ("why", "NET")):
        assert "src/terms.py has 45" in cli(*words).out, words
    filed.edit(TERMS)
    assert cli("sweep", "--strict") == (0, "Nothing is in doubt.\n", "")


def test_an_uncommitted_edit_names_its_commit_once_it_has_one(project):
    project.commit(TERMS)
    project.state(CLAIM)
    project.edit(LONGER)
    assert project.store.sweep()[0].details["why"].endswith("has 45 (not committed yet)")
    commit = project.commit({}, "Give more time")
    assert project.store.sweep()[0].details["why"].endswith(f'has 45 ({commit[:7]}, "Give more time")')


def test_a_name_that_comes_back_in_another_file_lifts_the_doubt(project):
    claim = "Terms come from `load_terms()`"
    project.expect({"a.py": "def load_terms(): ...\n"}, {"a.py": None}, {claim: "load_terms() gone"})
    project.edit({"new/b.py": "def load_terms(): ...\n"})
    assert project.alarms() == {}
    project.edit({"new/b.py": None})
    assert project.alarms() == {claim: "load_terms() gone"}


def test_a_private_constant_names_the_commit_that_took_it(project):
    project.commit({"a.py": "_MAX_CHARS = 500\n"})
    project.state("Comments are cut at `_MAX_CHARS`")
    commit = project.commit({"a.py": "limit = config.max_chars\n"})
    assert [doubt.commit for doubt in project.store.sweep()[0].doubts] == [commit]


def test_a_deleted_file_speaks_for_the_names_in_it(project):
    claim = "`a.py` has the loaders, above all `load_terms()`"
    project.expect({"a.py": "def load_terms(): ...\n"}, {"a.py": None}, {claim: "a.py gone"})


@pytest.mark.parametrize("number", [0, 1, 2])
def test_each_command_that_sweep_offers_settles_it(broken, cli, number):
    command = broken.store.sweep()[0].details["remedies"][number]["command"]
    ran = cli(*shlex.split(command)[1:])
    assert ran.status == 0, ran.err
    assert broken.store.sweep() == []


def test_confirming_takes_the_code_as_the_new_baseline(project):
    claim = "`load_terms()` and `save_terms()` keep the terms"
    code = "def load_terms(): ...\ndef save_terms(): ...\n"
    project.expect({"a.py": code}, {"a.py": ("load_terms", "read")}, {claim: "load_terms() gone"})
    project.store.confirm(project.store.sweep()[0].id)
    assert project.alarms() == {}
    project.edit({"a.py": ("save_terms", "write")})
    assert project.alarms() == {claim: "save_terms() gone"}


def test_correcting_a_followed_line_settles_it_and_rewrapping_does_not(followed):
    followed.expect(TERMS, LONGER, ALARM)
    followed.commit({"AGENTS.md": "# Rules\n\n## Billing\n\n* `NET_DAYS`\n  is 30\n"})
    assert followed.alarms() == ALARM
    followed.edit({"AGENTS.md": ("30", "45")})
    assert followed.alarms() == {}


def test_a_renamed_rule_file_keeps_the_age_of_its_lines(followed, git):
    followed.expect(TERMS, LONGER, ALARM)
    followed.store.follow(["AGENTS.md"], remove=True)
    git("mv", "AGENTS.md", "CLAUDE.md")
    followed.commit({})
    followed.store.follow(["CLAUDE.md"])
    assert followed.alarms() == ALARM


def test_each_branch_has_its_own_answer(broken, git):
    git("checkout", "-q", "HEAD~1")
    assert broken.alarms() == {}
    git("checkout", "-q", "main")
    assert broken.alarms() == ALARM


def test_a_filed_entry_records_what_held(filed):
    filed.commit(TERMS)
    filed.state("`NET_DAYS` is 30 in `src/terms.py`, says `other_name`")
    text = (filed.top / "store/finding/F-0.md").read_text(encoding="utf-8")
    assert "value NET_DAYS = 30 in src/terms.py" in text
    assert "other_name" not in text.partition("# ")[0]


@pytest.mark.parametrize(
    ("key", "claim", "alarm"),
    [
        ("", CLAIM, "NET_DAYS value 45"),
        ("anchors: none\n", CLAIM, None),
        ("anchors: [value NET_DAYS = 30 in src/terms.py]\n", "Invoices are due in 30 days", "NET_DAYS value 45"),
        ("anchors: [grace_period]\n", "Late payers get some slack", "grace_period gone"),
    ],
)
def test_an_entry_written_by_hand(filed, key, claim, alarm):
    entry = f"---\ncategory: finding\nsource: code\n{key}---\n# {claim}\n"
    filed.commit(TERMS | {"store/finding/X.md": entry, "src/late.py": "def grace_period(): ...\n"})
    assert filed.alarms() == {}
    filed.commit(LONGER | {"src/late.py": None})
    assert filed.alarms() == ({claim: alarm} if alarm else {})


def test_the_setting_turns_all_anchors_off(broken):
    with open(broken.top / "store/strata.toml", "a", encoding="utf-8") as file:
        file.write("\n[code]\nanchors = false\n")
    assert broken.alarms() == {}


def test_the_past_is_not_held_against_the_code(broken, clock):
    clock("2027-06-01T12:00:00Z")
    assert broken.store.sweep(known_at="2027-01-01") == broken.store.sweep(as_of="2027-01-01") == []
    assert broken.alarms() == ALARM


@pytest.mark.parametrize("content", [b"", b"not a database" * 100, None])
def test_the_cache_is_disposable(broken, content):
    if content is None:
        shutil.rmtree(broken.top / "store/.strata")
    else:
        (broken.top / "store/.strata/anchors.sqlite").write_bytes(content)
    assert [fact.claim for fact in Store(broken.top / "store").sweep()] == [CLAIM]


def test_annotations_stand_at_the_line_of_the_statement(broken, cli):
    ran = cli("sweep", "--strict", "--format", "github")
    place = dict(part.split("=") for part in ran.out.removeprefix("::error ").split(",")[:2])
    assert ran.status == 1
    assert CLAIM in (broken.top / place["file"]).read_text(encoding="utf-8").split("\n")[int(place["line"]) - 1]


def test_follow_ends_with_what_is_out_of_date(repo, git, cli):
    (repo / "Makefile").write_text("test-fast:\n\tpytest\n")
    (repo / "AGENTS.md").write_text("# Rules\n\n- Keep commits small.\n- Run `make test-fast` before a push.\n")
    git("add", "-A"), git("commit", "-qm", "Start")
    (repo / "Makefile").write_text("test:\n\tpytest\n")
    git("commit", "-qam", "Merge the test targets")
    short = git("rev-parse", "--short=7", "HEAD")
    out = " ".join(cli("follow").out.split())
    assert f'AGENTS.md:4 `make test-fast` is gone from Makefile ({short}, "Merge the test targets")' in out


def test_a_large_store_alone_in_its_repository_notices_documents_and_later_code(filed):
    entry = "---\ncategory: finding\nsource: notes\n---\n# {}\n".format
    filed.commit({"guide.md": "# Guide\n", "store/finding/GUIDE.md": entry("Start at `guide.md`")})
    filed.edit({f"store/finding/N-{n}.md": entry(f"Note {n}") for n in range(200)})
    filed.edit({"guide.md": None, "store/finding/NET.md": entry(CLAIM)})
    assert list(filed.alarms().values()) == ["guide.md gone"]
    filed.commit(TERMS)
    assert len(filed.alarms()) == 1
    filed.edit(LONGER)
    assert filed.alarms()[CLAIM] == ALARM[CLAIM]


def test_a_look_that_runs_out_of_time_is_finished_by_later_ones(followed):
    names = ("load_terms", "save_terms", "drop_terms")
    followed.commit({"a.py": "".join(f"def {name}(): ...\n" for name in names)})
    for count in (1, 2, 3):
        followed.commit({"AGENTS.md": "".join(f"- Billing calls `{name}()`\n" for name in names[:count])})
    followed.commit({"a.py": None})
    followed.store.follow(["AGENTS.md"])
    shutil.rmtree(followed.top / "store/.strata")

    def hurried(snapshot, view):
        snapshot.code.limit(0)
        return len(snapshot.code.look())

    assert [followed.store._read(hurried) for _ in range(4)] == [1, 2, 3, 3]


@pytest.mark.parametrize("way", ["filed", "followed", "by hand"])
def test_a_large_store_in_a_repository_without_code_still_watches_documents(filed, monkeypatch, way):
    monkeypatch.setattr(renewing, "_MANY", 1)
    claim = "The steps are in `runbook.md`"
    filed.commit({"runbook.md": "# Steps\n"})
    if way == "by hand":
        filed.commit({"store/finding/F.md": f"# {claim}\n", "store/finding/G.md": "# Prices are in euros\n"})
    else:
        filed.way = way
        filed.state(claim, "Prices are in euros")
    filed.commit({"runbook.md": None})
    shutil.rmtree(filed.top / "store/.strata", ignore_errors=True)
    assert filed.alarms() == {claim: "runbook.md gone"}


def test_one_neglected_file_does_not_fill_what_follow_lists(followed, cli):
    code = {f"src/part_{n}.py": f"PART = {n}\n" for n in range(21)}
    rules = [f"- Part {n} is in `{path}`\n" for n, path in enumerate(code)]
    followed.commit(code | {"AGENTS.md": "".join(rules[:20]), "web/AGENTS.md": rules[20]})
    followed.commit(dict.fromkeys(code))
    out = cli("follow").out
    assert "web/AGENTS.md:1 " in out and "  AGENTS.md:14 " in out and "gives the other 6," in out
