"""Other branches' failures and burials, for the hooks. The failures get ties, so that the cache can find them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage.files import STATE
from strata.features.agents.hooks.message import Message
from strata.features.agents.hooks.told import Told
from strata.features.branches.lessons import all_lessons, lesson_line, relevant_lessons
from strata.features.branches.stamps import other_worktrees
from strata.features.briefing.selection import TITLES

if TYPE_CHECKING:
    from strata.services.relevance.ties import Ties


def update_lessons(ties: Ties, snapshot: Snapshot, view: View, started: int) -> None:
    from strata.services.relevance.ties import ELSEWHERE
    from strata.services.relevance.updating import add_entries, watch

    failures = [each.entry for each in all_lessons(snapshot, view) if each.kind == "failure"]
    with ties.writing():
        for table in ("ties", "failures"):
            ties.rows(f"DELETE FROM {table} WHERE key >= ?1 AND key < ?1 || char(1114111)", ELSEWHERE)
        add_entries(ties, failures, "", ELSEWHERE)
        ties.note("lessons for", ties.fact("version"))
        watch(ties, "branches", _signs(snapshot), started)


def _signs(snapshot: Snapshot) -> Iterator[str]:
    """What changes when another branch gets a commit, or another worktree an act or a failure."""
    if repository := snapshot.repository:
        common = repository.common_folder
        yield from (str(common / name) for name in ("packed-refs", "reftable", "worktrees"))
        yield from (folder for folder, _, _ in os.walk(common / "refs/heads"))
        for top in other_worktrees(repository).values():
            yield from (os.path.join(top, repository.prefix, name) for name in (f"{STATE}/epoch", "negative-knowledge"))


def tell_lessons(
    message: Message,
    snapshot: Snapshot,
    view: View,
    told: Told,
    text: str = "",
    paths: Sequence[str] = (),
    among: Iterable[str] = (),
) -> None:
    """Those on the subject, and the burials of the entries `among`, that the agent has not been told."""
    message.heading(TITLES["branches"])
    for lesson in relevant_lessons(snapshot, view, text, paths=paths, among=among):
        if lesson.key not in message.keys and not told.knows(lesson.key):
            message.add(f"- {lesson_line(lesson)}", [lesson.key])
