"""What must be shown together. The budget takes a unit whole or not at all."""

from __future__ import annotations

from strata.core.model.entry import Entry
from strata.core.rules.headstones import has_headstone
from strata.core.rules.timeline import start
from strata.core.rules.view import View

# Of a deliberate split into many parts, this many stand for the rest, which the headstone counts.
_MOST_PARTS = 5


def section_of(view: View, entry: Entry) -> str:
    standing = view.standing(entry)
    if standing == "live":
        return "failures" if entry.category == "negative-knowledge" else "current"
    return {"dead": "headstones", "doubt": "doubt", "upcoming": "upcoming"}[standing]


def is_noise(view: View, entry: Entry) -> bool:
    """A dropped entry is neither a fact nor a warning, so no briefing shows it."""
    return entry.dropped and view.phase(entry) == "dead"


def latest_headstone(view: View, entry: Entry) -> Entry | None:
    """What the entry, or a duplicate folded into it, replaced last."""
    folded = view.with_duplicates(entry)
    dead = [
        old for each in folded for old in view.predecessors(each) if has_headstone(view, old) and not old.merged_into
    ]
    return max(dead, key=lambda old: (view.end(old) or start(old) or "", old.recorded_at or "", old.key), default=None)


def unit(view: View, hit: Entry) -> list[Entry]:
    """A match, with the live end of its chain or its latest headstone, what is scheduled, and all sides of a fork."""

    def companions(entry: Entry) -> list[Entry]:
        phase = view.phase(entry)
        if phase == "dead":
            ends = view.chain_ends(entry)
            return sorted(ends, key=lambda end: end.key != hit.key)[:_MOST_PARTS]
        found = view.fork_sides(entry)
        if phase == "upcoming":
            found += [old for old in view.predecessors(entry) if view.phase(old) == "current"][:_MOST_PARTS]
        elif view.end(entry):
            found += view.live_ends(entry)[:_MOST_PARTS]
        headstone = latest_headstone(view, entry) if entry is hit else None
        return [*found, *([headstone] if headstone else [])]

    return [entry for entry in view.walk([hit], companions) if not (view.is_folded(entry) or is_noise(view, entry))]


def with_fork(view: View, entry: Entry) -> list[Entry]:
    """An entry that is shown whatever the topic needs no history, but never stands for one side of a fork alone."""
    return list(view.walk([entry], view.fork_sides))


def causes(view: View, entry: Entry) -> list[Entry]:
    """What a doubt goes back to: worth showing if there is room."""
    roots = (
        view.entry(doubt.chain[-1]) for doubt in view.doubts(entry)[:3] if doubt.kind in ("premise", "contradiction")
    )
    return [root for root in roots if root and not (view.is_folded(root) or is_noise(view, root))]
