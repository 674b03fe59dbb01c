"""The `brief` method of `Store`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from strata.core.checkout import relative_path
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, When
from strata.interface.verbs import Base, StrPath, Texts, listed

if TYPE_CHECKING:
    from strata.core.model.results import Briefing


class BriefingVerbs(Base):
    def brief(
        self,
        topic: Texts = "",
        *,
        budget: int | None = None,
        paths: Texts | None = None,
        template: StrPath | None = None,
        thread: str | None = None,
        as_of: When = None,
        known_at: When = None,
    ) -> Briefing:
        """What an agent should know about a topic, or about `paths` (absolute, or relative to the repository)."""
        from strata.features.briefing.compose import compose
        from strata.features.briefing.request import Request

        words, named = " ".join(listed(topic)), listed(paths)

        def use(snapshot: Snapshot, view: View) -> Briefing:
            places = tuple((os.path.isabs(path) and relative_path(snapshot.top, path)) or path for path in named)
            request = Request(words, budget, places, Path(template) if template else None, thread)
            return compose(snapshot, view, request).briefing()

        return self._read(use, as_of, known_at)
