"""Merge two versions of one entry, field by field. What only people can settle keeps Git's markers."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from strata.core.followed.branches import source_side
from strata.core.followed.source_hashes import Marks
from strata.core.format.conflicts import Sides, Version, combine, is_list, marked, sides_of, united
from strata.core.format.editor import edit
from strata.core.format.reader import claim_hash, read_entry
from strata.core.model.entry import DEAD_STATUSES
from strata.core.model.errors import FormatError
from strata.core.rules.history import graver
from strata.core.text.decoding import decode

_EARLIER = ("valid-from", "valid-until", "recorded-at", "review-by")
_GREATER = ("verified-at", "core", "split")
_UNSETTLED = object()


def merge_files(base: bytes | None, ours: bytes, theirs: bytes) -> bytes:
    """Raises `FormatError` if either side cannot be read."""
    return _encoded(ours, _merged(_readable(base), Version.of(decode(ours).text), Version.of(decode(theirs).text)))


def _readable(data: bytes | None) -> Version | None:
    try:
        return Version.of(decode(data).text) if data else None
    except FormatError:
        return None


def _encoded(like: bytes, text: str) -> bytes:
    try:
        return decode(like).encode(text)
    except UnicodeEncodeError:
        return text.encode()


def marked_sides(data: bytes) -> Sides | None:
    """The two sides of a file with conflict markers."""
    return sides_of(decode(data).text.replace("\n\ufeff", "\n"))


def settle_markers(data: bytes | None, base: bytes | None, ours: bytes | None, theirs: bytes | None) -> bytes | None:
    """The markers in the work tree come first, so that whatever a person has settled already stays settled."""
    if data is None:
        return ours if ours and not theirs else None
    decoded = decode(data)
    staged = Sides(decode(ours).text, decode(theirs).text) if ours and theirs else None
    # Git writes no markers into UTF-16, which it takes for binary, and leaves our side in place.
    sides = marked_sides(data) or (staged if b"\0" in data and data == ours else None)
    if sides is None:
        return _with_chosen_claim(data, Version.of(decoded.text), staged)
    try:
        versions = Version.of(sides.ours), Version.of(sides.theirs)
    except FormatError:
        if staged is None:
            raise
        versions = Version.of(staged.ours), Version.of(staged.theirs)
    return _encoded(data, _merged(_readable(base), *versions))


def _with_chosen_claim(data: bytes, settled: Version, staged: Sides | None) -> bytes:
    """Where the sides had different claims, the one that a person kept or wrote is no rewording, and gets its hash."""
    with suppress(FormatError):
        hashes = {Version.of(side).fields.get("claim-hash") for side in staged or ()}
        entry = read_entry("entry/entry.md", data)
        if entry.reworded and len(hashes) > 1 and settled.fields.get("claim-hash") in hashes:
            return edit(data, {"claim-hash": claim_hash(entry.claim)})
    return data


def _merged(base: Version | None, ours: Version, theirs: Version) -> str:
    settled = dict(_fields(base, ours, theirs))
    copy = _copy_of_source(ours, theirs)
    settled |= {key: copy[0].fields.get(key) for key in copy[1]} if copy else {}
    values = {key: value for key, value in settled.items() if value is not _UNSETTLED and value != ours.fields.get(key)}
    open_keys = [key for key, value in settled.items() if value is _UNSETTLED]

    def words(version: Version) -> list[str]:
        return "".join(version.prose).split()

    if copy:
        prose = copy[0].prose
    elif words(ours) == words(theirs) or (base and words(theirs) == words(base)):
        prose = ours.prose
    else:
        prose = theirs.prose if base and words(ours) == words(base) else marked(ours.prose, theirs.prose)
    return combine(ours, theirs, values, open_keys, prose)


def _copy_of_source(ours: Version, theirs: Version) -> tuple[Version, list[str]] | None:
    """Of a followed entry whose text nobody edited in the store, the side to take it from, and the keys that go too."""
    found = source_side(ours.fields, theirs.fields)
    if found is None:
        return None
    entries = [read_entry("entry/entry.md", "".join(side.document.lines).encode()) for side in (ours, theirs)]
    if not all(Marks(entry).has("body", entry.body) and not entry.reworded for entry in entries):
        return None
    return ours if found[0] is ours.fields else theirs, found[1]


def _gravest(statuses: list[str], *sides: Version) -> str:
    """A duplicate that was folded away is marked superseded, but nothing replaced it: a burial outweighs that."""
    if set(statuses) == {"superseded", "retired"}:
        other, retired = (sides[statuses.index(status)].fields for status in ("superseded", "retired"))
        if other.get("merged-into") and not other.get("superseded-by") and not retired.get("dropped"):
            return "retired"
    return graver(*statuses)


def _fields(base: Version | None, ours: Version, theirs: Version) -> Iterator[tuple[str, Any]]:
    statuses = [version.fields.get("status") or "assumed" for version in (ours, theirs)]
    gravest = _gravest(statuses, ours, theirs)
    for key in dict.fromkeys((*ours.fields, *theirs.fields)):
        mine, other, held = ours.fields.get(key), theirs.fields.get(key), base.fields.get(key) if base else None
        if key == "history" or mine == other:
            continue
        if key == "dropped" and all(status in DEAD_STATUSES for status in statuses) and held is None:
            yield key, None  # The other side found it wrong or replaced it, which deserves a headstone.
        elif is_list(key):
            yield key, united(held, mine, other) or None
        elif held in (mine, other) and (base or key != "status"):
            yield key, other if mine == held else mine
        elif key == "status":
            yield key, gravest
        elif key == "reason":
            reasons = {reason for reason, own in zip((mine, other), statuses, strict=True) if reason and own == gravest}
            yield key, "; ".join(sorted(reasons)) or (mine or other if gravest in DEAD_STATUSES else None)
        elif key == "anchors":
            # They describe the code at one moment, so the later look counts whole.
            later = max(
                ours, theirs, key=lambda side: (side.fields.get("verified-at") or "", str(side.fields.get(key)))
            )
            yield key, later.fields.get(key)
        elif key in _EARLIER or key in _GREATER or key in ("claim-hash", "recorded-by"):
            yield key, (max if key in _GREATER else min)(filter(None, (mine, other)))
        else:
            yield key, _UNSETTLED
