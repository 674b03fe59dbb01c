"""Running an act: plan it on a snapshot, hand its change to the write path, and report."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from strata.acts.draft import Draft
from strata.core.model.change import Change
from strata.core.model.entry import Entry, key_of
from strata.core.model.errors import StrataError
from strata.core.model.results import Fact, WriteResult
from strata.core.rules.explain import describe
from strata.core.snapshot import Snapshot, with_snapshot
from strata.core.storage import transaction
from strata.core.storage.clock import moment
from strata.core.storage.refresh import Progress
from strata.core.storage.repository import Repository
from strata.core.text.display import one_line

Act = Callable[[Draft], object]


def author_of(root: Path, given: str | None) -> str | None:
    """The name given, else `$STRATA_AUTHOR`, else the name that Git would use."""
    name = given or os.environ.get("STRATA_AUTHOR") or os.environ.get("GIT_AUTHOR_NAME")
    if not name and (repository := Repository.around(root)):
        name = repository.text("config", "user.name")
    return one_line(name, 100) or None if name else None


@dataclass(frozen=True)
class Writer:
    """`commit` None leaves the choice to `strata.toml`."""

    root: Path
    author: str | None
    now: str | datetime | None = None
    progress: Progress | None = None
    dry_run: bool = False
    commit: bool | None = None

    def perform(self, act: Act) -> WriteResult:
        """`act` may be called more than once, and must do nothing but fill in its draft."""

        def plan(snapshot: Snapshot) -> list[tuple[Change, WriteResult]]:
            draft = Draft(snapshot, self.author)
            act(draft)
            return [conclude(draft)]

        results, recovery = self.perform_all(plan)
        return replace(results[0], warnings=(*recovery, *results[0].warnings))

    def perform_all(
        self, plan: Callable[[Snapshot], list[tuple[Change, WriteResult]]]
    ) -> tuple[list[WriteResult], tuple[str, ...]]:
        """Applies changes to separate files, one commit each. Also returns what recovery had to say."""

        def planned(snapshot: Snapshot) -> tuple[list[tuple[Change, WriteResult]], bool]:
            return plan(snapshot), snapshot.config.commit if self.commit is None else self.commit

        if self.dry_run:
            changes, _ = with_snapshot(self.root, moment(self.now), planned, self.progress)
            return [replace(result, dry_run=True) for _, result in changes], ()
        with transaction.locked(self.root):
            recovery = transaction.recover(self.root)
            changes, commit = with_snapshot(self.root, moment(self.now), planned, self.progress, has_lock=True)
            return [self._apply(change, result, commit) for change, result in changes], recovery

    def _apply(self, change: Change, result: WriteResult, commit: bool) -> WriteResult:
        if not change.paths:
            return result
        outcome = transaction.apply(self.root, change, commit=commit)
        return replace(result, commit=outcome.commit, warnings=(*result.warnings, *outcome.warnings))


def conclude(draft: Draft) -> tuple[Change, WriteResult]:
    change = draft.finish()
    if change.paths and not change.subject:
        raise StrataError("undescribed", "An act must describe itself before it is written.")
    view = draft.view

    def facts(advice: list[tuple[str, dict[str, str]]]) -> tuple[Fact, ...]:
        return tuple(view.fact(view.require(name), **details) for name, details in advice)

    return change, WriteResult(
        summary=change.subject,
        entries=facts([(name, {}) for name in change.entries]),
        rivals=facts(draft.rivals),
        warnings=(*draft.snapshot.notices, *draft.warnings),
        doubted=tuple(view.fact(e, why=describe(view, e, view.doubts(e)[0])) for e in _newly_doubted(draft, change)),
        suggested_premises=facts(draft.suggested_premises),
        paths=tuple(change.paths),
        details=draft.extra,
    )


def _newly_doubted(draft: Draft, change: Change) -> list[Entry]:
    before, view = draft.before, draft.view
    changed = [view.require(name) for name in change.entries]
    sides = [
        side for e in changed if e.category == "contradiction" for name in e.related if (side := view.survivor(name))
    ]
    forked = [side for entry in changed for side in view.fork_sides(entry)]
    touched = set(map(key_of, change.entries))

    def is_new_doubt(entry: Entry) -> bool:
        earlier = before.entry(entry.id)
        return view.standing(entry) == "doubt" and (earlier is None or before.standing(earlier) != "doubt")

    def onward(entry: Entry) -> list[Entry]:
        passes = entry.key in touched or view.phase(entry) == "upcoming" or is_new_doubt(entry)
        return view.dependents(entry) if passes else []

    return [entry for entry in view.walk([*changed, *sides, *forked], onward) if is_new_doubt(entry)]
