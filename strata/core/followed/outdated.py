"""Lines of followed sources that still state what the store has buried."""

from __future__ import annotations

from strata.core.model.entry import LIVE_STATUSES, Entry
from strata.core.rules.timeline import Timeline


def is_out_of_date(view: Timeline, entry: Entry) -> bool:
    """Whether an act has ended a followed entry while its source still has it live. A dropped one is not false."""
    if not entry.followed or entry.dropped or view.phase(entry) != "dead" or view.fate(entry) in ("expired", "merged"):
        return False
    return is_live_in_source(entry)


def is_live_in_source(entry: Entry) -> bool:
    from strata.core.followed.source_hashes import SOURCE_STATUS, Marks

    marks = Marks(entry)
    return any(marks.has(SOURCE_STATUS, status) for status in LIVE_STATUSES)


def has_status_from_source(entry: Entry) -> bool:
    """Whether a followed source gives the status, which its file's history therefore need not tell of."""
    from strata.core.followed.source_hashes import Marks

    is_laid_over = entry.followed or (entry.dropped and entry.origin)
    return bool(is_laid_over) and Marks(entry).status == entry.status


def place_of(entry: Entry) -> str:
    """`AGENTS.md:41` for a followed entry."""
    return f"{entry.followed.path}:{entry.followed.line}" if entry.followed else entry.path
