"""One look at the code: find which cached verdicts may be out of date, and renew those alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from strata.core.anchors.cache import Cache, Summary
from strata.core.anchors.signs import Signs, differing
from strata.core.rules.doubts.code import Breakage
from strata.core.storage.files import UNTRUSTED
from strata.core.storage.index import Index
from strata.core.storage.repository import Repository

if TYPE_CHECKING:
    from strata.core.anchors.trees import Code

_DIGESTS = "SELECT key, digest FROM entries CROSS JOIN files USING (n)"


class Look:
    """The summary's `data` has the state that was looked at, and by key what is `broken`, `missing`, and so on."""

    def __init__(
        self, cache: Cache, repository: Repository, index: Index, code: Callable[[], Code], fresh: bool = False
    ) -> None:
        self.cache = cache
        self.index = index
        self.code = code
        self.signs = Signs(repository)
        self.summary = Summary({}, [], []) if fresh else cache.summary()

    def run(self, progress: Callable[[int, int], None] | None) -> dict[str, list[Breakage]]:
        last, paths, old_stamps = self.summary
        state: dict[str, Any] = {
            "entries": self.index.version,
            "head": self.signs.head(),
            "depth": self.signs.depth(),
            "uncommitted": self.signs.uncommitted() if last.get("missing") else {},
        }
        stamps = self.signs.stamps(paths)
        is_settled = UNTRUSTED not in stamps and UNTRUSTED not in state["uncommitted"].values()
        is_settled = is_settled and not last.get("unfinished")
        if is_settled and stamps == old_stamps and all(last.get(name) == value for name, value in state.items()):
            return _breakages(last)
        from strata.core.anchors.renewing import renew

        now = dict(zip(paths, stamps, strict=True))
        stale = self.cache.watching(differing(now, dict(zip(paths, old_stamps, strict=True))))
        digests = dict(self.index.db.execute(_DIGESTS)) if state["entries"] != last.get("entries") else None
        return _breakages(renew(self, state, now, stale, digests, progress))


def _breakages(data: dict[str, Any]) -> dict[str, list[Breakage]]:
    return {key: [Breakage(*fields) for fields in found] for key, found in sorted(data["broken"].items())}
