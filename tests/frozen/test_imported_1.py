"""Importing unchanged sources into a store that an earlier release imported them into amends, and ends nothing.

`imported-1/store` was written by that release's `import`, from the files beside it. None of them may ever change.
"""

import shutil
from pathlib import Path

import pytest

from strata import Store


@pytest.fixture
def upgraded(repo, git, clock):
    clock("2027-01-01T09:00:00Z")
    shutil.copytree(Path(__file__).parent / "imported-1", repo, dirs_exist_ok=True)
    (repo / "rules.md").rename(repo / "CLAUDE.md")  # Under its own name, agents at work on Strata would load it.
    git("add", ".")
    git("commit", "-qm", "A store with imports")
    return Store(repo / "store")


def import_all(store, repo):
    sources = (("agents", "CLAUDE.md"), ("adr", "docs/adr"), ("markdown", "wiki"))
    return [getattr(store, f"import_{form}")(repo / path) for form, path in sources]


def test_entries_keep_their_ids_and_standing_and_take_the_new_wording(upgraded, repo):
    before = {fact.id: fact.standing for fact in upgraded.list()}
    results = import_all(upgraded, repo)
    assert [(each.details["counts"]["superseded"], each.details["removed"]) for each in results] == [(0, [])] * 3
    assert {fact.id: fact.standing for fact in upgraded.list()}.items() >= before.items()
    assert sorted(fact.claim for fact in upgraded.list() if fact.id in before) == [
        "Hold seats in Valkey for eight minutes",
        "Install with npm",
        "Money: fares are stored in cents",
        "Never edit files under **/generated/** by hand",
        "Printer: Listens on port 7070.",
        "Send all tickets through the nightly cron job.",
        "Show the next six sailings of each pier",
        "We will publish each ticket to a broker.",
    ]
    assert [result.paths for result in import_all(upgraded, repo)] == [()] * 3


def test_what_really_changed_meanwhile_is_still_superseded(upgraded, repo):
    for name, old, new in (("CLAUDE.md", "npm", "pnpm"), ("docs/adr/0002-mail-queue.md", "will", "will not")):
        (repo / name).write_text((repo / name).read_text().replace(old, new))
    assert [result.details["counts"]["superseded"] for result in import_all(upgraded, repo)] == [1, 1, 0]
