"""The daily acts."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any

from strata.core.model.errors import StrataError
from strata.core.model.results import WriteResult
from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath, Texts, listed

if TYPE_CHECKING:
    from strata.acts.draft import Draft


def _given(fields: Mapping[str, Any] | None, **named: Any) -> dict[str, Any]:
    lists = {
        key: list(value) for key, value in named.items() if isinstance(value, Iterable) and not isinstance(value, str)
    }
    return {**(fields or {}), **{key: value for key, value in {**named, **lists}.items() if value is not None}}


class FactVerbs(Base):
    def file(
        self,
        claim: str,
        category: str,
        source: str,
        *,
        id: str | None = None,
        status: str | None = None,
        valid_from: When = None,
        valid_until: When = None,
        topics: Texts | None = None,
        depends_on: Texts | None = None,
        related: Texts | None = None,
        applies_to: Texts | None = None,
        evidence: Texts | None = None,
        body: str | None = None,
        core: bool | None = None,
        despite: Texts | None = None,
        fields: Mapping[str, Any] | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Files one fact. `fields` takes any other key. A dead claim is refused until `despite` names it."""
        from strata.acts.filing import file_entry, filing

        given = _given(fields, category=category, source=source, id=id, status=status, body=body, core=core)
        given = _given(given, valid_from=valid_from, valid_until=valid_until, topics=topics, despite=despite)
        given = _given(given, depends_on=depends_on, related=related, applies_to=applies_to, evidence=evidence)
        asked = filing(claim, given)
        return self._write(lambda draft: file_entry(draft, asked), dry_run, commit)

    def file_batch(
        self,
        entries: StrPath | Iterable[Mapping[str, Any]],
        *,
        defaults: Mapping[str, Any] | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Files many, all or nothing: a JSON Lines file (`-` for standard input), or mappings with the same keys."""
        from strata.acts.batch import batch_items, file_batch, filings
        from strata.core.text.decoding import read_input

        items: Iterable[tuple[str, Mapping[str, Any]]]
        if isinstance(entries, str | PathLike):
            items = batch_items(read_input(entries), "standard input" if entries == "-" else str(entries))
        else:
            items = ((f"item {number}", item) for number, item in enumerate(entries, 1))
        lines = filings(items, _given(None, **(defaults or {})))
        return self._write(lambda draft: file_batch(draft, lines), dry_run, commit)

    def supersede(
        self,
        old: str,
        claim: str | None = None,
        source: str | None = None,
        *,
        by: Texts | None = None,
        reason: str | None = None,
        disproven: bool = False,
        category: str | None = None,
        id: str | None = None,
        status: str | None = None,
        valid_from: When = None,
        valid_until: When = None,
        topics: Texts | None = None,
        depends_on: Texts | None = None,
        related: Texts | None = None,
        applies_to: Texts | None = None,
        evidence: Texts | None = None,
        body: str | None = None,
        core: bool | None = None,
        despite: Texts | None = None,
        fields: Mapping[str, Any] | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Replaces `old` with a new claim, or `by` entries that exist. `disproven` says that it was never true.

        The new entry inherits category, topics, core, paths, the last live status and every premise, unless given.
        With a `reason`, or where the code has broken `old`, `source` may be left out: it is the author, or the code.
        """
        from strata.acts.filing import filing
        from strata.acts.given import checked_reason
        from strata.acts.superseding import supersede, supersede_by, with_default_source

        given = _given(fields, category=category, source=source, id=id, status=status, body=body, core=core)
        given = _given(given, valid_from=valid_from, valid_until=valid_until, topics=topics, despite=despite)
        given = _given(given, depends_on=depends_on, related=related, applies_to=applies_to, evidence=evidence)
        why = checked_reason(reason) if reason else None
        if successors := listed(by):
            # An entry that exists has its own source, so one given here can only be that of the decision.
            why = why or (checked_reason(source) if source else None)
            if claim is not None or given.keys() - {"source"}:
                message = "--by names an entry that exists, so it takes no claim and no fields for a new one."
                raise StrataError("bad-request", message, "Give either a new claim or --by.")
            return self._write(
                lambda d: supersede_by(d, old, successors, reason=why, disproven=disproven), dry_run, commit
            )
        asked = filing(claim, given)

        def act(draft: Draft) -> None:
            sourced, because = with_default_source(draft, old, asked, why)
            supersede(draft, old, sourced, reason=because, disproven=disproven)

        return self._write(act, dry_run, commit)

    def bury(
        self,
        id: Texts = (),
        reason: str = "",
        *,
        origin: Texts | None = None,
        status: str = "disproven",
        valid_until: When = None,
        evidence: Texts | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Buries entries as `disproven` (never true), `retired` (was true, ended) or `rejected` (never tried).

        `origin` adds every living entry that came from a document, a folder or an imported set. It is all one act.
        """
        from strata.acts.burying import bury
        from strata.acts.several import chosen, on_each

        names, origins, found = listed(id), listed(origin), listed(evidence)

        def act(draft: Draft) -> None:
            one = partial(bury, draft, reason=reason, status=status, valid_until=valid_until, evidence=found)
            on_each(draft, chosen(draft, names, origins), one, reason, f" ({status.strip().lower()})")

        return self._write(act, dry_run, commit)

    def drop(
        self,
        id: Texts = (),
        reason: str = "",
        *,
        origin: Texts | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Retires entries as noise: they get no headstone, and may be filed again. `origin` is as for `bury`."""
        from strata.acts.burying import drop
        from strata.acts.several import chosen, on_each

        names, origins = listed(id), listed(origin)
        return self._write(
            lambda d: on_each(d, chosen(d, names, origins), partial(drop, d, reason=reason), reason), dry_run, commit
        )

    def revive(self, id: str, reason: str, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Undoes a burial or a drop. Refused while a successor is live."""
        from strata.acts.burying import revive

        return self._write(lambda draft: revive(draft, id, reason), dry_run, commit)

    def confirm(
        self,
        id: Texts = (),
        *,
        origin: Texts | None = None,
        status: str | None = None,
        depends_on: Texts | None = None,
        evidence: Texts | None = None,
        review_by: When = None,
        core: bool | None = None,
        despite: Texts | None = None,
        reason: str | None = None,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Records a re-check. `depends_on` replaces the premises; an empty list removes them all.

        `origin` is as for `bury`. A person's confirmation also reviews what an agent filed.
        `despite` names an entry that speaks against this one, such as a dead one with the same claim.
        """
        from strata.acts.confirming import confirm
        from strata.acts.several import chosen, on_each

        names, origins = listed(id), listed(origin)
        given = _given(None, status=status, depends_on=depends_on, evidence=evidence, review_by=review_by, core=core)
        given = _given(given, despite=listed(despite) or None)

        def act(draft: Draft) -> None:
            on_each(draft, chosen(draft, names, origins), partial(confirm, draft, given=given, note=reason), reason)

        return self._write(act, dry_run, commit)

    def merge(self, ids: Texts, into: str, *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Folds duplicates into one entry. Their sources are kept, and their dependents follow without doubt."""
        from strata.acts.merging import merge

        names = listed(ids)
        return self._write(lambda draft: merge(draft, names, into), dry_run, commit)
