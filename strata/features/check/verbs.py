"""The `check` method of `Store`."""

from __future__ import annotations

from strata.core.model.results import Problem
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, When
from strata.interface.verbs import Base


class CheckVerbs(Base):
    def check(self, *, base: str | None = None, as_of: When = None, known_at: When = None) -> list[Problem]:
        """Problems in files and links, errors first. The files are also held against the last commit, or `base`."""
        from strata.features.check.feature_checks import feature_findings
        from strata.features.check.problems import problems

        def use(snapshot: Snapshot, view: View) -> list[Problem]:
            return problems(snapshot, view, base, feature_findings(snapshot, view))

        return self._read(use, as_of, known_at)
