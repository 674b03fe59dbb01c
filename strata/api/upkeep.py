"""Keeping the files true: checks, hand edits, conflicts and changes in belief."""

from __future__ import annotations

from strata.api.base import Base
from strata.model.errors import Problem
from strata.rules.view import View
from strata.storage.snapshot import Snapshot, When


class Upkeep(Base):
    def check(self, *, base: str | None = None, as_of: When = None, known_at: When = None) -> list[Problem]:
        """Problems in files and links, errors first. The files are also held against the last commit, or `base`."""
        from strata.api.checks import feature_findings
        from strata.upkeep.checking import problems

        def use(snapshot: Snapshot, view: View) -> list[Problem]:
            return problems(snapshot, view, feature_findings(snapshot, view))

        return self._read(use, as_of, known_at)
