"""What an act needs in order to change a followed entry: a file in the store, and words on the source's line."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

from strata.core.followed.outdated import is_live_in_source
from strata.core.format.editor import edit
from strata.core.format.reader import claim_hash, read_entry
from strata.core.format.writer import new_file
from strata.core.model.entry import ATTRIBUTES, Entry
from strata.core.rules.view import View
from strata.core.text.display import one_line

if TYPE_CHECKING:
    from strata.core.snapshot import Snapshot

# Keys that move with the source, and are no change of belief for a history line.
UNTOLD = ("body", "source", "origin", "origin-hash", "origin-context", "claim-hash", "recorded-at")
_PLACE = {"source", "origin-hash"}
_MOST_TOLD = 10


class OutOfDate(TypedDict):
    """A passage that still states what the act ended. `path` is relative to the repository."""

    id: str
    path: str
    line: int
    end_line: int
    claim: str
    dropped: bool


class LaidOver(NamedTuple):
    """The file under a followed entry, and its reading. `on_disk` is None if the file is yet to be written."""

    stored: Entry
    data: bytes
    on_disk: bytes | None

    @classmethod
    def of(cls, snapshot: Snapshot, entry: Entry) -> LaidOver | None:
        """None for an entry that is just what its file says."""
        if entry.followed and not snapshot.has_file(entry):
            return cls._as_imported(entry, snapshot.moment.now)
        stored = snapshot.index.stored(entry.path) if entry.followed or (entry.dropped and entry.origin) else None
        if stored is None or stored == entry._replace(twin=None):
            return None
        data = snapshot.read(entry.path) or b""
        return cls(stored, data, data)

    @classmethod
    def _as_imported(cls, entry: Entry, now: str) -> LaidOver:
        """Two branches that each act on the entry start from the same bytes."""
        values = {key: entry.field(key) or None for key in (*ATTRIBUTES, *entry.extra) if key != "claim"}
        values |= {"claim-hash": claim_hash(entry.claim), "recorded-at": entry.recorded_at or now}
        data = new_file(values, entry.claim, entry.body)
        return cls(read_entry(f"{entry.category}/{entry.id}.md", data), data, None)


def differences(stored: Entry, meant: Entry) -> dict[str, Any]:
    """The keys to set so that the file says what is meant."""
    keys = dict.fromkeys((*ATTRIBUTES, *stored.extra, *meant.extra))
    values = {
        key: meant.field(key) or None for key in keys if (meant.field(key) or None) != (stored.field(key) or None)
    }
    values.pop("history", None)
    return values | ({"body": meant.body} if meant.body != stored.body else {})


def as_file(snapshot: Snapshot, entry: Entry) -> tuple[Entry, bytes] | None:
    """A file that says all that the entry does, with no source beside it. None if the store has that very file."""
    base = LaidOver.of(snapshot, entry)
    if base is None:
        return None
    values = differences(base.stored, entry._replace(recorded_at=base.stored.recorded_at))
    if base.on_disk is None or values.keys() <= _PLACE:
        return base.stored, base.data
    data = edit(base.data, values, [])
    return read_entry(base.stored.path, data), data


def outdated_lines(before: View, after: View, keys: Iterable[str]) -> list[OutOfDate]:
    """Of the entries that an act touched, the followed ones that it ended while their source has them live."""
    found: list[OutOfDate] = []
    for key in keys:
        entry = after.entry(key)
        if not (entry and entry.followed and after.phase(entry) == "dead" and not entry.merged_into):
            continue
        if (earlier := before.entry(key)) and before.phase(earlier) != "dead" and is_live_in_source(entry):
            path, line, end_line = entry.followed
            found.append(
                OutOfDate(
                    id=entry.id, path=path, line=line, end_line=end_line, claim=entry.claim, dropped=entry.dropped
                )
            )
    return found


def outdated_warnings(found: list[OutOfDate]) -> list[str]:
    warnings = []
    for each in found[:_MOST_TOLD]:
        place, claim = f"{one_line(each['path'])}:{each['line']}", one_line(each["claim"], 100)
        if each["dropped"]:
            warnings.append(f'{place} still says "{claim}". Strata now leaves it out, and never edits that file.')
        else:
            warnings.append(f'{place} is now out of date: it still says "{claim}". Strata never edits that file.')
    more = len(found) - _MOST_TOLD
    return [*warnings, *([f"{more:,} more lines of followed files still say what was ended."] if more > 0 else [])]
