"""What one branch hears of the others' failures and burials."""

import subprocess

import pytest

from strata import Store, StrataError
from strata.features.branches import stamps
from strata.features.branches.lessons import all_lessons, lesson_line, relevant_lessons


def heard(store, *arguments, known_at=None, **options):
    def read(snapshot, view):
        return relevant_lessons(snapshot, view, *arguments, **options) if arguments else all_lessons(snapshot, view)

    return [(each.branch, each.kind, each.entry.id) for each in store._read(read, known_at=known_at)]


def configure(store, text):
    with open(store.root / "strata.toml", "a") as file:
        file.write(text)


@pytest.fixture(autouse=True)
def no_file_is_too_recent(monkeypatch):
    monkeypatch.setattr(stamps, "RACY_NANOSECONDS", 0)


def test_a_failure_is_heard_where_it_is_relevant(store, sibling):
    assert heard(store, "Add SELECT FOR UPDATE to the stock query") == [("locks", "failure", "NEG-LOCK")]
    assert heard(store, "Rename the login page") == []
    assert heard(sibling) == []
    assert heard(store, known_at="2026-06-01") == []
    (line,) = store._read(lambda snapshot, view: list(map(lesson_line, all_lessons(snapshot, view))))
    assert line.startswith("On branch locks, NEG-LOCK: ")
    assert line.endswith("Instead: Compare a version column. (`strata adopt locks NEG-LOCK`)")


def test_a_burial_is_heard_and_changes_no_standing(store, sibling):
    sibling.supersede("FIN-RETRY", "Webhooks retry 5 times", "Code", id="FIN-5", reason="Raised")
    sibling.supersede("FIN-5", "Webhooks retry 6 times", "Code", id="FIN-6")
    sibling.file("A cache would halve the load", "hypothesis", "Guess", id="HYP")
    sibling.bury("HYP", "It did not")
    assert [name for _, _, name in heard(store)] == ["FIN-RETRY", "HYP", "NEG-LOCK"]
    assert heard(store, "", among=["fin-retry"]) == [("locks", "burial", "FIN-RETRY")]
    line = store._read(lambda snapshot, view: lesson_line(all_lessons(snapshot, view)[0]))
    assert "Why: Raised. There now: Webhooks retry 6 times." in line
    assert [(fact.id, fact.standing) for fact in store.list()] == [("FIN-RETRY", "live")]


def test_what_a_worktree_has_not_committed_counts(store, sibling):
    assert len(heard(store)) == 1
    sibling.bury("FIN-RETRY", "They never retry", commit=False)
    assert ("locks", "burial", "FIN-RETRY") in heard(store)
    sibling.revive("FIN-RETRY", "They do", commit=False)
    assert len(heard(store)) == 1


@pytest.mark.parametrize("packed", [False, True])
def test_a_branch_counts_until_it_is_old_or_deleted(store, sibling, git, clock, packed):
    git("worktree", "remove", sibling.root.parent)
    if packed:
        git("pack-refs", "--all")
    assert heard(store) == [("locks", "failure", "NEG-LOCK")]
    clock("2126-01-01T00:00:00Z")
    assert heard(store) == []
    configure(store, "[branches]\ndays = 99999\n")
    assert len(heard(store)) == 1
    git("branch", "-D", "locks")
    assert heard(store) == []


@pytest.mark.parametrize("how", ["--no-ff", "--squash"])
def test_what_was_merged_is_no_news_even_once_it_is_undone_here(store, sibling, git, clock, how):
    sibling.bury("FIN-RETRY", "Wrong")
    assert len(heard(store)) == 2
    git("merge", "-q", "--no-commit", how, "locks")
    git("commit", "-qm", "Merge")
    assert heard(store) == []
    store.revive("FIN-RETRY", "Right after all")
    store.bury("NEG-LOCK", "The rows are ordered now")
    assert heard(store) == []


def test_a_warm_read_starts_no_process_and_a_damaged_cache_is_replaced(store, sibling, monkeypatch):
    expected = heard(store)
    with monkeypatch.context() as patch:
        patch.setattr(subprocess, "Popen", None)
        assert heard(store) == expected
    (store.root / ".strata/branches.sqlite").write_bytes(b"garbled" * 1000)
    assert heard(store) == heard(store) == expected


def test_a_detached_worktree_goes_by_its_folder_and_a_deleted_one_is_passed_over(store, sibling, git):
    git("checkout", "-q", "--detach", cwd=sibling.root)
    git("branch", "-D", "locks")
    assert heard(store) == [("sibling", "failure", "NEG-LOCK")]
    sibling.root.parent.rename(sibling.root.parent.with_name("elsewhere"))
    assert heard(store) == []


def test_the_main_worktree_is_heard_from_a_linked_one(store, sibling):
    store.bury("FIN-RETRY", "Wrong")
    assert heard(sibling) == [("main", "burial", "FIN-RETRY")]


def test_the_setting_turns_it_off(store, sibling):
    settings = (store.root / "strata.toml").read_text()
    configure(store, "[branches]\nlessons = false\n")
    assert heard(store) == []
    (store.root / "strata.toml").write_text(settings + '[branches]\nlessons = "no"\n')
    with pytest.raises(StrataError, match="lessons = false"):
        heard(Store(store.root))
