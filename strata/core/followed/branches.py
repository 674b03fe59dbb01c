"""Two branches that acted on one followed entry may each have written down another state of its source."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from strata.core.followed.source_hashes import KEY, SOURCE_STATUS, Marks
from strata.core.model.entry import DEAD_STATUSES

Fields = Mapping[str, Any]
_WITH_THE_TEXT = (KEY, "claim-hash", "origin")


def source_side(ours: Fields, theirs: Fields) -> tuple[Fields, list[str]] | None:
    """The side whose copy of the source's text to keep, and the keys that go with it. None if either is not followed.

    The next read replaces that copy, so either will do; but a burial stays with the words that were buried.
    """
    sides = [(fields, Marks.of_text(fields.get(KEY))) for fields in (ours, theirs)]
    if not all(marks.of(SOURCE_STATUS) for _, marks in sides):
        return None
    copied = [key for key in {**ours, **theirs} if all(marks.has(key, fields.get(key)) for fields, marks in sides)]
    kept = min(ours, theirs, key=lambda fields: (fields.get("status") not in DEAD_STATUSES, fields[KEY]))
    return kept, [*_WITH_THE_TEXT, *copied]
