"""What every group of `Store`'s methods stands on."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from strata.core.rules.view import View
from strata.core.snapshot import Snapshot, When, with_snapshot
from strata.core.storage.clock import moment
from strata.core.storage.config import load, locate, store_at

if TYPE_CHECKING:
    from strata.acts.perform import Act, Writer
    from strata.core.model.results import WriteResult

Result = TypeVar("Result")
StrPath = str | os.PathLike[str]
# One text stands for a list of one, as it does in front matter.
Texts = str | Iterable[str]


def listed(texts: Texts | None) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts or ())


class Base:
    def __init__(
        self,
        path: StrPath | None = None,
        *,
        author: str | None = None,
        now: str | datetime | None = None,
        progress: Callable[[int, int], None] | None = None,
    ) -> None:
        """Opens the store at `path`, else at `$STRATA_STORE`, else the nearest one upward.

        `author` goes into what is written, in place of `$STRATA_AUTHOR` or Git's user name. `now` sets the clock,
        in place of `$STRATA_NOW`. `progress(done, total)` is called while many files are indexed.

        A store holds nothing open between calls, sees hand edits at once, and may be shared between threads.
        """
        self._root = locate() if path is None else store_at(Path(path))
        self._author = author
        self._now = now
        self._progress = progress
        load(self._root)

    @property
    def root(self) -> Path:
        """The folder that holds `strata.toml`."""
        return self._root

    def __repr__(self) -> str:
        return f"Store({str(self._root)!r})"

    def _read(self, use: Callable[[Snapshot, View], Result], as_of: When = None, known_at: When = None) -> Result:
        """`use` may be called more than once, and must not keep the snapshot or the view."""
        return with_snapshot(self._root, moment(self._now), lambda s: use(s, s.view(as_of, known_at)), self._progress)

    def _writer(self, dry_run: bool, commit: bool | None) -> Writer:
        from strata.acts.perform import Writer, author_of

        return Writer(self._root, author_of(self._root, self._author), self._now, self._progress, dry_run, commit)

    def _write(self, act: Act, dry_run: bool, commit: bool | None) -> WriteResult:
        """`commit` None leaves it to `strata.toml`."""
        return self._writer(dry_run, commit).perform(act)
