"""Real clones, real merges."""

import shutil

import pytest

from strata import Store


@pytest.fixture
def clones(store, repo, git, tmp_path, clock):
    clock("2026-01-10T09:00:00Z")
    store.file(
        "An invoice is overdue after 14 days", "definition", "Terms", id="OLD", body="One.\n\nTwo.", topics="billing"
    )
    store.file("Reminders go out on day 15", "decision", "Planning", id="DEC", depends_on="OLD")
    for name in ("left", "right"):
        git("clone", "-q", repo, tmp_path / name)
    clock("2026-03-01T09:00:00Z")
    return Store(tmp_path / "left"), Store(tmp_path / "right")


def pull(git, into, other, *options):
    git("pull", "-q", "--no-edit", *(options or ["--no-rebase"]), other.root.parent, "main", cwd=into.root, check=False)


def answers(store):
    times = [None, "2026-02-01", "2026-03-01", "2026-03-02", "2026-03-03"]
    return [
        [fact.to_dict(full=True) for fact in store.list(as_of=day, known_at=known)] for day in times for known in times
    ]


def both_supersede(clones, clock):
    left, right = clones
    left.supersede("OLD", "An invoice is overdue after 30 days", "Sales", id="L", reason="Net 30")
    clock("2026-03-02T09:00:00Z")
    right.supersede("OLD", "An invoice is overdue after 45 days", "Legal", id="R", reason="Net 45")
    clock("2026-04-01T09:00:00Z")


def standings(store, topic="overdue invoice"):
    return {fact.id: fact.standing for fact in store.brief(topic).entries}


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_a_fork_never_lets_the_old_fact_pass_as_live_and_the_order_does_not_matter(clones, git, clock, tmp_path, style):
    both_supersede(clones, clock)
    left, right = clones
    shutil.copytree(left.root.parent, tmp_path / "left-before")
    for into, other in ((left, right), (right, Store(tmp_path / "left-before"))):
        git("config", "merge.conflictStyle", style, cwd=into.root)
        pull(git, into, other)
        assert "<<<<<<<" in (into.root / "definition/OLD.md").read_text()
        assert standings(into) == {"L": "doubt", "R": "doubt"}
        assert "1 file could not be read" in into.brief("overdue").text
        assert into.show("DEC").standing == "doubt"
        result = into.resolve()
        assert (result.commit, result.details["unresolved"]) == (None, [])
        git("commit", "-q", "--no-edit", cwd=into.root)
        assert standings(into) == {"L": "doubt", "R": "doubt", "OLD": "dead"}
        old = into.show("OLD")
        assert (old.superseded_by, old.valid_until, old.reason, len(old.history)) == (
            ("L", "R"),
            "2026-03-01",
            "Net 30; Net 45",
            2,
        )
        assert [problem.code for problem in into.check()] == ["fork"]
    assert answers(left) == answers(right)
    left.supersede("L", by="R", reason="Legal decides")
    assert left.show("R").standing == "live"
    right.supersede("OLD", by=["L", "R"])
    assert standings(right) == {"L": "live", "R": "live", "OLD": "dead"}


def test_the_same_files_answer_the_same_after_a_rebase_a_squash_and_a_shallow_clone(clones, git, clock, tmp_path):
    both_supersede(clones, clock)
    left, right = clones
    shutil.copytree(left.root.parent, tmp_path / "merged")
    merged = Store(tmp_path / "merged")
    pull(git, merged, right)
    merged.resolve()
    pull(git, left, right, "--rebase")
    assert left.file("Filed in the middle of a rebase", "context", "Me", dry_run=True).commit is None
    left.resolve()
    git("-c", "core.editor=true", "rebase", "--continue", cwd=left.root)
    assert answers(left) == answers(merged)
    git("reset", "-q", "--soft", "HEAD~3", cwd=left.root)
    git("commit", "-qm", "squashed", cwd=left.root)
    git("clone", "-q", "--depth=1", left.root.parent.as_uri(), tmp_path / "shallow")
    assert answers(Store(tmp_path / "shallow")) == answers(merged)


def test_dead_beats_live_also_in_the_past(clones, git, clock):
    left, right = clones
    left.bury("OLD", "Misread")
    clock("2026-03-02T09:00:00Z")
    right.confirm("OLD", status="settled", evidence="Contract")
    right.file("Fees start on day 16", "decision", "Planning", id="FEE", depends_on="OLD")
    clock("2026-04-01T09:00:00Z")
    pull(git, right, left)
    assert right.show("FEE").standing == "doubt"
    right.resolve()
    old = right.show("OLD")
    assert (old.status, old.reason, old.details["fields"]["evidence"]) == ("disproven", "Misread", ("Contract",))
    assert right.show("OLD", known_at="2026-03-03").status == "disproven"
    assert right.check() == []


def test_a_revival_does_not_undo_a_burial_that_it_never_saw(clones, git, clock):
    left, right = clones
    left.bury("OLD", "Misread")
    right.bury("OLD", "A slip", status="retired")
    clock("2026-03-02T09:00:00Z")
    right.revive("OLD", "It was a slip")
    clock("2026-04-01T09:00:00Z")
    pull(git, right, left)
    right.resolve()
    for known in (None, "2026-03-03"):
        assert (right.show("OLD", known_at=known).status, right.show("OLD", known_at=known).reason) == (
            "disproven",
            "Misread",
        )


def test_conflicting_prose_is_left_to_people_and_stays_unread(clones, git, cli):
    for clone, word, topic in zip(clones, ("Left", "Right"), ("tax", "legal"), strict=True):
        path = clone.root / "definition/OLD.md"
        path.write_text(path.read_text().replace("Two.", f"{word}.").replace("[billing]", f"[billing, {topic}]"))
        clone.commit()
    left, right = clones
    pull(git, left, right)
    ran = cli("resolve", "--store", left.root)
    text = (left.root / "definition/OLD.md").read_text()
    assert ran.status == 1
    assert "topics: [billing, legal, tax]\n" in text
    assert text.endswith("One.\n\n<<<<<<< ours\nLeft.\n=======\nRight.\n>>>>>>> theirs\n")
    assert standings(left) == {}
    (left.root / "definition/OLD.md").write_text(text[: text.index("<<<<<<<")] + "Both.\n")
    assert cli("resolve", "--store", left.root).status == 0
    assert git("ls-files", "--unmerged", cwd=left.root) == ""


def test_an_entry_deleted_on_one_branch_and_changed_on_the_other_is_kept(clones, git):
    left, right = clones
    git("rm", "-q", "definition/OLD.md", cwd=left.root)
    git("commit", "-qm", "tidy", cwd=left.root)
    right.bury("OLD", "Misread")
    pull(git, left, right)
    left.resolve()
    git("commit", "-q", "--no-edit", cwd=left.root)
    assert left.show("OLD").status == "disproven"


def test_markers_that_were_committed_are_resolved_in_a_commit(clones, git, clock):
    both_supersede(clones, clock)
    left, right = clones
    pull(git, left, right)
    git("commit", "-qam", "oops", cwd=left.root)
    assert left.resolve().commit is not None
    assert left.show("OLD").superseded_by == ("L", "R")


def test_no_commit_is_made_during_a_merge(clones, git, clock):
    both_supersede(clones, clock)
    left, right = clones
    pull(git, left, right)
    result = left.file("Filed in the middle of a merge", "context", "Me")
    assert result.commit is None
    assert "saved, not committed" in result.warnings[0]


def test_diff_tells_the_change_in_beliefs_since_the_branches_parted(store, git, cli):
    store.file("Overdue after 14 days", "definition", "Terms", id="OLD")
    store.file("Remind on day 15", "decision", "Planning", id="DEC", depends_on="OLD")
    store.file("Clocks drift", "hypothesis", "A hunch", id="HYP")
    git("switch", "-qc", "topic")
    store.supersede("OLD", "Overdue after *30* days <b>", "Terms", id="NEW", reason="Net 30")
    store.bury("HYP", "They agree")
    git("switch", "-q", "main")
    store.file("Main moved on", "context", "Log")
    assert cli("diff", "main..topic").out == (
        "## Change in beliefs: `main..topic`\n\n"
        "### Replaced (1)\n\n- `OLD` ~~Overdue after 14 days~~\n"
        "  - Now, from 2026-06-01: `NEW` Overdue after \\*30\\* days &lt;b>\n  - Why: Net 30\n\n"
        "### Buried (1)\n\n- `HYP` ~~Clocks drift~~ (disproven)\n  - Why: They agree\n\n"
        "### Newly in doubt (1)\n\n- `DEC` Remind on day 15\n  - rests on OLD, which is dead (superseded, now NEW)\n\n"
        "### New (1)\n\n- `NEW` Overdue after \\*30\\* days &lt;b> (assumed definition; source: Terms)\n"
    )
    assert "No belief changed." in store.diff()["text"]
    (store.root / "hypothesis/HYP.md").unlink()
    assert [each["id"] for each in store.diff()["removed"]] == ["HYP"]
    assert cli("diff", "main..--output=x").status == 1
