"""A store written by a release opens in every later one.

`format-1/store` was written by Strata's own commands. Neither it nor these answers may ever change.
"""

import shutil
from pathlib import Path

import pytest

from strata import Store, StrataError

FROZEN = Path(__file__).parent / "format-1" / "store"
ALWAYS = "BACKUP COVER CSV PORT"


@pytest.fixture
def frozen(repo, git):
    shutil.copytree(FROZEN, repo / "store", ignore=shutil.ignore_patterns(".strata"))
    git("add", ".")
    git("commit", "-qm", "A store of format 1")
    return Store(repo / "store")


@pytest.mark.parametrize(
    ("as_of", "known_at", "live", "doubt"),
    [
        ("2026-02-01", "2026-01-09", "", ""),
        (None, "2026-01-20", f"{ALWAYS} BACKUP-2 OUTAGE PRICE-100", ""),
        (None, "2026-02-01T08:59:59Z", f"{ALWAYS} BACKUP-2 OUTAGE PRICE-100", ""),
        (None, "2026-02-01", f"{ALWAYS} PRICE-100", ""),
        (None, "2026-02-11", "COVER CSV PORT PRICE-100", ""),
        ("2026-03-05", "2026-03-05", f"{ALWAYS} PRICE-100", ""),
        ("2026-03-05", "2026-03-10", "BACKUP CSV PORT PRICE-200", "COVER"),
        ("2026-02-01", "2026-03-15", f"{ALWAYS} PRICE-100", ""),
        ("2026-02-01", "2026-04-10", "BACKUP CSV PORT PRICE-150", "COVER"),
        ("2026-01-20", "2026-04-10", "BACKUP CSV OUTAGE PORT PRICE-150", "COVER"),
        ("2026-03-01", "2026-04-10", "BACKUP CSV PORT PRICE-200", "COVER"),
        (None, "2026-05-01", "BACKUP PARQUET PORT PRICE-200", "COVER"),
        (None, "2026-05-02", "BACKUP PORT PRICE-200", "COVER JSON PARQUET"),
        (None, None, "BACKUP PRICE-200", "COVER JSON PARQUET PORT"),
    ],
)
def test_what_held_and_when_it_was_known(frozen, as_of, known_at, live, doubt):
    facts = frozen.list(as_of=as_of, known_at=known_at)
    assert {fact.id for fact in facts if fact.standing == "live"} == set(live.split())
    assert {fact.id for fact in facts if fact.standing == "doubt"} == set(doubt.split())


def test_fields_doubts_and_the_note(frozen):
    old, outage = frozen.show("PRICE-100"), frozen.show("OUTAGE")
    assert (old.claim, old.source, old.status) == ("The plan costs 100 a month", "Price list, PR #12", "disproven")
    fixed = frozen.show("PRICE-150")
    assert (fixed.valid_from, fixed.valid_until, old.reason) == ("2026-01-01", "2026-03-01", "The list had a typo")
    assert (outage.category, outage.claim, outage.status) == ("incident", "청구서 발송이 멈췄다", "retired")
    assert [event["act"] for event in frozen.show("BACKUP").history] == ["merge", "bury", "revive", "confirm"]
    assert frozen.show("BACKUP-2").merged_into == "BACKUP"
    doubts = {fact.id: fact.doubts[0].kind for fact in frozen.sweep()}
    assert doubts == {"COVER": "premise", "JSON": "fork", "PARQUET": "fork", "PORT": "probe"}
    assert "Next: settle the export format." in frozen.brief(thread="exports").text


def test_it_needs_no_upgrade_and_takes_new_acts(frozen, repo, git):
    assert [problem.code for problem in frozen.check() if problem.severity == "error"] == []
    assert frozen.commit().paths == ()
    assert git("status", "--porcelain") == ""
    (repo / "app.ini").write_text("port = 80\n")
    frozen.verify()
    frozen.supersede("PARQUET", by="JSON", reason="One format is enough")
    assert [fact.id for fact in frozen.sweep()] == ["COVER"]


def test_a_newer_format_is_refused_by_name(frozen, cli, git):
    (frozen.root / "strata.toml").write_text('format = 2\ncommit = "a new kind of value"\n')
    git("commit", "-qam", "Upgrade")
    for words in (["brief"], ["bury", "BACKUP", "--reason", "No"], ["check"], ["init"]):
        error = cli(*words, "--json").json["error"]
        assert error["code"] == "newer-format"
        assert "says format 2, and this Strata reads up to format 1" in error["message"]
    with pytest.raises(StrataError, match="format 2"):
        frozen.bury("BACKUP", "Opened before the upgrade")
    assert git("status", "--porcelain") == ""
