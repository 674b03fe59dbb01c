"""One entry as the lines of a briefing.

Every line begins with Strata's own words and ends with the entry's, on that line alone. So no text in a store can
start a section, pose as another entry or change a label.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from strata.core.followed.outdated import is_out_of_date
from strata.core.model.entry import MAX_CLAIM, Entry
from strata.core.rules import headstones
from strata.core.rules.explain import describe
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.briefing.excerpt import excerpt
from strata.features.briefing.rivals import Disagreement

# For each level of detail: characters of the source, of a failure's fields, and of the body.
_ROOM = ((60, 160, 0), (120, 400, 200), (200, 400, 600))
FULLEST = len(_ROOM) - 1
_FAILURE_LINES = (
    ("route", ("attempted-route",)),
    ("cause", ("synthesised-diagnosis", "rationale")),
    ("instead", ("recommended-alternative",)),
)
_PROPOSED_WHEN_OPEN = ("decision", "definition", "convention", "procedure")


class Card(NamedTuple):
    """What a template gets for an entry. `text` is the whole card; the other fields are for a layout of one's own."""

    text: str
    id: str
    claim: str
    category: str
    status: str
    standing: str
    source: str
    valid_from: str | None
    valid_until: str | None
    recorded_at: str | None
    reason: str
    replaced_by: tuple[str, ...]
    doubts: tuple[str, ...]
    context: str = ""

    def __str__(self) -> str:
        return self.text


def _word(text: str) -> str:
    """A file's name or a category, which a person may have typed brackets into."""
    return one_line(text, 160).replace("[", "(").replace("]", ")")


def _named(entries: list[Entry]) -> str:
    return headstones.named([entry.id for entry in entries])


def card(
    view: View, entry: Entry, level: int, *, alone: bool = False, step: str | None = None, remarks: Sequence[str] = ()
) -> Card:
    """`alone` says that a scheduled successor gets no card of its own.

    `step` is a goal's next step, and `remarks` are more lines for a live entry.
    """
    standing = view.standing(entry)
    source_room, failure_room, body_room = _ROOM[level]
    claim, source = one_line(entry.claim, MAX_CLAIM), _source(entry, source_room)
    context = _context(entry, source_room + 40)
    reason = one_line(view.reason(entry) or "", 300 if level < FULLEST else 600)
    doubts = tuple(
        one_line(describe(view, entry, doubt)) for doubt in (view.doubts(entry) or view.doubts_ahead(entry))[:3]
    )
    replacement = headstones.replacement(view, entry) if standing == "dead" else headstones.Replacement("none")
    ends = replacement.entries if replacement.kind in ("live", "dead") else ()
    recorded = f"recorded {entry.recorded_at[:10]}" if entry.recorded_at else "not dated"
    dates = ", ".join(filter(None, (_period(view, entry, standing), recorded)))
    if entry.followed and entry.valid_from:
        dates = _period(view, entry, standing) or dates  # The day on which its file was first read says nothing.
    elif entry.followed and entry.recorded_at and standing != "dead":
        dates = f"followed since {entry.recorded_at[:10]}"  # Nothing says since when it has held.
    lines = [
        _headline(view, entry, standing),
        f"{dates}, source: {source}",
        *([f"under: {context}"] if context else []),
        *(f"doubt: {doubt}" for doubt in doubts),
    ]
    if standing == "dead":
        lines += _grave_lines(view, entry, reason, replacement)
    else:
        lines += _schedule_lines(view, entry, standing, alone)
        failure = _failure_lines(entry, failure_room)
        lines += [*failure, *remarks, *step_remarks(step)]
        if body_room and not failure and (detail := excerpt(entry, body_room)):
            lines.append(f"detail: {detail}")
    return Card(
        "- " + "\n  ".join(lines),
        *(_word(entry.id), claim, _word(entry.category), entry.status, standing, source),
        *(entry.valid_from, view.end(entry) or None, entry.recorded_at, reason),
        *(tuple(_word(end.id) for end in ends), doubts, context),
    )


def line(view: View, entry: Entry) -> str:
    """A card on one line, for a weak match. It still says all that speaks against the entry."""
    standing = view.standing(entry)
    place = ", ".join(filter(None, (_context(entry, 60), _place(entry))))
    parts = [_headline(view, entry, standing) + (f" ({place})" if place else "")]
    if standing == "dead":
        reason = one_line(view.reason(entry) or "", 160)
        parts += _grave_lines(view, entry, reason, headstones.replacement(view, entry))
    else:
        parts += [f"doubt: {one_line(describe(view, entry, doubt), 200)}" for doubt in view.doubts(entry)[:1]]
        parts += _schedule_lines(view, entry, standing, alone=False)
        parts += [each for each in _failure_lines(entry, 160) if each.startswith("instead")]
    return "- " + " | ".join(parts)


def step_remarks(step: str | None) -> list[str]:
    return [f"next step: {one_line(step, 200)}"] if step else []


def replacing_remarks(view: View, entry: Entry) -> list[str]:
    dead = [old for old in view.predecessors(entry) if headstones.has_headstone(view, old)]
    return [f"replaces: {_named(dead)}, now dead"] if dead else []


def rival_remark(rival: Disagreement) -> str:
    which = "newer" if rival.is_newer else "older"
    return f"disagrees with the {which} {_word(rival.other)}, so check which holds: {one_line(rival.why, 160)}"


def _headline(view: View, entry: Entry, standing: str) -> str:
    believed = "was believed: " * (standing == "dead")
    return f"{_word(entry.id)} [{_label(view, entry, standing)}] {believed}{one_line(entry.claim, MAX_CLAIM)}"


def _context(entry: Entry, room: int) -> str:
    """The title or headings above the claim in its source, unless the claim says the same."""
    return "" if entry.context.casefold() in entry.claim.casefold() else one_line(entry.context, room)


def _place(entry: Entry) -> str:
    """The file and line of a followed entry, whole, so that they can be opened."""
    return f"{one_line(entry.followed.path, 200)}:{entry.followed.line}" if entry.followed else ""


def _source(entry: Entry, room: int) -> str:
    source, place = one_line(entry.source or "", room), _place(entry)
    if entry.followed and source and entry.followed.path.rpartition("/")[2] not in (entry.source or ""):
        return f"{source}, at {place}"
    return place or source or "none given"


def _label(view: View, entry: Entry, standing: str) -> str:
    is_proposed = standing != "dead" and entry.status == "open" and entry.category in _PROPOSED_WHEN_OPEN
    return f"{headstones.label(view, entry)} {_word(entry.category)[:40]}{', not yet agreed' * is_proposed}"


def _period(view: View, entry: Entry, standing: str) -> str:
    if standing in ("live", "doubt"):  # A scheduled end has a line of its own.
        return f"since {begins}" if (begins := start(entry)) else ""
    return headstones.period(view, entry)


def _grave_lines(view: View, entry: Entry, reason: str, replacement: headstones.Replacement) -> list[str]:
    lines = [f"why it died: {reason or headstones.reason(view, entry)}"]
    if entry.reworded:
        lines.append("caution: reworded by hand, so this may not be what was believed")
    if words := headstones.replaced_by(replacement):
        lines.append(f"replaced by: {words}")
    if is_out_of_date(view, entry):
        lines.append(f"caution: {_place(entry)} still says this, and is out of date")
    return lines


def _schedule_lines(view: View, entry: Entry, standing: str, alone: bool) -> list[str]:
    ends = view.end(entry)
    if standing == "upcoming":
        replaced = [old for old in view.predecessors(entry) if view.phase(old) != "dead"]
        return [f"will replace: {_named(replaced)}"] if replaced else []
    if entry.status == "open" and entry.supersedes:
        return [f"only proposed, to replace: {headstones.named(entry.supersedes)}"]
    if not ends:
        return []
    coming = view.live_ends(entry)
    then = f", then {_named(coming)}" if coming else ""
    return [f"current until {ends}{then}" + (f": {one_line(coming[0].claim, MAX_CLAIM)}" if coming and alone else "")]


def _failure_lines(entry: Entry, room: int) -> list[str]:
    lines = []
    for label, keys in _FAILURE_LINES if entry.category == "negative-knowledge" else ():
        text = one_line(
            next((value for key in keys if isinstance(value := entry.extra.get(key), str) and value), ""), 400
        )
        if text and text.rstrip(".…") not in entry.claim:
            lines.append(f"{label}: {one_line(text, room)}")
    return lines
