"""Bringing facts over from another branch."""

from __future__ import annotations

from strata.core.model.results import WriteResult
from strata.interface.verbs import Base, Texts, listed


class BranchVerbs(Base):
    def adopt(self, branch: str, ids: Texts = (), *, dry_run: bool = False, commit: bool | None = None) -> WriteResult:
        """Brings over the entries that a branch has filed or changed, all or `ids`, and none of its code.

        `details["skipped"]` is what could not be taken, each with its reason.
        """
        from strata.features.branches.adopting import adopt

        return adopt(self._writer(dry_run, commit), branch, listed(ids))
