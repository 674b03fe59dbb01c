"""The daily reads. Each takes both clocks: `as_of` is the day asked about, `known_at` the moment of knowledge."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TYPE_CHECKING

from strata.core.model.results import Fact
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, When
from strata.interface.verbs import Base, Texts, listed

if TYPE_CHECKING:
    from strata.features.lookup.results import Why


class LookupVerbs(Base):
    def search(
        self,
        query: str,
        *,
        limit: int | None = 10,
        category: Texts | None = None,
        status: Texts | None = None,
        standing: Texts | None = None,
        topic: Texts | None = None,
        core: bool = False,
        as_of: When = None,
        known_at: When = None,
    ) -> builtins.list[Fact]:
        """Entries that match any text, best first. Dead ones are included: look at `standing`."""
        from strata.features.lookup.listing import Filters, search

        filters = Filters(listed(category), listed(status), listed(standing), listed(topic), core)
        return self._listing(lambda snapshot, view: search(snapshot, view, query, filters, limit), as_of, known_at)

    def list(
        self,
        *,
        limit: int | None = None,
        category: Texts | None = None,
        status: Texts | None = None,
        standing: Texts | None = None,
        topic: Texts | None = None,
        core: bool = False,
        by: str | None = None,
        unreviewed: bool = False,
        as_of: When = None,
        known_at: When = None,
    ) -> builtins.list[Fact]:
        """Entries in order of ID. Dead ones are included: look at `standing`.

        `by` is `agent`, `person` or the start of a name. `unreviewed` keeps what only agents have vouched for.
        """
        from strata.features.lookup.listing import Filters, listing

        filters = Filters(listed(category), listed(status), listed(standing), listed(topic), core, by or "", unreviewed)
        return self._listing(lambda snapshot, view: listing(snapshot, view, filters, limit), as_of, known_at)

    def _listing(
        self, find: Callable[[Snapshot, View], builtins.list[Fact]], as_of: When, known_at: When
    ) -> builtins.list[Fact]:
        """A list has no place to say what it may lack, so that is raised as a warning."""
        import warnings

        from strata.core.snapshot import damage_lines

        def use(snapshot: Snapshot, view: View) -> tuple[builtins.list[Fact], builtins.list[str]]:
            return find(snapshot, view), [*snapshot.notices, *damage_lines(snapshot)]

        found, notices = self._read(use, as_of, known_at)
        for notice in notices:
            warnings.warn(notice.removeprefix("Warning: "), stacklevel=3)
        return found

    def show(self, id: str, *, as_of: When = None, known_at: When = None) -> Fact:
        """One entry, by its ID or a unique prefix of it. `details["fields"]` has the rest of its front matter."""
        rest = (
            "evidence",
            "aliases",
            "applies-to",
            "confidence",
            "verified-at",
            "review-by",
            "probes",
            "split",
            "origin-set",
        )

        def use(_: Snapshot, view: View) -> Fact:
            entry = view.whole(view.require(id, by_prefix=True))
            return view.fact(
                entry, fields={**{key: entry.field(key) for key in rest if entry.field(key)}, **entry.extra}
            )

        return self._read(use, as_of, known_at)

    def why(self, id: str, *, as_of: When = None, known_at: When = None) -> Why:
        """`entry`, its `chain`, `premises` and `dependents`, and its `doubts` in full with what settles each.

        `code` has the file and line of each broken anchor.
        """
        from strata.core.rules.lineage import lineage
        from strata.services.out_of_date import code_changes

        def use(_: Snapshot, view: View) -> Why:
            entry = view.require(id, by_prefix=True)
            return {**lineage(view, entry), "code": code_changes(view, entry)}

        return self._read(use, as_of, known_at)

    def sweep(self, *, as_of: When = None, known_at: When = None) -> builtins.list[Fact]:
        """Everything in doubt. `details` has `why`, the `command` that would settle it, and its `file` and `line`."""
        from strata.features.lookup.sweep import sweep

        return self._read(sweep, as_of, known_at)
