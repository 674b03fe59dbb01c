"""The lines of a briefing that speak of the store as a whole."""

from __future__ import annotations

from collections import Counter
from itertools import islice

from strata.core.model.entry import Entry, key_of
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.text.display import counted, one_line
from strata.services.doubted import in_doubt

# Counting stops here, so that a neglected store costs a briefing no more than a tidy one.
_ENOUGH = 50
_TOPICS = 12


def overview_lines(snapshot: Snapshot, view: View) -> list[str]:
    """For a briefing with no topic: what needs attention, and what there is to ask about."""
    due = (e for key in snapshot.catalog.backlinks("", "review-by") if (e := view.entry(key)) and _is_due(view, e))
    waiting = (record for record in view.records("proposal") if record.path.startswith("inbox/"))
    counts = (
        (in_doubt(snapshot, view), "in doubt (`strata sweep`)"),
        (due, "due for review (`strata consolidate`)"),
        (waiting, "waiting in the inbox (`strata inbox`)"),
    )
    numbers = ((len(list(islice(found, _ENOUGH + 1))), words) for found, words in counts)
    needs = [f"{f'over {_ENOUGH}' if number > _ENOUGH else number} {words}" for number, words in numbers if number]
    lines = [f"Needs attention: {', '.join(needs)}."] if needs else []
    if topics := _topics(snapshot, view):
        lines.append(f"Main topics, for `strata brief TOPIC`: {', '.join(one_line(topic, 30) for topic in topics)}")
    elif size := len(view.entries()) if view.known_at else sum(index.size for index in snapshot.indexes.values()):
        lines.append(f"The store has {counted(size, 'entry', 'entries')}. Ask about one with `strata brief TOPIC`.")
    else:
        lines.append("The store is empty. Record a fact with `strata file`.")
    return lines


def _is_due(view: View, entry: Entry) -> bool:
    return entry.review_by is not None and entry.review_by <= view.day and view.phase(entry) == "current"


def _topics(snapshot: Snapshot, view: View) -> list[str]:
    counts: Counter[str] = Counter()
    if view.known_at:
        counts.update(key_of(topic) for entry in view.entries() for topic in entry.topics)
    else:
        for index in snapshot.indexes.values():
            counts.update(dict(index.topics(_TOPICS)))
    return sorted(counts, key=lambda topic: (-counts[topic], topic))[:_TOPICS]
