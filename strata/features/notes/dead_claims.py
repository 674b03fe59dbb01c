"""The dead claims that a text repeats. A note outlives the facts that it rests on, and has no status to say so."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from strata.core.model.entry import Entry, Record
from strata.core.rules import headstones as wording
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot

if TYPE_CHECKING:
    from strata.features.notes.results import Headstone

_CANDIDATES = 200


def revived_by(snapshot: Snapshot, view: View, text: str) -> list[str]:
    """The keys of the dead entries whose claims the text states or assumes, unless a live entry states the same."""
    if not text.strip():
        return []
    from strata.services.search.query import clip
    from strata.services.search.recall import nearest_claims

    text = clip(text)
    near = nearest_claims(snapshot, view, text, _CANDIDATES)
    dead = {entry.key: entry for entry in near if not entry.merged_into and wording.has_headstone(view, entry)}
    if not dead:
        return []
    from strata.core.claims import ClaimIndex

    mentions = ClaimIndex((key, entry.claim) for key, entry in dead.items()).mentions(text)
    if not mentions:
        return []
    living = ClaimIndex((entry.key, entry.claim) for entry in near if view.phase(entry) != "dead")
    return [key for key in dict.fromkeys(each.key for each in mentions) if not living.restated(dead[key].claim)]


def repeated_in(snapshot: Snapshot, view: View, notes: Iterable[Record]) -> list[str]:
    return revived_by(snapshot, view, "\n\n".join(note.body.strip() for note in notes))


def headstones(snapshot: Snapshot, view: View, notes: Iterable[Record]) -> list[Headstone]:
    """As `note show` gives them."""
    return [_headstone(view, entry) for key in repeated_in(snapshot, view, notes) if (entry := view.entry(key))]


def _headstone(view: View, entry: Entry) -> Headstone:
    return {
        "id": entry.id,
        "claim": entry.claim,
        "status": entry.status,
        "fate": wording.fate(view, entry),
        "reason": view.reason(entry),
        "superseded_by": tuple(view.successor_ids(entry.key)),
        "replaced_by": wording.replaced_by(wording.replacement(view, entry)),
    }
