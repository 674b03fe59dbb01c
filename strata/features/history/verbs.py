"""Recording hand edits, settling conflicts, and reading what changed."""

from __future__ import annotations

import builtins
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from strata.core.model.entry import key_of
from strata.core.model.results import WriteResult
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, When
from strata.interface.verbs import Base, Texts, listed

if TYPE_CHECKING:
    from strata.features.history.log import LoggedAct


class HistoryVerbs(Base):
    def commit(
        self,
        ids: Texts = (),
        *,
        reason: str | Mapping[str, str] | None = None,
        amend: bool | Texts = False,
        base: str | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Records hand edits, of all entries or of `ids`, as acts with one commit each.

        `reason` and `amend` (the rewording was a typo) hold for all, or are given by ID. `details` has each of the
        `acts`, what was `skipped` because a person must decide, and why Git left any `uncommitted`.
        """
        from strata.features.history.commit import record_all
        from strata.features.history.edit_acts import Answers

        typos = amend if isinstance(amend, bool) else set(map(key_of, listed(amend)))
        reasons = {key_of(name): text for name, text in reason.items()} if isinstance(reason, Mapping) else None
        answers = Answers(
            lambda name: (reasons.get(key_of(name)) if reasons is not None else str(reason or "")) or None,
            lambda name: typos if isinstance(typos, bool) else key_of(name) in typos,
        )
        return record_all(self._writer(dry_run, commit), answers, base, listed(ids))

    def resolve(self, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Settles Git conflicts in entries and stages them. `details["unresolved"]` is what is left to people."""
        from strata.features.history.resolve import resolve_conflicts

        return resolve_conflicts(self._writer(dry_run, commit))

    def diff(self, revisions: str | None = None, *, as_of: When = None, known_at: When = None) -> dict[str, Any]:
        """The change in beliefs over `A..B`, or since `A` or the last commit. `text` is Markdown."""
        from strata.features.history.diff import diff

        return self._read(lambda snapshot, view: diff(snapshot, view, revisions), as_of, known_at)

    def log(
        self, id: str | None = None, *, limit: int | None = None, as_of: When = None, known_at: When = None
    ) -> builtins.list[LoggedAct]:
        """The acts, newest first, each with the commit that holds it. Either clock leaves out the acts after it."""
        from strata.features.history.log import acts

        def use(snapshot: Snapshot, view: View) -> builtins.list[LoggedAct]:
            until = view.known_at or (f"{view.day}T23:59:59Z" if as_of else None)
            return acts(snapshot, view.require(id, by_prefix=True) if id else None, until, limit)

        return self._read(use, as_of, known_at)
