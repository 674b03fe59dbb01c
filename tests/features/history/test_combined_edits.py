"""Several changes in one save, files written over or copied, and what two branches did to one entry."""

import shlex

import pytest

OLD = "An invoice is overdue 14 days after issue"
NEW = "An invoice is overdue 30 days after issue"


@pytest.fixture
def terms(store, clock):
    clock("2026-01-10T09:00:00Z")
    store.file(OLD, "definition", "Terms", id="DEF-14", status="settled", topics="billing", body="Old detail.")
    store.file("Reminders go out on day 15", "decision", "Planning", id="DEC-R", depends_on="DEF-14")
    clock("2026-03-04T10:00:00Z")
    return store.root / "definition/DEF-14.md"


def change(path, *pairs, to=None):
    text = path.read_text()
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new, 1)
    (to or path).write_text(text)


def february(store):
    return [fact.to_dict(full=True) for fact in store.list(known_at="2026-02-01")]


def recorded(store, git, **options):
    result = store.commit(**options)
    assert (result.details["skipped"], store.check(), git("status", "--porcelain")) == ([], [], "")
    return result


def test_a_file_renamed_as_its_claim_changes_leaves_each_claim_its_own_name(store, terms, git):
    past = february(store)
    change(terms, ("14 days", "30 days"), to=terms.with_name("DEF-30.md"))
    terms.unlink()
    assert recorded(store, git).summary == "supersede DEF-14 -> DEF-30"
    assert [(fact.id, fact.claim, fact.standing) for fact in store.list(category="definition")] == [
        ("DEF-14", OLD, "dead"),
        ("DEF-30", NEW, "live"),
    ]
    assert (store.show("DEC-R").depends_on, store.show("DEF-30").history) == (("DEF-14",), ())
    assert february(store) == past


@pytest.mark.parametrize("claim", [OLD, NEW])
def test_a_file_written_over_with_a_bare_heading_keeps_its_record(store, terms, git, claim):
    past = february(store)
    terms.write_text(f"# {claim}\n\nOld detail.\n")
    assert "restamped" in [problem.code for problem in store.check()]
    recorded(store, git)
    assert february(store) == past
    assert [(f.claim, f.status) for f in store.list(topic="billing", standing="live")] == [(claim, "settled")]


@pytest.mark.parametrize("text", [f"# {OLD}\n", f"---\nstatus: settled\nsource: agent\n---\n# {OLD}\n", None])
def test_writing_over_a_buried_entry_does_not_revive_it(store, terms, git, text):
    text = text or terms.read_text()
    store.bury("DEF-14", "Never agreed")
    terms.write_text(text)
    recorded(store, git)
    assert (store.show("DEF-14").status, store.show("DEF-14").reason) == ("disproven", "Never agreed")


def test_with_a_reason_it_does(store, terms, git):
    store.bury("DEF-14", "Never agreed")
    terms.write_text(f"---\nstatus: settled\n---\n# {OLD}\n")
    assert recorded(store, git, reason="It was agreed after all").summary == "revive DEF-14"


@pytest.mark.parametrize(
    ("struck", "reason"),
    [
        (f"~~{OLD}~~", "Marked retired by hand"),
        (f"~~{OLD}~~ (terms changed)", "terms changed"),
        (f"[OUTDATED] {OLD}", "Marked retired by hand"),
    ],
)
def test_a_claim_that_is_struck_out_is_buried_under_its_own_words(store, terms, git, struck, reason):
    change(terms, (OLD, struck))
    assert store.show("DEF-14").standing == "doubt"
    assert recorded(store, git).summary == "bury DEF-14 (retired)"
    assert [(f.claim, f.reason) for f in store.list(category="definition")] == [(OLD, reason)]


@pytest.mark.parametrize(("status", "fate"), [("assumed", "superseded"), ("disproven", "disproven")])
def test_what_changed_with_the_claim_and_the_status_goes_to_the_new_entry_alone(store, terms, git, status, fate):
    change(terms, ("14 days", "30 days"), ("settled", status), ("Old detail", "New detail"), ("Terms", "Sales"))
    new, old = recorded(store, git).entries
    assert (old.claim, old.status, old.source, old.body) == (OLD, fate, "Terms", "Old detail.")
    assert (new.claim, new.standing, new.source, new.body) == (NEW, "live", "Sales", "New detail.")


def test_a_copy_does_not_replace_what_its_original_replaced(store, terms, git):
    store.supersede("DEF-14", NEW, "Sales", id="DEF-30")
    change(terms.with_name("DEF-30.md"), (NEW, "A late fee is 2 percent"), to=terms.with_name("FEE.md"))
    assert recorded(store, git).summary == "file FEE"
    assert store.show("DEF-14").superseded_by == ("DEF-30",)


def test_a_copy_that_supersedes_its_original_starts_today(store, terms, git):
    change(terms, ("14 days", "30 days"), ("topics", "supersedes: DEF-14\ntopics"), to=terms.with_name("DEF-30.md"))
    recorded(store, git)
    assert (store.show("DEF-14").valid_until, store.show("DEF-30").valid_from) == ("2026-03-04", "2026-03-04")


@pytest.mark.parametrize("edit", [None, ("status: open", "status: disproven"), ("30 days", "31 days")])
def test_a_proposal_that_is_deleted_buried_or_reworded_by_hand_ends_nothing(store, terms, git, edit):
    proposal = store.root / store.supersede("DEF-14", NEW, "Sales", status="open").entries[0].path
    change(proposal, edit) if edit else proposal.unlink()
    recorded(store, git)
    assert (store.show("DEF-14").standing, store.show("DEC-R").standing) == ("live", "live")


def test_a_revival_committed_with_plain_git_shows_against_the_files_own_history(store, terms, git, clock):
    store.bury("DEF-14", "Never agreed")
    clock("2026-04-01T09:00:00Z")
    change(terms, ("status: disproven", "status: settled"))
    assert [problem.code for problem in store.check()] == ["unrecorded-edit"]
    git("commit", "-qam", "Edit")
    assert [(problem.code, problem.line) for problem in store.check()] == [("unrecorded-edit", 3)]
    assert recorded(store, git).summary == "revive DEF-14"
    assert (store.show("DEF-14").reason, store.show("DEF-14", known_at="2026-03-31").standing) == (None, "dead")


def test_without_committing_a_finished_act_is_not_told_again_and_staged_text_is_found(store, terms, git):
    store.file("The limit is 5", "finding", "Docs", id="LIMIT", commit=False)
    assert store.commit(commit=False).summary == "nothing to record"
    git("add", ".")
    change(store.root / "finding/LIMIT.md", ("is 5", "is 6"))
    result = store.commit("store/finding/LIMIT.md", commit=False)
    assert [fact.claim for fact in result.entries] == ["The limit is 6", "The limit is 5"]


def test_a_new_file_that_file_would_refuse_is_left_to_its_writer(store, write):
    write("finding/a.md", "---\ncategory: findnig\n---\n# A\n")
    write("finding/b.md", "---\nvalid-from: 2026-05-01\nvalid-until: 2026-01-01\n---\n# B\n")
    write("finding/tabs or spaces.md", "# We use tabs\n")
    assert [problem.code for problem in store.commit().details["skipped"]] == ["unknown-category", "bad-period"]
    assert "unlinkable-id" in [problem.code for problem in store.check()]


def on_two_branches(store, git, clock, theirs, ours):
    git("checkout", "-qb", "other")
    theirs()
    git("checkout", "-q", "main")
    clock("2026-03-05T10:00:00Z")
    ours()
    git("merge", "other", check=False)
    return store.resolve()


@pytest.mark.parametrize(("remedy", "standing"), [(0, "dead"), (1, "live")])
def test_a_burial_is_not_hidden_by_a_merge_on_another_branch(store, terms, git, clock, cli, remedy, standing):
    store.file(OLD, "definition", "Wiki", id="COPY")
    on_two_branches(store, git, clock, lambda: store.bury("DEF-14", "Never so"), lambda: store.merge("DEF-14", "COPY"))
    briefing = store.brief("overdue")
    assert {fact.id: fact.details["section"] for fact in briefing.entries} == {"COPY": "doubt", "DEF-14": "headstones"}
    assert "why it died: Never so" in briefing.text
    assert store.show("DEC-R").standing == "doubt"
    assert cli(*shlex.split(store.why("COPY")["doubts"][0]["remedies"][remedy]["command"])[1:]).status == 0
    assert store.show("COPY").standing == standing


def test_entries_merged_both_ways_are_still_briefed_and_check_names_the_way_out(store, terms, git, clock, cli):
    store.file(OLD, "definition", "Wiki", id="COPY")
    on_two_branches(store, git, clock, lambda: store.merge("COPY", "DEF-14"), lambda: store.merge("DEF-14", "COPY"))
    assert [fact.details["section"] for fact in store.brief("overdue").entries] == ["headstones", "headstones"]
    (problem,) = store.check()
    assert cli(*shlex.split(problem.hint.split("`")[1])[1:]).status == 0
    assert [fact.id for fact in store.list(standing="live")] == ["COPY", "DEC-R"]


@pytest.mark.parametrize("kept", ["5", "6"])
def test_whichever_claim_is_kept_of_two_amendments_has_its_hash(store, git, clock, kept):
    def amending(value):
        return lambda: (path.write_text(path.read_text().replace("is S", f"is {value}")), store.commit(amend=True))

    store.file("The limit is S", "finding", "Docs", id="LIMIT")
    path = store.root / "finding/LIMIT.md"
    assert on_two_branches(store, git, clock, amending(5), amending(6)).details["unresolved"]
    path.write_text(path.read_text().partition("<<<<<<<")[0] + f"# The limit is {kept}\n")
    assert store.resolve().details["staged"] == ["finding/LIMIT.md"]
    git("commit", "-q", "--no-edit")
    assert store.check() == []


def test_a_revival_does_not_lift_a_graver_burial_made_meanwhile_on_another_branch(store, terms, git, clock):
    store.bury("DEF-14", "Ended", status="retired")
    on_two_branches(store, git, clock, lambda: store.bury("DEF-14", "Never so"), lambda: store.revive("DEF-14", "Back"))
    clock("2026-04-01T09:00:00Z")
    store.bury("DEC-R", "Gone with it")
    assert (store.show("DEF-14").status, store.check()) == ("disproven", [])
    assert store.show("DEF-14", known_at="2026-03-20").status == "disproven"


def test_a_revival_after_a_merge_lifts_the_burials_of_both_branches(store, terms, git, clock):
    def bury(status):
        return lambda: store.bury("DEF-14", f"It is {status}", status=status)

    on_two_branches(store, git, clock, bury("retired"), bury("disproven"))
    git("commit", "-q", "--no-edit")
    store.revive("DEF-14", "Both were wrong")
    clock("2026-04-01T09:00:00Z")
    assert (store.show("DEF-14", known_at="2026-03-20").standing, store.check()) == ("live", [])


def test_a_reworded_headstone_says_so_and_commit_gives_the_text_to_put_back(store, terms):
    store.bury("DEF-14", "Never agreed")
    change(terms, ("14 days", "21 days"))
    assert "caution: reworded by hand" in store.brief("overdue").text
    (problem,) = store.commit().details["skipped"]
    assert problem.hint.startswith(f'Put back "{OLD}"')
