"""Followed entries as the other features see them."""

import json

import pytest

from strata import Store
from tests.features.following.documents import RECORDS, RULES, TIMERS, record, the


@pytest.fixture
def followed(store, put, git):
    put({"AGENTS.md": RULES, **RECORDS})
    git("add", "-A"), git("commit", "-m", "Documents")
    store.follow()
    return store


@pytest.fixture
def lived_in(followed, put):
    """With a burial, a premise, a record that replaces one, and a confirmed record that its source has since ended."""
    followed.bury(the(followed, "pnpm").id, "It never worked")
    followed.file("Tests repeat exactly", "finding", source="CI", depends_on=[the(followed, "random test").id])
    followed.confirm(the(followed, "60 seconds").id)
    deprecated = record(2, "Cache", "We will cache pages for 60 seconds.", "Deprecated")
    put({"docs/adr/0002-cache.md": deprecated, "docs/adr/0003-timers.md": TIMERS})
    return followed


def beliefs(store):
    return [(fact.id, fact.claim, fact.standing, fact.superseded_by, fact.depends_on) for fact in store.list()]


def test_an_export_restores_the_same_beliefs_where_there_are_no_sources(lived_in, tmp_path):
    assert lived_in.export_jsonl(tmp_path / "all.jsonl")["entries"] == 7
    copy = Store.init(tmp_path / "elsewhere/store")
    copy.import_jsonl(tmp_path / "all.jsonl")
    assert beliefs(copy) == beliefs(lived_in)
    assert the(copy, "60 seconds").standing == "dead"
    assert [problem for problem in copy.check() if problem.severity == "error"] == []


def test_an_export_says_where_an_entry_stands_and_changes_nothing_at_home(lived_in, tmp_path):
    lived_in.export_jsonl(tmp_path / "all.jsonl")
    lines = map(json.loads, (tmp_path / "all.jsonl").read_text().splitlines())
    [line] = [line for line in lines if "random test" in line.get("claim", "")]
    assert line["followed"] == {"path": "AGENTS.md", "line": 10, "end_line": 10}
    files = {path: path.read_bytes() for path in lived_in.root.glob("*/*.md")}
    result = lived_in.import_jsonl(tmp_path / "all.jsonl").to_dict()
    assert (result["counts"]["unchanged"], result["kept"], result["skipped"]) == (7, [], [])
    assert {path: path.read_bytes() for path in lived_in.root.glob("*/*.md")} == files


def test_an_export_brings_its_acts_to_a_store_that_follows_the_same(lived_in, tmp_path, repo):
    lived_in.export_jsonl(tmp_path / "all.jsonl")
    other = Store.init(repo / "other")
    other.follow(["AGENTS.md", "docs/adr"])
    other.import_jsonl(tmp_path / "all.jsonl")
    assert beliefs(other) == beliefs(lived_in)
    assert (repo / "AGENTS.md").read_text() == RULES


def test_a_restored_store_that_follows_again_has_each_entry_once(lived_in, tmp_path, repo, put):
    lived_in.export_jsonl(tmp_path / "all.jsonl")
    copy = Store.init(repo / "restored")
    copy.import_jsonl(tmp_path / "all.jsonl")
    copy.follow(["AGENTS.md", "docs/adr"])
    assert beliefs(copy) == beliefs(lived_in)
    put({"docs/adr/0003-timers.md": TIMERS.replace("systemd timers", "a queue")})
    assert beliefs(copy) == beliefs(lived_in)


def test_diff_compares_the_sources_of_two_revisions(followed, put, git):
    assert "No belief changed" in followed.diff()["text"]
    rules = RULES.replace("- Install packages with pnpm.\n", "").replace("# Rules\n", "# Rules\n\n\n\n")
    put({"AGENTS.md": rules, "docs/adr/0003-timers.md": TIMERS})
    uncommitted = followed.diff()
    git("add", "-A"), git("commit", "-m", "Timers")
    for found in (uncommitted, followed.diff("HEAD~1..HEAD")):
        counts = {kind: len(items) for kind, items in found.items() if isinstance(items, list) and items}
        assert counts == {"new": 1, "replaced": 1, "unfollowed": 1}
