"""Following the project's own documents."""

from __future__ import annotations

import os
from collections.abc import Iterable

from strata.core.model.results import WriteResult
from strata.interface.verbs import Base, StrPath


class FollowVerbs(Base):
    def follow(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        kind: str | None = None,
        remove: bool = False,
        dry_run: bool = False,
        commit: bool | None = None,
    ) -> WriteResult:
        """Reads decision records, rule files or pages in place from now on. With no path, it finds them.

        `kind` is `adr`, `agents` or `markdown`; by default the path decides. `remove` stops following the paths.
        Only `strata.toml` is written. `details` is a `FollowDetails`.
        """
        from strata.features.following.following import Request, follow

        given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
        request = Request([os.fspath(path) for path in given], kind, remove)
        return follow(self._root, request, self._now, self._progress, dry_run=dry_run, commit=commit)
