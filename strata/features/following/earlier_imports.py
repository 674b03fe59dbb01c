"""Find the name under which a source was imported before it is followed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from strata.core.followed.naming import essence_of, file_of
from strata.core.followed.reading import read
from strata.core.followed.reimport import is_reread
from strata.core.followed.source_hashes import ESSENCE, Marks
from strata.core.followed.sources import Source
from strata.core.model.entry import LIVE_STATUSES, Entry
from strata.core.snapshot import Snapshot


def imported_as(snapshot: Snapshot, source: Source, imported: Sequence[Entry]) -> str:
    """The set that cites the source's files and mostly says the same; empty if that is its own folder's, or none.

    Citing is not enough, since an import from another project cites its `AGENTS.md` just as this one's would.
    """
    citing = [e for e in imported if e.origin and source.covers(file_of((e.source or "").rsplit(":", 1)[0]))]
    if all(entry.origin_set == "." or source.covers(entry.origin_set or "") for entry in citing):
        return ""
    reading = read(snapshot.top, source, snapshot.config)
    if any(entry.origin_set == reading.folder for entry in citing):
        return ""

    def is_there(entry: Entry) -> bool:
        marks = Marks(entry)
        return any(
            marks.has("claim", reading.values[item.key]["claim"])
            or marks.has(ESSENCE, essence_of(item))
            or is_reread(entry, item)
            for item in reading.items
            if item.origin == entry.origin
        )

    live = [entry for entry in citing if Marks(entry).status in LIVE_STATUSES]
    sizes = Counter(entry.origin_set or "" for entry in live)
    same = Counter(entry.origin_set or "" for entry in live if is_there(entry))
    return next((name for name, count in same.most_common() if 2 * count >= sizes[name]), "")
