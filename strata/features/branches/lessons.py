"""The failures and burials that other branches know of and this one does not."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from strata.core.model.entry import DEAD_STATUSES, MAX_CLAIM, NEVER_TRUE, Entry
from strata.core.rules.catalog import MemoryCatalog
from strata.core.rules.view import View
from strata.core.snapshot import Snapshot
from strata.core.storage import rows
from strata.core.storage.index import Index
from strata.core.text.display import command, one_line
from strata.features.branches.cache import with_lessons

if TYPE_CHECKING:
    from strata.core.model.results import Fact

_MOST_HITS = 50
_DETAIL = 200


class Lesson(NamedTuple):
    """`entry`, and what it is `replaced_by`, are as that branch has them."""

    branch: str
    kind: Literal["failure", "burial"]
    entry: Entry
    replaced_by: tuple[Entry, ...] = ()

    @property
    def key(self) -> str:
        return f"{self.branch}:{self.entry.key}"


def relevant_lessons(
    snapshot: Snapshot,
    view: View,
    text: str = "",
    *,
    paths: Sequence[str] = (),
    among: Iterable[str] = (),
    limit: int = 3,
) -> list[Lesson]:
    """Best first: burials of the entries with the keys `among`, matches of `text`, and what applies to `paths`."""
    shown = list(among)

    def find_in(index: Index) -> list[Lesson]:
        keys = [*shown, *_matching(index, text), *_applying(index, paths)]
        return list(_news(index, view, list(dict.fromkeys(keys))))[:limit]

    return (_is_present(snapshot, view) and with_lessons(snapshot, find_in)) or []


def all_lessons(snapshot: Snapshot, view: View) -> list[Lesson]:
    def every(index: Index) -> list[Lesson]:
        return list(_news(index, view, [key for (key,) in index.db.execute("SELECT key FROM lessons ORDER BY key")]))

    return (_is_present(snapshot, view) and with_lessons(snapshot, every)) or []


def lesson_of(snapshot: Snapshot, view: View, key: str) -> Lesson | None:
    """By the key of its entry."""
    return next(iter(relevant_lessons(snapshot, view, among=[key])), None)


def lessons_view(snapshot: Snapshot, view: View) -> View | None:
    """The lessons alone, for a matcher that takes a view. None if there are none."""
    lessons = all_lessons(snapshot, view)
    return _view_of(lessons, view) if lessons else None


def lesson_fact(snapshot: Snapshot, view: View, lesson: Lesson, **details: object) -> Fact:
    """The entry as it stands on its branch, which is named in `details`. Its premises are not looked at."""
    entry = lesson.entry
    return _view_of([lesson], view).fact(entry._replace(depends_on=()), branch=lesson.branch, **details)


def lesson_line(lesson: Lesson) -> str:
    """One line that names the branch, and the command that brings the lesson here."""
    from strata.core.rules.headstones import as_sentence, named

    def said(label: str, text: object, limit: int = _DETAIL) -> str:
        return f" {label}{as_sentence(one_line(text, limit))}" if text and isinstance(text, str) else ""

    entry = lesson.entry
    if lesson.kind == "failure":
        seen = entry.extra.get("observation")
        told = f"{named([entry.id])}:" + said("", entry.claim, MAX_CLAIM)
        told += said("Seen: ", seen if isinstance(seen, str) and seen.rstrip(".") not in entry.claim else None)
        told += said("Instead: ", entry.extra.get("recommended-alternative"))
    else:
        told = f'{named([entry.id])} is {entry.status} there: "{one_line(entry.claim, MAX_CLAIM)}".'
        told += said("Why: ", entry.reason)
        told += "".join(said("There now: ", each.claim, MAX_CLAIM) for each in lesson.replaced_by[:2])
    return f"On branch {named([lesson.branch])}, {told} (`{command('adopt', lesson.branch, entry.id)}`)"


def _is_present(snapshot: Snapshot, view: View) -> bool:
    return view.known_at is None and view.day == snapshot.moment.today


def _view_of(lessons: Sequence[Lesson], view: View) -> View:
    entries = {each.key: each for lesson in lessons for each in (*lesson.replaced_by, lesson.entry)}
    return View(MemoryCatalog(entry._replace(depends_on=()) for entry in entries.values()), view.day)


def _matching(index: Index, text: str) -> list[str]:
    if not text.strip():
        return []
    from strata.services.search.ranking import find

    return [hit.key for hit in find(index, text, _MOST_HITS) if hit.strong]


def _applying(index: Index, paths: Sequence[str]) -> list[str]:
    if not paths:
        return []
    from strata.core.rules.globs import covers

    scoped = (entry for key in index.backlinks("", "applies-to") if isinstance(entry := index.get(key), Entry))
    return [entry.key for entry in scoped if any(covers(entry.applies_to, path) for path in paths)]


def _news(index: Index, view: View, keys: list[str]) -> Iterator[Lesson]:
    sql = "SELECT branch, entries FROM json_each(?) AS j CROSS JOIN lessons ON lessons.key = j.value ORDER BY j.key"
    for branch, packed in index.db.execute(sql, (json.dumps(keys),)).fetchall():
        entry, *later = (each for data in json.loads(packed) if isinstance(each := rows.unpack(data), Entry))
        live = tuple(each for each in later if each.status not in DEAD_STATUSES)
        if _is_news(view, entry):
            yield Lesson(branch, "burial" if entry.status in DEAD_STATUSES else "failure", entry, live)


def _is_news(view: View, there: Entry) -> bool:
    """Told from the entries and not from Git, since a squash or `adopt` leaves the branch unmerged."""
    here = view.entry(there.id)
    if here and here.claim_hash != there.claim_hash and here.recorded_at != there.recorded_at and not here.followed:
        from strata.features.history.shared_ids import second_id

        here = view.entry(second_id(there))  # The ID means another fact here.
    if there.status not in DEAD_STATUSES:
        return here is None and view.phase(there) != "dead"
    if here is None:
        # That a branch replaced its own draft is nothing to this one; that it tried an idea and gave it up, is.
        return there.status in NEVER_TRUE
    burials = [event.at for event in there.history if event.set.get("status") == there.status]
    was_revived = bool(burials) and any(event.at == max(burials) and "status" in event.set for event in here.history)
    return view.phase(here) != "dead" and here.status not in DEAD_STATUSES and not was_revived
