"""The store as pages to read."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from strata.core.snapshot import When
from strata.interface.verbs import Base, StrPath

if TYPE_CHECKING:
    from strata.features.site.build import Built


class SiteVerbs(Base):
    def site(
        self,
        path: StrPath,
        *,
        title: str | None = None,
        as_of: When = None,
        known_at: When = None,
        dry_run: bool = False,
    ) -> Built:
        """Writes static pages to a folder that is new, empty or an earlier site. Any other is refused.

        Gives `path`, the numbers of `entries` and `files`, how many files were `written` and `removed`, and `warnings`.
        """
        from strata.features.exporting.destination import place
        from strata.features.site.build import build

        folder = Path(os.path.abspath(path))
        place(folder)
        is_dated = bool(as_of or known_at)
        return self._read(
            lambda s, view: build(s, view, folder, title, is_dated, self._progress, dry_run), as_of, known_at
        )
