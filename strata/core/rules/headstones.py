"""The words for an entry's standing, period, reason of death and replacement.

Briefings, refusals, notes, exports and the site all take them from here, so that they never describe one entry in two
ways. Reasons and IDs are users' text: each caller escapes them for its own format.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from strata.core.model.entry import MAX_CLAIM, NEVER_TRUE, Entry
from strata.core.rules.timeline import Timeline, start
from strata.core.rules.view import View
from strata.core.text.display import one_line

# What goes before the state in a label, by standing.
MARKS = {"live": "", "doubt": "IN DOUBT, ", "upcoming": "NOT YET, ", "dead": "DEAD, "}
_NEVER_TRUE_VERBS = {"disproven": "never true; believed", "rejected": "never adopted; considered"}
_UNSAID = {"expired": "its period ended", "merged": "a duplicate", "superseded": "replaced; no reason given"}
_MOST_NAMED = 5


class Replacement(NamedTuple):
    """What stands in a dead entry's place.

    `live`: `entries` are current or upcoming. `dead`: the chain ends in graves. `missing`: the successor's file is
    absent or unreadable. `proposed`: the successor is open or rejected, and so replaces nothing. `none`: no successor.
    """

    kind: Literal["live", "dead", "missing", "proposed", "none"]
    ids: tuple[str, ...] = ()
    entries: tuple[Entry, ...] = ()
    # The direct successor, if the chain goes on past it.
    via: str | None = None


def has_headstone(timeline: Timeline, entry: Entry) -> bool:
    """Whether readers are warned of it. Nothing says that a dropped entry or a folded duplicate was wrong."""
    return timeline.phase(entry) == "dead" and not entry.dropped and not timeline.is_folded(entry)


def fate(timeline: Timeline, entry: Entry) -> str:
    """How a dead entry ended, in one word."""
    return "dropped" if entry.dropped else timeline.fate(entry)


def state(timeline: Timeline, entry: Entry) -> str:
    """The fate of a dead entry, and the status of any other."""
    if timeline.phase(entry) == "dead":
        return fate(timeline, entry)
    # An entry whose end is still to come carries a dead status already, which must not read as its present state.
    return f"later {entry.status}" if entry.status in ("superseded", "retired") else entry.status


def label(view: View, entry: Entry) -> str:
    """Standing and state: `settled`, `IN DOUBT, assumed`, `DEAD, superseded`."""
    return MARKS[view.standing(entry)] + state(view, entry)


def days(timeline: Timeline, entry: Entry) -> tuple[str | None, str | None]:
    """When belief in the entry began and ended. For one that was never true, the end is the day of its burial."""
    begins, ends = start(entry), timeline.end(entry) or None
    if entry.status in NEVER_TRUE:
        buried = [event.at[:10] for event in entry.history if event.set.get("status") == entry.status]
        ends = max(buried, default=ends)
        if begins and ends and ends < begins:  # It was buried before its first day.
            begins = min((entry.recorded_at or ends)[:10], ends)
    return begins, ends


def period(timeline: Timeline, entry: Entry) -> str:
    """`since A`, `from A until B`, `held from A until B`, `never true; believed from A until B`, or nothing."""
    begins, ends = days(timeline, entry)
    phase = timeline.phase(entry)
    if phase == "current" and not ends:
        return f"since {begins}" if begins else ""
    span = " ".join(f"{word} {day}" for word, day in (("from", begins), ("until", ends)) if day)
    if phase == "dead" and span:
        return f"{_NEVER_TRUE_VERBS.get(entry.status, 'held')} {span}"
    return span


def reason(view: View, entry: Entry) -> str:
    """Why a dead entry died, or that nobody said."""
    return view.reason(entry) or _UNSAID.get(view.fate(entry), "no reason given")


def replacement(timeline: Timeline, entry: Entry) -> Replacement:
    # The survivor of a duplicate that was buried is no replacement for it.
    ends = () if entry.merged_into and timeline.is_buried(entry) else tuple(timeline.chain_ends(entry))
    if ends:
        ids = tuple(end.id for end in ends)
        if timeline.phase(ends[0]) == "dead":
            return Replacement("dead", ids, ends)
        between = (each.id for each in timeline.successors(entry.key) if each.id not in ids)
        return Replacement("live", ids, ends, next(between, None))
    names = timeline.successor_ids(entry.key)
    if missing := tuple(name for name in names if timeline.entry(name) is None):
        return Replacement("missing", missing)
    proposed = tuple(each for name in names if (each := timeline.entry(name)))
    return Replacement("proposed" if proposed else "none", tuple(names), proposed)


def replaced_by(found: Replacement) -> str:
    """The words that follow "replaced by"; none if there is no successor."""
    if found.kind == "live":
        return named(found.ids) + (f" (by way of {named([found.via])})" if found.via else "")
    return {
        "dead": f"{named(found.ids)}, itself dead; nothing current replaces it",
        "missing": f"{named(found.ids[:1])}, which is missing or cannot be read",
        "proposed": f"nothing yet; {named(found.ids[:1])} was proposed",
        "none": "",
    }[found.kind]


def named(ids: Sequence[str]) -> str:
    """A few IDs and a count of the rest. Square brackets become round, so that no ID can pose as a label."""
    shown = (one_line(name, 160).replace("[", "(").replace("]", ")") for name in ids[:_MOST_NAMED])
    more = len(ids) - _MOST_NAMED
    return ", ".join(shown) + (f" and {more} more" if more > 0 else "")


def epitaph(view: View, dead: Entry) -> str:
    """A headstone in a few sentences, for a refusal or a report."""
    held = "" if dead.status in NEVER_TRUE or not view.end(dead) else f", {period(view, dead)}"
    words = [f'{dead.id} ({fate(view, dead)}{held}): "{one_line(dead.claim, MAX_CLAIM)}".']
    if why := view.reason(dead):
        words.append(f"Why it died: {as_sentence(one_line(why, 300))}")
    found = replacement(view, dead)
    if found.kind == "live":
        words += [f'Now {each.id}: "{one_line(each.claim, MAX_CLAIM)}".' for each in found.entries[:3]]
    elif found.kind != "none":
        words.append(f"Replaced by {replaced_by(found)}.")
    return " ".join(words)


def as_sentence(text: str) -> str:
    """The text with one full stop at its end, unless it closes a quoted sentence."""
    return text if text.endswith(('."', '!"', '?"')) else f"{text.rstrip('.')}."
