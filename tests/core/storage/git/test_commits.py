import pytest

from strata.core.storage.git import commits


@pytest.mark.parametrize("case", ["plain", "other work staged", "signing is set"])
def test_both_ways_to_commit_give_the_same_commit(store, repo, git, monkeypatch, case):
    by_git_commit, real = [], commits._commit_few
    monkeypatch.setattr(commits, "_commit_few", lambda *given: by_git_commit.append(1) or real(*given))
    (repo / "work.txt").write_text("Mine\n")
    if case == "other work staged":
        git("add", "work.txt")
    if case == "signing is set":
        git("config", "commit.gpgsign", "false")
    before = git("status", "--porcelain")
    made = store.file("Größe is 3", "finding", "Docs", id="A").commit
    assert bool(by_git_commit) == (case != "plain")
    assert git("show", "--name-only", "--format=%H %an %s: %b").split("\n\n")[::2] == [
        f"{made} Tester file A: Größe is 3\nsource: Docs",
        "\nstore/finding/A.md",
    ]
    assert (git("status", "--porcelain"), git("reflog", "-1", "--format=%gs")) == (before, "commit: file A")
