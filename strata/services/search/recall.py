"""Search over a whole snapshot: the store and its mounts, as they were known at the view's moment."""

from __future__ import annotations

import re
from collections.abc import Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING

from strata.core.model.entry import Entry
from strata.core.rules.timeline import Timeline
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage import database
from strata.core.storage.files import state_folder
from strata.core.storage.index import Index
from strata.services.search.ranking import find, neighbours
from strata.services.search.results import Hit

if TYPE_CHECKING:
    from strata.core.storage.past_index import PastIndex
    from strata.services.search.semantic import Semantic

_MOUNTED_ID = re.compile(r"(?<![\w-])\w[\w-]{0,39}:\w(?:[\w.+-]*\w)?")


def semantic_of(snapshot: Snapshot) -> Semantic | None:
    """The model, if the store switches it on and it can be had. A fall-back is added to the snapshot's notices."""
    settings = snapshot.config.table("semantic")
    if settings and "semantic" not in snapshot.memo:
        from strata.services.search.loading import open_semantic

        try:
            cache = state_folder(snapshot.root)
        except OSError:
            cache = None
        snapshot.memo["semantic"], notice = open_semantic(settings, cache)
        snapshot.notices += [notice] if notice else []
    semantic: Semantic | None = snapshot.memo.get("semantic")
    return semantic


def _indexes(snapshot: Snapshot, view: View) -> Mapping[str, Index | PastIndex]:
    """By the prefix of their keys."""
    present = {f"{name}:" if name else "": index for name, index in snapshot.indexes.items()}
    if view.known_at is None:
        return present
    name = f"indexes at {view.known_at}"
    if name not in snapshot.memo:
        snapshot.memo[name] = {prefix: _past(snapshot, index, view.known_at) for prefix, index in present.items()}
    past: dict[str, PastIndex] = snapshot.memo[name]
    return past


def _past(snapshot: Snapshot, index: Index, moment: str) -> PastIndex:
    from strata.core.storage.past_index import PastIndex

    known = Timeline(index, moment[:10], moment, snapshot.moment.now).entry
    past = PastIndex(index, moment, known, database.in_memory(snapshot.root, seeded=False))
    snapshot.closing.callback(past.close)
    return past


def hits(snapshot: Snapshot, view: View, query: str, limit: int | None, weak: int | None = None) -> list[Hit]:
    """Best first. Scores of two stores are not comparable, so each store's are taken as shares of its best."""
    semantic = semantic_of(snapshot)
    # `team:DEC-X` names that store's entry, and not a DEC-X of this one.
    mounted = [word for word in _MOUNTED_ID.findall(query) if view.entry(word)] if len(snapshot.indexes) > 1 else []
    query = _MOUNTED_ID.sub(lambda word: "" if word[0] in mounted else word[0], query) if mounted else query
    found = {prefix: find(index, query, limit, semantic, weak) for prefix, index in _indexes(snapshot, view).items()}
    if len(found) == 1 and not mounted:
        return found[""]
    named = dict.fromkeys(map(view.resolve, mounted))
    merged = [Hit(key, 2.0, True) for key in named] + [
        hit._replace(key=prefix + hit.key, score=hit.score / (own[0].score or 1.0))
        for prefix, own in found.items()
        for hit in own
        if prefix + hit.key not in named
    ]
    return sorted(merged, key=lambda hit: (not hit.strong, -hit.score, ":" in hit.key, hit.key))[:limit]


def warnings_among(snapshot: Snapshot, view: View, keys: list[str]) -> list[str]:
    """Those of the keys that may be headstones or failures, in their order."""
    likely = {
        prefix + key
        for prefix, index in _indexes(snapshot, view).items()
        for key in index.warnings_among([key.removeprefix(prefix) for key in keys if key.startswith(prefix)])
    }
    return [key for key in keys if key in likely]


def nearest_claims(snapshot: Snapshot, view: View, claim: str, limit: int = 40) -> list[Entry]:
    """The entries, dead or alive, whose claims share most with this one."""
    semantic = semantic_of(snapshot)
    found = [
        [prefix + key for key in neighbours(index, claim, limit, semantic)]
        for prefix, index in _indexes(snapshot, view).items()
    ]
    keys = dict.fromkeys(key for turn in zip_longest(*found) for key in turn if key)
    return [entry for key in keys if (entry := view.entry(key))]
