"""One entry as the lines of a briefing.

Every line begins with Strata's own words and ends with the entry's, on that line alone. So no text in a store can
start a section, pose as another entry or change a label.
"""

from __future__ import annotations

from typing import NamedTuple

from strata.core.model.entry import MAX_CLAIM, NEVER_TRUE, Entry
from strata.core.rules.explain import describe
from strata.core.rules.timeline import start
from strata.core.rules.view import View
from strata.core.text.display import one_line
from strata.features.briefing.excerpt import excerpt

# For each level of detail: characters of the source, of a failure's fields, and of the body.
_ROOM = ((60, 160, 0), (120, 400, 200), (200, 400, 600))
FULLEST = len(_ROOM) - 1
_FAILURE_LINES = (
    ("route", ("attempted-route",)),
    ("cause", ("synthesised-diagnosis", "rationale")),
    ("instead", ("recommended-alternative",)),
)
_PROPOSED_WHEN_OPEN = ("decision", "definition", "convention", "procedure")
_MOST_NAMED = 5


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

    def __str__(self) -> str:
        return self.text


def _word(text: str) -> str:
    """A file's name or a category, which a person may have typed brackets into."""
    return one_line(text, 160).replace("[", "(").replace("]", ")")


def _named(entries: list[Entry]) -> str:
    more = len(entries) - _MOST_NAMED
    return ", ".join(_word(entry.id) for entry in entries[:_MOST_NAMED]) + (f" and {more} more" if more > 0 else "")


def card(view: View, entry: Entry, level: int, *, alone: bool = False, step: str | None = None) -> Card:
    """`alone` says that a scheduled successor gets no card of its own. `step` is a goal's next step."""
    standing = view.standing(entry)
    source_room, failure_room, body_room = _ROOM[level]
    claim, source = one_line(entry.claim, MAX_CLAIM), one_line(entry.source or "none given", source_room)
    reason = one_line(view.reason(entry) or "", 300 if level < FULLEST else 600)
    doubts = tuple(
        one_line(describe(view, entry, doubt)) for doubt in (view.doubts(entry) or view.doubts_ahead(entry))[:3]
    )
    # The survivor of a duplicate that was buried is no replacement for it.
    is_replaced = standing == "dead" and not (entry.merged_into and view.is_buried(entry))
    ends = view.chain_ends(entry) if is_replaced else []
    recorded = f"recorded {entry.recorded_at[:10]}" if entry.recorded_at else "not dated"
    lines = [
        f"{_word(entry.id)} [{_label(view, entry, standing)}] {'was believed: ' * (standing == 'dead')}{claim}",
        f"{', '.join(filter(None, (_period(view, entry, standing), recorded)))}, source: {source}",
        *(f"doubt: {doubt}" for doubt in doubts),
    ]
    if standing == "dead":
        lines += _grave_lines(view, entry, reason, ends)
    else:
        lines += _schedule_lines(view, entry, standing, alone)
        failure = _failure_lines(entry, failure_room)
        lines += [*failure, *([f"next step: {one_line(step, 200)}"] if step else [])]
        if body_room and not failure and (detail := excerpt(entry, body_room)):
            lines.append(f"detail: {detail}")
    return Card(
        "- " + "\n  ".join(lines),
        *(_word(entry.id), claim, _word(entry.category), entry.status, standing, source),
        *(entry.valid_from, view.end(entry) or None, entry.recorded_at, reason),
        *(tuple(_word(end.id) for end in ends), doubts),
    )


def _label(view: View, entry: Entry, standing: str) -> str:
    category = _word(entry.category)[:40]
    if standing == "dead":
        return f"DEAD, {view.fate(entry)} {category}"
    # An entry whose end is still to come carries a dead status already, which must not read as its present state.
    status = entry.status if entry.status not in ("superseded", "retired") else f"later {entry.status}"
    if status == "open" and entry.category in _PROPOSED_WHEN_OPEN:
        category += ", not yet agreed"
    return {"live": "", "doubt": "IN DOUBT, ", "upcoming": "NOT YET, "}[standing] + f"{status} {category}"


def _period(view: View, entry: Entry, standing: str) -> str:
    begins, ends = start(entry), view.end(entry)
    if standing != "dead":
        since = f"{'from' if standing == 'upcoming' else 'since'} {begins}" if begins else ""
        return f"{since} until {ends}" if ends and standing == "upcoming" else since
    if entry.status in NEVER_TRUE:
        buried = [event.at[:10] for event in entry.history if event.set.get("status") == entry.status]
        ends = max(buried, default=ends)
        if begins and ends and ends < begins:  # It was buried before its first day.
            begins = min((entry.recorded_at or ends)[:10], ends)
    span = " ".join(filter(None, (f"from {begins}" if begins else "", f"until {ends}" if ends else "")))
    verb = {"disproven": "never true; believed", "rejected": "never adopted; considered"}.get(entry.status, "held")
    return f"{verb} {span}" if span else ""


def _grave_lines(view: View, entry: Entry, reason: str, ends: list[Entry]) -> list[str]:
    fate = view.fate(entry)
    unsaid = {"expired": "its period ended", "superseded": "replaced; no reason given"}.get(fate, "no reason given")
    lines = [f"why it died: {reason or unsaid}"]
    if entry.reworded:
        lines.append("caution: reworded by hand, so this may not be what was believed")
    direct = [each for each in view.successors(entry.key) if each.key not in {end.key for end in ends}]
    if ends and view.phase(ends[0]) == "dead":
        lines.append(f"replaced by: {_named(ends)}, itself dead; nothing current replaces it")
    elif ends:
        through = f" (by way of {_named(direct[:1])})" if direct else ""
        lines.append(f"replaced by: {_named(ends)}{through}")
    elif unread := [name for name in view.successor_ids(entry.key) if view.entry(name) is None]:
        lines.append(f"replaced by: {_word(unread[0])}, which is missing or cannot be read")
    elif proposed := view.successor_ids(entry.key):
        lines.append(f"replaced by: nothing yet; {_word(proposed[0])} was proposed")
    return lines


def _schedule_lines(view: View, entry: Entry, standing: str, alone: bool) -> list[str]:
    ends = view.end(entry)
    if standing == "upcoming":
        replaced = [old for old in view.predecessors(entry) if view.phase(old) != "dead"]
        return [f"will replace: {_named(replaced)}"] if replaced else []
    if entry.status == "open" and entry.supersedes:
        return [f"only proposed, to replace: {', '.join(map(_word, entry.supersedes[:_MOST_NAMED]))}"]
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
