"""What a store's entries make of the code as it is now. A read asks here, and pays only for what has changed."""

from __future__ import annotations

import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from strata.core.model.entry import Entry
from strata.core.model.errors import StrataError
from strata.core.rules.doubts.code import Breakage, CodeState
from strata.core.storage.config import Config
from strata.core.storage.index import Index
from strata.core.storage.repository import Repository

if TYPE_CHECKING:
    from strata.core.anchors.comparing import Comparison
    from strata.core.anchors.model import Tie
    from strata.core.anchors.trees import Code

Progress = Callable[[int, int], None]
# Past this many entries, one look at all of them is quicker than reading each.
_FEW = 30


def is_enabled(config: Config) -> bool:
    setting = config.table("code").get("anchors", True)
    if not isinstance(setting, bool):
        raise StrataError("bad-config", "strata.toml: `code.anchors` must be true or false.", "Leave out any quotes.")
    return setting


class Watch:
    """Outside a repository, and with `[code] anchors = false`, it finds nothing."""

    def __init__(self, root: Path, repository: Repository | None, config: Config, index: Index) -> None:
        self._root = root
        self._repository = repository if is_enabled(config) else None
        self._index = index
        self._deadline = float("inf")
        self._broken: dict[str, list[Breakage]] | None = None
        self._naming_nothing: set[str] = set()

    @cached_property
    def _code(self) -> Code:
        from strata.core.anchors.trees import Code

        assert self._repository
        code = Code(self._repository)
        code.deadline = self._deadline
        return code

    def limit(self, seconds: float) -> None:
        """For a caller that cannot wait, before it looks. What there is no time for is left to the next read."""
        self._deadline = time.monotonic() + seconds

    def close(self) -> None:
        if "_code" in vars(self):
            self._code.close()

    def look(self, progress: Progress | None = None) -> dict[str, list[Breakage]]:
        """The broken anchors of each entry that has any, by key."""
        if self._broken is None and self._repository:
            from strata.core.anchors.cache import Cache
            from strata.core.anchors.look import Look

            cache = Cache(self._root)
            try:
                self._broken = Look(cache, self._repository, self._index, lambda: self._code).run(progress)
            except (sqlite3.DatabaseError, ValueError, TypeError, KeyError):
                # A cache that is garbled past its summary. A fault of any other kind shows again at once.
                cache.discard()
                self._broken = Look(cache, self._repository, self._index, lambda: self._code, fresh=True).run(progress)
            finally:
                cache.release()
        return self._broken or {}

    def broken_keys(self) -> Collection[str]:
        return self.look().keys()

    def breakages(self, entry: Entry) -> Sequence[Breakage]:
        """An entry that an act has just reworded or confirmed has the present as its baseline, and so has none."""
        if not self._repository or (self._broken is not None and entry.key not in self._broken):
            return ()
        stored = self._index.get(entry.key)
        is_same = isinstance(stored, Entry) and _basis(stored) == _basis(entry)
        return self.look().get(entry.key, ()) if is_same else ()

    def breakages_of_few(self, entry: Entry) -> Sequence[Breakage]:
        """As `breakages`, for an act: it asks about few entries, and one that names no code needs no look at all."""
        if self._repository and self._broken is None and len(self._naming_nothing) < _FEW:
            from strata.core.anchors.present import names_code

            if entry.key in self._naming_nothing or not names_code(entry, self._code):
                self._naming_nothing.add(entry.key)
                return ()
        return self.breakages(entry)

    def record(self, entry: Entry) -> list[str] | None:
        """The lines for an entry's `anchors:` key as of now; None if it needs no key."""
        if not self._repository:
            return None
        from strata.core.anchors.present import lines_for

        return lines_for(entry, self._code)

    def ties(self, entries: Iterable[Entry] | None = None) -> dict[str, list[Tie]]:
        """The files that each entry names, by key. An entry that names none is left out."""
        if not self._repository:
            return {}
        from strata.core.anchors.present import ties

        return ties(self._index.entries() if entries is None else entries, self._code, self.look())

    def at(self, revision: str | None, entries: Iterable[Entry]) -> CodeState:
        """For a view of the entries of another revision. None is the working tree."""
        if not self._repository:
            return lambda _: ()
        from strata.core.anchors.comparing import broken_at

        found = broken_at(self._code, list(entries), revision)
        return lambda entry: found.get(entry.key, ())

    def compare(
        self, entries: Iterable[Entry], before: str, after: str | None = None, paths: Collection[str] | None = None
    ) -> Comparison:
        """What the change between two revisions broke and touched. With `paths`, only changes to those touch."""
        from strata.core.anchors.comparing import Comparison, compare

        if not self._repository:
            return Comparison({}, [])
        return compare(self._code, list(entries), before, after, paths, self.look() if after is None else None)


def _basis(entry: Entry) -> tuple[object, ...]:
    return entry.claim, entry.body, entry.verified_at, entry.extra.get("anchors")
