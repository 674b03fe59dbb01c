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
from strata.core.rules.authorship import as_agent
from strata.core.rules.explain import describe
from strata.core.snapshot import Snapshot, with_snapshot
from strata.core.storage import transaction
from strata.core.storage.clock import moment
from strata.core.storage.git.recording import Outcome
from strata.core.storage.refresh import Progress
from strata.core.storage.repository import Repository
from strata.core.text.display import one_line

Act = Callable[[Draft], object]
# What each agent sets in the shell in which it runs commands. One that another started has the variables of both.
_AGENT_SHELLS = {
    "CODEX_THREAD_ID": "codex",
    "CODEX_SANDBOX": "codex",
    "CODEX_SANDBOX_NETWORK_DISABLED": "codex",
    "GEMINI_CLI": "gemini",
    "CLAUDECODE": "claude-code",
    "CURSOR_AGENT": "cursor",
}


def author_of(root: Path, given: str | None) -> str | None:
    """The name given, else `$STRATA_AUTHOR`, else the agent whose shell this is, else the name that Git would use."""
    agent = next((as_agent(name) for variable, name in _AGENT_SHELLS.items() if os.environ.get(variable)), None)
    name = given or os.environ.get("STRATA_AUTHOR") or agent or os.environ.get("GIT_AUTHOR_NAME")
    if not name and (repository := Repository.around(root)):
        name = repository.text("config", "user.name")
    return one_line(name, 100) or None if name else None


@dataclass(frozen=True)
class Writer:
    """`commit` None leaves the choice to `strata.toml`. A `patient` writer waits for another act's slow Git hook."""

    root: Path
    author: str | None
    now: str | datetime | None = None
    progress: Progress | None = None
    dry_run: bool = False
    commit: bool | None = None
    patient: bool = False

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
        if self.dry_run:
            planned = with_snapshot(self.root, moment(self.now), plan, self.progress)
            return [replace(result, dry_run=True) for _, result in planned], ()
        results: list[WriteResult] = []

        def changes() -> list[Change]:
            planned = with_snapshot(self.root, moment(self.now), plan, self.progress, has_lock=True)
            results[:] = [result for _, result in planned]
            return [change for change, _ in planned]

        outcomes, notes = transaction.write(self.root, changes, self.commit, patient=self.patient)
        return list(map(with_outcome, results, outcomes)), notes


def with_outcome(result: WriteResult, outcome: Outcome) -> WriteResult:
    """`details` gains the `staged` paths in mode `stage`, or `uncommitted`, the reason why Git refused the act."""
    details = {
        **result.details,
        **({"staged": list(result.paths)} if outcome.staged else {}),
        **({"uncommitted": outcome.refused} if outcome.refused else {}),
    }
    return replace(result, commit=outcome.commit, warnings=(*result.warnings, *outcome.warnings), details=details)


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
    repeats = view.with_like_claims(entry for entry in changed if view.phase(entry) == "dead")
    touched = set(map(key_of, change.entries))

    def is_new_doubt(entry: Entry) -> bool:
        earlier = before.entry(entry.id)
        return view.standing(entry) == "doubt" and (earlier is None or before.standing(earlier) != "doubt")

    def onward(entry: Entry) -> list[Entry]:
        passes = entry.key in touched or view.phase(entry) == "upcoming" or is_new_doubt(entry)
        return view.dependents(entry) if passes else []

    return [entry for entry in view.walk([*changed, *sides, *forked, *repeats], onward) if is_new_doubt(entry)]
