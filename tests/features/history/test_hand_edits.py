"""`check` sees what a person did in an editor, and `commit` turns it into acts."""

import pytest

from strata import StrataError

OLD = "An invoice is overdue 14 days after issue"


@pytest.fixture
def terms(store, clock):
    clock("2026-01-10T09:00:00Z")
    store.file(OLD, "definition", "Terms", id="DEF-14", status="settled", valid_from="2026-01-05", body="Detail.")
    store.file("Reminders go out on day 15", "decision", "Planning", id="DEC-R", depends_on="DEF-14")
    clock("2026-03-04T10:00:00Z")
    return store.root / "definition/DEF-14.md"


def change(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def codes(store, **options):
    return [(problem.code, problem.severity) for problem in store.check(**options)]


def assert_clean(store, git):
    assert store.check() == []
    assert git("status", "--porcelain") == ""
    assert store.commit().details["acts"] == []


def test_a_file_with_only_a_heading_is_live_at_once_and_then_completed(store, write, git):
    write("finding/cache.md", "# The cache holds 500 items\n")
    assert store.show("cache").standing == "live"
    assert codes(store) == [("incomplete", "warning")]
    assert store.commit().summary == "file cache"
    fact = store.show("cache")
    assert (fact.status, fact.valid_from, fact.recorded_at) == ("assumed", "2026-06-01", "2026-06-01T12:00:00Z")
    assert fact.source == "written by hand by Tester"
    assert_clean(store, git)


def test_a_changed_status_gets_its_dates_and_history(store, terms, git):
    change(terms, "status: settled", "status: retired  # ask finance")
    assert store.show("DEF-14").standing == "dead"
    assert codes(store) == [("unrecorded-edit", "warning")]
    result = store.commit(reason="No more credit")
    assert [fact.id for fact in result.doubted] == ["DEC-R"]
    assert git("log", "-1", "--format=%s") == "bury DEF-14 (retired)"
    assert "status: retired  # ask finance\n" in terms.read_text()
    fact = store.show("DEF-14")
    assert (fact.valid_until, fact.reason) == ("2026-03-04", "No more credit")
    assert store.show("DEF-14", known_at="2026-03-03", as_of="2026-04-01").standing == "live"
    assert_clean(store, git)


def test_a_one_sided_link_gets_its_other_side(store, terms, write, git):
    write(
        "definition/DEF-30.md",
        "---\nsupersedes: DEF-14\nvalid-from: 1 March 2026\nreason: Net 30\n---\n# Overdue at 30\n",
    )
    assert store.show("DEF-14").standing == "dead"
    assert store.commit().summary == "supersede DEF-14 -> DEF-30"
    assert "status: superseded\n" in terms.read_text()
    assert "superseded-by: [DEF-30]\nreason: Net 30\n" in terms.read_text()
    assert store.show("DEF-14").valid_until == "2026-03-01"
    assert_clean(store, git)


def test_a_link_written_on_the_old_side_gets_its_other_side(store, terms, git):
    store.file("Overdue at 30", "definition", "Terms", id="DEF-30")
    change(terms, "status: settled", "status: settled\nsuperseded-by: DEF-30")
    store.commit()
    assert "supersedes: [DEF-14]" in (store.root / "definition/DEF-30.md").read_text()
    assert store.show("DEF-14", known_at="2026-03-01").standing == "live"
    assert_clean(store, git)


@pytest.mark.parametrize("target", ["definition/DEF-OVERDUE.md", "definition/old/DEF-14.md"])
def test_a_renamed_file_keeps_its_links(store, terms, git, target):
    (store.root / target).parent.mkdir(exist_ok=True)
    terms.rename(store.root / target)
    assert len(store.commit().details["acts"]) == 1
    reminder = store.show("DEC-R")
    assert (reminder.standing, reminder.depends_on) == ("live", (store.show("DEF-14").id,))
    assert store.show("DEC-R", known_at="2026-02-01").standing == "live"
    assert_clean(store, git)


def test_a_deleted_entry_comes_back_retired(store, terms, git):
    terms.unlink()
    assert ("deleted", "error") in codes(store)
    store.commit()
    fact = store.show("DEF-14")
    assert (fact.status, fact.claim, fact.body, fact.valid_until) == ("retired", OLD, "Detail.", "2026-03-04")
    assert_clean(store, git)


def test_a_deleted_headstone_comes_back_as_it_was(store, terms, git):
    store.bury("DEF-14", "Misread")
    buried = terms.read_bytes()
    terms.unlink()
    store.commit()
    assert terms.read_bytes() == buried
    assert_clean(store, git)


def test_a_changed_claim_becomes_a_supersession(store, terms, git):
    change(terms, "overdue 14 days", "overdue 30 days")
    change(terms, "source: Terms", "# signed in March\nsource: New terms")
    assert ("reworded", "error") in codes(store)
    assert store.show("DEC-R").standing == "doubt"
    with pytest.raises(StrataError, match="strata commit"):
        store.confirm("DEF-14")
    new, old = store.commit(reason="Net 30").entries
    assert (old.claim, old.source, old.status, old.reason) == (OLD, "Terms", "superseded", "Net 30")
    assert (new.source, new.status, new.valid_from, new.supersedes) == (
        "New terms",
        "settled",
        "2026-03-04",
        ("DEF-14",),
    )
    assert "# signed in March\n" in (store.root / new.path).read_text()
    assert_clean(store, git)


def test_a_typo_is_amended_and_the_past_keeps_it(store, terms, git):
    change(terms, "after issue", "after its issue")
    assert store.commit(amend=True).summary == "amend DEF-14"
    assert store.show("DEC-R").standing == "live"
    assert store.show("DEF-14", known_at="2026-02-01").claim == OLD
    assert_clean(store, git)


def test_a_rewording_committed_with_plain_git_is_still_caught_and_repaired(store, terms, git):
    change(terms, "overdue 14 days", "overdue 30 days")
    git("commit", "-qam", "tweak")
    assert codes(store) == [("reworded", "error")]
    store.commit()
    assert store.show("DEF-14").claim == OLD
    assert_clean(store, git)


def test_a_rewording_with_its_hash_removed_is_caught_against_git(store, terms):
    terms.write_text("".join(line for line in terms.read_text().splitlines(True) if "claim-hash" not in line))
    change(terms, "overdue 14 days", "overdue 30 days")
    assert codes(store) == [("reworded", "error")]


def test_base_holds_a_branch_to_the_rules_and_repairs_it(store, terms, git):
    git("switch", "-qc", "topic")
    git("rm", "-q", store.root / "decision/DEC-R.md")
    change(terms, "status: settled", "status: disproven")
    git("commit", "-qam", "tidy up")
    git("switch", "-q", "main")
    store.file("Main moved on", "context", "Log", id="CTX-MAIN")
    git("switch", "-q", "topic")
    assert codes(store) == []
    assert codes(store, base="main") == [("deleted", "error"), ("unrecorded-edit", "warning")]
    assert len(store.commit(base="main").details["acts"]) == 2
    assert codes(store, base="main") == []
    assert store.commit(base="main").details["acts"] == []
    with pytest.raises(StrataError, match="no revision 'mian'"):
        store.check(base="mian")


def test_a_copied_file_is_a_new_entry(store, terms, git):
    (terms.parent / "DEF-FEE.md").write_text(terms.read_text().replace(OLD, "The late fee is 2%"))
    assert store.commit().summary == "file DEF-FEE"
    assert store.show("DEF-FEE").recorded_at == "2026-03-04T10:00:00Z"
    assert_clean(store, git)


def test_removed_history_is_an_error_and_is_restored(store, terms, git):
    store.confirm("DEF-14")
    kept = store.show("DEF-14").history
    terms.write_text("".join(line for line in terms.read_text().splitlines(True) if "{at:" not in line))
    assert ("history-rewritten", "error") in codes(store)
    store.commit()
    assert store.show("DEF-14").history == kept
    assert_clean(store, git)


def test_a_hand_revival_undoes_the_burial_unless_a_successor_lives(store, terms, git):
    store.bury("DEF-14", "Ended", status="retired")
    change(terms, "\nstatus: retired", "\nstatus: settled")
    assert store.commit().summary == "revive DEF-14"
    assert store.show("DEC-R").standing == "live"
    store.supersede("DEF-14", "Overdue at 30", "Terms", id="DEF-30")
    change(terms, "\nstatus: superseded", "\nstatus: settled")
    assert [problem.code for problem in store.commit().details["skipped"]] == ["successor-live"]
    assert store.show("DEF-14").standing == "dead"


def test_what_cannot_be_recorded_holds_back_nothing_else(store, terms, write, cli, git):
    store.bury("DEF-14", "Misread")
    write("finding/again.md", "# Invoices are overdue 14 days after issue\n")
    write("finding/key.md", "# The key is " + "AKIA" + "Q" * 16 + "\n")
    write("finding/broken.md", "---\nstatus: maybe\n---\n# Broken\n")
    write("finding/fine.md", "# The queue has 4 workers\n")
    assert ("dead-claim", "error") in codes(store)
    ran = cli("commit", "--json")
    assert ran.status == 1
    assert sorted(each["code"] for each in ran.json["skipped"]) == ["credential", "dead-claim", "unknown-status"]
    assert git("ls-files", "store/finding") == "store/finding/fine.md"
    write("finding/again.md", "---\ndespite: [DEF-14]\n---\n# Invoices are overdue 14 days after issue\n")
    assert store.commit("again").summary == "file again"


def test_dry_run_writes_nothing_and_each_act_is_one_commit(store, terms, write, git):
    write("finding/a.md", "# Alpha is first\n")
    change(terms, "Detail.", "More detail.")
    before = git("status", "--porcelain"), terms.read_bytes()
    assert len(store.commit(dry_run=True).details["acts"]) == 2
    assert (git("status", "--porcelain"), terms.read_bytes()) == before
    store.commit()
    assert git("log", "-2", "--format=%s").split("\n") == ["file a", "edit DEF-14"]


def test_acts_that_were_saved_but_not_committed_are_finished_as_they_are(store, terms, git):
    store.supersede("DEF-14", "Overdue at 30", "Terms", id="DEF-30", reason="Net 30", commit=False)
    store.confirm("DEC-R", depends_on="DEF-30", commit=False)
    saved = terms.read_bytes()
    assert codes(store) == []
    store.commit()
    assert sorted(git("log", "-2", "--format=%s").split("\n")) == ["confirm DEC-R", "supersede DEF-14 -> DEF-30"]
    assert terms.read_bytes() == saved
    assert_clean(store, git)


def test_recording_twice_without_committing_adds_nothing(store, terms):
    change(terms, "overdue 14 days", "overdue 30 days")
    change(store.root / "decision/DEC-R.md", "status: assumed", "status: rejected")
    store.commit(commit=False)
    once = {path: path.read_bytes() for path in store.root.glob("*/*.md")}
    store.commit(commit=False)
    assert {path: path.read_bytes() for path in store.root.glob("*/*.md")} == once


def test_a_terminal_is_asked_about_a_rewording(store, terms, cli, monkeypatch):
    monkeypatch.setattr("strata.interface.session.Session.can_ask", True)
    change(terms, "overdue 14 days", "overdue 30 days")
    assert "Was it only a typo?" in cli("commit", stdin="n\nNet 30\n").out
    assert store.show("DEF-14").reason == "Net 30"


def test_the_pre_commit_hook_stops_a_deletion_and_lets_stratas_own_commits_pass(store, terms, repo, git, write):
    import sys

    hook = repo / ".git/hooks/pre-commit"
    hook.parent.mkdir()
    hook.write_text(f'#!/bin/sh\nexec "{sys.executable}" -m strata check\n')
    hook.chmod(0o755)
    head = git("rev-parse", "HEAD")
    terms.unlink()
    git("commit", "-qam", "tidy", check=False)
    assert git("rev-parse", "HEAD") == head
    assert store.file("The queue has 4 workers", "finding", "Config").commit is not None
