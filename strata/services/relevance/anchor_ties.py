"""Ties between entries and the files in which their anchors hold, copied from the last look at the code."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence

from strata.core.anchors.cache import Cache, Summary
from strata.core.anchors.model import Held
from strata.core.anchors.watch import is_enabled
from strata.core.model.entry import Entry
from strata.core.snapshot import Snapshot
from strata.services.relevance.ties import ANCHOR, Ties

_IN_CLAIM, _IN_DETAIL = 1.0, 0.7
# A long record's claim names the code that it works with, which many files hold. That alone is no sure tie.
_IN_RECORD, _LONG_BODY = 0.75, 1000
# Every file of a folder, and the manifest of every library that an entry names, is not what it is about.
_LOOSE = 0.5


def update_anchors(ties: Ties, snapshot: Snapshot) -> None:
    """Only the entries whose anchors or witnesses have changed are read."""
    cache = Cache(snapshot.root)
    try:
        data, paths, stamps = cache.summary() if is_enabled(snapshot.config) else Summary({}, [], [])
        ties.note("unfinished", bool(data.get("unfinished")))
        mark = zlib.crc32(ascii((data.get("entries"), data.get("head"), paths, stamps)).encode())
        if mark == ties.fact("anchors"):
            return
        watched: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            for key in cache.watching([path]):
                watched[key].append(path)
        rows = cache.rows(watched)
    finally:
        cache.release()
    now = {key: zlib.crc32(ascii((row.digest, row.data, watched[key])).encode()) for key, row in rows.items()}
    known = dict(ties.rows("SELECT key, mark FROM anchored"))
    changed = sorted({key for key, _ in now.items() ^ known.items()})
    ties.many("DELETE FROM ties WHERE key = ? AND +kind = ?", ((key, ANCHOR) for key in changed))
    ties.many("DELETE FROM anchored WHERE key = ?", ((key,) for key in changed))
    for key in changed:
        if key in now and isinstance(entry := snapshot.index.get(key), Entry):
            from strata.core.anchors.renewing import _basis

            found = sorted(_ties(entry, _basis(rows[key].data).held, watched[key]), key=lambda tie: tie[2])
            sql = "INSERT OR REPLACE INTO ties VALUES (?, ?, ?, ?, ?)"
            ties.many(sql, ((ANCHOR, _valid(path), key, kind, weight) for path, kind, weight in found))
            ties.rows("INSERT INTO anchored VALUES (?, ?)", key, now[key])
    ties.note("anchors", mark)


def _ties(entry: Entry, held: Sequence[Held], watched: Sequence[str]) -> Iterator[tuple[str, str, float]]:
    """File, kind of anchor and weight. A watched file in which no anchor held at first is where one has moved."""
    own = entry.followed.path if entry.followed else None
    share = _IN_DETAIL / len(watched) ** 0.5
    claimed = _IN_RECORD if entry.origin and len(entry.body) > _LONG_BODY else _IN_CLAIM
    for path in watched:
        anchors = [each.anchor for each in held if path in each.witnesses]
        for anchor in anchors:
            is_loose = path.endswith("/") or anchor.kind in ("dependency", "command")
            weight = claimed if anchor.label and anchor.label in entry.claim else share
            yield path, anchor.kind, weight * (_LOOSE if is_loose else 1)
        if not anchors and path != own:
            yield path, "moved", share


def _valid(path: str) -> str:
    return path.encode("utf-8", "replace").decode()
